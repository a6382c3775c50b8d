//! Opens a case's input or answer, cleaned as its suite asks.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::exec::interrupt::Interruptible;
use crate::exec::{machine, memory_file};
use crate::model::{Case, Program, Reading, Size, Trust, text};
use crate::support::text_file;

/// Up to this size, copying an input into memory costs less than a rule in the sandbox for its file.
const MAX_IN_MEMORY: usize = 32 << 10;

/// Opens the file without cleaning it.
pub fn open_raw(path: &Path) -> io::Result<File> {
    File::open(path).map_err(|cause| failed("read", path, &cause))
}

/// Opens the file itself if it needs no cleaning, and otherwise a clean copy that has no name.
pub fn open(path: &Path, reading: Reading) -> io::Result<File> {
    let (file, copied) = open_or_copy(path, reading, tempfile::tempfile)?;
    Ok(copied.unwrap_or(file))
}

/// Opens an input for a solution. Untrusted code always gets a copy that has no name, so that it
/// cannot learn where the test data lies.
pub fn open_input(path: &Path, reading: Reading, trust: Trust) -> io::Result<File> {
    let mut start = Vec::with_capacity(MAX_IN_MEMORY + 1);
    let unreadable = |cause| failed("read", path, &cause);
    let mut file = open_raw(path)?.take(start.capacity() as u64);
    if file.read_to_end(&mut start).map_err(unreadable)? <= MAX_IN_MEMORY {
        text_file::check_encoding(&start[..], reading).map_err(unreadable)?;
        return memory_file::holding(&text_file::read_as(&start, reading))
            .map_err(|cause| failed("make a temporary copy of", path, &cause));
    }
    match (open_or_copy(path, reading, tempfile::tempfile)?, trust) {
        ((_, Some(copied)), _) => Ok(copied),
        ((file, None), Trust::Own) => Ok(file),
        ((file, None), Trust::Untrusted) => copy(&file, path, Reading::Raw, tempfile::tempfile),
    }
}

/// As `open`, for a program that opens the file by name. Returns `path` itself, or a copy at `spare`.
pub fn readable_path(path: &Path, reading: Reading, spare: PathBuf) -> io::Result<PathBuf> {
    let (_, copied) = open_or_copy(path, reading, || File::create(&spare))?;
    Ok(copied.map_or_else(|| path.to_owned(), |_| spare))
}

/// Opens the file, and makes a copy with `create` if the file cannot be used as it is.
fn open_or_copy(
    path: &Path,
    mut reading: Reading,
    create: impl FnOnce() -> io::Result<File>,
) -> io::Result<(File, Option<File>)> {
    let mut file = open_raw(path)?;
    let unreadable = |cause| failed("read", path, &cause);
    text_file::check_encoding(&file, reading).map_err(unreadable)?;

    if let Reading::Text(encoding) = reading
        && text_file::is_clean(reader(&file), encoding).map_err(unreadable)?
    {
        reading = Reading::Raw;
    }
    file.rewind()?;
    // A solution may open its input again as /dev/stdin, so it needs the right to read the file.
    if reading == Reading::Raw && !machine::needs_root_to_read(&file.metadata()?) {
        return Ok((file, None));
    }
    let copied = copy(&file, path, reading, create)?;
    Ok((file, Some(copied)))
}

/// Copies the files that come with `program` and with `case` into `folder`. Returns their total size.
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

/// Copies `file`, which was opened from `path`, into a file made by `create`.
fn copy(
    file: &File,
    path: &Path,
    reading: Reading,
    create: impl FnOnce() -> io::Result<File>,
) -> io::Result<File> {
    let copied = create().and_then(|mut copy| {
        match reading {
            Reading::Text(encoding) => text_file::copy_clean(reader(file), encoding, &mut copy)?,
            Reading::Raw => _ = io::copy(&mut reader(file), &mut copy)?,
        }
        copy.rewind().map(|()| copy)
    });
    copied.map_err(|cause| failed("make a temporary copy of", path, &cause))
}

fn failed(action: &str, path: &Path, cause: &io::Error) -> io::Error {
    let name = text::file_name(path);
    io::Error::other(format!("cannot {action} {name}: {}", text::reason(cause)))
}
