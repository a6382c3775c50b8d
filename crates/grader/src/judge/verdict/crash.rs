//! Says in words why a program crashed.

use crate::model::Program;
use crate::model::text::printable;

/// How runtimes start a line when they are refused memory.
const OUT_OF_MEMORY: &[&str] = &[
    "memory allocation of ",
    "what():  std::bad_alloc",
    "libc++abi: terminating due to uncaught exception of type std::bad_alloc",
    "MemoryError",
    "FATAL ERROR: Reached heap limit",
    "FATAL ERROR: Ineffective mark-compacts",
    "RangeError: Array buffer allocation failed",
    "fatal error: runtime: out of memory",
    "fatal error: out of memory",
    "FATAL ERROR: CALL_AND_RETRY_LAST",
];

/// What interpreters print when an import fails.
const MISSING_MODULE: &[&str] = &["No module named", "Cannot find module", "ImportError"];
/// What Python prints when a module of a package was started as a script.
const RELATIVE_IMPORT: &str = "ImportError: attempted relative import with no known parent package";
/// What they print when they run out of stack.
const STACK_OVERFLOW: &[&str] = &[
    "has overflowed its stack",
    "StackOverflowError",
    "RecursionError",
    "Maximum call stack size exceeded",
    "goroutine stack exceeds",
    "AddressSanitizer: stack-overflow",
];

/// A line that names the cause holds one of these; the cause starts there.
const CAUSES: &[&str] = &[
    "panicked at ",
    "what():  ",
    "Assertion ",
    "Exception in thread ",
    "panic: ",
    "AddressSanitizer: ",
    "runtime error: ",
];

/// Letters of a cause that are shown.
const MAX_LETTERS: usize = 160;

/// One huge request is refused before any of it is resident; only the runtime tells.
pub fn was_refused_memory(stderr: &str) -> bool {
    stderr.lines().map(str::trim_start).any(|line| {
        OUT_OF_MEMORY.iter().any(|start| line.starts_with(start))
            || line.starts_with("Exception") && line.contains("java.lang.OutOfMemoryError")
    })
}

/// What is missing, if the dynamic loader or `env` gave up before the program itself began.
pub fn start_failure(code: i32, stderr: &str) -> Option<&'static str> {
    let line = stderr.lines().next()?;
    match code {
        127 if line.starts_with("/usr/bin/env: ") => {
            Some("cannot start it: its #! line names a missing interpreter, or ends in CRLF")
        }
        127 if line.contains(": error while loading shared libraries: ") => {
            Some("cannot start it: it needs a library that this system lacks")
        }
        1 if line.contains(": version `") && line.contains("' not found (required by ") => {
            Some("cannot start it: it needs a newer library than this system has")
        }
        _ => None,
    }
}

pub fn exit_words(code: i32, stderr: &str) -> String {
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

pub fn signal_words(signal: i32, stderr: &str) -> String {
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
fn cause_in(stderr: &str) -> Option<String> {
    if STACK_OVERFLOW.iter().any(|phrase| stderr.contains(phrase)) {
        return Some("stack overflow".to_owned());
    }
    let lines: Vec<&str> = stderr.lines().collect();
    let known = lines.iter().enumerate().find_map(|(index, line)| {
        let cause = &line[CAUSES.iter().find_map(|mark| line.find(mark))?..];
        // Rust gives the place, and the message on the next line.
        let next = lines.get(index + 1).filter(|_| cause.ends_with(':'));
        Some(format!(
            "{} {}",
            // A sanitizer goes on with addresses.
            cause
                .trim_start_matches("what():  ")
                .split(" on address 0x")
                .next()
                .unwrap_or(cause)
                .split(" on unknown address")
                .next()
                .unwrap_or(cause),
            next.unwrap_or(&"")
        ))
    });
    // Python and JavaScript: `IndexError: list index out of range`.
    let is_error = |line: &&&str| {
        let name = line.split(':').next().unwrap_or_default();
        name.ends_with("Error") && !name.contains(' ')
    };
    let cause = known.or_else(|| Some(lines.iter().rfind(is_error)?.to_string()))?;
    Some(printable(
        cause
            .trim_end()
            .chars()
            .take(MAX_LETTERS)
            .collect::<String>(),
    ))
}

/// A hint, if the program may have died of the sandbox.
pub fn sandbox_hint(stderr: &str) -> &'static str {
    match [
        "Permission denied",
        "Operation not permitted",
        "cannot open shared object",
    ]
    .iter()
    .any(|phrase| stderr.contains(phrase))
    {
        true => "; if the sandbox refused it something that it needs, try --sandbox off",
        false => "",
    }
}

/// The message for a program that died for lack of a module that it was not given.
pub fn withheld_module<'p>(program: &'p Program, stderr: &str) -> Option<&'p str> {
    let complaints = stderr
        .lines()
        .filter(|line| MISSING_MODULE.iter().any(|sign| line.contains(sign)));
    let mut words =
        complaints.flat_map(|line| line.split(['\'', '"', '/', '.', ':']).map(str::trim));
    let modules = &program.withheld_modules;
    match words.find_map(|word| modules.iter().find(|(module, _)| module == word)) {
        Some((_, message)) => Some(message),
        None if stderr.contains(RELATIVE_IMPORT) => program.relative_import_message.as_deref(),
        None => None,
    }
}
