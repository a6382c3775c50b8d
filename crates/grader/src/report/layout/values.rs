//! How verdicts are coloured, and how points are rounded and shown.

use colored::{Color, ColoredString, Colorize};

use crate::model::{SolutionResult, SuiteResult, Verdict};

/// Fills a cell whose value was not measured or does not apply.
pub const BLANK: &str = "-";

pub fn verdict(verdict: Verdict) -> ColoredString {
    let colour = match verdict {
        Verdict::Accepted => Color::Green,
        Verdict::Skipped => return verdict.code().dimmed(),
        Verdict::Time | Verdict::Memory | Verdict::Output | Verdict::Presentation => Color::Yellow,
        Verdict::WrongAnswer | Verdict::RunTime | Verdict::Compile => Color::Red,
        Verdict::Judge => Color::Magenta,
    };
    verdict.code().color(colour).bold()
}

/// A score to two decimals, or to two significant digits if it is small. It is rounded down, so
/// that a partial score never looks like a full one.
pub fn points(points: f64) -> String {
    let scale = [1e2, 1e3, 1e4, 1e5]
        .into_iter()
        .find(|scale| points.abs() * scale >= 10.0)
        .unwrap_or(1e6);
    ((points * scale + 1e-6).floor() / scale).to_string()
}

/// `40/100`, or only the score if there is no maximum.
pub fn out_of(score: f64, max: f64) -> String {
    if max > 0.0 {
        format!("{}/{}", points(score), points(max))
    } else {
        points(score)
    }
}

/// `None` if the problem has no points.
pub fn solution_points(result: &SolutionResult) -> Option<String> {
    let is_scored = result.problem.is_scored();
    is_scored.then(|| out_of(result.score(), result.max_score()))
}

pub fn suite_points(result: &SuiteResult) -> ColoredString {
    match result.suite.points {
        0.0 => BLANK.dimmed(),
        max => format!("{}/{}", points(result.score), points(max)).normal(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn points_are_rounded_down_and_small_ones_stay_visible() {
        for (points, shown) in [
            (0.0, "0"),
            (25.0, "25"),
            (99.999, "99.99"),
            (0.29, "0.29"),
            (1.0 / 3.0, "0.33"),
            (0.015, "0.015"),
            (0.005, "0.005"),
            (0.005 / 3.0, "0.0016"),
            (0.000_001, "0.000001"),
        ] {
            assert_eq!(super::points(points), shown);
        }
    }
}
