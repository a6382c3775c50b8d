//! Prints the first few failures in full, and counts the rest.

use crate::model::text::count;
use crate::model::{CaseResult, Report, SolutionResult, Suite};
use crate::report::failure::{self, Failed, HIDDEN, Step};
use crate::report::layout::field;
use crate::report::{Console, Rerun};

const MAX_SHOWN: usize = 3;
const MAX_COMPILER_LINES: usize = 20;

/// Returns a block of text for each failure that is shown.
pub fn render(report: &Report, console: &Console, rerun: Option<&Rerun>) -> Vec<String> {
    let mut failures = failure::unexpected_failures(report);
    // `--full` has already shown every case that is not hidden.
    failures.retain(|failed| !matches!(failed.step, Step::Case(suite, _) if report.is_full && !report.hides(suite)));
    let (max, hint) = if console.is_verbose() {
        // The first failure of every solution is shown.
        let firsts = failures.iter().filter(|failed| failed.rank == 0);
        (firsts.count().max(MAX_SHOWN), "")
    } else {
        (MAX_SHOWN, "; -v lists every case")
    };
    let mut blocks = Vec::new();
    for failed in failure::pick(&failures, max) {
        blocks.push(block(failed, report, console, rerun));
    }
    if failures.len() > max {
        let rest = count(failures.len() - max, "more failure");
        blocks.push(format!("… and {rest}{hint}\n"));
    }
    blocks
}

pub fn block(failed: &Failed, report: &Report, console: &Console, rerun: Option<&Rerun>) -> String {
    failed.heading() + "\n" + &details(failed, report, console, rerun)
}

fn details(failed: &Failed, report: &Report, console: &Console, rerun: Option<&Rerun>) -> String {
    let result = failed.result;
    let Step::Case(suite, case) = failed.step else {
        return failure::compiler_log(result, console.limit(MAX_COMPILER_LINES), "; -v shows all");
    };
    if report.hides(suite) {
        return format!("  {HIDDEN}; --show-hidden shows why\n");
    }
    failure::explain_case(case, suite, console.width, Some(console))
        + &commands(result, suite, case, rerun)
}

/// The commands that run a failed case again, and shrink its input.
pub fn commands(
    result: &SolutionResult,
    suite: &Suite,
    case: &CaseResult,
    rerun: Option<&Rerun>,
) -> String {
    let Some(rerun) = rerun else {
        return String::new();
    };
    let mut text = field("rerun", &rerun.command(result, suite, case.case));
    let shrink = rerun.shrink_command(result, case);
    text.extend(shrink.map(|command| field("shrink", &command)));
    text
}
