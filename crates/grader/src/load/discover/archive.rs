//! Unpacks a zip into the cache, within stated limits.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use super::walk;
use crate::model::{Diagnostic, Size, text};
use crate::support::cache::Cache;

const MAX: Size = Size::mib(1024);
const MAX_ENTRIES: usize = 50_000;
const MAX_DEPTH: usize = 32;

pub fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 2];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut magic))
            .is_ok()
        && magic == *b"PK"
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

/// The folder with the zip's content, or the one folder that it holds.
pub fn unpack(zip: &Path, cache: &Cache) -> Result<PathBuf, Diagnostic> {
    unpack_within(zip, MAX, cache).map_err(|cause| {
        Diagnostic::new(format!("cannot unpack this zip: {}", text::reason(&cause)))
            .path(zip)
            .help("if you trust it, unpack it yourself and name the folder")
    })
}

pub fn unpack_within(zip: &Path, largest: Size, cache: &Cache) -> io::Result<PathBuf> {
    let top = unpacked(zip, largest, cache)?;
    Ok(match &walk::children(&top)[..] {
        [only] if only.is_dir() => only.clone(),
        _ => top,
    })
}

fn unpacked(zip: &Path, largest: Size, cache: &Cache) -> io::Result<PathBuf> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let paths = checked_paths(&mut archive, largest)?;
    let key = blake3::Hasher::new()
        .update(b"zip")
        .update_reader(File::open(zip)?)?
        .finalize();
    if let Some(found) = cache.find(&key)? {
        return Ok(found);
    }
    let draft = cache.draft()?;
    let mut links = Vec::new();
    for (index, (inner, is_folder)) in paths.into_iter().enumerate() {
        let path = draft.path().join(&inner);
        fs::create_dir_all(if is_folder {
            &path
        } else {
            path.parent().unwrap_or(&path)
        })?;
        if is_folder {
            continue;
        }
        let mut entry = archive.by_index(index)?;
        let size = entry.size();
        if entry.is_symlink() {
            let mut target = String::new();
            entry.by_ref().take(4096).read_to_string(&mut target)?;
            links.push((inner, target));
            continue;
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            0o644 | entry.unix_mode().unwrap_or_default() & 0o111,
        );
        let mut file = options.write(true).create_new(true).open(&path)?;
        if io::copy(&mut entry.by_ref().take(size + 1), &mut file)? > size {
            return Err(refusal(&inner, "is larger than the zip says"));
        }
    }
    // Links come last, so that nothing is written through one.
    for (inner, target) in &links {
        link(target, &draft.path().join(inner))?;
    }
    let top = draft.path().canonicalize()?;
    for (inner, _) in &links {
        if !top
            .join(inner)
            .canonicalize()
            .is_ok_and(|real| real.starts_with(&top))
        {
            let refusal = refusal(inner, "is a link to something outside the zip");
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, refusal));
        }
    }
    cache.commit(draft, &key)
}

/// Each entry's path, and whether it is a folder. All that the index can tell is refused here.
fn checked_paths(
    archive: &mut ZipArchive<BufReader<File>>,
    largest: Size,
) -> io::Result<Vec<(PathBuf, bool)>> {
    if archive.len() > MAX_ENTRIES {
        return Err(io::Error::other(format!(
            "it has more than {MAX_ENTRIES} entries"
        )));
    }
    if archive.has_duplicate_names() {
        return Err(io::Error::other("two of its entries have one name"));
    }
    let (mut paths, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        total = total.saturating_add(entry.size());
        if total > largest.0 {
            return Err(io::Error::other(format!("it holds more than {largest}")));
        }
        let name = with_slashes(&entry.name()?);
        let path = PathBuf::from(&name);
        if !path
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(refusal(&path, "would lie outside its folder"));
        }
        if path.iter().count() > MAX_DEPTH {
            return Err(io::Error::other(format!(
                "its folders are nested more than {MAX_DEPTH} deep"
            )));
        }
        paths.push((path, name.ends_with('/')));
    }
    Ok(paths)
}

fn refusal(entry: &Path, why: &str) -> io::Error {
    io::Error::other(format!("its entry {} {why}", entry.display()))
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(not(unix))]
fn link(target: &str, path: &Path) -> io::Result<()> {
    Err(refusal(
        path,
        &format!("is a link to {target}, and this system has none"),
    ))
}
