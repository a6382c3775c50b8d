//! A problem setter's work: completing a problem, and checking it. Prints nothing.

pub mod companion;
mod generate;
mod prepare;
pub mod scaffold;
mod shrink;
mod stress;
mod toolset;
mod verify;

pub use self::generate::{Change, has_generated, write_cases};
pub use self::stress::{Search, Stress};
pub use self::toolset::{Toolset, sources};
pub use self::verify::{drop_unbuildable, verify};
use crate::exec::interrupt;
use crate::judge::{ResultCache, Session};
use crate::load::Project;
use crate::model::Diagnostics;

/// Makes what packages lack: inputs, answers and time limits. One that cannot be completed goes.
/// With `measure`, no time limit is taken from an earlier run.
pub fn complete(project: &mut Project, session: &Session, measure: bool) -> ResultCache {
    let mut result_cache = ResultCache::default();
    let Project {
        problems,
        diagnostics: Diagnostics { errors, notes, .. },
        ..
    } = project;
    problems.retain_mut(|problem| {
        let completed = prepare::missing_tests::missing_data(problem, session).and_then(|()| {
            prepare::time_limit::find_limit(problem, session, measure, &mut result_cache)
        });
        completed
            .map(|note| notes.extend(note))
            .map_err(|error| errors.extend(interrupt::received().is_none().then_some(error)))
            .is_ok()
    });
    result_cache
}
