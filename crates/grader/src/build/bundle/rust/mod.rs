//! Bundles a program in Rust, and finds the edition in which the bundle builds.

mod assemble;
mod cfg;
mod crates;
mod edit;
mod linkage;
mod modules;
mod paths;
mod rewrite;
mod tokens;
mod trim;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use self::assemble::{Assembled, assemble, compact};
use super::Bundle;
use super::alone::{Alone, take_options};
use super::source_file::{is_too_large, marked};
use crate::build::cargo::Binary;
use crate::build::error::{BuildError, BuildResult};
use crate::model::{Diagnostic, text};

/// The edition that most judges use.
const USUAL_EDITION: &str = "2021";
/// Refuses code of a later edition that builds in `USUAL_EDITION` too, but drops values at other times.
const SAME_MEANING: &str = "#![deny(if_let_rescope, tail_expr_drop_order)]";

struct Check<'a> {
    alone: &'a Alone<'a>,
    program: Assembled,
    /// The editions that the program itself is built in, latest first.
    editions: Vec<String>,
    lock_file: PathBuf,
}

/// Bundles a source that belongs to no package.
pub fn bundle_file(main: &Path, alone: &Alone) -> BuildResult<Bundle> {
    let (mut flags, mut dialects) = (
        alone.language.flags.clone(),
        alone.language.dialects.clone(),
    );
    let mut editions = take_options(&mut flags, &["--edition"]);
    if editions.is_empty() {
        editions = take_options(&mut dialects, &["--edition"]);
    }
    let check = Check {
        alone,
        program: assemble(&crates::of_file(main))?,
        editions: editions.into_iter().map(|(_, edition)| edition).collect(),
        lock_file: PathBuf::new(),
    };
    check.smallest_needed()
}

pub fn bundle_binary(binary: Binary, alone: &Alone) -> BuildResult<Bundle> {
    let lock_file = binary.package.root.join("Cargo.lock");
    let program = assemble(&crates::of_binary(binary)?)?;
    let editions = program.editions.iter().rev().cloned().collect();
    Check {
        alone,
        program,
        editions,
        lock_file,
    }
    .smallest_needed()
}

impl Check<'_> {
    /// The whole program, or, if that is too large to submit, only the modules that it needs.
    fn smallest_needed(&self) -> BuildResult<Bundle> {
        let whole = &self.program.text;
        if is_too_large(whole.as_bytes())
            && let (trimmed, dropped @ 1..) = trim::trim(whole)
        {
            match self.bundle(&trimmed) {
                Err(BuildError::Compile(_)) => {}
                built => {
                    let (mut bundle, modules) = (built?, text::count(dropped, "unused module"));
                    bundle.omissions.insert(0, modules);
                    return Ok(bundle);
                }
            }
        }
        self.bundle(whole)
    }

    fn bundle(&self, whole: &str) -> BuildResult<Bundle> {
        let code = &if is_too_large(whole.as_bytes()) {
            compact(whole)
        } else {
            whole.to_owned()
        };
        let text = marked(code.as_bytes());
        let mut bundle = Bundle {
            terms: Vec::from_iter(self.alone.describe_left_out(&text)),
            sources: self.program.files.clone(),
            omissions: Vec::from_iter(
                (code != whole).then(|| "the libraries' comments and indentation".into()),
            ),
            text,
            ..Bundle::default()
        };
        let fetched = self.fetched_in(code);
        if let Some((edition, log)) = self.find_edition(&bundle.text, &fetched)? {
            bundle.terms.insert(0, format!("with edition {edition}"));
            let message = format!(
                "the bundle needs edition {edition}; {USUAL_EDITION} gives {}",
                text::first_error(&log)
            );
            let help = format!(
                "choose a compiler with edition {edition} on the judge, or rewrite that place"
            );
            bundle.warnings.push(Diagnostic::new(message).help(help));
        }
        if !fetched.is_empty() {
            let names = text::list(fetched.keys(), usize::MAX);
            bundle.terms.push(format!("apart from {names}"));
            bundle.notes.push(format!(
                "The judge must have {names}, as crates from a registry or Git are not inlined."
            ));
        }
        Ok(bundle)
    }

    /// The dependencies that `code` needs. A module that was left out may have been the only user of one.
    fn fetched_in(&self, code: &str) -> Table {
        let words =
            BTreeSet::from_iter(code.split(|char: char| !char.is_alphanumeric() && char != '_'));
        let all = self.program.fetched.iter();
        let named =
            all.filter(|(_, fetched)| fetched.names.iter().any(|name| words.contains(&**name)));
        named
            .map(|(package, fetched)| (package.clone(), Value::from(fetched.entry.clone())))
            .collect()
    }

    /// If `text` needs another edition than the usual one, that edition and the errors of the usual one.
    fn find_edition(&self, text: &[u8], fetched: &Table) -> BuildResult<Option<(&str, String)>> {
        let is_later = self
            .editions
            .iter()
            .any(|edition| **edition > *USUAL_EDITION);
        let strict = [if is_later { SAME_MEANING } else { "" }.as_bytes(), text].concat();
        let log = match self.build(&strict, USUAL_EDITION, fetched) {
            Err(BuildError::Compile(log)) => log,
            built => return built.map(|_| None),
        };
        for edition in self
            .editions
            .iter()
            .filter(|edition| is_later || *edition != USUAL_EDITION)
        {
            match self.build(text, edition, fetched) {
                Err(BuildError::Compile(_)) => {}
                built => {
                    return built.map(|_| (edition != USUAL_EDITION).then_some((&**edition, log)));
                }
            }
        }
        Err(BuildError::Compile(log))
    }

    fn build(&self, text: &[u8], edition: &str, fetched: &Table) -> BuildResult {
        if fetched.is_empty() {
            let mut language = self.alone.language.clone();
            take_options(&mut language.flags, &["--edition"]);
            language.dialects = vec![format!("--edition={edition}")];
            return self.alone.build_as(language, Path::new("bundle.rs"), text);
        }
        let package = [
            ("name", "bundle"),
            ("version", "0.0.0"),
            ("edition", edition),
        ];
        let package = Table::from_iter(package.map(|(key, value)| (key.to_owned(), value.into())));
        let tables = [
            ("package", package),
            ("dependencies", fetched.clone()),
            ("workspace", Table::new()),
        ];
        let manifest = Table::from_iter(tables.map(|(key, table)| (key.to_owned(), table.into())));
        self.alone.build_package(&manifest, &self.lock_file, text)
    }
}
