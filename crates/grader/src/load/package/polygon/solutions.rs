//! The jury's solutions of a Polygon package, and what their tags demand.

use roxmltree::Node;

use super::{Reader, all, testsets};
use crate::load::expectations;
use crate::model::expectation::WRONG;
use crate::model::{
    CaseSet, Diagnostic, Expectation, Helper, Problem, Requirement, Solution, Verdict,
};

impl<'a> Reader<'a, '_> {
    pub(super) fn solutions(&mut self, problem: &mut Problem) -> Result<(), Diagnostic> {
        for node in all(self.top, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or_default();
            if tag == "do-not-run" {
                continue;
            }
            let Some(mut expectation) = self.expectation(node) else {
                continue;
            };
            for extra in all(node, "extra-tags/extra-tag") {
                expectation
                    .requirements
                    .extend(self.extra_requirements(extra, problem));
            }
            let Helper { name, source } = self.helper(node)?;
            if tag == "main" {
                problem.jury.answer_writer = Some(source.clone());
            }
            expectation.title = name.trim_start_matches("solutions/").to_owned();
            problem.jury.solutions.push(Solution {
                name,
                source,
                expectation: Some(expectation),
            });
        }
        Ok(())
    }

    /// What an element's `tag` means. One that we do not know is reported as not checked.
    fn expectation(&mut self, node: Node<'a, 'a>) -> Option<Expectation> {
        let tag = node.attribute("tag").unwrap_or_default();
        let expectation = match tag {
            "main" => Some(Expectation::accepted()),
            "wrong-answer" => Some(Expectation::from_verdicts(WRONG, &[])),
            "time-limit-exceeded-or-accepted" => {
                Some(Expectation::from_verdicts(&[], &[Verdict::Time]))
            }
            "time-limit-exceeded-or-memory-limit-exceeded" => Some(Expectation::from_verdicts(
                &[Verdict::Time, Verdict::Memory],
                &[],
            )),
            _ => expectations::of_folder(&tag.replace('-', "_")),
        };
        if expectation.is_none() {
            let unchecked = self.error(node, format!("the tag `{tag}` is not supported"));
            self.dir.unchecked.push(unchecked);
        }
        expectation
    }

    /// The demands of a tag that holds for one group or one testset.
    fn extra_requirements(&mut self, node: Node<'a, 'a>, problem: &Problem) -> Vec<Requirement> {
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
            self.dir.unchecked.push(unchecked);
            return Vec::new();
        }
        let scope = CaseSet(Some((
            group.unwrap_or(set).to_owned(),
            ids.into_iter().collect(),
        )));
        let narrowed = |requirement| match requirement {
            Requirement::EveryCase(_, verdicts) => Requirement::EveryCase(scope.clone(), verdicts),
            Requirement::AnyCase(_, verdicts) => Requirement::AnyCase(scope.clone(), verdicts),
            other => other,
        };
        self.expectation(node)
            .unwrap_or_default()
            .requirements
            .into_iter()
            .map(narrowed)
            .collect()
    }
}
