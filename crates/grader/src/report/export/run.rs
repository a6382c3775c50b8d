//! The graded run that every export is made from, and the pieces of text that the exports share.

use std::path::Path;

use crate::model::text::{printable, relative};
use crate::model::{Diagnostic, Problem, Report};
use crate::report::diagnostics::Kind;
use crate::report::results::total;

/// The number of columns that the explanation of a failure may take in an export.
pub const WIDTH: usize = 100;

#[derive(Clone, Copy)]
pub struct GradedRun<'a> {
    pub report: &'a Report<'a>,
    /// All the problems of the run, even if the report covers only one shard.
    pub problems: &'a [Problem],
    /// Paths in an export are relative to this folder.
    pub root: &'a Path,
}

impl<'a> GradedRun<'a> {
    /// Every diagnostic with its kind, the most severe kind first.
    pub(super) fn diagnostics(self) -> impl Iterator<Item = (Kind, &'a Diagnostic)> {
        let of_kind = move |kind: Kind| kind.list(self.report).iter().map(move |one| (kind, one));
        Kind::ALL.into_iter().flat_map(of_kind)
    }

    /// The diagnostics that keep the run from passing.
    pub(super) fn failing_diagnostics(self) -> impl Iterator<Item = (Kind, &'a Diagnostic)> {
        let all = self.diagnostics();
        all.filter(move |(kind, _)| kind.fails(self.report))
    }

    /// A diagnostic as one printable line: `message (path:line); help`.
    pub(super) fn one_line(self, diagnostic: &Diagnostic) -> String {
        let path = diagnostic.path.iter().map(|path| relative(path, self.root));
        let line = diagnostic.place.iter().map(|at| format!(":{}", at.line));
        let location: String = path.chain(line).collect();
        let mut text = diagnostic.message.clone();
        if !location.is_empty() {
            text += &format!(" ({location})");
        }
        text.extend(diagnostic.help.iter().map(|help| format!("; {help}")));
        printable(text)
    }

    /// The total line, as the terminal shows it.
    pub(super) fn headline(self) -> String {
        self.headline_within(usize::MAX)
    }

    /// The total line, without the count of each verdict if that would make it wider than `width`.
    pub(super) fn headline_within(self, width: usize) -> String {
        match total::render(self.report, width).trim_end() {
            "" => format!("{}  nothing was graded", self.report.status().label()),
            line => line.to_owned(),
        }
    }
}
