//! The jury's submissions, and what each should get.

use std::path::{Path, PathBuf};

use super::expectations::Expectations;
use super::helpers::programs_in;
use super::links::Links;
use super::metadata::Metadata;
use super::{languages, packaging};
use crate::load::discover::file_type;
use crate::load::expectations::{self, Tags};
use crate::load::package::package_dir::{PackageDir, file_name};
use crate::load::package::yaml::Document;
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{
    Diagnostic, Expectation, Problem, Requirement, Solution, Source, Verdict, nearest, text,
};

/// As in DOMjudge, `@EXPECTED_RESULTS@` does not overrule these folders.
const FIXED_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

pub fn read(
    dir: &mut PackageDir,
    metadata: &Metadata,
    links: &Links,
    problem: &Problem,
) -> Result<Vec<Solution>, Diagnostic> {
    let top = dir.root.join("submissions");
    let document = Document::read(&top.join("submissions.yaml"), &[])?;
    let expectations = Expectations::read(document.top())?;
    // DOMjudge exports entry points to this file. JSON is YAML too.
    let exported = Document::read(&dir.root.join("submissions.json"), &[])?;
    let paths = listed(dir, &top);
    let titles: Vec<String> = paths
        .iter()
        .map(|path| text::relative(path, &top))
        .collect();
    dir.jury_warnings.extend(expectations.unused(&titles));
    let mut solutions = Vec::new();
    for (path, title) in paths.into_iter().zip(titles) {
        if file_type::is_compiled(&path) {
            dir.jury_warnings.push(
                Diagnostic::new("ignored: it is no source, but a compiled program").path(path),
            );
            continue;
        }
        let folder = title.split_once('/').map_or("", |(folder, _)| folder);
        let usual = usual_expectation(dir, metadata, folder, &path, problem)?;
        let Some(mut expectation) = expectations.expectation(&title, usual, problem)? else {
            let why = "ignored: neither its folder, submissions.yaml nor @EXPECTED_RESULTS@ says what it should get";
            dir.jury_warnings.push(Diagnostic {
                help: nearest(folder, expectations::FOLDERS)
                    .map(|near| format!("did you mean `{near}`?")),
                ..Diagnostic::new(why).path(path)
            });
            continue;
        };
        if expectation.messages().next().is_some() && problem.judging.helpers().next().is_none() {
            expectation
                .requirements
                .retain(|requirement| !matches!(requirement, Requirement::Message(..)));
            let why = "its `message` cannot be checked, since each judge's default validator has its own wording";
            dir.unchecked.push(Diagnostic::new(why).path(&path));
        }
        let code = expectations.setting(&title, "language")?;
        let Some(mut source) = source(dir, &path, code) else {
            let note =
                Diagnostic::new("this submission is not in any one language that is known here")
                    .path(path);
            dir.unchecked.push(
                note.help("define its language in grader.toml, or name it in submissions.yaml"),
            );
            continue;
        };
        if let Source::Code(code) = &mut source {
            let entry = expectations
                .setting(&title, "entrypoint")?
                .or(exported_entry(&exported, &dir.name(&path))?);
            code.packaging.entry = entry.map(|entry| entry_file(&path, entry).into());
            code.packaging.linked.clone_from(&links.submissions);
        }
        packaging::apply(dir, metadata, links, &mut source, true);
        solutions.push(Solution {
            name: dir.name(&path),
            source,
            expectation: Some(Expectation {
                title,
                ..expectation
            }),
        });
    }
    Ok(solutions)
}

/// The entries of the folders in `top`, and the files beside those folders.
fn listed(dir: &mut PackageDir, top: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in programs_in(dir, top) {
        if path.is_dir() {
            paths.extend(programs_in(dir, &path));
        } else if file_name(&path) == "submissions.yaml" {
            continue;
        } else if path
            .extension()
            .is_some_and(|ending| ending == "yaml" || ending == "yml")
        {
            let note = Diagnostic::new("not used: the expectations must be in submissions.yaml");
            dir.unchecked
                .push(note.path(path).help("rename it, or remove it"));
        } else {
            paths.push(path);
        }
    }
    paths
}

/// `code` is the language that `submissions.yaml` gives. A language that we lack is named, so that the user can define it.
fn source(dir: &PackageDir, path: &Path, code: Option<&str>) -> Option<Source> {
    let in_language = |code| {
        dir.program(
            path,
            Some(languages::for_code(dir.detector.languages, code)),
        )
    };
    match code.map_or_else(|| dir.program(path, None), in_language) {
        source @ Source::Code(_) => Some(source),
        _ => languages::of_file(path).map(in_language),
    }
}

/// What its folder and the tags in its source say.
fn usual_expectation(
    dir: &mut PackageDir,
    metadata: &Metadata,
    folder: &str,
    program: &Path,
    problem: &Problem,
) -> Result<Option<Expectation>, Diagnostic> {
    let of_folder = if metadata.legacy {
        legacy_expectation(folder)
    } else {
        expectations::of_folder(folder)
    };
    let tags = Tags::read(program, &mut dir.jury_warnings);
    let expectation = if FIXED_FOLDERS.contains(&folder) {
        of_folder
    } else {
        tags.with_results(of_folder, &mut dir.jury_warnings)?
    };
    let suites = problem.suites.iter();
    let suites: Vec<_> = suites.map(|suite| (&*suite.name, &*suite.cases)).collect();
    tags.with_details(
        expectation,
        &suites,
        problem.score_tree.as_ref(),
        &mut dir.jury_warnings,
    )
}

fn exported_entry<'a>(exported: &'a Document, name: &str) -> Result<Option<&'a str>, Diagnostic> {
    let mut entries = exported.top().entries()?.into_iter();
    let own = entries.find(|(path, _)| path.trim_end_matches('/') == name);
    own.map_or(Ok(None), |(_, field)| field.get("entry_point")?.text())
}

/// For Java, the entry point is a class.
fn entry_file(program: &Path, entry: &str) -> String {
    match program.join(entry).is_file() || program.ends_with(entry) {
        true => entry.to_owned(),
        false => entry.replace('.', "/") + ".java",
    }
}

/// The legacy tools go by the overall verdict, and the specification by every case.
fn legacy_expectation(folder: &str) -> Option<Expectation> {
    let (overall, by_cases) = match folder {
        "accepted" => (&[Verdict::Accepted][..], Expectation::accepted()),
        "wrong_answer" => (WRONG, Expectation::from_verdicts(WRONG, &[])),
        "time_limit_exceeded" => (
            &[Verdict::Time][..],
            Expectation::from_verdicts(&[Verdict::Time], WRONG),
        ),
        "run_time_error" => (CRASHED, Expectation::from_verdicts(CRASHED, FAILED)),
        // DOMjudge takes any of its names for a verdict.
        _ => return expectations::of_folder(folder).or_else(|| expectations::of_verdict(folder)),
    };
    let mut expectation = Expectation {
        requirements: vec![Requirement::Overall(overall.into())],
        alternative: by_cases.requirements,
        ..by_cases
    };
    match folder {
        "accepted" => expectation.alternative.push(Requirement::BestScore),
        _ => expectation.fast_on.clear(),
    }
    Some(expectation)
}
