//! The released keys of `grader.toml`. Each is shown to change a result.

use serde_json::json;

use crate::support::system::Slashed;
use crate::support::{Project, Ran};

const CONFIG: &str = r#"
[languages.sh]
extensions = ["sh"]
run = "sh {main}"

[defaults]
time_limit = "3s"
memory_limit = "128MiB"

[problems.compare]
title = "Ways to compare"
solutions = ["echo.sh"]
wall_limit = 30
output_limit = "2MiB"

[problems.compare.suites]
case = { ignore_case = true, points = 10, time_limit = "4000ms" }
exact = { compare = "exact", hidden = true }
lines = { compare = "lines", points = 20, scoring = "sum" }
near = { tolerance = 1e-2, points = 40, requires = ["exact"] }
order = { compare = "unordered", tolerance = "none" }
raw = { compare = "tokens", raw = true }

[problems.checked]
solutions = ["echo.sh"]
checker = "tools/quarter.sh"
checker_points = 8
suites.main = { points = 100, scoring = "all" }

[problems.slow-checker]
solutions = ["echo.sh"]
checker = "tools/slow.sh"
checker_time_limit = "50ms"

[problems.talk]
solutions = ["first-line.sh"]
interactor = "tools/ask.sh"
checker_style = "kattis"

[problems.files]
solutions = ["copy.sh"]
input_file = "task.in"
output_file = "task.out"

[problems.later]
skip = true
"#;

#[test]
fn the_keys_of_problems_and_suites_take_effect() {
    let project = Project::new();
    project.config(CONFIG).files(&[
        ("echo.sh", "cat"),
        ("first-line.sh", "read line; echo $line"),
        ("copy.sh", "cat task.in > task.out"),
        ("tools/quarter.sh", "echo points 2 >&2; exit 7"),
        // It accepts after about a second, which the default limit would allow.
        (
            "tools/slow.sh",
            "i=0; while [ $i -lt 1000000 ]; do i=$((i + 1)); done",
        ),
        (
            "tools/ask.sh",
            "echo 5; read line; [ $line = 5 ] && exit 42",
        ),
    ]);
    let cases = [
        ("checked/main/1", "1\n", "1\n", "WA"),
        ("compare/case/1", "yes\n", "YES\n", "AC"),
        ("compare/exact/1", "secret  1\n", "secret 1\n", "PE"),
        ("compare/lines/1", "1  2\n", "1 2\n", "AC"),
        ("compare/lines/2", "1\n2\n", "1 2\n", "WA"),
        ("compare/near/1", "1.001\n", "1\n", "AC"),
        ("compare/order/1", "2\n1\n", "1\n2\n", "AC"),
        ("compare/raw/1", "\u{feff}1\n", "1\n", "WA"),
        ("files/main/1", "1\n", "1\n", "AC"),
        ("slow-checker/main/1", "1\n", "1\n", "JE"),
        ("talk/main/1", "1\n", "2\n", "AC"),
    ];
    for (id, input, answer, _) in cases {
        project.case(id, input, answer);
    }
    project.case("later/main/1", "1", "2");

    let ran = project.report("run").exits(2);
    assert_eq!(
        ran.verdicts(),
        cases.map(|(id, .., verdict)| format!("{id} {verdict}"))
    );
    let report = ran.json();
    assert_eq!(report["skipped"], json!(["later"]));
    let [checked, compare] = [0, 1].map(|index| &report["results"][index]);
    assert_eq!(
        [&checked["score"], &compare["score"], &compare["max_score"]],
        [25, 20, 70]
    );
    assert_eq!(
        compare["suites"][0]["limits"],
        json!({"cpu_ms": 4000, "wall_ms": 30000, "memory_kib": 128 << 10, "output_kib": 2048})
    );
    assert_eq!(compare["suites"][1]["limits"]["cpu_ms"], 3000);

    project.run("list").exits(0).prints(&["Ways to compare"]);
    assert!(
        !project
            .run("run compare/exact")
            .exits(1)
            .stdout
            .contains("secret")
    );
    project
        .run("run compare/exact --show-hidden")
        .prints(&["secret"]);
}

/// A language whose programs print words from all the places that its keys name.
const LANGUAGE: &str = r#"
[defaults]
include_dirs = ["library"]

[languages.words]
extensions = ["words"]
headers = ["part"]
imports = ["use"]
dialects = ["old", "new"]
compile = ["sh", "-ec", 'echo trying $1; test $1 = new; grep -q fine $2; echo $(cat "$3"/*.part) $OUTSIDE > $0/text',
    "{out}", "{dialect}", "{main}", "{include}", "{sources}", "{deps}", "{cache}"]
run = ["sh", "-c", 'echo $(cat $0 TOP/word) $GREETING "$@"', "{binary}", "{heap_mib}", "{stack_kib}", "{flags}"]
flags = "flag"
sanitize_flags = ["checked"]
env.GREETING = "hello"
time_multiplier = 2.5
extra_memory = "16MiB"
locate = "echo TOP"
reads = ["word"]
needs = ["sh"]
runs_code = false
probe = "fine"
template = "fine, use lent.part"
install = "ask for words"
"#;

#[test]
fn the_keys_of_a_language_take_effect() {
    let project = Project::new();
    let config = LANGUAGE.replace("TOP", &project.outside.join("toolchain").slashed());
    let source = "fine, use lent.part";
    project.config(&config).files(&[
        ("../toolchain/word", "read\n"),
        ("library/lent.part", "lent\n"),
        ("a.words", source),
        ("broken.words", ""),
        ("folder/words.list", ""),
        ("folder/a.words", source),
        ("folder/main.py", ""),
    ]);
    let test = |words: &str, answer: &str| {
        project.case("p/main/1", "", answer);
        let mut command = project.command(&format!("test {words} --problem p --json -"));
        Ran::of(command.env("OUTSIDE", "outside"))
    };
    let printed = "lent read hello 260 266240 flag";
    let report = test("a.words", printed).exits(0).json();
    let limits = &report["results"][0]["suites"][0]["limits"];
    assert_eq!(
        [&limits["cpu_ms"], &limits["memory_kib"]],
        [5000, 272 << 10]
    );
    test("a.words --sanitize", &format!("{printed} checked")).exits(0);
    assert_eq!(test("broken.words", "").results(), ["broken.words CE"]);

    project.run("new q --language words").exits(0);
    assert_eq!(project.read("problems/q/solution.words"), source);

    project.config(&format!("{config}manifest = 'words.list'"));
    test("folder", printed).exits(0);
    project.config(&config.replace("runs_code = false", "runs_code = true"));
    test(
        "a.words --sandbox off",
        &printed.replace("lent", "lent outside"),
    )
    .exits(0);
    project.config(&config.replace(r#"probe = "fine""#, r#"probe = "broken""#));
    assert_eq!(test("broken.words", "").results(), ["broken.words JE"]);
    project.config(&config.replace(r#"needs = ["sh"]"#, r#"needs = ["none-such"]"#));
    test("a.words", "")
        .exits(2)
        .complains(&["none-such", "ask for words"]);
}

#[test]
fn the_built_in_languages_keep_their_names_and_the_placeholder_for_a_class() {
    let project = Project::echoing();
    project.case("p/main/1", "1", "1");
    // A table with one key is an error unless the language exists.
    for name in [
        "c",
        "cpp",
        "rust",
        "cargo",
        "python",
        "pypy",
        "java",
        "go",
        "javascript",
    ] {
        project.config(&format!("[languages.{name}]\nrun = 'start {{class}}'"));
        project.run("list").exits(0);
    }
    project.config("[languages.none-such]\nrun = 'start {class}'");
    project.run("list").exits(2);
}
