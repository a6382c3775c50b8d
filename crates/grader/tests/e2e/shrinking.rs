//! What `grader shrink` learns about an input's format, why it stops, and `grader format`.

use crate::support::{Project, sums};

/// `n`, and then `n` numbers that are not in order.
fn array(n: usize) -> String {
    let values = Vec::from_iter((0..n).map(|at| (20 + at * 37 % 101).to_string()));
    format!("{n}\n{}\n", values.join(" "))
}

fn always_wrong(input: &str) -> Project {
    Project::of_scripts(&[
        ("one.sh", "echo 1"),
        ("two.sh", "echo 2"),
        ("big.in", input),
    ])
}

const SHRINK: &str = "shrink one.sh big.in --reference two.sh";

#[test]
fn the_inputs_beside_it_show_how_small_an_input_may_be() {
    for least in [1, 5] {
        let project = always_wrong(&array(50));
        for n in least..least + 8 {
            project.write(format!("{n}.in"), array(n));
        }
        // The shell makes this file before the grader starts.
        project.write("small.in", "");
        let assumed = format!("n:{least}..50");
        let ran = project
            .run(SHRINK)
            .exits(0)
            .complains(&["Minimal", &assumed]);
        assert_eq!(ran.stdout.split_whitespace().count(), 1 + least);
    }
}

#[test]
fn a_short_input_of_the_problem_that_fails_too_is_the_result_unless_something_validates() {
    let project = always_wrong(&array(50));
    project.pair("own", &array(6), "2\n");
    project.pair("other", "a b\n", "2\n");
    project.write("scratch.in", array(4));
    let ran = project.run(SHRINK).exits(0);
    let ran = ran.complains(&["This is own.in, one of the problem's own cases"]);
    assert_eq!(ran.stdout, array(6));
    assert!(!ran.stderr.contains("not checked"), "{}", ran.stderr);

    project.write("format.txt", "n:1..50 / a:1..200*n");
    let ran = project.run(&format!("{SHRINK} --format format.txt"));
    assert_eq!(ran.exits(0).stdout, "1\n1\n");
}

#[test]
fn a_format_that_is_not_understood_is_left_alone_until_it_is_given() {
    // The first number is 3 more than five times the number of lines.
    let rows = (0..40).map(|at| format!("{} {}\n", at % 7, at % 5));
    let input = format!("203\n{}", String::from_iter(rows));
    let project = always_wrong(&input);
    let ran = project
        .run(SHRINK)
        .exits(0)
        .complains(&["not understood", "--format"]);
    assert_eq!(ran.stdout.lines().count(), 41);

    project.write("format.txt", "x:8..1000 / (a:0..9 b:0..9)*((x-3)/5)");
    let ran = project
        .run(&format!("{SHRINK} --format format.txt"))
        .exits(0);
    assert_eq!(ran.stdout, "8\n0 0\n");
    assert!(!ran.stderr.contains("not checked"), "{}", ran.stderr);
}

#[test]
fn a_slow_validator_sees_only_short_inputs_and_still_decides() {
    let project = sums::project();
    let validator = "read n; [ $n -lt 400 ] || exec sleep 50; [ $n -ge 40 ]";
    project
        .write("big.in", array(4000))
        .write("slow.sh", validator)
        .write("zero.sh", "echo 0");
    let ran = project
        .run("shrink zero.sh big.in --problem p --validator slow.sh --time-budget 40s")
        .exits(0);
    assert!(ran.stdout.starts_with("40\n"), "{}", ran.stdout);
}

#[test]
fn an_input_that_was_taken_on_trust_is_never_printed() {
    // The solution fails on 2,000 numbers or more, and the slow validator wants all 4,000.
    let project = always_wrong(&array(4000));
    project
        .write("one.sh", "read n; [ $n -ge 2000 ] && echo 1 || echo 2")
        .write("slow.sh", "read n; sleep 0.6; [ $n = 4000 ]");
    let ran = project
        .run(&format!("{SHRINK} --validator slow.sh --time-budget 6s"))
        .exits(0);
    assert!(ran.stdout.starts_with("4000\n"), "{}", ran.stderr);
}

#[test]
fn a_reference_that_loops_does_not_outlast_the_budget() {
    let project = always_wrong(&array(300));
    project.write("two.sh", "read n; [ $n = 300 ] || exec sleep 50; echo 2");
    let ran = project.run(&format!("{SHRINK} --time-budget 1s")).exits(0);
    assert!(ran.complains(&["Out of time"]).stdout.starts_with("300\n"));
}

#[test]
fn a_reference_that_loops_on_the_given_input_is_named() {
    let project = always_wrong(&array(3));
    project.write("two.sh", "exec sleep 50");
    let ran = project.run(&format!("{SHRINK} --time-budget 1s")).exits(2);
    ran.complains(&["the reference did not finish", "--time-budget"]);
}

#[test]
fn format_prints_what_it_infers_from_files_or_a_folder() {
    let project = Project::of_scripts(&[
        ("cases/1.in", "\u{feff}3\r\n1 2\r\n3 1\r\n"),
        ("cases/2.in", "5\n4 2\n1 2\n2 5\n5 3"),
        ("cases/2.out", "7\n"),
    ]);
    for inputs in ["cases", "cases/1.in cases/2.in"] {
        let printed = project.run(&format!("format {inputs}")).exits(0).stdout;
        assert!(printed.starts_with("n:2..5 / (u:1..n v:1..n"), "{printed}");
        assert!(printed.contains(")*n-1 tree"), "{printed}");
    }
}

#[test]
fn format_names_a_file_that_it_cannot_use() {
    let project = Project::of_scripts(&[("empty.in", "\n"), ("other/notes.md", "x")]);
    project.write("latin.in", b"1\ncaf\xe9\n");
    for (input, why) in [
        ("empty.in", "empty"),
        ("latin.in", "UTF-8"),
        ("none.in", "cannot read"),
        ("other", "no inputs"),
    ] {
        let ran = project.run(&format!("format {input}")).exits(2);
        assert_eq!(ran.complains(&[input, why]).stdout, "");
    }
}
