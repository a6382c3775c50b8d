//! `grader init`, `new` and `add`.

use std::fs::File;

use crate::support::{Project, Ran, host, sums};

#[test]
fn a_new_problem_passes_at_once_in_every_language() {
    let project = Project::none();
    project
        .run("new early")
        .exits(2)
        .complains(&["grader init"]);
    project.run("init").exits(0);
    for (language, tool) in [
        ("c", "gcc"),
        ("cpp", "g++"),
        ("rust", "rustc"),
        ("python", "python3"),
        ("java", "javac"),
        ("go", "go"),
        ("javascript", "node"),
    ] {
        if host::has(tool) {
            project
                .run(&format!("new in-{language} --language {language}"))
                .exits(0);
            let ran = project
                .run(&format!(
                    "run in-{language} --time-limit 30 --build-limit 600"
                ))
                .exits(0)
                .prints(&["1/1"]);
            assert_eq!(ran.stderr, "");
        }
    }
}

#[test]
fn nothing_that_is_there_is_overwritten() {
    let project = sums::project();
    let config = project.read("grader.toml");
    project.run("init").exits(0).prints(&["already"]);
    assert_eq!(project.read("grader.toml"), config);
    for (words, why) in [
        ("p", "already"),
        ("P", "already"),
        ("../out", "cannot be a name"),
        ("q --language cobol", "no template"),
    ] {
        project
            .run(&format!("new {words}"))
            .exits(2)
            .complains(&[why]);
    }
    assert!(!project.path("problems/q").exists());
}

#[test]
fn a_language_may_bring_its_own_template() {
    let project = Project::new();
    project.config("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'\ntemplate = 'read a b; echo $((a + b))'");
    project
        .run("new p --language sh")
        .exits(0)
        .prints(&["problems/p/solution.sh"]);
    project.run("").exits(0);
}

#[test]
fn a_problem_changes_its_language_and_loses_no_work() {
    let manifest = "[package]\nname = 'round'\nedition = '2021'\n";
    let project = Project::new();
    project.write("Cargo.toml", manifest);
    let has = |extension| {
        project
            .path(format!("problems/e-sum/solution.{extension}"))
            .exists()
    };
    project.run("new e-sum --language cpp").exits(0);
    project
        .run("new e-sum --language rust")
        .exits(0)
        .prints(&["removed"]);
    assert!(has("rs") && !has("cpp"));
    assert!(project.read("Cargo.toml").contains("e-sum/solution.rs"));
    for words in ["new e-sum", "new e-sum --language rust"] {
        project.run(words).exits(2).complains(&["already"]);
    }

    project.run("new e-sum --language python").exits(0);
    assert!(has("py") && !has("rs"));
    assert_eq!(project.read("Cargo.toml"), manifest);

    project.append("problems/e-sum/solution.py", b"# mine\n");
    project
        .run("new e-sum --language c")
        .exits(0)
        .prints(&["kept"]);
    assert!(has("py") && has("c"));

    for id in ["e", "sum"] {
        project.run(&format!("new {id} --language c")).exits(0);
        assert!(project.path("problems").join(id).exists());
    }
    project.config("problems.sum.solutions = ['problems/sum/solution.c']");
    project
        .run("new sum --language cpp")
        .exits(2)
        .complains(&["`solutions`"]);
}

#[test]
fn a_case_is_added_from_files_or_stdin() {
    let project = sums::project();
    project.files(&[("mine.txt", "2\r\n3 4"), ("answer.txt", "8\n")]);
    project.run("add p mine.txt").exits(0);
    project.run("add p mine.txt answer.txt").exits(0);
    Ran::of(
        project
            .command("add p/typed")
            .stdin(File::open(project.path("mine.txt")).unwrap()),
    )
    .exits(0);
    assert_eq!(project.read("testdata/p/added/mine.in"), "2\n3 4\n");
    assert_eq!(
        project.report("").exits(1).verdicts(),
        ["p/added/mine AC", "p/added/mine-2 WA", "p/typed/1 AC"]
    );
}

#[test]
fn a_case_that_cannot_be_added_leaves_nothing() {
    let project = sums::project();
    project
        .case("p/added/old", "1\n1\n", "1\n")
        .files(&[("good.in", "1\n2\n"), ("bad.in", "2\n2\n")]);
    for (words, why) in [
        ("p bad.in", "bad count"),
        ("p good.in --name old", "already"),
        ("p", "nothing came on stdin"),
        ("q good.in", "`q`"),
        ("p/.. good.in", "cannot be a name"),
    ] {
        project
            .run(&format!("add {words}"))
            .exits(2)
            .complains(&[why]);
    }
    assert_eq!(project.report("").exits(0).verdicts(), ["p/added/old AC"]);
}
