//! Gathers a program's files: those in its folder, and those that they import. This file decides
//! which of the user's files a program may have.

mod folder;
mod node_packages;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use super::imports::{imported_names, possible_paths};
use super::include_dirs::{include_dirs, pointed_to, read_in_place};
use super::main_file;
use super::options::{Options, Role};
use super::stage::{INCLUDE, SOURCES, Stage};
use crate::exec::{HiddenPaths, RealPath, folders};
use crate::model::{Code, Diagnostic, Driver, Language, Packaging, Scope, Size, Trust, text};
use crate::support::text_file;

const MAX_FILES: usize = 2000;
const MAX_TOTAL_SIZE: Size = Size::mib(64);

/// Where a file of the program lies among the user's files.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Origin {
    path: PathBuf,
    /// The include folder in which the file was found, if it was found in one.
    library: Option<PathBuf>,
}

impl Origin {
    fn local(path: PathBuf) -> Self {
        let library = None;
        Self { path, library }
    }

    /// Where letter case does not matter, as on Windows and macOS, the word `main` finds `Main.java`.
    /// Under two names, the file would be copied twice to one place.
    fn spelt_as_on_disk(mut self) -> Self {
        let name = self.path.file_name().unwrap_or_default();
        let is_alike = |entry: &PathBuf| {
            entry
                .file_name()
                .is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let alike =
            Vec::from_iter(folders::entries(&self.path.with_file_name("")).filter(is_alike));
        if let [only] = &alike[..] {
            self.path.clone_from(only);
        }
        self
    }
}

struct Gatherer<'a> {
    language: &'a Language,
    hidden_paths: &'a HiddenPaths,
    packaging: &'a Packaging,
    scope: &'a Scope,
    trust: Trust,
    /// The program is a solution as someone sent it, so its folder may hold much else.
    is_untidy: bool,
    /// The real path of the program, which is a file or a folder. For a part, it is the whole folder.
    program: PathBuf,
    /// The real path of the program's folder.
    home: PathBuf,
    /// The real paths of the folders that are searched for libraries.
    include_dirs: Vec<PathBuf>,
    /// Those of them that `include_dirs` names, which any program may use.
    lent_dirs: Vec<PathBuf>,
    files: BTreeMap<Origin, Vec<u8>>,
    /// The sources and headers among `files`, in the order in which they were found.
    code_files: Vec<Origin>,
    /// The other files of an untidy folder, which wait until the code is in. Each has its real path.
    extras: Vec<(PathBuf, PathBuf)>,
    total_bytes: u64,
    /// The result so far. Its paths in the copy are filled in last.
    stage: Stage,
}

/// Reads all the files of `code`.
pub fn stage(
    code: &Code,
    language: &Language,
    role: Role,
    options: &Options,
) -> Result<Stage, Diagnostic> {
    let gather = || -> Result<Stage, String> {
        let real = |path: &Path| path.real_path().map_err(|cause| unreadable(path, &cause));
        let program = real(code.scope.whole.as_ref().unwrap_or(&code.path))?;
        // A link to a source keeps its own name, and the files beside the link.
        let home = match code.path.parent() {
            Some(parent) if !program.is_dir() => real(parent)?,
            _ => program.clone(),
        };
        let trust = options.trust_of(role);
        let in_place = read_in_place(language, options);
        let mut folders = include_dirs(code, language, trust);
        folders.retain(|folder| code.include_dirs.contains(folder) || !in_place.contains(folder));
        let all_real =
            |folders: &[PathBuf]| folders.iter().flat_map(|folder| real(folder)).collect();
        let mut gatherer = Gatherer {
            language,
            hidden_paths: options.hidden_paths,
            packaging: &code.packaging,
            scope: &code.scope,
            trust,
            is_untidy: role == Role::Solution && code.packaging.root.is_none(),
            extras: Vec::new(),
            program,
            home,
            include_dirs: all_real(&folders),
            lent_dirs: all_real(&code.include_dirs),
            files: BTreeMap::new(),
            code_files: Vec::new(),
            total_bytes: 0,
            stage: Stage::default(),
        };
        gatherer.add_sources(&code.path)?;
        if let Some(driver) = &code.driver {
            gatherer.add_driver(driver, options)?;
        }
        gatherer.follow_imports()?;
        gatherer.add_node_packages()?;
        gatherer.add_extras()?;
        let mut stage = gatherer.into_stage();
        main_file::choose(code, language, &mut stage);
        Ok(stage)
    };
    let help = "make its files readable, and remove those that are not part of the program";
    gather().map_err(|why| Diagnostic::new(why).path(&code.path).help(help))
}

impl Gatherer<'_> {
    /// Reads those of the driver's files that are not for other languages, and adds the libraries
    /// that they import.
    fn add_driver(&mut self, driver: &Driver, options: &Options) -> Result<(), String> {
        let sources = Vec::from_iter(driver.sources(self.language));
        for (name, path) in &driver.files {
            let is_code = sources.contains(&name) || self.language.is_header(name);
            let is_header = options.languages.0.iter().any(|own| own.is_header(name));
            if !is_code && (is_header || options.languages.for_file(name).is_some()) {
                continue;
            }
            let real = path.real_path().map_err(|cause| unreadable(path, &cause))?;
            if self.hidden_paths.forbids(&real, &real) {
                continue;
            }
            let mut content = self.read(path, &real)?;
            if is_code {
                content = text_file::clean(&content);
                let names = imported_names(&content, &self.language.imports);
                for path in names
                    .iter()
                    .flat_map(|name| possible_paths(name, self.language))
                {
                    let mut found = self.resolve(&path, &Origin::local(self.home.join(name)));
                    found.retain(|origin| {
                        origin.library.is_some() && !self.files.contains_key(origin)
                    });
                    for origin in found {
                        self.add_file(origin.clone(), &origin.path, true)?;
                    }
                }
            }
            self.stage.driver_files.insert(name.clone(), content);
        }
        Ok(())
    }

    /// The real path of `path`, if it is a regular file that the program may have. Test data and
    /// the files of other programs are not allowed.
    fn allowed_file(&self, path: &Path) -> Option<PathBuf> {
        let real = path.real_path().ok()?;
        let (packaging, hidden) = (self.packaging, self.hidden_paths);
        let is_inside = |folder: &PathBuf| real.starts_with(folder);
        let is_allowed = if packaging.linked.iter().any(is_inside) {
            !hidden.forbids(&real, &real)
        } else if let Some(root) = &packaging.root {
            // The jury's programs may share files.
            is_inside(root) && !hidden.forbids(&real, &real)
        } else if self.scope.whole.is_some() && is_inside(&self.program) {
            // The other parts of the folder are programs too, but the same student's.
            !hidden.forbids(&real, &real)
        } else {
            let is_in_reach = match self.trust {
                Trust::Own => !hidden.is_beside_other_solution(&real, &self.program),
                Trust::Untrusted => {
                    is_inside(&self.program) || packaging.overlay.iter().any(is_inside)
                }
            };
            (is_in_reach || self.lent_dirs.iter().any(is_inside))
                && !hidden.forbids(&real, &self.program)
        };
        (is_allowed && real.is_file()).then_some(real)
    }

    /// Reads the file `real`, which messages call `path`, if the program has room for it.
    fn read(&mut self, path: &Path, real: &Path) -> Result<Vec<u8>, String> {
        let mut content = Vec::new();
        let room = MAX_TOTAL_SIZE.0 - self.total_bytes;
        File::open(real)
            .and_then(|file| file.take(room + 1).read_to_end(&mut content))
            .map_err(|cause| unreadable(path, &cause))?;
        self.total_bytes += content.len() as u64;
        if self.total_bytes > MAX_TOTAL_SIZE.0 || self.files.len() >= MAX_FILES {
            return Err(too_large());
        }
        Ok(content)
    }

    /// Reads the file `real`, and adds it as `origin`.
    fn add_file(&mut self, origin: Origin, real: &Path, is_code: bool) -> Result<(), String> {
        let mut content = self.read(&origin.path, real)?;
        if is_code {
            content = text_file::clean(&content);
            self.code_files.push(origin.clone());
        }
        for (name, value) in &self.packaging.constants {
            if let Ok(text) = str::from_utf8(&content) {
                content = text.replace(name, value).into();
            }
        }
        self.files.insert(origin, content);
        Ok(())
    }

    /// Adds the files that the code imports, the files that those import, and so on.
    fn follow_imports(&mut self) -> Result<(), String> {
        let mut pending = self.code_files.clone();
        while let Some(importer) = pending.pop() {
            for name in imported_names(&self.files[&importer], &self.language.imports) {
                if self.add_made_header(&name, &importer) {
                    continue;
                }
                let paths = possible_paths(&name, self.language);
                // The driver brings these itself.
                if paths
                    .iter()
                    .any(|path| self.stage.driver_files.contains_key(path))
                    && !self.program.is_dir()
                {
                    continue;
                }
                let found =
                    Vec::from_iter(paths.iter().flat_map(|path| self.resolve(path, &importer)));
                if found.is_empty() {
                    self.note_unresolved(name, paths, &importer);
                }
                for origin in found.into_iter().filter(|origin| *origin != importer) {
                    self.note_import(&importer, &origin);
                    if !self.files.contains_key(&origin) {
                        self.add_file(origin.clone(), &origin.path, true)?;
                        pending.push(origin);
                    }
                }
            }
        }
        Ok(())
    }

    fn note_import(&mut self, importer: &Origin, imported: &Origin) {
        let [from, to] = [importer, imported].map(|own| own.path.strip_prefix(&self.home));
        self.stage.imported.extend(to.clone().map(Path::to_owned));
        if let (Ok(from), Ok(to)) = (from, to) {
            self.stage
                .imports
                .entry(from.to_owned())
                .or_default()
                .insert(to.to_owned());
        }
    }

    /// Adds the header that `name` stands for, if it is one that the package makes.
    fn add_made_header(&mut self, name: &str, importer: &Origin) -> bool {
        let path = normalize(&importer.path.with_file_name(name));
        let mut made = self.packaging.made_headers.iter();
        let Some((_, text)) = made.find(|(own, _)| *own == path) else {
            return false;
        };
        self.files.insert(Origin::local(path), text.clone().into());
        true
    }

    /// Records an import whose file exists but is kept from the program, so that a failure can be
    /// explained later. `paths` are the possible paths of `name`.
    fn note_unresolved(&mut self, name: String, mut paths: Vec<PathBuf>, importer: &Origin) {
        if self.trust == Trust::Untrusted {
            paths.push(PathBuf::from(&name));
            let is_foreign =
                |place: &PathBuf| place.is_file() && self.allowed_file(place).is_none();
            paths.retain(|path| {
                let places = [importer.path.with_file_name(path), self.home.join(path)];
                path.extension().is_some() && places.iter().any(is_foreign)
            });
            // The same code builds when it is trusted, so its failure is not the student's fault.
            let folders = pointed_to(self.language);
            if folders.iter().any(|folder| is_foreign(&folder.join(&name))) {
                paths.push(PathBuf::from(&name));
            }
            self.stage.foreign_imports.extend(paths);
        }
        let beside = Origin {
            path: normalize(&importer.path.with_file_name(&name)),
            library: importer.library.clone(),
        };
        if name.contains('.') && beside.path.is_file() && !self.files.contains_key(&beside) {
            self.stage.withheld.insert(name);
        }
    }

    /// The allowed files that the compiler may take for the relative path `name`.
    fn resolve(&self, name: &Path, importer: &Origin) -> Vec<Origin> {
        let find_in = |folder: &Path, library: Option<&PathBuf>| {
            let (path, library) = (normalize(&folder.join(name)), library.cloned());
            let origin = Origin { path, library };
            self.may_import(&origin).then(|| origin.spelt_as_on_disk())
        };
        let library = importer.library.as_ref();
        let found = [
            find_in(&importer.path.with_file_name(""), library),
            // Rust keeps the modules of `a.rs` in `a/`.
            find_in(&importer.path.with_extension(""), library),
            find_in(&self.home, None),
            self.include_dirs
                .iter()
                .find_map(|folder| find_in(folder, Some(folder))),
        ];
        found.into_iter().flatten().collect()
    }

    /// A header may lie anywhere, and so may a source of the user's own. Any other source must lie
    /// in the program's folder, in its package, or in an include folder.
    fn may_import(&self, origin: &Origin) -> bool {
        let Some(real) = self.allowed_file(&origin.path) else {
            return false;
        };
        let (is_header, is_source) = (
            self.language.is_header(&real),
            self.language.is_source(&real),
        );
        let is_inside = |folder: &PathBuf| real.starts_with(folder);
        if let Some(library) = &origin.library {
            let is_bare_header = real.extension().is_none() && is_inside(library);
            return origin.path.starts_with(library) && (is_header || is_source || is_bare_header);
        }
        let is_in_reach = self.trust == Trust::Own
            || origin.path.starts_with(&self.home)
            || is_inside(&self.home)
            || self.packaging.root.is_some()
            || self.include_dirs.iter().any(is_inside);
        // A header may have no extension, as `atcoder/dsu` does. Directly beside the program, a
        // file with no extension is more likely a binary.
        let is_bare_header = real.extension().is_none()
            && !self.language.headers.is_empty()
            && is_inside(&self.home)
            && real.parent() != Some(&self.home);
        is_header || is_source && is_in_reach || is_bare_header
    }

    /// Gives each file its path in the copy.
    fn into_stage(self) -> Stage {
        // An include such as `../common.h` makes the copy start above the program's folder.
        let local = || self.files.keys().filter(|origin| origin.library.is_none());
        let holds_all = |folder: &&Path| local().all(|origin| origin.path.starts_with(folder));
        let top = self.home.ancestors().find(holds_all).unwrap_or(&self.home);
        let moved = |path: &Path, from: &Path, to: &str| {
            Path::new(to).join(path.strip_prefix(from).unwrap_or(Path::new("")))
        };
        let mut stage = self.stage;
        stage.home = moved(&self.home, top, SOURCES);
        for (origin, content) in self.files {
            let path = match &origin.library {
                Some(library) => moved(&origin.path, library, INCLUDE),
                None => moved(&origin.path, top, SOURCES),
            };
            if memchr::memchr(0, &content).is_some() && self.code_files.contains(&origin) {
                stage.code_with_nul.push(path.clone());
            }
            stage.copies.push(path.clone());
            stage.files.insert(path, content);
            stage.origins.push(origin.path);
        }
        stage
    }
}

fn too_large() -> String {
    format!("a program may have at most {MAX_FILES} files, with {MAX_TOTAL_SIZE} in all")
}

fn unreadable(path: &Path, cause: &io::Error) -> String {
    let name = text::file_name(path);
    format!("cannot read {name}: {}", text::reason(cause))
}

/// Resolves the `..` parts of `path` without looking at the file system.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = normal.pop(),
            part => normal.push(part),
        }
    }
    normal
}
