//! `--cached` and `--watch`.

use std::fs;

use crate::support::system::Slashed;
use crate::support::{Live, Project, Ran, host};

const WAITING: &str = "Watching for changes";

fn project() -> Project {
    let project = Project::of_scripts(&[("problems/p/solution.sh", "cat")]);
    project
        .case("p/s/1", "1\n", "1\n")
        .case("p/s/2", "2\n", "2\n");
    project
}

fn reused(project: &Project, flags: &str) -> [bool; 2] {
    let ran = project.report(&format!("--cached {flags}"));
    [0, 1].map(|index| ran.case(index)["cached"].as_bool().unwrap())
}

#[test]
fn a_result_is_reused_only_while_all_that_it_rests_on_is_the_same() {
    let project = project();
    assert_eq!(reused(&project, ""), [false, false]);
    project.run("--cached").exits(0).prints(&["2 reused"]);
    assert_eq!(project.report("").case(0)["cached"], false);

    project
        .write("testdata/p/s/2.out", "3\n")
        .run("--cached")
        .exits(1)
        .prints(&["1 reused"]);
    project.write("testdata/p/s/1.in", "1 \n");
    assert!(!reused(&project, "")[0]);
    for flags in [
        "--time-limit 9",
        "--memory-limit 99",
        "--compare exact",
        "--sandbox off",
    ] {
        assert_eq!(reused(&project, flags), [false, false], "{flags}");
    }
    project.write("problems/p/solution.sh", "sort -r");
    assert_eq!(reused(&project, ""), [false, false]);
    for checker in ["exit 0", "exit  0"] {
        project.write("problems/p/checker.sh", checker);
        assert_eq!(reused(&project, ""), [false, false]);
        assert_eq!(reused(&project, ""), [true, true]);
    }
}

#[test]
fn a_judge_error_or_a_wait_is_never_reused() {
    for (file, content, verdict) in [
        ("checker", "exit 3", "JE"),
        ("solution", "exec sleep 20", "TLE"),
    ] {
        let project = project();
        project.write(format!("problems/p/{file}.sh"), content);
        let flags = if verdict == "TLE" {
            "--time-limit 100ms --wall-limit 200ms"
        } else {
            ""
        };
        assert_eq!(
            project.report(&format!("--cached {flags}")).case(0)["verdict"],
            verdict
        );
        assert_eq!(reused(&project, flags), [false, false]);
    }
}

/// As many editors do: by renaming a new file over the old one.
fn save(project: &Project, path: &str, content: &str) {
    project.write(".draft", content);
    fs::rename(project.path(".draft"), project.path(path)).unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_save_regrades_what_it_touches() {
    let project = project();
    let mut grader = Live::start(&project, "--watch");
    grader.until("PASSED  2/2");
    grader.until(WAITING);

    save(&project, "testdata/p/s/2.out", "3\n");
    grader.until("FAILED  1/2");
    assert!(grader.until(WAITING).contains("1 reused"));

    save(&project, "problems/p/solution.sh", "tr 2 3");
    grader.until("PASSED  2/2");
    assert!(!grader.until(WAITING).contains("reused"));

    let config = project.read("grader.toml");
    save(&project, "grader.toml", "[defaults");
    grader.until("grader.toml:1");
    save(&project, "grader.toml", &config);
    project.case("p/t/1", "5\n", "5\n");
    grader.until("PASSED  3/3");
    assert_eq!(grader.interrupt(), Some(130));
    host::eventually("all is gone", || project.is_tidy());
}

#[test]
fn a_newer_save_drops_the_run_and_the_last_failure_goes_first() {
    let project = project();
    let order = project.outside.join("order");
    project.write("a.sh", "echo 1");
    let mut grader = Live::start(
        &project,
        "test a.sh --problem p --watch -j1 --sandbox off --time-limit 100",
    );
    grader.until("FAILED  1/2");
    grader.until(WAITING);

    save(
        &project,
        "a.sh",
        &format!("cat >> '{}'; exec sleep 55", order.slashed()),
    );
    host::eventually("it runs", || {
        fs::read(&order).is_ok_and(|text| !text.is_empty())
    });
    save(&project, "a.sh", "cat");
    assert!(!grader.until("PASSED  2/2").contains("FAILED"));
    assert_eq!(fs::read_to_string(&order).unwrap(), "2\n");
}

#[test]
fn a_command_is_reused_only_if_all_that_it_can_read_is_known() {
    let project = project();
    project
        .write("part", "cat")
        .write("a.sh", format!(". '{}'", project.path("part").slashed()));
    let run = |sandbox: &str| {
        let mut command = project.command(&format!(
            "test --problem p --cached --sandbox {sandbox} --command"
        ));
        Ran::of(command.arg("sh a.sh"))
    };
    run("off").exits(0);
    project.write("part", "echo");
    run("off").exits(1);

    for (source, code) in [("cat;", 0), ("echo", 1)] {
        project.write("a.sh", source);
        let file = fs::File::options().write(true).open(project.path("a.sh"));
        file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        run("auto").exits(code);
    }
}

#[test]
fn a_watch_sees_a_mended_header_a_new_suite_and_a_command() {
    if !host::has("gcc") {
        return;
    }
    let project = Project::none();
    project
        .pair("d/s/1", "", "")
        .files(&[
            ("a.c", "#include \"v.h\"\nint main() { return V; }"),
            ("v.h", "#define V 0 +"),
        ])
        .script("x", "true");
    let mut grader = Live::start(&project, "test a.c --command ./x --data d --watch");
    grader.until("FAILED");
    save(&project, "v.h", "#define V 0");
    grader.until("PASSED  2/2");
    project.script("x", "echo more");
    grader.until("FAILED  1/2");
    project.pair("d/t/1", "", "more");
    grader.until("FAILED  0/2");
}

#[test]
fn a_watch_sees_a_solution_whose_only_input_has_no_answer() {
    let project = Project::none();
    project.files(&[("src/a.py", "print(11)"), ("d/1.in", "")]);
    let mut grader = Live::start(&project, "test src/a.py --data d --watch");
    grader.until("no answer file");
    save(&project, "src/a.py", "print(2 * 1111)");
    grader.until("│ 2222");
}

#[test]
fn a_timeout_far_past_the_limit_is_reused() {
    let project = Project::solved_by("obey");
    project
        .case("p/s/1", "burn 30000\n", "ok\n")
        .case("p/s/2", "", "ok\n");
    let flags = "--time-limit 100ms --wall-limit 30";
    assert_eq!(reused(&project, flags), [false, false]);
    assert_eq!(reused(&project, flags), [true, true]);
}
