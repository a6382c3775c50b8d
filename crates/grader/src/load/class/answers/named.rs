//! Tells which of a student's files and folders are named after which problem.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::{Answers, Wanted};
use crate::load::submission::{Work, is_zip};
use crate::model::{names, text};
use crate::support::least::keep_least;

/// How well a name fits a problem. The better fit is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Whole,
    /// The id is among the name's words, as in `ana_p1.py`.
    Part,
}

/// A file or a folder that is named after a problem.
pub struct Named<'w> {
    pub path: &'w Path,
    pub problem: usize,
    pub fit: Fit,
}

/// The one problem that `path` is named after.
pub fn named_after<'w>(path: &'w Path, work: &Work, problems: &[Wanted]) -> Option<Named<'w>> {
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

impl Answers<'_> {
    /// Forgets the folders that are around the answers to other problems, and have a problem's name
    /// by chance, as a student's surname may.
    pub(super) fn drop_wrappers(&mut self) {
        let is_wrapper = |named: &Named| {
            let is_for_another = |file: &Path| {
                let mut inner = self
                    .named
                    .iter()
                    .filter(|it| it.path.starts_with(named.path));
                inner.any(|it| it.problem != named.problem && file.starts_with(it.path))
            };
            let mut sources = self.sources_in(named.path).peekable();
            match named.fit {
                Fit::Whole => sources.peek().is_some() && sources.all(is_for_another),
                Fit::Part => sources.any(is_for_another),
            }
        };
        let wrappers = self.named.iter().filter(|named| is_wrapper(named));
        let wrappers = BTreeSet::from_iter(wrappers.map(|named| named.path));
        self.named.retain(|named| !wrappers.contains(named.path));
    }

    /// Forgets a copy of one problem's file in the folder of another, if the problem has its own too.
    pub(super) fn drop_borrowed(&mut self) {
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
}
