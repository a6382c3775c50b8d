//! Checkers that follow the testlib or the Kattis convention, and the built-in checker for lines in
//! any order.

use crate::support::{Project, host};

/// Each case's input is a script that the checker runs. Gives `VERDICT share message`.
fn rulings(style: &str, scripts: &[&str]) -> Vec<String> {
    let project = Project::new();
    project
        .script("problems/p/solution", "echo output")
        .script("problems/p/checker", ". \"$1\"");
    project.config(&format!(
        "[problems.p]\nchecker_style = '{style}'\nchecker_points = 10\nchecker_time_limit = 1"
    ));
    for (number, script) in scripts.iter().enumerate() {
        project.case(&format!("p/my tests/a {number}"), script, "answer\r\n");
    }
    let ran = project.report("-j 4");
    assert!(project.is_tidy());
    let ruling = |case: serde_json::Value| {
        format!("{} {} {}", case["verdict"], case["share"], case["message"]).replace('"', "")
    };
    (0..scripts.len())
        .map(|index| ruling(ran.case(index)))
        .collect()
}

fn rules(style: &str, table: &[(&str, &str)]) {
    // Windows has no signals.
    let can_run = |(script, _): &&(&str, &str)| cfg!(unix) || !script.contains("kill -");
    let table = Vec::from_iter(table.iter().filter(can_run));
    let scripts: Vec<&str> = table.iter().map(|(script, _)| *script).collect();
    for ((script, wanted), got) in table.iter().zip(rulings(style, &scripts)) {
        assert!(got.starts_with(wanted), "{script}: {got}");
    }
}

#[test]
fn by_testlibs_convention() {
    rules(
        "testlib",
        &[
            (
                r#"cat "$2" "$3" | tr '\r\n' '?+' >&2"#,
                "AC 1 checker: output+answer+",
            ),
            ("echo too small >&2; exit 1", "WA 0 checker: too small"),
            ("exit 2", "PE 0"),
            (
                "echo points 2.5 close >&2; exit 7",
                "WA 0.25 partial: 2.5 of 10",
            ),
            ("echo points 10 >&2; exit 7", "AC 1"),
            ("echo 'partially correct (0)' >&2", "WA 0"),
            ("echo 'partially correct (3)' >&2; exit 3", "WA 0.3"),
            ("echo 'partially correct (10)' >&2; exit 3", "JE"),
            (
                "echo 'partially correct (10) is wrong' >&2; exit 1",
                "WA 0 ",
            ),
            ("if then", "JE"),
            (
                "echo 'ok so far' >&2; echo 'partially correct (0) no' >&2",
                "WA 0 partial",
            ),
            ("printf 'debugpartially correct (0) no' >&2", "WA 0 partial"),
            (
                "seq 30000 >&2; echo 'partially correct (0)' $(seq 6000) >&2",
                "WA 0 partial",
            ),
            (
                "echo 'points 9 left' >&2; echo 'points 4 of points 10' >&2; exit 7",
                "WA 0.4",
            ),
            (
                "echo debug >&2; echo 'wrong answer 5' >&2; exit 1",
                "WA 0 checker: wrong answer 5",
            ),
            (
                r"printf 'wrong answer found\npartially correct (1)' >&2; exit 1",
                "WA 0 ",
            ),
            ("echo 'points points_info=5 half' >&2; exit 7", "WA 0.5"),
            (
                "echo 'points points_info=a=1,b=2' >&2; exit 7",
                "JE 0 the checker failed: quitpi",
            ),
            (
                "echo 0.0; echo translate:wrong >&2",
                "JE 0 the checker failed: it exited with 0",
            ),
            ("echo 3/10", "JE"),
            ("echo 5", "JE"),
            ("echo 'Wrong answer: too small'", "JE"),
            ("echo checking; echo '[WA]'", "JE"),
            ("echo False", "JE"),
            ("echo 'Failed: 0, passed: 2' >&2", "AC"),
            ("echo NO >&2; echo OK >&2", "AC"),
            (r"printf '\033[31mWrong answer\033[0m'", "JE"),
            ("echo 'Verdict: Wrong Answer'", "JE"),
            ("echo 'Score: 0'", "JE"),
            ("echo 'Case #1 failed: Wrong answer' >&2", "JE"),
            ("no-such-tool || exit 1", "JE"),
            ("echo 'wrong answer key 3: not found' >&2; exit 1", "WA"),
            ("echo debug >&2; echo 'wrong answer 5' >&2", "JE"),
            ("echo 10", "AC"),
            (
                r#"grep -q answer "$3" && echo 10 || echo 0"#,
                "JE 0 the checker failed: it prints a score",
            ),
            ("echo 'no errors'; echo 'wrongly placed: 0' >&2", "AC"),
            (r"printf 'ok found\nwrong turns' >&2", "AC"),
            (
                "echo \"check.c:3: main: Assertion 'n' failed.\" >&2; kill -ABRT $$",
                "JE 0 the checker failed: killed by signal 6 (SIGABRT): Assertion 'n' failed.; a failed assertion or an uncaught exception is a fault of the checker: to reject an output, exit with 1",
            ),
            (
                "echo points 11 >&2; exit 7",
                "JE 0 the checker failed: it gave 11 points out of 10",
            ),
            ("echo points nan >&2; exit 7", "JE"),
            ("exit 7", "JE"),
            (
                "echo FAIL bad answer >&2; exit 3",
                "JE 0 the checker failed: it gave up: FAIL bad answer",
            ),
            ("exit 99", "JE 0 the checker failed: exit code 99"),
            (
                "exit 42",
                "JE 0 the checker failed: exit code 42 is Kattis's",
            ),
            (
                "kill -ABRT $$",
                "JE 0 the checker failed: killed by signal 6",
            ),
            (
                "sleep 50",
                "JE 0 the checker failed: the wall clock ran out",
            ),
        ],
    );
}

#[test]
fn by_kattiss_convention() {
    rules(
        "kattis",
        &[
            (
                r#"cat - "$2" > "$3"judgemessage.txt; exit 42"#,
                "AC 1 checker: output answer",
            ),
            (
                r#"echo no > "$3"teammessage.txt; exit 43"#,
                "WA 0 checker: no",
            ),
            (r#"echo 4 > "$3"score.txt; exit 42"#, "WA 0.4"),
            (r#"echo 0.5 > "$3"score_multiplier.txt; exit 42"#, "WA 0.5"),
            (r#"echo lots > "$3"score.txt; exit 42"#, "JE"),
            ("exit 0", "JE"),
            ("exit 1", "JE"),
        ],
    );
}

#[test]
fn by_cmss_convention() {
    rules(
        "cms",
        &[
            (
                r#"echo 1; cat "$2" "$3" >&2"#,
                "AC 1 checker: answer output",
            ),
            (
                "echo 0.0; echo translate:wrong >&2",
                "WA 0 partial: 0 of 1; checker: the output is wrong",
            ),
            ("echo 0.25", "WA 0.25"),
            ("echo 1.5", "JE"),
            ("echo nan", "JE"),
            ("true", "JE"),
            ("echo 1; exit 1", "JE"),
        ],
    );
}

#[test]
fn a_second_pass_is_run_or_else_refused() {
    let project = Project::of_scripts(&[
        (
            "problems/p/checker.sh",
            "read got; case $got in encode) echo decode > $3nextpass.in;; decode) ;; *) exit 43;; esac; exit 42",
        ),
        ("right.sh", "cat"),
        ("lazy.sh", "echo encode"),
        ("wrong.sh", "sed s/decode/x/"),
    ]);
    project.case("p/s/1", "encode", "");
    let test = |flags: &str| {
        project.report(&format!(
            "test right.sh lazy.sh wrong.sh --problem p {flags}"
        ))
    };
    test("--checker-style kattis")
        .exits(2)
        .prints(&["set `passes`"]);
    test("--passes 2").exits(2).prints(&["Kattis style"]);
    project.append(
        "grader.toml",
        b"\n[problems.p]\nchecker_style = 'kattis'\npasses = 2",
    );
    assert_eq!(
        test("").results(),
        ["right.sh AC", "lazy.sh JE", "wrong.sh WA"]
    );
}

#[test]
fn a_checker_rules_even_on_the_answer_itself_but_never_on_a_crash() {
    let folder = Project::none();
    folder
        .pair("1", "x", "x")
        .script("echo", "exec cat")
        .script("crash", "cat; exit 3");
    folder
        .script("no", "exit 1")
        .script("yes", "exit 0")
        .script("broken", "echo lost my notes >&2; exit 99");
    assert_eq!(
        folder.report("test echo --checker no").results(),
        ["echo WA"]
    );
    assert_eq!(
        folder.report("test crash --checker yes").results(),
        ["crash RE"]
    );
    folder.run("test echo --checker broken").exits(2).prints(&[
        "JE",
        "│ lost my notes",
        "--checker broken",
    ]);
    folder
        .run("test echo --checker missing")
        .exits(2)
        .complains(&["cannot read this: no such file", "missing"]);
}

#[test]
fn an_uncaught_exception_in_a_checker_is_no_wrong_answer() {
    if !["python3", "javac", "node"].into_iter().all(host::has) {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "x", "x").script("echo", "exec cat");
    for (name, source) in [
        ("check.py", "int('x')"),
        (
            "thread.py",
            "import threading\nthreading.Thread(target=lambda: 1 / 0).start()",
        ),
        ("check.js", "null.x"),
        (
            "check.java",
            "class C { public static void main(String[] a) { Integer.parseInt(a[0]); } }",
        ),
    ] {
        let ran = folder
            .write(name, source)
            .report(&format!("test echo --checker {name}"))
            .exits(2);
        assert_eq!(ran.results(), ["echo JE"], "{ran}");
    }
}

#[test]
fn testlib_is_the_users_own() {
    if !host::has("g++") {
        return;
    }
    let project = Project::echoing();
    project.case("p/s/1", "1", "2").write(
        "problems/p/checker.cpp",
        "#include <testlib.h>\nint main() { return OK; }",
    );
    project
        .run("")
        .exits(2)
        .complains(&["needs testlib.h", "include_dirs"]);
    project
        .write("lib/testlib.h", "#define OK 0")
        .config("[defaults]\ninclude_dirs = ['lib']")
        .run("")
        .exits(0);
    project
        .config("")
        .write("problems/p/testlib.h", "#define OK 1")
        .run("")
        .exits(1);
    project
        .write("problems/p/checker.cpp", ")")
        .run("")
        .exits(2)
        .complains(&["the checker does not compile"]);
    project
        .write("problems/p/checker.py", "")
        .run("")
        .exits(2)
        .complains(&["two checkers"]);
}

#[test]
fn a_checker_of_an_unknown_language_is_never_replaced_by_the_comparison() {
    let project = Project::echoing();
    project
        .case("p/s/1", "1", "1")
        .write("problems/p/checker.md", "")
        .run("")
        .exits(0);
    project
        .write("problems/p/checker.hs", "")
        .run("")
        .exits(2)
        .complains(&["[languages.haskell]"]);
}

#[test]
fn lines_may_come_in_any_order() {
    let project = Project::echoing();
    project.config("[defaults]\ncompare = 'unordered'");
    for (name, output) in [
        ("1", "c\n\na  b\nc"),
        ("2", "b a\nc\nc"),
        ("3", "c\na b"),
        ("4", "c\nc\nc\na b"),
    ] {
        project.case(&format!("p/s/{name}"), output, "a b\nc\nc\n");
    }
    let ran = project.report("").exits(1);
    assert_eq!(
        ran.verdicts(),
        ["p/s/1 AC", "p/s/2 WA", "p/s/3 WA", "p/s/4 WA"]
    );
    ran.prints(&[
        "line 1 is not in the answer: b a",
        "line 2 of the answer is missing: c",
        "line 3 comes more often",
    ]);
    project
        .run("--tolerance 1e-6")
        .exits(2)
        .complains(&["cannot take a tolerance"]);
}

#[test]
fn a_checker_that_would_check_nothing_is_named() {
    let project = Project::of_scripts(&[
        ("problems/p/solution.sh", "cat"),
        ("problems/p/check.sh", ""),
    ]);
    project
        .case("p/s/1", "1", "1")
        .run("")
        .exits(0)
        .complains(&["is not used", "check.sh"]);
    project
        .write("problems/p/p_Checker.sh", "exit 1")
        .run("")
        .exits(2)
        .complains(&["p_Checker.sh"]);
    project
        .write(
            "problems/p/checker.py",
            "def check(process_output, judge_output, **rest):\n    return False",
        )
        .run("")
        .exits(2)
        .complains(&["only defines check()"]);
    let folder = Project::of_scripts(&[("a.sh", "cat"), ("checker.sh", "exit 1")]);
    folder
        .pair("1", "1", "1")
        .run("test a.sh")
        .complains(&["is not used", "--checker"]);
}
