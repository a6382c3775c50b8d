//! Makes what a package lacks before it is graded: inputs, answers and the time limit.

mod known_hashes;
mod missing_tests;
mod package_tools;
mod time_limit;

pub use self::package_tools::choose_tools;
use crate::exec::interrupt;
use crate::judge::{ResultCache, Session};
use crate::load::{Project, outputs};

/// Completes every problem of `project`. A problem that cannot be completed is removed, with an
/// error. With `remeasure`, no time limit is taken from an earlier run.
///
/// Returns the results of the runs that measured the time limits, so that they need not be
/// repeated.
pub fn complete(project: &mut Project, session: &Session, remeasure: bool) -> ResultCache {
    let mut result_cache = ResultCache::default();
    project.problems.retain_mut(|problem| {
        outputs::unpack(&mut problem.solutions, session.builder.options.cache);
        let completed = missing_tests::generate_missing(problem, session)
            .and_then(|()| known_hashes::check(problem, session))
            .and_then(|()| time_limit::derive(problem, session, remeasure, &mut result_cache));
        let is_complete = completed.is_ok();
        match completed {
            Ok(note) => project.diagnostics.notes.extend(note),
            Err(_) if interrupt::received().is_some() => {}
            Err(error) => project.diagnostics.errors.push(error),
        }
        is_complete
    });
    result_cache
}
