//! Which files a report may replace: an older report or a placeholder, and never an input.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::load;
use crate::model::{Diagnostic, Problem, Source};
use crate::report::export::Format;

/// Bytes of a file that tell what it is.
const HEAD: usize = 512;

/// The files and folders that a run reads.
pub struct Inputs<'a> {
    /// The paths on the command line.
    named: &'a [PathBuf],
    problems: &'a [Problem],
    /// Resolved only if a report would replace something, since there may be very many.
    real: OnceCell<HashSet<PathBuf>>,
}

impl<'a> Inputs<'a> {
    pub fn new(named: &'a [PathBuf], problems: &'a [Problem]) -> Self {
        Self {
            named,
            problems,
            real: OnceCell::new(),
        }
    }

    fn contains(&self, real: &Path) -> bool {
        let resolve = || {
            let paths = self.problems.iter().flat_map(paths_of);
            let paths = paths.chain(self.named.iter().cloned());
            paths.filter_map(|path| path.canonicalize().ok()).collect()
        };
        self.real.get_or_init(resolve).contains(real)
    }
}

fn paths_of(problem: &Problem) -> Vec<PathBuf> {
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

#[derive(PartialEq)]
pub enum Content {
    /// There is no file.
    Absent,
    /// Nothing but whitespace.
    Blank,
    Report(Format),
    /// Anything else, with its first byte if it can be read.
    Other(Option<u8>),
}

impl Content {
    pub fn of(path: &Path) -> Self {
        if !path.is_file() {
            return Self::Absent;
        }
        let mut head = Vec::new();
        let read = File::open(path).and_then(|file| file.take(HEAD as u64).read_to_end(&mut head));
        match Format::of_report(&head) {
            Some(format) => Self::Report(format),
            None if read.is_ok_and(|length| length < HEAD) && head.trim_ascii().is_empty() => {
                Self::Blank
            }
            None => Self::Other(head.first().copied()),
        }
    }
}

/// An error unless `flag` may put a report in `format` at the real path `file`. `root` is the project's.
pub fn check(
    flag: &str,
    format: Format,
    file: &Path,
    inputs: &Inputs,
    root: Option<&Path>,
) -> Result<(), Diagnostic> {
    let content = Content::of(file);
    let is_named_as_one = file.extension().is_some_and(|own| {
        let mut usual = format.extensions().iter();
        usual.any(|usual| own.eq_ignore_ascii_case(usual))
    });
    let is_in_input = || file.ancestors().any(|folder| inputs.contains(folder));
    let lost = match content {
        Content::Absent => return Ok(()),
        Content::Report(Format::Csv) if format != Format::Csv => "a gradebook",
        Content::Report(_) if !inputs.contains(file) => return Ok(()),
        _ if load::is_source_or_case(file, root) => "a source or a case",
        _ if inputs.contains(file) => "an input of this run",
        Content::Blank if is_named_as_one || !is_in_input() => return Ok(()),
        _ if is_in_input() => "a file among the inputs of this run",
        _ if format == Format::Csv && rows(file).len() > 1 && !is_gradebook(file) => {
            "a table that is not a gradebook of the grader's"
        }
        _ if is_named_as_one || is_step_summary(file) => return Ok(()),
        // A script may fill a temporary file with a result for the case that the grader is killed.
        Content::Other(Some(b'{')) if format.is_json() && file.extension().is_none() => {
            return Ok(());
        }
        _ => "a file of another kind",
    };
    let error = Diagnostic::new(format!("`{flag}` would write over {lost}"));
    Err(error.path(file).help(format!(
        "give `{flag}` a path of its own, or remove this file if you no longer need it"
    )))
}

/// GitHub Actions gives each step a file for its summary, whose name has no extension.
fn is_step_summary(file: &Path) -> bool {
    let summary = env::var_os("GITHUB_STEP_SUMMARY").map(PathBuf::from);
    summary.is_some_and(|summary| summary.canonicalize().is_ok_and(|real| real == file))
}

/// The first cell of each row.
fn rows(file: &Path) -> Vec<String> {
    first_cells(&String::from_utf8_lossy(
        &fs::read(file).unwrap_or_default(),
    ))
}

/// A spreadsheet may have saved it with semicolons.
fn first_cells(table: &str) -> Vec<String> {
    let lines = table.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| {
            line.split([',', ';'])
                .next()
                .unwrap_or(line)
                .trim_matches(['\u{feff}', '"'])
                .to_owned()
        })
        .collect()
}

fn is_gradebook(file: &Path) -> bool {
    rows(file)
        .first()
        .is_some_and(|heading| heading == "student")
}

/// Copies the gradebook at `file` to a free name beside it, if `new` lacks any of its students.
pub fn keep_fuller_gradebook(file: &Path, new: &str) -> io::Result<Option<PathBuf>> {
    let students: HashSet<String> = first_cells(new).into_iter().collect();
    if !is_gradebook(file) || rows(file).iter().all(|student| students.contains(student)) {
        return Ok(None);
    }
    let mut names = (1..).map(|number| file.with_extension(format!("old-{number}.csv")));
    let copy = names
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default();
    fs::copy(file, &copy).map(|_| Some(copy))
}
