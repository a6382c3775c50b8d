//! `grader class`: finding each student, and their program for each problem, in what they sent.

use std::fs;

use crate::support::class::{self, RIGHT, WRONG, rows};
use crate::support::zips::{nested, zipped};
use crate::support::{Project, host, system};

#[test]
fn moodle_s_download_has_a_row_for_each_student_in_either_form() {
    let project = class::assignment(&["p"]);
    let entries = [
        ("Zoë Ruiz_101_assignsubmission_file_/src/main.sh", RIGHT),
        (
            "Zoë Ruiz_101_assignsubmission_onlinetext_/onlinetext.html",
            "Done",
        ),
        ("Bo Li_102_assignsubmission_file/main.sh", WRONG),
        ("Bo Li_103_assignsubmission_file_my_work.sh", RIGHT),
        ("=Cy_104_assignsubmission_onlinetext/onlinetext.html", "cat"),
    ];
    project.write("all.zip", zipped(&entries));
    for (name, content) in entries {
        project.write(format!("unpacked/course/{name}"), content);
    }
    let expected = [
        "student|id|t|total|max|status|note",
        "Bo Li|102|0|0|10|graded|",
        "Bo Li|103|10|10|10|graded|",
        "'=Cy|104|||10|review|there is no file, only text or a link typed into the site",
        "Zoë Ruiz|101|10|10|10|graded|",
    ];
    assert_eq!(rows(&project, "class all.zip", 2), expected);
    assert_eq!(rows(&project, "class unpacked", 2), expected);

    let ran = project
        .run("class all.zip --feedback pages --html class.html --junit j.xml")
        .exits(2);
    let ran = ran.prints(&[
        "Bo Li (103)",
        "3/4 students graded (2 with full marks), 1 to review",
    ]);
    assert!(
        ran.stderr
            .trim_end()
            .ends_with("review: =Cy: there is no file, only text or a link typed into the site")
    );
    assert!(project.read("j.xml").contains("=Cy: there is no file"));
    assert!(
        project
            .read("pages/Zoë_Ruiz.html")
            .contains("Graded: main.sh")
    );
    let page = project.read("pages/Bo_Li__103_.html");
    assert!(page.contains("Graded: my_work.sh") && !page.contains("102)"));
    assert!(!(page + &project.read("class.html")).contains(".cached"));
}

#[test]
fn canvas_s_files_get_their_names_back() {
    if !host::has("python3") {
        return;
    }
    let project = class::assignment(&["p"]);
    let (main, library) = ("import lib\n", "print(input())\n");
    project.write(
        "submissions.zip",
        zipped(&[
            ("perezana_LATE_101_9001_main-2.py", main),
            ("perezana_LATE_101_9002_lib-1.py.txt", library),
            ("libo_102_9003_main-1.sh", ". \"${0%/*}/part-1.sh\""),
            ("libo_102_9004_part-1.sh", RIGHT),
            ("doecy_103_9005_main.sh", WRONG),
            ("doecy_103_9006_main-1.sh", RIGHT),
            ("ngdi_104_link.html", "<a>"),
        ]),
    );
    assert_eq!(
        rows(&project, "class submissions.zip", 2)[1..],
        [
            "doecy|103|||10|review|main-1.sh may be a later version of main.sh",
            "libo|102|10|10|10|graded|",
            "ngdi|104|||10|review|there is no file, only text or a link typed into the site",
            "perezana|101|10|10|10|graded|late",
        ]
    );
}

#[test]
fn a_folder_s_entries_are_named_after_the_students() {
    let project = class::assignment(&["p"]);
    project.files(&[
        ("hw1-submissions/hw1-ana/main.sh", RIGHT),
        ("hw1-submissions/hw1-ana/.git/hooks/main.sh", WRONG),
        ("hw1-submissions/BO.SH", RIGHT),
        ("hw1-submissions/BO.pdf", "%PDF"),
        ("hw1-submissions/cy.ruiz.sh.txt", RIGHT),
        ("hw1-submissions/Thumbs.db", ""),
        ("hw1-submissions/list.csv", "ana"),
    ]);
    let expected = [
        "ana||10|10|10|graded|",
        "BO||10|10|10|graded|",
        "cy.ruiz||10|10|10|graded|",
    ];
    assert_eq!(rows(&project, "class hw1-submissions", 0)[1..], expected);
    project.write(
        "folder.zip",
        zipped(&[("s/ana/main.sh", RIGHT), ("s/bo.sh", RIGHT)]),
    );
    project.write(
        "one.zip",
        zipped(&[("ana/main.sh", RIGHT), ("ana/notes.txt", "")]),
    );
    assert_eq!(rows(&project, "class folder.zip", 0).len(), 3);
    assert_eq!(rows(&project, "class one.zip", 0)[1..], expected[..1]);

    project.pair("cases/1", "1\n", "1\n");
    assert_eq!(
        rows(&project, "class one.zip --data cases", 0)[1],
        "ana||1|1|1|graded|"
    );
    fs::create_dir(project.path("nobody")).unwrap();
    for (words, phrase) in [
        ("class nobody", "holds no submissions"),
        ("class .", "holds the test data too"),
        ("class grader.toml", "cannot read this as a zip"),
        ("class one.zip --problem p/t", "only a part of a problem"),
        ("class one.zip --student anna", "did you mean `ana`"),
        ("class one.zip --fail-fast", "a grade needs every case"),
        ("class one.zip --gradescope -", "takes one submission"),
        ("class one.zip --csv one.zip", "would write over"),
    ] {
        project.run(words).exits(2).complains(&[phrase]);
    }
}

#[test]
fn files_are_matched_to_problems_and_a_doubt_is_no_zero() {
    let project = class::assignment(&["p1", "p2"]);
    project.append("grader.toml", b"[problems.p2]\nmatch = ['ex2*']\n");
    let library = ". \"${0%/*}/library.sh\"";
    project.files(&[
        ("s/a/P1.SH", RIGHT),
        ("s/a/hw/p_2/main.sh", RIGHT),
        ("s/b_p1.sh", RIGHT),
        ("s/b_p2.sh", WRONG),
        ("s/c/p1.sh", library),
        ("s/c/library.sh", RIGHT),
        ("s/d/p1.sh", RIGHT),
        ("s/d/second.sh", RIGHT),
        ("s/e/p1.sh", RIGHT),
        ("s/e/old/p1.sh", WRONG),
        ("s/e/Ex2_final.sh", RIGHT),
        ("s/f/p1.sh", WRONG),
        ("s/f/new/p1.sh", RIGHT),
        ("s/f/p2.pdf", "%PDF"),
        ("s/g/v1/p1.sh", WRONG),
        ("s/g/v2/p1.sh", RIGHT),
        ("s/g/p2.sh", " \n"),
        ("s/h/p1.sh", RIGHT),
        ("s/h/rest.rar", "Rar!"),
    ]);
    project.write(
        "s/i/p1.zip",
        zipped(&[("p1.sh", RIGHT), ("p2.sh.txt", RIGHT)]),
    );
    assert_eq!(
        rows(&project, "class s --feedback pages", 2),
        [
            "student|id|p1|p2|total|max|status|note",
            "a||10|10|20|20|graded|",
            "b||10|0|10|20|graded|",
            "c||10|0|10|20|graded|nothing for p2",
            "d||10|||20|review|p2: no file is named after the problem, but the answer may be second.sh",
            "e||10|10|20|20|graded|p1.sh was graded, but there is also old/p1.sh",
            "f|||||20|review|p1: p1.sh was graded, but there is also new/p1.sh; p2: there is no source, only p2.pdf",
            "g|||||20|review|p1: it could be v1/p1.sh or v2/p1.sh; p2: p2.sh is empty",
            "h||10|||20|review|p2: cannot open rest.rar: only zips are unpacked",
            "i||10|10|20|20|graded|",
        ]
    );
    let page = project.read("pages/c.html");
    assert!(page.contains("10 of 20") && page.contains("No file or folder was found for p2"));
    assert!(
        project
            .read("pages/f.html")
            .contains("There is no grade yet")
    );
    // The other problem's files are no part of the one that is graded.
    assert_eq!(
        rows(&project, "class s --problem p2 --student b", 1)[1..],
        ["b||0|0|10|graded|"]
    );
    project
        .run("class s --student b")
        .exits(1)
        .prints(&["WA p2/t/1", "expected 1"]);
    project.run("class s --student c --min-score 10").exits(0);
    project.run("class s --student c --min-score 11").exits(1);
}

#[test]
fn work_in_an_unexpected_form_goes_to_review() {
    let project = class::assignment(&["suma", "primo"]);
    project.files(&[
        ("s/a/suma.sh", "echo to do"),
        ("s/a/primo.sh", "# Write your program here\n"),
        ("s/a/mine.sh", RIGHT),
        ("s/b/suma.sh", RIGHT),
        ("s/b/Untitled.ipynb", r#"{"source": ["print(input())"]}"#),
        ("s/c/suma.sh", RIGHT),
        ("s/c/primo.sh", r"{\rtf1 cat}"),
        ("s/d/suma/main.sh", WRONG),
        ("s/d/suma/mine.sh", RIGHT),
        ("s/Eva Primo/Eva Primo/suma.sh", RIGHT),
        ("s/Eva Primo/notes.txt", "I had no time for the other."),
    ]);
    project.write("s/d/primo.sh", b"echo a\xf1o");
    assert_eq!(
        rows(&project, "class s", 2)[1..],
        [
            "a|||||20|review|primo: primo.sh is empty; suma: mine.sh was not graded, and may be the answer",
            "b|||10||20|review|primo: no file is named after the problem, but the answer may be Untitled.ipynb",
            "c|||10||20|review|primo: primo.sh is a word processor's document, and not plain text",
            "d|||||20|review|primo: primo.sh is not in UTF-8, which can cost points; suma: only one of suma/main.sh, suma/mine.sh was run",
            "Eva Primo||0|10|10|20|graded|nothing for primo",
        ]
    );
}

#[test]
fn zips_are_opened_within_limits_that_hold_for_each_student_alone() {
    let project = class::assignment(&["p"]);
    let mut huge = zipped(&[("main.sh", RIGHT.as_bytes()), ("data", &[0; 100_000])]);
    for at in 0..huge.len() - 4 {
        if huge[at..].starts_with(&100_000u32.to_le_bytes()) {
            huge[at..at + 4].copy_from_slice(&(3u32 << 30).to_le_bytes());
        }
    }
    let untidy = [
        ("hw/work.sh", RIGHT),
        ("hw/env/pyvenv.cfg", ""),
        ("hw/env/bin/main.sh", WRONG),
        ("hw/node_modules/left/main.sh", WRONG),
        ("__MACOSX/hw/._work.sh", ""),
    ];
    let entries = [
        ("a/deep.zip", nested(4, "main.sh", RIGHT)),
        ("b/deeper.zip", nested(5, "main.sh", RIGHT)),
        ("c/huge.zip", huge),
        ("d/cut.zip", b"PK".to_vec()),
        ("e/hw.zip", zipped(&untidy)),
        ("e/report.pdf", vec![0; 2 << 20]),
        ("f/main.sh", WRONG.into()),
        ("f/new.zip", nested(1, "main.sh", RIGHT)),
        ("g/work.sh", WRONG.into()),
        ("g/same.zip", nested(1, "work.sh", WRONG)),
        ("h/out.zip", nested(1, "../../../main.sh", RIGHT)),
    ];
    project.write("all.zip", zipped(&entries));
    for (name, content) in &entries {
        project.write(format!("s/{name}"), content);
    }
    let expected = [
        "a||10|10|10|graded|",
        "b||||10|review|cannot open the submission: its zips are nested more than 4 deep",
        "c||||10|review|cannot open the submission: it holds more than 64 MiB",
        "d||||10|review|cannot open cut.zip: ",
        "e||10|10|10|graded|",
        "f||||10|review|there is code both in new.zip and beside it",
        "g||0|0|10|graded|",
        "h||||10|review|cannot open out.zip: its entry ../../../main.sh would lie outside",
    ];
    for words in ["class all.zip", "class s"] {
        let rows = rows(&project, words, 2);
        assert_eq!(rows.len(), expected.len() + 1);
        for (row, start) in rows[1..].iter().zip(expected) {
            assert!(row.starts_with(start), "{words}: {row}");
        }
    }
    project.write("s/i/main.sh.txt", RIGHT);
    let ran = project
        .report("test s/a s/b s/c/huge.zip s/e s/i --problem p")
        .exits(2);
    assert_eq!(
        ran.results(),
        ["s/a AC", "s/b JE", "s/c/huge.zip JE", "s/e AC", "s/i AC"]
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn nobody_gets_at_a_classmate_s_work() {
    let project = class::assignment(&["p"]);
    let path = |name: &str| project.path(name).display().to_string();
    project
        .write("s/ana/main.sh", RIGHT)
        .write("s/bo/main.sh", format!(". {}", path("s/ana/main.sh")))
        .write("s/cy/note.txt", "");
    system::symlink("../ana/main.sh", project.path("s/cy/main.sh")).unwrap();
    system::symlink("ana", project.path("s/di")).unwrap();
    assert_eq!(
        rows(&project, "class s --allow-read .", 2)[2..],
        [
            "bo||0|0|10|graded|",
            "cy||||10|review|cannot open the submission: its entry main.sh is a link to something outside it",
            "di||||10|review|cannot open the submission: di is a link, which may lead to someone else's work",
        ]
    );
}

#[test]
fn a_fault_on_the_teacher_s_side_gives_no_one_a_zero() {
    let project: Project = class::assignment(&["p1", "p2"]);
    project.files(&[
        ("s/ana/p1.sh", RIGHT),
        ("s/ana/p2.sh", RIGHT),
        ("s/bo/p1.hs", "main = interact id"),
    ]);
    project
        .run("class s --csv g.csv")
        .exits(2)
        .complains(&["review: bo: p1: the language `haskell` is not known"]);
    let whole = project.read("g.csv");
    project.write("problems/p2/checker.sh", "exit 3");
    assert!(rows(&project, "class s", 2)[1].starts_with("ana||10|||20|review|p2: "));
    project
        .write("s/cy/p1/main.sh", b"c\0a\0t\0")
        .write("problems/p2/checker.sh", "exit 0");
    fs::remove_dir_all(project.path("s/bo")).unwrap();
    project.run("class s --shard 1/1 --json 1.json").exits(2);
    assert_eq!(
        rows(&project, "merge 1.json", 2),
        rows(&project, "class s", 2)
    );
    fs::remove_file(project.path("testdata/p2/t/1.out")).unwrap();
    project
        .run("class s --csv g.csv")
        .exits(2)
        .complains(&["old gradebook was kept"]);
    assert_eq!(project.read("g.csv"), whole);
}
