//! Tells which binary of which Cargo package a source file or a folder stands for.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::package::{MANIFEST, Package, Target, is_rust};
use crate::exec::RealPath;
use crate::model::{Diagnostic, text};

const MAX_LISTED: usize = 20;
/// Cargo keeps these names for its own folders.
const RESERVED_NAMES: &[&str] = &["build", "deps", "examples", "incremental"];

pub struct Binary {
    pub package: Package,
    pub target: Target,
}

impl Binary {
    /// The binary whose `main` is in the file `path`, or in the `main.rs` of the folder `path`. The
    /// folder of a package stands for its default binary. A file that merely lies in a package
    /// gives `None`.
    pub fn find(path: &Path) -> Result<Option<Self>, Diagnostic> {
        let unreadable = |cause| Diagnostic::unreadable(path, &cause);
        let real = path.real_path().map_err(unreadable)?;
        let mut found = if real.join(MANIFEST).is_file() {
            Self::of_folder(&real)?
        } else if real.is_dir() {
            Self::of_file(&real.join("main.rs"))?
        } else {
            // A link to a source belongs to the package that holds the link.
            let folder = path.with_file_name(".").real_path().map_err(unreadable)?;
            Self::of_file(&folder.join(path.file_name().unwrap_or_default()))?
        };
        if let Some(binary) = &mut found {
            binary.package.resolve()?;
        }
        Ok(found)
    }

    /// The manifest and its text without this binary, if its table is still as the grader wrote it.
    pub fn manifest_without_it(&self) -> Option<(PathBuf, String)> {
        let (target, folder) = (&self.target, &self.package.folder);
        let file = folder.join(MANIFEST);
        let old = fs::read_to_string(&file).ok()?;
        let (before, after) = old.split_once(&bin_table(&target.name, &target.source, folder))?;
        let has_no_more_keys = after
            .trim_start()
            .chars()
            .next()
            .is_none_or(|next| next == '[');
        has_no_more_keys.then(|| (file, format!("{before}{after}")))
    }

    fn of_file(file: &Path) -> Result<Option<Self>, Diagnostic> {
        if !is_rust(file) || !file.is_file() {
            return Ok(None);
        }
        let folders = file.ancestors().skip(1);
        for folder in folders.filter(|folder| folder.join(MANIFEST).is_file()) {
            match Package::declared_in(folder) {
                Ok(Some(package)) => {
                    let mut targets = package.binaries().into_iter();
                    if let Some(target) = targets.find(|target| target.source == file) {
                        return Ok(Some(Self { package, target }));
                    }
                }
                Err(error) if may_be_binary_of(folder, file) => return Err(error),
                Ok(None) | Err(_) => {}
            }
        }
        Ok(None)
    }

    fn of_folder(folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let Some(package) = Package::declared_in(folder)? else {
            return Ok(None);
        };
        let targets = package.binaries();
        let default = package.text(&["package", "default-run"]);
        let chosen = match (default, &targets[..]) {
            (_, []) => return Ok(None),
            (None, [only]) => Some(only),
            (name, all) => {
                let name = name.unwrap_or(package.name());
                all.iter().find(|target| target.name == name)
            }
        };
        if let Some(target) = chosen.cloned() {
            return Ok(Some(Self { package, target }));
        }
        let shown = |target: &Target| text::relative(&target.source, folder);
        let sources = text::list(targets.iter().map(shown), MAX_LISTED);
        let message = match default {
            Some(name) => format!("`default-run` is `{name}`, but the binaries are {sources}"),
            None => format!("this package has several binaries: {sources}"),
        };
        let error = Diagnostic::new(message).path(folder.join(MANIFEST));
        Err(error.help("name the source of one, or set `default-run` under [package] to its name"))
    }
}

/// Whether the broken manifest in `folder` could make `file` a binary, once it is corrected.
fn may_be_binary_of(folder: &Path, file: &Path) -> bool {
    let manifest = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    file.starts_with(folder.join("src")) || manifest.contains(&text::relative(file, folder))
}

/// The path and the new text of the manifest in `folder`, with `source` added as a binary that is
/// named after `id`. It is `None` unless `source` is Rust, and the manifest is a package's.
pub fn manifest_with_binary(folder: &Path, id: &str, source: &Path) -> Option<(PathBuf, String)> {
    let targets = Package::declared_in(folder).ok()??.binaries();
    if !is_rust(source) || targets.iter().any(|target| target.source == source) {
        return None;
    }
    let mut name = id.replace(|char: char| !char.is_alphanumeric() && char != '_', "-");
    while RESERVED_NAMES.contains(&&*name) || targets.iter().any(|target| target.name == name) {
        name += "-solution";
    }
    let file = folder.join(MANIFEST);
    let old = fs::read_to_string(&file).ok()?;
    let new = format!("{}\n{}", old.trim_end(), bin_table(&name, source, folder));
    toml::from_str::<Table>(&new).is_ok().then_some((file, new))
}

fn bin_table(name: &str, source: &Path, folder: &Path) -> String {
    let [name, path] = [name, &text::relative(source, folder)].map(Value::from);
    format!("\n[[bin]]\nname = {name}\npath = {path}\n")
}
