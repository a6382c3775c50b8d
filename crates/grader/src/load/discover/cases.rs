//! Finds a problem's cases, and names whatever keeps a file from being one.

use std::fs::File;
use std::io;
use std::path::Path;

use super::file_type::{self, Content};
use super::pairing::{self, Group, naming};
use super::walk::{self, DataFile};
use crate::load::ScopedDiagnostics;
use crate::model::{Case, Diagnostic, Encoding, text};
use crate::support::text_file;

pub type Found = std::collections::BTreeMap<String, Vec<Case>>;

#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub needs_answers: bool,
    /// An `.out` beside another answer is scratch.
    pub ans_wins: bool,
    /// An answer with no input only warns.
    pub allows_orphans: bool,
    /// The folder is someone's desk: only some of it holds cases, and other files are expected.
    pub working: bool,
}

/// The cases under `folder`, by suite. A suite whose files are all faulty is there, empty.
pub fn discover(
    problem: &str,
    folder: &Path,
    rules: Rules,
    diagnostics: &mut ScopedDiagnostics,
) -> Found {
    let mut suites = Found::new();
    let Some(mut listing) = walk::list(problem, folder, rules.working, diagnostics) else {
        return suites;
    };
    for empty in listing.empty_folders.iter().filter(|_| !rules.working) {
        let scope = format!("{problem}/{}", text::relative(empty, folder));
        let warning = Diagnostic::new("this folder holds no cases").path(empty);
        diagnostics.warning(&scope, warning.help("add cases to it, or remove it"));
    }
    listing
        .files
        .retain(|file| !naming::is_readme(pairing::split(&file.relative).1));
    let files = &listing.files;
    let paths: Vec<&str> = files.iter().map(|file| file.relative.as_str()).collect();
    let pairing = pairing::pair(&paths);

    let is_worth_naming = |file: &&DataFile| {
        let (folder, name) = pairing::split(&file.relative);
        !rules.working
            || naming::looks_like_data(name, !folder.is_empty())
                && file.regular
                && !file_type::is_compiled(&file.path)
    };
    for file in pairing
        .strays
        .iter()
        .map(|&index| &files[index])
        .filter(is_worth_naming)
    {
        let suite = pairing::suite_of(pairing::split(&file.relative).0);
        let scope = format!("{problem}/{suite}");
        if file.regular {
            diagnostics.warning(&scope, stray(&file.path));
        } else {
            diagnostics.error(&scope, file_type::not_regular_error(&file.path));
        }
    }
    for group in pairing.groups {
        let scope = format!("{problem}/{}/{}", group.suite, group.name);
        let mut unused = Unused::default();
        match case(&group, files, rules, &mut unused) {
            Err(error) if rules.allows_orphans && group.inputs.is_empty() => {
                diagnostics.warning(&scope, error)
            }
            Ok(None) => {}
            Ok(Some(case)) => suites.entry(group.suite).or_default().push(case),
            Err(error) => {
                suites.entry(group.suite).or_default();
                diagnostics.error(&scope, error);
            }
        }
        for file in unused.scratch {
            diagnostics
                .scratch
                .push((scope.clone(), file.relative.clone()));
        }
        for program in unused.programs.into_iter().filter(|_| !rules.working) {
            let warning = Diagnostic::new("ignored: a compiled program is never an answer");
            diagnostics.warning(&scope, warning.path(&program.path).help("remove it"));
        }
    }
    for cases in suites.values_mut() {
        cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    }
    suites
}

pub fn stray(path: &Path) -> Diagnostic {
    Diagnostic::new("ignored: neither an input nor an answer")
        .path(path)
        .help("name a case's files NAME.in and NAME.out, or move this one away")
}

/// Files that are named as answers, and are none.
#[derive(Default)]
struct Unused<'a> {
    programs: Vec<&'a DataFile>,
    /// What a program printed, beside the real answer.
    scratch: Vec<&'a DataFile>,
}

/// The case that a group of files makes; none if they are all programs.
fn case<'a>(
    group: &Group,
    files: &'a [DataFile],
    rules: Rules,
    unused: &mut Unused<'a>,
) -> Result<Option<Case>, Diagnostic> {
    let mut answers = Vec::new();
    for file in group.answers.iter().map(|&index| &files[index]) {
        match content(file)? {
            Content::Program => unused.programs.push(file),
            _ => answers.push(file),
        }
    }
    if rules.ans_wins && !answers.iter().all(|file| is_scratch(file)) {
        (unused.scratch, answers) = answers.into_iter().partition(|file| is_scratch(file));
    }
    let mut inputs: Vec<&DataFile> = group.inputs.iter().map(|&index| &files[index]).collect();
    // As `1`, made of `1.cpp`.
    inputs.retain(|file| !(rules.working && file.regular && file_type::is_compiled(&file.path)));
    let name = &group.name;
    match (&inputs[..], &answers[..]) {
        ([], []) => Ok(None),
        ([], [answer, ..]) => Err(Diagnostic::new("no input file")
            .path(&answer.path)
            .help(format!("add its input, {name}.in, or remove this answer"))),
        ([input], []) if rules.needs_answers => Err(Diagnostic::new("no answer file")
            .path(&input.path)
            .help(format!(
                "add the expected output, {name}.out, or remove this input; in a project, `grader gen --answers` writes it with the reference"
            ))),
        ([first, second, ..], _) => Err(Diagnostic::new(format!(
            "two cases have the id `{}/{name}`: {} and {}",
            group.suite, first.relative, second.relative
        ))
        .path(&second.path)
        .help("rename one of them")),
        ([input], answers) => {
            content(input)?;
            for (answer, other) in answers.iter().zip(answers.iter().skip(1)) {
                if digest(answer)? != digest(other)? {
                    return Err(Diagnostic::new(format!(
                        "two different answers: {} and {}",
                        answer.relative, other.relative
                    ))
                    .path(&input.path)
                    .help("remove the wrong one"));
                }
            }
            let answer = answers.first().map(|answer| answer.path.clone());
            Ok(Some(Case::new(name.clone(), input.path.clone(), answer)))
        }
    }
}

/// Named as people name what their own program printed.
fn is_scratch(file: &DataFile) -> bool {
    let name = pairing::split(&file.relative).1.to_lowercase();
    let name = naming::without_txt(&name);
    !name.contains("expected")
        && (name.ends_with(".out")
            || name.ends_with(".output")
            || name.starts_with("out") && !name.contains('.'))
}

/// What a file holds, unless it cannot serve as data at all.
fn content(file: &DataFile) -> Result<Content, Diagnostic> {
    if !file.regular {
        return Err(file_type::not_regular_error(&file.path));
    }
    match file_type::content(&file.path).map_err(|cause| unreadable(file, &cause))? {
        Content::LfsPointer => Err(file_type::lfs_pointer_error(&file.path)),
        content => Ok(content),
    }
}

fn unreadable(file: &DataFile, cause: &io::Error) -> Diagnostic {
    Diagnostic::unreadable(&file.path, cause)
}

/// A hash of a file's clean form.
fn digest(file: &DataFile) -> Result<blake3::Hash, Diagnostic> {
    let mut hasher = blake3::Hasher::new();
    File::open(&file.path)
        .and_then(|opened| text_file::copy_clean(opened, Encoding::Utf8, &mut hasher))
        .map_err(|cause| unreadable(file, &cause))?;
    Ok(hasher.finalize())
}
