//! Which compilers and interpreters this machine has.

use std::process::Command;
use std::time::Duration;

use super::cargo;
use crate::exec::{Ending, tool};

pub const INSTALL_RUST: &str = "install Rust with rustup";

/// The language, its command, the argument that prints its version, and how to get it.
const KNOWN: &[(&str, &str, &str, &str)] = &[
    ("Rust", "cargo", "--version", INSTALL_RUST),
    ("C", "cc", "--version", "install gcc or clang"),
    ("C++", "c++", "--version", "install g++ or clang"),
    ("Python", "python3", "--version", "install python3"),
    ("Java", "javac", "-version", "install a JDK"),
    ("JavaScript", "node", "--version", "install Node.js"),
    ("Go", "go", "version", "install Go"),
];

pub struct Toolchain {
    pub language: &'static str,
    /// Its version, or how to install it.
    pub found: Result<String, &'static str>,
}

pub fn survey() -> Vec<Toolchain> {
    let look = |&(language, name, argument, install): &(&'static str, &str, &str, &'static str)| {
        let program = if name == "cargo" {
            cargo::program()
        } else {
            name.into()
        };
        let version = tool::run(Command::new(program).arg(argument), Duration::from_secs(20))
            .ok()
            .filter(|output| output.ending == Ending::Exited(0))
            .and_then(|output| {
                Some(
                    output
                        .stdout
                        .lines()
                        .chain(output.stderr.lines())
                        .next()?
                        .to_owned(),
                )
            });
        Toolchain {
            language,
            found: version.ok_or(install),
        }
    };
    KNOWN.iter().map(look).collect()
}
