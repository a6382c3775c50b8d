//! `grader exec --debug`.

use crate::by_hand::DIVIDE;
use crate::support::terminal::{Terminal, shell};
use crate::support::{Project, Ran, host};

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn the_debugger_has_the_input_and_the_users_own_files() {
    if !host::has("gdb") {
        return;
    }
    let folder = Project::none();
    folder.files(&[
        ("my work/a.c", "#include <stdio.h>\n#include <half.h>\nint main(void) {\n    int n;\n    scanf(\"%d\", &n);\n    return half(n);\n}"),
        ("lib/half.h", "static int half(int n) {\n    return 2 / n; // the fault\n}"),
        ("b.rs", "fn main() {\n    let items = vec![1, 2];\n    println!(\"{}\", items[items[1]]);\n}"),
        ("zero", "0\n"),
    ]);
    let place = |place: &str| format!("at {}", folder.path(place).display());
    let debug = "exec 'my work/a.c' --include-dir lib --debug";
    shell(
        &folder,
        &format!(
            "printf '%s\\n' 'break a.c:6' run 'print n' continue bt list | grader {debug} zero"
        ),
    )
    .exits(0)
    .prints(&[
        "$1 = 0",
        "SIGFPE",
        &place("lib/half.h:2"),
        &place("my work/a.c:6"),
        "// the fault",
    ]);
    shell(
        &folder,
        "printf '%s\\n' run bt | grader exec b.rs zero --debug",
    )
    .exits(0)
    .prints(&["SIGABRT", &place("b.rs:3")]);

    // With the input on stdin, the commands come from the keyboard. Ctrl-C is the debugger's.
    let mut terminal = Terminal::open(&folder);
    terminal
        .press(&format!("cat zero | $G {debug}\n"))
        .until("(gdb) ");
    terminal.press("\x03").until("Quit");
    terminal.press("shell sleep 1\nrun\n").until("SIGFPE");
    terminal.press("set confirm off\nquit\n").until("[0] ");
    assert!(folder.is_tidy());
}

#[test]
fn lldb_opens_a_rust_program_whether_or_not_its_scripts_load() {
    if !host::has("lldb") {
        return;
    }
    let folder = Project::none();
    folder.files(&[("a.rs", "fn main() {}"), ("in", "")]);
    let line = "echo 'target list' | grader exec a.rs in --debug=lldb";
    shell(&folder, line).exits(0).prints(&["target #0"]);
}

#[test]
fn a_crate_of_the_project_is_debugged_apart_from_its_release_build() {
    if !host::has("gdb") {
        return;
    }
    let project = Project::new();
    project.case("p/s/1", "", "").files(&[
        (
            "crates/p/Cargo.toml",
            "[package]\nname = 'p'\nedition = '2021'\n[workspace]\n[profile.release]\nstrip = true",
        ),
        (
            "crates/p/src/main.rs",
            "fn main() {\n    let answer = 6 * 7;\n    panic!(\"{answer}\");\n}",
        ),
    ]);
    shell(&project, "printf '%s\\n' 'break main.rs:3' run 'print answer' | grader exec p testdata/p/s/1.in --debug")
        .exits(0)
        .prints(&["$1 = 42"]);
    assert!(!project.path("crates/p/target/release").exists());
}

#[test]
fn debugging_is_refused_with_a_reason() {
    let project = Project::of_scripts(&[("a.c", DIVIDE), ("a.py", ""), ("judge.sh", "")]);
    for (words, complaint) in [
        ("a.c --untrusted", "only for your own code"),
        (
            "a.c --interactor judge.sh",
            "cannot be used with an interactor",
        ),
        ("a.py", "cannot debug python solutions"),
    ] {
        project
            .run(&format!("exec --debug {words}"))
            .exits(2)
            .complains(&[complaint]);
    }
    for (flag, complaint) in [
        ("--debug", "install gdb or lldb"),
        ("--debug=lldb", "install lldb"),
    ] {
        let mut command = project.command(&format!("exec a.c {flag}"));
        Ran::of(command.env("PATH", project.path("none")))
            .exits(2)
            .complains(&[complaint]);
    }
}
