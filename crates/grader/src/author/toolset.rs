//! Uses a problem's programs on one input at a time: generates the input, validates it, makes its
//! answer, and tries a solution on it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use std::{fs, mem, slice};

use super::generator;
use super::validator::{self, CaseFile};
use super::validity::Groups;
use super::without_answer::WithoutAnswer;
use crate::build::{BuildError, Programs, Role};
use crate::exec::Scratch;
use crate::format::Format;
use crate::judge::{self, CaseContext, Runners, Session, built_helper};
use crate::model::{
    Case, CaseOptions, Counterexample, Diagnostic, Helper, Limits, Problem, Reading, RunResult,
    Solution, Source, Suite, Verdict, text,
};
use crate::support::text_file;

/// Every program that must be built for a `Toolset` of `problem`.
pub fn sources(problem: &Problem) -> impl Iterator<Item = (Role, &Source)> {
    let jury = &problem.jury;
    let validators = jury.validators.iter().map(|validator| &validator.helper);
    let helpers = jury.generator.iter().chain(validators);
    let reference = jury.reference.iter();
    let listed = jury.listed_calls.values();
    let listed = BTreeSet::from_iter(listed.map(|call| (Role::Helper, &call.generator.source)));
    judge::sources(slice::from_ref(problem), None)
        .chain(reference.map(|helper| (Role::Solution, &helper.source)))
        .chain(helpers.map(|helper| (Role::Helper, &helper.source)))
        .chain(listed)
}

/// A problem with its programs built, for `gen`, `add`, `stress` and `shrink`.
pub struct Toolset<'a> {
    /// Has at most one solution, and at least one suite. The suites have settings but no cases.
    pub problem: &'a Problem,
    pub programs: &'a Programs,
    pub session: &'a Session<'a>,
    pub(super) without_answer: WithoutAnswer,
}

impl<'a> Toolset<'a> {
    pub fn new(problem: &'a Problem, programs: &'a Programs, session: &'a Session<'a>) -> Self {
        Self {
            problem,
            programs,
            session,
            without_answer: WithoutAnswer::default(),
        }
    }

    /// The compiler's output, if the solution does not compile.
    pub fn compile_error(&self) -> Option<&str> {
        let solution = self.problem.solutions.first()?;
        match self.programs.get(Role::Solution, &solution.source) {
            Err(BuildError::Compile(log)) => Some(log),
            _ => None,
        }
    }

    pub fn generator(&self) -> Result<&'a Helper, Diagnostic> {
        let generator = self.problem.jury.generator.as_ref();
        generator.ok_or_else(|| self.missing("generator"))
    }

    /// Points to a file that looks like the missing generator, if there is one.
    pub fn unused_generator(&self) -> Option<Diagnostic> {
        let mut misnamed = self.problem.jury.misnamed.iter();
        let is_misnamed = misnamed.any(|(role, _)| *role == "generator");
        self.generator().err().filter(|_| is_misnamed)
    }

    /// The reference solution. Only a problem whose interactor decides alone may have none.
    pub fn reference(&self) -> Result<Option<&'a Helper>, Diagnostic> {
        let Problem { jury, judging, .. } = self.problem;
        if judging.needs_answers() && jury.reference.is_none() {
            return Err(self.missing("reference"));
        }
        Ok(jury.reference.as_ref())
    }

    /// Whether outputs go unchecked for lack of a reference. That is an error in a problem with
    /// several passes, since its checker writes the input of each.
    pub fn lacks_answers(&self) -> Result<bool, Diagnostic> {
        match self.reference() {
            Err(error) if self.problem.judging.passes > 1 => Err(error),
            reference => Ok(reference.is_err()),
        }
    }

    /// Warns that an input which the grader made may be invalid, if nothing checks that.
    pub fn no_validator_warning(&self) -> Option<Diagnostic> {
        let warning = Diagnostic::new("validity was not checked, since there is no validator");
        (!self.problem.jury.validates_inputs()).then(|| {
            warning.help("with --validator, the input is sure to be valid, and often smaller")
        })
    }

    fn missing(&self, program: &str) -> Diagnostic {
        let id = &self.problem.id;
        if self.problem.package.is_some() {
            let error = Diagnostic::new(format!("there is no {program}"));
            return error.help(format!("name one with --{program}"));
        }
        if id.is_empty() {
            let help = format!(
                "name one with --{program}, or choose a problem of the project with --problem"
            );
            return Diagnostic::new(format!("there is no {program}")).help(help);
        }
        let misnamed = &self.problem.jury.misnamed;
        let help = if misnamed.iter().any(|(role, _)| *role == program) {
            let (names, flags): (Vec<_>, Vec<_>) = (misnamed.iter())
                .map(|(role, path)| {
                    let flag = format!("--{role} {}", text::shell_word(path));
                    (format!("{path} to {role}.*"), flag)
                })
                .unzip();
            format!(
                "rename {}, or give `grader stress` {}",
                names.join(" and "),
                flags.join(" ")
            )
        } else {
            format!("add problems/{id}/{program}.cpp, or one in any other language")
        };
        Diagnostic::new(format!("problem `{id}` has no {program}")).help(help)
    }

    /// A workspace for the worker that owns `runners`.
    pub fn workspace<'s, 'r>(
        &'s self,
        runners: &'s mut Runners<'r>,
    ) -> Result<Workspace<'s, 'r>, Diagnostic> {
        let folder = runners.main.folder().map_err(unwritable)?;
        runners.deadline = None;
        Ok(Workspace {
            toolset: self,
            runners,
            suite: &self.problem.suites[0],
            case: Case {
                options: Arc::clone(&self.problem.jury.case_options),
                ..Case::new(String::new(), folder.path().join("input"), None)
            },
            groups: Groups::new(&self.problem.jury.groups),
            format: Format::stated(&self.problem.jury)?,
            folder,
        })
    }

    /// Does `work` in a new workspace, on the current thread.
    pub fn with_workspace<T>(
        &self,
        work: impl FnOnce(&mut Workspace) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        work(&mut self.workspace(&mut Runners::new(self.session.launcher))?)
    }
}

/// One worker's runners, and a temporary folder that holds the current input and its answer.
pub struct Workspace<'a, 'r> {
    toolset: &'a Toolset<'a>,
    runners: &'a mut Runners<'r>,
    folder: Scratch,
    /// The suite whose settings apply. At first, this is the problem's first suite.
    pub suite: &'a Suite,
    case: Case,
    groups: Groups,
    /// The one that the user wrote.
    format: Option<Format>,
}

impl Workspace<'_, '_> {
    /// Applies the settings of the suite called `name` from here on.
    pub fn use_suite(&mut self, name: &str) {
        let mut suites = self.toolset.problem.suites.iter();
        if let Some(suite) = suites.find(|suite| suite.name == name) {
            self.suite = suite;
        }
    }

    /// Applies the options of one of the problem's cases from here on.
    pub fn use_options(&mut self, options: &Arc<CaseOptions>) {
        self.case.options = Arc::clone(options);
    }

    /// From this moment on, any program that runs is stopped, and the call that ran it fails.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.runners.deadline = deadline;
    }

    /// Makes `input` the current input. Messages call it `name`.
    pub fn set_input(&mut self, name: &str, input: &[u8]) -> Result<(), Diagnostic> {
        self.set_saved_input(name, &text_file::to_save(input, self.suite.reading()))
    }

    /// Makes the content of one of the suite's files the current input, byte for byte.
    pub fn set_saved_input(&mut self, name: &str, file: &[u8]) -> Result<(), Diagnostic> {
        (self.case.name, self.case.answer) = (name.to_owned(), None);
        overwrite(&self.case.input, file).map_err(unwritable)
    }

    /// Runs the generator, makes its output the current input, and returns that output.
    pub fn generate(&mut self, name: &str, arguments: &[String]) -> Result<Vec<u8>, Diagnostic> {
        self.generate_with(self.toolset.generator()?, name, arguments)
    }

    /// Like `generate`, for the case of `cases.txt` whose input is at `path`.
    pub fn generate_listed(&mut self, name: &str, path: &Path) -> Result<Vec<u8>, Diagnostic> {
        let call = self.toolset.problem.jury.listed_calls.get(path);
        let call = call.ok_or_else(|| self.toolset.missing("generator"))?;
        self.generate_with(&call.generator, name, &call.arguments)
    }

    fn generate_with(
        &mut self,
        generator: &Helper,
        name: &str,
        arguments: &[String],
    ) -> Result<Vec<u8>, Diagnostic> {
        let input = in_time(self.runners, |runners| {
            generator::run(generator, name, arguments, self.toolset.programs, runners)
        })?;
        self.set_input(name, &input).map(|()| input)
    }

    /// Fails unless the format and every validator accept the current input. If `group` is given,
    /// the validators get it with `--group`.
    pub fn validate(&mut self, group: Option<&str>) -> Result<(), Diagnostic> {
        let rejection = match group {
            None => self.validity()?,
            Some(group) => self.rejection_in(&mut Groups::new(&[CaseOptions::in_suite(group)]))?,
        };
        rejection.map_or(Ok(()), |reason| Err(self.invalid_input(&reason)))
    }

    /// The error for the current input, which was rejected for `reason`.
    pub fn invalid_input(&self, reason: &str) -> Diagnostic {
        let name = &self.case.name;
        Diagnostic::new(format!("the input of `{name}` is invalid: {reason}"))
    }

    /// The reason why the format or a validator rejects the current input, or `None` if all of them
    /// accept it. An error means that a validator could not decide.
    pub fn validity(&mut self) -> Result<Option<String>, Diagnostic> {
        let mut groups = mem::take(&mut self.groups);
        let rejection = self.rejection_in(&mut groups);
        self.groups = groups;
        rejection
    }

    fn rejection_in(&mut self, groups: &mut Groups) -> Result<Option<String>, Diagnostic> {
        // A validator gets the same bytes as a solution.
        let (toolset, file, reading) = (self.toolset, CaseFile::Input, self.suite.reading());
        if let Some(format) = &self.format {
            let saved = fs::read(&self.case.input).map_err(unwritable)?;
            if let Some(reason) = format.rejection(&text_file::read_as(&saved, reading)) {
                return Ok(Some(reason));
            }
        }
        groups.rejection(&toolset.problem.jury.validators, |validator, options| {
            let program = built_helper(toolset.programs, &validator.helper, "validator")?;
            let case = Case {
                options: Arc::clone(options),
                ..self.case.clone()
            };
            in_time(self.runners, |runners| {
                validator::rejection(validator, program, &case, file, reading, runners).map_err(
                    |cause| Diagnostic::io(&format!("cannot validate `{}`", case.name), &cause),
                )
            })
        })
    }

    /// The reference's output for the current input, or `None` if the problem needs no answers.
    pub fn answer(&mut self) -> Result<Option<Vec<u8>>, Diagnostic> {
        let Some(Helper { source, .. }) = self.toolset.reference()? else {
            return Ok(None);
        };
        let (programs, mut answer) = (self.toolset.programs, Vec::new());
        let context = CaseContext::new(self.toolset.problem, self.suite, &self.case);
        in_time(self.runners, |runners| {
            judge::write_answer(context, source, programs, runners, &mut answer)
        })?;
        Ok(Some(answer))
    }

    /// Judges the solution on `input`, which must be the current input. With no reference, only a
    /// failure that needs no answer is found.
    pub fn judge(&mut self, input: Vec<u8>) -> Result<Counterexample, Diagnostic> {
        let lacks_answer = self.toolset.lacks_answers()?;
        let answer = if lacks_answer { None } else { self.answer()? };
        self.judge_against(input, answer)
    }

    /// The second half of `judge`, for a caller that has the answer already.
    pub fn judge_against(
        &mut self,
        input: Vec<u8>,
        answer: Option<Vec<u8>>,
    ) -> Result<Counterexample, Diagnostic> {
        let (toolset, path) = (self.toolset, self.answer_path());
        let (problem, programs) = (toolset.problem, toolset.programs);
        let lacks_answer = answer.is_none() && toolset.lacks_answers()?;
        if let Some(answer) = &answer {
            self.set_answer(answer)?;
        }
        let Some(Solution { source, .. }) = problem.solutions.first() else {
            return Err(Diagnostic::new("there is no solution to try"));
        };
        let context = CaseContext::new(problem, self.suite, &self.case);
        let result = in_time(self.runners, |runners| {
            if lacks_answer {
                toolset.judge_without_answer(context, source, &path, runners)
            } else {
                judge::judge_one_case(context, source, programs, runners)
            }
        })?;
        if matches!(result.verdict, Verdict::Judge | Verdict::Skipped) {
            let (name, message) = (&self.case.name, result.message.unwrap_or_default());
            return Err(Diagnostic::new(format!("on `{name}`, {message}")));
        }
        Ok(Counterexample {
            input,
            answer,
            result,
        })
    }

    /// Judges the reference on the current input, against an answer that is known to be right. It
    /// runs under generous limits. There is no result if there is no reference.
    pub fn judge_reference(&mut self, answer: &[u8]) -> Result<Option<RunResult>, Diagnostic> {
        let (problem, programs) = (self.toolset.problem, self.toolset.programs);
        let Some(Helper { source, .. }) = &problem.jury.reference else {
            return Ok(None);
        };
        self.set_answer(answer)?;
        let suite = Suite {
            limits: Limits::GENEROUS,
            ..self.suite.clone()
        };
        let context = CaseContext::new(problem, &suite, &self.case);
        in_time(self.runners, |runners| {
            judge::judge_one_case(context, source, programs, runners).map(Some)
        })
    }

    fn set_answer(&mut self, answer: &[u8]) -> Result<(), Diagnostic> {
        let path = self.answer_path();
        overwrite(&path, &text_file::to_save(answer, self.suite.reading())).map_err(unwritable)?;
        self.case.answer = Some(path);
        Ok(())
    }

    fn answer_path(&self) -> PathBuf {
        self.folder.path().join("answer")
    }
}

/// Calls `run`, unless it is too late. What a program does while it is being stopped shows nothing,
/// so a result that comes too late is dropped.
fn in_time<T>(
    runners: &mut Runners,
    run: impl FnOnce(&mut Runners) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let is_late = runners.cancellation();
    if !is_late() {
        let result = run(runners);
        if !is_late() {
            return result;
        }
    }
    Err(Diagnostic::new("the run was stopped before it finished"))
}

/// The file is cut to length only afterwards, because ext4 flushes a file to the disk if it is
/// emptied first.
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut options = fs::File::options();
    let mut file = options
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)
}

/// The content of a file that the user gave, as a solution gets it. Messages call the file `name`.
pub fn read_given(name: &str, content: &[u8], reading: Reading) -> Result<Vec<u8>, Diagnostic> {
    text_file::check_encoding(content, reading)
        .map_err(|cause| Diagnostic::io(&format!("cannot read {name}"), &cause))?;
    Ok(text_file::read_as(content, reading))
}

fn unwritable(cause: io::Error) -> Diagnostic {
    Diagnostic::io("cannot use the temporary folder", &cause)
}
