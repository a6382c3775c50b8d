//! What a run shows: warnings, whole streams, inputs with no answer, and the line that crashed.

use std::fs;

use crate::support::{Project, Ran, host, system};

const SCRIPTS: &str = "[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'\n";
const CHATTY: &str = "seq 30 | sed 's/^/debug /' >&2; cat";
const IDLE: &str = "int puts(const char *);\nint main(void) { int idle; puts(\"1\"); }\n";

fn project(solution: &str) -> Project {
    Project::of_scripts(&[("problems/p/solution.sh", solution)])
}

/// The rest of the line that starts with the field `name`.
fn field<'a>(ran: &'a Ran, name: &str) -> &'a str {
    let mut lines = ran.stdout.lines();
    let value = lines.find_map(|line| line.strip_prefix(&format!("  {name} ")));
    value.unwrap_or_else(|| panic!("no {name}\n{ran}")).trim()
}

#[test]
fn warnings_are_shown_only_when_the_flags_ask_for_them() {
    let project = Project::new();
    let noted = format!("#warning \x1b[2J\n{IDLE}");
    project
        .case("p/main/1", "", "1\n")
        .write("problems/p/solution.c", noted);
    assert_eq!(project.run("run").exits(0).stderr, "");

    project.config("[languages.c]\nflags = '-Wall'");
    for _ in ["built", "cached"] {
        let ran = project
            .run("run")
            .exits(0)
            .complains(&["\n  problems/p/solution.c:3:22: warning", "idle"]);
        assert!(!ran.stderr.contains('\x1b'), "{ran}");
    }
    project
        .run("exec problems/p/solution.c testdata/p/main/1.in")
        .complains(&["idle"]);

    project.files(&[("a.c", IDLE), ("b.c", IDLE), ("c.c", IDLE)]);
    let class = project.run("test a.c b.c c.c --problem p").exits(0);
    assert_eq!(
        class.stderr,
        "The compiler warned about a.c, b.c, c.c; -v shows the warnings.\n"
    );
}

#[test]
fn a_failure_shows_a_sample_whole_and_keeps_all_of_stderr() {
    let project = project(CHATTY);
    let input = String::from_iter((1..60).map(|number| format!("{number}\n"))) + &"x".repeat(200);
    project.case("p/main/1", &input, "other\n");
    let ran = project
        .run("run")
        .exits(1)
        .prints(&["│ 59\n", &"x".repeat(200), "debug 30"]);
    let file = field(&ran, "stderr").trim_end_matches(" (its end)");
    assert_eq!(fs::read_to_string(file).unwrap().lines().count(), 30);
    project.run("clean").exits(0);
    assert!(!fs::exists(file).unwrap());
}

#[test]
fn the_file_of_stderr_is_bounded_and_has_both_ends() {
    let project =
        project("{ echo first; head -c 9000000 /dev/zero | tr '\\0' x; echo; echo last; } >&2");
    project.case("p/main/1", "", "1\n");
    let ran = project.run("run --time-limit 30").exits(1);
    let kept = fs::read_to_string(field(&ran, "stderr")).unwrap();
    assert!(kept.starts_with("first\n") && kept.ends_with("last\n") && kept.contains("left out"));
    assert!(kept.len() < 8_500_000);
}

#[test]
fn full_shows_every_case_that_is_not_hidden() {
    let project = project(CHATTY);
    let long = "x".repeat(100_000);
    project.config(&format!(
        "{SCRIPTS}[problems.p.suites.secret]\nhidden = true"
    ));
    project.case(
        "p/open/1",
        format!("{long}\x1b[2J##[a\n"),
        format!("{long}\x1b[2J##[a\n"),
    );
    project.case("p/secret/1", "classified\n", "classified\n");
    project.case("p/secret/2", "classified\n", "other\n");
    project.run("run --cached").exits(1);
    for flags in ["", "--cached", "-q", "--html report.html"] {
        let ran = project
            .run(&format!("run --full {flags}"))
            .exits(1)
            .prints(&["AC p/open/1", "│ debug 1\n"]);
        let line = format!("│ {long}\\x1b[2J##\\x5ba\n");
        assert_eq!(ran.stdout.matches(&line).count(), 2, "{flags}");
        assert!(!ran.stdout.contains("classified"), "{flags}");
    }
    assert!(!project.read("report.html").contains("debug 1"));
    project
        .run("run --full --show-hidden")
        .prints(&["classified"]);
    project.report("run --full").exits(2).complains(&["stdout"]);
}

#[test]
fn advice_does_not_reveal_a_hidden_case() {
    let project = project("read word; : > $word.out");
    project
        .config(&format!("{SCRIPTS}[problems.p.suites.a]\nhidden = true"))
        .case("p/a/1", "classified\n", "1\n");
    let shows = |words: &str| project.run(words).exits(1).stdout.contains("classified");
    assert!(shows("run --json - --show-hidden"));
    assert!(!shows("run --json -"));
    assert!(!shows("run --json - --shard 1/1"));
}

#[test]
fn full_shows_the_whole_dialogue() {
    let project = project("echo thinking >&2; while read n; do echo \"got $n\"; done");
    let interactor = "for n in $(seq 20); do echo $n; read reply; done";
    project
        .write("problems/p/interactor.sh", interactor)
        .write("testdata/p/1.in", "");
    let start = "│ interactor: 1\n    │   solution: got 1\n";
    project
        .run("run --full")
        .exits(0)
        .prints(&[start, "got 20\n", "│ thinking"]);
}

#[test]
fn an_input_with_no_answer_is_run_but_never_passes() {
    let project = project("read n; echo working >&2; echo $((n * 2))");
    project.write("testdata/p/new.in", "2123\n");
    let shown = ["p/main/new: no answer", "│ 4246", "│ working"];
    project
        .run("run")
        .exits(2)
        .prints(&shown)
        .complains(&["no answer file"]);

    project.case("p/1", "1\n", "2\n");
    let ran = project
        .run("run --json report.json")
        .exits(2)
        .prints(&shown)
        .prints(&["1/1 case accepted"]);
    assert!(!project.read("report.json").contains("4246"));
    assert!(!project.run("run p/main/1").exits(0).stdout.contains("4246"));

    let save = Ran::of(
        project
            .tool(system::SHELL)
            .args(["-c", field(&ran, "save")]),
    );
    save.exits(0);
    project.run("run").exits(0).prints(&["2/2 cases accepted"]);
}

#[test]
fn a_scratch_input_is_an_error_until_it_is_renamed_as_advised() {
    let folder = Project::none();
    folder.files(&[("a.py", "print(input())"), ("input.txt", "77\n")]);
    folder.pair("tests/1", "1\n", "1\n");
    let ran = folder.run("test a.py").exits(2);
    ran.prints(&["│ 77"]).complains(&["call it try.txt"]);

    fs::rename(folder.path("input.txt"), folder.path("try.txt")).unwrap();
    assert_eq!(folder.run("test a.py").exits(0).stderr, "");
}

#[test]
fn an_answer_that_the_solution_may_have_written_gets_a_warning() {
    let why = ["output.txt", "the solution may have written it"];
    let folder = Project::none();
    folder.files(&[
        ("files.sh", "cat input.txt > output.txt"),
        ("local.sh", "[ -z $LOCAL ] || exec > './output.txt'; cat"),
        ("task.sh", "[ -z $LOCAL ] || exec > 'output''.txt'; cat"),
        ("plain.sh", "cat"),
        ("input.txt", "7\n"),
        ("output.txt", "7\n"),
    ]);
    folder.personal("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'");
    let files = "test files.sh --input-file input.txt --output-file output.txt";
    for words in [files, "test local.sh", "test task.sh"] {
        folder.run(words).exits(0).complains(&why);
    }
    assert_eq!(folder.run("test plain.sh").exits(0).stderr, "");

    fs::rename(folder.path("output.txt"), folder.path("input.ans")).unwrap();
    assert_eq!(folder.run(files).exits(0).stderr, "");
}

#[test]
fn a_crash_or_a_compile_error_is_shown_for_the_only_input() {
    let folder = Project::none();
    folder.files(&[
        ("1.in", "x\n"),
        ("a.py", "n = 1\nint(input())\n"),
        ("b.py", "def ("),
    ]);
    let ran = folder
        .run("test a.py --case 1")
        .exits(2)
        .prints(&["RE", "ValueError", "a.py:2"]);
    assert!(!ran.stdout.contains("save"), "{ran}");
    folder
        .run("test b.py")
        .exits(2)
        .prints(&["CE", "SyntaxError"]);
}

#[test]
fn only_a_few_inputs_with_no_answer_are_run_without_full() {
    let project = project("cat");
    for number in 1..=7 {
        project.write(format!("testdata/p/{number}.in"), "1\n");
    }
    let runs = |ran: Ran| ran.exits(2).stdout.matches("is not checked").count();
    assert_eq!(runs(project.run("run").prints(&["2 more inputs"])), 5);
    assert_eq!(runs(project.run("run --full")), 7);
}

#[test]
fn an_input_with_no_answer_is_not_run_for_others() {
    let project = project("cat");
    project
        .case("p/a/1", "1\n", "1\n")
        .write("testdata/p/a/2.in", "classified\n");
    let shows = |words: &str| project.run(words).exits(2).stdout.contains("classified");
    assert!(shows("run"));
    for words in [
        "run --untrusted",
        "verify",
        "run --shard 1/1",
        "run -q",
        "run --json -",
    ] {
        assert!(!shows(words), "{words}");
    }
    project.config(&format!("{SCRIPTS}[problems.p.suites.a]\nhidden = true"));
    assert!(!shows("run --full"));
}

/// Each program prints 100 KB that names its first line, and then crashes inside a library.
#[test]
#[cfg_attr(windows, ignore = "needs the sanitizers")]
fn a_crash_leads_with_the_users_own_line() {
    let cpp = r#"#include <cstdio>
#include <vector>
int main() {
    for (int i = 0; i < 5000; i++) fputs("a.cpp:1 Assertion holds\n", stderr);
    return std::vector<int>(1).at(getchar());
}"#;
    let rust = r#"fn main() {
    (0..5000).for_each(|_| eprintln!("[a.rs:1:1] some debug output"));
    (0..5).step_by(std::env::args().count() - 1).count();
}"#;
    let python = r#"import random, sys
print("a.py:1 KeyError: nothing\n" * 5000, file=sys.stderr)
def pick(): random.choice([])
pick()"#;
    for (tool, file, source, place, cause) in [
        ("g++", "a.cpp", cpp, "a.cpp:5", "_M_range_check"),
        ("rustc", "a.rs", rust, "a.rs:3", "in the standard library"),
        ("python3", "a.py", python, "a.py:3", "1: IndexError"),
    ] {
        if !host::has(tool) {
            continue;
        }
        let folder = Project::none();
        folder.pair("1", "x\n", "1\n").write(file, source);
        let ran = folder
            .run(&format!("test {file} --sanitize -t 20"))
            .exits(1)
            .prints(&[cause]);
        assert_eq!(field(&ran, "at"), place);
        let by_hand = folder.run(&format!("exec {file} 1.in --sanitize -t 20"));
        by_hand
            .exits(1)
            .complains(&[&format!("\n  at      {place}\n")]);
    }
}

#[test]
fn a_panic_in_a_library_leads_to_the_line_in_a_cargo_package() {
    let folder = Project::none();
    let source = "fn main() {\n    (0..5).step_by(std::env::args().count() - 1).count();\n}";
    folder.files(&[
        ("Cargo.toml", "[package]\nname = 'round'\nedition = '2021'"),
        ("src/bin/a.rs", source),
        ("in", ""),
    ]);
    let ran = folder.run("exec src/bin/a.rs in --sanitize -t 20");
    ran.exits(1).complains(&["\n  at      a.rs:2\n"]);
}
