//! The verdict on a case, a suite or a solution.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    Presentation,
    Time,
    Memory,
    Output,
    RunTime,
    Compile,
    /// The judge's side failed, so nothing is known about the solution.
    Judge,
    Skipped,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn full_name(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::Presentation => ("PE", "presentation error"),
            Self::Time => ("TLE", "time limit exceeded"),
            Self::Memory => ("MLE", "memory limit exceeded"),
            Self::Output => ("OLE", "output limit exceeded"),
            Self::RunTime => ("RE", "run-time error"),
            Self::Compile => ("CE", "compile error"),
            Self::Judge => ("JE", "judge error"),
            Self::Skipped => ("SK", "skipped"),
        }
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Skipped)
    }

    /// The verdict of a whole, given the verdicts of its parts: the first failure, if there is one.
    /// Otherwise it is `AC` only if there is at least one part and every part is accepted.
    pub fn combine(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = None;
        for part in parts {
            if part.is_failure() {
                return part;
            }
            if whole != Some(Self::Skipped) {
                whole = Some(part);
            }
        }
        whole.unwrap_or(Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::{self, *};

    #[test]
    fn a_whole_is_accepted_only_if_every_part_ran_and_passed() {
        assert_eq!(Verdict::combine([Accepted, Accepted]), Accepted);
        assert_eq!(Verdict::combine([Skipped, Accepted]), Skipped);
        assert_eq!(Verdict::combine([Accepted, Skipped]), Skipped);
        assert_eq!(Verdict::combine([]), Skipped);
        assert_eq!(Verdict::combine([Skipped, Time, WrongAnswer]), Time);
    }
}
