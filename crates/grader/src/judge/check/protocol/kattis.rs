//! Kattis's protocol: exit code 42 or 43, with messages and scores in feedback files.

use super::reply::{Argument, Protocol, Reply, one_line};
use crate::judge::check::result::CheckResult;
use crate::model::{CheckerScore, Verdict};

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Answer, Argument::FeedbackFolder],
    output_on_stdin: true,
    how_to_reject: "exit with 43",
    read,
};

fn read(reply: &Reply, code: i32) -> Result<CheckResult, String> {
    let files = ["judgemessage.txt", "teammessage.txt"].map(reply.feedback);
    let written = files
        .into_iter()
        .flatten()
        .find(|text| !text.trim().is_empty());
    let message = &written.unwrap_or_else(|| reply.stderr_start().into_owned());
    let meaning = reply.checker_score;
    let needs_score = meaning == CheckerScore::Score { required: true }
        && (reply.feedback)("nextpass.in").is_none();
    let scores = ["score.txt", "score_multiplier.txt"].map(reply.feedback);
    match (code, scores) {
        (42, [None, None]) if needs_score => Err("it wrote no score.txt".to_owned()),
        (42, [None, None]) => Ok(reply.result(Verdict::Accepted, message)),
        (42, [Some(points), None]) => reply.result_with_points(&points, meaning, message),
        (42, [None, Some(share)]) => read_multiplier(reply, &share, message),
        (42, _) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
        // Checkers of older contests write a score of 0 when they reject.
        (43, [Some(score), None]) if score.trim().parse() == Ok(0.0) => {
            Ok(reply.result(Verdict::WrongAnswer, message))
        }
        (43, [Some(_), _] | [_, Some(_)]) if matches!(meaning, CheckerScore::Score { .. }) => {
            Err("it rejected the output, yet gave it a score".to_owned())
        }
        (43, _) => Ok(reply.result(Verdict::WrongAnswer, message)),
        (0, _) => Err("exit code 0; by Kattis's convention it must be 42 or 43".to_owned()),
        _ => {
            let written = (reply.feedback)("judgemessage.txt").unwrap_or_default();
            let last_words = written.trim().lines().next_back().map(one_line);
            let reasons = [reply.describe_failure()].into_iter().chain(last_words);
            Err(Vec::from_iter(reasons).join("; "))
        }
    }
}

/// A share below 1 is WA in a project. In a scored package, it is AC with fewer points.
fn read_multiplier(reply: &Reply, share: &str, message: &str) -> Result<CheckResult, String> {
    let read = |meaning| reply.result_with_points(share, meaning, message);
    match reply.checker_score {
        CheckerScore::Forbidden => read(CheckerScore::Forbidden),
        CheckerScore::OutOf(_) | CheckerScore::UpToCase => read(CheckerScore::OutOf(1.0)),
        CheckerScore::Score { .. } | CheckerScore::OutOfCase => Ok(CheckResult {
            share: read(CheckerScore::OutOf(1.0))?.share,
            ..reply.result(Verdict::Accepted, message)
        }),
    }
}

#[cfg(test)]
mod tests {
    use crate::judge::check::protocol::tests::{Ended, assert_result};
    use crate::model::CheckerProtocol::Kattis;
    use crate::model::CheckerScore::{Forbidden, OutOf, Score};
    use crate::model::Verdict::{Accepted, Judge, WrongAnswer};

    #[test]
    fn the_exit_code_is_the_verdict_and_the_judges_message_comes_first() {
        let (judge, team) = ("judgemessage.txt", "teammessage.txt");
        for (code, files, expected) in [
            (42, vec![], (Accepted, 1.0, "checker: on stderr")),
            (
                43,
                vec![(judge, "a"), (team, "b")],
                (WrongAnswer, 0.0, "checker: a"),
            ),
            (
                43,
                vec![(judge, "\n"), (team, "b")],
                (WrongAnswer, 0.0, "checker: b"),
            ),
            (0, vec![], (Judge, 0.0, "must be 42 or 43")),
            (1, vec![], (Judge, 0.0, "exit code 1")),
        ] {
            assert_result(
                Kattis,
                Ended {
                    files,
                    ..Ended::new(code, "", "on stderr")
                },
                expected,
            );
        }
    }

    #[test]
    fn score_files_mean_what_the_problem_says() {
        let (score, share) = ("score.txt", "score_multiplier.txt");
        let (optional, required) = (Score { required: false }, Score { required: true });
        for (code, checker_score, files, expected, points) in [
            (
                42,
                OutOf(10.0),
                vec![(score, "10\n")],
                (Accepted, 1.0, ""),
                None,
            ),
            (
                42,
                OutOf(10.0),
                vec![(score, "4")],
                (WrongAnswer, 0.4, "4 of 10"),
                None,
            ),
            (
                42,
                OutOf(10.0),
                vec![(score, "11")],
                (Judge, 0.0, "checker_points"),
                None,
            ),
            (
                42,
                OutOf(10.0),
                vec![(share, "0.5")],
                (WrongAnswer, 0.5, ""),
                None,
            ),
            (42, optional, vec![], (Accepted, 1.0, ""), None),
            (
                42,
                optional,
                vec![(score, "-7.5")],
                (Accepted, 1.0, ""),
                Some(-7.5),
            ),
            (
                42,
                optional,
                vec![(score, "inf")],
                (Judge, 0.0, "not a number"),
                None,
            ),
            (
                42,
                optional,
                vec![(share, "0.5")],
                (Accepted, 0.5, ""),
                None,
            ),
            (
                42,
                optional,
                vec![(share, "2")],
                (Judge, 0.0, "out of 1"),
                None,
            ),
            (
                42,
                optional,
                vec![(score, "1"), (share, "1")],
                (Judge, 0.0, "both"),
                None,
            ),
            (
                43,
                optional,
                vec![(score, "1")],
                (Judge, 0.0, "yet gave it a score"),
                None,
            ),
            (
                43,
                required,
                vec![(score, "0\n")],
                (WrongAnswer, 0.0, ""),
                None,
            ),
            (42, required, vec![], (Judge, 0.0, "no score.txt"), None),
            (
                42,
                required,
                vec![("nextpass.in", "")],
                (Accepted, 1.0, ""),
                None,
            ),
            (43, required, vec![], (WrongAnswer, 0.0, ""), None),
            (
                42,
                Forbidden,
                vec![(score, "1")],
                (Judge, 0.0, "does not allow"),
                None,
            ),
            (
                42,
                Forbidden,
                vec![(share, "1")],
                (Judge, 0.0, "does not allow"),
                None,
            ),
        ] {
            let ended = Ended {
                checker_score,
                files,
                ..Ended::new(code, "", "")
            };
            assert_eq!(assert_result(Kattis, ended, expected).points, points);
        }
    }
}
