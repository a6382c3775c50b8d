//! testlib's protocol: the exit code is the verdict, and a closing line on stderr repeats it.

use std::path::Path;

use super::reply::{Argument, Protocol, Reply, Sender, one_line};
use crate::judge::check::result::CheckResult;
use crate::model::{CheckerScore, Verdict};

/// How runtimes start a line when an exception goes uncaught. Python, Java, Mono and
/// Node.js then exit with 1, and Go with 2, which are verdicts to testlib.
const UNCAUGHT: &[&str] = &[
    "Traceback (most recent call last)",
    "Exception in thread ",
    "Error occurred during initialization of VM",
    "Unhandled Exception:",
    "Node.js v",
    "goroutine ",
    "SyntaxError: ",
    "IndentationError: ",
];
/// What shells and argument parsers print when the real checker was never started.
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
/// These words are common in other messages, so they reject only when they are the whole line.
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
    let (stderr, meaning) = (&*reply.outcome.stderr_text(), reply.checker_score);
    refuse_crash(reply, code, stderr)?;
    let is_silent = stderr.trim().is_empty();
    let printed = if is_silent { reply.stdout } else { stderr };
    let message = find_closing(printed, code).unwrap_or(printed).trim();
    // A checker that rejects may be quoting the output, so its exit code 1 never earns all the points.
    let would_earn_all = code == 1 && meaning == CheckerScore::OutOf(1.0);
    if !would_earn_all && let Some(points) = partial_points(message, code) {
        return reply.result_with_points(points, meaning, message);
    }
    let input_ended = code == 8 || message.contains("nexpected end of file");
    let verdict = match code {
        0 => refuse_printed_rejection(reply, message).map(|()| Verdict::Accepted)?,
        1 => Verdict::WrongAnswer,
        // A solution that breaks off the dialogue is wrong, and not just badly formatted.
        2 | 8 if reply.sender == Sender::Interactor && input_ended => Verdict::WrongAnswer,
        2 | 4 | 8 => Verdict::Presentation,
        3 if message.is_empty() => return Err("it gave up, with exit code 3".to_owned()),
        3 => return Err(format!("it gave up: {}", one_line(message))),
        7 => return reply.result_with_points(quitp_points(message)?, meaning, message),
        42 | 43 => {
            let fix = r#"set checker_style = "kattis" (--checker-style)"#;
            return Err(format!("exit code {code} is Kattis's; {fix}"));
        }
        _ => return Err(reply.describe_failure()),
    };
    Ok(reply.result(verdict, message))
}

/// Fails if stderr shows that the exit code came from a crash, and is not a verdict.
fn refuse_crash(reply: &Reply, code: i32, stderr: &str) -> Result<(), String> {
    let is_not_started = |line: &&str| NOT_STARTED.iter().any(|sign| line.contains(sign));
    let has_verdict = CLOSINGS.iter().any(|(words, _)| stderr.starts_with(words));
    if !has_verdict && let Some(line) = stderr.lines().find(is_not_started) {
        let fix =
            "if it calls another file of yours, put both in a folder and make that the checker";
        return Err(format!("{}; {fix}", one_line(line)));
    }
    let is_shell_error = |line: &str| {
        (line.starts_with('/') || Path::new(line).is_absolute())
            && line.to_lowercase().contains(": syntax error")
    };
    let is_uncaught = |line: &str| UNCAUGHT.iter().any(|sign| line.starts_with(sign));
    let is_crash = |line: &&str| is_shell_error(line) || is_uncaught(line);
    match stderr.lines().rfind(is_crash) {
        None => Ok(()),
        // An exception in a thread leaves the exit code at 0.
        Some(line) if code == 0 || is_shell_error(line) => Err(one_line(line)),
        Some(_) => Err(reply.describe_failure()),
    }
}

/// testlib's closing verdict and all that follows it. Debug output may come before the verdict,
/// even on the same line, and the message after the verdict may quote the solution's output.
fn find_closing(stderr: &str, code: i32) -> Option<&str> {
    let offsets_of = |words: &'static str| stderr.match_indices(words).map(|(at, _)| at);
    let line_start = |at: usize| stderr[..at].rfind('\n').map_or(0, |end| end + 1);
    // On the last line that has a match, the first match counts. The others are part of its message.
    let first_on_last_line = |offsets: Vec<usize>| {
        let line = line_start(*offsets.iter().max()?);
        offsets.into_iter().filter(|&at| at >= line).min()
    };
    let for_code = CLOSINGS.iter().filter(|(_, codes)| codes.contains(&code));
    let mut closings: Vec<usize> = for_code.flat_map(|(words, _)| offsets_of(words)).collect();
    let starts_line = |&at: &usize| at == 0 || stderr[..at].ends_with('\n');
    let at_line_start = closings.iter().copied().rfind(starts_line);
    let partials = offsets_of(PARTIAL).filter(|&at| partial_points(&stderr[at..], code).is_some());
    let partial = first_on_last_line(partials.collect());
    let at = match code {
        // `_pc(0)` exits with 0 too, and an earlier `ok` is then only debug output.
        0 => partial.or(at_line_start),
        7 => {
            closings.retain(|&at| starts_with_points(&stderr[at + POINTS.len()..]));
            partial.or(first_on_last_line(closings))
        }
        _ => at_line_start.or(partial),
    };
    Some(&stderr[at?..])
}

/// The n of `_pc(n)`, which exits with n or 50 + n, whatever else that exit code means.
fn partial_points(message: &str, code: i32) -> Option<&str> {
    let (points, _) = message.strip_prefix(PARTIAL)?.split_once(')')?;
    let number: u16 = points.parse().ok()?;
    let codes = [number, number.wrapping_add(50)].map(|code| i32::from(code % 256));
    codes.contains(&code).then_some(points)
}

fn first_word(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or_default()
}

fn starts_with_points(text: &str) -> bool {
    let word = first_word(text);
    word.starts_with("points_info=") || word.parse::<f64>().is_ok()
}

/// The number that `quitp` or `quitpi` gave.
fn quitp_points(message: &str) -> Result<&str, String> {
    let word = first_word(message.strip_prefix("points").unwrap_or(message));
    match word.strip_prefix("points_info=") {
        Some(info) if info.parse::<f64>().is_err() => Err(format!(
            "quitpi gave `{}`, which only the contest's own scorer can turn into points; give a number, with quitp",
            one_line(info)
        )),
        info => Ok(info.unwrap_or(word)),
    }
}

/// Fails if a checker that exited with 0 printed a rejection. Checkers written for some other
/// judges always exit with 0, and print their verdict.
fn refuse_printed_rejection(reply: &Reply, message: &str) -> Result<(), String> {
    let full = match reply.checker_score {
        CheckerScore::OutOf(full) => full.max(1.0),
        _ => 1.0,
    };
    if is_low_score(first_word(reply.stdout), full) {
        return Err(format!(
            r#"it exited with 0, which means accepted, but printed the score {}; if that is its verdict, set checker_style = "cms" (--checker-style), and if not, print it to stderr"#,
            one_line(first_word(reply.stdout))
        ));
    }
    let mut stdout = reply.stdout.trim().lines();
    let mut lines = vec![stdout.next(), stdout.next_back()];
    // After testlib's own `ok`, the rest of stderr is a message, which may say anything.
    if !message.starts_with("ok ") {
        lines.push(message.lines().next_back());
    }
    match lines.iter().flatten().find(|line| is_rejection(line, full)) {
        Some(line) => Err(format!(
            "it exited with 0, which means accepted, but printed `{}`; to reject an output, exit with 1",
            one_line(line)
        )),
        None => Ok(()),
    }
}

/// Whether `word` is a score below full marks, such as `0.5`, `0%` or `3/10`.
fn is_low_score(word: &str, full: f64) -> bool {
    let word = word.trim_end_matches([':', ',', ';', '%']);
    let (score, out_of) = word.split_once('/').unwrap_or((word, ""));
    let full = out_of.parse().unwrap_or(full);
    score.parse::<f64>().is_ok_and(|score| score < full)
}

/// The verdict may follow a label, as in `Verdict: WA` and `Score: 0`.
fn is_rejection(line: &str, full: f64) -> bool {
    let line = without_colours(line).to_lowercase();
    let is_separator = |char: char| !char.is_alphanumeric();
    let rejects = |text: &str| {
        let text = text.trim_matches(is_separator);
        let word = text.split(is_separator).next().unwrap_or_default();
        REJECTIONS.contains(&word) || BARE_REJECTIONS.contains(&text)
    };
    let Some((label, rest)) = line.split_once(':') else {
        return rejects(&line);
    };
    // `Failed: 0` counts the failures.
    let counts_none = rest.split([' ', ',']).find(|word| !word.is_empty()) == Some("0");
    let rest_rejects = match (label.trim(), rest.trim()) {
        ("score" | "points", score) => is_low_score(score, full),
        ("verdict" | "result" | "status", verdict) => rejects(verdict),
        (_, rest) => {
            rest == "wa" || rest.starts_with("wrong answer") || rest.starts_with("incorrect")
        }
    };
    rejects(&line) && !counts_none || rest_rejects
}

/// Removes terminal escapes, such as `\x1b[31m`.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    plain.extend(parts.map(|part| part.split_once('m').map_or(part, |(_, text)| text)));
    plain
}

#[cfg(test)]
mod tests {
    use super::Sender;
    use crate::judge::check::protocol::tests::{Ended, assert_result};
    use crate::model::CheckerProtocol::Testlib;
    use crate::model::CheckerScore::OutOf;
    use crate::model::Verdict::{Accepted, Judge, Presentation, WrongAnswer};

    #[test]
    fn the_exit_code_is_the_verdict_unless_the_checker_crashed() {
        for (code, stderr, verdict, words) in [
            (0, "", Accepted, ""),
            (
                0,
                "debug\nok 3 numbers\n",
                Accepted,
                "checker: ok 3 numbers",
            ),
            (
                1,
                "wrong answer 1st differs\n",
                WrongAnswer,
                "checker: wrong answer 1st differs",
            ),
            (1, "wrong answer key 5: not found", WrongAnswer, ""),
            (
                2,
                "wrong output format Unexpected end of file",
                Presentation,
                "",
            ),
            (4, "", Presentation, ""),
            (8, "", Presentation, ""),
            (3, "FAIL bad answer", Judge, "it gave up: FAIL bad answer"),
            (5, "", Judge, "exit code 5"),
            (42, "", Judge, r#"checker_style = "kattis""#),
            (
                1,
                "Traceback (most recent call last):\nKeyError: 1",
                Judge,
                "KeyError: 1",
            ),
            (
                0,
                "Exception in thread \"t\" java.lang.Error",
                Judge,
                "Exception in thread",
            ),
            (
                1,
                "\nUnhandled Exception:\nSystem.Exception",
                Judge,
                "exit code 1",
            ),
            (2, "panic: x\n\ngoroutine 1 [running]:", Judge, "panic: x"),
            (
                2,
                "/c.sh: 3: Syntax error: end of file",
                Judge,
                "Syntax error",
            ),
            (
                1,
                "./c.sh: 2: ./real: not found",
                Judge,
                "put both in a folder",
            ),
        ] {
            let share = f64::from(verdict == Accepted);
            assert_result(
                Testlib,
                Ended::new(code, "", stderr),
                (verdict, share, words),
            );
        }
    }

    #[test]
    fn an_interactor_whose_input_ends_early_gives_wa() {
        for (code, stderr, verdict) in [
            (8, "", WrongAnswer),
            (2, "wrong output format Unexpected end of file", WrongAnswer),
            (2, "wrong output format Expected integer", Presentation),
        ] {
            let ended = Ended {
                sender: Sender::Interactor,
                ..Ended::new(code, "", stderr)
            };
            assert_result(Testlib, ended, (verdict, 0.0, ""));
        }
    }

    #[test]
    fn points_are_out_of_checker_points() {
        for (code, stderr, full, expected) in [
            (7, "points 10", 10.0, (Accepted, 1.0, "")),
            (
                7,
                "points 2.5 fair",
                10.0,
                (WrongAnswer, 0.25, "partial: 2.5 of 10"),
            ),
            (
                7,
                "points 10\ndebug points 5 for points 10",
                10.0,
                (WrongAnswer, 0.5, ""),
            ),
            (7, "points points_info=5", 10.0, (WrongAnswer, 0.5, "")),
            (
                7,
                "points points_info=good",
                10.0,
                (Judge, 0.0, "quitpi gave `good`"),
            ),
            (7, "points 11", 10.0, (Judge, 0.0, "11 points out of 10")),
            (
                7,
                "points -1",
                10.0,
                (Judge, 0.0, "negative or not a number"),
            ),
            (
                7,
                "points nan",
                10.0,
                (Judge, 0.0, "negative or not a number"),
            ),
            (7, "", 10.0, (Judge, 0.0, "negative or not a number")),
            (
                5,
                "partially correct (5) half",
                10.0,
                (WrongAnswer, 0.5, ""),
            ),
            (
                55,
                "partially correct (5) half",
                10.0,
                (WrongAnswer, 0.5, ""),
            ),
            (
                0,
                "ok so far\npartially correct (0)",
                10.0,
                (WrongAnswer, 0.0, ""),
            ),
            (1, "partially correct (1)", 1.0, (WrongAnswer, 0.0, "")),
            (
                1,
                "wrong answer got partially correct (1)",
                2.0,
                (WrongAnswer, 0.0, ""),
            ),
        ] {
            let ended = Ended {
                checker_score: OutOf(full),
                ..Ended::new(code, "", stderr)
            };
            assert_result(Testlib, ended, expected);
        }
    }

    #[test]
    fn exiting_with_0_while_printing_a_rejection_is_a_judge_error() {
        for (stdout, stderr, verdict) in [
            ("0.5\n", "", Judge),
            ("3/10\n", "", Judge),
            ("WA\n", "", Judge),
            ("checking\nWrong answer on line 2\n", "", Judge),
            ("\x1b[31mINCORRECT\x1b[0m\n", "", Judge),
            ("Verdict: WA\n", "", Judge),
            ("Score: 0\n", "", Judge),
            ("Test 3: wrong answer\n", "", Judge),
            ("NO\n", "", Judge),
            ("", "read 5 lines\nincorrect\n", Judge),
            ("1\n", "", Accepted),
            ("10/10\n", "", Accepted),
            ("No errors\n", "", Accepted),
            ("Failed: 0\n", "", Accepted),
            ("", "wrong turn\nok done\n", Accepted),
            ("", "ok the output was\nWRONG\n", Accepted),
        ] {
            let share = f64::from(verdict == Accepted);
            assert_result(Testlib, Ended::new(0, stdout, stderr), (verdict, share, ""));
        }
    }
}
