//! Writes a problem's generated cases and missing answers, or finds how they differ from what is there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::duel::{Duel, Round};
use super::ledger::{self, Ledger};
use super::save::{self, Draft};
use crate::exec::interrupt;
use crate::load::recipes::Wanted;
use crate::model::Diagnostic;

pub enum Change {
    Same,
    /// This case is new or different. When checking, nothing is written.
    Written(PathBuf),
    /// This file is no longer listed.
    Removed(PathBuf),
    Failed(Diagnostic),
}

struct Made {
    path: PathBuf,
    hash: String,
    /// That of the file that is there.
    old: Option<String>,
    /// Set if it is to be written.
    draft: Option<Draft>,
}

/// `data` is the problem's folder of cases. With `is_all`, `wanted` is its whole list.
pub fn write_cases(
    duel: &Duel,
    data: &Path,
    wanted: &[Wanted],
    is_all: bool,
    check: bool,
) -> Vec<Change> {
    duel.bench.watcher.busy("Generating", &duel.problem.id);
    let made = duel.bench.each(wanted, |case, runners| {
        make(case, check, &mut duel.round(runners)?)
    });
    if interrupt::received().is_some() {
        return Vec::new();
    }
    let mut ledger = Ledger::read(data);
    let is_ours = |ledger: &Ledger, file: &Made| {
        file.old
            .as_ref()
            .is_none_or(|old| *old == file.hash || ledger.made(&file.path, old))
    };
    let made: Vec<Result<Vec<Made>, Diagnostic>> = made
        .into_iter()
        .map(|files| {
            match files
                .iter()
                .flatten()
                .find(|file| !check && !is_ours(&ledger, file))
            {
                Some(file) => Err(Diagnostic::new(
                    "left as it is: `grader gen` did not make this file, or it was changed since",
                )
                .path(&file.path)
                .help("remove it to have it generated, or give the listed case another name")),
                None => files,
            }
        })
        .collect();
    // A file that merely equals what we would make stays the user's.
    let is_made = |file: &Made| {
        file.old
            .as_ref()
            .is_none_or(|old| ledger.made(&file.path, old))
    };
    // The ledger knows both versions before any file changes, in case we are killed.
    let listed = || {
        made.iter()
            .zip(wanted)
            .filter(|(_, case)| case.arguments.is_some())
            .flat_map(|(files, _)| files)
            .filter(|files| files.iter().all(is_made))
            .flatten()
    };
    let recorded: Vec<(PathBuf, String)> = listed()
        .map(|file| (file.path.clone(), file.hash.clone()))
        .collect();
    recorded
        .iter()
        .for_each(|(path, hash)| ledger.add(path, hash));
    if !check && let Err(error) = ledger.write() {
        return vec![Change::Failed(error)];
    }

    let mut changes: Vec<Change> = interrupt::uninterrupted(|| {
        made.into_iter()
            .map(|files| files.and_then(commit).unwrap_or_else(Change::Failed))
            .collect()
    });
    for (path, hash) in recorded
        .iter()
        .filter(|(path, hash)| ledger::hash_of(path).as_ref() == Some(hash))
    {
        ledger.forget(path);
        ledger.add(path, hash);
    }
    if is_all
        && !changes
            .iter()
            .any(|change| matches!(change, Change::Failed(_)))
    {
        changes.extend(remove_unlisted(&mut ledger, wanted, check));
    }
    changes.extend(
        (!check)
            .then(|| ledger.write().err())
            .flatten()
            .map(Change::Failed),
    );
    changes
}

fn make(case: &Wanted, check: bool, round: &mut Round) -> Result<Vec<Made>, Diagnostic> {
    let name = format!("{}/{}", case.suite, case.name);
    round.use_suite(&case.suite);
    let input = match &case.arguments {
        Some(arguments) => Some(round.generate(&name, arguments)?),
        None => {
            let saved = fs::read(&case.input)
                .map_err(|cause| Diagnostic::unreadable(&case.input, &cause))?;
            round.set(&name, &saved)?;
            round
                .validate(Some(&case.suite))
                .map_err(|error| error.path(&case.input))?;
            None
        }
    };
    if input.is_some() {
        round.validate(Some(&case.suite))?;
    }
    let files = [(&case.answer, round.answer()?), (&case.input, input)];
    let made = files
        .into_iter()
        .filter_map(|(path, content)| Some((path, content?)))
        .map(|(path, content)| {
            let (hash, old) = (ledger::hash(&content), ledger::hash_of(path));
            let draft = (!check && old.as_ref() != Some(&hash))
                .then(|| Draft::replacing(path, &content))
                .transpose()
                .map_err(|cause| save::unwritable(path, &cause))?;
            Ok(Made {
                path: path.clone(),
                hash,
                old,
                draft,
            })
        });
    made.collect()
}

/// An old input goes first and the new one comes last, so that no input is ever seen with another's answer.
fn commit(files: Vec<Made>) -> Result<Change, Diagnostic> {
    let Some(changed) = files
        .iter()
        .rfind(|file| file.old.as_ref() != Some(&file.hash))
        .map(|file| file.path.clone())
    else {
        return Ok(Change::Same);
    };
    if let [
        Made { draft: Some(_), .. },
        Made {
            draft: Some(_),
            path,
            ..
        },
    ] = &files[..]
    {
        let _ = fs::remove_file(path);
    }
    for Made { path, draft, .. } in files {
        draft
            .map(Draft::commit)
            .transpose()
            .map_err(|cause| save::unwritable(&path, &cause))?;
    }
    Ok(Change::Written(changed))
}

/// A case of which any file was changed by hand is the user's from then on.
fn remove_unlisted(ledger: &mut Ledger, wanted: &[Wanted], check: bool) -> Vec<Change> {
    let listed: BTreeSet<&PathBuf> = wanted
        .iter()
        .flat_map(|case| [&case.input, &case.answer])
        .collect();
    let unlisted: Vec<PathBuf> = ledger
        .files()
        .into_iter()
        .filter(|file| !listed.contains(file))
        .collect();
    let is_edited =
        |file: &&PathBuf| ledger::hash_of(file).is_some_and(|hash| !ledger.made(file, &hash));
    let edited: BTreeSet<PathBuf> = unlisted
        .iter()
        .filter(is_edited)
        .map(|file| file.with_extension(""))
        .collect();
    unlisted.iter().for_each(|file| ledger.forget(file));
    let remove = |file: PathBuf| {
        if !check && let Err(cause) = fs::remove_file(&file) {
            return Change::Failed(save::unwritable(&file, &cause));
        }
        Change::Removed(file)
    };
    let unedited = unlisted
        .into_iter()
        .filter(|file| file.exists() && !edited.contains(&file.with_extension("")));
    // No input is left without its answer.
    interrupt::uninterrupted(|| unedited.map(remove).collect())
}

/// Whether `data` holds files that a list once named.
pub fn has_generated(data: &Path) -> bool {
    Ledger::read(data).files().iter().any(|file| file.exists())
}
