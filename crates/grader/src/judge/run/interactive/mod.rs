//! Interactive tasks: runs a solution and its interactor side by side, joined by pipes.

mod blame;
mod monitor;
mod relay;

use std::sync::mpsc;
use std::{io, thread};

pub use self::blame::FLUSH_HINT;
use self::monitor::{MAX_HOLD, Monitor};
use self::relay::{Event, Relay};
use super::recording::{DialogueRecording, Recording};
use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use crate::exec::{Run, Stderr, Stdout};
use crate::judge::cause::FileUse;
use crate::judge::check::external::CheckerFolder;
use crate::judge::test_data;
use crate::model::{Limits, NamedFiles, Program, Speaker};

/// The interactor runs in `folder`.
pub fn run(spec: RunSpec, folder: &CheckerFolder, runners: &mut Runners) -> io::Result<PassResult> {
    let (case, solution) = (spec.context.case, spec.programs.solution);
    let not_built = || io::Error::other("the interactor was not built");
    let interactor = spec.programs.interactor.ok_or_else(not_built)?;
    let solution_folder = runners.main.folder()?;
    let provided_size = test_data::copy_files(solution, case, solution_folder.path())?;
    let (limits, interactor_limits) = limits_of_both(spec, interactor, runners.sees_waiting);

    let (sender, events) = mpsc::channel();
    let mut relay = Relay::new(spec.spectator.map(|spectator| spectator.dialogue.clone()));
    relay.transcript().whole = spec.is_full.then(DialogueRecording::new);
    let mut whole_stderr = Recording::new(spec.is_full);
    let mut connect = |speaker, limits: Limits| relay.connect(speaker, limits.output, &sender);
    let (solution_out, interactor_in) = connect(Speaker::Solution, limits)?;
    let (interactor_out, solution_in) = connect(Speaker::Interactor, interactor_limits)?;
    let monitor = Monitor::new(relay, spec.limits);
    let run_interactor = || {
        let stop = || monitor.interactor.must_stop();
        let on_wait = |moment| monitor.interactor.note_waiting(moment);
        let stdout = Stdout::Pipe(interactor_out);
        let mut run = folder.describe_run(interactor, interactor_limits, stdout, &stop);
        run.stdin = Some(interactor_in);
        run.on_wait = Some(&on_wait);
        let ended = folder.run_interactor(run, &mut *runners.checker);
        let _ = sender.send(Event::InteractorEnded(Box::new(ended)));
    };
    let run_solution = || {
        let stop = || monitor.solution.must_stop();
        let on_wait = |moment| monitor.solution.note_waiting(moment);
        let stdout = Stdout::Pipe(solution_out);
        let mut spectator = spec.spectator;
        let ended = runners.main.run(Run {
            stderr: Stderr::Copied(match &mut spectator {
                Some(spectator) => spectator,
                None => &mut whole_stderr,
            }),
            arguments: case.options.arguments.iter().map(Into::into).collect(),
            provided_size,
            stdin: Some(solution_in),
            on_wait: Some(&on_wait),
            excuse_cpu_wait: spec.excuse_cpu_wait,
            ..Run::new(solution, &solution_folder, limits, stdout, &stop)
        });
        let _ = sender.send(Event::SolutionEnded(ended));
    };
    let observed = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, run_interactor)?;
        let started = thread::Builder::new().spawn_scoped(scope, run_solution);
        let observed = started.and_then(|_| monitor.watch(&events, spec.cancelled));
        monitor.stop_both();
        observed
    })?;

    let mut transcript = monitor.relay.transcript();
    let held_up = observed.held_up;
    let (outcome, check) = observed.blame(&spec.limits)?;
    Ok(PassResult {
        file_use: FileUse::new(&NamedFiles::default(), None, runners.confines_reads),
        outcome,
        check,
        output: None,
        dialogue: Some(transcript.lines.drain(..).collect()),
        whole_dialogue: transcript.whole.take().map(|whole| whole.text),
        whole_stderr,
        printed: transcript.printed,
        held_up,
    })
}

/// The limits at which the solution and the interactor are stopped. The interactor gets the
/// solution's time on top of its own, so that a slow solution cannot make it fail.
fn limits_of_both(spec: RunSpec, interactor: &Program, sees_waiting: bool) -> (Limits, Limits) {
    let (mut solution, judging) = (spec.cutoff, spec.context.judging);
    let mut interactor = interactor.allowance.applied_to(judging.helper_limits());
    if spec.excuse_cpu_wait {
        solution.wall.0 += interactor.cpu.0;
    }
    interactor.cpu.0 += solution.cpu.0;
    if !sees_waiting {
        // It must outlast the holding back of the end of its input, which is slower under load.
        interactor.wall.0 = interactor.wall.0.max(5 * MAX_HOLD);
    }
    interactor.wall.0 += solution.wall.0;
    (solution, interactor)
}
