//! Decides when a program is refused instead of graded. A program is refused if its verdict would
//! rest on a guess, on a file that was kept from it, or on the encoding that it was saved in.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::clutter::contains_any;
use super::stage::Stage;
use super::{code_page, go, main_file};
use crate::model::{Code, Diagnostic, Language, Languages, text};

const MAX_LISTED: usize = 10;
const FOREIGN_IMPORT_HELP: &str = "if that file is a classmate's, grade this submission by hand; if it is the student's own, name the folder that holds both; if it is yours and for everyone, put it in a folder of its own and give that to --include-dir; if all the code is yours, add --trusted";

pub fn check_before_build(
    code: &Code,
    language: &Language,
    languages: &Languages,
    stage: &Stage,
) -> Result<(), Diagnostic> {
    if let Some(link) = stage.foreign_links.first() {
        let (name, link) = (name(code), text::name(link.as_os_str()));
        let message = format!("{name} holds the link {link}, which leads out of it");
        let help =
            "put a copy of the student's file in its place; if the code is your own, add --trusted";
        return Err(Diagnostic::new(message).path(&code.path).help(help));
    }
    let other_mains = main_file::other_mains(code, language, languages, stage);
    if !other_mains.is_empty() {
        return Err(several_mains(code, &list(other_mains)));
    }
    match utf16_script(language, stage) {
        Some(file) => Err(nul_bytes(code, stage, file)),
        None => Ok(()),
    }
}

/// Fails if a compile error with this `log` must not count against the program.
pub fn check_after_compile_error(
    code: &Code,
    language: &Language,
    stage: &Stage,
    log: &str,
) -> Result<(), Diagnostic> {
    // Some compilers accept a NUL in a comment or a string, so it matters only after an error.
    let is_used = |file: &&PathBuf| {
        let is_other = |file: &Path| {
            stage.spare_sources.iter().any(|own| own == file)
                && !stage.sources.iter().any(|own| own == file)
        };
        !file.strip_prefix(&stage.home).is_ok_and(is_other)
    };
    if let Some(file) = stage.code_with_nul.iter().find(is_used) {
        return Err(nul_bytes(code, stage, file));
    }
    let is_in_log = |name: Option<&OsStr>| name.is_some_and(|name| log.contains(&text::name(name)));
    let mut imports = stage.foreign_imports.iter();
    if let Some(import) = imports.find(|import| is_in_log(import.file_stem())) {
        let error = Diagnostic::new(foreign_import_message(code, import));
        return Err(error.path(&code.path).help(FOREIGN_IMPORT_HELP));
    }
    if let Some(why) = missing_tool(language, stage, log) {
        let help = "build it yourself, and grade the executable, or use --command";
        return Err(Diagnostic::new(why).path(&code.path).help(help));
    }
    if code.driver.is_none() && main_file::is_plain_folder(code) && stage.main().is_none() {
        // One program's error says nothing about another that lies beside it.
        let mains = main_file::with_main(language, stage, &stage.main_candidates);
        if mains.len() > 1 {
            return Err(several_mains(code, &list(mains)));
        }
    }
    if code.driver.is_none() && stage.sources.len() > 1 && main_file::has_duplicate_main(log) {
        let mains = stage
            .sources
            .iter()
            .filter(|file| is_in_log(file.file_name()));
        return Err(several_mains(code, &list(mains)));
    }
    code_page::check_after_compile_error(code, stage, log)
}

/// Says what the build lacked, if the student's own tools would have supplied it.
fn missing_tool(language: &Language, stage: &Stage, log: &str) -> Option<&'static str> {
    let has = |names: &[&str]| {
        stage
            .local_files()
            .any(|file| names.iter().any(|name| file.ends_with(name)))
    };
    let says = |signs| contains_any(log.as_bytes(), signs);
    if language.takes("go") && says(go::UNAVAILABLE_SIGNS) {
        Some("this needs a module from the network, or a newer version of Go")
    } else if language.name == "rust"
        && has(&["Cargo.toml"])
        && says(&["unlinked crate", "undeclared crate"])
    {
        Some("this needs a crate of its Cargo package, and is built without Cargo")
    } else if language.takes("java")
        && stage
            .local_files()
            .any(|file| declares_library(stage, file, log))
    {
        Some("this needs a library that Maven or Gradle would download")
    } else {
        None
    }
}

/// Whether `file` is a build file with a library whose package `javac` did not find.
fn declares_library(stage: &Stage, file: &Path, log: &str) -> bool {
    let missing = log.lines().filter_map(|line| {
        line.split_once("error: package ")?
            .1
            .strip_suffix(" does not exist")
    });
    // A library's group usually shares the first two words of its packages.
    let mut groups = missing.map(|package| Vec::from_iter(package.split('.').take(2)).join("."));
    ["pom.xml", "build.gradle", "build.gradle.kts"]
        .iter()
        .any(|name| file.ends_with(name))
        && groups
            .any(|group| !group.contains("junit") && contains_any(stage.content(file), &[&group]))
}

/// A file that the interpreter may load, and that has a NUL in its first character, as UTF-16 text
/// does. The compile step may never read such a file, so it would fail only at run time.
fn utf16_script<'a>(language: &Language, stage: &'a Stage) -> Option<&'a PathBuf> {
    let reads_source = |word: &String| word.contains("{main}") || word.contains("{sources}");
    if !language.run.iter().any(reads_source) {
        return None;
    }
    let is_unused = |source: &Path| {
        let is_main = stage.main_candidates.iter().any(|main| main == source);
        let is_spare = stage.spare_sources.iter().any(|spare| spare == source);
        (is_spare || !language.imports.is_empty()) && !is_main && !stage.imported.contains(source)
    };
    stage.code_with_nul.iter().find(|file| {
        stage.files[*file].iter().take(2).any(|byte| *byte == 0)
            && !file.strip_prefix(&stage.home).is_ok_and(is_unused)
    })
}

/// The modules that the program may fail to import through no fault of its own, each with the
/// message to show then. An interpreter finds that a module is missing only while it runs.
pub fn withheld_modules(code: &Code, stage: &Stage) -> Vec<(String, String)> {
    let withheld = |import: &PathBuf| {
        // An interpreter names the first part of the path that it cannot find.
        let top = import.iter().find(|part| *part != "." && *part != "..")?;
        let module = text::name(Path::new(top).file_stem()?);
        let message = foreign_import_message(code, import);
        Some((module, format!("{message}; {FOREIGN_IMPORT_HELP}")))
    };
    let own_package = stage.main().and_then(|main| main.iter().next());
    let own_package = own_package.map(text::name).zip(started_as_script(stage));
    let foreign = stage.foreign_imports.iter().filter_map(withheld);
    let packages = stage.missing_packages.iter().map(|package| {
        let first_word = package.split(['/', '.']).next().unwrap_or_default();
        let message = format!(
            "the package {package} is not in its node_modules; run `npm install` in its folder"
        );
        (first_word.to_owned(), message)
    });
    foreign.chain(own_package).chain(packages).collect()
}

/// The message for a failed import in a program whose main file is in an inner folder. Such a
/// program may expect to be started as a module, from the top folder.
pub fn started_as_script(stage: &Stage) -> Option<String> {
    let main = stage.main().filter(|main| main.iter().count() > 1)?;
    Some(format!(
        "{} fails to import its own package when it is started as a script; grade it with --command",
        text::name(main.as_os_str())
    ))
}

pub fn several_mains(code: &Code, list: &str) -> Diagnostic {
    let message = format!("{} could start at any of these: {list}", name(code));
    let help = "name the file that starts the program, as with the key `entry`, or keep only that one; if these are several submissions, name each of them";
    Diagnostic::new(message).path(&code.path).help(help)
}

fn nul_bytes(code: &Code, stage: &Stage, file: &Path) -> Diagnostic {
    let file = text::relative(file, &stage.home);
    let message = format!("{file} holds NUL bytes, as text in UTF-16 with no byte-order mark does");
    let error = Diagnostic::new(message).path(&code.path);
    error.help("save the file as UTF-8")
}

fn foreign_import_message(code: &Code, import: &Path) -> String {
    let (name, import) = (name(code), text::name(import.as_os_str()));
    format!("{name} uses {import}, which is not part of the submission")
}

/// What a message calls the program. A folder is not named, because the folder of an unpacked zip
/// has a hash for its name.
fn name(code: &Code) -> String {
    if code.path.is_dir() {
        "the folder".to_owned()
    } else {
        text::file_name(&code.path)
    }
}

/// The first few of `files`, for a message.
pub fn list(files: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    let names = files
        .into_iter()
        .map(|file| text::name(file.as_ref()).replace(MAIN_SEPARATOR, "/"));
    text::list(names, MAX_LISTED)
}
