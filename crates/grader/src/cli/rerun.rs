//! Makes the command that grades one case again, under this run's settings.

use std::env;

use super::Context;
use super::args::RunFlags;
use crate::model::{RunnerKind, SandboxMode, Size, Time, text};
use crate::report::Rerun;

pub fn command(context: &Context, flags: &RunFlags) -> Rerun {
    let mut before = program();
    if context.here != context.console.here {
        before.extend([
            "-C".to_owned(),
            text::relative(&context.here, &context.console.here),
        ]);
    }
    before.push("run".to_owned());

    let settings = flags.settings.settings();
    let portable = flags.runner.kind() == RunnerKind::Portable && cfg!(target_os = "linux");
    let valued = [
        ("--time-limit", settings.time_limit.map(seconds)),
        ("--wall-limit", settings.wall_limit.map(seconds)),
        ("--memory-limit", settings.memory_limit.map(bytes)),
        ("--output-limit", settings.output_limit.map(bytes)),
        (
            "--compare",
            settings.compare.map(|mode| mode.name().to_owned()),
        ),
        (
            "--tolerance",
            settings.tolerance.map(|tolerance| tolerance.to_string()),
        ),
        ("--runner", portable.then(|| "portable".to_owned())),
        (
            "--sandbox",
            match flags.runner.sandbox() {
                SandboxMode::Auto => None,
                SandboxMode::Strict => Some("strict".to_owned()),
                SandboxMode::Off => Some("off".to_owned()),
            },
        ),
    ];
    let valued = valued
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    let switches = [
        ("--ignore-case", settings.ignore_case),
        ("--raw", settings.raw),
    ];
    let switches = switches
        .into_iter()
        .filter_map(|(flag, on)| on.map(|_| flag.to_owned()));
    Rerun {
        before,
        after: valued.flatten().chain(switches).collect(),
    }
}

/// How the user started us: `cargo run` names this package in the environment.
fn program() -> Vec<String> {
    if env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME")) {
        return ["cargo", "run", "-p", "grader", "--"]
            .map(str::to_owned)
            .into();
    }
    vec![
        env::args_os()
            .next()
            .map_or("grader".to_owned(), |name| text::name(&name)),
    ]
}

fn seconds(time: Time) -> String {
    format!("{}s", time.0.as_secs_f64())
}

fn bytes(size: Size) -> String {
    match size.0.trailing_zeros() {
        20.. => format!("{}MiB", size.0 >> 20),
        10.. => format!("{}KiB", size.0 >> 10),
        _ => format!("{}B", size.0),
    }
}
