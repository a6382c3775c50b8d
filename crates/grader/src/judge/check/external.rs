//! Runs checkers, in a folder that holds the files of one case. An interactor or a manager runs there too.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use super::protocol;
use super::protocol::reply::{Argument, Reply, Sender};
use super::result::CheckResult;
use crate::exec::{Ending, Outcome, PrefixBuffer, RealPath, Run, Runner, Scratch, Stderr, Stdout};
use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::model::{CheckerProtocol, CheckerScore, Limits, Program, Size, Verdict};

/// How many bytes of a checker's stdout, or of a feedback file, are read.
const MAX_FEEDBACK: usize = 16 << 10;
/// How much of `judgemessage.txt` is searched. The Kattis format lets a validator write 8 MiB.
const MAX_SEARCHED: Size = Size::mib(64);
const LOOKS_LIKE_CMS: &str = r#"the checker failed: it prints a score, and a lower one when it gets the answer before the output; if it was written for CMS, set checker_style = "cms" (--checker-style)"#;

/// A problem's checkers, built, and the means to run them.
pub struct Checkers<'a> {
    pub programs: &'a [&'a Program],
    pub runner: &'a mut dyn Runner,
    pub cancelled: &'a dyn Fn() -> bool,
}

pub struct CheckerFolder<'a> {
    context: CaseContext<'a>,
    folder: Scratch,
    input: PathBuf,
    /// An empty file, if the case has no answer.
    answer: PathBuf,
}

impl<'a> CheckerFolder<'a> {
    pub fn get_or_create<'s>(
        slot: &'s mut Option<Self>,
        context: CaseContext<'a>,
        runner: &mut dyn Runner,
    ) -> io::Result<&'s Self> {
        if let Some(existing) = slot {
            return Ok(existing);
        }
        let (folder, reading) = (runner.folder()?, context.suite.reading());
        let inside = |name: &str| folder.path().join(name);
        let readable = |file: &Path, name: &str| {
            let path = test_data::readable_path(file, reading, inside(name))?;
            if can_be_opened_from_c(&path) || path == inside(name) {
                return Ok(path);
            }
            fs::copy(path, inside(name)).map(|_| inside(name))
        };
        let input = readable(&context.case.input, "input")?;
        let answer = match context.answer() {
            Some(answer) => readable(answer, "answer")?,
            None => File::create(inside("answer")).map(|_| inside("answer"))?,
        };
        fs::create_dir(inside("feedback"))?;
        File::create(inside("output"))?;
        Ok(slot.insert(Self {
            context,
            folder,
            input,
            answer,
        }))
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn input(&self) -> &Path {
        &self.input
    }

    /// Where a checker finds the output, and where an interactor writes its result for the checker.
    pub fn output(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    pub fn has_output(&self) -> bool {
        fs::metadata(self.output()).is_ok_and(|file| file.len() > 0)
    }

    pub fn put_output(&self, output: &mut dyn Read) -> io::Result<()> {
        let _ = fs::remove_file(self.output());
        let mut file = File::create_new(self.output())?;
        io::copy(&mut BufReader::with_capacity(256 << 10, output), &mut file).map(drop)
    }

    /// The real path of a file in the folder. A link out of the folder is refused, since it would
    /// be followed with our rights.
    fn plain_file(&self, name: &str) -> Option<PathBuf> {
        let top = self.folder.path().real_path().ok()?;
        let real = top.join(name).real_path().ok()?;
        (real.starts_with(top) && real.is_file()).then_some(real)
    }

    /// The first `max_bytes` of a file in the feedback folder, if that file exists.
    fn read_feedback(&self, name: &str, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
        let Some(path) = self.plain_file(&format!("feedback/{name}")) else {
            return Ok(None);
        };
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Those of the problem's `sought_messages` that appear in `judgemessage.txt`.
    pub fn find_messages(&self) -> io::Result<Vec<String>> {
        let mut found = self.context.judging.sought_messages.clone();
        if !found.is_empty() {
            let written = self.read_feedback("judgemessage.txt", MAX_SEARCHED.0)?;
            let written = written.unwrap_or_default();
            found.retain(|text| memchr::memmem::find(&written, text.as_bytes()).is_some());
        }
        Ok(found)
    }

    /// Whether the checker asks for another pass. If so, the file that it wrote becomes the input.
    pub fn take_next_input(&mut self) -> io::Result<bool> {
        let Some(next) = self.plain_file("feedback/nextpass.in") else {
            return Ok(false);
        };
        self.input = self.folder.path().join("input");
        fs::rename(next, &self.input).map(|()| true)
    }

    /// Describes a run of `program` with the arguments that the problem's protocol calls for.
    pub fn describe_run<'r>(
        &'r self,
        program: &'r Program,
        limits: Limits,
        stdout: Stdout<'r>,
        cancelled: &'r dyn Fn() -> bool,
    ) -> Run<'r> {
        let CaseContext { judging, case, .. } = self.context;
        // The program starts in the folder, so it can do without the folder's path.
        let top = self.folder.path();
        let base = if can_be_opened_from_c(top) {
            top
        } else {
            Path::new(".")
        };
        let from_base = |path: &Path| base.join(path.strip_prefix(top).unwrap_or(path));
        let path = |argument| match argument {
            Argument::Input => from_base(&self.input),
            Argument::Output => from_base(&self.output()),
            Argument::Answer => from_base(&self.answer),
            Argument::FeedbackFolder => base.join("feedback/"),
        };
        let paths = protocol::of(judging.protocol).arguments.map(path);
        let extra = case.options.checker_arguments.iter().map(OsString::from);
        let sizes = [&self.input, &self.answer, &self.output()]
            .map(|file| fs::metadata(file).map_or(0, |file| file.len()));
        Run {
            arguments: paths.into_iter().map(OsString::from).chain(extra).collect(),
            reads: case.files().map(Path::to_owned).collect(),
            provided_size: Size(sizes.iter().sum()),
            excuse_cpu_wait: true,
            ..Run::new(program, &self.folder, limits, stdout, cancelled)
        }
    }

    /// Runs the interactor to its end, and reads its reply.
    pub fn run_interactor(
        &self,
        run: Run,
        runner: &mut dyn Runner,
    ) -> io::Result<(Outcome, CheckResult)> {
        let (interactor, limits) = (run.program, run.limits);
        let mut outcome = runner.run(run)?;
        outcome.shorten_paths(interactor);
        let mut result = self.read_reply(Sender::Interactor, &outcome, &limits, &[]);
        if self.context.judging.checker_score == CheckerScore::OutOfCase {
            result = result.out_of_case(self.context.case.options.points, None);
        }
        Ok((outcome, result))
    }

    /// Runs a manager to its end, with the input both on its stdin and in `input.txt`.
    pub fn run_manager(
        &self,
        run: Run,
        runner: &mut dyn Runner,
    ) -> io::Result<(Outcome, CheckResult)> {
        let (manager, limits) = (run.program, run.limits);
        let input = self.folder.path().join("input.txt");
        let size = io::copy(&mut File::open(&self.input)?, &mut File::create(&input)?)?;
        let mut stdout = PrefixBuffer::new(MAX_FEEDBACK);
        let mut outcome = runner.run(Run {
            stdin: Some(File::open(input)?),
            stdout: Stdout::Sink(&mut stdout),
            stderr: Stderr::Kept,
            provided_size: Size(run.provided_size.0 + size),
            ..run
        })?;
        outcome.shorten_paths(manager);
        let result = self.read_reply(Sender::Manager, &outcome, &limits, stdout.bytes());
        Ok((outcome, result))
    }

    fn read_reply(
        &self,
        sender: Sender,
        outcome: &Outcome,
        limits: &Limits,
        stdout: &[u8],
    ) -> CheckResult {
        let reply = Reply {
            sender,
            outcome,
            limits,
            stdout: &String::from_utf8_lossy(stdout),
            checker_score: self.context.judging.checker_score,
            feedback: &|name| {
                let bytes = self.read_feedback(name, MAX_FEEDBACK as u64).ok()??;
                Some(String::from_utf8_lossy(&bytes).into_owned())
            },
        };
        let result = protocol::read(self.context.judging.protocol, &reply);
        match reply.checker_score {
            CheckerScore::UpToCase => result.up_to(self.context.case.options.points),
            _ => result,
        }
    }

    /// Runs the checkers on the output that is in the folder.
    pub fn check(&self, mut checkers: Checkers) -> io::Result<CheckResult> {
        let result = self.run_checkers(&mut checkers)?;
        if self.context.judging.checker_score != CheckerScore::OutOfCase {
            return Ok(result);
        }
        let (case_points, mut of_answer) = (self.context.case.options.points, None);
        if result.exceeds(case_points) {
            // The case does not tell what full marks are, so they are whatever the jury's answer gets.
            self.put_output(&mut File::open(&self.answer)?)?;
            of_answer = Some(self.run_checkers(&mut checkers)?);
        }
        Ok(result.out_of_case(case_points, of_answer.as_ref()))
    }

    /// The result of the first checker that does not accept the output, or else of the last checker.
    fn run_checkers(&self, checkers: &mut Checkers) -> io::Result<CheckResult> {
        let (judging, cancelled) = (self.context.judging, checkers.cancelled);
        let mut result = CheckResult::new(Verdict::Judge, "no checker was run".to_owned());
        for checker in checkers.programs {
            let limits = checker.allowance.applied_to(judging.helper_limits());
            let mut stdout = PrefixBuffer::new(MAX_FEEDBACK);
            let mut run = self.describe_run(checker, limits, Stdout::Sink(&mut stdout), cancelled);
            if protocol::of(judging.protocol).output_on_stdin {
                run.stdin = self.plain_file("output").map(File::open).transpose()?;
            }
            let mut outcome = checkers.runner.run(run)?;
            outcome.shorten_paths(checker);
            result = self.read_reply(Sender::Checker, &outcome, &limits, stdout.bytes());
            if result.verdict != Verdict::Accepted {
                break;
            }
            // A CMS checker that is called in testlib's order takes the answer for the output, and so
            // gives full marks to anything. Calling it again in CMS's order shows that.
            if judging.protocol == CheckerProtocol::Testlib
                && let Some(score) = leading_number(&stdout)
            {
                let mut again = PrefixBuffer::new(MAX_FEEDBACK);
                let mut run =
                    self.describe_run(checker, limits, Stdout::Sink(&mut again), cancelled);
                run.arguments.swap(1, 2);
                if checkers.runner.run(run)?.ending == Ending::Exited(0)
                    && leading_number(&again).is_some_and(|other| other < score)
                {
                    return Ok(CheckResult::new(Verdict::Judge, LOOKS_LIKE_CMS.to_owned()));
                }
            }
        }
        Ok(result)
    }
}

/// On Windows, a program in C gets its arguments in the system's code page, which may lack a letter.
/// A checker that does not notice would compare two empty files, and accept anything.
fn can_be_opened_from_c(path: &Path) -> bool {
    !cfg!(windows) || path.as_os_str().is_ascii()
}

fn leading_number(stdout: &PrefixBuffer) -> Option<f64> {
    let text = String::from_utf8_lossy(stdout.bytes());
    text.split_whitespace().next()?.parse().ok()
}
