//! `grader shrink`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author::Toolset;
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::session::with_toolset;
use crate::load::{HelperChoice, Overrides, ToolsetRequest};
use crate::model::{Diagnostic, Status, Time, text};

#[derive(Args)]
#[group(id = "shrink")]
pub struct Flags {
    /// A source file, a folder of sources, a crate or an executable
    solution: PathBuf,
    /// A file on which it fails
    input: PathBuf,
    #[command(flatten)]
    helpers: HelperFlags,
    /// Give the best so far after this long
    #[arg(long, value_name = "TIME", default_value = "60s")]
    time_budget: Time,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(Args)]
pub struct HelperFlags {
    /// The problem of the project whose tools and limits to use
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// A solution that is right
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// A program that reads an input, and exits with 0 if it is valid
    #[arg(long, value_name = "PATH")]
    validator: Option<PathBuf>,
}

/// The whole paths of what the flags name.
pub struct Named {
    solution: PathBuf,
    pub generator: Option<PathBuf>,
    reference: Option<PathBuf>,
    validator: Option<PathBuf>,
    problem: Option<String>,
    overrides: Overrides,
}

impl Named {
    pub fn new(
        context: &Context,
        solution: &Path,
        generator: &Option<PathBuf>,
        flags: &HelperFlags,
        work: &WorkFlags,
    ) -> Result<Self, Diagnostic> {
        let whole = |path: &Path| context.here.join(path).components().collect();
        Ok(Self {
            solution: whole(solution),
            generator: generator.as_deref().map(whole),
            reference: flags.reference.as_deref().map(whole),
            validator: flags.validator.as_deref().map(whole),
            problem: flags.problem.clone(),
            overrides: context.overrides(&work.settings)?,
        })
    }

    pub fn request<'a>(&'a self, context: &'a Context) -> ToolsetRequest<'a> {
        ToolsetRequest {
            solution: Some(&self.solution),
            reference: HelperChoice::from_flag(self.reference.as_deref()),
            validator: HelperChoice::from_flag(self.validator.as_deref()),
            ..context.request(&self.overrides, self.problem.as_deref())
        }
    }
}

pub fn shrink(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let console = context.console;
    let named = Named::new(context, &flags.solution, &None, &flags.helpers, &flags.work)?;
    let path = context.here.join(&flags.input);
    let input = fs::read(&path).map_err(|cause| Diagnostic::unreadable(&path, &cause))?;
    with_toolset(
        context,
        &flags.work,
        ToolsetRequest {
            input: Some(&path),
            ..named.request(context)
        },
        |toolset, progress| {
            let found = toolset.alone(|round| {
                let input = round.cleaned(input);
                round.set(&console.path(&path), &input)?;
                round.validate(None)?;
                round.judge(input)
            })?;
            if !found.result.verdict.is_failure() {
                return Err(Diagnostic::new("the solution does not fail on this input")
                    .path(&path)
                    .help("`grader stress` looks for one on which it does"));
            }
            let before = found.tokens();
            let small = toolset.shrink(found, flags.time_budget)?;
            progress.clear();
            console.print_data(&small.input)?;
            let (result, tokens) = (&small.result, text::count(small.tokens(), "token"));
            console.print_status(&format!(
                "From {before} to {tokens}. It still gets {}: {}",
                result.verdict,
                result.message.as_deref().unwrap_or_default()
            ));
            console.print_diagnostics(unvalidated(toolset).as_slice(), &[]);
            Ok(Status::Passed)
        },
    )
}

pub fn unvalidated(toolset: &Toolset) -> Option<Diagnostic> {
    toolset.problem.jury.validators.is_empty().then(|| {
        Diagnostic::new("validity was not checked, since there is no validator")
            .help("with --validator, the input is sure to be valid, and often smaller")
    })
}
