//! Connects the shrinker to a problem's programs: each candidate is validated and judged.

use std::path::Path;
use std::time::Instant;

use super::thread;
use crate::author::toolset::{Toolset, read_given};
use crate::exec::interrupt;
use crate::model::{Counterexample, Diagnostic, Time, text};

/// Judges the solution on `content`, which was read from the user's file at `path`. The input must
/// be valid, and the solution must fail on it. Messages call the input `name`.
pub fn reproduce(
    toolset: &Toolset,
    path: &Path,
    name: &str,
    content: &[u8],
) -> Result<Counterexample, Diagnostic> {
    let run = toolset.with_workspace(|workspace| {
        let input = read_given(name, content, workspace.suite.reading())?;
        workspace.set_input(name, &input)?;
        workspace.validate(None)?;
        workspace.judge(input)
    })?;
    if !run.result.verdict.is_failure() {
        return Err(Diagnostic::new("the solution does not fail on this input")
            .path(path)
            .help("`grader stress` looks for an input on which it fails"));
    }
    Ok(run)
}

/// The smallest input found within `budget` on which the solution gets the same verdict as on
/// `original`.
pub fn minimise(
    toolset: &Toolset,
    original: Counterexample,
    budget: Time,
) -> Result<Counterexample, Diagnostic> {
    let (progress, mut size) = (
        toolset.session.progress,
        text::count(original.tokens(), "token"),
    );
    progress.busy("Shrinking", &size);
    toolset.with_workspace(|workspace| {
        let (start, input) = (Instant::now(), original.input.clone());
        workspace.set_deadline(start.checked_add(budget.0));
        let (mut best, mut attempts) = (original, 0);
        let should_stop = || interrupt::received().is_some() || start.elapsed() > budget.0;
        let still_fails = |candidate: Vec<u8>| {
            attempts += 1;
            progress.status(&format!(
                "{size}, after {}",
                text::count(attempts, "attempt")
            ));
            // A candidate proves nothing if it is invalid, or if a jury program fails on it.
            if workspace.set_input("", &candidate).is_ok()
                && workspace.validate(None).is_ok()
                && let Ok(smaller) = workspace.judge(candidate)
                && smaller.result.verdict == best.result.verdict
            {
                (size, best) = (text::count(smaller.tokens(), "token"), smaller);
                return true;
            }
            false
        };
        let has_validator = !toolset.problem.jury.validators.is_empty();
        thread::run(input, has_validator, should_stop, still_fails)
            .map_err(|cause| Diagnostic::io("cannot start shrinking", &cause))?;
        Ok(best)
    })
}
