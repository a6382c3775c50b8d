//! CMS's protocol: the checker prints a score from 0 to 1, and its message goes to stderr.

use super::reply::{Argument, Protocol, Reply, one_line};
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
        return Err(reply.describe_failure());
    }
    let score = reply.stdout.lines().next().unwrap_or_default().trim();
    let is_cost = reply.checker_score == CheckerScore::UpToCase;
    if !is_cost && !matches!(score.parse::<f64>(), Ok(0.0..=1.0)) {
        let line = one_line(score);
        return Err(format!(
            "its first line on stdout must be a score from 0 to 1, and is `{line}`"
        ));
    }
    let stderr = reply.stderr_start();
    // What follows this mark is for the jury alone.
    let for_all = stderr.split("\nADMIN_MESSAGE:").next().unwrap_or_default();
    let message = match for_all.trim() {
        "translate:success" => "the output is correct",
        "translate:wrong" => "the output is wrong",
        "translate:partial" => "the output is partly correct",
        other => other,
    };
    let meaning = if is_cost {
        CheckerScore::UpToCase
    } else {
        CheckerScore::OutOf(1.0)
    };
    reply.result_with_points(score, meaning, message)
}

#[cfg(test)]
mod tests {
    use crate::judge::check::protocol::tests::{Ended, assert_result};
    use crate::model::CheckerProtocol::Cms;
    use crate::model::Verdict::{Accepted, Judge, WrongAnswer};

    #[test]
    fn the_first_line_of_stdout_is_the_share() {
        for (code, stdout, stderr, expected) in [
            (
                0,
                "1\n",
                "translate:success\n",
                (Accepted, 1.0, "the output is correct"),
            ),
            (0, "1.0\nmore\n", "", (Accepted, 1.0, "")),
            (
                0,
                "0\n",
                "too long\n",
                (WrongAnswer, 0.0, "checker: too long"),
            ),
            (
                0,
                "0.25\n",
                "translate:partial",
                (WrongAnswer, 0.25, "partly correct"),
            ),
            (0, "1.5\n", "", (Judge, 0.0, "from 0 to 1, and is `1.5`")),
            (0, "-1\n", "", (Judge, 0.0, "from 0 to 1")),
            (0, "nan\n", "", (Judge, 0.0, "from 0 to 1")),
            (0, "", "", (Judge, 0.0, "from 0 to 1")),
            (1, "1\n", "", (Judge, 0.0, "exit code 1")),
        ] {
            assert_result(Cms, Ended::new(code, stdout, stderr), expected);
        }
    }
}
