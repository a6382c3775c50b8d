//! The settings that change a solution's verdict or score.

use super::{Files, NEW, TEST, VERIFY, changes, package};
use crate::support::host;

#[test]
fn each_rule_for_a_solution_changes_its_verdict() {
    let long = format!("#{}\nsed 's/$/.0/'", "x".repeat(2000));
    let tolerant = "output_validator_args: [float_tolerance, '0']";
    let base: Files = &[
        ("problem.yaml", NEW),
        ("data/test_group.yaml", tolerant),
        ("../../mine.sh", &long),
    ];
    let with = |lines: &str| format!("{NEW}{lines}");
    changes(
        TEST,
        base,
        &[
            (
                "problem.yaml",
                &with("limits: {code: 1}"),
                1,
                "the problem's limit is 1",
            ),
            (
                "problem.yaml",
                &with("languages: [c, rust]"),
                1,
                "must be solved in c or rust",
            ),
            ("problem.yaml", &with("languages: bash"), 0, "PASSED"),
            (
                "problem.yaml",
                &with("validator_flags: space_change_sensitive case_sensitive x"),
                2,
                "no flag `x`",
            ),
            (
                "data/secret/test_group.yaml",
                "output_validator_args: []",
                1,
                "secret/a/1",
            ),
            (
                "data/secret/a/2.yaml",
                "output_validator_args: []",
                1,
                "secret/a/2",
            ),
            (
                "data/secret/a/2.yaml",
                "output_validator_flags: {flags: case_sensitive}",
                1,
                "secret/a/2",
            ),
            ("include/default/mine.sh", "echo 0", 1, "WA"),
            ("include/bash/main.sh", "echo 0", 1, "WA"),
            ("include/bash/solution.sh", "echo 0", 0, "PASSED"),
        ],
    );
    let reads = "read n; echo $n $1 $(cat extra 2>/dev/null)";
    changes(
        TEST,
        &[("../../mine.sh", reads), ("attachments/extra", "0")],
        &[
            ("data/secret/testdata.yaml", "args: ['0']", 1, "secret/a/1"),
            ("data/secret/a/2.yaml", "args: ['0']", 1, "secret/a/2"),
            ("data/secret/a/2.files/extra", "0", 1, "secret/a/2"),
            ("data/secret/a/2.files/extra", "-> ../2.in", 1, "secret/a/2"),
            ("include/default/extra", "0", 1, "sample/1"),
            (
                "include/default/extra",
                "-> ../../attachments/extra",
                1,
                "sample/1",
            ),
        ],
    );
}

#[test]
fn stderr_counts_towards_the_output_limit_in_the_new_format() {
    let limit = "limits: {output: 1}";
    changes(
        TEST,
        &[
            ("problem.yaml", limit),
            ("../../mine.sh", "cat; head -c 1048576 /dev/zero >&2"),
        ],
        &[(
            "problem.yaml",
            &format!("{NEW}{limit}"),
            1,
            "stdout and stderr together",
        )],
    );
}

#[test]
fn a_checktestdata_script_runs_if_its_language_is_defined() {
    let project = package(&[
        ("input_validators/v.ctd", "^[0-9]$"),
        ("data/testdata.yaml", "input_validator_flags: -v"),
    ]);
    project.append(
        "grader.toml",
        b"\n[languages.ctd]\nextensions = ['ctd']\nrun = 'grep -qf {main}'\n",
    );
    project.run(VERIFY).exits(0);
    project
        .write("c/k/input_validators/v.ctd", "^[0-8]$")
        .run(VERIFY)
        .exits(1)
        .complains(&["invalid input"]);
}

#[test]
fn each_limit_of_a_validator_is_used() {
    let custom = "validation: custom\n";
    let checker = "x=$(head -c 20000000 /dev/zero | tr '\\0' a); exit 42";
    changes(
        TEST,
        &[
            ("problem.yaml", custom),
            ("output_validators/v.sh", checker),
        ],
        &[
            (
                "problem.yaml",
                &format!("{custom}limits: {{validation_memory: 4}}"),
                2,
                "the checker failed",
            ),
            (
                "problem.yaml",
                &format!("{custom}limits: {{validation_time: 0.001}}"),
                2,
                "the checker failed",
            ),
        ],
    );
}

#[test]
fn each_key_of_the_scoring_changes_the_score() {
    let (group, new_group) = (
        "data/secret/a/testdata.yaml",
        "data/secret/a/test_group.yaml",
    );
    let (old, new) = ("type: scoring", &*format!("{NEW}type: scoring"));
    // The solution fails the first of the group's two cases.
    for (metadata, file, settings, wanted) in [
        (old, group, "", "WA 1"),
        (old, group, "on_reject: continue", "WA 2"),
        (old, group, "reject_score: 0.5", "WA 1.5"),
        (old, group, "grader_flags: always_accept", "AC 1"),
        (old, group, "on_reject: continue\naccept_score: 6", "WA 7"),
        (old, group, "on_reject: continue\ngrader_flags: min", "WA 1"),
        (
            old,
            group,
            "on_reject: continue\ngrader_flags: avg",
            "WA 1.5",
        ),
        (
            old,
            group,
            "on_reject: continue\nreject_score: 0.5\ngrader_flags: max",
            "WA 2",
        ),
        (
            old,
            group,
            "on_reject: continue\ngrader_flags: accept_if_any_accepted",
            "AC 2",
        ),
        (old, group, "range: 1 2", "JE 0"),
        (
            old,
            "data/testdata.yaml",
            "grader_flags: ignore_sample",
            "WA 0",
        ),
        (new, "data/secret/test_group.yaml", "", "WA 50"),
        (new, "data/secret/test_group.yaml", "max_score: 10", "WA 5"),
        (
            new,
            "data/secret/test_group.yaml",
            "score_aggregation: min",
            "WA 0",
        ),
        (new, new_group, "max_score: 100", "WA 0"),
        (
            new,
            new_group,
            "max_score: 100\nscore_aggregation: sum",
            "WA 50",
        ),
    ] {
        let project = package(&[
            ("problem.yaml", metadata),
            (file, settings),
            ("../../mine.sh", "tr 1 0"),
        ]);
        assert_eq!(
            project.report(TEST).scores(),
            [format!("mine.sh {wanted}")],
            "{settings}"
        );
    }
}

#[test]
fn a_script_imports_the_files_of_its_case() {
    if !host::has("python3") {
        return;
    }
    let mut files = vec![("../../mine.py", "import h\nprint(h.N)")];
    files.extend([
        ("data/sample/1.files/h.py", "N = 9"),
        ("data/secret/a/1.files/h.py", "N = 1"),
        ("data/secret/a/2.files/h.py", "N = 2"),
    ]);
    for included in [("include/README", ""), ("include/python3/h.py", "N = 0")] {
        files.push(included);
        package(&files)
            .run("test mine.py --data c/k --language python")
            .exits(0);
    }
}
