//! Finds a package's output validators, its input and answer validators, and its grader.

use std::path::{Path, PathBuf};

use super::links::Links;
use super::problem_yaml::{Metadata, Validation};
use super::{languages, submission_rules};
use crate::exec::RealPath;
use crate::load::discover::pairing::naming;
use crate::load::expectations;
use crate::load::package::package_dir::{
    LoadError, PackageDir, entries, file_name, file_stem, has_extension,
};
use crate::model::{
    Checker, CheckerProtocol, CheckerScore, Diagnostic, Helper, Judging, Language, NamedFiles,
    Source, TaskType, Validator,
};

/// The extensions of files that lie beside programs, but are not programs.
const NOT_PROGRAMS: &[&str] = &[
    "disabled", "template", "old", "md", "txt", "tex", "pdf", "png", "class", "o", "pyc", "gch",
    "in", "ans", "log",
];

/// Whether `path` is a note, a build product, or a source that a second extension disables, as in `a.cpp.slow`.
fn is_leftover(package: &PackageDir, path: &Path) -> bool {
    let is_source = |path: &Path| {
        package.detector.languages.for_file(path).is_some()
            || languages::of_file(path).is_some()
            || Validator::is_format_script(path)
    };
    if path.is_dir() {
        return has_extension(path, &["disabled"]);
    }
    !is_source(path) && (has_extension(path, NOT_PROGRAMS) || is_source(&path.with_extension("")))
}

/// Splits a folder's entries into programs and leftovers. READMEs and headers are neither.
fn split_entries(package: &PackageDir, folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let languages = &package.detector.languages.0;
    let is_header = |path: &Path| languages.iter().any(|language| language.is_header(path));
    entries(folder)
        .into_iter()
        .filter(|path| !naming::is_readme(&file_name(path)) && !is_header(path))
        .partition(|path| !is_leftover(package, path))
}

/// The entries of `folder` that are meant as programs. Each leftover gets a warning.
pub fn programs_in(package: &mut PackageDir, folder: &Path) -> Vec<PathBuf> {
    let (programs, leftovers) = split_entries(package, folder);
    for path in leftovers {
        let warning = Diagnostic::new("ignored: its name is not that of a program");
        package.verify_only.warnings.push(warning.path(path));
    }
    programs
}

/// A setting may name a program by its file name, with or without the extension.
pub fn names_of(program: &Path) -> [String; 2] {
    [file_name(program), file_stem(program)]
}

/// All input validators, or all answer validators.
#[derive(Default)]
pub struct Validators {
    pub usable: Vec<Validator>,
    /// Every name by which a setting may refer to a validator, usable or not.
    pub names: Vec<String>,
    /// Why each of the others cannot run.
    pub unusable: Vec<Diagnostic>,
}

impl Validators {
    /// Whether there are validators, and all of them can run.
    pub fn are_complete(&self) -> bool {
        self.unusable.is_empty() && !self.usable.is_empty()
    }
}

pub struct HelperFinder<'a> {
    pub metadata: &'a Metadata,
    pub links: &'a Links,
}

impl HelperFinder<'_> {
    /// How outputs are judged. The custom scorer is left out, since only the groups say whether one is needed.
    pub fn judging(&self, package: &mut PackageDir) -> Result<Judging, LoadError> {
        let metadata = self.metadata;
        let mut checkers = self.checkers(package)?;
        if metadata.interactive && checkers.len() > 1 {
            return Err(package.unsupported("an interactive problem with several validators"));
        }
        let required = metadata.needs_score;
        Ok(Judging {
            task: match checkers.pop_if(|_| metadata.interactive) {
                Some(interactor) => TaskType::Interactive(Box::new(interactor)),
                None if metadata.submit_answer => TaskType::OutputOnly,
                None => TaskType::Batch(NamedFiles::default()),
            },
            checker: Checker::from_helpers(checkers),
            protocol: CheckerProtocol::Kattis,
            checker_score: if required || metadata.scoring && !metadata.legacy {
                CheckerScore::Score { required }
            } else {
                CheckerScore::Forbidden
            },
            passes: metadata.passes,
            counts_stderr: !metadata.legacy,
            helper_time: metadata.helper_time,
            helper_memory: metadata.helper_memory,
            ..Judging::default()
        })
    }

    fn helper(&self, package: &PackageDir, path: &Path) -> Result<Helper, Diagnostic> {
        let constants = &self.metadata.constants;
        let names_a_constant = || {
            let text = expectations::source_text(path);
            constants.iter().any(|(name, _)| text.contains(name))
        };
        let has_scripts = path.join("build").is_file() || path.join("run").is_file();
        let language = match package.program(path, None) {
            _ if has_scripts => Some(Language::SCRIPTS),
            // An executable runs in place, so its constants would never be replaced.
            Source::Executable(_) if names_a_constant() => {
                let error = Diagnostic::new("constants cannot be filled into this script");
                let help =
                    "make it the `run` script of a folder, or define its language in grader.toml";
                return Err(error.path(path).help(help));
            }
            // Name the language even if it is not defined, so that the user is told to define it.
            Source::Invalid(..) => languages::of_file(path),
            _ => None,
        };
        self.helper_in(package, path, language)
    }

    fn helper_in(
        &self,
        package: &PackageDir,
        path: &Path,
        language: Option<&str>,
    ) -> Result<Helper, Diagnostic> {
        let mut helper = package.helper(path, language)?;
        if let Source::Code(code) = &mut helper.source {
            code.packaging
                .constants
                .clone_from(&self.metadata.constants);
            code.packaging.linked.clone_from(&self.links.helpers);
            submission_rules::start_python_at_main(package, code);
        }
        Ok(helper)
    }

    /// Packages of every version use both folder names, so both folders are searched.
    fn checkers(&self, package: &mut PackageDir) -> Result<Vec<Helper>, Diagnostic> {
        let single = package.root.join("output_validator");
        let several = package.root.join("output_validators");
        let listed = programs_in(package, &several);
        let paths = match &split_entries(package, &single).0[..] {
            [] => listed,
            _ if !listed.is_empty() && !is_same_program(&single, &several, &listed) => {
                let why = "there are validators both here and in output_validator/";
                let help = "remove one of the two folders";
                return Err(Diagnostic::new(why).path(several).help(help));
            }
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single.clone()],
        };
        let Metadata {
            validation, legacy, ..
        } = *self.metadata;
        match (validation, paths.first()) {
            (Validation::StatedDefault | Validation::ImpliedDefault, Some(unused)) => {
                let why = "not used: problem.yaml does not say `validation: custom`";
                let help = "add that line to problem.yaml, or remove this validator";
                let note = Diagnostic::new(why).path(unused).help(help);
                if validation == Validation::StatedDefault {
                    package.diagnostics.warnings.push(note);
                } else {
                    package.diagnostics.unchecked.push(note);
                }
                Ok(Vec::new())
            }
            (Validation::Custom, None) => {
                let why = "problem.yaml calls for an output validator, and there is none";
                let error = Diagnostic::new(why).path(if legacy { several } else { single });
                Err(error.help(
                    "add the output validator, since the default one could give wrong verdicts",
                ))
            }
            _ => paths
                .iter()
                .map(|path| self.helper(package, path))
                .collect(),
        }
    }

    pub fn custom_scorer(&self, package: &mut PackageDir) -> Result<Helper, Diagnostic> {
        let folder = package.root.join("graders");
        let why = "a group has `grading: custom`, so this folder must hold one program";
        match &programs_in(package, &folder)[..] {
            [only] => self.helper(package, only),
            _ => Err(Diagnostic::new(why).path(folder)),
        }
    }

    pub fn validators(&self, package: &mut PackageDir, folders: &[&str]) -> Validators {
        let mut found = Validators::default();
        for folder in folders {
            for path in programs_in(package, &package.root.join(folder)) {
                found.names.extend(names_of(&path));
                match self.validator(package, &path) {
                    Ok(validator) => found.usable.push(validator),
                    Err(error) => {
                        found.unusable.push(error.clone());
                        package.verify_only.unchecked.push(error);
                    }
                }
            }
        }
        found
    }

    fn validator(&self, package: &PackageDir, path: &Path) -> Result<Validator, Diagnostic> {
        let is_script = Validator::is_format_script(path);
        let is_undefined = is_script && package.detector.languages.for_file(path).is_none();
        if is_undefined && !Validator::is_checktestdata(path) {
            let error = Diagnostic::new("validators in VIVA are not built in");
            let help = "to run it, install an interpreter, and define a language for its extension in grader.toml";
            return Err(error.path(path).help(help));
        }
        let mut helper = if is_undefined {
            self.helper_in(package, path, Some(Language::CHECKTESTDATA))?
        } else {
            self.helper(package, path)?
        };
        if let Source::Code(code) = &mut helper.source {
            code.packaging.runs_among_its_files = path.is_dir();
        }
        let valid: &[i32] = if is_script { &[0, 42] } else { &[42] };
        Ok(Validator::new(helper, valid))
    }
}

/// A package that serves two versions of the format may link one folder to the other.
fn is_same_program(single: &Path, several: &Path, listed: &[PathBuf]) -> bool {
    let real = |path: &Path| path.real_path().ok();
    real(single) == real(several) || matches!(listed, [only] if real(only) == real(single))
}
