//! Finds the likely cause of a failure in what the solution did: the files that it wanted, and the
//! modules that it lacked. `check/near_miss.rs` finds the causes that show in its output.

mod file_use;
mod mentions;
mod named_files;
mod refused;

pub use self::file_use::FileUse;
use self::mentions::Mentions;
use super::failure::source_line;
use super::verdict::crash_report::CrashReport;
use crate::exec::{Ending, Outcome};
use crate::model::{Case, Cause, Program, Verdict, text};

/// `cases` are test data, which the user is never advised to make readable.
pub fn find(
    program: &Program,
    outcome: &Outcome,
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
        .or_else(|| named_files::in_place_of_streams(&mentions, file_use))
        .or_else(|| refused::missing_file(&mentions, program, file_use))
        .or_else(|| {
            refused::by_sandbox(&mentions, program, cases, has_crashed)
                .filter(|_| file_use.is_confined)
        })
        .or_else(|| unplaced_crash(program, outcome, &stderr))
}

fn unplaced_crash(program: &Program, outcome: &Outcome, stderr: &str) -> Option<Cause> {
    // These are SIGILL, SIGABRT, SIGBUS, SIGFPE and SIGSEGV.
    let is_fault = matches!(outcome.ending, Ending::Signalled(4 | 6 | 7 | 8 | 11));
    let is_panic = outcome.ending != Ending::Exited(0)
        && program.source_folder.is_some()
        && CrashReport::find(stderr).is_some_and(|report| report.is_untraced_library_panic());
    let is_unplaced = (is_fault && program.lacks_sanitizer || is_panic)
        && source_line::find(program, Verdict::RunTime, stderr).is_none();
    is_unplaced.then_some(Cause::UnplacedCrash)
}

/// For a run that ended well: the named files that it used, if it left its output in one.
pub fn lost_output(program: &Program, file_use: &FileUse) -> Option<Cause> {
    named_files::written_output(file_use)?;
    named_files::in_place_of_streams(&Mentions::read(program, ""), file_use)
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
