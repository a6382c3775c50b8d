//! Decides which files a report may replace: an older report or a placeholder, but never an input.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{github_actions, old_gradebook};
use crate::exec::RealPath;
use crate::load;
use crate::model::{Diagnostic, Problem, Source};
use crate::report::export::{self, Format};

/// How many bytes at the start of a file are read to recognise it.
const HEAD_SIZE: usize = 512;

/// What a file holds, judging by its first bytes.
#[derive(PartialEq)]
pub enum Content {
    /// There is no file.
    Absent,
    /// Nothing but whitespace.
    Blank,
    Report(Format),
    /// Anything else, with its first byte if that can be read.
    Other(Option<u8>),
}

impl Content {
    pub fn of(path: &Path) -> Self {
        if !path.is_file() {
            return Self::Absent;
        }
        let mut head = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(HEAD_SIZE as u64).read_to_end(&mut head));
        let is_blank = read.is_ok_and(|length| length < HEAD_SIZE) && head.trim_ascii().is_empty();
        match export::detect_format(&head) {
            Some(format) => Self::Report(format),
            None if is_blank => Self::Blank,
            None => Self::Other(head.first().copied()),
        }
    }
}

/// Protects the files and folders that a run reads, and the user's other work.
pub struct OverwriteGuard<'a> {
    /// The inputs that the command line names.
    named: &'a [PathBuf],
    problems: &'a [Problem],
    /// The project's folder.
    root: Option<&'a Path>,
    /// The real paths of all inputs. There may be very many, so they are resolved only if a report
    /// would replace a file.
    inputs: OnceCell<HashSet<PathBuf>>,
}

impl<'a> OverwriteGuard<'a> {
    pub fn new(named: &'a [PathBuf], problems: &'a [Problem], root: Option<&'a Path>) -> Self {
        Self {
            named,
            problems,
            root,
            inputs: OnceCell::new(),
        }
    }

    /// Fails unless `flag` may put a report in `format` at the real path `file`.
    pub fn check(&self, flag: &str, format: Format, file: &Path) -> Result<(), Diagnostic> {
        let has_usual_extension = file.extension().is_some_and(|extension| {
            let mut usual = format.extensions.iter();
            usual.any(|usual| extension.eq_ignore_ascii_case(usual))
        });
        let is_within_input = || file.ancestors().any(|folder| self.is_input(folder));
        let lost = match Content::of(file) {
            Content::Absent => return Ok(()),
            Content::Report(old) if old == export::CSV && !format.is_table_of_grades() => {
                "a gradebook"
            }
            Content::Report(_) if !self.is_input(file) => return Ok(()),
            _ if load::is_source_or_case(file, self.root) => "a source or a case",
            _ if self.is_input(file) => "an input of this run",
            Content::Blank if has_usual_extension || !is_within_input() => return Ok(()),
            _ if is_within_input() => "a file among the inputs of this run",
            _ if format == export::CSV && old_gradebook::is_other_table(file) => {
                "a table that is not a gradebook written by the grader"
            }
            _ if has_usual_extension || github_actions::is_step_summary(file) => return Ok(()),
            // A script may put a fallback result in a temporary file, in case the grader is killed.
            Content::Other(Some(b'{'))
                if format.extensions == ["json"] && file.extension().is_none() =>
            {
                return Ok(());
            }
            _ => "a file of another kind",
        };
        let error = Diagnostic::new(format!("`{flag}` would write over {lost}")).path(file);
        let help =
            format!("give `{flag}` a path of its own, or remove this file if you do not need it");
        Err(error.help(help))
    }

    fn is_input(&self, real: &Path) -> bool {
        let resolve = || {
            let paths = self.problems.iter().flat_map(input_paths);
            let paths = paths.chain(self.named.iter().cloned());
            paths.filter_map(|path| path.real_path().ok()).collect()
        };
        self.inputs.get_or_init(resolve).contains(real)
    }
}

fn input_paths(problem: &Problem) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(problem.package.clone());
    for case in problem.cases() {
        paths.extend(case.files().map(Path::to_owned));
    }
    let solutions = problem.solutions.iter().map(|solution| &solution.source);
    for source in solutions.chain(problem.judging.helpers().map(|helper| &helper.source)) {
        paths.extend(source.path().map(Path::to_owned));
        if let Source::Command(command) = source {
            let named = command.words.iter().map(|word| command.base.join(word));
            paths.extend(named.filter(|path| path.is_file()));
        }
    }
    paths
}
