//! Holds the score that a checker gave a case to what the package says the case is worth.

use crate::model::{CaseResult, CaseScore, CheckerScore, Verdict};

/// Holds an accepted case's score to what the case is worth. This is done for each case alone,
/// so that its verdict is the same whichever other cases are run.
pub fn apply_case_score<'a>(
    result: CaseResult<'a>,
    worth: &CaseScore,
    checker_score: CheckerScore,
) -> CaseResult<'a> {
    if result.verdict != Verdict::Accepted {
        return result;
    }
    let most = worth.accepted;
    let fault = match result.points {
        None if worth.capped && most == 0.0 && result.share < 1.0 => {
            "it scored a case that is only passed or failed".to_owned()
        }
        None if !most.is_finite() => {
            "the case has no bound on its score, and it gave none".to_owned()
        }
        Some(points) if worth.capped && !(0.0..=most + 1e-9).contains(&points) => {
            format!("it gave {points} points out of {most}")
        }
        Some(points) if worth.capped && most.is_finite() && points < most - 1e-9 => {
            let verdict = if checker_score == CheckerScore::OutOfCase {
                Verdict::WrongAnswer
            } else {
                Verdict::Accepted
            };
            return CaseResult {
                verdict,
                share: points / most,
                ..result
            };
        }
        _ => return result,
    };
    CaseResult {
        usage: result.usage,
        ..CaseResult::unmeasured(
            result.case,
            Verdict::Judge,
            Some(format!("the checker failed: {fault}")),
        )
    }
}
