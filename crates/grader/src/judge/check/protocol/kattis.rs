//! Kattis's protocol: exit code 42 or 43, with messages and scores in feedback files.

use super::reply::{Argument, Protocol, Reply};
use crate::judge::check::result::CheckResult;
use crate::model::{CheckerScore, Verdict};

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Answer, Argument::FeedbackFolder],
    output_on_stdin: true,
    how_to_reject: "exit with 43",
    read,
};

fn read(reply: &Reply, code: i32) -> Result<CheckResult, String> {
    let notes = ["judgemessage.txt", "teammessage.txt"].map(reply.feedback);
    let stderr = String::from_utf8_lossy(&reply.outcome.stderr_start).into_owned();
    let said = notes
        .into_iter()
        .flatten()
        .chain([stderr])
        .find(|said| !said.trim().is_empty());
    let said = said.unwrap_or_default();
    match (
        code,
        ["score.txt", "score_multiplier.txt"].map(reply.feedback),
    ) {
        (42, [None, None])
            if reply.checker_score == (CheckerScore::Score { required: true })
                && (reply.feedback)("nextpass.in").is_none() =>
        {
            Err("it wrote no score.txt".to_owned())
        }
        (42, [None, None]) => Ok(CheckResult::new(Verdict::Accepted, reply.quoted(&said))),
        (42, [Some(points), None]) => reply.scored(&points, reply.checker_score, &said),
        (42, [None, Some(share)]) if reply.checker_score == CheckerScore::Forbidden => {
            reply.scored(&share, reply.checker_score, &said)
        }
        (42, [None, Some(share)]) => {
            reply
                .scored(&share, CheckerScore::OutOf(1.0), &said)
                .map(|ruling| match reply.checker_score {
                    CheckerScore::OutOf(_) => ruling,
                    _ => CheckResult {
                        share: ruling.share,
                        ..CheckResult::new(Verdict::Accepted, reply.quoted(&said))
                    },
                })
        }
        (43, [Some(_), _] | [_, Some(_)])
            if matches!(reply.checker_score, CheckerScore::Score { .. }) =>
        {
            Err("it rejected the output, yet gave it a score".to_owned())
        }
        (42, _) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
        (43, _) => Ok(CheckResult::new(Verdict::WrongAnswer, reply.quoted(&said))),
        (0, _) => Err("exit code 0; by Kattis's convention it must be 42 or 43".to_owned()),
        _ => Err(reply.failure()),
    }
}
