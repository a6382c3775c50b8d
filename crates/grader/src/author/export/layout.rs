//! Which cases are samples, and which subtasks the others make. Both versions are written from this.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::output_validator::gives_points;
use super::{Export, Options, output_validator, score_tree};
use crate::model::{Case, Diagnostic, Problem, ScoreRule, Scoring, Suite};

/// One case of the problem. It is known by its position in `Layout::tests`.
pub struct Test<'a> {
    pub suite: &'a Suite,
    pub case: &'a Case,
    /// The points of a checker that stand for full marks on this case, or 0 if that is not known.
    pub full_marks: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// All the points if every case is accepted, and otherwise none.
    PassFail,
    /// The points times the lowest share that a case earns.
    Min,
    /// Each case is worth an equal part of the points.
    Sum,
}

#[derive(Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub rule: Rule,
    pub tests: Vec<usize>,
    /// It earns points only if all these tests are accepted.
    pub requires: BTreeSet<usize>,
}

impl Subtask {
    pub fn without_points(name: &str, tests: Vec<usize>) -> Self {
        Self {
            name: name.to_owned(),
            points: 0.0,
            rule: Rule::PassFail,
            tests,
            requires: BTreeSet::new(),
        }
    }
}

pub struct Layout<'a> {
    pub tests: Vec<Test<'a>>,
    pub samples: Vec<usize>,
    /// They hold every test, except the samples that earn no points.
    pub subtasks: Vec<Subtask>,
    pub is_scored: bool,
}

impl<'a> Layout<'a> {
    pub fn new(
        export: &Export<'a>,
        options: Options,
        unshown_answers: &BTreeSet<PathBuf>,
    ) -> Result<Self, Diagnostic> {
        let problem = export.problem;
        let mut tests = Vec::from_iter(problem.suite_cases().map(|(suite, case)| Test {
            suite,
            case,
            full_marks: case.options.points,
        }));
        let is_scored = problem.is_scored() && !options.is_pass_fail;
        let mut subtasks = match &problem.score_tree {
            Some(tree) if is_scored => score_tree::subtasks(tree, &problem.judging, &mut tests)?,
            Some(tree) if !options.is_pass_fail => {
                score_tree::require_plain_verdicts(&tree.root)?;
                without_points(problem)
            }
            None if is_scored => of_suites(problem),
            _ => without_points(problem),
        };
        for subtask in &mut subtasks {
            if subtask.points == 0.0 {
                *subtask = Subtask::without_points(&subtask.name, subtask.tests.clone());
            } else if subtask.rule == Rule::Min && !output_validator::gives_points(&problem.judging)
            {
                subtask.rule = Rule::PassFail;
            }
        }

        // A legacy package shows the answers of its samples as they are.
        let can_be_shown = |Test { case, .. }: &Test| {
            !export.is_legacy() || !case.answer.iter().any(|it| unshown_answers.contains(it))
        };
        let is_public = |index: &usize| {
            is_sample(&tests[*index], export.about.is_kattis) && can_be_shown(&tests[*index])
        };
        let samples = Vec::from_iter((0..tests.len()).filter(is_public));
        // The format needs a secret case, so a problem that has only samples gets them twice.
        if samples.len() < tests.len() {
            for subtask in subtasks.iter_mut().filter(|it| it.points == 0.0) {
                subtask.tests.retain(|index| !is_public(index));
            }
        }
        subtasks.retain(|subtask| !subtask.tests.is_empty());
        Ok(Self {
            tests,
            samples,
            subtasks,
            is_scored,
        })
    }

    /// How much the problem's own rounding may change a score. `None` if it never does.
    pub fn rounding(&self, problem: &Problem) -> Option<f64> {
        let ScoreRule::RoundedSum(decimals) = problem.score_tree.as_ref()?.root.score else {
            return None;
        };
        let scale = 10f64.powi(decimals.into());
        let has_fractions = self.subtasks.iter().any(|subtask| {
            let shares = if subtask.rule == Rule::Sum {
                subtask.tests.len()
            } else {
                1
            };
            let step = subtask.points / shares as f64 * scale;
            (step - step.round()).abs() > 1e-9
        });
        let may_change = self.is_scored && (has_fractions || gives_points(&problem.judging));
        may_change.then_some(0.5 / scale * self.subtasks.len() as f64)
    }

    pub fn points(&self) -> Option<f64> {
        let points = self.subtasks.iter().map(|subtask| subtask.points);
        self.is_scored.then(|| points.sum())
    }
}

fn is_sample(Test { suite, case, .. }: &Test, is_kattis: bool) -> bool {
    if is_kattis {
        return suite.name.split('/').next() == Some("sample");
    }
    let is_named = is_named_as_sample(&suite.name) || is_named_as_sample(&case.name);
    !suite.hidden && (is_named || case.options.is_sample)
}

/// Samples become public, so a name such as `counter-example` is not enough.
fn is_named_as_sample(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or(name).to_lowercase();
    let word = first.trim_matches(|char: char| !char.is_alphabetic());
    matches!(word, "sample" | "samples" | "example" | "examples")
}

/// The positions of each suite's cases among all the problem's.
fn tests_by_suite(problem: &Problem) -> impl Iterator<Item = (&Suite, Vec<usize>)> {
    problem.suites.iter().scan(0, |next, suite| {
        let start = *next;
        *next += suite.cases.len();
        Some((suite, Vec::from_iter(start..*next)))
    })
}

fn without_points(problem: &Problem) -> Vec<Subtask> {
    let suites = tests_by_suite(problem);
    Vec::from_iter(suites.map(|(suite, tests)| Subtask::without_points(&suite.name, tests)))
}

/// The subtasks of a project's problem. These rules are those of `judge/score/suites.rs`.
fn of_suites(problem: &Problem) -> Vec<Subtask> {
    let by_name = BTreeMap::from_iter(problem.suites.iter().map(|suite| (&*suite.name, suite)));
    // For each suite, the tests and the requirements that decide whether it passes.
    let mut members: BTreeMap<&str, (Vec<usize>, Vec<&String>)> = BTreeMap::new();
    let mut outermost = BTreeSet::new();
    for (suite, tests) in tests_by_suite(problem) {
        let ends = suite.name.rmatch_indices('/').map(|(end, _)| end);
        let names = [suite.name.len()].into_iter().chain(ends);
        let mut last = suite;
        for &outer in names.filter_map(|end| by_name.get(&suite.name[..end])) {
            let (all_tests, requires) = members.entry(&outer.name).or_default();
            all_tests.extend(&tests);
            requires.extend(&suite.requires);
            last = outer;
            if !outer.counts_for_outer {
                break;
            }
        }
        outermost.insert(&last.name);
    }
    let subtask = |suite: &Suite| {
        let Suite {
            name,
            points,
            scoring,
            // These two are part of `members`.
            counts_for_outer: _,
            requires: _,
            // See `limits.rs`, `output_validator.rs` and `data.rs`.
            limits: _,
            comparison: _,
            raw: _,
            encoding: _,
            cases: _,
            // Only a score tree sets this.
            stops_at_failure: _,
            // It keeps the suite out of the samples, and judges hide all other cases.
            hidden: _,
            // A filter or an error in the data stops the export.
            is_complete: _,
        } = suite;
        let (tests, mut pending) = members[&**name].clone();
        let (mut seen, mut requires) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            if let Some(required) = by_name.get(&**name).filter(|_| seen.insert(name)) {
                requires.extend(&members[&**name].0);
                pending.extend(&required.requires);
            }
        }
        Subtask {
            name: name.clone(),
            points: *points,
            rule: match scoring {
                Scoring::All => Rule::Min,
                Scoring::Sum => Rule::Sum,
            },
            tests,
            requires,
        }
    };
    let suites = problem.suites.iter();
    Vec::from_iter(
        suites
            .filter(|it| outermost.contains(&it.name))
            .map(subtask),
    )
}
