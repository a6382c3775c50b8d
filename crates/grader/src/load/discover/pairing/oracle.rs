//! What must hold of any pairing, for the property test and the fuzzer.

use std::collections::BTreeSet;

use super::{Pairing, pair};

/// Panics if a file is lost or used twice, if two valid cases share an id, or if
/// the order of the distinct `paths` matters.
pub fn check(paths: &[&str]) -> Pairing {
    let pairing = pair(paths);
    let grouped = pairing
        .groups
        .iter()
        .flat_map(|group| group.inputs.iter().chain(&group.answers));
    let mut used: Vec<usize> = grouped.chain(&pairing.strays).copied().collect();
    used.sort_unstable();
    assert!(used.into_iter().eq(0..paths.len()), "{paths:?}");

    let mut ids = BTreeSet::new();
    for group in pairing
        .groups
        .iter()
        .filter(|group| !group.inputs.is_empty())
    {
        assert!(ids.insert((&group.suite, &group.name)), "{paths:?}");
        assert!(
            !group.suite.is_empty() && !group.name.is_empty(),
            "{paths:?}"
        );
    }

    let reversed: Vec<&str> = paths.iter().rev().copied().collect();
    assert_eq!(
        described(&pairing, paths),
        described(&pair(&reversed), &reversed)
    );
    pairing
}

/// Each group as `suite/name: inputs -> answers`.
pub fn described(pairing: &Pairing, paths: &[&str]) -> BTreeSet<String> {
    let names = |indices: &[usize]| {
        let sorted: BTreeSet<&str> = indices.iter().map(|&index| paths[index]).collect();
        Vec::from_iter(sorted).join(" ")
    };
    let groups = pairing.groups.iter();
    groups
        .map(|group| {
            format!(
                "{}/{}: {} -> {}",
                group.suite,
                group.name,
                names(&group.inputs),
                names(&group.answers)
            )
        })
        .collect()
}
