//! A small text file, such as `grader.toml` or `problem.yaml`, that errors can point into.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Place, Size};
use crate::support::text_file;

const MAX_SIZE: Size = Size::mib(1);
const SAVE_AS_UTF8: &str = "save the file with the encoding UTF-8";

#[derive(Debug, Default)]
pub struct SmallTextFile {
    pub path: PathBuf,
    pub source: String,
}

impl SmallTextFile {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::read_within(path, MAX_SIZE, SAVE_AS_UTF8)
    }

    /// `how_to_save` is the fix for a file in another encoding.
    pub fn read_within(path: &Path, max_size: Size, how_to_save: &str) -> Result<Self, Diagnostic> {
        let error = |message: &str, help: &str| Diagnostic::new(message).path(path).help(help);
        let help = "make it a readable text file; it may be empty";
        let bytes = read_bounded(path, max_size)
            .map_err(|cause| Diagnostic::unreadable(path, &cause).help(help))?;
        if bytes.len() as u64 > max_size.0 {
            let message = format!("the file is larger than {max_size}");
            return Err(error(&message, "check that this is the right file"));
        }
        let bytes = text_file::clean(&bytes);
        if bytes.contains(&0) {
            let message = "the file holds NUL bytes, as text in UTF-16 does";
            return Err(error(message, how_to_save));
        }
        let source = String::from_utf8(bytes).map_err(|cause| {
            let at = cause.utf8_error().valid_up_to();
            let source = String::from_utf8_lossy(cause.as_bytes());
            error("the text is not UTF-8", how_to_save).place(Place::new(&source, at..at + 1))
        })?;
        let path = path.to_owned();
        Ok(Self { path, source })
    }

    /// An error that points at the bytes `span` of the file.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        let place = Place::new(&self.source, span);
        Diagnostic::new(message).path(&self.path).place(place)
    }
}

/// Reads at most one byte more than `max_size`.
fn read_bounded(path: &Path, max_size: Size) -> io::Result<Vec<u8>> {
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    file.take(max_size.0 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
