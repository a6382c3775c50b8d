//! Makes what a package lacks before it is graded.

pub mod missing_tests;
pub mod time_limit;
