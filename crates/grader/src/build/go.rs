//! The rules of Go: a program is one package, and is built from the top of its module.

use std::path::{Path, PathBuf};

use super::main_file;
use super::stage::Stage;
use crate::model::Language;
use crate::support::least::keep_least;

const MANIFEST: &str = "go.mod";
/// How Go says that it lacks a module, or is older than the program asks for.
pub const UNAVAILABLE_SIGNS: &[&str] = &[
    "missing go.sum entry",
    "GOPROXY=off",
    "updates to go.mod needed",
    "module requires Go",
    "go.mod requires go",
    "inconsistent vendoring",
];

/// Makes the topmost files with `main` the candidates, and keeps only the sources of their package.
pub fn choose(language: &Language, stage: &mut Stage) {
    let is_test = |source: &PathBuf| source.to_string_lossy().ends_with("_test.go");
    let mut mains = main_file::with_main(language, stage, &stage.sources);
    mains.retain(|source| !is_test(source));
    keep_least(&mut mains, |source| source.iter().count());
    let mains = main_file::candidates(&mains, &stage.part);
    let Some(folder) = mains.first().map(|main| main.with_file_name("")) else {
        return;
    };
    if mains.iter().all(|main| main.with_file_name("") == folder) {
        let is_kept = |source: &PathBuf| source.with_file_name("") == folder && !is_test(source);
        stage.sources.retain(is_kept);
        stage.spare_sources.retain(is_kept);
        if let Some(top) = folder
            .ancestors()
            .find(|top| stage.has(&top.join(MANIFEST)))
        {
            let manifest = top.join(MANIFEST);
            stage.put(
                &manifest,
                for_any_patch(&String::from_utf8_lossy(stage.content(&manifest))),
            );
            stage.compile_in = top.to_owned();
            let inner = folder.strip_prefix(top).unwrap_or(&folder);
            stage.package = (!stage.has_named_start).then(|| Path::new(".").join(inner));
        }
    }
    stage.main_candidates = mains;
}

/// `go mod init` asks for the very release that the student has, in a form that Go before 1.21
/// cannot read. Only the first two numbers say what the program may need.
fn for_any_patch(manifest: &str) -> String {
    let loosened = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["toolchain", _] => "\n".to_owned(),
        ["go", version] => format!(
            "go {}\n",
            Vec::from_iter(version.split('.').take(2)).join(".")
        ),
        _ => format!("{line}\n"),
    };
    manifest.lines().map(loosened).collect()
}
