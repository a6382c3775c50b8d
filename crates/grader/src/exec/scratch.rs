//! The fresh folder that a program runs in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use super::interrupt::Temporary;
use crate::model::text;

/// A private folder, removed with all that is in it when dropped.
pub struct Scratch {
    path: PathBuf,
    /// Where it goes instead if it is still as it was made, and what shows that.
    spares: Option<(Spares, Stamp)>,
    /// Set for a folder that is not inside another of ours.
    _temporary: Option<Temporary>,
}

/// Folders that nobody has written in. To use one again costs less than to make one.
#[derive(Clone, Default)]
pub struct Spares(Arc<Mutex<Vec<(PathBuf, Stamp)>>>);

type Stamp = (SystemTime, fs::Permissions, (i64, i64));

/// `None` unless it is an empty folder. The clock alone is too coarse to tell.
fn stamp(folder: &Path) -> Option<Stamp> {
    let found = folder
        .symlink_metadata()
        .ok()
        .filter(fs::Metadata::is_dir)?;
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (found.ctime(), found.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = (0, 0);
    let is_empty = fs::read_dir(folder).ok()?.next().is_none();
    is_empty.then_some((found.modified().ok()?, found.permissions(), changed))
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let create = || Ok(builder.prefix("grader-").tempdir()?.keep());
        let (path, temporary) = Temporary::create(create, PathBuf::as_path).map_err(|cause| {
            let place = std::env::temp_dir();
            let reason = text::reason(&cause);
            io::Error::other(format!(
                "cannot make a folder in {}: {reason}",
                place.display()
            ))
        })?;
        Ok(Self {
            path,
            spares: None,
            _temporary: Some(temporary),
        })
    }

    /// Takes charge of a folder that exists.
    pub fn adopt(path: PathBuf) -> Self {
        Self {
            path,
            spares: None,
            _temporary: None,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An empty folder in this one: one of `spares`, or else a new one called `name`.
    pub fn inner(&self, name: &str, spares: &Spares) -> io::Result<Self> {
        if let Some((path, made)) = spares.0.lock().ok().and_then(|mut spares| spares.pop()) {
            return Ok(Self {
                path,
                spares: Some((spares.clone(), made)),
                _temporary: None,
            });
        }
        let path = self.path.join(name);
        fs::create_dir(&path).map_err(|cause| {
            io::Error::other(format!(
                "cannot make a temporary folder: {}",
                text::reason(&cause)
            ))
        })?;
        let spares = stamp(&path).map(|made| (spares.clone(), made));
        Ok(Self {
            path,
            spares,
            _temporary: None,
        })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some((spares, made)) = self.spares.take()
            && stamp(&self.path).as_ref() == Some(&made)
            && let Ok(mut spares) = spares.0.lock()
        {
            spares.push((std::mem::take(&mut self.path), made));
        } else if fs::remove_dir(&self.path).is_err() {
            // If it cannot go, there is nobody to tell.
            let _ = remove_tree(&self.path);
        }
    }
}

/// Unlike `remove_dir_all`, this copes with locked folders, and with any depth:
/// each inner folder is moved up to the top before it is emptied.
pub(super) fn remove_tree(top: &Path) -> io::Result<()> {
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
