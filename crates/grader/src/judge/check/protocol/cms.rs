//! CMS's protocol: the checker prints a score from 0 to 1, and its message goes to stderr.

use super::reply::{Argument, Protocol, Reply, brief};
use crate::judge::check::result::CheckResult;
use crate::model::CheckerScore;

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Answer, Argument::Output],
    output_on_stdin: false,
    how_to_reject: "print 0 and exit with 0",
    read,
};

fn read(reply: &Reply, code: i32) -> Result<CheckResult, String> {
    if code != 0 {
        return Err(reply.failure());
    }
    let printed = String::from_utf8_lossy(reply.stdout);
    let score = printed.lines().next().unwrap_or_default().trim();
    if !score
        .parse::<f64>()
        .is_ok_and(|score| (0.0..=1.0).contains(&score))
    {
        return Err(format!(
            "its first line on stdout must be a score from 0 to 1, and is `{}`",
            brief(score)
        ));
    }
    let stderr = String::from_utf8_lossy(&reply.outcome.stderr_start);
    let message = match stderr.trim() {
        "translate:success" => "the output is correct",
        "translate:wrong" => "the output is wrong",
        "translate:partial" => "the output is partly correct",
        other => other,
    };
    reply.scored(score, CheckerScore::OutOf(1.0), message)
}
