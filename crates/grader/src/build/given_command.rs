//! Makes a `Program` from the words of `--command`.

use std::path::{Path, PathBuf};

use super::error::BuildResult;
use super::options::Options;
use super::toolchain::{self, Toolchain};
use crate::model::{Command, Diagnostic, Language, Program, Trust};

pub fn program(command: &Command, options: &Options) -> BuildResult {
    let Some((name, words)) = command.words.split_first() else {
        return Err(Diagnostic::new("the command is empty").into());
    };
    let mut languages = options.languages.0.iter();
    let runtime = languages.find_map(|language| Some((language, find_runtime(name, language)?)));
    let (path, mut reads) = match &runtime {
        Some((language, (path, toolchain))) => {
            check_script_exists(command, words, language)?;
            (path.clone(), toolchain.reads.clone())
        }
        None => (find_program(command, name)?, Vec::new()),
    };
    let prefixes = toolchain::prefixes_of(&path);
    reads.extend(
        prefixes
            .iter()
            .flat_map(|prefix| toolchain::parts_of(prefix)),
    );

    // The program runs in a folder of its own, so the paths among its arguments must be absolute.
    let mut program = Program::executable(path.clone());
    for word in words {
        let file = existing_path(command, word);
        program.arguments.push(match &file {
            Some(file) => PathBuf::from_iter(file.components()).into(),
            None => word.into(),
        });
        program.extra_reads.extend(file);
    }
    reads.extend_from_slice(&program.extra_reads);
    program.grants = options.hidden_paths.grant(reads);
    if let (Some((_, (_, toolchain))), Trust::Own) = (&runtime, options.trust) {
        toolchain.lend_user_packages(&mut program, options.hidden_paths);
    }
    program.origins = vec![path];
    Ok(program)
}

/// If `name` is the interpreter of `language`, as `python3.12` is, returns its path and its
/// toolchain. The language's `locate` command gets past the shim of a version manager.
fn find_runtime(name: &String, language: &Language) -> Option<(PathBuf, Toolchain)> {
    let interpreter = language.run.first()?;
    let unversioned = name.trim_end_matches(|char: char| char.is_ascii_digit() || char == '.');
    let mut known_names = interpreter.split('|');
    known_names.find(|known| known == name || *known == unversioned)?;
    let renamed = |word| if word == interpreter { name } else { word };
    let mut toolchain = Toolchain::find(&Language {
        run: vec![name.clone()],
        compile: Vec::new(),
        locate: language.locate.iter().map(renamed).cloned().collect(),
        ..language.clone()
    })
    .ok()?;
    Some((toolchain.programs.remove(name)?, toolchain))
}

fn find_program(command: &Command, name: &str) -> Result<PathBuf, Diagnostic> {
    let is_bare_name = Path::new(name).iter().count() == 1 && !name.contains('/');
    if is_bare_name && let Some(installed) = toolchain::on_path(name) {
        return Ok(installed);
    }
    existing_path(command, name).ok_or_else(|| {
        let message = format!("the command `{name}` is neither a file nor on the PATH");
        let help = "--command is split into words, with no shell; for a pipe or a variable, write a script";
        Diagnostic::new(message).help(help)
    })
}

/// With a missing script the interpreter would fail on every case, and the solution would be blamed.
fn check_script_exists(
    command: &Command,
    words: &[String],
    language: &Language,
) -> BuildResult<()> {
    if let Some(script) = words.iter().find(|word| !word.starts_with('-'))
        && language.is_source(Path::new(script))
        && !script.contains(char::is_whitespace)
        && existing_path(command, script).is_none()
    {
        let error = Diagnostic::new(format!("the command's script `{script}` does not exist"));
        let help = "paths in --command start at the current folder";
        return Err(error.help(help).into());
    }
    Ok(())
}

/// The file or folder that `word` names, if there is one.
fn existing_path(command: &Command, word: &str) -> Option<PathBuf> {
    let path = command.base.join(word);
    (!word.is_empty() && path.exists()).then_some(path)
}
