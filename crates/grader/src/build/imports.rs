//! The files that a source imports, as its text or its compiler tells. Pure.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::model::Language;

/// The file that stands for a folder that is imported.
const PACKAGE_NAMES: &[&str] = &["mod", "__init__", "index"];

/// Every word and quoted text on the lines that hold one of `keywords`. Most name no file.
pub fn imported_names(code: &[u8], keywords: &[String]) -> BTreeSet<String> {
    const MAX_LINE: usize = 1000;
    let mut names = BTreeSet::new();
    let mut lines = code
        .split(|&byte| byte == b'\n')
        .map(|line| String::from_utf8_lossy(&line[..line.len().min(MAX_LINE)]));
    while let Some(mut line) = lines.next() {
        // A list of modules may go on over several lines.
        let is_open = |line: &str| {
            line.starts_with("from ")
                && (line.contains('(') && !line.contains(')') || line.ends_with('\\'))
        };
        while is_open(line.trim())
            && line.len() < 20 * MAX_LINE
            && let Some(next) = lines.next()
        {
            line = format!("{line} {next}").into();
        }
        let in_name = |letter: char| letter.is_alphanumeric() || "_./-+".contains(letter);
        let words = || {
            line.split(|letter| !in_name(letter))
                .filter(|word| !word.is_empty())
        };
        if keywords == ["*"] {
            names.extend(
                words()
                    .flat_map(|word| word.split(['.', '/', '-', '+']))
                    .map(str::to_owned),
            );
        }
        if words().any(|word| keywords.iter().any(|keyword| keyword == word)) {
            names.extend(
                words()
                    .chain(line.split('"').skip(1).step_by(2))
                    .map(str::to_owned),
            );
            // `from package import module`
            if let ["from", package, "import", modules @ ..] = &words().collect::<Vec<_>>()[..] {
                names.extend(modules.iter().map(|module| format!("{package}.{module}")));
            }
        }
    }
    names
}

/// The relative paths that an imported name may stand for.
pub fn spellings(name: &str, language: &Language) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from(name)];
    // Where there are headers, a name is a whole file name.
    if language.headers.is_empty() {
        let module = match name.contains('/') {
            true => PathBuf::from(name),
            false => name.split('.').collect(),
        };
        for extension in &language.extensions {
            paths.push(module.with_added_extension(extension));
            for package in module
                .ancestors()
                .filter(|folder| folder.file_name().is_some())
            {
                paths.extend(
                    PACKAGE_NAMES
                        .iter()
                        .map(|own| package.join(own).with_extension(extension)),
                );
            }
        }
    }
    paths.retain(|path| path.is_relative());
    paths
}

/// The names in a rule of Make's: apart by spaces, with a backslash before a name's own.
pub fn make_names(rule: &str) -> impl Iterator<Item = String> + use<> {
    let rule = rule.replace("\\ ", "\0");
    let names: Vec<String> = rule
        .split_whitespace()
        .map(|name| name.replace('\0', " "))
        .collect();
    names.into_iter()
}
