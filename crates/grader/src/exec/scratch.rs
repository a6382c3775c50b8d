//! The fresh folder that a program runs in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::model::text;

/// A private folder, removed with all that is in it when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("grader-").tempdir().map_err(|cause| {
            let place = std::env::temp_dir();
            let reason = text::reason(&cause);
            io::Error::other(format!(
                "cannot make a folder in {}: {reason}",
                place.display()
            ))
        })?;
        Ok(Self(folder.keep()))
    }

    /// Takes charge of a folder that exists.
    pub fn adopt(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes the folder `name` in this one.
    pub fn inner(&self, name: &str) -> io::Result<Self> {
        let path = self.0.join(name);
        fs::create_dir(&path).map_err(|cause| {
            io::Error::other(format!(
                "cannot make a temporary folder: {}",
                text::reason(&cause)
            ))
        })?;
        Ok(Self(path))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Nearly always it is empty. If it cannot go, there is nobody to tell.
        if fs::remove_dir(&self.0).is_err() {
            let _ = remove_tree(&self.0);
        }
    }
}

/// Unlike `remove_dir_all`, this copes with locked folders, and with any depth:
/// each inner folder is moved up to the top before it is emptied.
fn remove_tree(top: &Path) -> io::Result<()> {
    if !top.symlink_metadata()?.is_dir() {
        return fs::remove_file(top);
    }
    unlock(top);
    let mut pending = Vec::new();
    let mut free_names = (0u64..)
        .map(|number| top.join(number.to_string()))
        .filter(|path| path.symlink_metadata().is_err());
    let mut folder = top.to_owned();
    loop {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            unlock(&path);
            if folder != top
                && let Some(shallow) = free_names.next()
            {
                fs::rename(&path, &shallow)?;
                path = shallow;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(&folder)?;
        }
        match pending.pop() {
            Some(next) => folder = next,
            None => return fs::remove_dir(top),
        }
    }
}

/// A supervisor in namespaces may not change modes, but needs none changed.
#[cfg(unix)]
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

#[cfg(not(unix))]
fn unlock(_folder: &Path) {}
