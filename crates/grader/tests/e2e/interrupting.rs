//! A signal ends every long step, and leaves nothing half-written.
//!
//! Each step here would take minutes or never end, so no test needs to measure time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::support::host::{self, Bystander};
use crate::support::{Project, sums, system};

const SIGNALS: [(&str, i32); 3] = [("INT", 130), ("TERM", 143), ("HUP", 129)];

fn start(project: &Project, words: &str) -> Bystander {
    Bystander(project.command(words).spawn().unwrap())
}

fn exit_code(grader: &mut Bystander) -> Option<i32> {
    host::eventually("it exits", || grader.0.try_wait().unwrap().is_some());
    grader.0.wait().unwrap().code()
}

/// How far `grader` has read in `file`, if it has that open.
fn position(grader: &Child, file: &Path) -> Option<u64> {
    let process = PathBuf::from(format!("/proc/{}", grader.id()));
    let open = fs::read_dir(process.join("fd")).ok()?.flatten();
    open.filter(|entry| fs::read_link(entry.path()).is_ok_and(|target| target == file))
        .filter_map(|entry| {
            let info = fs::read_to_string(process.join("fdinfo").join(entry.file_name())).ok()?;
            info.split_whitespace().nth(1)?.parse().ok()
        })
        .max()
}

/// Every file and folder under `folder`, hidden ones too.
fn tree(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let entries = entries.into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn reading_a_huge_file_is_cut_short_and_what_finished_is_reported() {
    let steps = [
        // Cleaning, comparing and hashing.
        ("2.in", ""),
        ("2.out", "--raw --compare unordered"),
        ("2.in", "--raw --cached"),
    ];
    for ((name, flags), (signal, code)) in steps.into_iter().zip(SIGNALS) {
        let project = Project::new();
        project
            .script("problems/p/solution", "echo 1")
            .case("p/s/1", "1\n", "1\n")
            .case("p/s/2", "2\n", "2\n");
        // It is sparse, so it takes no room.
        let huge = project.path("testdata/p/s").join(name);
        File::create(&huge).unwrap().set_len(1 << 40).unwrap();
        let mut grader = start(&project, &format!("-j1 --json r.json {flags}"));
        host::eventually("it reads the file", || {
            position(&grader.0, &huge) > Some(1 << 20)
        });
        system::signal(&grader.0, signal);
        assert_eq!(exit_code(&mut grader), Some(code), "{flags}");
        let report: serde_json::Value = serde_json::from_str(&project.read("r.json")).unwrap();
        let cases = &report["results"][0]["cases"];
        assert_eq!([&cases[0]["verdict"], &cases[1]["verdict"]], ["AC", "SK"]);
        assert!(project.is_tidy());
    }
}

#[test]
fn a_wait_that_never_looks_for_a_signal_is_ended_too() {
    for (signal, code) in SIGNALS {
        let project = Project::echoing();
        project.case("p/s/1", "1\n", "1\n");
        // Nobody reads this pipe, so opening it blocks.
        let made = Command::new("mkfifo").arg(project.path("pipe")).status();
        assert!(made.unwrap().success());
        let mut grader = start(&project, "--junit r.xml --json pipe");
        host::eventually("it writes reports", || project.path("r.xml").exists());
        system::signal(&grader.0, signal);
        assert_eq!(exit_code(&mut grader), Some(code));
        assert!(project.is_tidy());
    }
}

#[test]
fn waiting_for_the_cache_s_lock_is_ended() {
    let project = sums::project();
    project
        .case("p/s/1", "1\n1\n", "1\n")
        .write("../cache/builds/.lock", "");
    let path = project.outside.join("cache/builds/.lock");
    let lock = File::open(&path).unwrap();
    lock.lock().unwrap();
    let mut grader = start(&project, "run");
    host::eventually("it waits", || position(&grader.0, &path).is_some());
    system::signal(&grader.0, "TERM");
    assert_eq!(exit_code(&mut grader), Some(143));
    assert!(project.is_tidy());
}

#[test]
fn an_interrupted_gen_leaves_the_project_as_it_was() {
    for (signal, code) in SIGNALS {
        let project = sums::project();
        let mark = project.outside.join("mark");
        let stall = format!(": > '{}'; exec sleep 50", mark.display());
        project
            .write("problems/p/cases.txt", "s/first 1\ns/second 2\n")
            .write(
                "problems/p/generator.sh",
                format!("[ $1 = 1 ] || {{ {stall}; }}\n{}", sums::GENERATOR),
            );
        let before = tree(&project.root);
        let mut grader = start(&project, "gen -j1 --sandbox off");
        host::eventually("the second case is begun", || mark.exists());
        assert_ne!(tree(&project.root), before, "the first case has no drafts");
        system::signal(&grader.0, signal);
        assert_eq!(exit_code(&mut grader), Some(code));
        assert_eq!(tree(&project.root), before);
        assert!(project.is_tidy());
    }
}

#[test]
fn under_nohup_a_hangup_changes_nothing() {
    let project = Project::new();
    let [begun, go_on] = ["begun", "go-on"].map(|name| project.outside.join(name));
    let waits = format!(
        ": > '{}'; for i in $(seq 500); do [ -e '{}' ] || sleep 0.1; done; cat",
        begun.display(),
        go_on.display()
    );
    project
        .script("problems/p/solution", &waits)
        .case("p/s/1", "1\n", "1\n");
    let mut nohup = project.tool("nohup");
    nohup
        .arg(project.grader())
        .args(["--sandbox", "off", "--time-limit", "60"]);
    let mut grader = Bystander(nohup.spawn().unwrap());
    host::eventually("the solution runs", || begun.exists());
    system::signal(&grader.0, "HUP");
    fs::write(go_on, "").unwrap();
    assert_eq!(exit_code(&mut grader), Some(0));
}
