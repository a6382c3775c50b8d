//! Tells what kind of program a file or a folder is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::{file_type, walk};
use crate::build::{is_ignored, is_library};
use crate::exec::RealPath;
use crate::model::{Code, Diagnostic, Language, Languages, Packaging, Source, text};

/// How many of a folder's entries are looked at to tell its language.
const MAX_ENTRIES: usize = 5000;
/// `solution.md` and the like describe a program, and are not programs themselves.
const DOCUMENTS: &[&str] = &["md", "txt", "pdf", "tex", "html", "rst"];

/// Languages that judges have, and that are not built in. A source in one of them is still a
/// program: only its language's definition in `grader.toml` is missing.
const OTHER_LANGUAGES: &[(&str, &[&str])] = &[
    ("ada", &["adb"]),
    ("clojure", &["clj"]),
    ("cobol", &["cob"]),
    ("dart", &["dart"]),
    ("erlang", &["erl"]),
    ("fortran", &["f90"]),
    ("fsharp", &["fs"]),
    ("haskell", &["hs"]),
    ("julia", &["jl"]),
    ("lisp", &["lisp", "cl"]),
    ("lua", &["lua"]),
    ("nim", &["nim"]),
    ("objectivec", &["m"]),
    ("ocaml", &["ml"]),
    ("pascal", &["pas", "dpr"]),
    ("prolog", &["pl"]),
    ("php", &["php"]),
    ("python2", &["py2"]),
    ("r", &["r", "R"]),
    ("ruby", &["rb"]),
    ("scala", &["scala", "sc"]),
    ("swift", &["swift"]),
    ("typescript", &["ts"]),
    ("zig", &["zig"]),
];

#[derive(Clone, Copy)]
pub struct ProgramDetector<'a> {
    pub languages: &'a Languages,
    pub include_dirs: &'a [PathBuf],
    /// Crates under this folder are the project's own.
    pub workspace: Option<&'a Path>,
    /// The language of every source, whatever its extension.
    pub forced: Option<&'a Language>,
}

impl<'a> ProgramDetector<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        Self {
            languages,
            include_dirs: &[],
            workspace: None,
            forced: None,
        }
    }

    pub fn identify(&self, path: &Path) -> Source {
        self.identify_as(path, path)
    }

    /// Like `identify`, for a program that the user knows by the path `shown`.
    pub fn identify_as(&self, path: &Path, shown: &Path) -> Source {
        let source = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => self.identify_folder(path),
            Ok(metadata) if metadata.is_file() => self.identify_file(path, &metadata),
            Ok(_) => Err("is not a regular file".to_owned()),
            Err(cause) => Err(format!("cannot be read: {}", text::reason(&cause))),
        };
        source.unwrap_or_else(|why| {
            let name = text::name(shown.file_name().unwrap_or(shown.as_os_str()));
            Source::Invalid(path.to_owned(), format!("{name} {why}"))
        })
    }

    pub fn is_program(&self, path: &Path) -> bool {
        !matches!(self.identify(path), Source::Invalid(..))
    }

    /// The programs in `folder` that are called `stem`, with any extension or none.
    /// If there is a source, an executable of the same name is taken to be built from it.
    pub fn named(&self, folder: &Path, stem: &str) -> Vec<Source> {
        let is_named = |path: &&PathBuf| {
            let extension = path.extension().unwrap_or_default();
            path.file_stem() == Some(stem.as_ref())
                && !DOCUMENTS.iter().any(|own| extension == *own)
        };
        let paths = walk::children(folder);
        let paths = paths.iter().filter(is_named);
        let mut found: Vec<Source> = paths.map(|path| self.identify(path)).collect();
        let rank = |source: &Source| match source {
            Source::Invalid(..) | Source::Refused { .. } => 2,
            Source::Executable(_) => 1,
            _ => 0,
        };
        let best = found.iter().map(rank).min();
        found.retain(|source| Some(rank(source)) == best);
        found.sort();
        found
    }

    fn identify_folder(&self, path: &Path) -> Result<Source, String> {
        if let Some(Ok(workspace)) = self.workspace.map(Path::real_path)
            && path
                .real_path()
                .is_ok_and(|real| real.starts_with(workspace))
            && path.join("Cargo.toml").is_file()
        {
            return Ok(Source::Crate(path.to_owned()));
        }
        match &self.languages_of_folder(path)[..] {
            [] => Err("is not a program: it holds no source of a known language".to_owned()),
            [only] => Ok(self.code(path, only)),
            several => {
                let (name, languages) = (text::file_name(path), several.join(" and "));
                let why = format!("{name} mixes {languages}, so its language is unclear");
                let fix = "rename the file that starts the program to main, or use --language; if it holds several submissions, name each of them";
                let path = path.to_owned();
                Ok(Source::Refused { path, why, fix })
            }
        }
    }

    fn identify_file(&self, path: &Path, metadata: &fs::Metadata) -> Result<Source, String> {
        let forced = self.forced.map(|language| language.name.as_str());
        let is_executable = || file_type::is_executable(path, metadata);
        // A script in a language that is not defined may still be able to start itself.
        if let Some(language) = forced.or_else(|| self.language_of_file(path))
            && !file_type::is_compiled(path)
            && (self.languages.named(language).is_some() || !is_executable())
        {
            Ok(self.code(path, language))
        } else if is_executable() {
            Ok(Source::Executable(path.to_owned()))
        } else {
            let why = "is not a program: its extension belongs to no known language (see --language), and it is not an executable (a script needs a #! line and `chmod +x`)";
            Err(why.to_owned())
        }
    }

    pub fn code(&self, path: &Path, language: &str) -> Source {
        Source::Code(Code {
            path: path.to_owned(),
            language: language.to_owned(),
            include_dirs: self.include_dirs.to_vec(),
            packaging: Packaging::default(),
        })
    }

    /// The extension decides. If several languages share it, a `#!` line may choose among them.
    fn language_of_file(&self, file: &Path) -> Option<&str> {
        let Some(default) = self.languages.for_file(file) else {
            let extension = file.extension()?.to_str()?;
            let mut others = OTHER_LANGUAGES.iter();
            return Some(others.find(|(_, own)| own.contains(&extension))?.0);
        };
        let line = file_type::first_line(file).filter(|line| line.starts_with("#!"));
        let line = line.unwrap_or_default();
        let is_named = |other: &&Language| other.is_source(file) && line.contains(&other.name);
        let language = self.languages.0.iter().find(is_named).unwrap_or(default);
        match language.name.as_str() {
            "python" if line.contains("python2") => Some("python2"),
            name => Some(name),
        }
    }

    /// The language that a folder is most likely written in, or several if they are equally likely.
    fn languages_of_folder(&self, folder: &Path) -> Vec<&str> {
        let has_manifest = |language: &&Language| {
            let manifest = language.manifest.as_ref();
            manifest.is_some_and(|name| folder.join(name).is_file())
        };
        let by_manifest = || self.languages.0.iter().find(has_manifest);
        if let Some(language) = self.forced.or_else(by_manifest) {
            return vec![&language.name];
        }
        let is_part = |entry: &DirEntry| {
            let (path, name) = (entry.path(), Path::new(entry.file_name()));
            !walk::is_junk(path) && !is_ignored(path) && !is_library(name)
        };
        // For each language: the depth of its topmost file called main, and its number of files.
        let mut counts: BTreeMap<&str, (Option<Reverse<usize>>, usize)> = BTreeMap::new();
        let entries = WalkDir::new(folder).min_depth(1).into_iter();
        for entry in entries.filter_entry(is_part).take(MAX_ENTRIES).flatten() {
            if let Some(language) = self.language_of_file(entry.path()) {
                let (main_depth, files) = counts.entry(language).or_default();
                let stem = entry.path().file_stem().unwrap_or_default();
                if stem.eq_ignore_ascii_case("main") {
                    *main_depth = Some(Reverse(entry.depth())).max(*main_depth);
                }
                *files += 1;
            }
        }
        // The number of files decides only if none is called main.
        let rank = |&(main, files): &(Option<_>, usize)| (main, main.map_or(files, |_| 0));
        let best = counts.values().map(rank).max();
        counts.retain(|_, count| Some(rank(count)) == best);
        counts.into_keys().collect()
    }
}

/// Turns a source that is invalid or refused into an error.
pub fn require_program(source: Source) -> Result<Source, Diagnostic> {
    match source {
        Source::Invalid(path, why) => match path.metadata() {
            Ok(_) => Err(Diagnostic::new(why).path(path)),
            Err(cause) => Err(Diagnostic::unreadable(path, &cause)),
        },
        Source::Refused { path, why, fix } => Err(Diagnostic::new(why).path(path).help(fix)),
        source => Ok(source),
    }
}
