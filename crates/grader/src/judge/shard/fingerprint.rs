//! Hashes a run's data, programs and settings, alike on every machine.

use std::fmt::Debug;

use std::path::Path;

use blake3::Hasher;
use walkdir::WalkDir;

use crate::build::{Builder, Role, is_ignored};
use crate::model::{CaseOptions, Checker, Fingerprint, Judging, Problem, Source, Suite, text};
use crate::support::hash;

/// `common` tells of the settings that are no problem's own. It must name no path.
pub fn fingerprint(problems: &[Problem], builder: &Builder, common: &str) -> Fingerprint {
    let [mut data, mut programs, mut settings] = [(); 3].map(|()| Hasher::new());
    add(&mut settings, (env!("CARGO_PKG_VERSION"), common));
    for problem in problems {
        for (suite, case) in problem.suite_cases() {
            let CaseOptions {
                arguments,
                files,
                checker_arguments,
                comparison,
                ..
            } = &*case.options;
            add(
                &mut data,
                (problem.case_id(suite, case), arguments, checker_arguments),
            );
            case.files()
                .chain(files.as_deref())
                .for_each(|path| add_files(&mut data, path));
            comparison.iter().for_each(|own| add(&mut settings, own));
        }
        for solution in &problem.solutions {
            add(&mut programs, &solution.name);
            add_source(&mut programs, &solution.source, Role::Solution, builder);
        }
        problem
            .judging
            .helpers()
            .for_each(|helper| add_source(&mut programs, &helper.source, Role::Helper, builder));
        // The helpers were hashed by their content above. Their paths differ between machines.
        let mut judging = Judging {
            custom_scorer: None,
            ..problem.judging.clone()
        };
        if let Checker::External(checkers) = &mut judging.checker {
            checkers.clear();
        }
        if judging.interactor().is_some() {
            judging.task = Judging::default().task;
        }
        add(&mut settings, (judging, &problem.score_tree));
        for suite in &problem.suites {
            add(
                &mut settings,
                Suite {
                    cases: Vec::new(),
                    ..suite.clone()
                },
            );
        }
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

fn add_source(hasher: &mut Hasher, source: &Source, role: Role, builder: &Builder) {
    match source {
        Source::Command(command) => {
            // The program itself is left out if it is installed, as toolchains are.
            let named = command
                .words
                .iter()
                .enumerate()
                .filter(|(at, word)| *at > 0 || Path::new(word).is_relative());
            let files = named
                .map(|(_, word)| command.base.join(word))
                .filter(|path| path.is_file());
            files.for_each(|file| add_files(hasher, &file));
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

/// A file, or those of a folder, less what tools leave in it.
fn add_files(hasher: &mut Hasher, top: &Path) {
    let entries = WalkDir::new(top)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path()));
    for entry in entries.flatten().filter(|entry| entry.path().is_file()) {
        add(
            hasher,
            (
                text::relative(entry.path(), top),
                hash::content_hash(entry.path()),
            ),
        );
    }
}
