//! Reads `submissions/submissions.yaml`, whose entries add to the expectations of the submissions' folders.

use std::collections::BTreeSet;
use std::mem;

use crate::load::package::contents::Suites;
use crate::load::package::yaml::Field;
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{CaseSet, Diagnostic, Expectation, Glob, Group, Member, Requirement, Verdict};

/// The keys of an entry that may also appear under a pattern of cases.
const RULE_KEYS: &[&str] = &[
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];
const OTHER_KEYS: &[&str] = &["language", "entrypoint", "authors", "model_solution"];
const VERDICTS: &[(&str, &[Verdict])] = &[
    ("AC", &[Verdict::Accepted]),
    ("WA", WRONG),
    ("TLE", &[Verdict::Time]),
    ("RTE", CRASHED),
];

pub struct Expectations<'a> {
    /// Each entry's pattern of submissions, as text and parsed, with its value.
    entries: Vec<(&'a str, Glob, Field<'a>)>,
    suites: &'a Suites,
    root_group: &'a Group,
}

/// A rule for a set of cases: all must get a `permitted` verdict, and at least one a `required` verdict.
#[derive(Default)]
struct Rule {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
}

impl<'a> Expectations<'a> {
    pub fn read(
        top: Field<'a>,
        suites: &'a Suites,
        root_group: &'a Group,
    ) -> Result<Self, Diagnostic> {
        let mut entries = Vec::new();
        for (pattern, field) in top.entries()? {
            entries.push((pattern, parse_glob(pattern, field)?, field));
        }
        Ok(Self {
            entries,
            suites,
            root_group,
        })
    }

    /// The entries that match the submission `title`, with their patterns.
    fn matching(&self, title: &str) -> Vec<(&'a str, Field<'a>)> {
        let entries = self
            .entries
            .iter()
            .filter(|(_, glob, _)| glob.covers(title));
        entries
            .map(|(pattern, _, field)| (*pattern, *field))
            .collect()
    }

    /// A warning for each entry that matches none of `titles`.
    pub fn unused(&self, titles: &[String]) -> impl Iterator<Item = Diagnostic> {
        self.entries
            .iter()
            .filter(|(_, glob, _)| !titles.iter().any(|title| glob.covers(title)))
            .map(|(.., field)| field.error("matches no submission"))
    }

    /// The submission's `language` or `entrypoint`. The last entry that has the key counts.
    pub fn setting(&self, title: &str, key: &'a str) -> Result<Option<&'a str>, Diagnostic> {
        let mut entries = self.matching(title).into_iter();
        entries.try_fold(None, |found, (_, field)| {
            Ok(field.get(key)?.text()?.or(found))
        })
    }

    /// Applies the entries that match the submission `title` to the `default` expectation of its folder.
    pub fn apply(
        &self,
        title: &str,
        default: Option<Expectation>,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let mut entries = self.matching(title);
        if entries.is_empty() {
            return Ok(default);
        }
        let mut expectation = default.unwrap_or_default();
        // An entry for the folder itself changes the folder's rule. Every other entry adds a rule.
        let folder = title.split('/').next().unwrap_or(title);
        let is_for_folder = |(pattern, _): &(&str, Field)| pattern.trim_end_matches('/') == folder;
        if let Some(index) = entries.iter().position(is_for_folder) {
            let rule = take_rule(&mut expectation);
            self.add_entry(&mut expectation, entries.remove(index).1, rule)?;
        }
        for (_, entry) in entries {
            self.add_entry(&mut expectation, entry, Rule::default())?;
        }
        Ok(Some(expectation))
    }

    fn add_entry(
        &self,
        expectation: &mut Expectation,
        entry: Field,
        default: Rule,
    ) -> Result<(), Diagnostic> {
        add_rule(expectation, entry, default, CaseSet::default())?;
        add_score(expectation, entry, vec![None])?;
        for (pattern, field) in entry.entries()? {
            if RULE_KEYS.contains(&pattern) || OTHER_KEYS.contains(&pattern) {
                continue;
            }
            let glob = parse_glob(pattern, field)?;
            let names = self.suites.case_names();
            let ids = names.map(|(suite, case)| format!("{suite}/{case}"));
            let cases: BTreeSet<String> = ids.filter(|id| glob.covers(id)).collect();
            if cases.is_empty() || !field.is_map() {
                let why = "is neither a key of submissions.yaml nor a pattern that matches a case";
                return Err(field.error(why));
            }
            field.allow_only(RULE_KEYS)?;
            let scope = CaseSet(Some((pattern.to_owned(), cases)));
            add_rule(expectation, field, Rule::default(), scope)?;
            let mut groups = outermost_groups(self.root_group, &glob);
            // A score for a pattern that matches no group is then reported as a mismatch.
            if groups.is_empty() {
                groups.push(Some(pattern.to_owned()));
            }
            add_score(expectation, field, groups)?;
        }
        Ok(())
    }
}

fn parse_glob(pattern: &str, field: Field) -> Result<Glob, Diagnostic> {
    Glob::new(pattern).ok_or_else(|| field.error("expands to too many patterns"))
}

/// Removes the rule about verdicts from a folder's expectation, and returns that rule.
fn take_rule(expectation: &mut Expectation) -> Rule {
    let mut rule = Rule::default();
    (expectation.fast_on, expectation.slow_on) = Default::default();
    if !expectation.alternative.is_empty() {
        expectation.requirements = mem::take(&mut expectation.alternative);
    }
    for requirement in mem::take(&mut expectation.requirements) {
        match requirement {
            Requirement::EveryCase(_, verdicts) => rule.permitted = Some(verdicts),
            Requirement::AnyCase(_, verdicts) => rule.required = Some(verdicts),
            other => expectation.requirements.push(other),
        }
    }
    rule
}

fn read_verdicts(list: Field) -> Result<Option<Vec<Verdict>>, Diagnostic> {
    let mut verdicts = Vec::new();
    for item in list.items() {
        verdicts.extend_from_slice(item.choice(VERDICTS)?.unwrap_or_default());
    }
    Ok(list.exists().then_some(verdicts))
}

/// Adds the rule in `field` for the cases in `scope`. A key that is absent takes its value from `default`.
fn add_rule(
    expectation: &mut Expectation,
    field: Field,
    default: Rule,
    scope: CaseSet,
) -> Result<(), Diagnostic> {
    let mut permitted = read_verdicts(field.get("permitted")?)?.or(default.permitted);
    let mut required = read_verdicts(field.get("required")?)?.or(default.required);
    let choices = ["true", "false", "lower", "upper"].map(|name| (name, name));
    let use_for_limit = field.get("use_for_time_limit")?.choice(&choices)?;
    let requirements = &mut expectation.requirements;
    if use_for_limit == Some("lower") {
        let verdicts = permitted.get_or_insert_with(|| [&[Verdict::Accepted], FAILED].concat());
        verdicts.retain(|verdict| *verdict != Verdict::Time);
    } else if use_for_limit == Some("upper") {
        let stated = required.replace(vec![Verdict::Time]);
        if let Some(verdicts) = stated.filter(|stated| *stated != [Verdict::Time]) {
            requirements.push(Requirement::AnyCase(scope.clone(), verdicts));
        }
    }
    let bounds_limit = use_for_limit != Some("false");
    if let Some(verdicts) = required {
        if bounds_limit && verdicts == [Verdict::Time] {
            expectation.slow_on.push(scope.clone());
        }
        requirements.push(Requirement::AnyCase(scope.clone(), verdicts));
    }
    if let Some(verdicts) = permitted {
        if bounds_limit && !verdicts.contains(&Verdict::Time) {
            expectation.fast_on.push(scope.clone());
        }
        requirements.push(Requirement::EveryCase(scope.clone(), verdicts));
    }
    let message = field.get("message")?.text()?.unwrap_or_default();
    if !message.is_empty() {
        requirements.push(Requirement::Message(scope, message.to_owned()));
    }
    Ok(())
}

/// The names of the groups below `group` that `glob` covers, without the groups inside those.
fn outermost_groups(group: &Group, glob: &Glob) -> Vec<Option<String>> {
    let found = group.members.iter().flat_map(|member| match member {
        Member::Group(inner) if glob.covers(&inner.name) => vec![Some(inner.name.clone())],
        Member::Group(inner) => outermost_groups(inner, glob),
        Member::Case(_) => Vec::new(),
    });
    found.collect()
}

/// Requires the `score` in `field` of each of `groups`, where `None` stands for the whole problem.
fn add_score(
    expectation: &mut Expectation,
    field: Field,
    groups: Vec<Option<String>>,
) -> Result<(), Diagnostic> {
    let score = field.get("score")?;
    let (low, high) = match score.numbers(-1e15, 1e15)?[..] {
        [] => return Ok(()),
        [Some(low), Some(high)] | [Some(low @ high)] => (low, high),
        _ => return Err(score.error("must be a number, or a list of two")),
    };
    for group in groups {
        let requirement = Requirement::Score(group, low, high);
        expectation.requirements.push(requirement);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::package::yaml::Document;

    #[test]
    fn a_rule_bounds_the_time_limit_by_its_verdicts_or_as_it_says() {
        // Whether the rule bounds the limit from below and from above, and how many requirements it makes.
        for (source, expected) in [
            ("permitted: [AC, WA]", (true, false, 1)),
            ("permitted: [AC, TLE]", (false, false, 1)),
            ("required: [TLE]", (false, true, 1)),
            ("required: [TLE, RTE]", (false, false, 1)),
            (
                "required: [TLE]\nuse_for_time_limit: false",
                (false, false, 1),
            ),
            ("use_for_time_limit: lower", (true, false, 1)),
            (
                "required: [WA]\nuse_for_time_limit: upper",
                (false, true, 2),
            ),
            ("message: ''", (false, false, 0)),
        ] {
            let (document, mut got) = (Document::of_text(source), Expectation::default());
            add_rule(
                &mut got,
                document.top(),
                Rule::default(),
                CaseSet::default(),
            )
            .unwrap();
            let (is_lower, is_upper) = (!got.fast_on.is_empty(), !got.slow_on.is_empty());
            assert_eq!(
                (is_lower, is_upper, got.requirements.len()),
                expected,
                "{source}"
            );
        }
    }
}
