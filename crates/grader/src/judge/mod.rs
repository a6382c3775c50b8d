//! Runs every solution on every case, and turns what happened into verdicts and
//! scores. Knows no file format, and prints nothing.

mod capture;
mod case;
mod compare;
mod crash;
mod data;
mod excerpt;
mod explain;
mod keep;
mod plan;
mod schedule;
mod score;
mod verdict;

pub use keep::Keeper;
pub use plan::{Plan, private_paths};
pub use schedule::{Options, run};
