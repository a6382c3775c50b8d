//! The jury's solutions of a Polygon package, and what their tags demand.

use roxmltree::Node;

use super::{Reader, all, testsets};
use crate::load::labels;
use crate::model::label::WRONG;
use crate::model::{Demand, Diagnostic, Label, Problem, Scope, Solution, Tool, Verdict};

impl<'a> Reader<'a, '_> {
    pub(super) fn solutions(&mut self, problem: &mut Problem) -> Result<(), Diagnostic> {
        for node in all(self.top, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or_default();
            if tag == "do-not-run" {
                continue;
            }
            let Some(mut label) = self.label(node) else {
                continue;
            };
            for extra in all(node, "extra-tags/extra-tag") {
                label.demands.extend(self.extra_demands(extra, problem));
            }
            let Tool { name, source } = self.tool(node)?;
            if tag == "main" {
                problem.jury.author = Some(source.clone());
            }
            label.title = name.trim_start_matches("solutions/").to_owned();
            problem.jury.solutions.push(Solution {
                name,
                source,
                label: Some(label),
            });
        }
        Ok(())
    }

    /// What an element's `tag` means. One that we do not know is reported as not checked.
    fn label(&mut self, node: Node<'a, 'a>) -> Option<Label> {
        let tag = node.attribute("tag").unwrap_or_default();
        let label = match tag {
            "main" => Some(Label::accepted()),
            "wrong-answer" => Some(Label::failing(WRONG, &[])),
            "time-limit-exceeded-or-accepted" => Some(Label::failing(&[], &[Verdict::Time])),
            "time-limit-exceeded-or-memory-limit-exceeded" => {
                Some(Label::failing(&[Verdict::Time, Verdict::Memory], &[]))
            }
            _ => labels::of_folder(&tag.replace('-', "_")),
        };
        if label.is_none() {
            let unchecked = self.error(node, format!("the tag `{tag}` is not supported"));
            self.site.unchecked.push(unchecked);
        }
        label
    }

    /// The demands of a tag that holds for one group or one testset.
    fn extra_demands(&mut self, node: Node<'a, 'a>, problem: &Problem) -> Vec<Demand> {
        let set = node.attribute("testset").unwrap_or(testsets::MAIN);
        let group = node.attribute("group");
        let other_sets: Vec<&str> = all(self.top, "judging/testset")
            .iter()
            .filter_map(|set| set.attribute("name"))
            .filter(|name| *name != testsets::MAIN)
            .collect();
        let is_meant = |suite: &str| match (set, group) {
            (testsets::MAIN, Some(group)) => suite == group,
            (testsets::MAIN, None) => !other_sets.contains(&suite),
            (set, None) => suite == set,
            (_, Some(_)) => false,
        };
        let cases = problem
            .suite_cases()
            .filter(|(suite, _)| is_meant(&suite.name));
        let ids: Vec<String> = cases
            .map(|(suite, case)| format!("{}/{}", suite.name, case.name))
            .collect();
        if ids.is_empty() {
            let unchecked = self.error(node, "this tag is for no suite that is run".to_owned());
            self.site.unchecked.push(unchecked);
            return Vec::new();
        }
        let scope = Scope(Some((
            group.unwrap_or(set).to_owned(),
            ids.into_iter().collect(),
        )));
        let narrowed = |demand| match demand {
            Demand::Every(_, verdicts) => Demand::Every(scope.clone(), verdicts),
            Demand::Some(_, verdicts) => Demand::Some(scope.clone(), verdicts),
            other => other,
        };
        self.label(node)
            .unwrap_or_default()
            .demands
            .into_iter()
            .map(narrowed)
            .collect()
    }
}
