//! Runs one of the jury's solutions under the package's limits, when its label does not say enough.

use std::collections::HashMap;
use std::slice;

use super::Export;
use super::layout::Layout;
use crate::build::Role;
use crate::judge::{self, ResultCache};
use crate::model::{
    Allowance, Diagnostic, Expectation, Limits, Report, Requirement, Solution, Time, Usage, Verdict,
};

pub struct Trial {
    /// The result on each of the layout's tests.
    pub runs: Vec<Run>,
    pub score: f64,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub verdict: Verdict,
    pub share: f64,
    usage: Usage,
}

impl Run {
    /// The output is rejected here, and earns some points. The format calls that accepted.
    pub fn is_partial(&self) -> bool {
        self.verdict != Verdict::Accepted && self.share > 0.0
    }
}

impl Trial {
    /// The solution gets no extra time. With `fail_fast`, the cases after a failure are skipped.
    pub fn of(
        export: &Export,
        layout: &Layout,
        solution: &Solution,
        allowance: Allowance,
        fail_fast: bool,
    ) -> Result<Self, Diagnostic> {
        let mut problem = export.problem.clone();
        problem.solutions = vec![Solution {
            expectation: None,
            ..solution.clone()
        }];
        for suite in &mut problem.suites {
            let shorter = |time: Time| Time(time.0.div_f64(allowance.time_multiplier));
            (suite.limits.cpu, suite.limits.wall) =
                (shorter(suite.limits.cpu), shorter(suite.limits.wall));
            suite.stops_at_failure = false;
        }
        let (session, problems) = (export.session, slice::from_ref(&problem));
        let programs = session.build_quietly(judge::sources(problems, None));
        let mut report = Report::default();
        session.judge_all(
            problems,
            &programs,
            &ResultCache::default(),
            fail_fast,
            &mut report,
        );
        let is_built = programs.get(Role::Solution, &solution.source).is_ok();
        let result = report
            .results
            .first()
            .filter(|it| is_built && it.verdict != Verdict::Judge);
        let Some(result) = result else {
            let error =
                Diagnostic::new("it cannot be judged here").maybe_path(solution.source.path());
            return Err(error.help("`grader verify` shows why"));
        };
        let cases = result.suite_cases();
        let by_name: HashMap<_, _> = cases
            .map(|(suite, it)| ((&suite.name, &it.case.name), it))
            .collect();
        let runs = layout.tests.iter().map(|test| {
            let result = by_name.get(&(&test.suite.name, &test.case.name));
            Run {
                verdict: result.map_or(Verdict::Skipped, |it| it.verdict),
                share: result.map_or(0.0, |it| it.share),
                usage: result.and_then(|it| it.usage).unwrap_or_default(),
            }
        });
        Ok(Self {
            runs: runs.collect(),
            score: result.score(),
        })
    }

    /// Whether it is too slow, by the format's margin, on a case where it must be in time.
    pub fn needs_time(
        &self,
        export: &Export,
        layout: &Layout,
        label: &Expectation,
        limits: Limits,
    ) -> bool {
        let allowed = limits.cpu.0.div_f64(export.problem.timing.multiplier);
        let in_time = label.requirements.iter().filter_map(|it| match it {
            Requirement::EveryCase(set, verdicts) if !verdicts.contains(&Verdict::Time) => {
                Some(set)
            }
            _ => None,
        });
        let in_time = Vec::from_iter(in_time.chain(&label.fast_on));
        self.runs.iter().zip(&layout.tests).any(|(run, test)| {
            (run.verdict == Verdict::Time || run.usage.time().0 > allowed)
                && (in_time.iter()).any(|set| set.contains(&test.suite.name, &test.case.name))
        })
    }

    /// Whether it goes over the memory limit on a case where it is not meant to.
    pub fn needs_memory(&self, label: &Expectation, limits: Limits) -> bool {
        self.runs.iter().any(|run| match run.verdict {
            Verdict::Memory => label.is_reference,
            _ => run.usage.memory > Some(limits.memory),
        })
    }
}
