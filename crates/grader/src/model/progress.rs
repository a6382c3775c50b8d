//! How the lower layers report their progress, without knowing how it is shown.

use std::path::Path;

use super::CaseResult;

/// Receives news of the work in progress, from any thread.
pub trait ProgressSink: Sync {
    /// A stage begins that has no steps to count.
    fn busy(&self, verb: &str, what: &str);
    /// Says how the current stage is going.
    fn status(&self, words: &str);
    /// The compiler warned about the solutions at these paths.
    fn compiler_warned(&self, warnings: &[(&Path, &str)]);
    /// This many cases are about to run.
    fn running(&self, cases: usize);
    /// A case that failed last time was run before the others.
    fn retried(&self, id: &str, result: &CaseResult);
    fn case_ended(&self, result: &CaseResult);
}
