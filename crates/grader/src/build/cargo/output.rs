//! Reads what Cargo printed: where a binary is, or whose fault it is that there is none.

use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Message, Package};

use crate::build::error::BuildError;
use crate::exec::trusted::Output;
use crate::exec::{Ending, StopReason};
use crate::model::{Diagnostic, Time};

/// What the compiler says when the machine is at fault, and not the source.
const MACHINE_FAULTS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Read-only file system",
    "Permission denied (os error",
    "error: linker `",
];

fn messages(output: &Output) -> impl Iterator<Item = Message> {
    output.stdout.lines().flat_map(serde_json::from_str)
}

/// The path of the binary `name`, if Cargo says that it built it. A file that merely exists in the
/// target folder may have been built from older sources.
pub fn find_binary(output: &Output, package: &Package, name: &str) -> Option<PathBuf> {
    messages(output).find_map(|message| match message {
        Message::CompilerArtifact(built)
            if built.package_id == package.id
                && built.target.is_bin()
                && built.target.name == name =>
        {
            built.executable.map(PathBuf::from)
        }
        _ => None,
    })
}

/// The path of the last binary that Cargo says it built.
pub fn last_binary(output: &Output) -> Option<PathBuf> {
    let binaries = messages(output).filter_map(|message| match message {
        Message::CompilerArtifact(built) if built.target.is_bin() => built.executable,
        _ => None,
    });
    binaries.last().map(PathBuf::from)
}

/// Why `cargo metadata` failed. One broken manifest stops a whole workspace, so the crate in
/// `folder` is blamed only if no workspace is involved.
pub fn blame_manifest(folder: &Path, log: String) -> BuildError {
    if log.contains("Cargo.toml") && !log.contains("workspace") {
        BuildError::Compile(log)
    } else {
        cargo_failure(folder, log)
    }
}

/// Why a crate that was built alone has no binary.
pub fn blame(folder: &Path, output: Output, time_limit: Time) -> BuildError {
    if output.ending == Ending::Stopped(StopReason::Wall) {
        let message = format!("the build did not finish within {time_limit} (--build-limit)");
        return BuildError::compile(&message);
    }
    let mut log = String::new();
    for message in messages(&output) {
        if let Message::CompilerMessage(compiler) = message
            && let DiagnosticLevel::Error | DiagnosticLevel::Ice = compiler.message.level
        {
            log.extend(compiler.message.rendered);
        }
    }
    let source_failed =
        !log.is_empty() || output.stderr.contains("failed to run custom build command");
    if log.is_empty() {
        log = output.stderr;
    }
    if source_failed && !log.lines().any(reports_machine_fault) {
        BuildError::Compile(log)
    } else {
        cargo_failure(folder, log)
    }
}

/// Quoted source lines are indented or numbered, so they cannot pose as the compiler's own words.
fn reports_machine_fault(line: &str) -> bool {
    (line.starts_with("error") || line.starts_with("  = note:"))
        && MACHINE_FAULTS.iter().any(|fault| line.contains(fault))
}

/// A failure of Cargo itself, for which the crate in `folder` is not blamed.
pub fn cargo_failure(folder: &Path, log: String) -> BuildError {
    let reason = log.lines().find_map(|line| line.strip_prefix("error: "));
    let reason = reason.unwrap_or("it was killed, or took longer than --build-limit");
    let error = Diagnostic::new(format!("Cargo failed: {reason}"))
        .path(folder)
        .help("run `cargo build --release` there to see the cause");
    BuildError::judge_failure(error, log)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_compilers_own_words_can_report_a_machine_fault() {
        for (line, expected) in [
            ("error: linker `cc` not found", true),
            ("  = note: ld: No space left on device", true),
            ("3 |     let x: u8 = \"No space left on device\";", false),
            ("error[E0308]: mismatched types", false),
        ] {
            assert_eq!(super::reports_machine_fault(line), expected, "{line}");
        }
    }
}
