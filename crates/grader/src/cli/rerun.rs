//! Makes the command that grades one case again, under this run's settings.

use std::env;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::flags::{TestFlags, WorkFlags};
use crate::model::{RunnerKind, SandboxMode, Size, Time, text};
use crate::report::{Rerun, RerunTarget, shell_line};

pub fn command(
    context: &Context,
    flags: &WorkFlags,
    test: Option<&TestFlags>,
    subject: RerunTarget,
) -> Rerun {
    let mut before = program();
    if context.here != context.console.here {
        before.extend([
            "-C".to_owned(),
            text::relative(&context.here, &context.console.here),
        ]);
    }
    before.push(
        if matches!(subject, RerunTarget::CaseId) {
            "run"
        } else {
            "test"
        }
        .to_owned(),
    );

    let overrides = flags.settings.overrides(Path::new(""));
    let (settings, judging) = (overrides.settings, &overrides.judging);
    let spelt = |path: &PathBuf| text::name(path.as_os_str());
    let portable = flags.runner.kind() == RunnerKind::Portable && cfg!(target_os = "linux");
    let valued = [
        (
            "--data",
            test.and_then(|test| test.data.as_ref()).map(spelt),
        ),
        ("--problem", test.and_then(|test| test.problem.clone())),
        ("--language", test.and_then(|test| test.language.clone())),
        ("--checker", overrides.checker.as_ref().map(spelt)),
        ("--interactor", overrides.interactor.as_ref().map(spelt)),
        (
            "--checker-style",
            judging.protocol.map(|protocol| protocol.name().to_owned()),
        ),
        (
            "--checker-points",
            judging.points.map(|points| points.0.to_string()),
        ),
        ("--checker-time-limit", judging.time_limit.map(seconds)),
        ("--passes", judging.passes.map(|most| most.0.to_string())),
        (
            "--input-file",
            judging.input_file.clone().map(|name| name.0),
        ),
        (
            "--output-file",
            judging.output_file.clone().map(|name| name.0),
        ),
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
        (
            "--encoding",
            settings.encoding.map(|encoding| encoding.name().to_owned()),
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
    let folders = judging
        .include_dirs
        .iter()
        .map(|path| ("--include-dir", Some(spelt(path))));
    let readable = flags
        .allow_read
        .iter()
        .map(|path| ("--allow-read", Some(spelt(path))));
    let valued = valued
        .into_iter()
        .chain(folders)
        .chain(readable)
        .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    let switches = [
        ("--ignore-case", settings.ignore_case),
        ("--raw", settings.raw),
        ("--sanitize", flags.sanitize.then_some(true)),
    ];
    let switches = switches
        .into_iter()
        .filter_map(|(flag, on)| on.map(|_| flag.to_owned()));
    Rerun {
        here: context.here.clone(),
        before,
        subject,
        after: valued.flatten().chain(switches).collect(),
    }
}

/// How the user started us: `cargo run` names this package in the environment.
pub fn program() -> Vec<String> {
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

/// This command, for one seed alone.
pub fn replay(_context: &Context, seed: u64) -> String {
    const DROPPED: [&str; 3] = ["--seed", "--runs", "--save"];
    let (mut words, mut given) = (
        program(),
        env::args_os().skip(1).map(|word| text::name(&word)),
    );
    while let Some(word) = given.next() {
        if DROPPED.contains(&word.as_str()) {
            given.next();
        } else if !DROPPED.contains(&word.split('=').next().unwrap_or_default()) {
            words.push(word);
        }
    }
    let at = words
        .iter()
        .rposition(|word| word == "--")
        .filter(|at| *at >= program().len())
        .unwrap_or(words.len());
    words.splice(
        at..at,
        [
            "--seed".to_owned(),
            seed.to_string(),
            "--runs".to_owned(),
            "1".to_owned(),
        ],
    );
    shell_line(words.into_iter())
}
