//! Which files a report may overwrite, and which it must leave alone.

use std::fs;

use crate::support::{Project, Ran, class, system};

const FLAGS: [(&str, &str); 6] = [
    ("--json", "json"),
    ("--junit", "xml"),
    ("--markdown", "md"),
    ("--html", "html"),
    ("--csv", "csv"),
    ("--gradescope", "json"),
];
const ONE: &str = "test s/ana --problem p";

#[track_caller]
fn assert_kept(project: &Project, words: &str, file: &str) {
    let before = project.read(file);
    project
        .run(words)
        .exits(2)
        .complains(&["would write over", file]);
    assert_eq!(project.read(file), before, "{words}");
}

#[test]
fn a_file_of_another_kind_is_kept_by_every_flag_and_command() {
    let project = class::project();
    project.run("--shard 1/1 --json shard.json").exits(0);
    let files = [
        ("s/eva.ipynb", "{\n \"cells\": []\n}\n"),
        ("notes.txt", "precious"),
        ("Makefile", "# precious\n"),
    ];
    project.files(&files);
    for (flag, _) in FLAGS {
        for (file, _) in files {
            assert_kept(&project, &format!("{ONE} {flag} {file}"), file);
        }
    }
    for command in ["run", "verify", "merge shard.json"] {
        let words = format!("{command} --markdown notes.txt");
        assert_kept(&project, &words, "notes.txt");
    }
    project.run(&format!("{ONE} --csv grades.csv")).exits(0);
    assert_kept(&project, &format!("{ONE} --json grades.csv"), "grades.csv");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn an_input_is_kept_even_if_it_is_named_like_a_report() {
    let project = class::project();
    project.files(&[
        ("s/ana/README.md", "my notes"),
        ("s/eva.html", "my page"),
        ("table.csv", "1,2"),
        ("cut.json", "{"),
        ("k/problem.yaml", ""),
        ("k/.timelimit", "5"),
        ("k/data/secret/1.in", "1\n"),
        ("k/data/secret/1.ans", "1\n"),
        ("k/problem_statement/problem.md", "Print it."),
        ("d/in/1.json", "{}\n"),
        ("d/out/1.json", "{}\n"),
    ]);
    system::symlink("s/ana/README.md", project.path("link.md")).unwrap();
    let statement = "k/problem_statement/problem.md";
    #[rustfmt::skip]
    let table = [
        (format!("{ONE} --markdown link.md"), "s/ana/README.md"),
        (format!("{ONE} s/eva.html --html s/eva.html"), "s/eva.html"),
        ("test s/eva.html --problem nope --html s/eva.html".to_owned(), "s/eva.html"),
        (format!("{ONE} --allow-read table.csv --csv table.csv"), "table.csv"),
        ("test s/ana --data k --json k/problem.yaml".to_owned(), "k/problem.yaml"),
        ("test s/ana --data d --json d/out/1.json".to_owned(), "d/out/1.json"),
        (format!("verify k --markdown {statement}"), statement),
        (format!("-C k verify --markdown ../{statement}"), statement),
        ("merge cut.json --json cut.json".to_owned(), "cut.json"),
    ];
    for (words, file) in table {
        assert_kept(&project, &words, file);
    }

    project.write("pages/eva.html.html", "my other page");
    let words = format!("{ONE} s/eva.html --allow-read pages/eva.html.html --feedback pages");
    assert_kept(&project, &words, "pages/eva.html.html");
    assert!(project.path("pages/ana.html").exists());
}

#[test]
fn an_older_report_or_a_placeholder_is_replaced() {
    let project = class::project();
    for (flag, extension) in FLAGS {
        let named = format!("report.{extension}");
        project
            .write("tmp.Xk3f9QzT1a", "")
            .write(&named, "not graded yet");
        for file in ["tmp.Xk3f9QzT1a", &named] {
            project.run(&format!("{ONE} {flag} {file}")).exits(0);
            assert!(project.read(file).contains("small"), "{flag} {file}");
        }
        // A report is known by its content, whatever its name and its verdict, even inside a submission.
        let inside = "s/ana/last.txt";
        for (words, code) in [
            ("--problem p", 0),
            ("--problem nope", 2),
            ("--problem p", 0),
        ] {
            let ran = project.run(&format!("test s/ana {words} {flag} {inside}"));
            assert!(!ran.exits(code).stderr.contains("write over"), "{flag}");
        }
        fs::remove_file(project.path(inside)).unwrap();
    }
    project.write("result", r#"{"passed": false}"#);
    project.run("--json result").exits(0);
    assert!(project.read("result").contains(r#""passed": true"#));
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's file modes")]
fn a_stream_is_added_to_and_a_private_report_stays_private() {
    let project = class::project();
    project.write("log.txt", "earlier\n");
    let commands = r#""$0" --sandbox off --markdown /dev/stderr 2>> log.txt
        "$0" --csv g.csv; chmod 600 g.csv; "$0" --csv g.csv > /dev/null; ls -l g.csv | cut -c 1-10"#;
    let mut shell = project.tool("sh");
    let ran = Ran::of(shell.args(["-ec", commands]).arg(project.grader())).exits(0);
    assert!(ran.stdout.ends_with("\n-rw-------\n"), "{ran}");
    assert!(project.read("log.txt").starts_with("earlier\n### PASSED"));
}

#[test]
fn a_run_that_grades_nobody_keeps_the_old_gradebook_and_pages() {
    let project = class::project();
    let words = format!("{} --csv grades.csv --feedback pages", class::ALL);
    let read = || ["grades.csv", "pages/ana.html"].map(|file| project.read(file));
    project.run(&words).exits(1);
    let before = read();

    // zoe's 0 for sending no program is all that is left.
    project.config(&class::CONFIG.replace("sh {main}", "no-such-shell {main}"));
    project
        .run(&words)
        .exits(2)
        .complains(&["the old gradebook was kept", "the old feedback was kept"]);
    assert_eq!(read(), before);

    project.config(class::CONFIG).write("s/ana/main.sh", "true");
    project.run(&words).exits(1);
    assert!(read().iter().zip(&before).all(|(new, old)| new != old));
}
