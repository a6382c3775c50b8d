//! Each program in `tests/programs/zoo` declares its verdict, and must get it. A line that starts
//! with `portable:` says why the portable runner cannot give that verdict, and one that starts
//! with `unix:` says why the program is not for Windows.

use std::fs;

use crate::support::system::{self, Call};
use crate::support::{Project, host, programs};

/// Judges every program, as every user. `denied` are the calls that the kernel refuses.
fn judge_all(mode: &str, denied: &[Call]) {
    let mut sources: Vec<_> = fs::read_dir(programs::sources().join("zoo"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    sources.sort();
    assert!(sources.len() >= 30);
    let input = "1 2\n".to_owned() + &"more than a pipe holds\n".repeat(100_000);
    let mut faults = Vec::new();
    for source in sources {
        let name = source.file_stem().unwrap().to_str().unwrap();
        let text = fs::read_to_string(&source).unwrap();
        let declared = |key: &str| {
            text.lines()
                .find_map(|line| line.strip_prefix(&format!("//! {key}: ")))
        };
        if mode.contains("portable") && declared("portable").is_some()
            || cfg!(windows) && declared("unix").is_some()
        {
            continue;
        }
        let (verdict, says) = (declared("verdict").unwrap(), declared("says").unwrap_or(""));
        let flags = format!("{mode} --time-limit 15 {}", declared("flags").unwrap_or(""));
        for user in host::users() {
            let project = Project::solved_by(&format!("zoo/{name}"));
            project.case("p/s/1", &input, "3\n");
            let project = project.owned_by(user);
            let ran = system::denying(denied, || project.report(&flags));
            let case = ran.case(0);
            if cfg!(unix) && mode.contains("portable") {
                // This runner kills the rest of a process group, but cannot wait for it.
                host::eventually("the solution is gone", || project.running_solutions() == 0);
            }
            let as_declared = case["verdict"] == verdict
                && case["message"].as_str().unwrap_or("").contains(says)
                && ran.code == Some(i32::from(verdict != "AC"));
            if !as_declared || !project.is_tidy() {
                faults.push(format!(
                    "{name} as {user:?}, tidy {}: {case}\n{}",
                    project.is_tidy(),
                    ran.stderr
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn in_the_sandbox() {
    judge_all("", &[]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's system calls")]
fn where_user_namespaces_are_denied() {
    judge_all("", &[Call::Unshare]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn with_the_sandbox_off() {
    judge_all("--sandbox off", &[]);
}

#[test]
fn with_the_portable_runner() {
    judge_all("--runner portable", &[]);
}
