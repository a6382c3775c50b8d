//! `scores.yml`: the parts of a problem, each worth its points if all its cases are accepted.

use std::borrow::Cow;
use std::collections::HashSet;

use super::unknown_keys;
use crate::load::package::package_dir::PackageDir;
use crate::load::package::yaml::{Document, Field};
use crate::model::Verdict::{self, Memory, Output, Presentation, RunTime, WrongAnswer};
use crate::model::{
    CaseScore, Diagnostic, Group, Member, Problem, ScoreRule, ScoreTree, VerdictRule,
};

const WORST: VerdictRule = VerdictRule::Worst(Cow::Borrowed(&[
    RunTime,
    Verdict::Time,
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

/// A case counts for every part whose prefix it has, and is shown under the one with the longest.
pub fn suite_of<'a>(case: &str, parts: &'a [Part]) -> &'a str {
    let own = parts
        .iter()
        .rev()
        .filter(|part| case.starts_with(&part.prefix));
    let part = own.max_by_key(|part| part.prefix.len());
    part.map_or(UNSCORED, |part| &part.name)
}

pub fn parts(dir: &mut PackageDir) -> Result<Vec<Part>, Diagnostic> {
    let document = Document::read(&dir.root.join("scores.yml"), &[])?;
    let part = |item: Field| {
        dir.unchecked_rules
            .extend(unknown_keys(item, &["part", "prefix", "points"])?);
        let text = |key| {
            Ok::<_, Diagnostic>(
                item.get(key)?
                    .text()?
                    .ok_or_else(|| item.error(&format!("has a part with no `{key}`")))?
                    .to_owned(),
            )
        };
        let points = text("points").and(item.get("points")?.number(0.0, 1e9))?;
        Ok(Part {
            name: text("part")?,
            prefix: text("prefix")?,
            points: points.unwrap_or_default(),
        })
    };
    let mut parts: Vec<Part> = document
        .top()
        .items()
        .into_iter()
        .map(part)
        .collect::<Result<_, _>>()?;
    // Scores are kept by name.
    let mut names = HashSet::from([UNSCORED.to_owned()]);
    for (index, part) in parts.iter_mut().enumerate() {
        if !names.insert(part.name.clone()) {
            part.name = format!("{} ({})", part.name, index + 1);
        }
    }
    Ok(parts)
}

pub fn score_tree(
    dir: &PackageDir,
    parts: &[Part],
    problem: &Problem,
) -> Result<ScoreTree, Diagnostic> {
    let group = |name: &str, points: f64, is_its: &dyn Fn(&str, &str) -> bool| {
        let cases = problem.suites.iter().flat_map(|suite| {
            suite
                .cases
                .iter()
                .map(|case| CaseScore::new(&suite.name, &case.name, 0.0))
        });
        let members = cases
            .filter(|case| is_its(&case.suite, &case.name))
            .map(Member::Case)
            .collect();
        Group {
            verdict: WORST,
            score: ScoreRule::AllOrNothing(points),
            range: (0.0, points),
            ..Group::new(name, members)
        }
    };
    let mut members = vec![Member::Group(group(UNSCORED, 0.0, &|suite, _| {
        suite == UNSCORED
    }))];
    for part in parts {
        let group = group(&part.name, part.points, &|_, name| {
            name.starts_with(&part.prefix)
        });
        if group.members.is_empty() {
            let error = Diagnostic::new(format!(
                "no case starts with `{}`, the prefix of the part `{}`",
                part.prefix, part.name
            ));
            return Err(error
                .path(dir.root.join("scores.yml"))
                .help("add its cases, or remove the part"));
        }
        members.push(Member::Group(group));
    }
    let range = (0.0, parts.iter().map(|part| part.points).sum());
    Ok(ScoreTree {
        root: Group {
            verdict: WORST,
            range,
            ..Group::new("", members)
        },
        scored: !parts.is_empty(),
        minimize: false,
    })
}
