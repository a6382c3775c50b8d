//! `grader stress`: looks for an input on which a solution fails, then shrinks it and shows it.

use std::path::PathBuf;

use clap::Args;

use super::shrink::{ProgramFlags, absolute, no_validator_warning};
use crate::author::new_case::{self, CaseName};
use crate::author::{Stress, StressResult, Toolset, shrink};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::rerun;
use crate::cli::session::with_toolset;
use crate::load::HelperChoice;
use crate::model::{Counterexample, Diagnostic, Status, Time, Verdict, text};
use crate::report::{Progress, counterexample};

const DEFAULT_BUDGET: Time = Time::from_millis(60_000);

#[derive(Args)]
#[group(id = "stress")]
pub struct Flags {
    /// A program that prints a random input
    ///
    /// Its first argument is a seed, and it should print the same input for the same seed.
    #[arg(long, value_name = "PATH")]
    generator: Option<PathBuf>,
    /// More arguments for the generator, after the seed
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    generator_args: Option<String>,
    #[command(flatten)]
    programs: ProgramFlags,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop looking after this long [default: 60s, unless --runs is given]
    ///
    /// Shrinking then gets the same time again, or 60s if this flag is not given.
    #[arg(long, value_name = "TIME")]
    time_budget: Option<Time>,
    /// The first seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Save the input and its answer in this folder, as a new case
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// If nothing fails, show the input that took the longest
    ///
    /// With --save, that input is saved. An input that gets TLE is not shrunk.
    #[arg(long)]
    slowest: bool,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn stress(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let overrides = context.overrides(&flags.work.settings)?;
    let default_budget = flags.runs.is_none().then_some(DEFAULT_BUDGET);
    let stress = Stress {
        first_seed: flags.seed,
        runs: flags.runs,
        budget: flags.time_budget.or(default_budget),
        arguments: shlex::split(flags.generator_args.as_deref().unwrap_or_default())
            .ok_or_else(|| Diagnostic::new("--generator-args has a quote that is never closed"))?,
    };
    let programs = flags.programs.resolve(context)?;
    let generator = flags.generator.as_ref().map(|path| absolute(context, path));
    let save_folder = flags.save.as_ref().map(|folder| context.here.join(folder));
    let mut request = programs.request(context, &overrides);
    request.generator = HelperChoice::from_flag(generator.as_deref());
    request.saves_in = save_folder.as_deref();
    with_toolset(context, &flags.work, request, |toolset, progress| {
        toolset.generator().and(toolset.lacks_answers())?;
        if let Some(log) = toolset.compile_error() {
            progress.clear();
            let text = counterexample::compile_error(&toolset.problem.solutions[0].name, log);
            return context.console.print(&text).map(|()| Status::Failed);
        }
        print_result(context, flags, toolset, progress, stress.run(toolset))
    })
}

/// Shrinks and shows the failing input, if there is one, and prints a summary.
fn print_result(
    context: &Context,
    flags: &Flags,
    toolset: &Toolset,
    progress: &Progress,
    result: StressResult,
) -> Result<Status, Diagnostic> {
    let mut warnings = Vec::from_iter(result.generator_warning());
    let repeats = result
        .repeats()
        .map(|repeats| format!(", but only {repeats}"));
    let can_replay = result.seed_fault.is_none();
    let (cases, rate) = (
        text::count(result.runs as usize, "case"),
        result.runs_per_second(),
    );
    let tried = format!("{cases} in {}, {rate:.0} a second", result.elapsed);
    let (summary, status) = if let Some((seed, found)) = result.failure {
        let mut found = found?;
        let before = found.tokens();
        // A user who wants the slowest input does not want it made faster.
        if !(flags.slowest && found.result.verdict == Verdict::Time) {
            found = shrink::minimise(toolset, found, flags.time_budget.unwrap_or(DEFAULT_BUDGET))?;
            warnings.extend(no_validator_warning(toolset));
        }
        let mut size = text::count(found.tokens(), "token");
        if found.tokens() < before {
            size = format!("shrunk from {before} to {size}");
        }
        progress.clear();
        show_input(context, flags, toolset, seed, can_replay, &size, &found)?;
        (format!("\nFAILED  after {tried}\n"), Status::Failed)
    } else {
        progress.clear();
        if flags.slowest
            && let Some((seed, found)) = result.slowest
        {
            let detail = format!("the slowest, at {}", found.result.usage.time());
            show_input(context, flags, toolset, seed, can_replay, &detail, &found)?;
        }
        let mut summary = format!("No failure in {tried}{}\n", repeats.unwrap_or_default());
        if toolset.lacks_answers()? {
            summary += "There is no reference, so a wrong answer could have gone unnoticed\n";
        }
        (summary, Status::Passed)
    };
    context.console.print(&summary)?;
    context.console.print_diagnostics(&warnings, &[]);
    Ok(status)
}

/// Prints the input of `seed`, and saves it under `--save`. It is printed even if saving fails.
fn show_input(
    context: &Context,
    flags: &Flags,
    toolset: &Toolset,
    seed: u64,
    can_replay: bool,
    detail: &str,
    found: &Counterexample,
) -> Result<(), Diagnostic> {
    let saved = flags.save.as_ref().map(|folder| {
        let has_failed = found.result.verdict.is_failure();
        let kind = if has_failed { "stress" } else { "slowest" };
        let name = CaseName::BasedOn(format!("{kind}-{seed}"));
        let (folder, answer) = (context.here.join(folder), found.answer.as_deref());
        new_case::save(toolset, &folder, &name, &found.input, answer)
    });
    let (console, title) = (context.console, format!("seed {seed}, {detail}"));
    let mut facts = Vec::from_iter(can_replay.then(|| ("replay", rerun::replay(context, seed))));
    if let Some(Ok(paths)) = &saved {
        facts.push(("saved", console.path(&paths[0])));
    }
    console.print(&counterexample::render(&title, found, &facts, console))?;
    saved.transpose().map(drop)
}
