//! The values that the other layers pass around. Nothing here does I/O.

mod comparison;
mod conditions;
mod diagnostic;
pub mod encoding;
mod failure;
mod judging;
mod language;
mod limits;
mod problem;
mod program;
mod report;
pub mod text;
mod verdict;

pub use comparison::{Comparison, Mode, Tolerance, is_space};
pub use conditions::{Conditions, Gap, Layer, RunnerKind, SandboxMode};
pub use diagnostic::{Diagnostic, Place, nearest};
pub use failure::{Clip, Diff, Excerpt, Failure, Input, Remark, SourceLine, Speaker};
pub use judging::{Judging, Style, Tool};
pub use language::{Language, Languages};
pub use limits::{Limits, Size, Time, Usage};
pub use problem::{Case, Problem, Scoring, Solution, Suite};
pub use program::{Allowance, Code, Command, Grants, Program, Source};
pub use report::{CaseResult, Report, SolutionResult, Status, SuiteResult};
pub use verdict::Verdict;
