//! Finds a problem's own solutions.

use std::path::Path;

use crate::exec::RealPath;
use crate::load::discover::detect_program::require_program;
use crate::load::layout::ProblemFolders;
use crate::load::{ProblemResolver, ScopedDiagnostics};
use crate::model::{Diagnostic, Helper, Solution, Source};
use crate::support::hash::content_hash;

/// The solutions that `grader.toml` lists, or else `crates/<id>`, or else `problems/<id>/solution.*`.
pub fn sources(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
) -> Vec<Result<Source, Diagnostic>> {
    let Some(entries) = &resolver.table.solutions else {
        let sources = if folders.solution_crate.exists() {
            vec![resolver.detector().identify(&folders.solution_crate)]
        } else {
            resolver.detector().named(&folders.programs, "solution")
        };
        return sources.into_iter().map(require_program).collect();
    };
    let (file, mut sources) = (&resolver.context.config.file, Vec::new());
    for entry in entries {
        let mut source = resolver.listed("solution", entry);
        if source.is_ok() && sources.contains(&source) {
            let message = format!("the solution `{}` is listed twice", entry.get_ref());
            let error = file.error(entry.span(), message);
            source = Err(error.help("remove one of the two"));
        }
        sources.push(source);
    }
    sources
}

/// The solution that stands in for a missing reference. It is never the program at `tested`, nor a
/// copy of it, since comparing a program with itself checks nothing.
pub fn stand_in(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
    tested: Option<&Path>,
) -> Option<Helper> {
    let is_tested = |own: &Path| {
        let (own, tested) = (own.real_path().ok()?, tested?.real_path().ok()?);
        let is_copy = || content_hash(&own).is_some_and(|hash| content_hash(&tested) == Some(hash));
        Some(own.starts_with(&tested) || tested.starts_with(&own) || is_copy())
    };
    let mut all = sources(resolver, folders).into_iter().flatten();
    let source = all.find(|source| source.path().and_then(is_tested) != Some(true))?;
    let name = resolver.name(&source);
    Some(Helper { name, source })
}

/// The solutions that can be loaded. Each of the others adds an error to `diagnostics`.
pub fn all(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
    diagnostics: &mut ScopedDiagnostics,
) -> Vec<Solution> {
    let mut solutions = Vec::new();
    for source in sources(resolver, folders) {
        match source {
            Ok(source) => solutions.push(Solution {
                name: resolver.name(&source),
                source,
                expectation: None,
            }),
            Err(error) => diagnostics.error(&folders.id, error),
        }
    }
    solutions
}

/// Like `all`, but it is also an error if the problem has no solution.
pub fn at_least_one(
    resolver: &ProblemResolver,
    folders: &ProblemFolders,
    diagnostics: &mut ScopedDiagnostics,
) -> Vec<Solution> {
    let (id, table) = (&folders.id, &resolver.table);
    let errors_before = diagnostics.errors.len();
    let solutions = all(resolver, folders, diagnostics);
    if solutions.is_empty() && diagnostics.errors.len() == errors_before {
        let error = if table.solutions.is_some() {
            let file = &resolver.context.config.file;
            file.error(
                table.span.clone(),
                format!("`solutions` of `{id}` is empty"),
            )
            .help("list a solution, or set `skip = true`")
        } else {
            let help = format!(
                "add the crate crates/{id} or a source problems/{id}/solution.cpp (or .py, …), or list `solutions` under [problems.{id}] in grader.toml"
            );
            let error = Diagnostic::new(format!("problem `{id}` has no solution"));
            error.path(&folders.data).help(help)
        };
        diagnostics.error(id, error);
    }
    solutions
}
