//! Folders that are made once and found again by a hash: builds, and unpacked zips.
//!
//! An entry appears whole, by a rename, and never changes: one that has changed is
//! damaged, and is made again under another name. Every grader that uses
//! the cache holds a shared lock, and entries go only under an exclusive one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use crate::exec::Scratch;
use crate::exec::interrupt::Temporary;
use crate::model::{Size, text};

const MAX: Size = Size::mib(1024);
/// Only folders that end so are ours to remove, wherever `$GRADER_CACHE` points.
const ENDING: &str = "cached";
/// In each entry; it was last changed when the entry was last used.
const USED: &str = ".used";

/// In each entry; it holds a hash of what the system says of the entry's files.
const SEAL: &str = ".seal";

pub struct Cache {
    folder: Option<PathBuf>,
    store: OnceLock<Result<Store, String>>,
    grew: AtomicBool,
}

enum Store {
    Shared {
        folder: PathBuf,
        lock: File,
    },
    /// For when the cache cannot be written.
    Temporary(Scratch),
}

/// An entry in the making. It is removed if dropped.
pub struct DraftEntry {
    folder: tempfile::TempDir,
    _temporary: Temporary,
}

impl DraftEntry {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Cache {
    /// Nothing is touched until it is used.
    pub fn new(cache: Option<&Path>) -> Self {
        Self {
            folder: cache.map(|cache| cache.join("builds")),
            store: OnceLock::new(),
            grew: AtomicBool::new(false),
        }
    }

    fn open(&self) -> io::Result<&Path> {
        let shared = |folder: &PathBuf| -> io::Result<Store> {
            let lock = lock_file(folder)?;
            lock.lock_shared()?;
            let folder = folder.canonicalize()?;
            Ok(Store::Shared { folder, lock })
        };
        let store = self
            .store
            .get_or_init(|| match self.folder.as_ref().map(shared) {
                Some(Ok(store)) => Ok(store),
                _ => Scratch::new()
                    .map(Store::Temporary)
                    .map_err(|cause| text::reason(&cause)),
            });
        match store {
            Ok(Store::Shared { folder, .. }) => Ok(folder),
            Ok(Store::Temporary(folder)) => Ok(folder.path()),
            Err(reason) => Err(io::Error::other(reason.clone())),
        }
    }

    /// Where the entry is, or will be.
    pub fn entry(&self, key: &blake3::Hash) -> io::Result<PathBuf> {
        Ok(self
            .open()?
            .join(format!("{}.{ENDING}", &key.to_hex()[..32])))
    }

    /// The entry for `key` if there is a sound one, or else the free place for it. A damaged entry
    /// stays where it is until it is trimmed, since another grader may be running it.
    fn locate(&self, key: &blake3::Hash) -> io::Result<Result<PathBuf, PathBuf>> {
        let mut key = *key;
        loop {
            let entry = self.entry(&key)?;
            if entry.symlink_metadata().is_err() {
                return Ok(Err(entry));
            }
            if fs::read(entry.join(SEAL)).is_ok_and(|recorded| recorded == seal(&entry).as_bytes())
            {
                return Ok(Ok(entry));
            }
            key = blake3::derive_key("damaged", key.as_bytes()).into();
        }
    }

    pub fn find(&self, key: &blake3::Hash) -> io::Result<Option<PathBuf>> {
        Ok(self.locate(key)?.ok().inspect(|entry| mark_used(entry)))
    }

    pub fn draft(&self) -> io::Result<DraftEntry> {
        let ending = format!(".{ENDING}");
        let mut builder = tempfile::Builder::new();
        let cache = self.open()?;
        let create = || builder.prefix("draft-").suffix(&ending).tempdir_in(cache);
        let (folder, _temporary) = Temporary::create(create, tempfile::TempDir::path)?;
        Ok(DraftEntry { folder, _temporary })
    }

    /// If another grader was first with this key, its entry stands.
    pub fn commit(&self, draft: DraftEntry, key: &blake3::Hash) -> io::Result<PathBuf> {
        match self.locate(key)? {
            Ok(entry) => Ok(entry),
            Err(place) => {
                fs::write(draft.path().join(SEAL), seal(draft.path()).as_bytes())?;
                self.put(draft, place)
            }
        }
    }

    fn put(&self, draft: DraftEntry, entry: PathBuf) -> io::Result<PathBuf> {
        fs::write(draft.path().join(USED), "\n")?;
        self.grew.store(true, Ordering::Relaxed);
        match fs::rename(draft.path(), &entry) {
            Err(cause) if !entry.is_dir() => Err(cause),
            _ => Ok(entry),
        }
    }

    /// An entry that is written in, and so has no seal. Its users check what they read from it.
    pub fn shared_folder(&self, key: &blake3::Hash) -> io::Result<PathBuf> {
        let entry = self.entry(key)?;
        if !entry.is_dir() {
            return self.put(self.draft()?, entry);
        }
        mark_used(&entry);
        Ok(entry)
    }

    /// Removes every entry, and says how much that freed.
    pub fn clear(&self) -> io::Result<Size> {
        let Some(folder) = self.folder.as_ref().filter(|folder| folder.exists()) else {
            return Ok(Size(0));
        };
        let lock = lock_file(folder)?;
        lock.try_lock()
            .map_err(|_| io::Error::other("another grader is using it"))?;
        trim(folder, None)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        if let Some(Ok(Store::Shared { folder, lock })) = self.store.get()
            && *self.grew.get_mut()
            && lock.unlock().is_ok()
            && lock.try_lock().is_ok()
        {
            let _ = trim(folder, Some(MAX));
        }
    }
}

fn mark_used(entry: &Path) {
    let _ = fs::write(entry.join(USED), "\n");
}

/// Changes if a file of the entry is written, added, removed or has its mode changed. It reads no file.
fn seal(entry: &Path) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    let is_ours = |file: &DirEntry| {
        file.depth() == 1 && [USED, SEAL].iter().any(|name| file.file_name() == *name)
    };
    let files = WalkDir::new(entry)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    for file in files.filter(|file| !is_ours(file)) {
        let state = fs::symlink_metadata(file.path()).ok().map(|state| {
            #[cfg(unix)]
            let changed = {
                use std::os::unix::fs::MetadataExt;
                (state.ctime(), state.ctime_nsec())
            };
            #[cfg(not(unix))]
            let changed = ();
            (state.len(), state.modified().ok(), changed)
        });
        hasher.update(format!("{:?} {state:?}\n", file.path().strip_prefix(entry)).as_bytes());
    }
    hasher.finalize()
}

fn lock_file(folder: &Path) -> io::Result<File> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(folder.join(".lock"))
}

/// Removes entries, the longest unused first, until the rest fit in `room`.
fn trim(folder: &Path, room: Option<Size>) -> io::Result<Size> {
    let mut entries: Vec<(Option<SystemTime>, PathBuf)> = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|ending| ending == ENDING) {
            let used = fs::metadata(path.join(USED)).and_then(|file| file.modified());
            entries.push((used.ok(), path));
        }
    }
    entries.sort();
    let (mut seen, mut freed) = (0, 0);
    for (used, path) in entries.into_iter().rev() {
        let files = WalkDir::new(&path).into_iter().flatten();
        let size: u64 = files
            .filter_map(|file| Some(file.metadata().ok()?.len()))
            .sum();
        seen += size;
        // One that was never used is the draft of a grader that was killed.
        if used.is_none() || room.is_none_or(|room| seen > room.0) {
            // Renamed first, so that half an entry is never found.
            let doomed = path.with_extension(format!("gone.{ENDING}"));
            fs::rename(&path, &doomed)?;
            fs::remove_dir_all(doomed)?;
            freed += size;
        }
    }
    Ok(Size(freed))
}
