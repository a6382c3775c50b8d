//! Says what the runner and the sandbox can do here, and how to get what is missing.

use colored::Colorize;

use super::{Console, layout};
use crate::model::text::printable;
use crate::model::{Layer, RunnerKind, SandboxMode, SandboxStatus};

/// What a solution can do without a layer, and how to get that layer.
fn loss_and_fix(layer: Layer) -> (&'static str, &'static str) {
    match layer {
        Layer::Landlock => (
            "read and change your files, answers included",
            "Use Linux 5.13 or later, with `landlock` in the `lsm=` boot parameter if that is set. In a container, use a seccomp profile that allows it, as Docker's does from version 23.",
        ),
        Layer::Seccomp => (
            "change the modes of files and reach local sockets",
            "Use a kernel built with CONFIG_SECCOMP_FILTER, on x86-64, ARM64 or RISC-V.",
        ),
        Layer::Namespaces => (
            "outlive a supervisor that is itself killed",
            "Allow unprivileged user namespaces. On Ubuntu 24.04: `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or an AppArmor profile for grader with `userns,`. In Docker: `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.",
        ),
    }
}

/// One line on what is less than was asked for; `None` if nothing is.
pub fn sandbox_warning(sandbox_status: &SandboxStatus) -> Option<String> {
    if sandbox_status.runner == RunnerKind::Portable {
        return Some(
            "the portable runner has no sandbox and cannot measure CPU time or memory; it enforces only the wall-clock and output limits".to_owned(),
        );
    }
    let missing = Layer::ALL
        .into_iter()
        .filter(|&layer| !sandbox_status.has(layer));
    let names: Vec<&str> = missing.map(Layer::name).collect();
    (sandbox_status.sandbox != SandboxMode::Off && !names.is_empty()).then(|| {
        let danger = if sandbox_status.has(Layer::Landlock) {
            ""
        } else {
            ", so solutions can read the answers"
        };
        format!(
            "the sandbox lacks {}{danger}; `grader doctor` has the fix",
            names.join(" and ")
        )
    })
}

/// `toolchains` are languages, each with its version or how to install it.
pub fn render<'a>(
    sandbox_status: &SandboxStatus,
    facts: &[(&str, String)],
    toolchains: impl Iterator<Item = (&'a str, Result<String, &'a str>)>,
    console: &Console,
) -> String {
    let indent = " ".repeat(14);
    let paragraph = |words: &str| layout::wrap(&printable(words), &indent, console.width) + "\n";
    let line = |name: &str, words: &str| format!("  {name:<12}{}", paragraph(words).trim_start());

    let mut text = format!("{}\n", "Runner".bold());
    text += &match sandbox_status.runner {
        RunnerKind::Native => line(
            "native",
            "enforces the CPU, wall-clock, memory and output limits",
        ),
        RunnerKind::Portable => line(
            "portable",
            &sandbox_warning(sandbox_status).unwrap_or_default(),
        ),
    };
    text.extend(facts.iter().map(|(name, value)| line(name, value)));

    text += &format!("\n{}\n", "Sandbox".bold());
    for layer in Layer::ALL {
        let (loss, fix) = loss_and_fix(layer);
        text += &match sandbox_status.gaps.iter().find(|gap| gap.layer == layer) {
            Some(gap) => {
                line(layer.name(), &format!("missing: {}", gap.reason))
                    + &paragraph(&format!("A solution can {loss}."))
                    + &paragraph(fix)
            }
            None if sandbox_status.has(layer) => line(layer.name(), "in force"),
            None if sandbox_status.runner == RunnerKind::Portable => line(
                layer.name(),
                "missing: it needs the native runner, on Linux",
            ),
            None => line(layer.name(), "off"),
        };
    }

    text += &format!("\n{}\n", "Toolchains".bold());
    for (language, found) in toolchains {
        text += &line(
            language,
            &found.unwrap_or_else(|install| format!("not found: {install}")),
        );
    }
    text
}
