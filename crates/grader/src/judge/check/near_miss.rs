//! Finds the likely cause of a difference between an answer and an output that are nearly the same.

use std::io::{self, Read, Seek, SeekFrom};

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::compare::{Difference, Kind, compare};
use super::prompt;
use crate::model::{Cause, Comparison, Tolerance, is_space};

/// The tolerances that are suggested. Numbers that are further apart are more likely to be wrong.
const TOLERANCES: [f64; 6] = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4];
const OLD_ENCODINGS: [&Encoding; 6] = [
    WINDOWS_1252,
    WINDOWS_1250,
    WINDOWS_1251,
    GBK,
    SHIFT_JIS,
    EUC_KR,
];
/// How many bytes of a token are looked at.
const MAX_TOKEN: u64 = 512;

pub fn find(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
    rules: &Comparison,
) -> io::Result<Option<Cause>> {
    match in_tokens(answer, output, difference, rules)? {
        None => Ok(prompt::find(answer, output, difference)?.map(Cause::Prompt)),
        found => Ok(found),
    }
}

fn in_tokens(
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    difference: Difference,
    rules: &Comparison,
) -> io::Result<Option<Cause>> {
    // The user cannot change the rules of a package.
    let can_change_rules = rules.kattis.is_none();
    let at = match (difference.kind, difference.expected, difference.got) {
        (Kind::Layout { alone: true }, ..) if can_change_rules => return Ok(Some(Cause::Layout)),
        (Kind::Token { .. }, Some(expected), Some(got)) => (expected, got),
        _ => return Ok(None),
    };
    let mut pair = Pair { answer, output };
    let (expected, got) = pair.tokens(at)?;
    let in_answer = old_encoding(&expected, &got).map(Cause::AnswerEncoding);
    let encoding = in_answer.or(old_encoding(&got, &expected).map(Cause::OutputEncoding));
    if encoding.is_some() || !can_change_rules {
        return Ok(encoding);
    }
    let ignoring_case = Comparison {
        ignore_case: true,
        ..*rules
    };
    // Starting at the difference usually fails fast, which spares reading both texts again.
    if !rules.ignore_case
        && pair.compare(at, &ignoring_case)?.is_none()
        && pair.compare((0, 0), &ignoring_case)?.is_none()
    {
        return Ok(Some(Cause::LetterCase));
    }
    Ok(pair.smallest_tolerance(at, *rules)?.map(Cause::NearNumbers))
}

/// The encoding in which `old` is the same word as the UTF-8 `new`.
fn old_encoding(old: &[u8], new: &[u8]) -> Option<&'static str> {
    let (Err(_), Ok(new)) = (str::from_utf8(old), str::from_utf8(new)) else {
        return None;
    };
    let decodes = |encoding: &&'static Encoding| {
        let decoded = encoding.decode_without_bom_handling_and_without_replacement(old);
        decoded.is_some_and(|decoded| decoded == new)
    };
    OLD_ENCODINGS.into_iter().find(decodes).map(Encoding::name)
}

/// An offset in the answer, and one in the output.
type Offsets = (u64, u64);

struct Pair<A, O> {
    answer: A,
    output: O,
}

impl<A: Read + Seek, O: Read + Seek> Pair<A, O> {
    /// The offsets of the difference are counted from `at`.
    fn compare(&mut self, at: Offsets, rules: &Comparison) -> io::Result<Option<Difference>> {
        self.answer.seek(SeekFrom::Start(at.0))?;
        self.output.seek(SeekFrom::Start(at.1))?;
        compare(&mut self.answer, &mut self.output, rules)
    }

    fn tokens(&mut self, at: Offsets) -> io::Result<(Vec<u8>, Vec<u8>)> {
        Ok((
            token(&mut self.answer, at.0)?,
            token(&mut self.output, at.1)?,
        ))
    }

    /// The first of `TOLERANCES` that accepts the whole output. `at` is the first difference.
    fn smallest_tolerance(
        &mut self,
        mut at: Offsets,
        mut rules: Comparison,
    ) -> io::Result<Option<Tolerance>> {
        for tolerance in TOLERANCES.map(|error| Tolerance(Some(error))) {
            let (expected, got) = self.tokens(at)?;
            if !may_be_rounded(&expected, &got) {
                break;
            }
            rules.tolerance = tolerance;
            at = match self.compare(at, &rules)? {
                None => return Ok(self.compare((0, 0), &rules)?.is_none().then_some(tolerance)),
                Some(Difference {
                    kind: Kind::Token { .. },
                    expected: Some(expected),
                    got: Some(got),
                }) => (at.0 + expected, at.1 + got),
                Some(_) => break,
            };
        }
        Ok(None)
    }
}

fn token(text: &mut (impl Read + Seek), offset: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    text.seek(SeekFrom::Start(offset))?;
    text.take(MAX_TOKEN).read_to_end(&mut bytes)?;
    Ok(bytes
        .into_iter()
        .take_while(|&byte| !is_space(byte))
        .collect())
}

/// Whether two numbers may differ by rounding. A large whole number that is off by one is within
/// any relative tolerance, and is still wrong.
fn may_be_rounded(expected: &[u8], got: &[u8]) -> bool {
    let value = |token| str::from_utf8(token).ok()?.parse::<f64>().ok();
    let is_decimal = |token: &[u8]| token.iter().any(|byte| b".eE".contains(byte));
    value(expected)
        .zip(value(got))
        .is_some_and(|(wanted, printed)| {
            is_decimal(expected) || is_decimal(got) && (wanted - printed).abs() < 0.5
        })
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::model::{KattisTolerance, Mode};

    fn cause(answer: &[u8], output: &[u8], rules: Comparison) -> Option<Cause> {
        let difference = compare(answer, output, &rules).unwrap().unwrap();
        find(
            &mut Cursor::new(answer),
            &mut Cursor::new(output),
            difference,
            &rules,
        )
        .unwrap()
    }

    #[test]
    fn a_tolerance_is_named_only_if_it_accepts_the_whole_output() {
        for (answer, output, error) in [
            ("3.141592653590", "3.141592654", Some(1e-9)),
            ("ok 0.5 0.3333333 7", "ok 0.50 0.33333 7", Some(1e-5)),
            ("1234567.5", "1.23457e+06", Some(1e-5)),
            ("5", "5.000000", Some(1e-9)),
            ("0.50", "0.51", None),
            ("0.5 yes", "0.50 no", None),
            ("0.5 1", "0.50", None),
            ("1000000007", "1000000008", None),
            ("1000000007", "1e+09", None),
            ("0.5 1000007", "0.50 1000008", None),
            ("7", "007", None),
            ("1.5", "nan", None),
        ] {
            let found = cause(answer.as_bytes(), output.as_bytes(), Comparison::default());
            assert_eq!(
                found,
                error.map(|error| Cause::NearNumbers(Tolerance(Some(error)))),
                "{answer} {output}"
            );
        }
    }

    #[test]
    fn other_near_misses_are_told_apart() {
        let plain = Comparison::default();
        let exact = Comparison {
            mode: Mode::Exact,
            ..plain
        };
        let package = Comparison {
            kattis: Some(KattisTolerance::default()),
            ..plain
        };
        for (answer, output, rules, found) in [
            (&b"YES"[..], &b"yes"[..], plain, Some(Cause::LetterCase)),
            (b"YES 1", b"yes 2", plain, None),
            (b"1 2", b"1  2", exact, Some(Cause::Layout)),
            (b"1 2.0", b"1  2.00", exact, None),
            (b"1.0", b"1.00", package, None),
            (
                b"a\xf1o",
                "año".as_bytes(),
                package,
                Some(Cause::AnswerEncoding("windows-1252")),
            ),
            (
                "да".as_bytes(),
                b"\xe4\xe0",
                plain,
                Some(Cause::OutputEncoding("windows-1251")),
            ),
            (b"a\xf1o", "aña".as_bytes(), plain, None),
        ] {
            assert_eq!(cause(answer, output, rules), found, "{answer:?}");
        }
    }
}
