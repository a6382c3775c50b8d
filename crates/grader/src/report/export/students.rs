//! Short names for the submissions of a class, which stay different.

use std::collections::{HashMap, HashSet};

use crate::model::text::printable;

const MAX_FILE_NAME: usize = 100;

/// `names` less the folders that all start with. Of each, only the first part is kept (`ana` of
/// `ana/main.cpp`), and of a file not its extension, unless another name would be the same.
pub fn short_names<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let Some(first) = names.first() else {
        return Vec::new();
    };
    // A file called so takes its folder's name, even if it is alone.
    let file = first.rsplit('/').next().unwrap_or_default().to_lowercase();
    let is_nameless = names.len() == 1
        && ["main.", "solution."]
            .iter()
            .any(|stem| file.starts_with(stem));
    let mut folders = first
        .rmatch_indices('/')
        .map(|(at, _)| &first[..=at])
        .skip(is_nameless.into());
    let common = folders.find(|folder| names.iter().all(|name| name.starts_with(folder)));
    let whole = names.iter().map(|name| &name[common.map_or(0, str::len)..]);
    let owner = |name: &'a str| match (name.split_once('/'), name.rsplit_once('.')) {
        (Some((folder, _)), _) => folder,
        (None, Some((stem, ending))) if is_extension(ending) => stem,
        _ => name,
    };
    let mut claims: HashMap<&str, usize> = HashMap::from([("", 1), ("..", 1)]);
    for name in whole.clone() {
        *claims.entry(owner(name)).or_default() += 1;
        *claims.entry(name).or_default() += usize::from(owner(name) != name);
    }
    whole
        .map(|name| {
            if claims[owner(name)] == 1 {
                owner(name)
            } else {
                name
            }
        })
        .collect()
}

/// Not so the end of a folder called `ana.garcia`.
fn is_extension(ending: &str) -> bool {
    [
        "c", "cc", "cpp", "cxx", "go", "java", "js", "py", "rs", "sh", "zip",
    ]
    .contains(&ending)
}

/// For each of `names` one that is safe as a file's, and that differs from the others in more than case.
pub fn file_names(names: &[&str]) -> Vec<String> {
    let mut taken = HashSet::new();
    let file_name = |name: &&str| {
        let safe = |letter: char| {
            if letter.is_alphanumeric()
                || "-.".contains(letter)
                || !letter.is_ascii() && printable(letter.to_string()).starts_with(letter)
            {
                letter
            } else {
                '_'
            }
        };
        let stem: String = name[..name.floor_char_boundary(MAX_FILE_NAME)]
            .chars()
            .map(safe)
            .collect();
        let stem = if stem.starts_with(['.', '-']) {
            format!("_{stem}")
        } else {
            stem
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|own| taken.insert(own.to_lowercase()))
            .unwrap_or_default()
    };
    names.iter().map(file_name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_keep_different_names() {
        for (names, short) in [
            (&["s/ana/main.cpp", "s/bo/main.py"][..], &["ana", "bo"][..]),
            (
                &["s/ana.cpp", "s/bo.zip", "s/cy.ruiz"],
                &["ana", "bo", "cy.ruiz"],
            ),
            (
                &["s/ana.cpp", "s/ana.py", "s/bo.c"],
                &["ana.cpp", "ana.py", "bo"],
            ),
            (
                &["a/1/x.c", "a/2/x.c", "b/1/x.c"],
                &["a/1/x.c", "a/2/x.c", "b"],
            ),
            (&["s/ana.cpp"], &["ana"]),
            (&["s/ana/Main.java"], &["ana"]),
        ] {
            assert_eq!(short_names(names), short);
        }
        assert_eq!(
            file_names(&["../x", "a/b", "a_b", "A_B", "e\u{301}"]),
            ["_.._x", "a_b", "a_b-2", "A_B-3", "e\u{301}"]
        );
    }
}
