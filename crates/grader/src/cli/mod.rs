//! The command line: it parses the arguments, and calls the other layers.

mod args;
mod commands;
mod context;
mod flags;
mod help;
mod paste;
mod pipeline;
mod report_files;
mod rerun;
mod roster_flags;
mod session;
mod shard;
mod watch;

use self::context::Context;
use crate::model::Status;

pub fn main() -> Status {
    let definition = args::definition();
    let (global, command, matches) = args::parse(&definition);
    let console = global.console();
    let context = Context::new(&console, &global, &definition, &matches);
    let outcome = context.and_then(|context| command.execute(&context));
    outcome.unwrap_or_else(|error| {
        console.print_diagnostics(&[], &[error]);
        Status::Error
    })
}
