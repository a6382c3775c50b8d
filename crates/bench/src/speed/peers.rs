//! Other graders, each with a workload in its own format. They run with no network.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{SystemTime, UNIX_EPOCH};

use super::rig::{Rig, Workload};
use crate::{Result, compile, process};

pub struct Peer {
    /// The package's requirement, as pip takes it.
    pub requirement: &'static str,
    words: &'static str,
    /// The folder of the cases, the folder of the solution, and the extension of an
    /// answer file.
    places: [&'static str; 3],
    files: &'static [(&'static str, &'static str)],
    /// What the tool prints when every case has passed.
    success: &'static str,
}

const KATTIS: [&str; 3] = ["data/secret", "submissions/accepted", "ans"];

const PEERS: [Peer; 4] = [
    Peer {
        requirement: "rime==2.2.1",
        words: "rime test -j 1",
        places: ["sum/tests", "sum/solution", "diff"],
        files: &[
            ("PROJECT", ""),
            (
                "sum/PROBLEM",
                "problem(time_limit=5.0, id='A', title='sum', reference_solution='solution')",
            ),
            ("sum/tests/TESTSET", ""),
            (
                "sum/solution/SOLUTION",
                "cxx_solution(src='solution.cpp', flags=['-O2'])",
            ),
        ],
        success: "solution  OK",
    },
    Peer {
        requirement: "online-judge-tools==11.5.1",
        words: "oj test --silent -c ../solution -d data",
        places: ["data", ".", "out"],
        files: &[],
        success: "test success",
    },
    Peer {
        requirement: "bapctools==2026.10.0",
        words: "bt run --no-generate --no-bar --no-test-case-sanity-checks -j 1",
        places: KATTIS,
        files: &[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nname: sum\nuuid: 00000000-0000-4000-8000-UNIQUE\nlimits: {output: 64, time_limit: 5}",
            ),
            ("statement/problem.en.tex", r"\problemname{sum}"),
        ],
        success: "solution.cpp:  AC",
    },
    Peer {
        requirement: "problemtools==1.20260907",
        words: "verifyproblem . -p submissions -j 1",
        places: KATTIS,
        files: &[
            ("problem.yaml", "name: sum\nlimits: {output: 64}"),
            ("problem_statement/problem.en.tex", r"\problemname{sum}"),
        ],
        success: "OK: AC",
    },
];

fn programs() -> Result<PathBuf> {
    Ok(compile::target()?.join("peers/bin"))
}

impl Peer {
    /// Installs the other graders in the target folder, unless they are already there.
    pub fn installed() -> Result<[Self; 4]> {
        let done = programs()?.with_file_name("installed");
        let wanted = PEERS.map(|peer| peer.requirement);
        if fs::read_to_string(&done).ok() != Some(wanted.join(" ")) {
            process::run(
                Command::new("python3")
                    .args(["-m", "venv"])
                    .arg(compile::target()?.join("peers")),
            )?;
            process::run(
                Command::new(programs()?.join("pip"))
                    .args(["install", "--quiet"])
                    .args(wanted),
            )?;
            fs::write(done, wanted.join(" "))?;
        }
        Ok(PEERS)
    }

    /// The returned command has been run once, to fill its caches and to check that it
    /// accepts the solution.
    pub fn command(&self, rig: &Rig, work: &Workload) -> Result<Command> {
        let (program, arguments) = self.words.split_once(' ').ok_or("a peer needs arguments")?;

        let folder = work.folder.join(program);
        if !folder.exists() {
            self.lay_out(work, &folder)?;
        }
        forestall_updates(&rig.cache())?;
        let mut command = rig.command("unshare", &folder);
        command
            .arg("-rn")
            .arg(programs()?.join(program))
            .args(arguments.split(' '))
            .env("TMPDIR", &work.folder);
        let first = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .output()?;
        let said = String::from_utf8_lossy(&[first.stdout, first.stderr].concat()).into_owned();
        if !first.status.success() || !said.contains(self.success) {
            return Err(format!("{program} did not accept the solution:\n{said}").into());
        }
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(command)
    }

    fn lay_out(&self, work: &Workload, folder: &Path) -> Result<()> {
        let place = |relative: &str| -> Result<PathBuf> {
            let path = folder.join(relative);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            Ok(path)
        };
        let [cases, solution, answer] = self.places;
        for case in 1..=work.cases {
            fs::hard_link(work.file(case, "in"), place(&format!("{cases}/{case}.in"))?)?;
            fs::hard_link(
                work.file(case, "out"),
                place(&format!("{cases}/{case}.{answer}"))?,
            )?;
        }
        fs::copy(
            work.folder.join("solution.cpp"),
            place(&format!("{solution}/solution.cpp"))?,
        )?;
        // BAPCtools remembers the id of each problem that it has seen.
        let unique = format!("{:012x}", RandomState::new().hash_one(folder) >> 16);
        self.files.iter().try_for_each(|(path, content)| {
            Ok(fs::write(place(path)?, content.replace("UNIQUE", &unique))?)
        })
    }
}

/// oj looks for a newer version of itself, unless its cache says that it has just
/// looked.
fn forestall_updates(cache: &Path) -> Result<()> {
    let looked = serde_json::json!({"time": SystemTime::now().duration_since(UNIX_EPOCH)?.as_secs(), "version": "0.0.0"});
    let both = serde_json::json!({"online-judge-tools": looked, "online-judge-api-client": looked});
    let folder = cache.join("online-judge-tools");
    fs::create_dir_all(&folder)?;
    Ok(fs::write(folder.join("pypi.json"), both.to_string())?)
}
