//! An online judge on your own machine.
//!
//! Each module is a layer, and uses only those after it in this list: `cli`,
//! `report`, `judge`, `load`, `build`, `exec`, `model`.

mod build;
mod cli;
mod exec;
mod judge;
mod load;
mod model;
mod report;

use std::process::ExitCode;

fn main() -> ExitCode {
    exec::init();
    ExitCode::from(cli::main().exit_code())
}
