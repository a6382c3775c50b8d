//! From a source to a `Program`. Knows nothing of cases.

mod cache;
mod cargo;
mod code;
mod command;
mod compile;
mod entry;
mod freshness;
mod gather;
mod identity;
mod imports;
mod java;
mod launch;
mod refusal;
mod stage;
mod template;
pub mod toolchain;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;

pub use self::cache::Cache;
pub use self::code::Builder;
pub use self::entry::is_library;
pub use self::identity::{hash, stamp};
pub use self::stage::is_no_part;
use crate::exec::{Private, interrupt};
use crate::model::{Conditions, Diagnostic, Languages, Program, Source, Time, Trust};

/// For one call of Cargo on the project's workspace, which may fetch and build many crates.
const WORKSPACE_LIMIT: Time = Time::from_millis(600_000);

pub type Built = Result<Program, BuildError>;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault; this is what the compiler said.
    Compile(String),
    /// The tools are at fault; `log` is what they said.
    Tool {
        error: Diagnostic,
        log: Option<String>,
    },
    Interrupted,
}

/// A compile error in our own words.
fn fault(words: &str) -> BuildError {
    BuildError::Compile(format!("error: {words}\n"))
}

impl From<Diagnostic> for BuildError {
    fn from(error: Diagnostic) -> Self {
        Self::Tool { error, log: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solution,
    /// A program on the judge's side.
    Tool,
}

pub struct Options<'a> {
    pub languages: &'a Languages,
    pub private: &'a Private,
    pub cache: &'a Cache,
    /// Compilers run under these too.
    pub conditions: Conditions,
    pub limit: Option<Time>,
    pub jobs: usize,
    /// These three are for solutions only.
    pub trust: Trust,
    pub sanitize: bool,
    pub allow_read: &'a [PathBuf],
}

impl Options<'_> {
    fn trust_of(&self, role: Role) -> Trust {
        match role {
            Role::Solution => self.trust,
            Role::Tool => Trust::Own,
        }
    }
}

pub struct Programs(BTreeMap<(Role, Source), Built>);

impl Programs {
    /// The user's files that went into them, or that they read.
    pub fn origins(&self) -> impl Iterator<Item = &PathBuf> {
        self.0
            .values()
            .flatten()
            .flat_map(|program| program.origins.iter().chain(&program.lent))
    }

    /// `source` must be one of those that were built.
    pub fn get(&self, role: Role, source: &Source) -> &Built {
        &self.0[&(role, source.clone())]
    }
}

/// Builds each distinct source once.
pub fn build_all<'a>(
    sources: impl IntoIterator<Item = (Role, &'a Source)>,
    builder: &Builder,
) -> Programs {
    let options = &builder.options;
    let wanted: BTreeSet<(Role, &Source)> = sources.into_iter().collect();
    let is_sanitized = |role: Role| options.sanitize && role == Role::Solution;
    let crates = [false, true].map(|sanitize| {
        let folders = wanted.iter().filter_map(|&(role, source)| match source {
            Source::Crate(folder) if is_sanitized(role) == sanitize => Some(folder.as_path()),
            _ => None,
        });
        let folders: Vec<&Path> = BTreeSet::from_iter(folders).into_iter().collect();
        cargo::build(&folders, options.limit.unwrap_or(WORKSPACE_LIMIT), sanitize)
    });

    let pending = Mutex::new(wanted.iter().copied());
    let built = Mutex::new(BTreeMap::new());
    let next = || {
        pending
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .next()
    };
    let work = || {
        let mut runner = None;
        while let Some((role, source)) = next() {
            let sanitize = is_sanitized(role);
            let mut program = match source {
                Source::Crate(folder) => crates[usize::from(sanitize)][folder.as_path()].clone(),
                Source::Executable(path) => Ok(Program::executable(path.clone())),
                Source::Invalid(_, why) => Err(fault(why)),
                Source::Refused { path, why, fix } => {
                    Err(Diagnostic::new(why).path(path).help(*fix).into())
                }
                _ if interrupt::received().is_some() => Err(BuildError::Interrupted),
                Source::Command(words) => command::program(words, options),
                Source::Code(code) => {
                    builder.build(code, sanitize, options.trust_of(role), &mut runner)
                }
            };
            if let (Ok(program), Role::Solution) = (&mut program, role) {
                program.trust = options.trust;
                program.lent.extend_from_slice(options.allow_read);
                program
                    .grants
                    .extend(options.private.grant(options.allow_read.to_vec()));
            }
            let mut built = built.lock().unwrap_or_else(PoisonError::into_inner);
            built.insert((role, source.clone()), program);
        }
    };
    let compiled = wanted
        .iter()
        .filter(|(_, source)| matches!(source, Source::Code(_)));
    thread::scope(|scope| {
        for _ in 1..options.jobs.min(compiled.count()) {
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    Programs(built.into_inner().unwrap_or_else(PoisonError::into_inner))
}
