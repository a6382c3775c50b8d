//! Gives files the names back that they had before an editor, a browser or Canvas changed them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::work::{Rules, Work};
use crate::model::text;

impl Work {
    pub(super) fn restore_names(&mut self, rules: &Rules) -> io::Result<()> {
        let mut claims: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for file in &self.files {
            if let Some(name) = self.first_name(file, rules) {
                claims
                    .entry(file.with_file_name(name))
                    .or_default()
                    .push(file.clone());
            }
        }
        for (first, files) in claims {
            let (to, from) = (self.folder.join(&first), self.folder.join(&files[0]));
            if to.symlink_metadata().is_err() {
                // `part-1.py` and `part-2.py` are two parts, and not two versions of `part.py`.
                if files.len() == 1 {
                    fs::rename(from, to)?;
                }
                continue;
            }
            for file in files.iter().filter(|_| rules.is_code(&first)) {
                if self.content(file) == self.content(&first) {
                    fs::remove_file(self.folder.join(file))?;
                } else {
                    let [file, first] =
                        [file, &first].map(|path| text::relative(path, Path::new("")));
                    self.doubts
                        .push(format!("{file} may be a later version of {first}"));
                }
            }
        }
        Ok(())
    }

    /// The name that `file` most likely had at first, if that is not the one that it has.
    fn first_name(&self, file: &Path, rules: &Rules) -> Option<String> {
        let name = file.file_name()?.to_str()?;
        let is_numbered = rules.is_from_canvas && file.iter().count() == 1;
        let mut first = without_copy_marks(name, is_numbered);
        let is_named_so = |other: &PathBuf| other != file && self.text(other).contains(name);
        if first != name && (rules.names_problem(name) || self.code(rules).any(is_named_so)) {
            first = name.to_owned();
        }
        if let Some(source) = without_txt(&first, rules)
            && self.needs(&file.with_file_name(source), rules)
        {
            first = source.to_owned();
        }
        (first != name).then_some(first)
    }

    /// Whether the program would lack `source`. People also add `.txt` to put a source aside.
    fn needs(&self, source: &Path, rules: &Rules) -> bool {
        let stem = text::name(source.file_stem().unwrap_or_default());
        let is_main = stem.eq_ignore_ascii_case("main");
        is_main
            || rules.names_problem(&text::file_name(source))
            || !self.files.iter().any(|file| rules.is_source(file))
            || self.users_of(source, rules).next().is_some()
    }
}

/// `main.cpp`, for `main.cpp.txt`.
pub fn without_txt<'a>(name: &'a str, rules: &Rules) -> Option<&'a str> {
    let (source, extension) = name.rsplit_once('.')?;
    (extension.eq_ignore_ascii_case("txt") && rules.is_code(Path::new(source))).then_some(source)
}

/// Removes the ` (1)` that a browser adds to a second download. With `is_numbered`, it also removes
/// the `-1` that Canvas adds to a second upload, or the UUID that it adds to the ninth.
fn without_copy_marks(name: &str, is_numbered: bool) -> String {
    let is_count = |text: &str| text.parse::<u8>().is_ok() && !text.starts_with(['0', '+']);
    let is_uuid = |text: &str| text.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let Some((stem, extension)) = name.split_once('.') else {
        return name.to_owned();
    };
    let mut ends = stem
        .match_indices('-')
        .map(|(at, _)| (&stem[..at], &stem[at + 1..]));
    let upload = ends.find(|(_, end)| is_numbered && (is_count(end) || is_uuid(end)));
    let stem = upload.map_or(stem, |(start, _)| start);
    let download = stem
        .strip_suffix(')')
        .and_then(|stem| stem.rsplit_once('('));
    let download = download.filter(|(_, count)| is_count(count));
    match download.map_or(stem, |(start, _)| start.trim_end()) {
        "" => name.to_owned(),
        stem => format!("{stem}.{extension}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_mark_of_each_kind_is_removed() {
        for (name, is_numbered, first) in [
            ("main-1.c", true, "main.c"),
            ("main-1.c", false, "main-1.c"),
            ("lab-2-13.cpp.txt", true, "lab-2.cpp.txt"),
            ("a-0b1c2d3e-1111-2222-3333-444455556666.py", true, "a.py"),
            ("Main (2).java", false, "Main.java"),
            ("Main(2)-1.java", true, "Main.java"),
            ("hw-2024.py", true, "hw-2024.py"),
            ("hw-01.py", true, "hw-01.py"),
            ("(1).py", false, "(1).py"),
        ] {
            assert_eq!(super::without_copy_marks(name, is_numbered), first);
        }
    }
}
