//! Programs: as the user gives them, and ready to be started.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Limits, Size, Time};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// A crate of the project's own, which is trusted and built where it lies.
    Crate(PathBuf),
    Executable(PathBuf),
    Code(Code),
    Command(Command),
    /// Something that is no program, and why not.
    Invalid(PathBuf, String),
    /// Something that is not graded although it may well be right, with the reason and the fix.
    Refused {
        path: PathBuf,
        why: String,
        fix: &'static str,
    },
}

/// Whose code the solutions of a run are, which decides what they may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trust {
    /// The user's own: it may use headers, links and cases from wherever the user points.
    #[default]
    Own,
    /// Someone else's: it gets only its own files and what the user lends it.
    Untrusted,
}

/// A source file, or a folder that is one program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    pub path: PathBuf,
    pub language: String,
    pub include_dirs: Vec<PathBuf>,
    pub packaging: Packaging,
}

/// What a package does to a program before it is built.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packaging {
    /// The package's real path. The program may use files from all over it, and from nowhere else.
    pub root: Option<PathBuf>,
    /// A folder whose files go over the program's own.
    pub overlay: Option<PathBuf>,
    /// The real paths that the package's links lead to, which its loader has found safe for this program.
    pub linked: Vec<PathBuf>,
    /// Each run has a copy of its files in its working folder.
    pub runs_among_its_files: bool,
    /// The time that the package promises its compiler.
    pub build_time: Option<Duration>,
    /// The file that starts it.
    pub entry: Option<PathBuf>,
    /// Texts in its files, each with what takes its place.
    pub constants: Vec<(String, String)>,
    /// For the compiler, after the language's own flags.
    pub flags: Vec<String>,
}

/// The words of `--command`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Command {
    pub words: Vec<String>,
    /// Where the paths among them start.
    pub base: PathBuf,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Crate(path) | Self::Executable(path) | Self::Invalid(path, _) => Some(path),
            Self::Refused { path, .. } => Some(path),
            Self::Code(code) => Some(&code.path),
            Self::Command(_) => None,
        }
    }
}

/// Something ready to be started.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub path: PathBuf,
    /// These and the values of `env` may hold the `Program::LIMIT_PLACEHOLDERS`.
    pub arguments: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub grants: Grants,
    pub allowance: Allowance,
    /// The folder with the copy of its sources.
    pub source_folder: Option<PathBuf>,
    /// A folder whose files each run finds in its working folder.
    pub working_files: Option<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// The user's files that those are copies of.
    pub origins: Vec<PathBuf>,
    /// The user's files and folders that it reads where they lie.
    pub extra_reads: Vec<PathBuf>,
    pub trust: Trust,
    /// What was chosen for a folder that could have been started in more than one way.
    pub choice: Option<String>,
    /// Modules that untrusted code imports and was not given, each with the message for a run that misses it.
    pub withheld_modules: Vec<(String, String)>,
    /// The message for a run that fails on a relative import. Set if the program starts in an inner folder.
    pub relative_import_message: Option<String>,
}

/// What a program may use in the sandbox, besides itself and the system.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    pub read: Vec<PathBuf>,
    /// Folders in which it may see the names.
    pub list: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
}

impl Grants {
    pub fn extend(&mut self, other: Self) {
        self.read.extend(other.read);
        self.list.extend(other.list);
        self.write.extend(other.write);
    }
}

/// How much more than a problem's limits a program gets, for its language's sake.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time_multiplier: f64,
    pub memory_multiplier: u64,
    pub extra_memory: Size,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time_multiplier: 1.0,
            memory_multiplier: 1,
            extra_memory: Size(0),
        }
    }
}

impl Allowance {
    pub fn applied_to(&self, limits: Limits) -> Limits {
        let longer = |time: Time| Time(time.0.mul_f64(self.time_multiplier));
        Limits {
            cpu: longer(limits.cpu),
            wall: longer(limits.wall),
            memory: Size(limits.memory.0 * self.memory_multiplier + self.extra_memory.0),
            output: limits.output,
        }
    }
}

impl Program {
    /// The placeholders that depend on the limits of a run.
    pub const LIMIT_PLACEHOLDERS: [&str; 2] = ["{heap_mib}", "{stack_kib}"];
    /// The JVM starts with no smaller heap than this, and no larger stack.
    const SMALLEST_HEAP: Size = Size::mib(32);
    const MAX_STACK: Size = Size::mib(1024);

    pub fn executable(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// `word` with its amounts filled in. `limits` include the allowance.
    pub fn filled(&self, word: &OsStr, limits: &Limits) -> OsString {
        let Some(text) = word.to_str().filter(|text| text.contains('{')) else {
            return word.to_owned();
        };
        // A quarter of the extra memory is the collector's room; the rest is the runtime's own.
        let runtime = self.allowance.extra_memory.0 / 4 * 3;
        let heap = Size(limits.memory.0.saturating_sub(runtime)).max(Self::SMALLEST_HEAP);
        let stack = heap.min(Self::MAX_STACK);
        text.replace(Self::LIMIT_PLACEHOLDERS[0], &(heap.0 >> 20).to_string())
            .replace(Self::LIMIT_PLACEHOLDERS[1], &stack.kib().to_string())
            .into()
    }
}
