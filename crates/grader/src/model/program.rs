//! Programs, both as the user gives them (`Source`) and ready to be started (`Program`).

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Language, Limits, Outputs, Patterns, Size, Suite, Time};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// One of the project's own crates. It is trusted, and is built in place.
    Crate(PathBuf),
    Executable(PathBuf),
    Code(Box<Code>),
    Command(Command),
    Outputs(Outputs),
    /// A path that is not a program, and the reason.
    Invalid(PathBuf, String),
    /// A program that the grader refuses to grade although it may be right, with the reason and the
    /// fix.
    Refused {
        path: PathBuf,
        why: String,
        fix: &'static str,
    },
}

/// Whose code the solutions of a run are, which decides what they may reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trust {
    /// The user's own code. It may use headers, links and cases from anywhere.
    #[default]
    Own,
    /// Someone else's code. It gets only its own files and those that the user provides for it.
    Untrusted,
}

/// A source file, or a folder that is one program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    pub path: PathBuf,
    pub language: String,
    pub include_dirs: Vec<PathBuf>,
    pub packaging: Packaging,
    pub scope: Scope,
    pub driver: Option<Driver>,
}

/// Which files of a submission make up a solution.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope {
    /// The folder that the program is a part of. The program may use any file in it.
    pub whole: Option<PathBuf>,
    /// The file that the key `entry` names, as a path within the program's folder.
    pub entry: Option<PathBuf>,
    pub ignore: Patterns,
}

/// The setter's sources, which have `main` and are built together with each solution.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Driver {
    /// The file or folder that messages name.
    pub path: PathBuf,
    /// Where each file is, by its path within the driver. They may be in several languages.
    pub files: BTreeMap<PathBuf, PathBuf>,
    /// The name of the solution's module in Python and Rust, and of its class in Java.
    pub module: String,
}

impl Driver {
    /// The paths within the driver of its sources in `language`. Letter case counts, since a
    /// `.c` file is no driver for C++. A source that is named after `module` is a template for
    /// solutions, and must not take their place.
    pub fn sources<'a>(&'a self, language: &'a Language) -> impl Iterator<Item = &'a PathBuf> {
        self.files.keys().filter(|name| {
            let (stem, extension) = (name.file_stem(), name.extension().unwrap_or_default());
            language.extensions.iter().any(|own| extension == &**own)
                && !stem.is_some_and(|stem| stem.eq_ignore_ascii_case(&self.module))
        })
    }

    pub fn has(&self, language: &Language) -> bool {
        self.sources(language).next().is_some()
    }
}

/// What a package does to a program before it is built.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packaging {
    /// The package's real path. The program may use any file in the package, and none outside it.
    pub root: Option<PathBuf>,
    /// A folder whose files are added to the program's own, and replace those of the same name.
    pub overlay: Option<PathBuf>,
    /// The real targets of those links in the package that the loader has found safe for this
    /// program.
    pub linked: Vec<PathBuf>,
    /// Each run gets a copy of the program's files in its working folder.
    pub runs_among_its_files: bool,
    /// The time that the package allows for compiling.
    pub build_time: Option<Duration>,
    /// The file at which the program starts.
    pub entry: Option<PathBuf>,
    /// Texts to replace in the program's files, each with its replacement.
    pub constants: Vec<(String, String)>,
    /// Headers that the package only describes, each with the real path that it would have, and its
    /// text. A program that includes one gets that text, whatever lies at the path.
    pub made_headers: Vec<(PathBuf, String)>,
    /// Compiler flags, which follow the language's own.
    pub flags: Vec<String>,
}

/// The words of `--command`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Command {
    pub words: Vec<String>,
    /// The folder to which paths among the words are relative.
    pub base: PathBuf,
}

impl Source {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Crate(path) | Self::Executable(path) | Self::Invalid(path, _) => Some(path),
            Self::Refused { path, .. } => Some(path),
            Self::Code(code) => Some(&code.path),
            Self::Outputs(outputs) => Some(&outputs.path),
            Self::Command(_) => None,
        }
    }
}

/// A program that is ready to be started.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub path: PathBuf,
    /// The arguments and the values of `env` may contain `Program::LIMIT_PLACEHOLDERS`.
    pub arguments: Vec<OsString>,
    /// The arguments in which no placeholder is filled in.
    pub literal_words: Vec<String>,
    pub env: Vec<(OsString, OsString)>,
    /// Set for the solution of an output-only problem, which is never started.
    pub outputs: Option<Outputs>,
    pub grants: Grants,
    pub allowance: Allowance,
    /// The folder that holds the copy of the program's sources.
    pub source_folder: Option<PathBuf>,
    /// A folder whose files are copied into the working folder of each run.
    pub working_files: Option<PathBuf>,
    pub sources: Vec<PathBuf>,
    /// The user's files, of which `sources` are copies.
    pub origins: Vec<PathBuf>,
    /// Paths in the debugging symbols, each with the user's path for it. Set only for `--debug`.
    pub source_map: Vec<(PathBuf, PathBuf)>,
    /// The user's files and folders that the program reads in place.
    pub extra_reads: Vec<PathBuf>,
    pub trust: Trust,
    /// The program's runtime writes each line at once, even to a pipe.
    pub flushes_lines: bool,
    /// `--sanitize` would add the address sanitizer, which this build lacks.
    pub lacks_sanitizer: bool,
    /// Says what was chosen, if the program is a folder that could be started in several ways.
    pub choice: Option<String>,
    /// Says what this machine's toolchain made necessary, which holds for other programs too.
    pub toolchain_choice: Option<String>,
    pub has_driver: bool,
    /// For a folder or a part of one: the solution's file that starts the program or that the
    /// driver calls, or in C and C++ its compiled sources. The paths are within the submission.
    pub started_at: Option<String>,
    /// What the compiler printed, if the flags ask for warnings.
    pub warnings: Option<String>,
    /// Modules that untrusted code imports but was not given, each with the message to show if a
    /// run fails for lack of it.
    pub withheld_modules: Vec<(String, String)>,
    /// The message for a run that fails on a relative import. Set if the program starts in an inner folder.
    pub relative_import_message: Option<String>,
}

/// What a program may use in the sandbox, besides itself and the system.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    pub read: Vec<PathBuf>,
    /// Folders whose entries the program may list.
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

/// How much a program may use beyond the problem's limits, because of its language.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub const LIMIT_PLACEHOLDERS: [&str; 3] = ["{heap_mib}", "{stack_kib}", "{heap_hex}"];
    /// The JVM does not start with a smaller heap, or with a larger stack, than these.
    const MIN_HEAP: Size = Size::mib(32);
    const MAX_STACK: Size = Size::mib(1024);

    pub fn executable(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// All that was chosen, each in words that follow the program's name.
    pub fn choices(&self) -> impl Iterator<Item = &String> {
        self.toolchain_choice.iter().chain(&self.choice)
    }

    pub fn of_outputs(outputs: &Outputs) -> Self {
        Self {
            origins: vec![outputs.path.clone()],
            choice: outputs.note.clone(),
            outputs: Some(outputs.clone()),
            ..Self::executable(outputs.path.clone())
        }
    }

    /// The file that stands for this solution's output on `case`, in an output-only problem.
    pub fn given_output(&self, suite: &Suite, case: &Case) -> Option<PathBuf> {
        self.outputs.as_ref()?.file_for(suite, case)
    }

    /// Rewrites `text` so that it names the sources as the user does, and not by the paths of their copies.
    pub fn shorten_paths(&self, text: &mut Vec<u8>) {
        let Some(folder) = &self.source_folder else {
            return;
        };
        let folder = folder.join("");
        let folder = folder.as_os_str().as_encoded_bytes();
        let (mut shortened, mut start) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(text, folder) {
            shortened.extend(&text[start..at]);
            start = at + folder.len();
        }
        text.splice(..start, shortened);
    }

    /// `word` with its `LIMIT_PLACEHOLDERS` filled in. `limits` must include the allowance.
    pub fn filled(&self, word: &OsStr, limits: &Limits) -> OsString {
        let is_literal = |text: &str| self.literal_words.iter().any(|word| word == text);
        let Some(text) = word
            .to_str()
            .filter(|text| text.contains('{') && !is_literal(text))
        else {
            return word.to_owned();
        };
        // A quarter of the extra memory is for the garbage collector, and the rest for the runtime.
        let runtime = self.allowance.extra_memory.0 / 4 * 3;
        let heap = Size(limits.memory.0.saturating_sub(runtime)).max(Self::MIN_HEAP);
        let stack = heap.min(Self::MAX_STACK);
        text.replace(Self::LIMIT_PLACEHOLDERS[0], &(heap.0 >> 20).to_string())
            .replace(Self::LIMIT_PLACEHOLDERS[1], &stack.kib().to_string())
            .replace(Self::LIMIT_PLACEHOLDERS[2], &format!("{:x}", heap.0))
            .into()
    }
}
