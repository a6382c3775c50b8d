//! Loads what `grader test` grades: any solutions, on cases from wherever they are.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::cases::{self, Rules};
use super::config::{Config, ProblemTable};
use super::entrant::{Entrant, Entrants};
use super::package::Package;
use super::programs::Home;
use super::project::Field;
use super::source::Finder;
use super::suites::{Found, Tables};
use super::walk::TEST_FOLDERS;
use super::{
    CRATES, Finding, Findings, Overrides, PROBLEMS, Project, TESTDATA, archive, filter, ownership,
    problem_ids,
};
use crate::build::Cache;
use crate::model::{Diagnostic, Judging, Problem, text};

pub struct Trial<'a> {
    pub entrants: &'a [Entrant],
    pub data: Option<&'a Path>,
    pub problem: Option<&'a str>,
    pub language: Option<&'a str>,
    /// Suites and cases; with none, all.
    pub only: &'a [String],
    pub flags: &'a Overrides,
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub cache: &'a Cache,
}

/// Where an entrant's cases are.
#[derive(Clone, PartialEq)]
enum Place {
    /// A filter of the project.
    Project(PathBuf),
    Package(Package),
    /// All that is under a folder, with the name that it goes by.
    Data(PathBuf, String),
    /// Some of those of a working folder: the scopes left to other programs, and the name.
    Working(PathBuf, Vec<String>, String),
}

impl Trial<'_> {
    pub fn load(&self) -> Project {
        let config = match Config::read(self.root) {
            Ok(config) => config,
            Err(errors) => return Project::failed(errors),
        };
        let mut project = self
            .assemble(&config)
            .unwrap_or_else(|error| Project::failed(vec![error]));
        project
            .errors
            .extend(filter::keep_only(self.only, &mut project.problems));
        project.languages = config.languages;
        project.archive = self.data.filter(|data| data.is_file()).map(Path::to_owned);
        project
    }

    fn assemble(&self, config: &Config) -> Result<Project, Diagnostic> {
        let language = self.language.map(|name| {
            config.languages.named(name).ok_or_else(|| {
                let known: Vec<&str> = config.languages.names().collect();
                Diagnostic::new(format!("unknown language `{name}`"))
                    .help(format!("the languages are {}", known.join(", ")))
            })
        });
        let language = language.transpose()?;
        let settings = self.flags.judging.over(&config.judging);
        let (crates, table) = (
            self.root.map(|root| root.join(CRATES)),
            ProblemTable::default(),
        );
        let finder = Finder {
            languages: &config.languages,
            include_dirs: &settings.include_dirs,
            workspace: crates.as_deref(),
            forced: None,
        };
        let judging = Home {
            root: self.here,
            own: None,
            table: &table,
            file: &config.file,
            finder,
        }
        .judging(&settings, self.flags)?;
        let mut search = Search {
            trial: self,
            config,
            judging,
            seen: BTreeMap::new(),
        };

        let mut project = Project::default();
        let contest = self
            .data
            .map(|data| Package::find(data, self.cache))
            .transpose()?
            .unwrap_or_default();
        let named = if contest.is_empty() {
            self.named_place()?
        } else {
            None
        };
        let mut groups: Vec<(Place, Vec<&Entrant>)> = Vec::new();
        for entrant in self.entrants {
            let place = match &named {
                Some(place) => Ok(place.clone()),
                None if contest.is_empty() => search.place_of(entrant),
                None => self.package_for(entrant, &contest).map(Place::Package),
            };
            match place {
                Ok(place) => match groups.iter_mut().find(|(known, _)| *known == place) {
                    Some((_, all)) => all.push(entrant),
                    None => groups.push((place, vec![entrant])),
                },
                Err(error) if project.errors.contains(&error) => {}
                Err(error) => project.errors.push(error),
            }
        }
        project.warnings.extend(left_out(&groups));
        for (place, all) in groups {
            let entrants = Entrants { all, language };
            let part = match (place, self.root) {
                (Place::Project(filter), Some(root)) => Project::read(
                    root,
                    self.here,
                    config,
                    self.flags,
                    &[filter],
                    Field::Entrants(&entrants),
                ),
                (Place::Package(package), _) => {
                    package.load(&config.languages, self.flags, Some(&entrants))
                }
                (place, _) => search.problem(&place, &entrants, finder),
            };
            project.absorb(part);
        }
        Ok(project)
    }

    /// Whether the real path `folder` is data of a problem of the project, whose limits and checker then go with it.
    fn is_projects(&self, folder: &Path) -> bool {
        let testdata = self
            .root
            .and_then(|root| root.join(TESTDATA).canonicalize().ok());
        testdata.is_some_and(|testdata| folder.starts_with(&testdata) && folder != testdata)
    }

    /// The one of `contest` that `--problem` names, or that the entrant or its folder is named for.
    fn package_for(&self, entrant: &Entrant, contest: &[Package]) -> Result<Package, Diagnostic> {
        let anchor = entrant.anchor().unwrap_or_default();
        let own = [
            anchor.file_stem(),
            anchor.parent().and_then(Path::file_name),
        ]
        .into_iter()
        .flatten()
        .map(text::name);
        let names: Vec<String> = self
            .problem
            .map_or_else(|| own.collect(), |id| vec![id.to_owned()]);
        let named = names.iter().find_map(|name| {
            contest
                .iter()
                .find(|package| package.id.eq_ignore_ascii_case(name))
        });
        named
            .or(contest
                .first()
                .filter(|_| contest.len() == 1 && self.problem.is_none()))
            .cloned()
            .ok_or_else(|| {
                let ids: Vec<&str> = contest.iter().map(|package| package.id.as_str()).collect();
                Diagnostic::new(format!(
                    "none of these packages is named `{}`",
                    names.first().map_or("", String::as_str)
                ))
                .path(self.data.unwrap_or(self.here))
                .help(format!("choose one with --problem: {}", ids.join(", ")))
            })
    }

    /// The place that `--problem` or `--data` names.
    fn named_place(&self) -> Result<Option<Place>, Diagnostic> {
        if let Some(id) = self.problem {
            if self.data.is_some() {
                return Err(Diagnostic::new(
                    "--problem and --data go together only if the data is a folder of packages",
                )
                .help("leave one out"));
            }
            super::known_problem(self.here, id)?;
            return Ok(Some(Place::Project(id.into())));
        }
        let Some(data) = self.data else {
            return Ok(None);
        };
        let refuse = |why: String| {
            Diagnostic::new(why)
                .path(data)
                .help("--data takes a folder of cases, or a zip of one")
        };
        let real = data
            .canonicalize()
            .map_err(|cause| refuse(format!("cannot read the data: {}", text::reason(&cause))))?;
        if self.is_projects(&real) && !archive::is_zip(&real) {
            return Ok(Some(Place::Project(real)));
        }
        let (folder, name) = match real.is_dir() {
            true => (real.clone(), real.file_name()),
            false if archive::is_zip(&real) => {
                (archive::unpack(data, self.cache)?, real.file_stem())
            }
            false => return Err(refuse("this is neither a folder nor a zip".to_owned())),
        };
        Ok(Some(Place::Data(
            folder,
            name.map_or("data".to_owned(), text::name),
        )))
    }
}

/// What one folder holds. Scopes have the form `/suite/name`.
struct Contents {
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

struct Search<'a> {
    trial: &'a Trial<'a>,
    config: &'a Config,
    judging: Judging,
    seen: BTreeMap<PathBuf, Contents>,
}

impl Search<'_> {
    fn contents(&mut self, folder: &Path, working: bool) -> &Contents {
        let rules = Rules {
            needs_answers: self.judging.interactor.is_none(),
            ans_wins: true,
            allows_orphans: working || folder == self.trial.here,
            working,
        };
        self.seen.entry(folder.to_owned()).or_insert_with(|| {
            let mut findings = Findings::default();
            let found = cases::discover("", folder, rules, &mut findings);
            Contents { found, findings }
        })
    }

    fn place_of(&mut self, entrant: &Entrant) -> Result<Place, Diagnostic> {
        let Trial {
            here,
            root,
            entrants,
            ..
        } = *self.trial;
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
        let order = match entrants.len() {
            1 => [inside, beside, Some(here.to_owned())],
            _ => [Some(here.to_owned()), beside, inside],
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
        if let Some(folder) = folders.iter().find(|folder| self.trial.is_projects(folder)) {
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
            .map(|folder| text::relative(folder, self.trial.here) + "/")
            .collect();
        let inner = TEST_FOLDERS.map(|name| format!("{name}/")).join(", ");
        let help = match self
            .trial
            .root
            .map(problem_ids)
            .filter(|ids| !ids.is_empty())
        {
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

    fn problem(&mut self, place: &Place, entrants: &Entrants, finder: Finder) -> Project {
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
                let error =
                    Diagnostic::new("no cases found").path(self.trial.data.unwrap_or(folder));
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
            flags: self.trial.flags.settings,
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

/// A warning for each folder with cases that no solution of this run is for.
fn left_out(groups: &[(Place, Vec<&Entrant>)]) -> Vec<Diagnostic> {
    let mut unused: BTreeMap<&Path, BTreeSet<&String>> = BTreeMap::new();
    for (place, _) in groups {
        if let Place::Working(folder, others, _) = place {
            let others = BTreeSet::from_iter(others);
            unused
                .entry(folder)
                .and_modify(|unused| *unused = &*unused & &others)
                .or_insert(others);
        }
    }
    let warning = |(folder, cases): (&Path, BTreeSet<&String>)| {
        let (number, name) = (
            text::count(cases.len(), "case"),
            cases.first()?.rsplit('/').next()?,
        );
        Some(
            Diagnostic::new(format!(
                "left out {number} named for other programs, such as {name}"
            ))
            .path(folder)
            .help("--data takes them all"),
        )
    };
    unused.into_iter().filter_map(warning).collect()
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
