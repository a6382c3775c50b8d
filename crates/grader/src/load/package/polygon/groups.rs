//! Builds the score tree from the `<groups>` of the main testset: their points and dependencies.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::reader::{Reader, all};
use crate::load::package::contents::Suites;
use crate::model::{CaseScore, Diagnostic, Group, Member, ScoreRule, ScoreTree};

/// A group for each suite, in which every accepted case earns its own points.
pub fn of_suites(suites: &Suites) -> Vec<Group> {
    let mut groups = Vec::new();
    for (suite, cases) in &suites.0 {
        let scores = cases.iter().map(|case| CaseScore {
            capped: false,
            ..CaseScore::new(suite, &case.name, case.options.points)
        });
        groups.push(Group::new(suite, scores.map(Member::Case).collect()));
    }
    groups
}

/// Gives each group its range of scores, and the points policy and dependencies that the testset states.
pub fn apply_policies(reader: &Reader, set: Node, groups: &mut [Group]) -> Result<(), Diagnostic> {
    for group in groups.iter_mut() {
        group.range = (0.0, group.cases().iter().map(|case| case.accepted).sum());
    }
    for node in all(set, "groups/group") {
        let name = node.attribute("name").unwrap_or_default();
        let points = reader.points(node)?.filter(|points| *points > 0.0);
        let Some(group) = groups.iter_mut().find(|group| group.name == name) else {
            if points.is_some() {
                let why = format!("the group `{name}` has points, but no tests");
                return Err(reader.error(node, why));
            }
            continue;
        };
        match node.attribute("points-policy") {
            None | Some("each-test") => {}
            Some("complete-group") => {
                group.range.1 = points.unwrap_or(group.range.1);
                group.score = ScoreRule::AllOrNothing(group.range.1);
            }
            Some(_) => {
                let why = "`points-policy` must be each-test or complete-group";
                return Err(reader.error(node, why));
            }
        }
        group.requires = all(node, "dependencies/dependency")
            .iter()
            .map(|other| other.attribute("group").unwrap_or_default().to_owned())
            .collect();
    }
    Ok(())
}

/// Puts each group after those that it requires. The error is a message.
pub fn score_tree(mut groups: Vec<Group>) -> Result<ScoreTree, String> {
    let scores = groups.iter().map(|group| group.range.1);
    let max_score = scores.filter(|score| score.is_finite()).sum();
    let mut root = Group::new("", Vec::new());
    root.range = (0.0, max_score);
    let mut placed = BTreeSet::new();
    while let Some(Group { name, .. }) = groups.first() {
        let is_ready = |group: &Group| group.requires.iter().all(|name| placed.contains(name));
        let Some(ready) = groups.iter().position(is_ready) else {
            return Err(format!(
                "the dependencies of group `{name}` form a circle, or name a group with no tests"
            ));
        };
        let group = groups.remove(ready);
        placed.insert(group.name.clone());
        root.members.push(Member::Group(group));
    }
    Ok(ScoreTree {
        scored: max_score > 0.0,
        root,
        minimize: false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_follow_their_dependencies() {
        // Each word is a group's name, followed by the names of the groups that it requires.
        for (words, order) in [
            ("a b c", Some("abc")),
            ("ac b cb", Some("bca")),
            ("ab ba", None),
            ("a bx", None),
        ] {
            let group = |word: &str| Group {
                requires: word[1..].chars().map(String::from).collect(),
                ..Group::new(&word[..1], Vec::new())
            };
            let name = |member: Member| match member {
                Member::Group(group) => group.name,
                Member::Case(case) => case.name,
            };
            let tree = score_tree(words.split(' ').map(group).collect()).ok();
            let names = tree.map(|tree| String::from_iter(tree.root.members.into_iter().map(name)));
            assert_eq!(names.as_deref(), order, "{words}");
        }
    }
}
