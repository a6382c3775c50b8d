//! What the terminal shows: the table and the explanations of failures.

use std::fs;

use unicode_width::UnicodeWidthStr;

use crate::support::system::Slashed;
use crate::support::{Project, Ran};

/// Holds `stdout` to a snapshot, without what changes from run to run.
fn snapshot(name: &str, ran: &Ran) {
    let filters = vec![
        (r"\S+[/\\]cache[/\\]outputs[/\\][0-9a-f]+[/\\]", "[cache]/"),
        (r"Cases +Time +Memory", "Cases  Time  Memory"),
        (r"(\d/\d|AC|WA) +[\d.]+ m?s", "$1  [time]"),
        (r"(/ \d+ m?s|\[time\]) +[\d.]+ [KM]iB", "$1  [memory]"),
        (r"stopped at [\d.]+ \w+ of", "stopped at [amount] of"),
    ];
    insta::with_settings!({filters => filters, omit_expression => true}, {
        insta::assert_snapshot!(name, ran.stdout);
    });
}

fn every_verdict() -> Project {
    let project = Project::solved_by("obey");
    project.config(
        r#"[defaults]
        time_limit = 10
        memory_limit = 64
        output_limit = 1
        [problems.p.suites]
        "añejo".points = 40
        layout.compare = "exact"
        slow = { time_limit = 0.1, wall_limit = 30, points = 10 }
        wrong = { points = 50, scoring = "sum" }"#,
    );
    for (id, orders) in [
        ("añejo/1", ""),
        ("añejo/2", ""),
        (
            "crash/1",
            "complain reading the bars\ncomplain no bar has size 0\nexit 3\n",
        ),
        ("flood/1", "flood\n"),
        ("hungry/1", "touch 200\n"),
        ("layout/1", "say \n"),
        ("slow/1", "burn 30000\n"),
        ("wrong/1", ""),
        ("wrong/2", ""),
        ("wrong/3", "say no\n"),
    ] {
        project.case(&format!("p/{id}"), orders, "ok\n");
    }
    project
}

#[test]
fn the_table_and_the_first_few_failures() {
    let project = every_verdict();
    snapshot("every_verdict", &project.run("").exits(1));
    snapshot("verbose", &project.run("run -v p/añejo p/wrong"));
    snapshot("list", &project.run("list -v").exits(0));
    assert_eq!(
        project.run("run -q p/añejo").stdout,
        "PASSED  2/2 cases accepted, 40/40 points\n"
    );
}

#[test]
fn columns_line_up_within_80_whatever_the_names() {
    let project = Project::echoing();
    for suite in ["turrón", "turro\u{301}n-nfd", "巧克力", &"long-".repeat(30)] {
        project.case(&format!("p/{suite}/1"), "", "");
    }
    let ran = project.run("").exits(0);
    let rows: Vec<&str> = ran
        .stdout
        .lines()
        .filter(|line| line.starts_with("p/"))
        .collect();
    let columns =
        |row: &str| [" AC ", " / 2 s", " / 256"].map(|cell| row[..row.find(cell).unwrap()].width());
    assert_eq!(rows.len(), 4);
    assert!(
        rows.iter()
            .all(|row| columns(row) == columns(rows[0]) && row.width() <= 80),
        "{ran}"
    );
}

#[test]
fn a_diff_shows_the_part_around_the_first_difference() {
    let numbers = |changed: usize| {
        let number = |index: usize| if index == changed { 8 } else { index % 7 }.to_string();
        format!(
            "500000\n{}\n",
            (1..=500_000).map(number).collect::<Vec<_>>().join(" ")
        )
    };
    let project = Project::echoing();
    project
        .config("[problems.p.suites]\nrules.tolerance = 1e-3\nspaces.compare = 'exact'")
        .case("p/long/line", numbers(345_678), numbers(0))
        .case(
            "p/long/token",
            "ab".repeat(300) + "X" + &"ab".repeat(300),
            "ab".repeat(600),
        )
        .case("p/shifted/line", "a\nc\nd\n", "a\nb\nc\nd\n")
        .case("p/shifted/short", "1\n", "1\n2\n3\n")
        .case("p/shifted/token", "1 2 4 5 6 7\n", "1 2 3 4 5 6 7\n")
        .case("p/rules/1", "1.0001 2.5 3.0001 9\n", "1 2 3 4\n")
        .case("p/spaces/1", "1 2 \n3\n", "1 2\n3\n");
    snapshot("long", &project.run("run p/long").exits(1));
    snapshot("shifted", &project.run("run p/shifted").exits(1));
    snapshot("rules", &project.run("run p/rules p/spaces").exits(1));
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell to read the command")]
fn the_output_is_kept_whole_and_the_rerun_command_works() {
    let project = Project::echoing();
    let output = "same\n".repeat(500_000) + "1\n2\n";
    project
        .case(
            "p/it's a suite/$x",
            &output,
            "same\n".repeat(500_000) + "1 2\n",
        )
        .case("p/s/other", "", "");
    let ran = Ran::of(
        project
            .command("-C project --compare lines --time-limit 9")
            .current_dir(&project.outside),
    )
    .exits(1);
    let field = |name: &str| {
        ran.stdout
            .lines()
            .find_map(|line| line.strip_prefix(name))
            .unwrap()
            .trim()
    };
    assert!(fs::read_to_string(project.outside.join(field("  output"))).unwrap() == output);
    let rerun = field("  rerun").replacen("grader", r#""$0""#, 1);
    let mut shell = project.tool("sh");
    shell
        .args(["-c", &rerun])
        .arg(project.grader())
        .current_dir(&project.outside);
    Ran::of(&mut shell)
        .exits(1)
        .prints(&["0/1 case accepted (1 WA)", "/ 9 s"]);
}

#[test]
fn the_rerun_command_repeats_the_settings_but_not_the_reports() {
    let project = Project::echoing();
    project.case("p/s/1", "1", "2");
    project
        .run("--build-limit 90s -j1 run p --fail-fast --junit r.xml --ignore-case")
        .exits(1)
        .prints(&["rerun   grader run p/s/1 --build-limit 90s --ignore-case"]);
    let shown = project
        .run("--json r.json --build-limit=1.5")
        .exits(1)
        .stdout;
    assert!(
        shown.contains("grader run p/s/1 --build-limit 1.5\n"),
        "{shown}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs names that Windows forbids")]
fn text_from_solutions_and_names_cannot_steer_the_terminal() {
    let project = Project::new();
    project.script(
        "problems/p/solution",
        r"printf '\033[2J\377\n::error::x\n' | tee /dev/stderr",
    );
    project
        .case("p/s\x1b[1m/a\nb\u{202e}", "\x07\r\x08\n", "1\n")
        .write("testdata/p/\x1b]0;stray", "");
    for words in ["-v", "list -v"] {
        let ran = project.run(words).prints(&[r"s\x1b[1m", r"a\nb\u{202e}"]);
        let all = ran.stdout + &ran.stderr;
        assert!(
            !all.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{all}"
        );
        assert!(
            all.lines().all(|line| !line.trim_start().starts_with("::")),
            "{all}"
        );
    }
}

#[test]
fn colour_and_progress_appear_on_a_terminal_only() {
    let project = Project::solved_by("obey");
    project.case("p/s/1", "nap 400\n", "ok\n");
    let green = "\x1b[1;32mAC";
    assert!(!project.run("").stdout.contains('\x1b'));
    Ran::of(project.command("--color always").env("NO_COLOR", "1")).prints(&[green]);

    let on_terminal = |prefix: &str, flags: &str| {
        let command = format!("{prefix} '{}' {flags}", project.grader().slashed());
        let mut script = project.tool("script");
        script
            .args(["-qec", &command, "/dev/null"])
            .env("TERM", "xterm")
            .env("SHELL", "/bin/sh");
        script.spawn().map(|child| Ran::after(child).exits(0))
    };
    let Ok(plain) = on_terminal("", "") else {
        return crate::support::host::skip("it needs `script`, for a terminal");
    };
    plain.prints(&[green, "Running", "0/1"]);
    for (prefix, flags) in [("NO_COLOR=1", ""), ("", "--color never")] {
        assert!(
            !on_terminal(prefix, flags)
                .unwrap()
                .prints(&["AC"])
                .stdout
                .contains("32m")
        );
    }
}
