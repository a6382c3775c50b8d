//! Throwaway projects, the programs that run in them, and what the grader said.

pub mod host;
pub mod programs;
mod project;
mod ran;

pub use project::Project;
pub use ran::Ran;
