//! The cache of folders that are made once and found again by a hash, such as builds and unpacked zips.
//!
//! An entry appears all at once, by a rename, and must never change. An entry that has changed is
//! damaged, and is made again under another name. Every grader that uses the cache holds a shared
//! lock, and entries are removed only under an exclusive lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::exec::interrupt::Temporary;
use crate::exec::{RealPath, Scratch};
use crate::model::{Size, text};

const MAX_SIZE: Size = Size::mib(1024);
/// Trimming looks at every file, which would be felt after each save. So a run that adds less than
/// `SMALL_GROWTH` does not trim within `TRIM_INTERVAL` of the last time.
const SMALL_GROWTH: Size = Size::mib(16);
const TRIM_INTERVAL: Duration = Duration::from_secs(600);
/// Only folders with this extension are ever removed, wherever `$GRADER_CACHE` points.
const EXTENSION: &str = "cached";
/// The file that graders lock. It is written each time the cache is trimmed.
const LOCK_FILE: &str = ".lock";
/// A file in each entry. Its modification time is when the entry was last used.
const USED_FILE: &str = ".used";
/// A file in each entry. It holds the `metadata_hash` of the entry's other files.
const SEAL_FILE: &str = ".seal";

pub struct Cache {
    folder: Option<PathBuf>,
    storage: OnceLock<Result<Storage, String>>,
    /// The size of the entries that this grader has added.
    growth: AtomicU64,
}

enum Storage {
    /// The cache's folder, with its lock file.
    Shared(PathBuf, File),
    /// The substitute for a cache that cannot be written.
    Temporary(Scratch),
}

enum Lookup {
    Found(PathBuf),
    /// There is no intact entry. A new entry goes to this path.
    Vacant(PathBuf),
}

/// A cache entry that is still being written. It is removed if it is dropped.
pub struct DraftEntry {
    folder: TempDir,
    _cleanup: Temporary,
}

impl DraftEntry {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Cache {
    /// No file is touched until the cache is used.
    pub fn new(cache: Option<&Path>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("builds")),
            storage: OnceLock::new(),
            growth: AtomicU64::new(0),
        }
    }

    /// The folder that holds the entries. It is created and locked on first use.
    fn open(&self) -> io::Result<&Path> {
        let open_shared = |folder: &PathBuf| -> io::Result<Storage> {
            let lock = open_lock_file(folder)?;
            lock.lock_shared()?;
            Ok(Storage::Shared(folder.real_path()?, lock))
        };
        let open = || match self.folder.as_ref().map(open_shared) {
            Some(Ok(storage)) => Ok(storage),
            _ => Ok(Storage::Temporary(Scratch::new()?)),
        };
        match self
            .storage
            .get_or_init(|| open().map_err(|cause| text::reason(&cause)))
        {
            Ok(Storage::Shared(folder, _)) => Ok(folder),
            Ok(Storage::Temporary(folder)) => Ok(folder.path()),
            Err(reason) => Err(io::Error::other(reason.clone())),
        }
    }

    /// The path that the entry for `key` has, or will have.
    pub fn entry(&self, key: &blake3::Hash) -> io::Result<PathBuf> {
        let name = format!("{}.{EXTENSION}", &key.to_hex()[..32]);
        Ok(self.open()?.join(name))
    }

    /// A damaged entry is skipped but not removed, because another grader may be running it.
    fn look_up(&self, mut key: blake3::Hash) -> io::Result<Lookup> {
        loop {
            let entry = self.entry(&key)?;
            if entry.symlink_metadata().is_err() {
                return Ok(Lookup::Vacant(entry));
            }
            let seal = fs::read(entry.join(SEAL_FILE));
            if seal.is_ok_and(|seal| seal == metadata_hash(&entry).as_bytes()) {
                return Ok(Lookup::Found(entry));
            }
            key = blake3::derive_key("damaged", key.as_bytes()).into();
        }
    }

    /// The entry for `key`, if there is an intact one.
    pub fn find(&self, key: &blake3::Hash) -> io::Result<Option<PathBuf>> {
        Ok(match self.look_up(*key)? {
            Lookup::Found(entry) => Some(mark_used(entry)),
            Lookup::Vacant(_) => None,
        })
    }

    pub fn draft(&self) -> io::Result<DraftEntry> {
        let (cache, suffix) = (self.open()?, format!(".{EXTENSION}"));
        let mut builder = tempfile::Builder::new();
        let create = || builder.prefix("draft-").suffix(&suffix).tempdir_in(cache);
        let (folder, _cleanup) = Temporary::create(create, TempDir::path)?;
        Ok(DraftEntry { folder, _cleanup })
    }

    /// Makes `draft` the entry for `key`. If another grader has made that entry first, it is kept.
    pub fn commit(&self, draft: DraftEntry, key: &blake3::Hash) -> io::Result<PathBuf> {
        match self.look_up(*key)? {
            Lookup::Found(entry) => Ok(entry),
            Lookup::Vacant(entry) => {
                let seal = metadata_hash(draft.path());
                fs::write(draft.path().join(SEAL_FILE), seal.as_bytes())?;
                self.install(draft, entry)
            }
        }
    }

    fn install(&self, draft: DraftEntry, entry: PathBuf) -> io::Result<PathBuf> {
        fs::write(draft.path().join(USED_FILE), "\n")?;
        self.growth
            .fetch_add(size_of_entry(draft.path()), Ordering::Relaxed);
        match fs::rename(draft.path(), &entry) {
            Err(cause) if !entry.is_dir() => Err(cause),
            _ => Ok(entry),
        }
    }

    /// An entry that may be written to, and so has no seal. Callers must check what they read from it.
    pub fn shared_folder(&self, key: &blake3::Hash) -> io::Result<PathBuf> {
        let entry = self.entry(key)?;
        if !entry.is_dir() {
            return self.install(self.draft()?, entry);
        }
        Ok(mark_used(entry))
    }

    /// Removes every entry, and returns the space that this freed.
    pub fn clear(&self) -> io::Result<Size> {
        let Some(folder) = self.folder.as_ref().filter(|folder| folder.exists()) else {
            return Ok(Size(0));
        };
        let lock = open_lock_file(folder)?;
        lock.try_lock()
            .map_err(|_| io::Error::other("another grader is using it"))?;
        trim(folder, Size(0))
    }
}

impl Drop for Cache {
    /// Trims the cache if it has grown and no other grader is using it.
    fn drop(&mut self) {
        let growth = *self.growth.get_mut();
        if let Some(Ok(Storage::Shared(folder, lock))) = self.storage.get_mut()
            && growth > 0
            && (growth >= SMALL_GROWTH.0 || !was_trimmed_lately(lock))
        {
            // Wine reports an error here although it unlocks.
            let _ = lock.unlock();
            if lock.try_lock().is_ok() {
                let _ = trim(folder, MAX_SIZE).and_then(|_| lock.write_all(b"\n"));
            }
        }
    }
}

fn was_trimmed_lately(lock: &File) -> bool {
    let written = lock.metadata().ok().filter(|lock| lock.len() > 0);
    let age = written.and_then(|lock| lock.modified().ok()?.elapsed().ok());
    age.is_some_and(|age| age < TRIM_INTERVAL)
}

fn size_of_entry(entry: &Path) -> u64 {
    let files = WalkDir::new(entry).into_iter().flatten();
    let sizes = files
        .flat_map(|file| file.metadata())
        .map(|file| file.len());
    sizes.sum()
}

fn mark_used(entry: PathBuf) -> PathBuf {
    let _ = fs::write(entry.join(USED_FILE), "\n");
    entry
}

/// A hash that changes if a file of the entry is written, added or removed, or has its mode changed.
/// No file is read.
fn metadata_hash(entry: &Path) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for file in WalkDir::new(entry)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        if file.depth() == 1 && (file.file_name() == USED_FILE || file.file_name() == SEAL_FILE) {
            continue;
        }
        let state = fs::symlink_metadata(file.path()).ok().map(|metadata| {
            #[cfg(unix)]
            let changed = {
                use std::os::unix::fs::MetadataExt;
                (metadata.ctime(), metadata.ctime_nsec())
            };
            #[cfg(not(unix))]
            let changed = ();
            (metadata.len(), metadata.modified().ok(), changed)
        });
        hasher.update(format!("{:?} {state:?}\n", file.path().strip_prefix(entry)).as_bytes());
    }
    hasher.finalize()
}

/// Creates `folder` too if it is missing, with access for its owner only.
fn open_lock_file(folder: &Path) -> io::Result<File> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let path = folder.join(LOCK_FILE);
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
}

/// Removes the least recently used entries until the rest fit in `room`. Returns the space freed.
fn trim(folder: &Path, room: Size) -> io::Result<Size> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension() == Some(EXTENSION.as_ref()) {
            let last_used = fs::metadata(path.join(USED_FILE)).and_then(|file| file.modified());
            entries.push((last_used.ok(), path));
        }
    }
    entries.sort();
    let (mut total, mut freed) = (0, 0);
    for (last_used, path) in entries.into_iter().rev() {
        let size = size_of_entry(&path);
        total += size;
        // A folder that was never used is the draft of a grader that was killed.
        if last_used.is_none() || total > room.0 {
            // The entry is renamed first, so that no grader finds it half removed.
            let renamed = path.with_extension(format!("gone.{EXTENSION}"));
            fs::rename(&path, &renamed)?;
            fs::remove_dir_all(renamed)?;
            freed += size;
        }
    }
    Ok(Size(freed))
}
