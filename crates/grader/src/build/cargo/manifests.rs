//! Rewrites the manifests of a package and of its path dependencies, so that their copy builds one
//! binary and needs no other member of any workspace.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

use super::binary::Binary;
use super::package::{MANIFEST, Package, dependency_entries, inner_tables, lookup, resolve_path};
use crate::model::Diagnostic;

/// The keys that only the top manifest may have, or that name targets which are not built.
const UNUSED_KEYS: &[&str] = &[
    "workspace",
    "profile",
    "patch",
    "replace",
    "bin",
    "example",
    "test",
    "bench",
];
const UNUSED_FIELDS: &[&str] = &[
    "workspace",
    "resolver",
    "default-run",
    "readme",
    "license-file",
];

/// The packages in the user's folders that `binary` needs, besides its own.
pub fn local_dependencies(binary: &Binary) -> Result<Vec<Package>, Diagnostic> {
    let folders_of = |package: &Package| {
        let dependencies = package.dependencies().into_iter();
        dependencies.filter_map(|dependency| dependency.folder)
    };
    let mut pending = Vec::from_iter(folders_of(&binary.package));
    for (_, entry) in overrides(&mut root_settings(&binary.package)?) {
        pending.extend(entry.get("path").and_then(Value::as_str).map(PathBuf::from));
    }
    let mut found = BTreeMap::new();
    while let Some(folder) = pending.pop() {
        if folder == binary.package.folder || found.contains_key(&folder) {
            continue;
        }
        let package = Package::read(&folder)?.ok_or_else(|| {
            let error = Diagnostic::new("this is used as a dependency, but has no [package]");
            let help = "make the dependency's `path` name one member of this workspace";
            error.path(folder.join(MANIFEST)).help(help)
        })?;
        pending.extend(folders_of(&package));
        found.insert(folder, package);
    }
    Ok(found.into_values().collect())
}

/// The manifest for the copy of a path dependency.
pub fn of_dependency(package: &Package) -> Table {
    let mut manifest = package.manifest.clone();
    manifest.retain(|key, _| !UNUSED_KEYS.contains(&key));
    if let Some(fields) = manifest["package"].as_table_mut() {
        fields.retain(|key, _| !UNUSED_FIELDS.contains(&key));
        for key in ["autobins", "autoexamples", "autotests", "autobenches"] {
            fields.insert(key.into(), false.into());
        }
    }
    // A feature may turn on a feature of a development dependency, and those are left out.
    let dependencies = package.dependencies();
    let is_known = |feature: &Value| match feature.as_str().and_then(|text| text.split_once('/')) {
        Some((name, _)) => dependencies
            .iter()
            .any(|own| own.name == name.trim_end_matches('?')),
        None => true,
    };
    let features = manifest.get_mut("features").and_then(Value::as_table_mut);
    let lists = features.into_iter().flatten();
    for list in lists.filter_map(|(_, list)| list.as_array_mut()) {
        list.retain(is_known);
    }
    point_into_copy(dependency_entries(&mut manifest), &package.folder);
    manifest
}

/// The manifest for the copy of the package that is built, as yet without a binary. The copy is a
/// workspace of its own, with the settings of the real one.
pub fn of_top(package: &Package) -> Result<Table, Diagnostic> {
    let mut settings = root_settings(package)?;
    point_into_copy(overrides(&mut settings), &package.folder);
    let mut manifest = of_dependency(package);
    manifest.extend(settings);
    let mut workspace = Table::new();
    for section in ["package", "workspace"] {
        if let Some(resolver) = lookup(&package.root_manifest, &[section, "resolver"]) {
            workspace.insert("resolver".into(), resolver.clone());
        }
    }
    manifest.insert("workspace".into(), workspace.into());
    Ok(manifest)
}

/// Makes `binary` the only binary of its package's `manifest`.
pub fn add_binary(manifest: &mut Table, Binary { package, target }: &Binary) {
    let mut settings = target.settings.clone();
    settings.insert("name".into(), target.name.clone().into());
    settings.insert("path".into(), route(&package.folder, &target.source));
    manifest.insert("bin".into(), vec![settings].into());
}

/// The tables that Cargo reads only in the workspace's manifest.
fn root_settings(package: &Package) -> Result<Table, Diagnostic> {
    let mut settings = package.root_manifest.clone();
    settings.retain(|key, _| ["profile", "patch", "replace"].contains(&key));
    for (name, entry) in overrides(&mut settings) {
        resolve_path(name, entry, &package.root)?;
    }
    Ok(settings)
}

/// The entries of `[patch]` and `[replace]`.
fn overrides(settings: &mut Table) -> impl Iterator<Item = (&String, &mut Value)> {
    let mut tables = Vec::new();
    for (key, value) in settings {
        match key.as_str() {
            "patch" => tables.extend(inner_tables(Some(value))),
            "replace" => tables.extend(value.as_table_mut()),
            _ => {}
        }
    }
    tables.into_iter().flatten()
}

/// Makes each real `path` among `entries` relative to `folder`, so that it holds in the copy.
fn point_into_copy<'a>(entries: impl Iterator<Item = (&'a String, &'a mut Value)>, folder: &Path) {
    for path in entries.filter_map(|(_, entry)| entry.get_mut("path")) {
        *path = route(folder, Path::new(path.as_str().unwrap_or_default()));
    }
}

/// The relative path from the folder `from` to `to`, as a value for a manifest.
fn route(from: &Path, to: &Path) -> Value {
    let (from, to) = (without_root(from), without_root(to));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let up = from.iter().skip(shared).map(|_| "..".as_ref());
    let path = PathBuf::from_iter(up.chain(to.iter().skip(shared)));
    path.to_string_lossy().as_ref().into()
}

/// The absolute path `path` as a relative one. The copy keeps each file under this path.
pub fn without_root(path: &Path) -> PathBuf {
    let is_name = |part: &Component| matches!(part, Component::Normal(_));
    path.components().filter(is_name).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    #[cfg(unix)]
    fn a_route_goes_up_only_as_far_as_it_must() {
        for (from, to, expected) in [
            ("/a/round", "/a/round/src/bin/a.rs", "src/bin/a.rs"),
            ("/a/round", "/a/lib", "../lib"),
            ("/a/round", "/b/round", "../../b/round"),
            ("/a/round/macros", "/a/round", ".."),
        ] {
            assert_eq!(super::route(from.as_ref(), to.as_ref()), expected.into());
        }
    }
}
