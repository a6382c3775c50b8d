//! The values that the other layers pass around. Nothing here does I/O.

mod comparison;
mod conditions;
mod diagnostic;
pub mod encoding;
mod failure;
mod limits;
mod problem;
mod report;
pub mod text;
mod verdict;

pub use comparison::{Comparison, Mode, Tolerance, is_space};
pub use conditions::{Conditions, Gap, Layer, RunnerKind, SandboxMode};
pub use diagnostic::{Diagnostic, Place, nearest};
pub use failure::{Clip, Diff, Excerpt, Failure, Input};
pub use limits::{Limits, Size, Time, Usage};
pub use problem::{Case, Problem, Program, Scoring, Solution, Source, Suite};
pub use report::{CaseResult, Report, SolutionResult, Status, SuiteResult};
pub use verdict::Verdict;
