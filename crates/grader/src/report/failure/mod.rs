//! Picks the failures to show and explains each one. The terminal and the exports both use this.

mod explain;
mod select;

pub use self::explain::{
    HIDDEN, advice_field, case_message, compiler_log, dialogue, explain_case, explain_streams,
    explain_verdict, judges_side, output_field, saved_path, source_line_field, usage_field,
};
pub use self::select::{Failed, Step, pick, unexpected_failures, verified_expectation};
