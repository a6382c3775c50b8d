//! Builds a solution together with the problem's driver, which has `main`.
//!
//! The driver's sources go into a folder that only the compiler gets, and its headers lie beside the
//! solution. A file for each language then fits the solution to what the driver expects.

mod alone;
mod c;
mod hide;
mod java;
mod module;
mod python;
mod rust;

use std::path::{Path, PathBuf};

pub use self::hide::without_source;
use super::builder::{Builder, LazyRunner, joined};
use super::compile::Compiler;
use super::error::{BuildError, BuildResult};
use super::options::Role;
use super::stage::{INCLUDE, SOURCES, Stage};
use super::{main_file, refusal};
use crate::model::{Code, Diagnostic, Driver, Language, Languages};

/// The names of the driver's starting file, if it has several sources.
const MAIN_NAMES: &[&str] = &["main", "__main__", "driver", "grader", "stub"];
const NOTE: &str = "note: this is built with the problem's driver, whose own lines are not shown\n";

/// What differs between the languages.
struct Rules {
    /// The ways to build the solution, in the order in which they are tried.
    attempts: fn(&Joined) -> Result<Vec<Attempt>, Diagnostic>,
    /// The driver with no solution. `Joined` then has no source of the solution.
    alone: fn(&Joined) -> Result<Attempt, Diagnostic>,
    /// Reads the log of building that, and gives the error that a solution cannot mend, if any.
    own_error: for<'l> fn(&Joined, &'l str) -> Option<&'l str>,
    /// Given the log of the solution, and that of the driver alone: why a failure is no clear CE.
    doubt: fn(&Joined, &str, &str) -> Option<Diagnostic>,
    /// The driver's build succeeds even with no solution.
    builds_alone: bool,
}

/// A solution's files, with the driver's among them.
struct Joined<'a> {
    code: &'a Code,
    driver: &'a Driver,
    language: &'a Language,
    /// Its `sources` are still only those of the solution.
    stage: Stage,
    /// The driver's folder and its sources, relative to the stage's `home`.
    folder: PathBuf,
    sources: Vec<PathBuf>,
}

struct Attempt {
    stage: Stage,
    /// The solution's files that are used, under the names that the student gave them.
    own: Vec<PathBuf>,
    /// The language, if its commands had to be changed.
    language: Option<Language>,
}

fn rules(language: &Language) -> Option<&'static Rules> {
    if !language.headers.is_empty() {
        Some(&c::RULES)
    } else if language.takes("java") {
        Some(&java::RULES)
    } else if language.takes("py") {
        Some(&python::RULES)
    } else {
        (language.takes("rs") && language.manifest.is_none()).then_some(&rust::RULES)
    }
}

/// Refuses a solution in a language that its driver lacks.
pub fn check_language(
    code: &Code,
    language: &Language,
    languages: &Languages,
) -> Result<(), Diagnostic> {
    let Some(driver) = &code.driver else {
        return Ok(());
    };
    let is_served = |language: &Language| rules(language).is_some() && driver.has(language);
    if is_served(language) {
        return Ok(());
    }
    let mut served = Vec::from_iter(languages.0.iter().filter(|own| is_served(own)));
    served.dedup_by_key(|own| &own.extensions);
    if served.is_empty() {
        let error = Diagnostic::new("the driver has no source in C, C++, Java, Python or Rust");
        return Err(error.path(&driver.path).help("add one that has `main`"));
    }
    let names = refusal::list(served.iter().map(|own| &own.name));
    let message = format!(
        "this is in {}, and the driver is only for {names}",
        language.name
    );
    let help = "grade it by hand, or add a driver in that language; a driver may be in C, C++, Java, Python or Rust";
    Err(Diagnostic::new(message).path(&code.path).help(help))
}

pub fn build<'b>(
    builder: &'b Builder,
    code: &Code,
    driver: &Driver,
    compiler: &Compiler,
    stage: &Stage,
    runner: &mut LazyRunner<'b>,
) -> BuildResult {
    let language = compiler.language;
    let rules = rules(language).expect("check_language has passed");
    let bare = Joined::new(code, driver, language, without_solution(stage));
    let alone = (rules.alone)(&bare)?;
    let alone_log = alone::compile(
        builder,
        code,
        &alone.compiler(compiler),
        &alone.stage,
        runner,
    )?;
    if alone_log.is_none() && !rules.builds_alone {
        let error = Diagnostic::new("the driver builds with no solution, so it would not test one");
        let help = "take the solution's functions out of the driver, and give them names that no library has";
        return Err(error.path(&driver.path).help(help).into());
    }
    let whole = Joined::new(code, driver, language, stage.clone());
    let mut first_failure = None;
    for attempt in (rules.attempts)(&whole)? {
        let compiler = attempt.compiler(compiler);
        match builder.build_stage(code, Role::Solution, &compiler, &attempt.stage, runner)? {
            Ok(mut program) => {
                let own = refusal::list(&attempt.own);
                let had_choice = stage
                    .sources
                    .iter()
                    .any(|source| !attempt.own.contains(source));
                let choice = had_choice.then(|| format!("gives the driver {own}"));
                program.choice = joined([choice, program.choice]);
                program.started_at = main_file::is_users_folder(code).then_some(own);
                program.relative_import_message = None;
                return Ok(program);
            }
            Err(log) => _ = first_failure.get_or_insert((log, attempt.stage)),
        }
    }
    let (log, failed) = first_failure.expect("there is an attempt");
    let alone_log = alone_log.unwrap_or_default();
    if let Some(line) = (rules.own_error)(&bare, &alone_log) {
        return Err(bare.broken(&without_source(&alone.stage, line)).into());
    } else if let Some(doubt) = (rules.doubt)(&whole, &log, &alone_log) {
        return Err(doubt.into());
    }
    c::check_replaced_headers(&whole, stage)?;
    refusal::check_after_compile_error(code, language, &failed, &log)?;
    Err(BuildError::Compile(
        NOTE.to_owned() + &without_source(&failed, &log),
    ))
}

/// A stage with only the driver, and the libraries that it may use.
fn without_solution(stage: &Stage) -> Stage {
    let mut files = stage.files.clone();
    files.retain(|path, _| path.starts_with(INCLUDE));
    Stage {
        files,
        home: SOURCES.into(),
        driver_files: stage.driver_files.clone(),
        ..Stage::default()
    }
}

impl<'a> Joined<'a> {
    fn new(code: &'a Code, driver: &'a Driver, language: &'a Language, mut stage: Stage) -> Self {
        // A solution could include a file whose path it knew. This path changes with the solution.
        let mut hasher = blake3::Hasher::new();
        for content in stage.files.values().chain(stage.driver_files.values()) {
            hasher.update(blake3::hash(content).as_bytes());
        }
        let folder = PathBuf::from(format!("driver-{}", &hasher.finalize().to_hex()[..12]));
        for (name, content) in stage.driver_files.clone() {
            let place = if language.is_header(&name) {
                Path::new("")
            } else {
                &folder
            };
            stage.put(&place.join(name), content);
        }
        stage.driver_folder = Some(folder.clone());
        let sources = driver
            .sources(language)
            .map(|name| folder.join(name))
            .collect();
        Self {
            code,
            driver,
            language,
            stage,
            folder,
            sources,
        }
    }

    /// The driver's source that starts the program, in a language that starts at a file.
    fn main(&self) -> Result<&PathBuf, Diagnostic> {
        let is_main = |source: &&PathBuf| {
            let stem = source.file_stem().unwrap_or_default();
            self.sources.len() == 1 || MAIN_NAMES.iter().any(|name| stem == *name)
        };
        let mains = Vec::from_iter(self.sources.iter().filter(is_main));
        match mains[..] {
            [only] if only.parent() == Some(&self.folder) => Ok(only),
            _ => Err(self.broken(
                "name exactly one of its sources main, and put it at the top of its folder",
            )),
        }
    }

    /// Whether the solution is one file that was given or named, and not a folder to choose from.
    fn is_one_file(&self) -> bool {
        self.stage.has_named_start || !main_file::is_users_folder(self.code)
    }

    /// The error for a driver that cannot work with any solution. Students do not see the `help`.
    fn broken(&self, help: &str) -> Diagnostic {
        let message = format!("the driver for {} is broken", self.language.name);
        Diagnostic::new(message)
            .path(&self.driver.path)
            .help(help.trim())
    }

    fn refusal(&self, why: String, help: &str) -> Diagnostic {
        Diagnostic::new(why).path(&self.code.path).help(help)
    }

    fn unclear(&self, candidates: &str) -> Diagnostic {
        let why = format!("the driver could call any of these: {candidates}");
        self.refusal(
            why,
            "keep only one of them, or name the file with the key `entry`",
        )
    }
}

impl Attempt {
    fn compiler<'a>(&'a self, usual: &Compiler<'a>) -> Compiler<'a> {
        let mut compiler = usual.clone();
        compiler.language = self.language.as_ref().unwrap_or(usual.language);
        compiler
    }
}
