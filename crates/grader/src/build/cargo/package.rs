//! Reads a Cargo package's manifest without starting Cargo: its targets and its dependencies.

use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::build::gather::normalize;
use crate::exec::RealPath;
use crate::model::{Diagnostic, Place, text};
use crate::support::text_file;

pub const MANIFEST: &str = "Cargo.toml";

pub struct Package {
    /// The real path of the folder that holds the manifest.
    pub folder: PathBuf,
    /// The manifest, with the values that it inherits from its workspace filled in. Each `path` of
    /// a dependency is a real path. Development dependencies are left out.
    pub manifest: Table,
    /// The folder of the workspace's manifest. For a package that has no workspace, this is `folder`.
    pub root: PathBuf,
    pub root_manifest: Table,
}

/// A binary of a package.
#[derive(Clone)]
pub struct Target {
    pub name: String,
    /// The file that has its `main`.
    pub source: PathBuf,
    /// Its `[[bin]]` table, which is empty if Cargo finds the binary by its path alone.
    pub settings: Table,
}

impl Target {
    /// What the user calls the binary: `a` for `src/bin/a.rs` and for `src/bin/a/main.rs`.
    pub fn stem(&self) -> String {
        let folder = self.source.with_file_name("");
        if self.source.ends_with("main.rs") && !folder.ends_with("src") {
            return text::file_name(&folder);
        }
        text::name(self.source.file_stem().unwrap_or_default())
    }
}

pub struct Dependency {
    /// The dependency's key in the manifest.
    pub name: String,
    /// The real path of its folder, if it is given by `path`.
    pub folder: Option<PathBuf>,
}

impl Package {
    /// The package in the real path `folder`. The manifest of a mere workspace gives `None`.
    pub fn read(folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let mut package = Self::declared_in(folder)?;
        if let Some(package) = &mut package {
            package.resolve()?;
        }
        Ok(package)
    }

    /// The package as its own manifest has it. That is enough to list its binaries.
    pub(super) fn declared_in(folder: &Path) -> Result<Option<Self>, Diagnostic> {
        let manifest = read_manifest(folder)?;
        Ok(manifest.contains_key("package").then(|| Self {
            folder: folder.to_owned(),
            root: folder.to_owned(),
            root_manifest: manifest.clone(),
            manifest,
        }))
    }

    /// Finds the workspace, and fills in what the package inherits from it.
    pub(super) fn resolve(&mut self) -> Result<(), Diagnostic> {
        if let Some(root) = self.find_root()? {
            (self.root, self.root_manifest) = root;
        }
        let shared = |keys: &[&str]| lookup(&self.root_manifest, &[&["workspace"], keys].concat());
        let not_shared = |key: &str| {
            let message = format!("`{key}` is inherited, but no workspace defines it");
            let error = Diagnostic::new(message).path(self.folder.join(MANIFEST));
            error.help("define it in the workspace's Cargo.toml, or give it a value here")
        };
        let fields = self.manifest["package"].as_table_mut();
        for (key, value) in fields.into_iter().flatten() {
            if is_inherited(value) {
                let inherited = shared(&["package", key]).ok_or_else(|| not_shared(key))?;
                *value = inherited.clone();
            }
        }
        if let Some(lints) = self.manifest.get_mut("lints")
            && is_inherited(lints)
        {
            *lints = shared(&["lints"])
                .ok_or_else(|| not_shared("lints"))?
                .clone();
        }
        for (name, dependency) in dependency_entries(&mut self.manifest) {
            let mut base = &self.folder;
            if is_inherited(dependency) {
                let inherited = shared(&["dependencies", name]).ok_or_else(|| not_shared(name))?;
                *dependency = inherit(dependency, inherited).into();
                base = &self.root;
            }
            resolve_path(name, dependency, base)?;
        }
        Ok(())
    }

    /// The folder and the manifest of the workspace, if that is not the package's own manifest.
    fn find_root(&self) -> Result<Option<(PathBuf, Table)>, Diagnostic> {
        if self.manifest.contains_key("workspace") {
            return Ok(None);
        }
        if let Some(named) = self.text(&["package", "workspace"]) {
            let root = normalize(&self.folder.join(named));
            return read_manifest(&root).map(|manifest| Some((root, manifest)));
        }
        let outer = self.folder.ancestors().skip(1);
        for root in outer.filter(|folder| folder.join(MANIFEST).is_file()) {
            let manifest = read_manifest(root)?;
            let lists = |key| {
                let mut paths = strings(lookup(&manifest, &["workspace", key]));
                paths.any(|path| self.folder.starts_with(root.join(path)))
            };
            if manifest.contains_key("workspace") && (lists("members") || !lists("exclude")) {
                return Ok(Some((root.to_owned(), manifest)));
            }
        }
        Ok(None)
    }

    /// The string that the manifest has under `keys`, such as `["package", "edition"]`.
    pub fn text(&self, keys: &[&str]) -> Option<&str> {
        lookup(&self.manifest, keys)?.as_str()
    }

    pub fn name(&self) -> &str {
        self.text(&["package", "name"]).unwrap_or_default()
    }

    /// The top source file of the package's library.
    pub fn library(&self) -> Option<PathBuf> {
        self.file(&["lib", "path"], "autolib", "src/lib.rs")
    }

    pub fn build_script(&self) -> Option<PathBuf> {
        self.file(&["package", "build"], "build", "build.rs")
    }

    /// The file that the manifest names under `keys`, or else `default` unless `switch` is off.
    fn file(&self, keys: &[&str], switch: &str, default: &str) -> Option<PathBuf> {
        let default = self.is_on(switch).then_some(default);
        let file = normalize(&self.folder.join(self.text(keys).or(default)?));
        file.is_file().then_some(file)
    }

    fn is_on(&self, switch: &str) -> bool {
        lookup(&self.manifest, &["package", switch]) != Some(&Value::Boolean(false))
    }

    /// The binaries that the manifest lists, and those that Cargo finds by their paths.
    pub fn binaries(&self) -> Vec<Target> {
        let mut found = self.conventional_binaries();
        let listed = self.manifest.get("bin").and_then(Value::as_array);
        let target = |settings: &Value| {
            let name = settings.get("name")?.as_str()?.to_owned();
            let source = match settings.get("path") {
                Some(path) => normalize(&self.folder.join(path.as_str()?)),
                None => found.iter().find(|own| own.name == name)?.source.clone(),
            };
            let settings = settings.as_table()?.clone();
            Some(Target {
                name,
                source,
                settings,
            })
        };
        let mut targets = Vec::from_iter(listed.into_iter().flatten().filter_map(target));
        if self.is_on("autobins") {
            found.retain(|own| {
                let is_same = |other: &Target| other.name == own.name || other.source == own.source;
                !targets.iter().any(is_same)
            });
            targets.extend(found);
        }
        targets.sort_by(|a, b| a.name.cmp(&b.name));
        targets
    }

    /// `src/main.rs`, `src/bin/*.rs` and `src/bin/*/main.rs`.
    fn conventional_binaries(&self) -> Vec<Target> {
        let mut candidates = vec![(self.name().to_owned(), self.folder.join("src/main.rs"))];
        let entries = fs::read_dir(self.folder.join("src/bin"))
            .into_iter()
            .flatten();
        for path in entries.flatten().map(|entry| entry.path()) {
            let name = text::file_name(&path);
            candidates.push(match name.strip_suffix(".rs") {
                Some(stem) => (stem.to_owned(), path),
                None => (name, path.join("main.rs")),
            });
        }
        candidates.retain(|(name, source)| !name.starts_with('.') && source.is_file());
        let target = |(name, source)| Target {
            name,
            source,
            settings: Table::new(),
        };
        candidates.into_iter().map(target).collect()
    }

    /// The dependencies of the package and of its build script, on every platform.
    pub fn dependencies(&self) -> Vec<Dependency> {
        let mut manifest = self.manifest.clone();
        let dependency = |(name, entry): (&String, &mut Value)| Dependency {
            name: name.clone(),
            folder: entry.get("path").and_then(Value::as_str).map(PathBuf::from),
        };
        dependency_entries(&mut manifest).map(dependency).collect()
    }
}

pub fn is_rust(path: &Path) -> bool {
    path.extension() == Some("rs".as_ref())
}

fn read_manifest(folder: &Path) -> Result<Table, Diagnostic> {
    let file = folder.join(MANIFEST);
    let bytes = fs::read(&file).map_err(|cause| Diagnostic::unreadable(&file, &cause))?;
    let source = String::from_utf8_lossy(&text_file::clean(&bytes)).into_owned();
    let mut manifest: Table = toml::from_str(&source).map_err(|cause| {
        let place = Place::new(&source, cause.span().unwrap_or_default());
        let error = Diagnostic::new(cause.message()).path(&file).place(place);
        error.help("correct this manifest")
    })?;
    let is_needed = |key: &str, _: &mut Value| key.replace('_', "-") != "dev-dependencies";
    manifest.retain(is_needed);
    for platform in inner_tables(manifest.get_mut("target")) {
        platform.retain(is_needed);
    }
    Ok(manifest)
}

/// The value under `keys`, of which each but the last names a table.
pub fn lookup<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}

/// The strings in `array`.
pub fn strings(array: Option<&Value>) -> impl Iterator<Item = &str> {
    let items = array.and_then(Value::as_array).into_iter().flatten();
    items.filter_map(Value::as_str)
}

/// The tables that are directly in `table`.
pub(super) fn inner_tables(table: Option<&mut Value>) -> impl Iterator<Item = &mut Table> {
    let entries = table.and_then(Value::as_table_mut).into_iter().flatten();
    entries.filter_map(|(_, value)| value.as_table_mut())
}

/// The name and the entry of each dependency in `manifest`.
pub(super) fn dependency_entries(
    manifest: &mut Table,
) -> impl Iterator<Item = (&String, &mut Value)> {
    let mut sections = Vec::new();
    for (key, value) in manifest {
        if key == "target" {
            sections.extend(inner_tables(Some(value)).flatten());
        } else {
            sections.push((key, value));
        }
    }
    sections.retain(|(key, _)| key.ends_with("dependencies"));
    let tables = sections.into_iter();
    tables
        .filter_map(|(_, table)| table.as_table_mut())
        .flatten()
}

fn is_inherited(value: &Value) -> bool {
    value.get("workspace") == Some(&Value::Boolean(true))
}

/// The workspace's entry for a dependency, with what the member's `own` entry may add to it.
fn inherit(own: &Value, inherited: &Value) -> Table {
    let mut entry = match inherited {
        Value::Table(entry) => entry.clone(),
        version => Table::from_iter([("version".to_owned(), version.clone())]),
    };
    let features = strings(inherited.get("features")).chain(strings(own.get("features")));
    entry.insert("features".into(), Vec::from_iter(features).into());
    for key in ["optional", "default-features"] {
        if own.get(key) == Some(&Value::Boolean(true)) {
            entry.insert(key.into(), true.into());
        }
    }
    entry
}

/// Makes the `path` in a dependency's `entry` a real path. It is relative to `base`.
pub fn resolve_path(name: &str, entry: &mut Value, base: &Path) -> Result<(), Diagnostic> {
    if let Some(Value::String(path)) = entry.get_mut("path") {
        let real = normalize(&base.join(&path)).real_path().ok();
        let Some(real) = real.filter(|folder| folder.join(MANIFEST).is_file()) else {
            let message = format!("the dependency `{name}` has no Cargo.toml at `{path}`");
            let error = Diagnostic::new(message).path(base.join(MANIFEST));
            return Err(error.help("correct its `path`, which is relative to this file"));
        };
        *path = real.to_string_lossy().into_owned();
    }
    Ok(())
}
