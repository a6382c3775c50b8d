//! A student's grade: the points earned, or the cases passed if the problem has no points.

use crate::model::{Problem, Report, SolutionResult, Standing, Status, SuiteResult, Verdict};

#[derive(Clone, Copy, Default)]
pub struct Grade {
    pub score: f64,
    /// 0 if the score has no maximum.
    pub max: f64,
}

impl Grade {
    pub fn of_suite(result: &SolutionResult, suite: &SuiteResult) -> Self {
        if result.problem.is_scored() {
            Self::rounded(suite.score, suite.suite.points)
        } else {
            Self::rounded(suite.passed() as f64, suite.cases.len() as f64)
        }
    }

    /// `None` unless all of `results` were fully judged, so that a run that went wrong gives
    /// nobody a low grade.
    pub fn total(report: &Report, results: &[&SolutionResult]) -> Option<Self> {
        results.iter().try_fold(Self::default(), |sum, result| {
            let (score, max) = if result.problem.is_scored() {
                (result.score(), result.max_score())
            } else {
                (result.passed() as f64, result.cases().count() as f64)
            };
            is_fully_judged(report, result).then(|| Self::rounded(sum.score + score, sum.max + max))
        })
    }

    /// The highest total on `problems`. It is 0 if one of them has no highest score.
    pub fn max_of(problems: &[Problem]) -> f64 {
        let max = |problem: &Problem| {
            if problem.is_scored() {
                problem.max_score()
            } else {
                problem.cases().count() as f64
            }
        };
        let sum: Option<f64> = problems
            .iter()
            .map(|it| Some(max(it)).filter(|max| *max > 0.0))
            .sum();
        Self::rounded(0.0, sum.unwrap_or(0.0)).max
    }

    /// Rounds to six decimals, so that three thirds make a whole. Adding 0.0 turns -0 into 0.
    fn rounded(score: f64, max: f64) -> Self {
        let [score, max] = [score, max].map(|points| (points * 1e6).round() / 1e6 + 0.0);
        Self { score, max }
    }
}

/// Whether any student gets a grade. If the run ended in an error, a 0 for a submission that was
/// never built does not count: such zeros are all that is left when no compiler is installed.
pub fn grades_anyone(report: &Report) -> bool {
    let ended_normally = matches!(report.status(), Status::Passed | Status::Failed);
    if let Some(book) = &report.gradebook {
        let mut results = book.with(Standing::Graded).flat_map(|row| &row.results);
        return ended_normally || results.any(|&index| report.results[index].was_built());
    }
    report.by_solution().iter().any(|results| {
        let was_built = results.iter().any(|result| result.was_built());
        Grade::total(report, results).is_some() && (ended_normally || was_built)
    })
}

/// Whether the result can stand as a grade: no case is missing, and the judge made no error.
pub fn is_fully_judged(report: &Report, result: &SolutionResult) -> bool {
    !report.is_unchecked()
        && result.is_finished()
        && result.suites.iter().all(SuiteResult::is_complete)
        && result.verdict != Verdict::Judge
        && result.cases().all(|case| case.verdict != Verdict::Judge)
}

#[cfg(test)]
mod tests {
    #[test]
    fn grades_have_no_rounding_noise_and_no_negative_zero() {
        for (score, shown) in [(0.1 + 0.2, "0.3"), (99.999_999_9, "100"), (-0.0, "0")] {
            assert_eq!(super::Grade::rounded(score, 100.0).score.to_string(), shown);
        }
    }
}
