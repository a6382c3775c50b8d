//! Shares out a folder's cases among its programs: `a1.in` is for `a.cpp`, not `b.cpp`. Pure.

/// Programs and cases have these names in every problem, so a match means nothing.
const COMMON: &[&str] = &[
    "main",
    "test",
    "tests",
    "testdata",
    "sample",
    "gen",
    "generator",
    "brute",
    "stress",
    "slow",
    "naive",
    "small",
    "large",
    "big",
    "min",
    "max",
    "random",
    "edge",
    "easy",
    "hard",
];

/// Which of `cases`, given as `suite/name`, are for the program named `stem`.
/// `stems` are those of all the programs in the folder.
pub fn share(stem: &str, stems: &[String], cases: &[&str]) -> Vec<bool> {
    // A student called max must not take `max.in` from the class. Only a contest's
    // letters claim cases while there are others that nobody claims.
    let is_divided = cases
        .iter()
        .all(|case| stems.iter().any(|other| owns(other, case)));
    let owns = |stem: &str, case: &str| (is_divided || letter(stem).is_some()) && owns(stem, case);
    // `a_slow.cpp` is another try at `a.cpp`.
    let is_mine = |case: &str| {
        owns(stem, case)
            || stems
                .iter()
                .any(|other| starts_as(stem, other) && owns(other, case))
    };
    let has_owner = |case: &str| stems.iter().any(|other| owns(other, case));
    if cases.iter().any(|case| is_mine(case)) {
        // Beside `a1.in`, `b1.in` is for a program that is not written yet.
        let is_lettered = |case: &str| {
            letter(stem).is_some() && case.split('/').any(|part| letter(part).is_some())
        };
        return cases
            .iter()
            .map(|case| is_mine(case) || !has_owner(case) && !is_lettered(case))
            .collect();
    }
    // `brute.cpp`, beside the cases of one program, is for those.
    let owners = stems
        .iter()
        .filter(|other| cases.iter().any(|case| owns(other, case)));
    let takes_all = owners.count() <= 1 && letter(stem).is_none();
    cases
        .iter()
        .map(|case| takes_all || !has_owner(case))
        .collect()
}

fn owns(stem: &str, case: &str) -> bool {
    let is_common = COMMON.iter().any(|word| starts_as(stem, word));
    // Nor may `1.cpp` claim the case `1`.
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let name = case.rsplit('/').next().unwrap_or(case);
    !is_common
        && case.split('/').any(|part| {
            starts_as(part, stem) && !(is_number(part) && part == name && part.len() < 3)
        })
}

/// Whether `name` is `stem`, or goes on from it with a new word or number.
fn starts_as(name: &str, stem: &str) -> bool {
    let (name, stem) = (name.to_lowercase(), stem.to_lowercase());
    let Some((rest, last)) = name.strip_prefix(&stem).zip(stem.chars().last()) else {
        return false;
    };
    !rest.starts_with(|next: char| next.is_alphabetic() || next.is_numeric() && last.is_numeric())
}

/// The letter of a contest problem that a name such as `b2` starts with.
fn letter(name: &str) -> Option<char> {
    let mut letters = name.chars();
    let first = letters.next().filter(char::is_ascii_alphabetic)?;
    letters
        .next()
        .is_none_or(|next| !next.is_alphabetic())
        .then_some(first)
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
            ("bo", "ana bo", "tests/1 tests/ana", "tests/1 tests/ana"),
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
