//! Explains why a program crashed, from its exit code or signal and its stderr.

use super::crash_report::CrashReport;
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
    "Out of memory.",
    "Unhandled exception. System.OutOfMemoryException",
    "[ERROR] FATAL UNHANDLED EXCEPTION: System.OutOfMemoryException",
];

/// What interpreters print when an import fails.
const MISSING_MODULE: &[&str] = &[
    "No module named",
    "Cannot find module",
    "Cannot find package",
    "ImportError",
];
/// What Python prints when a module of a package was started as a script.
const RELATIVE_IMPORT: &str = "ImportError: attempted relative import with no known parent package";
/// What runtimes print when the stack runs out.
const STACK_OVERFLOW: &[&str] = &[
    "has overflowed its stack",
    "StackOverflowError",
    "System.StackOverflowException",
    "Stack overflow.\n",
    "RecursionError",
    "Maximum call stack size exceeded",
    "goroutine stack exceeds",
    "AddressSanitizer: stack-overflow",
];

/// What a program prints when the sandbox may have refused it something.
const REFUSED_ACCESS: &[&str] = &[
    "Permission denied",
    "permission denied",
    "AccessDeniedException",
    "UnauthorizedAccessException",
    "Operation not permitted",
    "cannot open shared object",
];

/// How many characters of a cause are shown.
const MAX_CHARS: usize = 160;

/// A huge allocation is refused before any of it is resident, so only the runtime's message shows it.
pub fn was_refused_memory(stderr: &str) -> bool {
    stderr.lines().map(str::trim_start).any(|line| {
        OUT_OF_MEMORY.iter().any(|start| line.starts_with(start))
            || line.starts_with("Exception") && line.contains("java.lang.OutOfMemoryError")
    })
}

/// Says what is missing, if the dynamic loader or `env` gave up before the program itself began.
pub fn start_failure(code: i32, stderr: &str) -> Option<&'static str> {
    let line = stderr.lines().next().unwrap_or_default();
    match code as u32 {
        0xc000_0135 => Some("cannot start it: it needs a DLL that is not on the PATH"),
        0xc000_0139 | 0xc000_007b => {
            Some("cannot start it: the PATH has the wrong version of a DLL that it needs")
        }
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

pub fn describe_exit(code: i32, stderr: &str) -> String {
    let cause = find_cause(stderr).or_else(|| windows_crash(code).map(str::to_owned));
    let cause = cause.map(|cause| format!(": {cause}")).unwrap_or_default();
    // Windows documents its own codes in hexadecimal.
    if matches!(code as u32 >> 24, 0x80 | 0xc0 | 0xe0) {
        format!("exit code {code:#X}{cause}")
    } else {
        format!("exit code {code}{cause}")
    }
}

/// On Windows, a crash is an exit code.
fn windows_crash(code: i32) -> Option<&'static str> {
    Some(match code as u32 {
        0xc000_0005 => "access violation, from a bad pointer or index",
        0xc000_00fd => "stack overflow",
        0xc000_0094 => "division by zero",
        0xc000_0095 => "integer overflow in a division",
        0xc000_001d | 0x8000_0003 => {
            "illegal instruction, as when a function ends without `return` or a check of --sanitize fails"
        }
        0xc000_0374 => "heap corruption, from a write out of bounds or a double free",
        0xc000_0409 => "aborted, as by a failed assertion or an uncaught exception",
        0xe06d_7363 => "an uncaught C++ exception",
        0xc000_0017 | 0xc000_012d => "the system ran out of memory",
        _ => return None,
    })
}

pub fn describe_signal(signal: i32, stderr: &str) -> String {
    let Some(name) = signal_hook::low_level::signal_name(signal) else {
        let cause = find_cause(stderr).map(|cause| format!(": {cause}"));
        return format!("killed by signal {signal}{}", cause.unwrap_or_default());
    };
    let killed = format!("killed by signal {signal} ({name})");
    let cause = find_cause(stderr);
    let cause = match (&cause, name) {
        (Some(cause), _) => cause,
        (_, "SIGSEGV") => "segmentation fault, from a bad pointer or index, or a stack overflow",
        (_, "SIGBUS") => "bus error, from an invalid memory access",
        (_, "SIGFPE") => "arithmetic error, such as a division by zero",
        (_, "SIGABRT") => "aborted, as by a failed assertion or an uncaught exception",
        (_, "SIGILL" | "SIGTRAP") => {
            "illegal instruction, as when a function ends without `return`"
        }
        (_, "SIGKILL") => "perhaps the system ran out of memory",
        (_, "SIGSYS") => "a forbidden system call",
        _ => return killed,
    };
    format!("{killed}: {cause}")
}

/// The cause that the program's runtime printed, if it is in a form that we know.
fn find_cause(stderr: &str) -> Option<String> {
    if STACK_OVERFLOW.iter().any(|phrase| stderr.contains(phrase)) {
        return Some("stack overflow".to_owned());
    }
    // JavaScript prints a line such as `TypeError: x is not a function`.
    let names_error = |line: &&str| {
        let name = line.split(':').next().unwrap_or_default();
        name.ends_with("Error") && !name.contains(' ')
    };
    let last_error = || stderr.lines().rfind(names_error).map(str::to_owned);
    let reported = CrashReport::find(stderr).and_then(|report| report.cause());
    let cause = reported.or_else(last_error)?;
    let start: String = cause.trim_end().chars().take(MAX_CHARS).collect();
    Some(printable(start))
}

/// Whether `stderr` has an error that the sandbox may have caused.
pub fn reports_refusal(stderr: &str) -> bool {
    REFUSED_ACCESS.iter().any(|phrase| stderr.contains(phrase))
}

/// The message for a program that crashed because the build left out a module that it imports.
pub fn withheld_module<'p>(program: &'p Program, stderr: &str) -> Option<&'p str> {
    let is_import_error = |line: &&str| MISSING_MODULE.iter().any(|sign| line.contains(sign));
    let errors = stderr.lines().filter(is_import_error);
    let mut words = errors.flat_map(|line| line.split(['\'', '"', '/', '.', ':']).map(str::trim));
    let modules = &program.withheld_modules;
    match words.find_map(|word| modules.iter().find(|(module, _)| module == word)) {
        Some((_, message)) => Some(message),
        None if stderr.contains(RELATIVE_IMPORT) => program.relative_import_message.as_deref(),
        None => None,
    }
}

/// The message for a driver in Python that uses a name or a module which does not exist.
pub fn driver_fault(program: &Program, stderr: &str) -> Option<&'static str> {
    let report = CrashReport::find(stderr).filter(|_| program.has_driver)?;
    let is_in_driver = report.places().first()?.starts_with("  File \"<driver ");
    let cause = report.cause()?;
    let is_missing = cause.starts_with("NameError") || cause.starts_with("ModuleNotFoundError");
    (is_in_driver && is_missing)
        .then_some("the driver uses a name or a module that does not exist; its stderr says which")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cause_is_read_from_each_runtimes_report() {
        for (stderr, cause) in [
            ("", ""),
            ("debug output\n", ""),
            ("Some Error: not a runtime's\n", ""),
            (
                "thread 'main' panicked at a.rs:2:5:\noops\nnote: …\n",
                ": panicked at a.rs:2:5: oops",
            ),
            (
                "terminate called after\n  what():  vector::at\n",
                ": vector::at",
            ),
            (
                "a: a.c:3: main: Assertion `n' failed.\n",
                ": Assertion `n' failed.",
            ),
            (
                "Traceback:\nKeyError: 1\nIndexError: too big\n",
                ": IndexError: too big",
            ),
            ("panic: oops\n\ngoroutine 1\n", ": panic: oops"),
            (
                "==1==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n",
                ": AddressSanitizer: SEGV",
            ),
            (
                "RecursionError: maximum recursion depth\n",
                ": stack overflow",
            ),
            ("ValueError: \x1b[2J\n", r": ValueError: \x1b[2J"),
        ] {
            assert_eq!(describe_exit(1, stderr), format!("exit code 1{cause}"));
        }
        let long = find_cause(&format!("panic: {}", "é".repeat(500))).unwrap();
        assert_eq!(long.chars().count(), 160);
    }

    #[test]
    fn a_code_of_windows_is_explained_unless_the_runtime_knows_better() {
        for (code, stderr, expected) in [
            (0xc000_00fd_u32, "", "exit code 0xC00000FD: stack overflow"),
            (
                0xc000_0409,
                "panic: oops\r\n",
                "exit code 0xC0000409: panic: oops",
            ),
            (0xc000_0022, "", "exit code 0xC0000022"),
            (0xffff_ffff, "", "exit code -1"),
        ] {
            assert_eq!(describe_exit(code as i32, stderr), expected);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_signal_is_explained_unless_the_runtime_knows_better() {
        for (signal, stderr, start) in [
            (11, "", "killed by signal 11 (SIGSEGV): segmentation fault"),
            (8, "", "killed by signal 8 (SIGFPE): arithmetic error"),
            (6, "", "killed by signal 6 (SIGABRT): aborted"),
            (
                6,
                "terminate called after\n  what():  oops\n",
                "killed by signal 6 (SIGABRT): oops",
            ),
        ] {
            let message = describe_signal(signal, stderr);
            assert!(message.starts_with(start), "{message}");
        }
        assert_eq!(describe_signal(15, ""), "killed by signal 15 (SIGTERM)");
        assert_eq!(describe_signal(99, ""), "killed by signal 99");
    }

    #[test]
    fn only_a_runtimes_own_line_counts_as_refused_memory() {
        for (stderr, expected) in [
            ("memory allocation of 80000000000 bytes failed\n", true),
            ("terminate called\n  what():  std::bad_alloc\n", true),
            ("Traceback:\nMemoryError\n", true),
            (
                "Exception in thread \"main\" java.lang.OutOfMemoryError\n",
                true,
            ),
            ("Out of memory.\n", true),
            ("I caught a MemoryError\n", false),
            ("avoiding java.lang.OutOfMemoryError\n", false),
        ] {
            assert_eq!(was_refused_memory(stderr), expected, "{stderr}");
        }
    }

    #[test]
    fn a_start_failure_needs_both_the_exit_code_and_the_first_line() {
        let library = "./a: error while loading shared libraries: libx.so: cannot open";
        for (code, stderr, expected) in [
            (
                127,
                "/usr/bin/env: 'python9': No such file or directory",
                true,
            ),
            (127, library, true),
            (
                1,
                "./a: libc.so.6: version `GLIBC_9' not found (required by ./a)",
                true,
            ),
            (1, library, false),
            (127, &format!("started\n{library}"), false),
            (127, "", false),
            (0xc000_0135_u32 as i32, "", true),
        ] {
            assert_eq!(start_failure(code, stderr).is_some(), expected, "{stderr}");
        }
    }
}
