//! The rules by which an output equals an answer.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub mode: Mode,
    pub tolerance: Tolerance,
    pub ignore_case: bool,
    #[serde(rename = "foreign")]
    pub kattis: Option<KattisTolerance>,
}

/// Set for the comparison of another judge, to which only ASCII letters have a
/// case, a CR is whitespace like any other, and no verdict is PE. Its numbers
/// are those of C, and may differ by either of these errors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KattisTolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl KattisTolerance {
    fn accepts(self, expected: &[u8], got: &[u8], ignore_case: bool) -> bool {
        match c_number(expected).filter(|_| self != Self::default()) {
            Some(e) => c_number(got).is_some_and(|g| {
                let bounds = [self.absolute, self.relative.map(|share| share * e.abs())];
                bounds
                    .into_iter()
                    .flatten()
                    .any(|bound| (e - g).abs() <= bound)
            }),
            None => ignore_case && expected.eq_ignore_ascii_case(got),
        }
    }
}

impl Comparison {
    /// Whether the token `got` may stand for the token `expected`.
    pub fn accepts(&self, expected: &[u8], got: &[u8]) -> bool {
        if let Some(kattis) = self.kattis {
            return expected == got || kattis.accepts(expected, got, self.ignore_case);
        }
        expected == got
            || self.ignore_case && same_letters(expected, got)
            || self.tolerance.accepts(expected, got)
    }
}

/// How much of the whitespace between tokens matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Tokens,
    Lines,
    Exact,
    /// As `Lines`, with the lines in any order.
    Unordered,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tokens => "tokens",
            Self::Lines => "lines",
            Self::Exact => "exact",
            Self::Unordered => "unordered",
        }
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Tokens, Self::Lines, Self::Exact, Self::Unordered]
            .into_iter()
            .find(|mode| mode.name() == text)
            .ok_or_else(|| r#"must be "tokens", "lines", "exact" or "unordered""#.to_owned())
    }
}

/// The absolute or relative error allowed in a number. `None` compares numbers as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tolerance(pub Option<f64>);

impl Tolerance {
    /// Below this, a double cannot tell a right number from a wrong one.
    const FINEST: f64 = 1e-15;

    fn accepts(self, expected: &[u8], got: &[u8]) -> bool {
        let Some(tolerance) = self.0 else {
            return false;
        };
        number(expected).zip(number(got)).is_some_and(|(e, g)| {
            // Decimals exactly one tolerance apart can be a hair further as doubles.
            let rounding = f64::EPSILON * e.abs().max(g.abs());
            (e - g).abs() - rounding <= tolerance * e.abs().max(1.0)
        })
    }
}

impl FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().parse::<f64>() {
            Ok(error) if (Self::FINEST..1.0).contains(&error) => Ok(Self(Some(error))),
            _ if text == "none" => Ok(Self(None)),
            _ => Err(
                r#"must be below 1 and at least 1e-15; write a number such as 1e-6, or "none""#
                    .to_owned(),
            ),
        }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(error) => write!(f, "{error:e}"),
            None => f.write_str("none"),
        }
    }
}

/// The bytes that separate tokens: those of C's `isspace`.
#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A finite decimal number. `nan` and `inf` are text.
fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok()?.parse().ok()?;
    value.is_finite().then_some(value)
}

/// One as glibc's `scanf` reads it: also in hexadecimal, such as `0x1.8p3`, or with no digits in its exponent.
fn c_number(token: &[u8]) -> Option<f64> {
    number(token).or_else(|| {
        let mut text = str::from_utf8(token).ok()?.to_ascii_lowercase();
        let mark = if text.contains('x') { 'p' } else { 'e' };
        if text
            .strip_suffix(['+', '-'])
            .unwrap_or(&text)
            .ends_with(mark)
        {
            text.push('0');
        }
        if mark == 'e' {
            return number(text.as_bytes());
        }
        let digits = text
            .strip_prefix(['+', '-'])
            .unwrap_or(&text)
            .strip_prefix("0x")?;
        let (digits, power) = digits.split_once('p').unwrap_or((digits, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut digits = whole
            .chars()
            .chain(fraction.chars())
            .map(|digit| digit.to_digit(16));
        let first = f64::from(digits.next()??);
        let value =
            digits.try_fold(first, |value, digit| Some(value * 16.0 + f64::from(digit?)))?;
        let value =
            value * (f64::from(power.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64).exp2();
        value
            .is_finite()
            .then_some(if text.starts_with('-') { -value } else { value })
    })
}

fn same_letters(a: &[u8], b: &[u8]) -> bool {
    a.eq_ignore_ascii_case(b)
        || matches!(
            (str::from_utf8(a), str::from_utf8(b)),
            (Ok(a), Ok(b)) if a.to_lowercase() == b.to_lowercase()
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tolerance_is_absolute_or_relative_and_takes_only_numbers() {
        let rules = Comparison {
            tolerance: Tolerance(Some(1e-6)),
            ..Comparison::default()
        };
        for (expected, got, accepted) in [
            ("0.1", "0.100001", true),
            ("0.1", "0.1000011", false),
            ("0", "-1e-6", true),
            ("1000000", "1000001", true),
            ("1000000", "1000001.1", false),
            ("0.5", ".5", true),
            ("1.5", "nan", false),
            ("1.5", "inf", false),
            ("1e999", "2e999", false),
            ("1e308", "-1e308", false),
            ("16", "0x10", false),
            ("1.5", "1,5", false),
            ("nan", "nan", true),
        ] {
            let verdict = rules.accepts(expected.as_bytes(), got.as_bytes());
            assert_eq!(verdict, accepted, "{expected} against {got}");
        }
    }

    #[test]
    fn ignore_case_covers_accented_letters() {
        let rules = Comparison {
            ignore_case: true,
            ..Comparison::default()
        };
        assert!(rules.accepts("Sí".as_bytes(), "SÍ".as_bytes()));
        assert!(!rules.accepts("Sí".as_bytes(), b"SI"));
        assert!(!Comparison::default().accepts(b"yes", b"YES"));
    }
}
