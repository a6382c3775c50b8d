//! `grader format`: prints the format that some inputs seem to have.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Args;

use super::shrink::absolute;
use crate::author::{Toolset, read_given};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::session::with_toolset;
use crate::format::Format;
use crate::load::{self, HelperChoice};
use crate::model::{Diagnostic, Size, Status, Time, text};

/// The inputs are held in memory together, at about twenty times their size.
const MAX_TOTAL: Size = Size(32 << 20);
const TIME_BUDGET: Time = Time::from_millis(300_000);

#[derive(Args)]
#[group(id = "format")]
pub struct Flags {
    /// Inputs of one problem, or folders or a package that hold them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A correct solution. How it reads an input shows which numbers are counts
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    work: WorkFlags,
}

pub fn format(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, overrides) = (context.console, context.overrides(&flags.work.settings)?);
    let (paths, mut warnings) = input_files(context, &flags.inputs)?;
    let reference = flags.reference.as_ref().map(|path| absolute(context, path));
    let mut request = context.request(&overrides, None);
    request.input = paths.first().map(PathBuf::as_path);
    request.reference = reference.as_deref().map_or(HelperChoice::Unused, |path| {
        HelperChoice::from_flag(Some(path))
    });
    with_toolset(context, &flags.work, request, |toolset, progress| {
        let read = |path: &PathBuf| read_text(context, toolset, path);
        let inputs: Vec<String> = paths.iter().map(read).collect::<Result<_, _>>()?;
        let assumed = toolset.infer_format(inputs.clone(), TIME_BUDGET.deadline());
        progress.clear();
        let Some(format) = assumed.formats.first() else {
            return Err(Diagnostic::new("no format was found in time").help("give fewer inputs"));
        };
        console.print_data(format!("{}\n", format.to_string().trim_end()).as_bytes())?;
        for (path, input) in paths.iter().zip(&inputs) {
            if let Err(violation) = format.validate(input) {
                let message =
                    format!("this input is unlike the others, and was left out: {violation}");
                warnings.push(Diagnostic::new(message).path(path));
            }
        }
        warnings.extend(doubt(format));
        console.print_diagnostics(&warnings, &[]);
        Ok(Status::Passed)
    })
}

/// The files to read, largest first. A warning says if some had to be left out.
fn input_files(
    context: &Context,
    given: &[PathBuf],
) -> Result<(Vec<PathBuf>, Vec<Diagnostic>), Diagnostic> {
    let mut sized = Vec::new();
    for path in given.iter().map(|path| absolute(context, path)) {
        let files = if path.is_dir() {
            load::inputs_under(&path)
        } else {
            vec![path.clone()]
        };
        if files.is_empty() {
            let error = Diagnostic::new("there are no inputs here").path(path);
            return Err(error.help("name the files themselves, or give them names such as 1.in"));
        }
        for file in files {
            let metadata =
                fs::metadata(&file).map_err(|cause| Diagnostic::unreadable(&file, &cause))?;
            sized.push((metadata.len(), file));
        }
    }
    sized.sort();
    let (all, mut total) = (sized.len(), 0);
    sized.retain(|(size, _)| {
        total += size;
        total <= MAX_TOTAL.0
    });
    let help = format!("at most {MAX_TOTAL} of inputs are read");
    if sized.is_empty() {
        return Err(Diagnostic::new("the inputs are too large").help(help));
    }
    let warning = (sized.len() < all).then(|| {
        let left_out = text::count(all - sized.len(), "large input");
        Diagnostic::new(format!(
            "{left_out} did not fit, so the upper bounds may be too low"
        ))
        .help(help)
    });
    Ok((
        sized.into_iter().rev().map(|(_, path)| path).collect(),
        Vec::from_iter(warning),
    ))
}

fn read_text(context: &Context, toolset: &Toolset, path: &Path) -> Result<String, Diagnostic> {
    let file = fs::read(path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
    let reading = toolset.problem.suites[0].reading();
    let content = read_given(&context.console.path(path), &file, reading)?;
    match String::from_utf8(content) {
        Ok(input) if input.trim_ascii().is_empty() => {
            Err(Diagnostic::new("this input is empty").path(path))
        }
        Ok(input) => Ok(input),
        Err(_) => Err(Diagnostic::new("this input is not text in UTF-8")
            .path(path)
            .help("save it as UTF-8")),
    }
}

fn doubt(format: &Format) -> Option<Diagnostic> {
    (!format.is_understood()).then(|| {
        Diagnostic::new("something repeats, and no count was found for it")
            .help("check each `*` that is followed by a range, or give more inputs")
    })
}
