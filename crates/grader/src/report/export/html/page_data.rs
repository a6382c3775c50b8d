//! The data that the page's script reads, and the rules for what a student's page leaves out.

use std::collections::HashMap;
use std::ptr;

use serde::Serialize;

use super::details::{Detail, DetailStore, printable_text};
use super::overview::OverviewRow;
use super::students::Student;
use crate::model::text::{clipped, printable};
use crate::model::{
    Case, CaseResult, Report, SolutionResult, Standing, Suite, SuiteResult, Verdict,
};
use crate::report::export::grades::Grade;
use crate::report::layout::{points, solution_points};

/// Who will read a page.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    /// The person who ran the grader.
    Owner,
    /// A student sees only the verdicts of hidden suites, and no details of judge errors.
    Student,
}

#[derive(Default, Serialize)]
pub struct Page {
    pub title: String,
    pub headline: String,
    /// Lines of text under the headline.
    pub notes: Vec<String>,
    /// The kind and the text of each diagnostic.
    pub diagnostics: Vec<(&'static str, String)>,
    /// Empty unless there are several students and several problems.
    pub overview: Vec<OverviewRow>,
    /// Whether the rows are students, and not the user's own solutions.
    is_class: bool,
    /// Whether the solutions are measured against their labels, as under `verify`.
    is_verified: bool,
    problems: Vec<ProblemView>,
    details: Vec<Detail>,
}

#[derive(Serialize)]
struct ProblemView {
    id: String,
    title: Option<String>,
    /// Whether a grade is in points. If not, it is the number of cases passed.
    is_scored: bool,
    lowest_is_best: bool,
    suites: Vec<SuiteView>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct SuiteView {
    name: String,
    points: Option<String>,
    hidden: bool,
    cases: Vec<CaseView>,
}

#[derive(Default, Serialize)]
struct CaseView {
    name: String,
    size: Option<u64>,
    /// The start of the input, or all of it if `whole` is set.
    input: Option<String>,
    whole: bool,
}

/// One solution's row of the matrix.
#[derive(Serialize)]
struct Row {
    name: String,
    /// Lines of text under the name.
    notes: Vec<String>,
    verdict: &'static str,
    good: bool,
    score: Option<String>,
    /// The score and the maximum that count in the order of the rows and in the statistics.
    grade: Option<(f64, f64)>,
    /// The index in `details` of the compiler's log and of the unmet expectations.
    log: Option<usize>,
    /// One for each suite. It is `None` if this shard ran no case of the suite.
    cells: Vec<Option<Cell>>,
}

/// One solution's result on one suite.
#[derive(Serialize)]
struct Cell {
    verdict: &'static str,
    score: Option<String>,
    limit_ms: f64,
    runs: Vec<Run>,
}

/// The case's index in its suite, its verdict, milliseconds, KiB, and its index in `details`.
/// This is a tuple to keep a page with many runs small.
#[derive(Serialize)]
struct Run(usize, &'static str, Option<f64>, Option<u64>, Option<usize>);

impl Page {
    /// A result is listed under its student's name, or else under its solution's. The caller fills
    /// in the public fields.
    pub fn new(
        results: &[&SolutionResult],
        students: &[Student],
        report: &Report,
        audience: Audience,
    ) -> Self {
        let mut builder = Builder {
            report,
            audience,
            students: HashMap::new(),
            details: DetailStore::default(),
        };
        for student in students {
            for result in &student.results {
                builder.students.insert(&result.solution.name, student);
            }
        }
        builder.add_case_details(results);
        let by_problem = results.chunk_by(|a, b| ptr::eq(a.problem, b.problem));
        Self {
            is_class: !students.is_empty(),
            is_verified: results.iter().any(|result| result.is_verified()),
            problems: by_problem.map(|results| builder.problem(results)).collect(),
            details: builder.details.all,
            ..Self::default()
        }
    }
}

struct Builder<'a> {
    report: &'a Report<'a>,
    audience: Audience,
    /// By the names of their solutions.
    students: HashMap<&'a str, &'a Student<'a>>,
    details: DetailStore,
}

impl Builder<'_> {
    /// Whether the suite's inputs and the explanations of its failures are left out.
    fn hides(&self, suite: &Suite) -> bool {
        self.report.hides(suite) || self.hides_from_student(suite)
    }

    /// Whether names, sizes and times are left out too. They could tell a student about the input.
    fn hides_from_student(&self, suite: &Suite) -> bool {
        suite.hidden && self.audience == Audience::Student
    }

    /// A page has limited room for details, so the first failure of every suite is added before the
    /// second failure of any.
    fn add_case_details(&mut self, results: &[&SolutionResult]) {
        let is_owner = self.audience == Audience::Owner;
        let has_details = |case: &&CaseResult| {
            (case.message.is_some() || case.near_limit.is_some())
                && (is_owner || case.verdict != Verdict::Judge)
        };
        let built = results.iter().filter(|result| result.was_built());
        let mut ranked = Vec::new();
        for result in built {
            let is_students = self.students.contains_key(&*result.solution.name);
            let submission = is_students.then_some(result.solution);
            for suite in result.suites.iter().filter(|one| !self.hides(one.suite)) {
                let mut cases = Vec::from_iter(suite.cases.iter().filter(has_details));
                cases.sort_by_key(|case| !case.verdict.is_failure());
                let cases = cases.into_iter().map(|case| (case, suite, submission));
                ranked.extend(cases.enumerate());
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        for (_, (case, suite, submission)) in ranked {
            self.details
                .add_case(case, suite.suite, submission, is_owner);
        }
    }

    /// All of `results` are for one problem.
    fn problem(&mut self, results: &[&SolutionResult]) -> ProblemView {
        let problem = results[0].problem;
        ProblemView {
            id: printable(&problem.id),
            title: problem.title.as_ref().map(printable),
            is_scored: problem.is_scored(),
            lowest_is_best: problem.score_tree.iter().any(|tree| tree.minimize),
            suites: Vec::from_iter(problem.suites.iter().map(|suite| self.suite(suite))),
            rows: results.iter().map(|result| self.row(result)).collect(),
        }
    }

    fn suite(&self, suite: &Suite) -> SuiteView {
        let view = |(case, number)| self.case(suite, case, number);
        SuiteView {
            name: printable(&suite.name),
            points: (suite.points > 0.0).then(|| points(suite.points)),
            hidden: self.hides(suite),
            cases: suite.cases.iter().zip(1..).map(view).collect(),
        }
    }

    fn case(&self, suite: &Suite, case: &Case, number: usize) -> CaseView {
        let mut view = CaseView::default();
        if self.hides_from_student(suite) {
            view.name = format!("case {number}");
            return view;
        }
        view.name = printable(&case.name);
        if let Some(input) = self.report.inputs.get(&case.input) {
            (view.size, view.whole) = (Some(input.size.0), input.is_whole);
            if !self.hides(suite) {
                // Escapes can make binary data several times longer.
                let max_bytes = 2 * input.start.len() + 20;
                view.input = Some(clipped(&printable_text(&input.start), max_bytes));
            }
        }
        view
    }

    fn row(&mut self, result: &SolutionResult) -> Row {
        let mut log = result.mismatches().to_vec();
        if self.audience == Audience::Owner || result.verdict == Verdict::Compile {
            log.extend(result.build_failure.clone());
        }
        let (mut name, mut log) = (&*result.solution.name, log.join("\n"));
        let student = self.students.get(name);
        if let Some(student) = student {
            (name, log) = (student.name, student.named_in(&log, result.solution));
        }
        let is_in_review = student.is_some_and(|student| student.is(Standing::Review));
        let grade = Grade::total(self.report, &[result]).filter(|_| !is_in_review);
        // As in the gradebook, a student who has no grade is given no points at all.
        let shows_points = match student {
            Some(_) => grade.is_some(),
            None => result.verdict != Verdict::Judge,
        };
        let mut notes = Vec::new();
        if let Some(student) = student {
            // The owner's row of a loose file is already named after that file.
            let is_news = |files: &&String| {
                self.audience == Audience::Student
                    || student.row.is_some()
                    || !result.solution.name.ends_with(files.as_str())
            };
            let started_at = result.started_at.iter().filter(is_news);
            notes.extend(started_at.map(|files| format!("Graded: {files}")));
            if grade.is_none() && !is_in_review {
                notes.push("Not judged in full, so there is no grade".to_owned());
            }
        }
        let suites = result.all_suites();
        Row {
            name: printable(name),
            notes: notes.iter().map(printable).collect(),
            verdict: result.label(),
            good: result.meets_goal(),
            score: solution_points(result).filter(|_| shows_points),
            grade: grade.map(|Grade { score, max }| (score, max)),
            log: self.details.add_log(&log),
            cells: Vec::from_iter(suites.map(|suite| Some(self.cell(suite?, shows_points)))),
        }
    }

    fn cell(&self, suite: &SuiteResult, shows_points: bool) -> Cell {
        // The results are in the order of the cases, but a shard has only some of them.
        let mut cases = suite.suite.cases.iter().enumerate();
        let run = |result: &CaseResult| {
            let (index, _) = cases.find(|(_, case)| ptr::eq(*case, result.case))?;
            let (mut millis, mut kib) = (None, None);
            if let Some(usage) = result.usage
                && !self.hides_from_student(suite.suite)
            {
                // A TLE by the wall clock shows that time, since its CPU time is under the limit.
                let is_wall =
                    result.verdict == Verdict::Time && usage.cpu <= Some(suite.limits.cpu);
                millis = Some(if is_wall { usage.wall } else { usage.time() }.millis());
                kib = usage.memory.map(|memory| memory.kib());
            }
            let detail = self.details.index_of(result);
            Some(Run(index, result.verdict.code(), millis, kib, detail))
        };
        Cell {
            verdict: suite.verdict.code(),
            score: (shows_points && suite.suite.points > 0.0).then(|| points(suite.score)),
            limit_ms: suite.limits.cpu.millis(),
            runs: suite.cases.iter().filter_map(run).collect(),
        }
    }
}
