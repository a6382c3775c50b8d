//! A temporary project, and the commands that run the grader in it.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
#[cfg(unix)]
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::host::User;
use super::{Ran, programs, system};

const GRADER: &str = env!("CARGO_BIN_EXE_grader");

const PERSONAL: &str = "../personal/config.toml";

/// A project in a temporary folder, with a cache and a `TMPDIR` of its own beside it.
pub struct Project {
    _folder: TempDir,
    pub outside: PathBuf,
    pub root: PathBuf,
    user: User,
}

impl Project {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let outside = dunce::canonicalize(folder.path()).unwrap();
        let project = Self {
            root: outside.join("project"),
            outside,
            _folder: folder,
            user: None,
        };
        fs::create_dir(project.outside.join("tmp")).unwrap();
        project.write("grader.toml", "");
        project
    }

    /// A folder with no `grader.toml`.
    pub fn none() -> Self {
        let folder = Self::new();
        fs::remove_file(folder.path("grader.toml")).unwrap();
        folder
    }

    /// A project with these files, in which `.sh` files are sources, so that the test needs no
    /// compiler.
    pub fn of_scripts(files: &[(&str, &str)]) -> Self {
        let project = Self::new();
        project
            .config("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'")
            .files(files);
        project
    }

    pub fn files(&self, files: &[(&str, &str)]) -> &Self {
        files.iter().fold(self, |project, (path, content)| {
            project.write(path, content)
        })
    }

    /// Writes an input and its answer. `path` is their path without the extension.
    pub fn pair(&self, path: &str, input: &str, answer: &str) -> &Self {
        self.write(format!("{path}.in"), input)
            .write(format!("{path}.out"), answer)
    }

    /// A project whose problem `p` is solved by printing the input.
    pub fn echoing() -> Self {
        let project = Self::new();
        project.echo_solution("p");
        project
    }

    /// A project whose problem `p` is solved by the test program `name`.
    pub fn solved_by(name: &str) -> Self {
        let project = Self::new();
        project.install(&programs::compiled(name), "problems/p/solution");
        project
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn config(&self, content: &str) -> &Self {
        self.write("grader.toml", content)
    }

    /// Gives the project's user personal settings, in the folder `personal` beside the project.
    pub fn personal(&self, content: &str) -> &Self {
        self.write(PERSONAL, content)
    }

    /// `id` is `problem/suite/name`.
    pub fn case(&self, id: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.write(format!("testdata/{id}.in"), input)
            .write(format!("testdata/{id}.out"), answer)
    }

    pub fn echo_solution(&self, problem: &str) -> &Self {
        self.script(&format!("problems/{problem}/solution"), "exec cat")
    }

    pub fn script(&self, relative: &str, commands: &str) -> &Self {
        let draft = self.outside.join("draft");
        fs::write(&draft, format!("#!/bin/sh\n{commands}\n")).unwrap();
        self.install(&draft, relative)
    }

    pub fn install(&self, program: &Path, relative: &str) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        system::install(program, &path);
        self
    }

    /// Makes `user` the owner of the project, and gives it a copy of the grader that it can run.
    pub fn owned_by(mut self, user: User) -> Self {
        if let Some(id) = user {
            self.install(Path::new(GRADER), "../grader");
            let status = Command::new("chown")
                .arg("-R")
                .arg(format!("{id}:{id}"))
                .arg(&self.outside)
                .status();
            assert!(status.unwrap().success());
        }
        self.user = user;
        self
    }

    /// A command that runs any program as the project's user, in the project's folder and with its
    /// environment.
    pub fn tool(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .env("GRADER_CACHE", self.outside.join("cache"))
            .env("GRADER_CONFIG", "/dev/null")
            .envs(["TMPDIR", "TMP"].map(|name| (name, self.outside.join("tmp"))))
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for name in [
            "CARGO_PKG_NAME",
            "CARGO_TARGET_DIR",
            "CPATH",
            "C_INCLUDE_PATH",
            "CPLUS_INCLUDE_PATH",
            "NO_COLOR",
            "GITHUB_ACTIONS",
            "GITHUB_WORKSPACE",
            "GITHUB_STEP_SUMMARY",
            "CI_NODE_INDEX",
            "SLURM_ARRAY_TASK_ID",
        ] {
            command.env_remove(name);
        }
        let personal = self.path(PERSONAL);
        if personal.exists() {
            command.env("GRADER_CONFIG", personal).env_remove("CI");
        }
        #[cfg(unix)]
        if let Some(id) = self.user {
            command.uid(id).gid(id);
        }
        command
    }

    /// A `PATH` that has the folder `tools` beside the project, and then the system's programs.
    pub fn search_path(&self, tools: &str) -> OsString {
        let folders = [self.outside.join(tools)].into_iter();
        env::join_paths(folders.chain(system::program_folders())).unwrap()
    }

    pub fn grader(&self) -> PathBuf {
        self.user
            .map_or(GRADER.into(), |_| self.outside.join("grader"))
    }

    /// A command that runs the grader. `words` are its arguments, split at spaces.
    pub fn command(&self, words: &str) -> Command {
        let mut command = self.tool(self.grader());
        #[cfg(unix)]
        command.arg0("grader");
        command.args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.command(words))
    }

    /// Runs the grader with the JSON report on stdout.
    pub fn report(&self, words: &str) -> Ran {
        self.run(&format!("{words} --json -"))
    }

    /// Grades each `name VERDICT` of `expected` on the problem `p`, as untrusted code in the folder
    /// `s`, and asserts its verdict.
    #[track_caller]
    pub fn assert_verdicts(&self, expected: &[&str], flags: &str) -> Ran {
        let names = expected.iter().filter_map(|line| line.split(' ').next());
        let names = Vec::from_iter(names).join(" ");
        let ran = self.report(&format!(
            "-C s test {names} --problem p --untrusted {flags}"
        ));
        assert_eq!(ran.results(), expected, "{ran}");
        ran
    }

    /// Runs `commands` in a shell that has mounts of its own; `"$0"` is the grader.
    pub fn with_mounts(&self, commands: &str) -> Ran {
        Ran::of(
            self.tool("unshare")
                .args(["-rm", "sh", "-ec", commands])
                .arg(self.grader()),
        )
    }

    pub fn append(&self, relative: &str, content: &[u8]) {
        let mut file = File::options()
            .append(true)
            .open(self.path(relative))
            .unwrap();
        file.write_all(content).unwrap();
    }

    pub fn running_solutions(&self) -> usize {
        system::processes_from(&self.root)
    }

    /// Whether no solution is still running, and the temporary folder is empty.
    pub fn is_tidy(&self) -> bool {
        // Windows cannot remove the folder of a program that still runs.
        (cfg!(windows) || self.running_solutions() == 0)
            && fs::read_dir(self.outside.join("tmp")).unwrap().count() == 0
    }
}
