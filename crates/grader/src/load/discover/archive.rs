//! Unpacks a zip into the cache, within limits on its size, entries and depth.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::walk;
use crate::exec::RealPath;
use crate::model::{Diagnostic, Size};
use crate::support::cache::Cache;

const MAX_SIZE: Size = Size::mib(1024);
const MAX_ENTRIES: usize = 50_000;
const MAX_DEPTH: usize = 32;

type Archive = ZipArchive<BufReader<File>>;

/// Goes by the first bytes, whatever the file's name.
pub fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 2];
    let read = |mut file: File| file.read_exact(&mut magic);
    path.is_file() && File::open(path).and_then(read).is_ok() && magic == *b"PK"
}

/// The names of a zip's entries, with `/` between their parts.
pub fn entry_names(zip: &Path) -> io::Result<Vec<String>> {
    let archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let names = archive.file_names().flatten();
    Ok(names.map(|name| with_slashes(&name)).collect())
}

/// Some tools on Windows write backslashes, and Dropbox writes an entry `/` for the top folder.
fn with_slashes(name: &str) -> String {
    match name.replace('\\', "/") {
        name if name == "/" => "./".to_owned(),
        name => name,
    }
}

/// Returns the folder with the zip's content. If the zip holds just one folder, returns that folder.
pub fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf, Diagnostic> {
    unpack_within(zip, MAX_SIZE, cache).map_err(|cause| {
        Diagnostic::io("cannot unpack this zip", &cause)
            .path(zip)
            .help("if you trust it, unpack it yourself and name the folder")
    })
}

/// Like `unpack`, with another limit on the size of the content.
pub fn unpack_within(zip: &Path, max_size: Size, cache: &Cache) -> io::Result<PathBuf> {
    let top = unpack_once(zip, max_size, cache)?;
    Ok(match &walk::children(&top)[..] {
        [only] if only.is_dir() => only.clone(),
        _ => top,
    })
}

/// Unpacks the zip, unless the cache has it already.
fn unpack_once(zip: &Path, max_size: Size, cache: &Cache) -> io::Result<PathBuf> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let entries = checked_entries(&mut archive, max_size)?;
    let key = blake3::Hasher::new()
        .update(b"zip")
        .update_reader(File::open(zip)?)?
        .finalize();
    if let Some(found) = cache.find(&key)? {
        return Ok(found);
    }
    let draft = cache.draft()?;
    extract(&mut archive, &entries, draft.path())?;
    cache.commit(draft, &key)
}

fn extract(archive: &mut Archive, entries: &[(PathBuf, bool)], top: &Path) -> io::Result<()> {
    let mut links = Vec::new();
    for (index, (inner, is_folder)) in entries.iter().enumerate() {
        let path = top.join(inner);
        if *is_folder {
            fs::create_dir_all(path)?;
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let entry = archive.by_index(index)?;
        if entry.is_symlink() {
            links.push((inner, io::read_to_string(entry.take(4096))?));
            continue;
        }
        let (size, mut options) = (entry.size(), File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            0o644 | entry.unix_mode().unwrap_or_default() & 0o111,
        );
        let mut file = options.write(true).create_new(true).open(&path)?;
        if io::copy(&mut entry.take(size + 1), &mut file)? > size {
            return Err(bad_entry(inner, "is larger than the zip says"));
        }
    }
    // Links are made last, so that nothing is written through one.
    for (inner, target) in &links {
        link(target, top, inner)?;
    }
    let top = top.real_path()?;
    for (inner, _) in &links {
        let real = top.join(inner).real_path();
        if !real.is_ok_and(|real| real.starts_with(&top)) {
            let error = bad_entry(inner, "is a link to something outside the zip");
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, error));
        }
    }
    Ok(())
}

/// Each entry's path, and whether it is a folder. Makes every check that needs only the zip's index.
fn checked_entries(archive: &mut Archive, max_size: Size) -> io::Result<Vec<(PathBuf, bool)>> {
    let refuse = |why: &str| Err(io::Error::other(why));
    if archive.len() > MAX_ENTRIES {
        return refuse(&format!("it has more than {MAX_ENTRIES} entries"));
    }
    if archive.has_duplicate_names() {
        return refuse("two of its entries have the same name");
    }
    let (mut entries, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        total = total.saturating_add(entry.size());
        if total > max_size.0 {
            return refuse(&format!("it holds more than {max_size}"));
        }
        let name = with_slashes(&entry.name()?);
        let path = PathBuf::from(&name);
        let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !path.components().all(is_plain) {
            return Err(bad_entry(&path, "would lie outside its folder"));
        }
        if path.iter().count() > MAX_DEPTH {
            let why = format!("its folders are nested more than {MAX_DEPTH} deep");
            return refuse(&why);
        }
        entries.push((path, name.ends_with('/')));
    }
    Ok(entries)
}

fn bad_entry(entry: &Path, why: &str) -> io::Error {
    io::Error::other(format!("its entry {} {why}", entry.display()))
}

#[cfg(unix)]
fn link(target: &str, top: &Path, inner: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, top.join(inner))
}

#[cfg(not(unix))]
fn link(target: &str, _top: &Path, inner: &Path) -> io::Result<()> {
    let why = format!("is a link to {target}, and this system has no links");
    Err(bad_entry(inner, &why))
}
