//! Writes files into the user's folders: whole, or not at all.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::model::{Diagnostic, text};

/// A hidden file beside `path`, with the permissions of an ordinary new one.
pub fn draft(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.write_all(content).map(|()| file)
}

pub fn unwritable(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write this: {}", text::reason(cause)))
        .path(path)
        .help("its folder must be writable, with room to spare")
}

/// A symlink is written through.
pub fn replace(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    let real = path.canonicalize().unwrap_or(path.to_owned());
    let written = draft(&real, content).and_then(|draft| Ok(draft.persist(&real)?));
    written
        .map(|_| ())
        .map_err(|cause| unwritable(path, &cause))
}

/// Writes a new case in `folder`, under the first of `names` that no file there has. Gives its input's path.
pub fn save_case(
    folder: &Path,
    names: impl Iterator<Item = String>,
    input: &[u8],
    answer: Option<&[u8]>,
) -> Result<PathBuf, Diagnostic> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let taken: HashSet<String> = entries
        .filter_map(|entry| Some(text::name(entry.path().file_stem()?).to_lowercase()))
        .collect();
    let mut names = names.peekable();
    let first = names.peek().cloned().unwrap_or_default();
    let name = names
        .find(|name| !taken.contains(&name.to_lowercase()))
        .ok_or_else(|| {
            Diagnostic::new(format!("there is a case `{first}` here already"))
                .path(folder)
                .help("choose another name")
        })?;
    let [input_path, answer_path] =
        ["in", "out"].map(|ending| folder.join(format!("{name}.{ending}")));
    let save = || -> io::Result<()> {
        let (input, answer) = (
            draft(&input_path, input)?,
            answer
                .map(|answer| draft(&answer_path, answer))
                .transpose()?,
        );
        input.persist_noclobber(&input_path)?;
        answer
            .map(|answer| answer.persist_noclobber(&answer_path))
            .transpose()
            .inspect_err(|_| _ = fs::remove_file(&input_path))?;
        Ok(())
    };
    save().map_err(|cause| unwritable(&input_path, &cause))?;
    Ok(input_path)
}
