//! Gathers the files that one binary of a package is built from. A package's folder often holds a
//! whole contest, so only its code is taken, and the files that the code names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use super::binary::Binary;
use super::manifests::{self, without_root};
use super::package::{MANIFEST, Package, is_rust};
use crate::build::clutter::is_ignored;
use crate::build::gather::normalize;
use crate::build::imports::imported_names;
use crate::build::stage::{SOURCES, Stage};
use crate::exec::{HiddenPaths, RealPath};
use crate::model::{Diagnostic, Size, text};
use crate::support::text_file;

pub const LOCK_FILE: &str = "Cargo.lock";
const MAX_TOTAL_SIZE: Size = Size::mib(64);
/// The folders of a package that hold other binaries, or test data.
const OTHER_FOLDERS: &[&str] = &[
    "src/bin",
    "examples",
    "benches",
    "test",
    "tests",
    "testdata",
    "testcases",
];

pub struct Files {
    /// Each file lies under `SOURCES` by its whole path, so relative paths between files hold.
    pub stage: Stage,
    /// A hash of all that decides which crates must be fetched.
    pub requirements: blake3::Hash,
}

struct Gatherer<'a> {
    packages: Vec<&'a Package>,
    hidden_paths: &'a HiddenPaths,
    /// The real path of the program, which is a file or a folder.
    program: PathBuf,
    /// The files still to be added, each with the folder of its package.
    pending: Vec<(PathBuf, &'a Path)>,
    total_bytes: u64,
    stage: Stage,
}

/// Reads the files of `binary`, which the user named as `program`.
pub fn gather(
    binary: &Binary,
    program: &Path,
    hidden_paths: &HiddenPaths,
) -> Result<Files, Diagnostic> {
    let top = &binary.package;
    let dependencies = manifests::local_dependencies(binary)?;
    let mut gatherer = Gatherer {
        packages: dependencies.iter().chain([top]).collect(),
        hidden_paths,
        program: program.real_path().unwrap_or(program.to_owned()),
        pending: vec![(binary.target.source.clone(), &top.folder)],
        total_bytes: 0,
        stage: Stage::default(),
    };
    for package in gatherer.packages.clone() {
        let files = unnamed_files(package, &binary.target.source).into_iter();
        gatherer
            .pending
            .extend(files.map(|file| (file, &*package.folder)));
    }
    while let Some((file, package)) = gatherer.pending.pop() {
        gatherer.add(file, package)?;
    }

    let mut stage = gatherer.stage;
    stage.home = in_copy(&top.folder);
    let mut requirements = blake3::Hasher::new();
    let mut add = |origin: PathBuf, folder: &Path, content: Vec<u8>| {
        let path = in_copy(&folder.join(origin.file_name().unwrap_or_default()));
        requirements.update(format!("{path:?} {}", blake3::hash(&content)).as_bytes());
        stage.files.insert(path, content);
        stage.origins.push(origin);
    };
    for package in &dependencies {
        let manifest = manifests::of_dependency(package).to_string();
        add(
            package.folder.join(MANIFEST),
            &package.folder,
            manifest.into(),
        );
    }
    let mut manifest = manifests::of_top(top)?;
    add(
        top.folder.join(MANIFEST),
        &top.folder,
        manifest.to_string().into(),
    );
    let lock_file = top.root.join(LOCK_FILE);
    if lock_file.exists() {
        let content =
            fs::read(&lock_file).map_err(|cause| Diagnostic::unreadable(&lock_file, &cause))?;
        add(lock_file, &top.folder, content);
    }
    // The binaries of a package need the same crates, so this is not part of `requirements`.
    manifests::add_binary(&mut manifest, binary);
    stage
        .files
        .insert(stage.home.join(MANIFEST), manifest.to_string().into());
    let requirements = requirements.finalize();
    Ok(Files {
        stage,
        requirements,
    })
}

/// The manifests and the folders of code that the build of `path` depends on, if that is a binary
/// of a package. Unlike the origins of a program, these are known even if it does not compile.
pub fn inputs(path: &Path) -> Vec<PathBuf> {
    let Ok(Some(binary)) = Binary::find(path) else {
        return Vec::new();
    };
    let dependencies = manifests::local_dependencies(&binary).unwrap_or_default();
    let mut paths = Vec::new();
    for package in dependencies.iter().chain([&binary.package]) {
        paths.extend([&package.folder, &package.root].map(|folder| folder.join(MANIFEST)));
        paths.extend(package.library().map(|file| file.with_file_name("")));
        paths.extend(package.build_script());
    }
    paths
}

fn in_copy(path: &Path) -> PathBuf {
    Path::new(SOURCES).join(without_root(path))
}

/// The files of `package` that a build may use although no code names them. A macro may declare
/// modules, and a build script may read any file. `main` is the source of the binary that is built.
fn unnamed_files(package: &Package, main: &Path) -> Vec<PathBuf> {
    let mut others =
        BTreeSet::from_iter(OTHER_FOLDERS.iter().map(|name| package.folder.join(name)));
    others.extend(package.binaries().into_iter().map(|target| target.source));
    let files_under = |top: &Path| {
        let is_part = |entry: &DirEntry| {
            let path = entry.path();
            let is_package = entry.file_type().is_dir() && path.join(MANIFEST).exists();
            entry.depth() == 0 || !(others.contains(path) || is_ignored(path) || is_package)
        };
        let entries = WalkDir::new(top)
            .into_iter()
            .filter_entry(is_part)
            .flatten();
        Vec::from_iter(
            entries
                .map(DirEntry::into_path)
                .filter(|path| path.is_file()),
        )
    };
    let mut roots = Vec::from_iter(package.library());
    if main.ends_with("main.rs") && main.starts_with(&package.folder) {
        roots.push(main.to_owned());
    }
    let mut files = Vec::from_iter(
        roots
            .iter()
            .filter_map(|root| root.parent())
            .flat_map(files_under),
    );
    files.retain(|file| is_rust(file));
    if let Some(script) = package.build_script() {
        files.extend(files_under(&package.folder));
        files.push(script);
    }
    files
}

impl<'a> Gatherer<'a> {
    /// Adds `file` of the package in the folder `package`, if the program may have it.
    fn add(&mut self, file: PathBuf, package: &'a Path) -> Result<(), Diagnostic> {
        let path = in_copy(&file);
        if self.stage.files.contains_key(&path) || file.ends_with(LOCK_FILE) {
            return Ok(());
        }
        let unreadable = |cause| Diagnostic::unreadable(&file, &cause);
        let real = file.real_path().map_err(unreadable)?;
        if !self.is_allowed(&real) {
            self.stage.withheld.insert(text::file_name(&file));
            return Ok(());
        }
        self.total_bytes += real.metadata().map_err(unreadable)?.len();
        if self.total_bytes > MAX_TOTAL_SIZE.0 {
            let message = format!("with this file, the package has more than {MAX_TOTAL_SIZE}");
            let help = "move large files that the build does not need out of the package";
            return Err(Diagnostic::new(message).path(file).help(help));
        }
        let mut content = fs::read(&real).map_err(unreadable)?;
        if is_rust(&file) {
            content = text_file::clean(&content);
            let named = named_files(&file, &content, package);
            self.pending.extend(named.map(|file| (file, package)));
        }
        self.stage.files.insert(path, content);
        self.stage.origins.push(file);
        Ok(())
    }

    /// Rust sources may lie anywhere. Other files must be in a package or its workspace, and must
    /// not be Cargo's own settings or other hidden files.
    fn is_allowed(&self, real: &Path) -> bool {
        if self.hidden_paths.forbids(real, &self.program) {
            return false;
        }
        let mut folders = self
            .packages
            .iter()
            .flat_map(|package| [&package.folder, &package.root]);
        let is_visible = |inner: &Path| {
            !inner
                .iter()
                .any(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let is_in_package = folders.any(|folder| real.strip_prefix(folder).is_ok_and(is_visible));
        if is_rust(real) {
            return is_in_package
                || !self
                    .hidden_paths
                    .is_beside_other_solution(real, &self.program);
        }
        let cargo_home =
            env::var_os("CARGO_HOME").and_then(|home| Path::new(&home).real_path().ok());
        is_in_package && !cargo_home.is_some_and(|home| real.starts_with(home))
    }
}

/// The existing files that the source `file` may mean by its modules and its string literals.
fn named_files(file: &Path, code: &[u8], package: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let (beside, inner) = (file.with_file_name(""), file.with_extension(""));
    let mut paths = Vec::new();
    let modules = imported_names(code, &["mod".to_owned()]);
    // An inline module makes its own modules lie one folder deeper.
    let mut folders = vec![beside.clone(), inner.clone()];
    folders.extend(
        modules
            .iter()
            .flat_map(|name| [beside.join(name), inner.join(name)]),
    );
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        for module in modules.iter().map(|name| folder.join(name)) {
            paths.extend([module.with_added_extension("rs"), module.join("mod.rs")]);
        }
    }
    let code = String::from_utf8_lossy(code);
    for text in code.split('"').filter(|text| !text.contains('\n')) {
        // After `env!("CARGO_MANIFEST_DIR")`, a path in the package starts with a slash.
        paths.extend([
            beside.join(text),
            package.join(text.trim_start_matches('/')),
        ]);
    }
    let paths = BTreeSet::from_iter(paths.iter().map(|path| normalize(path)));
    paths.into_iter().filter(|path| path.is_file())
}
