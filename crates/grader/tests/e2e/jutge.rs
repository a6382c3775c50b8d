//! Problems from Jutge.org.

use crate::support::{Project, host};

/// Each row is an answer, an output and its verdict.
fn rules(handler: &str, rows: &[(&str, &str, &str)]) {
    let project = Project::of_scripts(&[
        ("j.pbm/handler.yml", handler),
        ("j.pbm/judge.sh", "cat \"$2\""),
        ("mine.sh", "cat"),
    ]);
    for (number, (answer, output, _)) in rows.iter().enumerate() {
        project
            .write(format!("j.pbm/{number}.inp"), output)
            .write(format!("j.pbm/{number}.cor"), answer);
    }
    let ran = project.report("test mine.sh --data j.pbm --time-limit 5");
    for (index, row) in rows.iter().enumerate() {
        assert_eq!(
            ran.case(index)["verdict"],
            row.2,
            "{handler}: {row:?}\n{ran}"
        );
    }
}

#[test]
fn the_standard_checker_has_its_own_idea_of_presentation() {
    rules(
        "handler: std",
        &[
            ("a b\n", "a b\r\n", "AC"),
            ("a b\n", "a b", "PE"),
            ("a b\n", "A\nB\n", "PE"),
            ("a b\n", "ab\n", "WA"),
            ("a b\n", "a\x0cb\n", "WA"),
        ],
    );
    rules("presentation_error: 0", &[("a\n", "a", "WA")]);
    rules(
        "checker: loosy",
        &[("a b\n", " A  b", "AC"), ("a\n", "b\n", "WA")],
    );
}

#[test]
fn the_other_checkers() {
    rules(
        "checker: elastic\nseparator: \"\\n\"",
        &[
            ("a\nb c\n", "b c\na\n", "AC"),
            ("a\nb c\n", "B  c\na\n", "PE"),
            ("a\nb\n", "b\na", "WA"),
            ("a\nb\n", "a\na\n", "WA"),
        ],
    );
    rules(
        "checker: elastic2\nseparator1: \"\\n\"\nseparator2: ','\nstarting: '{'\nending: '}'",
        &[
            ("{a,b}\n{c}\n", "{c}\n{b,a}\n", "AC"),
            ("{a,b}\n{c}\n", "{c} \n\n{b,a}\n", "PE"),
            ("{a,b}\n", "{B, a}\n", "AC"),
            ("{a,b}\n{c}\n", "{a}\n{b,c}\n", "WA"),
            ("{a}\n", "a\n", "WA"),
        ],
    );
    rules(
        "checker: epsilon\nepsilon: 0.1",
        &[
            ("1\n50\n", "1.05\n50\n", "AC"),
            ("50\n", "51\n", "WA"),
            ("1\n", "nan\n", "WA"),
            ("1\n", "1\n1\n", "WA"),
        ],
    );
    rules(
        "checker: epsilon\nepsilon: 2",
        &[("50\n", "52\n", "AC"), ("50\n", "53\n", "WA")],
    );
    rules(
        "checker: epsilon\nepsilon: 0.1\nrelative: true",
        &[("90\n", "109\n", "AC"), ("90\n", "111\n", "WA")],
    );
    rules(
        "checker: external\nexternal_program: judge.sh",
        &[
            ("", "AC\n", "AC"),
            ("", "PE", "PE"),
            ("", "IC", "WA"),
            ("", "fine", "JE"),
        ],
    );
}

#[test]
fn parts_may_share_cases_and_names() {
    let parts = "- {part: A, prefix: t1, points: 60}\n- {part: B, prefix: t10, points: 30}\n- {part: B, prefix: u, points: 10}";
    let project = Project::of_scripts(&[
        ("j.pbm/handler.yml", ""),
        ("j.pbm/scores.yml", parts),
        ("all.sh", "cat"),
        ("some.sh", "sed s/t10/x/"),
    ]);
    for case in ["t1", "t10", "u"] {
        project
            .write(format!("j.pbm/{case}.inp"), format!("{case}\n"))
            .write(format!("j.pbm/{case}.cor"), format!("{case}\n"));
    }
    project
        .run("test all.sh some.sh --data j.pbm --time-limit 5 --csv -")
        .prints(&[
            "student,A,B,B (3),total",
            "all,60,30,10,100,",
            "some,0,0,10,10,",
        ]);
}

#[test]
fn answers_are_made_and_parts_are_scored() {
    let project = Project::of_scripts(&[
        ("j.pbm/en/handler.yml", "handler: std"),
        (
            "j.pbm/en/scores.yml",
            "- {part: Easy, prefix: easy, points: 30}\n- {part: Hard, prefix: hard, points: 70}",
        ),
        ("j.pbm/en/solution.sh", "cat"),
        ("j.pbm/en/solution.hs", ""),
        ("j.pbm/en/easy-1.inp", "1\n"),
        ("j.pbm/en/hard-1.inp", "a\n"),
        ("j.pbm/en/hard-2.inp", "3\n"),
        ("j.pbm/en/sample.inp", "4\n"),
        ("mine.sh", "tr a3 A0"),
    ]);
    assert_eq!(
        project
            .report("verify j.pbm --allow-unchecked")
            .exits(0)
            .scores(),
        ["solution.sh AC 100"]
    );
    let ran = project.report("test mine.sh --data j.pbm").exits(1);
    assert_eq!(
        ran.verdicts(),
        [
            "j/main/sample AC",
            "j/Easy/easy-1 AC",
            "j/Hard/hard-1 PE",
            "j/Hard/hard-2 WA"
        ]
    );
    assert_eq!(ran.scores(), ["mine.sh WA 30"]);
    project
        .write("j.pbm/en/handler.yml", "source_modifier: no_main")
        .run("verify j.pbm")
        .exits(2)
        .complains(&["not checked"]);
}

/// A problem with one case, whose answer is its input.
fn problem(files: &[(&str, &str)]) -> Project {
    let project = Project::of_scripts(&[
        ("j.pbm/handler.yml", ""),
        ("j.pbm/a.inp", "1\n"),
        ("j.pbm/a.cor", "1\n"),
        ("j.pbm/solution.sh", "cat"),
        ("mine.sh", "cat"),
    ]);
    project.files(files);
    project
}

#[test]
fn a_setting_that_is_not_used_keeps_a_run_from_passing() {
    for (file, content, words) in [
        ("handler.yml", "cheker: loosy", "did you mean `checker`?"),
        ("handler.yml", "compilers: RunPython", "`RunPython`"),
        ("handler.yml", "solution: Verilog", "`Verilog`"),
        (
            "problem.en.yml",
            "title: A\nchecker: loosy",
            "move it to handler.yml",
        ),
        (
            "problem.en.yml",
            "title: A: B\nchecker: loosy",
            "invalid YAML",
        ),
        ("problem.en.yml", "c\0h\0e\0c\0k\0e\0r\0:\0 \0x\0", "UTF-16"),
        (
            "scores.yml",
            "- {part: A, prefix: a, points: 1, needs: B}",
            "`needs`",
        ),
        ("a.ops", "--maxprocs=1", "`--maxprocs`"),
        ("a.JDK.ops", "--maxtime=1", "for one compiler"),
    ] {
        let project = problem(&[(&format!("j.pbm/{file}"), content)]);
        for command in ["verify j.pbm", "test mine.sh --data j.pbm"] {
            project
                .run(command)
                .exits(2)
                .complains(&["not checked", words]);
        }
    }
    problem(&[("j.pbm/solution.cr", "")])
        .run("verify j.pbm")
        .exits(2)
        .complains(&["not checked", "solution.cr"]);
}

#[test]
fn a_file_that_looks_like_a_case_and_is_not_used_is_named() {
    for file in ["b.in", "more/b.inp", "b.ops"] {
        problem(&[(&format!("j.pbm/{file}"), "")])
            .run("test mine.sh --data j.pbm")
            .exits(0)
            .complains(&["not used", file]);
    }
}

#[test]
fn options_set_the_limits() {
    let project = problem(&[("j.pbm/a.ops", "--maxtime=8 --maxmem=100:20\n--maxoutput=70")]);
    let ran = project.report("test mine.sh --data j.pbm").exits(0);
    let limits = &ran.json()["results"][0]["suites"][0]["limits"];
    assert_eq!(
        [&limits["memory_kib"], &limits["output_kib"]],
        [100 << 10, 70 << 10]
    );
    project
        .write("j.pbm/b.inp", "2\n")
        .run("test mine.sh --data j.pbm")
        .exits(2)
        .complains(&["100 MiB is not applied"]);
}

#[test]
fn the_time_limit_and_the_allowed_compilers_depend_on_the_language() {
    if !host::has("gcc") || !host::has("python3") {
        return;
    }
    let c =
        "#include <assert.h>\nint puts(const char *);\nint main(void) { assert(0); puts(\"1\"); }";
    let project = problem(&[("mine.c", c), ("mine.py", "print(1)")]);
    for (constants, solution, seconds) in [
        ("[1]", "mine.c", 1),
        ("[1]", "mine.py", 10),
        ("[1, 2]", "mine.py", 4),
        ("[1, 2, 3]", "mine.py", 3),
    ] {
        project.write(
            "j.pbm/handler.yml",
            format!("time_factor: [0]\ntime_constant: {constants}"),
        );
        let ran = project
            .report(&format!("test {solution} --data j.pbm"))
            .exits(0);
        assert_eq!(
            ran.json()["results"][0]["suites"][0]["limits"]["cpu_ms"],
            f64::from(seconds * 1000)
        );
    }
    project
        .run("test mine.c mine.py --data j.pbm")
        .exits(2)
        .complains(&["different time limits"]);
    project.write("j.pbm/handler.yml", "compilers: GCC");
    assert_eq!(
        project
            .report("test mine.c mine.py --data j.pbm --time-limit 5")
            .scores(),
        ["mine.c AC 0", "mine.py CE 0"]
    );
    project.write("j.pbm/handler.yml", "pylibs: [numpy]");
    project.run("test mine.c --data j.pbm").exits(0);
    project
        .run("test mine.py --data j.pbm")
        .exits(2)
        .complains(&["`pylibs`"]);
}

#[test]
fn each_language_has_its_own_cases() {
    let project = Project::of_scripts(&[("mine.sh", "echo hello")]);
    for (language, answer) in [("ca", "hola\n"), ("en", "hello\n")] {
        for (file, content) in [
            ("handler.yml", ""),
            ("a.inp", ""),
            ("a.cor", answer),
            ("solution.sh", "echo hello"),
        ] {
            project.write(format!("j.pbm/{language}/{file}"), content);
        }
    }
    assert_eq!(
        project.report("verify j.pbm").exits(1).verdicts(),
        ["j/main/a AC", "j_ca/main/a WA"]
    );
    let ran = project
        .run("test mine.sh --data j.pbm")
        .exits(0)
        .to_string();
    assert!(ran.contains("those in en were used"), "{ran}");
    std::fs::rename(project.path("j.pbm/en"), project.path("j.pbm/es")).unwrap();
    project
        .run("test mine.sh --data j.pbm")
        .exits(2)
        .complains(&["each of ca, es"]);
    project.run("test mine.sh --data j.pbm/es").exits(0);
}
