//! Runs a compiler in the sandbox, on a copy of a program's files.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::{env, fs, io, slice};

use walkdir::WalkDir;

use super::code_page;
use super::imports::split_make_rule;
use super::options::{Options, Role};
use super::placeholders::Placeholders;
use super::stage::{INCLUDE, Stage};
use super::toolchain::Toolchain;
use super::{include_dirs, large_stack, system_variables};
use crate::exec::{Ending, PrefixBuffer, Run, Runner, Stdout, StopReason, interrupt};
use crate::model::{
    Code, Diagnostic, Grants, Language, Limits, Program, SandboxMode, Size, Time, text,
};

/// The folder for the compiler's output.
pub const OUT: &str = "out";
/// The file in which the compiler lists the files that it read.
const DEPS: &str = "deps";
const DEFAULT_TIME_LIMIT: Time = Time::from_millis(60_000);
const MAX_MEMORY: Size = Size::mib(2048);
const MAX_WRITTEN: Size = Size::mib(512);
const MAX_LOG_BYTES: usize = 16 << 10;

/// A language's toolchain, set up for one program.
#[derive(Clone)]
pub struct Compiler<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub flags: Vec<String>,
    /// The words for `-D`. They are also among `flags`, unless the language places them itself.
    pub defines: Vec<String>,
    /// The words that `-U` takes out of the language's commands.
    pub undefined: Vec<String>,
    pub sanitize: bool,
    /// The build runs the program's own code under `--sandbox off`, so it gets the user's environment.
    pub trusted: bool,
    grants: Grants,
    /// The folder that `{cache}` stands for.
    cache_folder: Option<PathBuf>,
    time_limit: Time,
}

pub enum Compilation {
    Succeeded(Output),
    Failed(Failure),
    Interrupted,
}

pub struct Output {
    /// The files outside the copy that the compiler says it read.
    pub system_files: Vec<PathBuf>,
    /// The compiler's working folder, which has been removed since.
    pub ran_in: PathBuf,
    /// What the compiler printed, such as warnings.
    pub log: String,
}

pub struct Failure {
    pub kind: FailureKind,
    pub log: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// The compiler printed errors and exited.
    Errors,
    TimedOut,
    /// The compiler crashed, exceeded a limit other than time, or failed without a message.
    Aborted,
    /// Something other than the grader killed the compiler.
    Killed,
}

impl<'a> Compiler<'a> {
    pub fn new(
        code: &Code,
        language: &'a Language,
        toolchain: &'a Toolchain,
        role: Role,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let trusted = language.runs_code && options.sandbox_status.sandbox == SandboxMode::Off;
        if language.runs_code && !trusted && !options.sandbox_status.allows_code_in_builds() {
            let message = "building this would run its code, and this system has no sandbox for it";
            let error = Diagnostic::new(message).path(&code.path);
            return Err(error.help("if you trust it, use --sandbox off"));
        }
        let mut cache_folder = None;
        if language.uses("{cache}") {
            let key = blake3::hash(language.name.as_bytes());
            cache_folder = Some(options.cache.shared_folder(&key).map_err(|cause| {
                let reason = text::reason(&cause);
                Diagnostic::new(format!("cannot write to the cache: {reason}"))
            })?);
        }
        let sanitize = options.sanitizes(role);
        let mut flags = include_dirs::flags(language, options.trust_of(role), options);
        flags.extend_from_slice(&code.packaging.flags);
        if sanitize {
            flags.extend_from_slice(&language.sanitize_flags);
        }
        if options.debugs(role) {
            flags.extend_from_slice(&language.debug_flags);
        }
        let macros = options.macros_of(role);
        let undefined =
            Vec::from_iter(macros.undefined.iter().flat_map(|name| name.word(language)));
        let defines = Vec::from_iter(
            macros
                .defined
                .iter()
                .flat_map(|define| define.word(language)),
        );
        flags.retain(|flag| !undefined.contains(flag));
        if !language.defines_stand_apart {
            flags.extend_from_slice(&defines);
        }
        let promised = Time(code.packaging.build_time.unwrap_or_default());
        Ok(Self {
            language,
            toolchain,
            flags,
            defines,
            undefined,
            sanitize,
            trusted,
            grants: options.hidden_paths.grant(toolchain.reads.clone()),
            cache_folder,
            time_limit: options.limit.unwrap_or(DEFAULT_TIME_LIMIT.max(promised)),
        })
    }

    /// The same compiler with more flags, and with more folders that it may read.
    pub fn with(&self, flags: &[&str], folders: &[PathBuf]) -> Self {
        let mut compiler = self.clone();
        compiler.flags.extend(flags.iter().map(|&flag| flag.into()));
        compiler.grants.read.extend_from_slice(folders);
        compiler
    }

    /// The same compiler without a short `--build-limit`, which is meant for the user's programs.
    pub fn unhurried(mut self) -> Self {
        self.time_limit = self.time_limit.max(DEFAULT_TIME_LIMIT);
        self
    }

    /// Compiles `stage` into the folder `OUT` of `destination`.
    pub fn run_dialect(
        &self,
        dialect: Option<&String>,
        stage: &Stage,
        runner: &mut dyn Runner,
        destination: &Path,
    ) -> io::Result<Compilation> {
        let folder = runner.folder()?;
        let top = folder.path();
        let provided_size = stage.write_to(top)?;
        fs::create_dir(top.join(OUT))?;
        let home: PathBuf = top.join(&stage.home).components().collect();
        code_page::copy_sources(self.language, stage, &home)?;
        let program = self.compile_command(dialect, stage, top);
        let start_in: PathBuf = home.join(&stage.compile_in).components().collect();
        let limits = Limits {
            cpu: self.time_limit,
            wall: self.time_limit,
            memory: MAX_MEMORY,
            output: MAX_WRITTEN,
        };
        let mut stdout = PrefixBuffer::new(MAX_LOG_BYTES);
        let sink = Stdout::Sink(&mut stdout);
        let cancelled = || interrupt::received().is_some();
        let outcome = runner.run(Run {
            start_in: &start_in,
            provided_size,
            excuse_cpu_wait: true,
            ..Run::new(&program, &folder, limits, sink, &cancelled)
        })?;
        let log = String::from_utf8_lossy(&[stdout.bytes(), &outcome.stderr_start].concat())
            .replace(&format!("{}{MAIN_SEPARATOR}", home.display()), "")
            .replace(&format!("{}{MAIN_SEPARATOR}", top.display()), "");
        let log = code_page::with_real_names(self.language, stage, log);
        if outcome.ending == Ending::Exited(0) {
            copy_output(&top.join(OUT), &destination.join(OUT))?;
            return Ok(Compilation::Succeeded(Output {
                system_files: system_files(top),
                ran_in: home,
                log,
            }));
        }
        Ok(classify_failure(outcome.ending, log, self.time_limit))
    }

    /// The command that compiles the copy of `stage` in the folder `top`.
    pub fn compile_command(&self, dialect: Option<&String>, stage: &Stage, top: &Path) -> Program {
        // A file's name must not be mistaken for an option, or for a file of options.
        let argument = |source: &PathBuf| {
            let source = source.strip_prefix(&stage.compile_in).unwrap_or(source);
            match source.as_os_str().as_encoded_bytes().first() {
                Some(b'-' | b'@') => Path::new(".").join(source),
                _ => source.to_owned(),
            }
        };
        let mut values = Placeholders::default();
        values.set("{main}", stage.main().map(argument));
        let aliased = |source: &PathBuf| {
            argument(
                code_page::alias(self.language, source)
                    .as_ref()
                    .unwrap_or(source),
            )
        };
        match &stage.package {
            Some(package) => values.set("{sources}", [package]),
            None => values.set("{sources}", stage.sources.iter().map(aliased)),
        }
        values.set("{out}", [top.join(OUT)]);
        values.set("{include}", [top.join(INCLUDE)]);
        values.set("{deps}", [top.join(DEPS)]);
        values.set("{cache}", &self.cache_folder);
        values.set("{toolchain}", [&self.toolchain.folder]);
        values.set("{defines}", &self.defines);
        values.set("{dialect}", dialect);
        let mut flags = self.filled_flags(&values);
        flags.extend(stage.flags.iter().map(OsString::from));
        values.set("{flags}", flags);

        let mut words = self.language.compile.clone();
        if self.sanitize
            && let Some((first, other)) = words
                .first_mut()
                .zip(self.language.sanitize_compiler.as_ref())
        {
            first.clone_from(other);
        }
        let mut program = self.command(&words, &values);
        program.grants.write.extend(self.cache_folder.clone());
        let variables = &mut program.env;
        variables.insert(0, ("PATH".into(), self.toolchain.search_path()));
        variables.splice(..0, system_variables::for_build_in(top));
        if self.trusted {
            let is_set_by_grader = |name: &OsString| name == "PATH" || name == "TMPDIR";
            variables.extend(env::vars_os().filter(|(name, _)| !is_set_by_grader(name)));
        } else {
            variables.push(("CARGO_NET_OFFLINE".into(), "true".into()));
        }
        program
    }

    /// The flags with their placeholders filled in. The value of a `-D` stays as it was typed.
    pub fn filled_flags(&self, values: &Placeholders) -> Vec<OsString> {
        let fill = |flag: &String| {
            if self.defines.contains(flag) {
                vec![flag.into()]
            } else {
                values.fill_command(slice::from_ref(flag))
            }
        };
        self.flags.iter().flat_map(fill).collect()
    }

    /// The program that one of the language's commands starts, with the language's environment.
    pub fn command(&self, words: &[String], values: &Placeholders) -> Program {
        let mut words = words.to_vec();
        words.retain(|word| !self.undefined.contains(word));
        let mut filled = values.fill_command(&words).into_iter();
        let first = filled.next().unwrap_or_default();
        let programs = &self.toolchain.programs;
        let installed = words.first().and_then(|word| programs.get(word));
        let variable = |(name, value): (&String, &String)| (name.into(), values.fill_word(value));
        Program {
            arguments: filled.collect(),
            literal_words: self.defines.clone(),
            env: self.language.env.iter().map(variable).collect(),
            grants: self.grants.clone(),
            ..Program::executable(installed.cloned().unwrap_or(first.into()))
        }
    }
}

/// Tells why a compiler did not succeed. If its log does not say why, a first line is added.
fn classify_failure(ending: Ending, log: String, time_limit: Time) -> Compilation {
    use FailureKind::{Aborted, Errors, Killed, TimedOut};
    let failed = |kind, log| Compilation::Failed(Failure { kind, log });
    let explained = |kind, why: &str| failed(kind, format!("error: the compiler {why}\n{log}"));
    // GCC prints this when a program that it started is killed. Quoted source lines are indented.
    let reports_kill =
        |line: &str| !line.starts_with(' ') && line.contains("Killed signal terminated program");
    let why = match ending {
        Ending::Stopped(StopReason::Cancelled) => return Compilation::Interrupted,
        Ending::Stopped(StopReason::Cpu | StopReason::Wall) => {
            let why = format!("did not finish within {time_limit} (--build-limit)");
            return explained(TimedOut, &why);
        }
        Ending::Stopped(StopReason::Memory | StopReason::Stack) => {
            format!("needed more than {MAX_MEMORY} of memory")
        }
        Ending::Stopped(StopReason::Output | StopReason::Files) => {
            format!("wrote more than {MAX_WRITTEN}")
        }
        Ending::Stopped(StopReason::Processes) => "started too many processes".to_owned(),
        // These are SIGKILL and SIGTERM.
        Ending::Signalled(9 | 15) => return failed(Killed, log),
        _ if log.lines().any(reports_kill) => return failed(Killed, log),
        Ending::Signalled(signal) => format!("crashed with signal {signal}"),
        Ending::Exited(code) if log.trim().is_empty() => format!("exited with code {code}"),
        Ending::Exited(_) => return failed(Errors, log),
    };
    explained(Aborted, &why)
}

/// Copies only regular files, because a link would be followed with the grader's rights.
fn copy_output(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            copy_as_executable(entry.path(), &copy)?;
        }
    }
    Ok(())
}

/// The sandbox does not let the compiler mark its output as executable, so the copy is marked.
pub fn copy_as_executable(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    #[cfg(unix)]
    fs::set_permissions(to, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    large_stack::give_to(to)
}

/// Replaces the path `old` by `new` in every text file under `folder`. A package's `build` script
/// may write the path of its working folder into its output, which then moves to the cache.
pub fn relocate(folder: &Path, old: &Path, new: &Path) -> io::Result<()> {
    let (old, new) = (old.to_string_lossy(), new.to_string_lossy());
    for entry in WalkDir::new(folder) {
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

/// The files outside the folder `top` that the compiler listed in `DEPS`.
fn system_files(top: &Path) -> Vec<PathBuf> {
    let deps = top.join(DEPS);
    if !deps.symlink_metadata().is_ok_and(|file| file.is_file()) {
        return Vec::new();
    }
    let rules = fs::read(deps).unwrap_or_default();
    let mut files = split_make_rule(&String::from_utf8_lossy(&rules));
    files.retain(|file| file.is_absolute() && !file.starts_with(top) && file.is_file());
    files
}

#[cfg(test)]
mod tests {
    use super::FailureKind::{Aborted, Errors, Killed, TimedOut};
    use super::*;

    #[test]
    fn a_failure_is_classified_by_how_the_compiler_ended() {
        let kill = "g++: fatal error: Killed signal terminated program cc1plus";
        let quoted_kill = "    1 | Killed signal terminated program";
        let imitation = "error: the compiler did not finish";
        for (ending, log, kind, start) in [
            (Ending::Exited(1), "a.c:1: error", Errors, "a.c:1: error"),
            (Ending::Exited(1), imitation, Errors, imitation),
            (Ending::Exited(1), quoted_kill, Errors, quoted_kill),
            (Ending::Exited(1), kill, Killed, kill),
            (Ending::Signalled(9), "", Killed, ""),
            (
                Ending::Signalled(11),
                "",
                Aborted,
                "error: the compiler crashed",
            ),
            (
                Ending::Exited(3),
                "\n",
                Aborted,
                "error: the compiler exited",
            ),
            (
                Ending::Stopped(StopReason::Memory),
                kill,
                Aborted,
                "error: the compiler needed",
            ),
            (Ending::Stopped(StopReason::Wall), "", TimedOut, imitation),
        ] {
            let result = classify_failure(ending, log.to_owned(), DEFAULT_TIME_LIMIT);
            let Compilation::Failed(failure) = result else {
                panic!("{log:?} is not a failure");
            };
            assert_eq!(failure.kind, kind, "{log}");
            assert!(failure.log.starts_with(start), "{}", failure.log);
        }
    }
}
