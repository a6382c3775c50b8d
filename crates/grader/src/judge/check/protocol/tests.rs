//! What holds in every protocol, and the means by which each protocol's tests describe a reply.

use super::reply::{Reply, Sender, one_line};
use crate::exec::{Ending, StopReason};
use crate::judge::check::result::CheckResult;
use crate::judge::tests::{LIMITS, outcome};
use crate::model::CheckerProtocol::{self, Cms, Jutge, Kattis, Testlib};
use crate::model::{CheckerScore, Verdict};

/// How a checker or an interactor ended.
pub struct Ended {
    pub sender: Sender,
    pub ending: Ending,
    pub stdout: &'static str,
    pub stderr: &'static str,
    /// The names and the contents of the feedback files.
    pub files: Vec<(&'static str, &'static str)>,
    pub checker_score: CheckerScore,
}

impl Ended {
    pub fn new(code: i32, stdout: &'static str, stderr: &'static str) -> Self {
        Self {
            sender: Sender::Checker,
            ending: Ending::Exited(code),
            stdout,
            stderr,
            files: Vec::new(),
            checker_score: CheckerScore::OutOf(1.0),
        }
    }
}

/// Checks the verdict, the share of the points, and a part of the message.
#[track_caller]
pub fn assert_result(
    protocol: CheckerProtocol,
    ended: Ended,
    (verdict, share, words): (Verdict, f64, &str),
) -> CheckResult {
    let reply = Reply {
        sender: ended.sender,
        outcome: &outcome(ended.ending, ended.stderr),
        limits: &LIMITS,
        stdout: ended.stdout,
        checker_score: ended.checker_score,
        feedback: &|name| Some(ended.files.iter().find(|file| file.0 == name)?.1.to_owned()),
    };
    let result = super::read(protocol, &reply);
    let message = result.message.as_deref().unwrap_or_default();
    let row = (
        ended.ending,
        ended.stdout,
        ended.stderr,
        &ended.files,
        message,
    );
    assert_eq!((result.verdict, result.share), (verdict, share), "{row:?}");
    assert!(message.contains(words), "{row:?}");
    result
}

#[test]
fn a_checker_that_does_not_exit_by_itself_gives_no_verdict() {
    for (protocol, accepting) in [(Testlib, ""), (Kattis, ""), (Cms, "1"), (Jutge, "AC")] {
        for (ending, verdict, words) in [
            (
                Ending::Signalled(11),
                Verdict::Judge,
                "the checker failed: killed by signal 11",
            ),
            (Ending::Stopped(StopReason::Cpu), Verdict::Judge, "CPU time"),
            (
                Ending::Stopped(StopReason::Memory),
                Verdict::Judge,
                "memory",
            ),
            (Ending::Stopped(StopReason::Cancelled), Verdict::Skipped, ""),
        ] {
            let ended = Ended {
                ending,
                ..Ended::new(0, accepting, "")
            };
            assert_result(protocol, ended, (verdict, 0.0, words));
        }
    }
}

#[test]
fn a_failed_assertion_is_told_how_to_reject() {
    for (protocol, words) in [
        (Testlib, "to reject an output, exit with 1"),
        (Kattis, "to reject an output, exit with 43"),
        (Cms, "to reject an output, print 0"),
        (Jutge, "to reject an output, print WA"),
    ] {
        let ended = Ended::new(134, "", "Assertion `n > 0' failed.");
        let result = assert_result(protocol, ended, (Verdict::Judge, 0.0, words));
        assert!(result.helper_stderr.starts_with(b"Assertion"));
    }
}

#[test]
fn a_message_is_cut_to_one_line_of_500_chars() {
    assert_eq!(one_line(" a\n\tb \n"), "a b");
    assert_eq!(one_line(&"é".repeat(500)), "é".repeat(500));
    assert_eq!(one_line(&"é".repeat(501)), "é".repeat(500) + "…");
}
