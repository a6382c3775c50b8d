//! The workloads, and the commands that grade them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::{Result, compile, process};

pub struct Rig {
    folder: TempDir,
    grader: PathBuf,
    usage: PathBuf,
}

/// A folder with a source, its executable `solution`, and cases from `data/1.in` on.
pub struct Workload {
    pub folder: PathBuf,
    /// The name of the source: `solution.cpp` or `solution.c`.
    source: PathBuf,
    pub cases: usize,
    /// The exit code that the grader must give.
    pub code: i32,
}

pub struct Usage {
    pub cpu_ms: f64,
    /// The peak memory of the command's largest process.
    pub mib: f64,
}

impl Workload {
    pub fn file(&self, case: usize, ending: &str) -> PathBuf {
        self.folder.join(format!("data/{case}.{ending}"))
    }

    /// The time that it takes only to start the solution on each case. This is the
    /// lowest possible cost, since Rust starts such a command with `posix_spawn`.
    pub fn start_only(&self) -> Result<Duration> {
        let start = |case| {
            let mut solution = Command::new(self.folder.join("solution"));
            // Cargo's library path would slow each start.
            process::run(
                solution
                    .env_clear()
                    .stdin(File::open(self.file(case, "in"))?)
                    .stdout(Stdio::null()),
            )
        };
        (1..=self.cases).map(start).sum()
    }
}

impl Rig {
    pub fn new() -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let usage = compile::cpp_file("crates/bench/programs/usage.cpp", folder.path())?;
        Ok(Self {
            folder,
            grader: compile::workspace_crate("grader")?,
            usage,
        })
    }

    pub fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    /// The caller still has to write the workload's cases.
    pub fn workload(&self, program: &str, cases: usize) -> Result<Workload> {
        let folder = tempfile::tempdir_in(self.folder.path())?.keep();
        let source = format!("crates/bench/programs/{program}");
        let copy =
            Path::new("solution").with_extension(program.rsplit('.').next().unwrap_or_default());
        fs::create_dir(folder.join("data"))?;
        fs::copy(
            Path::new(compile::WORKSPACE).join(&source),
            folder.join(&copy),
        )?;
        fs::rename(
            compile::cpp_file(&source, &folder)?,
            folder.join("solution"),
        )?;
        Ok(Workload {
            folder,
            source: copy,
            cases,
            code: 0,
        })
    }

    pub fn tiny(&self, program: &str, cases: usize) -> Result<Workload> {
        let work = self.workload(program, cases)?;
        for case in 1..=cases {
            fs::write(work.file(case, "in"), format!("{case} 1\n"))?;
            fs::write(work.file(case, "out"), format!("{}\n", case + 1))?;
        }
        settle(work)
    }

    /// `way` is how the output differs from the answer; see `numbers.cpp`.
    pub fn large(&self, megabytes: usize, way: &str) -> Result<Workload> {
        let work = self.workload("numbers.cpp", 1)?;
        let input = work.file(1, "in");
        fs::write(&input, format!("{megabytes} plain\n"))?;
        let mut solution = Command::new(work.folder.join("solution"));
        process::run(
            solution
                .stdin(File::open(&input)?)
                .stdout(File::create(work.file(1, "out"))?),
        )?;
        fs::write(&input, format!("{megabytes} {way}\n"))?;
        settle(Workload {
            code: i32::from(way == "wrong"),
            ..work
        })
    }

    /// A command that runs in `folder`, discards its output, and keeps its own files in
    /// the rig's folder.
    pub fn command(&self, program: impl AsRef<Path>, folder: &Path) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(folder).env_remove("LD_LIBRARY_PATH");
        command
            .env("GRADER_CONFIG", "/dev/null")
            .env("GRADER_CACHE", self.cache())
            .env("XDG_CACHE_HOME", self.cache());
        command.stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// A grader command with the whole sandbox and all limits. It has been run once, so
    /// the solution is already built.
    pub fn grader(&self, work: &Workload, jobs: usize) -> Result<Command> {
        self.grader_with(work, &format!("-j {jobs}"))
    }

    /// The same grader command with `flags` added, which are split at spaces.
    pub fn grader_with(&self, work: &Workload, flags: &str) -> Result<Command> {
        let mut grader = self.command(&self.grader, &work.folder);
        grader
            .arg("test")
            .arg(&work.source)
            .args("--data data --sandbox strict --output-limit 1GiB".split(' '))
            .args(flags.split(' '));
        process::run_to(work.code, &mut grader)?;
        Ok(grader)
    }

    pub fn shell_loop(&self, work: &Workload) -> Command {
        let mut shell = self.command("sh", &work.folder);
        shell.args([
            "-ec",
            r#"for input in data/*.in; do ./solution < "$input" | cmp - "${input%.in}.out"; done"#,
        ]);
        shell
    }

    /// Runs `command` once, and measures its CPU time and peak memory.
    pub fn usage(&self, command: &Command, stdin: Option<File>) -> Result<Usage> {
        let file = self.folder.path().join("used");
        let mut wrapped = self.command(
            &self.usage,
            command.get_current_dir().unwrap_or(self.folder.path()),
        );
        wrapped
            .arg(&file)
            .arg(command.get_program())
            .args(command.get_args());
        wrapped.envs(
            command
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        if !matches!(
            wrapped
                .stdin(stdin.map_or(Stdio::null(), Stdio::from))
                .status()?
                .code(),
            Some(0 | 1)
        ) {
            return Err(format!("{command:?} failed").into());
        }
        let used = fs::read_to_string(file)?;
        let (micros, kib) = used.split_once(' ').ok_or("no usage was written")?;
        Ok(Usage {
            cpu_ms: micros.parse::<f64>()? / 1000.0,
            mib: kib.parse::<f64>()? / 1024.0,
        })
    }
}

/// Flushes pending files to the disk, so that this does not happen while something is
/// being timed.
fn settle(work: Workload) -> Result<Workload> {
    process::run(Command::new("sync").arg("--file-system").arg(&work.folder)).map(|_| work)
}
