//! `--data` with a zip.

use std::fs::{self, File};
use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::Project;
use crate::support::system::Slashed;

/// A folder with a solution and `cases.zip`. Content that starts with `->` is a link's target.
fn zipped(entries: &[(&str, &str)]) -> Project {
    let folder = Project::none();
    folder.script("echo", "exec cat");
    let mut zip = ZipWriter::new(File::create(folder.path("cases.zip")).unwrap());
    for (name, content) in entries {
        match content.strip_prefix("->") {
            Some(target) => zip
                .add_symlink(*name, target, SimpleFileOptions::default())
                .unwrap(),
            None => {
                zip.start_file(*name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap();
    folder
}

const TEST: &str = "test echo --data cases.zip";

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_zip_is_read_as_its_folder_would_be() {
    let folder = zipped(&[
        ("top/1.in", "x"),
        ("top/1.out", "->1.in"),
        ("top\\big\\2.in", "y"),
        ("top\\big\\2.out", "z"),
        ("__MACOSX/top/._1.in", ""),
    ]);
    for _ in 0..2 {
        assert_eq!(
            folder.report(TEST).exits(1).verdicts(),
            ["cases/big/2 WA", "cases/main/1 AC"]
        );
    }
    assert_eq!(fs::read_dir(&folder.root).unwrap().count(), 2);

    folder.script("echo", &format!("cat {}/cases.zip", folder.root.slashed()));
    if cfg!(target_os = "linux") {
        let refused = folder.run(&format!("{TEST} --allow-read .")).exits(1);
        refused.prints(&["Permission denied"]);
    }
    zipped(&[("1.in", ""), ("1.out", ""), ("2.out", "")])
        .run(TEST)
        .exits(2)
        .complains(&["no input file"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn nothing_is_written_or_read_outside_its_folder() {
    for (entries, words) in [
        (&[("../../../escaped", "x")][..], "would lie outside"),
        (&[("a\\..\\..\\..\\..\\escaped", "x")], "would lie outside"),
        (
            &[("up", "->../../.."), ("up/escaped", "x")],
            "cannot unpack",
        ),
        (
            &[("1.in", ""), ("1.out", "->../../../project/echo")],
            "a link to something outside",
        ),
    ] {
        let folder = zipped(entries);
        folder.run(TEST).exits(2).complains(&["cases.zip", words]);
        assert!(!folder.outside.join("escaped").exists());
    }
}

#[test]
fn a_bomb_is_refused_whatever_its_index_says() {
    let zeros = "0".repeat(100_000);
    for (claimed, words) in [(3u32 << 30, "more than 1 GiB"), (10, "cannot unpack")] {
        let folder = zipped(&[("1.in", &zeros), ("1.out", "")]);
        let mut bytes = fs::read(folder.path("cases.zip")).unwrap();
        for at in 0..bytes.len() - 4 {
            if bytes[at..].starts_with(&100_000u32.to_le_bytes()) {
                bytes[at..at + 4].copy_from_slice(&claimed.to_le_bytes());
            }
        }
        folder
            .write("cases.zip", bytes)
            .run(TEST)
            .exits(2)
            .complains(&[words]);
    }
    let names: Vec<String> = (0..50_001).map(|number| number.to_string()).collect();
    let folder = zipped(&[]);
    let mut zip = ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in names {
        zip.add_directory(name, SimpleFileOptions::default())
            .unwrap();
    }
    folder.write("cases.zip", zip.finish().unwrap().into_inner());
    folder
        .run(TEST)
        .exits(2)
        .complains(&["more than 50000 entries"]);
    folder
        .write("cases.zip", "PK, cut short")
        .run(TEST)
        .exits(2)
        .complains(&["cannot unpack"]);
}
