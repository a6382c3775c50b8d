//! Kattis packages.

use crate::support::{Project, host, system};

const NEW: &str = "problem_format_version: 2025-09\n";

/// The package `k`, with a time limit, and with cases whose answer is their input.
fn package(metadata: &str, cases: &[(&str, &str)], files: &[(&str, &str)]) -> Project {
    let project = Project::of_scripts(&[
        ("k/problem.yaml", metadata),
        ("k/.timelimit", "5"),
        ("k/submissions/accepted/right.sh", "cat"),
    ]);
    for (name, text) in cases {
        project
            .write(format!("k/data/{name}.in"), format!("{text}\n"))
            .write(format!("k/data/{name}.ans"), format!("{text}\n"));
    }
    for (path, content) in files {
        project.write(format!("k/{path}"), content);
    }
    project
}

const ONE: &[(&str, &str)] = &[("secret/1", "1")];

#[test]
fn the_default_validator_has_all_its_flags() {
    let rows = [
        ("", "Yes 1\n", " yES\n1", "AC"),
        ("", "É\n", "é\n", "WA"),
        ("", "1.0\n", "1\n", "WA"),
        ("case_sensitive", "Yes\n", "yes\n", "WA"),
        ("space_change_sensitive", "a b\n", "A b\n", "AC"),
        ("space_change_sensitive", "a b\n", "a b\r\n", "WA"),
        ("space_change_sensitive", "a b\n", "a b", "WA"),
        ("float_absolute_tolerance 0.5", "100\n", "100.4\n", "AC"),
        ("float_absolute_tolerance 0.5", "100\n", "101\n", "WA"),
        ("float_relative_tolerance 0.1", "100\n", "0x6.8p4\n", "AC"),
        ("float_relative_tolerance 0.1", "0\n", "0.01\n", "WA"),
        ("float_tolerance 0.1", "0 100 inf\n", "0.01 109 INF\n", "AC"),
        ("float_tolerance 0.1", "1\n", "nan\n", "WA"),
    ];
    let project = package("", &[], &[]);
    for (number, (flags, answer, output, _)) in rows.iter().enumerate() {
        let folder = format!("k/data/secret/{number:02}");
        project
            .write(
                format!("{folder}/testdata.yaml"),
                format!("output_validator_flags: {flags}"),
            )
            .write(format!("{folder}/1.in"), output)
            .write(format!("{folder}/1.ans"), answer);
    }
    let ran = project.report("test k/submissions/accepted/right.sh");
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(ran.case(index)["verdict"], row.3, "{row:?}");
    }
    package("validator_flags: float_tolerence 1", ONE, &[])
        .run("verify k")
        .exits(2)
        .complains(&["has no flag `float_tolerence`"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn cases_come_in_lexicographic_order_and_may_be_links() {
    let project = package(
        "limits: {memory: 99, output: 3}",
        &[("secret/10", "a"), ("secret/2", "b"), ("sample/9", "c")],
        &[("data/secret/-off.in", "")],
    );
    for ending in ["in", "ans"] {
        system::symlink(
            format!("../sample/9.{ending}"),
            project.path(format!("k/data/secret/1.{ending}")),
        )
        .unwrap();
    }
    let ran = project
        .write("mine.sh", "cat")
        .report("test mine.sh --data k")
        .exits(0);
    assert_eq!(
        ran.verdicts(),
        [
            "k/sample/9 AC",
            "k/secret/1 AC",
            "k/secret/10 AC",
            "k/secret/2 AC"
        ]
    );
    let limits = &ran.json()["results"][0]["suites"][0]["limits"];
    assert_eq!(
        [
            &limits["cpu_ms"],
            &limits["memory_kib"],
            &limits["output_kib"]
        ],
        [5000, 99 << 10, 3 << 10]
    );
}

#[test]
fn the_time_limit_comes_from_any_of_its_four_places() {
    for (file, content, millis) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_limit: 2.5}",
            2500,
        ),
        (".timelimit", "1.5\r\n", 1500),
        ("domjudge-problem.ini", "name = k\ntimelimit='3'", 3000),
        (
            "problem.yaml",
            "problem_format_version: 2025-09\nlimits: {time_resolution: 7}",
            7000,
        ),
    ] {
        let project = package("", ONE, &[]);
        std::fs::remove_file(project.path("k/.timelimit")).unwrap();
        project
            .write(format!("k/{file}"), content)
            .write("mine.sh", "cat");
        for words in ["verify k", "test mine.sh --data k"] {
            assert_eq!(
                project.report(words).exits(0).json()["results"][0]["suites"][0]["limits"]["cpu_ms"],
                millis,
                "{file}"
            );
        }
    }
}

#[test]
fn a_validator_may_have_scripts_flags_and_company() {
    let project = package(
        "validation: custom\nvalidator_flags: 7",
        ONE,
        &[
            (
                "data/secret/testdata.yaml",
                "output_validator_flags: 8\ninput_validator_flags: most=1",
            ),
            (
                "output_validators/built/build",
                "#!/bin/sh\ncp draft run\nchmod +x run",
            ),
            (
                "output_validators/built/draft",
                "#!/bin/sh\nread n; test $n = 1 -o $n = $4 -o $n = $5 && exit 42; exit 43",
            ),
            (
                "output_validators/second.sh",
                "read n; test $n != 8 && exit 42; exit 43",
            ),
            ("input_validators/check.sh", "test $1 = most=1 && exit 42"),
            ("submissions/accepted/seven.sh", "echo 7"),
            ("submissions/wrong_answer/eight.sh", "echo 8"),
            ("submissions/wrong_answer/nine.sh", "echo 9"),
        ],
    );
    assert_eq!(
        project.report("verify k").exits(0).scores(),
        [
            "right.sh AC 0",
            "seven.sh AC 0",
            "eight.sh WA 0",
            "nine.sh WA 0"
        ]
    );
    project
        .write("k/input_validators/check.sh", "exit 0")
        .run("verify k")
        .exits(1)
        .complains(&["invalid input"]);
    package("validation: custom", ONE, &[])
        .run("verify k")
        .exits(2)
        .complains(&["calls for an output validator"]);
}

#[test]
fn interactive_and_multi_pass_problems() {
    let talks = "cat \"$1\"; read reply; test \"$reply\" = \"$(cat \"$1\")\" || exit 43;";
    let checks = "test \"$(cat)\" = \"$(cat \"$1\")\" || exit 43;";
    // It counts down to 1, and keeps a note of each pass.
    let again = "echo >> \"$3\"passes; n=$(cat \"$1\"); test $n = 1 || echo $((n - 1)) > \"$3\"nextpass.in; wc -l < \"$3\"passes > \"$3\"judgemessage.txt;";
    for (kind, validator, passes) in [
        ("interactive", talks.to_owned(), ""),
        ("multi-pass", [checks, again].concat(), "3"),
        ("[interactive, multi-pass]", [talks, again].concat(), "3"),
    ] {
        let project = package(
            &format!("{NEW}type: {kind}\nlimits: {{validation_passes: 3}}"),
            &[("secret/1", "3")],
            &[
                ("output_validator/check.sh", &format!("{validator} exit 42")),
                ("submissions/accepted/right.sh", "head -n 1"),
                (
                    "submissions/submissions.yaml",
                    &format!("accepted: {{message: '{passes}'}}").replace("message: ''", ""),
                ),
                (
                    "submissions/wrong_answer/late.sh",
                    if passes.is_empty() {
                        "echo 0"
                    } else {
                        "echo 3"
                    },
                ),
            ],
        );
        let ran = project.report("verify k").exits(0);
        assert_eq!(ran.scores(), ["right.sh AC 0", "late.sh WA 0"], "{kind}");
        if !passes.is_empty() {
            ran.prints(&["in pass 2"]);
            project
                .write("k/data/secret/1.in", "4\n")
                .run("verify k")
                .exits(2)
                .complains(&["more than 3 passes"]);
        }
    }
}

const GROUPS: &[(&str, &str)] = &[
    ("sample/1", "9"),
    ("secret/a/1", "1"),
    ("secret/a/2", "2"),
    ("secret/b/1", "3"),
    ("secret/b/2", "4"),
];

#[test]
fn the_old_scoring_with_its_flags_and_graders() {
    let project = package(
        "type: scoring",
        GROUPS,
        &[
            (
                "data/testdata.yaml",
                "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
            ),
            (
                "data/secret/testdata.yaml",
                "grader_flags: first_error accept_if_any_accepted",
            ),
            (
                "data/secret/a/testdata.yaml",
                "on_reject: break\naccept_score: 30\ngrader_flags: min",
            ),
            (
                "data/secret/b/testdata.yaml",
                "accept_score: 70\ngrader_flags: avg",
            ),
            ("submissions/partially_accepted/low.sh", "tr 49 00"),
            ("submissions/partially_accepted/all.sh", "cat"),
            (
                "submissions/run_time_error/worst.sh",
                "read n; test $n != 2 && echo 0",
            ),
        ],
    );
    assert_eq!(
        project.report("verify k").exits(1).scores(),
        [
            "right.sh AC 100",
            "all.sh AC 100 !",
            "low.sh AC 65",
            "worst.sh WA 0"
        ]
    );
    // To its judge this is accepted, but it must not pass a gate.
    project
        .run("test k/submissions/partially_accepted/low.sh")
        .exits(1)
        .prints(&["65/100 points"]);

    project
        .write(
            "k/data/secret/b/testdata.yaml",
            "grading: custom\ngrader_flags: 35",
        )
        .write(
            "k/graders/count.sh",
            "echo AC $(($(grep -c '^AC 1.0$') * $1))",
        );
    assert_eq!(
        project
            .report("test k/submissions/partially_accepted/low.sh")
            .scores(),
        ["low.sh AC 65"]
    );
    project
        .write("k/graders/count.sh", "echo AC 500")
        .run("verify k")
        .exits(2)
        .complains(&["outside its range"]);
    project
        .write("k/graders/count.sh", "echo fine")
        .run("verify k")
        .exits(2)
        .complains(&["not a verdict and a score"]);
}

#[test]
fn the_new_scoring_with_its_requirements() {
    let project = package(
        &format!("{NEW}type: scoring"),
        GROUPS,
        &[
            ("data/secret/a/test_group.yaml", "max_score: 20"),
            (
                "data/secret/b/test_group.yaml",
                "max_score: 80\nscore_aggregation: sum\nrequire_pass: secret/a",
            ),
            (
                "output_validator/check.sh",
                r#"read n; case $n in half) echo 0.5 > "$3"score_multiplier.txt;; five) echo 5 > "$3"score.txt;; $(cat "$2")) ;; *) exit 43;; esac; exit 42"#,
            ),
            (
                "submissions/other/less.sh",
                "sed 's/3/half/; s/4/five/; s/9/five/'",
            ),
            ("submissions/other/locked.sh", "tr 1 0"),
            (
                "submissions/submissions.yaml",
                "other/less.sh: {score: 45, secret/b: {score: [25, 26]}}\nother/locked.sh: {score: 80}",
            ),
        ],
    );
    assert_eq!(
        project.report("verify k").exits(1).scores(),
        ["right.sh AC 100", "less.sh AC 45", "locked.sh WA 0 !"]
    );
    project
        .write("mine.sh", "sed s/1/half/")
        .run("test mine.sh --data k")
        .exits(2)
        .complains(&["can only be passed or failed"]);
}

#[test]
fn submissions_yaml_adds_to_the_folders_rules_or_replaces_them() {
    let expectations = "accepted: {permitted: [AC, WA]}\n'*/{low,high}.sh':\n  sample: {required: [WA]}\n  secret/a/*: {permitted: [AC]}\nmixed/two: {entrypoint: b.sh, permitted: [AC]}";
    let project = package(
        NEW,
        GROUPS,
        &[
            ("submissions/submissions.yaml", expectations),
            ("submissions/accepted/low.sh", "tr 9 0"),
            ("submissions/mixed/high.sh", "tr 92 00"),
            ("submissions/mixed/two/a.sh", "exit 1"),
            ("submissions/mixed/two/b.sh", "cat"),
            ("submissions/brute_force/wrong.sh", "read n; test $n = 9"),
            ("submissions/unlabelled/a.sh", ""),
            ("submissions/accepted/a.out", "\x7fELF"),
        ],
    );
    let ran = project
        .report("verify k")
        .exits(1)
        .complains(&["ignored: it is a compiled program", "unlabelled/a.sh"]);
    assert_eq!(
        ran.scores(),
        [
            "low.sh WA 0",
            "right.sh AC 0",
            "wrong.sh WA 0 !",
            "high.sh WA 0 !",
            "two AC 0"
        ]
    );
}

#[test]
fn a_case_brings_its_arguments_and_files_and_the_package_its_constants() {
    let project = package(
        &format!("{NEW}constants: {{last: 3}}"),
        &[("secret/1", "1 2 3")],
        &[
            ("data/secret/1.yaml", "args: ['1']"),
            ("data/secret/1.files/table", "2"),
            ("data/invalid_input/1.in", "4"),
            ("input_validators/check.sh", "grep -q {{last}} && exit 42"),
            (
                "submissions/accepted/right.sh",
                "echo $1 $(cat table) {{last.value}}",
            ),
        ],
    );
    project.run("verify k").exits(0);
    project
        .write("k/data/invalid_input/1.in", "3")
        .run("verify k")
        .exits(1)
        .complains(&["meant to be invalid"]);
}

#[test]
fn included_files_go_over_every_submission() {
    if !host::has("g++") {
        return;
    }
    let project = package(
        "",
        ONE,
        &[
            (
                "include/cpp/driver.cpp",
                "#include <cstdio>\nint solve();\nint main() { printf(\"%d\", solve()); }",
            ),
            (
                "include/rust/main.rs",
                "mod task;\nfn main() { print!(\"{}\", task::ONE) }",
            ),
            ("submissions/accepted/task.rs", "pub const ONE: u8 = 1;"),
        ],
    );
    project.run("verify k").exits(0).prints(&["2/2 solutions"]);
    project
        .write("mine.cpp", "int solve() { return 1; }")
        .run("test mine.cpp --data k")
        .exits(0);
}

#[test]
fn the_output_limit_does_not_hold_for_a_dialogue() {
    for (kind, verdict) in [("pass-fail", "OLE"), ("interactive", "AC")] {
        let project = package(
            &format!("{NEW}type: {kind}\nlimits: {{output: 1}}"),
            ONE,
            &[("output_validator/check.sh", "cat > /dev/null; exit 42")],
        );
        project.write("long.sh", "head -c 9000000 /dev/zero");
        assert_eq!(
            project.report("test long.sh --data k").case(0)["verdict"],
            verdict
        );
    }
}
