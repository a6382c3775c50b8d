//! Finds a student's answer to an output-only problem.

use std::path::{Path, PathBuf};

use super::named::Named;
use super::{Answers, Found, shown};
use crate::model::{Outputs, Source};
use crate::support::least::keep_least;

impl Answers<'_> {
    /// The answer to an output-only problem: the folder or the zip with its name, or else all the files.
    pub(super) fn outputs(&self, index: usize) -> Found {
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
}
