//! Runs Cargo on the crates of one workspace.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, io, thread};

use cargo_metadata::{DependencyKind, Metadata, Package};
use serde_json::Value;

use super::freshness::{self, Freshness};
use super::output;
use crate::build::error::{BuildError, BuildResult};
use crate::build::large_stack;
use crate::exec::{Ending, RealPath, StopReason, interrupt, trusted};
use crate::model::{Diagnostic, Program, Time, text};

/// The default time limit for one call of Cargo, which may fetch and build many crates.
pub const DEFAULT_TIME_LIMIT: Time = Time::from_millis(600_000);

pub struct Workspace {
    metadata: Metadata,
    time_limit: Time,
    variant: Variant,
}

/// How a build differs from a plain release build. Each variant has a target folder of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Variant {
    pub sanitize: bool,
    pub debug: bool,
}

/// The settings of the release profile for `--debug`. A panic aborts, so that the debugger stops at it.
const DEBUG_PROFILE: [(&str, &str); 5] = [
    ("CARGO_PROFILE_RELEASE_DEBUG", "true"),
    ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0"),
    ("CARGO_PROFILE_RELEASE_LTO", "off"),
    ("CARGO_PROFILE_RELEASE_STRIP", "none"),
    ("CARGO_PROFILE_RELEASE_PANIC", "abort"),
];

/// The binary of one crate.
struct Binary<'a> {
    name: &'a str,
    package: &'a Package,
    /// The crate's folder, as the user named it.
    folder: &'a Path,
    /// The file that records what the binary was last built from.
    record: PathBuf,
}

impl Workspace {
    /// Reads the workspace of the crate in `folder`.
    pub fn read(folder: &Path, time_limit: Time, variant: Variant) -> BuildResult<Self> {
        let mut command = cargo_command(folder);
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        let output = run(command, folder, time_limit)?;
        let mut json: Value = serde_json::from_str(&output.stdout)
            .map_err(|_| output::blame_manifest(folder, output.stderr))?;
        // Cargo accepts `rust-version = "1"`, but `cargo_metadata` does not.
        for package in json["packages"].as_array_mut().into_iter().flatten() {
            package["rust_version"] = Value::Null;
        }
        let mut metadata: Metadata = serde_json::from_value(json).map_err(|cause| {
            Diagnostic::new(format!(
                "cannot read Cargo's description of this crate: {cause}"
            ))
            .path(folder)
        })?;
        if variant.sanitize {
            metadata.target_directory.push("sanitize");
        }
        if variant.debug {
            metadata.target_directory.push("symbols");
        }
        Ok(Self {
            metadata,
            time_limit,
            variant,
        })
    }

    /// The member of the workspace that lies in `folder`.
    pub fn package(&self, folder: &Path) -> Option<&Package> {
        let real = folder.real_path().ok()?;
        self.metadata.packages.iter().find(|package| {
            let own = package
                .manifest_path
                .as_std_path()
                .with_file_name("")
                .real_path();
            own.is_ok_and(|own| own == real)
        })
    }

    /// Builds all the crates in one call. A crate that then has no binary is built again alone,
    /// which shows whose fault the failure is.
    pub fn build(&self, folders: &[&Path]) -> Vec<BuildResult> {
        let records = self.metadata.target_directory.as_std_path().join("grader");
        let binaries = Vec::from_iter(folders.iter().map(|folder| self.binary(folder, &records)));
        let valid = Vec::from_iter(binaries.iter().flatten());
        // Without the lock, another grader could take a build that is not yet recorded for a stale one.
        let _lock = lock(&records);
        if let Err(error) = self.clean_stale(&valid) {
            return vec![Err(error); folders.len()];
        }
        let together = match valid.len() {
            0 | 1 => None,
            _ => self.compile(&valid).ok(),
        };
        let build = |binary: &Binary| {
            let find = |output: &_| output::find_binary(output, binary.package, binary.name);
            let path = match together.as_ref().and_then(find) {
                Some(path) => path,
                None => {
                    let alone = self.compile(&[binary])?;
                    find(&alone)
                        .ok_or_else(|| output::blame(binary.folder, alone, self.time_limit))?
                }
            };
            large_stack::give_to(&path).map_err(|cause| {
                let reason = text::reason(&cause);
                Diagnostic::new(format!("cannot set the size of its stack: {reason}")).path(&path)
            })?;
            // If the record cannot be written, the crate is only built again next time.
            let _ = freshness::record(&binary.record, binary.package, &path);
            Ok(Program::executable(path))
        };
        let binaries = binaries.into_iter();
        binaries.map(|binary| build(&binary?)).collect()
    }

    /// Chooses the binary of the crate in `folder`.
    fn binary<'a>(&'a self, folder: &'a Path, records: &Path) -> BuildResult<Binary<'a>> {
        let invalid = |why| Err(BuildError::compile(why));
        let Some(package) = self.package(folder) else {
            return invalid("its Cargo.toml has no [package]");
        };
        let targets = package.targets.iter().filter(|target| target.is_bin());
        let names = Vec::from_iter(targets.map(|target| target.name.as_str()));
        let name = match (&package.default_run, &names[..]) {
            (Some(default), _) => default,
            (_, [only]) => *only,
            (_, []) => return invalid("the crate has no binary; add src/main.rs"),
            _ if names.contains(&package.name.as_str()) => package.name.as_str(),
            _ => {
                return invalid(
                    "the crate has several binaries; set `default-run` in its Cargo.toml",
                );
            }
        };
        Ok(Binary {
            name,
            package,
            folder,
            record: records.join(format!("{name}.json")),
        })
    }

    /// Makes Cargo drop the builds that may not match the current sources.
    fn clean_stale(&self, binaries: &[&Binary]) -> BuildResult<()> {
        let (mut stale, mut pending) = (BTreeSet::new(), Vec::new());
        for binary in binaries {
            match freshness::check(&binary.record, binary.package) {
                Freshness::Fresh => continue,
                Freshness::CrateChanged => {}
                Freshness::AnythingMayHaveChanged => pending.push(binary.package),
            }
            stale.insert(binary.package.name.as_str());
        }
        while let Some(package) = pending.pop() {
            for dependency in &package.dependencies {
                if dependency.path.is_some()
                    && dependency.kind != DependencyKind::Development
                    && stale.insert(&dependency.name)
                {
                    let mut members = self.metadata.packages.iter();
                    pending.extend(members.find(|member| *member.name == dependency.name));
                }
            }
        }
        if stale.is_empty() {
            return Ok(());
        }
        let mut command = self.release_command("clean");
        command.args(stale.into_iter().flat_map(|name| ["--package", name]));
        let output = run(command, binaries[0].folder, self.time_limit)?;
        match output.ending {
            Ending::Exited(0) => Ok(()),
            _ => Err(output::cargo_failure(binaries[0].folder, output.stderr)),
        }
    }

    fn compile(&self, binaries: &[&Binary]) -> BuildResult<trusted::Output> {
        let mut command = self.release_command("build");
        command.args(["--keep-going", "--message-format=json"]);
        for binary in binaries {
            command.args(["--package", &binary.package.id.repr, "--bin", binary.name]);
        }
        run(command, binaries[0].folder, self.time_limit)
    }

    fn release_command(&self, subcommand: &str) -> Command {
        let mut command = cargo_command(self.metadata.workspace_root.as_ref());
        command.args([subcommand, "--release", "--quiet"]);
        if self.variant != Variant::default() {
            command.env("CARGO_TARGET_DIR", &self.metadata.target_directory);
        }
        if self.variant.sanitize {
            command.env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true");
        }
        if self.variant.debug {
            command.envs(DEBUG_PROFILE);
        }
        command
    }
}

/// Waits for the lock in `folder`, or for an interrupt. The lock is held until the file is dropped.
pub fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    while matches!(file.try_lock(), Err(TryLockError::WouldBlock))
        && interrupt::received().is_none()
    {
        thread::sleep(Duration::from_millis(20));
    }
    Ok(file)
}

fn cargo_command(working_folder: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(working_folder);
    // A relative target folder would otherwise mean a different folder for each workspace.
    if let Some(Ok(target)) = env::var_os("CARGO_TARGET_DIR").map(std::path::absolute) {
        command.env("CARGO_TARGET_DIR", target);
    }
    command
}

/// Runs Cargo on behalf of the crate in `folder`.
fn run(mut command: Command, folder: &Path, time_limit: Time) -> BuildResult<trusted::Output> {
    let output = trusted::run(command.arg("--color=never"), time_limit.0).map_err(|cause| {
        Diagnostic::new(format!("cannot run Cargo: {}", text::reason(&cause)))
            .path(folder)
            .help("install Rust with rustup, and check that the temporary folder is writable")
    })?;
    match output.ending {
        Ending::Stopped(StopReason::Cancelled) => Err(BuildError::Interrupted),
        _ => Ok(output),
    }
}
