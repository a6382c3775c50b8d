//! `grader stress`

use std::path::PathBuf;

use clap::Args;

use super::shrink::{HelperFlags, Named, unvalidated};
use crate::author::{Search, Stress, Toolset};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::rerun;
use crate::cli::session::with_toolset;
use crate::load::{HelperChoice, ToolsetRequest};
use crate::model::{Counterexample, Diagnostic, Reading, Status, Time, Verdict, text};
use crate::report::{Progress, counterexample};
use crate::support::{atomic_write, text_file};

const DEFAULT_BUDGET: Time = Time::from_millis(60_000);

#[derive(Args)]
#[group(id = "stress")]
pub struct Flags {
    /// A source file, a folder of sources, a crate or an executable
    solution: PathBuf,
    /// A program that prints an input for the seed in its first argument
    #[arg(long, value_name = "PATH")]
    generator: Option<PathBuf>,
    /// More arguments for it, after the seed
    #[arg(long, value_name = "WORDS", allow_hyphen_values = true)]
    generator_args: Option<String>,
    #[command(flatten)]
    helpers: HelperFlags,
    /// Stop after so many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Stop looking after this long, and shrinking too [default: 60s, unless --runs is given]
    #[arg(long, value_name = "TIME")]
    time_budget: Option<Time>,
    /// The first seed
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    /// Write the input and its answer to this folder, as a new case
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// If nothing fails, keep the input that took the solution longest
    #[arg(long)]
    slowest: bool,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn stress(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let named = Named::new(
        context,
        &flags.solution,
        &flags.generator,
        &flags.helpers,
        &flags.work,
    )?;
    let arguments = shlex::split(flags.generator_args.as_deref().unwrap_or_default());
    let stress = Stress {
        first_seed: flags.seed,
        runs: flags.runs,
        budget: flags
            .time_budget
            .or(flags.runs.is_none().then_some(DEFAULT_BUDGET)),
        arguments: arguments
            .ok_or_else(|| Diagnostic::new("--generator-args has a quote that is never closed"))?,
    };
    let saves_in = flags.save.as_ref().map(|folder| context.here.join(folder));
    let request = ToolsetRequest {
        saves_in: saves_in.as_deref(),
        generator: HelperChoice::from_flag(named.generator.as_deref()),
        ..named.request(context)
    };
    with_toolset(context, &flags.work, request, |toolset, progress| {
        toolset.needs(&["generator", "reference"])?;
        if let Some(log) = toolset.compile_error() {
            progress.clear();
            return context
                .console
                .print(&counterexample::compile_error(
                    &toolset.problem.solutions[0].name,
                    log,
                ))
                .map(|()| Status::Failed);
        }
        conclude(context, flags, toolset, progress, stress.run(toolset))
    })
}

fn conclude(
    context: &Context,
    flags: &Flags,
    toolset: &Toolset,
    progress: &Progress,
    mut search: Search,
) -> Result<Status, Diagnostic> {
    let console = context.console;
    let mut warnings = Vec::from_iter(search.repeats());
    let tried = format!(
        "{} in {}, {:.0} a second",
        text::count(search.runs as usize, "case"),
        search.elapsed,
        search.rate()
    );
    let status = match search.failure.take() {
        Some((seed, found)) => {
            let found = found?;
            let before = found.tokens();
            // Whoever wants the slowest input does not want it made faster.
            let is_shrunk = found.result.verdict != Verdict::Time || !flags.slowest;
            let small = if is_shrunk {
                toolset.shrink(found, flags.time_budget.unwrap_or(DEFAULT_BUDGET))?
            } else {
                found
            };
            let shrunk = if small.tokens() < before {
                format!("shrunk from {before} to ")
            } else {
                String::new()
            };
            warnings.extend(unvalidated(toolset).filter(|_| is_shrunk));
            progress.clear();
            show(
                context,
                flags,
                toolset.problem.suites[0].reading(),
                &format!(
                    "seed {seed}, {shrunk}{}",
                    text::count(small.tokens(), "token")
                ),
                seed,
                &small,
            )?;
            console.print(&format!("\nFAILED  after {tried}\n"))?;
            Status::Failed
        }
        None => {
            progress.clear();
            if let Some((seed, found)) = search.slowest.as_ref().filter(|_| flags.slowest) {
                let usage = found.result.usage;
                show(
                    context,
                    flags,
                    toolset.problem.suites[0].reading(),
                    &format!("seed {seed}, the slowest, at {}", usage.time()),
                    *seed,
                    found,
                )?;
            }
            console.print(&format!("No failure in {tried}\n"))?;
            Status::Passed
        }
    };
    console.print_diagnostics(&warnings, &[]);
    Ok(status)
}

/// It is shown even if it cannot be saved.
fn show(
    context: &Context,
    flags: &Flags,
    reading: Reading,
    title: &str,
    seed: u64,
    found: &Counterexample,
) -> Result<(), Diagnostic> {
    let stem = format!(
        "{}-{seed}",
        if found.result.verdict.is_failure() {
            "stress"
        } else {
            "slowest"
        }
    );
    let names = [stem.clone()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}-{number}")));
    let saved = flags
        .save
        .as_ref()
        .map(|folder| {
            atomic_write::save_case(
                &context.here.join(folder),
                names,
                &text_file::to_save(&found.input, reading),
                found
                    .answer
                    .as_ref()
                    .map(|answer| text_file::to_save(answer, reading))
                    .as_deref(),
            )
        })
        .transpose();
    let mut facts = vec![("replay", rerun::replay(context, seed))];
    facts.extend(
        saved
            .iter()
            .flatten()
            .map(|path| ("saved", context.console.path(path))),
    );
    context.console.print(&counterexample::render(
        title,
        found,
        &facts,
        context.console,
    ))?;
    saved.map(|_| ())
}
