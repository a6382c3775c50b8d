//! Makes a `Program` of the words of `--command`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::{self, Toolchain};
use super::{Built, Options};
use crate::model::{Command, Diagnostic, Language, Program};

pub fn program(command: &Command, options: &Options) -> Built {
    let (first, rest) = command
        .words
        .split_first()
        .ok_or_else(|| Diagnostic::new("the command is empty"))?;
    let file =
        |word: &str| Some(command.base.join(word)).filter(|path| !word.is_empty() && path.exists());
    let mut reads = Vec::new();

    // A language knows the way past a version manager's shim.
    let mut languages = options.languages.0.iter();
    let known = languages.find_map(|language| {
        let word = language.run.first()?;
        let bare = first.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        word.split('|')
            .find(|name| name == first || *name == bare)?;
        let mut own = Language {
            run: vec![first.clone()],
            compile: Vec::new(),
            ..language.clone()
        };
        own.locate
            .iter_mut()
            .filter(|own| *own == word)
            .for_each(|own| own.clone_from(first));
        let Toolchain {
            mut programs,
            reads,
            ..
        } = Toolchain::find(&own).ok()?;
        Some((language, programs.remove(first)?, reads))
    });
    let path = match known {
        Some((language, path, runtime)) => {
            // The interpreter would fail on every case, and the solution would get the blame.
            if let Some(script) = rest.iter().find(|word| !word.starts_with('-'))
                && language.is_source(Path::new(script))
                && !script.contains(char::is_whitespace)
                && file(script).is_none()
            {
                let error =
                    Diagnostic::new(format!("the command's script `{script}` does not exist"));
                return Err(error
                    .help("paths in --command start at the current folder")
                    .into());
            }
            reads = runtime;
            path
        }
        None => {
            let installed = (Path::new(first).iter().count() == 1 && !first.contains('/'))
                .then(|| toolchain::on_path(first));
            installed.flatten().or_else(|| file(first)).ok_or_else(|| {
                Diagnostic::new(format!("the command `{first}` is neither a file nor on the PATH"))
                    .help("--command is split into words, with no shell; for a pipe or a variable, write a script")
            })?
        }
    };
    reads.extend(
        toolchain::prefixes_of(&path)
            .iter()
            .flat_map(|prefix| toolchain::parts_of(prefix)),
    );

    // It runs in a folder of its own, so the paths among its words must be whole.
    let (mut arguments, mut extra_reads): (Vec<OsString>, _) = (Vec::new(), Vec::new());
    for word in rest {
        let named: Option<PathBuf> = file(word);
        arguments.push(named.clone().map_or_else(
            || word.into(),
            |path| path.components().collect::<PathBuf>().into(),
        ));
        extra_reads.extend(named);
    }
    Ok(Program {
        arguments,
        grants: options
            .hidden_paths
            .grant([reads, extra_reads.clone()].concat()),
        extra_reads,
        origins: vec![path.clone()],
        ..Program::executable(path)
    })
}
