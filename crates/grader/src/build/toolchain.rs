//! Finds a language's compiler and runtime, and the files that they need.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use walkdir::WalkDir;

use crate::exec::{Ending, trusted};
use crate::model::{Diagnostic, Language, Languages};
use crate::support::hash::metadata_stamp;

pub const INSTALL_RUST: &str = "install Rust with rustup";

const PATIENCE: Duration = Duration::from_secs(60);
/// The parts of an installation, beside its `bin`. Its top may be the user's home.
const PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
];
/// The sandbox has these already.
const SYSTEM_PREFIXES: &[&str] = &["/", "/usr", "/usr/local"];

#[derive(Clone)]
pub struct Toolchain {
    /// By the word that names each in the language's commands.
    pub programs: BTreeMap<String, PathBuf>,
    pub reads: Vec<PathBuf>,
    /// What else can change a build: the compilers behind scripts, and the files that the user's settings name.
    pub identity: Vec<String>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self, Diagnostic> {
        let missing = |what: String| {
            let name = &language.name;
            let install = language.install.as_deref().unwrap_or("install it");
            Diagnostic::new(format!("no toolchain for `{name}`: {what}")).help(format!(
                "{install}, or change its commands under [languages.{name}] in grader.toml"
            ))
        };
        let not_found =
            |word: &str| missing(format!("{} is not on the PATH", word.replace('|', " or ")));
        let mut located = Vec::new();
        if let [word, arguments @ ..] = &language.locate[..] {
            let program = on_path(word).ok_or_else(|| not_found(word))?;
            let lines = ask(&program, arguments)
                .map_err(|said| missing(format!("{word} does not work: {said}")))?;
            located.extend(lines.lines().map(PathBuf::from));
        }

        let mut programs = BTreeMap::new();
        let commands = [&language.compile, &language.run];
        let named = commands.into_iter().filter_map(|command| command.first());
        for word in named
            .chain(&language.needs)
            .filter(|word| !word.contains('{'))
        {
            let is_locator = language.locate.first() == Some(word);
            let behind_shim = located.first().and_then(|place| match place.is_dir() {
                true => in_folders(word, &[place.join("bin")]),
                false => is_locator.then(|| place.clone()),
            });
            let program = behind_shim
                .or_else(|| on_path(word))
                .ok_or_else(|| not_found(word))?;
            programs.insert(word.clone(), program);
        }

        let mut prefixes: Vec<PathBuf> =
            located.into_iter().filter(|place| place.is_dir()).collect();
        let mut reads = Vec::new();
        for extra in &language.reads {
            reads.push(
                prefixes
                    .first()
                    .map_or(extra.into(), |prefix| prefix.join(extra)),
            );
        }
        for program in programs.values() {
            prefixes.extend(prefixes_of(program));
            reads.push(program.clone());
        }
        reads.extend(prefixes.iter().flat_map(|prefix| parts_of(prefix)));
        Ok(Self {
            identity: identity(language, &programs),
            programs,
            reads,
        })
    }

    /// The folders of its programs, then the system's.
    pub fn search_path(&self) -> OsString {
        #[cfg(unix)]
        let usual = OsString::from(crate::exec::SEARCH_PATH);
        #[cfg(not(unix))]
        let usual = env::var_os("PATH").unwrap_or_default();
        let usual: Vec<PathBuf> = env::split_paths(&usual).collect();
        let own = self
            .programs
            .values()
            .filter_map(|program| program.parent());
        let own = own
            .map(Path::to_owned)
            .filter(|folder| !usual.contains(folder));
        env::join_paths(own.chain(usual.clone())).unwrap_or_default()
    }
}

fn identity(language: &Language, programs: &BTreeMap<String, PathBuf>) -> Vec<String> {
    const MAX_FILES: usize = 20_000;
    let is_script = |program: &&PathBuf| {
        let mut start = [0; 2];
        fs::File::open(program)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
            && start == *b"#!"
    };
    let compiler = language.compile.first().and_then(|word| programs.get(word));
    let version = compiler
        .filter(is_script)
        .and_then(|script| ask(script, &["--version".to_owned()]).ok());
    let words = [&language.compile, &language.flags, &language.reads]
        .into_iter()
        .flatten();
    // As in `-L/opt/lib`, `@/opt/flags` and `m=/opt/libm.rlib`.
    let named = words
        .filter_map(|word| Some(word.split_at(word.find('/')?)))
        .filter(|(before, _)| {
            before.is_empty()
                || before.len() == 2 && before.starts_with('-')
                || before.ends_with(['@', '=', ','])
        });
    let files = named.flat_map(|(_, path)| {
        WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .take(MAX_FILES)
    });
    files
        .map(|file| metadata_stamp(file.path()))
        .chain(version)
        .collect()
}

/// The installations that `program`, as `<prefix>/bin/<name>`, belongs to: both ends of a link.
pub(super) fn prefixes_of(program: &Path) -> Vec<PathBuf> {
    let ends = [Some(program.to_owned()), program.canonicalize().ok()];
    let bins = ends.iter().flatten().filter_map(|end| end.parent());
    let prefixes = bins
        .filter(|bin| bin.ends_with("bin"))
        .filter_map(Path::parent);
    prefixes.map(Path::to_owned).collect()
}

pub(super) fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    if SYSTEM_PREFIXES
        .iter()
        .any(|system| prefix == Path::new(system))
    {
        return Vec::new();
    }
    // A compiler from conda keeps its C library under its target's name.
    let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
    let targets =
        entries.filter(|entry| entry.file_name().to_string_lossy().ends_with("-linux-gnu"));
    let parts = PARTS.iter().map(|part| prefix.join(part));
    parts.chain(targets.map(|entry| entry.path())).collect()
}

/// `word` is a name or a whole path, or several with `|` between them, best first.
pub fn on_path(word: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    in_folders(word, &env::split_paths(&path).collect::<Vec<_>>())
}

fn in_folders(word: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let names = word
        .split('|')
        .map(|name| format!("{name}{}", env::consts::EXE_SUFFIX));
    let mut candidates =
        names.flat_map(|name| folders.iter().map(move |folder| folder.join(&name)));
    std::path::absolute(candidates.find(|path| path.is_file())?).ok()
}

/// What a program prints, or the first line of its complaint.
pub(super) fn ask(program: &Path, arguments: &[String]) -> Result<String, String> {
    match trusted::run(Command::new(program).args(arguments), PATIENCE) {
        Ok(output) if output.ending == Ending::Exited(0) && output.stdout.is_empty() => {
            Ok(output.stderr)
        }
        Ok(output) if output.ending == Ending::Exited(0) => Ok(output.stdout),
        Ok(output) => Err(output
            .stderr
            .lines()
            .next()
            .unwrap_or("it failed")
            .to_owned()),
        Err(cause) => Err(crate::model::text::reason(&cause)),
    }
}

/// Each language with its toolchain's version, or how to install it.
pub fn versions(languages: &Languages) -> Vec<(&str, Result<String, &str>)> {
    let version = |language: &Language| {
        let toolchain = Toolchain::find(language).ok()?;
        let program = toolchain
            .programs
            .get(language.compile.first().or(language.run.first())?)?;
        let mut answers = ["--version", "-version", "version"]
            .into_iter()
            .flat_map(|flag| ask(program, &[flag.to_owned()]));
        let said = answers
            .next()
            .and_then(|said| Some(said.lines().next()?.to_owned()));
        Some(said.unwrap_or_else(|| program.display().to_string()))
    };
    let mut found: Vec<_> = languages
        .0
        .iter()
        .filter(|language| !language.extensions.is_empty())
        .map(|language| {
            let install = language.install.as_deref().unwrap_or("install it");
            (language.name.as_str(), version(language).ok_or(install))
        })
        .collect();
    found.sort();
    found
}
