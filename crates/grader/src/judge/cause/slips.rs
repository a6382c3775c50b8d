//! Recognises the usual slips of beginners, whose programs work when they are run by hand.

use super::file_use::FileUse;
use super::mentions::source_texts;
use crate::exec::{Ending, Outcome, StopReason};
use crate::model::{Cause, Program};

/// Calls that wait for a key, as they look with no spaces, and as a message names them.
const PAUSES: [(&str, &str); 3] = [
    ("system(\"pause", "system(\"pause\")"),
    ("getch()", "getch()"),
    ("console.readkey(", "Console.ReadKey()"),
];

pub fn find(
    program: &Program,
    outcome: &Outcome,
    stderr: &str,
    file_use: &FileUse,
) -> Option<Cause> {
    let has = |code: &str| source_texts(program).any(|source| squeezed(&source).contains(code));
    let has_failed = matches!(outcome.ending, Ending::Exited(code) if code != 0);
    // In a dialogue, the input also ends when the interactor gives up.
    if has_failed && !file_use.has_stream && reports_end_of_input(stderr) {
        return Some(if program.has_driver {
            Cause::ReadBesideDriver
        } else {
            Cause::ReadPastEnd
        });
    } else if has_failed && stderr.contains("ENOENT") && stderr.contains("dev\\stdin") {
        return Some(Cause::NoDevStdin);
    } else if has_failed && (stderr.contains("reading from TTY") || stderr.contains("'/dev/tty'")) {
        return Some(Cause::ReadsTerminal);
    }
    let is_native = program.arguments.is_empty() && !program.has_driver;
    if has_failed && is_native && has("voidmain(") {
        return Some(Cause::VoidMain);
    }
    // Elsewhere `pause` fails at once, which does no harm unless the program returns its result.
    let has_paused = outcome.ending == Ending::Stopped(StopReason::Wall) && cfg!(windows)
        || outcome.ending != Ending::Exited(0) && stderr.contains("ReadKey")
        || has_failed && has("returnsystem(\"pause");
    let call = PAUSES.iter().find(|(code, _)| has_paused && has(code));
    call.map(|(_, name)| Cause::Pause(name))
}

fn reports_end_of_input(stderr: &str) -> bool {
    stderr.lines().any(|line| line.starts_with("EOFError"))
        || stderr.contains("java.util.NoSuchElementException")
            && stderr.contains("java.util.Scanner.")
}

/// `source` in lower case, with no spaces and no lines that are comments.
fn squeezed(source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source).to_lowercase();
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(str::split_whitespace).collect()
}
