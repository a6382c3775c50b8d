//! Short names for the submissions of a class, which stay different.

use std::collections::HashSet;

const LONGEST_FILE_NAME: usize = 100;

/// `names` less the folders that all start with. Where that leaves them different, only their
/// first part is kept (`ana` of `ana/main.cpp`), and of a file not its extension.
pub fn short_names<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let [first, _, ..] = names else {
        return names.to_vec();
    };
    let folders = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let common = folders
        .into_iter()
        .find(|folder| names.iter().all(|name| name.starts_with(folder)));
    let whole: Vec<&str> = names
        .iter()
        .map(|name| &name[common.map_or(0, str::len)..])
        .collect();
    let owner = |name: &&'a str| match (name.split_once('/'), name.rsplit_once('.')) {
        (Some((folder, _)), _) => folder,
        (None, Some((stem, ending))) if is_extension(ending) => stem,
        _ => name,
    };
    let owners: Vec<&str> = whole.iter().map(owner).collect();
    let distinct =
        HashSet::<&&str>::from_iter(owners.iter().filter(|owner| !["", ".."].contains(owner)));
    if distinct.len() == names.len() {
        owners
    } else {
        whole
    }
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
            if letter.is_alphanumeric() || "-.".contains(letter) {
                letter
            } else {
                '_'
            }
        };
        let stem: String = name[..name.floor_char_boundary(LONGEST_FILE_NAME)]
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
            (&["s/ana.cpp", "s/ana.py"], &["ana.cpp", "ana.py"]),
            (
                &["a/1/x.c", "a/2/x.c", "b/1/x.c"],
                &["a/1/x.c", "a/2/x.c", "b/1/x.c"],
            ),
            (&["s/ana.cpp"], &["s/ana.cpp"]),
        ] {
            assert_eq!(short_names(names), short);
        }
        assert_eq!(
            file_names(&["../x", "a/b", "a_b", "A_B", "é"]),
            ["_.._x", "a_b", "a_b-2", "A_B-3", "é"]
        );
    }
}
