//! Reads `grader.toml`, and reports all of its mistakes at once.

mod languages;
mod reader;
pub mod settings;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use self::reader::{Entry, Reader};
use self::settings::{FileName, JudgingSettings, Points, Settings};
use super::SmallTextFile;
use crate::model::{Diagnostic, Languages, Scoring, nearest};

pub const MAX_ERRORS: usize = 100;

const TOP_KEYS: &[&str] = &["defaults", "problems", "languages"];
const PROBLEM_KEYS: &[&str] = &[
    "title",
    "solutions",
    "checker",
    "interactor",
    "skip",
    "suites",
];
const SUITE_KEYS: &[&str] = &["points", "scoring", "requires"];
const JUDGING_KEYS: &[&str] = &[
    "checker_style",
    "checker_points",
    "checker_time_limit",
    "passes",
    "input_file",
    "output_file",
    "include_dirs",
];
const SETTING_KEYS: &[&str] = &[
    "time_limit",
    "wall_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "tolerance",
    "ignore_case",
    "raw",
    "encoding",
    "hidden",
];

#[derive(Debug, Default)]
pub struct Config {
    pub file: SmallTextFile,
    pub defaults: Settings,
    pub judging: JudgingSettings,
    pub problems: BTreeMap<String, ProblemTable>,
    pub languages: Languages,
}

#[derive(Debug, Default)]
pub struct ProblemTable {
    /// Where the file names it.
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

#[derive(Debug, Default)]
pub struct SuiteTable {
    pub span: Range<usize>,
    pub points: Option<f64>,
    pub scoring: Scoring,
    pub requires: Vec<Spanned<String>>,
    pub settings: Settings,
}

impl Config {
    /// For where a broken `grader.toml` is for another step to report.
    pub fn read_or_built_in(root: Option<&Path>) -> Self {
        Self::read(root)
            .or_else(|_| Self::read(None))
            .unwrap_or_default()
    }

    /// That of the project in `root`; with no project, the built-in one.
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
                        reader.judging(entry, &mut self.judging, &mut self.defaults, &[]);
                    }
                }
                "problems" => {
                    for entry in reader.table(entry) {
                        self.problems
                            .insert(entry.key.clone(), reader.problem(entry));
                    }
                }
                "languages" => reader.languages(entry, &mut self.languages),
                _ => reader.unknown(&entry, TOP_KEYS),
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
    fn problem(&mut self, entry: Entry) -> ProblemTable {
        let mut table = ProblemTable {
            span: entry.key_span.clone(),
            ..ProblemTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "title" => table.title = self.typed(entry, "text in quotes"),
                "skip" => table.skip = self.switch(entry).unwrap_or_default(),
                "solutions" => {
                    table.solutions = self.typed(entry, r#"a list, such as ["crates/mine"]"#)
                }
                "checker" => table.checker = self.typed(entry, "a path in quotes"),
                "interactor" => table.interactor = self.typed(entry, "a path in quotes"),
                "suites" => {
                    for entry in self.table(entry) {
                        table.suites.insert(entry.key.clone(), self.suite(entry));
                    }
                }
                _ => self.judging(entry, &mut table.judging, &mut table.settings, PROBLEM_KEYS),
            }
        }
        table
    }

    fn suite(&mut self, entry: Entry) -> SuiteTable {
        let mut table = SuiteTable {
            span: entry.key_span.clone(),
            ..SuiteTable::default()
        };
        for entry in self.table(entry) {
            match entry.key.as_str() {
                "points" => table.points = self.parsed(entry).map(|Points(n)| n),
                "scoring" => table.scoring = self.parsed(entry).unwrap_or_default(),
                "requires" => {
                    table.requires = self
                        .typed(entry, r#"a list of suites, such as ["small"]"#)
                        .unwrap_or_default()
                }
                _ => self.setting(entry, &mut table.settings, &[SUITE_KEYS]),
            }
        }
        table
    }

    /// Reads one of the keys that `[defaults]` and a problem take. `own_keys` are the table's others.
    fn judging(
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
            "include_dirs" => judging.include_dirs = self.folders(entry),
            _ => self.setting(entry, settings, &[own_keys, JUDGING_KEYS]),
        }
    }

    /// Reads one of the keys that every table takes.
    fn setting(&mut self, entry: Entry, settings: &mut Settings, own_keys: &[&[&str]]) {
        match entry.key.as_str() {
            "time_limit" => settings.time_limit = self.parsed(entry),
            "wall_limit" => settings.wall_limit = self.parsed(entry),
            "memory_limit" => settings.memory_limit = self.parsed(entry),
            "output_limit" => settings.output_limit = self.parsed(entry),
            "compare" => settings.compare = self.parsed(entry),
            "tolerance" => settings.tolerance = self.parsed(entry),
            "ignore_case" => settings.ignore_case = self.switch(entry),
            "raw" => settings.raw = self.switch(entry),
            "encoding" => settings.encoding = self.parsed(entry),
            "hidden" => settings.hidden = self.switch(entry),
            _ => self.unknown(&entry, &[&own_keys.concat(), SETTING_KEYS].concat()),
        }
    }

    fn folders(&mut self, entry: Entry) -> Vec<PathBuf> {
        let listed: Option<Vec<Spanned<String>>> =
            self.typed(entry, r#"a list of folders, such as ["lib"]"#);
        let mut folders = Vec::new();
        for name in listed.unwrap_or_default() {
            let folder = self.file.path.with_file_name("").join(name.get_ref());
            if !folder.is_dir() {
                let message = format!("`{}` is not a folder", name.get_ref());
                self.report(
                    name.span(),
                    message,
                    Some("paths are relative to grader.toml"),
                );
            }
            folders.push(folder);
        }
        folders
    }

    fn unknown(&mut self, entry: &Entry, known: &[&str]) {
        let key = entry.key.as_str();
        let home = [
            (SETTING_KEYS, "[defaults]"),
            (JUDGING_KEYS, "[problems.<id>]"),
            (PROBLEM_KEYS, "[problems.<id>]"),
            (SUITE_KEYS, "[problems.<id>.suites.<name>]"),
            (languages::KEYS, "[languages.<name>]"),
        ]
        .into_iter()
        .find(|(keys, _)| keys.contains(&key));
        let help = match (home, nearest(key, known)) {
            (Some((_, table)), _) => format!("it belongs under {table}"),
            (None, Some(name)) => format!("did you mean `{name}`?"),
            (None, None) => format!("the keys here are {}", known.join(", ")),
        };
        self.report(
            entry.key_span.clone(),
            format!("unknown key `{key}`"),
            Some(&help),
        );
    }
}
