//! The protocols by which checkers and interactors are called and reply. Each has one file.

mod cms;
mod jutge;
mod kattis;
pub mod reply;
mod testlib;
#[cfg(test)]
mod tests;

use self::reply::{Protocol, Reply};
use super::result::CheckResult;
use crate::exec::{Ending, StopReason};
use crate::model::{CheckerProtocol, Verdict};

/// Words on stderr which suggest that a checker crashed where its author meant it to reject.
const CRASH_WORDS: [&str; 4] = ["assert", "traceback", "exception", "panic"];

pub fn of(protocol: CheckerProtocol) -> &'static Protocol {
    match protocol {
        CheckerProtocol::Testlib => &testlib::PROTOCOL,
        CheckerProtocol::Kattis => &kattis::PROTOCOL,
        CheckerProtocol::Cms => &cms::PROTOCOL,
        CheckerProtocol::Jutge => &jutge::PROTOCOL,
    }
}

/// The result that `reply` states. A reply that breaks the protocol is a judge error.
pub fn read(protocol: CheckerProtocol, reply: &Reply) -> CheckResult {
    let (protocol, sender) = (of(protocol), reply.sender);
    let stated = match reply.outcome.ending {
        Ending::Stopped(StopReason::Cancelled) => Ok(CheckResult::new(Verdict::Skipped, None)),
        Ending::Exited(code) => (protocol.read)(reply, code),
        Ending::Stopped(_) | Ending::Signalled(_) => Err(reply.describe_failure()),
    };
    let reason = match stated {
        Ok(result) => return result,
        Err(reason) => reason,
    };
    let mut message = format!("the {sender} failed: {reason}");
    let stderr = reply.outcome.stderr_text().to_lowercase();
    if CRASH_WORDS.iter().any(|word| stderr.contains(word)) {
        let crash = "a failed assertion or an uncaught exception";
        let fix = protocol.how_to_reject;
        message += &format!("; {crash} is a fault of the {sender}: to reject an output, {fix}");
    }
    CheckResult {
        helper_stderr: reply.outcome.stderr.clone(),
        ..CheckResult::new(Verdict::Judge, message)
    }
}
