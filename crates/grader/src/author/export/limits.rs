//! The one set of limits that a package has for all its cases.

use super::inexpressible;
use crate::model::{Diagnostic, Limits, Size, Suite};

/// The limits that all of `suites` share. There must be at least one suite.
pub fn common(suites: &[Suite]) -> Result<Limits, Diagnostic> {
    let first = &suites[0];
    let Limits {
        cpu,
        wall: _,
        memory,
        output,
    } = first.limits;
    for Suite { name, limits, .. } in suites {
        let differences = [
            ("time", limits.cpu != cpu),
            ("memory", limits.memory != memory),
            ("output", limits.output != output),
        ];
        if let Some((kind, _)) = differences.iter().find(|(_, differs)| *differs) {
            let first = &first.name;
            let setting =
                format!("a different `{kind}_limit` in the suites `{first}` and `{name}`");
            let help =
                format!("give every suite the same limit, or choose one with --{kind}-limit");
            return Err(inexpressible(&setting, &help));
        }
        if *limits != Limits::new(cpu, memory, output) {
            let help = "remove it; each judge chooses its own wall-clock limit";
            return Err(inexpressible("`wall_limit`", help));
        }
    }
    for (kind, size) in [("memory", memory), ("output", output)] {
        if size != Size::mib(whole_mib(size)) {
            let setting = format!("a `{kind}_limit` of {size}, which is no whole number of MiB");
            let help = format!("choose another with --{kind}-limit");
            return Err(inexpressible(&setting, &help));
        }
    }
    Ok(first.limits)
}

pub fn whole_mib(size: Size) -> u64 {
    size.0.div_ceil(Size::mib(1).0)
}
