//! Tells from its first bytes what a file is, whatever its name says.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use crate::model::Diagnostic;
#[cfg(not(unix))]
use crate::model::has_extension_in_any_case;
use crate::support::text_file;

#[derive(Debug, PartialEq)]
pub enum Content {
    Data,
    /// A compiled program, such as `a.out`.
    Program,
    /// The few lines that Git LFS leaves in place of a file it has not fetched.
    LfsPointer,
}

const PROGRAM_MAGIC: &[&[u8]] = &[
    b"\x7fELF",
    b"\xcf\xfa\xed\xfe",
    b"\xce\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"MZ\x90\0",
    b"MZx\0",
    b"MZP\0",
    b"MZ\x80\0",
];

/// How many entries of a folder are searched for a compiled program.
const MAX_ENTRIES: usize = 5000;

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    text_file::read_start(path, 128)
}

/// Looks at the first bytes and not at the mode, because on FAT and on shared drives every file is
/// executable.
pub fn content(path: &Path) -> io::Result<Content> {
    let start = read_start(path)?;
    if PROGRAM_MAGIC.iter().any(|magic| start.starts_with(magic)) {
        Ok(Content::Program)
    } else if start.starts_with(b"version https://git-lfs.github.com/spec/") {
        Ok(Content::LfsPointer)
    } else {
        Ok(Content::Data)
    }
}

pub fn is_compiled(path: &Path) -> bool {
    content(path).is_ok_and(|content| content == Content::Program)
}

/// The name of the first compiled program at or under `path`.
pub fn find_compiled(path: &Path) -> Option<OsString> {
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let mut entries = entries.take(MAX_ENTRIES).flatten();
    let found = entries.find(|entry| entry.file_type().is_file() && is_compiled(entry.path()))?;
    Some(found.file_name().to_owned())
}

/// The start of the first line, if `path` is a regular file.
pub fn first_line(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let start = read_start(path).ok()?;
    Some(String::from_utf8_lossy(&start).lines().next()?.to_owned())
}

/// Whether the system would start this file as a program.
#[cfg(unix)]
pub fn is_executable(path: &Path, metadata: &Metadata) -> bool {
    use std::os::unix::fs::PermissionsExt;
    metadata.is_file()
        && metadata.permissions().mode() & 0o111 != 0
        && (is_compiled(path) || first_line(path).is_some_and(|line| line.starts_with("#!")))
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path, metadata: &Metadata) -> bool {
    let is_runnable =
        |start: Vec<u8>| start.starts_with(b"#!") || start.starts_with(b"MZ") && is_compiled(path);
    metadata.is_file()
        && (has_extension_in_any_case(path, &["exe", "bat", "cmd", "com"])
            || read_start(path).is_ok_and(is_runnable))
}

/// Whether `path` is a Python module that DMOJ would import, and that does nothing when it is run.
pub fn is_dmoj_checker(path: &Path) -> bool {
    let is_python = path.is_file() && path.extension().is_some_and(|extension| extension == "py");
    is_python
        && std::fs::read(path).is_ok_and(|bytes| {
            let source = String::from_utf8_lossy(&bytes);
            source.contains("def check(process_output") && !source.contains("argv")
        })
}

pub fn lfs_pointer_error(path: &Path) -> Diagnostic {
    Diagnostic::new("this is a Git LFS pointer, not the data")
        .path(path)
        .help("fetch the data with `git lfs install && git lfs pull`")
}

pub fn not_regular_error(path: &Path) -> Diagnostic {
    Diagnostic::new("not a regular file: a FIFO, a socket or a device")
        .path(path)
        .help("put a plain file in its place, or remove it")
}
