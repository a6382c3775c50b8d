//! The settings of a package's own validators and submissions.

use super::{Files, NEW, RIGHT, VERIFY, changes, package};
use crate::support::{Ran, host};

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
            ("answer_validators/w.viva", "", 2, "VIVA"),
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
            (
                "input_validator/v.sh",
                "exit 43",
                2,
                "does not read this file or folder",
            ),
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
#[cfg_attr(
    windows,
    ignore = "needs a shell that names folders as the system does"
)]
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
#[cfg_attr(windows, ignore = "needs symbolic links")]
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

#[test]
fn a_score_under_a_pattern_holds_for_each_group_that_it_matches() {
    let file = "submissions/submissions.yaml";
    changes(
        VERIFY,
        &[
            ("problem.yaml", "type: scoring"),
            ("data/secret/b/1.in", "3\n"),
            ("data/secret/b/1.ans", "3\n"),
            ("data/secret/b/testdata.yaml", "accept_score: 2"),
            (file, "accepted/*: {'secret/{a,b}': {score: 2}}"),
        ],
        &[(
            "data/secret/b/testdata.yaml",
            "accept_score: 3",
            1,
            "expected 2 points on secret/b, got 3",
        )],
    );
}
