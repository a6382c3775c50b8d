//! Opens a case's input or answer, in its clean form if asked.

use std::fs::{self, File};
use std::io::{self, BufReader, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::exec::interrupt::Interruptible;
use crate::exec::machine;
use crate::model::{Case, Program, Reading, Size, text};
use crate::support::text_file;

/// The file as it is.
pub fn open_raw(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|cause| failed("read", path, &cause))
}

/// With `raw` or when it is clean already, the file itself; else a nameless clean copy.
pub fn open(path: &Path, reading: Reading) -> io::Result<File> {
    let (file, copied) = open_or_copy(path, reading, tempfile::tempfile)?;
    Ok(copied.unwrap_or(file))
}

/// Always a nameless copy, so that a program cannot learn where the test data lies.
pub fn open_nameless(path: &Path, reading: Reading) -> io::Result<File> {
    match open_or_copy(path, reading, tempfile::tempfile)? {
        (_, Some(copied)) => Ok(copied),
        (file, None) => tempfile::tempfile()
            .and_then(|empty| copy(&file, empty, Reading::Raw))
            .map_err(|cause| failed("make a temporary copy of", path, &cause)),
    }
}

/// As `open`, for a program that opens it by name: `path` itself, or a copy at `spare`.
pub fn readable_path(path: &Path, reading: Reading, spare: PathBuf) -> io::Result<PathBuf> {
    let (_, copied) = open_or_copy(path, reading, || File::create(&spare))?;
    Ok(copied.map_or_else(|| path.to_owned(), |_| spare))
}

fn open_or_copy(
    path: &Path,
    reading: Reading,
    create: impl FnOnce() -> io::Result<File>,
) -> io::Result<(File, Option<File>)> {
    let mut file = open_raw(path)?;
    let reading = match reading {
        Reading::Text(encoding)
            if text_file::is_clean(reader(&file), encoding)
                .map_err(|cause| failed("read", path, &cause))? =>
        {
            Reading::Raw
        }
        other => other,
    };
    file.rewind()?;
    // A solution may open its input again, as /dev/stdin.
    if reading == Reading::Raw && !machine::needs_root_to_read(&file.metadata()?) {
        return Ok((file, None));
    }
    let copied = create().and_then(|empty| copy(&file, empty, reading));
    Ok((
        file,
        Some(copied.map_err(|cause| failed("make a temporary copy of", path, &cause))?),
    ))
}

/// Puts the files that come with a program and with a case in the program's folder, and says how much that is.
pub fn copy_files(program: &Program, case: &Case, folder: &Path) -> io::Result<Size> {
    let sources = program.working_files.iter().chain(&case.options.files);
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

fn copy(file: &File, mut copy: File, reading: Reading) -> io::Result<File> {
    match reading {
        Reading::Text(encoding) => text_file::copy_clean(reader(file), encoding, &mut copy)?,
        Reading::Raw => _ = io::copy(&mut reader(file), &mut copy)?,
    }
    copy.rewind()?;
    Ok(copy)
}

fn failed(action: &str, path: &Path, cause: &io::Error) -> io::Error {
    let name = text::name(path.file_name().unwrap_or_default());
    io::Error::other(format!("cannot {action} {name}: {}", text::reason(cause)))
}
