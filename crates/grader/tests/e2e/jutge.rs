//! Problems from Jutge.org.

use crate::support::Project;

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
            ("{a,b}\n", "{B, a}\n", "PE"),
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
