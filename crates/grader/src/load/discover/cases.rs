//! Finds the cases in a folder, and reports whatever keeps a file from being part of one.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use super::file_type::{self, Content};
use super::own_outputs::OwnOutputs;
use super::pairing::{self, Group, naming};
use super::walk::{self, DataFile};
use crate::load::ScopedDiagnostics;
use crate::model::{Case, Diagnostic, Encoding, Judging, text};
use crate::support::text_file;

pub type CasesBySuite = BTreeMap<String, Vec<Case>>;

/// What a folder of cases is to the user. Each kind is read more leniently than the one before.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum FolderKind {
    /// A problem's folder in a project's `testdata/`.
    #[default]
    Project,
    /// A folder that `--data` names. An `.out` beside another answer is taken for a program's output.
    Named,
    /// The current folder, named by `--data`. An answer with no input is only a warning.
    NamedCurrent,
    /// A folder that the user works in. Only some of it holds cases, and other files are expected.
    Working,
}

#[derive(Clone, Copy, Default)]
pub struct Rules<'a> {
    kind: FolderKind,
    needs_answers: bool,
    own_outputs: Option<&'a OwnOutputs>,
}

impl<'a> Rules<'a> {
    pub fn new(kind: FolderKind, judging: &Judging) -> Self {
        let needs_answers = judging.interactor().is_none();
        Self {
            kind,
            needs_answers,
            own_outputs: None,
        }
    }

    /// In a working folder, an answer that is one of `outputs` then gets a warning.
    pub fn doubting(mut self, outputs: &'a OwnOutputs) -> Self {
        self.own_outputs = (self.kind == FolderKind::Working).then_some(outputs);
        self
    }
}

/// The cases under `folder`. A suite whose files are all faulty is included, with no cases.
pub fn discover(
    problem: &str,
    folder: &Path,
    rules: Rules,
    diagnostics: &mut ScopedDiagnostics,
) -> CasesBySuite {
    let is_working = rules.kind == FolderKind::Working;
    let listing = walk::list(folder, is_working, |error| {
        diagnostics.error(problem, error)
    });
    let walk::Listing {
        mut files,
        empty_folders,
    } = listing.unwrap_or_default();
    if !is_working {
        for empty in &empty_folders {
            let scope = format!("{problem}/{}", text::relative(empty, folder));
            let warning = Diagnostic::new("this folder holds no cases").path(empty);
            diagnostics.warning(&scope, warning.help("add cases to it, or remove it"));
        }
    }
    files.retain(|file| !naming::is_readme(pairing::split(&file.relative).1));
    let paths: Vec<&str> = files.iter().map(|file| file.relative.as_str()).collect();
    let pairing = pairing::pair(&paths);
    for &index in &pairing.strays {
        report_stray(problem, &files[index], is_working, diagnostics);
    }
    let mut suites = CasesBySuite::new();
    for group in pairing.groups {
        let scope = format!("{problem}/{}/{}", group.suite, group.name);
        let answers = real_answers(&group, &files, rules, &scope, diagnostics);
        match answers.and_then(|answers| make_case(&group, &files, &answers, rules)) {
            Ok(None) => {}
            Ok(Some(case)) if case.answer.is_none() && rules.needs_answers => {
                suites.entry(group.suite.clone()).or_default();
                diagnostics.error(&scope, no_answer_error(&case));
                diagnostics
                    .unanswered
                    .entry(group.suite)
                    .or_default()
                    .push(case);
            }
            Ok(Some(case)) => suites.entry(group.suite).or_default().push(case),
            Err(error) if group.inputs.is_empty() && rules.kind >= FolderKind::NamedCurrent => {
                diagnostics.warning(&scope, error);
            }
            Err(error) => {
                suites.entry(group.suite).or_default();
                diagnostics.error(&scope, error);
            }
        }
    }
    for cases in suites
        .values_mut()
        .chain(diagnostics.unanswered.values_mut())
    {
        cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    }
    suites
}

fn report_stray(
    problem: &str,
    file: &DataFile,
    is_working: bool,
    diagnostics: &mut ScopedDiagnostics,
) {
    let (folder, name) = pairing::split(&file.relative);
    if is_working
        && !(naming::looks_like_data(name, !folder.is_empty())
            && file.is_regular
            && !is_compiled(file))
    {
        return;
    }
    let scope = format!("{problem}/{}", pairing::suite_of(folder));
    if file.is_regular {
        diagnostics.warning(&scope, stray_warning(&file.path));
    } else {
        diagnostics.error(&scope, file_type::not_regular_error(&file.path));
    }
}

fn no_answer_error(case: &Case) -> Diagnostic {
    let name = text::file_name(&case.input);
    // People keep a file such as `input.txt` beside their source, to try things by hand.
    let help = if naming::word_role(naming::without_txt(&name)).is_some() {
        "add its expected output; if it is only a scratch file, call it try.txt, and run it with `grader exec SOLUTION try.txt`".to_owned()
    } else {
        format!(
            "add the expected output, {}.out, or remove this input; in a project, `grader gen --answers` writes it with the reference",
            case.name
        )
    };
    Diagnostic::new("no answer file")
        .path(&case.input)
        .help(help)
}

pub fn stray_warning(path: &Path) -> Diagnostic {
    Diagnostic::new("ignored: neither an input nor an answer")
        .path(path)
        .help("name a case's files NAME.in and NAME.out, or move this one away")
}

/// The group's answers, without the compiled programs and the outputs that are only named like one.
fn real_answers<'a>(
    group: &Group,
    files: &'a [DataFile],
    rules: Rules,
    scope: &str,
    diagnostics: &mut ScopedDiagnostics,
) -> Result<Vec<&'a DataFile>, Diagnostic> {
    let (kind, mut answers) = (rules.kind, Vec::new());
    for file in group.answers.iter().map(|&index| &files[index]) {
        if checked_content(file)? != Content::Program {
            answers.push(file);
        } else if kind != FolderKind::Working {
            let warning = Diagnostic::new("ignored: a compiled program is never an answer");
            diagnostics.warning(scope, warning.path(&file.path).help("remove it"));
        }
    }
    if kind >= FolderKind::Named && !answers.iter().all(|file| is_named_as_output(file)) {
        for output in answers.extract_if(.., |file| is_named_as_output(file)) {
            let entry = (scope.to_owned(), output.relative.clone());
            diagnostics.ignored_outputs.push(entry);
        }
    }
    if let (Some(outputs), [answer], [_, ..]) = (rules.own_outputs, &answers[..], &group.inputs[..])
        && outputs.contains(&answer.relative)
    {
        diagnostics.warning(scope, own_output_warning(answer, group));
    }
    Ok(answers)
}

fn own_output_warning(output: &DataFile, group: &Group) -> Diagnostic {
    let message = "this is used as an answer, but the solution may have written it: it is the output file, or a source names it";
    let help = format!(
        "if so, the verdict means nothing, so remove it; if it is the right answer, rename it to {}.ans",
        group.name
    );
    Diagnostic::new(message).path(&output.path).help(help)
}

/// Returns `None` if all of the group's files are compiled programs.
fn make_case(
    group: &Group,
    files: &[DataFile],
    answers: &[&DataFile],
    rules: Rules,
) -> Result<Option<Case>, Diagnostic> {
    let Group { suite, name, .. } = group;
    let error = |message: &str, file: &DataFile, help: &str| {
        Err(Diagnostic::new(message).path(&file.path).help(help))
    };
    let mut inputs: Vec<&DataFile> = group.inputs.iter().map(|&index| &files[index]).collect();
    if rules.kind == FolderKind::Working {
        // A file named `1` may be the program that was compiled from `1.cpp`.
        inputs.retain(|file| !is_compiled(file));
    }
    match (&inputs[..], answers) {
        ([], []) => Ok(None),
        ([], [answer, ..]) => {
            let help = format!("add its input, {name}.in, or remove this answer");
            error("no input file", answer, &help)
        }
        ([first, second, ..], _) => {
            let both = format!("{} and {}", first.relative, second.relative);
            let message = format!("two cases have the id `{suite}/{name}`: {both}");
            error(&message, second, "rename one of them")
        }
        ([input], answers) => {
            checked_content(input)?;
            for (answer, other) in answers.iter().zip(answers.iter().skip(1)) {
                if text_hash(&answer.path)? != text_hash(&other.path)? {
                    let both = format!("{} and {}", answer.relative, other.relative);
                    let message = format!("two different answers: {both}");
                    return error(&message, input, "remove the wrong one");
                }
            }
            let answer = answers.first().map(|answer| answer.path.clone());
            Ok(Some(Case::new(name.clone(), input.path.clone(), answer)))
        }
    }
}

fn is_compiled(file: &DataFile) -> bool {
    file.is_regular && file_type::is_compiled(&file.path)
}

/// Whether a file is named the way that people name their own program's output.
fn is_named_as_output(file: &DataFile) -> bool {
    let name = pairing::split(&file.relative).1.to_lowercase();
    let name = naming::without_txt(&name);
    !name.contains("expected")
        && (name.ends_with(".out")
            || name.ends_with(".output")
            || name.starts_with("out") && !name.contains('.'))
}

/// What a file holds. Fails if the file cannot serve as data at all.
fn checked_content(file: &DataFile) -> Result<Content, Diagnostic> {
    if !file.is_regular {
        return Err(file_type::not_regular_error(&file.path));
    }
    match file_type::content(&file.path) {
        Ok(Content::LfsPointer) => Err(file_type::lfs_pointer_error(&file.path)),
        content => content.map_err(|cause| Diagnostic::unreadable(&file.path, &cause)),
    }
}

/// A hash of a file's text that does not depend on its line ends or its byte-order mark.
fn text_hash(path: &Path) -> Result<blake3::Hash, Diagnostic> {
    let mut hasher = blake3::Hasher::new();
    File::open(path)
        .and_then(|file| text_file::copy_clean(file, Encoding::Utf8, &mut hasher))
        .map_err(|cause| Diagnostic::unreadable(path, &cause))?;
    Ok(hasher.finalize())
}
