//! `grader class` with a roster: who gets which grade, and the file that goes back to the site.

use crate::support::class::{self, RIGHT, WRONG, rows};
use crate::support::zips::zipped;
use crate::support::{Project, formats};

/// As a spreadsheet in Spanish saves it.
const WORKSHEET: &str = "Identificador;Nombre completo;Estado;Calificación;Calificación máxima;Última modificación (calificación);Comentarios\r
Participante101;Ana Pérez;Enviado;1;7,5;lunes, 10:00;Late, but fine\r
Participante102;Bo Li;Enviado;;7,5;-;\r
Participante103;Cy Doe;Enviado;6,5;7,5;-;\"By hand;\nwell done\"\r
Participante104;Di Ng;Sin entrega;;7,5;-;\r
Participante105;Ed Oh;Sin entrega;5;7,5;-;\r
";

fn moodle_class() -> Project {
    let project = class::assignment(&["p1", "p<2>"]);
    let download = zipped(&[
        ("Ana Pérez_101_assignsubmission_file/p1.sh", RIGHT),
        ("Ana Pérez_101_assignsubmission_file/p2.sh", RIGHT),
        ("Bo Li_102_assignsubmission_file/p1.sh", RIGHT),
        ("Cy Doe_103_assignsubmission_file/answers.pdf", "%PDF"),
        ("Gone Away_106_assignsubmission_file/p1.sh", RIGHT),
    ]);
    project
        .write("all.zip", download)
        .write("sheet.csv", WORKSHEET);
    project
}

#[test]
#[cfg_attr(windows, ignore = "has a problem whose id is no file name there")]
fn moodle_s_worksheet_comes_back_with_only_grades_and_comments_changed() {
    let project = moodle_class();
    let words = "class all.zip --roster sheet.csv --upload back.csv";
    assert_eq!(
        rows(&project, words, 2)[1..],
        [
            "Ana Pérez|101|10|10|20|20|graded|",
            "Bo Li|102|10|0|10|20|graded|nothing for p<2>",
            "Cy Doe|103||||20|review|there is no source, only answers.pdf",
            "Di Ng|104|0|0|0|20|missing|",
            "Ed Oh|105|0|0|0|20|missing|",
            "Gone Away|106|10|0||20|review|this submission matches no one in the roster; nothing for p<2>; it earns 10",
        ]
    );
    let back = project.read("back.csv");
    assert_eq!(
        back,
        "\u{feff}Identificador,Nombre completo,Estado,Calificación,Calificación máxima,Última modificación (calificación),Comentarios\r
Participante101,Ana Pérez,Enviado,7.50,\"7,5\",\"lunes, 10:00\",\"Late, but fine Automatic tests: 20 of 20 points (p1: 10, p&lt;2&gt;: 10).\"\r
Participante102,Bo Li,Enviado,3.75,\"7,5\",-,\"Automatic tests: 10 of 20 points (p1: 10, p&lt;2&gt;: 0). Nothing was found for p&lt;2&gt;.\"\r
Participante103,Cy Doe,Enviado,\"6,5\",\"7,5\",-,\"By hand;\nwell done\"\r
Participante104,Di Ng,Sin entrega,0.00,\"7,5\",-,Automatic tests: nothing was submitted.\r
Participante105,Ed Oh,Sin entrega,5,\"7,5\",-,\r
"
    );
    // Next week's worksheet has this week's comments in it.
    project
        .run("class all.zip --roster back.csv --upload again.csv")
        .exits(2);
    assert_eq!(project.read("again.csv"), back);
    assert!(!project.run(words).stderr.contains("warning"));

    let by_hand = back.replace("5,\"7,5\",-,\r", "5,\"7,5\",-,Oral exam\r");
    project
        .write("back.csv", &by_hand)
        .run(words)
        .complains(&["back.old-1.csv"]);
    assert_eq!(project.read("back.old-1.csv"), by_hand);
    for flag in ["--upload", "--csv", "--html"] {
        let words = format!("class all.zip --roster sheet.csv {flag} ./sheet.csv");
        project
            .run(&words)
            .exits(2)
            .complains(&["would write over"]);
    }
    assert_eq!(project.read("sheet.csv"), WORKSHEET);

    // Another assignment has other ids.
    project.write("sheet.csv", WORKSHEET.replace("nte10", "nte20"));
    let rows = rows(&project, words, 2);
    assert_eq!(rows[2], "Bo Li|202||||20|review|Bo Li may be theirs");
    assert!(rows[4].starts_with("Di Ng|204||||20|missing|no grade"));
    assert!(rows[6].contains("has the name of Ana Pérez (201) but another id"));
}

#[test]
#[cfg_attr(windows, ignore = "has a problem whose id is no file name there")]
fn shards_and_cached_runs_give_the_same_files() {
    let project = moodle_class();
    let reports = |name| format!("--csv {name}.csv --upload {name}-up.csv --feedback {name}");
    let files = |name| [".csv", "-up.csv"].map(|end| project.read(format!("{name}{end}")));
    let words = "class all.zip --roster sheet.csv";
    project
        .run(&format!("{words} {} --cached", reports("one")))
        .exits(2);
    project
        .run(&format!("{words} {} --cached", reports("two")))
        .prints(&["4 reused"]);
    assert_eq!(files("two"), files("one"));
    for (for_shards, for_merge) in [(words, ""), ("class all.zip", "--roster sheet.csv")] {
        for shard in 1..=3 {
            project
                .run(&format!(
                    "{for_shards} --shard {shard}/3 --json {shard}.json"
                ))
                .exits(0);
        }
        let merge = format!("merge 1.json 2.json 3.json {for_merge}");
        let ran = project
            .report(&format!("{merge} {}", reports("merged")))
            .exits(2);
        assert_eq!(files("merged"), files("one"));
        assert!(project.read("merged/Bo_Li.html").contains("Graded: p1.sh"));
        formats::assert_fits_schema(&ran.json());
        assert_eq!(ran.json()["students"][1]["total"], 10);
        project
            .run(&format!("{merge} --upload sheet.csv"))
            .exits(2)
            .complains(&["would write over"]);
    }
    assert_eq!(project.read("sheet.csv"), WORKSHEET);
    project
        .run("merge 1.json 2.json 3.json --upload x.csv")
        .exits(2)
        .complains(&["needs the roster"]);
    project
        .run(&format!("{words} --shard 1/2 --upload x.csv"))
        .exits(2)
        .complains(&["give this flag to `grader merge`"]);
}

#[test]
fn canvas_s_gradebook_gets_one_column_filled() {
    let project = class::assignment(&["p"]);
    let gradebook = |grades: [&str; 4]| {
        let [ana, bo, cy, di] = grades;
        format!(
            "Student,ID,SIS Login ID,Section,Quiz (1),Lab 2 (2),Current Score\r
    Points Possible,,,,5.00,20.00,(read only)\r
\"Pérez, Ana\",101,ap,A,4.00,{ana},80.00\r
\"Li, Bo\",102,bl,A,,{bo},\r
\"Doe, Cy\",103,cd,A,EX,{cy},\r
\"Ng, Di\",104,dn,A,,{di},\r
"
        )
    };
    project
        .write("book.csv", gradebook(["", "3.00", "EX", ""]))
        .files(&[
            ("s/perezana_101_9001_a.sh", RIGHT),
            ("s/libo_102_9002_a.sh", WRONG),
            ("s/doecy_103_9003_a.sh", RIGHT),
        ]);
    let words = "class s --roster book.csv --upload up.csv";
    project
        .run(words)
        .exits(2)
        .complains(&["several assignments", "Quiz (1), Lab 2 (2)"]);
    let words = format!("{words} --column lab2");
    assert_eq!(
        rows(&project, &words, 1)[1],
        "Pérez, Ana|101|10|10|10|graded|"
    );
    assert_eq!(
        project.read("up.csv"),
        gradebook(["20.00", "0.00", "EX", "0.00"])
    );

    // Canvas does not say who else is in a group.
    project.write("t/team1_101_9001_a.sh", RIGHT);
    assert_eq!(
        rows(&project, &words.replace(" s ", " t "), 1)[1..3],
        [
            "Pérez, Ana|101|10|10|10|graded|sent as team1",
            "Li, Bo|102|||10|missing|no grade, since they may have a part in team1",
        ]
    );
    assert_eq!(
        project.read("up.csv"),
        gradebook(["20.00", "3.00", "EX", ""])
    );
}

#[test]
fn moodle_s_groups_share_their_grade() {
    let project = class::assignment(&["p"]);
    project
        .write("s/Blue_2_assignsubmission_file/a.sh", RIGHT)
        .write(
            "sheet.csv",
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ana,Submitted,Blue,,100.00,-
Participant 2,Bo,No submission,Red,,100.00,-
Participant 3,Cy,Submitted,Blue,,100.00,-",
        );
    assert_eq!(
        rows(&project, "class s --roster sheet.csv", 1)[1..],
        [
            "Ana|1|10|10|10|graded|sent as Blue",
            "Bo|2|0|0|10|missing|",
            "Cy|3|10|10|10|graded|sent as Blue"
        ]
    );
}

#[test]
fn a_submission_that_fits_no_one_or_two_is_named() {
    let project = class::assignment(&["p"]);
    project.write(
        "list.txt",
        "Ana Pérez\nAna Ruiz\nBo Li\nCy Doe\nDi Ng\nEd Oh\n",
    );
    for name in ["ana", "li_bo", "cy", "Di Ng", "ng-di", "someone"] {
        project.write(format!("s/{name}.sh"), RIGHT);
    }
    let words = "class s --roster list.txt";
    assert_eq!(
        rows(&project, words, 2)[1..],
        [
            "Ana Pérez||||10|review|ana may be theirs",
            "Ana Ruiz||||10|review|ana may be theirs",
            "Bo Li||10|10|10|graded|",
            "Cy Doe||10|10|10|graded|sent as cy",
            "Di Ng||||10|review|there are several submissions: Di Ng, ng-di",
            "Ed Oh||||10|missing|no grade, since they may have a part in someone",
            "ana||10||10|review|this submission fits several students: Ana Pérez, Ana Ruiz; it earns 10",
            "someone||10||10|review|this submission matches no one in the roster; it earns 10",
        ]
    );
    let ran = project
        .run(&format!("{words} --student doe --upload up.csv"))
        .exits(0);
    ran.prints(&["the submission cy is taken to be from Cy Doe"]);
    assert_eq!(
        formats::sheet(&project.read("up.csv"))[3..5],
        [["Bo Li", ""], ["Cy Doe", "10"]]
    );

    // A partner's name and the number of a row are not the student's.
    project.write(
        "pairs.csv",
        "No,name,partner\n1,Ana Ruiz Gil,Bo\n2,Bo Li Chen,Ana Ruiz\n",
    );
    project.files(&[
        ("t/Ana Ruiz.sh", WRONG),
        ("t/Bo.sh", RIGHT),
        ("t/2.sh", RIGHT),
    ]);
    assert_eq!(
        rows(&project, "class t --roster pairs.csv", 2)[1..3],
        [
            "Ana Ruiz Gil||0|0|10|graded|sent as Ana Ruiz",
            "Bo Li Chen||10|10|10|graded|sent as Bo"
        ]
    );

    project
        .write("list.txt", b"Ana P\xe9rez\n")
        .run(words)
        .exits(2)
        .complains(&["list.txt:1", "CSV UTF-8"]);
    project
        .write("list.txt", zipped(&[("sheet.xml", "")]))
        .run(words)
        .exits(2)
        .complains(&["workbook"]);
}
