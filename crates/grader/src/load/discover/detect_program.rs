//! Tells what kind of program a file or a folder is.

use std::fs;
use std::path::{Path, PathBuf};

use super::{archive, file_type, walk};
use crate::exec::RealPath;
use crate::model::{
    Code, Diagnostic, Driver, Language, Languages, Outputs, Packaging, Patterns, Scope, Source,
    text,
};

const NEEDS_SOURCE: &str =
    "give a source file or a folder of sources, which has the functions that the driver calls";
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

/// What a problem says about its solutions, and not about its other programs.
#[derive(Default)]
pub struct SolutionRules {
    /// The name of the file that starts a program.
    pub entry: Option<String>,
    pub ignore: Patterns,
    pub driver: Option<Driver>,
    /// A folder or a zip is a set of outputs, and not a program.
    pub takes_outputs: bool,
}

#[derive(Clone, Copy)]
pub struct ProgramDetector<'a> {
    pub languages: &'a Languages,
    pub include_dirs: &'a [PathBuf],
    /// Crates under this folder are the project's own.
    pub workspace: Option<&'a Path>,
    /// The language of every source, whatever its extension.
    pub forced: Option<&'a Language>,
    pub rules: Option<&'a SolutionRules>,
}

impl<'a> ProgramDetector<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        Self {
            languages,
            include_dirs: &[],
            workspace: None,
            forced: None,
            rules: None,
        }
    }

    pub fn identify(&self, path: &Path) -> Source {
        self.identify_as(path, path)
    }

    /// Like `identify`, for a program that the user knows by the path `shown`.
    pub fn identify_as(&self, path: &Path, shown: &Path) -> Source {
        self.identify_within(path, path, shown)
    }

    /// The program that starts at `part`, which is a file or a folder in the folder `whole`. It
    /// may use any file of `whole`. The user knows `part` by the path `shown`.
    pub fn identify_part(&self, part: &Path, whole: &Path, shown: &Path) -> Source {
        if let (Ok(real), Ok(top)) = (part.real_path(), whole.real_path())
            && !real.starts_with(top)
        {
            let why = format!(
                "{} is a link that leads out of the submission",
                text::file_name(shown)
            );
            let (path, fix) = (shown.to_owned(), "put the student's own file in its place");
            return Source::Refused { path, why, fix };
        }
        let mut source = self.identify_within(part, whole, shown);
        if let Source::Code(code) = &mut source
            && part != whole
        {
            code.scope.whole = Some(whole.to_owned());
        }
        source
    }

    /// Whether the key `ignore` covers this path within a submission.
    pub fn ignores(&self, relative: &Path) -> bool {
        self.rules
            .is_some_and(|rules| rules.ignore.covers(relative))
    }

    pub fn takes_outputs(&self) -> bool {
        self.rules.is_some_and(|rules| rules.takes_outputs)
    }

    pub fn driver(&self) -> Option<&'a Driver> {
        self.rules?.driver.as_ref()
    }

    /// `source`, unless it is a finished program and the problem has a driver.
    pub fn unless_driven(&self, source: Source, path: &Path) -> Source {
        if self.driver().is_none() {
            return source;
        }
        let why = "this is a finished program, so it cannot be built with the driver".to_owned();
        let (path, fix) = (path.to_owned(), NEEDS_SOURCE);
        Source::Refused { path, why, fix }
    }

    fn identify_within(&self, path: &Path, whole: &Path, shown: &Path) -> Source {
        if self.takes_outputs() && (path.is_dir() || archive::is_zip(path)) {
            return Source::Outputs(Outputs::at(path));
        }
        let source = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => self.identify_folder(path, whole),
            Ok(metadata) if metadata.is_file() => self.identify_file(path, &metadata),
            Ok(_) => Err("is not a regular file".to_owned()),
            Err(cause) => Err(format!("cannot be read: {}", text::reason(&cause))),
        };
        source.unwrap_or_else(|why| {
            let name = text::name(shown.file_name().unwrap_or(shown.as_os_str()));
            Source::Invalid(path.to_owned(), format!("{name} {why}"))
        })
    }

    /// Whether a file's name is that of a source, in a language that may not be defined.
    pub fn is_source(&self, file: &Path) -> bool {
        self.forced.is_some_and(|language| language.is_source(file))
            || self.languages.for_file(file).is_some()
            || other_language(file).is_some()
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

    fn identify_folder(&self, path: &Path, whole: &Path) -> Result<Source, String> {
        if let Some(Ok(workspace)) = self.workspace.map(Path::real_path)
            && path
                .real_path()
                .is_ok_and(|real| real.starts_with(workspace))
            && path.join("Cargo.toml").is_file()
            && self.driver().is_none()
        {
            return Ok(Source::Crate(path.to_owned()));
        }
        match &self.entry_files(path, whole)[..] {
            [] => {}
            [(entry, language)] => {
                let mut source = self.code(path, language);
                if let Source::Code(code) = &mut source {
                    code.scope.entry = Some(entry.clone());
                }
                return Ok(source);
            }
            several => {
                let names = several.iter().map(|(file, _)| text::name(file.as_os_str()));
                let why = format!(
                    "the folder could start at any of these: {}",
                    text::list(names, 10)
                );
                let fix = "keep only one of them, or leave the others out with `ignore`";
                let path = path.to_owned();
                return Ok(Source::Refused { path, why, fix });
            }
        }
        match &self.languages_of_folder(path, whole)[..] {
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
        if let Some(language) = forced.or_else(|| {
            self.language_of_file(path)
                .or(self.language_of_header(path))
        }) && !file_type::is_compiled(path)
            && (self.languages.named(language).is_some() || !is_executable())
        {
            Ok(self.code(path, language))
        } else if is_executable() {
            Ok(self.unless_driven(Source::Executable(path.to_owned()), path))
        } else {
            let why = "is not a program: its extension belongs to no known language (see --language), and it is not an executable (a script needs a #! line and `chmod +x`)";
            Err(why.to_owned())
        }
    }

    pub fn code(&self, path: &Path, language: &str) -> Source {
        Source::Code(Box::new(Code {
            path: path.to_owned(),
            language: language.to_owned(),
            include_dirs: self.include_dirs.to_vec(),
            packaging: Packaging::default(),
            scope: Scope {
                ignore: self
                    .rules
                    .map(|rules| rules.ignore.clone())
                    .unwrap_or_default(),
                ..Scope::default()
            },
            driver: self.driver().cloned(),
        }))
    }

    /// The extension decides. If several languages share it, a `#!` line may choose among them.
    pub(super) fn language_of_file(&self, file: &Path) -> Option<&str> {
        let Some(default) = self.languages.for_file(file) else {
            return other_language(file);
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

    /// With a driver, a header alone can be a solution. C++ accepts more headers than C does.
    pub(super) fn language_of_header(&self, file: &Path) -> Option<&str> {
        let driver = self.driver()?;
        let fits = |language: &&Language| language.is_header(file) && driver.has(language);
        let languages = self.languages.0.iter().filter(fits);
        Some(
            &languages
                .max_by_key(|language| language.headers.len())?
                .name,
        )
    }
}

fn other_language(file: &Path) -> Option<&'static str> {
    let extension = file.extension()?.to_str()?;
    let mut others = OTHER_LANGUAGES.iter();
    Some(others.find(|(_, own)| own.contains(&extension))?.0)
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
