//! Holds the generator, the validators and the reference to the time budget. The solution is never
//! stopped: its own limits bound it, and a run that is cut short would hide a time-out.

use std::time::{Duration, Instant};

use super::attempt::{Attempt, Setback, Skip, Tool};
use crate::author::toolset::Workspace;
use crate::model::{Diagnostic, Time};

/// A run that has started gets this long, however little is left of the budget.
const MIN_RUN: Duration = Duration::from_secs(5);
pub(super) const RAISE_BUDGET: &str = "if it needs longer, raise --time-budget";

#[derive(Clone, Copy)]
pub(super) struct Budget {
    start: Instant,
    length: Option<Time>,
}

impl Budget {
    pub fn from_now(length: Option<Time>) -> Self {
        let start = Instant::now();
        Self { start, length }
    }

    pub fn elapsed(self) -> Time {
        Time(self.start.elapsed())
    }

    pub fn end(self) -> Option<Instant> {
        self.start.checked_add(self.length?.0)
    }

    /// When to stop work that starts now.
    pub fn cutoff(self) -> Option<Instant> {
        Some(self.end()?.max(Instant::now() + MIN_RUN))
    }

    /// The reason why the current input is invalid, if it is.
    pub fn rejection(
        self,
        name: &str,
        workspace: &mut Workspace,
    ) -> Result<Option<Diagnostic>, Setback> {
        let validity = |workspace: &mut Workspace| workspace.validity();
        let reason = run_until(self.cutoff(), Tool::Validator, name, workspace, validity)?;
        Ok(reason.map(|reason| workspace.invalid_input(&reason)))
    }

    /// Like `rejection`, for an input that has been tried. A failure must not be lost for lack of
    /// time, so its validation gets a budget of its own, and it is an error if that runs out too.
    pub fn rejection_after(
        self,
        attempt: &Attempt,
        name: &str,
        workspace: &mut Workspace,
    ) -> Result<Option<Diagnostic>, Setback> {
        let verdict = match attempt {
            Ok(run) if run.result.verdict.is_failure() => run.result.verdict,
            _ => return self.rejection(name, workspace),
        };
        match Self::from_now(self.length).rejection(name, workspace) {
            Err(Setback::Skipped(_, mut error)) => {
                error.message += &format!(", on which the solution gets {verdict}");
                Err(error.help(RAISE_BUDGET).into())
            }
            rejection => rejection,
        }
    }
}

pub(super) fn has_passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|end| Instant::now() >= end)
}

/// Calls `run`, which runs `tool` for the input called `name`, and stops it at the deadline.
pub(super) fn run_until<T>(
    deadline: Option<Instant>,
    tool: Tool,
    name: &str,
    workspace: &mut Workspace,
    run: impl FnOnce(&mut Workspace) -> Result<T, Diagnostic>,
) -> Result<T, Setback> {
    workspace.set_deadline(deadline);
    let result = run(workspace);
    workspace.set_deadline(None);
    if result.is_err() && has_passed(deadline) {
        let message = format!("the {} took too long on `{name}`", tool.name());
        return Err(Setback::Skipped(Skip::Slow(tool), Diagnostic::new(message)));
    }
    Ok(result?)
}
