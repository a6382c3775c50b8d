//! Shows and exports a `Report`. Starts no process.
//!
//! Text from users and solutions goes through `text::printable` before it is shown.

mod console;
mod diagnostics;
mod diff;
pub mod doctor;
mod failures;
pub mod json;
mod layout;
pub mod listing;
mod progress;
mod summary;
mod table;

pub use console::{Console, Detail};
pub use doctor::shortfall;
pub use failures::Rerun;
pub use progress::Progress;

use crate::model::Report;

/// The results as people read them: failures, the table, and last the total.
pub fn results(report: &Report, console: &Console, rerun: &Rerun) -> String {
    let mut blocks = Vec::new();
    if console.detail > Detail::Quiet {
        blocks.extend(failures::blocks(report, console, rerun));
        blocks.push(table::table(report, console));
        blocks.push(summary::notes(report, console));
    }
    blocks.push(summary::total(report, console));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}
