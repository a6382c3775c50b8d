//! Other judges' packages. Each format has one loader, and all make the same `Problem`.

mod contest;
mod jutge;
mod kattis;
pub mod package_dir;
mod polygon;
mod yaml;

use std::path::{Path, PathBuf};

use self::package_dir::{LoadError, PackageDir};
use super::discover::archive;
use super::discover::detect_program::ProgramDetector;
use super::submission::Submissions;
use super::{Overrides, Project};
use crate::model::{
    Case, Diagnostic, Diagnostics, Languages, Limits, Problem, Size, Suite, TimeLimit, text,
};
use crate::support::cache::Cache;

/// The file that marks each format.
const MARKS: &[(&str, Format)] = &[
    ("problem.yaml", Format::Kattis),
    ("domjudge-problem.ini", Format::Kattis),
    ("problem.xml", Format::Polygon),
    ("handler.yml", Format::Jutge),
    ("task.yaml", Format::Unsupported("a CMS task")),
    ("init.yml", Format::Unsupported("a DMOJ problem")),
    (
        "info.toml",
        Format::Unsupported("a Library Checker problem"),
    ),
];

#[derive(Clone, PartialEq)]
enum Format {
    Kattis,
    Polygon,
    Jutge,
    /// A Jutge problem with a folder for each language. Their cases and answers may differ.
    Translations(Vec<PathBuf>),
    Unsupported(&'static str),
    /// It is part of a contest, and cannot be opened.
    Broken(Diagnostic),
}

/// What every loader must return, so that none can leave a limit unset.
#[derive(Clone, Copy)]
struct PackageLimits {
    time: TimeLimit,
    memory: Size,
    output: Size,
}

/// A package that was found, and is not yet read.
#[derive(Clone, PartialEq)]
pub struct Package {
    pub id: String,
    /// The folder or zip by which the user knows it.
    origin: PathBuf,
    root: PathBuf,
    format: Format,
    /// The real path of the folder of packages that the user named, if it was found in one.
    pub(super) contest: Option<PathBuf>,
    /// What to tell the user about how it was found.
    notes: Vec<String>,
}

impl Package {
    /// The package that `folder` is.
    pub fn at(folder: &Path) -> Option<Self> {
        let folder = folder.canonicalize().ok()?;
        let mut marks = MARKS
            .iter()
            .filter(|(mark, _)| folder.join(mark).symlink_metadata().is_ok());
        let first = marks.next();
        let is_pbm = folder.extension().is_some_and(|ending| ending == "pbm");
        let (root, format) = match first {
            Some((_, format)) => (folder.clone(), format.clone()),
            None if is_pbm => match &jutge::language_folders(&folder)[..] {
                [] => return None,
                [only] => (only.clone(), Format::Jutge),
                several => (folder.clone(), Format::Translations(several.into())),
            },
            None if folder.join("data/secret").is_dir() && folder.join("submissions").is_dir() => {
                (folder.clone(), Format::Kattis)
            }
            None => return None,
        };
        let name = if is_pbm {
            folder.file_stem()
        } else {
            folder.file_name()
        };
        let id = text::name(name?);
        let other = marks.find(|(_, other)| *other != format);
        let note = first.zip(other).map(|((used, _), (unused, _))| {
            format!("{id} has both {used} and {unused}; it was read by its {used}")
        });
        Some(Self {
            id,
            origin: folder,
            root,
            format,
            contest: None,
            notes: Vec::from_iter(note),
        })
    }

    /// The package that a folder or a zip is, or those of the contest that it is.
    pub fn find(path: &Path, cache: &Cache) -> Result<Vec<Self>, Diagnostic> {
        let (folder, is_zip) = match archive::is_zip(path) {
            true => (archive::unpack(path, cache)?, true),
            false => (path.to_owned(), false),
        };
        if let Some(mut package) = Self::at(&folder) {
            if is_zip {
                package.id = text::name(path.file_stem().unwrap_or_default());
                package.origin = path.to_owned();
            }
            return Ok(vec![package]);
        }
        let mut packages = contest::packages(&folder, is_zip, cache);
        // A zip in the folder is unpacked elsewhere, and has only its own files.
        for package in packages
            .iter_mut()
            .filter(|package| package.origin.is_dir())
        {
            package.contest = folder.canonicalize().ok();
        }
        Ok(packages)
    }

    pub(super) fn origin(&self) -> &Path {
        &self.origin
    }

    pub(super) fn is_supported(&self) -> bool {
        !matches!(self.format, Format::Unsupported(_))
    }

    /// Those that share a name go by their paths.
    pub(super) fn tell_apart(packages: &mut [Self], here: &Path) {
        let ids: Vec<String> = packages.iter().map(|package| package.id.clone()).collect();
        for package in packages
            .iter_mut()
            .filter(|package| ids.iter().filter(|id| **id == package.id).count() > 1)
        {
            package.id = text::relative(&package.origin, here);
        }
    }

    /// With no `submissions`, its solutions are the jury's.
    pub(super) fn load(
        &self,
        languages: &Languages,
        flags: &Overrides,
        submissions: Option<&Submissions>,
    ) -> Project {
        let detector = ProgramDetector {
            languages,
            include_dirs: &flags.judging.include_dirs,
            workspace: None,
            forced: None,
        };
        let mut dir = PackageDir {
            root: &self.root,
            // Only this loader keeps links from showing test data to a solution.
            contest: self
                .contest
                .as_deref()
                .filter(|_| self.format == Format::Kattis),
            detector,
            warnings: Vec::new(),
            unchecked_rules: Vec::new(),
            unchecked: Vec::new(),
            jury_warnings: Vec::new(),
        };
        let mut problem = Problem {
            id: self.id.clone(),
            package: Some(self.origin.clone()),
            ..Problem::default()
        };
        problem.solutions = submissions
            .map(|submissions| submissions.solutions(detector))
            .unwrap_or_default();
        let is_forced = submissions.is_some_and(|submissions| submissions.language.is_some());
        let has_limit = flags.settings.time_limit.is_some();
        let read = match &self.format {
            Format::Kattis => kattis::read(&mut dir, &mut problem, is_forced, has_limit),
            Format::Polygon => polygon::read(&mut dir, &mut problem),
            Format::Jutge => jutge::read(&mut dir, &mut problem, has_limit),
            Format::Translations(folders) => {
                return self.load_translations(folders, languages, flags, submissions);
            }
            Format::Unsupported(what) => Err(dir.unsupported(what)),
            Format::Broken(error) => Err(error.clone().into()),
        };
        let mut project = Project {
            diagnostics: Diagnostics {
                warnings: dir.warnings,
                notes: self.notes.clone(),
                ..Diagnostics::default()
            },
            ..Project::default()
        };
        match read.and_then(|limits| Ok(self.settle(&mut problem, limits, flags)?)) {
            Err(LoadError::Broken(error)) => project.diagnostics.errors.push(error),
            Err(LoadError::Unsupported(what)) => project.diagnostics.unchecked.push(Diagnostic {
                path: Some(self.origin.clone()),
                ..what
            }),
            Ok(()) => {
                project.diagnostics.unchecked = dir.unchecked_rules;
                if submissions.is_none() {
                    problem.solutions = problem.jury.solutions.clone();
                    project.diagnostics.unchecked.extend(dir.unchecked);
                    project.diagnostics.warnings.extend(dir.jury_warnings);
                }
                project.problems.push(problem);
            }
        }
        project
    }

    /// The jury's solutions are checked in every language. The user's are tested in English.
    fn load_translations(
        &self,
        folders: &[PathBuf],
        languages: &Languages,
        flags: &Overrides,
        submissions: Option<&Submissions>,
    ) -> Project {
        let mut project = Project::default();
        project.diagnostics.notes = self.notes.clone();
        let names: Vec<String> = folders
            .iter()
            .map(|folder| package_dir::file_name(folder))
            .collect();
        let listed = names.join(", ");
        if submissions.is_some() && names[0] != "en" {
            let error = Diagnostic::new(format!("this problem has cases for each of {listed}"));
            project.diagnostics.errors.push(
                error
                    .path(&self.origin)
                    .help("give --data the folder of one language"),
            );
            return project;
        }
        if submissions.is_some() {
            project.diagnostics.notes.push(format!(
                "{} has cases for each of {listed}; those in en were taken",
                self.id
            ));
        }
        let wanted = if submissions.is_some() {
            1
        } else {
            folders.len()
        };
        for (index, (folder, name)) in folders.iter().zip(&names).enumerate().take(wanted) {
            let translation = Self {
                id: if index == 0 {
                    self.id.clone()
                } else {
                    format!("{}_{name}", self.id)
                },
                origin: self.origin.clone(),
                root: folder.clone(),
                format: Format::Jutge,
                contest: None,
                notes: Vec::new(),
            };
            project.absorb(translation.load(languages, flags, submissions));
        }
        project
    }

    /// Puts the flags over the package's limits, and gives each suite its group's points.
    fn settle(
        &self,
        problem: &mut Problem,
        own: PackageLimits,
        flags: &Overrides,
    ) -> Result<(), Diagnostic> {
        if problem.cases().next().is_none() {
            return Err(Diagnostic::new("the package has no cases")
                .path(&self.origin)
                .help("if its data is generated, generate it first"));
        }
        if flags.changes_rules() {
            let error = Diagnostic::new("a package has its own rules for comparing and checking")
                .path(&self.origin);
            return Err(error.help("only limits can be set over it; to use other rules, give --data its folder of cases"));
        }
        let (settings, groups) = (
            flags.settings,
            problem
                .score_tree
                .as_ref()
                .filter(|score_tree| score_tree.scored)
                .map(|score_tree| score_tree.root.by_suite()),
        );
        let time = settings.time_limit.map_or(own.time, TimeLimit::Fixed);
        let cpu = match time {
            TimeLimit::Fixed(limit) => limit,
            TimeLimit::FromSolutions => TimeLimit::WHILE_MEASURING,
        };
        let limits = Limits::new(
            cpu,
            settings.memory_limit.unwrap_or(own.memory),
            settings.output_limit.unwrap_or(own.output),
        );
        problem.time_limit = Some(time);
        problem.timing.wall = settings.wall_limit;
        problem.judging.helper_time = flags
            .judging
            .time_limit
            .unwrap_or(problem.judging.helper_time);
        for suite in &mut problem.suites {
            suite.limits = Limits {
                wall: settings.wall_limit.unwrap_or(limits.wall),
                ..limits
            };
            let most = groups
                .as_ref()
                .and_then(|groups| Some(groups.get(&*suite.name)?.range.1));
            suite.points = most.filter(|most| most.is_finite()).unwrap_or(0.0);
        }
        Ok(())
    }
}

/// Adds `case` to the suite `name`, whose data is used byte for byte. `settle` sets its limits.
fn add_case(problem: &mut Problem, name: &str, case: Case) {
    match problem.suites.iter_mut().rfind(|suite| suite.name == name) {
        Some(suite) => suite.cases.push(case),
        None => {
            let comparison = case.options.comparison.unwrap_or_default();
            let plain = super::Settings::default().suite(name.to_owned(), vec![case]);
            problem.suites.push(Suite {
                comparison,
                raw: true,
                ..plain
            });
        }
    }
}
