//! Stale or damaged data never gives a verdict.

use std::fs::{self, File};
use std::io::Write;

use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::system::Slashed;
use crate::support::{Live, Project, host};

#[test]
fn a_damaged_cache_entry_is_made_again() {
    let folder = Project::of_scripts(&[("a.sh", "echo 5\n")]);
    let mut zip = ZipWriter::new(File::create(folder.path("t.zip")).unwrap());
    for (name, content) in [
        ("1.in", ""),
        ("1.out", "5\n"),
        ("2.in", ""),
        ("2.out", "6\n"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let verdicts = || {
        folder
            .report("test a.sh --data t.zip --cached")
            .exits(1)
            .verdicts()
    };
    let right = verdicts();
    assert_eq!(right, ["t/main/1 AC", "t/main/2 WA"]);
    for (names, content) in [
        (&["a.sh"][..], Some("")),
        (&["a.sh"], Some("echo 6\n")),
        (&["a.sh"], None),
        (&["2.out"], Some("5\n")),
        (&["2.in", "2.out"], None),
        (&["record.json", ".seal"], Some("{")),
    ] {
        let files = WalkDir::new(folder.outside.join("cache"))
            .into_iter()
            .flatten();
        let files: Vec<_> = files
            .filter(|file| names.iter().any(|name| file.file_name() == *name))
            .collect();
        assert!(!files.is_empty(), "{names:?}");
        for file in files {
            content
                .map_or_else(
                    || fs::remove_file(file.path()),
                    |content| fs::write(file.path(), content),
                )
                .unwrap();
        }
        assert_eq!(verdicts(), right, "{names:?} {content:?}");
    }
    folder
        .run("test a.sh --data t.zip --cached")
        .prints(&["2 reused"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a list of processes")]
fn a_case_that_changes_during_the_run_is_a_judge_error() {
    let project = Project::new();
    let (pause, sleep) = (project.outside.join("pause"), project.path("tools/sleep"));
    project
        .install(&host::on_path("sleep").unwrap(), "tools/sleep")
        .script(
            "silent",
            &format!(
                "for i in $(seq 300); do [ -e {} ] && {} 0.1; done; true",
                pause.slashed(),
                sleep.slashed()
            ),
        )
        .write("../pause", "");
    for name in ["1", "2", "3", "4"] {
        project.case(&format!("p/s/{name}"), "", "5\n");
    }
    let mut grader = Live::start(
        &project,
        "test silent -j1 --wall-limit 50 --allow-read tools --json r.json",
    );
    host::eventually("the first case runs", || project.running_solutions() > 0);
    project
        .write("testdata/p/s/1.out", "")
        .write("testdata/p/s/2.out", "")
        .write("testdata/p/s/3.in", "new");
    fs::remove_file(pause).unwrap();
    assert_eq!(grader.exit_code(), Some(2));
    let report: serde_json::Value = serde_json::from_str(&project.read("r.json")).unwrap();
    let cases = &report["results"][0]["cases"];
    assert_eq!(
        [0, 1, 2, 3].map(|index| &cases[index]["verdict"]),
        ["JE", "JE", "JE", "WA"]
    );
    assert_eq!(
        cases[1]["message"],
        "2.out changed during the run; grade again"
    );
}
