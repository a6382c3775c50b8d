//! The reports that go to files, with one file for each format.
//!
//! To add a format, write a file that defines a `Format`, and list it in `FORMATS`.

mod class_gradebook;
mod csv_gradebook;
mod format;
pub mod github;
mod grades;
mod gradescope;
mod html;
pub mod json;
mod junit;
mod markdown;
mod run;
mod shard;
mod upload;

pub use self::csv_gradebook::CSV;
pub use self::format::Format;
pub use self::grades::{gradebook, grades_anyone};
pub use self::gradescope::GRADESCOPE;
pub use self::html::{HTML, feedback};
pub use self::json::JSON;

pub use self::markdown::MARKDOWN;
pub use self::run::GradedRun;
pub use self::upload::UPLOAD;

/// Every format, in the order of the help. The command line has a flag for each.
pub const FORMATS: &[Format] = &[JSON, junit::JUNIT, MARKDOWN, HTML, CSV, GRADESCOPE];

/// The format of the file that starts with `head`, if the grader wrote it as a report.
pub fn detect_format(head: &[u8]) -> Option<Format> {
    let head = String::from_utf8_lossy(head);
    let mut formats = FORMATS.iter().copied();
    formats.find(|format| (format.is_own_report)(&head))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_graders_own_reports_are_detected() {
        for (head, flag) in [
            ("{\n  \"version\": 1,\n  \"passed\": true", Some("--json")),
            (
                "{\n  \"score\": 1.0,\n  \"output\": \"\"",
                Some("--gradescope"),
            ),
            ("{\n  \"output\": \"The grader could", Some("--gradescope")),
            ("{\n  \"score\": 1.0\n}", None),
            ("\u{feff}student,small,total", Some("--csv")),
            ("student,email", None),
            ("### FAILED: 0/1 case accepted", Some("--markdown")),
            ("### Notes", None),
            ("<?xml?>\n<testsuites name=\"grader\"", Some("--junit")),
            ("<?xml?>\n<problem>", None),
            ("<!doctype html><title>grader</title>", Some("--html")),
            ("<!doctype html><title>Statement</title>", None),
        ] {
            let format = super::detect_format(head.as_bytes());
            assert_eq!(format.map(|format| format.flag), flag, "{head}");
        }
    }
}
