//! What `run`, `test`, `verify` and `merge` print: the first failures, the tables, notes and the total.

mod class_table;
mod first_failures;
mod notes;
mod solution_matrix;
mod suite_table;
pub(super) mod total;
pub mod unanswered;
mod verify;
pub(super) mod whole_cases;

use super::{Console, Detail, Rerun};
use crate::model::Report;

pub fn render(report: &Report, console: &Console, rerun: Option<&Rerun>) -> String {
    let mut blocks = Vec::new();
    if console.detail > Detail::Quiet {
        // A whole class has too many failures to show. Its feedback pages have them.
        let is_whole_class = report.class.as_ref().is_some_and(|class| class.is_whole);
        if report.gradebook.is_none() || !is_whole_class || console.is_verbose() {
            blocks.extend(details(report, console, rerun));
        }
        let book = report.gradebook.as_ref();
        blocks.extend(book.map(|book| class_table::render(book, report, console.width)));
        blocks.push(notes::render(report, console));
    }
    blocks.push(total::render(report, console.width));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// The first failures, and the tables of solutions and suites.
fn details(report: &Report, console: &Console, rerun: Option<&Rerun>) -> Vec<String> {
    let mut blocks = first_failures::render(report, console, rerun);
    let (mut in_table, mut matrices) = (Vec::new(), Vec::new());
    for results in report.by_problem() {
        let has_matrix = results.len() > 1 || results[0].is_verified();
        if has_matrix {
            let matrix = solution_matrix::render(results, console.width);
            matrices.extend([matrix, verify::render(results, report, console.width)]);
        }
        if !has_matrix || console.is_verbose() {
            in_table.extend(results);
        }
    }
    blocks.push(suite_table::render(&in_table, console));
    blocks.extend(matrices);
    blocks
}
