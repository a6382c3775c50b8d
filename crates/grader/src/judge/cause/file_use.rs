//! What a run shows about how the solution used its stdin and its folder.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use crate::exec::folders;
use crate::model::{NamedFiles, text};

/// A solution may leave any number of files, so only this many are listed.
const MAX_LISTED: usize = 100;

#[derive(Default)]
pub struct FileUse {
    /// The files that the problem uses in place of stdin and stdout.
    pub(super) named: NamedFiles,
    /// The sandbox limited what the solution could read.
    pub(super) is_confined: bool,
    /// A clone of the solution's stdin, so the two share their position.
    pub(super) stdin: Option<File>,
    /// The input was on stdin, and none of it was read.
    pub(super) ignored_stdin: bool,
    /// The input was on a pipe or a terminal, which does not show whether it was read.
    pub(super) has_stream: bool,
    /// The output was due on stdout, and none is known to have been printed there.
    pub(super) ignored_stdout: bool,
    /// The names of the files in its folder when it had ended.
    pub(super) left: Vec<String>,
}

impl FileUse {
    pub fn new(named: &NamedFiles, stdin: Option<&File>, is_confined: bool) -> Self {
        Self {
            named: named.clone(),
            is_confined,
            stdin: stdin.and_then(|stdin| stdin.try_clone().ok()),
            ..Self::default()
        }
    }

    /// Call this once the solution has ended. A run that is known to pass does not need it.
    pub fn look_at(&mut self, folder: &Path, ignored_stdout: bool) {
        self.ignored_stdout = ignored_stdout;
        self.has_stream = (self.stdin.as_ref())
            .is_some_and(|stdin| stdin.metadata().is_ok_and(|file| !file.is_file()));
        self.ignored_stdin = self.stdin.take().is_some_and(|mut stdin| {
            stdin.stream_position().is_ok_and(|position| position == 0)
                && stdin.metadata().is_ok_and(|file| file.len() > 0)
        });
        self.left = folders::entries(folder)
            .take(MAX_LISTED)
            .map(|path| text::file_name(&path))
            .collect();
        self.left.sort();
    }
}
