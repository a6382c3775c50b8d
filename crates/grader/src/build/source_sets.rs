//! Chooses which sources of a folder to compile, and which others to try if those fail.

use std::path::{Path, PathBuf};

use super::clutter::is_named_as_auxiliary;
use super::java;
use super::main_file::{could_also_start, is_plain_folder, with_main};
use super::needed::{self, Headers};
use super::stage::Stage;
use crate::model::{Code, Language};

/// The sets of sources to try, in order. There is at least one.
pub fn all(code: &Code, language: &Language, stage: &Stage) -> Vec<Vec<PathBuf>> {
    let mut sets = vec![stage.sources.clone()];
    if !is_plain_folder(code) || !language.compile.iter().any(|word| word == "{sources}") {
        return sets;
    }
    let mut pool = stage.spare_sources.clone();
    // Where every source is a module, another program's `main` is a function like any other.
    if !language.uses("{main}") && !language.uses("{class}") {
        pool = without_main(language, stage, &pool);
    }
    if !stage.has_named_start {
        sets.extend(smaller_sets(language, stage));
    }
    let own_sets = sets.clone();
    if !pool.is_empty() {
        for set in &mut sets {
            let mut outside = needed::sources(language, stage, set, &pool);
            outside.retain(|source| !set.contains(source));
            set.extend(outside);
        }
    }
    if !pool.is_empty() && !language.uses("{main}") {
        let mut helpers = without_main(language, stage, &pool);
        helpers.retain(|source| !stage.is_auxiliary(source) && !stage.imported.contains(source));
        sets.push([&stage.sources[..], &helpers].concat());
    }
    sets.extend(own_sets);
    let mut distinct = Vec::new();
    for set in sets {
        if !distinct.contains(&set) {
            distinct.push(set);
        }
    }
    distinct
}

/// `stage` as the compiler gets it, to compile `sources`.
pub fn attempt(code: &Code, language: &Language, stage: &Stage, sources: &[PathBuf]) -> Stage {
    let mut attempt = stage.clone();
    if sources != stage.sources {
        (attempt.sources, attempt.package) = (sources.to_vec(), None);
    }
    if is_plain_folder(code) && language.uses("-idirafter") {
        attempt.flags = Headers::of(language, stage, sources).flags;
    }
    if language.uses("{class}") {
        java::prepare(&mut attempt);
    }
    attempt
}

pub fn without_main(language: &Language, stage: &Stage, sources: &[PathBuf]) -> Vec<PathBuf> {
    let mains = with_main(language, stage, sources);
    sources
        .iter()
        .filter(|source| !mains.contains(source))
        .cloned()
        .collect()
}

/// The first set leaves out tests and other auxiliary files. The others have only the main file
/// and the sources that it needs.
fn smaller_sets(language: &Language, stage: &Stage) -> Vec<Vec<PathBuf>> {
    let is_main = |source: &PathBuf| stage.main() == Some(source);
    let mut own = stage.sources.clone();
    own.retain(|source| is_main(source) || !stage.is_auxiliary(source));
    let used = needed::imported(stage, &own);
    let mut without_auxiliary = stage.sources.clone();
    without_auxiliary.retain(|source| used.contains(source));
    let mains = with_main(language, stage, &without_auxiliary);
    let only_main = mains.first().filter(|_| mains.len() == 1);
    let mut sets = vec![without_auxiliary.clone()];
    if let Some(main) = stage.main().or(only_main) {
        let roots = [main.clone()];
        let mut pool = without_auxiliary.clone();
        pool.retain(|source| language.headers.is_empty() || !mains.contains(source));
        let needed = needed::sources(language, stage, &roots, &pool);
        // A source that lies apart from `main` may be another student's program, and must not be dropped.
        let may_go = |other: &Path| {
            let (other, main) = (stage.within_part(other), stage.within_part(main));
            is_named_as_auxiliary(other) || !could_also_start(other, main)
        };
        if without_auxiliary
            .iter()
            .all(|other| needed.contains(other) || may_go(other))
        {
            sets.push(needed);
            if !language.uses("{main}") && !language.uses("{class}") {
                sets.push([&roots[..], &without_main(language, stage, &pool)].concat());
            }
        }
    }
    for set in &mut sets {
        set.sort();
        set.dedup();
    }
    sets.retain(|set| (1..stage.sources.len()).contains(&set.len()));
    sets
}
