//! Partial points, and suites that require other suites.

use serde_json::json;

use crate::support::Project;

/// Each case's input is its share of the points.
fn scored(suites: &str) -> Project {
    let project = Project::echoing();
    project.script(
        "problems/p/checker",
        r#"echo points $(cat "$2") >&2; exit 7"#,
    );
    project.config(&format!("[problems.p.suites]\n{suites}"));
    project
}

fn scores(project: &Project, words: &str) -> serde_json::Value {
    let json = project.report(words).json();
    json["results"][0]["suites"]
        .as_array()
        .unwrap()
        .iter()
        .map(|suite| suite["score"].clone())
        .collect()
}

#[test]
fn partial_points_count_by_the_least_or_by_the_sum() {
    let project = scored("least.points = 40\nsum = { points = 40, scoring = 'sum' }");
    for suite in ["least", "sum"] {
        project
            .case(&format!("p/{suite}/1"), "1", "")
            .case(&format!("p/{suite}/2"), "0.25", "");
    }
    assert_eq!(scores(&project, ""), json!([10, 25]));
    project
        .run("")
        .exits(1)
        .prints(&["10/40", "25/40", "35/80 points"]);
}

#[test]
fn a_suite_earns_nothing_unless_all_that_it_requires_passed() {
    let project = scored(
        "a.points = 1\nb = { points = 2, requires = ['a'] }\nc = { points = 4, requires = ['b'] }",
    );
    project
        .case("p/a/1", "1", "")
        .case("p/b/1", "1", "")
        .case("p/c/1", "1", "");
    assert_eq!(scores(&project, ""), json!([1, 2, 4]));
    assert_eq!(scores(&project, "run p/c"), json!([0]));
    project.case("p/a/1", "0.5", "");
    assert_eq!(scores(&project, ""), json!([0.5, 0, 0]));
    project
        .run("")
        .exits(1)
        .prints(&["p/c earns nothing: it requires a"]);
}

#[test]
fn a_requirement_must_be_another_suite() {
    for (suites, words) in [
        ("large.requires = ['smal']", "did you mean `small`?"),
        (
            "large.requires = ['small']\nsmall.requires = ['large']",
            "back to it",
        ),
    ] {
        let project = scored(suites);
        project
            .case("p/small/1", "1", "")
            .case("p/large/1", "1", "");
        project.run("").exits(2).complains(&["grader.toml:", words]);
    }
}

#[test]
fn a_folder_inside_a_suite_counts_for_its_points_unless_it_has_its_own() {
    let project = Project::echoing();
    project
        .case("p/a/1", "1", "1")
        .case("p/a/big/1", "1", "2")
        .case("p/b/1", "1", "1");
    for (suites, score) in [
        ("a.points = 40\nb.points = 60", 60),
        (
            "a = { points = 40, scoring = 'sum' }\nb = { points = 60, requires = ['a'] }",
            20,
        ),
        ("a.points = 40\n'a/big'.points = 60", 40),
        ("a.points = 40\n'a/big'.points = 0", 40),
    ] {
        let ran = project
            .config(&format!("[problems.p.suites]\n{suites}"))
            .report("")
            .exits(1);
        assert_eq!(ran.json()["results"][0]["score"], score, "{suites}");
    }
}
