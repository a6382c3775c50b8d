//! Puts the shards of a run together again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::mem::take;
use std::path::{Path, PathBuf};

use super::grading::{Grader, set_grades};
use super::{conclude, evidence};
use crate::model::shard::{Part, Piece, Sketch};
use crate::model::{
    Diagnostic, Fingerprint, Input, Judging, Problem, Report, Shard, Solution, SolutionResult,
    Source, text,
};

/// A shard's report, with the file that it came from.
pub struct Filed {
    pub path: PathBuf,
    pub shard: Shard,
    pub piece: Piece,
}

/// All the shards of one run, in order.
pub struct Shards {
    pieces: Vec<Piece>,
    problems: Vec<Problem>,
    inputs: HashMap<PathBuf, Input>,
}

impl Shards {
    /// The paths in them are taken to start at `root`.
    pub fn new(mut files: Vec<Filed>, root: &Path) -> Result<Self, Vec<Diagnostic>> {
        files.sort_by_key(|file| file.shard.index);
        let faults = faults(&files);
        if !faults.is_empty() {
            return Err(faults);
        }
        let mut pieces: Vec<Piece> = files.into_iter().map(|file| file.piece).collect();
        let outline = pieces.first_mut().and_then(|first| first.outline.take());
        let outline = outline.ok_or_else(|| vec![misfit()])?;
        Ok(Self {
            pieces,
            problems: outline
                .problems
                .into_iter()
                .map(|sketch| problem(sketch, root))
                .collect(),
            inputs: outline
                .inputs
                .into_iter()
                .map(|(path, input)| (root.join(path), input))
                .collect(),
        })
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// What one run would have reported.
    pub fn report(&self) -> Result<Report<'_>, Diagnostic> {
        let mut parts: HashMap<(usize, &str), Vec<&Part>> = HashMap::new();
        for part in self.pieces.iter().flat_map(|piece| &piece.parts) {
            parts
                .entry((part.problem, &part.solution))
                .or_default()
                .push(part);
        }
        let mut report = self.remarks();
        let explained = evidence::most_per_suite(&self.problems);
        for (position, problem) in self.problems.iter().enumerate() {
            for solution in &problem.solutions {
                let parts = parts
                    .remove(&(position, &solution.name))
                    .unwrap_or_default();
                let result = join(problem, solution, &parts, explained, &mut report.errors);
                report.results.push(result.ok_or_else(misfit)?);
            }
        }
        conclude::run(&mut report);
        report.warnings = distinct(take(&mut report.warnings));
        report.unchecked = distinct(take(&mut report.unchecked));
        Ok(report)
    }

    /// A report with all but the results.
    fn remarks(&self) -> Report<'_> {
        let pieces = || self.pieces.iter();
        let mut conditions = pieces().find_map(|piece| piece.conditions.clone());
        // A layer counts as in force only if it was on every machine.
        if let Some(conditions) = &mut conditions {
            conditions.gaps = distinct(
                pieces()
                    .flat_map(|piece| &piece.conditions)
                    .flat_map(|own| own.gaps.clone()),
            );
        }
        Report {
            errors: distinct(pieces().flat_map(|piece| piece.errors.clone())),
            warnings: distinct(pieces().flat_map(|piece| piece.warnings.clone())),
            unchecked: distinct(pieces().flat_map(|piece| piece.unchecked.clone())),
            notes: distinct(pieces().flat_map(|piece| piece.notes.clone())),
            skipped: distinct(pieces().flat_map(|piece| piece.skipped.clone())),
            allow_unchecked: pieces().all(|piece| piece.allow_unchecked),
            concealed: pieces().any(|piece| piece.concealed),
            conditions,
            inputs: self.inputs.clone(),
            ..Report::default()
        }
    }
}

fn distinct<T: Debug>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items
        .into_iter()
        .filter(|item| seen.insert(format!("{item:?}")))
        .collect()
}

/// Why `files`, which are in order, are not the shards of one run.
fn faults(files: &[Filed]) -> Vec<Diagnostic> {
    let Some(first) = files.first() else {
        return Vec::new();
    };
    let name = |file: &Filed| text::name(file.path.file_name().unwrap_or_default());
    let mut faults = Vec::new();
    let mut seen = BTreeMap::new();
    for file in files {
        let Filed { shard, piece, .. } = file;
        let difference = piece
            .fingerprint
            .as_ref()
            .zip(first.piece.fingerprint.as_ref())
            .and_then(|(a, b)| difference(a, b));
        let (what, help) = if shard.count != first.shard.count {
            (
                format!(
                    "is of another split than shard {} in {}",
                    first.shard,
                    name(first)
                ),
                "remove the reports of earlier runs",
            )
        } else if let Some(earlier) = seen.insert(shard.index, file) {
            (
                format!("is given twice, also as {}", name(earlier)),
                "give each shard once",
            )
        } else if piece.interrupted {
            (
                "was interrupted".to_owned(),
                "run it again; with --cached it may go on where it stopped",
            )
        } else if piece.fingerprint.is_none() {
            let why = piece.errors.first().map_or("", |error| &error.message);
            (
                format!("graded nothing: {why}"),
                "mend that, and run it again",
            )
        } else if let Some(part) = difference {
            (
                format!(
                    "had different {part} from shard {} in {}",
                    first.shard,
                    name(first)
                ),
                "run every shard on the same files, with the same flags and the same version of grader",
            )
        } else {
            continue;
        };
        faults.push(
            Diagnostic::new(format!("shard {shard} {what}"))
                .path(&file.path)
                .help(help),
        );
    }
    let count = first.shard.count;
    let missing: Vec<String> = (1..=count)
        .filter(|index| !seen.contains_key(index))
        .map(|index| format!("{index}/{count}"))
        .take(20)
        .collect();
    if !missing.is_empty() && files.iter().all(|file| file.shard.count == count) {
        let (number, more) = (
            count - seen.len(),
            if count - seen.len() > missing.len() {
                ", …"
            } else {
                ""
            },
        );
        let error = Diagnostic::new(format!(
            "{} missing: {}{more}",
            text::count(number, "shard"),
            missing.join(", ")
        ));
        faults.push(error.help("give the report of every shard"));
    }
    faults
}

fn difference(a: &Fingerprint, b: &Fingerprint) -> Option<&'static str> {
    let parts = [
        ("test data", a.data != b.data),
        ("solutions or tools", a.programs != b.programs),
        ("settings", a.settings != b.settings),
    ];
    parts
        .into_iter()
        .find_map(|(name, differs)| differs.then_some(name))
}

fn misfit() -> Diagnostic {
    Diagnostic::new("the shards do not hold each case exactly once")
        .help("give their reports as grader wrote them")
}

fn problem(mut sketch: Sketch, root: &Path) -> Problem {
    for case in sketch.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        case.input = root.join(&case.input);
        case.answer = case.answer.as_ref().map(|answer| root.join(answer));
    }
    let solution = |name: String| Solution {
        source: Source::Executable(root.join(&name)),
        name,
        label: None,
    };
    Problem {
        id: sketch.id,
        title: sketch.title,
        solutions: sketch.solutions.into_iter().map(solution).collect(),
        suites: sketch.suites,
        grading: sketch.grading,
        is_filtered: sketch.is_filtered,
        judging: Judging {
            marks: sketch.marks,
            ..Judging::default()
        },
        ..Problem::default()
    }
}

/// `None` unless each case is in exactly one of `parts`.
fn join<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    parts: &[&Part],
    explained: usize,
    errors: &mut Vec<Diagnostic>,
) -> Option<SolutionResult<'a>> {
    let mut suites = Vec::new();
    for suite in &problem.suites {
        let pieces: Vec<_> = parts
            .iter()
            .filter_map(|part| part.suites.get(&suite.name))
            .collect();
        let records: Vec<_> = pieces.iter().flat_map(|piece| &piece.cases).collect();
        let is_once = records.len() == suite.cases.len();
        let records: HashMap<_, _> = records.into_iter().collect();
        let cases = suite
            .cases
            .iter()
            .map(|case| Some(records.get(&case.name).filter(|_| is_once)?.of(case)));
        let limits = pieces.first().map_or(suite.limits, |piece| piece.limits);
        suites.push((suite, limits, cases.collect::<Option<_>>()?));
    }
    let failed_build = parts.iter().find_map(|part| part.failed_build.clone());
    if failed_build.is_some() && parts.iter().any(|part| part.failed_build.is_none()) {
        let error = Diagnostic::new(format!(
            "{} was built in some shards and not in others",
            solution.name
        ));
        errors.push(error.help("give every machine the same toolchains"));
    }
    let mut result = conclude::solution(problem, solution, failed_build, suites, explained);
    match (
        problem
            .grading
            .as_ref()
            .filter(|_| result.message.is_none()),
        parts,
    ) {
        (None, _) => {}
        (Some(grading), [only]) => {
            result.verdict = only.verdict;
            set_grades(grading, only.grades.clone()?, &mut result);
        }
        (Some(grading), _) => errors.extend(Grader(None).grade(grading, &mut result).err()),
    }
    Some(result)
}
