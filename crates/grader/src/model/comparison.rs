//! The settings that say when an output matches an answer, and the rule for a single token.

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

/// Selects the comparison of Kattis. Only ASCII letters have a case, a CR is ordinary whitespace,
/// and the verdict is never PE. Numbers are read as in C, and pass if they are within either error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KattisTolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl KattisTolerance {
    fn accepts(self, expected: &[u8], got: &[u8], ignore_case: bool) -> bool {
        match c_number(expected) {
            Some(expected) if self != Self::default() => c_number(got).is_some_and(|got| {
                let within = |bound: f64| (expected - got).abs() <= bound;
                let relative = self.relative.map(|share| share * expected.abs());
                self.absolute.is_some_and(within) || relative.is_some_and(within)
            }),
            _ => ignore_case && expected.eq_ignore_ascii_case(got),
        }
    }
}

impl Comparison {
    /// Whether the output's token `got` matches the answer's token `expected`.
    pub fn accepts(&self, expected: &[u8], got: &[u8]) -> bool {
        if let Some(kattis) = self.kattis {
            return expected == got || kattis.accepts(expected, got, self.ignore_case);
        }
        expected == got
            || self.ignore_case && equal_ignoring_case(expected, got)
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
    /// Like `Lines`, but the lines may come in any order.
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
    /// With a smaller tolerance, a double cannot tell a right number from a wrong one.
    const MIN: f64 = 1e-15;

    fn accepts(self, expected: &[u8], got: &[u8]) -> bool {
        let Some(tolerance) = self.0 else {
            return false;
        };
        number(expected).zip(number(got)).is_some_and(|(e, g)| {
            // Two decimals that are exactly one tolerance apart can be slightly further as doubles.
            let rounding = f64::EPSILON * e.abs().max(g.abs());
            (e - g).abs() - rounding <= tolerance * e.abs().max(1.0)
        })
    }
}

impl FromStr for Tolerance {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const HINT: &str = r#"write a number such as 1e-6, or "none""#;
        match text.trim().parse::<f64>() {
            Ok(error) if (Self::MIN..1.0).contains(&error) => Ok(Self(Some(error))),
            _ if text == "none" => Ok(Self(None)),
            _ => Err(format!("must be below 1 and at least 1e-15; {HINT}")),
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

/// A finite number as glibc's `scanf` reads it. It may be hexadecimal, such as `0x1.8p3`, and its
/// exponent may have no digits.
fn c_number(token: &[u8]) -> Option<f64> {
    number(token).or_else(|| {
        let mut text = str::from_utf8(token).ok()?.to_ascii_lowercase();
        let is_hex = text.contains('x');
        let without_last_sign = text.strip_suffix(['+', '-']).unwrap_or(&text);
        if without_last_sign.ends_with(if is_hex { 'p' } else { 'e' }) {
            text.push('0');
        }
        if is_hex {
            hex_number(&text)
        } else {
            number(text.as_bytes())
        }
    })
}

/// A finite hexadecimal number in lower case, such as `-0x1.8p3`.
fn hex_number(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.strip_prefix("0x")?;
    let (digits, power) = digits.split_once('p').unwrap_or((digits, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let chars = whole.chars().chain(fraction.chars());
    let mut digits = chars.map(|digit| digit.to_digit(16).map(f64::from));
    let first = digits.next()??;
    let mantissa = digits.try_fold(first, |value, digit| Some(value * 16.0 + digit?))?;
    let exponent = f64::from(power.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    Some(sign * mantissa * exponent.exp2()).filter(|value| value.is_finite())
}

fn equal_ignoring_case(left: &[u8], right: &[u8]) -> bool {
    let lower = |token| str::from_utf8(token).ok().map(str::to_lowercase);
    left.eq_ignore_ascii_case(right) || lower(left).is_some_and(|left| Some(left) == lower(right))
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
    fn kattis_takes_either_error_and_the_numbers_of_c() {
        let (none, half) = (None, Some(0.5));
        for (absolute, relative, expected, got, accepted) in [
            (none, none, "1.0", "1.0", true),
            (none, none, "1.0", "1.00", false),
            (half, none, "100", "100.5", true),
            (half, none, "100", "100.51", false),
            (none, half, "-100", "-150", true),
            (none, half, "100", "151", false),
            (none, half, "0", "0.1", false),
            (half, half, "0", "0.1", true),
            (half, half, "100", "140", true),
            (half, none, "12", "0X1.8P3", true),
            (half, none, "-16", "-0x10p", true),
            (half, none, "16", "-0x10", false),
            (half, none, "0", "0x", false),
            (half, none, "7", "7e+", true),
            (half, none, "7", "7x", false),
            (half, half, "1", "nan", false),
            (half, half, "1e308", "0x1p9999", false),
            (half, none, "yes", "YES", true),
            (half, none, "sí", "SÍ", false),
        ] {
            let rules = Comparison {
                kattis: Some(KattisTolerance { absolute, relative }),
                ignore_case: true,
                ..Comparison::default()
            };
            let verdict = rules.accepts(expected.as_bytes(), got.as_bytes());
            assert_eq!(verdict, accepted, "{expected} against {got}, {rules:?}");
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
