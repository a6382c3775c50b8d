//! Finds the cases for a solution that came with none named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::cases::{self, Rules};
use super::config::{Config, ProblemTable};
use super::entrant::{Entrant, Entrants};
use super::package::Package;
use super::source::Finder;
use super::suites::{Found, Tables};
use super::walk::TEST_FOLDERS;
use super::{
    CRATES, Finding, Findings, PROBLEMS, Project, Settings, TESTDATA, ownership, problem_ids,
};
use crate::model::{Diagnostic, Judging, Problem, text};

/// Where an entrant's cases are.
#[derive(Clone, PartialEq)]
pub enum Place {
    /// A filter of the project.
    Project(PathBuf),
    Package(Package),
    /// All that is under a folder, with the name that it goes by.
    Data(PathBuf, String),
    /// Some of those of a working folder: the scopes left to other programs, and the name.
    Working(PathBuf, Vec<String>, String),
}

/// What one folder holds. Scopes have the form `/suite/name`.
pub struct Contents {
    found: Found,
    findings: Findings,
}

impl Contents {
    /// Every case as `suite/name`, the faulty ones too.
    fn ids(&self) -> Vec<String> {
        let cases = self.found.iter().flat_map(|(suite, cases)| {
            cases
                .iter()
                .map(move |case| format!("{suite}/{}", case.name))
        });
        let faulty = self
            .findings
            .errors
            .iter()
            .map(|error| error.scope.trim_start_matches('/').to_owned());
        cases.chain(faulty).collect()
    }
}

pub struct Search<'a> {
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub data: Option<&'a Path>,
    pub flags: Settings,
    pub is_class: bool,
    pub config: &'a Config,
    pub judging: Judging,
    pub seen: BTreeMap<PathBuf, Contents>,
}

impl Search<'_> {
    fn contents(&mut self, folder: &Path, working: bool) -> &Contents {
        let rules = Rules {
            needs_answers: self.judging.interactor.is_none(),
            ans_wins: true,
            allows_orphans: working || folder == self.here,
            working,
        };
        self.seen.entry(folder.to_owned()).or_insert_with(|| {
            let mut findings = Findings::default();
            let found = cases::discover("", folder, rules, &mut findings);
            Contents { found, findings }
        })
    }

    pub fn place_of(&mut self, entrant: &Entrant) -> Result<Place, Diagnostic> {
        let Self { here, root, .. } = *self;
        let anchor = entrant.anchor();
        let beside = anchor
            .as_deref()
            .and_then(Path::parent)
            .and_then(|folder| folder.canonicalize().ok());
        let inside = anchor
            .as_ref()
            .filter(|path| path.is_dir())
            .and_then(|folder| folder.canonicalize().ok());
        // A class is graded on the teacher's cases, whatever a student's folder holds.
        let order = match self.is_class {
            false => [inside, beside, Some(here.to_owned())],
            true => [Some(here.to_owned()), beside, inside],
        };
        let mut folders: Vec<PathBuf> = order.into_iter().flatten().collect();
        folders.dedup();
        let stem = anchor
            .as_deref()
            .and_then(Path::file_stem)
            .map(text::name)
            .unwrap_or_default();

        // Deep enough for a package's own submissions/accepted/x/main.cpp.
        if let Some(package) = folders
            .iter()
            .flat_map(|folder| folder.ancestors().take(4))
            .find_map(Package::at)
        {
            return Ok(Place::Package(package));
        }
        if let Some(folder) = folders.iter().find(|folder| is_projects(root, folder)) {
            return Ok(Place::Project(folder.clone()));
        }
        // The project's own `testdata/` holds problems, not suites.
        for folder in folders
            .iter()
            .filter(|folder| Some(folder.as_path()) != root || !folder.join(TESTDATA).exists())
        {
            let ids = self.contents(folder, true).ids();
            if ids.is_empty() {
                continue;
            }
            let mut stems = self.stems_in(folder);
            stems.extend(
                Some(stem.clone()).filter(|stem| !stem.is_empty() && !stems.contains(stem)),
            );
            let shares = ownership::share(
                &stem,
                &stems,
                &ids.iter().map(String::as_str).collect::<Vec<_>>(),
            );
            if !shares.contains(&true) {
                let error = Diagnostic::new(format!(
                    "no cases for {}: those here are named for other programs",
                    entrant.name
                ));
                return Err(error.path(folder).help(format!(
                    "name its cases {stem}1.in and {stem}1.out, or use --data to take them all"
                )));
            }
            let others: Vec<String> = ids
                .into_iter()
                .zip(shares)
                .filter(|(_, is_its)| !is_its)
                .map(|(id, _)| format!("/{id}"))
                .collect();
            let name = match (others.is_empty(), folder.file_name()) {
                (true, Some(name)) => text::name(name),
                _ => stem
                    .split(['_', '-', '.', ' '])
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            };
            return Ok(Place::Working(folder.clone(), others, name));
        }
        match root.and_then(|root| problem_for(root, anchor.as_deref(), true)) {
            Some(id) => Ok(Place::Project(id.into())),
            None => Err(self.nowhere(&folders)),
        }
    }

    fn stems_in(&self, folder: &Path) -> Vec<String> {
        let files = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let sources = files.filter(|file| self.config.languages.of_file(file).is_some());
        let mut stems: Vec<String> = sources
            .filter_map(|file| Some(text::name(file.file_stem()?)))
            .collect();
        stems.sort();
        stems.dedup();
        stems
    }

    fn nowhere(&self, folders: &[PathBuf]) -> Diagnostic {
        let places: Vec<String> = folders
            .iter()
            .map(|folder| text::relative(folder, self.here) + "/")
            .collect();
        let inner = TEST_FOLDERS.map(|name| format!("{name}/")).join(", ");
        let help = match self.root.map(problem_ids).filter(|ids| !ids.is_empty()) {
            Some(ids) => format!(
                "choose one of the project's problems with --problem: {}",
                ids.join(", ")
            ),
            None => "put 1.in and 1.out there, or name a folder or a zip with --data".to_owned(),
        };
        Diagnostic::new(format!(
            "no cases found; looked in {}, and in {inner} there",
            places.join(" and ")
        ))
        .help(help)
    }

    pub fn problem(&mut self, place: &Place, entrants: &Entrants, finder: Finder) -> Project {
        let (folder, others, id) = match place {
            Place::Working(folder, others, id) => (folder, &others[..], id),
            Place::Data(folder, id) => (folder, &[][..], id),
            Place::Project(_) | Place::Package(_) => return Project::default(),
        };
        let contents = self.contents(folder, matches!(place, Place::Working(..)));
        let others: BTreeSet<&String> = others.iter().collect();
        let mut found = contents.found.clone();
        for (suite, cases) in &mut found {
            cases.retain(|case| !others.contains(&format!("/{suite}/{}", case.name)));
        }
        found.retain(|_, cases| !cases.is_empty());
        let heard = |findings: &[Finding]| -> Vec<Diagnostic> {
            findings
                .iter()
                .filter(|finding| !others.contains(&finding.scope))
                .map(|finding| finding.diagnostic.clone())
                .collect()
        };
        let mut project = Project {
            errors: heard(&contents.findings.errors),
            warnings: heard(&contents.findings.warnings),
            ..Project::default()
        };
        if found.is_empty() {
            if project.errors.is_empty() {
                let error = Diagnostic::new("no cases found").path(self.data.unwrap_or(folder));
                project
                    .errors
                    .push(error.help("a case is a pair of files, such as 1.in and 1.out"));
            }
            return project;
        }
        let tables = Tables {
            problem: id,
            table: &ProblemTable::default(),
            file: &self.config.file,
            defaults: self.config.defaults,
            flags: self.flags,
        };
        let mut findings = Findings::default();
        project.problems.extend(
            tables
                .suites(found, &mut findings, 0)
                .map(|suites| Problem {
                    id: id.clone(),
                    solutions: entrants.solutions(finder),
                    suites,
                    judging: self.judging.clone(),
                    ..Problem::default()
                }),
        );
        project.errors.extend(heard(&findings.errors));
        project.warnings.extend(heard(&findings.warnings));
        project
    }
}

/// The problem that a solution is named for or lies under; failing that, with `or_only`, the project's only one.
pub fn problem_for(root: &Path, solution: Option<&Path>, or_only: bool) -> Option<String> {
    let ids = problem_ids(root);
    let real = solution
        .and_then(|path| path.canonicalize().ok())
        .unwrap_or_default();
    let under = [PROBLEMS, CRATES].map(|own| real.strip_prefix(root.join(own)).ok()?.iter().next());
    let names = under
        .into_iter()
        .chain([real.file_stem()])
        .flatten()
        .map(text::name);
    names
        .into_iter()
        .find(|name| ids.contains(name))
        .or_else(|| ids.first().filter(|_| or_only && ids.len() == 1).cloned())
}

/// Whether the real path `folder` is data of a problem of the project, whose limits and checker then go with it.
pub fn is_projects(root: Option<&Path>, folder: &Path) -> bool {
    let testdata = root.and_then(|root| root.join(TESTDATA).canonicalize().ok());
    testdata.is_some_and(|testdata| folder.starts_with(&testdata) && folder != testdata)
}
