//! From what a run did to its verdict. Pure.

pub mod crash;

use crate::exec::{Ending, MAX_PROCESSES, Outcome, StopReason, cpu_cutoff};
use crate::model::{Limits, Usage, Verdict};

/// The verdict that a run earns whatever it printed; `None` if its output decides.
///
/// The limit that ended it comes first, then any limit that it passed on its
/// way, then a crash.
pub fn of_run(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let Outcome { ending, usage, .. } = outcome;
    let stderr = &outcome.stderr_text();
    let cause = match *ending {
        // In overtime, the wall clock may run out after the CPU time has.
        Ending::Stopped(StopReason::Wall) if usage.cpu > Some(cpu_cutoff(limits.cpu)) => {
            StopReason::Cpu
        }
        Ending::Stopped(cause) => cause,
        _ if usage.memory > Some(limits.memory) => StopReason::Memory,
        _ if usage.cpu > Some(limits.cpu) => StopReason::Cpu,
        Ending::Exited(0) => return None,
        _ if crash::was_refused_memory(stderr) => return of_refusal(outcome, limits),
        Ending::Exited(code) => {
            return Some((
                Verdict::RunTime,
                crash::exit_words(code, stderr) + crash::sandbox_hint(stderr),
            ));
        }
        Ending::Signalled(signal) => {
            return Some((
                Verdict::RunTime,
                crash::signal_words(signal, stderr) + crash::sandbox_hint(stderr),
            ));
        }
    };
    let used = if matches!(ending, Ending::Stopped(_)) {
        "stopped at"
    } else {
        "used"
    };
    let (cpu, memory) = (
        usage.cpu.unwrap_or_default(),
        usage.memory.unwrap_or_default(),
    );
    let over_memory = || format!("{used} {memory} of memory; the limit is {}", limits.memory);
    Some(match cause {
        StopReason::Cpu => (
            Verdict::Time,
            format!("{used} {cpu} of CPU time; the limit is {}", limits.cpu),
        ),
        StopReason::Wall => (Verdict::Time, wall_words(usage, limits)),
        StopReason::Memory => (Verdict::Memory, over_memory()),
        StopReason::Stack => (
            Verdict::Memory,
            over_memory() + "; most of it is stack, so likely a stack overflow from recursion",
        ),
        StopReason::Output => (
            Verdict::Output,
            format!("printed more than the limit of {}", limits.output),
        ),
        StopReason::Files => (
            Verdict::Output,
            format!(
                "wrote too many files, or more than the limit of {} to files",
                limits.output
            ),
        ),
        StopReason::Processes => (
            Verdict::RunTime,
            format!("started more than {MAX_PROCESSES} processes and threads"),
        ),
        StopReason::Cancelled => (Verdict::Skipped, "stopped before its end".to_owned()),
    })
}

/// MLE, if its runtime says that memory was refused.
pub fn of_refusal(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let words = format!(
        "asked for more memory than it could get; the limit is {}",
        limits.memory
    );
    crash::was_refused_memory(&outcome.stderr_text()).then_some((Verdict::Memory, words))
}

fn wall_words(usage: &Usage, limits: &Limits) -> String {
    let ran_out = format!("the wall clock ran out at {}", limits.wall);
    match usage.cpu {
        Some(cpu) if cpu.0 < usage.wall.0 / 10 => {
            format!("{ran_out}, after {cpu} of CPU time: it was asleep, waiting or stopped")
        }
        Some(cpu) => format!("{ran_out}, after {cpu} of CPU time"),
        None => ran_out,
    }
}

/// Whether a TLE may be the machine's fault: the run ended by itself just past
/// the CPU limit, or it spent a good part of its wall clock waiting for a core.
/// `crowded` says that other cases ran beside it.
pub fn load_could_explain(outcome: &Outcome, limits: &Limits, crowded: bool) -> bool {
    match outcome.ending {
        Ending::Stopped(StopReason::Wall) => outcome
            .waited
            .map_or(crowded, |waited| waited.0 >= outcome.usage.wall.0 / 10),
        Ending::Stopped(_) => false,
        Ending::Exited(_) | Ending::Signalled(_) => {
            outcome.usage.cpu <= Some(cpu_cutoff(limits.cpu))
        }
    }
}

/// The limit that an accepted run came nearest to, if that is near.
pub fn near_limit(outcome: &Outcome, printed: u64, limits: &Limits) -> Option<String> {
    let Usage { cpu, wall, memory } = outcome.usage;
    let own_wall = wall.0.saturating_sub(outcome.waited.unwrap_or_default().0);
    let shares = [
        (
            cpu.unwrap_or_default().millis() / limits.cpu.millis(),
            "time",
        ),
        (own_wall.div_duration_f64(limits.wall.0), "wall-clock"),
        (
            memory.unwrap_or_default().0 as f64 / limits.memory.0 as f64,
            "memory",
        ),
        (printed as f64 / limits.output.0 as f64, "output"),
    ];
    let (share, name) = shares.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (share > Limits::NEAR)
        .then(|| format!("used {:.0}% of the {name} limit", share.min(1.0) * 100.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Size, Time};

    const LIMITS: Limits = Limits {
        cpu: Time::from_millis(1000),
        wall: Time::from_millis(3000),
        memory: Size::mib(64),
        output: Size::mib(1),
    };

    fn outcome(ending: Ending, cpu_ms: u64, memory_mib: u64) -> Outcome {
        Outcome {
            ending,
            usage: Usage {
                cpu: Some(Time::from_millis(cpu_ms)),
                wall: Time::from_millis(cpu_ms),
                memory: Some(Size::mib(memory_mib)),
            },
            waited: Some(Time::default()),
            stderr_start: Vec::new(),
            stderr_length: 0,
            stderr: Vec::new(),
        }
    }

    #[test]
    fn a_limit_outranks_a_crash_and_a_crash_outranks_the_output() {
        use Ending::{Exited, Signalled, Stopped};
        for (ending, cpu_ms, memory_mib, verdict) in [
            (Exited(0), 1000, 64, None),
            (Exited(0), 1001, 1, Some(Verdict::Time)),
            (Exited(0), 1, 65, Some(Verdict::Memory)),
            (Exited(1), 1, 1, Some(Verdict::RunTime)),
            (Signalled(11), 1, 1, Some(Verdict::RunTime)),
            (Signalled(11), 1, 65, Some(Verdict::Memory)),
            (Signalled(11), 1001, 1, Some(Verdict::Time)),
            (Stopped(StopReason::Memory), 1001, 63, Some(Verdict::Memory)),
            (Stopped(StopReason::Cpu), 1300, 65, Some(Verdict::Time)),
            (Stopped(StopReason::Wall), 1, 1, Some(Verdict::Time)),
            (Stopped(StopReason::Output), 1001, 65, Some(Verdict::Output)),
            (Stopped(StopReason::Processes), 1, 1, Some(Verdict::RunTime)),
            (Stopped(StopReason::Cancelled), 1, 1, Some(Verdict::Skipped)),
        ] {
            let got = of_run(&outcome(ending, cpu_ms, memory_mib), &LIMITS);
            assert_eq!(
                got.map(|(verdict, _)| verdict),
                verdict,
                "{ending:?} {cpu_ms} {memory_mib}"
            );
        }
    }

    #[test]
    fn only_a_near_miss_or_a_wait_for_a_core_earns_a_second_run() {
        assert!(load_could_explain(
            &outcome(Ending::Exited(0), 1100, 1),
            &LIMITS,
            false
        ));
        assert!(!load_could_explain(
            &outcome(Ending::Stopped(StopReason::Cpu), 1300, 1),
            &LIMITS,
            true
        ));
        let mut late = outcome(Ending::Stopped(StopReason::Wall), 3000, 1);
        assert!(!load_could_explain(&late, &LIMITS, true));
        late.waited = Some(Time::from_millis(400));
        assert!(load_could_explain(&late, &LIMITS, false));
    }

    #[test]
    fn the_nearest_limit_is_flagged_above_four_fifths() {
        let near = |cpu_ms, mib| near_limit(&outcome(Ending::Exited(0), cpu_ms, mib), 0, &LIMITS);
        assert_eq!(near(800, 51), None);
        assert_eq!(near(850, 1).unwrap(), "used 85% of the time limit");
        assert_eq!(near(850, 60).unwrap(), "used 94% of the memory limit");
    }
}
