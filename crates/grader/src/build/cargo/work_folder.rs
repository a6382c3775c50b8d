//! The folder in the cache where a package is built: a copy of its files, the crates that it uses,
//! and Cargo's target folders. It lasts from one build to the next, so that little is built again.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::config;
use super::files::LOCK_FILE;
use super::package::{MANIFEST, Package, is_rust};
use super::workspace::lock;
use crate::build::stage::{SOURCES, Stage};
use crate::build::toolchain::Toolchain;
use crate::support::cache::Cache;

/// The coarsest step in which a file system counts time.
const TIME_STEP: Duration = Duration::from_secs(2);

pub struct WorkFolder {
    pub path: PathBuf,
    _lock: File,
}

impl WorkFolder {
    /// Waits until no other build uses the folder for `package`, or for an interrupt. Packages that
    /// share a target folder share a work folder too.
    pub fn open(cache: &Cache, package: &Package, toolchain: &Toolchain) -> io::Result<Self> {
        let owner = config::with_target_folder(&package.root).unwrap_or(package.root.clone());
        let key = format!("cargo {owner:?} {:?}", toolchain.programs);
        let path = cache.shared_folder(&blake3::hash(key.as_bytes()))?;
        let _lock = lock(&path)?;
        Ok(Self { path, _lock })
    }

    /// The copy of the user's files.
    pub fn sources(&self) -> PathBuf {
        self.path.join(SOURCES)
    }

    /// The copy of the crates from registries and from Git. Its path ends as that of Cargo's own
    /// copy does, by which the report of a crash tells these sources from the user's.
    pub fn crates(&self) -> PathBuf {
        self.path.join("registry/src/all")
    }

    /// The Cargo home of the confined build. It holds nothing but a configuration.
    pub fn cargo_home(&self) -> PathBuf {
        self.path.join("home")
    }

    /// The folder that holds a target folder for each set of flags.
    pub fn targets(&self) -> PathBuf {
        self.path.join("targets")
    }

    /// `text` with the user's own paths in place of those of their copies.
    pub fn with_real_paths(&self, text: &str) -> String {
        text.replace(&*self.sources().to_string_lossy(), "")
    }

    /// Makes the copy equal to `stage`, except for the lock file, which belongs to the fetch.
    ///
    /// Cargo goes by modification times. A file is written only if its content differs, and then
    /// gets a later time than anything that Cargo has built, so the user's own times never count.
    pub fn update(&self, stage: &Stage) -> io::Result<()> {
        let in_copy = |(path, content)| (self.path.join::<&PathBuf>(path), content);
        let files = BTreeMap::from_iter(stage.files.iter().map(in_copy));
        let is_unchanged =
            |path: &PathBuf| fs::read(path).ok().as_ref() == files.get(path).copied();
        let paths = BTreeSet::from_iter(files_under(&self.sources()).chain(files.keys().cloned()));
        let (mut unchanged, mut outdated): (BTreeSet<_>, BTreeSet<_>) =
            paths.into_iter().partition(is_unchanged);
        // A build script or a macro may read a file without telling Cargo.
        let is_tracked =
            |path: &PathBuf| is_rust(path) || path.ends_with(MANIFEST) || path.ends_with(LOCK_FILE);
        if !outdated.iter().all(is_tracked) {
            outdated.append(&mut unchanged);
        }
        outdated.remove(&self.path.join(&stage.home).join(LOCK_FILE));
        for path in outdated.iter().filter(|path| path.is_file()) {
            fs::remove_file(path)?;
            // A file may take the name of a folder that has become empty.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        let last_built = self.last_built();
        for (path, content) in files.iter().filter(|(path, _)| outdated.contains(*path)) {
            write_after(path, content, last_built)?;
        }
        Ok(())
    }

    fn last_built(&self) -> SystemTime {
        let times = files_under(&self.targets()).flat_map(|file| file.metadata()?.modified());
        times.max().unwrap_or(SystemTime::UNIX_EPOCH)
    }
}

/// The regular files under `folder`. Links are left out, because a build may have made them.
pub fn files_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| file.into_path())
}

/// Writes a file whose modification time is later than `time`.
fn write_after(path: &Path, content: &[u8], time: SystemTime) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, content)?;
    if path.metadata()?.modified()? <= time {
        File::options()
            .write(true)
            .open(path)?
            .set_modified(time + TIME_STEP)?;
    }
    Ok(())
}
