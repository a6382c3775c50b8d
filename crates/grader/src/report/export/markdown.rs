//! Markdown, for a job summary or a pull request. Text from users goes in code spans, where it is
//! not formatted and does not become a link or a mention.

use std::io;

use super::run::WIDTH;
use super::{Format, GradedRun};
use crate::model::text::{clipped, count, printable};
use crate::model::{Report, SolutionResult, SuiteResult};
use crate::report::failure::{self, HIDDEN, Step};
use crate::report::layout::{self, BLANK, Peak};

pub const MARKDOWN: Format = Format {
    flag: "--markdown",
    help: "A summary for a CI job or a pull request",
    has_grades: false,
    extensions: &["md", "markdown"],
    is_own_report: |head| {
        let starts = ["### PASSED", "### FAILED", "### ERROR", "### INTERRUPTED"];
        starts.iter().any(|start| head.starts_with(start))
    },
    render,
};

// These three add up to less than 65,536 characters, the longest comment that GitHub takes.
const MAX_REMARKS_BYTES: usize = 6_000;
const MAX_TABLE_BYTES: usize = 36_000;
const MAX_FAILURES_BYTES: usize = 20_000;

const MAX_FAILURES: usize = 10;
const MAX_COMPILER_LINES: usize = 20;

fn render(run: GradedRun) -> io::Result<String> {
    let heading = format!("### {}\n", run.headline().replacen("  ", ": ", 1));
    let report = run.report;
    let mut blocks = vec![heading, remarks(run), table(report), failures(report)];
    blocks.retain(|block| !block.is_empty());
    Ok(blocks.join("\n"))
}

/// A list of the diagnostics, and of the ways in which solutions missed their expectations.
fn remarks(run: GradedRun) -> String {
    let mut items = Vec::new();
    for (kind, diagnostic) in run.diagnostics() {
        let text = code(&run.one_line(diagnostic), 500);
        items.push(format!("- **{}:** {text}\n", kind.name()));
    }
    for result in &run.report.results {
        for mismatch in result.mismatches() {
            let name = code(&result.solution.name, 200);
            items.push(format!("- {name}: {}\n", code(mismatch, 500)));
        }
    }
    join_within(MAX_REMARKS_BYTES, &items, items.len(), "more remark")
}

/// A row for each solution if a problem has several, and otherwise a row for each suite.
fn table(report: &Report) -> String {
    let (results, has_several) = (report.results.iter(), report.has_several_solutions());
    let (column, rows): (_, Vec<String>) = if has_several {
        ("Solution", results.map(solution_row).collect())
    } else {
        let rows = results.flat_map(|all| all.suites.iter().map(|suite| suite_row(all, suite)));
        ("Suite", rows.collect())
    };
    if rows.is_empty() {
        return String::new();
    }
    format!("| Problem | {column} | Verdict | Cases | Time | Memory | Points |\n")
        + "|---|---|---|--:|--:|--:|--:|\n"
        + &join_within(MAX_TABLE_BYTES, &rows, rows.len(), "more row")
}

fn suite_row(result: &SolutionResult, suite: &SuiteResult) -> String {
    let (cases, limits) = (&suite.cases, &suite.limits);
    row([
        code(&result.problem.id, 200),
        code(&suite.suite.name, 200),
        bold_unless(suite.passed() == cases.len(), suite.verdict.code()),
        format!("{}/{}", suite.passed(), cases.len()),
        Peak::time(cases, limits).cell("").input,
        Peak::memory(cases, limits).cell("").input,
        layout::suite_points(suite).input,
    ])
}

fn solution_row(result: &SolutionResult) -> String {
    row([
        code(&result.problem.id, 200),
        code(&result.solution.name, 200),
        bold_unless(result.meets_goal(), result.label()),
        format!("{}/{}", result.passed(), result.cases().count()),
        Peak::of_solution(result, Peak::time).cell("").input,
        Peak::of_solution(result, Peak::memory).cell("").input,
        layout::solution_points(result).unwrap_or(BLANK.to_owned()),
    ])
}

fn row(cells: [String; 7]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn bold_unless(is_good: bool, word: &str) -> String {
    let stars = if is_good { "" } else { "**" };
    format!("{stars}{word}{stars}")
}

/// A collapsed section for each of the first failures.
fn failures(report: &Report) -> String {
    let all = failure::unexpected_failures(report);
    let mut sections = Vec::new();
    for failed in failure::pick(&all, MAX_FAILURES) {
        let details = match failed.step {
            Step::Build => failure::compiler_log(failed.result, MAX_COMPILER_LINES, ""),
            Step::Case(suite, _) if report.hides(suite) => format!("  {HIDDEN}\n"),
            Step::Case(suite, case) => failure::explain_case(case, suite, WIDTH, None),
        };
        let details = escape_html(&clipped(&details, 3000), "");
        let heading = escape_html(&clipped(&failed.heading(), 300), "");
        let summary = format!("<summary><code>{heading}</code></summary>");
        sections.push(format!(
            "<details>{summary}\n<pre>\n{details}</pre>\n</details>\n"
        ));
    }
    join_within(MAX_FAILURES_BYTES, &sections, all.len(), "more failure")
}

/// Joins the first of `parts` that fit in `max_bytes`, and says how many of `total` are left out.
fn join_within(max_bytes: usize, parts: &[String], total: usize, noun: &str) -> String {
    let (mut text, mut left_out) = (String::new(), total);
    for part in parts {
        if text.len() + part.len() > max_bytes {
            break;
        }
        text += part;
        left_out -= 1;
    }
    if left_out > 0 {
        text += &format!("\n… and {}\n", count(left_out, noun));
    }
    text
}

/// A code span with at most `max_bytes` of `text`.
fn code(text: &str, max_bytes: usize) -> String {
    let text = clipped(&printable(text), max_bytes);
    let is_plain = |c: char| c.is_alphanumeric() || " /._-+,;()".contains(c);
    if text.chars().all(is_plain) && text.trim() == text && !text.is_empty() {
        return format!("`{text}`");
    }
    // Markdown is still interpreted between inline tags, so its special characters are escaped too.
    format!("<code>{}</code>", escape_html(&text, r"\`*_[]|~$@:"))
}

/// Escapes `text` as HTML, along with the characters in `also` and any command to a CI runner.
fn escape_html(text: &str, also: &str) -> String {
    let escape = |c: char| match c {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if also.contains(c) => format!("&#{};", u32::from(c)),
        _ => c.to_string(),
    };
    let escaped: String = text.chars().map(escape).collect();
    escaped.replace("::", "&#58;:").replace("##[", "##&#91;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_from_users_stays_text() {
        for (text, span) in [
            ("p/a_1.cpp", "`p/a_1.cpp`"),
            ("", "<code></code>"),
            ("a|`b", "<code>a&#124;&#96;b</code>"),
            ("@all <b>", "<code>&#64;all &lt;b&gt;</code>"),
        ] {
            assert_eq!(code(text, 100), span);
        }
    }

    #[test]
    fn parts_that_do_not_fit_are_counted() {
        let parts = ["aa", "bb"].map(str::to_owned);
        for (max_bytes, total, text) in [
            (4, 2, "aabb"),
            (3, 2, "aa\n… and 1 row\n"),
            (4, 5, "aabb\n… and 3 rows\n"),
        ] {
            assert_eq!(join_within(max_bytes, &parts, total, "row"), text);
        }
    }
}
