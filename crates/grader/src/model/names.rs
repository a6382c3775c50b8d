//! Compares the names of people, files and problems, however they were typed.

use deunicode::deunicode;

/// The words of `name` in lower case and without accents. A number is a word of its own, and a
/// capital after a small letter starts a word.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for c in deunicode(name).chars().filter(|c| *c != '\'') {
        let goes_on = previous.is_ascii_alphanumeric()
            && previous.is_ascii_digit() == c.is_ascii_digit()
            && !(previous.is_ascii_lowercase() && c.is_ascii_uppercase());
        match words.last_mut() {
            _ if !c.is_ascii_alphanumeric() => {}
            Some(word) if goes_on => word.push(c.to_ascii_lowercase()),
            _ => words.push(c.to_ascii_lowercase().into()),
        }
        previous = c;
    }
    words
}

/// `words` as one word. Two numbers stay apart, so that `p1_1` is not `p11`.
pub fn joined(words: &[String]) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut joined = String::new();
    for word in words {
        if joined.ends_with(is_digit) && word.starts_with(is_digit) {
            joined.push('.');
        }
        joined += word;
    }
    joined
}

/// What is left of `name` without letter case, accents and punctuation.
pub fn key(name: &str) -> String {
    joined(&words(name))
}

/// Whether some words in a row of `name` spell `part`.
pub fn holds(name: &str, part: &str) -> bool {
    let (words, part) = (words(name), key(part));
    let spells = |length| words.windows(length).any(|run| joined(run) == part);
    (1..=words.len().min(part.len())).any(spells)
}

/// `Ana Pérez (101)`, or only the name if `id` is empty.
pub fn with_id(name: &str, id: &str) -> String {
    match id {
        "" => name.to_owned(),
        id => format!("{name} ({id})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_have_one_key() {
        for (a, b, is_same) in [
            ("Pérez, Ana", "perezana", true),
            ("turro\u{301}n", "TURRÓN", true),
            ("Łukasz O'Neil", "lukasz_oneil", true),
            ("TwoSum", "two-sum", true),
            ("P_1", "p1", true),
            ("p1_1", "p11", false),
            ("ana", "anna", false),
        ] {
            assert_eq!(key(a) == key(b), is_same, "{a} {b}");
        }
    }

    #[test]
    fn a_part_is_held_only_as_whole_words() {
        for (name, part, expected) in [
            ("hw3_p1_final", "p1", true),
            ("AnaP1", "p1", true),
            ("my two sum", "TwoSum", true),
            ("step1", "p1", false),
            ("p12", "p1", false),
            ("summary", "sum", false),
            ("ana", "", false),
        ] {
            assert_eq!(holds(name, part), expected, "{name} {part}");
        }
    }
}
