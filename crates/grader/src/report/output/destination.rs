//! Where a report goes. A file is checked before grading, and is written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::request::FEEDBACK_FLAG;
use crate::exec::{RealPath, interrupt};
use crate::load;
use crate::model::Diagnostic;
use crate::report::Console;
use crate::support::atomic_write::DraftFile;

/// The folders in which the grader works.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    /// Where relative paths start.
    pub here: &'a Path,
    /// The project's folder, if there is a project.
    pub root: Option<&'a Path>,
}

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    /// The real path of a file that the report creates or replaces.
    File(PathBuf),
    /// A pipe, a device, or a file that the shell has opened. The report is appended to it.
    Stream(PathBuf),
}

impl Destination {
    /// `path` is the value of `flag`.
    pub fn new(folders: Folders, flag: &str, path: &Path) -> Result<Self, Diagnostic> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Stdout);
        }
        let absolute = folders.here.join(path);
        let open_files = ["/dev/stderr", "/dev/fd", "/proc/self/fd"];
        let is_open = open_files.iter().any(|prefix| path.starts_with(prefix));
        if absolute.is_dir() {
            return Err(unwritable(&absolute, &io::ErrorKind::IsADirectory.into()));
        }
        if fs::metadata(&absolute).is_ok_and(|metadata| is_open || !metadata.is_file()) {
            return Ok(Self::Stream(absolute));
        }
        let real = resolve_outside_data(folders, flag, &absolute)?;
        check_writable(&real).map_err(|cause| unwritable(&real, &cause))?;
        Ok(Self::File(real))
    }

    /// Two reports can share a stream, but not a file or stdout.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self == other && !matches!(self, Self::Stream(_))
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout | Self::Stream(_) => None,
        }
    }

    pub fn write(&self, text: &str, console: &Console) -> Result<(), Diagnostic> {
        let (path, written) = match self {
            Self::Stdout => return console.print_data(text.as_bytes()),
            Self::File(path) => (path, replace(path, text)),
            Self::Stream(path) => {
                let stream = File::options().append(true).open(path);
                (
                    path,
                    stream.and_then(|mut stream| stream.write_all(text.as_bytes())),
                )
            }
        };
        written.map_err(|cause| unwritable(path, &cause))
    }
}

/// Creates the folder for feedback pages if it is missing, and returns its real path.
pub fn feedback_folder(folders: Folders, path: &Path) -> Result<PathBuf, Diagnostic> {
    let real = resolve_outside_data(folders, FEEDBACK_FLAG, &folders.here.join(path))?;
    if real.is_dir() && load::is_source_or_case(&real, folders.root) {
        let error = Diagnostic::new("`--feedback` would write among sources or cases");
        return Err(error
            .path(real)
            .help("give `--feedback` a folder of its own"));
    }
    let created = if path == Path::new("-") {
        Err(io::Error::other("stdout is not a folder"))
    } else {
        fs::create_dir_all(&real).and_then(|()| check_writable(&real.join("page")))
    };
    let help = "give `--feedback` a folder that can be written";
    created.map_err(|cause| unwritable(&real, &cause).help(help))?;
    Ok(real)
}

/// The real path of `absolute`, so that a report goes through a symlink and does not replace it.
/// A path in the project's own data is refused.
fn resolve_outside_data(
    folders: Folders,
    flag: &str,
    absolute: &Path,
) -> Result<PathBuf, Diagnostic> {
    let in_real_folder = || {
        let folder = absolute.parent()?.real_path().ok()?;
        Some(folder.join(absolute.file_name()?))
    };
    let real = absolute.real_path().ok().or_else(in_real_folder);
    let real = real.unwrap_or_else(|| absolute.to_owned());
    let is_within = |data: PathBuf| {
        absolute.starts_with(&data) || data.real_path().is_ok_and(|data| real.starts_with(data))
    };
    let data_names = [load::CONFIG, load::TESTDATA, load::PROBLEMS];
    if let Some(root) = folders.root
        && data_names.iter().any(|name| is_within(root.join(name)))
    {
        let error = Diagnostic::new(format!("`{flag}` would write over the project's data"));
        let help = "choose a path outside testdata/ and problems/";
        return Err(error.path(real).help(help));
    }
    Ok(real)
}

/// Creates or replaces the file at `path` in one step.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    interrupt::uninterrupted(|| DraftFile::replacing(path, text.as_bytes())?.commit())
}

/// Fails unless the folder of `path` exists, and a file can be created in it.
fn check_writable(path: &Path) -> io::Result<()> {
    path.parent().unwrap_or(path).metadata()?;
    DraftFile::new(path, b"").map(drop)
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    let error = Diagnostic::io("cannot write the report", cause).path(path);
    error.help("name a file in a writable folder, or `-` for stdout")
}
