//! Loads what `grader test` grades: any solutions, on cases from wherever they are.

pub(super) mod assign_cases;
mod case_folder;
mod find_cases;

use std::collections::BTreeSet;
use std::path::Path;
use std::slice;

use self::case_folder::{CaseFolder, left_out_warnings};
pub(super) use self::find_cases::{CaseSource, Search};
use super::context::LoadContext;
use super::discover::archive;
use super::package::Package;
use super::project::locate::is_problem_data;
use super::project::names::find_problem;
use super::project::{self, SolutionSet, filter};
use super::submission::{Submission, Submissions};
use super::{Overrides, ProblemResolver, Project};
use crate::exec::RealPath;
use crate::model::{Case, Diagnostic, Language, Languages, Problem, text};
use crate::support::cache::Cache;

/// What `grader test` asks for.
pub struct Standalone<'a> {
    pub submissions: &'a [Submission],
    pub data: Option<&'a Path>,
    pub problem: Option<&'a str>,
    pub language: Option<&'a str>,
    /// The suites and cases that `--case` names. If there are none, all are run.
    pub only: &'a [String],
    pub flags: &'a Overrides,
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub cache: &'a Cache,
}

/// What `--data` and `--problem` say about where the cases are.
pub(super) enum Target {
    /// Neither flag was given, so the cases are searched for.
    Unnamed,
    /// One source of cases for all the submissions.
    Named(CaseSource),
    /// One or more packages, of which each submission gets one.
    Packages(Vec<Package>),
}

impl Standalone<'_> {
    pub fn load(&self) -> Project {
        let load_all = |context: &LoadContext| self.load_all(context);
        let mut project = LoadContext::load(self.root, self.here, self.flags, load_all);
        project.archive = self.data.filter(|data| data.is_file()).map(Path::to_owned);
        for problem in project
            .problems
            .iter()
            .filter(|problem| problem.package.is_some())
        {
            let files = problem.cases().flat_map(Case::files);
            project.data.extend(files.map(Path::to_owned));
        }
        if !self.only.is_empty() && project.has_inputs() {
            let all = project.problems.iter().chain(&project.unanswered);
            let selection = filter::select_cases(
                self.only,
                &Vec::from_iter(all.cloned()),
                &mut project.diagnostics.errors,
            );
            project.problems = selection.apply(project.problems);
            project.unanswered = selection.apply(project.unanswered);
        }
        project
    }

    fn load_all(&self, context: &LoadContext) -> Result<Project, Diagnostic> {
        let languages = &context.config.languages;
        let language = self.language.map(|name| find_language(languages, name));
        let language = language.transpose()?;
        let resolver = ProblemResolver::new(context, self.here, None);
        let mut search = Search::new(&resolver, self.submissions)?;
        let target = self.target()?;
        let (groups, errors) = self.group_by_source(&target, &mut search);
        let folders = groups.iter().filter_map(|(source, _)| match source {
            CaseSource::Folder(folder) => Some(folder),
            CaseSource::Project(_) | CaseSource::Package(_) => None,
        });
        let mut project = Project::failed(errors);
        project.diagnostics.warnings = left_out_warnings(folders);
        let is_our_choice = match &target {
            Target::Unnamed => true,
            Target::Named(_) => false,
            Target::Packages(packages) => packages.len() > 1 && self.problem.is_none(),
        };
        for (source, all) in groups {
            let submissions = Submissions {
                all,
                language,
                trust: self.flags.trust,
                cache: self.cache,
            };
            let part = match &source {
                CaseSource::Project(filter) => {
                    let solutions = SolutionSet::Submissions(&submissions);
                    project::load(context, slice::from_ref(filter), solutions)
                }
                CaseSource::Package(package) => {
                    package.load(languages, &context.package_overrides(), Some(&submissions))
                }
                CaseSource::Folder(folder) => search
                    .load(folder, &submissions)
                    .unwrap_or_else(|error| Project::failed(vec![error])),
            };
            if is_our_choice {
                let note = |problem| self.describe_choice(&source, problem);
                project
                    .diagnostics
                    .notes
                    .extend(part.problems.iter().map(note));
            }
            project.absorb(part);
        }
        project
            .diagnostics
            .warnings
            .extend(search.unused_folder_warnings());
        Ok(project)
    }

    fn target(&self) -> Result<Target, Diagnostic> {
        let Some(data) = self.data else {
            let Some(id) = self.problem else {
                return Ok(Target::Unnamed);
            };
            let id = find_problem(self.here, id)?;
            return Ok(Target::Named(CaseSource::Project(id.into())));
        };
        target_at(
            data,
            self.problem.is_some(),
            self.root,
            self.here,
            self.cache,
        )
    }

    /// Groups the submissions that get the same cases. The errors are about those that get none.
    fn group_by_source(
        &self,
        target: &Target,
        search: &mut Search,
    ) -> (Vec<(CaseSource, Vec<&Submission>)>, Vec<Diagnostic>) {
        let (mut groups, mut errors) = (Vec::<(_, Vec<_>)>::new(), Vec::new());
        for submission in self.submissions {
            let source = match target {
                Target::Unnamed => search.source_for(submission),
                Target::Named(source) => Ok(source.clone()),
                Target::Packages(packages) => self.package_for(submission, packages),
            };
            match source {
                Ok(source) => match groups.iter_mut().find(|(known, _)| *known == source) {
                    Some((_, group)) => group.push(submission),
                    None => groups.push((source, vec![submission])),
                },
                Err(error) if errors.contains(&error) => {}
                Err(error) => errors.push(error),
            }
        }
        (groups, errors)
    }

    /// The package that `--problem` names, or else the only one, or else the one that the
    /// submission or its folder is named after.
    fn package_for(
        &self,
        submission: &Submission,
        packages: &[Package],
    ) -> Result<CaseSource, Diagnostic> {
        let path = submission.path().unwrap_or_default();
        let own_names = [path.file_stem(), path.parent().and_then(Path::file_name)];
        let names: Vec<String> = match (self.problem, packages) {
            (Some(id), _) => vec![id.to_owned()],
            (None, [only]) => return Ok(CaseSource::Package(only.clone().into())),
            (None, _) => own_names.into_iter().flatten().map(text::name).collect(),
        };
        let package = package_named(packages, &names, self.data.unwrap_or(self.here))?;
        Ok(CaseSource::Package(package.clone().into()))
    }

    /// A note that says which cases were chosen for the solutions of `problem`.
    fn describe_choice(&self, source: &CaseSource, problem: &Problem) -> String {
        let shown = |path: &Path| text::relative(path, self.here);
        let source = match source {
            CaseSource::Project(_) => format!("the problem {}", problem.id),
            CaseSource::Package(package) => format!("the package {}", shown(package.origin())),
            CaseSource::Folder(CaseFolder { path: top, .. }) => {
                let top_folder = |case: &Case| {
                    let mut folders = case.input.ancestors().skip(1);
                    let child = folders.find(|folder| folder.parent() == Some(top));
                    shown(child.unwrap_or(top)) + "/"
                };
                let folders: BTreeSet<String> = problem.cases().map(top_folder).collect();
                Vec::from_iter(folders).join(" and ")
            }
        };
        let solutions = match &problem.solutions[..] {
            [only] => only.name.clone(),
            all => text::count(all.len(), "solution"),
        };
        let cases = text::count(problem.cases().count(), "case");
        format!("found {cases} for {solutions} in {source}")
    }
}

/// What `--data` names. `has_problem` tells whether `--problem` was given too.
pub(super) fn target_at(
    data: &Path,
    has_problem: bool,
    root: Option<&Path>,
    here: &Path,
    cache: &Cache,
) -> Result<Target, Diagnostic> {
    let packages = Package::find(data, cache)?;
    if !packages.is_empty() {
        return Ok(Target::Packages(packages));
    }
    if has_problem {
        let message = "--problem and --data go together only if the data is a folder of packages";
        return Err(Diagnostic::new(message).help("leave one out"));
    }
    let real = data
        .real_path()
        .map_err(|cause| Diagnostic::unreadable(data, &cause))?;
    let (path, name) = if archive::is_zip(&real) {
        (archive::unpack(data, cache)?, real.file_stem())
    } else if is_problem_data(root, &real) {
        return Ok(Target::Named(CaseSource::Project(real)));
    } else if real.is_dir() {
        (real.clone(), real.file_name())
    } else {
        let error = Diagnostic::new("this is neither a folder nor a zip").path(data);
        return Err(error.help("--data takes a folder of cases, or a zip of one"));
    };
    let id = name.map_or("data".to_owned(), text::name);
    let folder = CaseFolder::named(path, id, data, here);
    Ok(Target::Named(CaseSource::Folder(folder)))
}

/// The package with the first of `names` that any has. `data` is where the packages are.
pub(super) fn package_named<'p>(
    packages: &'p [Package],
    names: &[String],
    data: &Path,
) -> Result<&'p Package, Diagnostic> {
    let named = |name: &String| packages.iter().find(|it| it.id.eq_ignore_ascii_case(name));
    names.iter().find_map(named).ok_or_else(|| {
        let name = names.first().map_or("", String::as_str);
        let ids = text::list(packages.iter().map(|package| &package.id), usize::MAX);
        let error = Diagnostic::new(format!("none of these packages is named `{name}`"));
        error
            .path(data)
            .help(format!("choose one with --problem: {ids}"))
    })
}

pub(super) fn find_language<'a>(
    languages: &'a Languages,
    name: &str,
) -> Result<&'a Language, Diagnostic> {
    languages.named(name).ok_or_else(|| {
        let known = text::list(languages.names(), usize::MAX);
        Diagnostic::new(format!("unknown language `{name}`"))
            .help(format!("the languages are {known}"))
    })
}
