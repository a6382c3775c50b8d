//! A problem setter's work: completing a problem, and checking it. Prints nothing.

mod advice;
mod bench;
mod cases;
mod data;
mod duel;
mod generate;
mod labels;
mod ledger;
mod save;
mod shrink;
mod shrink_thread;
mod stress;
mod timing;
mod verify;

pub use bench::Bench;
pub use cases::{Change, has_generated, write_cases};
pub use duel::{Duel, sources};
pub use save::{Draft, commit_all, new_file, replacement, save_case, unwritable};
pub use stress::{Search, Stress};
pub use verify::{drop_unbuildable, verify};

use crate::exec::interrupt;
use crate::judge::Known;
use crate::load::Project;

/// Makes what packages lack: inputs, answers and time limits. One that cannot be completed goes.
/// With `measure`, no time limit is taken from an earlier run.
pub fn complete(project: &mut Project, bench: &Bench, measure: bool) -> Known {
    let mut known = Known::default();
    let Project {
        problems,
        errors,
        notes,
        ..
    } = project;
    problems.retain_mut(|problem| {
        let completed = generate::missing_data(problem, bench)
            .and_then(|()| timing::find_limit(problem, bench, measure, &mut known));
        completed
            .map(|note| notes.extend(note))
            .map_err(|error| errors.extend(interrupt::received().is_none().then_some(error)))
            .is_ok()
    });
    known
}
