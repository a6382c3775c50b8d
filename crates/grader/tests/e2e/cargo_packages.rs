//! Binaries of the user's own Cargo packages. The crates come from a folder that stands in for the
//! registry, so these tests need no network.

use std::fs::{self, File};
use std::process::Command;
use std::time::UNIX_EPOCH;

use crate::support::{Live, Project, Ran};

const PRINTS_SEVEN: &str = "fn main() { print!(\"7\") }";
const PRINTS_NUMBER: &str = "fn main() { print!(\"{}\", mylib::number()) }";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2021'\n{rest}")
}

fn library(number: u32) -> String {
    format!("pub fn number() -> u32 {{ {number} }}")
}

/// A package whose binary `a` prints the number of a library beside it, and whose `b` is broken.
fn contest() -> Project {
    let package = Project::none();
    let dependencies = "[dependencies]\nmylib.path = '../mylib'\n";
    package
        .write("Cargo.toml", manifest("round", dependencies))
        .write("src/bin/a.rs", PRINTS_NUMBER)
        .write("src/bin/b.rs", "not written yet")
        .write("../mylib/Cargo.toml", manifest("mylib", ""))
        .write("../mylib/src/lib.rs", library(7))
        .pair("tests/a/1", "", "7");
    package
}

/// Adds a crate to the registry that the test's Cargo home uses in place of the public one.
fn publish(package: &Project, name: &str, rest: &str, source: &str) {
    let config = "source.crates-io.replace-with = 'here'\nsource.here.directory = 'registry'";
    let file = |file: &str| format!("../registry/{name}/{file}");
    package
        .write("../home/config.toml", config)
        .write(file("Cargo.toml"), manifest(name, rest))
        .write(file("src/lib.rs"), source)
        .write(file(".cargo-checksum.json"), r#"{"files":{}}"#);
}

fn command(package: &Project, words: &str) -> Command {
    let mut command = package.command(words);
    command.env("CARGO_HOME", package.path("../home"));
    command.env("CARGO_NET_OFFLINE", "true");
    command
}

fn run(package: &Project, words: &str) -> Ran {
    Ran::of(&mut command(package, words))
}

/// Replaces a file by one of the same length and an older time, as a checkout may.
fn backdate(package: &Project, file: &str, content: &str) {
    package.write(file, content);
    let file = File::open(package.path(file)).unwrap();
    file.set_modified(UNIX_EPOCH).unwrap();
}

#[test]
fn each_kind_of_binary_is_built_and_gets_its_own_cases() {
    let package = contest();
    let listed = b"[[bin]]\nname = 'round-d'\npath = 'problems/d.rs'\n";
    package.append("Cargo.toml", listed);
    package
        .write("src/lib.rs", "pub const OWN: u32 = 8;")
        .write(
            "src/bin/c/main.rs",
            "mod part; fn main() { print!(\"{}\", part::N) }",
        )
        .write("src/bin/c/part.rs", "pub const N: u32 = round::OWN;")
        .write(
            "problems/d.rs",
            "#[path = \"../../shared.rs\"] mod s; fn main() { print!(\"{}\", s::N) }",
        )
        .write(
            "../shared.rs",
            "pub const N: &str = include_str!(\"project/nine.txt\");",
        )
        .write("nine.txt", "9")
        .pair("tests/c/1", "", "8")
        .pair("tests/d/1", "", "9");
    for source in [
        "src/bin/a.rs",
        "src/bin/c/main.rs",
        "src/bin/c",
        "problems/d.rs",
    ] {
        run(&package, &format!("test {source}"))
            .exits(0)
            .prints(&["found 1 case"]);
    }
    run(&package, "-C .. test project/src/bin/a.rs").exits(0);
    run(&package, "test src/bin/b.rs --data tests/a")
        .exits(1)
        .prints(&["--> src/bin/b.rs:1"]);
    assert!(!package.path("target").exists() && !package.path("Cargo.lock").exists());
}

#[test]
fn a_folder_needs_a_default_binary() {
    let package = contest();
    run(&package, "test .")
        .exits(2)
        .complains(&["src/bin/a.rs, src/bin/b.rs", "default-run"]);
    let rest = "default-run = 'a'\n[dependencies]\nmylib.path = '../mylib'";
    package
        .write("Cargo.toml", manifest("round", rest))
        .pair("tests/b/1", "", "0");
    run(&package, "test .")
        .exits(0)
        .prints(&["starts at src/bin/a.rs"]);
}

#[test]
fn loose_and_untrusted_sources_get_no_dependencies() {
    let package = contest();
    package.write("notes/a.rs", PRINTS_NUMBER);
    run(&package, "test notes/a.rs")
        .exits(1)
        .prints(&["rustc built this file alone"]);
    let ran = run(&package, "test src/bin/a.rs --data tests/a --untrusted");
    assert!(!ran.exits(1).prints(&["mylib"]).stdout.contains("[[bin]]"));

    package
        .write("Cargo.toml", "[package")
        .write("notes/a.rs", PRINTS_SEVEN);
    run(&package, "test notes/a.rs").exits(0);
    run(&package, "test src/bin/a.rs")
        .exits(2)
        .complains(&["Cargo.toml:1"]);
}

#[test]
fn a_member_inherits_from_its_workspace_whatever_state_the_others_are_in() {
    let workspace = contest();
    let root = format!(
        "[workspace]\nmembers = ['*']\npackage.edition = '2021'\n\
         dependencies.mylib = {{ path = {:?}, features = ['one'] }}\n\
         [profile.release]\ndebug-assertions = true",
        workspace.outside.join("mylib")
    );
    let member = "[package]\nname = 'm'\nedition.workspace = true\n\
        [dependencies]\nmylib = { workspace = true, features = ['two'] }\n\
        [dev-dependencies]\nabsent = '1'";
    let both = "#[cfg(all(feature = \"one\", feature = \"two\", debug_assertions))] ";
    workspace
        .write("Cargo.toml", root)
        .write("m/Cargo.toml", member)
        .write("m/src/main.rs", PRINTS_NUMBER)
        .write("broken/Cargo.toml", "[package")
        .write(
            "../mylib/Cargo.toml",
            manifest("mylib", "[features]\none = []\ntwo = []"),
        )
        .write("../mylib/src/lib.rs", both.to_owned() + &library(7));
    run(&workspace, "test m/src/main.rs --data tests/a").exits(0);
}

#[test]
fn crates_are_fetched_and_built_once_and_without_the_packages_configuration() {
    let package = contest();
    // The macro's value shows when the crate that uses it was compiled.
    let clock = "#[proc_macro] pub fn now(_: proc_macro::TokenStream) -> proc_macro::TokenStream { \
        format!(\"{:?}\", format!(\"{:?}\", std::time::SystemTime::now())).parse().unwrap() }";
    publish(&package, "clock", "[lib]\nproc-macro = true", clock);
    let rest = "[dependencies]\nclock = { version = '1', optional = true }";
    publish(
        &package,
        "built",
        rest,
        "pub const AT: &str = clock::now!();",
    );
    package.append(
        "Cargo.toml",
        b"built = { version = '1', features = ['clock'] }\n",
    );
    let lock = "# Out of date.\nversion = 3\n";
    package
        .write(
            ".cargo/config.toml",
            "source.here.directory = 'absent'\nbuild.rustc = '/no/rustc'",
        )
        .write("Cargo.lock", lock)
        .write("src/bin/a.rs", "fn main() { print!(\"{}\", built::AT) }");
    let first = run(&package, "exec src/bin/a.rs").exits(0).stdout;

    fs::remove_dir_all(package.path("../registry/built")).unwrap();
    package.write("src/bin/b.rs", "fn main() { print!(\"b {}\", built::AT) }");
    assert_eq!(
        run(&package, "exec src/bin/b.rs").exits(0).stdout,
        format!("b {first}")
    );
    assert_eq!(package.read("Cargo.lock"), lock);

    package.append("Cargo.toml", b"absent = '1'\n");
    run(&package, "test src/bin/a.rs")
        .exits(2)
        .prints(&["JE", "no matching package"])
        .complains(&["cannot fetch"]);
}

#[test]
fn no_edit_leaves_a_stale_binary() {
    let package = contest();
    let output = |flags: &str| {
        run(&package, &format!("exec src/bin/a.rs {flags}"))
            .exits(0)
            .stdout
    };
    assert_eq!(output(""), "7");
    backdate(&package, "../mylib/src/lib.rs", &library(8));
    assert_eq!(output(""), "8");
    backdate(
        &package,
        "src/bin/a.rs",
        &PRINTS_NUMBER.replace("{}", "{}!"),
    );
    assert_eq!(output(""), "8!");

    let by_flags = "pub fn number() -> u32 { cfg!(LOCAL) as u32 + 2 * cfg!(debug_assertions) as u32 + 4 * cfg!(N = \"x\") as u32 }";
    package.write("../mylib/src/lib.rs", "broken");
    run(&package, "test src/bin/a.rs").exits(1).prints(&["CE"]);
    package.write("../mylib/src/lib.rs", by_flags);
    for (flags, expected) in [("-D LOCAL -D N=x", "5!"), ("--sanitize", "2!"), ("", "0!")] {
        assert_eq!(output(flags), expected);
    }

    package.config("languages.cargo.env.RUSTFLAGS = '--cfg LOCAL'");
    assert_eq!(output("-D N=x"), "5!");

    // This script does not tell Cargo which file it reads.
    let script = "fn main() { println!(\"cargo:rerun-if-changed=build.rs\"); \
        println!(\"cargo:rustc-env=N={}\", std::fs::read_to_string(format!(\"n.{}\", \"txt\")).unwrap()) }";
    package
        .write("build.rs", script)
        .write("src/bin/a.rs", "fn main() { print!(env!(\"N\")) }");
    for number in ["1", "2"] {
        backdate(&package, "n.txt", number);
        assert_eq!(output(""), number);
    }
}

#[test]
fn a_library_from_git_is_built_again_when_its_commit_changes() {
    let package = contest();
    let repository = package.outside.join("mylib");
    let git = |words: &str| {
        let mut git = package.tool("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com"]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null");
        let ran = Ran::of(git.args(words.split(' ')).current_dir(&repository));
        ran.exits(0).stdout
    };
    git("init");
    for number in [1, 2] {
        package.write("../mylib/src/lib.rs", library(number));
        git("add .");
        git("commit -m next");
        let url = format!("file://{}", repository.display());
        let lock = format!(
            "version = 3\n[[package]]\nname = 'mylib'\nversion = '1.0.0'\nsource = 'git+{url}#{}'\n\
             [[package]]\nname = 'round'\nversion = '1.0.0'\ndependencies = ['mylib']",
            git("rev-parse HEAD").trim()
        );
        let dependencies = format!("[dependencies]\nmylib.git = '{url}'");
        package
            .write("Cargo.toml", manifest("round", &dependencies))
            .write("Cargo.lock", lock);
        let ran = Ran::of(command(&package, "exec src/bin/a.rs").env_remove("CARGO_NET_OFFLINE"));
        assert_eq!(ran.exits(0).stdout, number.to_string());
    }
}

#[test]
fn packages_of_one_name_that_share_a_target_folder_can_be_built_at_once() {
    let folder = Project::none();
    folder.write(".cargo/config.toml", "build.target-dir = 'target'");
    let start = |name: &str| {
        folder
            .write(format!("{name}/Cargo.toml"), manifest("same", ""))
            .write(
                format!("{name}/src/main.rs"),
                "fn main() { print!(\"{}\", same::number()) }",
            )
            .write(format!("{name}/src/lib.rs"), library(name.parse().unwrap()));
        command(&folder, &format!("exec {name}")).spawn().unwrap()
    };
    let outputs = ["1", "2", "3"]
        .map(start)
        .map(|child| Ran::after(child).exits(0).stdout);
    assert_eq!(outputs, ["1", "2", "3"]);
    assert!(!folder.path("target").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn the_build_reaches_neither_answers_nor_cargos_secrets_nor_the_users_folders() {
    let package = contest();
    package.write("../home/credentials.toml", "# 7");
    for file in ["tests/a/1.out", "../home/credentials.toml"] {
        let source = format!("fn main() {{ print!(\"{{}}\", include_str!(\"../../{file}\")) }}");
        package.write("src/bin/a.rs", source);
        run(&package, "test src/bin/a.rs")
            .exits(1)
            .prints(&["CE", "is kept from the build"]);
    }
    let secrets = [
        package.path("tests/a/1.out"),
        package.path("../home/credentials.toml"),
        "tests/a/1.out".into(),
    ];
    let script = format!(
        "fn main() {{ for file in {secrets:?} {{ assert!(std::fs::read(file).is_err()) }} \
         for file in [{:?}, \"mark\"] {{ assert!(std::fs::write(file, \"\").is_err()) }} \
         println!(\"cargo:rustc-env=N=7\") }}",
        package.path("mark")
    );
    package
        .write("build.rs", script)
        .write("src/bin/a.rs", "fn main() { print!(env!(\"N\")) }");
    run(&package, "test src/bin/a.rs").exits(0);
}

#[test]
#[cfg(target_arch = "x86_64")]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_build_script_runs_although_gnu_ld_cannot_mark_it_as_executable() {
    let package = contest();
    let flags = r#"--config=build.rustflags=[\"-Clinker-features=-lld\"]"#;
    package
        .config(&format!("languages.cargo.flags = '{flags}'"))
        .write("build.rs", "fn main() {}");
    run(&package, "test src/bin/a.rs").exits(0);
}

#[test]
fn a_setting_that_only_cargo_itself_would_use_is_named() {
    let package = contest();
    package.write(".cargo/config.toml", "build.rustflags = ['--cfg=LOCAL']");
    run(&package, "test src/bin/a.rs")
        .exits(0)
        .prints(&["is built without `build.rustflags`"]);
}

#[test]
fn a_toolchain_file_may_only_name_a_toolchain() {
    let package = contest();
    package
        .script(
            "tools/bin/rustc",
            &format!("touch {:?}", package.path("mark")),
        )
        .write(
            "rust-toolchain.toml",
            format!("toolchain.path = {:?}", package.path("tools")),
        );
    let ran = Ran::of(command(&package, "test src/bin/a.rs").env_remove("RUSTUP_TOOLCHAIN"));
    ran.exits(2).complains(&["rust-toolchain.toml", "by name"]);
    assert!(!package.path("mark").exists());
}

#[test]
fn errors_and_panics_name_the_library_and_watch_sees_it() {
    let package = contest();
    let place = format!("{}/mylib/src/lib.rs:1", package.outside.display());
    package.write("../mylib/src/lib.rs", "pub fn number() -> u32 { \"\" }");
    let mut watch = Live::start(&package, "test src/bin/a.rs --watch");
    assert!(watch.until("FAILED").contains(&format!("--> {place}")));
    package.write("../mylib/src/lib.rs", "pub fn number() -> u32 { todo!() }");
    assert!(watch.until("FAILED").contains(&format!("at {place}")));
    package.write("../mylib/src/lib.rs", library(7));
    watch.until("PASSED");
}

#[test]
fn a_panic_in_a_fetched_crate_is_not_taken_for_one_in_a_file_of_the_same_name() {
    let package = contest();
    let reader = "pub fn read() -> u32 { panic!(\"no input\") }";
    publish(&package, "reader", "", reader);
    package
        .write(
            "src/bin/a.rs",
            "fn main() {\n    let n = reader::read();\n    print!(\"{n}\");\n}",
        )
        .write("src/lib.rs", "// innocent")
        .append("Cargo.toml", b"reader = '1'\n");
    let ran = run(&package, "test src/bin/a.rs").exits(1).prints(&[
        "panicked in reader-1.0.0",
        ": no input",
        "add --sanitize",
    ]);
    assert!(!ran.stdout.contains("innocent"), "{}", ran.stdout);
    run(&package, "test src/bin/a.rs --sanitize")
        .exits(1)
        .prints(&["a.rs:2", "reader::read();"]);
}

#[test]
fn a_panic_in_the_users_library_points_to_the_way_to_its_caller() {
    let package = contest();
    package.write("../mylib/src/lib.rs", "pub fn number() -> u32 { panic!() }");
    run(&package, "test src/bin/a.rs").prints(&["lib.rs:1", "add --sanitize"]);
    let ran = run(&package, "test src/bin/a.rs --sanitize").prints(&["a.rs:1", "mylib::number()"]);
    assert!(!ran.stdout.contains("add --sanitize"), "{ran}");
}

#[test]
fn only_a_case_outside_the_folder_of_another_binary_is_left_out_with_a_warning() {
    let package = contest();
    package.pair("tests/b/1", "", "8");
    let ran = run(&package, "test src/bin/a.rs").exits(0).prints(&["1/1"]);
    assert_eq!(ran.stderr, "");
    package.pair("tests/b2", "", "8").pair("tests/z/1", "", "9");
    run(&package, "test src/bin/a.rs").exits(0).complains(&[
        "left out 2 cases",
        "tests/b2",
        "tests/z/1",
    ]);
}

#[test]
fn a_new_rust_solution_joins_the_projects_package() {
    let project = contest();
    project.config("");
    run(&project, "new a --language rust")
        .exits(0)
        .prints(&["Cargo.toml"]);
    run(&project, "new other --language python").exits(0);
    let listed =
        "'../mylib'\n\n[[bin]]\nname = \"a-solution\"\npath = \"problems/a/solution.rs\"\n";
    assert!(project.read("Cargo.toml").ends_with(listed));
    project.write(
        "problems/a/solution.rs",
        "fn main() { print!(\"{}\", mylib::number() - 4) }",
    );
    run(&project, "run a").exits(0);
}
