//! Gives the suites that were found what `grader.toml` says of them.

use std::collections::{BTreeMap, BTreeSet};

use alphanumeric_sort::compare_str;

use crate::load::SmallTextFile;
use crate::load::config::{MAX_ERRORS, ProblemTable, SuiteTable};
use crate::load::discover::pairing;
use crate::load::{ScopedDiagnostics, Settings, TESTDATA, is_within};
use crate::model::{Diagnostic, Suite, nearest};

pub use crate::load::discover::cases::Found;

pub struct Tables<'a> {
    pub problem: &'a str,
    pub table: &'a ProblemTable,
    pub file: &'a SmallTextFile,
    pub defaults: Settings,
    pub flags: Settings,
}

impl Tables<'_> {
    /// The errors in `diagnostics` from `first_error` on are about this problem's data.
    /// `None` if its settings cannot be followed.
    pub fn suites(
        &self,
        found: Found,
        diagnostics: &mut ScopedDiagnostics,
        first_error: usize,
    ) -> Option<Vec<Suite>> {
        let Self { problem, table, .. } = *self;
        for error in self
            .orphans(&found)
            .chain(self.bad_requirements(&found))
            .take(MAX_ERRORS)
        {
            diagnostics.error(problem, error);
        }
        let faulty: BTreeSet<String> = diagnostics.errors[first_error..]
            .iter()
            .map(|error| pairing::split(&error.scope).0.to_owned())
            .collect();
        let unlisted = SuiteTable::default();
        let inherited = table.settings.over(self.defaults);
        let mut suites = Vec::new();
        for (name, cases) in found {
            let own = table.suites.get(&name).unwrap_or(&unlisted);
            let outer = name
                .rmatch_indices('/')
                .filter_map(|(end, _)| table.suites.get(&name[..end]));
            let layers = [own].into_iter().chain(outer).map(|suite| suite.settings);
            let settings = layers.chain([inherited]).fold(self.flags, Settings::over);
            let id = format!("{problem}/{name}");
            if let Some(conflict) = settings.conflict() {
                diagnostics.error(
                    problem,
                    Diagnostic {
                        message: format!("{id}: {}", conflict.message),
                        ..conflict
                    },
                );
                return None;
            }
            if settings.wall_cuts_time_short {
                let warning = Diagnostic::new(format!(
                    "{id} inherits a `wall_limit` below its `time_limit`"
                ));
                diagnostics.warning(&id, warning.help("raise `wall_limit` too, or remove it"));
            }
            suites.push(Suite {
                points: own.points.unwrap_or(0.0),
                counts_for_outer: own.points.is_none(),
                scoring: own.scoring,
                requires: own
                    .requires
                    .iter()
                    .map(|name| name.get_ref().clone())
                    .collect(),
                // An error about the problem as a whole may hide cases of any suite.
                is_complete: !faulty.contains("") && !faulty.contains(&id),
                ..settings.suite(name, cases)
            });
        }
        suites.sort_by(|a, b| compare_str(&a.name, &b.name));
        Some(suites)
    }

    /// A table for a folder of suites gives them settings, but points go to one suite.
    fn orphans(&self, found: &Found) -> impl Iterator<Item = Diagnostic> {
        let tables = self
            .table
            .suites
            .iter()
            .filter(|(name, _)| !found.contains_key(*name));
        tables.filter_map(|(name, suite)| {
            let inner = found.range(format!("{name}/")..).next();
            let help = match inner.is_some_and(|(inner, _)| is_within(inner, name)) {
                true if suite.points.is_none_or(|points| points == 0.0)
                    && suite.requires.is_empty() =>
                {
                    return None;
                }
                true => "give `points` and `requires` to the suites inside it".to_owned(),
                false => advice(name, found.keys()),
            };
            let message = format!(
                "no cases directly in {TESTDATA}/{}/{name} for this suite",
                self.problem
            );
            Some(self.file.error(suite.span.clone(), message).help(help))
        })
    }

    fn bad_requirements(&self, found: &Found) -> impl Iterator<Item = Diagnostic> {
        let unknown = self
            .table
            .suites
            .values()
            .flat_map(|suite| &suite.requires)
            .filter(|name| !found.contains_key(name.get_ref()));
        let unknown = unknown.map(|name| {
            let error = self.file.error(
                name.span(),
                format!("no suite `{}` to require", name.get_ref()),
            );
            error.help(
                nearest(name.get_ref(), found.keys())
                    .map_or("`grader list` shows the suites".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    }),
            )
        });
        let circle = self.circle().map(|name| {
            let error = self.file.error(
                self.table.suites[name].span.clone(),
                format!("`requires` leads from `{name}` back to it"),
            );
            error.help("a suite may only require easier ones")
        });
        unknown.chain(circle)
    }

    /// A suite that requires itself, at any remove.
    fn circle(&self) -> Option<&str> {
        // False while a suite is on the path; true once all that it requires is known to be sound.
        let mut sound: BTreeMap<&str, bool> = BTreeMap::new();
        let mut pending: Vec<(&str, bool)> = self
            .table
            .suites
            .keys()
            .map(|name| (name.as_str(), false))
            .collect();
        while let Some((name, leaving)) = pending.pop() {
            match sound.get(name) {
                _ if leaving => _ = sound.insert(name, true),
                Some(false) => return Some(name),
                Some(true) => {}
                None => {
                    sound.insert(name, false);
                    pending.push((name, true));
                    let required = self
                        .table
                        .suites
                        .get(name)
                        .into_iter()
                        .flat_map(|suite| &suite.requires);
                    pending.extend(required.map(|next| (next.get_ref().as_str(), false)));
                }
            }
        }
        None
    }
}

/// The fix for a table that names no folder.
pub fn advice<'a>(name: &str, folders: impl Iterator<Item = &'a String>) -> String {
    match nearest(name, folders) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "add its cases, or remove this table".to_owned(),
    }
}
