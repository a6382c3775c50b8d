//! How solutions are run: by which runner, and in how much of the sandbox.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxStatus {
    pub runner: RunnerKind,
    pub sandbox: SandboxMode,
    /// The layers that were asked for and could not be had.
    pub gaps: Vec<MissingLayer>,
}

impl SandboxStatus {
    pub fn has(&self, layer: Layer) -> bool {
        self.runner == RunnerKind::Native
            && self.sandbox != SandboxMode::Off
            && self.gaps.iter().all(|gap| gap.layer != layer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunnerKind {
    /// Linux: every limit, and the sandbox.
    Native,
    /// Any system: the wall-clock and output limits only.
    Portable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SandboxMode {
    Auto,
    Strict,
    Off,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    Landlock,
    Seccomp,
    Namespaces,
}

impl Layer {
    pub const ALL: [Self; 3] = [Self::Landlock, Self::Seccomp, Self::Namespaces];

    pub fn name(self) -> &'static str {
        match self {
            Self::Landlock => "Landlock",
            Self::Seccomp => "seccomp",
            Self::Namespaces => "namespaces",
        }
    }
}

/// A layer that the system does not give, and what it answered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MissingLayer {
    pub layer: Layer,
    pub reason: String,
}
