//! Finds, in one student's files, the program for each problem.
//!
//! A choice between equals is refused. A likely choice is made, with a doubt that sends the student
//! to review if that program loses points.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::build::{is_auxiliary, is_library, is_named_as_auxiliary};
use crate::load::discover::detect_program::ProgramDetector;
use crate::load::submission::{Rules, Work, is_zip};
use crate::model::{Outputs, Patterns, Source, names, text};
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

/// How well a name fits a problem. The better fit is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Whole,
    /// The id is among the name's words, as in `ana_p1.py`.
    Part,
}

/// A file or a folder that is named after a problem.
struct Named<'w> {
    path: &'w Path,
    problem: usize,
    fit: Fit,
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
            ([], []) => self.program(chosen, index, self.doubt_about_users(chosen)),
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

    /// The answer to an output-only problem: the folder or the zip with its name, or else all the files.
    fn outputs(&self, index: usize) -> Found {
        let work = self.work;
        let folders = self
            .named
            .iter()
            .filter(|it| work.folder.join(it.path).is_dir());
        let (mut own, others): (Vec<&Named>, Vec<_>) = folders.partition(|it| it.problem == index);
        keep_least(&mut own, |it| (it.fit, it.path.iter().count()));
        let data = work.files.iter().filter(|file| !self.rules.is_code(file));
        let is_taken = |file: &&PathBuf| others.iter().any(|it| file.starts_with(it.path));
        let (taken, free): (Vec<_>, Vec<_>) = data.partition(is_taken);
        let graded = || self.problems.iter().filter(|it| it.is_graded);
        let unopened = work
            .unopened
            .first()
            .map(|(archive, _)| self.why_no_program(archive));
        let part = match own[..] {
            [only] => only.path,
            [first, second, ..] => {
                return Found::Unclear(format!(
                    "it could be {} or {}",
                    shown(first.path),
                    shown(second.path)
                ));
            }
            [] if free.is_empty() && (graded().count() > 1 || unopened.is_some()) => {
                return unopened.map_or(Found::Nothing, Found::Unclear);
            }
            [] if taken.is_empty() && graded().filter(|it| it.is_output_only).count() == 1 => {
                Path::new("")
            }
            [] => return Found::Unclear("no folder or zip has its name".to_owned()),
        };
        let source = Source::Outputs(Outputs::at(&PathBuf::from_iter(
            work.folder.join(part).iter(),
        )));
        Found::Program {
            source,
            doubt: unopened,
        }
    }

    fn sources_in(&self, part: &Path) -> impl Iterator<Item = &'a Path> {
        self.sources
            .iter()
            .copied()
            .filter(move |file| file.starts_with(part))
    }

    fn has_source(&self, part: &Path) -> bool {
        self.sources_in(part).next().is_some()
    }

    /// Forgets a copy of one problem's file in the folder of another, if the problem has its own too.
    fn drop_borrowed(&mut self) {
        let whole = self.named.iter().filter(|it| it.fit == Fit::Whole);
        let owners = HashMap::<&Path, usize>::from_iter(whole.map(|it| (it.path, it.problem)));
        let is_borrowed = |named: &Named| {
            let mut around = named
                .path
                .ancestors()
                .filter_map(|folder| owners.get(folder));
            around.any(|owner| *owner != named.problem)
        };
        let own = self
            .named
            .iter()
            .filter(|it| !is_borrowed(it) && self.has_source(it.path));
        let answered = BTreeSet::from_iter(own.map(|it| it.problem));
        self.named
            .retain(|it| !is_borrowed(it) || !answered.contains(&it.problem));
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

    /// The sources that are named after no problem, and that no other file uses.
    fn strays(&self) -> impl Iterator<Item = &'a Path> {
        self.sources.iter().copied().filter(|file| {
            !self.named.iter().any(|it| file.starts_with(it.path))
                && self.work.users_of(file, self.rules).next().is_none()
        })
    }

    /// What a problem with no file of its name comes to.
    fn left_out(&self) -> Found {
        let strays = Vec::from_iter(self.strays().take(MAX_LISTED));
        let is_free = |(path, _): &&(PathBuf, _)| !self.named.iter().any(|it| it.path == path);
        if !strays.is_empty() {
            Found::Unclear(format!(
                "no file is named after the problem, but the answer may be {}",
                list(&strays)
            ))
        } else if let Some((archive, _)) = self.work.unopened.iter().find(is_free) {
            Found::Unclear(self.why_no_program(archive))
        } else {
            Found::Nothing
        }
    }

    /// A file with a problem's name may only hold the functions for a program of another name.
    fn doubt_about_users(&self, chosen: &Path) -> Option<String> {
        let mut users = self.work.users_of(chosen, self.rules);
        let user = users.find(|user| self.strays().any(|stray| stray == *user))?;
        Some(format!(
            "{} was graded, but the program may start at {}",
            shown(chosen),
            shown(user)
        ))
    }

    fn program(&self, part: &Path, index: usize, doubt: Option<String>) -> Found {
        let detector = self.problems[index].detector;
        let rules = Rules {
            detector,
            ..*self.rules
        };
        let part = self.work.innermost(part, &rules);
        let part = self.named_start(&part, index).unwrap_or(&part);
        let mut code = self
            .work
            .code(&rules)
            .filter(|file| file.starts_with(part))
            .peekable();
        let is_blank = |file: &PathBuf| self.work.content(file).trim_ascii().is_empty();
        if let Some(first) = code.peek().copied()
            && code.all(is_blank)
        {
            return Found::Unclear(format!("{} is empty", shown(first)));
        }
        let name = part
            .file_name()
            .map_or(Path::new("the submission"), Path::new);
        match self.work.source(part, &rules, name) {
            Source::Refused { why, .. } => Found::Unclear(why),
            source @ Source::Code(_) => {
                let doubt = doubt.or_else(|| self.doubt_about_files(part));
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
        let is_script = detector
            .languages
            .for_file(path)?
            .run
            .iter()
            .any(|word| word.contains("{main}"));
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
        (is_script && !has_main && !is_used()).then_some(path)
    }

    /// Why the files in `part` may not be the version that the student meant.
    fn doubt_about_files(&self, part: &Path) -> Option<String> {
        let zip_of = |file: &'a Path| file.ancestors().find(|folder| is_zip(folder));
        let places = BTreeSet::from_iter(self.sources_in(part).map(zip_of));
        if let (2.., Some(Some(zip))) = (places.len(), places.last()) {
            return Some(format!(
                "there is code both in {} and beside it",
                shown(zip)
            ));
        }
        let is_free = |(path, _): &&(PathBuf, _)| {
            path.starts_with(part) || !self.named.iter().any(|it| it.path == path)
        };
        let unopened = self.work.unopened.iter().find(is_free);
        let unopened = unopened.map(|(archive, _)| self.why_no_program(archive));
        self.work.doubts.first().cloned().or(unopened)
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

/// The one problem that `path` is named after.
fn named_after<'w>(path: &'w Path, work: &Work, problems: &[Wanted]) -> Option<Named<'w>> {
    let is_plain_folder = work.folder.join(path).is_dir() && !is_zip(path);
    let stem = if is_plain_folder {
        path.file_name()
    } else {
        path.file_stem()
    };
    let stem = text::name(stem?);
    let fit = |problem: &Wanted| {
        let id = names::key(&problem.id);
        // A letter or a number alone is part of too many names.
        let is_distinct = id.len() > 1 && id.contains(|c: char| c.is_ascii_alphabetic());
        if problem.detector.ignores(path) {
            None
        } else if names::key(&stem) == id || problem.patterns.matches(path) {
            Some(Fit::Whole)
        } else {
            (is_distinct && names::holds(&stem, &id)).then_some(Fit::Part)
        }
    };
    let fits = problems.iter().enumerate();
    let mut fits = Vec::from_iter(fits.filter_map(|(index, it)| Some((index, fit(it)?))));
    keep_least(&mut fits, |(_, fit)| *fit);
    let [(problem, fit)] = fits[..] else {
        return None;
    };
    Some(Named { path, problem, fit })
}

fn shown(path: &Path) -> String {
    text::relative(path, Path::new(""))
}

fn list(paths: &[&Path]) -> String {
    text::list(paths.iter().map(|path| shown(path)), MAX_LISTED)
}
