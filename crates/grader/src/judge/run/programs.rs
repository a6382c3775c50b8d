//! Looks up the built programs that judging needs, and explains a helper program that did not build.

use crate::build::{BuildError, Programs, Role};
use crate::model::{Diagnostic, Helper, Judging, Program, Source, text};

/// The programs that it takes to judge one solution.
#[derive(Clone)]
pub struct BuiltPrograms<'a> {
    pub solution: &'a Program,
    pub checkers: Vec<&'a Program>,
    pub interactor: Option<&'a Program>,
    pub custom_scorer: Option<&'a Program>,
}

impl<'a> BuiltPrograms<'a> {
    /// A broken helper is reported in preference to a broken solution.
    pub fn new(
        solution: &Source,
        judging: &Judging,
        programs: &'a Programs,
    ) -> Result<Self, BuildError> {
        let checker = |helper| find_helper(programs, helper, "checker");
        let interactor = |helper| find_helper(programs, helper, judging.interactor_role());
        let scorer = |helper| find_helper(programs, helper, "grader");
        let checkers = judging.checkers().iter().map(checker);
        let solution = programs.get(Role::Solution, solution);
        Ok(Self {
            checkers: checkers.collect::<Result<_, _>>()?,
            interactor: judging.interactor().map(interactor).transpose()?,
            custom_scorer: judging.custom_scorer.as_ref().map(scorer).transpose()?,
            solution: solution.as_ref().map_err(Clone::clone)?,
        })
    }
}

/// The program that was built from `helper`. `kind` names it in the error, as in "validator".
pub fn built_helper<'p>(
    programs: &'p Programs,
    helper: &Helper,
    kind: &str,
) -> Result<&'p Program, Diagnostic> {
    find_helper(programs, helper, kind).map_err(|error| match error {
        BuildError::JudgeFailure {
            error,
            log: Some(log),
        } if error.help.is_none() => error.help(text::first_error(&log)),
        BuildError::JudgeFailure { error, .. } => error,
        _ => Diagnostic::new("interrupted"),
    })
}

/// A compile error in a helper becomes a judge error, because it is not the solution's fault.
fn find_helper<'p>(
    programs: &'p Programs,
    helper: &Helper,
    kind: &str,
) -> Result<&'p Program, BuildError> {
    let log = match programs.get(Role::Helper, &helper.source) {
        Ok(program) => return Ok(program),
        Err(BuildError::Compile(log)) => log,
        Err(other) => return Err(other.clone()),
    };
    let is_testlib_missing =
        log.contains("testlib.h: No such file") || log.contains("'testlib.h' file not found");
    let error = if is_testlib_missing {
        let help = format!(
            "put your copy of testlib.h beside the {kind}, or its folder in `include_dirs` (--include-dir)"
        );
        Diagnostic::new(format!("the {kind} needs testlib.h, which is not there")).help(help)
    } else {
        Diagnostic::new(format!("the {kind} does not compile"))
    };
    Err(BuildError::JudgeFailure {
        error: error.maybe_path(helper.source.path()),
        log: Some(format!(
            "the {kind} {} does not compile:\n{log}",
            helper.name
        )),
    })
}
