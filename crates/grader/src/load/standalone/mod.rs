//! Loads what `grader test` grades: any solutions, on cases from wherever they are.

pub mod assign_cases;
pub mod find_cases;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::slice;

use self::find_cases::{Place, Search};
use super::config::{Config, ProblemTable};
use super::discover::detect_program::ProgramDetector;
use super::discover::{archive, unused};
use super::package::Package;
use super::project::locate::is_projects;
use super::project::programs::Home;
use super::project::{SolutionSet, filter};
use super::submission::{Submission, Submissions};
use super::{CRATES, Overrides, Project};
use crate::model::{Case, Diagnostic, Problem, text};
use crate::support::cache::Cache;

pub struct Standalone<'a> {
    pub submissions: &'a [Submission],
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

impl Standalone<'_> {
    pub fn load(&self) -> Project {
        let config = match Config::read(self.root) {
            Ok(config) => config,
            Err(errors) => return Project::failed(errors),
        };
        let mut project = self
            .assemble(&config)
            .unwrap_or_else(|error| Project::failed(vec![error]));
        let packages = project
            .problems
            .iter()
            .filter(|problem| problem.package.is_some());
        project.data.extend(
            packages
                .flat_map(Problem::cases)
                .flat_map(Case::files)
                .map(Path::to_owned),
        );
        project.trust = self.flags.trust;
        project
            .diagnostics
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
        let detector = ProgramDetector {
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
            detector,
        }
        .judging(&settings, self.flags)?;
        let mut search = Search {
            root: self.root,
            here: self.here,
            data: self.data,
            flags: self.flags.settings,
            submissions: self.submissions,
            trust: self.flags.trust,
            config,
            judging,
            seen: BTreeMap::new(),
            passed_over: BTreeSet::new(),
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
        let mut groups: Vec<(Place, Vec<&Submission>)> = Vec::new();
        for submission in self.submissions {
            let place = match &named {
                Some(place) => Ok(place.clone()),
                None if contest.is_empty() => search.place_of(submission),
                None => self.package_for(submission, &contest).map(Place::Package),
            };
            match place {
                Ok(place) => match groups.iter_mut().find(|(known, _)| *known == place) {
                    Some((_, all)) => all.push(submission),
                    None => groups.push((place, vec![submission])),
                },
                Err(error) if project.diagnostics.errors.contains(&error) => {}
                Err(error) => project.diagnostics.errors.push(error),
            }
        }
        project.diagnostics.warnings.extend(left_out(&groups));
        let places: Vec<Place> = groups.iter().map(|(place, _)| place.clone()).collect();
        for (place, all) in groups {
            let submissions = Submissions { all, language };
            let part = match (&place, self.root) {
                (Place::Project(filter), Some(root)) => Project::read(
                    root,
                    self.here,
                    config,
                    self.flags,
                    slice::from_ref(filter),
                    SolutionSet::Submissions(&submissions),
                ),
                (Place::Package(package), _) => {
                    package.load(&config.languages, self.flags, Some(&submissions))
                }
                (place, _) => search.problem(place, &submissions, detector),
            };
            if named.is_none()
                && (self.data.is_none() || contest.len() > 1 && self.problem.is_none())
            {
                project.diagnostics.notes.extend(
                    part.problems
                        .iter()
                        .map(|problem| self.choice(&place, problem)),
                );
            }
            project.absorb(part);
        }
        let is_used = |folder: &Path| {
            places
                .iter()
                .any(|place| matches!(place, Place::Working(used, ..) if used == folder))
        };
        let passed_over = search.passed_over.iter().filter(|folder| !is_used(folder));
        project
            .diagnostics
            .warnings
            .extend(passed_over.map(|folder| unused::folder_warning(folder, self.here)));
        Ok(project)
    }

    /// Says which cases the search took for the solutions of `problem`.
    fn choice(&self, place: &Place, problem: &Problem) -> String {
        let shown = |folder: &Path| text::relative(folder, self.here) + "/";
        let source = match place {
            Place::Project(_) => format!("the problem {}", problem.id),
            Place::Package(package) => format!(
                "the package {}",
                text::relative(package.origin(), self.here)
            ),
            Place::Working(top, ..) | Place::Data(top, _) => {
                let top_folder = |input: &Path| {
                    let inner = input
                        .parent()
                        .and_then(|folder| folder.strip_prefix(top).ok()?.iter().next());
                    shown(&inner.map_or(top.clone(), |inner| top.join(inner)))
                };
                let folders: BTreeSet<String> = problem
                    .cases()
                    .map(|case| top_folder(&case.input))
                    .collect();
                Vec::from_iter(folders).join(" and ")
            }
        };
        let whom = match &problem.solutions[..] {
            [only] => only.name.clone(),
            all => text::count(all.len(), "solution"),
        };
        format!(
            "found {} for {whom} in {source}",
            text::count(problem.cases().count(), "case")
        )
    }

    /// The one of `contest` that `--problem` names, or that the entrant or its folder is named for.
    fn package_for(
        &self,
        submission: &Submission,
        contest: &[Package],
    ) -> Result<Package, Diagnostic> {
        let anchor = submission.anchor().unwrap_or_default();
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
            super::require_problem(self.here, id)?;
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
            .map_err(|cause| Diagnostic::unreadable(data, &cause))?;
        if is_projects(self.root, &real) && !archive::is_zip(&real) {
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

/// A warning for each folder with cases that no solution of this run is for.
fn left_out(groups: &[(Place, Vec<&Submission>)]) -> Vec<Diagnostic> {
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
        let number = text::count(cases.len(), "case");
        let names = unused::list(
            cases
                .iter()
                .map(|id| id.strip_prefix("/main/").unwrap_or(&id[1..])),
        );
        Diagnostic::new(format!(
            "left out {number} named for other programs: {names}"
        ))
        .path(folder)
        .help("if any is meant for this solution, rename it, or give --data its folder")
    };
    unused.retain(|_, cases| !cases.is_empty());
    unused.into_iter().map(warning).collect()
}
