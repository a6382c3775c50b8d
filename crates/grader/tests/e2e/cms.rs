//! CMS tasks: their layouts, their scores, their programs and what is not checked.

use crate::support::Project;

const STREAMS: &str = "time_limit: 10\nmemory_limit: 256\ninfile: ''\noutfile: ''\n";

/// The checker takes the output for the outcome, and `echo` prints the input.
fn task_with_outcomes(outcomes: &[&str]) -> Project {
    let project = Project::none();
    for (number, outcome) in outcomes.iter().enumerate() {
        project.write(format!("t/input/input{number}.txt"), outcome);
        project.write(format!("t/output/output{number}.txt"), "1");
    }
    project
        .script("t/check/checker", r#"cat "$3""#)
        .script("echo", "cat");
    project
}

#[test]
fn each_score_type_gives_the_score_that_cms_gives() {
    let project = task_with_outcomes(&["1", "0.5", "0.5", "0.25"]);
    let stated = |kind, parameters| {
        format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {parameters}")
    };
    for (keys, score) in [
        (String::new(), "56"),
        ("total_value: 10\nscore_precision: 2".to_owned(), "5.62"),
        (stated("Sum", "4"), "9"),
        (stated("GroupMin", "[[20, 1], [80, 3]]"), "40"),
        (stated("GroupMul", "[[20, 1], [80, 3]]"), "25"),
        (
            stated("GroupMin", "[[10, '000'], [30, '00[01]|002'], [60, '0']]"),
            "40",
        ),
        (
            stated("GroupMin", "[{max_score: 40, testcases: ['000', '002']}]"),
            "20",
        ),
        (
            stated("GroupThreshold", "[[20, 2, 0.5], [80, 2, 0.5]]"),
            "80",
        ),
        (stated("GroupMin", "[[5, 2], [5, 1]]"), "5"),
        (
            stated("GroupMin", "[[5, 2], [5, 1]]\nscore_mode: max_subtask"),
            "4",
        ),
    ] {
        project.write("t/task.yaml", format!("{STREAMS}{keys}"));
        let ran = project.run("test echo --data t --json -").exits(1);
        assert_eq!(ran.scores(), [format!("echo WA {score}")], "{keys}");
    }
}

const GEN: &str = "#ST: 0\n#STNAME: samples\n#COPY: statement/1.txt\n#ST: 40\n#STNAME: small\n2 # two\n#ST: 60\n#STDEP: *\n30\n";

#[test]
fn missing_tests_are_generated_and_the_solutions_are_verified() {
    let project = Project::none();
    let small =
        "n = int(open('input.txt').read())\nprint(n, n % 10, file=open('output.txt', 'w'))\n";
    project.files(&[
        ("c/contest.yaml", "problemi: [t]"),
        ("c/t.yaml", "nome_breve: t\nnome: Twice\ntimeout: 10\nmemlimit: 256\ntoken_initial: 0"),
        ("c/t/gen/GEN", GEN),
        ("c/t/statement/1.txt", "1\n"),
        ("c/t/gen/generatore.py", "import sys\nprint(sys.argv[1])"),
        ("c/t/gen/bounds.py", "MAX = [0, 1, 9, 99]"),
        ("c/t/gen/valida.py", "import sys\nfrom bounds import MAX\nassert int(open(sys.argv[1]).read()) <= MAX[int(sys.argv[2])]"),
        ("c/t/sol/soluzione.py", &small.replace(" % 10", "")),
        ("c/t/sol/small.py", &format!("# @check-accepted: s*l*\n# @check-wrong-answer: subtask3\n{small}")),
        ("c/t/sol/lines.py", &small.replace("n % 10", "n, sep='\\n'")),
    ]);
    let ran = project.run("verify c --json -").exits(0);
    assert_eq!(
        ran.scores(),
        ["lines.py WA 0", "small.py WA 40", "soluzione.py AC 100"]
    );
    assert!(!project.path("c/t/input").exists() && !project.path("c/t/output").exists());

    project.write(
        "c/t/sol/small.py",
        format!("# @check-accepted: subtask3\n{small}"),
    );
    project.write("c/t/gen/GEN", GEN.replace("2 # two", "10"));
    project
        .run("verify c")
        .exits(1)
        .prints(&["expected AC on subtask3, got WA"])
        .complains(&["invalid input"]);
    project.write("c/contest.yaml", "tasks: [t, lost]");
    project
        .run("verify c")
        .exits(2)
        .complains(&["lists `lost`, and there is no such task"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs FIFOs")]
fn a_stub_is_built_with_the_solution_and_gets_the_fifos() {
    let project = Project::none();
    project.files(&[
        ("t/task.yaml", "name: twice\ntime_limit: 10\nmemory_limit: 256\nnum_processes: 2"),
        ("t/input/input0.txt", "3\n"),
        ("t/sol/twice.h", "int twice(int);\n"),
        ("t/sol/stub.c", "#include <stdio.h>\n#include \"twice.h\"\nint main(int c, char **v) { int n; if (c != 4 || fscanf(fopen(v[1], \"r\"), \"%d\", &n) != 1) return 1; fprintf(fopen(v[2], \"w\"), \"%d\\n\", twice(n)); }\n"),
        ("a.c", "#include \"twice.h\"\n#ifdef EVAL\nint twice(int n) { return 2 * n; }\n#endif\n"),
    ]);
    project.script(
        "t/check/manager",
        r#"cat >"$2"; head -n 1 "$1" >"$4"; [ "$(head -n 1 "$3")" = 12 ] && echo 1 || echo 0"#,
    );
    assert_eq!(
        project.run("test a.c --data t --json -").exits(0).scores(),
        ["a.c AC 100"]
    );
    project
        .script("whole", "cat")
        .run("test whole --data t")
        .exits(2)
        .complains(&["cannot be built with the driver"]);
}

#[test]
fn an_output_only_task_takes_the_names_of_cms() {
    let project = task_with_outcomes(&["1", "1", "1", "1"]);
    project.write("t/task.yaml", "output_only: True");
    project.files(&[
        ("o/output_000.txt", "1"),
        ("o/output1.txt", "1"),
        ("o/input_002.out", "0.4"),
        ("o/input_003.txt", "1"),
    ]);
    assert_eq!(
        project.run("test o --data t --json -").exits(1).scores(),
        ["o WA 60"]
    );
}

#[test]
fn what_could_change_a_verdict_is_not_ignored() {
    let project = task_with_outcomes(&["1"]);
    for (keys, phrase) in [
        ("time_limt: 1", "did you mean `time_limit`?"),
        ("score_type: GroupMul", "CMS needs all of"),
        (
            "n_input: 1\nscore_type: Mine\nscore_type_parameters: 1",
            "a score type of its own",
        ),
        ("output_only_testcases: '0'", "both a program and outputs"),
        ("n_input: 2", "this test is missing"),
        (
            "n_input: 1\nscore_type: GroupMin\nscore_type_parameters: [[100, '5.*']]",
            "points, but no tests",
        ),
    ] {
        project.write("t/task.yaml", format!("{STREAMS}{keys}"));
        let ran = project.run("test echo --data t").exits(2);
        assert!(
            format!("{}{}", ran.stdout, ran.stderr).contains(phrase),
            "{keys}"
        );
    }
}
