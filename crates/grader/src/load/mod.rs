//! Turns folders, packages and `grader.toml` into `Problem`s. This layer starts no process.

mod config;
mod context;
mod discover;
mod expectations;
mod known_inputs;
mod layout;
mod loaded_project;
mod package;
mod project;
mod resolver;
mod scoped_diagnostics;
mod single_run;
mod small_text_file;
mod standalone;
mod submission;
mod toolset_request;
mod unanswered;
mod user_files;
mod verify_targets;

pub use self::config::settings::{FileName, JudgingSettings, Overrides, Passes, Points, Settings};
pub use self::config::{Config, PersonalFile};
pub use self::discover::walk::{TEST_FOLDERS, is_case, is_junk};
pub use self::layout::{CONFIG, CRATES, PROBLEMS, TESTDATA, find_root};
pub use self::loaded_project::Project;
pub use self::project::case_list;
pub use self::project::locate::problem_ids;
pub use self::project::names::{find_problem, find_solution, shortest_name};
pub use self::project::short_names::words;
pub use self::resolver::{HelperChoice, ProblemResolver};
pub use self::scoped_diagnostics::{ScopedDiagnostics, is_within};
pub use self::single_run::SingleRun;
pub use self::small_text_file::SmallTextFile;
pub use self::standalone::Standalone;
pub use self::submission::{Submission, SubmissionKind};
pub use self::toolset_request::ToolsetRequest;
pub use self::user_files::is_source_or_case;
