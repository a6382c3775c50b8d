//! `grader doctor`

use super::Context;
use super::args::RunnerFlags;
use crate::build::toolchains;
use crate::exec::machine;
use crate::model::{Diagnostic, Status};
use crate::report::doctor;

pub fn doctor(context: &Context, flags: &RunnerFlags) -> Result<Status, Diagnostic> {
    let console = context.console;
    let launcher = super::launcher(flags, &[])?;
    let memory = machine::available_memory().map(|size| format!("{size} available"));
    let cache = super::cache_folder().map(|folder| console.path(&folder));
    let facts = [
        ("cores", machine::cores().to_string()),
        ("memory", memory.unwrap_or_else(|| "unknown".to_owned())),
        (
            "cache",
            cache.unwrap_or_else(|| "none; set GRADER_CACHE".to_owned()),
        ),
    ];
    let toolchains = toolchains::survey()
        .into_iter()
        .map(|toolchain| (toolchain.language, toolchain.found));
    console.print(&doctor::render(
        launcher.conditions(),
        &facts,
        toolchains,
        console,
    ))?;
    super::shortfall(&launcher)?;
    Ok(Status::Passed)
}
