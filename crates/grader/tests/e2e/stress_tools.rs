//! Where `stress` and `shrink` get their programs, and what they do when there is no reference.

use crate::support::Project;
use crate::support::system::Slashed;

/// Each seed gives itself as the input.
const SEEDS: &str = "echo $1";

/// The package `k`, whose input is one number and whose answer is the same number. Its groups allow 10
/// to 19 and 50 to 59.
fn package(files: &[(&str, &str)]) -> Project {
    let project = Project::of_scripts(&[
        ("seeds.sh", SEEDS),
        ("zero.sh", "echo 0"),
        ("k/problem.yaml", "validator_flags: float_tolerance 0.001"),
        ("k/submissions/accepted/a_broken.sh", "exit 1"),
        ("k/submissions/accepted/right.sh", "cat"),
        ("k/submissions/wrong_answer/a.sh", "echo 1"),
        (
            "k/input_validators/range.sh",
            r#"read n; [ "$n" -ge "$1" ] && [ "$n" -le "$2" ] && exit 42; exit 43"#,
        ),
        (
            "k/data/secret/a/testdata.yaml",
            "input_validator_flags: 10 19",
        ),
        ("k/data/secret/a/1.in", "12\n"),
        ("k/data/secret/a/1.ans", "12\n"),
        (
            "k/data/secret/b/testdata.yaml",
            "input_validator_flags: 50 59",
        ),
        ("k/data/secret/b/1.in", "55\n"),
        ("k/data/secret/b/1.ans", "55\n"),
    ]);
    project.files(files);
    project
}

#[test]
fn a_package_brings_its_reference_and_its_rules_and_hides_its_data() {
    let project = package(&[("near.sh", "read n; echo $n.001")]);
    let stress = |words| {
        project.run(&format!(
            "stress {words} -d k --generator seeds.sh --seed 10 --runs 3"
        ))
    };
    let notes = [
        "the reference is submissions/accepted/right.sh",
        "no time limit, so 2",
    ];
    stress("near.sh").exits(0).complains(&notes);
    stress("zero.sh").exits(1).prints(&["WA", "seed 10"]);
    stress("zero.sh --reference zero.sh").exits(0);
    let answer = project.path("k/data/secret/a/1.ans");
    project.write(
        "peek.sh",
        format!("cat {} && exit 3; cat", answer.slashed()),
    );
    if cfg!(target_os = "linux") {
        stress("peek.sh --allow-read .").exits(0);
    }
}

#[test]
fn an_input_is_valid_if_every_validator_accepts_it_in_some_group() {
    let project = package(&[
        (
            "k/input_validators/even.sh",
            "read n; [ $n != 14 ] && exit 42; exit 43",
        ),
        ("k/input_validators/broken.sh", "no-such-command"),
        ("k/input_validators/other.viva", ""),
        ("not16.sh", "read n; [ $# = 0 ] && [ $n != 16 ]"),
        ("not18.sh", "read n; [ $n != 18 ]"),
    ]);
    let flags = "--data k --validator not16.sh --validator not18.sh --time-budget 1ms";
    for (input, rejecter) in [
        (11, None),
        (51, None),
        (30, Some("range.sh")),
        (14, Some("even.sh")),
        (16, Some("not16.sh")),
        (18, Some("not18.sh")),
    ] {
        project.write("given.in", format!("{input}\n"));
        let ran = project.run(&format!("shrink zero.sh given.in {flags}"));
        let ran = ran.complains(&["broken.sh does not start", "VIVA"]);
        match rejecter {
            None => ran.exits(0),
            Some(name) => ran.exits(2).complains(&["is invalid", name]),
        };
    }
}

#[test]
fn a_program_that_is_stopped_by_the_budget_gives_no_verdict() {
    // The reference would take a minute on a shorter list, and the solution fails on all of them.
    let project = Project::of_scripts(&[
        ("zero.sh", "echo 0"),
        ("slow.sh", "read n; [ $n = 3 ] || sleep 50; echo 1"),
        ("big.in", "3\n1 2 3\n"),
    ]);
    let ran = project.run("shrink zero.sh big.in --reference slow.sh --time-budget 300ms");
    assert!(ran.exits(0).stdout.starts_with("3\n"));
}

#[test]
fn data_that_is_missing_or_a_broken_package_is_an_error() {
    let project = package(&[("k/problem.yaml", "validation: custom")]);
    for (data, words) in [("nowhere", "--data"), ("k", "there is none")] {
        let ran = project.run(&format!(
            "stress zero.sh --generator seeds.sh --data {data}"
        ));
        ran.exits(2).complains(&[words]);
    }
}

#[test]
fn with_no_reference_a_crash_is_found_and_no_failure_is_no_pass() {
    let project = Project::of_scripts(&[
        ("seeds.sh", SEEDS),
        ("crash.sh", "read n; [ $n != 3 ]"),
        ("3.in", "3\n"),
    ]);
    let warning = ["outputs were not compared with anything", "--reference"];
    let stress = |runs| {
        project.run(&format!(
            "stress crash.sh --generator seeds.sh --runs {runs}"
        ))
    };
    stress(5).exits(1).prints(&["RE", "seed 3"]);
    stress(2)
        .exits(0)
        .prints(&["There is no reference"])
        .complains(&warning);
    project
        .run("shrink crash.sh 3.in")
        .exits(0)
        .complains(&["RE"]);
}

#[test]
fn with_no_reference_a_rejection_counts_only_if_the_answer_is_not_its_cause() {
    // The output is right if it is even. The solution is wrong on seed 2.
    const EVEN: &str = r#"read out < "$2"; [ $((out % 2)) = 0 ] || { echo odd >&2; exit 1; }"#;
    let reads_answer = format!(r#"[ -s "$3" ] || exit 3; {EVEN}"#);
    for (checker, sample_answer, expected) in [
        (EVEN, None, Ok("odd")),
        (r#"cmp -s "$2" "$3""#, None, Err("could not judge 3 of 3")),
        (&reads_answer, Some("2\n"), Ok("odd")),
        (&reads_answer, None, Err("could not judge 3 of 3")),
        // The answer is a note for the checker, and not an output.
        (
            r#"read half < "$3" || exit 3; [ $(cat "$2") = $((half * 2)) ]"#,
            Some("1\n"),
            Err("could not judge 3 of 3"),
        ),
    ] {
        let project = Project::of_scripts(&[
            ("seeds.sh", SEEDS),
            ("a.sh", "read n; [ $n = 2 ] && echo 3 || echo 4"),
            ("judge.sh", checker),
        ]);
        if let Some(answer) = sample_answer {
            project.pair("1", "1\n", answer);
        }
        let ran = project.run("stress a.sh --generator seeds.sh --checker judge.sh --runs 3");
        match expected {
            Ok(message) => ran.exits(1).prints(&["WA", "seed 2", message]),
            Err(warning) => ran.exits(0).complains(&[warning]),
        };
    }
}

#[test]
fn an_interactive_failure_shows_its_dialogue() {
    let project = Project::of_scripts(&[
        ("seeds.sh", SEEDS),
        (
            "host.sh",
            r#"echo question; read reply; [ "$reply" = right ]"#,
        ),
        ("a.sh", "read question; echo mistaken"),
        ("1.in", "1\n"),
    ]);
    let dialogue = ["│ question", "│ mistaken"];
    let run = |words| project.run(&format!("{words} --interactor host.sh"));
    run("stress a.sh --generator seeds.sh")
        .exits(1)
        .prints(&dialogue);
    run("shrink a.sh 1.in").exits(0).complains(&dialogue);
}
