//! A driver in C or C++ is linked with the solution, whose own `main` gets another name.

use std::path::{Path, PathBuf};

use super::{Attempt, Joined, Rules};
use crate::build::needed::{self, Headers};
use crate::build::outline::{self, Outline};
use crate::build::refusal;
use crate::build::source_sets::without_main;
use crate::build::stage::Stage;
use crate::model::{Diagnostic, text};

pub const RULES: Rules = Rules {
    attempts,
    alone,
    own_error,
    doubt,
    builds_alone: false,
};

const DUPLICATE_SIGNS: &[&str] = &["multiple definition of", "duplicate symbol"];
const NO_MAIN_SIGNS: &[&str] = &[
    "reference to `main'",
    "reference to `WinMain",
    "\"_main\", referenced",
    "undefined symbol: main",
];
/// A linker's failure is reported with these words, and is expected of a driver alone.
const LINKER_SIGNS: &[&str] = &["ld returned", "linker command failed", "undefined symbol"];

fn alone(joined: &Joined) -> Result<Attempt, Diagnostic> {
    Ok(attempt(joined, &joined.stage, &[]))
}

fn attempts(joined: &Joined) -> Result<Vec<Attempt>, Diagnostic> {
    let (language, mut stage) = (joined.language, joined.stage.clone());
    let spare = without_main(language, &stage, &stage.spare_sources);
    stage.sources.retain(|source| !language.is_header(source));
    fit_own_files(joined, &mut stage);
    let given = if joined.is_one_file() {
        &stage.sources[..]
    } else {
        &[]
    };
    let (roots, pool) = (
        [&joined.sources, given].concat(),
        [&stage.sources[..], &spare].concat(),
    );
    let mut needed = needed::sources(language, &stage, &roots, &pool);
    needed.retain(|source| !stage.is_private(source));

    let included = Headers::of(
        language,
        &stage,
        &[&joined.sources[..], &stage.sources].concat(),
    )
    .files;
    let is_copy = |source: &Path| {
        joined
            .sources
            .iter()
            .any(|own| own.file_name() == source.file_name())
    };
    let mut all = stage.sources.clone();
    all.retain(|source| {
        !included.contains(source) && !is_copy(source) && !stage.is_auxiliary(source)
    });
    all.retain(|source| !needed.contains(source));
    let mut sets = vec![needed.clone(), [needed, all].concat()];
    sets.dedup();
    // If no source seems to have the functions, the errors in all of them may say why.
    if sets[0].is_empty()
        && included
            .iter()
            .all(|file| joined.driver.files.contains_key(file))
    {
        sets.reverse();
    }
    Ok(sets
        .iter()
        .map(|own| attempt(joined, &stage, own))
        .collect())
}

fn attempt(joined: &Joined, stage: &Stage, own: &[PathBuf]) -> Attempt {
    let mut stage = stage.clone();
    stage.sources = [&joined.sources, own].concat();
    let headers = Headers::of(joined.language, &stage, &stage.sources);
    // The driver's header must win over one of the system's, such as `search.h`.
    stage.flags = [vec!["-iquote.".to_owned()], headers.flags].concat();
    let mut own = own.to_vec();
    if own.is_empty() {
        let is_own =
            |file: &PathBuf| joined.stage.has(file) && !joined.driver.files.contains_key(file);
        own.extend(headers.files.into_iter().filter(is_own));
    }
    Attempt {
        stage,
        own,
        language: None,
    }
}

/// Renames each `main` of the solution, and points each copy of the driver's headers to the original.
fn fit_own_files(joined: &Joined, stage: &mut Stage) {
    let language = joined.language;
    let is_code = |file: &&Path| language.is_source(file) || language.is_header(file);
    let files = joined.stage.local_files().filter(is_code);
    let own = Vec::from_iter(files.filter(|file| !stage.is_private(file)));
    let headers = Vec::from_iter(
        joined
            .driver
            .files
            .keys()
            .filter(|name| language.is_header(name)),
    );
    for (number, file) in own.into_iter().enumerate() {
        if headers.iter().any(|header| *header == file) {
            continue;
        }
        match headers.iter().find(|header| file.ends_with(header)) {
            Some(header) => stage.put(file, include_line(file, header)),
            None => stage.put(file, with_main_renamed(stage.content(file), number)),
        }
    }
    // `#include "solution.h"` means the solution's only file, whatever its name.
    let missing = Headers::of(language, stage, &joined.sources).missing;
    for name in missing
        .iter()
        .filter(|name| name.file_stem() == Some(joined.driver.module.as_ref()))
    {
        if let [only] = &joined.stage.sources[..] {
            stage.put(name, include_line(name, only));
        }
    }
}

/// The line by which the file `from` includes `to`.
fn include_line(from: &Path, to: &Path) -> String {
    let up = "../".repeat(from.iter().count() - 1);
    format!("#include \"{up}{}\"\n", text::relative(to, Path::new("")))
}

fn with_main_renamed(code: &[u8], number: usize) -> Vec<u8> {
    let tokens = outline::tokens(code);
    let word = |index: Option<usize>| {
        index
            .and_then(|index| tokens.get(index))
            .map_or("", |token| &token.text)
    };
    let edits = tokens.iter().enumerate().filter_map(|(index, token)| {
        let (before, after) = (word(index.checked_sub(1)), word(Some(index + 1)));
        let is_main = token.text == "main" && (after == "(" || before == "define");
        is_main.then(|| (token.range.clone(), format!("own_main{number}")))
    });
    outline::edited(code, edits)
}

fn own_error<'l>(joined: &Joined, log: &'l str) -> Option<&'l str> {
    let says = |line: &str, signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
    // The solution may be the one to bring a header.
    let needs_header = !Headers::of(joined.language, &joined.stage, &joined.sources)
        .missing
        .is_empty();
    log.lines().find(|line| {
        let is_error =
            line.contains("error: ") && !line.starts_with(' ') && !line.starts_with("note: ");
        says(line, NO_MAIN_SIGNS)
            || says(line, DUPLICATE_SIGNS)
            || is_error
                && !says(line, LINKER_SIGNS)
                && !(needs_header && line.contains("fatal error: "))
    })
}

/// After a failed build: refuses a solution whose functions were in its copy of a driver's header.
/// `sent` has the files as the student sent them.
pub fn check_replaced_headers(joined: &Joined, sent: &Stage) -> Result<(), Diagnostic> {
    let defines = |code| Outline::of(code, joined.language).defines;
    for (header, original) in &sent.driver_files {
        let is_copy = |file: &&Path| joined.language.is_header(header) && file.ends_with(header);
        let mut copies = sent.local_files().filter(is_copy);
        if copies.any(|copy| !defines(sent.content(copy)).is_subset(&defines(original))) {
            let why = format!(
                "this has functions in {}, which the driver's header replaces",
                text::file_name(header)
            );
            return Err(joined.refusal(why, "move them to a source of their own"));
        }
    }
    Ok(())
}

fn doubt(joined: &Joined, log: &str, _: &str) -> Option<Diagnostic> {
    let duplicate = log.lines().find_map(|line| {
        let (_, rest) = DUPLICATE_SIGNS
            .iter()
            .find_map(|sign| line.split_once(sign))?;
        rest.split(';').next()
    });
    if let Some(name) = duplicate {
        let why = format!(
            "{} is defined twice, in the solution's files or in the driver",
            name.trim()
        );
        let help = "keep only one of the student's files, or name it with the key `entry`; in the driver, make static all that solutions do not use";
        return Some(joined.refusal(why, help));
    }
    let mut missing = Headers::of(joined.language, &joined.stage, &joined.sources).missing;
    missing.retain(|name| {
        log.lines()
            .any(|line| line.contains("fatal error: ") && line.contains(&text::file_name(name)))
    });
    let why = format!(
        "the driver includes {}, which is neither in it nor in the solution",
        refusal::list(&missing)
    );
    (!missing.is_empty())
        .then(|| joined.refusal(why, "add the file to the driver, or rename the student's"))
}
