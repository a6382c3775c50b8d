//! Finds the names of the files that a source imports, in its text or in its compiler's report.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::model::Language;

/// The names of the file that is loaded when a folder is imported.
const PACKAGE_FILES: &[&str] = &["mod", "__init__", "index"];
/// Only this many bytes of a line are searched.
const MAX_LINE: usize = 1000;

/// Every word and every quoted text on the lines that hold one of `keywords`. Most of them name no
/// file. The keyword `*` stands for every line.
pub fn imported_names(code: &[u8], keywords: &[String]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut lines = code
        .split(|&byte| byte == b'\n')
        .map(|line| String::from_utf8_lossy(&line[..line.len().min(MAX_LINE)]));
    while let Some(mut line) = lines.next() {
        while is_unfinished_import(line.trim())
            && line.len() < 20 * MAX_LINE
            && let Some(next) = lines.next()
        {
            line = format!("{line} {next}").into();
        }
        let is_separator = |char: char| !char.is_alphanumeric() && !"_./-+".contains(char);
        let words = Vec::from_iter(line.split(is_separator).filter(|word| !word.is_empty()));
        if keywords == ["*"] {
            let parts = words
                .iter()
                .flat_map(|word| word.split(['.', '/', '-', '+']));
            names.extend(parts.map(str::to_owned));
        }
        if keywords.iter().any(|keyword| words.contains(&&**keyword)) {
            let quoted = line.split('"').skip(1).step_by(2);
            names.extend(words.iter().copied().chain(quoted).map(str::to_owned));
            if let ["from", package, "import", modules @ ..] = &words[..] {
                names.extend(modules.iter().map(|module| format!("{package}.{module}")));
            }
        }
    }
    names
}

/// Whether `line` starts a Python import whose list of modules continues on the next line.
fn is_unfinished_import(line: &str) -> bool {
    line.starts_with("from ") && (line.contains('(') && !line.contains(')') || line.ends_with('\\'))
}

/// The relative paths that an imported name may stand for.
pub fn possible_paths(name: &str, language: &Language) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(name)];
    // A language with headers imports files by their full names. The others import modules.
    if language.headers.is_empty() {
        let module = if name.contains('/') {
            PathBuf::from(name)
        } else {
            name.split('.').collect()
        };
        for extension in &language.extensions {
            paths.push(module.with_added_extension(extension));
            for package in module.ancestors().filter(|path| path.file_name().is_some()) {
                let files = PACKAGE_FILES.iter().map(|file| package.join(file));
                paths.extend(files.map(|file| file.with_extension(extension)));
            }
        }
    }
    paths.retain(|path| path.is_relative());
    paths
}

/// The paths in a Make rule. Spaces separate them, and a backslash escapes a space within a path.
pub fn split_make_rule(rule: &str) -> Vec<PathBuf> {
    rule.replace("\\ ", "\0")
        .split_whitespace()
        .map(|name| name.replace('\0', " ").into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_only_from_lines_with_a_keyword() {
        for (keyword, code, expected) in [
            (
                "include",
                "#include \"my lib.h\"\nint x;",
                "include,lib.h,my,my lib.h",
            ),
            ("include", "included.h", ""),
            (
                "import",
                "from a import (\n b,\n)\nc",
                "a,a.b,b,from,import",
            ),
            ("*", "Fast.print(x);", "Fast,print,x"),
        ] {
            let names = Vec::from_iter(imported_names(code.as_bytes(), &[keyword.to_owned()]));
            assert_eq!(names.join(","), expected);
        }
    }

    #[test]
    fn a_path_in_a_make_rule_may_hold_a_space() {
        let paths = split_make_rule("/a/b\\ c.h\n  d.h");
        assert_eq!(paths, ["/a/b c.h", "d.h"].map(PathBuf::from));
    }
}
