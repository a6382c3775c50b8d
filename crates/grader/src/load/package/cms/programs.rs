//! Finds a task's checker, manager, generator and validator, and what a solution is built with.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::task_yaml::Settings;
use crate::exec::fifo;
use crate::load::discover::detect_program::{ProgramDetector, SolutionRules as DetectorRules};
use crate::load::discover::file_type;
use crate::load::package::package_dir::{LoadError, PackageDir, entries, file_stem, has_extension};
use crate::model::{
    Checker, CheckerProtocol, Command, Communication, Diagnostic, Driver, Helper, Judging, Size,
    Source, TaskType, Time, Validator,
};

const CHECKERS: &[(&str, &str)] = &[("check", "checker"), ("cor", "correttore")];
const MANAGERS: &[(&str, &str)] = &[("check", "manager"), ("cor", "manager")];
const CONTROLLERS: &[(&str, &str)] = &[("check", "controller"), ("cor", "controller")];
const GENERATORS: &[(&str, &str)] = &[("gen", "generator"), ("gen", "generatore")];
const VALIDATORS: &[(&str, &str)] = &[("gen", "validator"), ("gen", "valida")];
/// The stems of the sources in `sol/` that are built with each solution.
pub const DRIVERS: [&str; 2] = ["grader", "stub"];
/// The extensions of files that may have a program's stem, and are not that program.
const NOT_PROGRAMS: &[&str] = &["h", "hpp", "o", "pyc", "md", "txt"];

pub fn judging(package: &mut PackageDir, settings: &Settings) -> Result<Judging, LoadError> {
    if !named(package, CONTROLLERS).is_empty() {
        return Err(package.unsupported("a task with a controller"));
    }
    let manager = if settings.is_output_only {
        None
    } else {
        helper(package, MANAGERS)?
    };
    let checker = if manager.is_some() {
        None
    } else {
        helper(package, CHECKERS)?
    };
    if manager.is_none() && checker.is_none() {
        report_unused(package);
    }
    let task = match manager {
        Some(_) if !fifo::IS_AVAILABLE => {
            return Err(package.unsupported("outside Linux, a task with a manager"));
        }
        Some(_) if settings.copies > Communication::MAX_COPIES => {
            let what = format!("a `num_processes` above {}", Communication::MAX_COPIES);
            return Err(package.unsupported(&what));
        }
        Some(manager) => TaskType::Communication(Box::new(Communication {
            manager,
            copies: settings.copies,
            uses_fifos: settings
                .uses_fifos
                .unwrap_or(!named(package, &[("sol", "stub")]).is_empty()),
        })),
        None if settings.is_output_only => TaskType::OutputOnly,
        None => TaskType::Batch(settings.files.clone()),
    };
    Ok(Judging {
        task,
        checker: Checker::from_helpers(Vec::from_iter(checker)),
        protocol: CheckerProtocol::Cms,
        helper_time: Time::from_millis(10_000),
        helper_memory: Size::mib(4096),
        ..Judging::default()
    })
}

/// Reports the programs that lie where a checker would, in a task that has none.
fn report_unused(package: &mut PackageDir) {
    for path in ["check", "cor"]
        .into_iter()
        .flat_map(|folder| entries(&package.root.join(folder)))
    {
        if !matches!(identify(package, &path), Source::Invalid(..)) {
            let note = Diagnostic::new("this looks like a checker, and is not used").path(path);
            package
                .diagnostics
                .unchecked
                .push(note.help("name it check/checker, or remove it"));
        }
    }
}

pub fn generator(package: &PackageDir) -> Result<Option<Source>, Diagnostic> {
    Ok(helper(package, GENERATORS)?.map(|helper| helper.source))
}

/// A validator that cannot be used matters only to `verify`.
pub fn validator(package: &mut PackageDir) -> Option<Validator> {
    let found =
        helper(package, VALIDATORS).map_err(|error| package.verify_only.unchecked.push(error));
    Some(Validator {
        takes_path: true,
        ..Validator::new(found.ok()??, &[0])
    })
}

/// The files with the first of these folders and stems that any file has.
fn named(package: &PackageDir, places: &[(&str, &str)]) -> Vec<PathBuf> {
    let at = |(folder, stem): &(&str, &str)| {
        let mut files = entries(&package.root.join(folder));
        files.retain(|file| file_stem(file) == *stem && !has_extension(file, NOT_PROGRAMS));
        files
    };
    places
        .iter()
        .map(at)
        .find(|files| !files.is_empty())
        .unwrap_or_default()
}

/// A source is preferred to the executable beside it, which may have been built for another machine.
fn helper(package: &PackageDir, places: &[(&str, &str)]) -> Result<Option<Helper>, Diagnostic> {
    let files = named(package, places).into_iter();
    let mut found = Vec::from_iter(files.map(|file| (identify(package, &file), file)));
    let rank = |source: &Source| match source {
        Source::Code(code) if package.detector.languages.named(&code.language).is_some() => 0,
        Source::Executable(_) | Source::Command(_) => 1,
        Source::Code(_) => 2,
        _ => 3,
    };
    found.sort_by_key(|(source, _)| rank(source));
    match &found[..] {
        [] => Ok(None),
        [(Source::Invalid(path, why), _), ..] => Err(Diagnostic::new(why).path(path)),
        [(first, path), (second, other), ..] if rank(first) == 0 && rank(second) == 0 => {
            let why = format!(
                "both this and {} could be the program",
                package.name_of(other)
            );
            Err(Diagnostic::new(why).path(path).help("remove one"))
        }
        [(source, path), ..] => Ok(Some(Helper {
            name: package.name_of(path),
            source: source.clone(),
        })),
    }
}

/// A script is run by its `#!` line even if it is not executable, as task-maker does.
pub fn identify(package: &PackageDir, path: &Path) -> Source {
    let source = package.program(path, None);
    let line = file_type::first_line(path).filter(|_| matches!(source, Source::Invalid(..)));
    let Some(interpreter) = line.as_ref().and_then(|line| line.strip_prefix("#!")) else {
        return source;
    };
    let words = interpreter.split_whitespace().map(str::to_owned);
    Source::Command(Command {
        words: words.chain([package.name_of(path)]).collect(),
        base: package.root.to_owned(),
    })
}

/// What CMS does to each solution.
pub struct SolutionRules(DetectorRules);

impl SolutionRules {
    pub fn new(package: &PackageDir, settings: &Settings, judging: &Judging) -> Self {
        let sources = match judging.task {
            TaskType::Batch(_) => named(package, &[("sol", "grader")]),
            TaskType::Communication(_) => named(package, &[("sol", "stub")]),
            _ => Vec::new(),
        };
        let sources = Vec::from_iter(
            sources
                .into_iter()
                .filter(|file| package.detector.is_source(file)),
        );
        let (folder, languages) = (package.root.join("sol"), &package.detector.languages.0);
        let mut headers = entries(&folder);
        headers.retain(|file| languages.iter().any(|language| language.is_header(file)));
        let with_name = |file: &PathBuf| Some((file.file_name()?.into(), file.clone()));
        let driver = (!sources.is_empty()).then(|| Driver {
            files: BTreeMap::from_iter(sources.iter().chain(&headers).filter_map(with_name)),
            path: folder,
            module: settings.name.clone(),
        });
        Self(DetectorRules {
            driver,
            ..DetectorRules::default()
        })
    }

    pub fn driver(&self) -> Option<&Driver> {
        self.0.driver.as_ref()
    }

    /// `name` is the one by which the user knows the solution.
    pub fn apply(&self, package: &PackageDir, source: &mut Source, name: &str) {
        match source {
            Source::Code(code) => {
                code.driver.clone_from(&self.0.driver);
                let language = package.detector.languages.named(&code.language);
                if language.is_some_and(|language| language.takes("c") || language.takes("cpp")) {
                    code.packaging.flags.push("-DEVAL".to_owned());
                }
            }
            Source::Executable(_) | Source::Command(_) => {
                let detector = ProgramDetector {
                    rules: Some(&self.0),
                    ..package.detector
                };
                *source =
                    detector.unless_driven(source.clone(), source.path().unwrap_or(name.as_ref()));
            }
            _ => {}
        }
    }
}
