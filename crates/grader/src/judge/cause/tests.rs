//! Tables of sources and errors, with the cause that each shows.

use std::fs;

use super::*;
use crate::judge::tests::outcome;
use crate::model::{NamedFiles, Trust};

/// The cause for a program that crashed. If `built` is given, it is the content of the executable.
fn cause(
    source: &str,
    built: Option<&str>,
    stderr: &str,
    file_use: &FileUse,
    trust: Trust,
) -> Option<Cause> {
    let folder = tempfile::tempdir().unwrap();
    let [path, source_path] = ["python3", "source"].map(|name| folder.path().join(name));
    fs::write(&source_path, source).unwrap();
    fs::write(&path, built.unwrap_or_default()).unwrap();
    let program = Program {
        sources: vec![source_path],
        trust,
        ..Program::executable(path)
    };
    find(
        &program,
        &outcome(Ending::Exited(1), stderr),
        Verdict::RunTime,
        file_use,
        &[],
    )
}

#[test]
fn named_files_need_evidence_from_the_run() {
    let both = r#"open("a.in"); open('a.out', 'w')"#;
    let joined = r#"freopen((s + ".in").c_str()); open(f"{s}.out")"#;
    let python = "FileNotFoundError: [Errno 2] No such file or directory: 'a.in'";
    let java = "java.io.FileNotFoundException: a.in (No such file or directory)";
    let dotnet = "System.IO.FileNotFoundException: Could not find file '/tmp/x/a.in'.";
    for (source, built, stderr, ignored_stdin, written, wanted) in [
        (both, None, python, true, "", ["a.in", "a.out"]),
        (both, None, java, true, "", ["a.in", "a.out"]),
        (both, None, dotnet, true, "", ["a.in", "a.out"]),
        (both, Some("a.in a.out"), "", true, "", ["a.in", "a.out"]),
        (both, Some("a.in"), "", true, "", ["a.in", ""]),
        (both, Some("a.in"), "", false, "a.out", ["", "a.out"]),
        (joined, Some(".in"), "", true, "b.out", ["b.in", "b.out"]),
        (joined, None, python, true, "", ["a.in", "a.out"]),
        ("# open('a.out')", None, python, true, "", ["a.in", ""]),
        (both, Some("left out by #ifdef"), "", true, "", ["", ""]),
        (both, Some("a.in a.out"), "", false, "", ["", ""]),
        (both, None, "NameError: n", true, "", ["", ""]),
        ("", None, "", true, "log.txt", ["", ""]),
        ("", None, "", true, "$(x).out", ["", ""]),
    ] {
        let written = Vec::from_iter(written.split_terminator(' ').map(str::to_owned));
        let file_use = FileUse {
            ignored_stdin,
            ignored_stdout: true,
            left: written,
            ..FileUse::default()
        };
        let [input, output] = wanted.map(|name| (!name.is_empty()).then(|| name.to_owned()));
        let files =
            Some(NamedFiles { input, output }).filter(|files| *files != NamedFiles::default());
        let found = cause(source, built, stderr, &file_use, Trust::Own);
        assert_eq!(
            found,
            files.map(Cause::NamedFiles),
            "{source} {built:?} {stderr}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_file_that_the_solution_cannot_have_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let [table, answer] = ["my table", "1.ans"].map(|name| folder.path().join(name));
    let [denied, denied_answer] = [&table, &answer].map(|file| {
        fs::write(file, "").unwrap();
        format!(
            "PermissionError: [Errno 13] Permission denied: '{}'",
            file.display()
        )
    });
    let (quoted, refused) = (
        format!("{table:?}"),
        Some(Cause::RefusedRead(table.clone())),
    );
    let missing = "No such file or directory: 'words.txt'";
    for (source, stderr, is_confined, trust, wanted) in [
        ("", &*denied, true, Trust::Own, refused.clone()),
        (&quoted, "", true, Trust::Own, refused),
        ("", &denied, false, Trust::Own, None),
        ("", &denied, true, Trust::Untrusted, None),
        (
            "",
            &denied_answer,
            true,
            Trust::Own,
            Some(Cause::RefusedTestData),
        ),
        (
            "",
            "Operation not permitted",
            true,
            Trust::Own,
            Some(Cause::Refused),
        ),
        (
            r#"open("/dev/stdin"); open("/no/such")"#,
            "",
            true,
            Trust::Own,
            None,
        ),
        (
            "",
            missing,
            true,
            Trust::Own,
            Some(Cause::MissingFile("words.txt".to_owned())),
        ),
    ] {
        let file_use = FileUse {
            is_confined,
            ..FileUse::default()
        };
        assert_eq!(
            cause(source, Some(source), stderr, &file_use, trust),
            wanted,
            "{source} {stderr}"
        );
    }
}

#[test]
fn only_a_missing_package_that_ends_the_run_counts() {
    for (stderr, counts) in [
        (
            "Traceback:\nModuleNotFoundError: No module named 'x'\n",
            true,
        ),
        ("ModuleNotFoundError: No module named 'os.x'\n", false),
        (
            "ModuleNotFoundError: No module named 'x'\nKeyError: 1\n",
            false,
        ),
    ] {
        let found = cause("", None, stderr, &FileUse::default(), Trust::Own);
        assert_eq!(
            matches!(found, Some(Cause::MissingModule(Some(_)))),
            counts,
            "{stderr}"
        );
    }
}
