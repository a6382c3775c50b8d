//! What `grader stress` does with the samples before it makes inputs.

use crate::support::{Project, Ran, sums};

fn project() -> Project {
    let project = Project::of_scripts(&[("right.sh", sums::REFERENCE), ("zero.sh", "echo 0")]);
    project.pair("sample1", "3\n1 5 9\n", "15\n");
    project.pair("sample2", "4\n2 2 7 1\n", "12\n");
    project
}

#[test]
fn a_sample_is_judged_against_its_answer_with_or_without_a_reference() {
    let project = project();
    for flags in ["", "--reference right.sh"] {
        let ran = project.run(&format!("stress zero.sh {flags}")).exits(1);
        ran.prints(&["WA the sample sample1.in", "│ 15\n"]);
    }
}

#[test]
fn a_sample_with_no_answer_is_judged_against_the_reference() {
    let project = project();
    project.write("sample0.in", "1\n7\n");
    let ran = project.run("stress zero.sh --reference right.sh").exits(1);
    ran.prints(&["WA the sample sample0.in", "│ 7\n"]);
}

#[test]
fn a_large_sample_is_tried_too() {
    let project = project();
    let input = format!("50000\n{}\n", "1 ".repeat(50_000));
    project.pair("sample3", &input, "50000\n");
    project.script("small.sh", &format!("{}; [ $n -lt 9 ]", sums::REFERENCE));
    let ran = project.run("stress small.sh --runs 1 --time-limit 30");
    ran.exits(1).prints(&["RE the sample sample3.in"]);
}

#[test]
fn a_reference_that_is_wrong_on_a_sample_is_an_error() {
    let project = project();
    for solution in ["right.sh", "zero.sh"] {
        let ran = project.run(&format!("stress {solution} --reference zero.sh"));
        let words = ["reference is wrong", "sample1.in", "15", "--checker"];
        assert_eq!(ran.exits(2).complains(&words).stdout, "");
    }
    project.script("any.sh", "exit 0");
    let ran = project.run("stress right.sh --reference zero.sh --checker any.sh --runs 20");
    ran.exits(0).prints(&["No failure in 20 cases"]);
}

#[test]
fn a_reference_that_crashes_on_a_sample_is_a_warning() {
    let project = project();
    project
        .script("picky.sh", &format!("{}; [ $s != 12 ]", sums::REFERENCE))
        .script("wrong.sh", "echo 15");
    project
        .run("stress wrong.sh --reference picky.sh")
        .exits(1)
        .prints(&["WA the sample sample2.in"])
        .complains(&["the reference failed on `sample2.in`"]);
}

#[test]
fn a_sample_that_the_format_rejects_is_named() {
    let command = "stress right.sh --reference right.sh --runs 3 --format";
    let project = project();
    let ran = Ran::of(project.command(command).arg("n:1..3 / a:1..9*n"));
    let words = ["a sample was not tried", "`sample2.in` is invalid"];
    assert!(!ran.exits(0).complains(&words).stderr.contains("sample1"));
}

#[test]
fn the_budget_does_not_hide_a_time_out_on_a_sample() {
    let project = project();
    project.script("stalls.sh", "exec sleep 50");
    let ran = project.run("stress stalls.sh --time-limit 500ms --time-budget 1ms");
    ran.exits(1).prints(&["TLE the sample sample1.in"]);
}

#[test]
fn an_input_that_cannot_show_the_format_is_named() {
    let large = "1 ".repeat(2 << 20);
    for (input, why) in [(&*large, "too large"), ("", "is empty")] {
        let project = Project::of_scripts(&[("a.sh", "true")]);
        project.write("data/x.in", input);
        let ran = project.run("stress a.sh -d data");
        ran.exits(2).complains(&[why, "x.in", "--format"]);
    }
}

#[test]
fn a_reference_that_fails_on_many_inputs_casts_doubt_on_the_assumed_format() {
    let project = project();
    let picky = format!("{}; [ $((s % 3)) = 0 ]", sums::REFERENCE);
    project.script("picky.sh", &picky);
    let run = |reference| {
        let command = format!("stress right.sh --reference {reference} --runs 150");
        project.run(&command).exits(0)
    };
    let doubt = "the assumed format is probably wrong";
    run("picky.sh").complains(&[doubt, "--format"]);
    let ran = run("right.sh").complains(&["kept close to the samples"]);
    assert!(!ran.stderr.contains(doubt), "{}", ran.stderr);
}
