//! The crates that a Rust program is made of, each with its dependencies and its features.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::build::cargo::Binary;
use crate::build::cargo::package::{MANIFEST, Package, lookup, resolve_path, strings};
use crate::model::Diagnostic;

/// The index of the crate that has `main`. Every other crate is a library.
pub const MAIN: usize = 0;
/// The module of the bundle that has a module for each library.
pub const LIBRARIES: &str = "__libs";

#[derive(Default)]
pub struct Crate {
    /// Its name, which no other library of the program has.
    pub name: String,
    pub source: PathBuf,
    /// A source that belongs to no package has none.
    pub edition: Option<String>,
    pub features: BTreeSet<String>,
    /// The crates that it may use, by the names that its code has for them.
    pub dependencies: BTreeMap<String, Dependency>,
    /// Why it cannot be inlined, if it cannot.
    pub obstacle: Option<Diagnostic>,
}

#[derive(Clone)]
pub enum Dependency {
    /// The index of a crate whose sources are on this machine.
    Local(usize),
    /// A package from a registry or from Git, with its entry in the manifest.
    Fetched {
        package: String,
        entry: Table,
        is_renamed: bool,
    },
}

impl Dependency {
    /// Whether the judge's compiler does not know it by the name that the code has for it.
    pub fn is_moved(&self) -> bool {
        !matches!(
            self,
            Self::Fetched {
                is_renamed: false,
                ..
            }
        )
    }
}

/// A package, with what has been switched on in it so far.
struct Node {
    package: Package,
    /// Features, and also `dep:name` and `name/feature`, as a manifest writes them.
    enabled: BTreeSet<String>,
}

pub fn of_file(source: &Path) -> Vec<Crate> {
    vec![Crate {
        source: source.to_owned(),
        ..Crate::default()
    }]
}

/// The binary, its own package's library, and then the libraries of the other packages.
pub fn of_binary(binary: Binary) -> Result<Vec<Crate>, Diagnostic> {
    let required = strings(binary.target.settings.get("required-features"));
    let enabled = required.chain(["default"]).map(str::to_owned).collect();
    let package = binary.package;
    let mut nodes = vec![Node { package, enabled }];
    while spread_features(&mut nodes)? {}
    let mut main = describe(&nodes[0], &nodes)?;
    main.source = binary.target.source;
    let own_edition = binary
        .target
        .settings
        .get("edition")
        .and_then(Value::as_str);
    main.edition = own_edition.map(str::to_owned).or(main.edition);
    if nodes[0].package.library().is_some() {
        main.dependencies
            .insert(main.name.clone(), Dependency::Local(1));
    }
    let mut crates = vec![main];
    for node in &nodes {
        let mut library = describe(node, &nodes)?;
        library.obstacle = library.obstacle.or_else(|| library_obstacle(&node.package));
        while crates[1..].iter().any(|other| other.name == library.name) {
            library.name.push('_');
        }
        crates.push(library);
    }
    Ok(crates)
}

/// Switches on what the enabled features ask for, as Cargo does. Returns whether anything was new.
fn spread_features(nodes: &mut Vec<Node>) -> Result<bool, Diagnostic> {
    let count = |nodes: &[Node]| {
        nodes
            .iter()
            .map(|node| 1 + node.enabled.len())
            .sum::<usize>()
    };
    let before = count(nodes);
    for index in 0..nodes.len() {
        let Node { package, enabled } = &mut nodes[index];
        for feature in enabled.clone() {
            let implied = strings(lookup(&package.manifest, &["features", &feature]));
            enabled.extend(implied.map(str::to_owned));
            // `name/feature` enables an optional dependency, and `name?/feature` does not.
            if let Some((name, _)) = feature.split_once('/')
                && lookup(&package.manifest, &["dependencies", name, "optional"])
                    == Some(&true.into())
            {
                enabled.insert(name.to_owned());
            }
        }
        for (_, entry) in active_dependencies(&nodes[index], &nodes[0].package)? {
            let Some(folder) = folder_of(&entry) else {
                continue;
            };
            if position(nodes, folder).is_none() {
                let no_package =
                    || Diagnostic::new("this has no [package]").path(folder.join(MANIFEST));
                let package = Package::read(folder)?.ok_or_else(no_package)?;
                let enabled = BTreeSet::new();
                nodes.push(Node { package, enabled });
            }
            let mut switches = ["default-features", "default_features"].iter();
            let has_default = switches.all(|key| entry.get(*key) != Some(&false.into()));
            let features = strings(entry.get("features")).chain(has_default.then_some("default"));
            if let Some(index) = position(nodes, folder) {
                nodes[index].enabled.extend(features.map(str::to_owned));
            }
        }
    }
    Ok(count(nodes) > before)
}

/// The key and the entry of each dependency that is built. An entry has the features that the
/// package's own features add, and the path that a `[patch]` of `top` gives it.
fn active_dependencies(node: &Node, top: &Package) -> Result<Vec<(String, Table)>, Diagnostic> {
    let mut active = Vec::new();
    for (key, entry) in declared_dependencies(&node.package)? {
        let mut entry = entry
            .as_table()
            .cloned()
            .unwrap_or_else(|| Table::from_iter([("version".into(), entry.clone())]));
        let is_named = |name: &String| name.strip_prefix("dep:").unwrap_or(name) == key;
        if entry.remove("optional") == Some(true.into()) && !node.enabled.iter().any(is_named) {
            continue;
        }
        let pairs = node.enabled.iter().filter_map(|name| name.split_once('/'));
        let added = pairs.filter(|(name, _)| name.trim_end_matches('?') == key);
        let features = strings(entry.get("features")).chain(added.map(|(_, feature)| feature));
        entry.insert("features".into(), Vec::from_iter(features).into());
        let package = package_name(key, &entry);
        let source = entry
            .get("git")
            .and_then(Value::as_str)
            .unwrap_or("crates-io");
        if let Some(patch) = lookup(&top.root_manifest, &["patch", source, package])
            && folder_of(&entry).is_none()
        {
            let mut patch = patch.clone();
            resolve_path(key, &mut patch, &top.root)?;
            entry.extend(patch.as_table().cloned().unwrap_or_default());
        }
        active.push((key.clone(), entry));
    }
    Ok(active)
}

fn declared_dependencies(package: &Package) -> Result<Vec<(&String, &Value)>, Diagnostic> {
    fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
        table.and_then(Value::as_table).into_iter().flatten()
    }
    let mut declared = Vec::from_iter(entries(package.manifest.get("dependencies")));
    for (_, platform) in entries(package.manifest.get("target")) {
        for (key, entry) in entries(platform.get("dependencies")) {
            // Whether its features count would depend on the judge's platform.
            if entry.get("path").is_some() {
                let message = format!(
                    "`{key}` cannot be inlined, as it is a dependency on some platforms only"
                );
                let error = Diagnostic::new(message).path(package.folder.join(MANIFEST));
                return Err(error.help("move it to [dependencies]"));
            }
            declared.push((key, entry));
        }
    }
    Ok(declared)
}

fn folder_of(entry: &Table) -> Option<&Path> {
    entry.get("path")?.as_str().map(Path::new)
}

fn package_name<'a>(key: &'a str, entry: &'a Table) -> &'a str {
    entry.get("package").and_then(Value::as_str).unwrap_or(key)
}

fn position(nodes: &[Node], folder: &Path) -> Option<usize> {
    nodes.iter().position(|node| node.package.folder == folder)
}

/// A package's name as code writes it.
pub fn identifier(name: &str) -> String {
    name.replace('-', "_")
}

fn library_name(package: &Package) -> String {
    identifier(package.text(&["lib", "name"]).unwrap_or(package.name()))
}

/// The library of `node`. The library of `nodes[i]` becomes the crate `i + 1`.
fn describe(node: &Node, nodes: &[Node]) -> Result<Crate, Diagnostic> {
    let (package, mut dependencies) = (&node.package, BTreeMap::new());
    for (key, mut entry) in active_dependencies(node, &nodes[0].package)? {
        let package = package_name(&key, &entry).to_owned();
        let is_renamed = entry.remove("package").is_some() && package != key;
        match folder_of(&entry).and_then(|folder| position(nodes, folder)) {
            Some(index) => {
                let name = if is_renamed {
                    identifier(&key)
                } else {
                    library_name(&nodes[index].package)
                };
                dependencies.insert(name, Dependency::Local(index + 1));
            }
            None => {
                let fetched = Dependency::Fetched {
                    package,
                    entry,
                    is_renamed,
                };
                // Its manifest is not at hand, but a package such as `a-rs` often calls its library `a`.
                if let Some(short) = key.strip_suffix("-rs").filter(|_| !is_renamed) {
                    dependencies
                        .entry(identifier(short))
                        .or_insert(fetched.clone());
                }
                dependencies.insert(identifier(&key), fetched);
            }
        }
    }
    let obstacle = package.build_script().map(|script| {
        let error = Diagnostic::new("a bundle cannot run this build script").path(script);
        error.help("move what it does into the sources, or set `build = false` under [package]")
    });
    Ok(Crate {
        name: library_name(package),
        source: package
            .library()
            .unwrap_or(package.folder.join("src/lib.rs")),
        edition: Some(edition(package).to_owned()),
        features: node.enabled.clone(),
        dependencies,
        obstacle,
    })
}

fn edition(package: &Package) -> &str {
    package.text(&["package", "edition"]).unwrap_or("2015")
}

fn library_obstacle(package: &Package) -> Option<Diagnostic> {
    let is_on = |key| lookup(&package.manifest, &["lib", key]) == Some(&true.into());
    let (why, help) = if is_on("proc-macro") || is_on("proc_macro") {
        (
            "it is a procedural macro",
            "write out the code that it makes, or use `macro_rules!`",
        )
    } else if edition(package) == "2015" {
        (
            "paths mean something else in its edition, 2015",
            r#"set edition = "2021" under [package]"#,
        )
    } else {
        return None;
    };
    let error = Diagnostic::new(format!("`{}` cannot be inlined, as {why}", package.name()));
    Some(error.path(package.folder.join(MANIFEST)).help(help))
}
