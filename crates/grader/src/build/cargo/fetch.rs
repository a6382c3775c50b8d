//! Fetches the crates that a package depends on into its work folder. This is the only step that
//! runs outside the sandbox, and it runs no code of the package or of those crates.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use toml::Value;

use super::channel::top_folder;
use super::files::{Files, LOCK_FILE};
use super::package::MANIFEST;
use super::work_folder::WorkFolder;
use crate::build::error::{BuildError, BuildResult};
use crate::build::gather::normalize;
use crate::build::toolchain::on_path;
use crate::exec::{Ending, StopReason, trusted};
use crate::model::{Diagnostic, Program, Time};

/// The configuration of the confined build. Its first line records what was fetched.
const CONFIG: &str = "config.toml";

/// Fetches the crates for `files`, unless the last fetch was for the same requirements. `cargo` is
/// the command that builds the package, whose manifest is `manifest`.
pub fn ensure(
    work: &WorkFolder,
    files: &Files,
    cargo: &Program,
    manifest: &Path,
    time_limit: Time,
) -> io::Result<BuildResult<()>> {
    let (config, home) = (work.cargo_home().join(CONFIG), &files.stage.home);
    let record = format!("# {}\n", files.requirements);
    let lock_file = work.path.join(home).join(LOCK_FILE);
    if fs::read_to_string(&config).is_ok_and(|old| old.starts_with(&record)) && lock_file.exists() {
        return Ok(Ok(()));
    }
    forget(work)?;
    // The crates that the user's Cargo has already are enough, if they meet the requirements.
    let mut log = String::new();
    for offline in [Some("--offline"), None] {
        match files.stage.files.get(&home.join(LOCK_FILE)) {
            Some(content) => fs::write(&lock_file, content)?,
            None if lock_file.exists() => fs::remove_file(&lock_file)?,
            None => {}
        }
        let mut command = vendor_command(work, cargo, &work.path.join(home).join(MANIFEST));
        let output = trusted::run(command.args(offline), time_limit.0)?;
        match output.ending {
            Ending::Exited(0) => {
                name_by_content(&work.crates())?;
                fs::write(config, record + &settings(work) + &output.stdout)?;
                return Ok(Ok(()));
            }
            Ending::Stopped(StopReason::Cancelled) => return Ok(Err(BuildError::Interrupted)),
            _ => log = work.with_real_paths(&output.stderr),
        }
    }
    let reason = log.lines().find_map(|line| line.strip_prefix("error: "));
    let message = match reason {
        Some(_) => "Cargo cannot fetch the dependencies of this package",
        None => "Cargo was killed while fetching dependencies, or took longer than --build-limit",
    };
    let help = "check the manifest and the network; a registry mirror must be set in your Cargo home, since the package's .cargo/config.toml is not used";
    let error = Diagnostic::new(message).path(manifest).help(help);
    Ok(Err(BuildError::judge_failure(error, log)))
}

/// Cargo takes two copied crates with one version and one path for the same code, but a crate from
/// Git changes without a new version. So the folder of such a crate gets a hash in its name.
fn name_by_content(crates: &Path) -> io::Result<()> {
    for entry in fs::read_dir(crates).into_iter().flatten() {
        let folder = entry?.path();
        let checksums = fs::read(folder.join(".cargo-checksum.json"))?;
        // Only a crate from a registry has a checksum of its whole package.
        if serde_json::from_slice::<serde_json::Value>(&checksums)?["package"].is_null() {
            let hash = blake3::hash(&checksums).to_hex();
            fs::rename(&folder, folder.with_added_extension(&hash[..16]))?;
        }
    }
    Ok(())
}

/// Removes the fetched crates. Cargo does not replace a copy that exists, even if it is damaged.
pub fn discard(work: &WorkFolder) -> io::Result<()> {
    forget(work)?;
    match fs::remove_dir_all(work.crates()) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(cause),
        _ => Ok(()),
    }
}

/// Makes the next build fetch again.
fn forget(work: &WorkFolder) -> io::Result<()> {
    fs::create_dir_all(work.cargo_home())?;
    fs::write(work.cargo_home().join(CONFIG), "")
}

/// The command that copies the crates, and prints the settings with which Cargo finds the copies.
fn vendor_command(work: &WorkFolder, cargo: &Program, manifest: &Path) -> Command {
    let mut command = Command::new(&cargo.path);
    command.current_dir(top_folder(&work.path));
    if let Some(rustc) = on_path(&cargo.path.with_file_name("rustc").to_string_lossy()) {
        command.env("RUSTC", rustc);
    }
    if let Some(Ok(home)) = env::var_os("CARGO_HOME").map(std::path::absolute) {
        // With `..` in this path, Cargo finds no file in a crate from Git.
        command.env("CARGO_HOME", normalize(&home));
    }
    command.args([
        "vendor",
        "--respect-source-config",
        "--versioned-dirs",
        "--color=never",
    ]);
    command
        .arg("--manifest-path")
        .arg(manifest)
        .arg(work.crates());
    // The user's settings may ask for silence, and then the settings would not be printed.
    command.env("CARGO_TERM_QUIET", "false");
    command
}

/// Makes the compiler's messages, panics and debug information name the user's own files.
fn settings(work: &WorkFolder) -> String {
    let flag = format!("--remap-path-prefix={}=/", work.sources().display());
    format!("build.rustflags = [{}]\n", Value::from(flag))
}
