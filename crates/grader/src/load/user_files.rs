//! Recognises the user's own sources and cases, so that a report is never written over them.

use std::path::Path;

use super::config::Config;
use super::discover::{archive, detect_program, walk};
use super::is_case;
use crate::model::Source;

/// Whether `path` is a program, a zip or part of a case; or a folder with a program in it.
pub fn is_source_or_case(path: &Path, root: Option<&Path>) -> bool {
    let config = Config::read_or_built_in(root);
    let detector = detect_program::ProgramDetector {
        languages: &config.languages,
        include_dirs: &[],
        workspace: None,
        forced: None,
    };
    let is_own = |path: &Path| {
        is_case(path)
            || archive::is_zip(path)
            || !matches!(detector.identify(path), Source::Invalid(..))
    };
    is_own(path) || walk::children(path).iter().any(|inner| is_own(inner))
}
