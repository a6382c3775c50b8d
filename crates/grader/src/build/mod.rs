//! From a source to a `Program`. Knows nothing of cases.

mod builder;
mod cargo;
mod command;
mod compile;
mod entry;
mod freshness;
mod gather;
mod imports;
mod java;
mod launch;
mod refusal;
mod stage;
mod template;
pub mod toolchain;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use self::builder::Builder;
pub use self::entry::is_library;
pub use self::stage::is_ignored;
use crate::exec::{HiddenPaths, interrupt};
use crate::model::{Diagnostic, Languages, Program, SandboxStatus, Source, Time, Trust};
use crate::support::cache::Cache;
use crate::support::parallel;

/// For one call of Cargo on the project's workspace, which may fetch and build many crates.
const WORKSPACE_LIMIT: Time = Time::from_millis(600_000);

pub type Built = Result<Program, BuildError>;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault; this is what the compiler said.
    Compile(String),
    /// The tools are at fault; `log` is what they said.
    JudgeFailure {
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
        Self::JudgeFailure { error, log: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solution,
    /// A program on the judge's side.
    Helper,
}

pub struct Options<'a> {
    pub languages: &'a Languages,
    pub hidden_paths: &'a HiddenPaths,
    pub cache: &'a Cache,
    /// Compilers run under these too.
    pub sandbox_status: SandboxStatus,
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
            Role::Helper => Trust::Own,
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
            .flat_map(|program| program.origins.iter().chain(&program.extra_reads))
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

    let build = |&(role, source): &(Role, &Source), runner: &mut _| {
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
            Source::Code(code) => builder.build(code, sanitize, options.trust_of(role), runner),
        };
        if let (Ok(program), Role::Solution) = (&mut program, role) {
            program.trust = options.trust;
            program.extra_reads.extend_from_slice(options.allow_read);
            program
                .grants
                .extend(options.hidden_paths.grant(options.allow_read.to_vec()));
        }
        ((role, source.clone()), program)
    };
    let compiled = wanted
        .iter()
        .filter(|(_, source)| matches!(source, Source::Code(_)));
    let threads = options.jobs.min(compiled.count());
    let built = parallel::map(&Vec::from_iter(wanted), threads, || None, build);
    Programs(built.into_iter().collect())
}
