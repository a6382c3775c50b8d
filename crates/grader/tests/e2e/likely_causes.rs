//! The hints that say why a case probably failed. Each piece of advice is followed, to see that it works.

use crate::support::system::Slashed;
use crate::support::{Project, Ran, sums};

fn one_sum() -> Project {
    let project = Project::none();
    project.pair("tests/1", "2 3\n", "5\n");
    project
}

/// The message of the first case, which has the advice at its end.
fn message(ran: Ran) -> String {
    ran.exits(1).case(0)["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_solution_that_uses_named_files_is_given_the_flags_for_them() {
    let project = one_sum();
    let c = r#"#include <stdio.h>
        #define TASK "sum"
        int main(void) {
            int a = 0, b = 0;
        #ifndef LOCAL
            freopen(TASK ".in", "r", stdin); freopen(TASK ".out", "w", stdout);
        #else
            if (a == 0) return 1;
            freopen("input.txt", "r", stdin);
        #endif
            scanf("%d %d", &a, &b); printf("%d\n", a + b);
        }"#;
    let python =
        "a, b = open('sum.in').read().split()\nprint(int(a) + int(b), file=open('sum.out', 'w'))";
    project.files(&[("sum.c", c), ("sum.py", python)]);
    let flags = "--input-file sum.in --output-file sum.out";
    for source in ["sum.c", "sum.py"] {
        let message = message(project.report(&format!("test {source}")));
        assert!(message.contains(flags), "{message}");
        project.run(&format!("test {source} {flags}")).exits(0);
    }
    project
        .run("exec sum.c tests/1.in")
        .exits(0)
        .complains(&["writes sum.out"]);
    assert_eq!(
        message(project.report("test sum.c -D LOCAL")),
        "exit code 1"
    );
    project.write("plain.py", "print(input())");
    let message = message(project.report(&format!("test plain.py {flags}")));
    assert!(message.contains("the input is in sum.in"), "{message}");
}

#[test]
fn files_that_are_not_the_cause_get_no_hint() {
    let project = one_sum();
    let template = r#"#include <stdio.h>
        int main(void) {
            if (fopen("input.txt", "r")) freopen("output.txt", "w", stdout);
            fopen("debug.txt", "w");
            getchar(); puts("6");
        }"#;
    project.files(&[("a.c", template), ("debug.txt", "")]);
    assert_eq!(
        message(project.report("test a.c")),
        "line 1, token 1: expected 5, got 6"
    );
}

#[test]
fn the_tolerance_that_is_named_accepts_the_output() {
    let project = Project::echoing();
    project.case("p/s/1", "0.5 0.333333\n", "0.50 0.33333333\n");
    project
        .run("")
        .exits(1)
        .prints(&["help", "--tolerance 1e-6"]);
    project.run("--tolerance 1e-7").exits(1);
    project.run("--tolerance 1e-6").exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_refused_file_may_be_allowed_unless_it_is_test_data() {
    let project = one_sum();
    project.write("table", "5");
    let reader = |file| format!("print(open({:?}).read())", project.path(file));
    project
        .write("a.py", reader("table"))
        .write("b.py", reader("tests/1.out"));
    let flag = format!("--allow-read {}", project.path("table").slashed());
    assert!(message(project.report("test a.py")).contains(&flag));
    project.run(&format!("test a.py {flag}")).exits(0);
    let message = message(project.report("test b.py"));
    assert!(
        message.contains("cannot open test data") && !message.contains("--"),
        "{message}"
    );
}

#[test]
fn a_missing_module_names_the_interpreter_and_the_way_to_ones_own() {
    let project = one_sum();
    project.files(&[
        ("a.py", "import five_of_mine"),
        ("lib/five_of_mine.py", "print(5)"),
    ]);
    let message = message(project.report("test a.py"));
    assert!(
        message.contains(if cfg!(windows) {
            "it ran on "
        } else {
            "it ran on /"
        }) && message.contains("-m pip install"),
        "{message}"
    );
    project.run("test a.py --include-dir lib").exits(0);
}

#[test]
fn an_answer_in_latin_1_is_recognised() {
    let project = Project::echoing();
    project.case("p/s/1", "un año\n", b"un a\xf1o\n");
    assert!(message(project.report("")).contains("iconv -f windows-1252"));
}

#[test]
fn a_student_reads_the_cause_but_not_the_advice() {
    let project = Project::new();
    project.config("[problems.p.suites.secret]\nhidden = true");
    project
        .case("p/open/1", "0.333333\n", "0.33333333\n")
        .case("p/open/2", "yes\n", "YES\n");
    project
        .case("p/open/3", "import\n", "1\n")
        .case("p/secret/1", "0.55555\n", "0.555555\n");
    project.write(
        "ana.py",
        "line = input()\nif line == 'import': import absent\nprint(line)",
    );
    let ran = project.run("test ana.py --problem p --feedback pages --gradescope results.json");
    ran.exits(1)
        .prints(&["--tolerance 1e-6", "--ignore-case", "pip"]);
    let page = std::fs::read_dir(project.path("pages"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    for feedback in [project.read("results.json"), project.read(page.path())] {
        assert!(feedback.contains("agree to within 1e-6") && feedback.contains("letter case"));
        for secret in [
            "--tolerance",
            "ignore_case",
            "pip install",
            "it ran on",
            "1e-5",
        ] {
            assert!(!feedback.contains(secret), "{secret}");
        }
    }
}

#[test]
fn a_generator_that_misuses_its_seed_is_pointed_out() {
    let project = sums::project();
    project.files(&[
        ("same.sh", "echo 1; echo 50"),
        (
            "sized.sh",
            r#"echo "${2:?}"; echo $(seq "$1" $(($1 + $2 - 1)))"#,
        ),
    ]);
    let stress = |words: &str| project.run(&format!("stress {words} --problem p --runs 6"));
    stress("p --generator same.sh")
        .exits(0)
        .prints(&["but only 1 different input"])
        .complains(&["seed"]);
    let ran = stress("wrong.sh --generator same.sh")
        .exits(1)
        .complains(&["ignores its seed"]);
    assert!(!ran.stdout.contains("replay"), "{ran}");
    project.write(
        "random.sh",
        "echo 3; echo $(for byte in $(od -An -N3 -tu1 /dev/urandom); do echo $((byte + 20)); done)",
    );
    let ran = stress("wrong.sh --generator random.sh")
        .exits(1)
        .complains(&["two different inputs"]);
    assert!(!ran.stdout.contains("replay"), "{ran}");
    stress("p --generator sized.sh")
        .exits(2)
        .complains(&["1 argument after the seed", "--generator-args"]);
    assert_eq!(
        stress("p --generator sized.sh --generator-args 3")
            .exits(0)
            .stderr,
        ""
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs the sanitizers")]
fn a_crash_with_no_line_points_to_the_sanitizer() {
    let project = one_sum();
    project.files(&[
        ("null.c", "int *volatile p;\nint main(void) { return *p; }"),
        (
            "checks.c",
            "#include <assert.h>\nint main(void) { assert(0); }",
        ),
    ]);
    let advice = |words: &str| message(project.report(words)).contains("--sanitize");
    assert!(advice("test null.c"));
    assert!(!advice("test null.c --sanitize") && !advice("test checks.c"));
    project.run("test null.c --sanitize").prints(&["null.c:2"]);
}

/// Adds two numbers, after `opening`.
fn sum_after(opening: &str) -> String {
    let sum = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;
    format!("#include <stdio.h>\nint main(void) {{\n{opening}\n{sum} }}")
}

const FREOPEN: &str = r#"freopen("input.txt", "r", stdin);"#;

#[test]
fn a_guarded_freopen_is_named_with_its_macro() {
    let project = one_sum();
    project.personal("[languages.c]\nflags = '-DLOCAL'");
    for (guard, flag) in [
        ("ifdef LOCAL", "-U LOCAL"),
        ("ifndef ONLINE_JUDGE", "-D ONLINE_JUDGE"),
    ] {
        project.write("a.c", sum_after(&format!("#{guard}\n{FREOPEN}\n#endif")));
        let message = message(project.report("test a.c"));
        assert!(
            message.split("--input-file").next().unwrap().contains(flag),
            "{message}"
        );
        // On Windows, the grader cannot tell a stream from a file.
        for input in &["tests/1.in", "-"][..if cfg!(windows) { 1 } else { 2 }] {
            let ran = project.run(&format!("exec a.c {input}")).exits(0);
            ran.complains(&["opens input.txt in place of stdin", &flag[3..]]);
        }
        let ran = project
            .run(&format!("exec a.c tests/1.in {flag}"))
            .prints(&["5"]);
        assert!(!ran.stderr.contains("input.txt"), "{ran}");
    }
}

#[test]
fn a_bundle_that_would_miss_its_input_gets_a_warning() {
    let project = one_sum();
    let warns = |opening: &str| {
        project.write("a.c", sum_after(opening));
        let ran = project.run("bundle a.c").exits(0);
        ran.stderr.contains("opens input.txt in place of stdin")
    };
    assert!(warns(FREOPEN));
    assert!(!warns(&format!("#ifndef ONLINE_JUDGE\n{FREOPEN}\n#endif")));
    assert!(!warns(&format!(
        "if (fopen(\"input.txt\", \"r\")) {FREOPEN}"
    )));
    project.config("[defaults]\ninput_file = 'input.txt'");
    assert!(!warns(FREOPEN));
}

#[test]
fn much_stderr_is_blamed_only_for_a_tle() {
    let project = one_sum();
    let prints = "import sys, time; sys.stderr.write('x' * 2**21)";
    project
        .write("slow.py", format!("{prints}; time.sleep(50)"))
        .write("wrong.py", format!("{prints}; print(6)"));
    let slow = message(project.report("test slow.py --wall-limit 3"));
    assert!(slow.contains("MiB to stderr"), "{slow}");
    assert!(!message(project.report("test wrong.py")).contains("stderr"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs to see that a program waits")]
fn a_dialogue_that_breaks_off_says_why() {
    let project = one_sum();
    let reads_all = "mod proconio { macro_rules! input { () => { std::io::read_to_string(std::io::stdin()) } } pub(crate) use input; }
        fn main() { let _ = proconio::input!(); }";
    project.files(&[
        ("judge.py", "print(1, flush=True)\ninput()"),
        ("early.py", "input()"),
        ("all.rs", reads_all),
    ]);
    let run = |source: &str| project.report(&format!("test {source} --interactor judge.py"));
    let waited = message(run("all.rs"));
    assert!(
        waited.contains("reads all of stdin at once") && waited.contains("input_interactive!"),
        "{waited}"
    );
    let early = run("early.py").exits(2).case(0)["message"].to_string();
    assert!(
        early.contains("EOFError") && early.contains("had already ended"),
        "{early}"
    );
}

#[test]
fn a_generator_and_a_reference_with_other_names_are_pointed_out() {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n").files(&[
        ("problems/p/gen.py", "print(1)"),
        ("problems/p/brute.py", "print(input())"),
    ]);
    let flags = [
        "--generator",
        "problems/p/gen.py",
        "--reference",
        "problems/p/brute.py",
    ];
    project.run("stress p").exits(2).complains(&flags);
    project
        .run(&format!("stress p --runs 2 {}", flags.join(" ")))
        .exits(0);
}
