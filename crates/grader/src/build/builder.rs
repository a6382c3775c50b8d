//! Builds one source file or folder: gathers its files, and compiles them unless the cache has
//! the result already.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::{io, mem};

use super::cache_key::Lookup;
use super::compile::{Compilation, Compiler, OUT, relocate};
use super::dialects::{self, Retry};
use super::error::{BuildError, BuildResult};
use super::options::{Options, Role};
use super::precompiled::Headers;
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{
    all_headers, blame, cache_key, gather, java, main_file, refusal, run_command, source_map,
    unused_sources, warnings,
};
use crate::exec::{Launcher, Purpose, Runner};
use crate::model::{Code, Diagnostic, Language, Source, Trust, text};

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
        self.language(code)
            .and_then(|language| gather::stage(code, language, role, &self.options))
            .map(|stage| stage.files)
            .unwrap_or_default()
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

    pub(super) fn build<'b>(
        &'b self,
        code: &Code,
        role: Role,
        runner: &mut LazyRunner<'b>,
    ) -> BuildResult {
        let options = &self.options;
        let language = self.language(code)?;
        let compiler = Compiler::new(code, language, self.toolchain(language)?, role, options)?;
        let mut stage = gather::stage(code, language, role, options)?;
        refusal::check_before_build(code, language, options.languages, &stage)?;
        if stage.main().is_none() && language.uses("{main}") {
            let extension = language.extensions.first().map_or("", String::as_str);
            let message = format!("no file starts the program; name one main.{extension}");
            return Err(BuildError::compile(&message));
        }
        if language.uses("{class}") {
            java::prepare(&mut stage);
        }
        let choice = main_file::describe_choice(code, language, options.languages, &stage);
        let retry = Retry::of(code, role, options);
        let (entry, left_out) =
            self.compile_with_retries(code, &compiler, retry, &mut stage, runner)?;
        let mut program = run_command::program(code, &compiler, &stage, &entry)?;
        let choices = [
            describe_fallback(code, language),
            compiler.toolchain.substitute.clone(),
            left_out.or(choice),
            dialects::describe_choice(&compiler, &entry),
        ];
        program.choice = choices
            .into_iter()
            .flatten()
            .reduce(|a, b| a + ", and " + &b);
        if options.trust_of(role) == Trust::Own {
            compiler
                .toolchain
                .lend_user_packages(&mut program, options.hidden_paths);
        }
        program.warnings = warnings::load(&entry, &stage.origins);
        if options.debugs(role) {
            program.source_map = source_map::load(&entry, &stage);
        }
        Ok(program)
    }

    /// Compiles all the sources. If a folder has a compile error, the error may be in a file that
    /// the program does not use, so up to two smaller sets of its sources are tried as well.
    ///
    /// Returns the cache entry, and a note that names the sources left out, if there are any.
    fn compile_with_retries<'b>(
        &'b self,
        code: &Code,
        compiler: &Compiler,
        retry: Retry,
        stage: &mut Stage,
        runner: &mut LazyRunner<'b>,
    ) -> BuildResult<(PathBuf, Option<String>)> {
        let cannot_build = |cause| cannot_build(code, &cause);
        let mut compile = |stage: &Stage| self.compile_cached(compiler, retry, stage, runner);
        let log = match compile(stage).map_err(cannot_build)? {
            Err(BuildError::Compile(log)) => log,
            result => return Ok((result?, None)),
        };
        for fewer in unused_sources::smaller_sets(code, compiler.language, stage) {
            let all = mem::replace(&mut stage.sources, fewer);
            match compile(stage).map_err(cannot_build)? {
                Err(BuildError::Compile(_)) => stage.sources = all,
                result => {
                    let left_out = all.iter().filter(|source| !stage.sources.contains(source));
                    let note = format!("compiles only without {}", refusal::list(left_out));
                    return Ok((result?, Some(note)));
                }
            }
        }
        refusal::check_after_compile_error(code, stage, &log)?;
        let note = describe_fallback(code, compiler.language)
            .map(|choice| format!("note: this {choice}\n"));
        Err(BuildError::Compile(note.unwrap_or_default() + &log))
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
            warnings::save(draft.path(), compiler.language, &output.log)?;
            source_map::save(draft.path(), &output.ran_in)?;
            system_files = output.system_files;
        }
        stage.write_to(draft.path())?;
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
