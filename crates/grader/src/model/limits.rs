//! Times and sizes with their units, and the limits made of them.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// What one run of a solution may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Time,
    pub wall: Time,
    pub memory: Size,
    pub output: Size,
}

impl Limits {
    /// An accepted run above this share of a limit is flagged.
    pub const NEAR: f64 = 0.8;
    /// The limits of reference solutions, generators and validators.
    pub const GENEROUS: Self =
        Self::new(Time::from_millis(120_000), Size::mib(2048), Size::mib(1024));

    /// Limits with the default wall-clock limit, which is twice the CPU time plus a second.
    pub const fn new(cpu: Time, memory: Size, output: Size) -> Self {
        let doubled = cpu.0.saturating_mul(2);
        Self {
            cpu,
            wall: Time(doubled.saturating_add(Duration::from_secs(1))),
            memory,
            output,
        }
    }
}

/// What one run used. An amount is `None` if the runner could not measure it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Option<Time>,
    pub wall: Time,
    pub memory: Option<Size>,
}

impl Usage {
    /// The larger of each amount.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }

    /// The CPU time, or the wall-clock time if CPU time was not measured.
    pub fn time(&self) -> Time {
        self.cpu.unwrap_or(self.wall)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time(pub Duration);

impl Time {
    /// The moment at which this much time will have passed. A huge time counts as a year.
    pub fn deadline(self) -> Instant {
        Instant::now() + self.0.min(Duration::from_secs(365 * 24 * 3600))
    }

    pub const MAX: Duration = Duration::from_secs(24 * 60 * 60);

    pub const fn from_millis(millis: u64) -> Self {
        Self(Duration::from_millis(millis))
    }

    pub fn millis(self) -> f64 {
        self.0.as_micros() as f64 / 1000.0
    }
}

impl FromStr for Time {
    type Err = String;

    /// Reads a limit: `2s`, `500ms`, or a number of seconds.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let with_unit = || Some(humantime::parse_duration(text).ok()?.as_secs_f64());
        let seconds = text.parse::<f64>().ok().or_else(with_unit);
        let complaint = match seconds {
            _ if text.starts_with('-') => "must be above zero",
            Some(0.0) => "must be above zero",
            Some(s) if s < 0.001 => "must be at least 1 ms",
            Some(s) if s > Self::MAX.as_secs_f64() => "must be at most 24 hours",
            Some(s) if s.is_finite() => return Ok(Self(Duration::from_secs_f64(s))),
            _ => "is not a time",
        };
        Err(format!(
            r#"{complaint}; write "2s", "500ms" or a number of seconds, such as 1.5"#
        ))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.millis() {
            ms if ms < 9.95 => write!(f, "{} ms", rounded(ms, 1)),
            ms if ms < 999.5 => write!(f, "{ms:.0} ms"),
            ms => write!(f, "{} s", rounded(ms / 1000.0, 2)),
        }
    }
}

/// A number of bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Size(pub u64);

impl Size {
    const MAX: Self = Self::mib(1 << 20);

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub fn kib(self) -> u64 {
        self.0.div_ceil(1024)
    }
}

impl FromStr for Size {
    type Err = String;

    /// Reads a limit: `256MiB`, or a number of MiB. As on judges, MB means MiB.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let shift = match text[number.len()..].to_ascii_lowercase().as_str() {
            "b" => Some(0),
            "k" | "kb" | "kib" => Some(10),
            "" | "m" | "mb" | "mib" => Some(20),
            "g" | "gb" | "gib" => Some(30),
            _ => None,
        };
        let count = number.trim().parse::<f64>().ok();
        let bytes = shift.and_then(|shift| Some(count? * f64::from(1 << shift)));
        let complaint = match bytes {
            Some(b) if b < 1.0 => "must be above zero",
            Some(b) if b > Self::MAX.0 as f64 => "must be at most 1024 GiB",
            Some(b) if b.is_finite() => return Ok(Self(b as u64)),
            _ => "is not a size",
        };
        Err(format!(
            r#"{complaint}; write "256MiB", "1GiB", "64KiB" or a number of MiB"#
        ))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = [(30, "GiB"), (20, "MiB"), (10, "KiB")]
            .into_iter()
            .find(|(shift, _)| self.0 >> shift > 0)
            .unwrap_or((0, "B"));
        let count = self.0 as f64 / f64::from(1 << shift);
        write!(f, "{} {unit}", rounded(count, i32::from(count < 100.0)))
    }
}

/// Rounds for display; Rust then prints it with no trailing zeros.
fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_with_or_without_a_unit() {
        for (text, millis) in [("2", 2000), ("0.5", 500), ("1.5s", 1500), ("250 ms", 250)] {
            assert_eq!(text.parse(), Ok(Time::from_millis(millis)), "{text}");
        }
        for text in [
            "0", "0s", "-1", "-1s", "nan", "inf", "1e30", "1,5", "", "2x",
        ] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_binary_whatever_the_spelling() {
        for text in ["512", "512MB", "512 MiB", "512m", "0.5GiB", "524288kb"] {
            assert_eq!(text.parse(), Ok(Size::mib(512)), "{text}");
        }
        for text in ["0", "0MiB", "-4", "nan", "268435456", "MiB", "", "4 cows"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn amounts_are_shown_in_the_nearest_unit() {
        assert_eq!(Time(Duration::from_micros(1240)).to_string(), "1.2 ms");
        assert_eq!(Time::from_millis(500).to_string(), "500 ms");
        assert_eq!(Time::from_millis(2000).to_string(), "2 s");
        assert_eq!(Size(17).to_string(), "17 B");
        assert_eq!(Size(2_200_000).to_string(), "2.1 MiB");
        assert_eq!(Size::mib(256).to_string(), "256 MiB");
    }
}
