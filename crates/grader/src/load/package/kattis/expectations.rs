//! `submissions/submissions.yaml`, and the rules that it adds to.

use super::glob::Glob;
use crate::load::package::yaml::Field;
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{
    CaseSet, Diagnostic, Expectation, Group, Member, Problem, Requirement, Verdict,
};

/// The first `RULE_KEYS` may also stand under a pattern of cases.
const KEYS: &[&str] = &[
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
    "language",
    "entrypoint",
    "authors",
    "model_solution",
];
const RULE_KEYS: usize = 5;
const VERDICTS: &[(&str, &[Verdict])] = &[
    ("AC", &[Verdict::Accepted]),
    ("WA", WRONG),
    ("TLE", &[Verdict::Time]),
    ("RTE", CRASHED),
];

pub struct Expectations<'a>(Vec<(&'a str, Glob, Field<'a>)>);

/// What one entry says of some cases.
#[derive(Default)]
struct Rule {
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
}

impl<'a> Expectations<'a> {
    pub fn read(top: Field<'a>) -> Result<Self, Diagnostic> {
        let entries = top
            .entries()?
            .into_iter()
            .map(|(pattern, field)| Ok((pattern, glob(pattern, field)?, field)));
        entries.collect::<Result<_, _>>().map(Self)
    }

    /// The entries that match the submission `name`, with their patterns.
    fn about(&self, name: &str) -> impl DoubleEndedIterator<Item = (&'a str, Field<'a>)> {
        self.0
            .iter()
            .filter(move |(_, glob, _)| glob.covers(name))
            .map(|(pattern, _, field)| (*pattern, *field))
    }

    /// A warning for each entry that matches none of `names`.
    pub fn unused(&self, names: &[String]) -> impl Iterator<Item = Diagnostic> {
        let unused = self
            .0
            .iter()
            .filter(|(_, glob, _)| !names.iter().any(|name| glob.covers(name)));
        unused.map(|(.., field)| field.error("matches no submission"))
    }

    /// `language` or `entrypoint`.
    pub fn setting(&self, name: &str, key: &'a str) -> Result<Option<&'a str>, Diagnostic> {
        self.about(name).try_fold(None, |found, (_, field)| {
            Ok(field.get(key)?.text()?.or(found))
        })
    }

    /// The label of `folder/…`, where `usual` is its folder's. `None` if nothing is said of it.
    pub fn expectation(
        &self,
        name: &str,
        usual: Option<Expectation>,
        problem: &Problem,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let folder = name.split('/').next().unwrap_or(name);
        let mut entries: Vec<_> = self.about(name).collect();
        if entries.is_empty() {
            return Ok(usual);
        }
        let mut expectation = usual.unwrap_or_default();
        // An entry for the folder itself changes its rule, where all others add one.
        if let Some(at) = entries
            .iter()
            .position(|(pattern, _)| pattern.trim_end_matches('/') == folder)
        {
            let mut rule = Rule::default();
            (expectation.fast_on, expectation.slow_on) = Default::default();
            if !expectation.alternative.is_empty() {
                expectation.requirements = std::mem::take(&mut expectation.alternative);
            }
            for requirement in std::mem::take(&mut expectation.requirements) {
                match requirement {
                    Requirement::EveryCase(_, verdicts) => rule.permitted = Some(verdicts),
                    Requirement::AnyCase(_, verdicts) => rule.required = Some(verdicts),
                    other => expectation.requirements.push(other),
                }
            }
            add_entry(&mut expectation, entries.remove(at).1, rule, problem)?;
        }
        for (_, field) in entries {
            add_entry(&mut expectation, field, Rule::default(), problem)?;
        }
        Ok(Some(expectation))
    }
}

fn glob(pattern: &str, field: Field) -> Result<Glob, Diagnostic> {
    Glob::new(pattern).ok_or_else(|| field.error("stands for too many patterns"))
}

fn add_entry(
    expectation: &mut Expectation,
    entry: Field,
    usual: Rule,
    problem: &Problem,
) -> Result<(), Diagnostic> {
    add_rule(expectation, entry, usual, CaseSet::default())?;
    add_score(expectation, entry, vec![None])?;
    for (pattern, field) in entry
        .entries()?
        .into_iter()
        .filter(|(key, _)| !KEYS.contains(key))
    {
        let glob = glob(pattern, field)?;
        let ids = problem.suites.iter().flat_map(|suite| {
            suite
                .cases
                .iter()
                .map(|case| format!("{}/{}", suite.name, case.name))
        });
        let cases: std::collections::BTreeSet<String> = ids.filter(|id| glob.covers(id)).collect();
        if cases.is_empty() || !field.is_map() {
            return Err(field
                .error("is neither a key of submissions.yaml nor a pattern that matches a case"));
        }
        field.only(&KEYS[..RULE_KEYS])?;
        add_rule(
            expectation,
            field,
            Rule::default(),
            CaseSet(Some((pattern.to_owned(), cases))),
        )?;
        let mut groups = Vec::new();
        if let Some(score_tree) = &problem.score_tree {
            outermost_groups(&score_tree.root, &glob, &mut groups);
        }
        // If it matches no group, the miss says so.
        if groups.is_empty() {
            groups.push(Some(pattern.to_owned()));
        }
        add_score(expectation, field, groups)?;
    }
    Ok(())
}

fn add_rule(
    expectation: &mut Expectation,
    field: Field,
    usual: Rule,
    scope: CaseSet,
) -> Result<(), Diagnostic> {
    let verdicts = |key| {
        let list = field.get(key)?;
        let kinds = list
            .items()
            .into_iter()
            .map(|item| Ok(item.choice(VERDICTS)?.unwrap_or_default()));
        Ok::<_, Diagnostic>(
            Some(kinds.collect::<Result<Vec<_>, Diagnostic>>()?.concat()).filter(|_| list.exists()),
        )
    };
    let (mut permitted, mut required) = (
        verdicts("permitted")?.or(usual.permitted),
        verdicts("required")?.or(usual.required),
    );
    let timing = field.get("use_for_time_limit")?.choice(&[
        ("true", "true"),
        ("false", "false"),
        ("lower", "lower"),
        ("upper", "upper"),
    ])?;
    match timing {
        Some("lower") => permitted
            .get_or_insert_with(|| [&[Verdict::Accepted], FAILED].concat())
            .retain(|verdict| *verdict != Verdict::Time),
        Some("upper") => {
            let own = required
                .replace(vec![Verdict::Time])
                .filter(|own| *own != [Verdict::Time]);
            expectation
                .requirements
                .extend(own.map(|verdicts| Requirement::AnyCase(scope.clone(), verdicts)));
        }
        _ => {}
    }
    if timing != Some("false") {
        expectation.fast_on.extend(
            permitted
                .as_ref()
                .filter(|verdicts| !verdicts.contains(&Verdict::Time))
                .map(|_| scope.clone()),
        );
        expectation.slow_on.extend(
            required
                .as_ref()
                .filter(|verdicts| **verdicts == [Verdict::Time])
                .map(|_| scope.clone()),
        );
    }
    expectation
        .requirements
        .extend(required.map(|verdicts| Requirement::AnyCase(scope.clone(), verdicts)));
    expectation
        .requirements
        .extend(permitted.map(|verdicts| Requirement::EveryCase(scope.clone(), verdicts)));
    expectation.requirements.extend(
        field
            .get("message")?
            .text()?
            .filter(|text| !text.is_empty())
            .map(|text| Requirement::Message(scope.clone(), text.to_owned())),
    );

    Ok(())
}

fn outermost_groups(group: &Group, glob: &Glob, found: &mut Vec<Option<String>>) {
    for member in &group.members {
        match member {
            Member::Group(inner) if glob.covers(&inner.name) => {
                found.push(Some(inner.name.clone()))
            }
            Member::Group(inner) => outermost_groups(inner, glob, found),
            Member::Case(_) => {}
        }
    }
}

/// Each of `groups` must have the score; `None` stands for the whole problem.
fn add_score(
    expectation: &mut Expectation,
    field: Field,
    groups: Vec<Option<String>>,
) -> Result<(), Diagnostic> {
    let score = field.get("score")?;
    let ends = score
        .items()
        .into_iter()
        .map(|end| end.number(-1e15, 1e15))
        .collect::<Result<Vec<_>, _>>()?;
    match ends[..] {
        [] => {}
        [Some(low), Some(high)] | [Some(low @ high)] => expectation.requirements.extend(
            groups
                .into_iter()
                .map(|group| Requirement::Score(group, low, high)),
        ),
        _ => return Err(score.error("must be a number, or a list of two")),
    }
    Ok(())
}
