//! A driver in Rust is the root of the crate, and its `mod solution;` is pointed to the solution's file.

use std::path::{Path, PathBuf};

use super::{Attempt, Joined, Rules, module};
use crate::model::{Diagnostic, text};

pub const RULES: Rules = Rules {
    attempts,
    alone,
    own_error,
    doubt,
    builds_alone: false,
};

/// The codes of the errors that a missing item causes, at once or because a type is then unknown.
const MISSING_ITEM_CODES: &[&str] = &[
    "E0282", "E0404", "E0405", "E0412", "E0422", "E0425", "E0432", "E0433", "E0531", "E0532",
    "E0574",
];

fn attempts(joined: &Joined) -> Result<Vec<Attempt>, Diagnostic> {
    Ok(vec![attempt(joined, module::choose(joined)?)?])
}

fn alone(joined: &Joined) -> Result<Attempt, Diagnostic> {
    attempt(
        joined,
        Path::new(&joined.driver.module).with_extension("rs"),
    )
}

fn attempt(joined: &Joined, own: PathBuf) -> Result<Attempt, Diagnostic> {
    let (mut stage, main) = (joined.stage.clone(), joined.main()?);
    // A function that the student's own `main` called did not have to be public.
    let lines = stage.content(&own).split_inclusive(|byte| *byte == b'\n');
    let public = lines.flat_map(|line| {
        [
            if line.starts_with(b"fn ") {
                &b"pub "[..]
            } else {
                &[]
            },
            line,
        ]
    });
    stage.put(&own, Vec::from_iter(public).concat());

    let declaration = format!("mod {};", joined.driver.module);
    let root = String::from_utf8_lossy(stage.content(main)).into_owned();
    let is_declaration = |line: &str| {
        line.trim_start()
            .trim_start_matches("pub ")
            .starts_with(&declaration)
    };
    if !root.lines().any(is_declaration) {
        return Err(joined.broken(&format!("it must have the line `{declaration}`")));
    }
    // With a path, a module finds its own modules beside it, as the root of a crate does.
    let path = format!("../{}", text::relative(&own, Path::new("")));
    let stem = own.file_stem().unwrap_or_default().to_string_lossy();
    let has_folder = stage.local_files().any(|file| {
        file.parent() == Some(&own.with_extension("")) && joined.language.is_source(file)
    });
    let pointed = |line: &str| {
        if !is_declaration(line) {
            format!("{line}\n")
        } else if has_folder {
            let folder = &path[..path.len() - text::file_name(&own).len()];
            format!(
                "#[path = {folder:?}] mod own_folder {{ pub mod {stem}; }} use own_folder::{stem} as {};\n",
                joined.driver.module
            )
        } else {
            format!("#[path = {path:?}] {line}\n")
        }
    };
    stage.put(main, String::from_iter(root.lines().map(pointed)));
    stage.flags = vec![format!(
        "--remap-path-prefix={}/..=.",
        text::file_name(&joined.folder)
    )];
    (stage.sources, stage.main_candidates) = (vec![own.clone()], vec![main.clone()]);
    Ok(Attempt {
        stage,
        own: vec![own],
        language: None,
    })
}

fn own_error<'l>(joined: &Joined, log: &'l str) -> Option<&'l str> {
    let module = &joined.driver.module;
    let imports_all = |source: &PathBuf| {
        String::from_utf8_lossy(joined.stage.content(source)).contains(&format!("{module}::*"))
    };
    let may_be_missing = |line: &str| {
        MISSING_ITEM_CODES.iter().any(|code| line.contains(code))
            && (line.contains(module)
                || line.contains("E0282")
                || joined.sources.iter().any(imports_all))
    };
    let errors = log
        .lines()
        .filter(|line| line.starts_with("error") && !line.starts_with("error: aborting"));
    errors.into_iter().find(|line| !may_be_missing(line))
}

fn doubt(joined: &Joined, log: &str, _: &str) -> Option<Diagnostic> {
    let is_unresolved = log.contains("error[E0432]") || log.contains("error[E0433]");
    let uses_root = |source: &PathBuf| {
        String::from_utf8_lossy(joined.stage.content(source)).contains("crate::")
    };
    let why = "this uses paths that start at `crate::`, and the root of the crate is the driver";
    (is_unresolved && joined.stage.sources.iter().any(uses_root)).then(|| {
        joined.refusal(
            why.to_owned(),
            "put the solution's code in one file, or grade it by hand",
        )
    })
}
