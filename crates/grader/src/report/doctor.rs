//! What `grader doctor` prints: what the runner and the sandbox can do on this machine, and how
//! to get what is missing.

use colored::Colorize;

use super::{Console, layout};
use crate::model::{Layer, RunnerKind, SandboxMode, SandboxStatus, Trust};

const NATIVE_RUNNER: &str = "enforces the CPU, wall-clock, memory and output limits";
const PORTABLE_RUNNER: &str =
    "enforces the CPU, wall-clock, memory and output limits, and has no sandbox";

/// What a solution can do when a layer is missing, and how to get that layer.
fn risk_and_fix(layer: Layer) -> (&'static str, &'static str) {
    match layer {
        Layer::Landlock => (
            "A solution can read and change your files, answers included.",
            "Use Linux 5.13 or later, with `landlock` in the `lsm=` boot parameter if that is set. In a container, use a seccomp profile that allows it, as Docker's does from version 23.",
        ),
        Layer::Seccomp => (
            "A solution can change the modes of files and reach local sockets.",
            "Use a kernel built with CONFIG_SECCOMP_FILTER, on x86-64, ARM64 or RISC-V.",
        ),
        Layer::Namespaces => (
            "A solution can outlive a supervisor that is itself killed.",
            "Allow unprivileged user namespaces. On Ubuntu 24.04: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or an AppArmor profile for grader with `userns,`. In Docker: `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
        ),
    }
}

/// A one-line warning, if the sandbox is weaker than the user asked for.
pub fn sandbox_warning(status: &SandboxStatus, trust: Trust) -> Option<String> {
    if status.runner == RunnerKind::Portable && status.sandbox != SandboxMode::Off {
        let risk = match trust {
            Trust::Own => "",
            Trust::Untrusted => {
                ", so these solutions can read the answers, and read and change your files"
            }
        };
        return Some(format!("the portable runner has no sandbox{risk}"));
    }
    let missing = Layer::ALL.into_iter().filter(|&layer| !status.has(layer));
    let missing = Vec::from_iter(missing.map(Layer::name)).join(" and ");
    if status.sandbox == SandboxMode::Off || missing.is_empty() {
        return None;
    }
    let mut warning = format!("the sandbox lacks {missing}");
    if !status.has(Layer::Landlock) {
        warning += ", so solutions can read the answers";
    }
    Some(warning + "; `grader doctor` has the fix")
}

/// Each of `toolchains` is a language with its version, or else with how to install it.
pub fn render<'a>(
    status: &SandboxStatus,
    facts: &[(&str, String)],
    toolchains: impl Iterator<Item = (&'a str, Result<String, &'a str>)>,
    console: &Console,
) -> String {
    let line = |name: &str, value: &str| {
        layout::wrap_after(format!("  {name:<11} "), value, 14, console.width)
    };

    let mut text = format!("{}\n", "Runner".bold());
    text += &match status.runner {
        RunnerKind::Native => line("native", NATIVE_RUNNER),
        RunnerKind::Portable => line("portable", PORTABLE_RUNNER),
    };
    text.extend(facts.iter().map(|(name, value)| line(name, value)));

    text += &format!("\n{}\n", "Sandbox".bold());
    for layer in Layer::ALL {
        let (name, (risk, fix)) = (layer.name(), risk_and_fix(layer));
        text += &match status.gaps.iter().find(|gap| gap.layer == layer) {
            Some(gap) => {
                line(name, &format!("missing: {}", gap.reason)) + &line("", risk) + &line("", fix)
            }
            None if status.has(layer) => line(name, "in force"),
            None if status.runner == RunnerKind::Portable => {
                line(name, "missing: it needs the native runner, on Linux")
            }
            None => line(name, "off"),
        };
    }

    text += &format!("\n{}\n", "Toolchains".bold());
    for (language, version) in toolchains {
        let value = version.unwrap_or_else(|install| format!("not found: {install}"));
        text += &line(language, &value);
    }
    text
}
