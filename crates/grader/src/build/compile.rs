//! One run of a compiler, confined, on a copy of a program's files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

use super::imports::make_names;
use super::stage::{INCLUDE, Stage};
use super::template::Values;
use super::toolchain::Toolchain;
use crate::exec::{Ending, PrefixBuffer, Run, Runner, Stdout, StopReason, interrupt};
use crate::model::{Grants, Language, Limits, Program, Size, Time};

/// The folder for what the compiler makes.
pub const OUT: &str = "out";
/// How the log starts when the compiler did not end by its own choice.
pub const STOPPED: &str = "error: the compiler";
const DEPS: &str = "deps";
const MEMORY: Size = Size::mib(2048);
const FILES: Size = Size::mib(512);
const KEPT_LOG: usize = 16 << 10;

pub struct Compiler<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub grants: Grants,
    pub flags: Vec<String>,
    /// The folder that `{cache}` stands for.
    pub shared: Option<PathBuf>,
    /// It runs with the user's environment.
    pub trusted: bool,
    pub limit: Time,
}

pub enum Compiled {
    Done {
        /// The files outside the copy that it read, as far as it tells.
        outside: Vec<PathBuf>,
        /// The folder that it ran in, which is gone by now.
        ran_in: PathBuf,
    },
    /// With what it said.
    Failed(String),
    /// Something other than us ended it.
    Killed(String),
    Interrupted,
}

impl Compiler<'_> {
    /// What it makes goes to `OUT` in `destination`. If no dialect compiles, the log is the first's.
    pub fn run(
        &self,
        stage: &Stage,
        runner: &mut dyn Runner,
        destination: &Path,
    ) -> io::Result<Compiled> {
        let mut dialects = self.language.dialects.iter();
        let first = self.run_as(dialects.next(), stage, runner, destination)?;
        if matches!(&first, Compiled::Failed(log) if !log.starts_with(STOPPED)) {
            for dialect in dialects {
                if let done @ Compiled::Done { .. } =
                    self.run_as(Some(dialect), stage, runner, destination)?
                {
                    return Ok(done);
                }
            }
        }
        Ok(first)
    }

    fn run_as(
        &self,
        dialect: Option<&String>,
        stage: &Stage,
        runner: &mut dyn Runner,
        destination: &Path,
    ) -> io::Result<Compiled> {
        let folder = runner.folder()?;
        let top = folder.path();
        let given = stage.write_to(top)?;
        fs::create_dir(top.join(OUT))?;
        let program = self.program(dialect, stage, top);
        let limits = Limits {
            cpu: self.limit,
            wall: self.limit,
            memory: MEMORY,
            output: FILES,
        };
        let (mut printed, home) = (PrefixBuffer::new(KEPT_LOG), top.join(&stage.home));
        let cancelled = || interrupt::received().is_some();
        let outcome = runner.run(Run {
            start_in: &home,
            provided_size: given,
            excuse_cpu_wait: true,
            ..Run::new(
                &program,
                &folder,
                limits,
                Stdout::Sink(&mut printed),
                &cancelled,
            )
        })?;

        let said = [printed.bytes(), &outcome.stderr_start].concat();
        let said = String::from_utf8_lossy(&said)
            .replace(&format!("{}/", home.components().as_path().display()), "")
            .replace(&format!("{}/", top.display()), "");
        let stopped = |why: String| Compiled::Failed(format!("{STOPPED} {why}\n{said}"));
        Ok(match outcome.ending {
            Ending::Exited(0) => {
                copy_products(&top.join(OUT), &destination.join(OUT))?;
                Compiled::Done {
                    outside: outside_files(top),
                    ran_in: home.components().collect(),
                }
            }
            Ending::Stopped(StopReason::Cancelled) => Compiled::Interrupted,
            Ending::Stopped(StopReason::Cpu | StopReason::Wall) => stopped(format!(
                "did not finish within {} (--build-limit)",
                self.limit
            )),
            Ending::Stopped(StopReason::Memory | StopReason::Stack) => {
                stopped(format!("needed more than {MEMORY} of memory"))
            }
            Ending::Stopped(StopReason::Output | StopReason::Files) => {
                stopped(format!("wrote more than {FILES}"))
            }
            Ending::Stopped(StopReason::Processes) => {
                stopped("started too many processes".to_owned())
            }
            // SIGKILL and SIGTERM, to it or to the program that it drives.
            Ending::Signalled(9 | 15) => Compiled::Killed(said),
            _ if said.lines().any(|line| {
                !line.starts_with(' ') && line.contains("Killed signal terminated program")
            }) =>
            {
                Compiled::Killed(said)
            }
            Ending::Signalled(signal) => stopped(format!("crashed with signal {signal}")),
            Ending::Exited(code) if said.trim().is_empty() => {
                stopped(format!("exited with code {code}"))
            }
            Ending::Exited(_) => Compiled::Failed(said),
        })
    }

    fn program(&self, dialect: Option<&String>, stage: &Stage, top: &Path) -> Program {
        // No name may pass for an option, or for a file of options.
        let word = |source: &PathBuf| match source.as_os_str().as_encoded_bytes().first() {
            Some(b'-' | b'@') => Path::new(".").join(source),
            _ => source.clone(),
        };
        let values = Values::default()
            .with("{main}", stage.main.iter().map(word))
            .with("{sources}", stage.sources.iter().map(word))
            .with("{out}", [top.join(OUT)])
            .with("{include}", [top.join(INCLUDE)])
            .with("{deps}", [top.join(DEPS)])
            .with("{cache}", &self.shared)
            .with(
                "{dialect}",
                dialect.filter(|word| {
                    !self
                        .flags
                        .iter()
                        .any(|flag| flag.split('=').next() == word.split('=').next())
                }),
            );
        let flags = values.command(&self.flags);
        let values = values.with("{flags}", flags);
        let mut words = values.command(&self.language.compile);
        let first = words.remove(0);

        let mut env: Vec<(OsString, OsString)> =
            vec![("PATH".into(), self.toolchain.search_path())];
        env.extend(
            self.language
                .env
                .iter()
                .map(|(name, value)| (name.into(), values.word(value))),
        );
        if self.trusted {
            let is_ours = |name: &OsString| name == "PATH" || name == "TMPDIR";
            env.extend(env::vars_os().filter(|(name, _)| !is_ours(name)));
        } else {
            env.push(("CARGO_NET_OFFLINE".into(), "true".into()));
        }
        let mut grants = self.grants.clone();
        grants.write.extend(self.shared.clone());
        let installed = self.toolchain.programs.get(&self.language.compile[0]);
        Program {
            arguments: words,
            env,
            grants,
            ..Program::executable(installed.cloned().unwrap_or(first.into()))
        }
    }
}

/// Plain files only: a link would be followed with our rights.
fn copy_products(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy)?;
            // In the sandbox, the compiler could not mark it executable.
            #[cfg(unix)]
            fs::set_permissions(copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
    }
    Ok(())
}

/// A `build` script may write the path of its folder into what it makes. That folder
/// is now `made`, and will be `installed`, so the text files in it get the new path.
pub fn relocate(made: &Path, ran_in: &Path, installed: &Path) -> io::Result<()> {
    let (old, new) = (ran_in.to_string_lossy(), installed.to_string_lossy());
    for entry in WalkDir::new(made) {
        let entry = entry?;
        if entry.file_type().is_file()
            && let Ok(text) = String::from_utf8(fs::read(entry.path())?)
            && text.contains(&*old)
        {
            fs::write(entry.path(), text.replace(&*old, &new))?;
        }
    }
    Ok(())
}

fn outside_files(top: &Path) -> Vec<PathBuf> {
    let deps = top.join(DEPS);
    let is_plain = deps.symlink_metadata().is_ok_and(|file| file.is_file());
    let rules = is_plain
        .then(|| fs::read(deps).ok())
        .flatten()
        .unwrap_or_default();
    let names = make_names(&String::from_utf8_lossy(&rules)).map(PathBuf::from);
    names
        .filter(|file| file.is_absolute() && !file.starts_with(top) && file.is_file())
        .collect()
}
