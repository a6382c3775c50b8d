//! Compilers are confined, and their results cached.

use std::fs;

use crate::support::system::Slashed;
use crate::support::system::{self, Call};
use crate::support::{Project, Ran, host};

/// A language whose compiler, a script, stamps each build with a new number.
/// Its programs print their source, and the stamp on stderr.
fn stamping() -> Project {
    let project = Project::new();
    project
        .script(
            "../tools/bin/stamp",
            r#"test -z "$OUT" || od -An -N8 -tx1 /dev/urandom | tr -d ' ' > "$OUT/stamp""#,
        )
        .config(&config(&project, ""));
    project.pair("1", "", "never").write("a.txt1", "one\n");
    project
}

fn config(project: &Project, flags: &str) -> String {
    format!(
        "[languages.text]\nextensions = ['txt1']\nheaders = ['inc']\nimports = ['use']\nenv.OUT = '{{out}}'\n\
         compile = '{}{} {{flags}} {{main}}'\nrun = 'cat {{out}}/stamp'\nflags = '{flags}'",
        if cfg!(windows) { "sh " } else { "" },
        project.outside.join("tools/bin/stamp").slashed()
    )
}

fn stamp(project: &Project) -> String {
    project.report("test a.txt1").exits(1).case(0)["message"].to_string()
}

#[test]
fn a_build_is_reused_until_anything_that_went_into_it_changes() {
    let project = stamping();
    project
        .write("a.txt1", "use \"../lib/x.inc\"")
        .write("../lib/x.inc", "use \"y.inc\"")
        .write("../lib/y.inc", "1");
    let changes: [&dyn Fn(); 7] = [
        &|| project.append("a.txt1", b"\nmore"),
        &|| _ = project.write("../lib/y.inc", "2"),
        &|| _ = project.config(&config(&project, "-u")),
        &|| {
            _ = project.script(
                "../tools/bin/stamp",
                r#"test -z "$OUT" || od -An -N8 -tx1 /dev/urandom | tr -d ' ' | cat > "$OUT/stamp""#,
            )
        },
        &|| {
            _ = project.write("../linked.o", "1").config(&config(
                &project,
                &project.outside.join("linked.o").slashed(),
            ))
        },
        &|| _ = project.write("../linked.o", "22"),
        &|| _ = project.run("clean").exits(0),
    ];
    let mut last = stamp(&project);
    for (index, change) in changes.iter().enumerate() {
        project.write("unrelated.inc", index.to_string());
        assert_eq!(stamp(&project), last, "before change {index}");
        change();
        assert_ne!(
            std::mem::replace(&mut last, stamp(&project)),
            last,
            "change {index}"
        );
    }
}

#[test]
fn a_header_outside_the_copy_is_watched_too() {
    if !host::has("gcc") {
        return;
    }
    let project = Project::new();
    let system = project.outside.join("system").slashed();
    project
        .config(&format!(
            "[languages.c]\nflags = '-I{system}'\nreads = ['{system}']"
        ))
        .write(
            "a.c",
            "#include <stdio.h>\n#include <value.h>\nint main() { printf(\"%d\", VALUE); }",
        )
        .write("../system/value.h", "#define VALUE 1")
        .pair("1", "", "1");
    project.run("test a.c").exits(0);
    project.write("../system/value.h", "#define VALUE 22");
    project.run("test a.c").exits(1).prints(&["got 22"]);
}

#[test]
fn graders_that_build_at_once_agree_and_clean_removes_only_its_own() {
    let project = stamping();
    let graders: Vec<_> = (0..6)
        .map(|_| project.command("test a.txt1 --json -").spawn().unwrap())
        .collect();
    let stamps: Vec<_> = graders
        .into_iter()
        .map(|grader| Ran::after(grader).exits(1).case(0)["message"].to_string())
        .collect();
    assert!(
        stamps.iter().all(|one| *one == stamp(&project)),
        "{stamps:?}"
    );

    project
        .write("../cache/builds/mine/notes", "")
        .run("clean")
        .exits(0)
        .prints(&["Removed"]);
    let left = walkdir::WalkDir::new(project.outside.join("cache"))
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let left: Vec<_> = left
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.file_name().to_owned())
        .collect();
    assert_eq!(left, [".lock", "notes"]);
}

#[test]
fn the_cache_drops_what_was_used_longest_ago() {
    let project = stamping();
    project.write("../cache/builds/old.cached/.used", "");
    let old = project.outside.join("cache/builds/old.cached");
    fs::File::create(old.join("sparse"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    let first = stamp(&project);
    assert!(!old.exists());
    assert_eq!(stamp(&project), first);
}

#[test]
fn without_a_cache_it_builds_in_the_temporary_folder() {
    let project = stamping();
    project.write("../cache", "a file");
    assert_ne!(stamp(&project), stamp(&project));
    assert!(project.is_tidy());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_source_cannot_include_an_answer_or_a_rival() {
    let folder = Project::none();
    let root = folder.root.slashed();
    let printing = |text: &str| format!("fn main() {{ print!(\"{{}}\", {text}); }}");
    folder
        .pair("1", "", "7")
        .write("honest.rs", format!("pub {}", printing("7")))
        .write("near.rs", printing("include_str!(\"1.out\")"))
        .write(
            "far.rs",
            printing(&format!("include_str!(\"{root}/1.out\")")),
        )
        .write("linked/main.rs", printing("include_str!(\"seven.rs\")"))
        .write("copying.rs", "mod honest;\nfn main() { honest::main() }");
    system::symlink("../1.out", folder.path("linked/seven.rs")).unwrap();
    // Unconfined, the attempt works; and that build must not be reused.
    folder.run("test far.rs --sandbox off").exits(0);
    let ran = folder.report("test honest.rs near.rs far.rs linked copying.rs");
    assert_eq!(
        ran.results(),
        [
            "honest.rs AC",
            "near.rs CE",
            "far.rs CE",
            "linked CE",
            "copying.rs CE"
        ]
    );
    folder.run("test copying.rs").exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_compile_bomb_is_a_compile_error() {
    let project = stamping();
    for (bomb, words) in [
        ("sleep 50", "did not finish within 1 s"),
        (
            "head -c 630000000 /dev/zero > big",
            "wrote more than 512 MiB",
        ),
    ] {
        let limit = if bomb.starts_with("sleep") { 1 } else { 60 };
        project.script(
            "../tools/bin/stamp",
            &format!("test -n \"$OUT\" || exit; {bomb}; sleep 50"),
        );
        let ran = project
            .report(&format!("test a.txt1 --build-limit {limit}"))
            .exits(1)
            .prints(&[words]);
        assert_eq!(ran.results(), ["a.txt1 CE"]);
    }
    project.script("../tools/bin/stamp", "kill -KILL $$");
    project
        .run("test a.txt1")
        .exits(2)
        .complains(&["the compiler was killed"]);
    assert!(project.is_tidy());
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_compiler_killed_on_a_later_dialect_is_not_a_compile_error() {
    let project = stamping();
    let config = config(&project, "").replace("{flags}", "{dialect}");
    let compiler = "test -n \"$OUT\" || exit; test $1 = old && kill -KILL $$; echo error; exit 1";
    project
        .config(&format!("{config}\ndialects = 'new old'"))
        .script("../tools/bin/stamp", compiler)
        .run("test a.txt1")
        .exits(2)
        .complains(&["the compiler was killed"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's system calls")]
fn a_crate_from_outside_is_built_confined_and_from_a_copy() {
    let folder = Project::none();
    let mark = folder.outside.join("mark");
    let build = format!(
        "fn main() {{ let _ = std::fs::write({mark:?}, \"\"); \
         println!(\"cargo::rustc-env=SEEN={{}}\", std::fs::read_to_string({:?}).unwrap_or_default()); }}",
        folder.path("1.out")
    );
    folder
        .pair("1", "", "7")
        .write(
            "mine/Cargo.toml",
            "[package]\nname = 'mine'\nedition = '2024'",
        )
        .write("mine/src/main.rs", "fn main() { print!(\"7\") }");
    folder.run("test mine").exits(0);

    folder
        .write("mine/build.rs", build)
        .write("mine/src/main.rs", "fn main() { print!(env!(\"SEEN\")) }");
    folder.run("test mine").exits(1);
    let no_landlock = [Call::Landlock];
    system::denying(&no_landlock, || {
        folder
            .run("test mine")
            .exits(2)
            .complains(&["--sandbox off"])
    });
    assert!(!mark.exists());
    folder.run("test mine --sandbox off").exits(0);
    assert!(
        mark.exists()
            && !folder.path("mine/target").exists()
            && !folder.path("mine/Cargo.lock").exists()
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "is about ELF's debug files")]
fn a_debug_file_beside_the_program_is_not_a_second_program() {
    if !host::has("gcc") {
        return;
    }
    let project = Project::new();
    project
        .config("[languages.c]\nflags = \"-g -gsplit-dwarf\"")
        .pair("1", "x", "")
        .write("a.c", "int main(void) { return 0; }");
    project.run("test a.c").exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_program_on_the_path_that_does_not_work_is_passed_over_and_named() {
    if !host::has("python3") {
        return;
    }
    let project = Project::none();
    project
        .pair("1", "x", "5")
        .write("a.py", "print(5)")
        .script("stubs/python3", "exit 49");
    let (stubs, rest) = (project.path("stubs"), std::env::var("PATH").unwrap());
    let mut command = project.command("test a.py --time-limit 20");
    let ran = Ran::of(command.env("PATH", format!("{}:{rest}", stubs.slashed()))).exits(0);
    let said = ran.stdout + &ran.stderr;
    assert!(said.contains("stubs/python3"), "{said}");
}
