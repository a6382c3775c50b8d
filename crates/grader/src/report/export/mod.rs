//! The reports that go to files: one short module for each format.

mod csv;
pub mod github;
mod gradescope;
mod html;
pub mod json;
mod junit;
mod markdown;
mod marks;
mod recognise;
mod shard;
mod students;

use std::io;
use std::path::Path;

pub use self::html::feedback;
pub use self::marks::grades_anyone;
use super::Console;
use crate::model::text::{printable, relative};
use crate::model::{Diagnostic, Problem, Report};

/// The columns that an explanation in a report may take.
const WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Junit,
    Markdown,
    Html,
    Csv,
    Gradescope,
    Json,
}

/// What a report is made of.
#[derive(Clone, Copy)]
pub struct GradedRun<'a> {
    pub report: &'a Report<'a>,
    /// All that the run grades, also where the report is of one shard.
    pub problems: &'a [Problem],
    /// Paths are given from here.
    pub root: &'a Path,
}

impl Format {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Junit => "--junit",
            Self::Markdown => "--markdown",
            Self::Html => "--html",
            Self::Csv => "--csv",
            Self::Gradescope => "--gradescope",
            Self::Json => "--json",
        }
    }

    /// No line of it is a command to a CI runner, so it is safe in a log.
    pub fn render(self, subject: GradedRun, console: &Console) -> io::Result<String> {
        console.without_colour(|| match self {
            Self::Junit => junit::render(subject),
            Self::Markdown => Ok(markdown::render(subject)),
            Self::Html => html::render(subject),
            Self::Csv => csv::render(subject.report),
            Self::Gradescope => gradescope::render(subject.report),
            Self::Json => json::render(subject),
        })
    }
}

impl GradedRun<'_> {
    /// The errors, faults, unchecked parts and warnings, each with its kind and as one line.
    fn remarks(&self) -> Vec<Remark<'_>> {
        let report = self.report;
        let kinds = [
            ("error", true, &report.diagnostics.errors),
            ("fault", true, &report.faults),
            (
                "not checked",
                !report.allow_unchecked,
                &report.diagnostics.unchecked,
            ),
            (
                "warning",
                report.deny_warnings,
                &report.diagnostics.warnings,
            ),
        ];
        let mut remarks = Vec::new();
        for (kind, fails, all) in kinds {
            remarks.extend(all.iter().map(|diagnostic| {
                let path = diagnostic.path.iter().map(|path| relative(path, self.root));
                let line = diagnostic
                    .place
                    .iter()
                    .map(|place| format!(":{}", place.line));
                let place: String = path.chain(line).collect();
                let mut words = diagnostic.message.clone();
                words.extend((!place.is_empty()).then(|| format!(" ({place})")));
                words.extend(diagnostic.help.iter().map(|help| format!("; {help}")));
                Remark {
                    kind,
                    fails,
                    words: printable(words),
                    diagnostic,
                }
            }));
        }
        remarks
    }
}

struct Remark<'a> {
    kind: &'static str,
    /// It keeps the gate from passing.
    fails: bool,
    words: String,
    diagnostic: &'a Diagnostic,
}

/// The total, as one line.
fn headline(report: &Report) -> String {
    match super::summary::total(report, usize::MAX).trim_end() {
        "" => format!("{}  nothing was graded", report.status().label()),
        line => line.to_owned(),
    }
}

/// The same JSON, with an escape for each character that could act on a terminal or a
/// CI log, and for those in `also`. None of them stands outside a string.
fn inert_json(json: &str, also: &[char]) -> String {
    let mut inert = String::with_capacity(json.len() + 1);
    for letter in json.chars() {
        match letter {
            '[' if inert.ends_with("##") => inert += r"\u005b",
            _ if ('\u{7f}'..='\u{9f}').contains(&letter) || also.contains(&letter) => {
                inert += &format!(r"\u{:04x}", u32::from(letter))
            }
            _ => inert.push(letter),
        }
    }
    inert + "\n"
}
