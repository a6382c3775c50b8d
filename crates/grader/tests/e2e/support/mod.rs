//! Shared test code: temporary projects, the programs that run in them, and assertions on the
//! grader's output.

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
pub mod terminal;

pub use live::Live;
pub use project::Project;
pub use ran::Ran;
