//! Tells the reports that the grader wrote from other files.

use super::Format;

/// How a report in each format can begin.
const STARTS: &[(Format, &str)] = &[
    (Format::Json, "{\n  \"version\": 1,\n  \"passed\": "),
    (Format::Gradescope, "{\n  \"score\": "),
    (Format::Gradescope, "{\n  \"output\": \"The grader "),
    (Format::Csv, "\u{feff}student,"),
    (Format::Markdown, "### PASSED"),
    (Format::Markdown, "### FAILED"),
    (Format::Markdown, "### ERROR"),
    (Format::Markdown, "### INTERRUPTED"),
    (Format::Junit, "<?xml"),
    (Format::Html, "<!doctype html>"),
];

impl Format {
    /// The format of the report that starts with `head`, if it is one.
    pub fn of_report(head: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(head);
        let (format, _) = STARTS.iter().find(|(_, start)| head.starts_with(start))?;
        // Many other files begin as these do.
        let is_ours = match format {
            Self::Junit => head.contains("<testsuites name=\"grader\""),
            Self::Html => head.contains("<title>grader</title>"),
            Self::Gradescope => head.contains("\n  \"output\": "),
            _ => true,
        };
        is_ours.then_some(*format)
    }

    /// The usual extensions of its files.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Junit => &["xml"],
            Self::Markdown => &["md", "markdown"],
            Self::Html => &["html", "htm"],
            Self::Csv => &["csv"],
            Self::Gradescope | Self::Json => &["json"],
        }
    }

    pub fn is_json(self) -> bool {
        matches!(self, Self::Gradescope | Self::Json)
    }
}
