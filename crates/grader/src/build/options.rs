//! The settings that all the builds of a run share.

use std::path::PathBuf;

use crate::exec::HiddenPaths;
use crate::model::{Languages, Layer, Macros, ProgressSink, SandboxStatus, Time, Trust};
use crate::support::cache::Cache;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solution,
    /// A program on the judge's side, such as a checker or a generator.
    Helper,
}

#[derive(Clone)]
pub struct Options<'a> {
    pub languages: &'a Languages,
    pub hidden_paths: &'a HiddenPaths,
    pub cache: &'a Cache,
    /// Compilers get the same protections as solutions.
    pub sandbox_status: SandboxStatus,
    /// The value of `--build-limit`.
    pub limit: Option<Time>,
    pub jobs: usize,
    pub progress: &'a dyn ProgressSink,
    /// `trust`, `sanitize`, `debug`, `macros` and `allow_read` apply only to solutions.
    pub trust: Trust,
    pub sanitize: bool,
    pub debug: bool,
    pub macros: &'a Macros,
    pub allow_read: &'a [PathBuf],
}

impl Options<'_> {
    /// Whether a compiler can read only the files that it is given.
    pub(super) fn is_confined(&self) -> bool {
        self.sandbox_status.has(Layer::Landlock)
    }

    pub(super) fn trust_of(&self, role: Role) -> Trust {
        match role {
            Role::Solution => self.trust,
            Role::Helper => Trust::Own,
        }
    }

    pub(super) fn sanitizes(&self, role: Role) -> bool {
        self.sanitize && role == Role::Solution
    }

    pub(super) fn debugs(&self, role: Role) -> bool {
        self.debug && role == Role::Solution
    }

    pub(super) fn macros_of(&self, role: Role) -> Macros {
        match role {
            Role::Solution => self.macros.clone(),
            Role::Helper => Macros::default(),
        }
    }
}
