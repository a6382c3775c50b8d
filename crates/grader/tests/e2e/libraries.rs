//! The user's own libraries: `-I`, `CPATH`, `~`, and Python's packages.

use std::process::Command;

use crate::support::system::Slashed;
use crate::support::{Project, Ran};

const HEADER: &str = "../lib/mine/all";

/// A project whose `a.c` needs a library that lies beside the project.
fn project() -> Project {
    let project = Project::new();
    let source = "#include <stdio.h>\n#include <mine/all>\nint main(void) { printf(\"%d\", N); }";
    project
        .write("a.c", source)
        .write(HEADER, "#define N 5\n")
        .pair("tests/1", "\n", "5\n");
    project
}

/// Runs the grader with the folder that holds the project as its home.
fn at_home(project: &Project, words: &str) -> Command {
    let mut command = project.command(words);
    command.envs(["HOME", "USERPROFILE"].map(|name| (name, &project.outside)));
    command
        .env_remove("PYTHONUSERBASE")
        .env_remove("PYTHONNOUSERSITE");
    command
}

fn set_flags(project: &Project, flags: &str) {
    project.config(&format!("[languages.c]\nflags = '{flags}'"));
}

#[test]
fn a_flag_names_a_library_and_an_edit_to_it_is_noticed() {
    let project = project();
    project.run("test a.c").exits(1).prints(&["`include_dirs`"]);
    for flags in [
        "-I~/lib",
        "-I ../lib",
        "-isystem ~/lib",
        "-iquote../lib -I/none",
    ] {
        set_flags(&project, flags);
        project.write(HEADER, "#define N 5\n");
        Ran::of(&mut at_home(&project, "test a.c --cached")).exits(0);
        project.write(HEADER, "#define N 6\n");
        let ran = Ran::of(&mut at_home(&project, "test a.c --cached"));
        ran.exits(1).prints(&["WA"]);
    }
}

#[test]
fn a_relative_flag_still_names_a_folder_of_the_program() {
    let project = project();
    let source = project.read("a.c");
    project
        .write("b/main.c", source)
        .write("b/deps/mine/all", "#define N 5\n");
    set_flags(&project, "-Ideps");
    project.run("test b --data tests").exits(0);
}

#[test]
fn a_variable_names_a_library() {
    let system_headers = if cfg!(windows) {
        "C:/none"
    } else {
        "/usr/include"
    };
    let project = project();
    let folders =
        std::env::join_paths([system_headers.into(), project.outside.join("lib")]).unwrap();
    for name in ["CPATH", "C_INCLUDE_PATH"] {
        Ran::of(project.command("test a.c").env(name, &folders)).exits(0);
    }
}

#[test]
fn a_tilde_works_in_flags_and_keys() {
    let project = project();
    Ran::of(&mut at_home(
        &project,
        "test a.c --include-dir=~/lib --json=~/r.json",
    ))
    .exits(0);
    assert!(project.outside.join("r.json").exists());
    project.config("defaults.include_dirs = ['~/lib']\nproblems.p.solutions = ['~/project/a.c']");
    project.case("p/s/1", "\n", "5\n");
    Ran::of(&mut at_home(&project, "run")).exits(0);
}

#[test]
fn untrusted_code_that_needs_the_library_gets_no_grade() {
    let project = project();
    set_flags(&project, "-I../lib");
    project
        .run("test a.c --csv -")
        .exits(2)
        .prints(&["a,,,,JE"])
        .complains(&["mine/all", "--include-dir"]);
    project.run("test a.c --csv - --trusted").exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn test_data_under_an_include_folder_stays_unreadable() {
    let project = Project::new();
    set_flags(&project, &format!("-I{}", project.root.slashed()));
    project
        .case("p/s/1", "\n", "5\n")
        .write("lib/five.h", "5\n");
    let answer = project.path("testdata/p/s/1.out").slashed();
    for (file, verdict) in [
        ("lib/five.h", "AC"),
        ("testdata/p/s/1.out", "CE"),
        (&answer, "CE"),
    ] {
        let source = format!(
            "#include <stdio.h>\nint n =\n#include <{file}>\n;\nint main(void) {{ printf(\"%d\", n); }}"
        );
        project.write("problems/p/solution.c", source);
        assert_eq!(
            project.report("run").json()["results"][0]["verdict"],
            verdict,
            "{file}"
        );
    }
}

/// The folder of packages that `python` prints for this expression.
fn packages_folder(project: &Project, python: &str, expression: &str) -> String {
    let mut command = project.tool(python);
    command
        .env("HOME", &project.outside)
        .env_remove("PYTHONUSERBASE");
    let output = command
        .args(["-c", &format!("import site; print({expression}, end='')")])
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's layout of Python")]
fn pythons_user_site_is_for_ones_own_code() {
    let project = project();
    let site = packages_folder(&project, "/usr/bin/python3", "site.getusersitepackages()");
    project
        .write(format!("{site}/mine.py"), "N = 5")
        .write("a.py", "import mine\nprint(mine.N)");
    let run = |words| Ran::of(at_home(&project, words).env("PATH", "/usr/bin:/bin"));
    run("test a.py --cached").exits(0);
    run("test a.py --cached").exits(0).prints(&["1 reused"]);
    project.write(format!("{site}/mine.py"), "N = 66");
    run("test a.py --cached").exits(1).prints(&["WA"]);
    assert_eq!(
        run("test a.py --untrusted --json -").case(0)["verdict"],
        "RE"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's layout of Python")]
fn an_active_virtual_environment_is_used() {
    let project = project();
    let mut create = project.tool("python3");
    Ran::of(create.args(["-m", "venv", "--without-pip", "../venv"])).exits(0);
    let bin = project.outside.join("venv/bin").slashed();
    let site = packages_folder(
        &project,
        &format!("{bin}/python3"),
        "site.getsitepackages()[0]",
    );
    project
        .write(format!("{site}/mine.py"), "N = 5")
        .write("a.py", "import mine\nprint(mine.N)");
    Ran::of(project.command("test a.py").env("PATH", bin)).exits(0);
}

#[test]
fn a_relative_path_reaches_a_source_but_not_a_rival() {
    let project = Project::none();
    let using = |path: &str| {
        format!("#[path = \"{path}\"]\nmod m;\nfn main() {{ print!(\"{{}}\", m::N); }}")
    };
    project
        .pair("tests/1", "\n", "5\n")
        .write("lib/five.rs", "pub const N: u8 = 5;")
        .write("a/a.rs", using("../lib/five.rs"))
        .write("b/b.rs", using("../c/c.rs"))
        .write("c/c.rs", "pub const N: u8 = 5; fn main() { print!(\"5\") }");
    let results = |words: &str| project.report(&format!("test {words} -d tests")).results();
    assert_eq!(
        results("a/a.rs b/b.rs c/c.rs"),
        ["a/a.rs AC", "b/b.rs CE", "c/c.rs AC"]
    );
    assert_eq!(results("a/a.rs --untrusted"), ["a/a.rs JE"]);
}
