//! Finds the input format that the user wrote: the value of `--format`, or a problem's `format.txt`.

use std::fs;
use std::path::{Component, Path};

use super::context::LoadContext;
use super::layout::ProblemFolders;
use super::{Project, SmallTextFile};
use crate::format::Format;
use crate::model::{Diagnostic, Problem, StatedFormat, text};

const FILE_NAME: &str = "format.txt";

/// Gives each problem the format that `flag` states, or else its own.
pub fn add_to(
    mut project: Project,
    context: &LoadContext,
    flag: Option<&Path>,
) -> Result<Project, Diagnostic> {
    let from_flag = flag.map(|flag| from_flag(context.here, flag)).transpose()?;
    for problem in &mut project.problems {
        problem.jury.format = match &from_flag {
            None => own_format(context.root, problem)?,
            given => given.clone(),
        };
    }
    Ok(project)
}

/// The `format.txt` of a problem of the project at `root`.
pub fn own_format(
    root: Option<&Path>,
    problem: &Problem,
) -> Result<Option<StatedFormat>, Diagnostic> {
    let is_in_project = problem.package.is_none() && !problem.id.is_empty();
    let Some(root) = root.filter(|_| is_in_project) else {
        return Ok(None);
    };
    let path = ProblemFolders::new(root, problem.id.as_ref())
        .programs
        .join(FILE_NAME);
    let exists = path.symlink_metadata().is_ok();
    exists.then(|| from_file(&path)).transpose()
}

fn from_flag(here: &Path, value: &Path) -> Result<StatedFormat, Diagnostic> {
    let (path, notation) = (here.join(value), text::name(value.as_os_str()));
    // Every value in a format has a colon. In a path, a colon usually follows a drive.
    let has_drive = matches!(value.components().next(), Some(Component::Prefix(_)));
    match fs::metadata(&path) {
        Ok(_) => from_file(&path),
        Err(_) if notation.contains(':') && !has_drive => {
            checked(notation, None).map_err(|error| Diagnostic {
                message: format!("in --format: {}", error.message),
                ..error
            })
        }
        Err(cause) => {
            let help = "name a file, or give the format itself, as in 'n:1..10 / a:1..100*n'";
            let error = Diagnostic::io("cannot read the format", &cause);
            Err(error.path(path).help(help))
        }
    }
}

fn from_file(path: &Path) -> Result<StatedFormat, Diagnostic> {
    checked(SmallTextFile::read(path)?.source, Some(path)).map_err(|error| error.path(path))
}

fn checked(notation: String, path: Option<&Path>) -> Result<StatedFormat, Diagnostic> {
    if Format::parse(&notation)?.fields().next().is_none() {
        let help = "describe the input, as in `n:1..10 / a:1..100*n`";
        return Err(Diagnostic::new("the format has no values").help(help));
    }
    let path = path.map(Path::to_owned);
    Ok(StatedFormat { notation, path })
}
