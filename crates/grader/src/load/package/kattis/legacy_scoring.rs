//! The legacy way to score: `testdata.yaml` sets the points of cases, and a grader combines them.

use std::borrow::Cow;

use super::data_folder::{Folder, Item};
use super::group_settings::Settings;
use crate::model::Verdict::{Memory, Output, RunTime, Time, WrongAnswer};
use crate::model::{CaseScore, Diagnostic, Group, Member, ScoreRule, VerdictRule};

pub const MAX_POINTS: f64 = 1e15;
const WORST_ERROR: VerdictRule =
    VerdictRule::Worst(Cow::Borrowed(&[RunTime, Memory, Time, Output, WrongAnswer]));

/// With `checker_scores`, the checker may give a case any score, so only a stated range bounds a group's.
pub fn read_group(folder: &Folder, checker_scores: bool) -> Result<Group, Diagnostic> {
    let setting = |key| folder.settings.inherited(&[key]);
    let points = |key| setting(key)?.number(-MAX_POINTS, MAX_POINTS);
    let accepted = points("accept_score")?.unwrap_or(1.0);
    let rejected = points("reject_score")?.unwrap_or(0.0);
    let mut group = Group::new(&folder.name, Vec::new());
    for item in &folder.items {
        group.members.push(match item {
            Item::Case(name) => Member::Case(CaseScore {
                rejected,
                capped: false,
                ..CaseScore::new(&folder.name, name, accepted)
            }),
            Item::Folder(inner) => Member::Group(read_group(inner, checker_scores)?),
        });
    }
    let stops = setting("on_reject")?.choice(&[("break", true), ("continue", false)])?;
    group.stops_at_failure = stops.unwrap_or(true);
    apply_grader_flags(&mut group, &folder.settings)?;

    let range = setting("range")?;
    let ends = Vec::from_iter(range.words()?.iter().map(|end| end.parse::<f64>()));
    match ends[..] {
        [] => {}
        [Ok(low), Ok(high)] if low <= high => group.range = (low, high),
        _ => return Err(range.error("must be two numbers, the lower first")),
    }
    if group.range.1.is_infinite() && group.custom.is_none() && !group.members.is_empty() {
        group.range.1 = max_score(&group, checker_scores);
    }
    Ok(group)
}

fn apply_grader_flags(group: &mut Group, settings: &Settings) -> Result<(), Diagnostic> {
    let field = settings.inherited(&["grader_flags"])?;
    let flags = field.words()?;
    let grading = settings.inherited(&["grading"])?;
    let is_custom = grading.choice(&[("custom", true), ("default", false)])? == Some(true);
    group.verdict = WORST_ERROR;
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
            "ignore_sample" => group.last_only = group.name.is_empty(),
            _ if is_custom => {}
            _ => {
                let why = format!("has `{flag}`, which the default grader does not know");
                let help = "correct it, or say `grading: custom`";
                return Err(field.error(&why).help(help));
            }
        }
    }
    group.custom = is_custom.then_some(flags);
    Ok(())
}

/// An upper bound on the score that the default grader gives a group with at least one member.
fn max_score(group: &Group, checker_scores: bool) -> f64 {
    let skipped = if group.last_only {
        group.members.len() - 1
    } else {
        0
    };
    let bounds = group.members[skipped..].iter().map(|member| match member {
        Member::Case(_) if checker_scores => f64::INFINITY,
        Member::Case(case) => case.accepted.max(case.rejected),
        Member::Group(inner) => inner.range.1,
    });
    let count = bounds.len() as f64;
    match group.score {
        ScoreRule::Sum => bounds.sum(),
        ScoreRule::Min if !group.stops_at_failure => bounds.fold(f64::INFINITY, f64::min),
        ScoreRule::Mean if !group.stops_at_failure => bounds.sum::<f64>() / count,
        _ => bounds.fold(f64::NEG_INFINITY, f64::max),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder(name: &str, settings: &str, items: Vec<Item>) -> Folder {
        Folder {
            name: name.to_owned(),
            settings: Settings::of_text(settings),
            is_group: true,
            items,
        }
    }

    #[test]
    fn the_highest_score_follows_from_the_flags_unless_a_range_is_stated() {
        for (settings, checker_scores, expected) in [
            ("", false, Some(40.0)),
            ("", true, Some(f64::INFINITY)),
            ("range: 0 7", true, Some(7.0)),
            ("grader_flags: ignore_sample", false, Some(30.0)),
            ("grader_flags: min", false, Some(30.0)),
            ("grader_flags: min\non_reject: continue", false, Some(10.0)),
            ("grader_flags: avg\non_reject: continue", false, Some(20.0)),
            (
                "grader_flags: own\ngrading: custom",
                false,
                Some(f64::INFINITY),
            ),
            ("grader_flags: own", false, None),
            ("range: 7 0", false, None),
        ] {
            let groups = [("sample", 10), ("secret", 30)].map(|(name, points)| {
                let cases = vec![Item::Case("1".to_owned())];
                Item::Folder(folder(name, &format!("accept_score: {points}"), cases))
            });
            let root = read_group(&folder("", settings, groups.into()), checker_scores);
            assert_eq!(root.ok().map(|root| root.range.1), expected, "{settings}");
        }
    }
}
