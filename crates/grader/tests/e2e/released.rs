//! What version 0.1.0 offered, which scripts and stored files rely on. Add to these tests at a
//! release, and remove nothing. The released binary wrote the reports in `tests/stored/`, and the
//! test data of the project there.

mod commands;
mod keys;

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Project, Ran, formats, host, system};

const WRONG: &str = "problems/sum/solutions/wrong_answer/two_digits.sh";

fn stored(name: &str) -> String {
    fs::read_to_string(host::repository("crates/grader/tests/stored").join(name)).unwrap()
}

/// A copy of the stored project. Its problem `sum` has the suites `small` and `large`.
fn project() -> Project {
    let project = Project::new();
    let copied = Command::new("cp")
        .arg("-R")
        .arg(host::repository("crates/grader/tests/stored/project/."))
        .arg(&project.root)
        .status();
    assert!(copied.unwrap().success());
    project
}

/// Every field of `old` must be in `new`, with the same type. What does not depend on the
/// machine or on our wording must have the same value too.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, path: &str) {
    const MAY_DIFFER: [&str; 4] = ["/sandbox/", "/timings/", "/message", "/help"];
    let is_measured = [
        "/cpu_ms",
        "/wall_ms",
        "/memory_kib",
        "/rerun",
        "/near_limit",
        "/output",
    ]
    .iter()
    .any(|end| path.ends_with(end) && !path.contains("/limits/"));
    let is_other_runner = path == "/runner" && !cfg!(target_os = "linux");
    let may_differ =
        is_measured || is_other_runner || MAY_DIFFER.iter().any(|part| path.contains(part));
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                let path = format!("{path}/{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{path} is gone"));
                assert_keeps(old, new, &path);
            }
        }
        // Later versions may give more warnings.
        (Value::Array(old), Value::Array(new)) if path == "/warnings" => {
            for old in old {
                let same = new.iter().find(|new| new["path"] == old["path"]);
                assert_keeps(old, same.expect("the same warning"), &format!("{path}/*"));
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "the length of {path}");
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                assert_keeps(old, new, &format!("{path}/{index}"));
            }
        }
        _ if may_differ => assert_eq!(
            std::mem::discriminant(old),
            std::mem::discriminant(new),
            "the type of {path}"
        ),
        _ => assert_eq!(old, new, "{path}"),
    }
}

/// The released schema allows more fields, and no other change.
#[track_caller]
fn assert_fits_released_schema(report: &Value) {
    let schema = serde_json::from_str(&stored("report.schema.json")).unwrap();
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("report.json", schema).unwrap();
    let index = compiler.compile("report.json", &mut schemas).unwrap();
    if let Err(fault) = schemas.validate(report, index) {
        panic!("{fault:#}\n{report:#}");
    }
}

#[test]
fn the_json_reports_keep_their_fields() {
    let project = project();
    for (name, words) in [
        ("run.json", "run --min-score 50"),
        ("verify.json", "verify"),
        (
            "scored-package.json",
            "test package/submissions/accepted/echo.sh --data package",
        ),
    ] {
        let report = project.report(words).exits(0).json();
        assert_fits_released_schema(&report);
        assert_keeps(&serde_json::from_str(&stored(name)).unwrap(), &report, "");
    }

    project.write("testdata/sum/small/invalid.in", "1 2 3\n");
    let unanswered = project.report("run").exits(2).json();
    assert_eq!(
        unanswered["errors"][0]["path"],
        "testdata/sum/small/invalid.in"
    );
    assert_fits_released_schema(&unanswered);
    project.write("testdata/sum/small/invalid.out", "3\n");
    let invalid = project.report("verify sum/small").exits(1).json();
    assert_eq!(
        invalid["faults"][0]["path"],
        "testdata/sum/small/invalid.in"
    );
    assert_fits_released_schema(&invalid);
}

#[test]
fn shards_keep_their_fields_and_merge_to_the_stored_report() {
    let project = project();
    for index in [1, 2] {
        let ran = project.report(&format!("run --shard {index}/2")).exits(0);
        let report = ran.json();
        assert_fits_released_schema(&report);
        assert_eq!(
            [&report["shard"]["index"], &report["shard"]["count"]],
            [index, 2]
        );
        project.write(format!("{index}.json"), ran.stdout);
    }
    let merged = project
        .report("merge 1.json 2.json --min-score 50")
        .exits(0);
    assert_keeps(
        &serde_json::from_str(&stored("run.json")).unwrap(),
        &merged.json(),
        "",
    );
}

/// The released shards have no field for this. They mark such a case by its message alone.
#[test]
fn a_result_that_no_checker_read_is_still_reported_from_released_shards() {
    let project = project();
    for name in ["shard-1.json", "shard-2.json"] {
        project.write(name, stored(name));
    }
    let merge = "merge shard-1.json shard-2.json";
    // One of the stored cases is WA.
    let unmarked = project.report(merge).exits(1).json();
    assert!(unmarked["unchecked"].as_array().unwrap().is_empty());

    let message = "the interactor wrote a result for a checker, and there is none to read it";
    let marked =
        stored("shard-2.json").replace(r#""message": null"#, &format!(r#""message": "{message}""#));
    project.write("shard-2.json", marked);
    let report = project.report(merge).exits(2).json();
    assert_eq!(report["unchecked"].as_array().unwrap().len(), 1);
    assert_eq!(report["unchecked"][0]["message"], message);
}

#[test]
fn the_gradebook_and_gradescope_s_file_are_as_stored() {
    let project = project();
    let class = format!("problems/sum/solution.sh {WRONG} problems/later/statement.md");
    let ran = project.run(&format!("test {class} --problem sum --csv -"));
    assert_eq!(
        formats::sheet(&ran.exits(1).stdout),
        formats::sheet(&stored("gradebook.csv"))
    );
    let ran = project.run(&format!("test {WRONG} --problem sum --gradescope -"));
    let old = serde_json::from_str(&stored("gradescope.json")).unwrap();
    assert_keeps(&old, &ran.exits(1).json(), "");
}

#[test]
fn the_generated_cases_are_still_known_as_generated() {
    let project = project();
    let record = "testdata/sum/.generated";
    project.run("gen --check").exits(0);
    project.run("gen").exits(0);
    assert_eq!(project.read(record), stored(&format!("project/{record}")));

    // Only a file that the record vouches for is replaced or removed.
    project.write(
        "problems/sum/cases.txt",
        "small/one 5 6\nlarge/big 100 200\n",
    );
    project.run("gen --check").exits(1);
    project.run("gen").exits(0);
    assert_eq!(project.read("testdata/sum/small/one.out"), "11\n");
    assert!(!project.path("testdata/sum/small/two.in").exists());
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn the_exit_codes_hold() {
    let project = project();
    for (words, code) in [
        ("", 0),
        ("run sum/small", 0),
        (&format!("test {WRONG} --problem sum"), 1),
        (&format!("test {WRONG} --problem sum --min-score 40"), 0),
        ("verify --deny-warnings", 1),
        ("run no-such-problem", 2),
        ("run --no-such-flag", 2),
        ("merge", 2),
    ] {
        project.run(words).exits(code);
    }

    project.write("problems/sum/solution.sh", "exec sleep 19");
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let grader = project.command("run").spawn().unwrap();
        // It makes a folder for the case only once it handles signals.
        host::eventually("a case starts", || !project.is_tidy());
        system::signal(&grader, signal);
        Ran::after(grader).exits(code);
    }
}
