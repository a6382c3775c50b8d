//! Checks a problem's suite tables in `grader.toml` against the suites that were found.

use std::collections::{BTreeMap, BTreeSet};

use crate::load::config::SuiteTable;
use crate::load::discover::cases::CasesBySuite;
use crate::load::{ProblemResolver, TESTDATA, is_within};
use crate::model::Diagnostic;

/// The fix for a table that matches no folder.
pub const ADD_CASES_OR_REMOVE: &str = "add its cases, or remove this table";

/// The errors are made lazily, because each costs a pass over the file and there may be thousands.
pub fn errors(
    resolver: &ProblemResolver,
    problem: &str,
    found: &CasesBySuite,
) -> impl Iterator<Item = Diagnostic> {
    let (file, tables) = (&resolver.context.config.file, &resolver.table.suites);
    let without_cases = tables.iter().filter(|(name, _)| !found.contains_key(*name));
    let without_cases = without_cases.filter_map(move |(name, table)| {
        let next = found.range(format!("{name}/")..).next();
        let holds_suites = next.is_some_and(|(inner, _)| is_within(inner, name));
        // The table of a folder of suites may give them settings, but points belong to one suite.
        if holds_suites && table.points.unwrap_or(0.0) == 0.0 && table.requires.is_empty() {
            return None;
        }
        let message = format!("no cases directly in {TESTDATA}/{problem}/{name} for this suite");
        let error = file.error(table.span.clone(), message);
        Some(if holds_suites {
            error.help("give `points` and `requires` to the suites inside it")
        } else {
            error.help(ADD_CASES_OR_REMOVE).suggest(name, found.keys())
        })
    });
    let required = tables.values().flat_map(|table| &table.requires);
    let unknown = required.filter(|name| !found.contains_key(name.get_ref()));
    let unknown = unknown.map(|name| {
        let message = format!("no suite `{}` to require", name.get_ref());
        file.error(name.span(), message)
            .help("`grader list` shows the suites")
            .suggest(name.get_ref(), found.keys())
    });
    let cycle = find_cycle(tables).map(|name| {
        let message = format!("`requires` leads from `{name}` back to it");
        file.error(tables[name].span.clone(), message)
            .help("suites cannot require each other in a circle; remove one of the requirements")
    });
    without_cases.chain(unknown).chain(cycle)
}

/// A suite that requires itself, directly or through others.
/// The search keeps its own stack, because a chain of suites may be very long.
fn find_cycle(tables: &BTreeMap<String, SuiteTable>) -> Option<&str> {
    enum Step<'a> {
        Enter(&'a str),
        Leave(&'a str),
    }
    let (mut seen, mut on_path) = (BTreeSet::new(), BTreeSet::new());
    let mut steps: Vec<Step> = tables.keys().map(|name| Step::Enter(name)).collect();
    while let Some(step) = steps.pop() {
        match step {
            Step::Leave(name) => _ = on_path.remove(name),
            Step::Enter(name) if on_path.contains(name) => return Some(name),
            Step::Enter(name) if seen.insert(name) => {
                on_path.insert(name);
                steps.push(Step::Leave(name));
                let required = tables.get(name).map_or(&[][..], |table| &table.requires);
                steps.extend(required.iter().map(|next| Step::Enter(next.get_ref())));
            }
            Step::Enter(_) => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use toml::Spanned;

    use super::*;

    #[test]
    fn a_cycle_of_requirements_is_found_at_any_length() {
        for (requirements, has_cycle) in [
            ("a>b b>c", false),
            ("a>b a>c b>d c>d", false),
            ("a>unknown", false),
            ("a>a", true),
            ("a>b b>a", true),
            ("z>a a>b b>c c>a", true),
        ] {
            let mut tables: BTreeMap<String, SuiteTable> = BTreeMap::new();
            for pair in requirements.split(' ') {
                let (suite, required) = pair.split_once('>').unwrap();
                let table = tables.entry(suite.to_owned()).or_default();
                table.requires.push(Spanned::new(0..0, required.to_owned()));
            }
            assert_eq!(find_cycle(&tables).is_some(), has_cycle, "{requirements}");
        }
    }
}
