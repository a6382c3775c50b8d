//! Decides when a program is not graded at all, because a verdict would rest on a guess
//! or on a file that was kept from it.

use std::path::{Path, PathBuf};

use memchr::memmem;

use super::entry;
use super::stage::Stage;
use crate::model::{Code, Diagnostic, Language, Languages, Packaging, text};

/// The refusal that is due before anything is built.
pub fn before_build(
    code: &Code,
    language: &Language,
    languages: &Languages,
    stage: &Stage,
) -> Option<Diagnostic> {
    if let Some(link) = stage.foreign_links.first() {
        let why = format!(
            "{} holds the link {}, which leads out of it",
            name(code),
            text::name(link.as_os_str())
        );
        return Some(Diagnostic::new(why).path(&code.path).help(
            "put a copy of the student's file in its place; if the code is your own, add --trusted",
        ));
    }
    let needs_main = language.uses("{main}")
        || language.uses("{class}") && !entry::by_main_name(&stage.sources).is_empty();
    if needs_main && stage.rival_mains.len() > 1 {
        return Some(several_mains(code, &entry::listed(&stage.rival_mains)));
    }
    let main = stage
        .main
        .as_ref()
        .filter(|_| is_plain_folder(code) && language.manifest.is_none())?;
    // A `solution.py` that another file imports may be only a library.
    let is_imported = stage.imported.contains(main)
        && !main
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
    let is_rival = |file: &Path, content: &[u8]| {
        if file == main
            || stage.imported.contains(file)
            || entry::is_tooling(file)
            || entry::is_library(file)
        {
            false
        } else if !language.is_source(file) {
            // Scripts at the top are the student's tools.
            file.iter().count() > 1
                && languages.for_file(file).is_some()
                && entry::could_also_start(file, main)
        } else if language.uses("{class}") {
            file.parent() == main.parent() && memmem::find(content, b"void main(").is_some()
        } else {
            language.uses("{main}")
                && !entry::is_template(content)
                && (is_imported || entry::could_also_start(file, main))
        }
    };
    let files = stage
        .files
        .iter()
        .filter_map(|(file, content)| Some((file.strip_prefix(&stage.home).ok()?, content)));
    let rivals: Vec<PathBuf> = files
        .filter(|(file, content)| is_rival(file, content))
        .map(|(file, _)| file.to_owned())
        .collect();
    (!rivals.is_empty())
        .then(|| several_mains(code, &entry::listed([main].into_iter().chain(&rivals))))
}

/// An interpreter misses a file only while it runs. These are the modules that it would then name, with the message for each.
pub fn missing_modules(code: &Code, stage: &Stage) -> Vec<(String, String)> {
    let entry = |import: &PathBuf| {
        let refusal = foreign_import(code, import);
        // A package's file is called `__init__` or `index`, and an interpreter names the first part that it lacks.
        let top = import.iter().find(|part| *part != "." && *part != "..")?;
        Some((
            text::name(Path::new(top).file_stem()?),
            format!("{}; {}", refusal.message, refusal.help?),
        ))
    };
    let mut modules: Vec<_> = stage.foreign_imports.iter().filter_map(entry).collect();
    let top = stage.main.iter().flatten().next().map(text::name);
    modules.extend(top.zip(started_as_script(stage)));
    modules
}

pub fn started_as_script(stage: &Stage) -> Option<String> {
    let main = stage.main.as_ref().filter(|main| main.iter().count() > 1)?;
    Some(format!(
        "{} fails to import its own package when it is started as a script; grade it with --command",
        text::name(main.as_os_str())
    ))
}

/// The refusal that takes the place of a compile error.
pub fn after_failure(code: &Code, stage: &Stage, log: &str) -> Option<Diagnostic> {
    let is_missed = |import: &&PathBuf| {
        import
            .file_stem()
            .is_some_and(|stem| log.contains(&text::name(stem)))
    };
    if let Some(import) = stage.foreign_imports.iter().find(is_missed) {
        return Some(foreign_import(code, import));
    }
    let is_named = |source: &&PathBuf| {
        source
            .file_name()
            .is_some_and(|file| log.contains(&text::name(file)))
    };
    (stage.sources.len() > 1 && entry::has_two_mains(log))
        .then(|| several_mains(code, &entry::listed(stage.sources.iter().filter(is_named))))
}

pub fn several_mains(code: &Code, list: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "{} could start at any of these: {list}",
        name(code)
    ))
    .path(&code.path)
    .help("name the file that starts the program, or keep only that one; if these are several submissions, name each of them")
}

fn foreign_import(code: &Code, import: &Path) -> Diagnostic {
    Diagnostic::new(format!("{} uses {}, which is not part of the submission", name(code), text::name(import.as_os_str())))
.path(&code.path)
.help("if that file is a classmate's, grade this submission by hand; if it is the student's own, name the folder that holds both; if it is yours and for everyone, put it in a folder of its own and give that to --include-dir; if all the code is yours, add --trusted")
}

/// The folder of an unpacked zip has a hash for a name, which would mean nothing to the user.
fn name(code: &Code) -> String {
    if code.path.is_dir() {
        "the folder".to_owned()
    } else {
        text::name(code.path.file_name().unwrap_or_default())
    }
}

/// Whether it is a folder of which no package says how to start it.
pub fn is_plain_folder(code: &Code) -> bool {
    let Packaging {
        root,
        overlay,
        entry,
        ..
    } = &code.packaging;
    code.path.is_dir() && root.is_none() && overlay.is_none() && entry.is_none()
}
