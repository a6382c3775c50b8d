//! An input format that the user wrote, in `format.txt` or with `--format`.

use crate::support::{Live, Project, Ran};

const FORMAT: &str = "n:1..3  # the length\na:1..9*n distinct\n";

/// Its problem `p` is solved by printing the input.
fn project() -> Project {
    let project = Project::of_scripts(&[
        ("problems/p/solution.sh", "cat"),
        ("problems/p/reference.sh", "cat"),
        ("problems/p/generator.sh", "echo 2; echo $1 5"),
        ("problems/p/format.txt", FORMAT),
        ("wrong.sh", "tr 7 8"),
    ]);
    project.case("p/main/good", "2\r\n4  5", "2\n4 5\n");
    project
}

fn with_format(project: &Project, words: &str, format: &str) -> Ran {
    Ran::of(project.command(words).args(["--format", format]))
}

#[test]
fn verify_checks_every_input_and_needs_no_other_validator() {
    let project = project();
    project.run("verify --deny-warnings").exits(1).complains(&[
        "no case reaches the upper bound of n, which is 3; the nearest is 2",
        "no case reaches the lower bound of a, which is 1; the nearest is 4",
    ]);
    project.case("p/ends/least", "1\n1\n", "1\n1\n").case(
        "p/ends/most",
        "3\n7 8 9\n",
        "3\n7 8 9\n",
    );
    project.run("verify --deny-warnings p/main").exits(0);
    project.run("verify --deny-warnings --cached").exits(0);
    project
        .case("p/main/long", "4\n1 2 3 4\n", "4\n1 2 3 4\n")
        .case("p/main/twice", "2\n5 5\n", "2\n5 5\n");
    project.run("verify --cached").exits(1).complains(&[
        "long.in",
        "line 1: n is 4, but must be at most 3",
        "twice.in",
        "line 2: a is not distinct",
    ]);
    with_format(&project, "verify --cached", "n:1..4 / a:1..9*n").exits(0);
    project.run("run").exits(0);
}

#[test]
fn a_format_is_read_however_it_was_saved() {
    let project = project();
    let windows = format!("\u{feff}{}", FORMAT.replace("1..9", "5..9")).replace('\n', "\r\n");
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [utf16, windows.into_bytes()] {
        project.write("saved.txt", content);
        let ran = project.run("verify --format saved.txt");
        ran.exits(1).complains(&["a is 4, but must be at least 5"]);
    }
}

#[test]
fn a_bad_format_is_an_error_that_shows_its_place() {
    let project = project();
    project.write("1.in", "1\n7\n");
    for command in ["verify", "stress p", "shrink p 1.in"] {
        let missing = with_format(&project, command, "fromat.txt").exits(2);
        missing.complains(&["fromat.txt", "no such file"]);
        let mistyped = with_format(&project, command, "n:1..3 / a:1..9*m").exits(2);
        mistyped.complains(&["in --format", "named `m`", "a:1..9*m"]);
        let bare = with_format(&project, command, "t / (n k / a*n)*t").exits(2);
        bare.complains(&["names no file", "each value needs a range"]);
    }
    project.write("problems/p/format.txt", "n:1..3\na:9..1*n\n");
    let ran = project.run("verify").exits(2);
    ran.complains(&["problems/p/format.txt:2:3", "this range is empty"])
        .complains(&["is read as an input format"]);
    project.run("run").exits(0);
    let ran = with_format(&project, "verify", "# to do").exits(2);
    ran.complains(&["the format has no values"]);
}

#[test]
fn a_file_of_notes_is_left_unused_with_a_warning() {
    let project = project();
    let warning = ["format.txt", "ignored: this is not an input format"];
    for notes in [
        &b"# to do\n"[..],
        b"Entr\xe9e: n\n",
        b"Input: n, then n numbers.\n",
    ] {
        project.write("problems/p/format.txt", notes);
        project.run("verify --cached").exits(0).complains(&warning);
    }
    project.files(&[
        ("1.in", "1\n7\n"),
        ("problems/p/cases.txt", "main/made 5\n"),
    ]);
    for command in [
        "gen",
        "add p/main 1.in",
        "stress p --runs 1",
        "shrink wrong.sh 1.in --problem p",
    ] {
        project.run(command).exits(0).complains(&warning);
    }
}

#[test]
fn a_shrunk_input_follows_lengths_and_functions() {
    let project = project();
    project.write("big.in", "3 3\n12 2\n5556755 7\n123 3\n");
    let format = "n:1..9 m:1..min(n,5) / (s:[1-9]{2..9} k:2..len(s))*n sum(len(s))<=20";
    let ran = with_format(&project, "shrink wrong.sh big.in --problem p", format).exits(0);
    let words = Vec::from_iter(ran.stdout.split_whitespace());
    assert!(
        matches!(words[..], ["1", "1", s, "2"] if s.len() == 2),
        "{ran}"
    );
}

#[test]
fn gen_add_and_stress_refuse_an_input_that_breaks_the_format() {
    let project = project();
    project.files(&[("ok.in", "1\n9\n"), ("bad.in", "1\n10\n")]);
    project.run("add p/main ok.in").exits(0);
    let ran = project.run("add p/main bad.in").exits(2);
    ran.complains(&["line 2: a is 10, but must be at most 9"]);
    project.write("problems/p/cases.txt", "main/made 5\n");
    for command in ["gen", "stress p --seed 5 --runs 1"] {
        let ran = project.run(command).exits(2);
        ran.complains(&["line 2: a is not distinct"]);
    }
    for name in ["bad", "made"] {
        assert!(!project.path(format!("testdata/p/main/{name}.in")).exists());
    }
}

#[test]
fn a_shrunk_input_follows_the_format() {
    let project = project();
    project.write("big.in", "3\n9 7 8\n");
    let command = "shrink wrong.sh big.in --problem p";
    let ran = with_format(&project, command, "n:2..3 / a:6..9*n distinct").exits(0);
    // Without the format, a single 7 would do.
    let is_result = |pair: &str| ran.stdout == format!("2\n{pair}\n");
    assert!("6 7,7 6,7 8,9 7".split(',').any(is_result), "{ran}");
    assert!(!ran.stderr.contains("validity was not checked"), "{ran}");
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn watch_notices_a_change_to_the_format() {
    let project = project();
    project.write("mine.txt", "n:1..1 / a:1..9*n");
    let mut live = Live::start(&project, "verify --watch --format mine.txt");
    live.until("must be at most 1");
    project.write("mine.txt", "n:3..9 / a:1..9*n");
    live.until("must be at least 3");
    live.interrupt();
}
