//! Builds solution crates with Cargo, in release mode, one call for each workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;

use super::freshness::{self, Stale};
use super::{BuildError, Built, toolchain};
use crate::exec::{Ending, StopReason, interrupt, trusted};
use crate::model::{Diagnostic, Program, Time, text};

/// The compiler says these when the machine, not the source, is at fault.
const MACHINE_FAULTS: &[&str] = &[
    "No space left on device",
    "Disk quota exceeded",
    "Read-only file system",
    "Permission denied (os error",
    "error: linker `",
];

#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
    /// Builds have overflow checks, and a target folder of their own.
    #[serde(skip)]
    checked: bool,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    default_run: Option<String>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

/// A line of `--message-format=json`; each kind has some of these fields.
#[derive(Deserialize)]
struct Event {
    package_id: Option<String>,
    target: Option<Target>,
    executable: Option<PathBuf>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    level: String,
    rendered: Option<String>,
}

/// The binary of one solution.
struct Wanted<'a> {
    folder: &'a Path,
    package: &'a Package,
    binary: &'a str,
}

fn program() -> OsString {
    std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into())
}

pub fn build<'a>(folders: &[&'a Path], limit: Time, checked: bool) -> BTreeMap<&'a Path, Built> {
    let mut built: BTreeMap<&Path, Built> = BTreeMap::new();
    for &folder in folders {
        if built.contains_key(folder) {
            continue;
        }
        match Workspace::read(folder, limit) {
            Ok(mut workspace) => {
                if checked {
                    workspace.checked = true;
                    workspace.target_directory.push("sanitize");
                }
                let members = folders.iter().copied().filter(|&other| {
                    other == folder
                        || !built.contains_key(other) && workspace.package(other).is_some()
                });
                let members: Vec<&Path> = members.collect();
                built.extend(
                    members
                        .iter()
                        .copied()
                        .zip(workspace.build(&members, limit)),
                );
            }
            Err(error) => _ = built.insert(folder, Err(error)),
        }
    }
    refuse_shared_binaries(&mut built);
    built
}

impl Workspace {
    fn read(folder: &Path, limit: Time) -> Result<Self, BuildError> {
        let arguments = ["metadata", "--no-deps", "--format-version=1"];
        let output = cargo(&mut command_in(folder), folder, &arguments, limit)?;
        serde_json::from_str(&output.stdout).map_err(|_| {
            // One broken manifest stops a whole workspace, and most of it is not to blame.
            let own_manifest =
                output.stderr.contains("Cargo.toml") && !output.stderr.contains("workspace");
            match own_manifest {
                true => BuildError::Compile(output.stderr),
                false => tool_failure(folder, output.stderr),
            }
        })
    }

    fn command(&self) -> Command {
        let mut command = command_in(&self.workspace_root);
        if self.checked {
            command
                .env("CARGO_TARGET_DIR", &self.target_directory)
                .env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true");
        }
        command
    }

    fn package(&self, folder: &Path) -> Option<&Package> {
        let real = folder.canonicalize().ok()?;
        self.packages.iter().find(|package| {
            let own = package
                .manifest_path
                .parent()
                .and_then(|own| own.canonicalize().ok());
            own.is_some_and(|own| own == real)
        })
    }

    fn wanted<'a>(&'a self, folder: &'a Path) -> Result<Wanted<'a>, BuildError> {
        let fault = |words: &str| BuildError::Compile(format!("error: {words}\n"));
        let package = self
            .package(folder)
            .ok_or_else(|| fault("its Cargo.toml has no [package]"))?;
        let binaries = package.targets.iter().filter(|target| target.is_binary());
        let binaries: Vec<&str> = binaries.map(|target| target.name.as_str()).collect();
        let binary = match (&package.default_run, &binaries[..]) {
            (Some(default), _) => default,
            (None, [only]) => *only,
            (None, []) => return Err(fault("the crate has no binary; add src/main.rs")),
            (None, _) if binaries.contains(&package.name.as_str()) => &package.name,
            (None, _) => {
                return Err(fault(
                    "the crate has several binaries; set `default-run` in its Cargo.toml",
                ));
            }
        };
        Ok(Wanted {
            folder,
            package,
            binary,
        })
    }

    /// Builds all together. Any that then lacks a binary is built alone, which
    /// tells whose fault it is.
    fn build(&self, folders: &[&Path], limit: Time) -> Vec<Built> {
        let wanted: Vec<_> = folders.iter().map(|folder| self.wanted(folder)).collect();
        let sound: Vec<&Wanted> = wanted.iter().flatten().collect();
        let records = self.target_directory.join("grader");
        let record = |wanted: &Wanted| records.join(format!("{}.json", wanted.binary));
        // Without the lock, another grader could take our half-recorded build for a stale one.
        let lock = fs::create_dir_all(&records).and_then(|()| File::create(records.join("lock")));
        while lock
            .as_ref()
            .is_ok_and(|lock| matches!(lock.try_lock(), Err(TryLockError::WouldBlock)))
            && interrupt::received().is_none()
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        if let Err(error) = self.forget_stale(&sound, record, limit) {
            return vec![Err(error); folders.len()];
        }
        let together = (sound.len() > 1)
            .then(|| self.compile(&sound, limit).ok())
            .flatten();
        let build = |wanted: &Wanted| {
            if let Some(program) = together.as_ref().and_then(|output| wanted.program(output)) {
                return Ok(program);
            }
            let alone = self.compile(&[wanted], limit)?;
            wanted
                .program(&alone)
                .ok_or_else(|| blame(wanted.folder, alone, limit))
        };
        wanted
            .iter()
            .map(|wanted| {
                let wanted = wanted.as_ref().map_err(Clone::clone)?;
                let program = build(wanted)?;
                // With no record, it is only built again next time.
                let _ = freshness::remember(&record(wanted), wanted.real_folder(), &program.path);
                Ok(program)
            })
            .collect()
    }

    /// Has Cargo drop the builds that may not be of the present sources.
    fn forget_stale(
        &self,
        wanted: &[&Wanted],
        record: impl Fn(&Wanted) -> PathBuf,
        limit: Time,
    ) -> Result<(), BuildError> {
        let (mut names, mut pending) = (BTreeSet::new(), Vec::new());
        for wanted in wanted {
            match freshness::check(&record(wanted), wanted.real_folder()) {
                Stale::No => continue,
                Stale::Itself => {}
                Stale::WithDependencies => pending.push(wanted.package),
            }
            names.insert(wanted.package.name.as_str());
        }
        while let Some(package) = pending.pop() {
            let local = package
                .dependencies
                .iter()
                .filter(|other| other.path.is_some() && other.kind.as_deref() != Some("dev"));
            for dependency in local.filter(|other| names.insert(&other.name)) {
                pending.extend(
                    self.packages
                        .iter()
                        .find(|member| member.name == dependency.name),
                );
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        let packages = names.into_iter().flat_map(|name| ["--package", name]);
        let arguments: Vec<&str> = ["clean", "--release", "--quiet"]
            .into_iter()
            .chain(packages)
            .collect();
        let output = cargo(&mut self.command(), wanted[0].folder, &arguments, limit)?;
        match output.ending {
            Ending::Exited(0) => Ok(()),
            _ => Err(tool_failure(wanted[0].folder, output.stderr)),
        }
    }

    fn compile(&self, wanted: &[&Wanted], limit: Time) -> Result<trusted::Output, BuildError> {
        let mut arguments = vec![
            "build",
            "--release",
            "--keep-going",
            "--quiet",
            "--message-format=json",
        ];
        for wanted in wanted {
            arguments.extend(["--package", &wanted.package.id, "--bin", wanted.binary]);
        }
        cargo(&mut self.command(), wanted[0].folder, &arguments, limit)
    }
}

impl Target {
    fn is_binary(&self) -> bool {
        self.kind.iter().any(|kind| kind == "bin")
    }
}

impl Wanted<'_> {
    /// Its folder as Cargo spells it.
    fn real_folder(&self) -> &Path {
        self.package.manifest_path.parent().unwrap_or(self.folder)
    }

    /// Only Cargo's word counts: a file left in `target` may be from older source.
    fn program(&self, output: &trusted::Output) -> Option<Program> {
        let path = events(output).find_map(|event| {
            let target = event.target?;
            let ours = event.package_id? == self.package.id
                && target.is_binary()
                && target.name == self.binary;
            event.executable.filter(|_| ours)
        })?;
        Some(Program::executable(path))
    }
}

fn events(output: &trusted::Output) -> impl Iterator<Item = Event> {
    output
        .stdout
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
}

fn command_in(place: &Path) -> Command {
    let mut command = Command::new(program());
    command.current_dir(place);
    // A relative path would otherwise mean another folder for each workspace.
    if let Some(Ok(target)) = std::env::var_os("CARGO_TARGET_DIR").map(std::path::absolute) {
        command.env("CARGO_TARGET_DIR", target);
    }
    command
}

/// Runs Cargo for the crate in `folder`.
fn cargo(
    command: &mut Command,
    folder: &Path,
    arguments: &[&str],
    limit: Time,
) -> Result<trusted::Output, BuildError> {
    match trusted::run(command.args(arguments).arg("--color=never"), limit.0) {
        Ok(output) if output.ending == Ending::Stopped(StopReason::Cancelled) => {
            Err(BuildError::Interrupted)
        }
        Ok(output) => Ok(output),
        Err(cause) => Err(BuildError::JudgeFailure {
            error: Diagnostic::new(format!("cannot run Cargo: {}", text::reason(&cause)))
                .path(folder)
                .help(format!(
                    "{}, and check that the temporary folder is writable",
                    toolchain::INSTALL_RUST
                )),
            log: None,
        }),
    }
}

/// Why a crate that was built alone has no binary.
fn blame(folder: &Path, output: trusted::Output, limit: Time) -> BuildError {
    if output.ending == Ending::Stopped(StopReason::Wall) {
        return BuildError::Compile(format!(
            "error: the build did not finish within {limit} (--build-limit)\n"
        ));
    }
    let errors: String = events(&output)
        .filter_map(|event| event.message)
        .filter(|message| message.level.starts_with("error"))
        .filter_map(|message| message.rendered)
        .collect();
    let build_script = output.stderr.contains("failed to run custom build command");
    let source_failed = !errors.is_empty() || build_script;
    let log = if errors.is_empty() {
        output.stderr
    } else {
        errors
    };
    // Quoted source is indented or numbered, so it cannot pose as the compiler.
    let own_words = |line: &&str| line.starts_with("error") || line.starts_with("  = note:");
    let mut said = log.lines().filter(own_words);
    if source_failed && !said.any(|line| MACHINE_FAULTS.iter().any(|fault| line.contains(fault))) {
        BuildError::Compile(log)
    } else {
        tool_failure(folder, log)
    }
}

fn tool_failure(folder: &Path, log: String) -> BuildError {
    let first = log.lines().find_map(|line| line.strip_prefix("error: "));
    let error = Diagnostic::new(format!(
        "Cargo failed: {}",
        first.unwrap_or("it was killed, or passed --build-limit")
    ));
    BuildError::JudgeFailure {
        error: error
            .path(folder)
            .help("run `cargo build --release` there to see the cause"),
        log: Some(log),
    }
}

/// Two crates that write one file would both be graded as the later one.
fn refuse_shared_binaries(built: &mut BTreeMap<&Path, Built>) {
    let mut writers: BTreeMap<PathBuf, Vec<&Path>> = BTreeMap::new();
    for (&folder, result) in built.iter() {
        if let Ok(program) = result {
            writers
                .entry(program.path.clone())
                .or_default()
                .push(folder);
        }
    }
    for (binary, folders) in writers {
        let real = |folder: &Path| folder.canonicalize().ok();
        if folders
            .iter()
            .all(|folder| real(folder) == real(folders[0]))
        {
            continue;
        }
        let name = text::name(binary.file_name().unwrap_or_default());
        for folder in folders {
            let error =
                Diagnostic::new(format!("another solution's binary is also called `{name}`"))
                    .path(folder.join("Cargo.toml"))
                    .help("give each crate and its binary a name of their own");
            built.insert(folder, Err(BuildError::JudgeFailure { error, log: None }));
        }
    }
}
