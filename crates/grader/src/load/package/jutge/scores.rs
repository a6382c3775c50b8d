//! Reads `scores.yml`: the parts of a problem. A part earns its points if all its cases are accepted.

use std::borrow::Cow;
use std::collections::HashSet;

use super::keys;
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::PackageDir;
use crate::load::package::yaml::Document;
use crate::model::Verdict::{Memory, Output, Presentation, RunTime, Time, WrongAnswer};
use crate::model::{CaseScore, Diagnostic, Group, Member, ScoreRule, ScoreTree, VerdictRule};

const WORST: VerdictRule = VerdictRule::Worst(Cow::Borrowed(&[
    RunTime,
    Time,
    Memory,
    Output,
    WrongAnswer,
    Presentation,
]));
/// The suite of the cases that are in no part.
const UNSCORED: &str = "main";

pub struct Part {
    name: String,
    prefix: String,
    points: f64,
}

/// A case counts for every part whose prefix it has, but is shown under the part with the longest prefix.
pub fn suite_of<'a>(case: &str, parts: &'a [Part]) -> &'a str {
    let matching = parts.iter().filter(|part| case.starts_with(&part.prefix));
    let part = matching.rev().max_by_key(|part| part.prefix.len());
    part.map_or(UNSCORED, |part| &part.name)
}

pub fn read_parts(package: &mut PackageDir) -> Result<Vec<Part>, Diagnostic> {
    let document = Document::read(&package.root.join("scores.yml"), &[])?;
    let mut names = HashSet::from([UNSCORED]);
    let mut parts = Vec::new();
    for item in document.top().items() {
        keys::report_unknown(package, item, &["part", "prefix", "points"])?;
        let missing = |key| item.error(&format!("has a part with no `{key}`"));
        let text = |key| item.get(key)?.text()?.ok_or_else(|| missing(key));
        let points = item.get("points")?.number(0.0, 1e9)?;
        let points = points.ok_or_else(|| missing("points"))?;
        // Scores are kept by name, so a repeated name gets the number of its part.
        let name = match text("part")? {
            name if names.insert(name) => name.to_owned(),
            name => format!("{name} ({})", parts.len() + 1),
        };
        parts.push(Part {
            name,
            prefix: text("prefix")?.to_owned(),
            points,
        });
    }
    Ok(parts)
}

pub fn score_tree(
    package: &PackageDir,
    parts: &[Part],
    suites: &Suites,
) -> Result<ScoreTree, Diagnostic> {
    let unscored = suites.case_names().filter(|(suite, _)| *suite == UNSCORED);
    let mut members = vec![Member::Group(group(UNSCORED, 0.0, unscored))];
    for part in parts {
        let (name, prefix) = (&part.name, &part.prefix);
        let cases = suites
            .case_names()
            .filter(|(_, case)| case.starts_with(prefix));
        let group = group(name, part.points, cases);
        if group.members.is_empty() {
            let why = format!("no case starts with `{prefix}`, the prefix of the part `{name}`");
            let error = Diagnostic::new(why).path(package.root.join("scores.yml"));
            return Err(error.help("add its cases, or remove the part"));
        }
        members.push(Member::Group(group));
    }
    Ok(ScoreTree {
        root: Group {
            verdict: WORST,
            range: (0.0, parts.iter().map(|part| part.points).sum()),
            ..Group::new("", members)
        },
        scored: !parts.is_empty(),
        minimize: false,
    })
}

fn group<'a>(name: &str, points: f64, cases: impl Iterator<Item = (&'a str, &'a str)>) -> Group {
    let members = cases.map(|(suite, case)| Member::Case(CaseScore::new(suite, case, 0.0)));
    Group {
        verdict: WORST,
        score: ScoreRule::AllOrNothing(points),
        range: (0.0, points),
        ..Group::new(name, members.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::{Part, suite_of};

    #[test]
    fn a_case_is_shown_under_the_first_part_with_the_longest_prefix() {
        let parts = [("A", "t"), ("B", "t1"), ("C", "t1")].map(|(name, prefix)| Part {
            name: name.to_owned(),
            prefix: prefix.to_owned(),
            points: 1.0,
        });
        for (case, suite) in [("t2", "A"), ("t10", "B"), ("sample", "main")] {
            assert_eq!(suite_of(case, &parts), suite, "{case}");
        }
    }
}
