//! Loads what `grader exec` runs: one solution, with the settings of the problem that it belongs to.

use std::path::Path;

use super::context::LoadContext;
use super::discover::cases::{self, FolderKind, Rules};
use super::discover::detect_program::require_program;
use super::discover::{pairing, walk};
use super::layout::{ProblemFolders, TESTDATA};
use super::standalone::find_language;
use super::submission::{Submission, SubmissionKind, Submissions};
use super::{ProblemResolver, Project, ScopedDiagnostics, ToolsetRequest};
use crate::exec::RealPath;
use crate::model::{Case, Checker, Diagnostic, Judging, Problem, Solution, TaskType, text};
use crate::support::cache::Cache;

/// What `grader exec` asks for.
pub struct SingleRun<'a> {
    /// Names the solution, the problem if the user did, and the input if that is a regular file.
    pub request: ToolsetRequest<'a>,
    pub language: Option<&'a str>,
    pub uses_interactor: bool,
    pub cache: &'a Cache,
}

impl SingleRun<'_> {
    /// Loads one problem, with one solution and one suite. The suite has a case if there is an input.
    pub fn load(&self) -> Project {
        let ToolsetRequest {
            root, here, flags, ..
        } = self.request;
        LoadContext::load(root, here, flags, |context| self.load_in(context))
    }

    fn load_in(&self, context: &LoadContext) -> Result<Project, Diagnostic> {
        let id = self.request.chosen_id(context)?.unwrap_or_default();
        let (problem, folder) = id.split_once('/').unwrap_or((&id, ""));
        let (base, suite) = (context.root_or_here(), pairing::suite_of(folder));
        let folders = (!id.is_empty()).then(|| ProblemFolders::new(base, problem.as_ref()));
        let resolver = ProblemResolver::new(context, base, folders.as_ref());
        let solution = self.solution(&resolver)?;
        let mut judging = resolver.judging()?;
        if !self.uses_interactor {
            judging.task = TaskType::Batch(judging.named_files());
        }
        let known = self.known_cases(folders.as_ref(), &judging);
        let case = self
            .request
            .input
            .map(|input| case_of(input, &known, &judging));
        let has_answer = |case: &Case| case.answer.is_some();
        let lacks_answer = known.iter().any(has_answer) && !case.as_ref().is_some_and(has_answer);
        // Only the result of a dialogue is checked, and not if the checker would miss its answer.
        if judging.interactor().is_none() || lacks_answer {
            judging.checker = Checker::Compare;
        }
        let mut data = Vec::from_iter(known.iter().flat_map(Case::files).map(Path::to_owned));
        let testdata = context
            .root
            .and_then(|root| walk::list(&root.join(TESTDATA), false, |_| {}));
        data.extend(
            testdata
                .unwrap_or_default()
                .files
                .into_iter()
                .map(|file| file.path),
        );
        let suite = resolver
            .suite_settings(suite)?
            .suite(suite.to_owned(), Vec::from_iter(case));
        Ok(Project {
            problems: vec![Problem {
                id: problem.to_owned(),
                solutions: vec![solution],
                suites: vec![suite],
                judging,
                ..Problem::default()
            }],
            data,
            ..Project::default()
        })
    }

    fn solution(&self, resolver: &ProblemResolver) -> Result<Solution, Diagnostic> {
        let (context, path) = (
            resolver.context,
            self.request.solution.unwrap_or(self.request.here),
        );
        if let Err(cause) = path.symlink_metadata() {
            let help = "name a source file, a folder, an executable or a problem of the project";
            return Err(Diagnostic::unreadable(path, &cause).help(help));
        }
        let submission = Submission {
            name: text::relative(path, context.here),
            kind: SubmissionKind::of_path(
                path.to_owned(),
                context.flags.trust,
                context.root_or_here(),
            ),
        };
        let language = self
            .language
            .map(|name| find_language(&context.config.languages, name));
        let submissions = Submissions {
            all: vec![&submission],
            language: language.transpose()?,
            trust: context.flags.trust,
            cache: self.cache,
        };
        let mut solution = submissions.solutions("", resolver.detector()).remove(0);
        solution.source = require_program(solution.source)?;
        Ok(solution)
    }

    /// The cases of the problem, and those beside the input. Faults in them do not matter here.
    fn known_cases(&self, folders: Option<&ProblemFolders>, judging: &Judging) -> Vec<Case> {
        let of_problem = folders.map(|folders| (folders.data.as_path(), FolderKind::Project));
        let beside_input = self.request.input.and_then(Path::parent);
        let beside_input = beside_input.map(|folder| (folder, FolderKind::Working));
        let suites = of_problem
            .into_iter()
            .chain(beside_input)
            .flat_map(|(folder, kind)| {
                let rules = Rules::new(kind, judging);
                cases::discover("", folder, rules, &mut ScopedDiagnostics::default()).into_values()
            });
        suites.flatten().collect()
    }
}

/// The case for `input`. It has an answer only for an interactor, and only if one of `known` gives it.
fn case_of(input: &Path, known: &[Case], judging: &Judging) -> Case {
    let real = input.real_path().unwrap_or(input.to_owned());
    let is_same = |case: &&Case| case.input.real_path().is_ok_and(|other| other == real);
    let answer = judging
        .interactor()
        .and_then(|_| known.iter().find(is_same)?.answer.clone());
    Case::new(text::file_name(input), real, answer)
}
