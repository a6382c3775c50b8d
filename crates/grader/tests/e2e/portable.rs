//! The portable runner, which macOS and Windows use. These tests select it with a flag.

use serde_json::{Value, json};

use crate::support::{Project, host};

#[test]
fn it_enforces_the_wall_and_output_limits_and_says_what_it_cannot_do() {
    let project = Project::solved_by("obey");
    project
        .config("[problems.p.suites.slow]\nwall_limit = 0.3")
        .case("p/s/crash", "complain oh no\nexit 3\n", "ok\n")
        .case("p/s/flood", "flood\n", "ok\n")
        .case("p/s/large", "touch 32\n", "ok\n")
        .case("p/s/wrong", "say no\n", "ok\n")
        .case("p/slow/sleep", "nap 40000\n", "ok\n");
    let flags = "--runner portable --output-limit 1 --memory-limit 8 --time-limit 20";
    let ran = project
        .report(flags)
        .exits(1)
        .complains(&["no sandbox and cannot measure CPU time or memory"]);
    let verdicts = [
        "p/s/crash RE",
        "p/s/flood OLE",
        "p/s/large AC",
        "p/s/wrong WA",
        "p/slow/sleep TLE",
    ];
    assert_eq!(ran.verdicts(), verdicts);
    let large = ran.case(2);
    assert!(
        large["cpu_ms"] == Value::Null
            && large["memory_kib"] == Value::Null
            && large["wall_ms"].is_f64()
    );
    assert_eq!(ran.json()["runner"], "portable");
    assert_eq!(
        ran.json()["sandbox"],
        json!({"mode": "auto", "landlock": false, "seccomp": false, "namespaces": false})
    );
    project
        .run(flags)
        .prints(&["│ oh no", "wall ", "- / 8 MiB", "--runner portable"]);
    assert!(project.is_tidy());
}

#[test]
fn it_does_not_wait_for_a_child_that_holds_stdout() {
    let project = Project::solved_by("zoo/leaves_child");
    project.case("p/s/1", "", "3\n");
    project.run("--runner portable --time-limit 10").exits(0);
    host::eventually("the child is gone", || project.is_tidy());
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
