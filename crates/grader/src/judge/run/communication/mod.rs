//! Communication tasks: a manager talks to one or more copies of the solution, as in CMS.
//!
//! Each program has its own sandbox, with its FIFOs in its own folder. Only the monitor joins them.

mod blame;
mod monitor;
mod wire;

use std::ffi::OsString;
use std::fs::File;
use std::sync::mpsc;
use std::{io, iter, thread};

use self::blame::{CopyState, Observations};
use self::monitor::{Event, MAX_HOLD, Monitor};
use self::wire::Wire;
use super::control::Control;
use super::recording::{DialogueRecording, Recording};
use super::runners::Runners;
use super::spec::{PassResult, RunSpec, Spectator};
use super::transcript::Transcript;
use crate::exec::fifo::Access;
use crate::exec::{Outcome, Run, Runner, Scratch, Stderr, Stdout};
use crate::judge::cause::FileUse;
use crate::judge::check::external::CheckerFolder;
use crate::judge::test_data;
use crate::model::{Communication, Limits, NamedFiles, Program, Size};

/// The manager runs in `folder`.
pub fn run(
    spec: RunSpec,
    task: &Communication,
    folder: &CheckerFolder,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let not_built = || io::Error::other("the manager was not built");
    let manager = spec.programs.interactor.ok_or_else(not_built)?;
    let (limits, manager_limits) = limits_of_both(spec, manager, task.copies);
    runners.prepare_for(task.copies);
    let (mut wires, mut copies) = (Vec::new(), Vec::new());
    let copy_runners = iter::once(&mut runners.main).chain(&mut runners.further);
    for (number, runner) in copy_runners.take(task.copies).enumerate() {
        let (copy, own_wires) = CopyRun::new(spec, task, number, folder, &mut **runner)?;
        wires.extend(own_wires);
        copies.push(copy);
    }
    let arguments = Vec::from_iter(wires.iter().map(|wire| wire.of_manager.path().into()));
    let (of_manager, controls) = (
        Control::default(),
        Vec::from_iter(copies.iter().map(|_| Control::default())),
    );
    let mut monitor = Monitor {
        wires,
        manager: &of_manager,
        copies: &controls,
        limits: spec.limits,
        manager_output_limit: manager_limits.output,
        transcript: Transcript::new(spec.spectator.map(|spectator| spectator.dialogue.clone())),
        seen: Observations {
            copies: copies.iter().map(|_| CopyState::default()).collect(),
            ..Observations::default()
        },
        buffer: vec![0; 64 << 10],
    };
    monitor.transcript.whole = spec.is_full.then(DialogueRecording::new);
    let (sender, events) = mpsc::channel();
    let run_manager = || {
        let (stop, mut unused) = (|| of_manager.must_stop(), io::sink());
        let on_wait = |moment| of_manager.note_waiting(moment);
        let mut run =
            folder.describe_run(manager, manager_limits, Stdout::Sink(&mut unused), &stop);
        run.arguments = arguments;
        run.on_wait = Some(&on_wait);
        let ended = folder.run_manager(run, &mut *runners.checker);
        let _ = sender.send(Event::ManagerEnded(Box::new(ended)));
    };
    thread::scope(|scope| {
        let mut started = thread::Builder::new().spawn_scoped(scope, run_manager);
        for (number, (copy, control)) in copies.iter_mut().zip(&controls).enumerate() {
            let sender = &sender;
            let run_copy =
                move || _ = sender.send(Event::CopyEnded(number, copy.run(limits, control)));
            started = started.and_then(|_| thread::Builder::new().spawn_scoped(scope, run_copy));
        }
        let watched = started.and_then(|_| monitor.watch(&events, spec.cancelled));
        monitor.stop_all();
        watched
    })?;
    let stderr = copies.swap_remove(monitor.seen.shown_copy()).stderr;
    pass_result(monitor, stderr, runners.confines_reads)
}

/// `whole_stderr` is that of the copy that is shown.
fn pass_result(
    monitor: Monitor,
    whole_stderr: Recording,
    confines_reads: bool,
) -> io::Result<PassResult> {
    let (seen, transcript, limits) = (monitor.seen, monitor.transcript, monitor.limits);
    let printed = seen.copies.iter().map(|copy| copy.printed).max();
    let held_up = seen.held_up;
    let (outcome, check) = seen.blame(&limits)?;
    Ok(PassResult {
        file_use: FileUse::new(&NamedFiles::default(), None, confines_reads),
        outcome,
        check,
        output: None,
        dialogue: Some(transcript.lines.into()),
        whole_dialogue: transcript.whole.map(|whole| whole.text),
        whole_stderr,
        printed: printed.unwrap_or_default(),
        held_up,
    })
}

/// One copy of the solution, ready to run on a thread of its own.
struct CopyRun<'a> {
    program: &'a Program,
    runner: &'a mut dyn Runner,
    folder: Scratch,
    provided_size: Size,
    arguments: Vec<OsString>,
    /// Its stdin and stdout, if it talks on those.
    streams: Option<(File, File)>,
    excuse_cpu_wait: bool,
    spectator: Option<&'a Spectator<'a>>,
    stderr: Recording,
}

impl<'a> CopyRun<'a> {
    /// The wires are in the order of the manager's arguments: from the copy, and then to it.
    fn new(
        spec: RunSpec<'a>,
        task: &Communication,
        number: usize,
        manager_folder: &CheckerFolder,
        runner: &'a mut dyn Runner,
    ) -> io::Result<(Self, [Wire; 2])> {
        let (program, folder) = (spec.programs.solution, runner.folder()?);
        let provided_size = test_data::copy_files(program, spec.context.case, folder.path())?;
        let wire =
            |name: String| Wire::new(manager_folder.path().join(&name), folder.path().join(&name));
        let (from, to) = (
            wire(format!("from-copy-{number}"))?,
            wire(format!("to-copy-{number}"))?,
        );
        let (mut arguments, mut streams) = (Vec::<OsString>::new(), None);
        if task.uses_fifos {
            arguments.extend([&to, &from].map(|wire| wire.of_copy.path().into()));
        } else {
            streams = Some((
                to.of_copy.open(Access::Read)?,
                from.of_copy.open(Access::Write)?,
            ));
        }
        if task.copies > 1 {
            arguments.push(number.to_string().into());
        }
        let copy = Self {
            program,
            runner,
            folder,
            provided_size,
            arguments,
            streams,
            excuse_cpu_wait: spec.excuse_cpu_wait,
            spectator: spec.spectator,
            stderr: Recording::new(spec.is_full),
        };
        Ok((copy, [from, to]))
    }

    fn run(&mut self, limits: Limits, control: &Control) -> io::Result<Outcome> {
        let (stop, mut unused) = (|| control.must_stop(), io::sink());
        let on_wait = |moment| control.note_waiting(moment);
        let (stdin, stdout) = self.streams.take().unzip();
        let stdout = stdout.map_or(Stdout::Sink(&mut unused), Stdout::Pipe);
        self.runner.run(Run {
            arguments: self.arguments.clone(),
            provided_size: self.provided_size,
            stdin,
            stderr: Stderr::Copied(match &mut self.spectator {
                Some(spectator) => spectator,
                None => &mut self.stderr,
            }),
            on_wait: Some(&on_wait),
            excuse_cpu_wait: self.excuse_cpu_wait,
            ..Run::new(self.program, &self.folder, limits, stdout, &stop)
        })
    }
}

/// The limits at which a copy and the manager are stopped. The manager gets the time of all the
/// copies on top of its own, so that a slow solution cannot make it fail.
fn limits_of_both(spec: RunSpec, manager: &Program, copies: usize) -> (Limits, Limits) {
    let mut copy = spec.cutoff;
    let mut manager = manager
        .allowance
        .applied_to(spec.context.judging.helper_limits());
    if spec.excuse_cpu_wait {
        copy.wall.0 += manager.cpu.0;
    }
    manager.cpu.0 += copy.cpu.0 * copies as u32;
    manager.wall.0 = manager.wall.0.max(5 * MAX_HOLD) + copy.wall.0;
    (copy, manager)
}
