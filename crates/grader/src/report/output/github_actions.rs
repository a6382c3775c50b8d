//! In a GitHub Actions job, prints the annotations and appends the table to the step's summary.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::exec::RealPath;
use crate::model::Diagnostic;
use crate::report::Console;
use crate::report::export::{self, GradedRun, github};

/// Names the file for the step's summary. That file's name has no extension.
const SUMMARY_VARIABLE: &str = "GITHUB_STEP_SUMMARY";

pub fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

pub fn is_step_summary(real: &Path) -> bool {
    real_path_in(SUMMARY_VARIABLE).is_some_and(|summary| summary == real)
}

/// GitHub reads annotations from both streams, so they go to stderr if a report takes stdout.
pub fn annotate(run: GradedRun, console: &Console, to_stderr: bool) -> Result<(), Diagnostic> {
    let checkout = real_path_in("GITHUB_WORKSPACE");
    let checkout = checkout.as_deref().unwrap_or(run.root);
    let annotations = console.without_colour(|| github::annotations(run, checkout));
    if to_stderr {
        let _ = io::stderr().write_all(annotations.as_bytes());
        return Ok(());
    }
    console.print_data(annotations.as_bytes())
}

/// `markdown` is the value of `--markdown`. If that is the summary, the table is there already.
pub fn append_summary(
    run: GradedRun,
    console: &Console,
    markdown: Option<&PathBuf>,
) -> Result<(), Diagnostic> {
    let summary = PathBuf::from(env::var_os(SUMMARY_VARIABLE).unwrap_or_default());
    if summary.as_os_str().is_empty() || markdown == Some(&summary) {
        return Ok(());
    }
    let written = export::MARKDOWN.render(run, console).and_then(|table| {
        let mut file = File::options().append(true).create(true).open(&summary)?;
        writeln!(file, "\n{table}")
    });
    written.map_err(|cause| Diagnostic::io("cannot write the step's summary", &cause))
}

fn real_path_in(variable: &str) -> Option<PathBuf> {
    Path::new(&env::var_os(variable)?).real_path().ok()
}
