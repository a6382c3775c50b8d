//! Finds the line of the user's own source at which a program crashed.

use std::fs;
use std::path::{Path, PathBuf};

use crate::judge::verdict::crash_report::{CrashReport, foreign_crate, trace_lines};
use crate::model::{Program, SourceLine, Verdict, text};

const MAX_BYTES: usize = 300;
/// Only a call in Java's own library has these words.
const JAVA_LIBRARY: &str = "at java.base/";

/// The innermost call in the report of the crash that lies in the program's own folder, or else in
/// a library of the user's. A run with another `verdict` than RE may have had a thread that crashed.
pub fn find(program: &Program, verdict: Verdict, stderr: &str) -> Option<SourceLine> {
    let (source, number) = place(program, verdict, stderr)?;
    let code = fs::read(source).ok()?;
    let mut lines = code.split(|&byte| byte == b'\n');
    let line = lines.nth(number.checked_sub(1)?)?.trim_ascii();
    Some(SourceLine {
        file: text::file_name(source),
        number,
        text: line[..line.len().min(MAX_BYTES)].to_vec(),
    })
}

/// Whether the report of a crash names a line in a library of the user's, and none in the program.
pub fn is_in_library(program: &Program, stderr: &str) -> bool {
    let found = place(program, Verdict::RunTime, stderr).zip(program.source_folder.as_ref());
    found.is_some_and(|((source, _), home)| !source.starts_with(home))
}

fn place<'a>(program: &'a Program, verdict: Verdict, stderr: &str) -> Option<(&'a Path, usize)> {
    let mut places = match CrashReport::find(stderr) {
        Some(report) => report.places(),
        None if verdict == Verdict::RunTime => trace_lines(stderr),
        None => return None,
    };
    places.retain(|line| foreign_crate(line).is_none() && !line.contains(JAVA_LIBRARY));
    // Python and C# have their own ways to write `file:line`.
    let usual = |line: &&str| line.replace("\", line ", ":").replace(":line ", ":");
    let places = Vec::from_iter(places.iter().map(usual));

    let home = program.source_folder.as_deref()?;
    let (own, library): (Vec<_>, Vec<_>) = program
        .sources
        .iter()
        .partition(|source| source.starts_with(home));
    first_named(&own, &places).or_else(|| first_named(&library, &places))
}

/// The first of `sources` that one of `places` names, and the line's number. Of two sources that
/// fit, such as `a.c` and `old/a.c`, the one with the shorter path is meant.
fn first_named<'a>(sources: &[&'a PathBuf], places: &[String]) -> Option<(&'a Path, usize)> {
    let mut sources = Vec::from_iter(
        sources
            .iter()
            .map(|path| (text::file_name(path) + ":", path.as_path())),
    );
    sources.sort_by_key(|(_, path)| path.as_os_str().len());
    places.iter().find_map(|place| {
        let mut candidates = sources.iter();
        candidates.find_map(|(name, source)| Some((*source, line_number(place, name, source)?)))
    })
}

/// The number that follows `name` in `place`, if the path before it can lead to `source`.
fn line_number(place: &str, name: &str, source: &Path) -> Option<usize> {
    place.match_indices(name).find_map(|(at, _)| {
        let folder = place[..at].rsplit([' ', '\t', '(', '"']).next()?;
        let folder = folder.trim_start_matches("file://");
        let mut digits = place[at + name.len()..].split(|c: char| !c.is_ascii_digit());
        let number = digits.next()?.parse().ok()?;
        can_be_folder_of(folder, source).then_some(number)
    })
}

/// A compiler saw the source in a copy of the program, so only the last part of the folder must agree.
fn can_be_folder_of(folder: &str, source: &Path) -> bool {
    let Some(folder) = folder.strip_suffix(['/', '\\']) else {
        return folder.is_empty();
    };
    let own = text::file_name(source.parent().unwrap_or(source));
    let last = folder.rsplit(['/', '\\']).next().unwrap_or_default();
    // Only the last word of a name with spaces is in `folder`.
    matches!(last, "." | "..") || own.rsplit(' ').next() == Some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_the_same_name_elsewhere_is_not_the_source() {
        for (place, number) in [
            ("a.c:3:5: runtime error", Some(3)),
            ("    #1 0x5 in main /tmp/build/src/a.c:14", Some(14)),
            ("    at ./a.c:7:41", Some(7)),
            ("\tat Main.f(a.c:8)", Some(8)),
            ("    #0 0x5 in f /usr/include/a.c:2", None),
            ("data.c:4", None),
            ("a.c: In function", None),
        ] {
            let source = Path::new("/cache/src/a.c");
            assert_eq!(line_number(place, "a.c:", source), number, "{place}");
        }
    }
}
