//! A failure names the test that went wrong, when the input holds several and that is certain.

use crate::support::Project;

/// Four arrays, and the sum of each.
const ARRAYS: &str = "4\n2\n1 2\n3\n7 8 9\n1\n5\n2\n4 4\n";
const SUMS: &str = "3\n24\n5\n8\n";
const SECOND_ARRAY: &str = "test 2 of 4, at lines 4 to 5 of the input";
const PAIRS: &str = "3\n10 20\n30 40\n50 60\n";
const TEAMS: &str = "3\n2\n10 20\n3\n11 12 13\n1\n50\n";

/// Sets `s` to the sum of the numbers on the next line.
const SUM: &str = "read a; s=0; for x in $a; do s=$((s + x)); done";

/// A solution that reads a count, and then does `body` that many times.
fn each_test(body: &str) -> String {
    format!("read t; i=0; while [ $i -lt $t ]; do i=$((i + 1)); {body}; done")
}

/// A solution for `ARRAYS` that is wrong on the second one.
fn second_wrong() -> String {
    each_test(&format!("read n; {SUM}; echo $((s + n / 3))"))
}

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

#[track_caller]
fn assert_names(input: &str, answer: &str, solution: &str, place: Option<&str>) {
    let expected = place.map(|place| format!("{place} of the input"));
    let project = project(input, answer, solution);
    assert_eq!(named(&project, "run"), expected, "{input:?} {solution}");
}

#[test]
fn the_test_is_shown_in_fresh_reused_and_merged_results() {
    let project = project(ARRAYS, SUMS, &second_wrong());
    // A result that comes near its time limit is not reused.
    let cached = "run --cached --time-limit 30s";
    let shown = format!("{SECOND_ARRAY}\n    │ 3\n    │ 7 8 9\n  input");
    project.run(cached).exits(1).prints(&[&shown]);
    let reused = project.run(&format!("{cached} --html r.html")).exits(1);
    let reused = reused.prints(&[&shown]);
    // With no sandbox, nothing says which files a script read, so its result is not reused.
    assert_eq!(
        reused.stdout.contains("from another run"),
        cfg!(target_os = "linux")
    );
    assert!(project.read("r.html").contains(SECOND_ARRAY));
    project.run("run --shard 1/1 --json shard.json").exits(1);
    project.run("merge shard.json").exits(1).prints(&[&shown]);
}

#[test]
fn a_hidden_suite_shows_no_test() {
    let project = project(ARRAYS, SUMS, &second_wrong());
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
fn tests_of_the_common_shapes_are_named() {
    let until_the_end = format!("while read n; do {SUM}; echo $((s + n / 3)); done");
    let place = Some("test 2 of 4, at lines 3 to 4");
    assert_names(&ARRAYS[2..], SUMS, &until_the_end, place);

    let place = Some("test 1 of 4, at lines 2 to 3");
    assert_names(ARRAYS, "0\n25\n5\n8\n", &second_wrong(), place);

    let two_lines = each_test(&format!("read n; {SUM}; echo $n; echo $((s + n / 3))"));
    let place = Some("test 2 of 4, at lines 4 to 5");
    assert_names(ARRAYS, "2\n3\n3\n24\n1\n5\n2\n8\n", &two_lines, place);

    let add = "echo $(((a + b) % 100))";
    let (counted, sums) = (each_test(&format!("read a b; {add}")), "30\n70\n110\n");
    let place = Some("test 3 of 3, at line 4");
    assert_names(PAIRS, sums, &counted, place);
    assert_names(PAIRS.trim_end(), sums, &counted, place);

    let until_zeros = format!("while read a b; [ $a != 0 ]; do {add}; done");
    let (input, place) = ("10 20\n50 60\n30 40\n0 0\n", Some("test 2 of 3, at line 2"));
    assert_names(input, "30\n110\n70\n", &until_zeros, place);

    let lengths = each_test("read a; read b; echo $(((${#a} + ${#b}) % 10))");
    let input = "3\naaa\naa\nabacaba\naba\nabc\nabcd\n";
    let place = Some("test 2 of 3, at lines 4 to 5");
    assert_names(input, "5\n10\n7\n", &lengths, place);
}

#[test]
fn an_answer_that_numbers_its_tests_needs_no_further_run() {
    let answer = "Case #1: 30\nCase #2: 70\nCase #3: 110\n";
    let ignores_input = "printf 'Case #1: 30\\nCase #2: 70\\nCase #3: 0\\n'";
    assert_names(PAIRS, answer, ignores_input, Some("test 3 of 3, at line 4"));
}

#[test]
fn a_test_that_fails_through_left_over_state_is_named() {
    let solution = each_test("read n; read a; for x in $a; do s=$((s + x)); done; echo $s");
    let place = Some("test 2 of 4, at lines 4 to 5");
    assert_names(ARRAYS, SUMS, &solution, place);
}

#[test]
fn tests_that_print_differing_numbers_of_lines_are_not_named() {
    // The tests print two lines, none and one, so the second line belongs to the first test.
    let input = "3\n4\n1 7 2 8\n2\n1 2\n3\n5 9 3\n";
    let large = each_test("read n; read a; for x in $a; do [ $x -lt 7 ] || echo $x; done");
    assert_names(input, "7\n6\n9\n", &large, None);
    assert_names(ARRAYS, SUMS, "printf '3\\n0\\n24\\n5\\n8\\n'", None);
}

#[test]
fn the_rows_of_a_single_test_are_not_named() {
    let totals = each_test(&format!("read n; {SUM}; echo $s $i"));
    let ranking = |order| format!("({totals}) | sort {order} | cut -d ' ' -f 2");
    assert_names(TEAMS, "3\n1\n2\n", &ranking("-nr"), None);
    // The ranking of the first teams is the start of this ranking of them all.
    assert_names(TEAMS, "3\n2\n1\n", &ranking("-n"), None);
    assert_names(TEAMS, "1\n3\n2\n", &ranking("-n"), None);

    let running_total = each_test("read a b; s=$((s + a + b)); echo $((s % 200))");
    assert_names(PAIRS, "30\n100\n210\n", &running_total, None);
    let running_maximum = each_test("read a b; [ $b -lt $((m)) ] || m=$b; echo $m");
    assert_names(PAIRS, "20\n40\n61\n", &running_maximum, None);
    assert_names(PAIRS, "NO\nYES\nNO\n", &each_test("echo NO"), None);
}

#[test]
fn a_run_that_does_not_end_well_names_no_test() {
    let solution = second_wrong();
    assert_names(ARRAYS, SUMS, &format!("{solution}; exit 1"), None);
    assert_names(ARRAYS, SUMS, &format!("{solution}; [ $t = 4 ]"), None);
}

#[test]
fn further_runs_leave_the_verdict_and_the_saved_output_alone() {
    let project = project(ARRAYS, SUMS, &format!("{}; [ $t = 4 ]", second_wrong()));
    assert_eq!(project.report("run").verdicts(), ["p/main/1 WA"]);
    let cache = project.path("cache");
    let mut command = project.command("run");
    command.env("GRADER_CACHE", &cache).output().unwrap();
    let entries = walkdir::WalkDir::new(cache.join("outputs")).into_iter();
    let files = entries.flatten().filter(|entry| entry.path().is_file());
    let saved = Vec::from_iter(files.map(|file| project.read(file.path())));
    assert_eq!(saved, ["3\n25\n5\n8\n"]);
}

#[test]
fn further_runs_use_the_input_and_output_files() {
    let solution = format!("exec <in.txt >out.txt; {}", second_wrong());
    let project = project(ARRAYS, SUMS, &solution);
    project.config("[problems.p]\ninput_file = 'in.txt'\noutput_file = 'out.txt'");
    assert_eq!(named(&project, "run").unwrap(), SECOND_ARRAY);
}

#[test]
fn another_case_can_show_that_rows_are_not_tests() {
    let project = project(ARRAYS, SUMS, &second_wrong());
    project.case("p/main/2", "3\n1\n6\n2\n1 1\n1\n9\n", "17\n");
    assert_eq!(named(&project, "run"), None);
}

#[test]
fn the_users_format_can_say_that_rows_are_tests() {
    let left_over = each_test("read a; s=$((s + a / 10)); echo $s");
    let project = project("3\n10\n30\n50\n", "1\n3\n5\n", &left_over);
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
