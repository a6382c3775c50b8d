//! Builds source files and folders, each at most once for what it is made of.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use std::{env, fs, io, mem, process};

use serde::{Deserialize, Serialize};

use super::compile::{Compiled, Compiler, OUT, STOPPED, relocate};
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{BuildError, Built, Options, Role, fault, java, launch, refusal};
use crate::exec::{Launcher, Purpose, Runner};
use crate::model::{
    Allowance, Code, Diagnostic, Language, Layer, SandboxMode, Size, Source, Time, Trust, text,
};
use crate::support::hash::metadata_stamp;

const LIMIT: Time = Time::from_millis(60_000);
const RECORD: &str = "record.json";

/// A thread's runner for compilers, started at its first cache miss.
pub type Slot<'a> = Option<Box<dyn Runner + 'a>>;

pub struct Builder<'a> {
    pub options: Options<'a>,
    toolchains: BTreeMap<&'a str, OnceLock<Result<Toolchain, Diagnostic>>>,
    launcher: OnceLock<Result<Launcher, String>>,
}

/// What must still hold for an entry of the cache to be used.
#[derive(Serialize, Deserialize)]
struct Record {
    /// The system's headers, each with its stamp.
    outside: Vec<(PathBuf, String)>,
}

impl<'a> Builder<'a> {
    pub fn new(options: Options<'a>) -> Self {
        let names = options.languages.names();
        Self {
            options,
            toolchains: names.map(|name| (name, OnceLock::new())).collect(),
            launcher: OnceLock::new(),
        }
    }

    /// The error, if this machine has no toolchain for `source`.
    pub fn missing_toolchain(&self, source: &Source) -> Option<Diagnostic> {
        let Source::Code(code) = source else {
            return None;
        };
        self.language(code)
            .and_then(|language| self.toolchain(language))
            .err()
    }

    /// All that its compiler would see, with no need of one; nothing if it cannot be gathered.
    pub fn files_of(&self, code: &Code, role: Role) -> BTreeMap<PathBuf, Vec<u8>> {
        let stage = self.language(code).ok().and_then(|language| {
            Stage::gather(
                code,
                language,
                self.options.hidden_paths,
                self.options.trust_of(role),
            )
            .ok()
        });
        stage.map(|stage| stage.files).unwrap_or_default()
    }

    fn language(&self, code: &Code) -> Result<&'a Language, Diagnostic> {
        let name = &code.language;
        self.options.languages.named(name).ok_or_else(|| {
            Diagnostic::new(format!("the language `{name}` is not known"))
                .help(format!("define it under [languages.{name}] in grader.toml"))
        })
    }

    fn toolchain(&self, language: &Language) -> Result<&Toolchain, Diagnostic> {
        let found =
            self.toolchains[language.name.as_str()].get_or_init(|| Toolchain::find(language));
        found.as_ref().map_err(Clone::clone)
    }

    pub fn build<'b>(
        &'b self,
        code: &Code,
        sanitize: bool,
        trust: Trust,
        slot: &mut Slot<'b>,
    ) -> Built {
        let language = self.language(code)?;

        let compiler = self.compiler(code, language, sanitize)?;
        let mut stage =
            Stage::gather(code, language, self.options.hidden_paths, trust).map_err(|why| {
                Diagnostic::new(why).path(&code.path).help(
                    "make its files readable, and remove those that are not part of the program",
                )
            })?;
        if let Some(refusal) = refusal::before_build(code, language, self.options.languages, &stage)
        {
            return Err(refusal.into());
        }
        if stage.main.is_none() && language.uses("{main}") {
            let extension = language.extensions.first().map_or("", String::as_str);
            return Err(fault(&format!(
                "no file is the program's start; name one main.{extension}"
            )));
        }
        if language.uses("{class}") {
            java::prepare(&mut stage);
        }
        let mut choice = self.choice(code, language, &stage);
        let mut build = |stage: &Stage| {
            self.entry(&compiler, stage, slot).map_err(|cause| {
Diagnostic::new(format!("cannot build this: {}", text::reason(&cause)))
.path(&code.path)
.help("the cache (GRADER_CACHE) and the temporary folder (TMPDIR) must be writable, with room to spare")
})
        };
        let mut entry = build(&stage)?;
        // The fault may be in a file that the program does not use, such as notes or unit tests.
        if matches!(&entry, Err(BuildError::Compile(_))) && refusal::is_plain_folder(code) {
            for fewer in stage.fewer_sources(language) {
                let all = mem::replace(&mut stage.sources, fewer);
                if let Ok(built) = build(&stage)? {
                    let left_out = all.iter().filter(|source| !stage.sources.contains(source));
                    choice = Some(format!(
                        "compiles only without {}",
                        super::entry::listed(left_out)
                    ));
                    entry = Ok(built);
                    break;
                }
                stage.sources = all;
            }
        }
        let entry = entry.map_err(|error| match &error {
            BuildError::Compile(log) => {
                refusal::after_failure(code, &stage, log).map_or(error, Into::into)
            }
            _ => error,
        })?;
        let mut program = launch::program(code, &compiler, &stage, &entry)?;
        program.choice = choice;
        program.withheld_modules = refusal::missing_modules(code, &stage);
        program.relative_import_message = refusal::started_as_script(&stage);

        // The address sanitizer is slow, and its shadow of the memory is resident.
        if sanitize
            && language
                .sanitize_flags
                .iter()
                .any(|flag| flag.contains("address"))
        {
            program.allowance = Allowance {
                time_multiplier: program.allowance.time_multiplier * 3.0,
                memory_multiplier: 3,
                extra_memory: Size(program.allowance.extra_memory.0 + Size::mib(512).0),
            };
        }
        Ok(program)
    }

    /// The language and the starting file of a folder, if it has more than one source.
    fn choice(&self, code: &Code, language: &Language, stage: &Stage) -> Option<String> {
        if !code.path.is_dir() || language.manifest.is_some() || code.packaging.root.is_some() {
            return None;
        }
        let is_other = |file: &PathBuf| {
            !language.is_source(file) && self.options.languages.for_file(file).is_some()
        };
        let main = stage
            .main
            .as_ref()
            .filter(|_| language.uses("{main}") || language.uses("{class}"));
        match main.filter(|_| stage.sources.len() > 1 || stage.files.keys().any(is_other)) {
            Some(main) => Some(format!("starts at {}", text::name(main.as_os_str()))),
            None => stage
                .files
                .keys()
                .any(is_other)
                .then(|| format!("is built as {}", language.name)),
        }
    }

    fn compiler<'b>(
        &'b self,
        code: &Code,
        language: &'b Language,
        sanitize: bool,
    ) -> Result<Compiler<'b>, Diagnostic> {
        let Options {
            sandbox_status,
            hidden_paths,
            cache,
            limit,
            ..
        } = &self.options;
        let toolchain = self.toolchain(language)?;
        let trusted = language.runs_code && sandbox_status.sandbox == SandboxMode::Off;
        if language.runs_code && !trusted && !sandbox_status.has(Layer::Landlock) {
            let error = Diagnostic::new(
                "building this would run its code, and there is no sandbox for that here",
            );
            return Err(error
                .path(&code.path)
                .help("if you trust it, use --sandbox off"));
        }
        let shared = language
            .uses("{cache}")
            .then(|| cache.shared_folder(&blake3::hash(language.name.as_bytes())));
        let checks = language.sanitize_flags.iter().filter(|_| sanitize);
        Ok(Compiler {
            language,
            toolchain,
            grants: hidden_paths.grant(toolchain.reads.clone()),
            flags: language
                .flags
                .iter()
                .chain(&code.packaging.flags)
                .chain(checks)
                .cloned()
                .collect(),
            shared: shared.transpose().map_err(|cause| {
                Diagnostic::new(format!(
                    "cannot write to the cache: {}",
                    text::reason(&cause)
                ))
            })?,
            trusted,
            limit: limit.unwrap_or(LIMIT.max(Time(code.packaging.build_time.unwrap_or_default()))),
        })
    }

    /// The cache's entry for this build, made if there is none.
    fn entry<'b>(
        &'b self,
        compiler: &Compiler,
        stage: &Stage,
        slot: &mut Slot<'b>,
    ) -> io::Result<Result<PathBuf, BuildError>> {
        let cache = self.options.cache;
        let mut key = key(
            compiler,
            stage,
            self.options.sandbox_status.has(Layer::Landlock),
        );
        let has_scripts = compiler.language.name == Language::SCRIPTS;
        if has_scripts {
            // Such a build may hold its own path, so it cannot move with the cache.
            key = blake3::hash(cache.entry(&key)?.as_os_str().as_encoded_bytes());
        }
        // Another grader may be running a stale entry, so the new one takes the next key.
        while let Some(entry) = cache.find(&key)? {
            if is_fresh(&entry) {
                return Ok(Ok(entry));
            }
            key = blake3::hash(key.as_bytes());
        }
        let draft = cache.draft()?;
        let mut outside = Vec::new();
        if !compiler.language.compile.is_empty() {
            let runner = self.runner(slot)?;
            outside = match compiler.run(stage, runner, draft.path())? {
                Compiled::Done { outside, ran_in } => {
                    if has_scripts {
                        let installed = cache.entry(&key)?.join(OUT);
                        relocate(&draft.path().join(OUT), &ran_in, &installed)?;
                    }
                    outside
                }
                Compiled::Failed(log) => {
                    return blame(compiler, stage.explain(log), runner, draft.path()).map(Err);
                }
                Compiled::Killed(log) => {
                    let error = Diagnostic::new("the compiler was killed")
                        .help("the system may be out of memory; try a smaller -j");
                    return Ok(Err(BuildError::JudgeFailure {
                        error,
                        log: Some(log),
                    }));
                }
                Compiled::Interrupted => return Ok(Err(BuildError::Interrupted)),
            };
        }
        stage.write_to(draft.path())?;
        let record = Record {
            outside: outside
                .into_iter()
                .map(|file| (file.clone(), metadata_stamp(&file)))
                .collect(),
        };
        fs::write(draft.path().join(RECORD), serde_json::to_vec(&record)?)?;
        cache.commit(draft, &key).map(Ok)
    }

    fn runner<'b, 's>(&'b self, slot: &'s mut Slot<'b>) -> io::Result<&'s mut (dyn Runner + 'b)> {
        let Options {
            sandbox_status,
            hidden_paths,
            ..
        } = &self.options;
        let launcher = self.launcher.get_or_init(|| {
            match Launcher::new(
                sandbox_status.runner,
                sandbox_status.sandbox,
                Purpose::Building,
                hidden_paths,
            ) {
                Ok(launcher) if launcher.sandbox_status() == sandbox_status => Ok(launcher),
                Ok(_) => Err("a part of the sandbox is no longer available".to_owned()),
                Err(cause) => Err(text::reason(&cause)),
            }
        });
        let launcher = launcher
            .as_ref()
            .map_err(|reason| io::Error::other(reason.clone()))?;
        Ok(&mut **slot.get_or_insert_with(|| launcher.runner()))
    }
}

fn key(compiler: &Compiler, stage: &Stage, confined: bool) -> blake3::Hash {
    let Compiler {
        language,
        toolchain,
        flags,
        trusted,
        ..
    } = compiler;
    let tools: Vec<_> = toolchain
        .programs
        .values()
        .map(|program| (program, metadata_stamp(program)))
        .collect();
    // Such a build may read anything, so it is never used again.
    let once = trusted.then(|| (SystemTime::now(), process::id()));
    let recipe = (
        env!("CARGO_PKG_VERSION"),
        (&language.compile, &language.dialects),
        flags,
        &language.env,
        (tools, &toolchain.identity),
        confined,
        once,
    );
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{recipe:?} {:?}", (&stage.home, &stage.sources)).as_bytes());
    for (path, content) in &stage.files {
        hasher
            .update(format!("{path:?} {}:", content.len()).as_bytes())
            .update(content);
    }
    hasher.finalize()
}

fn is_fresh(entry: &Path) -> bool {
    let record = fs::read(entry.join(RECORD))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Record>(&bytes).ok());
    record.is_some_and(|record| {
        record
            .outside
            .iter()
            .all(|(file, was)| metadata_stamp(file) == *was)
    })
}

/// A failure is the source's only if the compiler can build the simplest program.
fn blame(
    compiler: &Compiler,
    mut log: String,
    runner: &mut dyn Runner,
    scratch: &Path,
) -> io::Result<BuildError> {
    let language = compiler.language;
    if let Some((probe, extension)) = language.probe.as_ref().zip(language.extensions.first())
        && !log.starts_with(&format!("{STOPPED} did not finish"))
    {
        let stage = Stage::of_text(Path::new("Main").with_extension(extension), probe);
        match compiler.run(&stage, runner, scratch)? {
            Compiled::Done { .. } => {}
            Compiled::Interrupted => return Ok(BuildError::Interrupted),
            Compiled::Failed(log) | Compiled::Killed(log) => {
                let name = &language.name;
                let error = Diagnostic::new(format!("the toolchain for `{name}` cannot build even an empty program")).help(format!(
                    "check its installation and the flags under [languages.{name}]; if it needs files that the sandbox hides, list them there in `reads`"
                ));
                return Ok(BuildError::JudgeFailure {
                    error,
                    log: Some(log),
                });
            }
        }
    }
    if language.manifest.is_some()
        && !compiler.trusted
        && ["offline", "could not execute process"]
            .iter()
            .any(|sign| log.contains(sign))
    {
        log.insert_str(0, "note: this was built in the sandbox, with no network; if you trust it, use --sandbox off\n");
    }
    Ok(BuildError::Compile(log))
}
