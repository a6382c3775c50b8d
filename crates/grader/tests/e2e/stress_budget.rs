//! What the time budget of `grader stress` stops, and what it lets finish.

use crate::support::{Project, Ran};

/// Each seed gives itself as the input. `stalls.sh` ends without a fault if nothing stops it.
fn project() -> Project {
    Project::of_scripts(&[
        ("seeds.sh", "echo $1"),
        ("right.sh", "cat"),
        ("stalls.sh", "sleep 50; echo 1"),
    ])
}

#[test]
fn a_run_of_the_solution_outlasts_the_budget() {
    let flags = "--reference right.sh --time-limit 500ms --time-budget 1ms";
    let ran = project().run(&format!("stress stalls.sh {flags} --format a:1..9"));
    ran.exits(1).prints(&["TLE seed 1"]);
}

fn assert_is_stopped(flags: &str, tool: &str) {
    let ran = project().run(&format!("stress right.sh {flags} --time-budget 1ms"));
    let why = format!("no input could be tried: the {tool} took too long on `seed 1`");
    assert_eq!(ran.exits(2).complains(&[&why]).stdout, "");
}

#[test]
fn a_generator_that_never_ends_is_named() {
    assert_is_stopped("--generator stalls.sh --reference right.sh", "generator");
}

#[test]
fn a_reference_that_never_ends_is_named() {
    assert_is_stopped("--generator seeds.sh --reference stalls.sh", "reference");
}

#[test]
fn a_validator_that_never_ends_is_named() {
    assert_is_stopped("--generator seeds.sh --validator stalls.sh", "validator");
}

#[test]
fn a_failure_that_cannot_be_validated_in_time_is_an_error() {
    let flags = "--generator seeds.sh --validator stalls.sh --time-budget 1ms";
    let project = project();
    project.script("dies.sh", "exit 1");
    let ran = project.run(&format!("stress dies.sh {flags}"));
    ran.exits(2)
        .complains(&["validator took too long", "gets RE"]);
}

#[test]
fn a_reference_that_is_stopped_after_other_cases_is_no_error() {
    let project = project();
    project.script("slow.sh", "read n; [ $n = 1 ] || sleep 50; echo $n");
    project
        .run("stress right.sh --generator seeds.sh --reference slow.sh --time-budget 6s -j1")
        .exits(0)
        .prints(&["No failure in 1 case ", "1 on which the reference took too"])
        .complains(&["the reference took too long on `seed 2`"]);
}

#[test]
fn making_an_input_is_stopped_too() {
    // Only one pair in a million is left for the last row, so this input is never completed.
    let format = "n:1e6..1e6 / (a:1..1e3 b:1..1e3)*n distinct(a,b)";
    let project = project();
    let mut command = project.command("stress right.sh --time-budget 1ms --format");
    let ran = Ran::of(command.arg(format));
    ran.exits(2).complains(&["while an input was being made"]);
}
