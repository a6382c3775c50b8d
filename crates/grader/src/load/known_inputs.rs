//! Finds the inputs that a problem already has, from which `stress` and `shrink` learn what an
//! input looks like. Whatever is wrong with the cases is left for `run` and `test` to report.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::context::LoadContext;
use super::discover::cases::{self, FolderKind, Rules};
use super::discover::pairing::naming::{self, Role};
use super::discover::walk;
use super::layout::ProblemFolders;
use super::package::Package;
use super::standalone::assign_cases;
use super::{Config, Overrides, ProblemResolver, Project, ScopedDiagnostics};
use crate::model::{Case, Judging, KnownInput, Reading, Suite, text};

/// How many folders above an input are searched for the package that holds it.
const PACKAGE_DEPTH: usize = 8;

/// The inputs of all the cases that `project` has, with an answer or without.
pub fn of_loaded(project: &Project) -> Vec<KnownInput> {
    let problems = project.problems.iter().chain(&project.unanswered);
    let suites = problems.flat_map(|problem| &problem.suites);
    suites.flat_map(of_suite).collect()
}

/// The inputs in a project's test data for one problem.
pub fn of_test_data(resolver: &ProblemResolver, folders: &ProblemFolders) -> Vec<KnownInput> {
    let rules = Rules::new(FolderKind::Project, &Judging::default());
    let mut diagnostics = ScopedDiagnostics::default();
    let found = cases::discover(&folders.id, &folders.data, rules, &mut diagnostics);
    let mut inputs = Vec::new();
    for (name, cases) in found.into_iter().chain(diagnostics.unanswered) {
        if let Ok(settings) = resolver.suite_settings(&name) {
            inputs.extend(of_suite(&settings.suite(name, cases)));
        }
    }
    inputs
}

/// The inputs of the package that holds `input`, or else those in its folder that are meant for the
/// same problem.
pub fn around(
    context: &LoadContext,
    input: &Path,
    solution: Option<&Path>,
    reading: Reading,
) -> Vec<KnownInput> {
    let mut folders = input.ancestors().skip(1).take(PACKAGE_DEPTH);
    if let Some(package) = folders.find_map(Package::at) {
        let project = package.load(&context.config.languages, &Overrides::default(), None);
        if project.has_inputs() {
            return of_loaded(&project);
        }
    }
    let stem = |path: &Path| text::name(path.file_stem().unwrap_or_default());
    let name_as = |wanted: Role, path: &Path| {
        let (role, name) = naming::marked(&text::file_name(path))?;
        (role == wanted).then_some(name)
    };
    let case_name = |path: &Path| name_as(Role::Input, path);
    let files = walk::children(input.parent().unwrap_or(input));
    let languages = &context.config.languages;
    let sources = files.iter().filter(|file| languages.marks_a_program(file));
    let sources = Vec::from_iter(sources.map(|source| stem(source)));
    let (paths, names): (Vec<_>, Vec<_>) = (files.iter())
        .filter_map(|file| Some((file, case_name(file)?)))
        .unzip();
    let own_name = case_name(input).unwrap_or_else(|| stem(input));
    let solution = solution.map(stem).unwrap_or_default();
    let is_alike = assign_cases::same_problem(&own_name, &solution, &sources, &names);
    let answers: HashMap<_, _> = (files.iter())
        .filter_map(|file| Some((name_as(Role::Answer, file)?, file)))
        .collect();
    let case = |(path, name): (&PathBuf, String)| {
        let answer = answers.get(&name).copied().cloned();
        known("", &Case::new(name, path.clone(), answer), reading)
    };
    let cases = paths.into_iter().zip(names).zip(is_alike);
    cases
        .filter_map(|(pair, is_alike)| is_alike.then(|| case(pair)))
        .collect()
}

fn of_suite(suite: &Suite) -> impl Iterator<Item = KnownInput> {
    let cases = suite.cases.iter();
    cases.map(|case| known(&suite.name, case, suite.reading()))
}

fn known(suite: &str, case: &Case, reading: Reading) -> KnownInput {
    let id = format!("{suite}/{}", case.name).to_lowercase();
    let mut words = id.split(|char: char| !char.is_alphabetic());
    KnownInput {
        path: case.input.clone(),
        answer: case.answer.clone(),
        options: case.options.clone(),
        reading,
        is_sample: words.any(|word| matches!(word.trim_end_matches('s'), "sample" | "example")),
    }
}

/// The input files in `folder` and below it. Of a package, these are the inputs of its cases.
pub fn inputs_under(folder: &Path) -> Vec<PathBuf> {
    if let Some(package) = Package::at(folder) {
        let project = package.load(&Config::default().languages, &Overrides::default(), None);
        return of_loaded(&project)
            .into_iter()
            .map(|input| input.path)
            .collect();
    }
    let rules = Rules::new(FolderKind::Project, &Judging::default());
    let mut diagnostics = ScopedDiagnostics::default();
    let found = cases::discover("", folder, rules, &mut diagnostics);
    let cases = found
        .into_iter()
        .chain(diagnostics.unanswered)
        .flat_map(|(_, cases)| cases);
    cases.map(|case| case.input).collect()
}
