//! The values that the other layers pass around. Nothing here does I/O.

mod case;
mod case_result;
mod cause;
mod class;
mod comparison;
mod counterexample;
mod diagnostic;
mod encoding;
mod enrolment;
mod exit_status;
pub mod expectation;
mod failure;
mod glob;
mod gradebook;
mod judging;
mod jury;
mod language;
mod limits;
mod macros;
mod matcher;
pub mod names;
mod outputs;
mod patterns;
mod powershell;
mod problem;
mod program;
mod progress;
mod report;
mod sandbox_status;
mod score_tree;
pub mod shard;
mod solution;
mod solution_result;
mod stored;
pub mod text;
mod time_limit;
mod verdict;

pub use self::case::{Case, CaseOptions, GeneratorCall, KnownHashes};
pub use self::case_result::{CaseResult, StoredResult};
pub use self::cause::{Cause, Switch};
pub use self::class::{Answer, Class, GradeColumns, Person, Roster, Sender, Site};
pub use self::comparison::{Comparison, KattisTolerance, Mode, Tolerance, is_space};
pub use self::counterexample::{Counterexample, RunResult, count_tokens};
pub use self::diagnostic::{
    Diagnostic, Diagnostics, Place, did_you_mean, nearest, suggest_or_list,
};
pub use self::encoding::{Encoding, Reading};
pub use self::enrolment::{Enrolment, Owner};
pub use self::exit_status::Status;
pub use self::expectation::{CaseSet, Expectation, Requirement};
pub use self::failure::{
    DialogueLayout, DialogueLine, Diff, Excerpt, ExcerptLine, FailedTest, Failure, Input,
    SavedFile, SourceLine, Speaker, Streams, WrongPart,
};
pub use self::glob::Glob;
pub use self::gradebook::{Gradebook, Standing, StudentRow};
pub use self::judging::{
    Checker, CheckerProtocol, CheckerScore, Communication, Helper, Judging, NamedFiles, TaskType,
};
pub use self::jury::{
    Jury, KnownInput, ListedCall, StatedFormat, ValidationCase, ValidationKind, Validator,
};
pub use self::language::{Language, Languages, Template, has_extension_in_any_case};
pub use self::limits::{Limits, Size, Time, Usage};
pub use self::macros::{Define, MacroName, Macros};
pub use self::matcher::{Matcher, Shape};
pub use self::outputs::Outputs;
pub use self::patterns::Patterns;
pub use self::problem::{Problem, Scoring, Suite};
pub use self::program::{
    Allowance, Code, Command, Driver, Grants, Packaging, Program, Scope, Source, Trust,
};
pub use self::progress::ProgressSink;
pub use self::report::{Report, SlowestRun, TimingResult};
pub use self::sandbox_status::{Layer, MissingLayer, RunnerKind, SandboxMode, SandboxStatus};
pub use self::score_tree::{
    CaseScore, Group, GroupScores, Member, ScoreRule, ScoreTree, VerdictRule,
};
pub use self::shard::{Fingerprint, Shard};
pub use self::solution::Solution;
pub use self::solution_result::{Goal, SolutionResult, SuiteResult};
pub use self::time_limit::{TimeLimit, Timing};
pub use self::verdict::Verdict;
