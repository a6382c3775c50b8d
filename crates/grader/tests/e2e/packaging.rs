//! `grader export`: the package gives the verdicts and the scores that the problem gives.

use std::fs::{self, File};

use serde_json::Value;

use crate::support::host::{self, Bystander};
use crate::support::{Project, system};

const ECHO: &str = "print(input())";
/// Gives half the points for the output `half`.
const TESTLIB_CHECKER: &str = "import sys
output, answer = (open(path).read().split() for path in sys.argv[2:4])
if output == ['half']:
    print('points 0.5', file=sys.stderr)
    sys.exit(7)
sys.exit(output != answer)";

/// The problem `p`, which is solved by printing the input.
fn echoing(config: &str, cases: &[&str]) -> Project {
    let project = Project::new();
    project.config(config).write("problems/p/solution.py", ECHO);
    for id in cases {
        let number = format!("{}\r\n", id.rsplit('/').next().unwrap());
        project.case(&format!("p/{id}"), &number, &number);
    }
    project
}

/// Each solution's file name and score, as `verify` finds them.
fn scores(project: &Project, subject: &str) -> Vec<String> {
    let lines = project
        .report(&format!("verify {subject}"))
        .exits(0)
        .scores();
    let without_verdict = |line: &String| {
        let words = Vec::from_iter(line.split(' '));
        format!("{} {}", words[0], words[2])
    };
    let mut scores = Vec::from_iter(lines.iter().map(without_verdict));
    scores.sort();
    scores
}

/// For each case, by its name: whether `solution` is accepted.
fn accepted(project: &Project, solution: &str, place: &str) -> Vec<(String, bool)> {
    let json = project.report(&format!("test {solution} {place}")).json();
    let cases = json["results"][0]["cases"].as_array().unwrap().iter();
    let pair = |case: &Value| {
        assert_ne!(case["verdict"], "JE", "{case}");
        (
            case["name"].as_str().unwrap().to_owned(),
            case["verdict"] == "AC",
        )
    };
    let mut all = Vec::from_iter(cases.map(pair));
    all.sort();
    all
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn subtasks_give_the_same_scores_in_both_versions() {
    let project = echoing(
        "[problems.p.suites]\nsmall = { points = 30, scoring = 'sum' }\n\
         'big one' = { points = 50, requires = ['small'] }\nlast = { points = 20, hidden = true }",
        &[
            "sample/1",
            "small/2",
            "small/3",
            "small/10",
            "big one/20",
            "big one/inner/21",
            "last/30",
        ],
    );
    let validator = "import sys\nassert sys.argv[2:] != ['big'] and len(sys.argv) < 4";
    project.files(&[
        ("problems/p/checker.py", TESTLIB_CHECKER),
        ("problems/p/validator.py", validator),
        ("problems/p/format.txt", "n:1..99"),
        ("problems/p/statement.md", "# Echo\n\nPrint `n`.\n"),
    ]);
    for (name, output) in [
        ("half", "'half' if n in (2, 30) else n"),
        (
            "inner",
            "0 if n == 21 else n  # @EXPECTED_SUITES@: small=AC, big one/inner=WA",
        ),
        ("small", "0 if n == 3 else n"),
        ("zero", "0"),
    ] {
        let source = format!("n = int(input())\nanswer = {output}\nprint(answer)\n");
        project.write(
            format!("problems/p/solutions/wrong_answer/{name}.py"),
            source,
        );
    }
    let own = scores(&project, "p");
    assert_eq!(own[..3], ["half.py 35", "inner.py 50", "small.py 40"]);

    project.write("problems/p/invalid/large.in", "100\n");
    project.run("export p -o new/p").exits(0);
    assert_eq!(scores(&project, "new/p"), own);
    assert!(project.path("new/p/data/invalid_input").is_dir());
    assert_eq!(project.read("new/p/data/sample/1.in"), "1\n");
    assert_eq!(
        project.read("new/p/statement/problem.en.md"),
        "Print `n`.\n"
    );
    project.run("export p -o p.zip --legacy").exits(0);
    assert_eq!(scores(&project, "p.zip"), own);
    // A package is a problem too.
    project
        .run("export new/p -o again --legacy")
        .exits(2)
        .complains(&["`big one`"]);
    project.run("export p.zip -o again").exits(0);
    let half = "test problems/p/solutions/wrong_answer/half.py --data again";
    assert_eq!(project.report(half).scores(), ["half.py WA 35"]);

    project.write("new/p/data/sample/1.in", "100\n");
    project
        .run("verify new/p --fail-fast")
        .exits(1)
        .complains(&["n is 100"]);
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn every_comparison_accepts_the_same_outputs() {
    let suites = [
        ("exact", "compare = 'exact'"),
        ("lines", "compare = 'lines'"),
        ("near", "tolerance = 1e-6"),
        ("nocase", "ignore_case = true"),
        ("tokens", "compare = 'tokens'"),
        ("unordered", "compare = 'unordered'"),
    ];
    // The solution prints its input, with Python's escapes.
    let outputs = [
        r"0.1 s\303\255\r\n16\r\n",
        r"0.1  s\303\255\n16\n\n",
        r"0.1 s\303\255 16",
        r"16\n\n0.1 s\303\255\n",
        r"0.1 S\303\215\n16\n",
        r"0.100001 s\303\255\n16.0\n",
        r"0.1 s\303\255\n0x10\n",
        r"0.1 s\303\255\n",
    ];
    let project = Project::new();
    let tables = suites.map(|(name, key)| format!("{name} = {{ {key} }}\n"));
    project.config(&format!("[problems.p.suites]\n{}", tables.concat()));
    project.write(
        "a.py",
        "import sys\nsys.stdout.buffer.write(eval(f'b\"{input()}\"'))",
    );
    for (suite, _) in suites {
        for (number, output) in outputs.iter().enumerate() {
            project.case(
                &format!("p/{suite}/{suite}{number}"),
                output,
                "0.1 sí\n16\n",
            );
        }
    }
    project.write("problems/p/solution.py", ECHO);
    let own = accepted(&project, "a.py", "--problem p");
    assert_eq!(own.iter().filter(|(_, is_right)| *is_right).count(), 17);
    project.run("export p -o p").exits(0);
    assert_eq!(accepted(&project, "a.py", "--data p"), own);

    project.config("").run("export p -o p").exits(0);
    assert!(!project.path("p/output_validator").exists());
    assert_eq!(
        accepted(&project, "a.py", "--data p"),
        accepted(&project, "a.py", "--problem p")
    );
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn checkers_of_each_style_and_interactors_keep_their_verdicts() {
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n\
                      open(sys.argv[2], 'w').write(input())";
    let cms = "import sys\nprint({'1': 1, 'half': 0.5}.get(open(sys.argv[3]).read().strip(), 0))";
    let kattis = "import sys\nword = input()\nif word == 'half':\n    \
                  open(sys.argv[3] + 'score.txt', 'w').write('0.5')\nsys.exit(42 + (word == '0'))";
    for (style, checker, interactor) in [
        ("cms", cms, None),
        ("kattis", kattis, None),
        ("testlib", TESTLIB_CHECKER, Some(interactor)),
    ] {
        let config = format!("[problems.p]\nchecker_style = '{style}'\nsuites.s.points = 10");
        let project = echoing(&config, &["s/1"]);
        project.files(&[
            ("problems/p/checker.py", checker),
            (
                "problems/p/solutions/wrong_answer/half.py",
                "input()\nprint('half')",
            ),
            (
                "problems/p/solutions/wrong_answer/zero.py",
                "input()\nprint(0)",
            ),
        ]);
        if let Some(interactor) = interactor {
            project.write("problems/p/interactor.py", interactor);
        }
        project.run("export p -o scored").exits(0);
        assert_eq!(
            scores(&project, "scored"),
            ["half.py 5", "solution.py 10", "zero.py 0"]
        );
        project
            .run("export p -o plain --pass-fail --legacy")
            .exits(0);
        let results = project.report("verify plain").exits(0).results();
        assert_eq!(results[1], "submissions/wrong_answer/half.py WA", "{style}");
    }
}

#[test]
fn what_the_format_cannot_express_is_refused_by_name() {
    for (setting, flags, named) in [
        (
            "suites.a.time_limit = '3s'",
            "",
            "`time_limit` in the suites `a` and `b`",
        ),
        ("suites.b.memory_limit = '1GiB'", "", "`memory_limit`"),
        ("memory_limit = '1500KiB'", "", "no whole number of MiB"),
        ("wall_limit = '9s'", "", "`wall_limit`"),
        ("input_file = 'in.txt'", "", "`input_file`"),
        ("output_file = 'out.txt'", "", "`output_file`"),
        ("suites.a.points = 2.5", "", "whole `points`"),
        ("output_only = true", "", "`output_only`"),
        ("driver = 'main.py'", "", "`driver` in python"),
        ("suites.a.points = 1", " p/a", "only some of its cases"),
    ] {
        let project = echoing(&format!("[problems.p]\n{setting}"), &["a/1", "b/2"]);
        project.write("main.py", "import solution");
        let subject = if flags.is_empty() { " p" } else { flags };
        project
            .run(&format!("export{subject} -o out/p"))
            .exits(2)
            .complains(&[named]);
        assert!(!project.path("out").exists());
    }
}

#[test]
fn a_solution_is_left_out_only_if_it_needs_the_extra_of_its_language() {
    let config = "[problems.p]\ntime_limit = '9s'\nmemory_limit = '64MiB'\nsuites.a.time_limit = '8s'\n\
                  [languages.python]\nextra_memory = '256MiB'";
    let project = echoing(config, &["a/1", "b/2"]);
    let large = "data = b'x' * (100 << 20)\nprint(input())";
    project.write("problems/p/solutions/accepted/large.py", large);
    let ran = project.run("export p -o p --time-limit 7").exits(0);
    ran.complains(&[
        "large.py is left out, since it needs more memory",
        "and 1 solution.",
    ]);
    assert!(project.read("p/problem.yaml").contains("time_limit: 7.0"));
    assert!(project.path("p/submissions/accepted/solution.py").exists());
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn a_driver_in_c_becomes_included_files() {
    let project = Project::new();
    let main =
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { printf(\"%d\\n\", twice(2)); }";
    project.case("p/s/1", "", "4\n").files(&[
        ("problems/p/driver/main.c", main),
        ("problems/p/driver/twice.h", "int twice(int);"),
        (
            "problems/p/solution.c",
            "#include \"twice.h\"\nint twice(int n) { return 2 * n; }",
        ),
        (
            "problems/p/solutions/wrong_answer/main.c",
            "int twice(int n) { return n; }",
        ),
    ]);
    project.run("export p -o p").exits(0);
    let results = project.report("verify p").exits(0).results();
    assert_eq!(
        results,
        [
            "submissions/accepted/solution.c AC",
            "submissions/wrong_answer/main.c WA"
        ]
    );
    assert!(
        project
            .read("p/problem.yaml")
            .contains("languages: [\"c\"]")
    );
}

#[test]
fn only_an_unchanged_export_is_replaced() {
    let project = echoing("", &["s/1"]);
    project
        .case("q/s/1", "1\n", "1\n")
        .write("problems/q/solution.py", ECHO);
    for words in [
        "p -o p.zip",
        "p -o p.zip --legacy",
        "p q -o out --legacy",
        "p q -o out",
    ] {
        project.run(&format!("export {words}")).exits(0);
    }
    assert!(!project.path("out/p/.timelimit").exists());

    project.files(&[("out/q/notes.txt", "mine"), ("notes.zip", "mine")]);
    let before = project.read("out/p/problem.yaml");
    for words in [
        "p q -o out --legacy",
        "p -o notes.zip",
        "p -o out",
        "p -o notes.zip/p",
    ] {
        project.run(&format!("export {words}")).exits(2);
    }
    assert_eq!(project.read("out/p/problem.yaml"), before);
    assert_eq!(
        [project.read("out/q/notes.txt"), project.read("notes.zip")],
        ["mine"; 2]
    );
    project.append("out/p/data/secret/1.in", b"2\n");
    project
        .run("export p -o out/p")
        .exits(2)
        .complains(&["not an unchanged earlier export"]);
    project
        .run("export p -o testdata/p/more")
        .exits(2)
        .complains(&["among the files of a problem"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sparse files")]
fn a_signal_leaves_nothing_half_written() {
    let project = echoing("[defaults]\nraw = true", &["s/1"]);
    // It is sparse, and is hashed before it is copied, so it never takes room.
    let huge = File::create(project.path("testdata/p/s/1.in")).unwrap();
    huge.set_len(1 << 40).unwrap();
    fs::create_dir(project.path("out")).unwrap();
    let entries = || fs::read_dir(project.path("out")).unwrap().count();
    let mut grader = Bystander(project.command("export p -o out/p").spawn().unwrap());
    host::eventually("it starts to write", || entries() > 0);
    system::signal(&grader.0, "TERM");
    assert_eq!(grader.0.wait().unwrap().code(), Some(143));
    assert_eq!(entries(), 0);
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn a_checker_for_cms_in_the_wrong_style_accepts_nothing_wrong_there_either() {
    let project = echoing("", &["all/1"]);
    let checker = "import sys\nprint(int(open(sys.argv[3]).read() == open(sys.argv[1]).read()))";
    project.files(&[("problems/p/checker.py", checker), ("two.py", "print(2)")]);
    project.run("export p -o out").exits(0);
    let ran = project.run("test two.py --data out").exits(2);
    ran.complains(&["written for CMS"]);
}

#[test]
#[cfg_attr(windows, ignore = "a package's scripts need a POSIX shell")]
fn a_cms_task_loses_its_rounding_and_its_macro_with_a_note() {
    if !host::has("gcc") {
        return;
    }
    let project = Project::none();
    let solution =
        "#include <stdio.h>\nint main(void) {\n#ifdef EVAL\nputchar(getchar());\n#endif\n}";
    project.files(&[
        (
            "t/task.yaml",
            "name: t\ntime_limit: 5\nmemory_limit: 256\nn_input: 3\ninfile: ''\noutfile: ''",
        ),
        ("t/sol/solution.c", solution),
        (
            "t/sol/one.c",
            "#include <stdio.h>\nint main(void) { puts(\"1\"); }",
        ),
        ("t/att/template.c", ""),
    ]);
    for test in 0..3 {
        project.write(format!("t/input/input{test}.txt"), format!("{test}\n"));
        project.write(format!("t/output/output{test}.txt"), format!("{test}\n"));
    }
    let printed = project.run("export t --legacy -o out").exits(0).to_string();
    assert!(
        printed.contains("`EVAL`") && printed.contains("`score_precision`"),
        "{printed}"
    );
    assert!(project.path("out/attachments/template.c").exists());
    project.run("verify out").exits(0);
}
