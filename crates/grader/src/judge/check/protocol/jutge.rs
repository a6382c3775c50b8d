//! Jutge.org's protocol: the checker prints the verdict.

use super::reply::{Argument, Protocol, Reply, brief};
use crate::judge::check::result::CheckResult;
use crate::model::Verdict;

pub const PROTOCOL: Protocol = Protocol {
    arguments: [Argument::Input, Argument::Output, Argument::Answer],
    output_on_stdin: false,
    how_to_reject: "print WA",
    read,
};

fn read(reply: &Reply, _code: i32) -> Result<CheckResult, String> {
    let said = String::from_utf8_lossy(&reply.outcome.stderr_start);
    let verdict = match String::from_utf8_lossy(reply.stdout).trim() {
        "AC" => Verdict::Accepted,
        "WA" | "IC" => Verdict::WrongAnswer,
        "PE" => Verdict::Presentation,
        other => {
            return Err(format!(
                "it printed `{}`, not AC, WA, PE or IC",
                brief(other)
            ));
        }
    };
    Ok(CheckResult::new(verdict, reply.quoted(&said)))
}
