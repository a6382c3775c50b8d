//! Runs solutions on inputs that have no answer, only to show what they print.

use super::job::Job;
use super::plan::Plan;
use super::run::case::run_solution;
use super::run::runners::Runners;
use super::session::Session;
use crate::build::Programs;
use crate::exec::interrupt;
use crate::model::{CaseResult, Problem, Report, Verdict, text};

/// Without `--full`, there are at most this many runs. A suite may just be waiting for `grader gen`.
const MAX_RUNS: usize = 5;

impl Session<'_> {
    /// The results are in a report of their own, which has no part in any grade. A run that ends
    /// well counts as skipped, and differs from one that was not started by having a usage.
    pub fn run_unanswered<'p>(
        &self,
        problems: &'p [Problem],
        programs: &'p Programs,
        is_full: bool,
    ) -> Report<'p> {
        let plan = Plan::new(problems, programs, None, is_full);
        let max = if is_full { usize::MAX } else { MAX_RUNS };
        let started = &plan.jobs[..plan.jobs.len().min(max)];
        let mut results = self.map(started, |job, runners| self.run_unchecked(job, runners));
        let rest = plan.jobs[results.len()..].iter();
        results.extend(rest.map(|job| job.unmeasured(Verdict::Skipped, None)));
        let mut report = Report {
            is_full,
            ..Report::default()
        };
        plan.finish(results, &mut Runners::new(self.launcher), &mut report);
        report
    }

    fn run_unchecked<'p>(&self, job: &Job<'p>, runners: &mut Runners) -> CaseResult<'p> {
        let cancelled = || interrupt::received().is_some();
        let mut pass = match run_solution(job.spec(&cancelled), &mut None, runners) {
            _ if cancelled() => return job.unmeasured(Verdict::Skipped, None),
            Ok(pass) => pass,
            Err(cause) => return job.unmeasured(Verdict::Judge, Some(text::reason(&cause))),
        };
        pass.find_cause(job.programs.solution, job.context);
        let verdict = match pass.check.verdict {
            Verdict::Accepted => Verdict::Skipped,
            failure => failure,
        };
        let mut result = job.unmeasured(verdict, pass.check.message.take());
        if let Some(cause) = &pass.check.cause {
            result.add_cause(cause);
        }
        result.usage = Some(pass.outcome.usage);
        job.add_evidence(&mut result, pass, &self.saved_outputs);
        result
    }
}
