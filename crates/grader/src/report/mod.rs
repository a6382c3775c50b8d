//! Shows and exports a `Report`. Starts no process.
//!
//! Text from users and solutions goes through `text::printable` before it is shown.

mod console;
pub mod counterexample;
mod diagnostics;
mod diff;
pub mod doctor;
mod explanation;
pub mod export;
mod failures;

mod layout;
pub mod listing;
mod matrix;
pub mod output;
mod progress;
mod rerun;
mod summary;
mod table;
mod verdicts;

pub use self::console::{Console, Detail};
pub use self::doctor::sandbox_warning;
pub use self::progress::Progress;
pub use self::rerun::{Rerun, RerunTarget, shell_line};
use crate::model::Report;

/// The results as people read them: failures, the table, and last the total.
pub fn results(report: &Report, console: &Console, rerun: Option<&Rerun>) -> String {
    let mut blocks = Vec::new();
    if console.detail > Detail::Quiet {
        blocks.extend(failures::blocks(report, console, rerun));

        let (fields, alone): (Vec<_>, Vec<_>) = report
            .by_problem()
            .partition(|results| results.len() > 1 || results[0].is_verified());
        let listed = if console.detail == Detail::Verbose {
            report.results.iter().collect()
        } else {
            alone.into_iter().flatten().collect::<Vec<_>>()
        };
        blocks.push(table::table(&listed, console));
        blocks.extend(fields.into_iter().map(|results| {
            matrix::matrix(results, console) + &verdicts::after_matrix(results, report, console)
        }));
        blocks.push(summary::notes(report, console));
    }
    blocks.push(summary::total(report, console.width));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}
