//! The command that starts one run, the same for both runners.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::Command;

use serde::{Deserialize, Serialize};

use super::Run;
use crate::model::text;

#[cfg(unix)]
pub const SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Serialize, Deserialize)]
pub struct Invocation {
    pub program: OsString,
    arguments: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    pub folder: OsString,
    start_in: OsString,
}

impl Invocation {
    pub fn of(run: &Run) -> Self {
        let filled = |word: &OsString| run.program.filled(word, &run.limits);
        let own = run.program.arguments.iter().map(filled);
        let env = run.program.env.iter();
        Self {
            program: run.program.path.clone().into(),
            arguments: own.chain(run.arguments.iter().cloned()).collect(),
            env: env
                .map(|(name, value)| (name.clone(), filled(value)))
                .collect(),
            folder: run.folder.path().into(),
            start_in: run.start_in.into(),
        }
    }

    /// It has none of the user's environment.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .current_dir(&self.start_in)
            .env_clear();
        #[cfg(unix)]
        command
            .envs([("PATH", SEARCH_PATH), ("LANG", "C.UTF-8")])
            // Solutions need not free their memory, and the leak checker needs ptrace.
            .env("ASAN_OPTIONS", "detect_leaks=0")
            .envs([("HOME", &self.folder), ("TMPDIR", &self.folder)]);
        // Windows finds its own libraries through these.
        #[cfg(not(unix))]
        command
            .envs(
                ["PATH", "SystemRoot"]
                    .into_iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            )
            .envs([("TEMP", &self.folder), ("TMP", &self.folder)]);
        command.envs(self.env.iter().cloned());
        command
    }

    /// Why the program did not start, for the user.
    pub fn start_error(&self, cause: &io::Error) -> io::Error {
        let program = Path::new(&self.program);
        let hint = match cause.kind() {
            io::ErrorKind::NotFound if program.exists() => {
                "; its #! line names a missing interpreter, or ends in CRLF"
            }
            io::ErrorKind::PermissionDenied => {
                "; in the sandbox even root cannot enter another user's private folder, nor a #! line name a program of the project"
            }
            _ => "",
        };
        let name = text::name(program.file_name().unwrap_or_default());
        io::Error::other(format!(
            "cannot start {name}: {}{hint}",
            text::reason(cause)
        ))
    }
}
