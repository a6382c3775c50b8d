//! The portable runner, which macOS and Windows use. These tests select it with a flag.

use serde_json::json;

use crate::support::system::{self, Call};
use crate::support::{Project, Ran, host};

#[test]
fn it_measures_and_limits_a_run() {
    let project = Project::solved_by("obey");
    project
        .config("[problems.p.suites.slow]\nwall_limit = 0.3")
        .case("p/s/crash", "complain oh no\nexit 3\n", "ok\n")
        .case("p/s/fits", "touch 32\n", "ok\n")
        .case("p/s/flood", "flood\n", "ok\n")
        .case("p/s/large", "touch 100\n", "ok\n")
        .case("p/s/wrong", "say no\n", "ok\n")
        .case("p/slow/sleep", "nap 40000\n", "ok\n");
    let flags = "--runner portable --output-limit 1 --memory-limit 64 --time-limit 20";
    let ran = project.report(flags).exits(1);
    let verdicts = [
        "p/s/crash RE",
        "p/s/fits AC",
        "p/s/flood OLE",
        "p/s/large MLE",
        "p/s/wrong WA",
        "p/slow/sleep TLE",
    ];
    assert_eq!(ran.verdicts(), verdicts);
    let fits = ran.case(1);
    let most = if cfg!(windows) { 48 } else { 40 };
    let memory = fits["memory_kib"].as_u64().unwrap() >> 10;
    assert!(
        fits["cpu_ms"].is_f64() && (32..most).contains(&memory),
        "{fits}"
    );
    assert_eq!(ran.json()["runner"], "portable");
    assert_eq!(
        ran.json()["sandbox"],
        json!({"mode": "auto", "landlock": false, "seccomp": false, "namespaces": false})
    );
    let shown = ["│ oh no", "MiB / 64 MiB", "--runner portable"];
    project.run(flags).prints(&shown);
    assert!(project.is_tidy());
}

#[test]
fn it_says_that_it_has_no_sandbox_and_what_that_means_for_untrusted_code() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    let said = |flags: &str| {
        let mut command = project.command(&format!("--runner portable {flags}"));
        let output = command.output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    let briefly = if cfg!(target_os = "linux") {
        "warning: the portable runner has no sandbox\n"
    } else {
        "note: this system has no sandbox\n"
    };
    assert_eq!(said(""), briefly);
    assert!(said("--untrusted").contains("no sandbox, so these solutions can read the answers"));
    assert_eq!(said("--untrusted --sandbox off"), "");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's system calls")]
fn it_stands_in_for_the_native_runner_only_where_no_sandbox_is_needed() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    project.write("pkg/problem.yaml", "name: Echo\n");
    project.files(&[
        ("pkg/data/secret/1.in", "1\n"),
        ("pkg/data/secret/1.ans", "1\n"),
    ]);
    project.script("echo.sh", "cat");
    for (flags, falls_back) in [
        ("", true),
        ("--untrusted --sandbox off", true),
        ("--untrusted", false),
        ("--sandbox strict", false),
        ("--runner native", false),
        ("test echo.sh -d pkg -t 20", false),
        ("test echo.sh -d pkg -t 20 --sandbox off", true),
    ] {
        // A supervisor gets its orders with this call.
        let ran = system::denying(&[Call::Recvmsg], || project.report(flags));
        if falls_back {
            let ran = ran.exits(0).complains(&["using the portable runner"]);
            assert_eq!(ran.json()["runner"], "portable");
        } else {
            ran.exits(2).complains(&["cannot run solutions"]);
        }
    }
}

#[test]
fn it_does_not_wait_for_a_child_that_holds_stdout() {
    let project = Project::solved_by("zoo/leaves_child");
    project.case("p/s/1", "", "3\n");
    project.run("--runner portable --time-limit 10").exits(0);
    host::eventually("the child is gone", || project.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn an_interrupt_gives_what_finished_although_a_daemon_holds_stdout() {
    let project = Project::solved_by("obey");
    project
        .case("p/s/1", "", "ok\n")
        .case("p/s/2", "linger\n", "ok\n");
    let mut command = project.command("-j1 --time-limit 60 --runner portable");
    let grader = command.spawn().unwrap();
    host::eventually("the daemon runs", || project.running_solutions() == 2);
    system::signal(&grader, "INT");
    let ran = Ran::after(grader).exits(130);
    ran.prints(&["INTERRUPTED  1/2 cases accepted"]);
}

#[test]
fn strict_refuses_it() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    project
        .run("--runner portable --sandbox strict")
        .exits(2)
        .complains(&["has no sandbox"]);
}
