//! Makes a problem of the inputs that have no answer, so that they can be run apart from the cases.

use super::discover::cases::CasesBySuite;
use super::{ProblemResolver, ScopedDiagnostics};
use crate::model::{Judging, Problem, Solution};

/// The problem has no hidden suite, and no checker. It is `None` if no input is left.
pub fn problem(
    id: &str,
    inputs: CasesBySuite,
    resolver: &ProblemResolver,
    judging: &Judging,
    solutions: impl FnOnce() -> Vec<Solution>,
) -> Option<Problem> {
    // Whatever is wrong with the settings is reported for the cases that are graded.
    let suites = resolver.suites(id, inputs, |_| false, &mut ScopedDiagnostics::default());
    let mut suites = suites.ok()?;
    suites.retain(|suite| !suite.hidden);
    if suites.is_empty() || judging.is_output_only() {
        return None;
    }
    Some(Problem {
        id: id.to_owned(),
        solutions: solutions(),
        suites,
        judging: Judging {
            task: judging.task.clone(),
            ..Judging::default()
        },
        ..Problem::default()
    })
}
