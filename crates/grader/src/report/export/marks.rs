//! What goes in a gradebook: points, or for a problem with none, the cases passed.

use crate::model::{Report, SolutionResult, Status, SuiteResult, Verdict};

#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub score: f64,
    /// 0 if there is no bound.
    pub most: f64,
}

impl Mark {
    pub fn of_suite(result: &SolutionResult, suite: &SuiteResult) -> Self {
        match result.problem.is_scored() {
            true => Self::new(suite.score, suite.suite.points),
            false => Self::new(suite.passed() as f64, suite.cases.len() as f64),
        }
    }

    /// `None` unless all were judged in full: a run that went wrong gives nobody a low grade.
    pub fn total(report: &Report, results: &[&SolutionResult]) -> Option<Self> {
        results.iter().try_fold(Self::default(), |sum, result| {
            let (score, most) = match result.problem.is_scored() {
                true => (result.score(), result.max_score()),
                false => (result.passed() as f64, result.cases().count() as f64),
            };
            is_settled(report, result).then(|| Self::new(sum.score + score, sum.most + most))
        })
    }

    /// Rounded, so that a sum of thirds is whole.
    fn new(score: f64, most: f64) -> Self {
        let [score, most] = [score, most].map(|points| (points * 1e6).round() / 1e6 + 0.0);
        Self { score, most }
    }
}

/// Whether any student gets a grade. In a run that went wrong, a 0 for a submission that was
/// never run does not count: it is all that is left when no language is installed.
pub fn grades_anyone(report: &Report) -> bool {
    let is_sound = matches!(report.status(), Status::Passed | Status::Failed);
    report.by_solution().iter().any(|results| {
        let was_run = results.iter().any(|result| result.was_built());
        Mark::total(report, results).is_some() && (is_sound || was_run)
    })
}

pub fn is_settled(report: &Report, result: &SolutionResult) -> bool {
    let mut verdicts = result
        .cases()
        .map(|case| case.verdict)
        .chain([result.verdict]);
    !report.is_unchecked()
        && result.is_finished()
        && result.suites.iter().all(SuiteResult::is_whole)
        && !verdicts.any(|verdict| verdict == Verdict::Judge)
}
