//! `grader bundle`: writes one source file to submit.

use std::mem::take;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author;
use crate::build::{self, Bundle, SIZE_LIMIT};
use crate::cli::context::Context;
use crate::cli::flags::{RunnerFlags, WorkFlags};
use crate::cli::session::with_session;
use crate::exec::interrupt;
use crate::load::{self, HelperChoice, SingleRun, ToolsetRequest};
use crate::model::{Define, Diagnostic, NamedFiles, Solution, Status, Time};

#[derive(Args)]
#[group(id = "bundle")]
pub struct Flags {
    /// A source file, a folder, a crate or a problem's id
    solution: PathBuf,
    /// Write to this file [default: stdout].
    ///
    /// The file must be new, or an earlier bundle that has not been edited.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a macro at the top of a bundle in C or C++.
    ///
    /// The macros in the language's `flags` are left out. This flag may be repeated.
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<Define>,
    /// A folder with headers to inline.
    ///
    /// This flag may be repeated.
    #[arg(long, value_name = "DIR")]
    include_dir: Vec<PathBuf>,
    /// The language of the sources, such as pypy
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Time limit for building the bundle [default: 1min]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    build_limit: Option<Time>,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub fn bundle(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let mut work = WorkFlags {
        build_limit: flags.build_limit,
        runner: flags.runner,
        ..WorkFlags::default()
    };
    work.macros.define.clone_from(&flags.define);
    work.settings.include_dir.clone_from(&flags.include_dir);
    let (console, overrides) = (context.console, context.overrides(&work.settings)?);
    let named = load::find_solution(&context.here, &flags.solution)?;
    let single_run = SingleRun {
        request: ToolsetRequest {
            solution: Some(&named.path),
            reference: HelperChoice::Unused,
            ..context.request(&overrides, named.problem.as_deref())
        },
        language: flags.language.as_deref(),
        uses_interactor: false,
        cache: &context.cache,
    };
    let mut project = single_run.load();
    let Some(solution) = project
        .problems
        .first()
        .map(|problem| problem.solutions[0].clone())
    else {
        console.print_diagnostics(&[], &project.diagnostics.errors);
        return Ok(Status::Error);
    };
    let named_files = project.problems[0].judging.named_files();
    let result = with_session(context, &work, &mut project, |project, session, _| {
        console.print_diagnostics(&take(&mut project.diagnostics.warnings), &[]);
        build::bundle(&solution.source, &session.builder)
    })?;
    if let Some(signal) = interrupt::received() {
        return Ok(Status::Interrupted(signal));
    }
    match result {
        Ok(mut bundle) => {
            bundle
                .warnings
                .extend(unwanted_files(&bundle.opened, &named_files));
            deliver(context, flags, &solution, &named.path, bundle)
        }
        Err(error) => console.print_build_error(&solution.name, error),
    }
}

/// Warns about each file that the bundle has `opened` where the problem has stdin or stdout.
fn unwanted_files(opened: &NamedFiles, named: &NamedFiles) -> Option<Diagnostic> {
    let streams = [
        (&opened.input, &named.input, "stdin"),
        (&opened.output, &named.output, "stdout"),
    ];
    let unwanted = streams.iter().filter(|(_, named, _)| named.is_none());
    let uses =
        Vec::from_iter(unwanted.filter_map(|(file, _, stream)| {
            Some(format!("{} in place of {stream}", file.as_ref()?))
        }));
    let message = format!("the bundle opens {}", uses.join(", and "));
    let help = "unless the problem asks for that, remove the freopen, or put it under #ifndef ONLINE_JUDGE";
    (!uses.is_empty()).then(|| Diagnostic::new(message).help(help))
}

fn deliver(
    context: &Context,
    flags: &Flags,
    solution: &Solution,
    path: &Path,
    mut bundle: Bundle,
) -> Result<Status, Diagnostic> {
    let (console, size) = (context.console, bundle.size());
    let mut place = String::new();
    match flags.output.as_ref().filter(|file| *file != Path::new("-")) {
        Some(file) => {
            let file = context.here.join(file);
            let root = context.root.as_deref().ok();
            author::write_bundle(&bundle, &file, path, root, &context.cache)?;
            place = format!(" into {}", console.path(&file));
        }
        None => console.print_data(&bundle.text)?,
    }
    let terms = String::from_iter(bundle.terms.iter().map(|term| format!(", {term}")));
    console.print_status(&format!(
        "Bundled {}{place}: {size}. It builds alone{terms}.",
        solution.name
    ));
    if !bundle.omissions.is_empty() {
        let omissions = bundle.omissions.join(", and ");
        bundle
            .notes
            .push(format!("To be smaller, it leaves out {omissions}."));
    }
    for note in &bundle.notes {
        console.print_status(note);
    }
    if size > SIZE_LIMIT {
        let message = format!(
            "the bundle has {} bytes, and some judges take at most {SIZE_LIMIT}",
            size.0
        );
        let help = "use less of your library, unless your judge takes larger files";
        bundle.warnings.push(Diagnostic::new(message).help(help));
    }
    console.print_diagnostics(&bundle.warnings, &[]);
    Ok(Status::Passed)
}
