//! Decides whether a failed compilation is the fault of the source or of the toolchain.

use std::io;
use std::path::Path;

use super::compile::{Compilation, Compiler, Failure, FailureKind};
use super::dialects::{self, Retry};
use super::error::BuildError;
use super::stage::Stage;
use crate::exec::Runner;
use crate::model::Diagnostic;

/// What Cargo prints when the sandbox keeps it from the network, or from starting a program.
const SANDBOX_SIGNS: &[&str] = &["offline", "could not execute process"];
const SANDBOX_NOTE: &str =
    "note: this was built in the sandbox, with no network; if you trust it, use --sandbox off\n";

/// How GCC and Clang end the line about a header that they cannot open.
const MISSING_HEADER_SIGNS: &[&str] = &[
    "No such file or directory",
    "Permission denied",
    "file not found",
];
const MISSING_HEADER_NOTE: &str = "note: if the missing header is part of a library, add the library's folder to `include_dirs` (--include-dir)\n";

/// The usual slips of beginners in C and C++: how GCC and Clang report each, and what to do.
const SLIPS: &[(&[&str], &str)] = &[
    (
        &["conio.h: No such file", "'conio.h' file not found"],
        "conio.h exists only on Windows; remove that #include, and the calls to getch() and clrscr()",
    ),
    (
        &["indows.h: No such file", "indows.h' file not found"],
        "windows.h exists only on Windows; remove that #include, and use only the standard library",
    ),
    (
        &[
            "reference to 'getch'",
            "reference to '_getch'",
            "getch' was not declared",
            "undeclared identifier 'getch'",
            "undeclared function 'getch'",
        ],
        "getch() is not standard, and nobody is there to press a key; remove it",
    ),
    (
        &["main' must return 'int'"],
        "write `int main()`, since `void main` is not standard",
    ),
];

/// The source is blamed only if the compiler can build the language's probe, which is its simplest
/// valid program. The probe is built into `scratch`.
pub fn assign(
    failure: Failure,
    compiler: &Compiler,
    stage: &Stage,
    runner: &mut dyn Runner,
    scratch: &Path,
) -> io::Result<BuildError> {
    if failure.kind == FailureKind::Killed {
        let error = Diagnostic::new("the compiler was killed")
            .help("the system may be out of memory; try a smaller -j");
        return Ok(BuildError::judge_failure(error, failure.log));
    }
    let language = compiler.language;
    // Under a short time limit the probe could time out too, although the toolchain works.
    if failure.kind != FailureKind::TimedOut
        && let Some((probe, extension)) = language.probe.as_ref().zip(language.extensions.first())
    {
        let probe = Stage::single_file(Path::new("Main").with_extension(extension), probe);
        match dialects::compile(compiler, Retry::Likely, None, &probe, runner, scratch)? {
            Compilation::Succeeded(_) => {}
            Compilation::Interrupted => return Ok(BuildError::Interrupted),
            Compilation::Failed(failure) => return Ok(broken_toolchain(&language.name, failure)),
        }
    }
    Ok(BuildError::Compile(add_notes(failure.log, compiler, stage)))
}

fn broken_toolchain(name: &str, failure: Failure) -> BuildError {
    let message = format!("the toolchain for `{name}` cannot build even an empty program");
    let help = format!(
        "check its installation and the flags under [languages.{name}]; if it needs files that the sandbox hides, list them there in `reads`"
    );
    BuildError::judge_failure(Diagnostic::new(message).help(help), failure.log)
}

/// Starts the log with a note about a usual slip, or about something that was kept from the compiler.
fn add_notes(mut log: String, compiler: &Compiler, stage: &Stage) -> String {
    let plain = log.replace(['‘', '’', '`'], "'");
    let slips = SLIPS
        .iter()
        .filter(|(signs, _)| signs.iter().any(|sign| plain.contains(sign)));
    let slips = String::from_iter(slips.map(|(_, note)| format!("note: {note}\n")));
    if !slips.is_empty() && !compiler.language.headers.is_empty() {
        log.insert_str(0, &slips);
    } else if let Some(name) = stage.withheld.iter().find(|name| log.contains(*name)) {
        log = format!(
            "note: {name} is kept from the compiler, which sees only the program's own code; to use a library, add its folder to `include_dirs` (--include-dir)\n{log}"
        );
    } else if !compiler.language.headers.is_empty() && log.lines().any(reports_missing_header) {
        log.insert_str(0, MISSING_HEADER_NOTE);
    }
    let is_confined_project = compiler.language.manifest.is_some() && !compiler.trusted;
    if is_confined_project && SANDBOX_SIGNS.iter().any(|sign| log.contains(sign)) {
        log.insert_str(0, SANDBOX_NOTE);
    }
    log
}

fn reports_missing_header(line: &str) -> bool {
    line.contains("fatal error: ") && MISSING_HEADER_SIGNS.iter().any(|sign| line.ends_with(sign))
}
