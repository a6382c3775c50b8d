//! `grader export`: writes problems as packages in the Kattis format.

use std::mem::take;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::author;
use crate::author::export::{self, Destination, Draft, Options, Version};
use crate::cli::context::Context;
use crate::cli::flags::{RunnerFlags, WorkFlags};
use crate::cli::session::with_session;
use crate::exec::{RealPath, interrupt};
use crate::judge::Session;
use crate::load::{self, Project};
use crate::model::{Diagnostic, Problem, Size, Status, Time, has_extension_in_any_case, text};

#[derive(Args)]
#[group(id = "export")]
pub struct Flags {
    /// A problem of the project, or the path of a package or a contest
    #[arg(value_name = "PROBLEM", required = true)]
    problems: Vec<PathBuf>,
    /// The package to write, or a folder for several.
    ///
    /// A package must be new, or an earlier export that has not been changed. It is a zip if its name ends in .zip or .kpp.
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Write the legacy version of the format, and not 2025-09
    #[arg(long)]
    legacy: bool,
    /// Write zips, and not folders
    #[arg(long)]
    zip: bool,
    /// Leave out the points, so that a solution must pass every case
    #[arg(long)]
    pass_fail: bool,
    /// The time limit of every case, in place of the problem's own
    #[arg(short, long, value_name = "TIME", allow_hyphen_values = true)]
    time_limit: Option<Time>,
    /// The memory limit of every case
    #[arg(short, long, value_name = "SIZE", allow_hyphen_values = true)]
    memory_limit: Option<Size>,
    /// The output limit of every case
    #[arg(long, value_name = "SIZE", allow_hyphen_values = true)]
    output_limit: Option<Size>,
    /// Export a package without those of its parts that the grader cannot use
    #[arg(long)]
    allow_unchecked: bool,
    #[command(flatten)]
    runner: RunnerFlags,
}

pub fn export(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let work = WorkFlags {
        runner: flags.runner,
        ..WorkFlags::default()
    };
    let mut overrides = context.overrides(&work.settings)?;
    // A package must not depend on the machine that made it.
    overrides.personal = None;
    overrides.settings.time_limit = flags.time_limit;
    overrides.settings.memory_limit = flags.memory_limit;
    overrides.settings.output_limit = flags.output_limit;
    let (root, here, console) = (context.root.as_deref(), &context.here, context.console);
    let subjects = Vec::from_iter(flags.problems.iter().map(|word| subject(root.ok(), word)));
    let mut project = Project::to_verify(root, here, &overrides, &subjects, None, &context.cache);
    let found = &mut project.diagnostics;
    if flags.allow_unchecked {
        found.warnings.append(&mut found.unchecked);
    } else if !found.unchecked.is_empty() {
        found.errors.append(&mut found.unchecked);
        let error = Diagnostic::new("the export would lack what is listed above");
        (found.errors).push(error.help("--allow-unchecked exports the rest"));
    }
    if found.errors.is_empty() && project.problems.is_empty() {
        let error = Diagnostic::new("there is no problem to export");
        (found.errors).push(error.help("name one that does not have `skip = true`"));
    }
    let mut lines = Vec::new();
    if found.errors.is_empty() {
        let destinations = destinations(context, flags, &project.problems)?;
        with_session(
            context,
            &work,
            &mut project,
            |project, session, progress| {
                lines = write_all(context, flags, project, &destinations, session);
                progress.clear();
            },
        )?;
    }
    if let Some(signal) = interrupt::received().filter(|_| lines.is_empty()) {
        return Ok(Status::Interrupted(signal));
    }
    let found = &project.diagnostics;
    if !found.errors.is_empty() {
        console.print_diagnostics(&[], &found.errors);
        return Ok(Status::Error);
    }
    for line in lines.iter().chain(&Vec::from_iter(
        found.notes.iter().map(|it| format!("note: {it}")),
    )) {
        console.print_status(line);
    }
    console.print_diagnostics(&found.warnings, &[]);
    Ok(Status::Passed)
}

/// A problem's id means that problem, even if an earlier export of that name lies here.
fn subject(root: Option<&Path>, word: &Path) -> PathBuf {
    let is_id = word.file_name() == Some(word.as_os_str());
    let data = root.map(|root| root.join(load::TESTDATA).join(word));
    data.filter(|data| is_id && data.is_dir())
        .unwrap_or(word.to_owned())
}

/// Where each problem goes. Fails if one of them may not be written there.
fn destinations(
    context: &Context,
    flags: &Flags,
    problems: &[Problem],
) -> Result<Vec<Destination>, Diagnostic> {
    // Collecting the parts drops a slash at the end, with which a link would be followed.
    let output = PathBuf::from_iter(context.here.join(&flags.output).components());
    let is_named_as_zip = has_extension_in_any_case(&output, &["zip", "kpp"]);
    if is_named_as_zip && problems.len() > 1 {
        let error = Diagnostic::new("a zip holds only one problem").path(output);
        return Err(error.help("give -o a folder, and add --zip"));
    } else if output.file_name().is_none()
        || context.here.starts_with(&output) && problems.len() == 1
    {
        let error = Diagnostic::new("a package cannot take the place of this folder").path(output);
        return Err(error.help("give -o the package's own name"));
    }
    let (is_zip, mut all) = (flags.zip || is_named_as_zip, Vec::<Destination>::new());
    for problem in problems {
        let mut path = output.clone();
        if problems.len() > 1 {
            path.push(export::short_name(&problem.id) + if is_zip { ".zip" } else { "" });
        }
        if all.iter().any(|other| other.path == path) {
            let error = Diagnostic::new("two problems would get this name").path(path);
            return Err(error.help("export them one at a time"));
        }
        check_place(context, &path, problems)?;
        let destination = Destination { path, is_zip };
        destination.check()?;
        all.push(destination);
    }
    Ok(all)
}

/// Fails if the package would become a part of a problem.
fn check_place(context: &Context, path: &Path, problems: &[Problem]) -> Result<(), Diagnostic> {
    let root = context.root.as_deref().ok();
    let own = root.map(|root| [load::TESTDATA, load::PROBLEMS].map(|name| root.join(name)));
    let sources = problems
        .iter()
        .flat_map(|it| it.folder.iter().chain(&it.package));
    let existing = path.ancestors().find_map(|folder| folder.real_path().ok());
    let holds_it = |folder: &PathBuf| {
        (folder.real_path().ok().zip(existing.as_ref()))
            .is_some_and(|(real, it)| it.starts_with(real))
    };
    if own.iter().flatten().chain(sources).any(holds_it) {
        let error =
            Diagnostic::new("the package would lie among the files of a problem").path(path);
        return Err(error.help("give -o a path elsewhere, such as one in out/"));
    }
    Ok(())
}

/// Writes every package or none, and returns a line about each. Errors go to the project's.
fn write_all(
    context: &Context,
    flags: &Flags,
    project: &mut Project,
    destinations: &[Destination],
    session: &Session,
) -> Vec<String> {
    author::complete(project, session, false);
    let version = if flags.legacy {
        Version::Legacy
    } else {
        Version::V2025
    };
    let options = Options {
        version,
        is_pass_fail: flags.pass_fail,
    };
    let (problems, found) = (take(&mut project.problems), &mut project.diagnostics);
    if problems.len() < destinations.len() {
        return Vec::new();
    }
    let (mut drafts, mut lines) = (Vec::<Draft>::new(), Vec::new());
    for (problem, destination) in problems.iter().zip(destinations) {
        session.progress.busy("Exporting", &problem.id);
        let drafted = export::package(problem, options, session).and_then(|package| {
            drafts.push(destination.draft(&package.files)?);
            let (id, place) = (&problem.id, context.console.path(&destination.path));
            let (version, summary) = (version.name(), package.summary);
            lines.push(format!("Exported {id} to {place} ({version}): {summary}."));
            found.extend(package.diagnostics);
            found.warnings.extend(badly_named(destination));
            Ok(())
        });
        found.errors.extend(drafted.err());
    }
    if !found.errors.is_empty() || interrupt::received().is_some() {
        return Vec::new();
    }
    found.errors.extend(export::commit_all(&drafts).err());
    lines
}

fn badly_named(Destination { path, is_zip }: &Destination) -> Option<Diagnostic> {
    let name = text::name(if *is_zip {
        path.file_stem()
    } else {
        path.file_name()
    }?);
    let allowed = export::short_name(&name);
    let warning = Diagnostic::new("Kattis allows only a to z and digits in a package's name");
    (allowed != name).then(|| warning.path(path).help(format!("call it {allowed}")))
}
