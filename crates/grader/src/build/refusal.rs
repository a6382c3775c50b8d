//! Decides when a program is not graded at all, because a verdict would rest on a guess
//! or on a file that was kept from it.

use std::path::{Path, PathBuf};

use super::entry;
use super::stage::Stage;
use crate::model::{Code, Diagnostic, Language, text};

/// The refusal that is due before anything is built.
pub fn before_build(code: &Code, language: &Language, stage: &Stage) -> Option<Diagnostic> {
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
    // An interpreter would miss the file only while it runs, and that would count as a crash.
    let is_interpreted = language.run.iter().any(|word| word.contains("{main}"));
    if let Some(import) = stage.foreign_imports.first().filter(|_| is_interpreted) {
        return Some(foreign_import(code, import));
    }
    let needs_main = language.uses("{main}")
        || language.uses("{class}") && !entry::by_main_name(&stage.sources).is_empty();
    (needs_main && stage.rival_mains.len() > 1)
        .then(|| several_mains(code, &entry::listed(&stage.rival_mains)))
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
    .help("keep one of them, or call it main; if these are several submissions, name each of them")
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
