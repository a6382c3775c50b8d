//! Shares out a folder's cases among its sources: `a1.in` is for `a.cpp`, not `b.cpp`. Pure.

use std::collections::BTreeSet;

/// Sources and cases have these names in every problem, so a match means nothing.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "main", "test", "tests", "testdata", "testcase", "case", "sample", "example", "input", "data",
    "gen", "generator", "brute", "stress", "slow", "naive", "small", "medium", "large", "big", "huge",
    "min", "max", "random", "edge", "corner", "tricky", "hack", "easy", "hard", "custom", "manual",
    "extra", "my", "secret", "hidden", "public",
];
/// A source of such a name is another attempt at the problem beside it.
const ATTEMPTS: &[&str] = &["brute", "slow", "naive"];

/// Which of `cases`, given as `suite/name`, are for the source named `stem`.
/// `stems` are those of all the sources in the folder.
pub fn share(stem: &str, stems: &[String], cases: &[&str]) -> Vec<bool> {
    let stem = &folded(stem);
    let stems: BTreeSet<String> = stems
        .iter()
        .map(|stem| folded(stem))
        .filter(|stem| !is_common(stem))
        .collect();
    let cases: Vec<String> = cases.iter().map(|case| folded(case)).collect();
    let claims: Vec<Vec<Claim>> = cases.iter().map(|case| claims_on(case, &stems)).collect();
    let claimants: BTreeSet<&str> = claims.iter().flatten().map(|claim| claim.stem).collect();
    let patterns: BTreeSet<Pattern> = claims.iter().flatten().map(Claim::pattern).collect();
    let has_its_own = claims
        .iter()
        .any(|claims| matches!(&claims[..], [only] if only.stem == stem));
    // `a_slow.cpp` is another attempt at `a.cpp`, and so is `brute.cpp` if there is no `b.cpp`.
    let is_an_attempt = claimants.len() == 1 && ATTEMPTS.iter().any(|word| starts_as(stem, word));
    let is_for = |name: &str| name == stem || !has_its_own && starts_as(stem, name);
    let is_its = |(case, claims): (&String, &Vec<Claim>)| {
        if claims.is_empty() {
            missing_source(case, &patterns).is_none_or(is_for)
        } else {
            is_an_attempt || claims.iter().any(|claim| is_for(claim.stem))
        }
    };
    cases.iter().zip(&claims).map(is_its).collect()
}

/// Whether `file` starts with the same word as some of `stems` but not all, and that word is not a common one.
pub fn has_name_of_any(file: &str, stems: &[String]) -> bool {
    let first_word = |name: &str| {
        folded(name)
            .split('_')
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let word = first_word(file);
    !is_common(&word)
        && !is_number(&word)
        && (1..stems.len()).contains(&stems.iter().filter(|stem| first_word(stem) == word).count())
}

/// A part of a case's id that starts with the name of a source.
struct Claim<'a> {
    stem: &'a str,
    /// What follows the name in that part.
    rest: &'a str,
}

/// The form of a claimed name: `add_sample1` is a word, and then `_sample#`.
type Pattern = (Kind, String);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// A contest problem's letter, as in `b` and `b2`.
    Letter,
    Word,
    /// It starts with so many digits.
    Number(usize),
}

impl Claim<'_> {
    fn pattern(&self) -> Pattern {
        (kind(self.stem), without_numbers(self.rest))
    }
}

/// The longest name has the case: `add_more_1` is not for `add`. But `a1` may be
/// the first case of `a`, even beside a source named `a1`.
fn claims_on<'a>(case: &'a str, stems: &'a BTreeSet<String>) -> Vec<Claim<'a>> {
    let name = case.rsplit('/').next().unwrap_or(case);
    // `1.cpp` does not claim the case `1`.
    let is_case_number = |part: &str| part == name && part.len() < 3 && is_number(part);
    let mut claims = Vec::new();
    for stem in stems {
        let part = case
            .split('/')
            .find(|part| starts_as(part, stem) && !is_case_number(part));
        claims.extend(part.map(|part| Claim {
            stem,
            rest: &part[stem.len()..],
        }));
    }
    let longest = claims.iter().map(|claim| claim.stem.len()).max();
    claims.retain(|claim| {
        Some(claim.stem.len()) == longest || is_number(claim.rest.trim_start_matches('_'))
    });
    claims
}

/// The name of the source that `case` would be for, if it follows the pattern of a claimed case.
fn missing_source<'a>(case: &'a str, patterns: &BTreeSet<Pattern>) -> Option<&'a str> {
    if patterns.is_empty() {
        return None;
    }
    let parts = || case.split('/').filter(|part| !is_common(part));
    let named = parts().find_map(|part| {
        let ends = part
            .char_indices()
            .map(|(at, letter)| at + letter.len_utf8());
        let mut names = ends
            .map(|end| &part[..end])
            .filter(|name| starts_as(part, name));
        names.find(|name| patterns.contains(&(kind(name), without_numbers(&part[name.len()..]))))
    });
    // In a contest, `b_big` is for `b`, even if the cases of `a` are only numbered.
    let is_contest = patterns.iter().any(|(kind, _)| *kind == Kind::Letter);
    let lettered = || {
        parts()
            .find(|part| is_contest && kind(part) == Kind::Letter)
            .map(|part| &part[..1])
    };
    named.or_else(lettered)
}

fn kind(name: &str) -> Kind {
    let mut letters = name.chars();
    match letters.next() {
        Some('0'..='9') => Kind::Number(name.bytes().take_while(u8::is_ascii_digit).count()),
        Some('a'..='z') if letters.next().is_none_or(|next| !next.is_alphabetic()) => Kind::Letter,
        _ => Kind::Word,
    }
}

/// In lower case, with one kind of separator.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(['-', '.', ' '], "_")
}

/// With `#` for each number.
fn without_numbers(text: &str) -> String {
    let mut letters: Vec<char> = text
        .chars()
        .map(|letter| if letter.is_ascii_digit() { '#' } else { letter })
        .collect();
    letters.dedup_by(|a, b| *a == '#' && *b == '#');
    String::from_iter(letters)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_common(name: &str) -> bool {
    COMMON.iter().any(|word| starts_as(name, word))
}

/// Whether `name` is `stem`, or goes on from it with a new word or number.
fn starts_as(name: &str, stem: &str) -> bool {
    let Some((rest, last)) = name.strip_prefix(stem).zip(stem.chars().last()) else {
        return false;
    };
    !rest.starts_with(|next: char| next.is_alphabetic() || next.is_numeric() && last.is_numeric())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_program_gets_its_own_cases_and_those_of_nobody() {
        for (stem, stems, cases, wanted) in [
            (
                "a",
                "a b",
                "main/a1 main/A-2 main/b1 main/ab1 main/7",
                "main/a1 main/A-2 main/ab1 main/7",
            ),
            ("a", "a", "main/a1 main/b1", "main/a1"),
            ("a", "a b", "tests/a/1 tests/b/1", "tests/a/1"),
            ("a_slow", "a a_slow b", "main/a1 main/b1", "main/a1"),
            ("p1", "p1 p10", "main/p1_1 main/p10_1", "main/p1_1"),
            ("c", "a b c", "main/a1 main/b1", ""),
            ("b", "a b", "main/a1", ""),
            ("brute", "a brute", "main/a1 main/2", "main/a1 main/2"),
            ("a", "a", "main/t1 main/t2", "main/t1 main/t2"),
            (
                "ana",
                "ana bo main test",
                "main/1 test/test2",
                "main/1 test/test2",
            ),
            (
                "small",
                "small large",
                "tests/small/1 tests/large/1",
                "tests/small/1 tests/large/1",
            ),
            ("a", "a gen", "main/a1 main/gen1", "main/a1 main/gen1"),
            ("bo", "ana bo", "tests/1 tests/ana", "tests/1"),
            (
                "add",
                "add mul",
                "main/add_sample main/mul_sample main/div_sample main/1",
                "main/add_sample main/1",
            ),
            ("mul", "add mul", "main/add1", ""),
            ("main", "a main", "main/a1", ""),
            ("brute", "a b brute", "main/a1 main/b1", ""),
            (
                "add",
                "add",
                "main/add1 main/mul1 main/edge1 main/overflow",
                "main/add1 main/edge1 main/overflow",
            ),
            (
                "add",
                "add",
                "tests/add/1 tests/mul/1 tests/large/1",
                "tests/add/1 tests/large/1",
            ),
            (
                "add",
                "add add-more",
                "main/add_1 main/Add_More_1",
                "main/add_1",
            ),
            (
                "add-more",
                "add add-more",
                "main/add_1 main/Add_More_1",
                "main/Add_More_1",
            ),
            ("a2", "a a2", "main/a1 main/a2", "main/a1 main/a2"),
            ("a", "a a2", "main/a1 main/a2", "main/a1 main/a2"),
            ("a_v2", "a_v2 b", "main/a1 main/b1 main/c1", "main/a1"),
            (
                "1001",
                "1001",
                "main/1001 main/1002 main/1",
                "main/1001 main/1",
            ),
            ("1", "1 2", "main/1 main/2 main/3", "main/1 main/2 main/3"),
            ("1001", "1001 1002", "main/1001 main/1002", "main/1001"),
        ] {
            let stems: Vec<String> = stems.split(' ').map(str::to_owned).collect();
            let cases: Vec<&str> = cases.split(' ').collect();
            let shared = cases.iter().zip(super::share(stem, &stems, &cases));
            let got: Vec<&str> = shared
                .filter(|(_, is_its)| *is_its)
                .map(|(case, _)| *case)
                .collect();
            assert_eq!(got.join(" "), wanted, "{stem} among {stems:?}");
        }
    }
}
