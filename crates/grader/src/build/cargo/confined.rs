//! Runs `cargo build` in the sandbox, offline, on the copy in a work folder.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

use super::binary::Binary;
use super::channel::top_folder;
use super::output;
use super::package::{MANIFEST, strings};
use super::work_folder::{WorkFolder, files_under};
use crate::build::error::{BuildError, BuildResult};
use crate::build::stage::Stage;
use crate::exec::{Ending, RealPath, Run, Runner, Stdout, StopReason, interrupt, trusted};
use crate::model::{Diagnostic, Limits, Program, Size, Time, text};

const MAX_JOBS: usize = 4;
const MAX_MEMORY: Size = Size::mib(4096);
const MAX_FILE_SIZE: Size = Size::mib(512);
/// The most times that Cargo is started again because a build script could not be executed.
const MAX_RESTARTS: usize = 100;

pub struct Build<'a> {
    pub binary: &'a Binary,
    pub stage: &'a Stage,
    pub work: &'a WorkFolder,
    /// The target folder, which is the only place in `work` that the build may write to.
    pub target: PathBuf,
    pub time_limit: Time,
}

impl Build<'_> {
    /// Returns the path of the binary in the target folder. `cargo` is `cargo build` with the
    /// user's flags.
    pub fn run(&self, cargo: Program, runner: &mut dyn Runner) -> io::Result<BuildResult<PathBuf>> {
        fs::create_dir_all(&self.target)?;
        let cargo = self.complete(cargo);
        let mut output = self.run_once(&cargo, runner)?;
        for _ in 0..MAX_RESTARTS {
            if output.ending != Ending::Exited(101) || !allow_build_scripts(&self.target)? {
                break;
            }
            output = self.run_once(&cargo, runner)?;
        }
        // A link would be followed with the grader's rights.
        let built = output::last_binary(&output).and_then(|path| path.real_path().ok());
        let target = self.target.real_path()?;
        Ok(
            match built.filter(|path| path.starts_with(target) && path.is_file()) {
                Some(path) if output.ending == Ending::Exited(0) => Ok(path),
                _ => Err(self.blame(output)),
            },
        )
    }

    /// Adds the arguments, the variables and the rights that this build needs.
    fn complete(&self, mut cargo: Program) -> Program {
        let (work, arguments) = (self.work, &mut cargo.arguments);
        // The language's flags are written for `cargo install`, which has the opposite default.
        let chooses_profile = arguments
            .iter()
            .any(|word| word == "--debug" || word.as_encoded_bytes().starts_with(b"--profile"));
        arguments.retain(|word| word != "--debug");
        if !chooses_profile {
            arguments.push("--release".into());
        }
        let jobs = thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(MAX_JOBS);
        arguments.extend(["--quiet", "--color=never", "--message-format=json"].map(Into::into));
        let features = strings(self.binary.target.settings.get("required-features"));
        arguments.extend(features.map(|feature| format!("--features={feature}").into()));
        let manifest = work.path.join(&self.stage.home).join(MANIFEST);
        arguments.extend(["--manifest-path".into(), manifest.into()]);
        arguments.extend(["--target-dir".into(), self.target.clone().into()]);
        let variables = &mut cargo.env;
        // Under its usual name, this variable would replace the other flags, such as those of `-D`.
        for (name, _) in variables.iter_mut().filter(|(name, _)| name == "RUSTFLAGS") {
            *name = "CARGO_BUILD_RUSTFLAGS".into();
        }
        variables.push(("CARGO_BUILD_JOBS".into(), jobs.to_string().into()));
        variables.push(("CARGO_HOME".into(), work.cargo_home().into()));
        cargo
            .grants
            .read
            .extend([work.sources(), work.crates(), work.cargo_home()]);
        cargo.grants.write.push(self.target.clone());
        cargo
    }

    fn run_once(&self, cargo: &Program, runner: &mut dyn Runner) -> io::Result<trusted::Output> {
        let folder = runner.folder()?;
        let limits = Limits {
            cpu: Time(self.time_limit.0 * MAX_JOBS as u32),
            wall: self.time_limit,
            memory: MAX_MEMORY,
            output: MAX_FILE_SIZE,
        };
        let mut stdout = Vec::new();
        let cancelled = || interrupt::received().is_some();
        let outcome = runner.run(Run {
            start_in: top_folder(&self.work.path),
            ..Run::new(
                cargo,
                &folder,
                limits,
                Stdout::Sink(&mut stdout),
                &cancelled,
            )
        })?;
        Ok(trusted::Output {
            ending: outcome.ending,
            stdout: String::from_utf8_lossy(&stdout).into_owned(),
            stderr: self.work.with_real_paths(&outcome.stderr_text()),
        })
    }

    fn blame(&self, output: trusted::Output) -> BuildError {
        let folder = &self.binary.package.folder;
        match output.ending {
            Ending::Stopped(StopReason::Cancelled) => return BuildError::Interrupted,
            Ending::Stopped(StopReason::Wall) | Ending::Exited(_) | Ending::Signalled(_) => {}
            Ending::Stopped(_) => {
                let error = Diagnostic::new("the build needed more than the sandbox allows");
                let help = format!(
                    "it may use {MAX_MEMORY} of memory, and write files of {MAX_FILE_SIZE}"
                );
                return error.path(folder).help(help).into();
            }
        }
        match output::blame(folder, output, self.time_limit) {
            BuildError::Compile(log) => {
                let mut withheld = self.stage.withheld.iter();
                let note = withheld.find(|name| log.contains(*name)).map(|name| {
                    format!("note: {name} is kept from the build, which sees no test data, no other program, and only Rust sources outside the package\n")
                });
                BuildError::Compile(note.unwrap_or_default() + &self.work.with_real_paths(&log))
            }
            BuildError::JudgeFailure { error, log } => {
                let help = "if `cargo build --release` works there, note that this build is offline, ignores .cargo/config.toml, and reads a copy of the package, which absolute paths do not lead to";
                let error = error.help(help);
                BuildError::JudgeFailure { error, log }
            }
            BuildError::Interrupted => BuildError::Interrupted,
        }
    }
}

/// Marks the build scripts in `target` as executable, and returns whether any was not. GNU ld sets
/// that mark only after it has written a file, and the sandbox does not let it.
#[cfg(unix)]
fn allow_build_scripts(target: &Path) -> io::Result<bool> {
    use std::os::unix::fs::PermissionsExt;
    let mut found = false;
    for file in files_under(target) {
        if text::file_name(&file).starts_with("build-script-")
            && file.metadata()?.permissions().mode() & 0o100 == 0
        {
            fs::set_permissions(file, fs::Permissions::from_mode(0o755))?;
            found = true;
        }
    }
    Ok(found)
}

#[cfg(not(unix))]
fn allow_build_scripts(_target: &Path) -> io::Result<bool> {
    Ok(false)
}
