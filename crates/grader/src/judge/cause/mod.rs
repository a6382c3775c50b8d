//! Finds the likely cause of a failure in what the solution did: the files that it wanted, and the
//! modules that it lacked. `check/near_miss.rs` finds the causes that show in its output.

mod file_use;
mod mentions;
mod named_files;
mod refused;
mod slips;

pub use self::file_use::FileUse;
use self::mentions::{Mentions, source_texts};
use super::failure::source_line;
use super::verdict::crash_report::CrashReport;
use crate::build::freopen;
use crate::exec::{Ending, Outcome, StopReason};
use crate::model::{Case, Cause, NamedFiles, Program, Size, Verdict, text};

/// Written a few bytes at a time, this much takes a good part of a usual time limit.
const MUCH_STDERR: Size = Size(256 << 10);

/// `cases` are test data, which the user is never advised to make readable.
pub fn find(
    program: &Program,
    outcome: &Outcome,
    verdict: Verdict,
    file_use: &FileUse,
    cases: &[Case],
) -> Option<Cause> {
    let stderr = outcome.stderr_text();
    let has_crashed = outcome.ending != Ending::Exited(0);
    if has_crashed && let Some(cause) = missing_module(program, &stderr) {
        return Some(cause);
    }
    let mentions = Mentions::read(program, &stderr);
    named_files::unopened_input(&mentions, file_use)
        .or_else(|| in_place_of_streams(program, &mentions, file_use))
        .or_else(|| slips::find(program, outcome, &stderr, file_use))
        .or_else(|| refused::missing_file(&mentions, program, file_use))
        .or_else(|| {
            refused::by_sandbox(&mentions, program, cases, has_crashed)
                .filter(|_| file_use.is_confined)
        })
        .or_else(|| unplaced_crash(program, outcome, &stderr))
        .or_else(|| {
            let written = Size(outcome.stderr_length);
            let was_deadlocked = outcome.ending == Ending::Stopped(StopReason::Cancelled);
            (verdict == Verdict::Time && !was_deadlocked && written >= MUCH_STDERR)
                .then_some(Cause::MuchStderr(written))
        })
}

/// For a solution that got TLE in a dialogue: what may have kept it waiting.
pub fn of_waiting(program: &Program, outcome: &Outcome) -> Option<Cause> {
    let has_waited = matches!(
        outcome.ending,
        Ending::Stopped(StopReason::Cancelled | StopReason::Wall)
    );
    let holds_up = |source: Vec<u8>| {
        let has = |word: &str| memchr::memmem::find(&source, word.as_bytes()).is_some();
        has("proconio")
            && (has("input!") && !has("LineSource") || has("input_once!") || has("fastout]"))
    };
    (has_waited && source_texts(program).any(holds_up)).then_some(Cause::Proconio)
}

/// The files that the program used in place of stdin and stdout, and the macro that made it do so.
fn in_place_of_streams(
    program: &Program,
    mentions: &Mentions,
    file_use: &FileUse,
) -> Option<Cause> {
    let calls = || source_texts(program).flat_map(|source| freopen::find(&source));
    let in_main = file_use
        .has_stream
        .then(|| calls().filter(|call| call.is_in_main));
    let sure_input = in_main.and_then(|calls| freopen::sure_files(calls.collect(), program).input);
    let cause = named_files::in_place_of_streams(mentions, file_use, sure_input)?;
    let name = match &cause {
        Cause::NamedFiles(NamedFiles { input, output }) => input.as_ref().or(output.as_ref())?,
        Cause::InputElsewhere(path) => path,
        _ => return Some(cause),
    };
    let call = calls().find(|call| name.ends_with(call.name.trim_start_matches("./")));
    Some(match call.and_then(|call| call.switch) {
        Some(switch) => Cause::Switched(switch, Box::new(cause)),
        None => cause,
    })
}

fn unplaced_crash(program: &Program, outcome: &Outcome, stderr: &str) -> Option<Cause> {
    // These are SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
    let is_fault = matches!(outcome.ending, Ending::Signalled(4 | 6 | 7 | 8 | 11));
    let panic = CrashReport::find(stderr).filter(|report| {
        outcome.ending != Ending::Exited(0)
            && program.source_folder.is_some()
            && report.is_untraced_panic()
    });
    if panic.is_some() && source_line::is_in_library(program, stderr) {
        return Some(Cause::UntracedPanic);
    }
    let is_panic = panic.is_some_and(|report| report.is_foreign());
    let is_unplaced = (is_fault && program.lacks_sanitizer || is_panic)
        && source_line::find(program, Verdict::RunTime, stderr).is_none();
    is_unplaced.then_some(Cause::UnplacedCrash)
}

/// For a run that ended well: the named files that it used, if it ignored its input or left its
/// output in a file.
pub fn of_finished_run(program: &Program, file_use: &FileUse) -> Option<Cause> {
    in_place_of_streams(program, &Mentions::read(program, ""), file_use)
}

fn missing_module(program: &Program, stderr: &str) -> Option<Cause> {
    let last_line = stderr.trim_end().lines().next_back()?;
    let module = last_line.strip_prefix("ModuleNotFoundError: No module named ")?;
    // With `a.b`, the package `a` is installed, and the rest of the name is wrong.
    if module.contains('.') {
        return None;
    }
    let name = text::file_name(&program.path);
    let is_python = name.starts_with("python") || name.starts_with("pypy");
    Some(Cause::MissingModule(
        is_python.then(|| program.path.clone()),
    ))
}

#[cfg(test)]
mod tests;
