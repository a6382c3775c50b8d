//! How small `grader shrink` makes the inputs of planted bugs. `--nocapture` shows the table.

use std::fs::{self, File};
use std::process::Command;
use std::{env, iter};

use crate::support::{Project, Ran, host, programs};

/// A problem, a wrong solution of it, and a case on which that fails.
const OURS: [(&str, &str, &str); 7] = [
    (
        "envelopes",
        "wrong_answer/window_off_by_one",
        "edge/many-ties",
    ),
    ("gladiators", "wrong_answer/final_sort", "large/stops-early"),
    (
        "gladiators",
        "run_time_error/skip_with_one_alive",
        "large/mostly-dead",
    ),
    ("turron", "wrong_answer/first_case_only", "TestB/max"),
    ("turron", "wrong_answer/larger_half_first", "TestB/max"),
    ("turron", "wrong_answer/rightmost_tie", "TestC/max"),
    ("turron", "run_time_error/sizes_in_16_bits", "TestC/max"),
];

/// A problem of `programs/planted.rs`, a bug, and the first seed whose input shows it.
const PLANTED: [(&str, &str, u32); 10] = [
    ("array", "empty_run", 1),
    ("array", "sums_in_32_bits", 1),
    ("string", "odd_lengths_only", 1),
    ("string", "misses_first_letter", 1),
    ("grid", "right_and_down_only", 10),
    ("grid", "stride_is_height", 2),
    ("tree", "two_deepest", 1),
    ("tree", "one_search", 1),
    ("graph", "settles_on_push", 1),
    ("graph", "one_way_edges", 1),
];

#[derive(Debug, PartialEq)]
enum Failure {
    WrongAnswer,
    Crash,
}

/// Its programs are `PROBLEM-ROLE` in the folder, and its input is `PROBLEM-NAME.in`.
struct Bug<'a> {
    folder: &'a Project,
    problem: &'a str,
    name: &'a str,
}

impl Bug<'_> {
    fn program(&self, role: &str) -> String {
        format!("{}-{role}", self.problem)
    }

    fn input(&self) -> String {
        format!("{}.in", self.program(self.name))
    }

    /// Runs the programs itself, so that nothing rests on the grader's word.
    fn failure(&self, input: &str) -> Option<Failure> {
        let run = |role| {
            let mut command = self.folder.tool(self.folder.path(self.program(role)));
            Ran::of(command.stdin(File::open(self.folder.path(input)).unwrap()))
        };
        run("validator").exits(0);
        let (expected, got) = (run("reference").exits(0), run(self.name));
        if got.code != Some(0) {
            return Some(Failure::Crash);
        }
        let same = got
            .stdout
            .split_whitespace()
            .eq(expected.stdout.split_whitespace());
        (!same).then_some(Failure::WrongAnswer)
    }

    /// Prints its row of the table, and returns how many tokens are left.
    fn shrink(&self) -> usize {
        let [solution, reference, validator] =
            [self.name, "reference", "validator"].map(|role| self.program(role));
        let input = self.input();
        let large = fs::read_to_string(self.folder.path(&input)).unwrap();
        let failure = self.failure(&input);
        assert!(failure.is_some(), "{solution} passes its input");

        let words = format!(
            "shrink ./{solution} {input} --reference ./{reference} --validator ./{validator}"
        );
        let small = self.folder.run(&words).exits(0).stdout;
        self.folder.write("small.in", &small);
        assert_eq!(self.failure("small.in"), failure, "{solution} on\n{small}");

        let [before, after] = [large, small].map(|text| text.split_whitespace().count());
        println!("{solution:<32} {before:>7} {after:>6}");
        assert!(before >= 1000, "{solution} starts from {before} tokens");
        after
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

/// Built here, once, since the test runs them too.
fn ours<'a>(folder: &'a Project, (problem, solution, case): (&'a str, &'a str, &str)) -> Bug<'a> {
    let bug = Bug {
        folder,
        problem,
        name: file_name(solution),
    };
    let solution = format!("solutions/{solution}");
    for source in ["validator", "reference", &solution] {
        let program = folder.path(bug.program(file_name(source)));
        if !program.exists() {
            let status = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
                .args(["--edition=2024", "-O", "-Cstrip=symbols", "-o"])
                .arg(program)
                .arg(host::repository(&format!("problems/{problem}/{source}.rs")))
                .status();
            assert!(status.unwrap().success(), "{source} does not compile");
        }
    }
    let input = host::repository(&format!("testdata/{problem}/{case}.in"));
    folder.write(bug.input(), fs::read(input).unwrap());
    bug
}

fn planted<'a>(folder: &'a Project, (problem, name, seed): (&'a str, &'a str, u32)) -> Bug<'a> {
    let bug = Bug {
        folder,
        problem,
        name,
    };
    let program = programs::compiled("planted");
    for role in ["maker", "validator", "reference", name] {
        folder.install(&program, &bug.program(role));
    }
    let mut maker = folder.tool(folder.path(bug.program("maker")));
    let made = Ran::of(maker.arg(seed.to_string())).exits(0);
    folder.write(bug.input(), made.stdout);
    bug
}

#[test]
fn the_median_bug_shrinks_to_a_dozen_tokens() {
    let folder = Project::none();
    let bugs = iter::chain(
        OURS.map(|row| ours(&folder, row)),
        PLANTED.map(|row| planted(&folder, row)),
    );
    println!("{:<32} {:>7} {:>6}", "bug", "before", "after");
    let mut sizes: Vec<usize> = bugs.map(|bug| bug.shrink()).collect();
    sizes.sort_unstable();
    assert!(sizes[sizes.len() / 2] <= 12, "tokens left: {sizes:?}");
}
