//! Gradescope's `results.json`, with a test for each suite. The student reads this report.

use std::io;

use serde::Serialize;

use super::grades::Grade;
use super::run::WIDTH;
use super::{Format, GradedRun};
use crate::model::text::printable;
use crate::model::{SolutionResult, Status, SuiteResult, Verdict};
use crate::report::escape::escape_json;
use crate::report::failure::{HIDDEN, compiler_log, explain_case};

pub const GRADESCOPE: Format = Format {
    flag: "--gradescope",
    help: "Gradescope's results.json, for one submission",
    has_grades: true,
    extensions: &["json"],
    is_own_report: |head| {
        head.starts_with("{\n  \"score\": ") && head.contains("\n  \"output\": ")
            || head.starts_with("{\n  \"output\": \"The grader ")
    },
    render,
};

/// How many failed cases of each suite are explained.
const MAX_EXPLAINED: usize = 3;
const MAX_COMPILER_LINES: usize = 100;
const UNGRADED: &str =
    "The grader could not finish, so there is no grade. Please tell your teacher.";

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    name_format: &'static str,
    score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'static str,
}

fn render(GradedRun { report, .. }: GradedRun) -> io::Result<String> {
    let total = match report.status() {
        Status::Passed | Status::Failed => Grade::total(report, &Vec::from_iter(&report.results)),
        _ => None,
    };
    let (mut output, mut tests) = (String::new(), Vec::new());
    if total.is_none() {
        output += UNGRADED;
    } else {
        for result in &report.results {
            if !result.was_built() {
                output += &format!("{}: compile error\n", printable(&result.problem.id));
                output += &compiler_log(result, MAX_COMPILER_LINES, "");
            }
            tests.extend(result.suites.iter().map(|suite| test(result, suite)));
        }
    }
    let results = Results {
        score: total.map(|total| total.score),
        output,
        output_format: "text",
        stdout_visibility: "hidden",
        tests,
    };
    Ok(escape_json(&serde_json::to_string_pretty(&results)?, &[]))
}

fn test(result: &SolutionResult, suite: &SuiteResult) -> Test {
    let grade = Grade::of_suite(result, suite);
    let is_accepted = suite.verdict == Verdict::Accepted;
    Test {
        name: printable(format!("{}/{}", result.problem.id, suite.suite.name)),
        name_format: "text",
        score: grade.score,
        max_score: (grade.max >= grade.score).then_some(grade.max),
        status: if is_accepted { "passed" } else { "failed" },
        output: explain_suite(suite),
        output_format: "text",
        visibility: "visible",
    }
}

fn explain_suite(suite: &SuiteResult) -> String {
    let (passed, total) = (suite.passed(), suite.cases.len());
    let mut text = format!(
        "{}: {passed} of {total} passed\n",
        suite.verdict.full_name()
    );
    if let Some(required) = suite.unmet.map(printable) {
        text += &format!("this suite earns no points, since it requires {required}\n");
    }
    // The student never sees a hidden suite's cases, even with `--show-hidden`.
    if suite.suite.hidden {
        return text + HIDDEN;
    }
    let failed = suite.cases.iter().filter(|case| case.verdict.is_failure());
    for case in failed.take(MAX_EXPLAINED) {
        text += &format!("\n{} {}\n", case.verdict, printable(&case.case.name));
        text += &explain_case(case, suite.suite, WIDTH, None);
    }
    text
}
