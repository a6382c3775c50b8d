//! Reads the sources of a bundle, points to places in them, and marks the result as a bundle.

use std::fs;
use std::ops::Range;
use std::path::Path;

use crate::model::{Diagnostic, Place, Size};
use crate::support::text_file;

/// The largest source that Codeforces accepts.
pub const SIZE_LIMIT: Size = Size(64 << 10);
/// How deeply files may bring in one another.
pub const MAX_DEPTH: usize = 100;
/// How many bytes may be inlined in all, counting each copy of a file.
pub const MAX_WORK: usize = 32 << 20;

/// The file as the compiler gets it, which ends in a line end unless it is empty.
pub fn read(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = fs::read(path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
    Ok(text_file::clean(&bytes))
}

/// A diagnostic about the bytes `range` of the file `path`, whose content is `text`.
pub fn error_at(path: &Path, text: &[u8], range: Range<usize>, message: &str) -> Diagnostic {
    let shown = |end: usize| String::from_utf8_lossy(&text[..end.min(text.len())]);
    let span = shown(range.start).len()..shown(range.end).len();
    Diagnostic::new(message)
        .path(path)
        .place(Place::new(&shown(text.len()), span))
}

/// `code` under a comment that says what it is. The checksum shows whether someone has edited it.
pub fn marked(code: &[u8]) -> Vec<u8> {
    let checksum = blake3::hash(code).to_hex();
    [
        format!("/* Made by `grader bundle`, {checksum:.8} */\n").as_bytes(),
        code,
    ]
    .concat()
}

/// Whether a bundle of `code` would be larger than `SIZE_LIMIT`.
pub fn is_too_large(code: &[u8]) -> bool {
    (marked(b"").len() + code.len()) as u64 > SIZE_LIMIT.0
}

/// Whether nothing is lost if a file with this content is replaced by a new bundle.
pub fn is_unchanged_bundle(content: &[u8]) -> bool {
    let content = text_file::clean(content);
    memchr::memchr(b'\n', &content).is_some_and(|end| marked(&content[end + 1..]) == content)
}
