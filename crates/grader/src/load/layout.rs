//! The names of a project's file and folders, and the search for its root.

use std::path::{Path, PathBuf};

use crate::model::Diagnostic;

pub const CRATES: &str = "crates";
pub const CONFIG: &str = "grader.toml";
pub const TESTDATA: &str = "testdata";
pub const PROBLEMS: &str = "problems";

/// The nearest folder with a `grader.toml`, from `start` upwards.
pub fn find_root(start: &Path) -> Result<PathBuf, Diagnostic> {
    let root = start
        .ancestors()
        .find(|folder| folder.join(CONFIG).symlink_metadata().is_ok());
    root.map(Path::to_owned).ok_or_else(|| {
        Diagnostic::new(format!("no {CONFIG} in this folder or any above it"))
            .path(start)
            .help("use -C to name a project, or start one with `grader init`")
    })
}
