//! The project's benchmarks, one subcommand each. `docs/benchmarks.md` has the
//! method and the figures.
//!
//! Exits with 0 if every target is met, 1 if one is missed, and 2 if the
//! benchmark could not be run.

mod class;
mod compile;
mod process;
mod saving;
mod side_by_side;
mod solutions;
mod speed;
mod stress;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: cargo run --release -p bench -- BENCHMARK

  speed       the grader beside the floor and other graders, and its other targets
  saving      the wait from a save to the verdict, beside the plain compilers
  class       downloads of 30 and of 300 students, untidy and broken in every way
  solutions   the three solution crates beside the usual C++ solutions
  stress      grader stress beside merely starting its three programs";

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let targets_met = match &args[..] {
        [name] if name == "speed" => speed::run(),
        [name] if name == "saving" => saving::run(),
        [name] if name == "class" => class::run(),
        [name] if name == "solutions" => solutions::run(),
        [name] if name == "stress" => stress::run(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match targets_met {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
