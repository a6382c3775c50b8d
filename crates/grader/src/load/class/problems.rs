//! Finds the problems of an assignment: the project's, or those that `--data` names.

use std::path::PathBuf;
use std::slice;

use super::ClassRequest;
use crate::load::context::LoadContext;
use crate::load::layout::ProblemFolders;
use crate::load::package::Package;
use crate::load::project::{self, SolutionSet};
use crate::load::standalone::{CaseSource, Search, Target, package_named, target_at};
use crate::load::submission::Submissions;
use crate::load::{ProblemResolver, Project, find_problem, find_root, problem_ids};
use crate::model::Diagnostic;

pub struct Assignment {
    /// The id of every problem that there is, and whether it is graded.
    pub problems: Vec<(String, bool)>,
    /// `None` for the problems of the project.
    data: Option<Target>,
}

impl Assignment {
    pub fn find(request: &ClassRequest, context: &LoadContext) -> Result<Self, Diagnostic> {
        let Some(path) = request.data else {
            return Self::of_project(request, context);
        };
        let has_problem = !request.problems.is_empty();
        let data = target_at(path, has_problem, request.root, request.here, request.cache)?;
        let problems = match &data {
            Target::Packages(packages) => {
                let named = request
                    .problems
                    .iter()
                    .map(|name| package_named(packages, slice::from_ref(name), path));
                let named = named.collect::<Result<Vec<&Package>, _>>()?;
                let is_graded = |package: &Package| !has_problem || named.contains(&package);
                packages
                    .iter()
                    .map(|it| (it.id.clone(), is_graded(it)))
                    .collect()
            }
            Target::Named(CaseSource::Folder(folder)) => vec![(folder.problem_id.clone(), true)],
            _ => {
                let error = Diagnostic::new("this is test data of the project").path(path);
                return Err(error.help("choose its problem with --problem"));
            }
        };
        let data = Some(data);
        Ok(Self { problems, data })
    }

    fn of_project(request: &ClassRequest, context: &LoadContext) -> Result<Self, Diagnostic> {
        let help = "grade in the folder of your project, or name a folder of cases with --data";
        let root = find_root(request.here).map_err(|error| error.help(help))?;
        let named = request
            .problems
            .iter()
            .map(|name| find_problem(request.here, name));
        let named = named.collect::<Result<Vec<String>, _>>()?;
        let ids = problem_ids(&root);
        if let Some(part) = named.iter().find(|name| !ids.contains(name)) {
            let error = Diagnostic::new(format!("`{part}` is only a part of a problem"));
            return Err(error.help("a grade needs every case, so name the problem"));
        }
        let is_skipped = |id: &String| context.config.problems.get(id).is_some_and(|it| it.skip);
        let is_graded = |id: &String| (named.is_empty() || named.contains(id)) && !is_skipped(id);
        let problems = ids.iter().map(|id| (id.clone(), is_graded(id))).collect();
        Ok(Self {
            problems,
            data: None,
        })
    }

    pub fn graded_ids(&self) -> Vec<String> {
        let graded = self.problems.iter().filter(|(_, is_graded)| *is_graded);
        graded.map(|(id, _)| id.clone()).collect()
    }

    pub fn is_output_only_package(
        &self,
        id: &str,
        request: &ClassRequest,
        context: &LoadContext,
    ) -> bool {
        let Some(Target::Packages(packages)) = &self.data else {
            return false;
        };
        let none = Submissions {
            all: Vec::new(),
            language: None,
            trust: request.flags.trust,
            cache: request.cache,
        };
        let (languages, flags) = (&context.config.languages, context.package_overrides());
        let named = packages.iter().filter(|package| package.id == id);
        let mut problems =
            named.flat_map(|package| package.load(languages, &flags, Some(&none)).problems);
        problems.any(|problem| problem.judging.is_output_only())
    }

    /// For each problem, its folders if it is the project's.
    pub fn folders(&self, context: &LoadContext) -> Vec<Option<ProblemFolders>> {
        let root = context.root.filter(|_| self.data.is_none());
        let folders = |(id, _): &(String, _)| Some(ProblemFolders::new(root?, id.as_ref()));
        self.problems.iter().map(folders).collect()
    }

    /// A class is not graded on some of its problems only, since every total would be too low.
    pub fn load(
        &self,
        request: &ClassRequest,
        context: &LoadContext,
        submissions: &Submissions,
    ) -> Result<Project, Diagnostic> {
        let graded = self.graded_ids();
        let mut project = Project::default();
        match &self.data {
            Some(Target::Packages(packages)) => {
                let (languages, flags) = (&context.config.languages, context.package_overrides());
                for package in packages.iter().filter(|it| graded.contains(&it.id)) {
                    project.absorb(package.load(languages, &flags, Some(submissions)));
                }
            }
            Some(Target::Named(CaseSource::Folder(folder))) => {
                let resolver = ProblemResolver::new(context, request.here, None);
                project = Search::new(&resolver, &[])?.load(folder, submissions)?;
            }
            _ => {
                let named = graded.iter().filter(|_| !request.problems.is_empty());
                let filters = Vec::from_iter(named.map(PathBuf::from));
                project = project::load(context, &filters, SolutionSet::Submissions(submissions));
            }
        }
        if project.problems.len() < graded.len() || !project.diagnostics.errors.is_empty() {
            project.problems.clear();
        }
        project.unanswered.clear();
        Ok(project)
    }
}
