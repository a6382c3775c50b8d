//! Validators that are Checktestdata scripts.

use crate::support::{Project, Ran, host};

const FORMAT: &str = "k/input_validators/format.ctd";

fn package() -> Project {
    let folder = Project::new();
    folder
        .config("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'")
        .files(&[
            ("k/problem.yaml", ""),
            ("k/.timelimit", "5"),
            (FORMAT, "INT(3, 9) NEWLINE\n"),
            ("k/submissions/accepted/right.sh", "cat"),
            ("k/data/secret/1.in", "7\n"),
            ("k/data/secret/1.ans", "7\n"),
            ("wrong.sh", "echo 0"),
        ]);
    folder
}

#[test]
fn a_script_needs_no_language_and_a_fault_in_it_is_no_rejection() {
    if !host::has("pyctd") {
        return;
    }
    let folder = package();
    folder.run("verify k").exits(0);
    folder.write("2.in", "2\n").script("right", "cat");
    for flags in [
        "--data k",
        &format!("--reference right --validator {FORMAT}"),
    ] {
        let ran = folder.run(&format!("shrink wrong.sh 2.in {flags}"));
        ran.exits(2).complains(&["is invalid", "format.ctd"]);
    }
    let ran = folder.write(FORMAT, "INT(3, 6) NEWLINE\n").run("verify k");
    ran.exits(1).complains(&["invalid input"]);
    let ran = folder.write(FORMAT, "INT(3,\n").run("verify k");
    ran.exits(2)
        .complains(&["cannot validate", "format.ctd failed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs /bin/sh")]
fn the_message_says_how_to_install_it() {
    let folder = package();
    folder.config("[languages.sh]\nextensions = ['sh']\nrun = '/bin/sh {main}'");
    let run = |words| Ran::of(folder.command(words).env("PATH", ""));
    let help = "pip install checktestdata";
    run("verify k").exits(2).complains(&["not checked", help]);
    run("shrink wrong.sh k/data/secret/1.in --data k")
        .exits(0)
        .complains(&["not checked by this validator", help]);
}
