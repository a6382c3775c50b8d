//! A package's validators and its grader.

use std::path::{Path, PathBuf};

use super::links::Links;
use super::metadata::Metadata;
use super::{languages, packaging};
use crate::load::discover::pairing::naming;
use crate::load::expectations;
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::model::{Diagnostic, Helper, Language, Source, Validator};

/// Files with these endings are found beside programs, and are not programs.
const NO_PROGRAMS: &[&str] = &[
    "disabled", "template", "old", "md", "txt", "tex", "pdf", "png", "class", "o", "pyc", "gch",
    "in", "ans", "log",
];

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| endings.iter().any(|ending| own == *ending))
}

/// A note, a build product, or a source that was switched off by another ending, as in `a.cpp.slow`.
fn is_leftover(dir: &PackageDir, path: &Path) -> bool {
    let is_source = |path: &Path| {
        dir.detector.languages.for_file(path).is_some()
            || languages::of_file(path).is_some()
            || Validator::is_format_script(path)
    };
    if path.is_dir() {
        return has_ending(path, &["disabled"]);
    }
    !is_source(path) && (has_ending(path, NO_PROGRAMS) || is_source(&path.with_extension("")))
}

/// What a folder holds but READMEs and headers: its programs, and its leftovers.
fn sorted(dir: &PackageDir, folder: &Path) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let is_header = |path: &Path| {
        dir.detector
            .languages
            .0
            .iter()
            .any(|own| own.is_header(path))
    };
    entries(folder)
        .into_iter()
        .filter(|path| !naming::is_readme(&file_name(path)) && !is_header(path))
        .partition(|path| !is_leftover(dir, path))
}

/// The entries of `folder` that are meant as programs. Each leftover gets a warning.
pub fn programs_in(dir: &mut PackageDir, folder: &Path) -> Vec<PathBuf> {
    let (programs, leftovers) = sorted(dir, folder);
    let warn = |path| Diagnostic::new("ignored: its name is not that of a program").path(path);
    dir.jury_warnings.extend(leftovers.into_iter().map(warn));
    programs
}

pub struct Helpers<'a> {
    pub metadata: &'a Metadata,
    pub links: &'a Links,
}

impl Helpers<'_> {
    fn helper(&self, dir: &PackageDir, path: &Path) -> Result<Helper, Diagnostic> {
        let has_scripts = ["build", "run"]
            .iter()
            .any(|script| path.join(script).is_file());
        let language = match dir.program(path, None) {
            _ if has_scripts => Some(Language::SCRIPTS),
            // An executable runs as it lies, so it would keep its constants' names.
            Source::Executable(_) if self.names_constants(path) => {
                return Err(Diagnostic::new("constants cannot be filled into this script")
                    .path(path)
                    .help("make it the `run` script of a folder, or define its language in grader.toml"));
            }
            // A language that we lack is named, so that the user can define it.
            Source::Invalid(..) => languages::of_file(path),
            _ => None,
        };
        let mut helper = dir.helper(path, language)?;
        if let Source::Code(code) = &mut helper.source {
            code.packaging
                .constants
                .clone_from(&self.metadata.constants);
            code.packaging.linked.clone_from(&self.links.helpers);
            packaging::start_python_at_main(dir, code);
        }
        Ok(helper)
    }

    fn names_constants(&self, script: &Path) -> bool {
        let mut constants = self.metadata.constants.iter();
        let text = expectations::source_text(script);
        constants.any(|(name, _)| text.contains(name))
    }

    /// Packages of every version use both folders, so it goes by what is there.
    pub fn checkers(&self, dir: &mut PackageDir) -> Result<Vec<Helper>, Diagnostic> {
        let single = dir.root.join("output_validator");
        let several = dir.root.join("output_validators");
        let listed = programs_in(dir, &several);
        let paths = match &sorted(dir, &single).0[..] {
            [] => listed,
            _ if !listed.is_empty() && !is_one_program(&single, &several, &listed) => {
                return Err(Diagnostic::new(
                    "there are validators both here and in output_validator/",
                )
                .path(several)
                .help("remove one of the two folders"));
            }
            [only] if only.is_dir() => vec![only.clone()],
            _ => vec![single.clone()],
        };
        match (self.metadata.custom, paths.first()) {
            (Some(false), Some(unused)) => {
                let note =
                    Diagnostic::new("not used: problem.yaml does not say `validation: custom`")
                        .path(unused)
                        .help("say so, or remove this validator");
                if self.metadata.chose_default_validator {
                    dir.warnings.push(note);
                } else {
                    dir.unchecked_rules.push(note);
                }
                Ok(Vec::new())
            }
            (Some(true), None) => Err(Diagnostic::new(
                "problem.yaml calls for an output validator, and there is none",
            )
            .path(if self.metadata.legacy {
                several
            } else {
                single
            })
            .help("add it; the default one could give wrong verdicts")),
            _ => paths.iter().map(|path| self.helper(dir, path)).collect(),
        }
    }

    pub fn custom_scorer(&self, dir: &mut PackageDir) -> Result<Helper, Diagnostic> {
        let folder = dir.root.join("graders");
        match &programs_in(dir, &folder)[..] {
            [only] => self.helper(dir, only),
            _ => Err(Diagnostic::new(
                "a group has `grading: custom`, so this folder must hold one program",
            )
            .path(folder)),
        }
    }

    pub fn validators(&self, dir: &mut PackageDir, folders: &[&str]) -> Validators {
        let mut found = Validators::default();
        for folder in folders {
            for path in programs_in(dir, &dir.root.join(folder)) {
                found.names.extend(names(&path));
                let is_script = Validator::is_format_script(&path);
                let helper = if is_script && dir.detector.languages.for_file(&path).is_none() {
                    Err(Diagnostic::new("validators in Checktestdata and VIVA are not built in")
                        .path(&path)
                        .help("to run it, install an interpreter, and define a language for its extension in grader.toml"))
                } else {
                    self.helper(dir, &path)
                };
                let valid: &[i32] = if is_script { &[0, 42] } else { &[42] };
                match helper {
                    Ok(mut helper) => {
                        if let Source::Code(code) = &mut helper.source {
                            code.packaging.runs_among_its_files = path.is_dir();
                        }
                        found.usable.push(Validator { helper, valid });
                    }
                    Err(error) => {
                        found.some_cannot_run = true;
                        dir.unchecked.push(error);
                    }
                }
            }
        }
        found
    }
}

/// The validators of one kind.
#[derive(Default)]
pub struct Validators {
    pub usable: Vec<Validator>,
    /// Every name by which a setting may refer to one, usable or not.
    pub names: Vec<String>,
    pub some_cannot_run: bool,
}

/// A program goes by its file's name, with or without the ending.
pub fn names(program: &Path) -> [String; 2] {
    [file_name(program), file_name(&program.with_extension(""))]
}

/// A package for two versions of the format may link one folder to the other.
fn is_one_program(single: &Path, several: &Path, listed: &[PathBuf]) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(single) == real(several) || matches!(listed, [only] if real(only) == real(single))
}
