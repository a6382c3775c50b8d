//! `grader exec`: one run from a file, a pipe or the keyboard, or with an interactor.

use std::fs;
use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::host;
use crate::support::programs::SPINS;
use crate::support::terminal::{Terminal, shell};
use crate::support::{Project, Ran, system};

/// Divides pairs of numbers, and never flushes.
pub const DIVIDE: &str = r#"#include <stdio.h>
int main(void) {
    int a, b;
    printf("pairs? ");
    while (scanf("%d %d", &a, &b) == 2) {
        fprintf(stderr, "dividing %d\n", a);
        printf("quotient %d\n", a / b);
    }
}"#;
const INTERACTOR: &str = r#"read secret < "$1"; echo "guess"; read guess
[ "$guess" = "$secret" ] || { echo "wrong answer not $secret" >&2; exit 1; }"#;

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's devices")]
fn the_input_comes_from_a_file_or_a_pipe_and_stdout_is_the_programs_alone() {
    let folder = Project::none();
    folder.files(&[
        ("a.c", DIVIDE),
        ("in", "6 3\n"),
        ("zero", "1 0\n"),
        ("bad.c", "int main( {"),
    ]);
    for line in [
        "grader exec a.c in",
        "grader exec a.c < in",
        "cat in | grader exec a.c -",
        "grader exec a.c <(cat in) --runner portable",
        "grader exec a.c in --untrusted",
    ] {
        let ran = shell(&folder, line)
            .exits(0)
            .complains(&["dividing 6\nFinished ("]);
        assert_eq!(ran.stdout, "pairs? quotient 2\n", "{line}");
    }
    assert_eq!(folder.run("exec a.c in -q").exits(0).stderr, "dividing 6\n");
    folder.run("exec a.c zero -q").exits(1).complains(&[
        "RE killed by signal 8",
        "division by zero",
        "iB)",
    ]);
    let broken = folder
        .run("exec bad.c in")
        .exits(1)
        .complains(&["CE bad.c", "bad.c:1:"]);
    assert_eq!(broken.stdout, "");
    for (words, complaint) in [
        ("exec none.c", "cannot read this"),
        ("exec a.c none", "name a file with the input"),
        ("exec a.c .", "this is a folder"),
        ("exec in a.c", "in is not a program"),
        ("exec a.c --language basic", "unknown language"),
    ] {
        folder.run(words).exits(2).complains(&[complaint]);
    }
    shell(&folder, "grader exec a.c in > /dev/full")
        .exits(2)
        .complains(&["cannot write the output"]);
    assert!(folder.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs pipes that can be polled")]
fn every_byte_passes_through_and_one_destination_keeps_the_order() {
    let project = Project::of_scripts(&[
        ("both.sh", "tee /dev/stderr"),
        (
            "turns.sh",
            "for i in $(seq 200); do echo $i; echo -$i >&2; done",
        ),
        ("flood.sh", "seq 10000000"),
    ]);
    let bytes = Vec::from_iter((0..3_000_000).map(|at| (at % 251) as u8));
    project.write("in", &bytes);
    for runner in system::RUNNERS {
        let exec = format!("grader exec -q --runner {runner}");
        shell(&project, &format!("cat in | {exec} both.sh > out 2> err")).exits(0);
        assert!(fs::read(project.path("out")).unwrap() == bytes);
        assert!(fs::read(project.path("err")).unwrap().ends_with(&bytes));

        let turns = String::from_iter((1..=200).map(|turn| format!("{turn}\n-{turn}\n")));
        shell(&project, &format!("{exec} turns.sh 2>&1"))
            .exits(0)
            .prints(&[&turns]);

        let cut = shell(&project, &format!("{exec} flood.sh --output-limit 6b"));
        assert_eq!(cut.exits(1).complains(&["OLE"]).stdout, "1\n2\n3\n");
    }
    let closed = shell(&project, "set -o pipefail; grader exec flood.sh | head -1").exits(141);
    assert_eq!((&*closed.stdout, &*closed.stderr), ("1\n", ""));
    assert!(project.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs pipes that can be polled")]
fn the_wall_clock_stands_still_only_while_a_pipe_is_waited_on() {
    let project = Project::of_scripts(&[
        ("echo.sh", "echo ready; cat"),
        ("flood.sh", "head -c 5000000 /dev/zero"),
        ("sleep.sh", "sleep 50"),
        ("spin.sh", SPINS),
        (
            "hog.py",
            "import time\nhog = b'x' * (200 << 20)\ntime.sleep(50)",
        ),
    ]);
    let start = |solution: &str| {
        let mut command = project.command(&format!("exec {solution} -t 1 --wall-limit 1.5"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let stdin = child.stdin.take().unwrap();
        (child, stdin)
    };
    let ((mut reader, mut slow_input), (writer, _)) = (start("echo.sh"), start("flood.sh"));
    reader
        .stdout
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 6])
        .unwrap();
    // While this one runs out of time, the other two wait on their pipes for as long.
    shell(
        &project,
        "echo | grader exec sleep.sh -t 1 --wall-limit 2.5",
    )
    .exits(1)
    .complains(&["TLE the wall clock ran out"]);
    slow_input.write_all(b"late\n").unwrap();
    drop(slow_input);
    Ran::after(reader).exits(0).prints(&["late"]);
    assert_eq!(Ran::after(writer).exits(0).stdout.len(), 5_000_000);

    for (words, complaint) in [
        ("spin.sh", "of CPU time; the limit is 1 s"),
        ("hog.py -m 64", "MLE"),
    ] {
        let (child, _open_input) = start(words);
        Ran::after(child).exits(1).complains(&[complaint]);
    }
}

#[test]
fn a_problem_lends_its_solution_limits_and_named_files() {
    let project = Project::of_scripts(&[
        (
            "problems/p/solution.sh",
            "echo thinking; tr a b < p.in > p.out",
        ),
        ("problems/p/silent.sh", ""),
        (
            "problems/p/checker.c",
            "it does not compile, and is not needed",
        ),
        ("other.sh", "cat"),
        ("peek.sh", "cat \"$(cat)\""),
    ]);
    project
        .case("p/small/1", "aaa\r\n", "")
        .case("p/tiny/1", "aaaa\n", "");
    project.append("grader.toml", b"\n[problems.p]\ninput_file = 'p.in'\noutput_file = 'p.out'\nsuites.tiny.output_limit = '4b'");
    for line in [
        "grader exec p testdata/p/small/1.in",
        "echo aaa | grader exec problems/p/solution.sh",
        "cd problems/p; echo aaa | grader exec .",
    ] {
        let ran = shell(&project, line).exits(0).complains(&["problem p)"]);
        assert_eq!(ran.stdout, "thinking\nbbb\n", "{line}");
    }
    project
        .run("exec p testdata/p/tiny/1.in")
        .exits(1)
        .complains(&["OLE"]);
    project
        .run("exec problems/p/silent.sh")
        .exits(1)
        .complains(&["it did not write p.out"]);
    project
        .run("exec other.sh --problem p")
        .exits(1)
        .complains(&["it did not write p.out"]);
    shell(&project, "echo free | grader exec other.sh")
        .exits(0)
        .prints(&["free"]);

    let peek = |file| {
        shell(
            &project,
            &format!("echo $PWD/{file} | grader exec peek.sh --allow-read ."),
        )
    };
    peek("other.sh").exits(0).prints(&["cat"]);
    if cfg!(target_os = "linux") {
        let refused = peek("testdata/p/small/1.in").exits(1);
        refused.complains(&["Permission denied"]);
    }
}

#[test]
fn a_dialogue_is_shown_with_the_interactors_verdict() {
    let project = Project::of_scripts(&[
        ("problems/p/interactor.sh", INTERACTOR),
        (
            "problems/p/solution.sh",
            "read prompt; echo \"heard $prompt\" >&2; echo 7",
        ),
        ("broken.sh", "echo oops >&2; exit 3"),
        ("scorer.sh", "read guess; echo $guess > \"$2\""),
        ("seven", "7\n"),
        ("say.sh", "echo 7"),
    ]);
    let ran = project
        .run("exec p seven")
        .exits(0)
        .complains(&["heard guess\nAC "]);
    assert_eq!(ran.stdout, "interactor │ guess\n  solution │ 7\n");
    shell(&project, "echo 8 | grader exec p")
        .exits(1)
        .complains(&["WA ", "not 8"]);
    project
        .run("exec p seven --interactor broken.sh")
        .exits(2)
        .complains(&["JE ", "oops"]);
    let alone = shell(&project, "echo me | grader exec p --no-interactor");
    assert_eq!(
        alone.exits(0).complains(&["heard me\nFinished"]).stdout,
        "7\n"
    );

    // The checker of the interactor's result runs only where it has its answer.
    project
        .write("checker.sh", "cmp \"$2\" \"$3\"")
        .pair("cases/1", "", "8\n")
        .write("cases/mine.txt", "");
    let checked = |input| {
        project.run(&format!(
            "exec say.sh cases/{input} --interactor scorer.sh --checker checker.sh"
        ))
    };
    checked("1.in").exits(1).complains(&["WA "]);
    checked("mine.txt").exits(0).complains(&["was not checked"]);
    assert!(project.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn at_a_terminal_lines_show_at_once_and_the_keys_work() {
    let project = Project::of_scripts(&[
        ("a.c", DIVIDE),
        (
            "a.py",
            "print('unflushed')\nprint(len(open('/dev/stdin').read()), 'bytes', file=open('/dev/stdout', 'w'))",
        ),
    ]);
    let go = project.path("go");
    let wait =
        format!("echo waiting; for i in $(seq 500); do [ -e {go:?} ] && break; sleep 0.1; done");
    project.write("wait.sh", wait);
    let mut terminal = Terminal::open(&project);
    for runner in system::RUNNERS {
        let exec = format!("$G exec --runner {runner}");
        terminal.press(&format!("{exec} a.c\n")).until("pairs? ");
        terminal
            .press("6 3\n")
            .until("dividing 6\r\nquotient 2\r\n");
        terminal.press("\x04").until("Finished");
        terminal.until("[0] ");

        terminal.press(&format!("{exec} a.py\n")).until("unflushed");
        terminal.press("abc\n\x04").until("4 bytes");
        terminal.until("[0] ");

        for (key, prompt) in [("\x03", "[130] "), ("\x1a", "[148] ")] {
            terminal.press(&format!("{exec} a.c\n")).until("pairs? ");
            assert!(terminal.press(key).until(prompt).contains("Interrupted"));
            assert_eq!(system::processes_from(&project.outside), 0);
            assert!(project.is_tidy());
        }

        // What is typed while a program does not read is left for the shell.
        terminal
            .press(&format!("{exec} wait.sh\n"))
            .until("waiting");
        terminal.press("echo next $((1 + 1))\n").until("1))");
        fs::write(&go, "").unwrap();
        assert!(terminal.until("next 2").contains("Finished"));
        terminal.until("[0] ");
        fs::remove_file(&go).unwrap();
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_program_cannot_type_into_the_terminal_or_change_it() {
    let folder = Project::none();
    folder.write(
        "a.py",
        r"import fcntl, os, termios
for attempt in (
    lambda: fcntl.ioctl(0, termios.TIOCSTI, b'#'),
    lambda: termios.tcsetattr(0, termios.TCSANOW, termios.tcgetattr(0)),
    lambda: os.write(0, b'x'),
    lambda: open('/dev/stdin', 'w'),
    lambda: open('/dev/tty'),
):
    try:
        attempt()
        print('allowed')
    except (OSError, termios.error):
        print('refused')
print('\x1b[1mbold')",
    );
    let mut terminal = Terminal::open(&folder);
    for (flag, text) in [("", "\x1b[1mbold"), ("--untrusted", r"\x1b[1mbold")] {
        let shown = terminal
            .press(&format!("$G exec a.py {flag}\n"))
            .until("[0] ");
        assert!(shown.contains(&("refused\r\n".repeat(5) + text)), "{shown}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn node_reads_lines_from_a_terminal() {
    if !host::has("node") {
        return;
    }
    let folder = Project::none();
    folder.write(
        "a.js",
        "const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
        lines.on('line', (line) => console.log('twice', 2 * line)); console.log('ready');",
    );
    let mut terminal = Terminal::open(&folder);
    terminal.press("$G exec a.js\n").until("ready");
    terminal.press("21\n").until("twice 42");
    terminal.press("\x04").until("[0] ");
}
