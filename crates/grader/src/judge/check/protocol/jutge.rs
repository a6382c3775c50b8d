//! Jutge.org's protocol: the checker prints the verdict.

use super::reply::{Argument, Protocol, Reply, one_line};
use crate::judge::check::result::CheckResult;
use crate::model::Verdict;

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Output, Argument::Answer],
    output_on_stdin: false,
    how_to_reject: "print WA",
    read,
};

fn read(reply: &Reply, _code: i32) -> Result<CheckResult, String> {
    let verdict = match one_line(reply.stdout).as_str() {
        "AC" => Verdict::Accepted,
        "WA" | "IC" => Verdict::WrongAnswer,
        "PE" => Verdict::Presentation,
        other => return Err(format!("it printed `{other}`, not AC, WA, PE or IC")),
    };
    Ok(reply.result(verdict, &reply.stderr_start()))
}

#[cfg(test)]
mod tests {
    use crate::judge::check::protocol::tests::{Ended, assert_result};
    use crate::model::CheckerProtocol::Jutge;
    use crate::model::Verdict::{Accepted, Judge, Presentation, WrongAnswer};

    #[test]
    fn stdout_is_the_verdict() {
        for (stdout, stderr, expected) in [
            ("AC\n", "", (Accepted, 1.0, "")),
            ("WA\n", "line 3\n", (WrongAnswer, 0.0, "checker: line 3")),
            ("IC", "", (WrongAnswer, 0.0, "")),
            (" PE\n", "", (Presentation, 0.0, "")),
            ("AC\nWA\n", "", (Judge, 0.0, "it printed `AC WA`")),
            ("ac\n", "", (Judge, 0.0, "not AC, WA, PE or IC")),
            ("", "", (Judge, 0.0, "not AC, WA, PE or IC")),
        ] {
            assert_result(Jutge, Ended::new(0, stdout, stderr), expected);
        }
    }
}
