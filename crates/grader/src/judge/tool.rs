//! Calls a checker or an interactor by its problem's convention.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use super::data;
use super::plan::Job;
use super::ruling::{Answer, Ruling};
use crate::exec::{Head, Outcome, Run, Runner, Scratch, Stdout};
use crate::model::{Limits, Program, Size, Style};

const MOST_FEEDBACK: usize = 16 << 10;

/// A tool's folder, with the files of one case.
pub struct Call<'j> {
    job: &'j Job<'j>,
    folder: Scratch,
    input: PathBuf,
    /// An empty file if the case has none.
    answer: PathBuf,
}

impl<'j> Call<'j> {
    pub fn new(job: &'j Job<'j>, runner: &mut dyn Runner) -> io::Result<Self> {
        let folder = runner.folder()?;
        let place = |file, name| data::place(file, job.suite.raw, folder.path().join(name));
        let input = place(&job.case.input, "input")?;
        let answer = match &job.case.answer {
            Some(answer) => place(answer, "answer")?,
            None => {
                File::create(folder.path().join("answer")).map(|_| folder.path().join("answer"))?
            }
        };
        fs::create_dir(folder.path().join("feedback"))?;
        Ok(Self {
            job,
            folder,
            input,
            answer,
        })
    }

    /// Where a checker finds the output, and where an interactor writes for the checker.
    pub fn output(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    pub fn run<'a>(
        &'a self,
        program: &'a Program,
        limits: Limits,
        stdout: Stdout<'a>,
        cancelled: &'a dyn Fn() -> bool,
    ) -> Run<'a> {
        let (input, answer) = (self.input.clone(), self.answer.clone());
        let arguments = match self.job.judging.style {
            Style::Testlib => [input.clone(), self.output(), answer.clone()],
            Style::Kattis => [
                input.clone(),
                answer.clone(),
                self.folder.path().join("feedback/"),
            ],
        };
        let given = [&input, &answer, &self.output()]
            .map(|file| fs::metadata(file).map_or(0, |file| file.len()));
        Run {
            arguments: arguments.map(OsString::from).into(),
            reads: vec![input, answer],
            given: Size(given.iter().sum()),
            patient: true,
            ..Run::new(program, &self.folder, limits, stdout, cancelled)
        }
    }

    pub fn ruling(&self, who: &str, outcome: &Outcome, limits: &Limits, stdout: &[u8]) -> Ruling {
        let feedback = |name: &str| {
            let path = self.folder.path().join("feedback").join(name);
            let file = path.is_file().then(|| File::open(path).ok())??;
            let mut bytes = Vec::new();
            file.take(MOST_FEEDBACK as u64)
                .read_to_end(&mut bytes)
                .ok()?;
            Some(String::from_utf8_lossy(&bytes).into_owned())
        };
        Answer {
            who,
            outcome,
            limits,
            stdout,
            feedback: &feedback,
        }
        .ruling(self.job.judging)
    }
}

/// Has `checker` rule on `output`.
pub fn check(
    job: &Job,
    checker: &Program,
    output: &mut dyn Read,
    runner: &mut dyn Runner,
    cancelled: &dyn Fn() -> bool,
) -> io::Result<Ruling> {
    let call = Call::new(job, runner)?;
    io::copy(output, &mut File::create(call.output())?)?;
    let limits = checker.allowance.applied_to(job.judging.tool_limits());
    let mut printed = Head::new(MOST_FEEDBACK);
    let mut outcome = runner.run(Run {
        stdin: (job.judging.style == Style::Kattis)
            .then(|| File::open(call.output()))
            .transpose()?,
        ..call.run(checker, limits, Stdout::Sink(&mut printed), cancelled)
    })?;
    outcome.shorten_paths(checker);
    Ok(call.ruling("checker", &outcome, &limits, printed.bytes()))
}
