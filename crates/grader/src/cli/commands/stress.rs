//! `grader stress`: looks for an input on which a solution fails, then shrinks it and shows it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;

use super::shrink::{ProgramFlags, absolute};
use crate::author::new_case::{self, CaseName};
use crate::author::shrink::{Origin, Stop};
use crate::author::{Recipe, Stress, StressResult, Toolset, shrink};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::rerun;
use crate::cli::session::with_toolset;
use crate::exec::interrupt;
use crate::format::Format;
use crate::load::HelperChoice;
use crate::model::{Counterexample, Diagnostic, Status, Time, Verdict, text};
use crate::report::{Progress, counterexample};

const DEFAULT_BUDGET: Time = Time::from_millis(60_000);
const MIN_INFERENCE_TIME: Duration = Duration::from_secs(3);
const MAX_INFERENCE_TIME: Duration = Duration::from_secs(10);
const ONLY_ASSUMED: &str = "note: the inputs kept close to the samples; to search further, pass the statement's ranges and rules to --format";

#[derive(Args)]
#[group(id = "stress")]
pub struct Flags {
    /// A program that prints a random input
    ///
    /// Its first argument is a seed, and it should print the same input for the same seed. With no
    /// generator, inputs are made from --format, or from the format that the samples show.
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
        shows_slowest: flags.slowest,
    };
    let programs = flags.programs.resolve(context)?;
    let generator = flags.generator.as_ref().map(|path| absolute(context, path));
    let save_folder = flags.save.as_ref().map(|folder| context.here.join(folder));
    let mut request = programs.request(context, &overrides);
    // A format on the command line takes the place of the problem's own generator.
    if generator.is_some() || request.format.is_none() || flags.generator_args.is_some() {
        request.generator = HelperChoice::from_flag(generator.as_deref());
    }
    request.saves_in = save_folder.as_deref();
    with_toolset(context, &flags.work, request, |toolset, progress| {
        if flags.generator_args.is_some() {
            toolset.generator()?;
        }
        toolset.lacks_answers()?;
        if let Some(log) = toolset.compile_error() {
            progress.clear();
            let text = counterexample::compile_error(&toolset.problem.solutions[0].name, log);
            return context.console.print(&text).map(|()| Status::Failed);
        }
        let search = Search {
            context,
            flags,
            toolset,
            progress,
        };
        if toolset.generator().is_err() {
            return search.with_format(&stress);
        }
        let result = stress.with_generator(toolset);
        result.check_any()?;
        let warnings = result.generator_warnings();
        search.print_result(
            result,
            |_| Origin::Among(stress.examples(toolset)),
            warnings,
        )
    })
}

struct Search<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    toolset: &'a Toolset<'a>,
    progress: &'a Progress<'a>,
}

impl Search<'_> {
    fn with_format(&self, stress: &Stress) -> Result<Status, Diagnostic> {
        let (toolset, console) = (self.toolset, self.context.console);
        let mut sample_warnings = Vec::new();
        let failing_sample = stress.failing_sample(toolset, &mut sample_warnings);
        self.progress.clear();
        console.print_diagnostics(&sample_warnings, &[]);
        if let Some((path, found)) = failing_sample? {
            let title = format!("the sample {}", console.path(path));
            self.show_input(&title, "stress-sample", None, &found)?;
            console.print("\nFAILED  on a sample, so no inputs were generated\n")?;
            return Ok(Status::Failed);
        }
        let mut warnings = Vec::new();
        let recipe = match Format::stated(&toolset.problem.jury)? {
            Some(format) => Recipe::stated(format),
            None => Recipe::inferred(self.infer_format(&mut warnings)?, toolset),
        };
        let result = stress.with_format(toolset, &recipe)?;
        if result.failure.is_none() {
            result.check_enough(recipe.is_inferred())?;
        }
        if recipe.is_inferred() {
            warnings.extend(result.wrong_format_warning());
        } else {
            warnings.extend(result.format_warnings());
        }
        let origin = |seed| Origin::MadeFrom(recipe.format(seed));
        let status = self.print_result(result, origin, warnings)?;
        if status == Status::Passed && recipe.is_inferred() {
            console.print_status(ONLY_ASSUMED);
        }
        Ok(status)
    }

    /// Infers the format from the problem's inputs, and shows it.
    fn infer_format(&self, warnings: &mut Vec<Diagnostic>) -> Result<Format, Diagnostic> {
        let toolset = self.toolset;
        let budget = self.flags.time_budget.unwrap_or(DEFAULT_BUDGET);
        let time = budget.0.clamp(MIN_INFERENCE_TIME, MAX_INFERENCE_TIME);
        let assumed = toolset.assume_format(&[], Instant::now() + time);
        let Some(format) = assumed.formats.into_iter().next() else {
            return Err(no_format(toolset, assumed.inputs));
        };
        self.progress.clear();
        let text = counterexample::assumed_format(&format, assumed.inputs);
        self.context.console.print(&text)?;
        warnings.extend(toolset.unused_generator());
        if !format.is_understood() {
            let message = "the format may lack a count, which would make the inputs malformed";
            let help = "if it does, give the right format with --format";
            warnings.push(Diagnostic::new(message).help(help));
        }
        Ok(format)
    }

    /// Shrinks and shows the failing input, if there is one, and prints a summary.
    fn print_result(
        &self,
        result: StressResult,
        origin: impl FnOnce(u64) -> Origin,
        mut warnings: Vec<Diagnostic>,
    ) -> Result<Status, Diagnostic> {
        let Self {
            context,
            flags,
            toolset,
            progress,
        } = *self;
        let show = |kind, seed: u64, detail: &str, found: &Counterexample| {
            let replay = result.seed_fault.is_none().then_some(seed);
            let (title, name) = (format!("seed {seed}, {detail}"), format!("{kind}-{seed}"));
            self.show_input(&title, &name, replay, found)
        };
        let (cases, rate) = (
            text::count(result.runs as usize, "case"),
            result.runs_per_second(),
        );
        let tried = format!("{cases} in {}, {rate:.0} a second", result.elapsed);
        let skips = result.skips();
        let (mut summary, status) = if let Some((seed, found)) = result.failure {
            let mut found = found?;
            let before = found.tokens();
            // A user who wants the slowest input does not want it made faster.
            if flags.slowest && found.result.verdict == Verdict::Time {
                warnings.extend(self.unshrunk_warning());
            } else {
                let budget = flags.time_budget.unwrap_or(DEFAULT_BUDGET);
                let shrunk = shrink::minimise(toolset, found, origin(seed), budget)?;
                if matches!(
                    shrunk.stop,
                    Stop::OutOfTime | Stop::NoProgress | Stop::NotUnderstood
                ) {
                    let warning = Diagnostic::new("the input may not be as small as it can be");
                    warnings.push(warning.help(shrunk.stop_reason(toolset)));
                }
                warnings.extend(shrunk.validity_warning(toolset));
                found = shrunk.found;
            }
            let mut size = text::count(found.tokens(), "token");
            if found.tokens() < before {
                size = format!("shrunk from {before} to {size}");
            }
            progress.clear();
            show("stress", seed, &size, &found)?;
            (format!("\nFAILED  after {tried}\n"), Status::Failed)
        } else {
            progress.clear();
            if flags.slowest
                && let Some((seed, found)) = &result.slowest
            {
                let detail = format!("the slowest, at {}", found.result.usage.time());
                show("slowest", *seed, &detail, found)?;
                warnings.extend(self.unshrunk_warning());
            }
            (no_failure(toolset, &result, &tried)?, Status::Passed)
        };
        summary.extend(skips.map(|skips| skips + "\n"));
        context.console.print(&summary)?;
        context.console.print_diagnostics(&warnings, &[]);
        Ok(status)
    }

    /// The warning for an input that is shown as it was made. A generator is trusted to print valid
    /// inputs.
    fn unshrunk_warning(&self) -> Option<Diagnostic> {
        if self.toolset.generator().is_ok() {
            return None;
        }
        self.toolset.no_validator_warning()
    }

    /// Prints an input, and saves it as `name` under `--save`. It is printed even if saving fails.
    fn show_input(
        &self,
        title: &str,
        name: &str,
        replayed_seed: Option<u64>,
        found: &Counterexample,
    ) -> Result<(), Diagnostic> {
        let (context, console) = (self.context, self.context.console);
        let saved = self.flags.save.as_ref().map(|folder| {
            let name = CaseName::BasedOn(name.to_owned());
            let (folder, answer) = (context.here.join(folder), found.answer.as_deref());
            new_case::save(self.toolset, &folder, &name, &found.input, answer)
        });
        let replay = replayed_seed.map(|seed| ("replay", rerun::replay(context, seed)));
        let mut facts = Vec::from_iter(replay);
        if let Some(Ok(paths)) = &saved {
            facts.push(("saved", console.path(&paths[0])));
        }
        console.print(&counterexample::render(title, found, &facts, console))?;
        saved.transpose().map(drop)
    }
}

fn no_failure(toolset: &Toolset, result: &StressResult, tried: &str) -> Result<String, Diagnostic> {
    let repeats = result
        .repeats()
        .map(|repeats| format!(", but only {repeats}"));
    let mut summary = format!("No failure in {tried}{}\n", repeats.unwrap_or_default());
    if let unvalidated @ 1.. = result.unvalidated {
        summary += &format!("The validator is slow, so it did not check {unvalidated} of them\n");
    }
    if interrupt::received().is_some() {
        summary += "The search was interrupted\n";
    }
    if result.is_exhausted {
        summary += "The format gave no more new inputs\n";
    }
    if toolset.lacks_answers()? {
        summary += "There is no reference, so a wrong answer could have gone unnoticed\n";
    }
    Ok(summary)
}

/// The error for when there is nothing to make inputs from.
fn no_format(toolset: &Toolset, inputs: usize) -> Diagnostic {
    let help =
        "describe the input with --format, or name a program that prints one with --generator";
    if inputs > 0 {
        return Diagnostic::new("the format of the inputs could not be inferred").help(help);
    }
    let unusable = || Some(toolset.unusable_inputs()?.help(help));
    toolset
        .unused_generator()
        .or_else(unusable)
        .unwrap_or_else(|| {
            Diagnostic::new("there is no generator, and no sample to infer the input's format from")
                .help(format!("give some samples with --data, {help}"))
        })
}
