//! JUnit XML. The report has a failure or an error whenever the run does not pass.

use std::collections::HashSet;
use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::run::WIDTH;
use super::{Format, GradedRun};
use crate::model::text::{clipped, printable};
use crate::model::{Report, SolutionResult, Status, Verdict};
use crate::report::escape::escape_ci_commands;
use crate::report::failure::{HIDDEN, case_message, compiler_log, explain_case};
use crate::report::layout::out_of;

pub const JUNIT: Format = Format {
    flag: "--junit",
    help: "JUnit XML, for GitLab and Jenkins",
    has_grades: false,
    extensions: &["xml"],
    is_own_report: |head| head.starts_with("<?xml") && head.contains("<testsuites name=\"grader\""),
    render,
};

const MAX_COMPILER_LINES: usize = 40;
const MAX_MESSAGE_BYTES: usize = 200;
const MAX_DETAILS_BYTES: usize = 3000;
/// The limit on the details of all tests together. GitLab reads no file above 30 MB.
const MAX_TOTAL_DETAILS_BYTES: usize = 8 << 20;

/// The name and the tests of one `<testsuite>`.
type TestSuite = (String, Vec<Test>);

/// One `<testcase>`.
struct Test {
    name: String,
    seconds: f64,
    verdict: Verdict,
    message: String,
    details: String,
}

impl Test {
    fn new(name: &str, verdict: Verdict, message: &str) -> Self {
        Self {
            name: printable(name),
            seconds: 0.0,
            verdict,
            message: clipped(&printable(message), MAX_MESSAGE_BYTES),
            details: String::new(),
        }
    }

    /// The element inside the `<testcase>`. A test that passed has none.
    fn outcome(&self) -> Option<&'static str> {
        match self.verdict {
            Verdict::Accepted => None,
            Verdict::Skipped => Some("skipped"),
            Verdict::Judge => Some("error"),
            _ => Some("failure"),
        }
    }
}

fn render(run: GradedRun) -> io::Result<String> {
    let of_solution = |result| solution_suite(result, run.report);
    let mut suites: Vec<TestSuite> = run.report.results.iter().map(of_solution).collect();
    let tests = run_tests(run, &suites);
    if !tests.is_empty() {
        suites.push(("grader".to_owned(), tests));
    }
    let (mut names, mut room) = (HashSet::new(), MAX_TOTAL_DETAILS_BYTES);
    for test in suites.iter_mut().flat_map(|(_, tests)| tests) {
        // CI servers tell tests apart by name, so a repeated name gets a number.
        let (name, mut number) = (test.name.clone(), 1);
        while !names.insert(test.name.clone()) {
            number += 1;
            test.name = format!("{name} ({number})");
        }
        if room == 0 {
            test.details.clear();
        }
        test.details = clipped(&test.details, MAX_DETAILS_BYTES);
        room = room.saturating_sub(test.details.len());
    }
    write_document(&suites)
}

/// The tests of the run itself: one for each diagnostic that fails it, and one called `gate` if the
/// run ended abnormally, or failed although no other test shows a failure.
fn run_tests(run: GradedRun, suites: &[TestSuite]) -> Vec<Test> {
    let mut tests = Vec::new();
    for (kind, diagnostic) in run.failing_diagnostics() {
        let mut test = Test::new(kind.name(), Verdict::Judge, &diagnostic.message);
        test.details = run.one_line(diagnostic);
        tests.push(test);
    }
    let mut all = suites.iter().flat_map(|(_, tests)| tests).chain(&tests);
    let verdict = match run.report.status() {
        Status::Passed => return tests,
        Status::Failed if all.any(|test| test.verdict.is_failure()) => return tests,
        Status::Failed => Verdict::WrongAnswer,
        Status::Error | Status::Interrupted(_) => Verdict::Judge,
    };
    tests.push(Test::new("gate", verdict, &run.headline()));
    tests
}

fn solution_suite(result: &SolutionResult, report: &Report) -> TestSuite {
    let mut by = String::new();
    if report.has_several_solutions() {
        by = format!(" by {}", result.solution.name);
    }
    let name = format!("{}{by}", result.problem.id);
    // Under `verify` a solution is a single test, because many solutions are meant to fail cases.
    if result.is_verified() {
        let verdict = match result.mismatches() {
            [] => Verdict::Accepted,
            _ => Verdict::WrongAnswer,
        };
        let test = Test::new(&name, verdict, &result.mismatches().join("; "));
        return (printable(&result.problem.id), vec![test]);
    }
    let mut tests = Vec::new();
    if !result.was_built() {
        let verdict = result.verdict;
        let mut test = Test::new(&format!("{name}: build"), verdict, verdict.full_name());
        test.details = compiler_log(result, MAX_COMPILER_LINES, "");
        tests.push(test);
    }
    for (id, suite, case) in result.named_cases() {
        let mut test = Test::new(&format!("{id}{by}"), case.verdict, case_message(case));
        test.seconds = case.usage.map_or(0.0, |usage| usage.time().0.as_secs_f64());
        if case.verdict.is_failure() && report.hides(suite) {
            test.details = HIDDEN.to_owned();
        } else if case.verdict.is_failure() {
            test.details = explain_case(case, suite, WIDTH, None);
        }
        tests.push(test);
    }
    if result.is_partial() {
        let name = format!("{name}: score");
        let message = format!("{} points", out_of(result.score(), result.max_score()));
        tests.push(Test::new(&name, Verdict::WrongAnswer, &message));
    }
    (printable(name), tests)
}

fn write_document(suites: &[TestSuite]) -> io::Result<String> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let mut totals = attributes("grader", suites.iter().flat_map(|(_, tests)| tests));
    // Jenkins's schema has no `skipped` at the top level.
    totals.retain(|(key, _)| *key != "skipped");
    xml.create_element("testsuites")
        .with_attributes(totals.iter().map(|(key, value)| (*key, &**value)))
        .write_inner_content(|xml| suites.iter().try_for_each(|suite| write_suite(xml, suite)))?;
    Ok(escape_ci_commands(&String::from_utf8_lossy(&xml.into_inner())) + "\n")
}

/// The attributes of an element that contains `tests`.
fn attributes<'a>(
    name: &str,
    tests: impl Iterator<Item = &'a Test> + Clone,
) -> Vec<(&'static str, String)> {
    let outcomes = || tests.clone().filter_map(Test::outcome);
    let count = |wanted| outcomes().filter(|&outcome| outcome == wanted).count();
    // `sum` would give -0 for no tests.
    let seconds = tests.clone().fold(0.0, |sum, test| sum + test.seconds);
    vec![
        ("name", name.to_owned()),
        ("tests", tests.clone().count().to_string()),
        ("failures", count("failure").to_string()),
        ("errors", count("error").to_string()),
        ("skipped", count("skipped").to_string()),
        ("time", format!("{seconds:.3}")),
    ]
}

fn write_suite(xml: &mut Writer<Vec<u8>>, (name, tests): &TestSuite) -> io::Result<()> {
    let totals = attributes(name, tests.iter());
    // Jenkins takes the part of a class name before a dot for a package.
    let class = name.replace('.', "_");
    xml.create_element("testsuite")
        .with_attributes(totals.iter().map(|(key, value)| (*key, &**value)))
        .write_inner_content(|xml| {
            tests
                .iter()
                .try_for_each(|one| write_test(xml, &class, one))
        })
        .map(drop)
}

fn write_test(xml: &mut Writer<Vec<u8>>, class: &str, test: &Test) -> io::Result<()> {
    let time = format!("{:.3}", test.seconds);
    let attributes = [("classname", class), ("name", &test.name), ("time", &time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    let Some(outcome) = test.outcome() else {
        return element.write_empty().map(drop);
    };
    let mut attributes = vec![("message", &*test.message)];
    if test.verdict.is_failure() {
        attributes.push(("type", test.verdict.code()));
    }
    element.write_inner_content(|xml| {
        let (element, details) = (xml.create_element(outcome), BytesText::new(&test.details));
        let element = element.with_attributes(attributes);
        element.write_text_content(details).map(drop)
    })?;
    Ok(())
}
