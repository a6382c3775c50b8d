//! Shows the peak time or memory of some cases, coloured by how close it came to the limit.

use colored::{ColoredString, Colorize};

use super::values::BLANK;
use crate::model::{CaseResult, Limits, SolutionResult, Verdict};

/// The most that any of some cases used of one resource.
#[derive(Default)]
pub struct Peak {
    /// The amount as text, and as a fraction of the limit. `None` if it was not measured.
    used: Option<(String, f64)>,
    /// `None` if cases ran and were not measured, since the limit then did not hold.
    pub limit: Option<String>,
}

impl Peak {
    /// CPU time, or wall-clock time if CPU time is unknown or the wall-clock limit caused a TLE.
    pub fn time(cases: &[CaseResult], limits: &Limits) -> Self {
        let usages = || cases.iter().filter_map(|case| case.usage);
        let cpu = usages().filter_map(|usage| usage.cpu).max();
        let has_tle = cases.iter().any(|case| case.verdict == Verdict::Time);
        let shows_wall = cpu.is_none_or(|cpu| has_tle && cpu <= limits.cpu);
        let (prefix, used, limit) = match usages().map(|usage| usage.wall).max() {
            Some(wall) if shows_wall => ("wall ", Some(wall), limits.wall),
            _ => ("", cpu, limits.cpu),
        };
        Self {
            used: used.map(|used| (format!("{prefix}{used}"), used.millis() / limit.millis())),
            limit: Some(limit.to_string()),
        }
    }

    pub fn memory(cases: &[CaseResult], limits: &Limits) -> Self {
        let used = cases.iter().filter_map(|case| case.usage?.memory).max();
        let has_run = cases.iter().any(|case| case.usage.is_some());
        Self {
            used: used.map(|used| (used.to_string(), used.0 as f64 / limits.memory.0 as f64)),
            limit: (used.is_some() || !has_run).then(|| limits.memory.to_string()),
        }
    }

    /// The peak of the suite that came closest to its limit. `measure` is `time` or `memory`.
    pub fn of_solution(
        result: &SolutionResult,
        measure: fn(&[CaseResult], &Limits) -> Self,
    ) -> Self {
        let fraction = |peak: &Self| peak.used.as_ref().map_or(-1.0, |(_, fraction)| *fraction);
        let suites = result.suites.iter();
        let peaks = suites.map(|suite| measure(&suite.cases, &suite.limits));
        let highest = peaks.max_by(|a, b| fraction(a).total_cmp(&fraction(b)));
        highest.unwrap_or_default()
    }

    /// The amount followed by `suffix`, both in the amount's colour.
    pub fn cell(&self, suffix: &str) -> ColoredString {
        match &self.used {
            None => format!("{BLANK}{suffix}").dimmed(),
            Some((used, fraction)) if *fraction >= 1.0 => format!("{used}{suffix}").red(),
            Some((used, fraction)) if *fraction > Limits::NEAR => {
                format!("{used}{suffix}").yellow()
            }
            Some((used, _)) => format!("{used}{suffix}").normal(),
        }
    }
}
