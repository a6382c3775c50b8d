//! Gradescope's `results.json`, with a test for each suite. Its reader is the student.

use std::io;

use serde::Serialize;

use super::marks::Mark;
use super::{WIDTH, inert_json};
use crate::model::text::printable;
use crate::model::{Report, SolutionResult, Status, SuiteResult, Verdict};
use crate::report::explanation::explain;
use crate::report::failures::{HIDDEN, compiler_log};

const EXPLAINED: usize = 3;
const UNGRADED: &str =
    "The grader could not finish, so this is no grade. Please tell your teacher.";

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

pub fn render(report: &Report) -> io::Result<String> {
    let results: Vec<&SolutionResult> = report.results.iter().collect();
    let total = Mark::total(report, &results)
        .filter(|_| matches!(report.status(), Status::Passed | Status::Failed));
    let unbuilt = results.iter().filter(|result| !result.was_built());
    let logs = unbuilt.map(|result| {
        format!(
            "{}: compile error\n{}",
            printable(&result.problem.id),
            compiler_log(result, 100, "")
        )
    });
    let graded = results.iter().filter(|_| total.is_some());
    let document = Results {
        score: total.map(|total| total.score),
        output: total.map_or(UNGRADED.to_owned(), |_| logs.collect()),
        output_format: "text",
        stdout_visibility: "hidden",
        tests: graded
            .flat_map(|result| result.suites.iter().map(|suite| test(result, suite)))
            .collect(),
    };
    Ok(inert_json(&serde_json::to_string_pretty(&document)?, &[]))
}

fn test(result: &SolutionResult, suite: &SuiteResult) -> Test {
    let mark = Mark::of_suite(result, suite);
    let mut output = format!(
        "{}: {} of {} passed\n",
        suite.verdict.full_name(),
        suite.passed(),
        suite.cases.len()
    );
    output.extend(
        suite
            .unmet
            .map(|name| format!("it earns nothing, since it requires {}\n", printable(name))),
    );
    if suite.suite.hidden {
        output += HIDDEN;
    } else {
        for case in suite
            .cases
            .iter()
            .filter(|case| case.verdict.is_failure())
            .take(EXPLAINED)
        {
            let why = explain(case, suite.suite, WIDTH, None);
            output += &format!("\n{} {}\n{why}", case.verdict, printable(&case.case.name));
        }
    }
    Test {
        name: printable(format!("{}/{}", result.problem.id, suite.suite.name)),
        name_format: "text",
        score: mark.score,
        max_score: Some(mark.most).filter(|most| *most >= mark.score),
        status: if suite.verdict == Verdict::Accepted {
            "passed"
        } else {
            "failed"
        },
        output,
        output_format: "text",
        visibility: "visible",
    }
}
