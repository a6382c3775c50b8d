//! `grader verify` on a project's own problems.

use serde_json::json;

use crate::support::Project;
use crate::support::programs::SPINS;

/// A sound problem: print the input, which has one digit in `small` and two in `large`.
fn sound() -> Project {
    let project = Project::of_scripts(&[
        ("problems/p/solution.sh", "cat"),
        ("problems/p/reference.sh", "read n; echo $n"),
        (
            "problems/p/validator.sh",
            r#"read n; test "$1 $2" = "--group large" -o $n -lt 10 || { echo "$n is too large" >&2; exit 1; }"#,
        ),
        (
            "problems/p/solutions/wrong_answer/one_digit.sh",
            "# @EXPECTED_SUITES@: small=AC, large=WA\nhead -c 1",
        ),
        ("problems/p/solutions/run_time_error/fails.sh", "exit 1"),
    ]);
    for (id, number) in [("small/1", "1\n"), ("large/1", "10\n"), ("large/2", "20\n")] {
        project.case(&format!("p/{id}"), number, number);
    }
    project
}

#[test]
fn an_expected_failure_passes_and_still_reads_as_a_failure() {
    let project = sound();
    let ran = project
        .run("verify --deny-warnings")
        .exits(0)
        .prints(&["PASSED  4/4 solutions as labelled", "proposed limit"]);
    let row = ran
        .stdout
        .lines()
        .find(|line| line.contains("one_digit.sh"))
        .unwrap();
    assert_eq!(
        row.split_whitespace().collect::<Vec<_>>()[1..6],
        ["ok", "WA", "WA", "WA", "AC"]
    );
    project.run("verify p/small").exits(0);
    let json = project.report("verify p").json();
    let wrong = &json["results"][3];
    assert_eq!(
        (&wrong["verdict"], &wrong["expected"], &wrong["as_expected"]),
        (&json!("WA"), &json!(["WA", "PE"]), &json!(true))
    );
    assert!(
        project.report("run").json()["results"][0]
            .get("expected")
            .is_none()
    );
}

#[test]
fn each_fault_fails_it_and_is_spelt_out() {
    for (file, content, words) in [
        (
            "problems/p/solutions/time_limit_exceeded/quick.sh",
            "cat",
            "quick.sh: expected TLE, got AC",
        ),
        (
            "problems/p/solutions/accepted/wrong.sh",
            "echo 1",
            "wrong.sh: expected AC, got WA on large/1",
        ),
        (
            "problems/p/solutions/wrong_answer/crashes.sh",
            "read n; test $n != 20",
            "expected WA, got RE on large/2",
        ),
        (
            "problems/p/solutions/wrong_answer/one_digit.sh",
            "# @EXPECTED_SUITES@: small=AC\necho 5",
            "expected AC on small, got WA",
        ),
        (
            "problems/p/solutions/tagged.sh",
            "# @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR\ncat",
            "expected TLE or RE, got AC",
        ),
        (
            "problems/p/solutions/wrong_answer/broken.rs",
            ")",
            "expected WA, got CE",
        ),
        (
            "problems/p/reference.sh",
            "echo 1",
            "reference.sh: expected AC, got WA",
        ),
        (
            "problems/p/validator.sh",
            "read n; test $n -lt 20 || { echo too large >&2; exit 3; }",
            "fault: invalid input: too large",
        ),
        (
            "problems/p/checker.sh",
            r#"! grep -q 20 "$2""#,
            "fault: the checker does not accept this answer",
        ),
    ] {
        let ran = sound().write(file, content).run("verify").exits(1);
        assert!(
            format!("{ran}").replace("\n     ", " ").contains(words),
            "{words}\n{ran}"
        );
    }
}

#[test]
fn the_validator_is_told_the_suite_and_gets_the_raw_bytes() {
    let project = sound();
    project
        .case("p/small/2", "30\n", "30\n")
        .run("verify")
        .exits(1)
        .complains(&["30 is too large", "small/2.in"]);
    project.write("problems/p/validator.sh", "! od -c | grep -q r");
    project
        .case("p/small/2", "3\r\n", "3\n")
        .run("verify")
        .exits(1)
        .complains(&["small/2.in"]);
}

#[test]
fn weak_spots_are_warnings_that_fail_it_only_if_asked() {
    for (file, content, words) in [
        (
            "problems/p/solutions/wrong_answer/nearly.sh",
            "sed s/20/21/",
            "only one case, p/large/2, catches wrong_answer/nearly.sh",
        ),
        (
            "problems/p/checker.sh",
            r#"test ! -s "$2" || cmp -s "$2" "$3""#,
            "the checker accepts an empty output",
        ),
        (
            "problems/p/checker.sh",
            r#"test $(wc -c < "$2") -gt 9 || test $(cat "$2") = $(cat "$3")"#,
            "the checker accepts garbage",
        ),
        (
            "problems/p/solutions/accepted/notes.txt",
            "",
            "notes.txt is not a program",
        ),
    ] {
        let project = sound();
        std::fs::remove_file(project.path("problems/p/solutions/wrong_answer/one_digit.sh"))
            .unwrap();
        project
            .write(file, content)
            .run("verify")
            .exits(0)
            .complains(&[words]);
        project.run("verify --deny-warnings").exits(1);
    }
    sound()
        .case("p/large/3", "10\n", "10\n")
        .run("verify")
        .exits(0)
        .complains(&["p/large/3 has the same input as p/large/1"]);
}

#[test]
fn the_two_ends_of_the_time_limit_are_shown() {
    let project = sound();
    project.write(
        "problems/p/solutions/time_limit_exceeded/spins.sh",
        format!("read n; test $n = 1 || {SPINS}; echo $n"),
    );
    let json = project
        .report("verify --time-limit 0.4 --wall-limit 15")
        .exits(0)
        .json();
    let timing = &json["timings"][0];
    assert_eq!(
        timing["fastest_too_slow"]["solution"],
        "time_limit_exceeded/spins.sh"
    );
    assert_eq!(
        (
            &timing["fastest_too_slow"]["cpu_ms"],
            &timing["proposed_ms"]
        ),
        (&json!(600.0), &json!(500))
    );
}

#[test]
fn what_cannot_be_checked_is_never_a_pass_unless_allowed() {
    let project = sound();
    project
        .write("problems/p/solutions/accepted/other.hs", "")
        .run("verify")
        .exits(2)
        .complains(&["not checked", "other.hs", "--allow-unchecked"]);
    assert_eq!(
        project.report("verify --allow-unchecked").exits(0).json()["unchecked"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    project
        .write("problems/p/checker.hs", "")
        .run("verify --allow-unchecked")
        .exits(2);

    sound()
        .write("problems/p/solutions/wrong_anwser/a.sh", "")
        .run("verify")
        .exits(2)
        .complains(&["did you mean `wrong_answer`?"]);
    sound()
        .write("problems/p/validator.sh", "")
        .write("problems/p/validator.rs", ")")
        .run("verify")
        .exits(2);
    let project = Project::of_scripts(&[("problems/p/solutions/wrong_answer/a.sh", "")]);
    project
        .case("p/s/1", "1", "1")
        .run("verify")
        .exits(2)
        .complains(&["no accepted solution"]);
}
