//! Building the programs that a benchmark runs. Sources are named from the root
//! of the workspace, and each function returns the executable.

use std::env::{self, consts::EXE_EXTENSION};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, process};

pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The folder that holds this program.
pub fn target() -> Result<PathBuf> {
    let this_program = env::current_exe()?;
    Ok(this_program
        .ancestors()
        .nth(2)
        .ok_or("cannot find Cargo's target folder")?
        .to_owned())
}

/// Builds a crate in release mode.
pub fn workspace_crate(name: &str) -> Result<PathBuf> {
    let target = target()?;
    let mut cargo = tool(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--package", name]);
    process::run(cargo.arg("--target-dir").arg(&target))?;
    Ok(target
        .join("release")
        .join(name)
        .with_extension(EXE_EXTENSION))
}

/// Builds a single Rust file into `folder`.
pub fn rust_file(source: &str, folder: &Path) -> Result<PathBuf> {
    single_file(
        tool("rustc").args(["--edition", "2024", "-O"]),
        source,
        folder,
    )
}

/// Builds a single C or C++ file into `folder`.
pub fn cpp_file(source: &str, folder: &Path) -> Result<PathBuf> {
    let compiler = if source.ends_with(".c") { "gcc" } else { "g++" };
    single_file(tool(compiler).arg("-O2"), source, folder)
}

fn single_file(compiler: &mut Command, source: &str, folder: &Path) -> Result<PathBuf> {
    let name = Path::new(source)
        .file_name()
        .ok_or("a source needs a name")?;
    let executable = folder.join(name).with_extension(EXE_EXTENSION);
    process::run(compiler.arg(source).arg("-o").arg(&executable))?;
    Ok(executable)
}

fn tool(program: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(WORKSPACE);
    command
}
