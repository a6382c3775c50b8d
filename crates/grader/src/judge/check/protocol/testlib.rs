//! testlib's protocol: the exit code is the verdict, and a closing line on stderr repeats it.

use super::reply::{Argument, Protocol, Reply, Sender, brief};
use crate::judge::check::result::CheckResult;
use crate::model::{CheckerScore, Verdict};

/// How runtimes start a line when an exception goes uncaught. Python, Java and
/// Node.js then exit with 1, and Go with 2, which are verdicts to testlib.
const UNCAUGHT: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception in thread ",
    "Error occurred during initialization of VM",
    "Node.js v",
    "goroutine ",
    "SyntaxError: ",
    "IndentationError: ",
];
/// What shells and argument parsers say when the real checker was never started.
const NOT_STARTED: &[&str] = &[
    ": command not found",
    ": not found",
    ": can't open file '",
    ": error: the following arguments",
    ": error: unrecognized arguments",
];
const PARTIAL: &str = "partially correct (";
const POINTS: &str = "points ";
/// The words that start testlib's closing line, with the exit codes that go with them.
const CLOSINGS: &[(&str, &[i32])] = &[
    ("ok ", &[0]),
    ("wrong answer ", &[1]),
    ("wrong output format ", &[2, 4]),
    ("FAIL ", &[3]),
    (POINTS, &[7]),
    ("unexpected eof ", &[8]),
];
/// A line that starts with one of these words rejects the output.
const REJECTIONS: &[&str] = &[
    "wa",
    "pe",
    "wrong",
    "incorrect",
    "invalid",
    "mismatch",
    "fail",
    "failed",
    "failure",
    "reject",
    "rejected",
];
/// These are too common for that, so they count only as the whole line.
const BARE_REJECTIONS: &[&str] = &[
    "no",
    "false",
    "bad",
    "not ok",
    "translate:wrong",
    "translate:partial",
];

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Output, Argument::Answer],
    output_on_stdin: false,
    how_to_reject: "exit with 1",
    read,
};

fn read(reply: &Reply, code: i32) -> Result<CheckResult, String> {
    let stderr = reply.outcome.stderr_text();
    refuse_a_crash(reply, code, &stderr)?;
    let stdout = String::from_utf8_lossy(reply.stdout);
    let words = if stderr.trim().is_empty() {
        &*stdout
    } else {
        &*stderr
    };
    let closing = closing(words, code);
    let said = closing.unwrap_or(words).trim();
    // A checker that rejects may be quoting the output, so its exit code 1 never earns all the points.
    let would_earn_all = code == 1 && reply.checker_score == CheckerScore::OutOf(1.0);
    if let Some(points) = partial_points(said, code).filter(|_| !would_earn_all) {
        return reply.scored(points, reply.checker_score, said);
    }
    let verdict = match code {
        0 => {
            refuse_a_stated_rejection(&stdout, said, reply.checker_score)?;
            Verdict::Accepted
        }
        1 => Verdict::WrongAnswer,
        // A dialogue that breaks off is no matter of presentation.
        2 | 8
            if reply.sender == Sender::Interactor
                && (code == 8 || said.contains("nexpected end of file")) =>
        {
            Verdict::WrongAnswer
        }
        2 | 4 | 8 => Verdict::Presentation,
        3 => return Err(format!("it gave up: {}", brief(said))),
        7 => return reply.scored(points(said)?, reply.checker_score, said),
        42 | 43 => {
            return Err(format!(
                r#"exit code {code} is Kattis's; set checker_style = "kattis" (--checker-style)"#
            ));
        }
        _ => return Err(reply.failure()),
    };
    Ok(CheckResult::new(verdict, reply.quoted(said)))
}

fn refuse_a_crash(reply: &Reply, code: i32, stderr: &str) -> Result<(), String> {
    let is_shells =
        |line: &str| line.starts_with('/') && line.to_lowercase().contains(": syntax error");
    let is_uncaught = |line: &str| UNCAUGHT.iter().any(|sign| line.starts_with(sign));
    let has_ruled = CLOSINGS.iter().any(|(words, _)| stderr.starts_with(words));
    if let Some(line) = stderr
        .lines()
        .find(|line| !has_ruled && NOT_STARTED.iter().any(|sign| line.contains(sign)))
    {
        return Err(format!(
            "{}; if it calls another file of yours, put both in a folder and make that the checker",
            brief(line)
        ));
    }
    match stderr
        .lines()
        .rfind(|line| is_shells(line) || is_uncaught(line))
    {
        None => Ok(()),
        // An exception in a thread leaves the exit code at 0.
        Some(line) if code == 0 || is_shells(line) => Err(brief(line)),
        Some(_) => Err(reply.failure()),
    }
}

/// testlib's closing verdict and all that follows it. Debug output may come before it,
/// even on the same line, and the message after it may quote the solution's output.
fn closing(stderr: &str, code: i32) -> Option<&str> {
    let from = |words: &'static str| stderr.match_indices(words).map(|(at, _)| at);
    let line_start = |at: usize| stderr[..at].rfind('\n').map_or(0, |end| end + 1);
    // Of the last line that has any, the first counts: the others are part of its message.
    let last = |places: Vec<usize>| {
        let line = line_start(*places.iter().max()?);
        places.into_iter().filter(|&at| at >= line).min()
    };
    let own = CLOSINGS.iter().filter(|(_, codes)| codes.contains(&code));
    let own: Vec<usize> = own.flat_map(|(words, _)| from(words)).collect();
    let starts_line = |at: &usize| stderr[..*at].is_empty() || stderr[..*at].ends_with('\n');
    let at_line_start = own.iter().copied().rfind(starts_line);
    let partial = last(
        from(PARTIAL)
            .filter(|&at| partial_points(&stderr[at..], code).is_some())
            .collect(),
    );
    let at = match code {
        // `_pc(0)` exits with 0 too, and an earlier `ok` is then only debug output.
        0 => partial.or(at_line_start),
        7 => partial.or(last(
            own.into_iter()
                .filter(|&at| is_points(&stderr[at..]))
                .collect(),
        )),
        _ => at_line_start.or(partial),
    };
    Some(&stderr[at?..])
}

/// `_pc(n)` exits with n or 50 + n, whatever else that code means.
fn partial_points(said: &str, code: i32) -> Option<&str> {
    let (points, _) = said.strip_prefix(PARTIAL)?.split_once(')')?;
    let n: u16 = points.parse().ok()?;
    [n, n.wrapping_add(50)]
        .map(|n| i32::from(n % 256))
        .contains(&code)
        .then_some(points)
}

fn is_points(said: &str) -> bool {
    let word = said[POINTS.len()..]
        .split_whitespace()
        .next()
        .unwrap_or_default();
    word.starts_with("points_info=") || word.parse::<f64>().is_ok()
}

/// The number that `quitp` or `quitpi` gave.
fn points(said: &str) -> Result<&str, String> {
    let word = said
        .strip_prefix("points")
        .unwrap_or(said)
        .split_whitespace()
        .next()
        .unwrap_or_default();
    match word.strip_prefix("points_info=") {
        Some(info) if info.parse::<f64>().is_err() => Err(format!(
            "quitpi gave `{}`, which only the contest's own scorer can turn into points; give a number, with quitp",
            brief(info)
        )),
        info => Ok(info.unwrap_or(word)),
    }
}

/// Checkers written for other judges always exit with 0, and print their verdict.
fn refuse_a_stated_rejection(
    stdout: &str,
    said: &str,
    checker_score: CheckerScore,
) -> Result<(), String> {
    let full = match checker_score {
        CheckerScore::OutOf(full) => full.max(1.0),
        _ => 1.0,
    };
    let first_word = stdout.split_whitespace().next().unwrap_or_default();
    if is_low_score(first_word, full) {
        return Err(format!(
            r#"it exited with 0, which means accepted, but printed the score {}; if that is its verdict, set checker_style = "cms" (--checker-style), and if not, print it to stderr"#,
            brief(first_word)
        ));
    }
    // After testlib's own `ok`, the rest of stderr is a message, which may say anything.
    let stderr = if said.starts_with("ok ") { "" } else { said };
    let (mut printed, last_said) = (stdout.trim().lines(), stderr.trim().lines().next_back());
    let mut ends = [printed.next(), printed.next_back(), last_said]
        .into_iter()
        .flatten();
    match ends.find(|line| is_rejection(line, full)) {
        Some(line) => Err(format!(
            "it exited with 0, which means accepted, but printed `{}`; to reject an output, exit with 1",
            brief(line)
        )),
        None => Ok(()),
    }
}

/// `0.5`, `0%` or `3/10`.
fn is_low_score(word: &str, full: f64) -> bool {
    let word = word.trim_end_matches([':', ',', ';', '%']);
    let (score, full) = match word.split_once('/') {
        Some((score, out_of)) => (score, out_of.parse().unwrap_or(full)),
        None => (word, full),
    };
    score.parse::<f64>().is_ok_and(|score| score < full)
}

/// The verdict may follow a label, as in `Verdict: WA` and `Score: 0`.
fn is_rejection(line: &str, full: f64) -> bool {
    let line = without_colours(line).to_lowercase();
    let is_verdict = |part: &str| {
        let part = part.trim_matches(|letter: char| !letter.is_alphanumeric());
        let word = part
            .split(|letter: char| !letter.is_alphanumeric())
            .next()
            .unwrap_or_default();
        REJECTIONS.contains(&word) || BARE_REJECTIONS.contains(&part)
    };
    // `Failed: 0` counts the failures.
    let counts_none = line
        .split_once(':')
        .is_some_and(|(_, rest)| rest.split([' ', ',']).find(|word| !word.is_empty()) == Some("0"));
    is_verdict(&line) && !counts_none
        || line
            .split_once(':')
            .is_some_and(|(label, rest)| match label.trim() {
                "score" | "points" => is_low_score(rest.trim(), full),
                "verdict" | "result" | "status" => is_verdict(rest),
                _ => {
                    ["wrong answer", "incorrect"]
                        .iter()
                        .any(|words| rest.trim_start().starts_with(words))
                        || rest.trim() == "wa"
                }
            })
}

/// Without the terminal's escapes, such as `\x1b[31m`.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let start = parts.next().unwrap_or_default().to_owned();
    start
        + &String::from_iter(parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text)))
}
