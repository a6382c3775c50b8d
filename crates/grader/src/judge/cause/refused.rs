//! Recognises a solution that wants a file which it cannot have.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::file_use::FileUse;
use super::mentions::Mentions;
use super::named_files::{is_input, is_output};
use crate::exec::RealPath;
use crate::load::{self, TEST_FOLDERS};
use crate::model::{Case, Cause, Program, Trust};

/// Solutions may read much of these folders, so a source that names a file there shows nothing.
const SYSTEM_FOLDERS: [&str; 9] = [
    "/bin", "/dev", "/etc", "/gnu", "/lib", "/nix", "/proc", "/sys", "/usr",
];

/// Many templates name an input or an output that they use only if it exists.
fn is_extra_file(name: &str) -> bool {
    !is_input(name) && !is_output(name)
}

/// A file that the solution expects in its working folder.
pub fn missing_file(mentions: &Mentions, program: &Program, file_use: &FileUse) -> Option<Cause> {
    let is_provided = |name: &str| {
        file_use
            .left
            .iter()
            .chain(&file_use.named.output)
            .any(|own| Path::new(name).starts_with(own))
    };
    let is_wanted =
        |name: &str| is_extra_file(name) && Path::new(name).is_relative() && !is_provided(name);
    let is_beside_source = |name: &str| {
        let source = program.origins.first();
        source
            .and_then(|source| source.parent())
            .is_some_and(|folder| folder.join(name).is_file())
    };
    // Someone else's code must not learn from a hint which files exist.
    let may_look = program.trust == Trust::Own && program.working_files.is_none();
    let mut silent =
        mentions.compiled_in(|name| may_look && is_wanted(name) && is_beside_source(name));
    let reported = mentions.not_found.iter().find(|name| is_wanted(name));
    reported
        .or_else(|| silent.next())
        .cloned()
        .map(Cause::MissingFile)
}

/// Someone else's code gets no such hint, since it could name any path for the user to open up.
pub fn by_sandbox(
    mentions: &Mentions,
    program: &Program,
    cases: &[Case],
    has_crashed: bool,
) -> Option<Cause> {
    if program.trust == Trust::Untrusted {
        return None;
    }
    let is_withheld = |name: &str| {
        let path = Path::new(name);
        let is_granted = |real: PathBuf| {
            program
                .grants
                .read
                .iter()
                .any(|granted| real.starts_with(granted))
        };
        path.is_absolute()
            && path.is_file()
            && File::open(path).is_ok()
            && !path.real_path().is_ok_and(is_granted)
    };
    let is_system = |name: &str| {
        SYSTEM_FOLDERS
            .iter()
            .any(|folder| Path::new(name).starts_with(folder))
    };
    let was_refused = mentions.refused.is_some();
    let mut silent = mentions.compiled_in(|name| {
        (was_refused || is_extra_file(name)) && !is_system(name) && is_withheld(name)
    });
    let reported = mentions
        .refused
        .iter()
        .flatten()
        .find(|name| is_withheld(name));
    match reported.or_else(|| silent.next()).map(Path::new) {
        Some(path) if is_test_data(path, cases) => Some(Cause::RefusedTestData),
        Some(path) => Some(Cause::RefusedRead(path.to_owned())),
        None => (was_refused && has_crashed).then_some(Cause::Refused),
    }
}

fn is_test_data(path: &Path, cases: &[Case]) -> bool {
    let real = path.real_path().unwrap_or_else(|_| path.to_owned());
    let is_same = |file: &Path| file.real_path().is_ok_and(|file| file == real);
    let is_in_tests = real
        .iter()
        .any(|part| TEST_FOLDERS.iter().any(|name| part == *name));
    load::is_case(&real) || is_in_tests || cases.iter().flat_map(Case::files).any(is_same)
}
