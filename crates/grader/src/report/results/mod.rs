//! What `run`, `test`, `verify` and `merge` print: the first failures, the tables, notes and the total.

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
        blocks.extend(first_failures::render(report, console, rerun));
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
        blocks.push(notes::render(report, console));
    }
    blocks.push(total::render(report, console.width));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}
