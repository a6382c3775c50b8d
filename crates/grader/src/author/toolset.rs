//! A problem's tools at work on one input: make it, validate it, answer it, and try a solution on it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::shrink::thread;
use super::verify::inputs::complaint;
use crate::build::{BuildError, Programs, Role};
use crate::exec::{Scratch, interrupt};
use crate::judge::{self, CaseContext, HelperRun, Runners, Session, built_helper};
use crate::model::{
    Case, CaseOptions, Counterexample, Diagnostic, Problem, Source, Suite, Time, Verdict, text,
};
use crate::support::text_file;

/// All that a `Toolset` on `problem` needs built.
pub fn sources(problem: &Problem) -> impl Iterator<Item = (Role, &Source)> {
    let jury = &problem.jury;
    let helpers = jury
        .generator
        .iter()
        .chain(jury.validators.iter().map(|validator| &validator.helper));
    let reference = jury
        .reference
        .iter()
        .map(|helper| (Role::Solution, &helper.source));
    judge::sources(std::slice::from_ref(problem), None)
        .chain(reference)
        .chain(helpers.map(|helper| (Role::Helper, &helper.source)))
}

/// `problem` is a workshop's: its suites are empty, and it has at most one solution.
pub struct Toolset<'a> {
    pub problem: &'a Problem,
    pub programs: &'a Programs,
    pub session: &'a Session<'a>,
}

/// One worker's means: its runners, and a folder for the input and the answer.
pub struct Workspace<'a, 'r> {
    toolset: &'a Toolset<'a>,
    runners: &'a mut Runners<'r>,
    folder: Scratch,
    /// Its settings apply to the input.
    suite: &'a Suite,
    case: Case,
}

fn unwritable(cause: io::Error) -> Diagnostic {
    Diagnostic::new(format!(
        "cannot use the temporary folder: {}",
        text::reason(&cause)
    ))
}

impl<'a> Toolset<'a> {
    /// The compiler's message, if the solution is at fault for having no program.
    pub fn compile_error(&self) -> Option<&str> {
        match self
            .programs
            .get(Role::Solution, &self.problem.solutions.first()?.source)
        {
            Err(BuildError::Compile(log)) => Some(log),
            _ => None,
        }
    }

    /// An error if the problem lacks one of `helpers`, which are `generator` and `reference`.
    pub fn needs(&self, helpers: &[&str]) -> Result<(), Diagnostic> {
        let Problem {
            id, jury, judging, ..
        } = self.problem;
        let has = |helper: &str| match helper {
            "generator" => jury.generator.is_some(),
            _ => {
                jury.reference.is_some()
                    || judging.interactor().is_some() && judging.checkers().is_empty()
            }
        };
        let Some(helper) = helpers.iter().find(|helper| !has(helper)) else {
            return Ok(());
        };
        Err(match id.as_str() {
            "" => Diagnostic::new(format!("there is no {helper}")).help(format!(
                "name one with --{helper}, or a problem of the project with --problem"
            )),
            _ => Diagnostic::new(format!("problem `{id}` has no {helper}")).help(format!(
                "add problems/{id}/{helper}.cpp, or one in any other language"
            )),
        })
    }

    pub fn round<'s, 'r>(
        &'s self,
        runners: &'s mut Runners<'r>,
    ) -> Result<Workspace<'s, 'r>, Diagnostic> {
        let folder = runners.main.folder().map_err(unwritable)?;
        let case = Case::new(String::new(), folder.path().join("input"), None);
        Ok(Workspace {
            toolset: self,
            runners,
            folder,
            suite: &self.problem.suites[0],
            case,
        })
    }

    /// Does `work` on one worker.
    pub fn alone<T>(
        &self,
        work: impl FnOnce(&mut Workspace) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        work(&mut self.round(&mut Runners::new(self.session.launcher))?)
    }

    /// The smallest input found within `budget` that fails as `found` does.
    pub fn shrink(
        &self,
        found: Counterexample,
        budget: Time,
    ) -> Result<Counterexample, Diagnostic> {
        self.session
            .progress
            .busy("Shrinking", &text::count(found.tokens(), "token"));
        self.alone(|round| {
            let (start, original, verdict) =
                (Instant::now(), found.input.clone(), found.result.verdict);
            let (mut best, mut tries) = (found, 0);
            let mut tokens = best.tokens();
            let should_stop = || interrupt::received().is_some() || start.elapsed() > budget.0;
            let still_fails = |candidate: Vec<u8>| {
                tries += 1;
                self.session.progress.status(&format!(
                    "{}, after {}",
                    text::count(tokens, "token"),
                    text::count(tries, "attempt")
                ));
                // One that a tool rejects, or fails on, is no evidence.
                let is_valid =
                    round.set("", &candidate).is_ok() && matches!(round.complaint(None), Ok(None));
                match is_valid.then(|| round.judge(candidate)) {
                    Some(Ok(smaller)) if smaller.result.verdict == verdict => {
                        (tokens, best) = (smaller.tokens(), smaller);
                        true
                    }
                    _ => false,
                }
            };
            let validated = !self.problem.jury.validators.is_empty();
            thread::run(original, validated, should_stop, still_fails).map_err(|cause| {
                Diagnostic::new(format!("cannot start shrinking: {}", text::reason(&cause)))
            })?;
            Ok(best)
        })
    }
}

impl Workspace<'_, '_> {
    /// Goes by the settings of this one of the workshop's suites, and not by those of its first.
    pub fn use_suite(&mut self, name: &str) {
        let mut suites = self.toolset.problem.suites.iter();
        self.suite = suites
            .find(|suite| suite.name == name)
            .unwrap_or(self.suite);
    }

    /// Makes `input` the one that the other methods work on. `name` is for messages.
    pub fn set(&mut self, name: &str, input: &[u8]) -> Result<(), Diagnostic> {
        (self.case.name, self.case.answer) = (name.to_owned(), None);
        overwrite(&self.case.input, &self.to_save(input))
    }

    /// Runs the generator, and sets what it prints.
    pub fn generate(&mut self, name: &str, arguments: &[String]) -> Result<Vec<u8>, Diagnostic> {
        self.toolset.needs(&["generator"])?;
        let mut input = Vec::new();
        if let Some(helper) = &self.toolset.problem.jury.generator {
            let failed = |why: String| Diagnostic {
                path: helper.source.path().map(Into::into),
                ..Diagnostic::new(format!("the generator failed on `{name}`: {why}"))
            };
            let program = built_helper(self.toolset.programs, helper, "generator")?;
            let run = HelperRun {
                arguments: arguments.iter().map(Into::into).collect(),
                ..HelperRun::default()
            };
            let ended = run
                .run(program, &mut input, self.runners)
                .map_err(|cause| failed(text::reason(&cause)))?;
            if let Some((_, words)) = ended.failure {
                let said = String::from_utf8_lossy(&ended.outcome.stderr);
                return Err(Diagnostic {
                    help: Some(text::first_error(said.trim()))
                        .filter(|line| !line.is_empty())
                        .map(str::to_owned),
                    ..failed(words)
                });
            }
            if input.is_empty() {
                return Err(
                    failed("it printed nothing".to_owned()).help("the input goes to stdout")
                );
            }
        }
        self.set(name, &input).map(|()| input)
    }

    /// What the validator has against the input, as one of `suite`.
    pub fn complaint(&mut self, suite: Option<&str>) -> Result<Option<String>, Diagnostic> {
        let Some(validator) = self.toolset.problem.jury.validators.first() else {
            return Ok(None);
        };
        let told = suite
            .into_iter()
            .flat_map(|suite| ["--group".to_owned(), suite.to_owned()])
            .collect();
        let options = Arc::new(CaseOptions {
            validator_arguments: [(String::new(), told)].into(),
            ..CaseOptions::default()
        });
        let program = built_helper(self.toolset.programs, &validator.helper, "validator")?;
        // The validator gets the bytes that a solution gets.
        let cleaned = self.folder.path().join("cleaned");
        let input = judge::readable_path(&self.case.input, self.suite.reading(), cleaned)
            .map_err(unwritable)?;
        let case = Case {
            input,
            options,
            ..self.case.clone()
        };
        complaint(validator, program, &case, self.runners).map_err(|cause| {
            Diagnostic::new(format!(
                "cannot validate `{}`: {}",
                self.case.name,
                text::reason(&cause)
            ))
        })
    }

    /// An error unless the input is valid.
    pub fn validate(&mut self, suite: Option<&str>) -> Result<(), Diagnostic> {
        self.complaint(suite)?.map_or(Ok(()), |words| {
            Err(Diagnostic::new(format!(
                "the input of `{}` is invalid: {words}",
                self.case.name
            )))
        })
    }

    /// The content of a user's file as a solution gets it: cleaned, unless the suite is raw.
    pub fn cleaned(&self, saved: Vec<u8>) -> Vec<u8> {
        text_file::read_as(&saved, self.suite.reading())
    }

    /// The bytes to save as a file of this suite, so that `content` is read back correctly.
    pub fn to_save(&self, content: &[u8]) -> Vec<u8> {
        text_file::to_save(content, self.suite.reading()).into_owned()
    }

    /// The reference's output; none if the problem has no need of one.
    pub fn answer(&mut self) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.toolset.needs(&["reference"])?;
        let problem = self.toolset.problem;
        let Some(reference) = &problem.jury.reference else {
            return Ok(None);
        };
        let mut answer = Vec::new();
        let context = context(problem, self.suite, &self.case);
        judge::write_answer(
            context,
            &reference.source,
            self.toolset.programs,
            self.runners,
            &mut answer,
        )?;
        Ok(Some(answer))
    }

    /// Tries the solution on `input`, which must be the one that is set.
    pub fn judge(&mut self, input: Vec<u8>) -> Result<Counterexample, Diagnostic> {
        let (answer, problem) = (self.answer()?, self.toolset.problem);
        if let Some(answer) = &answer {
            let content = self.to_save(answer);
            overwrite(
                self.case.answer.insert(self.folder.path().join("answer")),
                &content,
            )?;
        }
        let context = context(problem, self.suite, &self.case);
        let solution = problem
            .solutions
            .first()
            .ok_or_else(|| Diagnostic::new("there is no solution to try"))?;
        let result = judge::judge_one_case(
            context,
            &solution.source,
            self.toolset.programs,
            self.runners,
        )?;
        match result.verdict {
            Verdict::Judge | Verdict::Skipped => Err(Diagnostic::new(format!(
                "on `{}`, {}",
                self.case.name,
                result.message.unwrap_or_default()
            ))),
            _ => Ok(Counterexample {
                input,
                answer,
                result,
            }),
        }
    }
}

fn context<'a>(problem: &'a Problem, suite: &'a Suite, case: &'a Case) -> CaseContext<'a> {
    CaseContext {
        judging: &problem.judging,
        suite,
        case,
    }
}

/// Emptying a file first would have ext4 write it out to the disk.
fn overwrite(path: &Path, content: &[u8]) -> Result<(), Diagnostic> {
    let write = || {
        let mut file = fs::File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        file.write_all(content)?;
        file.set_len(content.len() as u64)
    };
    write().map_err(unwritable)
}
