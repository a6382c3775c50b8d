//! Which runner runs the solutions, and which layers of the sandbox are in force.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxStatus {
    pub runner: RunnerKind,
    pub sandbox: SandboxMode,
    /// The layers that were asked for, but that the system does not provide.
    pub gaps: Vec<MissingLayer>,
}

impl SandboxStatus {
    /// Whether a build may run the program's own code. With the portable runner, that code is no
    /// more confined when it runs as a solution.
    pub fn allows_code_in_builds(&self) -> bool {
        self.runner == RunnerKind::Portable || self.has(Layer::Landlock)
    }

    pub fn has(&self, layer: Layer) -> bool {
        self.runner == RunnerKind::Native
            && self.sandbox != SandboxMode::Off
            && self.gaps.iter().all(|gap| gap.layer != layer)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunnerKind {
    /// Needs Linux. It enforces every limit, and has the sandbox.
    Native,
    /// Works on any system. It has no sandbox.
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

/// A layer of the sandbox that the system does not provide, and the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MissingLayer {
    pub layer: Layer,
    pub reason: String,
}
