//! Finds the input format that the user wrote: the value of `--format`, or a problem's `format.txt`.

use std::fs;
use std::path::Path;

use super::context::LoadContext;
use super::layout::ProblemFolders;
use super::{Project, SmallTextFile};
use crate::format::Format;
use crate::model::{Diagnostic, Problem, StatedFormat, text};
use crate::support::text_file;

const FILE_NAME: &str = "format.txt";

/// Gives each problem the format that `flag` states, or else its own.
pub fn add_to(
    mut project: Project,
    context: &LoadContext,
    flag: Option<&Path>,
) -> Result<Project, Diagnostic> {
    let from_flag = flag.map(|flag| from_flag(context.here, flag)).transpose()?;
    let warnings = &mut project.diagnostics.warnings;
    for problem in &mut project.problems {
        problem.jury.format = match &from_flag {
            None => match own_format(context.root, problem) {
                Ok(format) => format,
                Err(error) => {
                    warnings.push(excused(error)?);
                    None
                }
            },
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

/// Turns the error in a `format.txt` into a warning, if that file was not meant as a format.
fn excused(error: Diagnostic) -> Result<Diagnostic, Diagnostic> {
    let use_of_name = format!("a file named `{FILE_NAME}` is read as an input format");
    let start = error.path.as_deref().and_then(start_of);
    if start.is_none_or(|text| has_a_value(&text)) {
        let help = error.help.iter().chain([&use_of_name]);
        let help = Vec::from_iter(help.map(String::as_str)).join("; ");
        return Err(error.help(help));
    }
    let message = format!("ignored: this is not an input format ({})", error.message);
    let help =
        format!("{use_of_name}, such as `n:1..10 / a:1..100*n`; rename it if it holds notes");
    Ok(Diagnostic { message, ..error }.help(help))
}

fn start_of(path: &Path) -> Option<String> {
    // Opening a FIFO would wait for ever.
    let limit = 2 * Format::MAX_NOTATION as u64;
    let start = path.is_file().then(|| text_file::read_start(path, limit))?;
    Some(String::from_utf8_lossy(&text_file::clean(&start.ok()?)).into_owned())
}

/// Whether a name and a colon are directly followed by a range, by letters or by a list of words.
fn has_a_value(text: &str) -> bool {
    let is_value = |(before, after): (&str, &str)| {
        let mut name = before
            .chars()
            .rev()
            .take_while(|&c| c.is_alphanumeric() || c == '_');
        let is_range = after.contains("..") && !after.starts_with(['.', '/', '\\']);
        name.any(|c| !c.is_numeric())
            && (is_range || after.starts_with('[') || after.trim_matches('|').contains('|'))
    };
    text.split_whitespace()
        .flat_map(|word| word.split(':').zip(word.split(':').skip(1)))
        .any(is_value)
}

fn from_flag(here: &Path, value: &Path) -> Result<StatedFormat, Diagnostic> {
    let (path, notation) = (here.join(value), text::name(value.as_os_str()));
    // A format has colons, spaces or stars. On Windows it also starts like a drive, as in `n:1..9`,
    // but only a path goes on with a slash.
    let has_drive = cfg!(windows) && value.is_absolute();
    match fs::metadata(&path) {
        Ok(_) => from_file(&path),
        Err(_) if notation.contains([':', ' ', '*']) && !has_drive => {
            let source = if notation.contains(':') {
                "--format"
            } else {
                "--format, which names no file"
            };
            checked(notation, None).map_err(|error| Diagnostic {
                message: format!("in {source}: {}", error.message),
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

#[cfg(test)]
mod tests {
    use super::has_a_value;

    #[test]
    fn a_value_tells_a_format_from_prose() {
        for (text, is_format) in [
            ("n:1..9 / a:1..9*m", true),
            ("(u,v:-n..", true),
            ("n 1..9/s:[a-z", true),
            ("op:add|del and more", true),
            ("op:\"+\"|\"-\"", true),
            ("Input: n, and then n numbers in 1..100.", false),
            ("n: 1..100, the number of people", false),
            ("Open 10:30..11:00, see http://host/../a", false),
            ("Example:...", false),
            ("|Input:|Output:|", false),
            ("", false),
        ] {
            assert_eq!(has_a_value(text), is_format, "{text}");
        }
    }
}
