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
#[allow(unused_imports)]
pub use self::diagnostic::{
    Diagnostic, Diagnostics, Place, did_you_mean, nearest, suggest_or_list,
};
pub use self::encoding::{Encoding, Reading};
pub use self::expectation::{CaseSet, Expectation, Requirement};
pub use self::failure::{
    DialogueLine, Diff, Excerpt, ExcerptLine, Failure, Input, SourceLine, Speaker,
};
pub use self::gate::Status;
pub use self::judging::{
    Checker, CheckerProtocol, CheckerScore, Helper, Judging, NamedFiles, TaskType,
};
pub use self::jury::{Jury, TimeLimit, Timing, ValidationCase, ValidationKind, Validator};
pub use self::language::{Language, Languages};
pub use self::limits::{Limits, Size, Time, Usage};
pub use self::matcher::{Matcher, Shape};
pub use self::problem::{Case, CaseOptions, GeneratorCall, Problem, Scoring, Solution, Suite};
pub use self::program::{Allowance, Code, Command, Grants, Packaging, Program, Source, Trust};
pub use self::report::{
    CaseResult, Goal, ProgressSink, Report, SlowestRun, SolutionResult, StoredResult, SuiteResult,
    TimingResult,
};
pub use self::sandbox_status::{Layer, MissingLayer, RunnerKind, SandboxMode, SandboxStatus};
pub use self::score_tree::{
    CaseScore, Group, GroupScores, Member, ScoreRule, ScoreTree, VerdictRule,
};
pub use self::shard::{Fingerprint, Shard};
pub use self::verdict::Verdict;
