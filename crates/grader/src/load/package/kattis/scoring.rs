//! The format's two ways to score: `testdata.yaml` with graders, and `test_group.yaml`.

use std::borrow::Cow;

use super::data::{Folder, Item};
use super::metadata::Metadata;
use super::settings::{NEW_SCORING, OLD_SCORING};
use crate::model::Verdict::{Memory, Output, RunTime, Time, WrongAnswer};
use crate::model::{
    CaseScore, Diagnostic, Group, Member, Problem, ScoreRule, ScoreTree, VerdictRule,
};

const WORST_ERROR: VerdictRule =
    VerdictRule::Worst(Cow::Borrowed(&[RunTime, Memory, Time, Output, WrongAnswer]));
const MAX_POINTS: f64 = 1e15;
const MISPLACED: &str = "counts only in data/secret and in the groups directly inside it";

pub fn score_tree(
    data: &Folder,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<ScoreTree, Diagnostic> {
    let root = if metadata.legacy || has_old_keys(data)? {
        refuse_new_keys(
            data,
            "belongs to the scoring of version 2025-09, and this package has the older kind",
        )?;
        let has_helper = problem.judging.helpers().next().is_some();
        old(
            data,
            metadata.needs_score || has_helper && !metadata.legacy,
            problem,
        )?
    } else if metadata.scoring {
        new(data)?
    } else {
        refuse_new_keys(data, "needs `type: scoring` in problem.yaml")?;
        Group::new("", cases(data, 0.0))
    };
    Ok(ScoreTree {
        root,
        scored: metadata.scoring,
        minimize: metadata.minimize,
    })
}

pub fn wants_grader(group: &Group) -> bool {
    group.custom.is_some()
        || group
            .members
            .iter()
            .any(|member| matches!(member, Member::Group(inner) if wants_grader(inner)))
}

fn folders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.items.iter().filter_map(|item| match item {
        Item::Folder(inner) => Some(inner),
        Item::Case(_) => None,
    })
}

/// Refuses the keys of the new scoring in `folder` and below.
fn refuse_new_keys(folder: &Folder, why: &str) -> Result<(), Diagnostic> {
    folder.settings.own().refuse(&NEW_SCORING, why)?;
    folders(folder).try_for_each(|inner| refuse_new_keys(inner, why))
}

/// Drafts of the new version still have them.
fn has_old_keys(folder: &Folder) -> Result<bool, Diagnostic> {
    folders(folder).try_fold(
        folder.settings.inherited(&OLD_SCORING)?.exists(),
        |found, inner| Ok(found || has_old_keys(inner)?),
    )
}

/// With `checker_scores`, only a stated range bounds a score.
fn old(folder: &Folder, checker_scores: bool, problem: &mut Problem) -> Result<Group, Diagnostic> {
    let setting = |key| folder.settings.inherited(&[key]);
    let points = |key, usual| {
        Ok::<_, Diagnostic>(
            setting(key)?
                .number(-MAX_POINTS, MAX_POINTS)?
                .unwrap_or(usual),
        )
    };
    let (accepted, rejected) = (points("accept_score", 1.0)?, points("reject_score", 0.0)?);
    let mut group = Group {
        verdict: WORST_ERROR,
        ..Group::new(&folder.name, Vec::new())
    };
    let mut bounds = Vec::new();
    for item in &folder.items {
        let (member, most) = match item {
            Item::Case(name) => {
                let worth = CaseScore {
                    rejected,
                    capped: false,
                    ..CaseScore::new(&folder.name, name, accepted)
                };
                (
                    Member::Case(worth),
                    if checker_scores {
                        f64::INFINITY
                    } else {
                        accepted.max(rejected)
                    },
                )
            }
            Item::Folder(inner) => {
                let inner = old(inner, checker_scores, problem)?;
                let most = inner.range.1;
                (Member::Group(inner), most)
            }
        };
        group.members.push(member);
        bounds.push(most);
    }
    group.stops_at_failure = setting("on_reject")?
        .choice(&[("break", true), ("continue", false)])?
        .unwrap_or(true);
    if let Some(suite) = problem
        .suites
        .iter_mut()
        .find(|suite| suite.name == folder.name)
    {
        suite.stops_at_failure = group.stops_at_failure;
    }

    let flags = setting("grader_flags")?.words()?;
    let is_custom =
        setting("grading")?.choice(&[("custom", true), ("default", false)])? == Some(true);
    for flag in &flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict = WORST_ERROR,
            "first_error" => group.verdict = VerdictRule::FirstFailure,
            "always_accept" => group.verdict = VerdictRule::AlwaysAccepted,
            "sum" => group.score = ScoreRule::Sum,
            "avg" => group.score = ScoreRule::Mean,
            "min" => group.score = ScoreRule::Min,
            "max" => group.score = ScoreRule::Max,
            "accept_if_any_accepted" => group.any_accepted = true,
            "ignore_sample" => group.last_only = folder.name.is_empty(),
            _ if is_custom => {}
            _ => {
                let error = setting("grader_flags")?.error(&format!(
                    "has `{flag}`, which the default grader does not know"
                ));
                return Err(error.help("correct it, or say `grading: custom`"));
            }
        }
    }
    group.custom = is_custom.then_some(flags);

    let range = setting("range")?;
    group.range = match range
        .words()?
        .iter()
        .map(|end| end.parse::<f64>())
        .collect::<Vec<_>>()[..]
    {
        [] => group.range,
        [Ok(low), Ok(high)] if low <= high => (low, high),
        _ => return Err(range.error("must be two numbers, the lower first")),
    };
    if group.range.1.is_infinite() && group.custom.is_none() && !bounds.is_empty() {
        let bounds = &bounds[if group.last_only { bounds.len() - 1 } else { 0 }..];
        group.range.1 = match group.score {
            ScoreRule::Sum => bounds.iter().sum(),
            ScoreRule::Min if !group.stops_at_failure => {
                bounds.iter().copied().fold(f64::INFINITY, f64::min)
            }
            ScoreRule::Mean if !group.stops_at_failure => {
                bounds.iter().sum::<f64>() / bounds.len() as f64
            }
            _ => bounds.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        };
    }
    Ok(group)
}

/// Every case under `folder`, each worth so much.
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

fn new(data: &Folder) -> Result<Group, Diagnostic> {
    let mut root = Group::new("", Vec::new());
    let mut earlier = Vec::new();
    data.settings.own().refuse(&NEW_SCORING, MISPLACED)?;
    for folder in folders(data) {
        if folder.name == "sample" {
            refuse_new_keys(folder, MISPLACED)?;
        }
        let group = match folder.name.as_str() {
            "sample" => Group {
                score: ScoreRule::AllOrNothing(0.0),
                range: (0.0, 0.0),
                ..Group::new("sample", cases(folder, 0.0))
            },
            _ => new_group(folder, &mut earlier)?,
        };
        earlier.push(group.name.clone());
        root.range = group.range;
        root.members.push(Member::Group(group));
    }
    Ok(root)
}

/// `secret`, or a group in it. `earlier` are those that it may require.
fn new_group(folder: &Folder, earlier: &mut Vec<String>) -> Result<Group, Diagnostic> {
    let is_secret = folder.name == "secret";
    let own = |key| folder.settings.own().get(key);
    if own("scoring")?.exists() {
        return Err(own("scoring")?
            .error("is from a draft of the format; write `max_score` and `score_aggregation`"));
    }
    let most = match own("max_score")?.text()? {
        Some("unbounded") => f64::INFINITY,
        _ => own("max_score")?
            .number(0.0, MAX_POINTS)?
            .unwrap_or(if is_secret { 100.0 } else { f64::INFINITY }),
    };
    let rules = [
        ("sum", ScoreRule::Sum),
        ("min", ScoreRule::Min),
        ("pass-fail", ScoreRule::AllOrNothing(most)),
    ];
    let score = own("score_aggregation")?
        .choice(&rules)?
        .unwrap_or(rules[if is_secret { 0 } else { 2 }].1);
    if score == ScoreRule::AllOrNothing(f64::INFINITY) {
        return Err(own("max_score")?.error("must be a number in a group that is passed or failed"));
    }
    let requires = own("require_pass")?.words()?;
    if let Some(unknown) = requires.iter().find(|name| !earlier.contains(name)) {
        return Err(
            own("require_pass")?.error(&format!("names `{unknown}`, which is no earlier group"))
        );
    }

    let mut members = Vec::new();
    if is_secret && folders(folder).any(|inner| inner.is_group) {
        for item in &folder.items {
            match item {
                Item::Folder(inner) if inner.is_group => {
                    members.push(Member::Group(new_group(inner, earlier)?));
                    earlier.push(inner.name.clone());
                }
                Item::Folder(Folder { name, .. }) | Item::Case(name) => {
                    return Err(Diagnostic::new(format!(
                        "data/secret has groups, and `{name}` is in none"
                    ))
                    .help("give its folder a test_group.yaml"));
                }
            }
        }
    } else {
        folders(folder).try_for_each(|inner| refuse_new_keys(inner, MISPLACED))?;
        let each = match score {
            ScoreRule::Sum => most / cases(folder, 0.0).len() as f64,
            ScoreRule::Min => most,
            _ => 0.0,
        };
        members = cases(folder, each);
    }
    Ok(Group {
        score,
        requires,
        range: (0.0, most),
        ..Group::new(&folder.name, members)
    })
}
