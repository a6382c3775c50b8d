//! Runs every solution on every case, and turns what happened into verdicts and
//! scores. Knows no file format, and prints nothing.

mod batch;
mod capture;
mod case;
mod compare;
mod crash;
mod data;
mod evidence;
mod excerpt;
mod explain;
mod interact;
mod keep;
mod plan;
mod relay;
mod ruling;
mod schedule;
mod score;
mod tool;
mod unordered;
mod verdict;

pub use keep::Keeper;
pub use plan::{Plan, sources};
pub use schedule::{Options, run};
