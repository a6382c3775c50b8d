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

#[test]
fn a_long_list_may_use_every_value_of_its_range() {
    let project = Project::of_scripts(&[("a.sh", "wc -w")]);
    let words = "a.sh --reference a.sh --runs 1 --time-limit 30";
    let ran = stress(&project, words, "n:2e4..2e4 / a:1..2e4*n distinct");
    ran.exits(0).prints(&["No failure in 1 case "]);
}

/// Copies its input, and takes longer on a number above 30.
const SLOW_ABOVE_30: &str =
    "read n; echo $n; i=0; while [ $n -gt 30 ] && [ $i -lt 9000 ]; do i=$((i + 1)); done";

/// The number that follows `words` in the output, or 0 if they are not there.
fn number_after(ran: &Ran, words: &str) -> u32 {
    let rest = ran.stdout.split_once(words).map_or("0", |(_, rest)| rest);
    rest.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_slowest_input_is_valid_and_unvalidated_inputs_are_counted() {
    for delay in ["", "sleep 0.1;"] {
        let project = Project::of_scripts(&[("a.sh", SLOW_ABOVE_30)]);
        project.script("valid.sh", &format!("{delay} read n; [ $n -le 30 ]"));
        let words = "a.sh --validator valid.sh --slowest --save kept --time-limit 30 -j1";
        let ran = stress(&project, words, "a:1..60").exits(0);
        let seed = ran.stdout.split([' ', ',']).nth(2).unwrap();
        let saved = project.read(format!("kept/slowest-{seed}.in"));
        assert!(saved.trim().parse::<u32>().unwrap() <= 30, "{saved}");
        let valid = number_after(&ran, "No failure in ") - number_after(&ran, "did not check ");
        assert!(valid <= 30, "{}", ran.stdout);
    }
}

#[test]
fn the_slowest_input_of_a_generator_is_validated() {
    let project = Project::of_scripts(&[
        ("a.sh", &SLOW_ABOVE_30.replace("9000", "300000")),
        ("seeds.sh", "echo $1"),
        ("valid.sh", "read n; [ $n -le 30 ]"),
    ]);
    let flags = "--generator seeds.sh --validator valid.sh --runs 31 --time-limit 30";
    let ran = project.run(&format!("stress a.sh {flags} --slowest"));
    ran.exits(2).complains(&["`seed 31` is invalid"]);
}

#[test]
fn the_slowest_input_comes_with_a_warning_if_nothing_validates() {
    let project = with_samples();
    let stalls = format!(
        "{}; [ $s = 44 ] || [ $s = 66 ] || exec sleep 50",
        sums::REFERENCE
    );
    project.script("stalls.sh", &stalls);
    for (solution, code) in [("right.sh", 0), ("stalls.sh", 1)] {
        let flags = "--reference right.sh --slowest --runs 20 --time-limit 500ms";
        let ran = project.run(&format!("stress {solution} {flags}"));
        ran.exits(code).complains(&["validity was not checked"]);
    }
}
