//! `grader stress` with no generator.

use crate::support::{Project, Ran, sums};

/// Adds up the numbers, except those that equal the one before.
const SKIPS_TIES: &str = r#"read n; read all; s=0; for x in $all; do [ $x = "$p" ] || s=$((s + x)); p=$x; done; echo $s"#;

fn with_samples() -> Project {
    let project = Project::of_scripts(&[("right.sh", sums::REFERENCE), ("ties.sh", SKIPS_TIES)]);
    project.pair("1", "3\n15 14 15\n", "44\n");
    project.pair("2", "5\n11 19 11 13 12\n", "66\n");
    project
}

fn stress(project: &Project, words: &str, format: &str) -> Ran {
    let mut command = project.command(&format!("stress {words}"));
    Ran::of(command.args(["--format", format]))
}

fn title(ran: &Ran) -> &str {
    let mut lines = ran.stdout.lines();
    lines.find(|line| line.starts_with("WA seed")).unwrap()
}

#[test]
fn samples_are_enough_and_a_seed_replays() {
    let project = with_samples();
    let found = project
        .run("stress ties.sh --reference right.sh --save found -j 2")
        .exits(1)
        .prints(&[
            "Assuming this format, from 2 inputs",
            "--format",
            "11..19*n",
        ])
        .complains(&["validity was not checked"]);
    let seed = title(&found).split([' ', ',']).nth(2).unwrap();
    // No sample is shorter, so nothing says that a shorter input is valid.
    let saved = project.read(format!("found/stress-{seed}.in"));
    assert!(saved.starts_with("3\n"), "{saved}");
    for flags in ["-j 1", &format!("--seed {seed} --runs 1")] {
        let again = project.run(&format!("stress ties.sh --reference right.sh {flags}"));
        assert_eq!(title(&again), title(&found));
    }
}

#[test]
fn a_failing_sample_comes_first() {
    let project = with_samples();
    project.script("zero.sh", "echo 0");
    let ran = project.run("stress zero.sh --reference right.sh").exits(1);
    assert!(
        ran.stdout.starts_with("WA the sample 1.in"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_validator_opens_ranges_that_no_sample_shows() {
    let project = with_samples();
    let wrong = sums::WRONG.replace("20", "500");
    project
        .script("wrong.sh", &wrong)
        .script("valid.sh", sums::VALIDATOR);
    let words = "stress wrong.sh --reference right.sh --runs 300";
    project.run(words).exits(0).prints(&["No failure in"]);
    let ran = project.run(&format!("{words} --validator valid.sh"));
    ran.exits(1).prints(&["│ 500\n"]);
}

#[test]
fn a_format_on_the_command_line_replaces_the_generator_and_can_run_out() {
    let project = sums::project();
    project.run("stress wrong.sh --problem p").exits(1);
    stress(&project, "wrong.sh --problem p", "n:1..2 / a:1..2*n")
        .exits(0)
        .prints(&["No failure in 6 cases", "no more new inputs"]);
}

#[test]
fn inputs_that_show_nothing_are_skipped_and_counted() {
    let project = sums::project();
    project.script("picky.sh", "read n; read x; [ $x != 3 ] && echo $x");
    stress(&project, "p --reference picky.sh", "1 / a:0..5")
        .exits(0)
        .prints(&[
            "No failure in 4 cases",
            "1 invalid, 1 on which the reference failed",
        ])
        .complains(&[
            "the format or the validator is wrong",
            "the format or the reference",
        ]);
}

#[test]
fn a_search_that_tried_next_to_nothing_is_an_error() {
    let project = sums::project();
    project
        .script("sleeps.sh", "sleep 50")
        .write("broken.c", "int main(");
    for (flags, format, why) in [
        (
            "",
            "1 / a:1000..1009",
            "only 1 input could be tried: the input of",
        ),
        (
            "",
            "n:5..9 / a:1..2*n distinct",
            "no input could be tried: the format allows none",
        ),
        (
            "--reference sleeps.sh --time-budget 1s",
            "1 / a:1..9",
            "no input could be tried",
        ),
        ("--reference broken.c", "1 / a:1..9", "does not compile"),
    ] {
        let ran = stress(&project, &format!("p {flags}"), format);
        assert!(!ran.exits(2).complains(&[why]).stdout.contains("No failure"));
    }
}
