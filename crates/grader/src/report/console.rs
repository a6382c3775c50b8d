//! Writes to stdout and stderr, and knows their width, their colours and the level of detail.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::escape::escape_ci_commands;
use crate::model::{Diagnostic, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Quiet,
    Normal,
    Verbose,
}

pub struct Console {
    pub detail: Detail,
    /// The number of columns to fit: the terminal's, or 80 in a pipe.
    pub width: usize,
    /// Paths under this folder are shown relative to it.
    pub here: PathBuf,
    colour_stdout: bool,
    pub(super) colour_stderr: bool,
}

impl Console {
    /// If `colour` is `None`, a stream is coloured when it is a terminal that supports colour.
    pub fn new(colour: Option<bool>, detail: Detail, here: PathBuf) -> Self {
        let supported = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && env::var_os("TERM").is_none_or(|name| name != "dumb");
        let colour_stdout = colour.unwrap_or(supported && io::stdout().is_terminal());
        colored::control::set_override(colour_stdout);
        #[cfg(windows)]
        let _ = colored::control::set_virtual_terminal(true);
        let columns = terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0);
        Self {
            detail,
            width: columns.map_or(80, usize::from).clamp(24, 160),
            here,
            colour_stdout,
            colour_stderr: colour.unwrap_or(supported && io::stderr().is_terminal()),
        }
    }

    pub fn path(&self, path: &Path) -> String {
        text::printable(text::relative(path, &self.here))
    }

    pub(super) fn is_verbose(&self) -> bool {
        self.detail == Detail::Verbose
    }

    /// How many items of a list to show: `max`, or all of them with `-v`.
    pub(super) fn limit(&self, max: usize) -> usize {
        if self.is_verbose() { usize::MAX } else { max }
    }

    /// Calls `render` with colours turned off.
    pub fn without_colour<T>(&self, render: impl FnOnce() -> T) -> T {
        self.with_colour(false, render)
    }

    /// Calls `render` with the colours that stderr has.
    pub(super) fn for_stderr<T>(&self, render: impl FnOnce() -> T) -> T {
        self.with_colour(self.colour_stderr, render)
    }

    fn with_colour<T>(&self, colour: bool, render: impl FnOnce() -> T) -> T {
        colored::control::set_override(colour);
        let rendered = render();
        colored::control::set_override(self.colour_stdout);
        rendered
    }

    /// Lists the files that a command wrote, unless `-q` is given.
    pub fn print_written(
        &self,
        paths: impl IntoIterator<Item = PathBuf>,
    ) -> Result<(), Diagnostic> {
        if self.detail == Detail::Quiet {
            return Ok(());
        }
        let line = |path: PathBuf| format!("wrote {}\n", self.path(&path));
        self.print(&paths.into_iter().map(line).collect::<String>())
    }

    pub fn print(&self, text: &str) -> Result<(), Diagnostic> {
        self.print_data(escape_ci_commands(text).as_bytes())
    }

    /// Writes to stdout unchanged. It is not an error if the reader has closed the pipe, as `head` does.
    pub fn print_data(&self, data: &[u8]) -> Result<(), Diagnostic> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(data).and_then(|()| stdout.flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Diagnostic::new(
                format!("cannot write to stdout: {}", text::reason(&cause)),
            )),
            _ => Ok(()),
        }
    }

    /// Prints a line about the progress of the work on stderr, unless `-q` is given.
    pub fn print_status(&self, line: &str) {
        if self.detail > Detail::Quiet {
            print_to_stderr(&(text::printable(line) + "\n"));
        }
    }
}

/// A failure to write is ignored, because there is nowhere left to report it.
pub(super) fn print_to_stderr(text: &str) {
    let _ = io::stderr().write_all(escape_ci_commands(text).as_bytes());
}
