//! Loads a project's problems. The folders say what exists, and `grader.toml` only adjusts it.

pub mod case_list;
pub mod filter;
pub(super) mod generators;
mod invalid_inputs;
mod jury;
pub mod locate;
pub mod names;
mod problem;
pub mod short_names;
pub(super) mod solutions;
mod suite_tables;

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;

use self::filter::{FilterIndex, Selection};
pub use self::problem::SolutionSet;
use super::config::MAX_ERRORS;
use super::context::LoadContext;
use super::layout::{CRATES, PROBLEMS, ProblemFolders, TESTDATA};
use super::{Overrides, Project, ScopedDiagnostics, is_case};
use crate::exec::RealPath;
use crate::model::{Case, Diagnostic, Problem, text};

impl Project {
    /// Loads the problems of the project in `root`, each with its own solutions.
    pub fn load(root: &Path, here: &Path, flags: &Overrides, filters: &[PathBuf]) -> Self {
        LoadContext::load(Some(root), here, flags, |context| {
            Ok(load(context, filters, SolutionSet::Own))
        })
    }
}

/// Loads what `filters` select, or everything if there are none.
pub fn load(context: &LoadContext, filters: &[PathBuf], solution_set: SolutionSet) -> Project {
    let mut diagnostics = ScopedDiagnostics::default();
    let (mut problems, mut unanswered, mut skipped) =
        load_all(context, solution_set, &mut diagnostics);
    let (mut ungraded, mut left_out) = (Vec::new(), Vec::new());
    let selection = match filters {
        [] => Ok(Selection::everything()),
        _ => {
            let index = FilterIndex::new(context, &problems, &diagnostics);
            if matches!(solution_set, SolutionSet::Own) {
                let paths = filters
                    .iter()
                    .filter_map(|filter| index.program_path(filter));
                ungraded.extend(paths.filter_map(|path| ungraded_error(context, &path, &problems)));
                left_out = index.unselected_solutions(filters, &problems);
            }
            index.select(filters, &skipped)
        }
    };
    let selection = match selection {
        Ok(selection) => selection,
        Err(unmatched) => return Project::failed(unmatched),
    };
    for Problem { id, solutions, .. } in problems.iter_mut().chain(&mut unanswered) {
        solutions.retain(|solution| !left_out.contains(&(id.clone(), solution.source.clone())));
    }
    let cases = problems.iter().flat_map(Problem::cases);
    let data = cases.flat_map(Case::files).map(Path::to_owned).collect();
    let problems = selection.apply(problems);
    let mut diagnostics = diagnostics.select(|scope| selection.overlaps(scope));
    skipped.retain(|id| selection.overlaps(id));
    if problems.is_empty() && diagnostics.errors.is_empty() {
        let help = if skipped.is_empty() {
            "add testdata/<problem>/<suite>/<case>.in, with <case>.out beside it, or run `grader new ID`"
        } else {
            "every problem has `skip = true` in grader.toml; remove one"
        };
        let error = Diagnostic::new("no cases to run").path(context.root_or_here().join(TESTDATA));
        diagnostics.errors.push(error.help(help));
    }
    diagnostics.skipped = skipped;
    diagnostics.errors.extend(ungraded);
    Project {
        problems,
        unanswered: selection.apply(unanswered),
        data,
        diagnostics,
        ..Project::default()
    }
}

/// Any path in a problem's folder selects the problem, but only its solution and its cases are used.
/// A run on another path must not pass, or the user would take the verdict for that of the path.
fn ungraded_error(context: &LoadContext, path: &Path, problems: &[Problem]) -> Option<Diagnostic> {
    let (real, root) = (path.real_path().ok()?, context.root_or_here());
    let is_problem_folder = [PROBLEMS, CRATES]
        .iter()
        .any(|name| root.join(name).real_path().ok().as_deref() == real.parent());
    let mut languages = context.config.languages.0.iter();
    let is_header = languages.any(|language| language.is_header(path));
    let solutions = problems.iter().flat_map(|problem| &problem.solutions);
    let overlaps_solution = solutions
        .filter_map(|solution| solution.source.path()?.real_path().ok())
        .any(|solution| real.starts_with(&solution) || solution.starts_with(&real));
    if is_problem_folder || is_header || overlaps_solution {
        return None;
    }
    let shown = text::relative(path, context.here);
    let error = if is_case(path) {
        Diagnostic::new("this file was not used, since it is not in its problem's test data")
            .help("`grader exec` runs a solution on an input, and `grader add` saves a case")
    } else {
        Diagnostic::new("this was not graded, since it is not its problem's solution")
            .help(format!("name the problem to grade its solution; if this is another program, `grader test {shown}` grades it"))
    };
    Some(error.path(path))
}

/// The problems that can be graded, their inputs that have no answer, and the ids of those that have `skip = true`.
fn load_all(
    context: &LoadContext,
    solution_set: SolutionSet,
    diagnostics: &mut ScopedDiagnostics,
) -> (Vec<Problem>, Vec<Problem>, Vec<String>) {
    let (root, config) = (context.root_or_here(), &context.config);
    let names = locate::problem_folder_names(root, diagnostics);
    let tables = config.problems.iter();
    let unmatched = tables.filter(|(id, _)| !names.contains_key(*id));
    for (id, table) in unmatched.take(MAX_ERRORS) {
        let message = format!("no folder {TESTDATA}/{id} for this problem");
        let error = config.file.error(table.span.clone(), message);
        let error = error.help(suite_tables::ADD_CASES_OR_REMOVE);
        diagnostics.error("", error.suggest(id, names.keys()));
    }
    let mut names = Vec::from_iter(names);
    names.sort_by(|a, b| compare_str(&a.0, &b.0));

    let (mut problems, mut unanswered, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for (id, name) in names {
        if config.problems.get(&id).is_some_and(|table| table.skip) {
            skipped.push(id);
            continue;
        }
        let folders = ProblemFolders::new(root, &name);
        let mut own = ScopedDiagnostics::default();
        match problem::load(context, &folders, solution_set, &mut own) {
            Ok(problem) => problems.extend(problem),
            Err(error) => own.error(&id, error),
        }
        unanswered.extend(problem::load_unanswered(
            context,
            &folders,
            solution_set,
            &mut own,
        ));
        diagnostics.errors.extend(own.errors);
        diagnostics.warnings.extend(own.warnings);
    }
    (problems, unanswered, skipped)
}
