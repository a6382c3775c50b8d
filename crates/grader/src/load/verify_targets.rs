//! Loads what `grader verify` checks: packages, contests and the project's own problems.

use std::path::{Path, PathBuf};

use super::context::LoadContext;
use super::package::Package;
use super::project::{self, SolutionSet};
use super::{Overrides, Project, stated_format};
use crate::model::Diagnostic;
use crate::support::cache::Cache;

/// How many folders are searched for a package, from the current one upwards.
const MAX_LEVELS: usize = 4;

impl Project {
    /// Each of `words` is a package, a contest or a filter of the project. `format` is the value of
    /// `--format`.
    pub fn to_verify(
        root: Result<&Path, &Diagnostic>,
        here: &Path,
        flags: &Overrides,
        words: &[PathBuf],
        format: Option<&Path>,
        cache: &Cache,
    ) -> Self {
        LoadContext::load(root.ok(), here, flags, |context| {
            let project = match words {
                [] => load_current(context, root.err(), cache)?,
                _ => load_named(context, words, cache),
            };
            stated_format::add_to(project, context, format)
        })
    }
}

/// Loads the package that the user is in, or else the project, or else the contest.
fn load_current(
    context: &LoadContext,
    no_project: Option<&Diagnostic>,
    cache: &Cache,
) -> Result<Project, Diagnostic> {
    let is_in_project = |folder: &&Path| context.root.is_none_or(|root| folder.starts_with(root));
    let folders = context.here.ancestors().take(MAX_LEVELS);
    let package = folders
        .take_while(is_in_project)
        .find(|folder| Package::at(folder).is_some());
    if package.is_none() && no_project.is_none() {
        return Ok(project::load(context, &[], SolutionSet::Jury));
    }
    let mut packages = Package::find(package.unwrap_or(context.here), cache)?;
    if let (Some(error), []) = (no_project, &packages[..]) {
        return Err(error.clone());
    }
    // The current folder could be the user's home, so links may lead into it only if it is named.
    for package in &mut packages {
        package.contest = None;
    }
    Ok(add_packages(Project::default(), packages, context))
}

fn load_named(context: &LoadContext, words: &[PathBuf], cache: &Cache) -> Project {
    let (mut packages, mut filters, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    for word in words {
        let path = context.here.join(word);
        match Package::find(&path, cache) {
            Err(error) => errors.push(error),
            Ok(found) if !found.is_empty() => packages.extend(found),
            Ok(_) if context.root.is_some() => filters.push(word.clone()),
            Ok(_) => errors.push(not_a_package(&path)),
        }
    }
    let mut project = Project::failed(errors);
    if !filters.is_empty() {
        project.absorb(project::load(context, &filters, SolutionSet::Jury));
    }
    add_packages(project, packages, context)
}

fn add_packages(
    mut project: Project,
    mut packages: Vec<Package>,
    context: &LoadContext,
) -> Project {
    Package::tell_apart(&mut packages, context.here);
    for package in packages {
        project.absorb(package.load(&context.config.languages, context.flags, None));
    }
    project
}

fn not_a_package(path: &Path) -> Diagnostic {
    let message = if path.exists() {
        "this is neither a package nor a folder of packages"
    } else {
        "no such package"
    };
    let help = "name the folder or the zip that holds the package's settings, such as problem.yaml or problem.xml";
    Diagnostic::new(message).path(path).help(help)
}
