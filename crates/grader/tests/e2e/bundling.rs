//! `grader bundle`. A bundle is built by the plain compiler, and must print what its solution prints.

use crate::support::system::Slashed;
use crate::support::{Project, Ran, host, system};

const GCC: &str = "gcc -xc";
const RUSTC: &str = "rustc --edition=2021";
const SIZE_LIMIT: usize = 64 << 10;

/// What `bundle` prints when it is built by `compiler`, far from the project's files.
fn output_of(bundle: &Ran, compiler: &str) -> String {
    let judge = Project::none();
    judge.write("submit", &bundle.stdout);
    let script = format!("{compiler} submit -o program && ./program");
    Ran::of(judge.tool("sh").args(["-c", &script]))
        .exits(0)
        .stdout
}

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n{rest}")
}

/// A package whose binary is `main`, with the library `lib` beside it.
fn with_library(main: &str, library: &str) -> Project {
    let package = Project::none();
    package
        .write(
            "Cargo.toml",
            manifest("round", "[dependencies]\nlib.path = '../lib'"),
        )
        .write("src/main.rs", main)
        .write("../lib/Cargo.toml", manifest("lib", ""))
        .write("../lib/src/lib.rs", library);
    package
}

#[test]
fn headers_mean_the_same_whichever_way_the_conditions_go() {
    let main = r#"#include <stdio.h>
#ifdef LOCAL
#include "once.h"
#include "guarded.h"
#define MODE "local"
#else
#define MODE "judge"
#endif
/*
#include "broken.h"
*/
#include "./once.h" // again
#include <deep/all>
#include "guarded.h"
const char *text = R"(
#include "broken.h"
)";
int main(void) {
#define ROW(n) printf("%d ", n);
#include "rows.inc"
#include "rows.inc"
    printf("%s %d %d %d%s", MODE, once, guarded, deep, text);
}"#;
    let folder = Project::none();
    folder.files(&[
        ("a.c", main),
        ("broken.h", "#error this is never included"),
        (
            "once.h",
            "\u{feff}#pragma once\r\n#define \\\r\nONE 1\r\nint once = ONE; // end",
        ),
        (
            "guarded.h",
            "#ifndef G\n#define G\n#include \"guarded.h\"\nint guarded = 2;\n#endif",
        ),
        ("rows.inc", "ROW(7)"),
        (
            "lib/deep/all",
            "#include \"part.h\"\n#include \"../../once.h\"",
        ),
        ("lib/deep/part.h", "int deep = 3;"),
        ("part.h", "int deep = 4;"),
    ]);
    let bundle = folder.run("bundle a.c --include-dir lib").exits(0);
    for (flag, mode) in [("", "judge"), ("-DLOCAL", "local")] {
        let expected = format!("7 7 {mode} 1 2 3\n#include \"broken.h\"\n");
        assert_eq!(output_of(&bundle, &format!("{GCC} {flag}")), expected);
    }
    assert_eq!(bundle.stdout.matches("int once").count(), 2, "{bundle}");
}

#[test]
fn only_the_macros_on_the_command_line_reach_the_bundle() {
    let main = "#include <stdio.h>\n#include <n.h>\n#ifdef LOCAL\n#include \"gone.h\"\n#endif
#ifdef BOOST\n#include <boost/x.hpp>\n#endif\nint main(void) { printf(\"%d\", N + M); }";
    let folder = Project::none();
    folder
        .files(&[("a.c", main), ("lib/n.h", "enum { M = 10 };")])
        .personal(&format!(
            "[languages.c]\nflags = '-DLOCAL -I{}'",
            folder.path("lib").slashed()
        ));
    let bundle = folder.run("bundle a.c -D N=5").exits(0).complains(&[
        "without your -DLOCAL",
        "not inlined: \"gone.h\", <boost/x.hpp>\n",
    ]);
    assert_eq!(output_of(&bundle, GCC), "15");
}

#[test]
fn a_test_for_a_header_that_a_macro_names_is_pointed_out() {
    let main = "#ifndef __has_include\n#define __has_include(name) 0\n#endif
#define OWN \"own.h\"\n#if __has_include(OWN) || __has_include(\"gone.h\")\n#endif\nint main(void) {}";
    Project::none()
        .files(&[("a.c", main), ("own.h", "")])
        .run("bundle a.c")
        .exits(0)
        .complains(&["not inlined: OWN\n"]);
}

#[test]
fn nothing_is_written_unless_it_builds_alone() {
    let folder = Project::new();
    folder.config("[languages.c]\nflags = '-DN=0'").files(&[
        ("typo.c", "int main(void) {\n  return x;\n}"),
        ("flag.c", "int main(void) { return N; }"),
        ("loop.c", "#include \"loop.h\"\nint main(void) {}"),
        ("loop.h", "#include \"loop.h\""),
        ("two/a.c", "int main(void) {}"),
        ("two/b.c", "int b;"),
        ("lost.rs", "mod gone;\nfn main() {}"),
        ("loop.rs", "#[path = \"loop.rs\"] mod again;"),
        ("folder.rs", "const A: &str = include_str!(\"two\");"),
        ("deep.rs", &("(".repeat(50_000) + &")".repeat(50_000))),
    ]);
    for (solution, code, phrase) in [
        ("typo.c", 1, "typo.c:2:"),
        ("flag.c", 2, "its bundle does not build alone"),
        ("loop.c", 2, "has no guard"),
        ("two", 2, "several sources: a.c, b.c"),
        ("lost.rs", 2, "create gone.rs or gone/mod.rs"),
        ("loop.rs", 2, "again and again"),
        ("folder.rs", 2, "not a regular file"),
        ("deep.rs", 2, "nested too deeply"),
        ("lost.rs -D A", 2, "only into a bundle in C or C++"),
    ] {
        let ran = folder.run(&format!("bundle {solution} -o out")).exits(code);
        assert!(ran.to_string().contains(phrase), "{ran}");
        assert!(!folder.path("out").exists());
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_problems_name_selects_its_solution_and_no_source_is_overwritten() {
    let (project, main) = (
        Project::new(),
        "#include \"n.h\"\nint main(void) { return N; }",
    );
    project
        .config("[problems.a-melon]\ntitle = 'A. Melon'")
        .case("a-melon/sample/1", "", "")
        .write("problems/a-melon/solution.c", main)
        .write("problems/a-melon/n.h", "#define N 0")
        .write("notes.c", "mine");
    let expected = project
        .run("bundle a")
        .exits(0)
        .prints(&["#define N 0"])
        .stdout;
    assert_eq!(project.run("-C problems/a-melon bundle .").stdout, expected);
    system::symlink("problems/a-melon/n.h", project.path("link.c")).unwrap();
    for (file, why) in [
        ("problems/a-melon/solution.c", "the solution's own files"),
        ("link.c", "the solution's own files"),
        (
            "problems/a-melon/solution.cpp",
            "one of the problem's programs",
        ),
        ("notes.c", "not known to be an unedited bundle"),
    ] {
        project
            .run(&format!("bundle a -o {file}"))
            .exits(2)
            .complains(&[why]);
    }
    assert_eq!(project.read("problems/a-melon/solution.c"), main);
    assert_eq!(project.read("notes.c"), "mine");

    project.run("bundle a -o submit.c").exits(0);
    project.write("problems/a-melon/n.h", "#define N 1");
    project.run("bundle a -o submit.c").exits(0);
    assert!(project.read("submit.c").contains("#define N 1"));
    project.append("submit.c", b"// a fix\n");
    project.run("bundle a -o submit.c").exits(2);
}

#[test]
fn crates_keep_their_paths_macros_and_features_as_modules() {
    let main = r#"#![allow(unused)]
#[macro_use] extern crate lib;
#[path = "../elsewhere/part.rs"] mod part;
#[cfg(test)] mod absent;
fn number() -> u32 { 0 }
fn main() {
    let text = (include_str!("note.txt"), "crate::a mod b;");
    println!("{} {} {} {text:?}", twice!(), part::get(), round::OWN);
    println!("{} {}", lib::MODE, cfg!(feature = "fast"));
}"#;
    let library = r#"//! A comment for the docs.
mod a;
mod checks;
pub use crate::a::b::number;
#[cfg(feature = "fast")] pub const MODE: &str = "fast";
#[cfg(not(feature = "fast"))] pub const MODE: &str = "slow";
#[test] fn a_test() {}"#;
    let inner = "pub fn number() -> u32 { ::other::BASE }\r
#[macro_export] macro_rules! twice { () => { 2 * $crate::number() } }";
    let package = with_library(main, library);
    let dependencies = "[dependencies]\nlib = { path = '../lib', features = ['all'] }";
    let features = "[features]\nall = ['fast', 'dep:other']\nfast = []
[dependencies]\nother = { package = 'base', path = '../base', optional = true }";
    package.files(&[
        ("Cargo.toml", &manifest("round", dependencies)),
        ("src/lib.rs", "pub const OWN: u32 = 5;"),
        ("src/note.txt", "a \"b\"\n"),
        (
            "elsewhere/part.rs",
            "\u{feff}pub fn get() -> u32 { lib::twice!() + crate::number() + 1 }",
        ),
        ("../lib/Cargo.toml", &manifest("lib", features)),
        ("../lib/src/a.rs", "pub mod b;"),
        ("../lib/src/a/b/mod.rs", inner),
        ("../lib/src/checks.rs", "#![cfg(test)]\nfn a_test() {}"),
        ("../base/Cargo.toml", &manifest("base", "")),
        ("../base/src/lib.rs", "pub const BASE: u32 = 21;"),
    ]);
    let expected = "42 43 5 (\"a \\\"b\\\"\\n\", \"crate::a mod b;\")\nfast false\n";
    assert_eq!(package.run("exec src/main.rs").exits(0).stdout, expected);
    let bundle = package.run("bundle src/main.rs").exits(0);
    assert_eq!(output_of(&bundle, RUSTC), expected);
    for left_out in ["a_test", "absent", "for the docs", "slow"] {
        assert!(!bundle.stdout.contains(left_out), "{bundle}");
    }
}

#[test]
fn a_call_reaches_the_same_macro_as_before() {
    let library = "#[macro_export(local_inner_macros)] macro_rules! outer { () => { inner!() } }
#[macro_export] macro_rules! inner { () => { 1 } }
#[macro_export] macro_rules! dbg { ($value:expr) => { $value + 10 } }";
    let main = "#[macro_use] extern crate lib;
macro_rules! inner { () => { 2 } }
fn main() { print!(\"{} {} {}\", outer!(), inner!(), dbg!(3)) }";
    let bundle = with_library(main, library).run("bundle .").exits(0);
    assert_eq!(output_of(&bundle, RUSTC), "1 2 13");
}

#[test]
fn what_cannot_be_inlined_is_named() {
    let package = with_library(
        "fn main() { lib::get(); }",
        "pub fn get() -> u8 { input::N }",
    );
    let config = "source.crates-io.replace-with = 'here'\nsource.here.directory = 'registry'";
    package.files(&[
        (
            "../lib/Cargo.toml",
            &manifest("lib", "[dependencies]\ninput = '1'\nunused = '1'"),
        ),
        ("../home/config.toml", config),
        ("../registry/input/Cargo.toml", &manifest("input", "")),
        ("../registry/input/src/lib.rs", "pub const N: u8 = 1;"),
        ("../registry/input/.cargo-checksum.json", r#"{"files":{}}"#),
    ]);
    let mut command = package.command("bundle .");
    command.env("CARGO_HOME", package.path("../home"));
    let bundle = Ran::of(command.env("CARGO_NET_OFFLINE", "true")).exits(0);
    bundle
        .prints(&["input::N"])
        .complains(&["The judge must have input,"]);

    package.write("../lib/build.rs", "fn main() {}");
    package
        .run("bundle .")
        .exits(2)
        .complains(&["build.rs", "cannot run this build script"]);
}

#[test]
fn an_edition_that_changes_the_meaning_is_named() {
    let main = "struct D; impl Drop for D { fn drop(&mut self) { print!(\"drop \") } }
impl D { fn get(&self) -> Option<u8> { None } }
fn main() { if let Some(_) = D.get() {} else { print!(\"else \") } }";
    let folder = Project::none();
    let bundle = folder.write("a.rs", main).run("bundle a.rs").exits(0);
    bundle.complains(&["the bundle needs edition 2024"]);
}

#[test]
fn a_large_library_is_cut_to_fit() {
    let comments = "    // Words that only make this longer.\n".repeat(2000);
    let table = "0, ".repeat(30_000);
    let library = format!(
        "pub mod used {{\n{comments}pub const A: &str = \"a\n  b\"; }}
        pub mod unused {{ pub const B: &[u8] = &[{table}]; }}"
    );
    let folder = with_library("fn main() { print!(\"{}\", lib::used::A) }", &library);
    folder
        .write("a.h", format!("{comments}  char *a = R\"(a\n  b)\";"))
        .write(
            "a.c",
            "#include <stdio.h>\n#include \"a.h\"\nint main(void) { fputs(a, stdout); }",
        );
    for (solution, compiler, omission) in [
        (
            "src/main.rs",
            RUSTC,
            "leaves out 1 unused module, and the libraries' comments",
        ),
        ("a.c", GCC, "leaves out the headers' comments"),
    ] {
        let bundle = folder
            .run(&format!("bundle {solution}"))
            .exits(0)
            .complains(&[omission]);
        assert!(bundle.stdout.len() < SIZE_LIMIT);
        assert_eq!(output_of(&bundle, compiler), "a\n  b");
    }
    folder.append("a.c", comments.as_bytes());
    folder
        .run("bundle a.c")
        .exits(0)
        .complains(&["at most 64 KiB"]);
}

#[test]
fn a_source_in_another_language_is_its_own_bundle_if_it_stands_alone() {
    if !host::has("python3") || !host::has("javac") {
        return;
    }
    let java =
        |body| format!("class Main {{ public static void main(String[] a) {{ {body} }} }}\n");
    let folder = Project::none();
    folder.files(&[
        ("alone.py", "import sys\n"),
        ("uses.py", "import alone\n"),
        ("Alone.java", &java("int Fast = 1;")),
        ("Uses.java", &java("new Fast();")),
        ("Fast.java", "class Fast {}"),
    ]);
    for file in ["alone.py", "Alone.java"] {
        assert_eq!(
            folder.run(&format!("bundle {file}")).exits(0).stdout,
            folder.read(file)
        );
    }
    folder.write("copy.py", "import sys\n");
    for source in ["import sys\n", "import os\n"] {
        folder.write("alone.py", source);
        folder.run("bundle alone.py -o sub.py").exits(0);
        assert_eq!(folder.read("sub.py"), source);
    }
    folder.run("bundle alone.py -o copy.py").exits(2);
    folder.append("sub.py", b"# a fix\n");
    folder.run("bundle alone.py -o sub.py").exits(2);
    for (file, why) in [
        ("uses.py", "uses alone.py"),
        ("Uses.java", "uses Fast.java"),
    ] {
        assert_eq!(
            folder
                .run(&format!("bundle {file}"))
                .exits(2)
                .complains(&[why])
                .stdout,
            ""
        );
    }
}
