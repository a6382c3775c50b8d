//! Signals, closed pipes, several graders at once, and a full or read-only disk. Each gives a
//! correct result or a clear error, and leaves nothing behind.

use std::fs::{self, File};
use std::process::{Child, Command};

use crate::support::{Project, Ran, host, system};

/// A grader that has judged its first case, and is stuck in its second.
fn stuck(flags: &str) -> (Project, Child) {
    let project = Project::solved_by("obey");
    project
        .case("p/s/1", "", "ok\n")
        .case("p/s/2", "linger\n", "ok\n")
        .case("p/s/3", "", "ok\n")
        .write("report.json", r#"{"passed": true}"#);
    let grader = project
        .command(&format!("-j1 --time-limit 60 {flags}"))
        .spawn()
        .unwrap();
    host::eventually("the solution and its child run", || {
        project.running_solutions() == 2
    });
    (project, grader)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn an_interrupt_gives_what_finished_and_leaves_nothing() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        for sandbox in ["auto", "off"] {
            let (project, grader) = stuck(&format!("--sandbox {sandbox} --json report.json"));
            system::signal(&grader, signal);
            let mut ran = Ran::after(grader)
                .exits(code)
                .prints(&["INTERRUPTED  1/3 cases accepted"]);
            assert!(project.is_tidy());
            ran.stdout = fs::read_to_string(project.path("report.json")).unwrap();
            assert_eq!(ran.verdicts(), ["p/s/1 AC", "p/s/2 SK", "p/s/3 SK"]);
            assert!(ran.json()["passed"] == false && ran.json()["complete"] == false);
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn nothing_outlives_a_grader_that_is_killed() {
    for sandbox in ["auto", "off"] {
        let (project, grader) = stuck(&format!("--sandbox {sandbox} --json report.json"));
        assert!(
            !project.path("report.json").exists(),
            "an earlier report still stands"
        );
        system::signal(&grader, "KILL");
        assert_eq!(Ran::after(grader).code, None);
        host::eventually("all is gone", || project.is_tidy());
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn a_solution_that_kills_its_supervisor_is_a_judge_error_and_the_rest_goes_on() {
    let project = Project::new();
    project.script(
        "problems/p/solution",
        r#"read order; [ "$order" = kill ] && kill -9 $PPID; echo ok"#,
    );
    project
        .case("p/s/1", "kill\n", "ok\n")
        .case("p/s/2", "behave\n", "ok\n");
    let ran = project
        .report("-j1 --sandbox off")
        .exits(2)
        .complains(&["supervisor was killed"]);
    assert_eq!(ran.verdicts(), ["p/s/1 JE", "p/s/2 AC"]);
}

#[test]
fn a_closed_stdout_is_quiet_and_keeps_the_exit_code() {
    let project = Project::echoing();
    for (answer, code) in [("1\n", 0), ("2\n", 1)] {
        project.case("p/s/1", "1\n", answer);
        for flags in ["-v --sandbox off", "--json - --sandbox off"] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let ran = Ran::of(project.command(flags).stdout(writer)).exits(code);
            assert_eq!(ran.stderr, "");
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's devices")]
fn results_that_cannot_be_written_are_an_error() {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n");
    let full = File::options().write(true).open("/dev/full").unwrap();
    Ran::of(project.command("").stdout(full))
        .exits(2)
        .complains(&["cannot write to stdout: no space left"]);
    project
        .run("--json /dev/full")
        .exits(2)
        .complains(&["cannot write the report: no space left"]);
}

#[test]
fn an_inherited_deafness_to_children_does_no_harm() {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n");
    for runner in system::RUNNERS {
        let command = format!(r#"trap "" CHLD; exec "$0" --runner {runner}"#);
        Ran::of(
            project
                .tool("bash")
                .args(["-c", &command])
                .arg(project.grader()),
        )
        .exits(0);
    }
}

#[test]
fn several_graders_at_once_agree() {
    let project = Project::echoing();
    for number in 0..20 {
        project.case(
            &format!("p/s/{number}"),
            format!("{number}\n"),
            format!("{}\n", number % 10),
        );
    }
    let graders: Vec<Child> = (0..4)
        .map(|_| project.command("").spawn().unwrap())
        .collect();
    for grader in graders {
        let ran = Ran::after(grader)
            .exits(1)
            .prints(&["10/20 cases accepted (10 WA)"]);
        let kept = ran
            .stdout
            .lines()
            .find_map(|line| line.strip_prefix("  output  "))
            .unwrap();
        assert_eq!(fs::read_to_string(kept).unwrap(), "10\n");
    }
    assert!(project.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's file modes")]
fn a_read_only_project_and_cache_give_the_right_verdicts() {
    let project = Project::echoing();
    project
        .case("p/s/1", "1\r\n", "1\n")
        .case("p/s/2", "2\n", "3\n")
        .write("../cache/.keep", "");
    let project = project.owned_by(host::ordinary_user());
    let chmod = |mode| {
        Command::new("chmod")
            .args(["-R", mode, ".", "../cache"])
            .current_dir(&project.root)
            .status()
    };
    assert!(chmod("a-w").unwrap().success());
    let (graded, with_report) = (project.run(""), project.run("--json report.json"));
    assert!(chmod("u+w").unwrap().success());
    graded.exits(1).prints(&[
        "1/2 cases accepted (1 WA)",
        "not kept: cannot write to the cache",
    ]);
    with_report
        .exits(2)
        .complains(&["cannot write the report: permission denied"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_full_disk_is_a_judge_error_only_where_it_matters() {
    if !host::can_mount() {
        return host::skip("it needs mounts of its own");
    }
    let project = Project::echoing();
    let large = "1234567\n".repeat(1 << 19);
    project.case("p/s/right", &large, &large).case(
        "p/s/to-store",
        &large,
        large.replace('\n', " "),
    );
    project.case("p/s/wrong", "1\n", "2\n");
    let fill = r#"mount -t tmpfs -o size=64k none "$TMPDIR"; cat testdata/p/s/right.in > "$TMPDIR/fill" || true"#;
    let ran = project.with_mounts(&format!(r#"{fill}; GRADER_CACHE="$TMPDIR" "$0" --json -"#));
    let ran = ran
        .exits(2)
        .complains(&["cannot store the output in the temporary folder: no space left"]);
    assert_eq!(
        ran.verdicts(),
        ["p/s/right AC", "p/s/to-store JE", "p/s/wrong WA"]
    );
}

#[test]
fn a_missing_temporary_folder_is_named() {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n");
    let mut command = project.command("");
    command.envs([("TMPDIR", "/nowhere"), ("TMP", "/nowhere")]);
    let ran = Ran::of(&mut command).exits(2).complains(&["/nowhere"]);
    // Only the native runner needs the folder to start, and its error has the advice.
    if cfg!(target_os = "linux") {
        ran.complains(&["TMPDIR"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_grader_that_is_suspended_does_not_fail_the_solution_that_it_held_up() {
    for runner in system::RUNNERS {
        let project = Project::solved_by("obey");
        let line = "x".repeat(4000);
        let orders = "nap 300\n".to_owned() + &format!("say {line}\n").repeat(1000);
        project.case("p/s/1", orders, format!("{line}\n").repeat(1000) + "ok\n");
        let grader = project
            .command(&format!("--wall-limit 3 --runner {runner}"))
            .spawn()
            .unwrap();
        host::eventually("the solution runs", || project.running_solutions() == 1);
        system::signal(&grader, "STOP");
        std::thread::sleep(std::time::Duration::from_millis(3500));
        system::signal(&grader, "CONT");
        Ran::after(grader).exits(0);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn a_low_ceiling_on_the_stack_is_pointed_out() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    let mut shell = project.tool("bash");
    shell
        .args(["-c", r#"ulimit -s 8192; exec "$0""#])
        .arg(project.grader());
    Ran::of(&mut shell)
        .exits(0)
        .complains(&["caps the stack at 8 MiB"]);
}
