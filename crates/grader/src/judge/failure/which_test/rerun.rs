//! Runs a solution again, as on one of its cases but with another input. Nothing of the run is kept.

use std::fs;

use super::files::MAX_FILE;
use crate::build::Programs;
use crate::exec::{PrefixBuffer, Scratch};
use crate::judge::case_context::CaseContext;
use crate::judge::run::runners::Runners;
use crate::judge::run::single::run_unchecked;
use crate::model::{Case, Source, Suite, Verdict};

/// What `solution` prints for `input`, unless it crashes, breaks a limit or prints too much.
pub fn output_for(
    input: &str,
    context: CaseContext,
    solution: &Source,
    programs: &Programs,
    runners: &mut Runners,
) -> Option<Vec<u8>> {
    let folder = Scratch::new().ok()?;
    let case = Case {
        input: folder.path().join("input"),
        answer: None,
        ..context.case.clone()
    };
    fs::write(&case.input, input).ok()?;
    // The input has been decoded already.
    let suite = Suite {
        raw: true,
        ..context.suite.clone()
    };
    let context = CaseContext {
        suite: &suite,
        case: &case,
        ..context
    };
    let mut output = PrefixBuffer::new(MAX_FILE as usize + 1);
    let result = run_unchecked(context, solution, programs, runners, &mut output).ok()?;
    let is_whole = output.bytes().len() as u64 <= MAX_FILE;
    (result.verdict == Verdict::Accepted && is_whole).then(|| output.bytes().to_vec())
}
