//! `grader exec`: builds a solution and runs it once, with its output live, or in a debugger.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, ValueEnum};

use crate::build::{Debugger, DebuggerKind};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::paste::END_KEY;
use crate::cli::session::with_session;
use crate::exec::live::{self, OwnStreams, Screen};
use crate::exec::{Ending, Launcher, RealPath, Scratch, interrupt, machine, trusted};
use crate::judge::{self, RunByHand, Session};
use crate::load::{self, HelperChoice, Project, SingleRun, ToolsetRequest};
use crate::model::{Diagnostic, NamedFiles, Problem, Status, Trust, Verdict, text};
use crate::report::Progress;
use crate::report::by_hand::{LiveDialogue, Passage};

/// The signal that ends a program whose reader has gone, as `head` does.
const SIGPIPE: i32 = 13;

#[derive(Args)]
#[group(id = "exec")]
pub struct Flags {
    /// A source file, a folder, a crate, an executable or a problem's id
    solution: PathBuf,
    /// A file with the input [default: stdin]
    input: Option<PathBuf>,
    /// Build with symbols, and open gdb or lldb.
    ///
    /// The program then runs outside the sandbox, and has no limits. `--debug=lldb` chooses lldb.
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "auto", hide_possible_values = true)]
    debug: Option<DebuggerChoice>,
    /// Use the settings of this problem of the project
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// The language of the sources, such as pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Leave out the problem's interactor, and play the judge
    #[arg(long, conflicts_with = "interactor")]
    no_interactor: bool,
    /// Treat the solution as someone else's code
    #[arg(long)]
    untrusted: bool,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum DebuggerChoice {
    Auto,
    Gdb,
    Lldb,
}

pub fn exec(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut overrides = context.overrides(&flags.work.settings)?;
    if flags.untrusted {
        overrides.trust = Trust::Untrusted;
    }
    let input = flags.input.as_ref().filter(|path| *path != Path::new("-"));
    let input = input.map(|path| context.here.join(path));
    let mut streams = OwnStreams::open()
        .map_err(|cause| Diagnostic::io("cannot use stdin and stdout", &cause))?;
    // A path such as that of `<(./generator)` names a pipe, which takes the place of stdin.
    let is_file = |path: &&Path| path.real_path().is_ok_and(|real| real.is_file());
    let input_file = input.as_deref().filter(is_file);
    if let (Some(path), None) = (&input, input_file) {
        streams.stdin = open_stream(path)?;
    }
    let solution = load::find_solution(&context.here, &flags.solution)?;
    let problem = flags.problem.as_deref().or(solution.problem.as_deref());
    let single_run = SingleRun {
        request: ToolsetRequest {
            solution: Some(&solution.path),
            input: input_file,
            reference: HelperChoice::Unused,
            ..context.request(&overrides, problem)
        },
        language: flags.language.as_deref(),
        uses_interactor: !flags.no_interactor,
        cache: &context.cache,
    };
    let mut project = single_run.load();
    if project.problems.is_empty() {
        context
            .console
            .print_diagnostics(&[], &project.diagnostics.errors);
        return Ok(Status::Error);
    }
    let debugger = flags
        .debug
        .map(|choice| find_debugger(choice, &project))
        .transpose()?;
    let status = with_session(
        context,
        &flags.work,
        &mut project,
        |project, session, progress| {
            context
                .console
                .print_diagnostics(&take(&mut project.diagnostics.warnings), &[]);
            let command = Exec {
                context,
                problem: &project.problems[0],
                streams: &streams,
                debugger: debugger.as_ref(),
            };
            command.build_and_run(session, progress)
        },
    )?;
    interrupt::received().map_or(status, |signal| Ok(Status::Interrupted(signal)))
}

fn open_stream(path: &Path) -> Result<File, Diagnostic> {
    let help = "name a file with the input, or leave it out to use stdin";
    if path.is_dir() {
        return Err(Diagnostic::new("this is a folder").path(path).help(help));
    }
    File::open(path).map_err(|cause| Diagnostic::unreadable(path, &cause).help(help))
}

fn find_debugger(choice: DebuggerChoice, project: &Project) -> Result<Debugger, Diagnostic> {
    let problem = &project.problems[0];
    if project.trust == Trust::Untrusted {
        let help =
            "a debugger runs the program outside the sandbox, so it is only for your own code";
        return Err(Diagnostic::new("`--debug` cannot be used with `--untrusted`").help(help));
    }
    if problem.judging.interactor().is_some() {
        let help = "play the judge yourself: leave out --interactor, or add --no-interactor";
        return Err(Diagnostic::new("`--debug` cannot be used with an interactor").help(help));
    }
    let kinds: &[DebuggerKind] = match choice {
        DebuggerChoice::Auto => &[DebuggerKind::Gdb, DebuggerKind::Lldb],
        DebuggerChoice::Gdb => &[DebuggerKind::Gdb],
        DebuggerChoice::Lldb => &[DebuggerKind::Lldb],
    };
    Debugger::find(kinds, &problem.solutions[0].source, &project.languages)
}

struct Exec<'a> {
    context: &'a Context<'a>,
    problem: &'a Problem,
    streams: &'a OwnStreams,
    debugger: Option<&'a Debugger>,
}

impl Exec<'_> {
    fn build_and_run(&self, session: &Session, progress: &Progress) -> Result<Status, Diagnostic> {
        let console = self.context.console;
        let sources = judge::sources(std::slice::from_ref(self.problem), None);
        let programs = match self.debugger {
            Some(_) => session.build_to_debug(sources),
            None => session.build(sources),
        };
        progress.clear();
        let name = &self.problem.solutions[0].name;
        let mut run = match RunByHand::new(self.problem, &programs) {
            Ok(run) => run,
            Err(error) => return console.print_build_error(name, error),
        };
        for choice in run.program().choices() {
            console.print_status(&format!("{name} {choice}"));
        }
        if self.must_save_input() {
            let saved = self
                .streams
                .stdin
                .try_clone()
                .and_then(|stdin| run.save_input(stdin));
            saved.map_err(|cause| Diagnostic::io("cannot read the input", &cause))?;
        }
        let status = match self.debugger {
            Some(debugger) => self.debug(&run, debugger),
            None => self.run(&run, session.launcher),
        };
        match status {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
                Ok(Status::Interrupted(SIGPIPE))
            }
            status => status.map_err(|cause| Diagnostic::new(text::reason(&cause))),
        }
    }

    /// Whether all of stdin must be put in a file before the run. If so, a person is asked to type it.
    fn must_save_input(&self) -> bool {
        let (judging, is_typed) = (&self.problem.judging, self.streams.stdin.is_terminal());
        if self.problem.cases().next().is_some() {
            return false;
        }
        let prompt = match judging.named_files().input {
            Some(name) => format!("Type or paste {name}, and end it with {END_KEY}."),
            None if judging.interactor().is_some() => {
                format!(
                    "Type or paste the interactor's input, and end it with {END_KEY}. To play the judge, use --no-interactor."
                )
            }
            None => return self.debugger.is_some() && !is_typed,
        };
        if is_typed {
            self.context.console.print_status(&prompt);
        }
        true
    }

    fn run(&self, run: &RunByHand, launcher: &Launcher) -> io::Result<Status> {
        let (streams, is_one_output) = (self.streams, self.streams.has_one_output());
        let (mid_stdout, mid_stderr) = (AtomicBool::new(false), AtomicBool::new(false));
        let passage = |to, is_mid_line| Passage {
            to,
            escapes: run.program().trust == Trust::Untrusted && File::is_terminal(to),
            is_mid_line,
        };
        let mut stdout = passage(
            &streams.stdout,
            if is_one_output {
                &mid_stderr
            } else {
                &mid_stdout
            },
        );
        let mut stderr = passage(&streams.stderr, &mid_stderr);
        let result = if self.problem.judging.interactor().is_some() {
            let mut dialogue = LiveDialogue::default();
            let show_stderr = |bytes: &[u8]| _ = stderr.clone().write_all(bytes);
            run.run_dialogue(launcher, &show_stderr, |speaker, bytes| {
                // If nobody reads the dialogue, it goes on to its verdict all the same.
                let _ = stdout.write_all(dialogue.render(speaker, bytes).as_bytes());
            })?
        } else {
            let mut screen = Screen {
                stdout: &mut stdout,
                stderr: if is_one_output {
                    None
                } else {
                    Some(&mut stderr)
                },
                is_terminal: streams.stdout.is_terminal(),
            };
            run.run(streams.stdin.try_clone()?, launcher, &mut screen)?
        };
        let console = self.context.console;
        console.print_ending(
            &result,
            &self.problem.id,
            mid_stderr.load(Ordering::Relaxed),
        );
        Ok(match result.verdict {
            None | Some(Verdict::Accepted) => Status::Passed,
            Some(Verdict::Judge | Verdict::Skipped) => Status::Error,
            Some(_) => Status::Failed,
        })
    }

    fn debug(&self, run: &RunByHand, debugger: &Debugger) -> io::Result<Status> {
        let (folder, files) = (Scratch::new()?, self.problem.judging.named_files());
        let input = folder
            .path()
            .join(files.input.as_deref().unwrap_or("input"));
        let is_on_stdin = run.copy_input(&input)?.is_some() && files.input.is_none();
        let mut command = debugger.command(run.program(), is_on_stdin.then_some(&input));
        if files == NamedFiles::default() {
            command.current_dir(&self.context.here);
        } else {
            command.current_dir(folder.path());
        }
        let name = debugger.kind.name();
        if self.problem.cases().next().is_none() && !io::stdin().is_terminal() {
            // Stdin held the input, so the debugger's commands must come from elsewhere.
            let action = format!(
                "the input came on stdin, and {name} cannot read its commands from a terminal"
            );
            command.stdin(live::keyboard().map_err(|cause| text::io_error(&action, &cause))?);
        }
        machine::allow_stack(run.limits().memory);
        let hint = format!(
            "In {name}, `run` starts the program, `bt` shows where it stopped, and `quit` leaves."
        );
        self.context.console.print_status(&hint);
        match trusted::run_in_foreground(&mut command)
            .map_err(|cause| text::io_error(&format!("cannot start {name}"), &cause))?
        {
            Ending::Exited(0) => Ok(Status::Passed),
            _ => Ok(Status::Error),
        }
    }
}
