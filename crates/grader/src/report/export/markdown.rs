//! Markdown, for a job summary or a pull request. Users' text goes in code spans,
//! where it is neither formatted nor taken for a link or a mention.

use super::{GradedRun, WIDTH, headline};
use crate::model::text::{clipped, count, printable};
use crate::model::{Report, SolutionResult};
use crate::report::{failures, layout, table};

/// GitHub takes a comment of up to 65,536 characters, which these add up to less than.
const ROOM_FOR_REMARKS: usize = 6_000;
const ROOM_FOR_TABLE: usize = 36_000;
const ROOM_FOR_FAILURES: usize = 20_000;
const MAX_FAILURES: usize = 10;

pub fn render(subject: GradedRun) -> String {
    let report = subject.report;
    let mut blocks = vec![format!(
        "### {}\n",
        headline(report).replacen("  ", ": ", 1)
    )];

    let remarks = subject.remarks();
    let remarks = remarks
        .iter()
        .map(|remark| format!("- **{}:** {}\n", remark.kind, code(&remark.words, 500)));
    let mismatches = report.results.iter().flat_map(|result| {
        let missed = |words: &String| {
            format!(
                "- {}: {}\n",
                code(&result.solution.name, 200),
                code(words, 500)
            )
        };
        result.mismatches().iter().map(missed)
    });
    let remarks: Vec<String> = remarks.chain(mismatches).collect();
    blocks.push(within(
        ROOM_FOR_REMARKS,
        &remarks,
        remarks.len(),
        "more remark",
    ));

    let (headings, rows) = if report.has_several_solutions() {
        by_solution(report)
    } else {
        by_suite(report)
    };
    if !rows.is_empty() {
        let head = format!(
            "| {headings} | Verdict | Cases | Time | Memory | Points |\n|---|---|---|--:|--:|--:|--:|\n"
        );
        blocks.push(head + &within(ROOM_FOR_TABLE, &rows, rows.len(), "more row"));
    }

    let all = failures::all(report);
    let explained: Vec<String> = failures::choose(&all, MAX_FAILURES)
        .into_iter()
        .map(|failed| {
            let details = entities(&clipped(&failed.details(report, WIDTH), 3000), "");
            let heading = entities(&clipped(&failed.heading(), 300), "");
            format!("<details><summary><code>{heading}</code></summary>\n<pre>\n{details}</pre>\n</details>\n")
        })
        .collect();
    blocks.push(within(
        ROOM_FOR_FAILURES,
        &explained,
        all.len(),
        "more failure",
    ));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn by_suite(report: &Report) -> (&'static str, Vec<String>) {
    let mut rows = Vec::new();
    for result in &report.results {
        rows.extend(result.suites.iter().map(|suite| {
            let (cases, limits) = (&suite.cases, &suite.limits);
            row([
                code(&result.problem.id, 200),
                code(&suite.suite.name, 200),
                bold_unless(suite.passed() == cases.len(), suite.verdict.code()),
                format!("{}/{}", suite.passed(), cases.len()),
                table::time(cases, limits).alone(None).to_string(),
                table::memory(cases, limits).alone(None).to_string(),
                table::points(suite).to_string(),
            ])
        }));
    }
    ("Problem | Suite", rows)
}

fn by_solution(report: &Report) -> (&'static str, Vec<String>) {
    let of = |result: &SolutionResult| {
        row([
            code(&result.problem.id, 200),
            code(&result.solution.name, 200),
            bold_unless(result.meets_goal(), result.label()),
            format!("{}/{}", result.passed(), result.cases().count()),
            table::peak_of(result, table::time).alone(None).to_string(),
            table::peak_of(result, table::memory)
                .alone(None)
                .to_string(),
            match result.problem.is_scored() {
                true => layout::out_of(result.score(), result.max_score()),
                false => "-".to_owned(),
            },
        ])
    };
    (
        "Problem | Solution",
        report.results.iter().map(of).collect(),
    )
}

fn row(cells: [String; 7]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn bold_unless(is_good: bool, word: &str) -> String {
    if is_good {
        word.to_owned()
    } else {
        format!("**{word}**")
    }
}

/// The first `parts` that fit in `room`, and how many of `all` are left out.
fn within(room: usize, parts: &[String], all: usize, noun: &str) -> String {
    let (mut text, mut taken) = (String::new(), 0);
    for part in parts {
        if text.len() + part.len() > room {
            break;
        }
        text += part;
        taken += 1;
    }
    text.extend((taken < all).then(|| format!("\n… and {}\n", count(all - taken, noun))));
    text
}

fn code(text: &str, most: usize) -> String {
    let text = clipped(&printable(text), most);
    let is_plain = |letter: char| letter.is_alphanumeric() || " /._-+,;()".contains(letter);
    match text.chars().all(is_plain) && text.trim() == text && !text.is_empty() {
        true => format!("`{text}`"),
        // Between inline tags, Markdown still counts.
        false => format!("<code>{}</code>", entities(&text, r"\`*_[]|~$@:")),
    }
}

/// `text` as HTML, with `also` escaped. It holds no command for a CI runner either.
fn entities(text: &str, also: &str) -> String {
    let escaped = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        _ if also.contains(letter) => format!("&#{};", u32::from(letter)),
        _ => letter.to_string(),
    };
    text.chars()
        .map(escaped)
        .collect::<String>()
        .replace("::", "&#58;:")
        .replace("##[", "##&#91;")
}
