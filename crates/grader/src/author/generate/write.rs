//! Generates cases and writes their files, without ever replacing a file that is the user's.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::manifest::{self, Manifest};
use super::select::SelectedCases;
use crate::author::toolset::{Toolset, Workspace};
use crate::exec::interrupt;
use crate::load::case_list::CaseSpec;
use crate::model::Diagnostic;
use crate::support::atomic_write::{DraftFile, unwritable};
use crate::support::text_file;

/// What happened to one case or file. Under `--check`, this is what would have happened.
pub enum Change {
    Unchanged,
    /// The case is new or different.
    Written(PathBuf),
    /// The file was generated, and its case is no longer listed.
    Removed(PathBuf),
    Failed(Diagnostic),
}

/// An input or an answer that has been generated, and is not yet in its place.
struct NewFile {
    path: PathBuf,
    hash: String,
    /// The hash of the file that is at `path` already, if there is one.
    old_hash: Option<String>,
    /// The new content, if it has to be written.
    draft: Option<DraftFile>,
}

impl NewFile {
    /// Whether `path` is free, or holds a file that `grader gen` made and nobody has edited.
    fn is_ours(&self, manifest: &Manifest) -> bool {
        let old_hash = self.old_hash.as_ref();
        old_hash.is_none_or(|hash| manifest.contains(&self.path, hash))
    }
}

/// Brings the files of the selected cases up to date. With `check_only`, nothing is written.
pub fn write_cases(toolset: &Toolset, selected: &SelectedCases, check_only: bool) -> Vec<Change> {
    let (session, cases) = (toolset.session, &selected.cases);
    session.progress.busy("Generating", &toolset.problem.id);
    let mut generated = session.map(cases, |case, runners| {
        generate_case(case, check_only, &mut toolset.workspace(runners)?)
    });
    if interrupt::received().is_some() {
        return Vec::new();
    }
    let mut manifest = Manifest::read(&selected.folder);
    let ours = claim_files(cases, &mut generated, &manifest);

    // The manifest lists both versions of a file before the file changes, in case we are killed.
    for (path, hash) in &ours {
        manifest.add(path, hash);
    }
    if !check_only && let Err(error) = manifest.write() {
        return vec![Change::Failed(error)];
    }
    let commits = generated.into_iter().map(|files| commit(files?));
    let commits = commits.map(|committed| committed.unwrap_or_else(Change::Failed));
    let mut changes = interrupt::uninterrupted(|| Vec::from_iter(commits));
    for (path, hash) in &ours {
        if manifest::hash_file(path).as_ref() == Some(hash) {
            manifest.forget(path);
            manifest.add(path, hash);
        }
    }

    let is_failure = |change: &Change| matches!(change, Change::Failed(_));
    if selected.is_whole_list && !changes.iter().any(is_failure) {
        changes.extend(remove_unlisted(&mut manifest, cases, check_only));
    }
    if !check_only && let Err(error) = manifest.write() {
        changes.push(Change::Failed(error));
    }
    changes
}

/// Makes the files of one case, the answer first. A case without generator arguments has its input
/// already, and gets only an answer.
fn generate_case(
    case: &CaseSpec,
    check_only: bool,
    workspace: &mut Workspace,
) -> Result<Vec<NewFile>, Diagnostic> {
    let name = format!("{}/{}", case.suite, case.name);
    workspace.use_suite(&case.suite);
    let mut input = None;
    if case.arguments.is_some() {
        input = Some(workspace.generate_listed(&name, &case.input)?);
        workspace.validate(Some(&case.suite))?;
    } else {
        let path = &case.input;
        let saved = fs::read(path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
        workspace.set_saved_input(&name, &saved)?;
        let validated = workspace.validate(Some(&case.suite));
        validated.map_err(|error| error.path(path))?;
    }
    let mut files = Vec::new();
    for (path, content) in [(&case.answer, workspace.answer()?), (&case.input, input)] {
        let Some(content) = content else { continue };
        let content = text_file::to_save(&content, workspace.suite.reading());
        let (hash, old_hash) = (manifest::hash(&content), manifest::hash_file(path));
        let mut draft = None;
        if !check_only && old_hash.as_ref() != Some(&hash) {
            draft = Some(
                DraftFile::replacing(path, &content).map_err(|cause| unwritable(path, &cause))?,
            );
        }
        files.push(NewFile {
            path: path.clone(),
            hash,
            old_hash,
            draft,
        });
    }
    Ok(files)
}

/// Returns the paths and hashes that belong in the manifest. A case that would replace a file of
/// the user's is turned into an error. A file of the user's that merely equals the generated one
/// stays the user's, and so does an answer to an input that was not generated.
fn claim_files(
    cases: &[CaseSpec],
    generated: &mut [Result<Vec<NewFile>, Diagnostic>],
    manifest: &Manifest,
) -> Vec<(PathBuf, String)> {
    let mut ours = Vec::new();
    for (case, result) in cases.iter().zip(generated) {
        let Ok(files) = result else { continue };
        let hand_made = Vec::from_iter(files.iter().filter(|file| !file.is_ours(manifest)));
        if let Some(file) = hand_made.iter().find(|file| file.draft.is_some()) {
            let message = "this file was left as it is, because `grader gen` did not make it, or it was edited afterwards";
            let help = "remove it to have it generated, or give the listed case another name";
            *result = Err(Diagnostic::new(message).path(&file.path).help(help));
        } else if hand_made.is_empty() && case.arguments.is_some() {
            ours.extend(
                files
                    .iter()
                    .map(|file| (file.path.clone(), file.hash.clone())),
            );
        }
    }
    ours
}

/// Puts the files of one case in place. The old input is removed first and the new input comes
/// last, so that an input is never seen with the answer to another.
fn commit(files: Vec<NewFile>) -> Result<Change, Diagnostic> {
    let is_changed = |file: &&NewFile| file.old_hash.as_ref() != Some(&file.hash);
    let Some(last_changed) = files.iter().rfind(is_changed) else {
        return Ok(Change::Unchanged);
    };
    let change = Change::Written(last_changed.path.clone());
    if let [answer, input] = &files[..]
        && answer.draft.is_some()
        && input.draft.is_some()
    {
        let _ = fs::remove_file(&input.path);
    }
    for NewFile { path, draft, .. } in files {
        if let Some(draft) = draft {
            draft.commit().map_err(|cause| unwritable(&path, &cause))?;
        }
    }
    Ok(change)
}

/// Removes the generated files that belong to none of `cases`. If the user has edited any file of
/// such a case, the whole case is kept, and is the user's from then on.
fn remove_unlisted(manifest: &mut Manifest, cases: &[CaseSpec], check_only: bool) -> Vec<Change> {
    let listed = BTreeSet::from_iter(cases.iter().flat_map(|case| [&case.input, &case.answer]));
    let mut unlisted = BTreeSet::from_iter(manifest.files().filter(|file| !listed.contains(file)));
    let mut edited_cases = BTreeSet::new();
    for file in &unlisted {
        if manifest::hash_file(file).is_some_and(|hash| !manifest.contains(file, &hash)) {
            edited_cases.insert(file.with_extension(""));
        }
        manifest.forget(file);
    }
    unlisted.retain(|file| file.exists() && !edited_cases.contains(&file.with_extension("")));
    let remove = |file: PathBuf| {
        if !check_only && let Err(cause) = fs::remove_file(&file) {
            return Change::Failed(unwritable(&file, &cause));
        }
        Change::Removed(file)
    };
    // A signal must not leave an input without its answer.
    interrupt::uninterrupted(|| unlisted.into_iter().map(remove).collect())
}
