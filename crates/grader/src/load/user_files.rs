//! Recognises the user's own sources and cases, so that a report is never written over them.

use std::path::Path;

use super::Config;
use super::discover::detect_program::ProgramDetector;
use super::discover::{archive, walk};

/// Whether `path` is a program, a zip or a file of a case, or is a folder that holds one of those.
pub fn is_source_or_case(path: &Path, root: Option<&Path>) -> bool {
    let config = Config::read_or_built_in(root);
    let detector = ProgramDetector::new(&config.languages);
    let is_users =
        |path: &Path| walk::is_case(path) || archive::is_zip(path) || detector.is_program(path);
    is_users(path) || walk::children(path).iter().any(|child| is_users(child))
}
