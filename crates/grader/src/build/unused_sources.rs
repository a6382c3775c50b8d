//! Chooses which sources to leave out when a folder does not compile as a whole.

use std::path::PathBuf;

use super::clutter::is_named_as_auxiliary as is_auxiliary;
use super::main_file::{could_also_start, is_plain_folder};
use super::stage::Stage;
use crate::model::{Code, Language};

/// The smaller sets of sources to try, in order. The first leaves out tests and other auxiliary
/// files. The second has only the main file and the sources that it needs.
pub fn smaller_sets(code: &Code, language: &Language, stage: &Stage) -> Vec<Vec<PathBuf>> {
    if !is_plain_folder(code) || !language.compile.iter().any(|word| word == "{sources}") {
        return Vec::new();
    }
    let is_main = |source: &PathBuf| stage.main() == Some(source);
    let is_imported = |source: &PathBuf| stage.imported.contains(source);
    let is_interpreted = language.run.iter().any(|word| word.contains("{main}"));
    let has_header = |source: &PathBuf| {
        let mut files = stage.files.keys();
        files.any(|file| language.is_header(file) && file.file_stem() == source.file_stem())
    };
    // A compiler finds imported sources by itself, but must be given the source behind a header.
    // An interpreter's syntax check reads only the files that it is given.
    let is_needed = |source: &PathBuf| {
        is_main(source)
            || is_imported(source) && is_interpreted
            || !is_imported(source) && has_header(source)
    };
    let mut without_auxiliary = stage.sources.clone();
    without_auxiliary
        .retain(|source| is_main(source) || is_imported(source) || !is_auxiliary(source));
    let mut sets = vec![without_auxiliary];
    // A source that lies apart from `main` may be another student's program, and must not be dropped.
    if let Some(main) = stage.main()
        && sets[0]
            .iter()
            .all(|other| is_needed(other) || !could_also_start(other, main))
    {
        sets.push(
            stage
                .sources
                .iter()
                .filter(|source| is_needed(source))
                .cloned()
                .collect(),
        );
    }
    sets.dedup();
    sets.retain(|set| (1..stage.sources.len()).contains(&set.len()));
    sets
}
