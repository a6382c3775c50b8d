//! The temporary folder that a program runs in.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use std::{fs, io, thread};

use super::folders::remove_tree;
use super::interrupt::Temporary;
use crate::model::text;

/// A private folder. When this is dropped, the folder is removed with everything in it.
pub struct Scratch {
    path: PathBuf,
    /// If the folder still has this stamp when it is dropped, it is added to these spares and not
    /// removed.
    spares: Option<(SpareFolders, Stamp)>,
    /// Set unless the folder is inside another `Scratch`.
    _temporary: Option<Temporary>,
}

/// Folders in which nothing has been written. Reusing one is cheaper than making a new one.
#[derive(Clone, Default)]
pub struct SpareFolders(Arc<Mutex<Vec<(PathBuf, Stamp)>>>);

/// A folder's modification time, permissions and change time, which show whether it was touched.
type Stamp = (SystemTime, fs::Permissions, (i64, i64));

/// `None` unless `folder` is an empty folder. Timestamps alone are too coarse to show every change.
fn stamp(folder: &Path) -> Option<Stamp> {
    let found = folder.symlink_metadata().ok()?;
    if !found.is_dir() {
        return None;
    }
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
            let action = format!("cannot make a folder in {}", std::env::temp_dir().display());
            text::io_error(&action, &cause)
        })?;
        Ok(Self {
            path,
            spares: None,
            _temporary: Some(temporary),
        })
    }

    /// Takes over an existing folder, which will be removed when the result is dropped.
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

    /// An empty folder inside this one: one of `spares`, or else a new one called `name`.
    pub fn inner(&self, name: &str, spares: &SpareFolders) -> io::Result<Self> {
        let (path, made) = match spares.0.lock().ok().and_then(|mut spares| spares.pop()) {
            Some((path, made)) => (path, Some(made)),
            None => {
                let path = self.path.join(name);
                fs::create_dir(&path)
                    .map_err(|cause| text::io_error("cannot make a temporary folder", &cause))?;
                (path.clone(), stamp(&path))
            }
        };
        let mut folder = Self::adopt(path);
        folder.spares = made.map(|made| (spares.clone(), made));
        Ok(folder)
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
            remove_patiently(&self.path);
        }
    }
}

/// Windows does not remove a file that is in use, and a virus scanner or a process that has just
/// ended may hold one for a moment. A failure is ignored, since `drop` has no way to report it.
fn remove_patiently(folder: &Path) {
    let retries = if cfg!(windows) { 8 } else { 0 };
    let mut pauses = (0..retries).map(|retry| Duration::from_millis(2 << retry));
    while remove_tree(folder).is_err()
        && let Some(pause) = pauses.next()
        && folder.exists()
    {
        thread::sleep(pause);
    }
}
