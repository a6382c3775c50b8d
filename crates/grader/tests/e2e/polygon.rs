//! Polygon packages.

use crate::support::{Project, host};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="g">
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>4000</time-limit><memory-limit>134217728</memory-limit><test-count>4</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests>
      <test method="manual" group="1" points="10"/>
      <test method="generated" cmd="make 2" group="1" points="20"/>
      <test method="generated" cmd="make 3" group="2" points="30"/>
      <test method="generated" cmd="make 4" from-file="next" group="2" points="40"/>
    </tests>
    <groups>
      <group name="1" points-policy="complete-group"/>
      <group name="2" points-policy="each-test"><dependencies><dependency group="1"/></dependencies></group>
    </groups>
  </testset></judging>
  <files><executables><executable><source path="files/make.sh" type="sh"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.sh" type="sh"/></checker>
    <validators><validator><source path="files/valid.sh" type="sh"/></validator></validators>
    <solutions>
      <solution tag="main"><source path="solutions/main.sh" type="sh"/></solution>
      <solution tag="wrong-answer"><source path="solutions/early.sh" type="sh"/></solution>
      <solution tag="rejected"><source path="solutions/late.sh" type="sh"/></solution>
      <solution tag="time-limit-exceeded"><source path="solutions/main.sh" type="sh"/></solution>
      <solution tag="do-not-run"><source path="solutions/gone.sh" type="sh"/></solution>
    </solutions>
  </assets>
</problem>"#;

fn package(xml: &str) -> Project {
    Project::of_scripts(&[
        ("g/problem.xml", xml),
        ("g/tests/01", "1\n"),
        (
            "g/files/make.sh",
            "if test $1 = 4; then echo $1 > next; else echo $1; fi",
        ),
        ("g/files/check.sh", r#"cmp -s "$2" "$3""#),
        (
            "g/files/valid.sh",
            r#"read n; test "$*" = "--testset tests --group $(((n + 1) / 2))""#,
        ),
        (
            "g/files/talk.sh",
            r#"cat "$1"; read reply; echo $reply > "$2""#,
        ),
        ("g/solutions/main.sh", "head -n 1"),
        ("g/solutions/early.sh", "head -n 1 | tr 2 0"),
        ("g/solutions/late.sh", "head -n 1 | tr 4 0"),
    ])
}

const SCORES: [&str; 4] = [
    "main.sh AC 100",
    "early.sh WA 0",
    "late.sh WA 60",
    "main.sh AC 100 !",
];

#[test]
fn missing_data_is_generated_and_groups_are_scored() {
    let project = package(XML);
    let ran = project
        .report("verify g")
        .exits(1)
        .prints(&["expected TLE, got AC"]);
    assert_eq!(ran.scores(), SCORES);
    assert_eq!(
        ran.json()["results"][0]["suites"][1]["limits"]["cpu_ms"],
        4000.0
    );
    assert_eq!(
        ran.json()["results"][0]["suites"][1]["limits"]["memory_kib"],
        128 << 10
    );
    assert_eq!(
        std::fs::read_dir(project.path("g/tests")).unwrap().count(),
        1
    );

    project
        .write("mine.sh", "cat")
        .run("test mine.sh --data g")
        .exits(0);
    project
        .write("g/solutions/main.sh", "echo other")
        .run("test mine.sh --data g")
        .exits(1);
    project
        .write("g/files/make.sh", "exit 3")
        .run("test mine.sh --data g")
        .exits(2)
        .complains(&["the generator failed", "make.sh"]);
}

#[test]
fn a_test_that_is_short_of_its_points_has_not_passed() {
    let project = package(XML);
    project.write("mine.sh", "cat");
    for (points, scores) in [
        ("0", "mine.sh WA 0"),
        ("10", "mine.sh WA 0"),
        ("$(($(cat \"$1\") * 10))", "mine.sh AC 100"),
    ] {
        project.write(
            "g/files/check.sh",
            format!("echo points {points} >&2; exit 7"),
        );
        assert_eq!(project.report("test mine.sh --data g").scores(), [scores]);
    }
}

#[test]
fn an_interactors_result_goes_to_the_checker() {
    let xml = XML.replace(
        "<checker>",
        r#"<interactor><source path="files/talk.sh" type="sh"/></interactor><checker>"#,
    );
    assert_eq!(package(&xml).report("verify g").scores(), SCORES);
}

#[test]
fn bad_packages_are_refused() {
    for (from, to, words) in [
        (
            "<problem ",
            "<!DOCTYPE p [<!ENTITY a 'aa'>]><problem ",
            "a DTD is refused",
        ),
        (
            "files/check.sh",
            "../grader.toml",
            "leads out of the package",
        ),
        ("tests/%02d<", "/etc/%d<", "leads out of the package"),
        ("files/check.sh", "files/none.sh", "but does not contain it"),
        ("4000", "soon", "`time-limit` must be a number"),
        (
            r#"<dependency group="1""#,
            r#"<dependency group="2""#,
            "form a circle",
        ),
        ("4000", "0", "`time-limit` must be a number from 1"),
        ("134217728", "0", "`memory-limit` must be a number from 1"),
        ("each-test", "best-test", "`points-policy` must be"),
        (
            "<groups>",
            r#"<groups><group name="3" points="5"/>"#,
            "but no tests",
        ),
        ("</problem>", "", "invalid XML"),
        ("<judging ", r#"<judging run-count="2" "#, "not checked"),
    ] {
        package(&XML.replace(from, to))
            .run("verify g")
            .exits(2)
            .complains(&[words]);
    }
}

/// One manual test and one accepted solution, to which a test makes one change.
const SMALL: &str = r#"<problem>
  <judging input-file="" output-file=""><testset name="tests">
    <time-limit>4000</time-limit><memory-limit>134217728</memory-limit><test-count>1</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test method="manual"/></tests>
  </testset></judging>
  <files><executables><executable><source path="files/words.sh" type="sh"/></executable></executables></files>
  <assets>
    <checker><source path="files/check.sh" type="sh"/></checker>
    <solutions><solution tag="main"><source path="solutions/main.sh" type="sh"/></solution></solutions>
  </assets>
</problem>"#;

fn changed(from: &str, to: &str) -> Project {
    assert!(SMALL.contains(from), "{from}");
    let project = package(&SMALL.replace(from, to));
    project.files(&[
        ("g/tests/01.a", "1\n"),
        ("g/files/words.sh", r#"printf '[%s]' "$@""#),
        ("mine.sh", "cat"),
    ]);
    project
}

/// An end to `<judging>` with a second testset, of one test in `more/`.
fn with_testset(milliseconds: u32, test: &str) -> String {
    format!(
        r#"<testset name="pretests"><time-limit>{milliseconds}</time-limit><memory-limit>134217728</memory-limit>
        <test-count>1</test-count><input-path-pattern>more/%d</input-path-pattern>
        <answer-path-pattern>more/%d.a</answer-path-pattern><tests>{test}</tests></testset></judging>"#
    )
}

#[test]
fn each_setting_changes_the_result() {
    let busy = "i=0; while test $i -lt 100000; do i=$((i + 1)); done; cat";
    let greedy = "x=$(head -c 20000000 /dev/zero | tr '\\0' x); cat";
    let pretests = with_testset(4000, "<test/>");
    for (from, to, solution, before, after) in [
        ("4000", "5", busy, "AC", "TLE"),
        ("134217728", "8000000", greedy, "AC", "MLE"),
        (
            r#"input-file="""#,
            r#"input-file="in.txt""#,
            "cat in.txt",
            "RE",
            "AC",
        ),
        (
            r#"output-file="""#,
            r#"output-file="out.txt""#,
            "cat > out.txt",
            "WA",
            "AC",
        ),
        ("tests/%02d<", "more/%d<", "cat", "AC", "WA"),
        ("tests/%02d.a", "more/%d.a", "cat", "AC", "WA"),
        ("files/check.sh", "files/words.sh", "echo 9", "WA", "AC"),
        ("</judging>", &pretests, "cat", "AC", "WA"),
    ] {
        for (to, verdict) in [(from, before), (to, after)] {
            let project = changed(from, to);
            project.files(&[
                ("g/more/1", "2\n"),
                ("g/more/1.a", "3\n"),
                ("mine.sh", solution),
            ]);
            let ran = project.report("test mine.sh --data g");
            assert_eq!(ran.json()["results"][0]["verdict"], verdict, "{to}\n{ran}");
        }
    }
}

#[test]
fn a_setting_that_is_not_used_keeps_a_run_from_passing() {
    let resource = |inner: &str| {
        format!(r#"<files><resources><file path="files/a.cpp">{inner}</file></resources>"#)
    };
    for (from, to, words) in [
        (
            "<judging ",
            r#"<judging stack-size="1" "#.to_owned(),
            "`stack-size`",
        ),
        (
            "<tests>",
            "<output-limit>1</output-limit><tests>".into(),
            "<output-limit>",
        ),
        (
            "<tests>",
            "<time-limit>1</time-limit><tests>".into(),
            "a second <time-limit>",
        ),
        ("<solutions>", "<scorer/><solutions>".into(), "<scorer>"),
        (
            "<checker>",
            r#"<checker type="ejudge">"#.into(),
            "not testlib",
        ),
        (
            "</problem>",
            r#"<properties><property name="output-only"/></properties></problem>"#.into(),
            "`output-only`",
        ),
        (
            "<files>",
            resource(r#"<assets><asset name="solution"/></assets>"#),
            "with a grader",
        ),
        (
            "<files>",
            resource(r#"<stages><stage name="run"/></stages>"#),
            "as they run",
        ),
        (
            "</judging>",
            with_testset(1000, "<test/>"),
            "limits of its own",
        ),
        (
            "</judging>",
            with_testset(4000, r#"<test points="5"/>"#),
            "points of its own",
        ),
    ] {
        let project = changed(from, &to);
        for command in ["verify g", "test mine.sh --data g"] {
            project
                .run(command)
                .exits(2)
                .complains(&["not checked", words]);
        }
    }
    // These concern only the jury's solutions.
    for (solution, words) in [
        (
            r#"<solution tag="failed"><source path="mine.sh"/></solution>"#,
            "`failed`",
        ),
        (
            r#"<solution tag="accepted"><source path="solutions/late.sh" type="haskell.ghc"/></solution>"#,
            "`haskell`",
        ),
        (
            r#"<solution tag="accepted"><source path="solutions/late.sh" type="python.2"/></solution>"#,
            "`python2`",
        ),
    ] {
        let project = changed("<solutions>", &format!("<solutions>{solution}"));
        project
            .run("verify g")
            .exits(2)
            .complains(&["not checked", words]);
        project.run("test mine.sh --data g").exits(0);
    }
}

#[test]
fn a_test_that_problem_xml_does_not_list_is_named() {
    let project = changed("", "");
    project.files(&[("g/tests/02", "2\n"), ("g/tests/02.a", "3\n")]);
    project
        .run("test mine.sh --data g")
        .exits(0)
        .complains(&["not used", "02, 02.a"]);
}

#[test]
fn a_generator_gets_its_arguments_as_they_are_written() {
    let project = changed(
        r#"<test method="manual"/>"#,
        r#"<test/><test cmd="words  #. it's a\b $x &quot;c d&quot;"/>"#,
    );
    project.write("g/tests/02.a", "[#.][it's][a\\b][$x][c d]\n");
    assert_eq!(
        project.report("test mine.sh --data g").verdicts(),
        ["g/tests/01 AC", "g/tests/02 AC"]
    );
}

#[test]
fn windows_line_ends_reach_no_program_but_other_faults_reach_the_validator() {
    let project = changed(
        "<solutions>",
        r#"<validator><source path="files/strict.sh" type="sh"/></validator><solutions>"#,
    );
    project.files(&[
        ("g/files/strict.sh", r#"test "$(od -An -tx1)" = " 31 0a""#),
        ("g/solutions/main.sh", "read n; echo $((n))"),
        ("g/tests/01", "1\r\n"),
        ("g/tests/01.a", "1\r\n"),
    ]);
    project.run("verify g").exits(0);
    project
        .write("g/tests/01", "1")
        .run("verify g")
        .exits(1)
        .complains(&["invalid input"]);
}

#[test]
fn a_source_is_built_for_the_standard_that_its_type_names() {
    if !host::has("g++") {
        return;
    }
    let source = "extern \"C\" int puts(const char *);\nint main() { puts(__cplusplus == 201402 ? \"1\" : \"0\"); }";
    for (kind, code) in [("cpp.g++14", 0), ("cpp.g++17", 1)] {
        changed(
            r#"main.sh" type="sh""#,
            &format!(r#"main.cpp" type="{kind}""#),
        )
        .write("g/solutions/main.cpp", source)
        .run("verify g")
        .exits(code);
    }
}

#[test]
fn an_extra_tag_holds_for_its_group() {
    for (group, code) in [("1", 0), ("2", 1)] {
        let tags = format!(
            r#"late.sh" type="sh"/><extra-tags><extra-tag group="{group}" tag="accepted"/></extra-tags>"#
        );
        let xml = XML
            .replace(r#"late.sh" type="sh"/>"#, &tags)
            .replace("time-limit-exceeded", "accepted");
        package(&xml).run("verify g").exits(code);
    }
}

#[test]
fn a_checkers_points_are_out_of_the_tests_or_else_out_of_the_answers() {
    let percent = r#"<judging treat-points-from-checker-as-percent="true" "#;
    // The checker gives as many points as the output says.
    let checker = r#"read n < "$2"; test $n = ok && exit 0; echo points $n >&2; exit 7"#;
    for (judging, worth, answer, output, expected) in [
        ("<judging ", "0", "10", "10", "AC 0"),
        ("<judging ", "0", "10", "12", "AC 0"),
        ("<judging ", "0", "10", "1", "WA 0"),
        ("<judging ", "0", "10", "0", "WA 0"),
        ("<judging ", "0", "ok", "0.5", "WA 0"),
        ("<judging ", "0", "ok", "50", "WA 0"),
        ("<judging ", "0", "0", "5", "JE 0"),
        ("<judging ", "8", "8", "8", "AC 8"),
        ("<judging ", "8", "8", "2", "WA 2"),
        ("<judging ", "8", "100", "50", "WA 4"),
        ("<judging ", "8", "ok", "50", "JE 0"),
        (percent, "400", "100", "50", "WA 200"),
    ] {
        let xml = SMALL.replace(r#"method="manual""#, &format!(r#"points="{worth}""#));
        let project = package(&xml.replace("<judging ", judging));
        project.files(&[
            ("g/files/check.sh", checker),
            ("g/tests/01.a", answer),
            ("mine.sh", &format!("echo {output}")),
        ]);
        let ran = project.report("test mine.sh --data g");
        assert_eq!(
            ran.scores(),
            [format!("mine.sh {expected}")],
            "{worth} {answer} {output}\n{ran}"
        );
        assert_eq!(ran.case(0)["verdict"], expected[..2]);
    }
}
