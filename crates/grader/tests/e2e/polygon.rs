//! Polygon packages.

use crate::support::Project;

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
        ("files/check.sh", "files/none.sh", "but lacks it"),
        ("4000", "soon", "`time-limit` must be a number"),
        (
            r#"<dependency group="1""#,
            r#"<dependency group="2""#,
            "form a circle",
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
