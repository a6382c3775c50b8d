//! Turns a checker's points into a verdict, for problems in which each case has its own full marks.

use super::result::CheckResult;
use crate::model::Verdict;

impl CheckResult {
    /// Whether the checker gave more than `case_points`, as it does when the package states none.
    pub fn exceeds(&self, case_points: f64) -> bool {
        self.points.is_some_and(|points| points > case_points)
    }

    /// Takes the points for a cost, which must be above 0 and at most `threshold`.
    pub fn up_to(mut self, threshold: f64) -> Self {
        match self.points.take() {
            Some(cost) if cost <= 0.0 => Self::new(Verdict::WrongAnswer, self.message),
            Some(cost) if cost > threshold => {
                let note = self
                    .message
                    .map(|note| format!("; {note}"))
                    .unwrap_or_default();
                let message =
                    format!("its outcome of {cost} is above the threshold of {threshold}{note}");
                Self::new(Verdict::WrongAnswer, message)
            }
            _ => self,
        }
    }

    /// Full marks are `case_points`. If the checker gave more, full marks are what it gave the
    /// jury's answer, in `of_answer`.
    pub fn out_of_case(mut self, case_points: f64, of_answer: Option<&Self>) -> Self {
        let Some(points) = self.points else {
            return self;
        };
        let failed = |reason: &str| {
            let message = format!("cannot tell what {points} points are worth: {reason}");
            Self::new(Verdict::Judge, message)
        };
        let full = match of_answer.map(|answer| (answer.verdict, answer.points)) {
            _ if !self.exceeds(case_points) => Some(case_points),
            Some((Verdict::Skipped, _)) => return Self::new(Verdict::Skipped, None),
            Some((Verdict::Accepted, Some(full))) if full > 0.0 => Some(full),
            None | Some((Verdict::Accepted, None)) if case_points > 0.0 => {
                return failed(&format!("the test has only {case_points}"));
            }
            // The answer has no points to compare with, so the points can only be read as a share of 1.
            None | Some((Verdict::Accepted, None)) => (points <= 1.0).then_some(1.0),
            Some(_) => return failed("the checker gives the jury's answer no points"),
        };
        if points > 0.0 && full.is_some_and(|full| points >= full) {
            self.points = None;
            return self;
        }
        Self::partial(points, full, self.message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Accepted, Judge, Skipped, WrongAnswer};

    #[test]
    fn full_marks_are_those_of_the_case_or_else_those_of_the_answer() {
        let result = |(verdict, points)| CheckResult {
            points,
            ..CheckResult::new(verdict, None)
        };
        for (points, case_points, of_answer, expected) in [
            (None, 10.0, None, (Accepted, 1.0)),
            (Some(10.0), 10.0, None, (Accepted, 1.0)),
            (Some(4.0), 10.0, None, (WrongAnswer, 0.4)),
            (Some(-4.0), 10.0, None, (WrongAnswer, 0.0)),
            (Some(0.0), 0.0, None, (WrongAnswer, 0.0)),
            (Some(11.0), 10.0, None, (Judge, 0.0)),
            (Some(11.0), 10.0, Some((Accepted, None)), (Judge, 0.0)),
            (
                Some(50.0),
                10.0,
                Some((Accepted, Some(100.0))),
                (WrongAnswer, 0.5),
            ),
            (
                Some(100.0),
                0.0,
                Some((Accepted, Some(100.0))),
                (Accepted, 1.0),
            ),
            (
                Some(120.0),
                0.0,
                Some((Accepted, Some(100.0))),
                (Accepted, 1.0),
            ),
            (Some(1.0), 0.0, Some((Accepted, None)), (Accepted, 1.0)),
            (Some(0.25), 0.0, Some((Accepted, None)), (WrongAnswer, 0.25)),
            (Some(7.0), 0.0, Some((Accepted, None)), (WrongAnswer, 0.0)),
            (Some(7.0), 0.0, Some((WrongAnswer, None)), (Judge, 0.0)),
            (Some(7.0), 0.0, Some((Skipped, None)), (Skipped, 0.0)),
        ] {
            let got =
                result((Accepted, points)).out_of_case(case_points, of_answer.map(result).as_ref());
            let row = format!("{points:?} {case_points} {of_answer:?}");
            assert_eq!((got.verdict, got.share), expected, "{row}");
            assert_eq!(got.points, None, "{row}");
        }
    }
}
