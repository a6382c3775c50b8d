//! Turns a checker's points into a verdict, where each case has full marks of its own.

use super::result::CheckResult;
use crate::model::Verdict;

impl CheckResult {
    /// Whether it gives points that the case's `worth` does not explain, as when the case states none.
    pub fn exceeds(&self, worth: f64) -> bool {
        self.points.is_some_and(|points| points > worth)
    }

    /// Full marks are the case's `worth`. If the points exceed that, they are what the checker
    /// gave the jury's answer, whose ruling is `of_answer`.
    pub fn out_of_case(self, worth: f64, of_answer: Option<&Self>) -> Self {
        let Some(points) = self.points else {
            return self;
        };
        let failed = |why: String| {
            Self::new(
                Verdict::Judge,
                format!("cannot tell what {points} points are worth: {why}"),
            )
        };
        let full = match of_answer.map(|answer| (answer.verdict, answer.points)) {
            _ if !self.exceeds(worth) => Some(worth),
            Some((Verdict::Skipped, _)) => return Self::new(Verdict::Skipped, None),
            Some((Verdict::Accepted, Some(full))) if full > 0.0 => Some(full),
            None | Some((Verdict::Accepted, None)) if worth > 0.0 => {
                return failed(format!("the test has only {worth}"));
            }
            // The answer is accepted with no points, so only a share of 1 is known to be as good.
            None | Some((Verdict::Accepted, None)) => (points <= 1.0).then_some(1.0),
            Some(_) => return failed("the checker gives the jury's answer none".to_owned()),
        };
        if points > 0.0 && full.is_some_and(|full| points >= full) {
            return Self {
                points: None,
                ..self
            };
        }
        let out_of = full.map(|full| format!(" of {full}")).unwrap_or_default();
        let words = self
            .message
            .map(|words| format!("; {words}"))
            .unwrap_or_default();
        Self {
            share: full.map_or(0.0, |full| (points / full).max(0.0)),
            ..Self::new(
                Verdict::WrongAnswer,
                format!("partial: {points}{out_of}{words}"),
            )
        }
    }
}
