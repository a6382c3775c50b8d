//! Calls a checker or an interactor by its problem's convention.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::data;
use super::ruling::{Answer, Ruling};
use super::task::Task;
use crate::exec::{Ending, Head, Outcome, Run, Runner, Scratch, Stdout};
use crate::model::{Limits, Marks, Program, Size, Style, Verdict};

const MOST_FEEDBACK: usize = 16 << 10;
const LOOKS_LIKE_CMS: &str = r#"the checker failed: it prints a score, and a lower one when it gets the answer before the output; if it was written for CMS, set checker_style = "cms" (--checker-style)"#;
/// So much of a `judgemessage.txt` is searched. The format promises a validator 8 MiB.
const MOST_SEARCHED: Size = Size::mib(64);

/// A tool's folder, with the files of one case.
pub struct Call<'a> {
    task: Task<'a>,
    folder: Scratch,
    input: PathBuf,
    /// An empty file if the case has none.
    answer: PathBuf,
}

impl<'a> Call<'a> {
    pub fn new(task: Task<'a>, runner: &mut dyn Runner) -> io::Result<Self> {
        let folder = runner.folder()?;
        let own = |name: &str| folder.path().join(name);
        let input = data::place(&task.case.input, task.suite.raw, own("input"))?;
        let answer = match task.answer() {
            Some(answer) => data::place(answer, task.suite.raw, own("answer"))?,
            None => File::create(own("answer")).map(|_| own("answer"))?,
        };
        fs::create_dir(own("feedback"))?;
        File::create(own("output"))?;
        Ok(Self {
            task,
            folder,
            input,
            answer,
        })
    }

    /// The one in `slot`, made if there is none.
    pub fn of<'s>(
        slot: &'s mut Option<Self>,
        task: Task<'a>,
        runner: &mut dyn Runner,
    ) -> io::Result<&'s Self> {
        let call = slot.take().map_or_else(|| Self::new(task, runner), Ok)?;
        Ok(slot.insert(call))
    }

    pub fn input(&self) -> &Path {
        &self.input
    }

    /// Where a checker finds the output, and where an interactor writes for the checker.
    pub fn output(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    /// A tool may have left a link there, which we would follow with our rights.
    fn plain_file(&self, name: &str) -> Option<PathBuf> {
        let (path, top) = (
            self.folder.path().join(name),
            self.folder.path().canonicalize().ok()?,
        );
        path.canonicalize()
            .ok()
            .filter(|real| real.starts_with(top) && real.is_file())
    }

    /// Those of the problem's `sought_messages` that are in `judgemessage.txt`.
    pub fn found_messages(&self) -> io::Result<Vec<String>> {
        let sought = &self.task.judging.sought_messages;
        let mut said = Vec::new();
        if !sought.is_empty()
            && let Some(path) = self.plain_file("feedback/judgemessage.txt")
        {
            File::open(path)?
                .take(MOST_SEARCHED.0)
                .read_to_end(&mut said)?;
        }
        let is_said = |text: &&String| memchr::memmem::find(&said, text.as_bytes()).is_some();
        Ok(sought.iter().filter(is_said).cloned().collect())
    }

    pub fn has_output(&self) -> bool {
        fs::metadata(self.output()).is_ok_and(|file| file.len() > 0)
    }

    pub fn give(&self, output: &mut dyn Read) -> io::Result<()> {
        let _ = fs::remove_file(self.output());
        io::copy(
            &mut BufReader::with_capacity(256 << 10, output),
            &mut File::create_new(self.output())?,
        )
        .map(|_| ())
    }

    /// Whether the tool asks for another pass. What it wrote for that becomes the input.
    pub fn take_next_input(&mut self) -> io::Result<bool> {
        let Some(next) = self.plain_file("feedback/nextpass.in") else {
            return Ok(false);
        };
        self.input = self.folder.path().join("input");
        fs::rename(next, &self.input).map(|()| true)
    }

    pub fn run<'r>(
        &'r self,
        program: &'r Program,
        limits: Limits,
        stdout: Stdout<'r>,
        cancelled: &'r dyn Fn() -> bool,
    ) -> Run<'r> {
        let (input, answer) = (self.input.clone(), self.answer.clone());
        let files = match self.task.judging.style {
            Style::Testlib | Style::Jutge => [input.clone(), self.output(), answer.clone()],
            Style::Cms => [input.clone(), answer.clone(), self.output()],
            Style::Kattis => [
                input.clone(),
                answer.clone(),
                self.folder.path().join("feedback/"),
            ],
        };
        let more = self
            .task
            .case
            .extras
            .checker_arguments
            .iter()
            .map(OsString::from);
        let given = [&input, &answer, &self.output()]
            .map(|file| fs::metadata(file).map_or(0, |file| file.len()));
        Run {
            arguments: files.into_iter().map(OsString::from).chain(more).collect(),
            reads: self.task.case.files().map(Path::to_owned).collect(),
            given: Size(given.iter().sum()),
            patient: true,
            ..Run::new(program, &self.folder, limits, stdout, cancelled)
        }
    }

    pub fn ruling(&self, who: &str, outcome: &Outcome, limits: &Limits, stdout: &[u8]) -> Ruling {
        self.settled(self.stated(who, outcome, limits, stdout), None)
    }

    /// Turns points that are out of the case's own into a verdict.
    fn settled(&self, ruling: Ruling, of_answer: Option<&Ruling>) -> Ruling {
        if self.task.judging.marks == Marks::OutOfCase {
            ruling.out_of_case(self.task.case.extras.points, of_answer)
        } else {
            ruling
        }
    }

    fn stated(&self, who: &str, outcome: &Outcome, limits: &Limits, stdout: &[u8]) -> Ruling {
        let feedback = |name: &str| {
            let file = File::open(self.plain_file(&format!("feedback/{name}"))?).ok()?;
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
        .ruling(self.task.judging)
    }

    /// The ruling of the first of `checkers` that does not accept the output, else of the last.
    pub fn check(
        &self,
        checkers: &[&Program],
        runner: &mut dyn Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Ruling> {
        let ruling = self.run_checkers(checkers, runner, cancelled)?;
        let mut of_answer = None;
        if self.task.judging.marks == Marks::OutOfCase
            && ruling.exceeds(self.task.case.extras.points)
        {
            self.give(&mut File::open(&self.answer)?)?;
            of_answer = Some(self.run_checkers(checkers, runner, cancelled)?);
        }
        Ok(self.settled(ruling, of_answer.as_ref()))
    }

    fn run_checkers(
        &self,
        checkers: &[&Program],
        runner: &mut dyn Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Ruling> {
        let mut ruling = Ruling::accepted();
        for checker in checkers {
            let limits = checker
                .allowance
                .applied_to(self.task.judging.tool_limits());
            let mut printed = Head::new(MOST_FEEDBACK);
            let stdin = self
                .plain_file("output")
                .filter(|_| self.task.judging.style == Style::Kattis);
            let mut outcome = runner.run(Run {
                stdin: stdin.map(File::open).transpose()?,
                ..self.run(checker, limits, Stdout::Sink(&mut printed), cancelled)
            })?;
            outcome.shorten_paths(checker);
            ruling = self.stated("checker", &outcome, &limits, printed.bytes());
            if ruling.verdict == Verdict::Accepted
                && self.task.judging.style == Style::Testlib
                && let Some(score) = leading_number(printed.bytes())
                && self
                    .score_as_cms(checker, limits, runner, cancelled)?
                    .is_some_and(|other| other < score)
            {
                ruling = Ruling::new(Verdict::Judge, LOOKS_LIKE_CMS.to_owned());
            }
            if ruling.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(ruling)
    }

    /// The score that the checker prints when it gets CMS's order of arguments. A CMS checker that is
    /// called as testlib's takes the answer for the output, so it gives full marks to anything.
    fn score_as_cms(
        &self,
        checker: &Program,
        limits: Limits,
        runner: &mut dyn Runner,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<Option<f64>> {
        let mut printed = Head::new(MOST_FEEDBACK);
        let mut run = self.run(checker, limits, Stdout::Sink(&mut printed), cancelled);
        run.arguments.swap(1, 2);
        let ending = runner.run(run)?.ending;
        Ok(leading_number(printed.bytes()).filter(|_| ending == Ending::Exited(0)))
    }
}

fn leading_number(stdout: &[u8]) -> Option<f64> {
    String::from_utf8_lossy(stdout)
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
