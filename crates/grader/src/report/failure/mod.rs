//! Picks the failures to show and explains each one. The terminal and the exports both use this.

mod explain;
mod select;

pub use self::explain::{HIDDEN, case_message, compiler_log, explain_case, speaker_name};
pub use self::select::{Failed, Step, pick, unexpected_failures, verified_expectation};
