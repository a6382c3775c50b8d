//! Runs a generator that prints one input.

use crate::build::Programs;
use crate::judge::{HelperRun, Runners, built_helper};
use crate::model::{Diagnostic, Helper, text};

/// Returns what the generator prints. Messages call that input `name`.
pub fn run(
    generator: &Helper,
    name: &str,
    arguments: &[String],
    programs: &Programs,
    runners: &mut Runners,
) -> Result<Vec<u8>, Diagnostic> {
    let failed = |reason: &str| {
        Diagnostic::new(format!("the generator failed on `{name}`: {reason}"))
            .maybe_path(generator.source.path())
    };
    let program = built_helper(programs, generator, "generator")?;
    let run = HelperRun {
        arguments: arguments.iter().map(Into::into).collect(),
        ..HelperRun::default()
    };
    let mut input = Vec::new();
    let ended = run.run(program, &mut input, runners);
    let ended = ended.map_err(|cause| failed(&text::reason(&cause)))?;
    if let Some((_, reason)) = ended.failure {
        let stderr = String::from_utf8_lossy(&ended.outcome.stderr);
        return Err(match text::first_error(stderr.trim()) {
            "" => failed(&reason),
            line => failed(&reason).help(line),
        });
    }
    if input.is_empty() {
        return Err(failed("it printed nothing").help("the input goes to stdout"));
    }
    Ok(input)
}
