//! Gathers a program's files: those in its folder, and those that they import. This file decides
//! which of the user's files a program may have.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use super::clutter::{is_ignored, is_library};
use super::imports::{imported_names, possible_paths};
use super::include_dirs::{include_dirs, pointed_to, read_in_place};
use super::main_file;
use super::options::{Options, Role};
use super::stage::{INCLUDE, SOURCES, Stage};
use crate::exec::{HiddenPaths, RealPath, folders};
use crate::model::{Code, Diagnostic, Language, Packaging, Size, Trust, text};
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
    trust: Trust,
    /// The real path of the program, which is a file or a folder.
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
        let program = real(&code.path)?;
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
            trust,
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
        gatherer.follow_imports()?;
        Ok(gatherer.into_stage())
    };
    let help = "make its files readable, and remove those that are not part of the program";
    gather().map_err(|why| Diagnostic::new(why).path(&code.path).help(help))
}

impl Gatherer<'_> {
    /// Adds the program's own files, and then those that its package lays over them.
    fn add_sources(&mut self, given_path: &Path) -> Result<(), String> {
        let mut sources = Vec::new();
        if self.program.is_dir() {
            sources = self.add_folder(&self.home.clone())?;
            let is_template = |source: &PathBuf| {
                main_file::is_ide_template(&self.files[&Origin::local(self.home.join(source))])
            };
            if !sources.iter().all(is_template) {
                sources.retain(|source| !is_template(source));
            }
        } else {
            sources.extend(given_path.file_name().map(PathBuf::from));
            let origin = Origin::local(self.home.join(&sources[0]));
            self.add_file(origin, &self.program.clone(), true)?;
        }
        self.stage.main_candidates = match &self.packaging.entry {
            Some(entry) => vec![entry.clone()],
            None => main_file::candidates(&sources),
        };
        if let Some(overlay) = &self.packaging.overlay {
            let added = self.add_folder(overlay)?;
            sources.retain(|source| !added.contains(source));
            sources.extend(added);
        }
        self.stage.sources = sources;
        Ok(())
    }

    /// Adds the files under `folder` as if they lay in the program's folder. Returns the sources
    /// among them, relative to `folder`.
    fn add_folder(&mut self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        // The loader has checked the links in a folder that belongs to a package.
        let is_packaged =
            self.packaging.root.is_some() || self.packaging.overlay.as_deref() == Some(folder);
        let walk = WalkDir::new(folder)
            .follow_links(is_packaged && !self.packaging.linked.is_empty())
            .min_depth(1)
            .sort_by_file_name();
        let mut sources = Vec::new();
        for entry in walk
            .into_iter()
            .filter_entry(|entry| !is_ignored(entry.path()))
        {
            let entry = entry.map_err(|cause| unreadable(folder, &cause.into()))?;
            let path = entry.path();
            let relative = path.strip_prefix(folder).unwrap_or(path).to_owned();
            let Some(real) = self.allowed_file(path) else {
                let is_link = path.is_symlink() && !path.is_dir();
                if is_link && self.trust == Trust::Untrusted && !is_library(&relative) {
                    self.stage.foreign_links.insert(relative);
                }
                continue;
            };
            let is_source = self.language.is_source(path);
            let is_code = is_source || self.language.is_header(path);
            // A link to anything but code may lead to something huge, such as an interpreter.
            if real.starts_with(folder) || is_code || is_packaged {
                self.add_file(Origin::local(self.home.join(&relative)), &real, is_code)?;
                if is_source {
                    sources.push(relative);
                }
            }
        }
        Ok(sources)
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

    /// Reads the file `real`, and adds it as `origin`.
    fn add_file(&mut self, origin: Origin, real: &Path, is_code: bool) -> Result<(), String> {
        let mut content = Vec::new();
        let room = MAX_TOTAL_SIZE.0 - self.total_bytes;
        File::open(real)
            .and_then(|file| file.take(room + 1).read_to_end(&mut content))
            .map_err(|cause| unreadable(&origin.path, &cause))?;
        self.total_bytes += content.len() as u64;
        if self.total_bytes > MAX_TOTAL_SIZE.0 || self.files.len() >= MAX_FILES {
            return Err(format!(
                "a program may have at most {MAX_FILES} files, with {MAX_TOTAL_SIZE} in all"
            ));
        }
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
                let paths = possible_paths(&name, self.language);
                let found =
                    Vec::from_iter(paths.iter().flat_map(|path| self.resolve(path, &importer)));
                if found.is_empty() {
                    self.note_unresolved(name, paths, &importer);
                }
                for origin in found.into_iter().filter(|origin| *origin != importer) {
                    let relative = origin.path.strip_prefix(&self.home);
                    self.stage.imported.extend(relative.map(Path::to_owned));
                    if !self.files.contains_key(&origin) {
                        self.add_file(origin.clone(), &origin.path, true)?;
                        pending.push(origin);
                    }
                }
            }
        }
        Ok(())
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
