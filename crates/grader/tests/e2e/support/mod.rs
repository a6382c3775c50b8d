//! Throwaway projects, the programs that run in them, and what the grader said.

pub mod browser;
pub mod class;
pub mod formats;
pub mod host;
mod live;
pub mod programs;
mod project;
mod ran;
pub mod sums;

pub use live::Live;
pub use project::Project;
pub use ran::Ran;
