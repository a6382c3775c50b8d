//! Decides whether a run has passed, and so the grader's exit code. A run passes only if it has
//! results to show for it: a run that checked nothing is an error.

use super::{Report, SolutionResult, Verdict};

/// The outcome of a whole command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// Something went wrong on the judge's side, so the results cannot be trusted.
    Error,
    Interrupted(i32),
}

impl Status {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Error => 2,
            Self::Interrupted(signal) => 128 + signal as u8,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Passed => "PASSED",
            Self::Failed => "FAILED",
            Self::Error => "ERROR",
            Self::Interrupted(_) => "INTERRUPTED",
        }
    }
}

impl Report<'_> {
    pub fn status(&self) -> Status {
        if let Some(signal) = self.interrupt {
            Status::Interrupted(signal)
        } else if self.has_errors() {
            Status::Error
        } else if self.has_failures() {
            Status::Failed
        } else if self.had_work() && self.results.iter().all(was_judged) {
            Status::Passed
        } else {
            Status::Error
        }
    }

    fn has_errors(&self) -> bool {
        let mut verdicts = self.results.iter().map(|result| result.verdict);
        !self.diagnostics.errors.is_empty()
            || !self.reviews.is_empty()
            || self.is_unchecked()
            || verdicts.any(|verdict| verdict == Verdict::Judge)
            || self.cases().any(|case| case.verdict == Verdict::Judge)
    }

    fn has_failures(&self) -> bool {
        if let (Some(book), None) = (&self.gradebook, self.min_score) {
            return book.rows.iter().any(|row| !row.has_full_marks);
        }
        let fails = |result: &SolutionResult| was_judged(result) && !self.lets_pass(result);
        !self.faults.is_empty()
            || self.deny_warnings && !self.diagnostics.warnings.is_empty()
            || self.results.iter().any(fails)
            || self.below_min_score() > 0
    }

    /// Whether something that could change a verdict went unchecked, without `--allow-unchecked`.
    pub fn is_unchecked(&self) -> bool {
        !self.diagnostics.unchecked.is_empty() && !self.allow_unchecked
    }

    /// A shard may have no results, if the other shards got all the jobs.
    fn had_work(&self) -> bool {
        !self.results.is_empty() || self.fingerprint.is_some()
    }

    /// Under `--min-score`, a failure that only costs points is judged by the score.
    fn lets_pass(&self, result: &SolutionResult) -> bool {
        result.meets_goal() || self.min_score.is_some() && only_loses_points(result)
    }

    /// How many scores are below `--min-score`. When solutions are compared, each has a score of
    /// its own. Otherwise the only score is the total over all problems.
    pub fn below_min_score(&self) -> usize {
        let is_below = |score: f64| self.min_score.is_some_and(|min| score < min - 1e-9);
        let results = self.results.iter();
        let scored = results.filter(|result| result.problem.is_scored());
        let scores = scored.map(SolutionResult::score);
        if let Some(book) = &self.gradebook {
            let totals = book.rows.iter().filter_map(|row| row.total);
            totals.filter(|&total| is_below(total)).count()
        } else if self.has_several_solutions() {
            scores.filter(|&score| is_below(score)).count()
        } else {
            usize::from(is_below(scores.sum()))
        }
    }

    /// Whether every selected case of every solution that compiles was either run, or skipped by a
    /// rule of the problem.
    pub fn is_complete(&self) -> bool {
        self.interrupt.is_none()
            && self.had_work()
            && self.results.iter().all(SolutionResult::is_finished)
    }
}

fn was_judged(result: &SolutionResult) -> bool {
    result.verdict != Verdict::Skipped
}

/// Whether every suite that was not accepted has really failed, and is worth points.
fn only_loses_points(result: &SolutionResult) -> bool {
    result.was_built()
        && result.problem.is_scored()
        && result.suites.iter().all(|suite| {
            suite.verdict == Verdict::Accepted
                || suite.verdict.is_failure() && suite.suite.points > 0.0
        })
}

#[cfg(test)]
mod tests {
    use super::super::{
        Case, CaseResult, Diagnostic, Fingerprint, Goal, Limits, Problem, Solution, Source, Suite,
        SuiteResult,
    };
    use super::Status::{Error, Failed, Interrupted, Passed};
    use super::Verdict::{Accepted, Compile, Judge, Skipped, WrongAnswer};
    use super::*;

    /// A problem with three suites of one case each, which are worth 0, 40 and 60 points.
    fn problem(solutions: usize) -> Problem {
        let suite = |points: f64| Suite {
            name: points.to_string(),
            points,
            scoring: Default::default(),
            counts_for_outer: false,
            requires: Vec::new(),
            limits: Limits::GENEROUS,
            comparison: Default::default(),
            raw: false,
            encoding: Default::default(),
            stops_at_failure: false,
            hidden: false,
            cases: vec![Case::new("1".into(), "1.in".into(), None)],
            is_complete: true,
        };
        let solution = Solution {
            name: "main".into(),
            source: Source::Executable("main".into()),
            expectation: None,
        };
        Problem {
            suites: [0.0, 40.0, 60.0].map(suite).into(),
            solutions: vec![solution; solutions],
            ..Problem::default()
        }
    }

    /// A report with one result for each row of verdicts.
    fn report<'a>(problem: &'a Problem, rows: &[[Verdict; 3]]) -> Report<'a> {
        let suite_result = |(suite, &verdict): (&'a Suite, &Verdict)| SuiteResult {
            suite,
            limits: suite.limits,
            verdict,
            score: suite.points * f64::from(verdict == Accepted),
            unmet: None,
            cases: vec![CaseResult::unmeasured(&suite.cases[0], verdict, None)],
        };
        let result = |verdicts: &[Verdict; 3]| SolutionResult {
            problem,
            solution: &problem.solutions[0],
            verdict: Verdict::combine(*verdicts),
            build_failure: None,
            started_at: None,
            suites: problem
                .suites
                .iter()
                .zip(verdicts)
                .map(suite_result)
                .collect(),
            group_scores: None,
            goal: Goal::Accepted,
        };
        Report {
            results: rows.iter().map(result).collect(),
            ..Report::default()
        }
    }

    const RIGHT: [Verdict; 3] = [Accepted; 3];
    const SIXTY: [Verdict; 3] = [Accepted, WrongAnswer, Accepted];

    #[test]
    fn each_status_has_its_exit_code() {
        let codes = [Passed, Failed, Error, Interrupted(2)].map(Status::exit_code);
        assert_eq!(codes, [0, 1, 2, 130]);
    }

    #[test]
    fn the_verdicts_decide() {
        let problem = problem(1);
        let table: [(&[[Verdict; 3]], Status); 8] = [
            (&[RIGHT], Passed),
            (&[RIGHT, SIXTY], Failed),
            (&[], Error),
            (&[[Accepted, Skipped, Accepted]], Error),
            (&[RIGHT, [Skipped; 3]], Error),
            (&[SIXTY, [Skipped; 3]], Failed),
            (&[[Judge, Accepted, Accepted]], Error),
            (&[[WrongAnswer, Judge, Accepted]], Error),
        ];
        for (rows, status) in table {
            assert_eq!(report(&problem, rows).status(), status, "{rows:?}");
        }
    }

    #[test]
    fn an_accepted_solution_is_not_enough() {
        fn one() -> Vec<Diagnostic> {
            vec![Diagnostic::new("something")]
        }
        type Change = fn(&mut Report);
        let table: [(Change, Status); 11] = [
            (|report| report.diagnostics.errors = one(), Error),
            (
                |report| (report.diagnostics.errors, report.faults) = (one(), one()),
                Error,
            ),
            (
                |report| (report.diagnostics.errors, report.interrupt) = (one(), Some(15)),
                Interrupted(15),
            ),
            (|report| report.diagnostics.unchecked = one(), Error),
            (
                |report| (report.diagnostics.unchecked, report.allow_unchecked) = (one(), true),
                Passed,
            ),
            (|report| report.faults = one(), Failed),
            (|report| report.diagnostics.warnings = one(), Passed),
            (|report| report.deny_warnings = true, Passed),
            (
                |report| (report.diagnostics.warnings, report.deny_warnings) = (one(), true),
                Failed,
            ),
            (|report| report.results[0].verdict = Judge, Error),
            (
                |report| report.results[0].suites[1].cases[0].share = 0.5,
                Failed,
            ),
        ];
        let problem = problem(1);
        for (row, (change, status)) in table.into_iter().enumerate() {
            let mut report = report(&problem, &[RIGHT]);
            change(&mut report);
            assert_eq!(report.status(), status, "row {row}");
        }
    }

    #[test]
    fn under_verify_the_expectation_decides() {
        let problem = problem(1);
        for (row, mismatches, status) in [
            (SIXTY, vec![], Passed),
            (RIGHT, vec!["not WA".into()], Failed),
        ] {
            let mut report = report(&problem, &[row]);
            report.results[0].goal = Goal::Expectation { mismatches };
            assert_eq!(report.status(), status);
        }
    }

    #[test]
    fn a_shard_without_jobs_passes() {
        let fingerprint = Fingerprint {
            data: String::new(),
            programs: String::new(),
            settings: String::new(),
        };
        let report = Report {
            fingerprint: Some(fingerprint),
            ..Report::default()
        };
        assert_eq!(report.status(), Passed);
    }

    #[test]
    fn min_score_forgives_only_lost_points() {
        let table: [(usize, &[[Verdict; 3]], f64, Status); 8] = [
            (1, &[SIXTY], 60.0, Passed),
            (1, &[SIXTY], 60.1, Failed),
            (1, &[RIGHT], 101.0, Failed),
            // A suite without points must pass, and no suite may be left out.
            (1, &[[WrongAnswer, Accepted, Accepted]], 10.0, Failed),
            (1, &[[Accepted, WrongAnswer, Skipped]], 0.0, Failed),
            // The scores of problems add up, but those of competing solutions do not.
            (1, &[RIGHT, SIXTY], 160.0, Passed),
            (2, &[RIGHT, SIXTY], 61.0, Failed),
            (2, &[RIGHT, SIXTY], 60.0, Passed),
        ];
        for (solutions, rows, min_score, status) in table {
            let problem = problem(solutions);
            let mut report = report(&problem, rows);
            report.min_score = Some(min_score);
            assert_eq!(report.status(), status, "{rows:?} against {min_score}");
        }

        let problem = problem(1);
        let mut report = report(&problem, &[[Accepted, Compile, Compile]]);
        report.min_score = Some(0.0);
        report.results[0].build_failure = Some("syntax error".into());
        assert_eq!(report.status(), Failed);
    }
}
