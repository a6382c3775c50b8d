//! Puts the shards of a run together again.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::mem::take;
use std::path::{Path, PathBuf};

use crate::judge::failure::evidence;
use crate::judge::score;
use crate::model::shard::{ShardReport, StoredProblem, StoredSolution};
use crate::model::{
    Diagnostic, Diagnostics, Fingerprint, Input, Judging, Problem, Report, Shard, Solution,
    SolutionResult, Source, text,
};

/// Reports from version 0.1.0 have no `has_unread_result` field, and mark such a case with this message.
const STORED_UNREAD_RESULT: &str =
    "the interactor wrote a result for a checker, and there is none to read it";

/// A shard's report, with the file that it came from.
pub struct ShardFile {
    pub path: PathBuf,
    pub shard: Shard,
    pub report: ShardReport,
}

/// All the shards of one run, in order.
pub struct Shards {
    pieces: Vec<ShardReport>,
    problems: Vec<Problem>,
    inputs: HashMap<PathBuf, Input>,
}

impl Shards {
    /// The paths in them are taken to start at `root`.
    pub fn new(mut files: Vec<ShardFile>, root: &Path) -> Result<Self, Vec<Diagnostic>> {
        files.sort_by_key(|file| file.shard.index);
        let faults = faults(&files);
        if !faults.is_empty() {
            return Err(faults);
        }
        let mut pieces: Vec<ShardReport> = files.into_iter().map(|file| file.report).collect();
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
        let mut parts: HashMap<(usize, &str), Vec<&StoredSolution>> = HashMap::new();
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
                let result = join(
                    problem,
                    solution,
                    &parts,
                    explained,
                    &mut report.diagnostics.errors,
                );
                report.results.push(result.ok_or_else(misfit)?);
            }
        }
        score::conclude(&mut report);
        report.diagnostics.warnings = distinct(take(&mut report.diagnostics.warnings));
        report.diagnostics.unchecked = distinct(take(&mut report.diagnostics.unchecked));
        Ok(report)
    }

    /// A report with all but the results.
    fn remarks(&self) -> Report<'_> {
        let pieces = || self.pieces.iter();
        let mut all = Diagnostics::default();
        for piece in pieces() {
            all.extend(piece.diagnostics.clone());
        }
        let mut sandbox_status = pieces().find_map(|piece| piece.sandbox_status.clone());
        // A layer counts as in force only if it was on every machine.
        if let Some(sandbox_status) = &mut sandbox_status {
            sandbox_status.gaps = distinct(
                pieces()
                    .flat_map(|piece| &piece.sandbox_status)
                    .flat_map(|own| own.gaps.clone()),
            );
        }
        Report {
            diagnostics: Diagnostics {
                errors: distinct(all.errors),
                warnings: distinct(all.warnings),
                unchecked: distinct(all.unchecked),
                notes: distinct(all.notes),
                skipped: distinct(all.skipped),
            },
            allow_unchecked: pieces().all(|piece| piece.allow_unchecked),
            concealed: pieces().any(|piece| piece.concealed),
            sandbox_status,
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
fn faults(files: &[ShardFile]) -> Vec<Diagnostic> {
    let Some(first) = files.first() else {
        return Vec::new();
    };
    let name = |file: &ShardFile| text::name(file.path.file_name().unwrap_or_default());
    let mut faults = Vec::new();
    let mut seen = BTreeMap::new();
    for file in files {
        let ShardFile {
            shard,
            report: piece,
            ..
        } = file;
        let difference = piece
            .fingerprint
            .as_ref()
            .zip(first.report.fingerprint.as_ref())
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
            let why = piece
                .diagnostics
                .errors
                .first()
                .map_or("", |error| &error.message);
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

fn problem(mut sketch: StoredProblem, root: &Path) -> Problem {
    for case in sketch.suites.iter_mut().flat_map(|suite| &mut suite.cases) {
        case.input = root.join(&case.input);
        case.answer = case.answer.as_ref().map(|answer| root.join(answer));
    }
    let solution = |name: String| Solution {
        source: Source::Executable(root.join(&name)),
        name,
        expectation: None,
    };
    Problem {
        id: sketch.id,
        title: sketch.title,
        solutions: sketch.solutions.into_iter().map(solution).collect(),
        suites: sketch.suites,
        score_tree: sketch.score_tree,
        is_filtered: sketch.is_filtered,
        judging: Judging {
            checker_score: sketch.checker_score,
            ..Judging::default()
        },
        ..Problem::default()
    }
}

/// `None` unless each case is in exactly one of `parts`.
fn join<'a>(
    problem: &'a Problem,
    solution: &'a Solution,
    parts: &[&StoredSolution],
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
        let cases = suite.cases.iter().map(|case| {
            let mut result = records.get(&case.name).filter(|_| is_once)?.with_case(case);
            result.has_unread_result |= result.message.as_deref() == Some(STORED_UNREAD_RESULT);
            Some(result)
        });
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
    let mut result = score::of_solution(problem, solution, failed_build, suites, explained);
    match (&problem.score_tree, parts) {
        _ if !result.was_built() => {}
        // One shard ran all the cases, so it has applied the tree, perhaps with the package's custom scorer.
        (Some(tree), [only]) => {
            result.verdict = only.verdict;
            score::tree::set_scores(tree, only.group_scores.clone()?, &mut result);
        }
        _ => errors.extend(score::tree::apply(&mut result, None).err()),
    }
    Some(result)
}
