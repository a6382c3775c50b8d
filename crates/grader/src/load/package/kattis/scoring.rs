//! Builds the score tree. Version 2025-09 scores by `test_group.yaml`; see `legacy_scoring` for the older way.

use super::data_folder::{Folder, Item};
use super::group_settings::{LEGACY_SCORING_KEYS, SCORING_KEYS};
use super::legacy_scoring::{self, MAX_POINTS};
use super::problem_yaml::Metadata;
use crate::load::package::yaml::Field;
use crate::model::{CaseScore, Diagnostic, Group, Judging, Member, ScoreRule, ScoreTree};

const MISPLACED: &str = "counts only in data/secret and in the groups directly inside it";

pub fn score_tree(
    data: &Folder,
    metadata: &Metadata,
    judging: &Judging,
) -> Result<ScoreTree, Diagnostic> {
    let root = if metadata.legacy || has_legacy_keys(data)? {
        let why = "belongs to the scoring of version 2025-09, and this package has the older kind";
        forbid_scoring_keys(data, why)?;
        let has_checker = judging.helpers().next().is_some();
        legacy_scoring::read_group(
            data,
            metadata.needs_score || has_checker && !metadata.legacy,
        )?
    } else if metadata.scoring {
        read_root(data)?
    } else {
        forbid_scoring_keys(data, "needs `type: scoring` in problem.yaml")?;
        Group::new("", cases(data, 0.0))
    };
    Ok(ScoreTree {
        root,
        scored: metadata.scoring,
        minimize: metadata.minimize,
    })
}

/// Refuses the keys of the 2025-09 scoring in `folder` and below.
fn forbid_scoring_keys(folder: &Folder, why: &str) -> Result<(), Diagnostic> {
    folder.settings.own().forbid(&SCORING_KEYS, why)?;
    let mut subfolders = folder.subfolders();
    subfolders.try_for_each(|inner| forbid_scoring_keys(inner, why))
}

/// Drafts of version 2025-09 still use the legacy keys.
fn has_legacy_keys(folder: &Folder) -> Result<bool, Diagnostic> {
    let mut found = folder.settings.inherited(&LEGACY_SCORING_KEYS)?.exists();
    for inner in folder.subfolders() {
        found = found || has_legacy_keys(inner)?;
    }
    Ok(found)
}

/// Every case in `folder` and below, each worth `points`.
fn cases(folder: &Folder, points: f64) -> Vec<Member> {
    let of_item = |item: &Item| match item {
        Item::Case(name) => vec![Member::Case(CaseScore {
            capped: points.is_finite() && folder.name != "sample",
            ..CaseScore::new(&folder.name, name, points)
        })],
        Item::Folder(inner) => cases(inner, points),
    };
    folder.items.iter().flat_map(of_item).collect()
}

fn read_root(data: &Folder) -> Result<Group, Diagnostic> {
    let mut root = Group::new("", Vec::new());
    let mut earlier = Vec::new();
    data.settings.own().forbid(&SCORING_KEYS, MISPLACED)?;
    for folder in data.subfolders() {
        let group = if folder.name == "sample" {
            forbid_scoring_keys(folder, MISPLACED)?;
            Group {
                score: ScoreRule::AllOrNothing(0.0),
                range: (0.0, 0.0),
                ..Group::new("sample", cases(folder, 0.0))
            }
        } else {
            read_group(folder, &mut earlier)?
        };
        earlier.push(group.name.clone());
        root.range = group.range;
        root.members.push(Member::Group(group));
    }
    Ok(root)
}

/// Reads `secret`, or a group inside it. `earlier` are the groups that it may require.
fn read_group(folder: &Folder, earlier: &mut Vec<String>) -> Result<Group, Diagnostic> {
    let is_secret = folder.name == "secret";
    let (score, max_score) = read_score_rule(folder.settings.own(), is_secret)?;
    let require_pass = folder.settings.own().get("require_pass")?;
    let requires = require_pass.words()?;
    if let Some(unknown) = requires.iter().find(|name| !earlier.contains(name)) {
        return Err(
            require_pass.error(&format!("names `{unknown}`, which is not an earlier group"))
        );
    }

    let mut members = Vec::new();
    if is_secret && folder.subfolders().any(|inner| inner.is_group) {
        for item in &folder.items {
            match item {
                Item::Folder(inner) if inner.is_group => {
                    members.push(Member::Group(read_group(inner, earlier)?));
                    earlier.push(inner.name.clone());
                }
                Item::Folder(Folder { name, .. }) | Item::Case(name) => {
                    let why = format!("data/secret has groups, but `{name}` is in none of them");
                    return Err(Diagnostic::new(why).help("give its folder a test_group.yaml"));
                }
            }
        }
    } else {
        for inner in folder.subfolders() {
            forbid_scoring_keys(inner, MISPLACED)?;
        }
        let case_points = match score {
            ScoreRule::Sum => max_score / cases(folder, 0.0).len() as f64,
            ScoreRule::Min => max_score,
            _ => 0.0,
        };
        members = cases(folder, case_points);
    }
    Ok(Group {
        score,
        requires,
        range: (0.0, max_score),
        ..Group::new(&folder.name, members)
    })
}

/// A group's rule for its score, and its highest score.
fn read_score_rule(settings: Field, is_secret: bool) -> Result<(ScoreRule, f64), Diagnostic> {
    let draft = settings.get("scoring")?;
    if draft.exists() {
        let why = "is from a draft of the format; write `max_score` and `score_aggregation`";
        return Err(draft.error(why));
    }
    let field = settings.get("max_score")?;
    let max_score = match field.text()? {
        None if is_secret => 100.0,
        None | Some("unbounded") => f64::INFINITY,
        Some(_) => field.number(0.0, MAX_POINTS)?.unwrap_or_default(),
    };
    let (sum, pass_fail) = (ScoreRule::Sum, ScoreRule::AllOrNothing(max_score));
    let rules = [
        ("sum", sum),
        ("min", ScoreRule::Min),
        ("pass-fail", pass_fail),
    ];
    let rule = settings.get("score_aggregation")?.choice(&rules)?;
    let rule = rule.unwrap_or(if is_secret { sum } else { pass_fail });
    if rule == ScoreRule::AllOrNothing(f64::INFINITY) {
        return Err(field.error("must be a number when the group is scored as pass-fail"));
    }
    Ok((rule, max_score))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::package::yaml::Document;

    #[test]
    fn secret_sums_to_100_by_default_and_its_groups_pass_or_fail() {
        for (source, is_secret, expected) in [
            ("", true, Some((ScoreRule::Sum, 100.0))),
            (
                "max_score: unbounded",
                true,
                Some((ScoreRule::Sum, f64::INFINITY)),
            ),
            (
                "max_score: 30",
                false,
                Some((ScoreRule::AllOrNothing(30.0), 30.0)),
            ),
            (
                "score_aggregation: min",
                false,
                Some((ScoreRule::Min, f64::INFINITY)),
            ),
            ("", false, None),
            ("max_score: -1", true, None),
            ("scoring: {score: 1}", true, None),
        ] {
            let rule = read_score_rule(Document::of_text(source).top(), is_secret);
            assert_eq!(rule.ok(), expected, "{source}");
        }
    }
}
