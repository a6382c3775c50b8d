//! Starts a script by its `#!` line, which Windows does not read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Linux reads no more of the line than this.
const MAX_LINE: u64 = 256;

/// A command that starts `program`. A script gets the interpreter of the same name on the `PATH`,
/// so that `#!/bin/sh` finds the shell of Git for Windows.
pub fn command(program: &Path) -> io::Result<Command> {
    let line = first_line(program).unwrap_or_default();
    let Some((name, arguments)) = interpreter(&line) else {
        return Ok(Command::new(program));
    };
    let Some(found) = find(name) else {
        return Err(io::Error::other(format!(
            "its #! line names {}, which is not on the PATH (Git Bash has sh and bash)",
            crate::model::text::printable(name)
        )));
    };
    let mut command = Command::new(found);
    command.args(arguments).arg(program);
    Ok(command)
}

fn first_line(program: &Path) -> io::Result<String> {
    let mut line = String::new();
    BufReader::new(File::open(program)?.take(MAX_LINE)).read_line(&mut line)?;
    Ok(line)
}

/// The name of the program in a `#!` line, and its arguments.
fn interpreter(line: &str) -> Option<(&str, Vec<&str>)> {
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    let name = match words.next()?.rsplit('/').next()? {
        "env" => words.find(|word| !word.starts_with('-'))?,
        name => name,
    };
    Some((name, words.collect()))
}

/// Passes over Windows's own `bash.exe`, which starts a Linux machine, and the Store's stubs.
fn find(name: &str) -> Option<PathBuf> {
    let is_stub = |path: &PathBuf| {
        let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
        folder.eq_ignore_ascii_case("System32") || folder.eq_ignore_ascii_case("WindowsApps")
    };
    which::which_all(name).ok()?.find(|path| !is_stub(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_interpreter_s_name_counts() {
        for (line, wanted) in [
            ("#!/bin/sh\r\n", Some(("sh", vec![]))),
            ("#! /bin/bash -eu\n", Some(("bash", vec!["-eu"]))),
            ("#!/usr/bin/env -S perl -w", Some(("perl", vec!["-w"]))),
            ("#!/usr/bin/env\n", None),
            ("#include <stdio.h>\n", None),
        ] {
            assert_eq!(interpreter(line), wanted, "{line}");
        }
    }
}
