//! Reads `grader.toml`, and reports all of its mistakes at once.

mod keys;
mod languages;
mod reader;
pub mod settings;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

pub use self::reader::MAX_ERRORS;
use self::reader::{Entry, Reader};
use self::settings::{FileName, JudgingSettings, Points, Settings};
use super::SmallTextFile;
use crate::model::{Diagnostic, Languages, Scoring};

#[derive(Debug, Default)]
pub struct Config {
    pub file: SmallTextFile,
    pub defaults: Settings,
    pub judging: JudgingSettings,
    pub problems: BTreeMap<String, ProblemTable>,
    pub languages: Languages,
}

/// A `[problems.<id>]` table.
#[derive(Clone, Debug, Default)]
pub struct ProblemTable {
    /// Where the id of the problem is in the file.
    pub span: Range<usize>,
    pub title: Option<String>,
    pub solutions: Option<Vec<Spanned<String>>>,
    pub checker: Option<Spanned<String>>,
    pub interactor: Option<Spanned<String>>,
    pub skip: bool,
    pub settings: Settings,
    pub judging: JudgingSettings,
    pub suites: BTreeMap<String, SuiteTable>,
}

/// A `[problems.<id>.suites.<name>]` table.
#[derive(Clone, Debug, Default)]
pub struct SuiteTable {
    pub span: Range<usize>,
    pub points: Option<f64>,
    pub scoring: Scoring,
    pub requires: Vec<Spanned<String>>,
    pub settings: Settings,
}

impl Config {
    /// Falls back on the built-in settings. For callers that leave it to others to report a broken file.
    pub fn read_or_built_in(root: Option<&Path>) -> Self {
        Self::read(root)
            .or_else(|_| Self::read(None))
            .unwrap_or_default()
    }

    /// The built-in languages, and on top of them the `grader.toml` in `root` if there is a project.
    pub fn read(root: Option<&Path>) -> Result<Self, Vec<Diagnostic>> {
        let mut config = Self::default();
        config.add(&languages::built_in())?;
        if let Some(root) = root {
            let file =
                SmallTextFile::read(&root.join(super::CONFIG)).map_err(|error| vec![error])?;
            config.add(&file)?;
            config.file = file;
        }
        Ok(config)
    }

    fn add(&mut self, file: &SmallTextFile) -> Result<(), Vec<Diagnostic>> {
        let mut reader = Reader {
            file,
            errors: Vec::new(),
        };
        for entry in reader.document() {
            match entry.key.as_str() {
                "defaults" => {
                    for entry in reader.table(entry) {
                        reader.read_judging(entry, &mut self.judging, &mut self.defaults, &[]);
                    }
                }
                "problems" => {
                    for entry in reader.table(entry) {
                        self.problems
                            .insert(entry.key.clone(), reader.read_problem(entry));
                    }
                }
                "languages" => reader.read_languages(entry, &mut self.languages),
                _ => reader.report_unknown(&entry, keys::TOP),
            }
        }
        if reader.errors.is_empty() {
            Ok(())
        } else {
            Err(reader.errors)
        }
    }
}

impl Reader<'_> {
    fn read_problem(&mut self, entry: Entry) -> ProblemTable {
        let mut table = ProblemTable {
            span: entry.key_span.clone(),
            ..ProblemTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "title" => table.title = self.typed(entry, "text in quotes"),
                "skip" => table.skip = self.boolean(entry).unwrap_or_default(),
                "solutions" => {
                    table.solutions = self.typed(entry, r#"a list, such as ["crates/mine"]"#)
                }
                "checker" => table.checker = self.typed(entry, "a path in quotes"),
                "interactor" => table.interactor = self.typed(entry, "a path in quotes"),
                "suites" => {
                    for entry in self.table(entry) {
                        table
                            .suites
                            .insert(entry.key.clone(), self.read_suite(entry));
                    }
                }
                _ => self.read_judging(
                    entry,
                    &mut table.judging,
                    &mut table.settings,
                    keys::PROBLEM,
                ),
            }
        }
        table
    }

    fn read_suite(&mut self, entry: Entry) -> SuiteTable {
        let mut table = SuiteTable {
            span: entry.key_span.clone(),
            ..SuiteTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "points" => table.points = self.parsed(entry).map(|Points(points)| points),
                "scoring" => table.scoring = self.parsed(entry).unwrap_or_default(),
                "requires" => {
                    let names = self.typed(entry, r#"a list of suites, such as ["small"]"#);
                    table.requires = names.unwrap_or_default();
                }
                _ => self.read_setting(entry, &mut table.settings, &[keys::SUITE]),
            }
        }
        table
    }

    /// Reads one of the keys that `[defaults]` and a problem take. `own_keys` are the table's other keys.
    fn read_judging(
        &mut self,
        entry: Entry,
        judging: &mut JudgingSettings,
        settings: &mut Settings,
        own_keys: &[&str],
    ) {
        match entry.key.as_str() {
            "checker_style" => judging.protocol = self.parsed(entry),
            "checker_points" => judging.points = self.parsed(entry),
            "checker_time_limit" => judging.time_limit = self.parsed(entry),
            "passes" => judging.passes = self.parsed(entry),
            "input_file" => judging.input_file = self.parsed::<FileName>(entry),
            "output_file" => judging.output_file = self.parsed::<FileName>(entry),
            "include_dirs" => judging.include_dirs = self.read_folders(entry),
            _ => self.read_setting(entry, settings, &[own_keys, keys::JUDGING]),
        }
    }

    /// Reads one of the keys that every table takes.
    fn read_setting(&mut self, entry: Entry, settings: &mut Settings, own_keys: &[&[&str]]) {
        match entry.key.as_str() {
            "time_limit" => settings.time_limit = self.parsed(entry),
            "wall_limit" => settings.wall_limit = self.parsed(entry),
            "memory_limit" => settings.memory_limit = self.parsed(entry),
            "output_limit" => settings.output_limit = self.parsed(entry),
            "compare" => settings.compare = self.parsed(entry),
            "tolerance" => settings.tolerance = self.parsed(entry),
            "ignore_case" => settings.ignore_case = self.boolean(entry),
            "raw" => settings.raw = self.boolean(entry),
            "encoding" => settings.encoding = self.parsed(entry),
            "hidden" => settings.hidden = self.boolean(entry),
            _ => self.report_unknown(&entry, &[&own_keys.concat(), keys::SETTING].concat()),
        }
    }

    fn read_folders(&mut self, entry: Entry) -> Vec<PathBuf> {
        let names: Option<Vec<Spanned<String>>> =
            self.typed(entry, r#"a list of folders, such as ["lib"]"#);
        let mut folders = Vec::new();
        for name in names.unwrap_or_default() {
            let folder = self.file.path.with_file_name("").join(name.get_ref());
            if !folder.is_dir() {
                let message = format!("`{}` is not a folder", name.get_ref());
                let help = "paths are relative to grader.toml";
                self.report(name.span(), message, Some(help));
            }
            folders.push(folder);
        }
        folders
    }
}
