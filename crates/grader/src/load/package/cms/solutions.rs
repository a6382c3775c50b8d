//! Reads the solutions in `sol/`, with the results that task-maker's `@check-…` lines expect of them.

use std::path::{Path, PathBuf};

use super::programs::{self, DRIVERS, SolutionRules};
use super::subtasks::{Scheme, Subtask, test_name};
use crate::load::discover::file_type;
use crate::load::expectations;
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::{PackageDir, entries, file_name, file_stem};
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{
    CaseSet, Diagnostic, Expectation, Glob, Judging, Outputs, Requirement, Solution, Source,
    Verdict,
};

/// The stems of the solution that writes the answers.
const OFFICIAL: [&str; 2] = ["solution", "soluzione"];
/// A partial score is at least this far from no points, and from all of them.
const MARGIN: f64 = 1e-4;

fn programs(package: &PackageDir, rules: &SolutionRules) -> Vec<(PathBuf, Source)> {
    let mut found = Vec::new();
    for path in entries(&package.root.join("sol")) {
        let stem = file_stem(&path);
        if DRIVERS.contains(&&*stem)
            || stem.starts_with("template")
            || !path.is_file()
            || file_type::is_compiled(&path)
        {
            continue;
        }
        let mut source = programs::identify(package, &path);
        rules.apply(package, &mut source, &package.name_of(&path));
        if !matches!(source, Source::Invalid(..)) {
            found.push((path, source));
        }
    }
    found
}

fn is_official(path: &Path) -> bool {
    OFFICIAL.contains(&&*file_stem(path))
}

/// Of several, the one in the language that is most likely to be installed, and to be fast.
pub fn official(package: &PackageDir, rules: &SolutionRules) -> Option<Source> {
    let rank = |source: &Source| match source {
        Source::Code(code) if ["c", "cpp"].contains(&&*code.language) => 0,
        Source::Code(code) if package.detector.languages.named(&code.language).is_none() => 2,
        _ => 1,
    };
    let official = programs(package, rules)
        .into_iter()
        .filter(|(path, _)| is_official(path));
    official.map(|(_, source)| source).min_by_key(rank)
}

pub fn read(
    package: &mut PackageDir,
    rules: &SolutionRules,
    scheme: &Scheme,
    suites: &Suites,
    judging: &Judging,
) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for (path, source) in programs(package, rules) {
        let mut expectation = if is_official(&path) {
            Expectation::accepted()
        } else {
            Expectation::from_verdicts(&[], FAILED)
        };
        for why in add_checks(
            &expectations::source_text(&path),
            &scheme.subtasks,
            &mut expectation,
        ) {
            package
                .verify_only
                .unchecked
                .push(Diagnostic::new(why).path(&path));
        }
        expectation.title = file_name(&path);
        solutions.push(Solution {
            name: package.name_of(&path),
            source,
            expectation: Some(expectation),
        });
    }
    // The answers of such a task are the jury's solution to it.
    if judging.is_output_only()
        && solutions.is_empty()
        && suites.cases().all(|case| case.answer.is_some())
    {
        solutions.push(Solution {
            name: "output".to_owned(),
            source: Source::Outputs(Outputs::at(&package.root.join("output"))),
            expectation: Some(Expectation {
                title: "output".to_owned(),
                ..Expectation::accepted()
            }),
        });
    }
    solutions
}

/// Adds what each line such as `@check-accepted: small big*` asks for. Returns what cannot be checked.
fn add_checks(source: &str, subtasks: &[Subtask], expectation: &mut Expectation) -> Vec<String> {
    let (mut unchecked, mut accepted) = (Vec::new(), vec![false; subtasks.len()]);
    for (_, check) in source.lines().filter_map(|line| line.split_once("@check-")) {
        let (result, patterns) = check.split_once(':').unwrap_or((check, "*"));
        for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
            let glob = Glob::new(pattern);
            let is_named = |(_, own): &(usize, &Subtask)| {
                glob.as_ref().is_some_and(|glob| glob.covers(&own.name))
            };
            let named = Vec::from_iter(subtasks.iter().enumerate().filter(is_named));
            if named.is_empty() {
                unchecked.push(format!(
                    "`@check-{result}` names `{pattern}`, which is no subtask"
                ));
            }
            for (index, subtask) in named {
                accepted[index] |= result == "accepted";
                if !add_check(result, subtask, expectation) {
                    unchecked.push(format!(
                        "`@check-{result}` is not a check that task-maker has"
                    ));
                }
            }
        }
    }
    if !accepted.contains(&false) {
        expectation
            .requirements
            .push(Requirement::Overall(vec![Verdict::Accepted]));
    }
    unchecked.dedup();
    unchecked
}

/// Returns false if `result` is not known.
fn add_check(result: &str, subtask: &Subtask, expectation: &mut Expectation) -> bool {
    let name = &subtask.name;
    let ids = subtask
        .tests
        .iter()
        .map(|number| format!("{name}/{}", test_name(*number)));
    let cases = CaseSet(Some((name.clone(), ids.collect())));
    let (verdicts, (low, high)) = match result {
        "accepted" => {
            expectation.fast_on.push(cases.clone());
            expectation
                .requirements
                .push(Requirement::EveryCase(cases, vec![Verdict::Accepted]));
            return true;
        }
        "partial-score" => (WRONG, (MARGIN, subtask.points - MARGIN)),
        "wrong-answer" => (WRONG, (0.0, 0.0)),
        "time-limit-exceeded" | "wall-time-limit-exceeded" => {
            expectation.slow_on.push(cases.clone());
            (&[Verdict::Time][..], (0.0, 0.0))
        }
        "memory-limit-exceeded" => (&[Verdict::Memory][..], (0.0, 0.0)),
        "runtime-error" => (CRASHED, (0.0, 0.0)),
        "zero" => (FAILED, (0.0, 0.0)),
        _ => return false,
    };
    expectation
        .requirements
        .push(Requirement::AnyCase(cases, verdicts.into()));
    // A partial score is a wrong answer here, so only the points tell the two apart.
    if subtask.is_one_group && subtask.points > 0.0 {
        expectation
            .requirements
            .push(Requirement::Score(Some(name.clone()), low, high));
    }
    true
}
