//! Turns the measurements of a run into its verdict.

pub mod crash;
pub mod crash_report;

use crate::exec::{Ending, MAX_PROCESSES, Outcome, StopReason, cpu_cutoff};
use crate::model::{Cause, Limits, Usage, Verdict};

const STACK_HINT: &str = "; most of it is stack, so likely a stack overflow from recursion";

/// As `of_run`, for a program on the judge's side. `cause/` has closer hints for a solution.
pub fn of_helper_run(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let (verdict, message) = of_run(outcome, limits)?;
    if verdict == Verdict::RunTime && crash::reports_refusal(&outcome.stderr_text()) {
        return Some((verdict, Cause::Refused.advised_after(Some(message))));
    }
    Some((verdict, message))
}

/// The verdict that a run earns whatever it printed, or `None` if its output decides.
///
/// The limit that stopped the run comes first, then any limit that the run exceeded, then a crash.
pub fn of_run(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let (usage, stderr) = (&outcome.usage, &outcome.stderr_text());
    let crashed = |how: String| Some((Verdict::RunTime, how));
    let is_past_cpu_cutoff = usage.cpu > Some(cpu_cutoff(limits.cpu));
    let (reason, used) = match outcome.ending {
        // When `verify` lets a run go on, the wall clock may run out after the CPU time has.
        Ending::Stopped(StopReason::Wall) if is_past_cpu_cutoff => (StopReason::Cpu, "stopped at"),
        Ending::Stopped(reason) => (reason, "stopped at"),
        _ if usage.memory > Some(limits.memory) => (StopReason::Memory, "used"),
        _ if usage.cpu > Some(limits.cpu) => (StopReason::Cpu, "used"),
        Ending::Exited(0) => return None,
        _ if crash::was_refused_memory(stderr) => return of_refused_memory(outcome, limits),
        Ending::Exited(code) => return crashed(crash::describe_exit(code, stderr)),
        Ending::Signalled(signal) => return crashed(crash::describe_signal(signal, stderr)),
    };
    let cpu = usage.cpu.unwrap_or_default();
    let memory = usage.memory.unwrap_or_default();
    let over_cpu = format!("{used} {cpu} of CPU time; the limit is {}", limits.cpu);
    let over_memory = format!("{used} {memory} of memory; the limit is {}", limits.memory);
    let over_output = format!("more than the limit of {}", limits.output);
    Some(match reason {
        StopReason::Cpu => (Verdict::Time, over_cpu),
        StopReason::Wall => (Verdict::Time, describe_wall_timeout(usage, limits)),
        StopReason::Memory => (Verdict::Memory, over_memory),
        StopReason::Stack => (Verdict::Memory, over_memory + STACK_HINT),
        StopReason::Output => (Verdict::Output, format!("printed {over_output}")),
        StopReason::Files => {
            let message = format!("wrote too many files, or {over_output} to files");
            (Verdict::Output, message)
        }
        StopReason::Processes => {
            let message = format!("started more than {MAX_PROCESSES} processes and threads");
            (Verdict::RunTime, message)
        }
        StopReason::Cancelled => (Verdict::Skipped, "stopped before it finished".to_owned()),
    })
}

/// MLE, if the program's runtime reported that it was refused memory.
pub fn of_refused_memory(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, String)> {
    let limit = limits.memory;
    let message = format!("asked for more memory than it could get; the limit is {limit}");
    crash::was_refused_memory(&outcome.stderr_text()).then_some((Verdict::Memory, message))
}

fn describe_wall_timeout(usage: &Usage, limits: &Limits) -> String {
    let ran_out = format!("the wall clock ran out at {}", limits.wall);
    match usage.cpu {
        Some(cpu) if cpu.0 < usage.wall.0 / 10 => {
            format!("{ran_out}, after {cpu} of CPU time: it was asleep, waiting or stopped")
        }
        Some(cpu) => format!("{ran_out}, after {cpu} of CPU time"),
        None => ran_out,
    }
}

/// Whether a TLE may be the machine's fault: the run ended by itself just past the CPU limit, or it
/// spent a tenth of its time waiting for a core. `is_crowded` says that other cases ran beside it.
pub fn load_could_explain(outcome: &Outcome, limits: &Limits, is_crowded: bool) -> bool {
    match (outcome.ending, outcome.waited) {
        (Ending::Stopped(StopReason::Wall), Some(waited)) => waited.0 >= outcome.usage.wall.0 / 10,
        (Ending::Stopped(StopReason::Wall), None) => is_crowded,
        (Ending::Stopped(_), _) => false,
        _ => outcome.usage.cpu <= Some(cpu_cutoff(limits.cpu)),
    }
}

/// Names the limit that an accepted run came nearest to, if the run used most of that limit.
pub fn near_limit(outcome: &Outcome, printed: u64, limits: &Limits) -> Option<String> {
    let Usage { cpu, wall, memory } = outcome.usage;
    let (cpu, memory) = (cpu.unwrap_or_default(), memory.unwrap_or_default());
    let own_wall = wall.0.saturating_sub(outcome.waited.unwrap_or_default().0);
    let shares = [
        (cpu.millis() / limits.cpu.millis(), "time"),
        (own_wall.div_duration_f64(limits.wall.0), "wall-clock"),
        (memory.0 as f64 / limits.memory.0 as f64, "memory"),
        (printed as f64 / limits.output.0 as f64, "output"),
    ];
    let (share, name) = shares.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let percent = share.min(1.0) * 100.0;
    (share > Limits::NEAR).then(|| format!("used {percent:.0}% of the {name} limit"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::{self, LIMITS};
    use crate::model::{Size, Time};

    fn outcome(ending: Ending, cpu_ms: u64, memory_mib: u64) -> Outcome {
        Outcome {
            usage: Usage {
                cpu: Some(Time::from_millis(cpu_ms)),
                wall: Time::from_millis(cpu_ms),
                memory: Some(Size::mib(memory_mib)),
            },
            ..tests::outcome(ending, "")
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
