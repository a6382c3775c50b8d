//! An online judge on your own machine.
//!
//! Each module is a layer, and uses only those after it in this list: `cli`,
//! `report`, `author`, `judge`, `load`, `build`, `support`, `exec`, `format`, `model`.

// Parts of `exec` and `model` serve only the native runner.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod author;
mod build;
mod cli;
mod exec;
mod format;
mod judge;
mod load;
mod model;
mod report;
mod support;

use std::process::ExitCode;

fn main() -> ExitCode {
    exec::init();
    exec::interrupt::init();
    ExitCode::from(cli::main().exit_code())
}
