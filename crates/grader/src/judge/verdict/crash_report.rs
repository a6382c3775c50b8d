//! Finds a runtime's report of a crash in stderr, after whatever the program itself printed there.

const PYTHON: &str = "Traceback (most recent call last):";
const RUST: &str = " panicked at ";
const RUST_TRACE: &str = "\nstack backtrace:";
const EXCEPTION: &str = "terminate called ";
const DEBUG_MODE: &str = "In function:";
const ADDRESS: &str = "ERROR: AddressSanitizer: ";
const UNDEFINED: &str = ": runtime error: ";
const ASSERTION: &str = ": Assertion ";
/// The reports whose first line says it all, from these words on.
const ONE_LINE: &[&str] = &[
    "Exception in thread \"",
    "Unhandled exception. ",
    "UNHANDLED EXCEPTION: ",
    "libc++abi: terminating ",
    "Assertion failed: ",
];
/// What comes between the cause of a crash and its stack trace, or starts that trace.
const TRACE_STARTS: &[&str] = &["\nAddressSanitizer:DEADLYSIGNAL", "\n    #0 0x", RUST_TRACE];

/// The part of stderr from the first line of a report to the end.
pub struct CrashReport<'a>(&'a str);

impl<'a> CrashReport<'a> {
    /// One crash may lead to another, as when a failed assertion aborts, so the first report counts.
    /// Python instead prints the exception that ended the program last.
    pub fn find(stderr: &'a str) -> Option<Self> {
        let mut start = 0;
        for line in stderr.split_inclusive('\n') {
            if starts_report(line.trim_end()) {
                return Some(Self(&stderr[start..]));
            }
            start += line.len();
        }
        stderr.rfind(PYTHON).map(|start| Self(&stderr[start..]))
    }

    /// What went wrong, in one line.
    pub fn cause(&self) -> Option<String> {
        let mut lines = self.0.lines();
        let first = lines.next()?;
        let from = |words: &str| first.find(words).map(|at| &first[at..]);
        let after = |words: &str| first.split_once(words).map(|(_, rest)| rest);
        if first.starts_with(PYTHON) {
            lines.find(|line| !line.starts_with(' ')).map(str::to_owned)
        } else if let Some(place) = after(RUST) {
            let message = lines.next().filter(|_| place.ends_with(':'));
            let message = message.unwrap_or_default();
            Some(match foreign_crate(place) {
                Some(name) => format!("panicked in {name}: {message}"),
                None => format!("panicked at {place} {message}"),
            })
        } else if let Some(thrown) = from(EXCEPTION) {
            let what = lines
                .next()
                .and_then(|line| line.strip_prefix("  what():  "));
            Some(what.unwrap_or(thrown).to_owned())
        } else if first == DEBUG_MODE {
            let error = lines.skip_while(|line| !line.starts_with("Error: "));
            let error = String::from_iter(error.take_while(|line| !line.is_empty()));
            error.strip_prefix("Error: ").map(str::to_owned)
        } else if let Some(error) = after(ADDRESS) {
            // The line goes on with addresses.
            let kind = error.split(" on ").next()?.split(" 0x").next()?;
            Some(format!("AddressSanitizer: {kind}"))
        } else if let Some(cause) = from(UNDEFINED)
            .or(from(ASSERTION))
            .filter(|_| !is_go(first))
        {
            Some(cause[2..].to_owned())
        } else {
            let words = ONE_LINE.iter().find_map(|words| from(words));
            Some(words.unwrap_or(first).to_owned())
        }
    }

    /// Whether this is a panic in Rust, with no backtrace.
    pub fn is_untraced_panic(&self) -> bool {
        self.0
            .lines()
            .next()
            .is_some_and(|line| line.contains(RUST))
            && !self.0.contains(RUST_TRACE)
    }

    /// Whether the report starts in Rust code that the user did not write.
    pub fn is_foreign(&self) -> bool {
        self.0.lines().next().and_then(foreign_crate).is_some()
    }

    /// The lines that may name a place in the source, the innermost call first.
    pub fn places(&self) -> Vec<&'a str> {
        let mut lines = Vec::from_iter(self.0.lines());
        if self.0.starts_with(PYTHON) {
            lines.retain(|line| line.starts_with("  File \""));
            lines.reverse();
        }
        lines
    }
}

/// The library that holds `place`, if that is in Rust code which the user did not write.
pub fn foreign_crate(place: &str) -> Option<&str> {
    if place.split(' ').any(|word| word.starts_with("/rustc/")) {
        return Some("the standard library");
    }
    let (_, in_registries) = place.split_once("/registry/src/")?;
    in_registries.split('/').nth(1)
}

fn starts_report(line: &str) -> bool {
    let has_place_before = |words: &str| {
        let before = line.split_once(words).map(|(before, _)| before);
        before.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit() || c == '>'))
    };
    line.contains(RUST) && line.contains("thread '")
        || line.contains(ASSERTION) && line.ends_with("' failed.")
        || has_place_before(UNDEFINED)
        || line == DEBUG_MODE
        || is_go(line)
        || [EXCEPTION, ADDRESS]
            .iter()
            .chain(ONE_LINE)
            .any(|words| line.contains(words))
}

fn is_go(line: &str) -> bool {
    line.starts_with("panic: ") || line.starts_with("fatal error: ")
}

/// The lines of `stderr` that look like calls in a stack trace. They serve when no report is found:
/// its form may be unknown, or its start may not have been kept.
pub fn trace_lines(stderr: &str) -> Vec<&str> {
    let is_call = |line: &&str| {
        let call = line.trim_start();
        call.len() < line.len() && (call.starts_with("at ") || call.starts_with('#'))
    };
    stderr.lines().filter(is_call).collect()
}

/// `stderr` up to the trace of a sanitizer or of a Rust panic. Such a trace is mostly calls inside
/// libraries, and would push the cause and the program's last words out of an excerpt.
pub fn before_trace(stderr: &[u8]) -> &[u8] {
    let find = |start: &&str| memchr::memmem::find(stderr, start.as_bytes());
    let end = TRACE_STARTS.iter().filter_map(find).min();
    &stderr[..end.unwrap_or(stderr.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEBUG_OUTPUT: &str = "[a.c:1] Assertion 1, runtime error: none, panic: no\n";

    #[test]
    fn the_cause_is_found_after_the_programs_own_output() {
        for (report, cause) in [
            ("", None),
            (
                "x=1a.c:2:5: runtime error: overflow\n",
                Some("runtime error: overflow"),
            ),
            (
                "panic: runtime error: index\n",
                Some("panic: runtime error: index"),
            ),
            (
                "a: a.c:3: main: Assertion `n' failed.\n==1==ERROR: AddressSanitizer: ABRT on x\n",
                Some("Assertion `n' failed."),
            ),
            (
                "terminate called after throwing an instance of 'int'\n",
                Some("terminate called after throwing an instance of 'int'"),
            ),
            (
                "In function:\n    f()\n\nError: index 4, but \nonly 3.\n\nObjects\n",
                Some("index 4, but only 3."),
            ),
            (
                "thread 'main' (7) panicked at /rustc/0/a.rs:1:2:\nstep\n",
                Some("panicked in the standard library: step"),
            ),
            (
                "thread 'main' panicked at /c/registry/src/all/io-1.0/src/a.rs:1:2:\nend\n",
                Some("panicked in io-1.0: end"),
            ),
            (
                "thread 'main' panicked at /my/rustc/a.rs:1:2:\nown\n",
                Some("panicked at /my/rustc/a.rs:1:2: own"),
            ),
            (
                "Traceback (most recent call last):\nKeyError\nTraceback (most recent call last):\n  File\nStopIteration\n",
                Some("StopIteration"),
            ),
        ] {
            let stderr = format!("{DEBUG_OUTPUT}{report}");
            let found = CrashReport::find(&stderr).and_then(|report| report.cause());
            assert_eq!(found.as_deref(), cause, "{report}");
        }
    }
}
