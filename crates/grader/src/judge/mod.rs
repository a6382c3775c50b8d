//! Runs every solution on every case, and turns what happened into verdicts and
//! scores. Knows no file format, and prints nothing.

mod batch;
mod capture;
mod case;
mod compare;
mod conclude;
mod crash;
mod data;
mod evidence;
mod excerpt;
mod explain;
mod fingerprint;
mod grading;
mod interact;
mod keep;
mod known;
mod matcher;
mod merge;
mod plan;
mod portion;
mod relay;
mod ruling;
mod schedule;
mod score;
mod snapshot;
mod store;
mod task;
mod tool;
mod trial;
mod unordered;
mod verdict;

pub use case::Runners;
pub use data::{copy_files, open as open_data, place};
pub use evidence::inputs;
pub use fingerprint::fingerprint;
pub use keep::Keeper;
pub use known::Known;
pub use merge::{Filed, Shards};
pub use plan::{Plan, sources, tool_failure};
pub use schedule::{Options, run};
pub use snapshot::Snapshot;
pub use store::{Reuse, Store};
pub use task::Task;
pub use trial::{output_of, rule_on, try_case};
pub use verdict::of_run;
