//! The text of `grader.toml`, kept so that errors can point into it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, Place, Size};
use crate::support::text_file;

const MAX_FILE: Size = Size::mib(1);

#[derive(Debug, Default)]
pub struct SmallTextFile {
    pub path: PathBuf,
    pub source: String,
}

impl SmallTextFile {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let error = |message: String| Diagnostic::new(message).path(path);
        let bytes = read_bounded(path).map_err(|cause| {
            Diagnostic::unreadable(path, &cause)
                .help("make it a readable text file; it may be empty")
        })?;
        if bytes.len() as u64 > MAX_FILE.0 {
            return Err(error(format!("the file is larger than {MAX_FILE}"))
                .help("a file of settings is never that large"));
        }
        let bytes = text_file::clean(&bytes);
        if bytes.contains(&0) {
            return Err(
                error("the file holds NUL bytes, as text in UTF-16 does".to_owned())
                    .help("save the file with the encoding UTF-8"),
            );
        }
        match String::from_utf8(bytes) {
            Ok(source) => Ok(Self {
                path: path.to_owned(),
                source,
            }),
            Err(cause) => {
                let at = cause.utf8_error().valid_up_to();
                let source = String::from_utf8_lossy(cause.as_bytes());
                Err(error("the text is not UTF-8".to_owned())
                    .place(Place::new(&source, at..at + 1))
                    .help("save the file with the encoding UTF-8"))
            }
        }
    }

    /// An error that points at the bytes `span` of the file.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message)
            .path(&self.path)
            .place(Place::new(&self.source, span))
    }
}

fn read_bounded(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a FIFO would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE.0 + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}
