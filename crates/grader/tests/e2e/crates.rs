//! Solutions that are crates, built by the real Cargo.

use crate::support::{Project, Ran};

const WORKSPACE: &str = "[workspace]\nresolver = '3'\nmembers = ['crates/*']\n";

fn add_crate(project: &Project, folder: &str, name: &str, body: &str) {
    project
        .write(
            format!("{folder}/Cargo.toml"),
            format!("[package]\nname = '{name}'\nedition = '2024'\n"),
        )
        .write(
            format!("{folder}/src/main.rs"),
            format!("fn main() {{ {body} }}\n"),
        );
}

/// A workspace with the problem `good`, whose crate shows that it is built for release.
fn workspace() -> Project {
    let project = Project::new();
    project
        .write("Cargo.toml", WORKSPACE)
        .case("good/s/1", "", "false\n");
    add_crate(
        &project,
        "crates/good",
        "good",
        r#"println!("{}", cfg!(debug_assertions));"#,
    );
    project
}

fn result_verdicts(ran: &Ran) -> Vec<serde_json::Value> {
    ran.json()["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["verdict"].clone())
        .collect()
}

#[test]
fn a_dropped_problem_is_built_and_one_that_breaks_is_never_graded_from_its_old_binary() {
    let project = workspace();
    assert_eq!(project.report("").exits(0).verdicts(), ["good/s/1 AC"]);

    project.case("dropped/s/1", "", "1\n");
    add_crate(
        &project,
        "crates/dropped",
        "another-name",
        r#"println!("1");"#,
    );
    assert_eq!(
        project.report("").exits(0).verdicts(),
        ["dropped/s/1 AC", "good/s/1 AC"]
    );

    add_crate(
        &project,
        "crates/dropped",
        "another-name",
        r#"let n: u8 = "No space left on device";"#,
    );
    let ran = project.report("").exits(1);
    assert_eq!(result_verdicts(&ran), ["CE", "AC"]);
    assert!(
        ran.json()["results"][0]["message"]
            .as_str()
            .unwrap()
            .contains("mismatched types")
    );
    project.run("").exits(1).prints(&[
        "CE dropped by crates/dropped: compile error",
        "│ error[E0308]",
        "(1 CE)",
    ]);
    assert_eq!(
        result_verdicts(&project.report("--fail-fast").exits(1)),
        ["CE", "SK"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs a list of processes")]
fn a_build_that_never_ends_is_a_compile_error() {
    let project = workspace();
    project.write(
        "crates/good/build.rs",
        "fn main() { std::thread::sleep(std::time::Duration::from_secs(50)); }",
    );
    project
        .run("--build-limit 5")
        .exits(1)
        .prints(&["CE good", "did not finish within 5 s"]);
    crate::support::host::eventually("the build script is gone", || {
        project.running_solutions() == 0
    });
}

#[test]
fn a_failure_of_the_tools_is_no_compile_error() {
    let project = workspace();
    Ran::of(project.command("").env("CARGO", "/no/cargo"))
        .exits(2)
        .complains(&["cannot run Cargo", "install Rust"]);
    project.write(
        ".cargo/config.toml",
        "target.'cfg(all())'.linker = '/no/linker'",
    );
    assert_eq!(
        result_verdicts(&project.report("").exits(2).complains(&["linker"])),
        ["JE"]
    );
    project.write("crates/other/Cargo.toml", "[package");
    project
        .run("")
        .exits(2)
        .prints(&["JE good", "other/Cargo.toml"]);
}

#[test]
fn crates_need_no_workspace_but_may_not_share_a_binary() {
    let project = Project::new();
    project
        .config("problems.p.solutions = ['ana', 'bo']")
        .case("p/s/1", "", "1\n");
    add_crate(&project, "ana", "solution", r#"println!("2");"#);
    add_crate(&project, "bo", "solution", r#"println!("1");"#);
    assert_eq!(result_verdicts(&project.report("").exits(1)), ["WA", "AC"]);
    let shared = Ran::of(
        project
            .command("--json -")
            .env("CARGO_TARGET_DIR", "../target"),
    );
    assert_eq!(
        result_verdicts(&shared.exits(2).complains(&["also called `solution`"])),
        ["JE", "JE"]
    );
}

#[test]
fn a_source_with_an_old_time_or_a_shared_target_folder_never_gets_a_stale_binary() {
    let project = workspace();
    let backdate = |project: &Project, file: &str| {
        let file = std::fs::File::open(project.path(file)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    project
        .write(
            "crates/shared/Cargo.toml",
            "[package]\nname = 'shared'\nedition = '2024'\n",
        )
        .write("crates/shared/src/lib.rs", "pub const WORD: bool = false;");
    add_crate(
        &project,
        "crates/good",
        "good",
        r#"println!("{}", shared::WORD);"#,
    );
    project.append(
        "crates/good/Cargo.toml",
        b"[dependencies]\nshared.path = '../shared'\n",
    );
    project.run("").exits(0);

    project.write("crates/shared/src/lib.rs", "pub const WORD: bool = true;");
    backdate(&project, "crates/shared/src/lib.rs");
    project
        .run("")
        .exits(1)
        .prints(&["expected false, got true"]);

    project.write(
        "crates/good/src/main.rs",
        r#"fn main() { println!("false"); }"#,
    );
    backdate(&project, "crates/good/src/main.rs");
    project.run("").exits(0);

    let twin = workspace();
    twin.write("crates/good/src/main.rs", "does not compile");
    backdate(&twin, "crates/good/src/main.rs");
    let mut beside = twin.command("");
    Ran::of(beside.env("CARGO_TARGET_DIR", project.path("target")))
        .exits(1)
        .prints(&["CE good"]);
}

#[test]
fn a_rust_version_with_no_minor_number_is_accepted_as_cargo_accepts_it() {
    let project = workspace();
    let manifest = "[package]\nname = 'good'\nedition = '2015'\nrust-version = '1'\n";
    project
        .write("crates/good/Cargo.toml", manifest)
        .run("")
        .exits(0);
}
