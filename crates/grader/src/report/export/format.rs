//! What the rest of the grader needs to know about a report format.

use std::io;

use super::run::GradedRun;
use crate::report::Console;

#[derive(Clone, Copy)]
pub struct Format {
    /// The flag that asks for this report, such as `--junit`.
    pub flag: &'static str,
    /// The flag's line in the help.
    pub help: &'static str,
    /// Whether the report gives students their grades. If so, the run must be complete, and its
    /// solutions are not trusted by default.
    pub has_grades: bool,
    /// The usual extensions of its files.
    pub extensions: &'static [&'static str],
    /// Whether a file that starts with this text is a report that the grader wrote in this format.
    /// Such a file may be overwritten, so the test must not match the user's other files.
    pub(super) is_own_report: fn(&str) -> bool,
    /// The report may be printed in a CI log, so no line of it may be a command to the CI runner.
    pub(super) render: fn(GradedRun) -> io::Result<String>,
}

impl Format {
    /// Whether the report is a table of grades. An old one stays until the new one is complete.
    pub fn is_table_of_grades(self) -> bool {
        self.has_grades && self.extensions == ["csv"]
    }

    pub fn render(self, run: GradedRun, console: &Console) -> io::Result<String> {
        console.without_colour(|| (self.render)(run))
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.flag == other.flag
    }
}
