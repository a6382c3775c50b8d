//! The language settings for macOS, used as a project's settings with scripts for Apple's tools.

use crate::support::{Project, Ran, host};

const SETTINGS: &str = include_str!("../../src/load/config/languages.macos.toml");

fn run_with_tools(project: &Project, words: &str, rest_of_path: &str) -> Ran {
    let path = format!("{}/tools/bin:{rest_of_path}", project.outside.display());
    Ran::of(project.command(words).env("PATH", path))
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn the_newest_gcc_is_preferred_except_for_the_sanitizers() {
    let project = Project::new();
    project.config(SETTINGS).pair("1", "x", "").write("a.c", "");
    for name in ["gcc", "gcc-99", "gcc-100", "gcc-ar-101", "clang"] {
        let script = format!("echo \"error: {name} got $*\"; exit 1");
        project.script(&format!("../tools/bin/{name}"), &script);
    }
    for (words, name) in [("test a.c", "gcc-100"), ("test a.c --sanitize", "clang")] {
        let ran = run_with_tools(&project, words, "/usr/bin:/bin").exits(2);
        let printed = ran.stdout + &ran.stderr;
        assert!(printed.contains(&format!("{name} got")), "{printed}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_javac_without_a_jdk_is_passed_over() {
    if !host::has("javac") || !host::has("which") {
        return;
    }
    let project = Project::new();
    let source = "class Main { public static void main(String[] words) {} }";
    project
        .config(SETTINGS)
        .pair("1", "x", "")
        .write("Main.java", source);
    for name in ["java", "javac"] {
        let stub = "echo 'Unable to locate a Java Runtime.' >&2; exit 1";
        project.script(&format!("../tools/bin/{name}"), stub);
    }
    for name in ["sh", "which", "sed", "grep"] {
        let script = format!("exec {} \"$@\"", host::on_path(name).unwrap().display());
        project.script(&format!("../tools/bin/{name}"), &script);
    }
    let ran = run_with_tools(&project, "test Main.java", "/nonexistent");
    ran.exits(2).complains(&["javac has no JDK"]);
    let path = std::env::var("PATH").unwrap();
    run_with_tools(&project, "test Main.java", &path).exits(0);
}
