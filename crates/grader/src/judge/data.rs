//! Opens a case's input or answer, in its clean form if asked.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use crate::model::encoding::Cleaner;
use crate::model::text;

/// The file as it is.
pub fn open_raw(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|cause| failed("read", path, &cause))
}

/// With `raw` or when it is clean already, the file itself; else a nameless clean copy.
pub fn open(path: &Path, raw: bool) -> io::Result<File> {
    let mut file = open_raw(path)?;
    let clean = raw || is_clean(&file).map_err(|cause| failed("read", path, &cause))?;
    file.rewind()?;
    if clean {
        return Ok(file);
    }
    clean_copy(&file).map_err(|cause| failed("make a temporary clean copy of", path, &cause))
}

fn reader(file: &File) -> BufReader<&File> {
    BufReader::with_capacity(64 << 10, file)
}

fn is_clean(file: &File) -> io::Result<bool> {
    let mut reader = reader(file);
    if Cleaner::new(reader.fill_buf()?).recodes() {
        return Ok(false);
    }
    let mut ends_in_newline = true;
    while let piece @ [.., last] = reader.fill_buf()? {
        if memchr::memchr(b'\r', piece).is_some() {
            return Ok(false);
        }
        ends_in_newline = *last == b'\n';
        let length = piece.len();
        reader.consume(length);
    }
    Ok(ends_in_newline)
}

fn clean_copy(file: &File) -> io::Result<File> {
    let mut reader = reader(file);
    let mut cleaner = Cleaner::new(reader.fill_buf()?);
    let mut copy = tempfile::tempfile()?;
    let mut clean = Vec::new();
    while let piece @ [_, ..] = reader.fill_buf()? {
        cleaner.push(piece, &mut clean);
        copy.write_all(&clean)?;
        clean.clear();
        let length = piece.len();
        reader.consume(length);
    }
    cleaner.finish(&mut clean);
    copy.write_all(&clean)?;
    copy.rewind()?;
    Ok(copy)
}

fn failed(action: &str, path: &Path, cause: &io::Error) -> io::Error {
    let name = text::name(path.file_name().unwrap_or_default());
    io::Error::other(format!("cannot {action} {name}: {}", text::reason(cause)))
}
