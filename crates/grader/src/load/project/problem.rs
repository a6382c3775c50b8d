//! Loads one problem of a project.

use std::collections::BTreeSet;
use std::mem::take;

use super::{case_list, invalid_inputs, jury, solutions, suite_tables};
use crate::load::config::MAX_ERRORS;
use crate::load::context::LoadContext;
use crate::load::discover::cases::{self, CasesBySuite, FolderKind, Rules};
use crate::load::discover::{pairing, unused};
use crate::load::layout::ProblemFolders;
use crate::load::submission::Submissions;
use crate::load::{HelperChoice, ProblemResolver, ScopedDiagnostics, outputs, unanswered};
use crate::model::{Diagnostic, Jury, Problem, text};

/// Which solutions a problem is loaded with.
#[derive(Clone, Copy)]
pub enum SolutionSet<'a> {
    /// The problem's own solutions, for `grader run`.
    Own,
    /// The solutions that `grader test` was given.
    Submissions(&'a Submissions<'a>),
    /// The problem's own solutions, its reference and those in `solutions/`, for `grader verify`.
    Jury,
}

/// `diagnostics` must start empty. Returns `None` if the errors in it leave no suite at all.
pub fn load(
    context: &LoadContext,
    folders: &ProblemFolders,
    solution_set: SolutionSet,
    diagnostics: &mut ScopedDiagnostics,
) -> Result<Option<Problem>, Diagnostic> {
    let (root, id) = (context.root_or_here(), &folders.id);
    let resolver = ProblemResolver::new(context, root, Some(folders));
    // A broken checker stops the problem. Comparing with the answers instead would give wrong verdicts.
    let judging = resolver.judging()?;
    if judging.helpers().next().is_none() {
        check_unused_helpers(&resolver, folders, diagnostics)?;
    }
    let mut found = CasesBySuite::new();
    if folders.data.symlink_metadata().is_ok() {
        let rules = Rules::new(FolderKind::Project, &judging);
        found = cases::discover(id, &folders.data, rules, diagnostics);
    }
    case_list::report_missing(root, id, &mut found, diagnostics);
    if found.is_empty() && diagnostics.errors.is_empty() {
        let help =
            format!("add NAME.in and NAME.out here, or set `skip = true` under [problems.{id}]");
        let error = Diagnostic::new(format!("problem `{id}` has no cases"));
        return Err(error.path(&folders.data).help(help));
    } else if found.is_empty() {
        return Ok(None);
    }
    for error in suite_tables::errors(&resolver, id, &found).take(MAX_ERRORS) {
        diagnostics.error(id, error);
    }
    if matches!(solution_set, SolutionSet::Jury) {
        jury::set_validator_arguments(&mut found);
    }
    let suites = resolver.suites(id, found, completeness(diagnostics), diagnostics)?;

    let reference = resolver.helper("reference", HelperChoice::FromProblem);
    let mut jury = Jury {
        reference: reference.unwrap_or_default(),
        driver: resolver.detector().driver().cloned(),
        ..Jury::default()
    };
    let mut solutions = match solution_set {
        SolutionSet::Own => solutions::at_least_one(&resolver, folders, diagnostics),
        SolutionSet::Submissions(given) if judging.is_output_only() => {
            outputs::submitted(given, id)
        }
        SolutionSet::Submissions(submissions) => submissions.solutions(id, resolver.detector()),
        SolutionSet::Jury => {
            let solutions = jury::solutions(&resolver, folders, &suites, diagnostics)?;
            jury.validators = resolver.validators(&[])?;
            jury.validation_cases = invalid_inputs::find(folders, &suites, diagnostics);
            jury.listed_calls = jury::listed_calls(&resolver, id, diagnostics);
            solutions
        }
    };
    outputs::assign(&mut solutions, &suites, context.flags.trust);
    Ok(Some(Problem {
        id: id.clone(),
        title: resolver.table.title,
        solutions,
        suites,
        judging,
        jury,
        folder: Some(folders.programs.clone()),
        ..Problem::default()
    }))
}

/// The problem's inputs that `load` found to have no answer, and left in `diagnostics`.
pub fn load_unanswered(
    context: &LoadContext,
    folders: &ProblemFolders,
    solution_set: SolutionSet,
    diagnostics: &mut ScopedDiagnostics,
) -> Option<Problem> {
    let inputs = take(&mut diagnostics.unanswered);
    if inputs.is_empty() {
        return None;
    }
    let resolver = ProblemResolver::new(context, context.root_or_here(), Some(folders));
    let solutions = match solution_set {
        SolutionSet::Own => {
            solutions::at_least_one(&resolver, folders, &mut ScopedDiagnostics::default())
        }
        SolutionSet::Submissions(submissions) => {
            submissions.solutions(&folders.id, resolver.detector())
        }
        SolutionSet::Jury => return None,
    };
    unanswered::problem(
        &folders.id,
        inputs,
        &resolver,
        &resolver.judging().ok()?,
        || solutions,
    )
}

/// Returns a test of whether the suite with a given id lost no cases to the problem's errors.
fn completeness(diagnostics: &ScopedDiagnostics) -> impl Fn(&str) -> bool + use<> {
    let parent = |(scope, _): &(String, _)| pairing::split(scope).0.to_owned();
    let parents: BTreeSet<String> = diagnostics.errors.iter().map(parent).collect();
    // An error about the whole problem has no parent, and may hide cases of any suite.
    move |suite| !parents.contains("") && !parents.contains(suite)
}

/// For a problem with no checker and no interactor: fails if its folder seems to hold one.
fn check_unused_helpers(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
    diagnostics: &mut ScopedDiagnostics,
) -> Result<(), Diagnostic> {
    let fix = "name it with `checker` or `interactor` in grader.toml; if it is neither, rename it";
    for path in unused::helpers_in(&folders.programs, resolver.helper_detector()) {
        let stem = text::name(path.file_stem().unwrap_or_default());
        let mut sources = solutions::sources(resolver, folders).into_iter().flatten();
        if stem == folders.id || sources.any(|source| source.path() == Some(&path)) {
            continue;
        }
        // A program called `check` may well be a script for something else, so it only warns.
        if !stem.eq_ignore_ascii_case("check") {
            return Err(unused::helper_warning(&path, fix));
        }
        diagnostics.warning(&folders.id, unused::helper_warning(&path, fix));
    }
    Ok(())
}
