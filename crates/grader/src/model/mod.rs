//! The values that the other layers pass around. Nothing here does I/O.

mod comparison;
mod counterexample;
mod diagnostic;
mod encoding;
pub mod expectation;
mod failure;
mod gate;
mod judging;
mod jury;
mod language;
mod limits;
mod matcher;
mod problem;
mod program;
mod sandbox_status;
mod score_tree;

mod report;
pub mod shard;
mod stored;
pub mod text;
mod verdict;

pub use self::comparison::{Comparison, KattisTolerance, Mode, Tolerance, is_space};
pub use self::counterexample::{Counterexample, RunResult};
pub use self::diagnostic::{Diagnostic, Diagnostics, Place, nearest};
pub use self::encoding::{Encoding, Reading};
pub use self::expectation::{Expectation, Requirement, Scope};
pub use self::failure::{Clip, DialogueLine, Diff, Excerpt, Failure, Input, SourceLine, Speaker};
pub use self::gate::Status;
pub use self::judging::{
    Checker, CheckerProtocol, CheckerScore, Helper, Judging, NamedFiles, TaskType,
};
pub use self::jury::{Jury, Probe, ProbeKind, TimeLimit, Timing, Validator};
pub use self::language::{Language, Languages};
pub use self::limits::{Limits, Size, Time, Usage};
pub use self::matcher::{Matcher, Shape};
pub use self::problem::{Case, CaseOptions, Problem, Recipe, Scoring, Solution, Suite};
pub use self::program::{Allowance, Code, Command, Grants, Packaging, Program, Source, Trust};
pub use self::report::{
    Bound, CaseResult, Goal, ProgressSink, Record, Report, SolutionResult, SuiteResult,
    TimingResult,
};
pub use self::sandbox_status::{Gap, Layer, RunnerKind, SandboxMode, SandboxStatus};
pub use self::score_tree::{
    CaseScore, Group, GroupScores, Member, ScoreRule, ScoreTree, VerdictRule,
};
pub use self::shard::{Fingerprint, Shard};
pub use self::verdict::Verdict;
