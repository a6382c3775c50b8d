//! The command line and environment that start one run. Both runners use them.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
#[cfg(windows)]
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use super::Run;
use crate::model::text;

#[cfg(unix)]
pub const SEARCH_PATH: &str = if cfg!(target_os = "macos") {
    // Homebrew is in the first folder on arm64, and in the second on Intel processors.
    "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"
} else {
    "/usr/local/bin:/usr/bin:/bin"
};

const FOREIGN: &str =
    "; it is damaged, or made for another system or processor, so build it here from its source";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    pub program: OsString,
    arguments: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    pub folder: OsString,
    pub start_in: OsString,
}

impl Invocation {
    pub fn new(run: &Run) -> Self {
        let filled = |word: &OsString| run.program.filled(word, &run.limits);
        let own_arguments = run.program.arguments.iter().map(filled);
        let env = run.program.env.iter();
        let env = env.map(|(name, value)| (name.clone(), filled(value)));
        Self {
            program: run.program.path.clone().into(),
            arguments: own_arguments.chain(run.arguments.clone()).collect(),
            env: env.collect(),
            folder: run.folder.path().into(),
            start_in: run.start_in.into(),
        }
    }

    /// The program's whole environment. The user's own variables are not passed on.
    fn environment(&self) -> BTreeMap<OsString, OsString> {
        let folder = || Some(self.folder.clone());
        #[cfg(unix)]
        let defaults = [
            ("PATH", Some(SEARCH_PATH.into())),
            ("LANG", Some("C.UTF-8".into())),
            // Solutions need not free their memory, and the leak checker would need ptrace.
            ("ASAN_OPTIONS", Some("detect_leaks=0".into())),
            ("HOME", folder()),
            ("TMPDIR", folder()),
        ];
        #[cfg(not(unix))]
        let defaults = [
            // Windows finds its own libraries through these two.
            ("PATH", std::env::var_os("PATH")),
            ("SystemRoot", std::env::var_os("SystemRoot")),
            // Programs and scripts start one another through these.
            ("ComSpec", std::env::var_os("ComSpec")),
            ("PATHEXT", std::env::var_os("PATHEXT")),
            ("SystemDrive", std::env::var_os("SystemDrive")),
            // Python would otherwise read and print in the system's code page.
            ("PYTHONUTF8", Some("1".into())),
            ("USERPROFILE", folder()),
            ("TEMP", folder()),
            ("TMP", folder()),
        ];
        let mut environment = BTreeMap::new();
        for (name, value) in defaults {
            environment.extend(value.map(|value| (name.into(), value)));
        }
        environment.extend(self.env.iter().cloned());
        environment
    }

    /// Adds everything else to a command that starts the program.
    #[cfg(windows)]
    pub fn completed(&self, mut command: Command, [stdin, stdout, stderr]: [Stdio; 3]) -> Command {
        command.args(&self.arguments).current_dir(&self.start_in);
        command.env_clear().envs(self.environment());
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        command
    }

    /// Calls `spawn` with the command line and the environment, and explains its error.
    #[cfg(unix)]
    pub fn start<T>(
        &self,
        mut spawn: impl FnMut(&[CString], &[CString]) -> io::Result<T>,
    ) -> io::Result<T> {
        let started = self.c_strings().and_then(|[arguments, env]| {
            match spawn(&arguments, &env) {
                // As in a shell, a text file with no #! line is a shell script.
                Err(cause) if cause.raw_os_error() == Some(libc::ENOEXEC) && self.is_text() => {
                    spawn(&[&[c"/bin/sh".to_owned()], &arguments[..]].concat(), &env)
                }
                started => started,
            }
        });
        started.map_err(|cause| self.start_error(&cause))
    }

    /// The command line and the environment, as `exec` takes them.
    fn c_strings(&self) -> io::Result<[Vec<CString>; 2]> {
        let words = [&self.program].into_iter().chain(&self.arguments);
        let words = words.map(|word| CString::new(word.as_encoded_bytes()));
        let env = self.environment().into_iter().map(|(name, value)| {
            CString::new([name.as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat())
        });
        let words = words.collect::<Result<_, _>>()?;
        Ok([words, env.collect::<Result<_, _>>()?])
    }

    /// Whether the program is a text file. Every format of compiled program has a zero byte in its
    /// header.
    fn is_text(&self) -> bool {
        let mut head = Vec::new();
        File::open(&self.program)
            .and_then(|file| file.take(64).read_to_end(&mut head))
            .is_ok_and(|_| !head.contains(&0))
    }

    /// Explains to the user why the program did not start.
    pub fn start_error(&self, cause: &io::Error) -> io::Error {
        let program = Path::new(&self.program);
        let hint = match cause.kind() {
            // This is ERROR_BAD_EXE_FORMAT, or ERROR_EXE_MACHINE_TYPE_MISMATCH.
            _ if cfg!(windows) && matches!(cause.raw_os_error(), Some(193 | 216)) => FOREIGN,
            // The hints below are about #! lines, dynamic loaders and the sandbox.
            _ if cfg!(windows) => "",
            io::ErrorKind::NotFound if self.is_text() => {
                "; its #! line names a missing interpreter, or ends in CRLF"
            }
            io::ErrorKind::NotFound if program.exists() => {
                "; it needs a dynamic loader that this system lacks, so build it here from its source"
            }
            #[cfg(unix)]
            _ if cause.raw_os_error() == Some(libc::ENOEXEC) && !self.is_text() => FOREIGN,
            io::ErrorKind::PermissionDenied => {
                "; in the sandbox, even root cannot enter another user's private folder, and a #! line cannot name a program of the project"
            }
            _ => "",
        };
        let (name, reason) = (text::file_name(program), text::reason(cause));
        io::Error::other(format!("cannot start {name}: {reason}{hint}"))
    }
}
