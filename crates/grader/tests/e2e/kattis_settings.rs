//! Each setting of a Kattis package, changed alone, changes the result.

use std::os::unix::fs::symlink;

use crate::support::{Project, Ran, host};

type Files<'a> = &'a [(&'a str, &'a str)];

const NEW: &str = "problem_format_version: 2025-09\n";
const VERIFY: &str = "verify c/k";
const TEST: &str = "test mine.sh --data c/k";
const RIGHT: &str = "submissions/accepted/right.sh";

/// The package `c/k`, whose answers are its inputs. `files` are added to its own.
fn package(files: Files) -> Project {
    let project = Project::of_scripts(&[
        ("mine.sh", "cat"),
        ("c/k/problem.yaml", ""),
        ("c/k/.timelimit", "5"),
        ("c/k/submissions/accepted/right.sh", "cat"),
    ]);
    for (name, text) in [
        ("sample/1", "9\n"),
        ("secret/a/1", "1\n"),
        ("secret/a/2", "2\n"),
    ] {
        for ending in ["in", "ans"] {
            project.write(format!("c/k/data/{name}.{ending}"), text);
        }
    }
    add(&project, files);
    project
}

fn add(project: &Project, files: Files) {
    for (path, content) in files {
        match content.strip_prefix("-> ") {
            Some(target) => {
                let link = project.path(format!("c/k/{path}"));
                std::fs::create_dir_all(link.parent().unwrap()).unwrap();
                symlink(target, link).unwrap();
            }
            None => _ = project.write(format!("c/k/{path}"), content),
        }
    }
}

/// `command` passes on the package with `base`. With each change alone, it gives that exit code and says that.
#[track_caller]
fn changes(command: &str, base: Files, rows: &[(&str, &str, i32, &str)]) {
    package(base).run(command).exits(0);
    for &(path, content, code, words) in rows {
        let project = package(base);
        add(&project, &[(path, content)]);
        let ran = project.run(command);
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(said.contains(words), "{path}: {content}\n{said}");
        ran.exits(code);
    }
}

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
            ("problem.yaml", "type: submit-answer", 2, "not supported"),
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
            ("output_validator.sh", "exit 43", 2, "no place for this"),
            ("include/python/words", "", 2, "not a language's folder"),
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
    project.run(VERIFY).exits(2).complains(&["not built in"]);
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
fn validators_get_their_files_and_arguments() {
    let group = "data/secret/testdata.yaml";
    let base: Files = &[
        ("problem.yaml", NEW),
        (
            "input_validators/one/main.sh",
            "read n; test $# = 0 -a $n -le $(cat most) && exit 42",
        ),
        ("input_validators/one/most", "9"),
        (
            "input_validators/two.sh",
            "test \"$1\" != strict && exit 42",
        ),
        ("input_validators/three.ctd.slow", ""),
        (
            "answer_validators/v.sh",
            "test $# = 1 -a $(cat) -le $(cat \"$1\") && exit 42",
        ),
        ("data/invalid_answer/1.in", "1"),
        ("data/invalid_answer/1.ans", "2"),
    ];
    changes(
        VERIFY,
        base,
        &[
            ("input_validators/one/most", "8", 1, "invalid input"),
            (
                group,
                "input_validator_flags: {name: two, flags: lax}",
                0,
                "PASSED",
            ),
            (
                group,
                "input_validator_flags: {name: two, flags: strict}",
                1,
                "two.sh",
            ),
            (
                group,
                "input_validator_args: {two.sh: [strict]}",
                1,
                "two.sh",
            ),
            (
                group,
                "input_validator_args: [lax]",
                1,
                "input_validators/one",
            ),
            (group, "answer_validator_args: [x]", 1, "invalid answer"),
            ("answer_validators/w.sh", "exit 43", 1, "invalid answer"),
            ("answer_validators/w.ctd", "", 2, "Checktestdata"),
            (
                "data/invalid_answer/1.ans",
                "0",
                1,
                "every answer validator accepts it",
            ),
            (
                "data/invalid_inputs/1.in",
                "0",
                1,
                "every input validator accepts it",
            ),
            ("data/bad/1.in", "0", 1, "every input validator accepts it"),
            ("data/sample/1.out", "8", 1, "meant to be accepted"),
            ("input_validator/v.sh", "exit 43", 2, "no place for this"),
        ],
    );
    changes(
        VERIFY,
        &[],
        &[("data/invalid_input/1.in", "", 2, "missing or cannot run")],
    );
}

#[test]
fn a_samples_answer_must_be_an_output_only_if_it_is_shown() {
    let base: Files = &[
        ("problem.yaml", NEW),
        (
            "output_validator/v.sh",
            "test \"$(cat)\" = $(cat \"$1\") && exit 42; exit 43",
        ),
        ("data/sample/1.ans", "a note"),
    ];
    package(base)
        .run(VERIFY)
        .exits(1)
        .complains(&["does not accept this answer"]);
    for change in [
        ("data/sample/1.out", "9"),
        ("data/sample/1.ans.statement", ""),
        ("problem.yaml", &*format!("{NEW}ans_is_output: false")),
    ] {
        package(&[base, &[change]].concat()).run(VERIFY).exits(0);
    }
}

#[test]
fn a_build_script_may_record_its_folder_and_a_template_is_no_validator() {
    let build =
        "#!/bin/sh\nprintf '#!/bin/sh\\nexec sh \"%s/check\"\\n' \"$PWD\" > run\nchmod +x run";
    changes(
        VERIFY,
        &[
            ("problem.yaml", "validation: custom"),
            ("output_validators/v/build", build),
            ("output_validators/v/check", "exit 42"),
            ("output_validators/v.ctd.template", ""),
        ],
        &[
            ("output_validators/v/check", "exit 43", 1, "got WA"),
            ("output_validators/w.xyz", "", 2, "w.xyz"),
        ],
    );
}

#[test]
fn each_expectation_of_a_submission_is_held_to() {
    let (file, wrong) = (
        "submissions/submissions.yaml",
        "submissions/wrong_answer/w.sh",
    );
    let checker = "test \"$(cat)\" = $(cat \"$2\") && exit 42; echo aloud >&2; (seq 9000; echo too  many) > \"$3\"judgemessage.txt; exit 43";
    changes(
        VERIFY,
        &[
            ("problem.yaml", "type: scoring\nvalidation: custom"),
            ("output_validators/v.sh", checker),
            (wrong, "tr 2 0 # @EXPECTED_SCORE@: 2"),
            (
                file,
                "wrong_answer/w.sh: {message: too many, language: bash}",
            ),
            ("submissions/accepted/b.sh.disabled", "exit 1"),
        ],
        &[
            (
                file,
                "wrong_answer/*: {message: Too many}",
                1,
                "to say `Too many`",
            ),
            (
                file,
                "wrong_answer/*: {message: aloud}",
                1,
                "to say `aloud`",
            ),
            (file, "wrong_answer/*: {score: 1}", 1, "expected 1 points"),
            (
                file,
                "wrong_answer/*: {sample: {required: [WA]}}",
                1,
                "on sample",
            ),
            (
                file,
                "wrong_answer/*: {sample: {permited: [WA]}}",
                2,
                "did you mean `permitted`?",
            ),
            (
                file,
                "wrong_answer/*: {language: cobol}",
                2,
                "[languages.cobol]",
            ),
            (
                file,
                "wrong_answer/v.sh: {score: 1}",
                0,
                "matches no submission",
            ),
            (
                "submissions/submissions.yml",
                "",
                2,
                "must be in submissions.yaml",
            ),
            (
                wrong,
                "tr 2 0 # @EXPECTED_SCORE@: 1",
                1,
                "expected 1 points",
            ),
            (
                wrong,
                "tr 2 0 # @EXPECTED_GRADES@ TLE",
                0,
                "expected TLE on secret/a, got WA",
            ),
            (
                "submissions/mixed/a.sh",
                "cat # @EXPECTED_SCORE@: WRONG-ANSWER",
                1,
                "expected WA",
            ),
            ("submissions/wrong-answer/a.sh", "cat", 1, "expected WA"),
            ("submissions/accepted/b.cr", "", 2, "[languages.crystal]"),
            ("submissions/accepted/b.xyz", "", 2, "b.xyz"),
        ],
    );
    changes(
        VERIFY,
        &[],
        &[(file, "accepted: {message: x}", 2, "cannot be checked")],
    );
}

#[test]
fn python_starts_at_its_main_module_and_may_be_a_variant() {
    if !host::has("python3") {
        return;
    }
    let echo = "print(input())";
    package(&[
        ("submissions/accepted/two/__main__.py", echo),
        ("submissions/accepted/two/main.py", ""),
    ])
    .run(VERIFY)
    .exits(0)
    .prints(&["2/2 solutions"]);
    changes(
        "test mine.py --data c/k",
        &[
            ("problem.yaml", "languages: python3numpy"),
            ("../../mine.py", echo),
        ],
        &[
            ("include/python3numpy/main.py", "print(0)", 1, "WA"),
            (
                "problem.yaml",
                "languages: cppgmp",
                1,
                "must be solved in cppgmp",
            ),
        ],
    );
}

#[test]
fn a_link_stays_in_the_named_contest_and_gives_no_solution_test_data() {
    let contest: Files = &[
        ("../lib/cat.sh", "cat"),
        ("../lib/hidden", "1\n"),
        ("../other/problem.yaml", ""),
        ("../other/.timelimit", "5"),
        ("../other/data/secret/1.in", "1\n"),
        ("../other/data/secret/1.ans", "-> ../../../lib/hidden"),
        ("../other/data/secret/1.desc", ""),
        ("../other/submissions/accepted/a.sh", "cat"),
        ("input_validators/v/main.sh", ". ./common/valid"),
        ("input_validators/v/common", "-> ../../../lib/shared"),
        ("../lib/shared/valid", "exit 42"),
        ("submissions/accepted/linked.sh", "-> ../../../lib/cat.sh"),
        (
            "submissions/accepted/borrowed.sh",
            "-> ../../../other/submissions/accepted/a.sh",
        ),
    ];
    let leak = "would give test data";
    changes(
        "verify c",
        contest,
        &[
            (
                "input_validators/w.sh",
                "-> ../../../mine.sh",
                2,
                "leads out of the package",
            ),
            ("include/default/x", "-> ../../data/secret/a/1.ans", 2, leak),
            (
                "include/default/x",
                "-> ../../../other/data/secret/1.desc",
                2,
                leak,
            ),
            ("include/default/x", "-> ../../../other/data", 2, leak),
            ("include/default/x", "-> ../../../lib/hidden", 2, leak),
            (
                "submissions/accepted/x/y.h",
                "-> ../../../data/sample/1.ans",
                2,
                leak,
            ),
            ("data/secret/a/1.files/x", "-> ../1.ans", 2, leak),
            (
                "data/secret/a/1.files/.x",
                "-> ../../../../../../mine.sh",
                2,
                leak,
            ),
            ("include/default/x.bak", "-> ../../../../mine.sh", 2, leak),
            ("data/secret/a/1.files/x", "-> ../2.in", 2, leak),
            (
                "data/secret/a/1.png",
                &format!("-> ../../../{RIGHT}"),
                2,
                leak,
            ),
        ],
    );
    let project = package(contest);
    project
        .run(VERIFY)
        .exits(2)
        .complains(&["leads out of the package"]);
    std::fs::remove_file(project.path("grader.toml")).unwrap();
    let mut from_inside = project.command("verify");
    Ran::of(from_inside.current_dir(project.path("c")))
        .exits(2)
        .complains(&["leads out of the package"]);
}
