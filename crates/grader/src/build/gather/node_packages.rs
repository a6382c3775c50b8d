//! Adds the packages of `node_modules` that a program imports, and those that they depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::{Gatherer, Origin};
use crate::build::clutter::{NODE_MODULES, is_auxiliary};
use crate::support::text_file::read_start;

const MANIFEST: &str = "package.json";
const MAX_MANIFEST: u64 = 1 << 20;

impl Gatherer<'_> {
    pub(super) fn add_node_packages(&mut self) -> Result<(), String> {
        if !self.is_untidy || !self.language.takes("js") || !self.program.is_dir() {
            return Ok(());
        }
        let mut pending = Vec::new();
        for origin in &self.code_files {
            // A test imports its framework, which has thousands of files.
            let relative = origin.path.strip_prefix(&self.home).unwrap_or(&origin.path);
            let code = &self.files[origin];
            let is_used = self.stage.main().is_some_and(|main| main == relative)
                || !is_auxiliary(relative, || code);
            if is_used {
                let names = imported_packages(&String::from_utf8_lossy(code));
                pending.extend(names.into_iter().map(|name| (origin.path.clone(), name)));
            }
        }
        let mut added = BTreeSet::new();
        while let Some((importer, name)) = pending.pop() {
            let folders = || {
                importer
                    .ancestors()
                    .filter(|folder| folder.starts_with(&self.home))
            };
            let mut places = folders().map(|folder| folder.join(NODE_MODULES).join(&name));
            match places.find(|place| place.is_dir() && !place.is_symlink()) {
                Some(package) if added.insert(package.clone()) => {
                    self.add_package(&package)?;
                    let names =
                        self.dependencies(&package, &["dependencies", "optionalDependencies"]);
                    pending.extend(names.into_iter().map(|name| (package.clone(), name)));
                }
                Some(_) => {}
                None => {
                    let lists =
                        |folder| self.dependencies(folder, &["dependencies", "devDependencies"]);
                    if folders().flat_map(lists).any(|listed| listed == name) {
                        self.stage.missing_packages.insert(name);
                    }
                }
            }
        }
        Ok(())
    }

    fn add_package(&mut self, package: &Path) -> Result<(), String> {
        let entries = WalkDir::new(package)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        for entry in entries
            .filter_entry(|entry| entry.file_name() != NODE_MODULES)
            .flatten()
        {
            let origin = Origin::local(entry.into_path());
            if let Some(real) = self.allowed_file(&origin.path)
                && !self.files.contains_key(&origin)
            {
                self.add_file(origin, &real, false)?;
            }
        }
        Ok(())
    }

    /// The packages in these `lists` of the manifest in `folder`.
    fn dependencies(&self, folder: &Path, lists: &[&str]) -> Vec<String> {
        let read =
            |real: PathBuf| serde_json::from_slice(&read_start(&real, MAX_MANIFEST).ok()?).ok();
        let manifest: Option<Value> = self.allowed_file(&folder.join(MANIFEST)).and_then(read);
        let tables = lists
            .iter()
            .filter_map(|list| manifest.as_ref()?[list].as_object());
        tables
            .flat_map(|table| table.keys())
            .filter_map(|name| package_of(name))
            .collect()
    }
}

fn imported_packages(code: &str) -> BTreeSet<String> {
    let imports = |line: &&str| {
        ["require", "import", "from"]
            .iter()
            .any(|word| line.contains(word))
    };
    let lines = code.lines().filter(imports);
    let quoted = lines.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    quoted.filter_map(package_of).collect()
}

/// The package that an import such as `a/b` or `@scope/a/b` names.
fn package_of(import: &str) -> Option<String> {
    let length = if import.starts_with('@') { 2 } else { 1 };
    let parts = Vec::from_iter(import.split('/').take(length));
    let is_name =
        |part: &&str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    (parts.len() == length && parts.iter().all(is_name)).then(|| parts.join("/"))
}
