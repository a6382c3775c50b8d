//! Writes a problem's generated cases and missing answers, or finds how they differ from what is there.

pub mod manifest;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use self::manifest::Manifest;
use super::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::load::case_list::CaseSpec;
use crate::model::Diagnostic;
use crate::support::atomic_write::{self, DraftFile};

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
    draft: Option<DraftFile>,
}

/// `data` is the problem's folder of cases. With `is_all`, `wanted` is its whole list.
pub fn write_cases(
    toolset: &Toolset,
    data: &Path,
    wanted: &[CaseSpec],
    is_all: bool,
    check: bool,
) -> Vec<Change> {
    toolset
        .session
        .progress
        .busy("Generating", &toolset.problem.id);
    let made = toolset.session.map(wanted, |case, runners| {
        make(case, check, &mut toolset.round(runners)?)
    });
    if interrupt::received().is_some() {
        return Vec::new();
    }
    let mut manifest = Manifest::read(data);
    let is_ours = |manifest: &Manifest, file: &Made| {
        file.old
            .as_ref()
            .is_none_or(|old| *old == file.hash || manifest.made(&file.path, old))
    };
    let made: Vec<Result<Vec<Made>, Diagnostic>> = made
        .into_iter()
        .map(|files| {
            match files
                .iter()
                .flatten()
                .find(|file| !check && !is_ours(&manifest, file))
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
            .is_none_or(|old| manifest.made(&file.path, old))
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
        .for_each(|(path, hash)| manifest.add(path, hash));
    if !check && let Err(error) = manifest.write() {
        return vec![Change::Failed(error)];
    }

    let mut changes: Vec<Change> = interrupt::uninterrupted(|| {
        made.into_iter()
            .map(|files| files.and_then(commit).unwrap_or_else(Change::Failed))
            .collect()
    });
    for (path, hash) in recorded
        .iter()
        .filter(|(path, hash)| manifest::hash_of(path).as_ref() == Some(hash))
    {
        manifest.forget(path);
        manifest.add(path, hash);
    }
    if is_all
        && !changes
            .iter()
            .any(|change| matches!(change, Change::Failed(_)))
    {
        changes.extend(remove_unlisted(&mut manifest, wanted, check));
    }
    changes.extend(
        (!check)
            .then(|| manifest.write().err())
            .flatten()
            .map(Change::Failed),
    );
    changes
}

fn make(case: &CaseSpec, check: bool, round: &mut Workspace) -> Result<Vec<Made>, Diagnostic> {
    let name = format!("{}/{}", case.suite, case.name);
    round.use_suite(&case.suite);
    let input = match &case.arguments {
        Some(arguments) => Some(round.generate(&name, arguments)?),
        None => {
            let saved = fs::read(&case.input)
                .map_err(|cause| Diagnostic::unreadable(&case.input, &cause))?;
            round.set(&name, &round.cleaned(saved))?;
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
        .filter_map(|(path, content)| Some((path, round.to_save(&content?))))
        .map(|(path, content)| {
            let (hash, old) = (manifest::hash(&content), manifest::hash_of(path));
            let draft = (!check && old.as_ref() != Some(&hash))
                .then(|| DraftFile::replacing(path, &content))
                .transpose()
                .map_err(|cause| atomic_write::unwritable(path, &cause))?;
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
            .map(DraftFile::commit)
            .transpose()
            .map_err(|cause| atomic_write::unwritable(&path, &cause))?;
    }
    Ok(Change::Written(changed))
}

/// A case of which any file was changed by hand is the user's from then on.
fn remove_unlisted(manifest: &mut Manifest, wanted: &[CaseSpec], check: bool) -> Vec<Change> {
    let listed: BTreeSet<&PathBuf> = wanted
        .iter()
        .flat_map(|case| [&case.input, &case.answer])
        .collect();
    let unlisted: Vec<PathBuf> = manifest
        .files()
        .into_iter()
        .filter(|file| !listed.contains(file))
        .collect();
    let is_edited =
        |file: &&PathBuf| manifest::hash_of(file).is_some_and(|hash| !manifest.made(file, &hash));
    let edited: BTreeSet<PathBuf> = unlisted
        .iter()
        .filter(is_edited)
        .map(|file| file.with_extension(""))
        .collect();
    unlisted.iter().for_each(|file| manifest.forget(file));
    let remove = |file: PathBuf| {
        if !check && let Err(cause) = fs::remove_file(&file) {
            return Change::Failed(atomic_write::unwritable(&file, &cause));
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
    Manifest::read(data)
        .files()
        .iter()
        .any(|file| file.exists())
}
