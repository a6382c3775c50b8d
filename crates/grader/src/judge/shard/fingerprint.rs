//! Hashes a run's test data, programs and settings, so that `merge` can tell whether its shards
//! belong together. The hashes are the same on every machine.

use std::fmt::Debug;
use std::path::Path;

use blake3::Hasher;
use walkdir::WalkDir;

use crate::build::{Builder, Role, is_ignored};
use crate::model::{Checker, Fingerprint, Judging, Problem, Source, TaskType, text};
use crate::support::hash;

/// `common` describes the settings that apply to all problems. It must not hold any path of this machine.
pub fn fingerprint(problems: &[Problem], builder: &Builder, common: &str) -> Fingerprint {
    let [mut data, mut programs, mut settings] = [(); 3].map(|()| Hasher::new());
    add(&mut settings, (env!("CARGO_PKG_VERSION"), common));
    for problem in problems {
        for (suite, case) in problem.suite_cases() {
            let (id, options) = (problem.case_id(suite, case), &case.options);
            add(
                &mut data,
                (id, &options.arguments, &options.checker_arguments),
            );
            for path in case.files().chain(options.files.as_deref()) {
                add_files(&mut data, path);
            }
            if let Some(comparison) = &options.comparison {
                add(&mut settings, comparison);
            }
        }
        for solution in &problem.solutions {
            add(&mut programs, &solution.name);
            add_source(&mut programs, &solution.source, Role::Solution, builder);
        }
        for helper in problem.judging.helpers() {
            add_source(&mut programs, &helper.source, Role::Helper, builder);
        }
        add_settings(&mut settings, problem);
    }
    let [data, programs, settings] =
        [data, programs, settings].map(|hasher| hasher.finalize().to_hex()[..32].to_owned());
    Fingerprint {
        data,
        programs,
        settings,
    }
}

fn add(hasher: &mut Hasher, value: impl Debug) {
    hasher.update(format!("{value:?}\n").as_bytes());
}

/// Leaves out the helper programs and the cases, whose paths differ between machines.
fn add_settings(hasher: &mut Hasher, problem: &Problem) {
    let mut judging = problem.judging.clone();
    judging.custom_scorer = None;
    if let Checker::External(checkers) = &mut judging.checker {
        checkers.clear();
    }
    if let TaskType::Communication(task) = &judging.task {
        add(hasher, (task.copies, task.uses_fifos));
    }
    if judging.interactor().is_some() {
        judging.task = Judging::default().task;
    }
    add(hasher, (judging, &problem.score_tree));
    for mut suite in problem.suites.iter().cloned() {
        suite.cases.clear();
        add(hasher, suite);
    }
}

fn add_source(hasher: &mut Hasher, source: &Source, role: Role, builder: &Builder) {
    match source {
        Source::Command(command) => {
            for (index, word) in command.words.iter().enumerate() {
                // An installed program is left out, as toolchains are.
                let is_installed = index == 0 && Path::new(word).is_absolute();
                if !is_installed && command.base.join(word).is_file() {
                    add_files(hasher, &command.base.join(word));
                }
            }
        }
        Source::Outputs(outputs) => {
            for (case, file) in &outputs.files {
                add(
                    hasher,
                    (case, hash::content_hash(&outputs.folder.join(file))),
                );
            }
        }
        Source::Code(code) => {
            add(hasher, &code.language);
            for (path, content) in builder.files_of(code, role) {
                add(hasher, (path, blake3::hash(&content)));
            }
        }
        _ => source
            .path()
            .into_iter()
            .for_each(|path| add_files(hasher, path)),
    }
}

/// Adds a file, or the files of a folder, except those that editors and build tools leave there.
fn add_files(hasher: &mut Hasher, top: &Path) {
    let entries = WalkDir::new(top).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path()));
    for entry in entries.flatten().filter(|entry| entry.path().is_file()) {
        let name = text::relative(entry.path(), top);
        add(hasher, (name, hash::content_hash(entry.path())));
    }
}
