//! Checks the score that a checker gave a case against what the package says the case is worth.

use crate::model::{CaseResult, CaseScore, CheckerScore, Verdict};

/// Turns an accepted case's points into its share, or into a judge error if they are impossible.
/// This is done for each case alone, so that its verdict does not depend on which other cases run.
pub fn apply_case_score<'a>(
    mut result: CaseResult<'a>,
    case_score: &CaseScore,
    checker_score: CheckerScore,
) -> CaseResult<'a> {
    let (max, is_capped) = (case_score.accepted, case_score.capped);
    let fault = match result.points {
        _ if result.verdict != Verdict::Accepted => return result,
        None if is_capped && max == 0.0 && result.share < 1.0 => {
            "it gave a partial score to a case that can only be passed or failed".to_owned()
        }
        None if !max.is_finite() => "it gave no score, and the case has no maximum".to_owned(),
        Some(points) if is_capped && !(0.0..=max + 1e-9).contains(&points) => {
            format!("it gave {points} points out of {max}")
        }
        Some(points) if is_capped && max.is_finite() && points < max - 1e-9 => {
            result.share = points / max;
            if checker_score == CheckerScore::OutOfCase {
                result.verdict = Verdict::WrongAnswer;
            }
            return result;
        }
        _ => return result,
    };
    let message = format!("the checker failed: {fault}");
    CaseResult {
        usage: result.usage,
        ..CaseResult::unmeasured(result.case, Verdict::Judge, Some(message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::suite;
    use crate::model::CheckerScore::OutOfCase;
    use crate::model::Verdict::{Accepted, Judge, WrongAnswer};

    #[test]
    fn points_must_fit_what_the_case_is_worth() {
        let (suite, score) = (suite("s", 1), CheckerScore::Score { required: false });
        for (verdict, share, points, max, capped, checker_score, expected) in [
            (Accepted, 1.0, None, 10.0, true, score, (Accepted, 1.0)),
            (
                Accepted,
                1.0,
                Some(10.0),
                10.0,
                true,
                score,
                (Accepted, 1.0),
            ),
            (Accepted, 1.0, Some(4.0), 10.0, true, score, (Accepted, 0.4)),
            (
                Accepted,
                1.0,
                Some(4.0),
                10.0,
                true,
                OutOfCase,
                (WrongAnswer, 0.4),
            ),
            (Accepted, 1.0, Some(11.0), 10.0, true, score, (Judge, 0.0)),
            (Accepted, 1.0, Some(-1.0), 10.0, true, score, (Judge, 0.0)),
            (
                Accepted,
                1.0,
                Some(11.0),
                10.0,
                false,
                score,
                (Accepted, 1.0),
            ),
            (
                Accepted,
                1.0,
                Some(11.0),
                f64::INFINITY,
                true,
                score,
                (Accepted, 1.0),
            ),
            (
                Accepted,
                1.0,
                None,
                f64::INFINITY,
                true,
                score,
                (Judge, 0.0),
            ),
            (Accepted, 0.5, None, 0.0, true, score, (Judge, 0.0)),
            (
                WrongAnswer,
                0.0,
                None,
                f64::INFINITY,
                true,
                score,
                (WrongAnswer, 0.0),
            ),
        ] {
            let result = CaseResult {
                share,
                points,
                ..CaseResult::unmeasured(&suite.cases[0], verdict, None)
            };
            let case_score = CaseScore {
                capped,
                ..CaseScore::new("s", "0", max)
            };
            let got = apply_case_score(result, &case_score, checker_score);
            assert_eq!((got.verdict, got.share), expected, "{points:?} of {max}");
        }
    }
}
