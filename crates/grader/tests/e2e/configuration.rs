//! `grader.toml`: what it sets, and how its mistakes are shown.

use std::process::Command;

use serde_json::json;

use crate::support::Project;

fn two_suites() -> Project {
    let project = Project::echoing();
    project.case("p/large/1", "", "").case("p/small/1", "", "");
    project
}

#[test]
fn a_flag_outranks_the_suite_the_problem_and_the_defaults() {
    let project = two_suites();
    let limits = |flags: &str, suite: usize| {
        project.report(flags).json()["results"][0]["suites"][suite]["limits"].clone()
    };
    let expected = |cpu: u32, wall: u32, memory: u32, output: u32| json!({"cpu_ms": cpu, "wall_ms": wall, "memory_kib": memory << 10, "output_kib": output << 10});
    assert_eq!(limits("", 0), expected(2000, 5000, 256, 64));
    project.config(
        r#"defaults = { time_limit = "4s", memory_limit = 100, output_limit = "1MB" }
        [problems.p]
        time_limit = "1500ms"
        suites.large = { time_limit = 3, memory_limit = "1GiB" }"#,
    );
    assert_eq!(limits("", 0), expected(3000, 7000, 1024, 1));
    assert_eq!(limits("", 1), expected(1500, 4000, 100, 1));
    assert_eq!(
        limits("--time-limit 5 --wall-limit 6s --memory-limit 32", 0),
        expected(5000, 6000, 32, 1)
    );
}

#[test]
fn it_is_found_from_a_folder_inside_the_project() {
    let project = two_suites();
    assert_eq!(
        project
            .report("-C testdata/p run small")
            .exits(0)
            .verdicts(),
        ["p/small/1 AC"]
    );
}

#[test]
fn all_mistakes_are_shown_at_once() {
    let project = two_suites();
    project.config(
        r#"time_limit = 1
[defaults]
time_limt = "1s"
wall_limit = -2
memory_limit = 0
compare = "token"
tolerance = 1e6

[problems.p]
solutions = "crates/p"
skip = "no"
suites.large = { points = -1, colour = "red" }
"#,
    );
    let ran = project.report("").exits(2);
    insta::assert_snapshot!(ran.stderr);
    assert_eq!(ran.json()["errors"][1]["line"], 3);
    assert_eq!(ran.json()["errors"][1]["path"], "grader.toml");
}

#[test]
fn a_table_without_a_folder_is_an_error_with_the_nearest_name() {
    let project = two_suites();
    project
        .config("\n[problems.p.suites.lrage]\npoints = 1")
        .run("")
        .exits(2)
        .complains(&["grader.toml:2:", "did you mean `large`"]);
    project
        .config("[problems.P]")
        .run("run p")
        .exits(2)
        .complains(&["grader.toml:1:", "did you mean `p`"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's special files")]
fn a_file_that_is_no_configuration_is_refused() {
    let project = two_suites();
    let nested = format!("a = {}", "[".repeat(100_000));
    for (content, complaint) in [
        (&b"[defaults]\ntime_limit = 2s"[..], "grader.toml:2:"),
        (b"[defaults]\n[defaults]", "duplicate key"),
        (b"# Turr\xf3n", "not UTF-8"),
        (b"\"\\u001b[2J\" = 1", r"unknown key `\x1b[2J`"),
        (nested.as_bytes(), "invalid TOML"),
        (&vec![b'\n'; 2 << 20], "larger than 1 MiB"),
    ] {
        project
            .write("grader.toml", content)
            .run("")
            .exits(2)
            .complains(&[complaint]);
    }
    std::fs::remove_file(project.path("grader.toml")).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(project.path("grader.toml"))
            .status()
            .unwrap()
            .success()
    );
    project.run("").exits(2).complains(&["not a regular file"]);
}

#[test]
fn nested_suites_inherit_settings_but_not_points() {
    let project = Project::echoing();
    project
        .case("p/secret/g1/1", "", "")
        .config("defaults.wall_limit = 5\nproblems.p.suites.secret.time_limit = 7");
    let ran = project
        .report("")
        .exits(0)
        .complains(&["inherits a `wall_limit` below its `time_limit`"]);
    assert_eq!(
        ran.json()["results"][0]["suites"][0]["limits"]["cpu_ms"],
        7000
    );
    project
        .config("problems.p.suites.secret.points = 7")
        .run("")
        .exits(2)
        .complains(&["the suites inside it"]);
}
