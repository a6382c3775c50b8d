//! Derives a time limit from the jury's solutions, for a package that gives none.

use std::path::Path;
use std::{fs, slice};

use walkdir::WalkDir;

use super::missing_tests::generate_missing;
use crate::author::time_bounds::lower_bound;
use crate::exec::interrupt;
use crate::judge::{self, ResultCache, Session};
use crate::model::{Diagnostic, Limits, Problem, Report, Source, Time, TimeLimit};
use crate::support::hash::metadata_stamp;

/// The name of the file in the cache that holds a derived limit.
const RECORD: &str = "milliseconds";

/// Sets the time limit of a problem that gives none, and returns a note that tells the user. With
/// `remeasure`, the cache is not read, and there is no note, because `verify` reports the times
/// itself.
pub fn derive(
    problem: &mut Problem,
    session: &Session,
    remeasure: bool,
    result_cache: &mut ResultCache,
) -> Result<Option<String>, Diagnostic> {
    if problem.time_limit != Some(TimeLimit::FromSolutions) {
        return Ok(None);
    }
    let measured = problem_to_measure(problem, session)?;
    let cache = session.builder.options.cache;
    let folder = cache.shared_folder(&cache_key(&measured, session)).ok();
    let limit = if !remeasure && let Some(limit) = folder.as_deref().and_then(read_record) {
        limit
    } else {
        let slowest = slowest_time(&measured, session, result_cache)?;
        let limit = problem.timing.limit_for(slowest);
        if let Some(folder) = folder {
            let _ = fs::write(folder.join(RECORD), format!("{} ms", limit.0.as_millis()));
        }
        limit
    };
    apply(problem, limit);
    Ok((!remeasure).then(|| derived_note(problem, limit)))
}

/// Like `derive`, but runs nothing: unless an earlier run has derived the limit, the default one is used.
pub fn assume(problem: &mut Problem, session: &Session) -> Option<String> {
    if problem.time_limit != Some(TimeLimit::FromSolutions) {
        return None;
    }
    let recorded = problem_to_measure(problem, session)
        .ok()
        .and_then(|measured| {
            let cache = session.builder.options.cache;
            read_record(&cache.shared_folder(&cache_key(&measured, session)).ok()?)
        });
    let limit = recorded.unwrap_or(TimeLimit::DEFAULT);
    apply(problem, limit);
    Some(match recorded {
        Some(_) => derived_note(problem, limit),
        None => format!(
            "{} gives no time limit, so {limit} is used; --time-limit sets another",
            problem.id
        ),
    })
}

fn apply(problem: &mut Problem, limit: Time) {
    for suite in &mut problem.suites {
        suite.limits = Limits::new(limit, suite.limits.memory, suite.limits.output);
        suite.limits.wall = problem.timing.wall.unwrap_or(suite.limits.wall);
    }
}

fn derived_note(problem: &Problem, limit: Time) -> String {
    format!(
        "{} gives no time limit; the limit derived from its accepted solutions is {limit} on this machine",
        problem.id
    )
}

fn read_record(folder: &Path) -> Option<Time> {
    let record = fs::read_to_string(folder.join(RECORD)).ok()?;
    // The unit at the end shows that the record was written in full.
    Some(Time::from_millis(record.strip_suffix(" ms")?.parse().ok()?))
}

/// A copy of `problem` with a generous limit, and with only the solutions and the cases that bound
/// the time limit from below.
fn problem_to_measure(problem: &Problem, session: &Session) -> Result<Problem, Diagnostic> {
    // A filter must not change the limit, so the cases that it left out are measured too.
    let mut measured = problem.unfiltered.as_deref().unwrap_or(problem).clone();
    if problem.unfiltered.is_some() {
        generate_missing(&mut measured, session)?;
    }
    (measured.score_tree, measured.timing.margin) = (None, 1.0);
    measured.solutions.clear();
    let mut case_sets = Vec::new();
    for solution in &problem.jury.solutions {
        if let Some(expectation) = &solution.expectation
            && !expectation.fast_on.is_empty()
            && session
                .builder
                .missing_toolchain(&solution.source)
                .is_none()
        {
            measured.solutions.push(solution.clone());
            case_sets.extend(&expectation.fast_on);
        }
    }
    for suite in &mut measured.suites {
        let is_measured = |name: &str| {
            case_sets
                .iter()
                .any(|case_set| case_set.contains(&suite.name, name))
        };
        suite.cases.retain(|case| is_measured(&case.name));
        let Limits { memory, output, .. } = suite.limits;
        suite.limits = Limits::new(TimeLimit::WHILE_MEASURING, memory, output);
        suite.stops_at_failure = true;
    }
    Ok(measured)
}

/// A hash of everything that the measured times depend on, apart from the machine.
fn cache_key(problem: &Problem, session: &Session) -> blake3::Hash {
    let sources = Vec::from_iter(problem.solutions.iter().map(|solution| &solution.source));
    let paths = sources.iter().flat_map(|source| match source {
        Source::Code(code) => [Some(code.path.as_path()), code.packaging.overlay.as_deref()],
        other => [other.path(), None],
    });
    let stamps: Vec<_> = paths
        .flatten()
        .flat_map(|path| WalkDir::new(path).sort_by_file_name().into_iter().flatten())
        .map(|entry| entry.into_path())
        .chain(problem.cases().map(|case| case.input.clone()))
        .map(|file| (metadata_stamp(&file), file))
        .collect();
    let options = &session.builder.options;
    let building = (options.languages, options.sanitize, options.macros);
    let key = format!(
        "limit {stamps:?} {sources:?} {:?} {building:?}",
        problem.timing
    );
    blake3::hash(key.as_bytes())
}

/// Judges the solutions of `problem`, and returns the time of the slowest one that ran to its end.
fn slowest_time(
    problem: &Problem,
    session: &Session,
    result_cache: &mut ResultCache,
) -> Result<Time, Diagnostic> {
    let problems = slice::from_ref(problem);
    let programs = session.build_quietly(judge::sources(problems, None));
    let (mut report, empty_cache) = (Report::default(), ResultCache::default());
    session.judge_all(problems, &programs, &empty_cache, false, &mut report);
    result_cache.learn(&report);
    if let Some(error) = report.diagnostics.errors.into_iter().next() {
        return Err(error);
    }
    if interrupt::received().is_some() {
        return Err(Diagnostic::new("interrupted"));
    }
    let bounds = report.results.iter().filter_map(lower_bound);
    let finished = bounds.filter(|bound| !bound.stopped);
    finished.map(|bound| bound.time).max().ok_or_else(|| {
        let id = &problem.id;
        let message =
            format!("`{id}` gives no time limit, and has no accepted solution that runs here");
        Diagnostic::new(message)
            .maybe_path(problem.package.as_ref())
            .help("give one with --time-limit")
    })
}
