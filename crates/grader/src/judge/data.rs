//! Opens a case's input or answer, in its clean form if asked.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::exec::interrupt::Interruptible;
use crate::exec::machine;
use crate::model::encoding::{self, Cleaner};
use crate::model::{Case, Program, Size, text};

/// The file as it is.
pub fn open_raw(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|cause| failed("read", path, &cause))
}

/// With `raw` or when it is clean already, the file itself; else a nameless clean copy.
pub fn open(path: &Path, raw: bool) -> io::Result<File> {
    let (file, copied) = open_or_copy(path, raw, tempfile::tempfile)?;
    Ok(copied.unwrap_or(file))
}

/// Always a nameless copy, so that a program cannot learn where the test data lies.
pub fn open_nameless(path: &Path, raw: bool) -> io::Result<File> {
    match open_or_copy(path, raw, tempfile::tempfile)? {
        (_, Some(copied)) => Ok(copied),
        (file, None) => tempfile::tempfile()
            .and_then(|empty| copy(&file, empty, false))
            .map_err(|cause| failed("make a temporary copy of", path, &cause)),
    }
}

/// As `open`, for a program that opens it by name: `path` itself, or a copy at `spare`.
pub fn place(path: &Path, raw: bool, spare: PathBuf) -> io::Result<PathBuf> {
    let (_, copied) = open_or_copy(path, raw, || File::create(&spare))?;
    Ok(copied.map_or_else(|| path.to_owned(), |_| spare))
}

fn open_or_copy(
    path: &Path,
    raw: bool,
    create: impl FnOnce() -> io::Result<File>,
) -> io::Result<(File, Option<File>)> {
    let mut file = open_raw(path)?;
    let clean = raw || is_clean(&file).map_err(|cause| failed("read", path, &cause))?;
    file.rewind()?;
    // A solution may open its input again, as /dev/stdin.
    if clean && !machine::is_another_users(&file.metadata()?) {
        return Ok((file, None));
    }
    let copied = create().and_then(|empty| copy(&file, empty, !clean));
    Ok((
        file,
        Some(copied.map_err(|cause| failed("make a temporary copy of", path, &cause))?),
    ))
}

/// Puts the files that come with a program and with a case in the program's folder, and says how much that is.
pub fn copy_files(program: &Program, case: &Case, folder: &Path) -> io::Result<Size> {
    let sources = program.working_files.iter().chain(&case.extras.files);
    let copied = sources.map(|files| copy_folder(files, folder));
    copied.sum::<io::Result<u64>>().map(Size)
}

fn copy_folder(files: &Path, folder: &Path) -> io::Result<u64> {
    let mut copied = 0;
    for entry in WalkDir::new(files).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(files).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            copied += fs::copy(entry.path(), copy)?;
        }
    }
    Ok(copied)
}

fn reader(file: &File) -> BufReader<Interruptible<&File>> {
    BufReader::with_capacity(64 << 10, Interruptible(file))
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

fn copy(file: &File, mut copy: File, cleaned: bool) -> io::Result<File> {
    match cleaned {
        true => encoding::clean_stream(reader(file), |piece| copy.write_all(piece))?,
        false => _ = io::copy(&mut reader(file), &mut copy)?,
    }
    copy.rewind()?;
    Ok(copy)
}

fn failed(action: &str, path: &Path, cause: &io::Error) -> io::Error {
    let name = text::name(path.file_name().unwrap_or_default());
    io::Error::other(format!("cannot {action} {name}: {}", text::reason(cause)))
}
