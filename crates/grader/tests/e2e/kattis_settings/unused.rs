//! What a package has and the grader does not use is named.

use super::{Files, NEW, TEST, VERIFY, changes, package};

#[test]
fn a_setting_that_is_not_read_where_it_stands_never_passes() {
    let group = "data/secret/a/testdata.yaml";
    changes(
        TEST,
        &[],
        &[
            (
                "problem.yaml",
                "output_validator_flags: float_tolerance 1",
                2,
                "`output_validator_flags` is not a key",
            ),
            (
                "problem.yaml",
                "time_limit: 1",
                2,
                "`time_limit` is not a key",
            ),
            ("problem.yaml", "tpye: scoring", 2, "did you mean `type`?"),
            (
                "problem.yaml",
                "difficulty: 3",
                0,
                "`difficulty` is not a key",
            ),
            (
                "problem.yaml",
                "limits: {stack: 8}",
                2,
                "`stack` is not a key",
            ),
            (
                "problem.yaml",
                "limits: {time_multipliers: {ac: 3}}",
                2,
                "`ac` is not a key",
            ),
            ("problem.yaml", "limits: {time_limit: 2}", 2, "another file"),
            (
                "problem.yaml",
                "limits: {compilation_memory: 9000}",
                2,
                "not checked",
            ),
            (
                "problem.yaml",
                "grading: {aggregation: min}",
                2,
                "`aggregation` is not a key",
            ),
            ("problem.yaml", "languages: c++", 2, "not a language code"),
            (
                "problem.yaml",
                "type: [pass-fail, scoring]",
                2,
                "cannot be both",
            ),
            (
                "problem.yaml",
                "type: [submit-answer, interactive]",
                2,
                "cannot be submit-answer",
            ),
            ("problem.yml", "validation: custom", 2, "not checked"),
            (
                "domjudge-problem.ini",
                "memlimit = 5",
                2,
                "`memlimit` is not a key",
            ),
            (
                "domjudge-problem.ini",
                "special_compare = float",
                2,
                "not supported",
            ),
            (
                "domjudge-problem.ini",
                "color = red\nballoon = big",
                0,
                "`balloon` is not a key",
            ),
            (
                group,
                "float_tolerance: 1",
                2,
                "`float_tolerance` is not a key",
            ),
            (group, "max_score: 5", 2, "the older kind"),
            (
                group,
                "grader_flags: minimum",
                2,
                "the default grader does not know",
            ),
            (
                group,
                "static_validation_score: 5",
                2,
                "needs a static validator",
            ),
            (
                group,
                "input_validator_flags: {other: x}",
                2,
                "no such validator",
            ),
            (
                group,
                "output_validator_flags: {name: other}",
                2,
                "only output validator",
            ),
            (
                group,
                "output_validator_flags: ''\noutput_validator_args: []",
                2,
                "the old name",
            ),
            (
                "data/secret/a/1.yaml",
                "accept_score: 5",
                2,
                "`accept_score` is not a key",
            ),
            (
                "data/secret/a/testdata.yml",
                "args: [1]",
                2,
                "belongs to no case",
            ),
            ("static_validator/v.sh", "exit 42", 2, "not supported"),
            ("output_validators/v.sh", "exit 43", 2, "validation: custom"),
            (
                "output_validator.sh",
                "exit 43",
                2,
                "does not read this file or folder",
            ),
            (
                "include/python/words",
                "",
                2,
                "not the folder of a language",
            ),
        ],
    );
    changes(
        TEST,
        &[
            ("problem.yaml", &format!("{NEW}type: scoring")),
            ("data/secret/a/test_group.yaml", "max_score: 100"),
            ("output_validator/v.sh", "exit 42"),
        ],
        &[
            ("problem.yaml", NEW, 2, "needs `type: scoring`"),
            (
                "data/test_group.yaml",
                "max_score: 5",
                2,
                "counts only in data/secret",
            ),
            (
                "data/sample/test_group.yaml",
                "require_pass: sample",
                2,
                "counts only in data/secret",
            ),
            (group, "", 2, "also has a test_group.yaml"),
            ("output_validators/w.sh", "exit 43", 2, "both here and in"),
        ],
    );
}

#[test]
fn a_file_that_looks_like_a_case_is_used_or_named() {
    let rows = [
        ("data/secret/a/3.IN", 2),
        ("data/secret/a/input3.txt", 2),
        ("data/secret/a/3.in.gz", 2),
        ("data/secret/a/3.ans", 2),
        ("data/secret/a/3.yaml", 2),
        ("data/3.in", 2),
        ("data/secret/a/3.in.disabled", 0),
        ("data/secret/a/-3.in", 0),
        ("data/secret/a/.3.in", 0),
        ("data/secret/a/3.out", 0),
        ("data/secret/a/1.out", 0),
    ];
    changes(TEST, &[], &rows.map(|(path, code)| (path, "", code, path)));
    changes(
        TEST,
        &[],
        &[
            ("data/hidden/3.in", "", 2, "data/hidden"),
            ("data/fuzz/3.in", "", 0, "data/fuzz"),
            ("data/secret/a/3.files/x", "", 2, "3.files"),
            ("data/secret/b/testdata.yaml", "", 2, "no cases"),
        ],
    );
}

#[test]
fn what_only_describes_a_case_or_a_problem_is_no_fault() {
    let project = package(&[("problem.yaml", "contest: Finals\ntags: [easy]")]);
    for ending in [
        "in",
        "ans",
        "png",
        "desc",
        "hint",
        "in.statement",
        "ans.download",
        "interaction",
    ] {
        project.write(format!("c/k/data/secret/input1.{ending}"), "");
    }
    let ran = project.run(TEST).exits(0);
    assert!(!ran.stderr.contains("input1"), "{}", ran.stderr);
}

#[test]
fn an_entry_point_comes_from_submissions_yaml_or_domjudges_export() {
    let both: Files = &[
        ("submissions/accepted/two/main.sh", "cat"),
        ("submissions/accepted/two/b.sh", "echo 0"),
    ];
    changes(
        VERIFY,
        both,
        &[
            (
                "submissions/submissions.yaml",
                "accepted/two: {entrypoint: b.sh}",
                1,
                "got WA",
            ),
            (
                "submissions.json",
                r#"{"submissions/accepted/two/": {"entry_point": "b.sh"}}"#,
                1,
                "got WA",
            ),
        ],
    );
}

#[test]
fn data_must_have_what_generators_yaml_lists() {
    let file = "generators/generators.yaml";
    let listing = |secret: &str| {
        format!("data:\n  sample: {{data: {{'1': {{in: '9'}}}}}}\n  secret: {secret}")
    };
    let whole = listing("{data: {a: {data: ['': g 1, '': g 2]}}}");
    changes(
        TEST,
        &[(file, &whole)],
        &[
            (
                file,
                &listing("{data: {a: {data: {big: g 1}}}}"),
                2,
                "secret/a/big",
            ),
            (
                file,
                &listing("{data: {a: {data: ['': g 1, '': g 2, '': g 3]}}}"),
                2,
                "secret/a/*",
            ),
            (
                file,
                &listing("{data: {a: {data: {'1': {generate: g, count: 2}}}}}"),
                2,
                "secret/a/1",
            ),
            (
                file,
                &listing("{data: {a: {data: {'1': {in: x, yaml: {args: []}}}}}}"),
                2,
                "secret/a/1.yaml",
            ),
            (
                file,
                &listing("{test_group.yaml: {args: []}}"),
                2,
                "secret/test_group.yaml",
            ),
            (file, &listing("{include: [sample]}"), 2, "secret/1"),
        ],
    );
}

#[test]
fn nobody_gets_a_grade_while_a_part_is_not_checked() {
    let project = package(&[("data/extra/1.in", "1"), ("data/extra/1.ans", "2")]);
    project
        .run(&format!("{TEST} --csv -"))
        .exits(2)
        .prints(&["mine,,,,,JE"]);
    project
        .run(&format!("{TEST} --csv - --allow-unchecked"))
        .exits(0)
        .prints(&["mine,1,2,3,3,AC"]);
}
