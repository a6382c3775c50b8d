//! Submissions that are compiled programs. One that cannot run here gets no grade, never a 0.

use std::fs::{self, File};
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::{Project, Ran, formats, host, system};

const WINDOWS: &[u8] = b"MZ\x90\0\x03\0\0\0\x04\0\0\0\xff\xff\0\0";
const MACOS: &[u8] = b"\xcf\xfa\xed\xfe\x0c\0\0\x01\0\0\0\0\x02\0\0\0";

fn echoing() -> Project {
    let project = Project::new();
    project.case("p/main/1", "7\n", "7\n");
    project
}

fn install(project: &Project, name: &str, content: &[u8]) {
    project.write("../content", content);
    project.install(&project.path("../content"), name);
}

/// The system's `cat`, with `old` replaced by `new`, which is as long.
fn altered_cat(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut cat = fs::read(host::on_path("cat").unwrap()).unwrap();
    let at = cat.windows(old.len()).position(|part| part == old).unwrap();
    cat[at..][..new.len()].copy_from_slice(new);
    cat
}

/// Grades the one submission, and checks its total, its verdict and the exit code.
#[track_caller]
fn graded(project: &Project, words: &str, total: &str, verdict: &str, code: i32) -> Ran {
    let ran = project.run(&format!("test {words} --problem p --csv -"));
    let rows = formats::sheet(&ran.stdout);
    assert_eq!(
        [&rows[1][2], &rows[1][4]],
        [total, verdict],
        "{words}\n{ran}"
    );
    ran.exits(code)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's dynamic loader")]
fn a_program_for_another_system_gets_no_grade() {
    let project = echoing();
    let cat = fs::read(host::on_path("cat").unwrap()).unwrap();
    let mut for_vax = cat.clone();
    for_vax[18..20].copy_from_slice(&75u16.to_le_bytes());
    for (name, content, why) in [
        ("a.exe", WINDOWS, "another system"),
        ("macos", MACOS, "another system"),
        ("vax", &for_vax, "another system"),
        ("cut-short", &cat[..20], "damaged"),
        (
            "no-loader",
            &altered_cat(b"/ld-", b"/no-"),
            "dynamic loader",
        ),
    ] {
        install(&project, name, content);
        for runner in system::RUNNERS {
            graded(&project, &format!("{name} --runner {runner}"), "", "JE", 2).complains(&[why]);
        }
    }
    install(&project, "native", &cat);
    graded(&project, "native", "1", "AC", 0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's dynamic loader")]
fn a_program_that_lacks_a_library_or_an_interpreter_gets_no_grade() {
    let project = echoing();
    for (name, content, why) in [
        (
            "no-library",
            altered_cat(b"libc.so.6", b"none.so.6"),
            "a library",
        ),
        (
            "no-interpreter",
            b"#!/usr/bin/env none-such\n".into(),
            "#! line",
        ),
    ] {
        install(&project, name, &content);
        graded(&project, name, "", "JE", 2).complains(&[why]);
    }
    // A source cannot escape its 0 by saying the same.
    let excuse = "echo 'a: error while loading shared libraries: none' >&2; exit 127";
    project
        .config("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'")
        .write("excuse.sh", excuse);
    graded(&project, "excuse.sh", "0", "RE", 1);
}

#[test]
fn a_compiled_program_that_is_packed_or_not_marked_executable_gets_no_grade() {
    let project = echoing();
    project
        .write("a.exe", WINDOWS)
        .write("folder/Debug/a.exe", WINDOWS)
        .write("folder/report.txt", "It works.")
        .write("essay/report.txt", "It works.");
    let mut zip = ZipWriter::new(File::create(project.path("packed.zip")).unwrap());
    zip.start_file("work/macos", SimpleFileOptions::default())
        .unwrap();
    zip.write_all(MACOS).unwrap();
    zip.finish().unwrap();
    for (name, program) in [
        ("a.exe", "a.exe"),
        ("folder", "a.exe"),
        ("packed.zip", "macos"),
    ] {
        graded(&project, name, "", "JE", 2).complains(&[program, "its source"]);
    }
    graded(&project, "essay", "0", "CE", 1);

    // Beside its source, it does no harm.
    project
        .config("[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'")
        .write("folder/main.sh", "cat");
    graded(&project, "folder", "1", "AC", 0);
}

#[test]
#[cfg_attr(windows, ignore = "is about how Unix starts programs")]
fn a_command_that_is_a_script_with_no_first_line_runs_in_the_shell() {
    let project = echoing();
    install(&project, "bare", b"cat\n");
    graded(&project, "--command ./bare", "1", "AC", 0);
}
