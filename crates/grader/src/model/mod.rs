//! The values that the other layers pass around. Nothing here does I/O.

mod comparison;
mod conditions;
mod diagnostic;
pub mod encoding;
mod failure;
mod finding;
mod gate;
mod grading;
mod judging;
mod jury;
pub mod label;
mod language;
mod limits;
mod matcher;
mod problem;
mod program;

mod report;
pub mod shard;
mod stored;
pub mod text;
mod verdict;

pub use comparison::{Comparison, Foreign, Mode, Tolerance, is_space};
pub use conditions::{Conditions, Gap, Layer, RunnerKind, SandboxMode};
pub use diagnostic::{Diagnostic, Place, nearest};
pub use failure::{Clip, Diff, Excerpt, Failure, Input, Remark, SourceLine, Speaker};
pub use finding::{Finding, Trial};
pub use gate::Status;
pub use grading::{Grades, Grading, Group, Member, ScoreRule, VerdictRule, Worth};
pub use judging::{Judging, Marks, Style, Tool};
pub use jury::{Jury, Probe, ProbeKind, TimeLimit, Timing, Validator};
pub use label::{Demand, Label, Scope};
pub use language::{Language, Languages};
pub use limits::{Limits, Size, Time, Usage};
pub use matcher::{Matcher, Shape};
pub use problem::{Case, Extras, Problem, Recipe, Scoring, Solution, Suite};
pub use program::{Allowance, Code, Command, Grants, Packaging, Program, Source, Trust};

pub use report::{
    Bound, CaseResult, Record, Report, SolutionResult, SuiteResult, TimingResult, Watcher,
};
pub use shard::{Fingerprint, Shard};
pub use verdict::Verdict;
