//! Builds one source file or folder: gathers its files, and compiles them unless the cache has
//! the result already.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::cache_key::Lookup;
use super::compile::{Compilation, Compiler, OUT, relocate};
use super::dialects::{self, Retry};
use super::error::{BuildError, BuildResult};
use super::options::{Options, Role};
use super::precompiled::Headers;
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{
    all_headers, blame, cache_key, driver, gather, main_file, refusal, run_command, source_map,
    source_sets, warnings,
};
use crate::exec::{Launcher, Purpose, Runner};
use crate::model::{Code, Diagnostic, Language, Program, Source, Trust, text};

/// A thread's runner for compilers. It is started at the thread's first cache miss.
pub type LazyRunner<'a> = Option<Box<dyn Runner + 'a>>;

pub struct Builder<'a> {
    pub options: Options<'a>,
    /// The toolchain of each language, by the language's name. Each is looked up on first use.
    toolchains: BTreeMap<&'a str, OnceLock<Result<Toolchain, Diagnostic>>>,
    launcher: OnceLock<Result<Launcher, String>>,
    headers: Headers,
}

impl<'a> Builder<'a> {
    pub fn new(options: Options<'a>) -> Self {
        let names = options.languages.names();
        Self {
            options,
            toolchains: names.map(|name| (name, OnceLock::new())).collect(),
            launcher: OnceLock::new(),
            headers: Headers::default(),
        }
    }

    /// The error to report if this machine has no toolchain for `source`.
    pub fn missing_toolchain(&self, source: &Source) -> Option<Diagnostic> {
        let Source::Code(code) = source else {
            return None;
        };
        let language = self.language(code);
        language.and_then(|language| self.toolchain(language)).err()
    }

    /// The files that the compiler would see, or none if they cannot be gathered. This works
    /// without a toolchain.
    pub fn files_of(&self, code: &Code, role: Role) -> BTreeMap<PathBuf, Vec<u8>> {
        let stage = self
            .language(code)
            .and_then(|language| gather::stage(code, language, role, &self.options));
        let mut stage = stage.unwrap_or_default();
        let of_driver = stage.driver_files.into_iter();
        stage
            .files
            .extend(of_driver.map(|(name, content)| (Path::new("driver").join(name), content)));
        // The same files make another program if they start elsewhere.
        if stage.has_named_start || code.scope.whole.is_some() {
            stage
                .files
                .insert("start".into(), refusal::list(&stage.sources).into());
        }
        stage.files
    }

    /// The language of `code`, or its fallback if only that has a toolchain here.
    pub(super) fn language(&self, code: &Code) -> Result<&'a Language, Diagnostic> {
        let language = self.language_named(&code.language)?;
        if let Some(name) = &language.fallback
            && self.toolchain(language).is_err()
        {
            let fallback = self.language_named(name)?;
            if self.toolchain(fallback).is_ok() {
                return Ok(fallback);
            }
        }
        Ok(language)
    }

    pub(super) fn language_named(&self, name: &str) -> Result<&'a Language, Diagnostic> {
        self.options.languages.named(name).ok_or_else(|| {
            Diagnostic::new(format!("the language `{name}` is not known"))
                .help(format!("define it under [languages.{name}] in grader.toml"))
        })
    }

    fn toolchain(&self, language: &Language) -> Result<&Toolchain, Diagnostic> {
        let cell = &self.toolchains[language.name.as_str()];
        let found = cell.get_or_init(|| Toolchain::find(language));
        found.as_ref().map_err(Clone::clone)
    }

    /// A `build` script finds the system's compilers, but rustup keeps Rust's in the home folder.
    fn toolchain_for(
        &self,
        code: &Code,
        language: &Language,
    ) -> Result<Cow<'_, Toolchain>, Diagnostic> {
        let own = self.toolchain(language)?;
        let calls_rustc = |script: String| script.split_whitespace().any(|word| word == "rustc");
        if language.name == Language::SCRIPTS
            && fs::read_to_string(code.path.join("build")).is_ok_and(calls_rustc)
            && let Ok(rust) = self.toolchain(self.language_named("rust")?)
        {
            return Ok(Cow::Owned(own.with(rust)));
        }
        Ok(Cow::Borrowed(own))
    }

    pub(super) fn build<'b>(
        &'b self,
        code: &Code,
        role: Role,
        runner: &mut LazyRunner<'b>,
    ) -> BuildResult {
        let options = &self.options;
        let language = self.language(code)?;
        driver::check_language(code, language, options.languages)?;
        let toolchain = self.toolchain_for(code, language)?;
        let compiler = Compiler::new(code, language, &toolchain, role, options)?;
        let stage = gather::stage(code, language, role, options)?;
        refusal::check_before_build(code, language, options.languages, &stage)?;
        let mut program = match &code.driver {
            Some(driver) => driver::build(self, code, driver, &compiler, &stage, runner)?,
            None => self.build_alone(code, role, &compiler, &stage, runner)?,
        };
        if !stage.surplus.is_empty() {
            let files = text::count(stage.surplus.len(), "file");
            let note = format!("is built without {files} for which a program has no room");
            program.choice = joined([program.choice, Some(note)]);
        }
        if options.trust_of(role) == Trust::Own {
            compiler
                .toolchain
                .lend_user_packages(&mut program, options.hidden_paths);
        }
        Ok(program)
    }

    /// Builds a program that has no driver. If a folder has a compile error, the error may be in a
    /// file that the program does not use, so other sets of its sources are tried as well.
    fn build_alone<'b>(
        &'b self,
        code: &Code,
        role: Role,
        compiler: &Compiler,
        stage: &Stage,
        runner: &mut LazyRunner<'b>,
    ) -> BuildResult {
        let language = compiler.language;
        if stage.main().is_none() && language.uses("{main}") {
            let extension = language.extensions.first().map_or("", String::as_str);
            let message = format!("no file starts the program; name one main.{extension}");
            return Err(BuildError::compile(&message));
        }
        let sets = source_sets::all(code, language, stage);
        let mut logs = Vec::new();
        for sources in &sets {
            let attempt = source_sets::attempt(code, language, stage, sources);
            let mut program = match self.build_stage(code, role, compiler, &attempt, runner)? {
                Ok(program) => program,
                Err(log) => {
                    logs.push((log, attempt.sources));
                    continue;
                }
            };
            let left_out = Vec::from_iter(sets[0].iter().filter(|own| !sources.contains(own)));
            let choice = if left_out.is_empty() {
                main_file::describe_choice(code, language, self.options.languages, stage)
            } else {
                Some(format!("compiles only without {}", refusal::list(left_out)))
            };
            program.choice = joined([choice, program.choice]);
            program.started_at = main_file::is_users_folder(code)
                .then(|| main_file::started_at(language, stage, sources));
            return Ok(program);
        }
        // The errors of unit tests, whose library is missing, would hide the program's own.
        let has_tests = |sources: &[PathBuf]| sources.iter().any(|own| stage.is_auxiliary(own));
        let shown = logs.iter().position(|(_, sources)| !has_tests(sources));
        let (log, sources) = logs.swap_remove(shown.unwrap_or(0));
        let failed = Stage {
            sources,
            ..stage.clone()
        };
        refusal::check_after_compile_error(code, language, &failed, &log)?;
        let note = describe_fallback(code, language).map(|choice| format!("note: this {choice}\n"));
        Err(BuildError::Compile(note.unwrap_or_default() + &log))
    }

    /// Compiles exactly `stage`. The inner error is the log of a compile error.
    pub(super) fn build_stage<'b>(
        &'b self,
        code: &Code,
        role: Role,
        compiler: &Compiler,
        stage: &Stage,
        runner: &mut LazyRunner<'b>,
    ) -> BuildResult<Result<Program, String>> {
        let retry = Retry::of(code, role, &self.options);
        let compiled = self.compile_cached(compiler, retry, stage, runner);
        let entry = match compiled.map_err(|cause| cannot_build(code, &cause))? {
            Err(BuildError::Compile(log)) => return Ok(Err(log)),
            result => result?,
        };
        let mut program = run_command::program(code, compiler, stage, &entry)?;
        let (of_source, of_compiler) = dialects::describe_choice(compiler, &entry);
        program.choice = of_source;
        program.toolchain_choice = joined([
            describe_fallback(code, compiler.language),
            compiler.toolchain.substitute.clone(),
            of_compiler,
        ]);
        program.warnings = warnings::load(&entry, &stage.origins);
        if self.options.debugs(role) {
            program.source_map = source_map::load(&entry, stage);
        }
        Ok(Ok(program))
    }

    /// Returns the cache entry that holds this build, and compiles only if there is none yet.
    fn compile_cached<'b>(
        &'b self,
        compiler: &Compiler,
        retry: Retry,
        stage: &Stage,
        runner: &mut LazyRunner<'b>,
    ) -> io::Result<BuildResult<PathBuf>> {
        let cache = self.options.cache;
        let mut key = cache_key::key(compiler, stage, self.options.is_confined());
        let has_scripts = compiler.language.name == Language::SCRIPTS;
        if has_scripts {
            // A script's build may contain its own path, so it cannot move with the cache.
            key = blake3::hash(cache.entry(&key)?.as_os_str().as_encoded_bytes());
        }
        let key = match cache_key::look_up(cache, key)? {
            Lookup::Fresh(entry) => return Ok(Ok(entry)),
            Lookup::Missing(key) => key,
        };
        let draft = cache.draft()?;
        let mut system_files = Vec::new();
        if !compiler.language.compile.is_empty() {
            let runner = self.start_runner(runner)?;
            let compiler = &all_headers::offer(compiler, cache)?;
            let dialect = dialects::first(compiler);
            // The header only saves time, so a failure to make it is no reason to stop.
            let header = self
                .headers
                .get(compiler, dialect, stage, runner, &self.options);
            let header = header.unwrap_or_default();
            let compiled = dialects::compile(compiler, retry, header, stage, runner, draft.path());
            let output = match compiled? {
                Compilation::Succeeded(output) => output,
                Compilation::Interrupted => return Ok(Err(BuildError::Interrupted)),
                Compilation::Failed(failure) => {
                    return blame::assign(failure, compiler, stage, runner, draft.path()).map(Err);
                }
            };
            if has_scripts {
                let installed = cache.entry(&key)?.join(OUT);
                relocate(&draft.path().join(OUT), &output.ran_in, &installed)?;
            }
            let log = driver::without_source(stage, &output.log);
            warnings::save(draft.path(), compiler.language, &log)?;
            source_map::save(draft.path(), &output.ran_in)?;
            system_files = output.system_files;
        }
        stage.write_public_to(draft.path())?;
        cache_key::record_system_files(draft.path(), system_files)?;
        cache.commit(draft, &key).map(Ok)
    }

    pub(super) fn start_runner<'b, 'r>(
        &'b self,
        runner: &'r mut LazyRunner<'b>,
    ) -> io::Result<&'r mut (dyn Runner + 'b)> {
        let (status, hidden) = (&self.options.sandbox_status, self.options.hidden_paths);
        let start = || match Launcher::new(status.runner, status.sandbox, Purpose::Building, hidden)
        {
            Ok(launcher) if launcher.sandbox_status() == status => Ok(launcher),
            Ok(_) => Err("a part of the sandbox is no longer available".to_owned()),
            Err(cause) => Err(text::reason(&cause)),
        };
        match self.launcher.get_or_init(start) {
            Ok(launcher) => Ok(&mut **runner.get_or_insert_with(|| launcher.runner())),
            Err(reason) => Err(io::Error::other(reason.clone())),
        }
    }
}

pub(super) fn joined(notes: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    notes.into_iter().flatten().reduce(|a, b| a + ", and " + &b)
}

/// Tells the user that `language` stands in for that of `code`, if it does.
fn describe_fallback(code: &Code, language: &Language) -> Option<String> {
    let (own, used) = (&code.language, &language.name);
    (own != used).then(|| format!("is built as {used}, since {own} has no toolchain here"))
}

/// The error for a build that failed on the grader's own files.
pub fn cannot_build(code: &Code, cause: &io::Error) -> Diagnostic {
    let help = "the cache (GRADER_CACHE) and the temporary folder (TMPDIR) must be writable, with room to spare";
    let message = format!("cannot build this: {}", text::reason(cause));
    Diagnostic::new(message).path(&code.path).help(help)
}
