//! Finds a language's compiler and runtime, and the files that they need.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use walkdir::WalkDir;

use super::{numbered_programs, system_variables};
use crate::exec::{Ending, HiddenPaths, RealPath, trusted};
use crate::model::{Diagnostic, Language, Languages, Program, text};
use crate::support::hash::metadata_stamp;

/// How long a toolchain may take to print its version or its location.
const QUERY_TIME_LIMIT: Duration = Duration::from_secs(60);
/// The most files that are stamped under one path that a language's settings name.
const MAX_STAMPED_FILES: usize = 20_000;
/// The parts of an installation that the sandbox may read. It must not read the whole prefix,
/// which may be the user's home folder.
const INSTALLATION_PARTS: &[&str] = &[
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "jre",
    "etc/mono",
    "pyvenv.cfg",
    "ssl/openssl.cnf",
];
/// The sandbox can read these prefixes in any case.
const SYSTEM_PREFIXES: &[&str] = &["/", "/usr", "/usr/local"];

#[derive(Clone)]
pub struct Toolchain {
    /// The path of each program, by the word that names it in the language's commands.
    pub programs: BTreeMap<String, PathBuf>,
    /// The folder that `locate` printed, for which `{toolchain}` stands.
    pub folder: PathBuf,
    /// The files and folders that the programs need to read.
    pub reads: Vec<PathBuf>,
    /// What can change a build although `programs` are unchanged: the version of the compiler
    /// behind a wrapper script, the choice of an SDK, and the stamps of the files that `compile`
    /// and `reads` name.
    pub identity: Vec<String>,
    /// Says which program is used, if an earlier one on the `PATH` does not work.
    pub substitute: Option<String>,
    /// The installations that hold the packages which the user added for themselves, each with the
    /// environment variable that tells the runtime about it.
    user_installations: Vec<(String, PathBuf)>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self, Diagnostic> {
        Self::search(language).map_err(|why| {
            let (name, install) = (&language.name, install_hint(language));
            Diagnostic::new(format!("no toolchain for `{name}`: {why}")).help(format!(
                "{install}, or change its commands under [languages.{name}] in grader.toml"
            ))
        })
    }

    fn search(language: &Language) -> Result<Self, String> {
        let require = |word: &str| {
            on_path(word).ok_or_else(|| format!("{} is not on the PATH", word.replace('|', " or ")))
        };
        // The program on the PATH may be a version manager's shim. `locate` prints the real one.
        let (mut located, mut user_installations) = (Vec::new(), Vec::new());
        let (mut working, mut substitute) = (None, None);
        if let [word, arguments @ ..] = &language.locate[..] {
            let first = require(word)?;
            let (locator, output) = first_that_works(word, arguments).map_err(|why| {
                let missing = language.needs.iter().find_map(|need| require(need).err());
                missing.unwrap_or_else(|| format!("it cannot be located: {why}"))
            })?;
            // On Windows the Store's stubs nearly always come first.
            if locator != first && !cfg!(windows) {
                let (used, first) = (locator.display(), first.display());
                substitute = Some(format!("uses {used}, since {first} does not work"));
            }
            working = Some((word, locator));
            for line in output.lines() {
                match line.split_once('=') {
                    Some((name, path)) if Path::new(line).is_relative() => {
                        user_installations.push((name.to_owned(), path.into()))
                    }
                    _ => located.push(PathBuf::from(line)),
                }
            }
        }

        let mut programs = BTreeMap::new();
        let words = language
            .compile
            .first()
            .into_iter()
            .chain(&language.sanitize_compiler)
            .chain(language.run.first());
        for word in words
            .chain(&language.needs)
            .filter(|word| !word.contains('{'))
        {
            let behind_shim = match located.first() {
                Some(prefix) if prefix.is_dir() => find_in(&prefix.join("bin"), word),
                Some(program) if language.locate.first() == Some(word) => Some(program.clone()),
                _ => None,
            };
            let tried = working.as_ref().filter(|(tried, _)| *tried == word);
            let program = behind_shim.or_else(|| Some(tried?.1.clone()));
            programs.insert(word.clone(), program.map_or_else(|| require(word), Ok)?);
        }

        let mut prefixes = Vec::from_iter(located.into_iter().filter(|path| path.is_dir()));
        let base = prefixes.first().cloned().unwrap_or_default();
        let mut reads = Vec::from_iter(language.reads.iter().map(|path| base.join(path)));
        reads.extend(programs.values().cloned());
        prefixes.extend(programs.values().flat_map(|program| prefixes_of(program)));
        reads.extend(prefixes.iter().flat_map(|prefix| parts_of(prefix)));
        Ok(Self {
            identity: identity(language, &programs, &base),
            substitute,
            folder: base,
            programs,
            reads,
            user_installations,
        })
    }

    /// This toolchain, with the programs of `other` at hand too.
    pub fn with(&self, other: &Self) -> Self {
        let mut both = self.clone();
        both.programs.extend(other.programs.clone());
        both.reads.extend_from_slice(&other.reads);
        both.identity.extend_from_slice(&other.identity);
        both
    }

    /// Lets `program` use the packages that the user installed, as with `pip install --user`.
    pub fn lend_user_packages(&self, program: &mut Program, hidden_paths: &HiddenPaths) {
        for (variable, prefix) in &self.user_installations {
            program.env.insert(0, (variable.into(), prefix.into()));
            program
                .grants
                .extend(hidden_paths.grant([prefix.join("lib")]));
        }
    }

    /// The compiler's `PATH`: the folders of the toolchain's programs, and then the system's.
    pub fn search_path(&self) -> OsString {
        #[cfg(unix)]
        let system = OsString::from(crate::exec::SEARCH_PATH);
        #[cfg(not(unix))]
        let system = env::var_os("PATH").unwrap_or_default();
        let system = Vec::from_iter(env::split_paths(&system));
        let folders = self.programs.values().filter_map(|path| path.parent());
        let own = folders
            .map(Path::to_owned)
            .filter(|folder| !system.contains(folder));
        env::join_paths(own.chain(system.clone())).unwrap_or_default()
    }
}

fn install_hint(language: &Language) -> &str {
    language.install.as_deref().unwrap_or("install it")
}

fn identity(
    language: &Language,
    programs: &BTreeMap<String, PathBuf>,
    folder: &Path,
) -> Vec<String> {
    let with_folder = |word: &String| word.replace("{toolchain}", &folder.to_string_lossy());
    let compile = Vec::from_iter(language.compile.iter().map(with_folder));
    let mut identity = stamps(compile.iter().chain(&language.reads));
    let sdk = system_variables::of_sdk();
    identity.extend(sdk.iter().map(|pair| format!("{pair:?}")));
    if let Some(compiler) = language.compile.first().and_then(|word| programs.get(word))
        && is_script(compiler)
    {
        identity.extend(query(compiler, ["--version"]));
    }
    identity
}

/// The stamps of all the files under the absolute paths in `words`.
pub(super) fn stamps<'a>(words: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut stamps = Vec::new();
    for path in words.into_iter().filter_map(|word| absolute_path_in(word)) {
        let files = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
        stamps.extend(
            files
                .take(MAX_STAMPED_FILES)
                .map(|file| metadata_stamp(file.path())),
        );
    }
    stamps
}

/// The path in a word such as `/opt/lib`, `-L/opt/lib`, `@/opt/flags` or `m=/opt/libm.rlib`.
fn absolute_path_in(word: &str) -> Option<&str> {
    let slash = word.find(['/', MAIN_SEPARATOR])?;
    // On Windows, a drive comes before it, as in `-LC:/lib`.
    let has_drive = cfg!(windows) && word[..slash].ends_with(':');
    let (before, path) = word.split_at_checked(slash.checked_sub(2 * usize::from(has_drive))?)?;
    let is_short_option = before.len() == 2 && before.starts_with('-');
    (before.is_empty() || is_short_option || before.ends_with(['@', '=', ','])).then_some(path)
}

fn is_script(program: &Path) -> bool {
    let mut start = [0; 2];
    let read = fs::File::open(program).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"#!"
}

/// The prefix of a program at `<prefix>/bin/<name>`. A link has a prefix at each of its two ends.
pub(super) fn prefixes_of(program: &Path) -> Vec<PathBuf> {
    let ends = [Some(program.to_owned()), program.real_path().ok()];
    let folders = ends.iter().flatten().filter_map(|end| end.parent());
    let bins = folders.filter(|folder| folder.ends_with("bin"));
    bins.filter_map(Path::parent).map(Path::to_owned).collect()
}

/// The paths that the sandbox must be allowed to read for the installation at `prefix`.
pub(super) fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    if SYSTEM_PREFIXES.iter().any(|path| prefix == Path::new(path)) {
        return Vec::new();
    }
    // A compiler from conda keeps its C library in a folder that is named after its target.
    let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
    let targets = entries.filter(|entry| text::name(&entry.file_name()).ends_with("-linux-gnu"));
    let parts = INSTALLATION_PARTS.iter().map(|part| prefix.join(part));
    parts.chain(targets.map(|entry| entry.path())).collect()
}

/// Finds a program on the `PATH`. `word` is a name or an absolute path, or several of them with `|`
/// between them, best first.
pub fn on_path(word: &str) -> Option<PathBuf> {
    find_in(Path::new(""), word)
}

/// Finds a program in `folder`, or on the `PATH` if `folder` is the empty path.
fn find_in(folder: &Path, word: &str) -> Option<PathBuf> {
    let find = |name| which::which_global(folder.join(name)).ok();
    std::path::absolute(numbered_programs::names(word).into_iter().find_map(find)?).ok()
}

/// Runs each program on the `PATH` that `word` names until one succeeds, and returns that one with
/// what it printed. A stub that only says how to install the real program fails here. The error is
/// that of the first.
fn first_that_works(word: &str, arguments: &[String]) -> Result<(PathBuf, String), String> {
    let names = numbered_programs::names(word).into_iter();
    let all = names.flat_map(which::which_all_global).flatten();
    let mut first_error = None;
    for program in all.filter_map(|path| std::path::absolute(path).ok()) {
        match query(&program, arguments) {
            Ok(output) => return Ok((program, output)),
            Err(why) => _ = first_error.get_or_insert(why),
        }
    }
    Err(first_error.unwrap_or_default())
}

/// Runs `program`, and returns what it printed. The error is the first line of its error output.
pub(super) fn query(
    program: &Path,
    arguments: impl IntoIterator<Item: AsRef<OsStr>>,
) -> Result<String, String> {
    let output = trusted::run(Command::new(program).args(arguments), QUERY_TIME_LIMIT)
        .map_err(|cause| text::reason(&cause))?;
    match output.ending {
        Ending::Exited(0) if output.stdout.is_empty() => Ok(output.stderr),
        Ending::Exited(0) => Ok(output.stdout),
        _ => Err(output.stderr.lines().next().unwrap_or("it failed").into()),
    }
}

/// The name of each language, with the version of its toolchain or with how to install one.
pub fn versions(languages: &Languages) -> Vec<(&str, Result<String, &str>)> {
    let mut versions = Vec::new();
    for language in &languages.0 {
        if !language.extensions.is_empty() {
            let fallback = || {
                let name = language.fallback.as_ref()?;
                Toolchain::find(languages.named(name)?).ok()?;
                Some(format!(
                    "built as {name}, since its own toolchain is missing"
                ))
            };
            let version = version(language).or_else(fallback);
            let version = version.ok_or(install_hint(language));
            versions.push((language.name.as_str(), version));
        }
    }
    versions.sort();
    versions
}

/// The first line of the toolchain's version text, or its path if it prints no version.
fn version(language: &Language) -> Option<String> {
    let command = [&language.version, &language.compile, &language.run];
    let word = command.into_iter().find_map(|words| words.first())?;
    let mut programs = Toolchain::find(language).ok()?.programs;
    let program = programs.remove(word).or_else(|| on_path(word))?;
    let output = if let [_, arguments @ ..] = &language.version[..] {
        query(&program, arguments).ok()
    } else {
        let mut flags = ["--version", "-version", "version"].into_iter();
        flags.find_map(|flag| query(&program, [flag]).ok())
    };
    let first_line = output.and_then(|output| Some(output.lines().next()?.to_owned()));
    Some(first_line.unwrap_or_else(|| program.display().to_string()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_absolute_path_in_a_flag_is_found() {
        for (word, expected) in [
            ("/opt/lib", Some("/opt/lib")),
            ("-L/opt/lib", Some("/opt/lib")),
            ("@/opt/flags", Some("/opt/flags")),
            ("-Wl,-rpath,/opt/lib", Some("/opt/lib")),
            ("m=/opt/libm.rlib", Some("/opt/libm.rlib")),
            ("{out}/program", None),
            ("-Ilib/include", None),
            ("-O2", None),
            ("-LC:/lib", cfg!(windows).then_some("C:/lib")),
            (r"C:\lib", cfg!(windows).then_some(r"C:\lib")),
        ] {
            assert_eq!(super::absolute_path_in(word), expected, "{word}");
        }
    }
}
