//! The names of a project's settings file and folders, and the search for its root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::model::{Diagnostic, text};

pub const CONFIG: &str = "grader.toml";
pub const CRATES: &str = "crates";
pub const PROBLEMS: &str = "problems";
pub const TESTDATA: &str = "testdata";

/// Where a project keeps the files of one problem. None of these folders has to exist.
pub struct ProblemFolders {
    pub id: String,
    /// `testdata/<id>`
    pub data: PathBuf,
    /// `problems/<id>`
    pub programs: PathBuf,
    /// `crates/<id>`
    pub solution_crate: PathBuf,
}

impl ProblemFolders {
    pub fn new(root: &Path, name: &OsStr) -> Self {
        Self {
            id: text::name(name),
            data: root.join(TESTDATA).join(name),
            programs: root.join(PROBLEMS).join(name),
            solution_crate: root.join(CRATES).join(name),
        }
    }
}

/// The nearest folder with a `grader.toml`, from `start` upwards.
pub fn find_root(start: &Path) -> Result<PathBuf, Diagnostic> {
    let is_root = |folder: &&Path| folder.join(CONFIG).symlink_metadata().is_ok();
    let root = start.ancestors().find(is_root).ok_or_else(|| {
        Diagnostic::new(format!("no {CONFIG} in this folder or any above it"))
            .path(start)
            .help("use -C to name a project, or start one with `grader init`")
    })?;
    Ok(root.to_owned())
}
