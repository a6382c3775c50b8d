//! `grader gen`.

use std::fs;

use crate::support::{Project, formats, sums};

const LIST: &str = "problems/p/cases.txt";

fn generated() -> Project {
    let project = sums::project();
    project.write(LIST, "# two cases\nsmall/a 1 2\nlarge/b 10 3\n");
    project
        .run("gen")
        .exits(0)
        .prints(&["0 cases up to date, 2 written"]);
    project
}

#[test]
fn listed_cases_are_written_and_graded() {
    let project = generated();
    assert_eq!(project.read("testdata/p/large/b.in"), "3\n10 11 12\n");
    assert_eq!(project.read("testdata/p/large/b.out"), "33\n");
    project
        .run("gen")
        .exits(0)
        .prints(&["2 cases up to date, 0 written"]);
    project.run("gen --check").exits(0);
    assert_eq!(project.run("").exits(0).prints(&["2/2"]).stderr, "");
}

#[test]
fn a_listed_case_that_does_not_exist_fails_every_run_that_selects_it() {
    for (line, missing) in [("large/c 1 1", "large/c"), ("huge/c 1 1", "huge/c")] {
        let project = generated();
        project.append(LIST, line.as_bytes());
        for words in ["run", "verify", "list", &format!("run p/{missing}")] {
            project
                .run(words)
                .exits(2)
                .complains(&[missing, "cases.txt", "grader gen"]);
        }
        let gradebook = "test problems/p/solution.sh --problem p --csv -";
        let total = |code| {
            let rows = formats::sheet(&project.run(gradebook).exits(code).stdout);
            rows[1][rows[0].iter().position(|name| name == "total").unwrap()].clone()
        };
        assert_eq!(total(2), "");
        project.run("run p/small").exits(0);

        project.run("gen").exits(0);
        project.run("verify").exits(0);
        assert_eq!(total(0), "3");
    }
}

#[test]
fn a_run_does_not_pass_without_the_list_or_the_data() {
    let project = generated();
    project.append(LIST, b"large/c 'open");
    project.run("run").exits(2).complains(&["cases.txt:4"]);

    let project = sums::project();
    project.write(LIST, "small/a 1 2");
    for words in ["run", "verify"] {
        project
            .run(words)
            .exits(2)
            .complains(&["small/a", "grader gen"]);
    }
}

#[test]
fn a_list_saved_on_windows_is_the_same_list() {
    let project = generated();
    project.write(LIST, "\u{feff}small/a 1 2\r\n\r\nlarge/b\t10 3");
    project
        .run("gen --check")
        .exits(0)
        .prints(&["2 cases up to date"]);
}

#[test]
fn drift_fails_the_check_which_writes_nothing() {
    let project = generated();
    project.write(LIST, "small/a 2 2\nsmall/new 1 1\n");
    project.run("gen --check").exits(1).complains(&[
        "small/a.in",
        "small/new.in",
        "large/b.in",
        "no longer listed",
    ]);
    assert_eq!(project.read("testdata/p/small/a.in"), "2\n1 2\n");
    assert!(!project.path("testdata/p/small/new.in").exists());

    project
        .run("gen")
        .exits(0)
        .prints(&["2 written", "removed"]);
    assert_eq!(project.read("testdata/p/small/a.out"), "5\n");
    assert!(!project.path("testdata/p/large/b.in").exists());
    project.run("gen --check").exits(0);
}

#[test]
fn what_it_did_not_make_is_neither_overwritten_nor_deleted() {
    let project = generated();
    project
        .case("p/small/mine", "1\n9\n", "9\n")
        .case("p/small/other", "1\n8\n", "8\n");
    project
        .write("testdata/p/small/a.in", "edited\n")
        .write("testdata/p/large/b.out", "edited\n");
    project.write(LIST, "small/a 1 2\nsmall/mine 1 1\n");
    project
        .run("gen")
        .exits(2)
        .complains(&["small/a.in", "small/mine", "left as it is"]);
    for (file, content) in [
        ("small/a.in", "edited\n"),
        ("small/mine.in", "1\n9\n"),
        ("small/other.out", "8\n"),
        ("large/b.in", "3\n10 11 12\n"),
        ("large/b.out", "edited\n"),
    ] {
        assert_eq!(project.read(format!("testdata/p/{file}")), content);
    }
}

#[test]
fn a_filter_leaves_the_other_cases_alone() {
    let project = generated();
    project.write(LIST, "small/a 2 2\nlarge/b 20 3\n");
    project.run("gen p/small").exits(0).prints(&["1 written"]);
    assert_eq!(project.read("testdata/p/large/b.out"), "33\n");
    project
        .run("gen p/none --check")
        .exits(2)
        .complains(&["matches no listed case"]);
}

#[test]
fn a_failing_tool_leaves_no_half_of_a_pair() {
    for (tool, why) in [
        ("generator", "the generator failed"),
        ("validator", "is invalid"),
        ("reference", "the reference failed"),
    ] {
        let project = sums::project();
        project
            .write(LIST, "s/a 1\n")
            .write(format!("problems/p/{tool}.sh"), "echo 1; exit 1");
        project.run("gen").exits(2).complains(&[why, "s/a"]);
        assert!(!project.path("testdata/p/s").exists());
    }
}

#[test]
fn a_bad_list_is_an_error_at_its_line_and_no_list_is_no_pass() {
    let project = sums::project();
    project
        .run("gen --check")
        .exits(2)
        .complains(&["no cases are listed"]);
    for (line, why) in [
        ("../../x 1", "not a valid name"),
        ("/x 1", "not a valid name"),
        ("S/A 2", "twice"),
        ("s/b '1", "quote"),
    ] {
        project.write(LIST, format!("s/a 1\n{line}\n"));
        project.run("gen").exits(2).complains(&["cases.txt:2", why]);
    }
}

#[test]
fn bare_inputs_get_answers_by_the_command_that_their_error_names() {
    let project = sums::project();
    project.case("p/new/kept", "1\n5\n", "5 \n").files(&[
        ("testdata/p/new/1.in", "2\r\n3 4\r\n"),
        ("testdata/p/more/input/input00.txt", "1\n6\n"),
    ]);
    project.run("").exits(2).complains(&["gen --answers"]);
    project.run("gen --answers --check").exits(1);
    project.run("gen --answers").exits(0).prints(&["2 written"]);
    assert_eq!(project.read("testdata/p/new/1.out"), "7\n");
    assert_eq!(project.read("testdata/p/new/kept.out"), "5 \n");
    project.run("").exits(0).prints(&["3/3"]);

    project.write(LIST, "s/a 1\n").run("gen").exits(0);
    assert!(fs::exists(project.path("testdata/p/new/1.out")).unwrap());
}

#[test]
fn a_case_that_merely_equals_a_listed_one_stays_the_users() {
    let project = generated();
    project.case("p/small/mine", "1\n9\n", "9\n");
    for list in ["small/mine 9 1\n", "small/a 1 2\n"] {
        project.write(LIST, list).run("gen").exits(0);
    }
    assert_eq!(project.read("testdata/p/small/mine.out"), "9\n");
}

#[test]
fn a_lost_list_a_silent_generator_and_a_mistyped_suite_are_errors() {
    let project = generated();
    project
        .run("gen --answers p/smal")
        .exits(2)
        .complains(&["`p/smal`"]);
    project.write("problems/p/generator.sh", "true");
    project.run("gen").exits(2).complains(&["printed nothing"]);
    fs::remove_file(project.path(LIST)).unwrap();
    project
        .run("gen --check")
        .exits(2)
        .complains(&["no list of them"]);
}

#[test]
fn a_broken_tool_blocks_only_the_commands_that_use_it() {
    let project = sums::project();
    project.files(&[
        ("problems/p/generator.py", "a second generator"),
        ("problems/p/checker.c", "it does not compile"),
        ("problems/p/cases.txt", "s/made 1\n"),
        ("testdata/p/s/1.in", "2\n3 4\n"),
        ("new.in", "1\n5\n"),
        ("new.out", "5\n"),
    ]);
    project.run("gen").exits(2).complains(&["two generators"]);
    project.run("gen --answers").exits(0);
    assert_eq!(project.read("testdata/p/s/1.out"), "7\n");
    project.run("add p new.in").exits(0);
    assert_eq!(project.read("testdata/p/added/new.out"), "5\n");

    project.write("problems/p/reference.py", "a second reference");
    project.run("add p new.in").exits(2);
    project.run("add p new.in new.out").exits(0);
}

#[test]
fn the_tools_get_the_bytes_that_a_solution_gets_in_that_suite() {
    const SAVED: &str = "a\r\nb";
    for suite in ["bin", "bin/inner", "text"] {
        // Cleaning takes the CR away, and adds a last newline.
        let seen = if suite == "text" {
            "610a620a"
        } else {
            "610d0a62"
        };
        let dump = r"od -An -tx1 | tr -d ' \n'; echo";
        let project = Project::of_scripts(&[
            ("problems/p/generator.sh", r"printf 'a\r\nb'"),
            ("problems/p/reference.sh", dump),
            ("problems/p/solution.sh", dump),
            (
                "problems/p/validator.sh",
                &format!("[ $({dump}) = {seen} ]"),
            ),
            ("problems/p/cases.txt", &format!("{suite}/made 1\n")),
            (&format!("testdata/p/{suite}/own.in"), SAVED),
            ("testdata/p/bin/empty.in", ""),
            ("testdata/p/bin/empty.out", ""),
            ("new.in", SAVED),
            ("wrong.sh", "echo"),
        ]);
        project.append("grader.toml", b"\n[problems.p.suites.bin]\nraw = true\n");
        let folder = format!("testdata/p/{suite}");
        project.run("gen").exits(0);
        project.run("gen --answers").exits(0);
        project.run(&format!("add p/{suite} new.in")).exits(0);
        project
            .run(&format!("stress wrong.sh --problem p --save {folder}"))
            .exits(1);
        for name in ["made", "own", "new", "stress-1"] {
            let answer = project.read(format!("{folder}/{name}.out"));
            assert_eq!(answer.trim(), seen, "{suite}/{name}");
        }
        project
            .run(&format!("shrink wrong.sh {folder}/own.in --problem p"))
            .exits(0)
            .complains(&[seen]);
        project.run("run").exits(0).prints(&["5/5"]);
    }
}
