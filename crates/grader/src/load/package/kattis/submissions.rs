//! The jury's submissions, and what the package adds to any submission.

use std::path::Path;

use walkdir::WalkDir;

use super::expectations::Expectations;
use super::metadata::Metadata;
use super::programs_in;
use crate::build::toolchain;
use crate::load::labels;
use crate::load::package::site::{Site, file_name};
use crate::load::package::yaml::Document;
use crate::model::label::{CRASHED, FAILED, WRONG};
use crate::model::{Demand, Diagnostic, Label, Problem, Size, Solution, Source, Verdict, text};

/// The format's name for a language, and ours, where they differ.
const LANGUAGES: [(&str, &str); 2] = [("python3", "python"), ("python3", "pypy")];

pub fn read(
    site: &mut Site,
    metadata: &Metadata,
    problem: &Problem,
) -> Result<Vec<Solution>, Diagnostic> {
    let top = site.root.join("submissions");
    let document = Document::read(&top.join("submissions.yaml"), &[])?;
    let expectations = Expectations::read(document.top())?;
    let folders = programs_in(&top)
        .into_iter()
        .filter(|path| file_name(path) != "submissions.yaml");
    let paths: Vec<_> = folders
        .flat_map(|path| {
            if path.is_dir() {
                programs_in(&path)
            } else {
                vec![path]
            }
        })
        .collect();

    let titles: Vec<String> = paths
        .iter()
        .map(|path| text::relative(path, &top))
        .collect();
    site.jury_warnings.extend(expectations.unused(&titles));
    let mut solutions = Vec::new();
    for (path, title) in paths.into_iter().zip(titles) {
        let folder = title.split_once('/').map_or("", |(folder, _)| folder);
        let language = expectations.setting(&title, "language")?;
        let ours = language.map(|named| {
            LANGUAGES
                .iter()
                .find(|(theirs, _)| *theirs == named)
                .map_or(named, |(_, ours)| ours)
        });
        let mut source = site.program(&path, ours);
        let usual = if metadata.legacy {
            legacy_label(folder)
        } else {
            labels::of_folder(folder)
        };
        let tagged = labels::with_tags(usual.clone(), &path, problem, &mut site.jury_warnings)?;
        // As in DOMjudge, no tag overrules these folders.
        let is_fixed = [
            "accepted",
            "wrong_answer",
            "time_limit_exceeded",
            "run_time_error",
        ]
        .contains(&folder);
        let usual = if is_fixed { usual } else { tagged };
        let label = match (&source, expectations.label(&title, usual, problem)?) {
            (Source::Invalid(..) | Source::Executable(_), _) => Err("it is no source of a known language"),
            (_, label) => label.ok_or("neither its folder, submissions.yaml nor @EXPECTED_RESULTS@ says what it should get"),
        };
        match label {
            Err(why) => site
                .jury_warnings
                .push(Diagnostic::new(format!("ignored: {why}")).path(path)),
            Ok(label) => {
                if let Source::Code(code) = &mut source {
                    code.packaging.entry = expectations
                        .setting(&title, "entrypoint")?
                        .map(|entry| entry_file(&path, entry).into());
                }
                dress(site, metadata, &mut source, true);
                solutions.push(Solution {
                    name: site.name(&path),
                    source,
                    label: Some(Label { title, ..label }),
                });
            }
        }
    }
    Ok(solutions)
}

/// For Java, the entry point is a class.
fn entry_file(program: &Path, entry: &str) -> String {
    match program.join(entry).is_file() || program.ends_with(entry) {
        true => entry.to_owned(),
        false => entry.replace('.', "/") + ".java",
    }
}

/// The legacy tools go by the overall verdict, and the specification by every case.
fn legacy_label(folder: &str) -> Option<Label> {
    let (overall, by_cases) = match folder {
        "accepted" => (&[Verdict::Accepted][..], Label::accepted()),
        "wrong_answer" => (WRONG, Label::failing(WRONG, &[])),
        "time_limit_exceeded" => (
            &[Verdict::Time][..],
            Label::failing(&[Verdict::Time], WRONG),
        ),
        "run_time_error" => (CRASHED, Label::failing(CRASHED, FAILED)),
        _ => return labels::of_folder(folder),
    };
    let mut label = Label {
        demands: vec![Demand::Overall(overall.into())],
        other_reading: by_cases.demands,
        ..by_cases
    };
    match folder {
        "accepted" => label.other_reading.push(Demand::Best(true)),
        _ => label.fast_on.clear(),
    }
    Some(label)
}

/// Gives a submission the package's files, constants and rules. With `as_judges_do`, Python is PyPy if that is installed.
pub fn dress(site: &Site, metadata: &Metadata, source: &mut Source, as_judges_do: bool) {
    let Source::Code(code) = source else { return };
    let theirs = LANGUAGES.iter().find(|(_, ours)| *ours == code.language);
    let theirs = theirs.map_or(code.language.as_str(), |(theirs, _)| theirs);
    let size: u64 = WalkDir::new(&code.path)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok().filter(|file| file.is_file()))
        .map(|file| file.len())
        .sum();
    let refusal = match metadata.code_limit {
        Some(limit) if size > limit.0 => Some(format!(
            "the source has {}; the problem's limit is {limit}",
            Size(size)
        )),
        _ if metadata.languages.is_empty()
            || metadata.languages.iter().any(|allowed| allowed == theirs) =>
        {
            None
        }
        _ => Some(format!(
            "the problem must be solved in {}",
            metadata.languages.join(" or ")
        )),
    };
    let overlays = [theirs, "default"].map(|name| site.root.join("include").join(name));
    code.packaging.overlay = overlays.into_iter().find(|folder| folder.is_dir());
    code.packaging.constants.clone_from(&metadata.constants);
    if as_judges_do && code.language == "python" && toolchain::on_path("pypy3").is_some() {
        code.language = "pypy".to_owned();
    }
    if let Some(why) = refusal {
        *source = Source::Invalid(code.path.clone(), why);
    }
}
