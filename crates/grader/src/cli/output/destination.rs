//! Where a report goes. It is checked before grading, and written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::cli::context::Context;
use crate::exec::interrupt;
use crate::load;
use crate::model::{Diagnostic, text};
use crate::report::Console;
use crate::support::atomic_write::DraftFile;

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
    /// A pipe, a device or a file that the shell has opened. It is written to, and not replaced.
    Stream(PathBuf),
}

impl Destination {
    /// `path` is the value of `flag`.
    pub fn new(context: &Context, flag: &str, path: &Path) -> Result<Self, Diagnostic> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Stdout);
        }
        let full = context.here.join(path);
        let folder_exists = full.parent().is_some_and(Path::is_dir);
        if context.names_problem(path) && (path.iter().count() == 1 || !folder_exists) {
            let name = text::name(path.as_os_str());
            return Err(Diagnostic::new(format!(
                "`{flag}` needs a path, but `{name}` names a problem"
            ))
            .help(format!("did you mean `grader run {name} {flag} -`?")));
        }
        let is_open = ["/dev/stderr", "/dev/fd", "/proc/self/fd"]
            .iter()
            .any(|streams| path.starts_with(streams));
        match fs::metadata(&full) {
            Ok(found) if found.is_dir() => {
                return Err(unwritable(&full, &io::ErrorKind::IsADirectory.into()));
            }
            Ok(found) if is_open || !found.is_file() => return Ok(Self::Stream(full)),
            _ => {}
        }
        let real = outside_data(context, flag, &full)?;
        probe(&real).map_err(|cause| unwritable(&real, &cause))?;
        Ok(Self::File(real))
    }

    pub fn clashes_with(&self, other: &Self) -> bool {
        self == other && !matches!(self, Self::Stream(_))
    }

    /// The real path of the file that it replaces, if there is one.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Stdout | Self::Stream(_) => None,
        }
    }

    pub fn write(&self, text: io::Result<String>, console: &Console) -> Result<(), Diagnostic> {
        let text = text.map_err(|cause| {
            Diagnostic::new(format!("cannot make the report: {}", text::reason(&cause)))
        })?;
        let (path, written) = match self {
            Self::Stdout => return console.print_data(text.as_bytes()),
            Self::Stream(path) => (
                path,
                File::options()
                    .append(true)
                    .open(path)
                    .and_then(|mut file| file.write_all(text.as_bytes())),
            ),
            Self::File(path) => (path, replace(path, &text)),
        };
        written.map_err(|cause| unwritable(path, &cause))
    }
}

/// A folder for several reports. It is made if need be, and its other files stay.
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(context: &Context, flag: &str, path: &Path) -> Result<Self, Diagnostic> {
        let real = outside_data(context, flag, &context.here.join(path))?;
        if real.is_dir() && load::is_source_or_case(&real, context.root.as_deref().ok()) {
            let error = Diagnostic::new(format!("`{flag}` would write among sources or cases"));
            return Err(error
                .path(real)
                .help(format!("give `{flag}` a folder of its own")));
        }
        let made = match path == Path::new("-") {
            true => Err(io::Error::other("stdout is no folder")),
            false => fs::create_dir_all(&real).and_then(|()| probe(&real.join("page"))),
        };
        made.map_err(|cause| {
            unwritable(&real, &cause).help(format!("give `{flag}` a folder that can be written"))
        })?;
        Ok(Self(real))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, text: io::Result<String>) -> Result<(), Diagnostic> {
        let path = self.file(name);
        text.and_then(|text| replace(&path, &text))
            .map_err(|cause| unwritable(&path, &cause))
    }
}

/// The real path of `full`, so that a symlink is written through and not replaced.
fn outside_data(context: &Context, flag: &str, full: &Path) -> Result<PathBuf, Diagnostic> {
    let in_real_folder = full
        .parent()
        .zip(full.file_name())
        .and_then(|(folder, name)| Some(folder.canonicalize().ok()?.join(name)));
    let real = full
        .canonicalize()
        .ok()
        .or(in_real_folder)
        .unwrap_or_else(|| full.to_owned());
    let is_within = |own: PathBuf| {
        full.starts_with(&own) || own.canonicalize().is_ok_and(|own| real.starts_with(own))
    };
    if let Ok(root) = &context.root
        && [load::CONFIG, load::TESTDATA, load::PROBLEMS]
            .iter()
            .any(|own| is_within(root.join(own)))
    {
        let error = Diagnostic::new(format!("`{flag}` would write over the project's data"));
        return Err(error
            .path(real)
            .help("choose a path outside testdata/ and problems/"));
    }
    Ok(real)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    interrupt::uninterrupted(|| DraftFile::replacing(path, text.as_bytes())?.commit())
}

/// Whether a file can be made there, in a folder that exists.
fn probe(path: &Path) -> io::Result<()> {
    path.parent().unwrap_or(path).metadata()?;
    DraftFile::new(path, b"").map(drop)
}

fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write the report: {}", text::reason(cause)))
        .path(path)
        .help("name a file in a writable folder, or `-` for stdout")
}
