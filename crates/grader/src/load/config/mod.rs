//! Reads `grader.toml` and the personal settings, and reports all of its mistakes at once.

mod keys;
mod languages;
mod personal;
mod personal_file;
mod reader;
pub mod settings;

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

pub use self::personal::Personal;
pub use self::personal_file::PersonalFile;
pub use self::reader::MAX_ERRORS;
use self::reader::{Entry, Reader};
use self::settings::{Copies, FileName, JudgingSettings, Points, Settings};
use super::SmallTextFile;
use crate::model::{Diagnostic, Languages, Patterns, Scoring, text};

#[derive(Debug, Default)]
pub struct Config {
    pub file: SmallTextFile,
    pub defaults: Settings,
    pub judging: JudgingSettings,
    pub problems: BTreeMap<String, ProblemTable>,
    pub languages: Languages,
    /// The language that `new` and `listen` use without `--language`.
    pub template_language: Option<String>,
    pub personal: Option<Personal>,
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
    pub manager: Option<Spanned<String>>,
    pub copies: Option<Copies>,
    pub fifos: Option<bool>,
    pub output_only: bool,
    pub driver: Option<PathBuf>,
    /// The key `match`: the names of the students' files and folders that answer this problem.
    pub matcher: Option<Patterns>,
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

    /// The settings that are the same for every user.
    pub fn read(root: Option<&Path>) -> Result<Self, Vec<Diagnostic>> {
        Self::with_personal(root, None)
    }

    /// The built-in languages, then the `personal` settings, and on top of both the `grader.toml`
    /// in `root` if there is a project.
    pub fn with_personal(
        root: Option<&Path>,
        personal: Option<&PersonalFile>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut config = Self::default();
        for file in languages::built_in(std::env::consts::OS) {
            config.add(&file)?;
        }
        languages::mark_recent(&mut config.languages);
        if let Some(personal) = personal
            && let Some(file) = personal.read().map_err(|error| vec![error])?
        {
            config.add_personal(&file)?;
        }
        if let Some(root) = root {
            let file =
                SmallTextFile::read(&root.join(super::CONFIG)).map_err(|error| vec![error])?;
            config.add(&file)?;
            config.file = file;
        }
        Ok(config)
    }

    fn add(&mut self, file: &SmallTextFile) -> Result<(), Vec<Diagnostic>> {
        let mut reader = Reader::new(file);
        for entry in reader.document() {
            match entry.key.as_str() {
                "defaults" => {
                    for entry in reader.table(entry) {
                        self.add_default(entry, &mut reader);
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
        reader.finish()
    }

    fn add_personal(&mut self, file: &SmallTextFile) -> Result<(), Vec<Diagnostic>> {
        let (mut reader, mut personal) = (Reader::new(file), Personal::new(&file.path));
        let built_in = self.languages.clone();
        for entry in reader.document() {
            match entry.key.as_str() {
                "defaults" => {
                    for entry in reader.table(entry) {
                        if !["include_dirs", "template_language"].contains(&&*entry.key) {
                            personal.rule_keys.push(entry.key.clone());
                        }
                        self.add_default(entry, &mut reader);
                    }
                }
                "problems" => {
                    let message = "personal settings cannot hold problems".to_owned();
                    reader.report(
                        entry.key_span,
                        message,
                        Some("move this to the project's grader.toml"),
                    );
                }
                "languages" => reader.read_languages(entry, &mut self.languages),
                _ => reader.report_unknown(&entry, keys::PERSONAL_TOP),
            }
        }
        personal.defaults = take(&mut self.defaults);
        personal.include_dirs = self.judging.include_dirs.clone();
        for language in &self.languages.0 {
            let usual = built_in.named(&language.name).map(|known| known.allowance);
            if language.allowance != usual.unwrap_or_default() {
                personal
                    .languages_with_own_limits
                    .push(language.name.clone());
            }
        }
        self.personal = Some(personal);
        reader.finish()
    }

    /// Reads one key of `[defaults]`.
    fn add_default(&mut self, entry: Entry, reader: &mut Reader) {
        match entry.key.as_str() {
            "template_language" => {
                self.template_language = reader.typed(entry, "a language's name in quotes")
            }
            _ => reader.read_judging(entry, &mut self.judging, &mut self.defaults, keys::DEFAULTS),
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
                "manager" => table.manager = self.typed(entry, "a path in quotes"),
                "copies" => table.copies = self.parsed(entry),
                "fifos" => table.fifos = self.boolean(entry),
                "output_only" => table.output_only = self.boolean(entry).unwrap_or_default(),
                "driver" => table.driver = self.read_driver(entry),
                "match" => table.matcher = Some(self.read_patterns(entry)),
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
            "entry" => judging.entry = self.parsed::<FileName>(entry),
            "ignore" => judging.ignore = self.read_patterns(entry),
            // The folders of the personal settings are there already, and are searched last.
            "include_dirs" => _ = judging.include_dirs.splice(..0, self.read_folders(entry)),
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

    fn read_driver(&mut self, entry: Entry) -> Option<PathBuf> {
        let name: Spanned<String> = self.typed(entry, "a path in quotes")?;
        let path = self.path(name.get_ref());
        if name.get_ref().is_empty() || !path.exists() {
            let message = format!("the driver `{}` does not exist", name.get_ref());
            self.report(
                name.span(),
                message,
                Some("paths are relative to grader.toml"),
            );
        }
        Some(path)
    }

    fn read_patterns(&mut self, entry: Entry) -> Patterns {
        let texts: Option<Vec<Spanned<String>>> =
            self.typed(entry, r#"a list of patterns, such as ["ex1*"]"#);
        let mut patterns = Patterns::default();
        for text in texts.unwrap_or_default() {
            if let Err(why) = patterns.add(text.get_ref()) {
                let message = format!("`{}` is not a pattern: {why}", text.get_ref());
                let help = "a pattern is a name or a path, in which * stands for any text, and {a,b} for a or b";
                self.report(text.span(), message, Some(help));
            }
        }
        patterns
    }

    fn read_folders(&mut self, entry: Entry) -> Vec<PathBuf> {
        let names: Option<Vec<Spanned<String>>> =
            self.typed(entry, r#"a list of folders, such as ["lib"]"#);
        let mut folders = Vec::new();
        for name in names.unwrap_or_default() {
            let folder = self.path(name.get_ref());
            if !folder.is_dir() {
                let message = format!("`{}` is not a folder", name.get_ref());
                let help = format!("paths are relative to {}", text::file_name(&self.file.path));
                self.report(name.span(), message, Some(&help));
            }
            folders.push(folder);
        }
        folders
    }
}
