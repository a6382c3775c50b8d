//! `grader shrink`: makes a failing input small. Also holds the flags that it shares with `grader
//! stress`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author::shrink;
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::session::with_toolset;
use crate::load::{self, HelperChoice, Overrides, ToolsetRequest};
use crate::model::{Diagnostic, Status, Time, text};
use crate::report::counterexample;

#[derive(Args)]
#[group(id = "shrink")]
pub struct Flags {
    #[command(flatten)]
    programs: ProgramFlags,
    /// A file with an input on which the solution fails
    input: PathBuf,
    /// Stop after this long, and print the smallest input found
    #[arg(long, value_name = "TIME", default_value = "60s")]
    time_budget: Time,
    #[command(flatten)]
    work: WorkFlags,
}

#[derive(Args)]
pub struct ProgramFlags {
    /// A source file, a folder of sources, a crate, an executable, or a problem of the project
    solution: PathBuf,
    /// Use the programs and limits of this problem of the project
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// A folder or zip of cases, or a package
    ///
    /// Its inputs show what an input looks like. A package also brings its reference, validators,
    /// checker and limits.
    #[arg(short, long, value_name = "PATH")]
    data: Option<PathBuf>,
    /// A correct solution, which makes the answers
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// A program that checks whether an input is valid
    ///
    /// It reads the input on stdin, and exits with 0 or 42 if the input is valid. This flag may
    /// be repeated, and then every validator must accept the input.
    #[arg(long, value_name = "PATH")]
    validator: Vec<PathBuf>,
    /// The format of a valid input
    ///
    /// It is a file, or text such as 'n:1..10 / a:1..100*n'. It replaces the problem's format.txt.
    #[arg(long, value_name = "FILE|TEXT")]
    format: Option<PathBuf>,
}

impl ProgramFlags {
    /// The same flags, with absolute paths, and with a problem's solution in place of its name.
    pub fn resolve(&self, context: &Context) -> Result<Self, Diagnostic> {
        let resolve = |path: &Path| absolute(context, path);
        let solution = load::find_solution(&context.here, &self.solution)?;
        Ok(Self {
            solution: solution.path,
            problem: self.problem.clone().or(solution.problem),
            data: (self.data.as_deref())
                .map(|data| context.existing_path("--data", data))
                .transpose()?,
            reference: self.reference.as_deref().map(resolve),
            validator: self.validator.iter().map(|path| resolve(path)).collect(),
            format: self.format.clone(),
        })
    }

    /// Asks for the programs that these flags name. Call this on the result of `resolve`.
    pub fn request<'a>(
        &'a self,
        context: &'a Context,
        overrides: &'a Overrides,
    ) -> ToolsetRequest<'a> {
        ToolsetRequest {
            solution: Some(&self.solution),
            reference: HelperChoice::from_flag(self.reference.as_deref()),
            validators: &self.validator,
            format: self.format.as_deref(),
            wants_inputs: true,
            data: self.data.as_deref(),
            ..context.request(overrides, self.problem.as_deref())
        }
    }
}

/// `path` as seen from the current folder, without any `.` or trailing slash.
pub fn absolute(context: &Context, path: &Path) -> PathBuf {
    context.here.join(path).components().collect()
}

pub fn shrink(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, programs) = (context.console, flags.programs.resolve(context)?);
    let overrides = context.overrides(&flags.work.settings)?;
    let path = context.here.join(&flags.input);
    let input = fs::read(&path).map_err(|cause| Diagnostic::unreadable(&path, &cause))?;
    let mut request = programs.request(context, &overrides);
    request.input = Some(&path);
    with_toolset(context, &flags.work, request, |toolset, progress| {
        let (name, budget) = (console.path(&path), flags.time_budget);
        let shrunk = shrink::from_file(toolset, &path, &name, &input, budget)?;
        let (before, small) = (shrunk.before, &shrunk.found);
        progress.clear();
        console.print_data(&small.input)?;
        let (after, verdict) = (text::count(small.tokens(), "token"), small.result.verdict);
        let message = small.result.message.as_deref().unwrap_or_default();
        let summary = format!("From {before} to {after}. It still gets {verdict}: {message}");
        console.print_status(&summary);
        counterexample::print_dialogue(&small.result, console);
        console.print_status(&shrunk.stop_reason(toolset));
        if let Some(format) = &shrunk.assumed {
            console.print_status("It assumed this format, which --format can correct:");
            for line in format.to_string().lines() {
                console.print_status(&format!("  {line}"));
            }
        }
        console.print_diagnostics(shrunk.validity_warning(toolset).as_slice(), &[]);
        Ok(Status::Passed)
    })
}
