//! Runs solutions on cases, and turns what happened into verdicts and scores. This layer knows no
//! file format, and prints nothing.

mod case_context;
mod cause;
mod check;
mod data_snapshot;
mod failure;
mod job;
mod plan;
mod result_cache;
mod run;
mod schedule;
mod score;
mod session;
mod shard;
mod test_data;
#[cfg(test)]
mod tests;
mod unanswered;
mod verdict;

pub use self::case_context::CaseContext;
pub use self::failure::evidence::input_previews;
pub use self::failure::saved_outputs::SavedOutputs;
pub use self::plan::sources;
pub use self::result_cache::{CacheRequest, ResultCache};
pub use self::run::by_hand::{ResultByHand, RunByHand};
pub use self::run::helper::HelperRun;
pub use self::run::programs::built_helper;
pub use self::run::runners::Runners;
pub use self::run::single::{check_given_output, judge_one_case, run_unchecked, write_answer};
pub use self::session::Session;
pub use self::shard::fingerprint::fingerprint;
pub use self::shard::merge::Shards;
pub use self::shard::validate::ShardFile;
pub use self::test_data::open as open_data;
