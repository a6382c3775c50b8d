//! Shared test code: temporary projects, the programs that run in them, and assertions on the
//! grader's output.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "fewer tests use it")
)]

pub mod browser;
pub mod class;
pub mod companion;
pub mod formats;
pub mod host;
mod live;
pub mod programs;
mod project;
mod ran;
pub mod sums;
pub mod system;
pub mod terminal;
pub mod zips;

pub use live::Live;
pub use project::Project;
pub use ran::Ran;
