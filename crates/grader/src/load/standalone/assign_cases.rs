//! Tells by their names which of a folder's cases are meant for which source: `a1.in` is for
//! `a.cpp`, and not for `b.cpp`. Reads no files.

use std::collections::BTreeSet;
use std::slice;

/// Sources and cases have these names in every problem, so a match on them means nothing.
#[rustfmt::skip]
const COMMON_NAMES: &[&str] = &[
    "main", "test", "tests", "testdata", "testcase", "case", "sample", "example", "input", "data",
    "gen", "generator", "brute", "stress", "slow", "naive", "small", "medium", "large", "big", "huge",
    "min", "max", "random", "edge", "corner", "tricky", "hack", "easy", "hard", "custom", "manual",
    "extra", "my", "secret", "hidden", "public",
];
/// A source with such a name is another attempt at the problem beside it.
const ATTEMPT_NAMES: &[&str] = &["brute", "slow", "naive"];

/// For each of `cases`, given as `suite/name`, whether it is meant for the source named `stem`.
/// `stems` has the names of all the sources in the folder.
pub fn assign(stem: &str, stems: &[String], cases: &[String]) -> Vec<bool> {
    let stem = &normalise(stem);
    let stems = stems.iter().map(|stem| normalise(stem));
    let stems: BTreeSet<String> = stems.filter(|stem| !is_common(stem)).collect();
    let cases: Vec<String> = cases.iter().map(|case| normalise(case)).collect();
    let matches: Vec<Vec<Match>> = cases.iter().map(|case| matches_in(case, &stems)).collect();
    let owners: BTreeSet<&str> = matches.iter().flatten().map(|found| found.stem).collect();
    let patterns = matches.iter().flatten();
    let patterns = BTreeSet::from_iter(patterns.map(|found| pattern(found.stem, found.rest)));
    let is_sole_match = |matches: &Vec<Match>| matches.len() == 1 && matches[0].stem == stem;
    let has_own_cases = matches.iter().any(is_sole_match);
    // `a_slow.cpp` is another attempt at `a.cpp`, and so is `brute.cpp` if there is no `b.cpp`.
    let is_attempt = owners.len() == 1 && ATTEMPT_NAMES.iter().any(|word| starts_as(stem, word));
    let solves = |problem: &str| problem == stem || !has_own_cases && starts_as(stem, problem);
    let is_assigned = |(case, matches): (&String, &Vec<Match>)| {
        if matches.is_empty() {
            missing_source(case, &patterns).is_none_or(solves)
        } else {
            is_attempt || matches.iter().any(|found| solves(found.stem))
        }
    };
    cases.iter().zip(&matches).map(is_assigned).collect()
}

/// For each of `cases`, whether it is for the same problem as the case `own`, which was given to the
/// source named `stem`. `stems` has the names of all the sources in the folder.
pub fn same_problem(own: &str, stem: &str, stems: &[String], cases: &[String]) -> Vec<bool> {
    let own = normalise(own);
    let all = [cases, slice::from_ref(&own)].concat();
    let word = own.split(|char: char| !char.is_alphabetic()).next();
    let word = word.unwrap_or_default().to_owned();
    let stems = [stems, &[stem.to_owned()]].concat();
    let mut is_alike = assign(stem, &stems, &all);
    if is_alike.last() == Some(&false) {
        // The source is not named after its problem, so its name says nothing.
        is_alike.fill(true);
    }
    if !word.is_empty() && (word != own || name_kind(&own) == NameKind::Letter) {
        let by_own_name = assign(&word, slice::from_ref(&word), &all);
        for (is_alike, agrees) in is_alike.iter_mut().zip(by_own_name) {
            *is_alike &= agrees;
        }
    }
    // If the cases of several lettered problems are left, nothing tells which of them is meant.
    let letter = |case: &String| {
        let case = normalise(case);
        (name_kind(&case) == NameKind::Letter).then(|| case[..1].to_owned())
    };
    let kept = all.iter().zip(&is_alike).filter(|(_, is_alike)| **is_alike);
    let is_unclear = BTreeSet::from_iter(kept.filter_map(|(case, _)| letter(case))).len() > 1;
    let decide = |(case, is_alike)| is_alike && !(is_unclear && letter(case).is_some());
    cases.iter().zip(is_alike).map(decide).collect()
}

/// Whether `file` starts with the same word as some of `stems`, but not as all of them.
/// Numbers and common names do not count.
pub fn is_named_like_some(file: &str, stems: &[String]) -> bool {
    let first_word = |name: &str| normalise(name).split('_').take(1).collect::<String>();
    let word = first_word(file);
    let alike = stems.iter().filter(|stem| first_word(stem) == word);
    !is_common(&word) && !is_number(&word) && (1..stems.len()).contains(&alike.count())
}

/// A part of a case's id that starts with the name of a source.
struct Match<'a> {
    stem: &'a str,
    /// What follows the name in that part.
    rest: &'a str,
}

/// The form of a case's name. That of `add_sample1` is a word followed by `_sample#`.
type Pattern = (NameKind, String);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameKind {
    /// A contest problem's letter, as in `b` and `b2`.
    Letter,
    Word,
    /// A name that starts with this many digits.
    Number(usize),
}

fn pattern(stem: &str, rest: &str) -> Pattern {
    let mask = |char: char| if char.is_ascii_digit() { '#' } else { char };
    let mut chars: Vec<char> = rest.chars().map(mask).collect();
    chars.dedup_by(|a, b| *a == '#' && *b == '#');
    (name_kind(stem), String::from_iter(chars))
}

/// The sources that `case` is named after. The longest name wins, so `add_more_1` is not for
/// `add`. But `a1` may be the first case of `a`, even beside a source named `a1`.
fn matches_in<'a>(case: &'a str, stems: &'a BTreeSet<String>) -> Vec<Match<'a>> {
    let name = case.rsplit('/').next().unwrap_or(case);
    // The case `1` is not named after `1.cpp`.
    let is_case_number = |part: &str| part == name && part.len() < 3 && is_number(part);
    let mut matches = Vec::new();
    for stem in stems {
        let mut parts = case.split('/');
        if let Some(part) = parts.find(|part| starts_as(part, stem) && !is_case_number(part)) {
            let rest = &part[stem.len()..];
            matches.push(Match { stem, rest });
        }
    }
    let longest = matches.iter().map(|found| found.stem.len()).max();
    matches.retain(|found| {
        Some(found.stem.len()) == longest || is_number(found.rest.trim_start_matches('_'))
    });
    matches
}

/// For a case that matches no source: the name that its source would have, if the case is named
/// in the same way as those that do match one.
fn missing_source<'a>(case: &'a str, patterns: &BTreeSet<Pattern>) -> Option<&'a str> {
    if patterns.is_empty() {
        return None;
    }
    let parts = || case.split('/').filter(|part| !is_common(part));
    let by_pattern = parts().find_map(|part| {
        let ends = part.char_indices().map(|(at, char)| at + char.len_utf8());
        let mut splits = ends.map(|end| part.split_at(end));
        splits.find(|(stem, rest)| starts_as(part, stem) && patterns.contains(&pattern(stem, rest)))
    });
    if let Some((stem, _)) = by_pattern {
        return Some(stem);
    }
    // In a contest, `b_big` is for `b`, even if the cases of `a` are only numbered.
    let is_contest = patterns.iter().any(|(kind, _)| *kind == NameKind::Letter);
    let lettered = parts().find(|part| is_contest && name_kind(part) == NameKind::Letter)?;
    Some(&lettered[..1])
}

fn name_kind(name: &str) -> NameKind {
    let mut chars = name.chars();
    match chars.next() {
        Some('0'..='9') => NameKind::Number(name.bytes().take_while(u8::is_ascii_digit).count()),
        Some('a'..='z') if !chars.next().is_some_and(char::is_alphabetic) => NameKind::Letter,
        _ => NameKind::Word,
    }
}

/// `name` in lower case, with `_` as its only separator.
fn normalise(name: &str) -> String {
    name.to_lowercase().replace(['-', '.', ' '], "_")
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_common(name: &str) -> bool {
    COMMON_NAMES.iter().any(|word| starts_as(name, word))
}

/// Whether `name` is `stem`, or is `stem` followed by a new word or number.
fn starts_as(name: &str, stem: &str) -> bool {
    let Some((rest, last)) = name.strip_prefix(stem).zip(stem.chars().last()) else {
        return false;
    };
    !rest.starts_with(|next: char| next.is_alphabetic() || next.is_numeric() && last.is_numeric())
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_input_goes_with_the_cases_of_its_own_problem() {
        for (own, stem, stems, cases, wanted) in [
            ("big", "a", "a brute", "1 2 big sample", "1 2 big sample"),
            ("a3", "sol", "sol", "a1 a3 b1 b_big", "a1 a3"),
            ("a3", "sol", "a b sol", "a1 a3 b1", "a1 a3"),
            ("bad", "b", "a b", "a1 b1 bad", "b1 bad"),
            ("bad", "sol", "sol", "1 a1 b1 bad", "1 bad"),
            ("A", "sol", "sol", "A B C", "A"),
            ("add2", "x", "x", "add1 add2 mul1", "add1 add2"),
            ("test7", "x", "x", "test1 test7 big2", "test1 test7 big2"),
        ] {
            let words = |text: &str| Vec::from_iter(text.split(' ').map(str::to_owned));
            let is_alike = super::same_problem(own, stem, &words(stems), &words(cases));
            let got = cases
                .split(' ')
                .zip(is_alike)
                .filter(|(_, is_alike)| *is_alike);
            let got = Vec::from_iter(got.map(|(case, _)| case));
            assert_eq!(got.join(" "), wanted, "{own} for {stem}");
        }
    }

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
            let cases: Vec<String> = cases.split(' ').map(str::to_owned).collect();
            let assigned = cases.iter().zip(super::assign(stem, &stems, &cases));
            let got: Vec<&str> = assigned
                .filter(|(_, is_own)| *is_own)
                .map(|(case, _)| case.as_str())
                .collect();
            assert_eq!(got.join(" "), wanted, "{stem} among {stems:?}");
        }
    }
}
