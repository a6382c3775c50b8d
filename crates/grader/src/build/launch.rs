//! Makes the command that starts a finished build.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::compile::{Compiler, OUT};
use super::stage::{INCLUDE, SOURCES, Stage};
use super::template::Values;
use super::{Built, fault, java, refusal};
use crate::model::{Code, Language, Program};

/// The command that runs the build in `entry`.
pub fn program(code: &Code, compiler: &Compiler, stage: &Stage, entry: &Path) -> Built {
    let language = compiler.language;
    let (home, out) = (entry.join(&stage.home), entry.join(OUT));
    let own_files = if language.name == Language::SCRIPTS {
        &out
    } else {
        &home
    };
    let working_files = code
        .packaging
        .runs_among_its_files
        .then(|| own_files.clone());
    // A script then starts from its copy in the working folder, so that it imports a case's files too.
    let is_copied = working_files.is_some() && stage.home == Path::new(SOURCES);
    let start = if is_copied { Path::new(".") } else { &home };
    let mut values = Values::default()
        .with("{main}", stage.main.iter().map(|main| start.join(main)))
        .with(
            "{sources}",
            stage.sources.iter().map(|source| home.join(source)),
        )
        .with("{include}", [entry.join(INCLUDE)])
        .with("{flags}", &compiler.flags)
        .with("{out}", [&out]);
    if language.uses("{class}") {
        let classes = java::main_classes(&out, stage.main.as_deref());
        match classes.len() {
            0 => return Err(fault("no class has a `main` method")),
            1 => values = values.with("{class}", classes),
            _ => return Err(refusal::several_mains(code, &classes.join(", ")).into()),
        }
    }
    if language.uses("{binary}") {
        let mut made: Vec<PathBuf> = products(entry).map(|file| file.into_path()).collect();
        // Of several, it is the one that the manifest names.
        let manifest = language
            .manifest
            .as_ref()
            .and_then(|name| stage.files.get(&stage.home.join(name)));
        if let Some(manifest) = manifest
            .filter(|_| made.len() > 1)
            .map(|bytes| String::from_utf8_lossy(bytes).replace('\'', "\""))
        {
            made.retain(|file| {
                manifest.contains(&format!("{:?}", file.file_stem().unwrap_or_default()))
            });
        }
        match &made[..] {
            [only] => values = values.with("{binary}", [only]),
            _ => return Err(fault("the build must make exactly one program")),
        }
    }
    let mut words = values.command(&language.run).into_iter();
    let first = words.next().unwrap_or_default();
    let installed = language
        .run
        .first()
        .and_then(|word| compiler.toolchain.programs.get(word));
    let mut grants = compiler.grants.clone();
    grants.read.push(entry.to_owned());
    Ok(Program {
        path: installed.cloned().unwrap_or(first.into()),
        arguments: words.collect(),
        env: language
            .env
            .iter()
            .map(|(name, value)| (name.into(), values.word(value)))
            .collect(),
        grants,
        allowance: language.allowance,
        sources: stage.files.keys().map(|file| entry.join(file)).collect(),
        source_folder: Some(home),
        working_files,
        origins: stage.origins.clone(),
        ..Program::default()
    })
}

fn products(entry: &Path) -> impl Iterator<Item = walkdir::DirEntry> + use<> {
    let files = WalkDir::new(entry.join(OUT)).into_iter().flatten();
    files.filter(|file| file.file_type().is_file())
}
