//! Reads the jury's solutions of a Polygon package, and turns their tags into expectations.

use std::collections::BTreeSet;

use roxmltree::Node;

use super::reader::{Reader, all};
use super::testsets::MAIN;
use crate::load::expectations;
use crate::load::package::contents::Suites;
use crate::model::expectation::WRONG;
use crate::model::{
    CaseSet, Diagnostic, Expectation, Helper, Jury, Requirement, Solution, Verdict,
};

/// Adds the solutions to `jury`. The one with the tag `main` writes any missing answers.
pub fn read(reader: &mut Reader, suites: &Suites, jury: &mut Jury) -> Result<(), Diagnostic> {
    for node in all(reader.top, "assets/solutions/solution") {
        let tag = node.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            continue;
        }
        let Some(mut expectation) = read_tag(reader, node) else {
            continue;
        };
        for extra in all(node, "extra-tags/extra-tag") {
            let requirements = read_extra_tag(reader, extra, suites);
            expectation.requirements.extend(requirements);
        }
        let Helper { name, source } = reader.program(node)?;
        if tag == "main" {
            jury.answer_writer = Some(source.clone());
        }
        expectation.title = name.trim_start_matches("solutions/").to_owned();
        jury.solutions.push(Solution {
            name,
            source,
            expectation: Some(expectation),
        });
    }
    Ok(())
}

/// The expectation that an element's `tag` stands for. An unknown tag is reported as not checked.
fn read_tag(reader: &mut Reader, node: Node) -> Option<Expectation> {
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
        let note = reader.error(node, format!("the tag `{tag}` is not supported"));
        reader.package.verify_only.unchecked.push(note);
    }
    expectation
}

/// The requirements of a tag that applies to only one group or one testset.
fn read_extra_tag(reader: &mut Reader, node: Node, suites: &Suites) -> Vec<Requirement> {
    let set = node.attribute("testset").unwrap_or(MAIN);
    let group = node.attribute("group");
    let sets = all(reader.top, "judging/testset");
    let is_testset = |name| sets.iter().any(|set| set.attribute("name") == Some(name));
    let applies_to = |suite| match (set, group) {
        (MAIN, Some(group)) => suite == group,
        (MAIN, None) => suite == MAIN || !is_testset(suite),
        (set, None) => suite == set,
        (_, Some(_)) => false,
    };
    let cases: BTreeSet<String> = suites
        .case_names()
        .filter(|(suite, _)| applies_to(*suite))
        .map(|(suite, case)| format!("{suite}/{case}"))
        .collect();
    if cases.is_empty() {
        let note = reader.error(node, "this tag applies to no suite that is run");
        reader.package.verify_only.unchecked.push(note);
        return Vec::new();
    }
    let scope = CaseSet(Some((group.unwrap_or(set).to_owned(), cases)));
    let mut requirements = read_tag(reader, node).unwrap_or_default().requirements;
    for requirement in &mut requirements {
        if let Requirement::EveryCase(own, _) | Requirement::AnyCase(own, _) = requirement {
            *own = scope.clone();
        }
    }
    requirements
}
