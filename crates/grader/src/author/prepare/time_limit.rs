//! The time limit that a problem's own solutions call for.

use std::{fs, slice};

use walkdir::WalkDir;

use super::missing_tests;
use crate::exec::interrupt;
use crate::judge::{self, ResultCache, Session};
use crate::model::{
    CaseSet, Diagnostic, Limits, Problem, Report, SlowestRun, SolutionResult, Source, Time,
    TimeLimit, TimingResult, Verdict,
};
use crate::support::hash::metadata_stamp;

const RECORD: &str = "milliseconds";

/// Sets the limit of a problem that gives none, and says so in a note.
pub fn find_limit(
    problem: &mut Problem,
    session: &Session,
    measure: bool,
    result_cache: &mut ResultCache,
) -> Result<Option<String>, Diagnostic> {
    if problem.time_limit != Some(TimeLimit::FromSolutions) {
        return Ok(None);
    }
    // A filter must not change the limit, so all the cases are measured.
    let mut trial = match &problem.unfiltered {
        Some(whole) => {
            let mut whole = (**whole).clone();
            missing_tests::missing_data(&mut whole, session)?;
            whole
        }
        None => problem.clone(),
    };
    trial.solutions = problem.jury.solutions.clone();
    trial.solutions.retain(|solution| {
        solution
            .expectation
            .as_ref()
            .is_some_and(|expectation| !expectation.fast_on.is_empty())
            && session
                .builder
                .missing_toolchain(&solution.source)
                .is_none()
    });
    (trial.score_tree, trial.timing.margin) = (None, 1.0);
    for suite in &mut trial.suites {
        let scopes = || {
            trial
                .solutions
                .iter()
                .flat_map(|solution| &solution.expectation)
                .flat_map(|expectation| &expectation.fast_on)
        };
        let name = &suite.name;
        suite
            .cases
            .retain(|case| scopes().any(|scope| scope.contains(name, &case.name)));
        (suite.limits, suite.stops_at_failure) = (
            Limits::new(
                TimeLimit::WHILE_MEASURING,
                suite.limits.memory,
                suite.limits.output,
            ),
            true,
        );
    }

    let (cache, key) = (session.builder.options.cache, key(&trial, session));
    let record = cache
        .shared_folder(&key)
        .map(|folder| folder.join(RECORD))
        .ok();
    // The unit at its end shows that the record is whole.
    let read = |record| {
        fs::read_to_string(record)
            .ok()?
            .strip_suffix(" ms")?
            .parse()
            .ok()
    };
    let remembered = record.as_ref().filter(|_| !measure).and_then(read);
    let limit = match remembered {
        Some(millis) => Time::from_millis(millis),
        None => {
            let limit = problem
                .timing
                .limit_for(slowest(&trial, session, result_cache)?);
            if let Some(record) = &record {
                let _ = fs::write(record, format!("{} ms", limit.0.as_millis()));
            }
            limit
        }
    };
    for suite in &mut problem.suites {
        let usual = Limits::new(limit, suite.limits.memory, suite.limits.output);
        suite.limits = Limits {
            wall: problem.timing.wall.unwrap_or(usual.wall),
            ..usual
        };
    }
    let note = format!(
        "{} gives no time limit; its accepted solutions make it {limit} on this machine",
        problem.id
    );
    Ok(Some(note).filter(|_| !measure))
}

fn key(trial: &Problem, session: &Session) -> blake3::Hash {
    let sources = trial
        .solutions
        .iter()
        .flat_map(|solution| match &solution.source {
            Source::Code(code) => [Some(code.path.as_path()), code.packaging.overlay.as_deref()],
            other => [other.path(), None],
        });
    let sources = sources.flatten();
    let sources = sources
        .flat_map(|path| WalkDir::new(path).sort_by_file_name())
        .flatten()
        .map(|entry| entry.into_path());
    let files = sources.chain(trial.cases().map(|case| case.input.clone()));
    let stamps: Vec<_> = files.map(|file| (metadata_stamp(&file), file)).collect();
    let solutions: Vec<_> = trial
        .solutions
        .iter()
        .map(|solution| &solution.source)
        .collect();
    let options = &session.builder.options;
    blake3::hash(
        format!(
            "limit {stamps:?} {solutions:?} {:?} {:?} {}",
            trial.timing, options.languages, options.sanitize
        )
        .as_bytes(),
    )
}

fn slowest(
    trial: &Problem,
    session: &Session,
    result_cache: &mut ResultCache,
) -> Result<Time, Diagnostic> {
    let problems = slice::from_ref(trial);
    let programs = session.build(judge::sources(problems, None));
    let mut report = Report::default();
    session.judge_all(
        problems,
        &programs,
        &ResultCache::default(),
        false,
        &mut report,
    );
    result_cache.learn(&report);
    if let Some(error) = report.diagnostics.errors.into_iter().next() {
        return Err(error);
    }
    if interrupt::received().is_some() {
        return Err(Diagnostic::new("interrupted"));
    }
    let ended = report
        .results
        .iter()
        .filter_map(|result| lower_bound(result).filter(|bound| !bound.stopped));
    ended.map(|bound| bound.time).max().ok_or_else(|| {
        let error = Diagnostic::new(format!(
            "`{}` gives no time limit, and has no accepted solution that runs here",
            trial.id
        ));
        Diagnostic {
            path: trial.package.clone(),
            ..error.help("give one with --time-limit")
        }
    })
}

/// A solution's slowest run in `scope`.
fn bound(result: &SolutionResult, scope: &CaseSet) -> Option<SlowestRun> {
    let runs = result
        .suites
        .iter()
        .flat_map(|suite| suite.cases.iter().map(move |case| (suite, case)));
    let bounds = runs
        .filter(|(suite, case)| scope.contains(&suite.suite.name, &case.case.name))
        .filter_map(|(suite, case)| {
            let usage = case.usage?;
            let is_late = case.verdict == Verdict::Time;
            let used = usage.time().0;
            // One that sleeps or waits says nothing of the limit.
            if is_late && used <= suite.limits.cpu.0 {
                return None;
            }
            let cutoff = suite
                .limits
                .cpu
                .0
                .mul_f64(result.problem.timing.margin.max(1.25));
            Some(SlowestRun {
                time: Time(
                    used.min(cutoff).mul_f64(
                        suite
                            .suite
                            .limits
                            .cpu
                            .0
                            .div_duration_f64(suite.limits.cpu.0),
                    ),
                ),
                is_late,
                stopped: is_late && used >= cutoff,
                solution: result.solution.expectation.as_ref()?.title.clone(),
                case: format!("{}/{}", suite.suite.name, case.case.name),
            })
        });
    bounds.max_by_key(|bound| (bound.stopped, bound.time))
}

fn lower_bound(result: &SolutionResult) -> Option<SlowestRun> {
    let scopes = result
        .solution
        .expectation
        .iter()
        .flat_map(|expectation| &expectation.fast_on);
    scopes
        .filter_map(|scope| bound(result, scope))
        .max_by_key(|bound| bound.time)
}

/// Whether it is labelled as accepted, and failed no case, unless by being too slow for the present limit.
fn is_right(result: &SolutionResult) -> bool {
    let expectation = result.solution.expectation.as_ref();
    let mut cases = result.suites.iter().flat_map(|suite| &suite.cases);
    expectation.is_some_and(|expectation| expectation.expected() == [Verdict::Accepted])
        && cases.all(|case| !case.verdict.is_failure() || case.verdict == Verdict::Time)
}

/// `results` are those of one problem. Adds a warning for each margin that is not kept.
pub fn review<'a>(
    results: &[SolutionResult<'a>],
    warnings: &mut Vec<Diagnostic>,
) -> Option<TimingResult<'a>> {
    let problem = results.first()?.problem;
    let slowest = results
        .iter()
        .filter_map(lower_bound)
        .max_by_key(|bound| bound.time)?;
    let accepted = results.iter().filter(|result| is_right(result));
    let slowest_accepted = accepted
        .filter_map(lower_bound)
        .max_by_key(|bound| bound.time);
    let uppers = results.iter().flat_map(|result| {
        let scopes = result
            .solution
            .expectation
            .iter()
            .flat_map(|expectation| &expectation.slow_on);
        scopes
            .filter_map(move |scope| bound(result, scope))
            .filter(|bound| bound.is_late)
    });
    let fastest = uppers.min_by_key(|bound| (bound.stopped, bound.time));

    let (timing, id) = (&problem.timing, &problem.id);
    let limit_on = |bound: &SlowestRun| {
        problem
            .suites
            .iter()
            .rfind(|suite| {
                bound
                    .case
                    .rsplit_once('/')
                    .is_some_and(|(name, _)| name == suite.name)
            })
            .map(|suite| suite.limits.cpu)
    };
    if let Some(limit) = limit_on(&slowest).filter(|limit| {
        slowest.time <= *limit && slowest.time.0.mul_f64(timing.multiplier) > limit.0
    }) {
        let warning = Diagnostic::new(format!(
            "{id}: {} takes {} of a limit of {limit}",
            slowest.solution, slowest.time
        ));
        warnings.push(warning.help(format!(
            "the limit should be {} times that; raise it, or speed the solution up",
            timing.multiplier
        )));
    }
    if let Some(bound) = fastest.as_ref().filter(|bound| !bound.stopped) {
        let warning = Diagnostic::new(format!(
            "{id}: {} is too slow only by a little, at {}",
            bound.solution, bound.time
        ));
        warnings.push(warning.help(format!(
            "it should need {} times the limit; add a harder case",
            timing.margin
        )));
    }
    let slowest_accepted = slowest_accepted?;
    Some(TimingResult {
        problem,
        proposed: timing.limit_for(slowest.time),
        slowest_wrong: (slowest.time > slowest_accepted.time).then_some(slowest),
        slowest_accepted,
        fastest_too_slow: fastest,
    })
}
