//! Loads a problem for `stress`, `shrink`, `gen` and `add`. They need its programs and settings,
//! and at most the inputs of its cases.

use std::path::{Path, PathBuf};
use std::slice;

use super::context::LoadContext;
use super::discover::detect_program::require_program;
use super::discover::pairing;
use super::layout::{ProblemFolders, TESTDATA};
use super::package::Package;
use super::project::case_list::{CaseSpec, LIST};
use super::project::names::{ProblemNames, find_problem};
use super::project::{generators, solutions};
use super::{
    HelperChoice, Overrides, ProblemResolver, Project, Standalone, Submission, SubmissionKind,
    is_within, known_inputs, stated_format,
};
use crate::exec::RealPath;
use crate::model::{
    Checker, Diagnostic, Helper, Judging, Jury, KnownInput, Problem, Reading, Solution, Validator,
    text,
};
use crate::support::cache::Cache;

/// What people call these programs elsewhere. An error points to such a file, but never runs it.
const GENERATOR_NAMES: &[&str] = &["gen", "generate", "rand", "random"];
const REFERENCE_NAMES: &[&str] = &["brute", "bruteforce", "brute_force", "naive", "slow", "ref"];

/// What one of those commands asks for.
#[derive(Clone, Copy)]
pub struct ToolsetRequest<'a> {
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub flags: &'a Overrides,
    /// `problem` or `problem/suite`. If it is not given, it is inferred from `input` or `solution`.
    pub problem: Option<&'a str>,
    pub solution: Option<&'a Path>,
    pub input: Option<&'a Path>,
    pub generator: HelperChoice<'a>,
    /// The cases of `cases.txt` whose generators are needed.
    pub listed: &'a [CaseSpec],
    pub reference: HelperChoice<'a>,
    /// Whether the problem's solution may make the answers, if it has no reference.
    pub solution_may_stand_in: bool,
    /// The validators that flags name. If there are none, the problem's own is used.
    pub validators: &'a [PathBuf],
    /// The value of `--format`. Without one, the problem's own format is used.
    pub format: Option<&'a Path>,
    /// Whether to look for the inputs that the problem has.
    pub wants_inputs: bool,
    /// The cases or the package that `--data` names.
    pub data: Option<&'a Path>,
    pub cache: &'a Cache,
    /// The folder in which a new case is saved. If it is a suite of the problem, its settings apply.
    pub saves_in: Option<&'a Path>,
    /// The names of further suites whose settings are needed.
    pub other_suites: &'a [&'a str],
}

impl ToolsetRequest<'_> {
    /// Loads one problem, whose suites have no cases: first the chosen suite, then `other_suites`.
    /// A package keeps its suites and cases, from which its tools are then chosen.
    pub fn load(&self) -> Project {
        LoadContext::load(self.root, self.here, self.flags, |context| {
            let mut notes = Vec::new();
            let mut project = match self.data {
                Some(data) if Package::find(data, self.cache)?.is_empty() => {
                    self.load_with_cases(context, data, &mut notes)
                }
                Some(_) => self.load_package(context),
                None => Ok(Project {
                    problems: vec![self.load_problem(context, &mut notes)?],
                    ..Project::default()
                }),
            }?;
            project.diagnostics.notes.extend(notes);
            stated_format::add_to(project, context, self.format)
        })
    }

    /// The problem, with the inputs of the cases at `data`.
    fn load_with_cases(
        &self,
        context: &LoadContext,
        data: &Path,
        notes: &mut Vec<String>,
    ) -> Result<Project, Diagnostic> {
        let (mut problem, found) = (
            self.load_problem(context, notes)?,
            self.load_cases(self.flags, None),
        );
        problem.jury.inputs = known_inputs::of_loaded(&found);
        let inputs = problem.jury.inputs.iter().map(|input| input.path.clone());
        let mut project = Project {
            data: inputs.chain(found.data).collect(),
            archive: found.archive,
            ..Project::default()
        };
        if problem.jury.inputs.is_empty() {
            let none = || Diagnostic::new("no cases found").path(data);
            let why = found.diagnostics.errors.into_iter().next();
            project.diagnostics.warnings.push(why.unwrap_or_else(none));
        }
        project.problems.push(problem);
        Ok(project)
    }

    /// The package's problem, with the programs that flags name.
    fn load_package(&self, context: &LoadContext) -> Result<Project, Diagnostic> {
        let mut project = self.load_cases(self.flags, self.problem);
        if !project.diagnostics.errors.is_empty() {
            project.problems.clear();
        }
        project.problems.truncate(1);
        let inputs = known_inputs::of_loaded(&project);
        let resolver = ProblemResolver::new(context, self.here, None);
        if let Some(Problem {
            jury, solutions, ..
        }) = project.problems.first_mut()
        {
            for solution in solutions {
                require_program(solution.source.clone())?;
            }
            jury.inputs = inputs;
            jury.generator = resolver.helper("generator", self.generator)?;
            jury.reference = resolver.helper("reference", self.reference)?;
            let real = |validator: &Validator| validator.helper.source.path()?.real_path().ok();
            for mut named in resolver.validators(self.validators)? {
                if jury.validators.iter().all(|own| real(own) != real(&named)) {
                    named.is_from_flag = true;
                    jury.validators.push(named);
                }
            }
        }
        Ok(project)
    }

    /// The id of the project's problem or suite that the command is about, if there is one.
    pub(super) fn chosen_id(&self, context: &LoadContext) -> Result<Option<String>, Diagnostic> {
        let by_input = self.input.and_then(|input| self.folder_id(input.parent()?));
        let by_input = by_input.or_else(|| self.folder_id(self.data?));
        let id = if let Some(named) = self.problem {
            Some(find_problem(self.here, named)?)
        } else {
            // A problem is guessed only for the sake of its reference.
            let may_guess = matches!(self.reference, HelperChoice::FromProblem);
            let by_solution = || {
                let names = ProblemNames::new(self.root?, self.here, &context.config);
                names.problem_for(self.solution, self.flags.trust, may_guess)
            };
            by_input.clone().or_else(by_solution)
        };
        let suite = by_input.or_else(|| self.folder_id(self.saves_in?));
        Ok(id.map(|id| suite.filter(|suite| is_within(suite, &id)).unwrap_or(id)))
    }

    /// The id of a folder under `testdata/`. The folder need not exist yet.
    fn folder_id(&self, folder: &Path) -> Option<String> {
        let real = |path: &Path| {
            let existing = path.ancestors().find(|part| part.exists())?;
            let rest = path.strip_prefix(existing).ok()?;
            Some(existing.real_path().ok()?.join(rest))
        };
        let (folder, testdata) = (real(folder)?, real(&self.root?.join(TESTDATA))?);
        let is_inside = folder.starts_with(&testdata) && folder != testdata;
        is_inside.then(|| text::relative(&folder, &testdata))
    }

    /// The inputs around the given one, or else those that `grader test` finds for the solution.
    fn nearby_inputs(&self, context: &LoadContext, reading: Reading) -> Vec<KnownInput> {
        if let Some(input) = self.input {
            return known_inputs::around(context, input, self.solution, reading);
        }
        // A package refuses flags that change its rules, and only its inputs are wanted here.
        let found = self.load_cases(&Overrides::default(), None);
        let mut inputs = known_inputs::of_loaded(&found);
        if found
            .problems
            .iter()
            .all(|problem| problem.package.is_none())
        {
            for input in &mut inputs {
                input.reading = reading;
            }
        }
        inputs
    }

    /// What `grader test` would grade the solution on.
    fn load_cases(&self, flags: &Overrides, problem: Option<&str>) -> Project {
        let Some(solution) = self.solution else {
            return Project::default();
        };
        let submission = Submission {
            name: text::relative(solution, self.here),
            kind: SubmissionKind::Path(solution.to_owned()),
        };
        let standalone = Standalone {
            submissions: slice::from_ref(&submission),
            data: self.data,
            problem,
            language: None,
            only: &[],
            flags,
            root: self.root,
            here: self.here,
            cache: self.cache,
        };
        standalone.load()
    }

    fn load_problem(
        &self,
        context: &LoadContext,
        notes: &mut Vec<String>,
    ) -> Result<Problem, Diagnostic> {
        let chosen = self.chosen_id(context)?;
        let id = chosen.as_deref().unwrap_or_default();
        let (problem, suite) = id.split_once('/').unwrap_or((id, ""));
        let base = context.root_or_here();
        let folders = ProblemFolders::new(base, problem.as_ref());
        let resolver = ProblemResolver::new(context, base, chosen.is_some().then_some(&folders));
        let (mut judging, mut solutions) = (resolver.judging()?, Vec::new());
        let mut jury = Jury {
            generator: resolver.helper("generator", self.generator)?,
            listed_calls: generators::calls(&resolver, self.listed)?,
            reference: resolver.helper("reference", self.reference)?,
            validators: resolver.validators(self.validators)?,
            ..Jury::default()
        };
        if chosen.is_some() {
            self.add_stand_ins(&resolver, &folders, &judging, &mut jury, notes)?;
        }
        let mut suites = Vec::new();
        for &name in [pairing::suite_of(suite)].iter().chain(self.other_suites) {
            let settings = resolver.suite_settings(name)?;
            suites.push(settings.suite(name.to_owned(), Vec::new()));
        }
        if self.wants_inputs && self.data.is_none() {
            if chosen.is_some() {
                jury.inputs = known_inputs::of_test_data(&resolver, &folders);
            }
            if jury.inputs.is_empty() {
                jury.inputs = self.nearby_inputs(context, suites[0].reading());
            }
        }
        if let Some(path) = self.solution {
            solutions.push(Solution {
                name: text::relative(path, self.here),
                source: require_program(resolver.detector().identify(path))?,
                expectation: None,
            });
        } else if judging.interactor().is_none() {
            // With no solution there is nothing to check. An interactive problem keeps its
            // checker, because having one means that the cases need answers.
            judging.checker = Checker::Compare;
        }
        Ok(Problem {
            id: problem.to_owned(),
            solutions,
            suites,
            judging,
            jury,
            ..Problem::default()
        })
    }

    /// Looks in the problem's folder for what can replace a missing generator or reference.
    fn add_stand_ins(
        &self,
        resolver: &ProblemResolver,
        folders: &ProblemFolders,
        judging: &Judging,
        jury: &mut Jury,
        notes: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        let id = &folders.id;
        if jury.generator.is_none() && matches!(self.generator, HelperChoice::FromProblem) {
            jury.generator = generators::first_named(resolver, id)?;
            notes.extend(jury.generator.iter().map(|Helper { name, .. }| {
                format!("the generator is {name}, the first that {LIST} names; --generator chooses another")
            }));
        }
        for (role, helper, names) in [
            ("generator", &jury.generator, GENERATOR_NAMES),
            ("reference", &jury.reference, REFERENCE_NAMES),
        ] {
            if helper.is_none() {
                let detector = resolver.helper_detector();
                let mut found = names
                    .iter()
                    .flat_map(|name| detector.named(&folders.programs, name));
                let path = found.find_map(|source| Some(text::relative(source.path()?, self.here)));
                jury.misnamed.extend(path.map(|path| (role, path)));
            }
        }
        // A file such as `brute.py` was meant to be the reference, and the user is told so instead.
        let has_misnamed = jury.misnamed.iter().any(|(role, _)| *role == "reference");
        let is_wanted = self.solution_may_stand_in
            && matches!(self.reference, HelperChoice::FromProblem)
            && judging.needs_answers();
        if jury.reference.is_none() && is_wanted && !has_misnamed {
            jury.reference = solutions::stand_in(resolver, folders, self.solution);
            notes.extend(jury.reference.iter().map(|Helper { name, .. }| {
                format!("`{id}` has no reference, so the answers come from {name}, unchecked")
            }));
        }
        Ok(())
    }
}
