//! Loads what `grader verify` checks: packages, contests and the project's own problems.

use std::path::{Path, PathBuf};

use super::config::Config;
use super::package::Package;
use super::project::SolutionSet;
use super::{Overrides, Project};
use crate::model::Diagnostic;
use crate::support::cache::Cache;

impl Project {
    /// Loads what `verify` checks. Each of `words` is a package, a contest or a filter.
    pub fn to_verify(
        root: Result<&Path, &Diagnostic>,
        here: &Path,
        flags: &Overrides,
        words: &[PathBuf],
        cache: &Cache,
    ) -> Self {
        let config = match Config::read(root.ok()) {
            Ok(config) => config,
            Err(errors) => return Self::failed(errors),
        };
        let mut whole = Self {
            languages: config.languages.clone(),
            ..Self::default()
        };
        let (mut packages, mut filters) = (Vec::new(), Vec::new());
        // With no words, it is the project; else the package or the contest that we are in.
        let nearer = here
            .ancestors()
            .take_while(|folder| root.ok().is_none_or(|root| folder.starts_with(root)));
        let inside = nearer.take(4).find(|folder| Package::at(folder).is_some());
        let is_implied = words.is_empty() && (root.is_err() || inside.is_some());
        let this = [inside.unwrap_or(here).to_owned()];
        for word in if is_implied { &this } else { words } {
            match (Package::find(&here.join(word), cache), root) {
                (Err(error), _) => whole.diagnostics.errors.push(error),
                (Ok(found), _) if !found.is_empty() => packages.extend(found),
                (_, Ok(_)) => filters.push(word.clone()),
                (_, Err(error)) if is_implied => whole.diagnostics.errors.push(error.clone()),
                (_, Err(_)) => {
                    let error = Diagnostic::new(if here.join(word).exists() {
                        "this is no package, nor a folder of them"
                    } else {
                        "no such package"
                    })
                    .path(here.join(word));
                    whole.diagnostics.errors.push(
                        error.help("name the folder or the zip that holds a problem.yaml, a problem.xml or a handler.yml"),
                    );
                }
            }
        }
        if let Some(root) = root
            .ok()
            .filter(|_| !filters.is_empty() || words.is_empty() && !is_implied)
        {
            whole.absorb(Self::read(
                root,
                here,
                &config,
                flags,
                &filters,
                SolutionSet::Jury,
            ));
        }
        if is_implied {
            // The working folder could be the user's home, so links may lead into it only if it was named.
            packages
                .iter_mut()
                .for_each(|package| package.contest = None);
        }
        Package::tell_apart(&mut packages, here);
        packages
            .iter()
            .for_each(|package| whole.absorb(package.load(&config.languages, flags, None)));
        whole
    }
}
