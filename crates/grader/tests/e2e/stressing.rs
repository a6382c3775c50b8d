//! `grader stress` and `grader shrink`.

use crate::support::system::Slashed;
use crate::support::{Project, Ran, host, sums, system};

const FAILING: &str = "6\n7 300 12 45 9 8\n";

#[test]
fn shrink_prints_the_smallest_valid_input_alone() {
    let project = sums::project();
    project.write("big.in", FAILING);
    let ran = project
        .run("shrink wrong.sh big.in --problem p")
        .exits(0)
        .complains(&["From 7 to 2 tokens", "WA"]);
    assert_eq!(ran.stdout, "1\n20\n");
    assert!(!ran.stderr.contains("not checked") && project.is_tidy());
}

#[test]
fn an_input_saved_on_windows_shrinks_alike() {
    let project = sums::project();
    project.write(
        "big.in",
        format!("\u{feff}{}", FAILING.replace('\n', "\r\n")),
    );
    assert_eq!(
        project
            .run("shrink wrong.sh big.in --problem p")
            .exits(0)
            .stdout,
        "1\n20\n"
    );
}

#[test]
fn with_no_validator_no_number_goes_below_the_smallest_seen() {
    let project = Project::of_scripts(&[
        ("right.sh", sums::REFERENCE),
        ("zero.sh", "echo 0"),
        ("big.in", FAILING),
    ]);
    let ran = project
        .run("shrink zero.sh big.in --reference right.sh")
        .exits(0)
        .complains(&["validity was not checked"]);
    // One input does not show that `n` may be 1 or 2.
    let mut words = Vec::from_iter(ran.stdout.split_whitespace());
    words[1..].sort_unstable();
    assert_eq!(words, ["3", "7", "8", "9"]);
}

#[test]
fn a_crash_stays_a_crash() {
    let project = sums::project();
    project
        .write("big.in", FAILING)
        .write("both.sh", "read n; [ $n -ge 3 ] && exit 1; echo 0");
    let ran = project
        .run("shrink both.sh big.in --problem p")
        .exits(0)
        .complains(&["RE"]);
    assert_eq!(ran.stdout, "3\n1 1 1\n");
}

#[test]
fn an_input_on_which_the_reference_fails_is_no_evidence() {
    let project = sums::project();
    let reference = r#"read n; [ $n -ge 2 ] || exit 1; echo 5"#;
    project
        .write("big.in", FAILING)
        .write("fussy.sh", reference)
        .write("zero.sh", "echo 0");
    assert_eq!(
        project
            .run("shrink zero.sh big.in --problem p --reference fussy.sh")
            .exits(0)
            .stdout,
        "2\n1 1\n"
    );
}

#[test]
fn the_checker_decides_what_fails() {
    let project = sums::project();
    let checker = r#"read got < "$2"; read sum < "$3"; [ $((sum - got)) -lt 100 ] || exit 1"#;
    project
        .write("big.in", FAILING)
        .write("problems/p/checker.sh", checker);
    assert_eq!(
        project
            .run("shrink wrong.sh big.in --problem p")
            .exits(0)
            .stdout,
        "1\n100\n"
    );
}

#[test]
fn an_input_that_passes_or_is_invalid_is_an_error() {
    let project = sums::project();
    project
        .write("fine.in", "1\n5\n")
        .write("bad.in", "3\n50\n");
    for (input, why) in [
        ("fine.in", "does not fail"),
        ("bad.in", "bad count"),
        ("none.in", "cannot read"),
    ] {
        let ran = project
            .run(&format!("shrink wrong.sh {input} --problem p"))
            .exits(2)
            .complains(&[why]);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn an_interrupt_or_the_budget_gives_the_best_so_far() {
    let project = sums::project();
    // It stalls on every input but the first, and leaves a mark.
    let mark = project.outside.join("mark");
    let stalls = format!(
        "read n; read all; [ \"$n $all\" = '6 7 300 12 45 9 8' ] || {{ : > '{}'; exec sleep 50; }}",
        mark.slashed()
    );
    project.write("big.in", FAILING).write("stalls.sh", stalls);
    let command = "shrink stalls.sh big.in --problem p --sandbox off";
    assert_eq!(
        project
            .run(&format!("{command} --time-budget 1ms"))
            .exits(0)
            .stdout,
        FAILING
    );
    let _ = std::fs::remove_file(&mark);

    let grader = project
        .command(&format!("{command} --time-limit 60"))
        .spawn()
        .unwrap();
    host::eventually("a candidate is tried", || mark.exists());
    system::signal(&grader, "INT");
    assert_eq!(Ran::after(grader).exits(130).stdout, FAILING);
}

#[test]
fn a_failed_case_offers_a_command_that_shrinks_it() {
    let project = sums::project();
    project
        .write("problems/p/solution.sh", sums::WRONG)
        .case("p/s/big", FAILING, "381\n");
    let shown = project.run("").exits(1).stdout;
    let command = shown
        .lines()
        .find_map(|line| line.strip_prefix("  shrink  grader "))
        .expect(&shown);
    assert_eq!(project.run(command).exits(0).stdout, "1\n20\n");
    // `shrink` would run the solution as trusted.
    let untrusted = project.run("--untrusted").exits(1).stdout;
    assert!(!untrusted.contains("shrink"), "{untrusted}");

    std::fs::remove_file(project.path("problems/p/reference.sh")).unwrap();
    assert!(!project.run("").exits(1).stdout.contains("shrink"));
}

#[test]
fn stress_finds_the_first_failing_seed_and_saves_a_case_over_nothing() {
    let project = sums::project();
    project.case("p/found/stress-16", "1\n1\n", "1\n");
    for (jobs, name) in [(1, "stress-16-2"), (4, "stress-16-3")] {
        let ran = project
            .run(&format!(
                "stress wrong.sh --problem p -j{jobs} --save testdata/p/found"
            ))
            .exits(1);
        let shown = ran
            .prints(&["WA seed 16, shrunk from 6 to 2 tokens", "a second", name])
            .stdout;
        let replay = shown
            .lines()
            .find_map(|line| line.strip_prefix("  replay  grader "))
            .expect(&shown);
        project
            .run(replay)
            .exits(1)
            .prints(&["seed 16", "after 1 case "]);
        assert_eq!(
            project.read(format!("testdata/p/found/{name}.in")),
            "1\n20\n"
        );
        assert_eq!(project.read(format!("testdata/p/found/{name}.out")), "20\n");
    }
    assert_eq!(project.read("testdata/p/found/stress-16.in"), "1\n1\n");
    project.run("").exits(0).prints(&["3/3"]);
}

#[test]
fn stress_stops_at_its_runs_or_its_budget() {
    let project = sums::project();
    let ran = project
        .run("stress wrong.sh --problem p --runs 15")
        .exits(0)
        .prints(&["No failure in 15 cases"]);
    assert_eq!(ran.stderr, "");
    project
        .run("stress problems/p/solution.sh --time-budget 1ms")
        .exits(0)
        .prints(&["No failure in"]);
}

#[test]
fn a_generator_that_ignores_its_seed_is_a_warning() {
    let project = sums::project();
    project.write("same.sh", "echo 1; echo 5");
    project
        .run("stress wrong.sh --problem p --generator same.sh --runs 8")
        .exits(0)
        .complains(&["repeats itself: 1 different input among 8"]);
}

#[test]
fn a_tool_at_fault_is_named_and_never_blamed_on_the_solution() {
    let project = sums::project();
    project
        .write("dies.sh", "exit 3")
        .write("invalid.sh", "echo 2; echo 50");
    for (flags, why) in [
        ("--generator dies.sh", "the generator failed"),
        ("--reference dies.sh", "the reference failed"),
        ("--generator invalid.sh", "is invalid: bad count"),
    ] {
        project
            .run(&format!("stress wrong.sh --problem p {flags}"))
            .exits(2)
            .complains(&[why, "seed 1"]);
    }
    let bare = Project::of_scripts(&[("a.sh", "")]);
    bare.run("stress a.sh")
        .exits(2)
        .complains(&["there is no generator", "--generator"]);
}

#[test]
fn the_slowest_input_is_kept() {
    let project = sums::project();
    let slow = r#"read n; read all; s=0; for x in $all; do s=$((s + x)); done; echo $s
[ $s = 25 ] && while [ $s -lt 300000 ]; do s=$((s + 1)); done; exit 0"#;
    project.write("slow.sh", slow);
    project
        .run("stress slow.sh --problem p --runs 5 --slowest --time-limit 30 --save kept")
        .exits(0)
        .prints(&["seed 3, the slowest"]);
    assert_eq!(project.read("kept/slowest-3.in"), "5\n3 4 5 6 7\n");
}
