//! Says in words why a program crashed.

use crate::model::text::printable;

/// What runtimes print when they are refused memory.
const OUT_OF_MEMORY: &[&str] = &[
    "memory allocation of ",
    "std::bad_alloc",
    "MemoryError",
    "heap out of memory",
    "runtime: out of memory",
];

/// What they print when they run out of stack.
const STACK_OVERFLOW: &[&str] = &[
    "has overflowed its stack",
    "StackOverflowError",
    "RecursionError",
    "Maximum call stack size exceeded",
    "goroutine stack exceeds",
];

/// Letters of a panic's message that are shown.
const MOST_LETTERS: usize = 160;

/// One huge request is refused before any of it is resident; only the runtime tells.
pub fn was_refused_memory(stderr: &[u8]) -> bool {
    mentions(stderr, OUT_OF_MEMORY)
}

pub fn exit_words(code: i32, stderr: &[u8]) -> String {
    // On Windows, a crash is an exit code.
    let meaning = match code as u32 {
        0xc000_0005 => Some("invalid memory access".to_owned()),
        0xc000_0094 => Some("division by zero".to_owned()),
        0xc000_00fd => Some("stack overflow".to_owned()),
        _ => cause_in(stderr),
    };
    match meaning {
        Some(meaning) => format!("exit code {code}: {meaning}"),
        None => format!("exit code {code}"),
    }
}

pub fn signal_words(signal: i32, stderr: &[u8]) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    let meaning = match name.unwrap_or_default() {
        "SIGSEGV" => Some("segmentation fault, from a bad pointer or index, or a stack overflow"),
        "SIGBUS" => Some("bus error, from an invalid memory access"),
        "SIGFPE" => Some("arithmetic error, such as a division by zero"),
        "SIGABRT" => Some("aborted, as by a failed assertion or an uncaught exception"),
        "SIGILL" | "SIGTRAP" => {
            Some("illegal instruction, as when a function ends without `return`")
        }
        "SIGKILL" => Some("perhaps the system ran out of memory"),
        "SIGSYS" => Some("a forbidden system call"),
        _ => None,
    };
    let killed = match name {
        Some(name) => format!("killed by signal {signal} ({name})"),
        None => format!("killed by signal {signal}"),
    };
    match cause_in(stderr).as_deref().or(meaning) {
        Some(meaning) => format!("{killed}: {meaning}"),
        None => killed,
    }
}

/// The cause that the program's runtime gave, if we know its way of saying it.
fn cause_in(stderr: &[u8]) -> Option<String> {
    if mentions(stderr, STACK_OVERFLOW) {
        return Some("stack overflow".to_owned());
    }
    let text = String::from_utf8_lossy(stderr);
    let panic = &text[text.rfind("panicked at ")?..];
    let words = panic.lines().take(2).collect::<Vec<_>>().join(" ");
    Some(printable(
        words.chars().take(MOST_LETTERS).collect::<String>(),
    ))
}

fn mentions(stderr: &[u8], phrases: &[&str]) -> bool {
    phrases
        .iter()
        .any(|phrase| memchr::memmem::find(stderr, phrase.as_bytes()).is_some())
}
