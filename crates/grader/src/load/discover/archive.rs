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

pub type Archive = ZipArchive<BufReader<File>>;

/// An entry of a zip's index.
#[derive(Clone)]
pub struct Entry {
    pub index: usize,
    pub path: PathBuf,
    pub size: u64,
    pub is_folder: bool,
    pub is_link: bool,
}

/// Goes by the first bytes, whatever the file's name.
pub fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 2];
    let read = |mut file: File| file.read_exact(&mut magic);
    path.is_file() && File::open(path).and_then(read).is_ok() && magic == *b"PK"
}

/// The names of a zip's entries, with `/` between their parts.
pub fn entry_names(zip: &Path) -> io::Result<Vec<String>> {
    let archive = open(zip)?;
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
    let top = unpack_whole(zip, cache).map_err(|cause| {
        Diagnostic::io("cannot unpack this zip", &cause)
            .path(zip)
            .help("if you trust it, unpack it yourself and name the folder")
    })?;
    Ok(match &walk::children(&top)[..] {
        [only] if only.is_dir() => only.clone(),
        _ => top,
    })
}

pub fn open(zip: &Path) -> io::Result<Archive> {
    Ok(ZipArchive::new(BufReader::new(File::open(zip)?))?)
}

/// Unpacks the zip, unless the cache has it already. Returns the folder that stands for its top.
pub fn unpack_whole(zip: &Path, cache: &Cache) -> io::Result<PathBuf> {
    let mut archive = open(zip)?;
    if archive.len() > MAX_ENTRIES {
        let why = format!("it has more than {MAX_ENTRIES} entries");
        return Err(io::Error::other(why));
    }
    let entries = entries(&mut archive)?;
    let sizes = entries.iter().map(|entry| entry.size);
    if sizes.fold(0, u64::saturating_add) > MAX_SIZE.0 {
        return Err(io::Error::other(format!("it holds more than {MAX_SIZE}")));
    }
    let key = blake3::Hasher::new()
        .update(b"zip")
        .update_reader(File::open(zip)?)?
        .finalize();
    if let Some(found) = cache.find(&key)? {
        return Ok(found);
    }
    let draft = cache.draft()?;
    extract(&mut archive, entries, draft.path())?;
    cache.commit(draft, &key)
}

fn extract(archive: &mut Archive, entries: Vec<Entry>, top: &Path) -> io::Result<()> {
    let mut links = Vec::new();
    for entry in entries {
        let path = top.join(&entry.path);
        if entry.is_folder {
            fs::create_dir_all(path)?;
            continue;
        } else if entry.is_link {
            links.push((entry.path, link_target(archive, entry.index)?));
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        let (content, mut options) = (archive.by_index(entry.index)?, File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            0o644 | content.unix_mode().unwrap_or_default() & 0o111,
        );
        let mut file = options.write(true).create_new(true).open(&path)?;
        if io::copy(&mut content.take(entry.size + 1), &mut file)? > entry.size {
            return Err(larger_than_stated(&entry.path));
        }
    }
    // Links are made last, so that nothing is written through one.
    make_links(&links, top)
}

pub fn link_target(archive: &mut Archive, index: usize) -> io::Result<String> {
    io::read_to_string(archive.by_index(index)?.take(4096))
}

/// Makes each link, which is a path within `top` and a target. Fails if one leads out of `top`.
pub fn make_links(links: &[(PathBuf, String)], top: &Path) -> io::Result<()> {
    // With all the folders there first, no link can be made through another.
    for (inner, _) in links {
        fs::create_dir_all(top.join(inner).parent().unwrap_or(top))?;
    }
    for (inner, target) in links {
        link(target, top, inner)?;
    }
    let top = top.real_path()?;
    for (inner, _) in links {
        let real = top.join(inner).real_path();
        if !real.is_ok_and(|real| real.starts_with(&top)) {
            return Err(bad_entry(inner, "is a link to something outside it"));
        }
    }
    Ok(())
}

/// The zip's index. Fails unless each entry has a place of its own in one folder.
pub fn entries(archive: &mut Archive) -> io::Result<Vec<Entry>> {
    if archive.has_duplicate_names() {
        return Err(io::Error::other("two of its entries have the same name"));
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = with_slashes(&entry.name()?);
        let parts = Path::new(&name)
            .components()
            .filter(|part| *part != Component::CurDir);
        if !parts
            .clone()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(bad_entry(name.as_ref(), "would lie outside its folder"));
        }
        if parts.clone().count() > MAX_DEPTH {
            let why = format!("its folders are nested more than {MAX_DEPTH} deep");
            return Err(io::Error::other(why));
        }
        entries.push(Entry {
            index,
            path: parts.collect(),
            size: entry.size(),
            is_folder: name.ends_with('/'),
            is_link: entry.is_symlink(),
        });
    }
    Ok(entries)
}

pub fn larger_than_stated(entry: &Path) -> io::Error {
    bad_entry(entry, "is larger than the zip says")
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
