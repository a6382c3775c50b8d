//! Tells what kind of program a file or a folder is.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{file_type, walk};
use crate::build::{is_ignored, is_library};
use crate::model::{Code, Diagnostic, Language, Languages, Packaging, Source, text};

/// Files of a folder that are looked at for its language.
const MAX_SEEN: usize = 5000;
/// `solution.md` and the like are about a program, and are not one.
const DOCUMENTS: &[&str] = &["md", "txt", "pdf", "tex", "html", "rst"];

/// Languages that judges have, and that are not built in. A source in one is no
/// stray file: it lacks a definition in `grader.toml`.
const OTHERS: &[(&str, &[&str])] = &[
    ("ada", &["adb"]),
    ("clojure", &["clj"]),
    ("cobol", &["cob"]),
    ("csharp", &["cs"]),
    ("dart", &["dart"]),
    ("erlang", &["erl"]),
    ("fortran", &["f90"]),
    ("fsharp", &["fs"]),
    ("haskell", &["hs"]),
    ("julia", &["jl"]),
    ("kotlin", &["kt"]),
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
    /// The language of every source, whatever its name.
    pub forced: Option<&'a Language>,
}

impl ProgramDetector<'_> {
    pub fn identify(&self, path: &Path) -> Source {
        self.identify_as(path, path)
    }

    /// For what the user knows by another path.
    pub fn identify_as(&self, path: &Path, known: &Path) -> Source {
        self.kind(path).unwrap_or_else(|why| {
            let name = text::name(known.file_name().unwrap_or(known.as_os_str()));
            Source::Invalid(path.to_owned(), format!("{name} {why}"))
        })
    }

    /// The programs in `folder` that are called `stem`, with any extension or none.
    /// A source outranks the executable that was made of it.
    pub fn named(&self, folder: &Path, stem: &str) -> Vec<Source> {
        let is_named = |path: &PathBuf| {
            let is_document = DOCUMENTS
                .iter()
                .any(|own| path.extension().is_some_and(|extension| extension == *own));
            path.file_stem().is_some_and(|own| own == stem) && !walk::is_junk(path) && !is_document
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let mut found: Vec<Source> = entries
            .map(|entry| entry.path())
            .filter(is_named)
            .map(|path| self.identify(&path))
            .collect();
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

    fn kind(&self, path: &Path) -> Result<Source, String> {
        let metadata = fs::metadata(path)
            .map_err(|cause| format!("cannot be read: {}", text::reason(&cause)))?;
        let language = if metadata.is_dir() {
            let real = |path: &Path| path.canonicalize().ok();
            let is_own = self
                .workspace
                .and_then(real)
                .zip(real(path))
                .is_some_and(|(workspace, real)| real.starts_with(workspace));
            if is_own && path.join("Cargo.toml").is_file() {
                return Ok(Source::Crate(path.to_owned()));
            }
            match self.of_folder(path)[..] {
                [only] => only,
                [] => {
                    return Err("is no program: it holds no source of a known language".to_owned());
                }
                ref several => {
                    return Ok(Source::Refused {
                        path: path.to_owned(),
                        why: format!(
                            "{} mixes {}, and neither is more likely the program",
                            text::name(path.file_name().unwrap_or_default()),
                            several.join(" and ")
                        ),
                        fix: "name the file that starts it main, or use --language; if it holds several submissions, name each of them",
                    });
                }
            }
        } else if !metadata.is_file() {
            return Err("is not a regular file".to_owned());
        } else {
            match self
                .forced
                .map(|language| language.name.as_str())
                .or_else(|| self.of_file(path))
            {
                // A script in a language that we lack can still start itself.
                Some(language)
                    if !file_type::is_compiled(path)
                        && (self.languages.named(language).is_some()
                            || !file_type::is_executable(path, &metadata)) =>
                {
                    language
                }
                _ if file_type::is_executable(path, &metadata) => {
                    return Ok(Source::Executable(path.to_owned()));
                }
                _ => {
                    return Err("is no program: its extension is of no known language (see --language), and it is not an executable (a script needs a #! line and `chmod +x`)".to_owned());
                }
            }
        };
        Ok(self.code(path, language))
    }

    pub fn code(&self, path: &Path, language: &str) -> Source {
        Source::Code(Code {
            path: path.to_owned(),
            language: language.to_owned(),
            include_dirs: self.include_dirs.to_vec(),
            packaging: Packaging::default(),
        })
    }

    /// Among the languages of one extension, a `#!` line may choose.
    fn of_file(&self, file: &Path) -> Option<&str> {
        let Some(usual) = self.languages.for_file(file) else {
            let extension = file.extension()?;
            return OTHERS
                .iter()
                .find(|(_, own)| own.iter().any(|own| extension == *own))
                .map(|(name, _)| *name);
        };
        let line = file_type::first_line(file)
            .filter(|line| line.starts_with("#!"))
            .unwrap_or_default();
        let is_named = |other: &&Language| other.is_source(file) && line.contains(&other.name);
        match self
            .languages
            .0
            .iter()
            .find(is_named)
            .unwrap_or(usual)
            .name
            .as_str()
        {
            "python" if line.contains("python2") => Some("python2"),
            name => Some(name),
        }
    }

    /// The languages in which the folder is most likely written.
    fn of_folder(&self, folder: &Path) -> Vec<&str> {
        let has_manifest = |language: &&Language| {
            language
                .manifest
                .as_ref()
                .is_some_and(|name| folder.join(name).is_file())
        };
        if let Some(language) = self
            .forced
            .or_else(|| self.languages.0.iter().find(has_manifest))
        {
            return vec![&language.name];
        }
        // For each language: how near the top it has a file called main, and how many files it has.
        let mut claims: BTreeMap<&str, (Option<Reverse<usize>>, usize)> = BTreeMap::new();
        let walk = WalkDir::new(folder).min_depth(1).into_iter();
        for entry in walk
            .filter_entry(|entry| {
                !walk::is_junk(entry.path())
                    && !is_ignored(entry.path())
                    && !is_library(Path::new(entry.file_name()))
            })
            .take(MAX_SEEN)
            .flatten()
        {
            if let Some(language) = self.of_file(entry.path()) {
                let claim = claims.entry(language).or_default();
                let is_main = entry
                    .path()
                    .file_stem()
                    .is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
                claim.0 = claim.0.max(is_main.then_some(Reverse(entry.depth())));
                claim.1 += 1;
            }
        }
        // The number of files decides only if none is called main.
        let rank = |&(main, files): &(Option<_>, usize)| (main, main.map_or(files, |_| 0));
        let best = claims.values().map(rank).max();
        claims.retain(|_, claim| Some(rank(claim)) == best);
        claims.into_keys().collect()
    }
}

/// An error unless `source` is a program.
pub fn sound(source: Source) -> Result<Source, Diagnostic> {
    let (path, why) = match source {
        Source::Invalid(path, why) => (path, why),
        Source::Refused { path, why, fix } => {
            return Err(Diagnostic::new(why).path(path).help(fix));
        }
        source => return Ok(source),
    };
    Err(match path.metadata() {
        Err(cause) => Diagnostic::unreadable(path, &cause),
        Ok(_) => Diagnostic::new(why).path(path),
    })
}
