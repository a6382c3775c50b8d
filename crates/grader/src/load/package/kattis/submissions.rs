//! Reads the jury's submissions, each with the result that it is expected to get.

use std::path::{Path, PathBuf};

use super::links::Links;
use super::problem_yaml::Metadata;
use super::submissions_yaml::Expectations;
use super::validators_and_grader::programs_in;
use super::{languages, submission_rules};
use crate::load::discover::{archive, file_type};
use crate::load::expectations::{self, Tags};
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::{PackageDir, file_name, has_extension};
use crate::load::package::yaml::Document;
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{
    Diagnostic, Expectation, Judging, Outputs, Requirement, ScoreTree, Solution, Source, Verdict,
    text,
};

/// As in DOMjudge, `@EXPECTED_RESULTS@` does not override these folders.
const FIXED_FOLDERS: [&str; 4] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
];

/// The parts of the package that the submissions depend on.
pub struct SubmissionReader<'a> {
    pub metadata: &'a Metadata,
    pub links: &'a Links,
    pub judging: &'a Judging,
    pub suites: &'a Suites,
    pub score_tree: &'a ScoreTree,
}

impl SubmissionReader<'_> {
    pub fn read(&self, package: &mut PackageDir) -> Result<Vec<Solution>, Diagnostic> {
        let top = package.root.join("submissions");
        let document = Document::read(&top.join("submissions.yaml"), &[])?;
        let stated = Expectations::read(document.top(), self.suites, &self.score_tree.root)?;
        // DOMjudge exports entry points to this file. JSON is YAML too.
        let exported = Document::read(&package.root.join("submissions.json"), &[])?;
        let paths = list_submissions(package, &top);
        let titles = Vec::from_iter(paths.iter().map(|path| text::relative(path, &top)));
        package.verify_only.warnings.extend(stated.unused(&titles));
        let mut solutions = Vec::new();
        for (path, title) in paths.iter().zip(&titles) {
            if file_type::is_compiled(path) {
                let warning = Diagnostic::new("ignored: it is a compiled program, not a source");
                package.verify_only.warnings.push(warning.path(path));
                continue;
            }
            let Some(expectation) = self.read_expectation(package, &stated, path, title)? else {
                continue;
            };
            let is_outputs =
                self.metadata.submit_answer && (path.is_dir() || archive::is_zip(path));
            let outputs = is_outputs.then(|| Source::Outputs(Outputs::at(path)));
            let language = stated.setting(title, "language")?;
            let Some(mut source) = outputs.or_else(|| identify(package, path, language)) else {
                let why = "this submission is not in any one language that is known here";
                let help = "define its language in grader.toml, or name it in submissions.yaml";
                let note = Diagnostic::new(why).path(path).help(help);
                package.verify_only.unchecked.push(note);
                continue;
            };
            let name = package.name_of(path);
            if let Source::Code(code) = &mut source {
                let entry = stated.setting(title, "entrypoint")?;
                let entry = entry.or(exported_entry(&exported, &name)?);
                code.packaging.entry = entry.map(|entry| entry_file(path, entry));
                code.packaging.linked.clone_from(&self.links.submissions);
            }
            submission_rules::apply(package, self.metadata, self.links, &mut source, false);
            solutions.push(Solution {
                name,
                source,
                expectation: Some(expectation),
            });
        }
        Ok(solutions)
    }

    /// Combines what the submission's folder, the tags in its source and `submissions.yaml` say.
    fn read_expectation(
        &self,
        package: &mut PackageDir,
        stated: &Expectations,
        path: &Path,
        title: &str,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let folder = title.split_once('/').map_or("", |(folder, _)| folder);
        let warnings = &mut package.verify_only.warnings;
        let mut default = if self.metadata.legacy {
            of_legacy_folder(folder)
        } else {
            expectations::of_folder(folder)
        };
        let tags = Tags::read(path, warnings);
        if !FIXED_FOLDERS.contains(&folder) {
            default = tags.with_results(default, warnings)?;
        }
        let suites = Vec::from_iter(
            self.suites
                .0
                .iter()
                .map(|(name, cases)| (&**name, &**cases)),
        );
        default = tags.with_details(default, &suites, Some(self.score_tree), warnings)?;
        let Some(mut expectation) = stated.apply(title, default)? else {
            let why = "ignored: neither its folder, submissions.yaml nor @EXPECTED_RESULTS@ says what it should get";
            let warning = Diagnostic::new(why).path(path);
            warnings.push(warning.suggest(folder, expectations::FOLDERS));
            return Ok(None);
        };
        if expectation.messages().next().is_some() && self.judging.helpers().next().is_none() {
            let is_kept = |item: &Requirement| !matches!(item, Requirement::Message(..));
            expectation.requirements.retain(is_kept);
            let why = "its `message` cannot be checked, since each judge's default validator has its own wording";
            let note = Diagnostic::new(why).path(path);
            package.verify_only.unchecked.push(note);
        }
        expectation.title = title.to_owned();
        Ok(Some(expectation))
    }
}

/// The programs in the folders of `top`, and the files beside those folders.
fn list_submissions(package: &mut PackageDir, top: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for path in programs_in(package, top) {
        if path.is_dir() {
            paths.extend(programs_in(package, &path));
        } else if !has_extension(&path, &["yaml", "yml"]) {
            paths.push(path);
        } else if file_name(&path) != "submissions.yaml" {
            let note = Diagnostic::new("not used: the expectations must be in submissions.yaml");
            let note = note.path(path).help("rename it, or remove it");
            package.verify_only.unchecked.push(note);
        }
    }
    paths
}

/// `code` is the language that `submissions.yaml` gives.
/// A language of the format is named even if it is not defined, so that the user is told to define it.
fn identify(package: &PackageDir, path: &Path, code: Option<&str>) -> Option<Source> {
    let language = |code| languages::for_code(package.detector.languages, code);
    match package.program(path, code.map(language)) {
        source @ Source::Code(_) => Some(source),
        _ => Some(package.program(path, Some(language(languages::of_file(path)?)))),
    }
}

fn exported_entry<'a>(exported: &'a Document, name: &str) -> Result<Option<&'a str>, Diagnostic> {
    let mut entries = exported.top().entries()?.into_iter();
    let own = entries.find(|(path, _)| path.trim_end_matches('/') == name);
    own.map_or(Ok(None), |(_, field)| field.get("entry_point")?.text())
}

/// The file that an entry point names. For Java, the entry point is a class.
fn entry_file(program: &Path, entry: &str) -> PathBuf {
    if program.join(entry).is_file() || program.ends_with(entry) {
        return entry.into();
    }
    (entry.replace('.', "/") + ".java").into()
}

/// The legacy tools go by the overall verdict, but the specification goes by every case. Either will do.
fn of_legacy_folder(folder: &str) -> Option<Expectation> {
    const TIMED_OUT: &[Verdict] = &[Verdict::Time];
    let (overall, by_cases) = match folder {
        "accepted" => (&[Verdict::Accepted][..], Expectation::accepted()),
        "wrong_answer" => (WRONG, Expectation::from_verdicts(WRONG, &[])),
        "time_limit_exceeded" => (TIMED_OUT, Expectation::from_verdicts(TIMED_OUT, WRONG)),
        "run_time_error" => (CRASHED, Expectation::from_verdicts(CRASHED, FAILED)),
        // DOMjudge also takes any name of a verdict as the name of a folder.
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
