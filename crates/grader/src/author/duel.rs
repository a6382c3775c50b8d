//! A problem's tools at work on one input: make it, validate it, answer it, and try a solution on it.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::bench::{Bench, built};
use super::data::complaint;
use super::shrink_thread;
use crate::build::{BuildError, Programs, Role};
use crate::exec::{Run, Scratch, interrupt};
use crate::judge::{self, Runners, Task};
use crate::model::{
    Case, Diagnostic, Extras, Finding, Limits, Problem, Source, Suite, Time, Verdict, encoding,
    text,
};

/// All that a `Duel` on `problem` needs built.
pub fn sources(problem: &Problem) -> impl Iterator<Item = (Role, &Source)> {
    let jury = &problem.jury;
    let tools = jury
        .generator
        .iter()
        .chain(jury.validators.iter().map(|validator| &validator.tool));
    let reference = jury
        .reference
        .iter()
        .map(|tool| (Role::Solution, &tool.source));
    judge::sources(std::slice::from_ref(problem), None)
        .chain(reference)
        .chain(tools.map(|tool| (Role::Tool, &tool.source)))
}

/// `problem` is a workshop's: its suites are empty, and it has at most one solution.
pub struct Duel<'a> {
    pub problem: &'a Problem,
    pub programs: &'a Programs,
    pub bench: &'a Bench<'a>,
}

/// One worker's means: its runners, and a folder for the input and the answer.
pub struct Round<'a, 'r> {
    duel: &'a Duel<'a>,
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

impl<'a> Duel<'a> {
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

    /// An error if the problem lacks one of `tools`, which are `generator` and `reference`.
    pub fn needs(&self, tools: &[&str]) -> Result<(), Diagnostic> {
        let Problem {
            id, jury, judging, ..
        } = self.problem;
        let has = |tool: &str| match tool {
            "generator" => jury.generator.is_some(),
            _ => {
                jury.reference.is_some()
                    || judging.interactor.is_some() && judging.checkers.is_empty()
            }
        };
        let Some(tool) = tools.iter().find(|tool| !has(tool)) else {
            return Ok(());
        };
        Err(match id.as_str() {
            "" => Diagnostic::new(format!("there is no {tool}")).help(format!(
                "name one with --{tool}, or a problem of the project with --problem"
            )),
            _ => Diagnostic::new(format!("problem `{id}` has no {tool}")).help(format!(
                "add problems/{id}/{tool}.cpp, or one in any other language"
            )),
        })
    }

    pub fn round<'s, 'r>(
        &'s self,
        runners: &'s mut Runners<'r>,
    ) -> Result<Round<'s, 'r>, Diagnostic> {
        let folder = runners.first().folder().map_err(unwritable)?;
        let case = Case::new(String::new(), folder.path().join("input"), None);
        Ok(Round {
            duel: self,
            runners,
            folder,
            suite: &self.problem.suites[0],
            case,
        })
    }

    /// Does `work` on one worker.
    pub fn alone<T>(
        &self,
        work: impl FnOnce(&mut Round) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        work(&mut self.round(&mut Runners::new(self.bench.launcher))?)
    }

    /// The smallest input found within `budget` that fails as `found` does.
    pub fn shrink(&self, found: Finding, budget: Time) -> Result<Finding, Diagnostic> {
        self.bench
            .watcher
            .busy("Shrinking", &text::count(found.tokens(), "token"));
        self.alone(|round| {
            let (start, original, verdict) =
                (Instant::now(), found.input.clone(), found.trial.verdict);
            let (mut best, mut tries) = (found, 0);
            let mut tokens = best.tokens();
            let should_stop = || interrupt::received().is_some() || start.elapsed() > budget.0;
            let still_fails = |candidate: Vec<u8>| {
                tries += 1;
                self.bench.watcher.status(&format!(
                    "{}, after {}",
                    text::count(tokens, "token"),
                    text::count(tries, "attempt")
                ));
                // One that a tool rejects, or fails on, is no evidence.
                let is_valid =
                    round.set("", &candidate).is_ok() && matches!(round.complaint(None), Ok(None));
                match is_valid.then(|| round.judge(candidate)) {
                    Some(Ok(smaller)) if smaller.trial.verdict == verdict => {
                        (tokens, best) = (smaller.tokens(), smaller);
                        true
                    }
                    _ => false,
                }
            };
            let validated = !self.problem.jury.validators.is_empty();
            shrink_thread::run(original, validated, should_stop, still_fails).map_err(|cause| {
                Diagnostic::new(format!("cannot start shrinking: {}", text::reason(&cause)))
            })?;
            Ok(best)
        })
    }
}

impl Round<'_, '_> {
    /// Goes by the settings of this one of the workshop's suites, and not by those of its first.
    pub fn use_suite(&mut self, name: &str) {
        let mut suites = self.duel.problem.suites.iter();
        self.suite = suites
            .find(|suite| suite.name == name)
            .unwrap_or(self.suite);
    }

    /// Makes `input` the one that the other methods work on. `name` is for messages.
    pub fn set(&mut self, name: &str, input: &[u8]) -> Result<(), Diagnostic> {
        (self.case.name, self.case.answer) = (name.to_owned(), None);
        overwrite(&self.case.input, input)
    }

    /// Runs the generator, and sets what it prints.
    pub fn generate(&mut self, name: &str, arguments: &[String]) -> Result<Vec<u8>, Diagnostic> {
        self.duel.needs(&["generator"])?;
        let mut input = Vec::new();
        if let Some(tool) = &self.duel.problem.jury.generator {
            let failed = |why: String| Diagnostic {
                path: tool.source.path().map(Into::into),
                ..Diagnostic::new(format!("the generator failed on `{name}`: {why}"))
            };
            let (program, runner) = (
                built(self.duel.programs, tool, "generator")?,
                self.runners.first(),
            );
            let folder = runner.folder().map_err(unwritable)?;

            let run = Run {
                arguments: arguments.iter().map(Into::into).collect(),
                ..Run::generous(program, &folder, &mut input)
            };
            let outcome = runner
                .run(run)
                .map_err(|cause| failed(text::reason(&cause)))?;
            if let Some((_, words)) = judge::of_run(&outcome, &Limits::GENEROUS) {
                let said = String::from_utf8_lossy(&outcome.stderr);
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
        let Some(validator) = self.duel.problem.jury.validators.first() else {
            return Ok(None);
        };
        let told = suite
            .into_iter()
            .flat_map(|suite| ["--group".to_owned(), suite.to_owned()])
            .collect();
        let extras = Arc::new(Extras {
            validator_arguments: [(String::new(), told)].into(),
            ..Extras::default()
        });
        let program = built(self.duel.programs, &validator.tool, "validator")?;
        // The validator gets the bytes that a solution gets.
        let cleaned = self.folder.path().join("cleaned");
        let input = judge::place(&self.case.input, self.suite.raw, cleaned).map_err(unwritable)?;
        let case = Case {
            input,
            extras,
            ..self.case.clone()
        };
        complaint(validator, program, &case, self.runners.first()).map_err(|cause| {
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
        if self.suite.raw {
            saved
        } else {
            encoding::clean(&saved)
        }
    }

    /// The reference's output; none if the problem has no need of one.
    pub fn answer(&mut self) -> Result<Option<Vec<u8>>, Diagnostic> {
        self.duel.needs(&["reference"])?;
        let problem = self.duel.problem;
        let Some(reference) = &problem.jury.reference else {
            return Ok(None);
        };
        let mut answer = Vec::new();
        let task = task(problem, self.suite, &self.case);
        judge::output_of(
            task,
            &reference.source,
            self.duel.programs,
            self.runners,
            &mut answer,
        )?;
        Ok(Some(answer))
    }

    /// Tries the solution on `input`, which must be the one that is set.
    pub fn judge(&mut self, input: Vec<u8>) -> Result<Finding, Diagnostic> {
        let (answer, problem) = (self.answer()?, self.duel.problem);
        if let Some(answer) = &answer {
            overwrite(
                self.case.answer.insert(self.folder.path().join("answer")),
                answer,
            )?;
        }
        let task = task(problem, self.suite, &self.case);
        let solution = problem
            .solutions
            .first()
            .ok_or_else(|| Diagnostic::new("there is no solution to try"))?;
        let trial = judge::try_case(problem, solution, task, self.duel.programs, self.runners)?;
        match trial.verdict {
            Verdict::Judge | Verdict::Skipped => Err(Diagnostic::new(format!(
                "on `{}`, {}",
                self.case.name,
                trial.message.unwrap_or_default()
            ))),
            _ => Ok(Finding {
                input,
                answer,
                trial,
            }),
        }
    }
}

fn task<'a>(problem: &'a Problem, suite: &'a Suite, case: &'a Case) -> Task<'a> {
    Task {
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
