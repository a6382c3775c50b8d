//! The exit code and the JSON report: the gate cannot pass by accident.

use std::fs;

use serde_json::json;

use crate::support::{Project, system};

fn passing() -> Project {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n");
    project
}

#[test]
fn the_report_has_the_documented_shape() {
    let project = passing();
    project
        .config("[problems.p.suites]\ns.points = 25\nt = { points = 1.5, time_limit = 3 }")
        .case("p/t/max", "1\n2 8\n", "1\n2 7\n")
        .write("testdata/p/u/new.in", "");
    let mut report = project.report("--sandbox off").exits(2).json();
    for case in report["results"][0]["cases"].as_array_mut().unwrap() {
        for measured in ["cpu_ms", "wall_ms", "memory_kib"] {
            assert!(case[measured].take().as_f64().unwrap() > 0.0);
        }
    }
    let runner = std::mem::replace(&mut report["runner"], "native".into());
    assert_eq!(runner, system::RUNNERS[0]);
    insta::assert_snapshot!(serde_json::to_string_pretty(&report).unwrap());
}

#[test]
fn it_passes_fails_or_distrusts() {
    let project = passing();
    let report = project.report("").exits(0).json();
    assert!(report["passed"] == true && report["complete"] == true);
    project.case("p/s/2", "1\n", "2\n");
    assert_eq!(project.report("").exits(1).json()["passed"], false);
    project.write("testdata/p/s/3.in", "");
    project
        .run("")
        .exits(2)
        .prints(&["ERROR  1/2 cases accepted (1 WA), 1 error"]);
}

#[test]
fn nothing_to_run_is_an_error() {
    let project = Project::new();
    let report = project
        .report("")
        .exits(2)
        .complains(&["no cases to run", "testdata"])
        .json();
    assert!(report["passed"] == false && report["complete"] == false);
    project.run("list").exits(2);
    fs::remove_file(project.path("grader.toml")).unwrap();
    project
        .run("")
        .exits(2)
        .complains(&["no grader.toml", "grader init"]);
    project
        .run("-C nowhere")
        .exits(2)
        .complains(&["cannot enter", "nowhere"]);
}

#[test]
fn broken_data_is_named_with_its_fix_and_the_rest_is_graded() {
    for (file, complaints) in [
        (
            "testdata/p/s/2.in",
            ["no answer file", "testdata/p/s/2.in", "2.out"],
        ),
        (
            "testdata/p/s/2.ans",
            ["no input file", "testdata/p/s/2.ans", "2.in"],
        ),
        (
            "testdata/p/s/1.inp",
            ["two cases have the id `s/1`", "s/1.inp", "rename"],
        ),
        (
            "testdata/p/s/1.ans",
            ["two different answers", "s/1.ans and s/1.out", "remove"],
        ),
        (
            "testdata/1.in",
            ["belongs to no problem", "testdata/1.in", "move it"],
        ),
        (
            "testdata/q/README.md",
            ["`q` has no cases", "testdata/q", "skip = true"],
        ),
        (
            "problems/q/statement.md",
            ["`q` has no cases", "testdata/q", "skip = true"],
        ),
    ] {
        let project = passing();
        project.write(file, "other\n");
        let report = project.report("").exits(2).complains(&complaints).json();
        assert!(
            report["passed"] == false && report["errors"].as_array().unwrap().len() == 1,
            "{report}"
        );
        project.run("list").exits(2);

        project
            .echo_solution("sound")
            .case("sound/s/1", "1\n", "1\n");
        assert!(
            project
                .report("")
                .exits(2)
                .verdicts()
                .contains(&"sound/s/1 AC".to_owned())
        );
    }
}

#[test]
fn a_problem_needs_a_solution_that_can_be_run() {
    let project = passing();
    project.case("q/s/1", "", "");
    project
        .run("")
        .exits(2)
        .complains(&["`q` has no solution", "crates/q"]);
    project.run("run p").exits(0);
    for (solutions, complaint) in [
        ("[]", "is empty"),
        (r#"["gone"]"#, "`gone` does not exist"),
        (r#"["grader.toml"]"#, "grader.toml is not a program"),
        (r#"["testdata"]"#, "holds no source"),
        (
            r#"["problems/p/solution", "problems/p/solution"]"#,
            "listed twice",
        ),
    ] {
        project.config(&format!("[problems.q]\nsolutions = {solutions}"));
        project
            .run("")
            .exits(2)
            .complains(&[complaint, "grader.toml:"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "is about how Unix starts programs")]
fn a_program_that_cannot_start_is_a_judge_error() {
    let project = passing();
    project
        .write("../script", "#!/bin/sh\r\ncat\r\n")
        .install(&project.path("../script"), "problems/p/solution");
    let ran = project
        .report("")
        .exits(2)
        .complains(&["cannot start solution", "CRLF"]);
    assert_eq!(ran.verdicts(), ["p/s/1 JE"]);
}

#[test]
fn a_skipped_problem_is_set_aside_visibly() {
    let project = passing();
    project
        .write("problems/later/statement.md", "")
        .config("problems.later.skip = true");
    project
        .run("")
        .exits(0)
        .prints(&["later is skipped", "1 problem skipped"]);
    assert_eq!(project.report("").json()["skipped"], json!(["later"]));
    project
        .run("run later")
        .exits(2)
        .complains(&["skip = true"]);
    project.config("problems.later.skip = true\nproblems.p.skip = true");
    project.run("").exits(2).complains(&["no cases to run"]);
}

#[test]
fn usage_errors_exit_2() {
    let project = passing();
    project.run("p").exits(2).complains(&["grader run p"]);
    project.run("lsit").exits(2).complains(&["grader list"]);
    project
        .run("run --json p")
        .exits(2)
        .complains(&["names a problem", "grader run p --json -"]);
    project
        .run("--json missing/report.json")
        .exits(2)
        .complains(&["cannot write the report"]);
    project
        .run("--json grader.toml")
        .exits(2)
        .complains(&["write over"]);
    project.run("--fail-fast list").exits(2);
    for flags in [
        "-j 0",
        "--time-limit 0",
        "--wall-limit -1",
        "--memory-limit 0MiB",
        "--output-limit x",
        "--tolerance 1e6",
        "--compare words",
    ] {
        let ran = project.run(flags).exits(2).complains(&["invalid value"]);
        assert_eq!(ran.stdout, "");
    }
    assert!(!project.path("p").exists());
}

#[test]
fn an_error_replaces_an_earlier_passing_report() {
    let project = passing();
    let passed = || {
        fs::read_to_string(project.path("report.json"))
            .unwrap()
            .contains(r#""passed": true"#)
    };
    project
        .run("--json report.json")
        .exits(0)
        .prints(&["PASSED"]);
    assert!(passed());
    project.config("oops").run("--json report.json").exits(2);
    assert!(!passed());
}

#[test]
fn results_do_not_depend_on_the_number_of_jobs() {
    let project = Project::solved_by("obey");
    // The first failure in order is the last to end.
    for (name, orders) in [
        ("1", ""),
        ("2", "nap 300\nsay no\n"),
        ("3", ""),
        ("10", "exit 1\n"),
    ] {
        project.case(&format!("p/s/{name}"), orders, "ok\n");
    }
    for jobs in [1, 4] {
        let all = project.report(&format!("-j{jobs} run")).exits(1);
        assert_eq!(
            all.verdicts(),
            ["p/s/1 AC", "p/s/2 WA", "p/s/3 AC", "p/s/10 RE"]
        );
        assert_eq!(all.json()["results"][0]["verdict"], "WA");
        let cut = project.report(&format!("-j{jobs} --fail-fast")).exits(1);
        assert_eq!(
            cut.verdicts(),
            ["p/s/1 AC", "p/s/2 WA", "p/s/3 SK", "p/s/10 SK"]
        );
        assert_eq!(cut.json()["complete"], false);
    }
}

#[test]
fn points_need_the_whole_suite() {
    let project = Project::echoing();
    project.config("[problems.p.suites]\nall.points = 10\nsum = { points = 10, scoring = 'sum' }\nfull.points = 5");
    for suite in ["all", "sum", "full"] {
        for number in 1..=4 {
            let answer = if number == 4 && suite != "full" {
                "no\n"
            } else {
                "1\n"
            };
            project.case(&format!("p/{suite}/{number}"), "1\n", answer);
        }
    }
    let score = |filters: &str| {
        project.report(&format!("run {filters}")).json()["results"][0]["score"].clone()
    };
    assert_eq!(score(""), 12.5);
    assert_eq!(score("p/full"), 5);
    assert_eq!(score("p/full/1 p/sum/1"), 0);
    project.write("testdata/p/full/5.in", "");
    assert_eq!(score("p/full"), 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_report_never_replaces_data_even_through_a_symlink() {
    let project = passing();
    fs::rename(project.path("testdata"), project.path("data")).unwrap();
    system::symlink("data", project.path("testdata")).unwrap();
    for path in [
        "testdata/p/s/1.out",
        "data/p/s/1.out",
        "problems/p/solution",
    ] {
        project
            .run(&format!("--json {path}"))
            .exits(2)
            .complains(&["write over"]);
    }
    project.run("").exits(0);
}
