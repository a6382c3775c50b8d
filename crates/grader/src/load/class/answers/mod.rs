//! Finds, in one student's files, the program for each problem.
//!
//! A choice between equals is refused. A likely choice is made, with a doubt that sends the student
//! to review if that program loses points.

mod doubts;
mod named;
mod outputs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::named::{Fit, Named, named_after};
use crate::build::{is_auxiliary, is_library, is_named_as_auxiliary};
use crate::load::discover::detect_program::ProgramDetector;
use crate::load::submission::{Rules, Work, is_zip};
use crate::model::{Patterns, Source, text};
use crate::support::least::keep_least;

const MAX_LISTED: usize = 5;

/// A problem that a student's files may be named after.
pub struct Wanted<'a> {
    pub id: String,
    pub patterns: Patterns,
    pub detector: ProgramDetector<'a>,
    /// The other problems only help to tell which files are not for these.
    pub is_graded: bool,
    pub is_output_only: bool,
}

pub enum Found {
    Program {
        source: Source,
        doubt: Option<String>,
    },
    Unclear(String),
    Nothing,
}

pub struct Answers<'a> {
    work: &'a Work,
    rules: &'a Rules<'a>,
    problems: &'a [Wanted<'a>],
    /// The sources that may be programs, and are not tests or libraries.
    sources: Vec<&'a Path>,
    named: Vec<Named<'a>>,
}

impl<'a> Answers<'a> {
    pub fn new(work: &'a Work, rules: &'a Rules, problems: &'a [Wanted]) -> Self {
        let paths = work.files.iter().flat_map(|file| file.ancestors());
        let paths = BTreeSet::from_iter(paths.filter(|path| path.file_name().is_some()));
        let unopened = work.unopened.iter().map(|(path, _)| path.as_path());
        let paths = paths
            .into_iter()
            .chain(unopened.filter(|path| is_zip(path)));
        let named = Vec::from_iter(paths.filter_map(|path| named_after(path, work, problems)));
        let is_test = |file: &Path| {
            let has_problem_s_name = named
                .iter()
                .any(|it| it.fit == Fit::Whole && it.path == file);
            let is_in_tests = file.parent().is_some_and(is_named_as_auxiliary);
            (is_in_tests || !has_problem_s_name) && is_auxiliary(file, || work.content(file))
        };
        let sources = work.code(rules).filter(|file| rules.is_source(file));
        let mut sources = Vec::from_iter(sources.map(PathBuf::as_path));
        keep_least(&mut sources, |file| is_library(file));
        keep_least(&mut sources, |file| is_test(file));
        let mut answers = Self {
            work,
            rules,
            problems,
            sources,
            named,
        };
        answers.drop_wrappers();
        answers.drop_borrowed();
        answers
    }

    /// The student's answer to the problem at `index`.
    pub fn find(&self, index: usize) -> Found {
        if self.problems[index].is_output_only {
            return self.outputs(index);
        }
        let is_alone = self.problems.iter().filter(|it| it.is_graded).count() == 1
            && self
                .named
                .iter()
                .all(|it| it.problem == index || !self.has_source(it.path));
        if is_alone || self.sources.is_empty() {
            return self.program(Path::new(""), index, None);
        }
        let own = self.named.iter().filter(|it| it.problem == index);
        let candidates = Vec::from_iter(own.clone().filter(|it| self.has_source(it.path)));
        let mut best = candidates.clone();
        keep_least(&mut best, |it| {
            (it.fit, it.path.iter().count(), is_zip(it.path))
        });
        let Some(chosen) = best.first().map(|it| it.path) else {
            return match own.map(|it| it.path).next() {
                Some(path) => Found::Unclear(self.why_no_program(path)),
                None => self.left_out(),
            };
        };
        let rivals = |among: &[&Named<'a>]| {
            Vec::from_iter(
                among
                    .iter()
                    .map(|it| it.path)
                    .filter(|path| self.differs(path, chosen)),
            )
        };
        match (&rivals(&best)[..], &rivals(&candidates)[..]) {
            ([], []) => self.program(chosen, index, None),
            ([], others) => {
                let doubt = format!(
                    "{} was graded, but there is also {}",
                    shown(chosen),
                    list(others)
                );
                self.program(chosen, index, Some(doubt))
            }
            (equals, _) => {
                Found::Unclear(format!("it could be {} or {}", shown(chosen), list(equals)))
            }
        }
    }

    fn sources_in(&self, part: &Path) -> impl Iterator<Item = &'a Path> {
        self.sources
            .iter()
            .copied()
            .filter(move |file| file.starts_with(part))
    }

    fn is_script(&self, file: &Path) -> bool {
        let language = self.rules.detector.languages.for_file(file);
        language.is_some_and(|it| it.run.iter().any(|word| word.contains("{main}")))
    }

    fn has_source(&self, part: &Path) -> bool {
        self.sources_in(part).next().is_some()
    }

    /// Whether `other` has a source that `chosen` lacks.
    fn differs(&self, other: &Path, chosen: &Path) -> bool {
        let is_new = |file: &Path| {
            !self
                .sources_in(chosen)
                .any(|it| self.work.are_twins(it, file))
        };
        !chosen.starts_with(other) && self.sources_in(other).any(is_new)
    }

    fn program(&self, part: &Path, index: usize, doubt: Option<String>) -> Found {
        let detector = self.problems[index].detector;
        let rules = Rules {
            detector,
            ..*self.rules
        };
        let part = self.work.innermost(part, &rules);
        let part = self.named_start(&part, index).unwrap_or(&part);
        if let Some(why) = self.why_no_text(part) {
            return Found::Unclear(why);
        }
        let name = part
            .file_name()
            .map_or(Path::new("the submission"), Path::new);
        match self.work.source(part, &rules, name) {
            Source::Refused { why, .. } => Found::Unclear(why),
            source @ Source::Code(_) => {
                let doubt = doubt.or_else(|| self.doubt(part));
                Found::Program { source, doubt }
            }
            _ => Found::Unclear(self.why_no_program(part)),
        }
    }

    /// The script in the folder `part` that has the problem's name, if nothing else seems to be the start.
    fn named_start(&self, part: &Path, index: usize) -> Option<&'a Path> {
        let own = self.named.iter().filter(|it| it.problem == index);
        let mut files =
            Vec::from_iter(own.filter(|it| self.sources_in(part).any(|file| file == it.path)));
        keep_least(&mut files, |it| it.fit);
        let [Named { path, .. }] = files[..] else {
            return None;
        };
        let detector = self.problems[index].detector;
        let entry = detector.rules.and_then(|rules| rules.entry.as_ref());
        let has_main = self.sources_in(part).any(|file| {
            let [name, stem] = [file.file_name(), file.file_stem()].map(Option::unwrap_or_default);
            stem.eq_ignore_ascii_case("main")
                || entry.is_some_and(|it| name.eq_ignore_ascii_case(it))
        });
        let is_used = || {
            self.work
                .users_of(path, self.rules)
                .any(|user| self.sources_in(part).any(|it| it == user))
        };
        (self.is_script(path) && !has_main && !is_used()).then_some(path)
    }

    fn why_no_program(&self, part: &Path) -> String {
        let mut unopened = self.work.unopened.iter();
        if let Some((archive, why)) = unopened.find(|(archive, _)| archive.starts_with(part)) {
            return format!("cannot open {}: {why}", shown(archive));
        }
        let files = self.work.files.iter().filter(|file| file.starts_with(part));
        match &Vec::from_iter(files.map(PathBuf::as_path))[..] {
            [] => "the submission is empty".to_owned(),
            files => format!("there is no source, only {}", list(files)),
        }
    }
}

fn shown(path: &Path) -> String {
    text::relative(path, Path::new(""))
}

fn list(paths: &[&Path]) -> String {
    text::list(paths.iter().map(|path| shown(path)), MAX_LISTED)
}
