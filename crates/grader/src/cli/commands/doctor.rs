//! `grader doctor`: shows what the sandbox can do here, and which toolchains are installed.

use crate::build::toolchain;
use crate::cli::context::Context;
use crate::cli::flags::RunnerFlags;
use crate::cli::session::{check_sandbox, launcher};
use crate::exec::{HiddenPaths, machine};
use crate::load::Config;
use crate::model::{Diagnostic, Status, Trust};
use crate::report::doctor;

pub fn doctor(context: &Context, flags: &RunnerFlags) -> Result<Status, Diagnostic> {
    let console = context.console;
    let (launcher, fallback) = launcher(flags, Trust::Own, &HiddenPaths::default())?;
    let memory = machine::available_memory().map(|size| format!("{size} available"));
    let cache = match &context.cache_folder {
        Some(folder) => console.path(folder),
        None => "none; set GRADER_CACHE".to_owned(),
    };
    let personal = match &context.personal {
        Some(file) if file.path.exists() => console.path(&file.path),
        Some(file) => format!("none; personal settings go in {}", console.path(&file.path)),
        None => "none; CI or GRADER_CONFIG turns personal settings off".to_owned(),
    };
    let facts = [
        ("cores", machine::cores().to_string()),
        ("memory", memory.unwrap_or_else(|| "unknown".to_owned())),
        ("cache", cache),
        ("settings", personal),
    ];
    let root = context.root.as_deref().ok();
    let config =
        Config::with_personal(root, context.personal.as_ref()).unwrap_or_else(|mistakes| {
            console.print_diagnostics(&mistakes, &[]);
            Config::read_or_built_in(root)
        });
    let toolchains = toolchain::versions(&config.languages).into_iter();
    let text = doctor::render(launcher.sandbox_status(), &facts, toolchains, console);
    console.print(&text)?;
    console.print_diagnostics(fallback.as_slice(), &[]);
    check_sandbox(&launcher, Trust::Own).map(|_| Status::Passed)
}
