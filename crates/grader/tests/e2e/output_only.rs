//! Output-only problems: which file is taken for which case, and what is refused.

use crate::support::{Project, class, system, zips};

fn project() -> Project {
    let project = Project::new();
    project.config("[problems.p]\noutput_only = true\n[problems.p.suites]\na = { points = 10, scoring = 'sum' }\nb = { points = 90 }");
    project
        .case("p/a/1", "", "one\n")
        .case("p/a/2", "", "two\n")
        .case("p/b/1", "", "three\n");
    project
}

const RIGHT: [(&str, &str); 3] = [
    ("a/1.out", "one\n"),
    ("a/2.out", "two\n"),
    ("b/1.out", "three\n"),
];

fn put(project: &Project, folder: &str, files: &[(&str, &str)]) {
    for (name, content) in files {
        project.write(format!("{folder}/{name}"), content);
    }
}

#[test]
fn each_case_is_graded_by_its_own_file() {
    let project = project();
    project.write("right.zip", zips::zipped(&RIGHT));
    project.write("windows/A/1.OUT", "\u{feff}one\r\n");
    project.write("windows/2.out.txt", b"\xff\xfet\0w\0o\0\r\0\n\0");
    project.write("windows/b/output_1.txt", "three");
    put(
        &project,
        "part",
        &[("a/1.ans", "one"), ("b/1.out", "one"), ("tow.out", "two")],
    );
    let ran = project
        .run("test right.zip windows part --problem p --json -")
        .exits(1);
    assert_eq!(
        ran.scores(),
        ["right.zip AC 100", "windows AC 100", "part WA 5"]
    );
    assert!(ran.case(0)["wall_ms"].is_null() && ran.case(0)["name"] == "1");
    let phrases = [
        "there is no output for this case; name it 2.out",
        "fit no case: tow.out",
    ];
    project
        .run("test part --problem p")
        .exits(1)
        .prints(&phrases);
}

#[test]
fn what_is_unclear_is_refused() {
    let project = project();
    put(&project, "twice", &[("2.out", "two"), ("2.ans", "two")]);
    put(&project, "flat", &[("1.out", "one")]);
    put(&project, "code", &[("main.py", "print('one')")]);
    // A filter must not make a name clear.
    project
        .run("test twice flat code --problem p --case a")
        .exits(2)
        .complains(&[
            "both 2.ans and 2.out could be the output for a/2",
            "1.out could be the output for a/1 or for b/1",
            "no file is named after a case: there is only main.py",
        ]);
    project
        .run("exec twice --problem p")
        .exits(2)
        .complains(&["these are outputs"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn an_untrusted_folder_cannot_link_to_the_answers() {
    let project = project();
    put(&project, "mine", &RIGHT[..2]);
    system::symlink(project.path("testdata/p/b"), project.path("mine/b")).unwrap();
    project.run("test mine --problem p").exits(0);
    let ran = project.run("test mine --problem p --untrusted").exits(2);
    ran.complains(&["b is a link that leads out of the submission"]);
}

#[test]
fn the_problem_s_own_outputs_are_run_cached_and_verified() {
    let project = project();
    put(&project, "problems/p/solution", &RIGHT);
    project.write(
        "problems/p/solutions/wrong_answer/few.zip",
        zips::zipped(&RIGHT[1..]),
    );
    project.run("verify").exits(0).prints(&["few.zip"]);
    project.run("run --cached").exits(0);
    project.write("problems/p/solution/a/2.out", "another");
    let ran = project.report("--cached").exits(1);
    let cached = [0, 1].map(|index| ran.case(index)["cached"] == true);
    assert_eq!(cached, [true, false]);
}

#[test]
fn a_class_sends_outputs() {
    let project = project();
    put(&project, "s/ana", &RIGHT);
    project.write("s/bo/p.zip", zips::zipped(&RIGHT[..2]));
    put(&project, "s/cy", &[("notes.txt", "sorry")]);
    let rows = class::rows(&project, "class s", 2);
    let unclear = "cy|||||100|review|no file is named after a case: there is only notes.txt";
    assert_eq!(
        rows[1..],
        [
            "ana||10|90|100|100|graded|",
            "bo||10|0|10|100|graded|",
            unclear
        ]
    );
}

#[test]
fn a_kattis_problem_may_be_submit_answer() {
    let project = Project::none();
    project.files(&[
        (
            "k/problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
        ),
        ("k/data/sample/1.in", "1"),
        ("k/data/sample/1.ans", "one"),
        ("k/data/secret/2.in", "2"),
        ("k/data/secret/2.ans", "two"),
    ]);
    put(
        &project,
        "k/submissions/accepted/all",
        &[("1.ans", "one"), ("2.ans", "\u{feff}TWO")],
    );
    put(
        &project,
        "k/submissions/wrong_answer/half",
        &[("1.ans", "one")],
    );
    project.run("verify k").exits(0).prints(&["all", "half"]);
    project
        .run("test k/submissions/wrong_answer/half --data k")
        .exits(1)
        .prints(&["name it 2.out"]);
}
