//! The reports for CI, and `--min-score`.

use std::fs;

use crate::support::{Project, Ran, class, formats, sums};

const BO: &str = "test s/bo/main.sh --problem p";

#[test]
fn several_reports_are_written_in_one_failing_run() {
    let project = class::project();
    project
        .run(&format!(
            "{BO} --junit j.xml --markdown m.md --json r.json --color always"
        ))
        .exits(1);
    assert_eq!(
        formats::junit(&project.read("j.xml")),
        [
            "p/large/a: ok",
            "p/large/b: failure",
            "p/large/c: ok",
            "p/sample/0: ok",
            "p/small/1: ok",
            "p/small/2: ok"
        ]
    );
    for file in ["j.xml", "m.md"] {
        let text = project.read(file);
        assert!(
            text.contains("got 1 │ 7 778 7") && !text.contains('\x1b'),
            "{text}"
        );
    }
    let markdown = project.read("m.md");
    assert!(markdown.starts_with("### FAILED: 5/6 cases accepted (1 WA), 80/100 points\n"));
    assert!(
        markdown.contains("| `p` | `large` | **WA** | 2/3 |"),
        "{markdown}"
    );
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_grading() {
    let project = class::project();
    project.write("old.json", "old");
    for flag in ["junit", "markdown", "html", "csv", "gradescope"] {
        let ran = project
            .run(&format!("{BO} --{flag} no/such --json old.json"))
            .exits(2)
            .complains(&["cannot write the report", "no/such"]);
        assert_eq!(ran.stdout, "");
    }
    for (flags, words) in [
        ("--feedback old.json/pages", "cannot write the report"),
        ("--feedback testdata/pages", "the project's data"),
        (
            "--csv - --json -",
            "`--csv` and `--json` go to the same place",
        ),
        ("--html old.json --json ./old.json", "go to the same place"),
    ] {
        assert_eq!(
            project
                .run(&format!("{BO} {flags}"))
                .exits(2)
                .complains(&[words])
                .stdout,
            ""
        );
    }
    assert_eq!(project.read("old.json"), "old");
}

#[test]
fn junit_is_red_whenever_the_gate_is() {
    let project = class::project();
    let tests = |words: &str, code: i32| {
        formats::junit(
            &project
                .run(&format!("{words} --junit -"))
                .exits(code)
                .stdout,
        )
    };
    assert_eq!(tests("run nothing", 2), ["error: error", "gate: error"]);
    assert_eq!(
        tests("run --min-score 101", 1).last().unwrap(),
        "gate: failure"
    );
    assert_eq!(
        tests("test s/zoe.txt --problem p", 1)[..2],
        ["p: build: failure", "p/large/a: skipped"]
    );
    assert_eq!(tests(class::ALL, 1).len(), 25);

    project
        .write("problems/p/solutions/wrong_answer/w.sh", "echo")
        .write("problems/p/solutions/accepted/a.sh", "echo");
    let verified = tests("verify", 1);
    for (name, outcome) in [("wrong_answer/w.sh", "ok"), ("accepted/a.sh", "failure")] {
        assert!(
            verified.contains(&format!("p by problems/p/solutions/{name}: {outcome}")),
            "{verified:?}"
        );
    }
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let project = class::project();
    project
        .write("../summary", "earlier\n")
        .write("testdata/p/small/lost.in", "");
    let on_github = |words: &str| {
        let mut command = project.command(words);
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", &project.outside);
        Ran::of(command.env("GITHUB_STEP_SUMMARY", project.outside.join("summary")))
    };
    let annotation = "::error file=project/s/bo/main.sh,title=WA p/large/b%3A wrong answer::line 1, token 2: expected 777, got 778\n";
    on_github(BO).exits(2).prints(&[
        annotation,
        "\n::error file=project/testdata/p/small/lost.in,title=grader error::",
    ]);
    assert!(
        project
            .read("../summary")
            .starts_with("earlier\n\n### ERROR")
    );
    assert_eq!(
        on_github(&format!("{BO} --json -"))
            .complains(&[annotation])
            .json()["passed"],
        false
    );
    assert!(!project.run(BO).stdout.contains("::error"));

    (0..15).for_each(|number| _ = project.case(&format!("p/more/{number}"), "777", "777"));
    assert_eq!(on_github(BO).stdout.matches("\n::error").count(), 10);
}

#[test]
fn real_reports_fit_the_schema() {
    let project = class::project();
    for words in [
        class::ALL,
        "run --min-score 1",
        "run nothing",
        "run --shard 1/2",
        "run --runner portable --fail-fast",
    ] {
        formats::assert_fits_schema(&project.report(words).json());
    }
    let tools = sums::project();
    tools
        .case("p/s/1", "1\n30\n", "30\n")
        .case("p/s/invalid", "0\n\n", "0\n")
        .write("problems/p/solutions/wrong_answer/w.sh", sums::WRONG);
    let mut verified = tools.report("verify").exits(1).json();
    assert!(verified["timings"].is_array());
    formats::assert_fits_schema(&verified);
    verified["results"][0]["cases"][0]["verdict"] = "OK".into();
    assert!(formats::fits_schema(&verified).is_err());
}

#[test]
fn min_score_gates_on_points_and_on_suites_that_have_none() {
    let project = class::project();
    project
        .run(&format!("{BO} --min-score 80"))
        .exits(0)
        .prints(&["PASSED", "80/100 points (80 needed)"]);
    project.run(&format!("{BO} --min-score 80.5")).exits(1);
    project
        .run("test s/zoe.txt --problem p --min-score 0")
        .exits(1);
    project
        .run("test s/ana s/bo --problem p --min-score 80")
        .exits(0);
    project
        .run("test s/ana s/bo --problem p --min-score 90")
        .exits(1)
        .prints(&["1 below 90 points"]);
    project
        .run(&format!("{BO} --min-score 80 --fail-fast"))
        .exits(2);
    project.run(&format!("{BO} --min-score nan")).exits(2);

    project.case("p/sample/1", "777\n", "777\n");
    project.run(&format!("{BO} --min-score 10")).exits(1);
    fs::remove_file(project.path("testdata/p/sample/1.out")).unwrap();
    project.run(&format!("{BO} --min-score 10")).exits(2);

    let pointless = Project::echoing();
    pointless.case("p/s/1", "1", "1");
    pointless
        .run("--min-score 0")
        .exits(2)
        .complains(&["needs points"]);
}
