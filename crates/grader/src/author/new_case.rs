//! Adds one case to a folder of tests, for `grader add` and `grader stress --save`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::scaffold::{check_name, first_free_name};
use super::toolset::{Toolset, read_given};
use crate::exec::folders;
use crate::judge::built_helper;
use crate::model::{Diagnostic, Encoding, Reading, Suite, text};
use crate::support::{atomic_write, text_file};

/// How a new case gets its name.
pub enum CaseName {
    /// This name, which must be free.
    Exactly(String),
    /// This name if it is free, or else the first free one of `NAME-2`, `NAME-3` and so on.
    BasedOn(String),
    /// This prefix and the lowest free number.
    Number(String),
}

impl CaseName {
    /// The name that the user gave, or else that of the input's file if it can name a case.
    /// The name starts with `prefix`.
    pub fn choose(given: Option<String>, input_file: Option<&Path>, prefix: &str) -> Self {
        let prefixed = |name: &str| prefix.to_owned() + name.strip_prefix(prefix).unwrap_or(name);
        match (given, input_file.and_then(Path::file_stem).map(text::name)) {
            (Some(name), _) => Self::Exactly(prefixed(&name)),
            (None, Some(stem)) if check_name(&stem).is_ok() => Self::BasedOn(prefixed(&stem)),
            (None, _) => Self::Number(prefix.to_owned()),
        }
    }
}

/// Fails if no case could be saved as `name` in `folder`, whatever its content.
pub fn check_can_save(toolset: &Toolset, folder: &Path, name: &CaseName) -> Result<(), Diagnostic> {
    for validator in &toolset.problem.jury.validators {
        built_helper(toolset.programs, &validator.helper, "validator")?;
    }
    let name = free_name(folder, name)?;
    atomic_write::new_file(&folder.join(name + ".in"), b"").map(drop)
}

/// Validates the content of a user's input file, and returns the input and the answer of a new
/// case. If no answer is given, the reference makes it, if there is one. Messages call the case
/// `name`.
///
/// `encoding` is that of the given files. They are not yet part of the suite, so its own does not apply.
pub fn prepare(
    toolset: &Toolset,
    name: &str,
    input_file: &[u8],
    answer_file: Option<&[u8]>,
    encoding: Encoding,
) -> Result<(Vec<u8>, Option<Vec<u8>>), Diagnostic> {
    toolset.with_workspace(|workspace| {
        let suite = workspace.suite;
        let input = read_for_suite(suite, "the input", input_file, encoding)?;
        workspace.set_input(name, &input)?;
        workspace.validate(Some(&suite.name))?;
        let answer = match answer_file {
            Some(file) => Some(read_for_suite(suite, "the answer", file, encoding)?),
            None if toolset.problem.jury.reference.is_none() => None,
            None => workspace.answer().map_err(suggest_answer_file)?,
        };
        Ok((input, answer))
    })
}

/// Adds to an error about the reference that the case can do without it.
pub fn suggest_answer_file(mut error: Diagnostic) -> Diagnostic {
    error.help = error
        .help
        .map(|help| help + "; or name a file with the answer");
    error
}

fn read_for_suite(
    suite: &Suite,
    what: &str,
    content: &[u8],
    encoding: Encoding,
) -> Result<Vec<u8>, Diagnostic> {
    if suite.raw {
        return Ok(content.to_vec());
    }
    let text = read_given(what, content, Reading::Text(encoding))?;
    if suite.encoding != Encoding::Utf8 && text.contains(&0) {
        let error = Diagnostic::new(format!("{what} holds NUL bytes, as text in UTF-16 does"));
        return Err(error.help(format!(
            "name its encoding, as in --encoding {}",
            suite.encoding.name()
        )));
    }
    Ok(text)
}

/// Writes a new case in `folder`, in a form that the toolset's suite reads back unchanged. Returns
/// the paths that were written, the input's first.
pub fn save(
    toolset: &Toolset,
    folder: &Path,
    name: &CaseName,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let (name, reading) = (
        free_name(folder, name)?,
        toolset.problem.suites[0].reading(),
    );
    let mut drafts = Vec::new();
    for (extension, content) in [("in", Some(input)), ("out", answer)] {
        if let Some(content) = content {
            let path = folder.join(format!("{name}.{extension}"));
            let content = text_file::to_save(content, reading);
            drafts.push(atomic_write::new_file(&path, &content)?);
        }
    }
    atomic_write::commit_all(drafts)
}

/// Keeps a part of a case that could not be saved, and returns its path. The file is in the
/// temporary folder, where no search for cases finds it.
pub fn keep(content: &[u8], extension: &str) -> io::Result<PathBuf> {
    let mut file = tempfile::Builder::new()
        .prefix("pasted-")
        .suffix(extension)
        .tempfile()?;
    file.write_all(content)?;
    Ok(file.into_temp_path().keep()?)
}

/// A name that no file in `folder` has, whatever its extension and its letter case.
fn free_name(folder: &Path, name: &CaseName) -> Result<String, Diagnostic> {
    let taken: HashSet<String> = folders::entries(folder)
        .filter_map(|path| Some(text::name(path.file_stem()?).to_lowercase()))
        .collect();
    let is_taken = |name: &str| taken.contains(&name.to_lowercase());
    match name {
        CaseName::Exactly(name) if is_taken(name) => {
            let error = Diagnostic::new(format!("there is a case `{name}` here already"));
            Err(error.path(folder).help("choose another name"))
        }
        CaseName::Exactly(name) => Ok(name.clone()),
        CaseName::BasedOn(stem) => Ok(first_free_name(stem, is_taken)),
        CaseName::Number(prefix) => {
            let mut numbers = (1u64..).map(|number| format!("{prefix}{number}"));
            Ok(numbers.find(|name| !is_taken(name)).unwrap_or_default())
        }
    }
}
