//! Lists and removes folders whose contents the grader does not control.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// The paths in `folder`. Whatever cannot be read is left out.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path())
}

/// Removes a file or a folder. Unlike `remove_dir_all`, this copes with folders that have no
/// permissions, and with any depth: each inner folder is moved to the top before it is emptied.
pub fn remove_tree(top: &Path) -> io::Result<()> {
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

/// This fails in a supervisor that is in namespaces, but such a supervisor needs no permissions.
#[cfg(unix)]
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
}

#[cfg(not(unix))]
fn unlock(_folder: &Path) {}
