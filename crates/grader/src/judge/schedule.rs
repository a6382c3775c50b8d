//! Runs a plan's jobs on several workers. The results never depend on the number of workers.

use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::failure::saved_outputs::SavedOutputs;
use super::job::Job;
use super::plan::Plan;
use super::result_cache::ResultCache;
use super::run::case::{CaseRun, Machine, judge_case};
use super::run::runners::Runners;
use crate::exec::{Launcher, interrupt};
use crate::model::{CaseResult, ProgressSink, Verdict, text};
use crate::support::parallel;

pub struct Options<'a> {
    pub workers: usize,
    pub fail_fast: bool,
    pub saved_outputs: &'a SavedOutputs,
    pub result_cache: &'a ResultCache,
    pub progress: &'a dyn ProgressSink,
}

struct Schedule<'a, 's> {
    jobs: &'s [Job<'a>],
    options: &'s Options<'s>,
    /// How many failures of each suite need their evidence, or `None` if all of them do.
    max_explained: Option<usize>,
    /// With `--fail-fast`, the jobs from this index on are not needed.
    end: AtomicUsize,
    /// For each skip group, the index of its first job that got TLE.
    first_tle: Vec<AtomicUsize>,
    machine: Machine,
    /// A duplicate job uses the slot of the job that it duplicates.
    results: Vec<OnceLock<CaseResult<'a>>>,
}

/// Returns a result for each job, in the plan's order.
pub fn run<'a>(plan: &Plan<'a>, launcher: &Launcher, options: &Options) -> Vec<CaseResult<'a>> {
    let jobs = &plan.jobs;
    let has_duplicates = (0..jobs.len()).any(|index| jobs[index].duplicate_of != index);
    let end = match plan.first_unbuilt {
        Some(first_unbuilt) if options.fail_fast => first_unbuilt,
        _ => jobs.len(),
    };
    let schedule = Schedule {
        jobs,
        options,
        // Duplicates share their evidence, and any of them may be the first failure of its suite.
        max_explained: (!has_duplicates).then_some(plan.max_explained),
        end: AtomicUsize::new(end),
        first_tle: jobs.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
        machine: Machine::new(options.workers.min(jobs.len()) > 1),
        results: jobs.iter().map(|_| OnceLock::new()).collect(),
    };
    // Under `--watch`, the cases that failed last time run first.
    let is_retry = |job| options.result_cache.failed_last_time(job);
    let mut order: Vec<(usize, bool)> = jobs.iter().map(is_retry).enumerate().collect();
    order.sort_by_key(|(_, is_retry)| !is_retry);

    options.progress.running(jobs.len());
    parallel::map(
        &order,
        options.workers,
        || Runners::new(launcher),
        |&(index, is_retry), runners| schedule.run_job(index, is_retry, runners),
    );
    (0..jobs.len())
        .map(|index| schedule.result(index))
        .collect()
}

impl<'a> Schedule<'a, '_> {
    fn run_job(&self, index: usize, is_retry: bool, runners: &mut Runners) {
        if self.is_unwanted(index) {
            return;
        }
        let (job, options) = (&self.jobs[index], self.options);
        if !self.is_after_tle(index) {
            let first = job.duplicate_of;
            let (cache, judge) = (options.result_cache, || self.judge(first, runners));
            let find_or_judge = || cache.find_or_run(&self.jobs[first], judge);
            let result = job.own_result(self.results[first].get_or_init(find_or_judge));
            if is_retry && !result.cached && !job.context.suite.hidden {
                options.progress.retried(&job.case_id(), &result);
            }
            if options.fail_fast && result.verdict.is_failure() {
                self.end.fetch_min(index + 1, SeqCst);
            }
            if let (Verdict::Time, Some(group)) = (result.verdict, job.skip_group) {
                self.first_tle[group].fetch_min(index, SeqCst);
            }
        }
        options.progress.case_ended(&self.result(index));
    }

    fn judge(&self, index: usize, runners: &mut Runners) -> CaseResult<'a> {
        let job = &self.jobs[index];
        let finish = |run: CaseRun| {
            let is_explained =
                run.last_pass.check.verdict.is_failure() && self.needs_evidence(index);
            job.result(run, self.options.saved_outputs, is_explained)
        };
        let cancelled = || self.is_unwanted(index);
        match judge_case(job.spec(&cancelled), &self.machine, runners, finish) {
            Ok(result) => result,
            // After a signal, every long read fails.
            Err(_) if interrupt::received().is_some() => job.unmeasured(Verdict::Skipped, None),
            Err(cause) => job.unmeasured(Verdict::Judge, Some(text::reason(&cause))),
        }
    }

    fn is_unwanted(&self, index: usize) -> bool {
        index >= self.end.load(SeqCst) || interrupt::received().is_some()
    }

    fn is_after_tle(&self, index: usize) -> bool {
        let group = self.jobs[index].skip_group;
        group.is_some_and(|group| self.first_tle[group].load(SeqCst) < index)
    }

    /// A job that should have been skipped counts as skipped, even if another worker had already finished it.
    fn result(&self, index: usize) -> CaseResult<'a> {
        let job = &self.jobs[index];
        if self.is_after_tle(index) {
            let reason = "an earlier case of its group timed out";
            return job.unmeasured(Verdict::Skipped, Some(reason.to_owned()));
        }
        match self.results[job.duplicate_of].get() {
            Some(result) if index < self.end.load(SeqCst) => job.own_result(result),
            _ => job.unmeasured(Verdict::Skipped, None),
        }
    }

    /// Whether fewer than `max_explained` earlier cases of the job's suite are known to have failed.
    fn needs_evidence(&self, index: usize) -> bool {
        let job = &self.jobs[index];
        let is_same_suite = |&other: &usize| {
            let other = &self.jobs[other];
            ptr::eq(other.context.suite, job.context.suite) && ptr::eq(other.solution, job.solution)
        };
        let earlier = (0..index).rev().take_while(is_same_suite);
        let results = earlier.filter_map(|other| self.results[other].get());
        let mut failures = results.filter(|result| result.verdict.is_failure());
        self.max_explained
            .is_none_or(|max| failures.nth(max - 1).is_none())
    }
}
