//! Chooses the dialect that a program is compiled in, such as a standard of C++.
//!
//! Each dialect that is tried costs a whole compilation, and most errors are typos. So while its
//! author waits, a program is tried in a later dialect only if the error suggests that one.

use std::path::Path;
use std::{fs, io};

use super::compile::{Compilation, Compiler, Failure, FailureKind};
use super::options::{Options, Role};
use super::precompiled::Header;
use super::stage::Stage;
use crate::exec::Runner;
use crate::model::{Code, Trust};

/// The file of a cache entry that names the dialect, if it is not the first.
const RECORD_FILE: &str = "dialect";
/// The file that says why, unless it is because the source fails in the first.
const REASON_FILE: &str = "dialect-reason";
/// How GCC and Clang refuse a standard that they do not know.
const UNKNOWN_FLAG_SIGNS: [&str; 2] = ["error: unrecognized command", "error: invalid value"];

/// Which of the later dialects are tried after a compile error.
#[derive(Clone, Copy, PartialEq)]
pub enum Retry {
    All,
    /// Those whose `dialect_signs` are in the error, and those that have no signs.
    Likely,
}

impl Retry {
    /// Only the author of a solution can mend it at once. No one else's code may fail for want of
    /// a sign.
    pub fn of(code: &Code, role: Role, options: &Options) -> Self {
        let is_own = options.trust == Trust::Own && code.packaging.root.is_none();
        if is_own && role == Role::Solution {
            Self::Likely
        } else {
            Self::All
        }
    }
}

/// Compiles `stage` into `destination`, in the first dialect that accepts it. If none does, the
/// result is that of the first that the compiler knows. `header` was precompiled in the first.
pub fn compile(
    compiler: &Compiler,
    retry: Retry,
    header: Option<Header>,
    stage: &Stage,
    runner: &mut dyn Runner,
    destination: &Path,
) -> io::Result<Compilation> {
    let mut compile_first =
        |compiler: &Compiler| compiler.run_dialect(first(compiler), stage, runner, destination);
    let quick = header.map(|header| header.compile(compiler, &mut compile_first));
    let result = match quick.transpose()?.flatten() {
        // No one else's code may fail because of the header either.
        Some(Compilation::Failed(_)) if retry == Retry::All => compile_first(compiler)?,
        Some(result) => result,
        None => compile_first(compiler)?,
    };
    let Some(first) = first(compiler) else {
        return Ok(result);
    };
    let mut attempts = Attempts {
        compiler,
        stage,
        runner,
        destination,
        tried: vec![first],
    };
    let (used, result) = attempts.replace_if_unknown(first, result)?;
    let reason = (used != first).then(|| format!("the compiler does not know {first}"));
    match result {
        Compilation::Failed(mut failure) if failure.kind == FailureKind::Errors => {
            if let Some(reason) = reason {
                let note = format!("note: this is compiled with {used}, since {reason}\n");
                failure.log.insert_str(0, &note);
            }
            attempts.try_later_dialects(failure, retry)
        }
        Compilation::Succeeded(output) => {
            if let Some(reason) = reason {
                fs::write(destination.join(RECORD_FILE), used)?;
                fs::write(destination.join(REASON_FILE), reason)?;
            }
            Ok(Compilation::Succeeded(output))
        }
        result => Ok(result),
    }
}

/// The compilations of one program that follow the first.
struct Attempts<'a> {
    compiler: &'a Compiler<'a>,
    stage: &'a Stage,
    runner: &'a mut dyn Runner,
    destination: &'a Path,
    tried: Vec<&'a String>,
}

impl<'a> Attempts<'a> {
    fn run(&mut self, dialect: &'a String) -> io::Result<Compilation> {
        self.tried.push(dialect);
        (self.compiler).run_dialect(Some(dialect), self.stage, self.runner, self.destination)
    }

    /// If `result` shows that the compiler does not know `dialect`, compiles in the first of its
    /// `older_dialects` that the compiler knows. Returns the result that counts, with its dialect.
    fn replace_if_unknown(
        &mut self,
        dialect: &'a String,
        result: Compilation,
    ) -> io::Result<(&'a String, Compilation)> {
        if is_unknown(dialect, &result) {
            let older_dialects = self.compiler.language.older_dialects.get(dialect);
            for older in older_dialects.into_iter().flatten() {
                let result = self.run(older)?;
                if !is_unknown(older, &result) {
                    return Ok((older, result));
                }
            }
        }
        Ok((dialect, result))
    }

    /// Tries the other dialects after the compile error `first`, which stands if none works.
    fn try_later_dialects(&mut self, mut first: Failure, retry: Retry) -> io::Result<Compilation> {
        let mut notes = String::new();
        for dialect in available(self.compiler) {
            let signs = self.compiler.language.dialect_signs.get(dialect);
            let is_suggested = signs.is_some_and(|signs| shows_sign(&first.log, signs));
            let is_unlikely = retry == Retry::Likely && signs.is_some() && !is_suggested;
            if is_unlikely || self.tried.contains(&dialect) {
                continue;
            }
            let result = self.run(dialect)?;
            let (dialect, result) = self.replace_if_unknown(dialect, result)?;
            match result {
                _ if is_unknown(dialect, &result) => {}
                // A compiler that was killed has not shown that the source is wrong.
                Compilation::Failed(Failure { kind, log }) if kind != FailureKind::Killed => {
                    if is_suggested && let Some(error) = from_first_error(&log).next() {
                        notes += &format!("note: {dialect} was tried too, and gives: {error}\n");
                    }
                }
                Compilation::Succeeded(output) => {
                    fs::write(self.destination.join(RECORD_FILE), dialect)?;
                    return Ok(Compilation::Succeeded(output));
                }
                result => return Ok(result),
            }
        }
        first.log.insert_str(0, &notes);
        Ok(Compilation::Failed(first))
    }
}

/// Whether the compiler refused the flag `dialect` itself, and so did not read the source.
fn is_unknown(dialect: &str, result: &Compilation) -> bool {
    let Compilation::Failed(failure) = result else {
        return false;
    };
    from_first_error(&failure.log).next().is_some_and(|line| {
        // GCC may go on to suggest another flag.
        let line = line.split(';').next().unwrap_or(line);
        line.contains(dialect) && UNKNOWN_FLAG_SIGNS.iter().any(|sign| line.contains(sign))
    })
}

/// The dialect that is tried first.
pub fn first<'a>(compiler: &'a Compiler) -> Option<&'a String> {
    available(compiler).next()
}

/// The dialect of the build in the cache entry `entry`.
pub fn used(compiler: &Compiler, entry: &Path) -> Option<String> {
    let recorded = fs::read_to_string(entry.join(RECORD_FILE)).ok();
    recorded.or_else(|| first(compiler).cloned())
}

/// Tells the user the dialect of the build in `entry`, if it is not the first. The note is the first
/// of the two if the source is the reason, and the second if the compiler is.
pub fn describe_choice(compiler: &Compiler, entry: &Path) -> (Option<String>, Option<String>) {
    match (first(compiler), used(compiler, entry)) {
        (Some(first), Some(used)) if used != *first => {
            match fs::read_to_string(entry.join(REASON_FILE)) {
                Ok(reason) => (None, Some(format!("is built with {used}, since {reason}"))),
                Err(_) => (
                    Some(format!("is built with {used}, since {first} fails")),
                    None,
                ),
            }
        }
        _ => (None, None),
    }
}

/// The language's dialects. There are none if its commands have no place for one, and a flag such
/// as `--edition=2018` takes the place of the dialect `--edition=2024`.
fn available<'a>(compiler: &'a Compiler) -> impl Iterator<Item = &'a String> {
    let is_set =
        |dialect: &str| (compiler.flags.iter()).any(|flag| option(flag) == option(dialect));
    let dialects = compiler.language.dialects.iter();
    dialects.filter(move |dialect| compiler.language.uses("{dialect}") && !is_set(dialect))
}

/// The name of the option in a flag: `std` for both `-std=c++17` and `--std=c++17`.
fn option(flag: &str) -> &str {
    let name = flag.split_once('=').map_or(flag, |(name, _)| name);
    name.trim_start_matches('-')
}

/// Whether one of `signs` is in the first error, or in the line after it, which quotes the source.
/// The rest of a log lists declarations from the standard library, which would match by chance.
fn shows_sign(log: &str, signs: &[String]) -> bool {
    let mut lines = from_first_error(log).take(2);
    lines.any(|line| {
        let line = line.replace(['‘', '’'], "'");
        signs.iter().any(|sign| line.contains(sign))
    })
}

fn from_first_error(log: &str) -> impl Iterator<Item = &str> {
    log.lines().skip_while(|line| !line.contains("error:"))
}

#[cfg(test)]
mod tests {
    use super::{Compilation, Failure, FailureKind};

    #[test]
    fn only_a_complaint_about_the_flag_shows_that_a_dialect_is_unknown() {
        for (log, expected) in [
            (
                "g++: error: unrecognized command line option ‘-std=gnu++20’",
                true,
            ),
            (
                "g++: error: unrecognized command-line option '-std=gnu++20'; did you mean",
                true,
            ),
            (
                "error: invalid value 'gnu++20' in '-std=gnu++20'\nnote: use",
                true,
            ),
            (
                "g++: error: unrecognized command-line option '-sdt'; did you mean '-std=gnu++20'?",
                false,
            ),
            (
                "a.cpp:1:1: error: this is only available with -std=gnu++20",
                false,
            ),
        ] {
            let result = Compilation::Failed(Failure {
                kind: FailureKind::Errors,
                log: log.to_owned(),
            });
            assert_eq!(
                super::is_unknown("-std=gnu++20", &result),
                expected,
                "{log}"
            );
        }
    }

    #[test]
    fn a_sign_counts_only_in_the_first_error() {
        let signs = ["'zip'".to_owned(), "concept".to_owned()];
        for (log, expected) in [
            ("a.cpp:1:1: error: ‘zip’ is not a member", true),
            ("a.cpp:1:1: error: no member named 'zip'", true),
            (
                "In main:\na.cpp:1:1: error: expected\n 1 | int concept;",
                true,
            ),
            ("a.cpp:1:1: error: ‘unzip’ was not declared", false),
            ("a.cpp:1:1: warning: unused ‘zip’\nerror: expected", false),
            ("error: no match\n 1 | f();\n   | ^\nnote: concept", false),
            ("", false),
        ] {
            assert_eq!(super::shows_sign(log, &signs), expected, "{log}");
        }
    }
}
