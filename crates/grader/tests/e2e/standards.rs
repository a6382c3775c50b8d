//! Sources and compilers that need another standard than the usual one.

use std::fs;

use crate::support::{Project, Ran, host};

const READS_INTO_POINTER: &str =
    "#include <iostream>\nchar s[9];\nint main() { std::cin >> (s + 1); }";
const KEYWORD_AS_NAME: &str = "int main() { int requires = 0; return requires; }";
const TYPO: &str = "int main() { return cuont; }";
/// Valid C++17 whose error in C++20 looks like any other.
const NO_SIGN: &str = "static_assert(__cplusplus == 201703);\nint main() {}";
const AS_17: &str = "is built with -std=gnu++17, since -std=gnu++20 fails";

/// A project whose `g++` writes down the standard of each compilation of `a.cpp`.
struct Counting(Project);

impl Counting {
    /// `prelude` is run before the real compiler.
    fn new(prelude: &str) -> Self {
        let project = Project::new();
        let log = project.outside.join("standards");
        let compiler = host::on_path("g++").unwrap();
        let script = format!(
            "case \"$*\" in *a.cpp*) echo \"$*\" | grep -o 'std=[^ ]*' >> {} || echo default >> {0};; esac\n\
             {prelude}\nexec {} \"$@\"",
            log.display(),
            compiler.display()
        );
        project
            .pair("1", "x", "")
            .script("../tools/bin/g++", &script);
        Self(project)
    }

    /// Tests `source`, and returns the standards that were tried. The sandbox would keep the
    /// compiler from writing them down.
    fn test(&self, source: &str, flags: &str) -> (Ran, String) {
        let (project, log) = (&self.0, self.0.outside.join("standards"));
        fs::write(&log, "").unwrap();
        project.write("a.cpp", source);
        let path = project.search_path("tools/bin");
        let mut command = project.command(&format!("test a.cpp --sandbox off {flags}"));
        let ran = Ran::of(command.env("PATH", path));
        (
            ran,
            fs::read_to_string(log).unwrap().trim().replace('\n', " "),
        )
    }
}

#[test]
fn code_for_another_standard_is_built_and_the_standard_is_named() {
    if !host::has("g++") {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "x", "").files(&[
        ("pointer.cpp", READS_INTO_POINTER),
        ("keyword.cpp", KEYWORD_AS_NAME),
        ("clash.cpp", "#include <numbers>\n#include <cstddef>\nusing namespace std;\nint numbers[3];\nint main() { return numbers[0]; }"),
        ("template.cpp", "template <class T> struct A { A<T>(T) {} };\nint main() {}"),
        ("new.cpp", "#include <string>\nint main() { return std::string().contains('a'); }"),
    ]);
    // The second run takes the builds from the cache.
    for _ in 0..2 {
        let ran = folder.run("test pointer.cpp keyword.cpp clash.cpp template.cpp new.cpp");
        ran.exits(0).prints(&[
            &format!("pointer.cpp {AS_17}"),
            &format!("keyword.cpp {AS_17}"),
            &format!("clash.cpp {AS_17}"),
            &format!("template.cpp {AS_17}"),
            "new.cpp is built with -std=gnu++23",
        ]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_typo_is_compiled_once_and_a_submission_in_every_standard() {
    if !host::has("g++") {
        return;
    }
    let project = Counting::new("");
    for (source, flags, code, standards) in [
        (TYPO, "", 1, "std=gnu++20"),
        ("int main() { return 0 }", "", 1, "std=gnu++20"),
        (KEYWORD_AS_NAME, "", 0, "std=gnu++20 std=gnu++17"),
        (NO_SIGN, "--untrusted", 0, "std=gnu++20 std=gnu++17"),
        (
            TYPO,
            "--untrusted",
            1,
            "std=gnu++20 std=gnu++17 std=gnu++23",
        ),
    ] {
        let (ran, tried) = project.test(source, flags);
        ran.exits(code);
        assert_eq!(tried, standards, "{source} {flags}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn the_users_flags_decide_the_standard() {
    if !host::has("g++") {
        return;
    }
    let project = Counting::new("");
    for (setting, standards) in [
        ("flags = '-O2 -std=c++20'", "std=c++20"),
        ("flags = '{dialect} --std=c++20'", "std=c++20"),
        ("flags = '-O2 -Wall'", "default"),
        (
            "flags = '-Wall {dialect}'",
            "std=gnu++20 std=gnu++17 std=gnu++23",
        ),
        (
            "compile = 'g++ -o {out}/a {flags} {sources}'",
            "std=gnu++20 std=gnu++17 std=gnu++23",
        ),
    ] {
        project.0.config(&format!("[languages.cpp]\n{setting}"));
        let (ran, tried) = project.test(TYPO, "--untrusted");
        ran.exits(1);
        assert_eq!(tried, standards, "{setting}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_failed_retry_adds_a_note_and_hides_no_error() {
    if !host::has("g++") {
        return;
    }
    let old = "case \"$*\" in *gnu++23*) echo 'g++: error: unknown standard'; exit 1;; esac";
    let project = Counting::new(old);
    let (ran, _) = project.test("struct A {} a;\nint main() { a.contains(1); }", "");
    ran.exits(1).prints(&[
        "-std=gnu++23 was tried too, and gives: g++: error: unknown standard",
        "has no member named",
    ]);
    let (ran, _) = project.test("int requires;\nint main() { return cuont; }", "");
    ran.exits(1).prints(&[
        "-std=gnu++17 was tried too, and gives: a.cpp:2:",
        "a.cpp:1:",
    ]);
}

/// A script that refuses the standards in the shell pattern `unknown`, in the words `complaint`.
fn refusing(unknown: &str, complaint: &str) -> String {
    format!("for word; do case $word in {unknown}) echo \"{complaint}\" >&2; exit 1;; esac; done")
}

const OLD_GCC: &str = "gcc: error: unrecognized command line option '$word'";
const OLD_CLANG: &str = "error: invalid value '${word#*=}' in '$word'";

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn an_old_compiler_builds_in_the_newest_standard_that_it_knows() {
    if !host::has("g++") {
        return;
    }
    for (unknown, complaint, newest) in [
        ("-std=*++2?", OLD_GCC, "gnu++17"),
        ("-std=*++2[03b]", OLD_CLANG, "gnu++2a"),
        ("-std=*++2?|-std=*++17", OLD_GCC, "gnu++14"),
    ] {
        let project = Counting::new(&refusing(unknown, complaint));
        let choice = format!("with -std={newest}, since the compiler does not know");
        // The second run takes the build from the cache.
        for _ in 0..2 {
            let (ran, _) = project.test("int main() {}", "");
            ran.exits(0).prints(&[&format!("is built {choice}")]);
        }
        let (ran, tried) = project.test(TYPO, "--untrusted");
        let ran = ran.exits(1).prints(&["CE", "cuont", &choice]);
        assert!(!ran.stdout.contains("unrecognized") && !ran.stdout.contains("invalid value"));
        assert_eq!(tried.matches(newest).count(), 1, "{tried}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_later_standard_is_tried_under_its_earlier_name() {
    if !host::has("g++") {
        return;
    }
    let project = Counting::new(&refusing("-std=*++23", OLD_CLANG));
    let (ran, _) = project.test(
        "int main() { if consteval {} }\n#if __cplusplus <= 202002\n#error C++23\n#endif",
        "",
    );
    ran.exits(0)
        .prints(&["is built with -std=gnu++2b, since -std=gnu++20 fails"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn an_old_c_compiler_builds_in_the_sandbox() {
    if !host::has("gcc") {
        return;
    }
    let project = Project::none();
    let gcc = host::on_path("gcc").unwrap();
    let script = format!(
        "{}\nexec {} \"$@\"",
        refusing("-std=gnu17", OLD_GCC),
        gcc.display()
    );
    project
        .script("../tools/bin/gcc", &script)
        .pair("1", "x", "")
        .write(
            "a.c",
            "int main(void) { return __STDC_VERSION__ != 201112; }",
        );
    let path = project.search_path("tools/bin");
    let ran = Ran::of(project.command("test a.c").env("PATH", path));
    ran.exits(0)
        .prints(&["is built with -std=gnu11, since the compiler does not know"]);

    project.write("b.c", "int main(void) { return 0; }");
    let path = project.search_path("tools/bin");
    let both = Ran::of(project.command("test a.c b.c").env("PATH", path)).exits(0);
    assert_eq!(both.stdout.matches("is built with").count(), 1, "{both}");
}
