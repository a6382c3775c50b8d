//! Behaviour that packages of every format share: contests, zips, load errors and the sandbox.

use std::fs::File;
use std::io::Write;

use walkdir::WalkDir;

use crate::support::system::Slashed;
use crate::support::{Project, system};

fn contest() -> Project {
    let project = Project::of_scripts(&[]);
    for name in ["one", "two"] {
        for (path, content) in [
            ("problem.yaml", ""),
            (".timelimit", "5"),
            ("data/secret/1.in", ""),
            ("data/secret/1.ans", name),
            ("submissions/accepted/a.sh", &format!("echo {name}")),
        ] {
            project.write(format!("contest/{name}/{path}"), content);
        }
    }
    project
}

#[test]
fn a_folder_of_packages_is_a_contest_and_is_left_as_it_was() {
    let project = contest();
    let files = || {
        WalkDir::new(&project.root)
            .into_iter()
            .flatten()
            .map(|entry| {
                (
                    entry.metadata().unwrap().modified().unwrap(),
                    entry.into_path(),
                )
            })
            .collect::<Vec<_>>()
    };
    project
        .write("two.sh", "echo two")
        .write("mine.sh", "echo one");
    let before = files();
    for words in ["verify contest", "verify contest/one contest/two"] {
        assert_eq!(
            project.report(words).exits(0).verdicts(),
            ["one/secret/1 AC", "two/secret/1 AC"]
        );
    }
    assert_eq!(
        project.report("-C contest/two verify").verdicts(),
        ["two/secret/1 AC"]
    );
    assert_eq!(
        project.report("test two.sh --data contest").verdicts(),
        ["two/secret/1 AC"]
    );
    assert_eq!(
        project
            .report("test mine.sh --data contest --problem one")
            .verdicts(),
        ["one/secret/1 AC"]
    );
    project
        .run("test mine.sh --data contest")
        .exits(2)
        .complains(&["--problem: one, two"]);
    project
        .run("test mine.sh --data contest/one --tolerance 0.1")
        .exits(2)
        .complains(&["has its own rules"]);
    assert_eq!(files(), before);
}

#[test]
fn packages_of_one_name_share_nothing_and_none_is_dropped() {
    let project = contest();
    std::fs::create_dir(project.path("contest/day2")).unwrap();
    std::fs::rename(
        project.path("contest/two"),
        project.path("contest/day2/one"),
    )
    .unwrap();
    std::fs::remove_file(project.path("contest/one/.timelimit")).unwrap();
    project.write("contest/day2/one/submissions/accepted/a.sh", "echo one");
    let mut verdicts = project.report("verify contest").exits(1).verdicts();
    verdicts.sort();
    assert_eq!(
        verdicts,
        ["contest/day2/one/secret/1 WA", "contest/one/secret/1 AC"]
    );
    project
        .write("contest/three/problem.yml", "")
        .run("verify contest")
        .exits(2)
        .complains(&["contest/three"]);
    std::fs::rename(
        project.path("contest/one/data/secret"),
        project.path("contest/one/data/sample"),
    )
    .unwrap();
    project
        .run("-C contest/one/data verify")
        .exits(2)
        .complains(&["no secret cases"]);
}

/// Packs the package `one` as `zip`, with `separator` in its names and an entry for the top folder.
fn pack(project: &Project, zip: &str, separator: &str) {
    let options = zip::write::SimpleFileOptions::default();
    let mut zip = zip::ZipWriter::new(File::create(project.path(zip)).unwrap());
    zip.start_file(separator, options).unwrap();
    for file in WalkDir::new(project.path("contest/one"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let name = file.path().strip_prefix(project.path("contest")).unwrap();
        zip.start_file(name.to_str().unwrap().replace('/', separator), options)
            .unwrap();
        zip.write_all(&std::fs::read(file.path()).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_package_may_be_a_zip() {
    for separator in ["/", "\\"] {
        let project = contest();
        pack(&project, "contest/packed.zip", separator);
        assert_eq!(
            project
                .report("verify contest/packed.zip")
                .exits(0)
                .verdicts(),
            ["packed/secret/1 AC"]
        );
        assert_eq!(
            project.report("verify contest").exits(0).verdicts().len(),
            3
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_contest_has_its_packages_at_any_depth() {
    let project = contest();
    project
        .write("contest/a/b/c/notes.txt", "")
        .write("contest/three/statement.txt", "");
    std::fs::rename(
        project.path("contest/two"),
        project.path("contest/a/b/c/two"),
    )
    .unwrap();
    system::symlink("../..", project.path("contest/a/b/loop")).unwrap();
    pack(&project, "contest/one.zip", "/");
    pack(&project, "contest/three.zip", "/");
    assert_eq!(
        project.report("verify contest").exits(0).verdicts(),
        ["one/secret/1 AC", "three/secret/1 AC", "two/secret/1 AC"]
    );
    let ran = project
        .write("contest/four.tar.gz", "")
        .run("verify contest")
        .to_string();
    assert!(
        ran.contains("one.zip was skipped") && ran.contains("four.tar.gz was not opened"),
        "{ran}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_package_that_cannot_be_opened_is_named_and_the_rest_still_runs() {
    for (file, content, words) in [
        ("cut.zip", "PK\x03\x04", "cut.zip"),
        ("a/b/c/empty.zip", "", "empty.zip"),
        ("j.pbm/sample.inp", "", "no handler.yml"),
    ] {
        let project = contest();
        project.write(format!("contest/{file}"), content);
        let ran = project
            .report("verify contest")
            .exits(2)
            .complains(&[words]);
        assert_eq!(ran.verdicts().len(), 2);
    }
    let project = contest();
    system::symlink("../gone", project.path("contest/three")).unwrap();
    project
        .run("verify contest")
        .exits(2)
        .complains(&["leads nowhere"]);
}

#[test]
fn of_two_formats_in_one_folder_the_one_that_is_read_is_named() {
    let ran = contest()
        .write("contest/one/problem.xml", "")
        .run("verify contest")
        .exits(0)
        .to_string();
    assert!(ran.contains("only problem.yaml was read"), "{ran}");
}

#[test]
fn the_slowest_accepted_solution_is_never_a_wrong_one() {
    let busy = "i=0; while test $i -lt 100000; do i=$((i + 1)); done; echo no";
    for folder in ["wrong_answer", "accepted"] {
        let project = contest();
        project
            .write(
                "contest/one/problem.yaml",
                "problem_format_version: 2025-09",
            )
            .write(format!("contest/one/submissions/{folder}/busy.sh"), busy);
        let report = project.report("verify contest/one").json();
        assert_eq!(
            report["timings"][0]["slowest_accepted"]["solution"],
            "accepted/a.sh"
        );
    }
}

#[test]
fn what_is_not_supported_is_named_and_the_rest_still_runs() {
    for (file, words) in [
        ("three/init.yml", "a DMOJ problem is not supported"),
        ("one/input_validators/format.viva", "VIVA"),
        ("one/submissions/accepted/b.hs", "[languages.haskell]"),
    ] {
        let project = contest();
        let ran = project
            .write(format!("contest/{file}"), "")
            .report("verify contest")
            .exits(2)
            .complains(&["not checked", words]);
        assert_eq!(ran.verdicts().len(), 2);
        project
            .run("verify contest --allow-unchecked")
            .exits(0)
            .prints(&["1 not checked"]);
    }
    let project = Project::of_scripts(&[
        ("cms/task.yaml", ""),
        ("cms/check/controller.sh", ""),
        ("cms/input/input0.txt", ""),
        ("cms/output/output0.txt", ""),
        ("mine.sh", ""),
    ]);
    project
        .run("test mine.sh --data cms --allow-unchecked")
        .exits(2);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn bad_files_are_refused_with_their_place() {
    let deep = "[".repeat(100_000);
    for (content, words) in [
        (
            "a: &a [1, 1]\nb: &b [*a, *a]\nc: [*b, *b]",
            "nested aliases",
        ),
        (&*deep, "problem.yaml"),
        ("limits:\n  memory: lots", "problem.yaml:2"),
        ("limits: [", "invalid YAML"),
        ("type: guessing", "`type` may only hold"),
    ] {
        let ran = contest()
            .write("contest/one/problem.yaml", content)
            .report("verify contest")
            .exits(2)
            .complains(&[words]);
        assert_eq!(ran.verdicts(), ["two/secret/1 AC"]);
    }
    contest()
        .write(
            "contest/one/problem.yaml",
            "\u{feff}name: &n k\r\nsource: *n\r\nvalidator_flag: x",
        )
        .run("verify contest")
        .exits(2)
        .complains(&["did you mean `validator_flags`?"]);

    let project = contest();
    system::symlink(
        "../../../two/data/secret/1.ans",
        project.path("contest/one/data/secret/2.ans"),
    )
    .unwrap();
    project
        .write("contest/one/data/secret/2.in", "")
        .run("verify contest/one")
        .exits(2)
        .complains(&["leads out of the package", "2.ans"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_packages_programs_are_confined() {
    let project = contest();
    let mark = project.outside.join("mark");
    let attempt = format!("#!/bin/sh\necho >> {}\n", mark.slashed());
    project.files(&[
        ("contest/one/problem.yaml", "validation: custom"),
        (
            "contest/one/output_validators/v/build",
            &format!("{attempt}true"),
        ),
        (
            "contest/one/output_validators/v/run",
            &format!("{attempt}exit 42"),
        ),
        (
            "contest/one/input_validators/v.sh",
            &format!("{attempt}exit 42"),
        ),
    ]);
    project.run("verify contest/one").exits(0);
    assert!(!mark.exists());
    project.run("verify contest/one --sandbox off").exits(0);
    assert!(mark.exists());
}
