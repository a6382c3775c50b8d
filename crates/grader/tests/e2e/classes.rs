//! Grading a class: gradebooks, feedback pages, hidden suites, and resuming after an interrupt.

use std::fs::{self, File};
use std::io::Write;

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::class::{self, ALL};
use crate::support::system::Slashed;
use crate::support::{Live, Project, formats, host};

fn rows(project: &Project, words: &str, code: i32) -> Vec<String> {
    let csv = project.run(&format!("{words} --csv -")).exits(code).stdout;
    formats::sheet(&csv)
        .iter()
        .map(|row| row.join(" "))
        .collect()
}

#[test]
fn the_gradebook_has_a_row_for_each_file_folder_or_zip() {
    let project = class::project();
    let mut zip = ZipWriter::new(File::create(project.path("s/cy.zip")).unwrap());
    zip.start_file("work/main.sh", SimpleFileOptions::default())
        .unwrap();
    zip.write_all(b"sed /22/d").unwrap();
    zip.finish().unwrap();
    project.write("s/di.zip", "cut short");
    assert_eq!(
        rows(&project, &format!("{ALL} s/cy.zip s/di.zip"), 1),
        [
            "student large sample small total max verdict submission",
            "ana 60 0 40 100 100 AC s/ana",
            "bo 40 0 40 80 100 WA s/bo/main.sh",
            "José 0 0 0 0 100 RE s/José.sh",
            "zoe.txt 0 0 0 0 100 CE s/zoe.txt",
            "cy 60 0 0 60 100 WA s/cy.zip",
            "di 0 0 0 0 100 CE s/di.zip",
        ]
    );
    project
        .run("test s/ana --problem p --csv s/cy.zip")
        .exits(2)
        .complains(&["would write over"]);
}

#[test]
fn with_no_points_cases_count_and_a_judge_error_is_no_grade() {
    let project = class::project();
    let words = "test s/ana/main.sh s/bo/main.sh --problem p";
    project.config(class::CONFIG.split("[problems").next().unwrap());
    assert_eq!(
        rows(&project, words, 1)[1..],
        [
            "ana 3 1 2 6 6 AC s/ana/main.sh",
            "bo 2 1 2 5 6 WA s/bo/main.sh"
        ]
    );

    project.write("problems/p/checker.sh", "cmp -s $2 $3 || exit 3");
    assert_eq!(
        rows(&project, words, 2)[1..],
        ["ana 3 1 2 6 6 AC s/ana/main.sh", "bo      JE s/bo/main.sh"]
    );
    let results = project
        .run("test s/bo --problem p --gradescope -")
        .exits(2)
        .json();
    assert!(results["score"].is_null() && results["output"].as_str().unwrap().contains("no grade"));
}

#[test]
fn a_lost_suite_leaves_everyone_without_a_grade() {
    let project = class::project();
    fs::remove_dir_all(project.path("testdata/p/large")).unwrap();
    let ran = project.run("test s/ana --problem p --csv -").exits(2);
    let sheet = formats::sheet(&ran.stdout);
    assert_eq!(sheet[0][3..6], ["total", "max", "verdict"]);
    assert_eq!(sheet[1][3..6], ["", "", "JE"]);
}

#[test]
fn a_student_s_page_has_nothing_of_anyone_else() {
    let project = class::project();
    project.run(&format!("{ALL} --feedback out/pages")).exits(1);
    let marks = [
        ("ana", "\"ana\""),
        ("bo", "\"bo\""),
        ("bo", "got 778"),
        ("José", "José"),
        ("José", "cannot do"),
        ("zoe.txt", "zoe"),
    ];
    assert_eq!(fs::read_dir(project.path("out/pages")).unwrap().count(), 4);
    for (reader, _) in marks {
        let page = project.read(format!("out/pages/{reader}.html"));
        for (owner, mark) in marks {
            assert_eq!(page.contains(mark), owner == reader, "{mark} for {reader}");
        }
        assert!(!page.contains(project.outside.to_str().unwrap()));
        for path in ["s/ana", "s/bo", "s/José", "s/zoe"] {
            assert!(!page.contains(path), "{path} for {reader}");
        }
    }
}

#[test]
fn a_hidden_suite_shows_its_verdict_and_nothing_else() {
    let project = class::project();
    project
        .config(&format!(
            "{}[problems.p.suites.secret]\nhidden = true",
            class::CONFIG
        ))
        .case("p/secret/inner/wrong", "SECRET-input\n", "SECRET-answer\n")
        .case("p/secret/inner/crash", "SECRET-crash\n", "SECRET-answer\n")
        .case("p/secret/inner/right", "SECRET-same\n", "SECRET-same\n")
        .write(
            "s/loud.sh",
            "read a; echo $a; echo $a-stderr >&2; [ $a != SECRET-crash ]",
        );
    let for_owner = ["j.xml", "m.md", "r.html", "r.json"];
    let words =
        "test s/loud.sh --problem p -v --junit j.xml --markdown m.md --html r.html --json r.json";
    for (flags, shows) in [("", false), ("--show-hidden", true), ("--cached", false)] {
        let mut command = project.command(&format!(
            "{words} --feedback pages --gradescope g.json {flags}"
        ));
        let ran = crate::support::Ran::of(command.env("GITHUB_ACTIONS", "true"))
            .exits(1)
            .prints(&["secret/inner", "RE"]);
        for text in for_owner
            .map(|file| project.read(file))
            .into_iter()
            .chain([ran.to_string()])
        {
            assert_eq!(text.contains("SECRET"), shows, "{flags}: {text}");
        }
        for text in ["pages/loud.html", "g.json"].map(|file| project.read(file)) {
            assert!(
                text.contains("secret/inner") && !text.contains("SECRET"),
                "{flags}: {text}"
            );
        }
    }
    let shard = project
        .report("test s/loud.sh --problem p --shard 1/1")
        .exits(1);
    assert!(!shard.to_string().contains("SECRET"));
    project.write(
        "problems/p/checker.sh",
        "cat $3 >&2; grep -q SECRET $3 || exit 0; exit 3",
    );
    let failed = project
        .run(words)
        .exits(2)
        .complains(&["a hidden case had a judge error"]);
    assert!(
        !(failed.to_string() + &for_owner.map(|file| project.read(file)).concat())
            .contains("SECRET")
    );
}

#[test]
fn gradescope_gets_a_test_for_each_suite() {
    let project = class::project();
    let results = project
        .run("test s/bo --problem p --gradescope -")
        .exits(1)
        .json();
    let line = |test: &Value| {
        format!(
            "{} {}/{} {}",
            test["name"], test["score"], test["max_score"], test["status"]
        )
    };
    assert_eq!(
        Vec::from_iter(results["tests"].as_array().unwrap().iter().map(line)),
        [
            r#""p/large" 40.0/60.0 "failed""#,
            r#""p/sample" 0.0/0.0 "passed""#,
            r#""p/small" 40.0/40.0 "passed""#
        ]
    );
    assert_eq!(results["score"], 80.0);
    assert!(
        results["tests"][0]["output"]
            .as_str()
            .unwrap()
            .contains("expected 777, got 778")
    );
    project
        .run(&format!("{ALL} --gradescope g.json"))
        .exits(2)
        .complains(&["takes one submission"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn an_interrupted_class_goes_on_where_it_stopped() {
    let project = class::project();
    let pause = project.outside.join("pause");
    // Running a sleep from the project is how the test sees that it has begun.
    project
        .install(&host::on_path("sleep").unwrap(), "tools/sleep")
        .write(
            "s/slow.sh",
            format!(
                "[ -e {} ] && {} 30; cat",
                pause.slashed(),
                project.path("tools/sleep").slashed()
            ),
        )
        .write("../pause", "");
    let words = format!(
        "{ALL} s/slow.sh -j1 --wall-limit 40 --allow-read tools --csv grades.csv --feedback pages"
    );
    let mut grader = Live::start(&project, &words);
    host::eventually("the last student runs", || project.running_solutions() > 0);
    assert_eq!(grader.interrupt(), Some(130));
    let sheet = formats::sheet(&project.read("grades.csv"));
    assert_eq!([&sheet[2][4], &sheet[5][4], &sheet[5][6]], ["80", "", "SK"]);

    fs::remove_file(pause).unwrap();
    project
        .run(&format!("{words} --cached"))
        .exits(1)
        .prints(&["18 reused"]);
    assert_eq!(formats::sheet(&project.read("grades.csv"))[5][4], "100");
    assert!(project.read("pages/bo.html").contains(r#"["778",true]"#));
}

#[test]
fn only_so_many_failures_keep_their_evidence() {
    let project = Project::none();
    project.script("noisy", "echo noise >&2");
    (0..10).for_each(|case| _ = project.pair(&format!("data/s/{case}"), "1\n", "1\n"));
    // Submissions that are no program cost no time, yet take their share.
    let names: Vec<String> = (0..999).map(|number| format!("{number}.txt")).collect();
    names.iter().for_each(|name| _ = project.write(name, ""));
    let xml = project
        .run(&format!(
            "test noisy {} --data data --junit -",
            names.join(" ")
        ))
        .exits(1)
        .stdout;
    assert_eq!(
        (
            xml.matches("│ noise").count(),
            xml.matches(r#"type="WA""#).count()
        ),
        (4, 10)
    );
}

#[test]
fn nobody_builds_with_a_classmate_s_header() {
    if !host::has("gcc") {
        return;
    }
    let project = class::project();
    project.files(&[
        ("lib.h", "#include <stdio.h>"),
        ("u/ana/own.h", "#include \"../../lib.h\"\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }"),
        ("u/ana/main.c", "#include \"own.h\""),
        ("u/bo/main.c", "#include \"../ana/own.h\""),
    ]);
    let ran = project
        .report("test u/ana/main.c u/bo/main.c --problem p")
        .exits(1);
    assert_eq!(ran.results(), ["u/ana/main.c AC", "u/bo/main.c CE"]);
    assert!(!ran.stdout.contains("getchar"));
}

#[test]
fn a_zip_may_be_alone_in_a_folder_and_hold_an_ide_s_files() {
    let project = class::project();
    fs::create_dir(project.path("s/cy_file_")).unwrap();
    let mut zip = ZipWriter::new(File::create(project.path("s/cy_file_/hw.zip")).unwrap());
    for (name, content) in [
        ("hw.sh", "cat"),
        ("build/CMakeFiles/a.c", ""),
        ("build/CMakeFiles/b.c", ""),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    project.run("test s/cy_file_ --problem p").exits(0);
    project
        .write("s/cy_file_/note.txt", "")
        .run("test s/cy_file_ --problem p")
        .exits(0);
    let [zip, rar] = ["zip", "rar"].map(|kind| project.path(format!("s/cy_file_/hw.{kind}")));
    fs::rename(zip, rar).unwrap();
    project
        .run("test s/cy_file_ --problem p")
        .exits(2)
        .complains(&["it may be in hw.rar"]);
}

#[test]
fn the_teacher_s_slips_cost_no_student_anything() {
    let project = class::project();
    project
        .write("grades.csv", "last week")
        .script("s/exe", "cat")
        .write("s/di.rb", "");
    for (words, phrase) in [
        (
            "test --feedback s/ana s/bo --problem p",
            "would write among sources",
        ),
        ("test --csv s/José.sh s/bo --problem p", "would write over"),
        ("test --csv s/exe s/bo --problem p", "would write over"),
        ("test --csv s/di.rb s/bo --problem p", "would write over"),
        ("test s/ana --problem nope --csv grades.csv", "nope"),
        (
            "test s/ana --problem p --case small --csv grades.csv",
            "a grade needs every case",
        ),
        (
            "test s/ana --data testdata --csv grades.csv",
            "settings would be lost",
        ),
    ] {
        project.run(words).exits(2).complains(&[phrase]);
    }
    assert_eq!(project.read("grades.csv"), "last week");
    fs::remove_file(project.path("testdata/p/small/1.out")).unwrap();
    assert_eq!(
        rows(&project, "test s/ana --problem p", 2)[1],
        "ana      JE s/ana"
    );
}

#[test]
fn a_gradebook_with_more_students_or_of_another_kind_is_not_lost() {
    let project = class::project();
    project.run(&format!("{ALL} --csv g.csv")).exits(1);
    let whole = project.read("g.csv");
    assert_eq!(project.run(&format!("{ALL} --csv g.csv")).stderr, "");
    project
        .run("test s/ana --problem p --csv g.csv")
        .exits(0)
        .complains(&["g.old-1.csv"]);
    assert_eq!(project.read("g.old-1.csv"), whole);
    project
        .write("own.csv", "name,midterm\nana,7\n")
        .run("test s/ana --problem p --csv own.csv")
        .exits(2)
        .complains(&["not a gradebook"]);
}
