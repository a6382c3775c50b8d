//! Copies a submission's files out of folders and zips, within limits. Each zip becomes a folder
//! of the same name, and what tools made is left behind.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::build::{self, NODE_MODULES};
use crate::exec::interrupt;
use crate::load::discover::archive::{self, Archive, Entry};
use crate::model::{Size, has_extension_in_any_case, text};

/// These limits hold for one submission, with all the zips in it.
const MAX_ZIP_DEPTH: usize = 4;
const MAX_SIZE: Size = Size::mib(64);
const MAX_INNER_ZIPS_SIZE: Size = Size::mib(256);
const MAX_FILES: usize = 50_000;
/// Of a larger document or recording, only the start is copied. It shows what the file was.
const MAX_ATTACHMENT: Size = Size::mib(1);
const ATTACHMENT_START: u64 = 4096;

pub struct Copier<'a> {
    top: &'a Path,
    /// Whether the key `ignore` covers a path within the submission.
    ignores: &'a dyn Fn(&Path) -> bool,
    size: u64,
    inner_zips_size: u64,
    files: usize,
    /// Each link with its target. They are made last, so that nothing is written through one.
    pub links: Vec<(PathBuf, String)>,
    /// The zips that are damaged or have a password, each with the reason.
    pub unopened: Vec<(PathBuf, String)>,
}

/// Where files are copied from.
enum Origin<'a> {
    Disk,
    Zip(&'a mut Archive, usize),
}

/// One file to copy.
struct Item {
    /// The path within the submission.
    to: PathBuf,
    size: u64,
    place: Place,
}

enum Place {
    Path(PathBuf),
    Index(usize),
}

impl<'a> Copier<'a> {
    pub fn new(top: &'a Path, ignores: &'a dyn Fn(&Path) -> bool) -> Self {
        Self {
            top,
            ignores,
            size: 0,
            inner_zips_size: 0,
            files: 0,
            links: Vec::new(),
            unopened: Vec::new(),
        }
    }

    /// Copies the file or folder `from` to the path `to` within the submission.
    pub fn add_path(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let entries = WalkDir::new(from).sort_by_file_name().into_iter();
        let mut items = Vec::new();
        for entry in entries.filter_entry(|it| it.depth() == 0 || !build::is_ignored(it.path())) {
            let entry = entry?;
            let inner = entry.path().strip_prefix(from).unwrap_or(Path::new(""));
            let to = PathBuf::from_iter(to.iter().chain(inner));
            if entry.file_type().is_symlink() && !self.leaves_out(&to) {
                let target = text::name(fs::read_link(entry.path())?.as_os_str());
                self.links.push((to, target));
            } else if entry.file_type().is_file() {
                let (size, place) = (entry.metadata()?.len(), Place::Path(entry.into_path()));
                items.push(Item { to, size, place });
            }
        }
        self.add_items(items, Origin::Disk)
    }

    /// Copies `entries` of `zip` to their paths, which are within the submission. `depth` is the
    /// number of the submission's own zips around them.
    pub fn add_entries(
        &mut self,
        zip: &mut Archive,
        mut entries: Vec<Entry>,
        depth: usize,
    ) -> io::Result<()> {
        entries.retain(|entry| !entry.is_folder && !self.leaves_out(&entry.path));
        self.check_count(entries.len())?;
        // What a tool made is told by the files around it, so empty files stand in for all at first.
        let top = self.top;
        let in_place = |entry: &&Entry| !is_installed(&entry.path);
        for entry in entries.iter().filter(in_place) {
            create(&top.join(&entry.path))?;
        }
        let folders = entries
            .iter()
            .flat_map(|entry| entry.path.ancestors().skip(1));
        let folders = BTreeSet::from_iter(folders.filter(|folder| folder.file_name().is_some()));
        let made = folders
            .into_iter()
            .filter(|it| build::is_ignored(&top.join(it)));
        let made = BTreeSet::from_iter(made.map(Path::to_owned));
        for entry in entries.iter().filter(in_place) {
            fs::remove_file(top.join(&entry.path))?;
        }
        entries.retain(|entry| !entry.path.ancestors().any(|folder| made.contains(folder)));
        let mut items = Vec::new();
        for Entry {
            index,
            path,
            size,
            is_link,
            ..
        } in entries
        {
            if !is_link {
                let (to, place) = (path, Place::Index(index));
                items.push(Item { to, size, place });
            } else if !is_installed(&path) {
                self.links.push((path, archive::link_target(zip, index)?));
            }
        }
        self.add_items(items, Origin::Zip(zip, depth))
    }

    fn leaves_out(&self, path: &Path) -> bool {
        path.iter()
            .any(|name| build::is_ignored_name(&text::name(name)))
            || (self.ignores)(path)
    }

    fn add_items(&mut self, mut items: Vec<Item>, mut origin: Origin) -> io::Result<()> {
        items.retain(|item| !self.leaves_out(&item.to));
        let (installed, own): (Vec<_>, _) = items.into_iter().partition(|it| is_installed(&it.to));
        self.copy_all(&own, &mut origin)?;
        if self.uses_packages(&own, &installed) {
            self.copy_all(&installed, &mut origin)?;
        }
        Ok(())
    }

    /// Whether a script among `own` names one of the packages for Node among `installed`.
    fn uses_packages(&self, own: &[Item], installed: &[Item]) -> bool {
        let package = |item: &Item| {
            let mut names = item.to.iter().skip_while(|name| *name != NODE_MODULES);
            Some(text::name(names.nth(1)?))
        };
        let packages = BTreeSet::from_iter(installed.iter().filter_map(package));
        let names_package = |item: &Item| {
            let code = fs::read(self.top.join(&item.to)).unwrap_or_default();
            let text = String::from_utf8_lossy(&code);
            let mut quoted = text
                .split(['"', '\''])
                .filter_map(|it| it.split('/').next());
            quoted.any(|name| packages.contains(name)) && !build::is_auxiliary(&item.to, || &code)
        };
        let is_script = |item: &&Item| has_extension_in_any_case(&item.to, &["js", "mjs", "cjs"]);
        !packages.is_empty() && own.iter().filter(is_script).any(names_package)
    }

    /// The sizes are checked before anything is unpacked.
    fn copy_all(&mut self, items: &[Item], origin: &mut Origin) -> io::Result<()> {
        self.check_count(items.len())?;
        self.files += items.len();
        for item in items {
            if !is_zip(&item.to) {
                self.size = self.size.saturating_add(item.size_to_copy());
            } else if matches!(origin, Origin::Zip(..)) {
                self.inner_zips_size = self.inner_zips_size.saturating_add(item.size);
            }
        }
        if self.size > MAX_SIZE.0 {
            return Err(too_much(format!("it holds more than {MAX_SIZE}")));
        } else if self.inner_zips_size > MAX_INNER_ZIPS_SIZE.0 {
            return Err(too_much(format!(
                "its zips take more than {MAX_INNER_ZIPS_SIZE}"
            )));
        }
        items.iter().try_for_each(|item| self.copy(item, origin))
    }

    fn check_count(&self, more: usize) -> io::Result<()> {
        if self.files + more > MAX_FILES {
            return Err(too_much(format!("it has more than {MAX_FILES} files")));
        }
        Ok(())
    }

    fn copy(&mut self, item: &Item, origin: &mut Origin) -> io::Result<()> {
        if interrupt::received().is_some() {
            return Err(ErrorKind::Interrupted.into());
        }
        let copy_to = |file: &mut File, origin: &mut Origin, size: u64| {
            let content: Box<dyn Read> = match (&item.place, origin) {
                (Place::Index(index), Origin::Zip(zip, _)) => Box::new(zip.by_index(*index)?),
                (Place::Path(path), _) => Box::new(File::open(path)?),
                (Place::Index(_), Origin::Disk) => unreachable!("only a zip has indexes"),
            };
            // Reading on to the end of an entry checks it.
            let most = size + u64::from(size == item.size);
            if io::copy(&mut content.take(most), file)? > size {
                return Err(archive::larger_than_stated(&item.to));
            }
            Ok(())
        };
        if !is_zip(&item.to) {
            return copy_to(
                &mut create(&self.top.join(&item.to))?,
                origin,
                item.size_to_copy(),
            );
        }
        let (file, depth) = match (&item.place, &*origin) {
            (Place::Path(path), _) => (File::open(path)?, 0),
            (_, origin_now) => {
                let depth = if let Origin::Zip(_, depth) = origin_now {
                    *depth
                } else {
                    0
                };
                if depth == MAX_ZIP_DEPTH {
                    return Err(too_much(format!(
                        "its zips are nested more than {depth} deep"
                    )));
                }
                let mut file = tempfile::tempfile_in(self.top)?;
                copy_to(&mut file, origin, item.size)?;
                (file, depth)
            }
        };
        self.add_zip(file, &item.to, depth + 1)
    }

    /// A zip that cannot be read is noted, and leaves no file.
    fn add_zip(&mut self, file: File, to: &Path, depth: usize) -> io::Result<()> {
        let unpack = || {
            let mut zip = Archive::new(BufReader::new(file))?;
            let mut entries = archive::entries(&mut zip)?;
            for entry in &mut entries {
                entry.path = to.join(&entry.path);
            }
            self.add_entries(&mut zip, entries, depth)
        };
        match { unpack }() {
            Err(cause) if !stops_the_copy(&cause) => {
                let _ = fs::remove_dir_all(self.top.join(to));
                self.links.retain(|(link, _)| !link.starts_with(to));
                self.unopened.push((to.to_owned(), text::reason(&cause)));
                Ok(())
            }
            result => result,
        }
    }
}

impl Item {
    fn size_to_copy(&self) -> u64 {
        if self.size > MAX_ATTACHMENT.0 && build::is_attachment(&self.to) {
            ATTACHMENT_START
        } else {
            self.size
        }
    }
}

pub fn is_zip(path: &Path) -> bool {
    has_extension_in_any_case(path, &["zip"])
}

fn is_installed(path: &Path) -> bool {
    path.iter().any(|name| name == NODE_MODULES)
}

fn create(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path).map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => {
            let message = format!("two of its files are called {}", text::file_name(path));
            io::Error::new(cause.kind(), message)
        }
        _ => cause,
    })
}

fn too_much(why: String) -> io::Error {
    io::Error::new(ErrorKind::QuotaExceeded, why)
}

/// A limit, a full disk and a signal say nothing about whether a zip is sound.
fn stops_the_copy(cause: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, Interrupted, QuotaExceeded};
    // Looking for the index of a file that is too short gives this error of the system.
    let is_system_s = cause.raw_os_error().is_some() && cause.kind() != ErrorKind::InvalidInput;
    is_system_s || matches!(cause.kind(), AlreadyExists | Interrupted | QuotaExceeded)
}
