//! The user's terminal, or the pipes that stand for it.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::diagnostics;
use crate::model::{Diagnostic, Diagnostics, Report, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Quiet,
    Normal,
    Verbose,
}

pub struct Console {
    pub detail: Detail,
    /// The columns to fit: the terminal's, or 80 in a pipe.
    pub width: usize,
    /// Paths under this folder are shown relative to it.
    pub here: PathBuf,
    colour_stdout: bool,
    colour_stderr: bool,
}

impl Console {
    /// With `colour` unset, each stream is coloured if it is a terminal that wants it.
    pub fn new(colour: Option<bool>, detail: Detail, here: PathBuf) -> Self {
        let wanted = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let colour_stdout = colour.unwrap_or(wanted && io::stdout().is_terminal());
        colored::control::set_override(colour_stdout);
        #[cfg(windows)]
        let _ = colored::control::set_virtual_terminal(true);
        let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
        Self {
            detail,
            width: columns.map_or(80, usize::from).clamp(24, 160),
            here,
            colour_stdout,
            colour_stderr: colour.unwrap_or(wanted && io::stderr().is_terminal()),
        }
    }

    pub fn path(&self, path: &Path) -> String {
        text::printable(text::relative(path, &self.here))
    }

    /// What `render` makes when there are no colours.
    pub fn without_colour<T>(&self, render: impl FnOnce() -> T) -> T {
        colored::control::set_override(false);
        let rendered = render();
        colored::control::set_override(self.colour_stdout);
        rendered
    }

    /// Lists new files, unless `-q` is given.
    pub fn print_written(
        &self,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Diagnostic> {
        let shown = paths.into_iter().filter(|_| self.detail > Detail::Quiet);
        self.print(&String::from_iter(
            shown.map(|path| format!("wrote {}\n", self.path(&path))),
        ))
    }

    pub fn print(&self, text: &str) -> Result<(), Diagnostic> {
        self.print_data(defused(text).as_bytes())
    }

    /// Writes to stdout. A reader that has left, as `head` does, is no error.
    pub fn print_data(&self, data: &[u8]) -> Result<(), Diagnostic> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(data).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::new(
                format!("cannot write to stdout: {}", text::reason(&cause)),
            )),
            _ => Ok(()),
        }
    }

    /// Writes to stderr, warnings first. If that fails, there is nowhere left to say so.
    pub fn print_diagnostics(&self, warnings: &[Diagnostic], errors: &[Diagnostic]) {
        self.print_report_diagnostics(&Report {
            diagnostics: Diagnostics {
                warnings: warnings.into(),
                errors: errors.into(),
                ..Diagnostics::default()
            },
            ..Report::default()
        });
    }

    /// Tells on stderr how the work goes, unless `-q` is given.
    pub fn print_status(&self, words: &str) {
        if self.detail > Detail::Quiet {
            let _ = writeln!(io::stderr(), "{}", defused(&text::printable(words)));
        }
    }

    pub fn print_report_diagnostics(&self, report: &Report) {
        let _ = io::stderr()
            .write_all(defused(&diagnostics::render(report, self, self.colour_stderr)).as_bytes());
    }
}

/// GitHub Actions takes a line of a log for a command if it starts with `::`, or holds `##[`.
pub(super) fn defused(text: &str) -> String {
    let line = |line: &str| match line.trim_start().starts_with("::") {
        true => line.replacen("::", r"\x3a:", 1),
        false => line.to_owned(),
    };
    text.split_inclusive('\n')
        .map(line)
        .collect::<String>()
        .replace("##[", r"##\x5b")
}
