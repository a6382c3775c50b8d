//! One run for a person who watches, for `grader exec`. No output is compared with an answer.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;

use super::batch::open_plain_file;
use super::case::run_passes;
use super::programs::BuiltPrograms;
use super::runners::Runners;
use super::spec::{RunSpec, Spectator};
use crate::build::{BuildError, Programs};
use crate::exec::live::{LiveRun, Screen};
use crate::exec::{Launcher, Outcome, Scratch, interrupt};
use crate::judge::case_context::CaseContext;
use crate::judge::cause::{self, FileUse};
use crate::judge::failure::{evidence, source_line};
use crate::judge::{test_data, verdict};
use crate::model::{
    Case, Cause, Layer, Limits, Problem, Program, Size, Source, SourceLine, Speaker, Suite, Usage,
    Verdict,
};

/// The most that is saved of an input that arrives through a pipe.
const MAX_SAVED_INPUT: Size = Size::mib(1024);

const UNREAD_RESULT: &str = "from the interactor alone: the result that it wrote was not checked, for lack of a checker or an answer";

pub struct RunByHand<'a> {
    problem: &'a Problem,
    suite: &'a Suite,
    programs: BuiltPrograms<'a>,
    /// `None` until there is a file with the input.
    case: Option<Case>,
    /// The folder that holds the input, if that was saved from a stream.
    _saved: Option<Scratch>,
}

pub struct ResultByHand {
    /// `None` if the program ended well and no interactor judged it.
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    pub cause: Option<Cause>,
    pub source_line: Option<SourceLine>,
    pub usage: Usage,
    /// The end of the stderr of an interactor or a checker that failed.
    pub helper_stderr: Vec<u8>,
}

impl<'a> RunByHand<'a> {
    /// `problem` has one solution and one suite, which has at most one case.
    pub fn new(problem: &'a Problem, programs: &'a Programs) -> Result<Self, BuildError> {
        let (solution, suite) = (&problem.solutions[0], &problem.suites[0]);
        if let Source::Outputs(outputs) = &solution.source {
            return Err(outputs.cannot_run().into());
        }
        Ok(Self {
            problem,
            suite,
            programs: BuiltPrograms::new(&solution.source, &problem.judging, programs)?,
            case: suite.cases.first().cloned(),
            _saved: None,
        })
    }

    pub fn program(&self) -> &'a Program {
        self.programs.solution
    }

    pub fn limits(&self) -> Limits {
        self.program().allowance.applied_to(self.suite.limits)
    }

    /// Reads `stream` to its end, and makes that the input.
    pub fn save_input(&mut self, stream: File) -> io::Result<()> {
        let folder = Scratch::new()?;
        let path = folder.path().join("input");
        let mut file = File::create(&path)?;
        let copy = move || io::copy(&mut stream.take(MAX_SAVED_INPUT.0 + 1), &mut file);
        if interrupt::unless_interrupted(copy)?? > MAX_SAVED_INPUT.0 {
            return Err(io::Error::other(format!(
                "it is larger than {MAX_SAVED_INPUT}"
            )));
        }
        self.case = Some(Case::new("input".to_owned(), path, None));
        self._saved = Some(folder);
        // Ctrl-C also ends the program that pipes the input in, so the input may be cut short.
        interrupt::check()
    }

    /// Writes the input to `path`, as a solution gets it. Returns its size, or `None` if there is no input.
    pub fn copy_input(&self, path: &Path) -> io::Result<Option<Size>> {
        let Some(case) = &self.case else {
            return Ok(None);
        };
        let mut input = test_data::open(&case.input, self.suite.reading())?;
        Ok(Some(Size(io::copy(&mut input, &mut File::create(path)?)?)))
    }

    /// Runs a solution that has no interactor. It reads `stream` if there is no file with the input.
    /// A named output file is shown once the solution has ended.
    pub fn run(
        &self,
        stream: File,
        launcher: &Launcher,
        screen: &mut Screen,
    ) -> io::Result<ResultByHand> {
        let (program, limits) = (self.program(), self.limits());
        let files = self.problem.judging.named_files();
        let mut runner = launcher.runner();
        let folder = runner.folder()?;
        let (stdin, provided_size) = match (&files.input, &self.case) {
            (Some(name), _) => (None, self.copy_input(&folder.path().join(name))?),
            (None, Some(case)) => {
                let reading = self.suite.reading();
                let input = test_data::open_input(&case.input, reading, program.trust)?;
                (Some(input), None)
            }
            (None, None) => (Some(stream), None),
        };
        let is_confined = launcher.sandbox_status().has(Layer::Landlock);
        let mut file_use = FileUse::new(&files, stdin.as_ref(), is_confined);
        let run = LiveRun {
            program,
            folder: &folder,
            provided_size: provided_size.unwrap_or_default(),
            stdin,
            limits,
        };
        let mut outcome = run.run(&mut *runner, screen)?;
        outcome.shorten_paths(program);
        let mut failure = verdict::of_run(&outcome, &limits);
        if let Some(name) = &files.output {
            match open_plain_file(&folder.path().join(name)) {
                Some((file, _)) => _ = io::copy(&mut file.take(limits.output.0), screen.stdout)?,
                None => {
                    _ = failure
                        .get_or_insert((Verdict::WrongAnswer, format!("it did not write {name}")))
                }
            }
        }
        file_use.look_at(folder.path(), files.output.is_none());
        let cause = match failure {
            Some((verdict, _)) => {
                cause::find(program, &outcome, verdict, &file_use, &self.suite.cases)
            }
            None => cause::of_finished_run(program, &file_use),
        };
        let (verdict, message) = failure.unzip();
        Ok(ResultByHand {
            verdict,
            message,
            cause,
            source_line: verdict.and_then(|verdict| self.crashed_line(verdict, &outcome)),
            usage: outcome.usage,
            helper_stderr: Vec::new(),
        })
    }

    /// Runs the solution with its interactor. `show` gets what each of them says. It runs on a
    /// thread of its own, so a slow terminal does not use up their time.
    pub fn run_dialogue(
        &self,
        launcher: &Launcher,
        stderr: &(dyn Fn(&[u8]) + Sync),
        mut show: impl FnMut(Speaker, &[u8]) + Send,
    ) -> io::Result<ResultByHand> {
        let no_input = || io::Error::other("the interactor has no input");
        let case = self.case.as_ref().ok_or_else(no_input)?;
        let (dialogue, said) = mpsc::channel::<(Speaker, Vec<u8>)>();
        let run = thread::scope(|scope| {
            let show_all = move || {
                said.iter()
                    .for_each(|(speaker, bytes)| show(speaker, &bytes))
            };
            thread::Builder::new().spawn_scoped(scope, show_all)?;
            let spec = RunSpec {
                context: CaseContext::new(self.problem, self.suite, case),
                programs: &self.programs,
                limits: self.limits(),
                cutoff: self.limits(),
                excuse_cpu_wait: true,
                is_full: false,
                checks_output: true,
                cancelled: &|| interrupt::received().is_some(),
                spectator: Some(&Spectator { dialogue, stderr }),
            };
            run_passes(spec, &mut Runners::new(launcher))
        })?;
        let mut check = run.last_pass.check;
        if run.has_unread_result {
            check.message = Some(UNREAD_RESULT.to_owned());
        }
        Ok(ResultByHand {
            verdict: Some(check.verdict),
            message: check.message,
            cause: check.cause,
            source_line: self.crashed_line(check.verdict, &run.last_pass.outcome),
            usage: run.usage,
            helper_stderr: evidence::stderr_tail(&check.helper_stderr),
        })
    }

    fn crashed_line(&self, verdict: Verdict, outcome: &Outcome) -> Option<SourceLine> {
        if !verdict.is_failure() {
            return None;
        }
        source_line::find(self.program(), verdict, &outcome.stderr_text())
    }
}
