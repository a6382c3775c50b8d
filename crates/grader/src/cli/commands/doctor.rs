//! `grader doctor`

use crate::build::toolchain;
use crate::cli::context::Context;
use crate::cli::flags::RunnerFlags;
use crate::exec::{HiddenPaths, machine};
use crate::load::Config;
use crate::model::{Diagnostic, Status};
use crate::report::doctor;

pub fn doctor(context: &Context, flags: &RunnerFlags) -> Result<Status, Diagnostic> {
    let console = context.console;
    let launcher = crate::cli::session::launcher(flags, &HiddenPaths::default())?;
    let memory = machine::available_memory().map(|size| format!("{size} available"));
    let cache = context
        .cache_folder
        .as_ref()
        .map(|folder| console.path(folder));
    let facts = [
        ("cores", machine::cores().to_string()),
        ("memory", memory.unwrap_or_else(|| "unknown".to_owned())),
        (
            "cache",
            cache.unwrap_or_else(|| "none; set GRADER_CACHE".to_owned()),
        ),
    ];
    let config = Config::read_or_built_in(context.root.as_deref().ok());
    let toolchains = toolchain::versions(&config.languages).into_iter();
    console.print(&doctor::render(
        launcher.sandbox_status(),
        &facts,
        toolchains,
        console,
    ))?;
    crate::cli::session::shortfall(&launcher)?;
    Ok(Status::Passed)
}
