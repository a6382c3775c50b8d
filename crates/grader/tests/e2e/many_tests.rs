//! A failure names the test that went wrong, when the input holds several and that is certain.

use crate::support::Project;

/// Four arrays, and the sum of each.
const ARRAYS: &str = "4\n2\n1 2\n3\n7 8 9\n1\n5\n2\n4 4\n";
const SUMS: &str = "3\n24\n5\n8\n";
const SECOND_WRONG: &str = "printf '3\\n25\\n5\\n9\\n'";
const SECOND_ARRAY: &str = "test 2 of 4, at lines 4 to 5 of the input";

fn project(input: &str, answer: &str, solution: &str) -> Project {
    let project = Project::new();
    project
        .case("p/main/1", input, answer)
        .script("problems/p/solution", solution);
    project
}

/// The test that `command` names.
fn named(project: &Project, command: &str) -> Option<String> {
    let ran = project.run(command).exits(1);
    let mut lines = ran.stdout.lines();
    lines.find_map(|line| Some(line.strip_prefix("  in      ")?.to_owned()))
}

#[test]
fn the_test_is_shown_in_fresh_reused_and_merged_results() {
    let project = project(ARRAYS, SUMS, SECOND_WRONG);
    let shown = format!("{SECOND_ARRAY}\n    │ 3\n    │ 7 8 9\n  input");
    project.run("run --cached").exits(1).prints(&[&shown]);
    (project.run("run --cached --html r.html").exits(1)).prints(&[&shown, "from another run"]);
    assert!(project.read("r.html").contains(SECOND_ARRAY));
    project.run("run --shard 1/1 --json shard.json").exits(1);
    project.run("merge shard.json").exits(1).prints(&[&shown]);
}

#[test]
fn a_hidden_suite_shows_no_test() {
    let project = project(ARRAYS, SUMS, SECOND_WRONG);
    project.config("[problems.p.suites.main]\nhidden = true");
    assert_eq!(
        named(&project, "run --shard 1/1 --json shard.json --html r.html"),
        None
    );
    for report in ["shard.json", "r.html"] {
        assert!(!project.read(report).contains("7 8 9"), "{report}");
    }
    assert_eq!(named(&project, "run --show-hidden").unwrap(), SECOND_ARRAY);
}

#[test]
fn a_test_is_named_only_when_it_is_certain() {
    let uncounted = &ARRAYS[2..];
    let pairs = "3\n10 20\n30 40\n50 60\n";
    for (input, answer, solution, expected) in [
        (
            uncounted,
            SUMS,
            SECOND_WRONG,
            Some("test 2 of 4, at lines 3 to 4"),
        ),
        (
            pairs,
            "Case #1: 30\nCase #2: 70\nCase #3: 110\n",
            "printf 'Case #1: 30\\nCase #2: 70\\nCase #3: 0\\n'",
            Some("test 3 of 3, at line 4"),
        ),
        // These may be queries, or an array.
        (pairs, "30\n70\n110\n", "printf '30\\n70\\n0\\n'", None),
        // These may be the two arrays of one test.
        ("2\n1 2\n3\n7 8 9\n", "3\n24\n", "printf '3\\n25\\n'", None),
        // The first test may have printed two lines.
        (ARRAYS, SUMS, "printf '3\\n0\\n24\\n5\\n8\\n'", None),
        (ARRAYS, SUMS, "printf '3\\n25\\n5\\n9\\n'; exit 1", None),
    ] {
        let expected = expected.map(|place| format!("{place} of the input"));
        let project = project(input, answer, solution);
        assert_eq!(named(&project, "run"), expected, "{input:?} {solution}");
    }
}

#[test]
fn another_case_can_show_that_rows_are_not_tests() {
    let project = project(ARRAYS, SUMS, SECOND_WRONG);
    project.case("p/main/2", "3\n1\n6\n2\n1 1\n1\n9\n", "17\n");
    assert_eq!(named(&project, "run"), None);
}

#[test]
fn the_users_format_can_say_that_rows_are_tests() {
    let project = project("3\n10\n30\n50\n", "1\n3\n5\n", "printf '1\\n0\\n5\\n'");
    for (format, expected) in [
        (
            "t:1..9 / (a:1..99)*t",
            Some("test 2 of 3, at line 3 of the input"),
        ),
        ("n:1..9 / (a:1..99)*n", None),
        ("not a format", None),
    ] {
        project.write("problems/p/format.txt", format);
        assert_eq!(named(&project, "run").as_deref(), expected, "{format}");
    }
}
