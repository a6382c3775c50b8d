//! Runs a plan's jobs on several workers. The results never depend on how many.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::{io, thread};

use super::case::{Attempt, Runners};
use super::plan::Job;
use super::{Keeper, Plan};
use crate::exec::{Launcher, interrupt};
use crate::model::{CaseResult, Verdict, text};

pub struct Options<'a> {
    pub jobs: usize,
    pub fail_fast: bool,
    pub keeper: &'a Keeper,
    /// Hears of each case as it ends, from any worker.
    pub on_case: &'a (dyn Fn(&CaseResult) + Sync),
}

/// One result for each of the plan's jobs, in their order.
pub fn run<'a>(plan: &Plan<'a>, launcher: &Launcher, options: &Options) -> Vec<CaseResult<'a>> {
    let jobs = &plan.jobs;
    let workers = options.jobs.min(jobs.len());
    let schedule = Schedule {
        jobs,
        options,
        crowded: workers > 1,
        next: AtomicUsize::new(0),
        end: AtomicUsize::new(
            plan.first_unbuilt
                .filter(|_| options.fail_fast)
                .unwrap_or(jobs.len()),
        ),
        machine: RwLock::new(()),
        results: jobs.iter().map(|_| OnceLock::new()).collect(),
    };
    thread::scope(|scope| {
        let work = || schedule.work(&mut Runners::new(launcher));
        for _ in 1..workers {
            // If the system has no thread to spare, fewer workers do the same jobs.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let end = schedule.end.into_inner();
    let results = schedule.results.into_iter().zip(jobs).enumerate();
    results
        .map(|(index, (result, job))| {
            // A case after the first failure may have ended before it; it is skipped all the same.
            let result = result.into_inner().filter(|_| index < end);
            result.unwrap_or_else(|| CaseResult::bare(job.case, Verdict::Skipped, None))
        })
        .collect()
}

struct Schedule<'a, 's> {
    jobs: &'s [Job<'a>],
    options: &'s Options<'s>,
    crowded: bool,
    next: AtomicUsize,
    /// Jobs from this one on are not wanted.
    end: AtomicUsize,
    /// Shared by ordinary runs, and held alone for a second run.
    machine: RwLock<()>,
    results: Vec<OnceLock<CaseResult<'a>>>,
}

impl<'a> Schedule<'a, '_> {
    fn work(&self, runners: &mut Runners) {
        loop {
            let index = self.next.fetch_add(1, SeqCst);
            let cancelled = || index >= self.end.load(SeqCst) || interrupt::received().is_some();
            if cancelled() {
                return;
            }
            let job = &self.jobs[index];
            let result = self
                .judge(job, runners, &cancelled)
                .unwrap_or_else(|cause| {
                    CaseResult::bare(job.case, Verdict::Judge, Some(text::reason(&cause)))
                });
            if self.options.fail_fast && result.verdict.is_failure() {
                self.end.fetch_min(index + 1, SeqCst);
            }
            (self.options.on_case)(self.results[index].get_or_init(|| result));
        }
    }

    fn judge(
        &self,
        job: &Job<'a>,
        runners: &mut Runners,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<CaseResult<'a>> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = Attempt::run(job, runners, false, cancelled)?;
        if !first.is_doubtful(self.crowded) {
            return first.judge(runners, self.options.keeper, cancelled);
        }
        drop((first, shared));

        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        let second = Attempt::run(job, runners, true, cancelled)?.judge(
            runners,
            self.options.keeper,
            cancelled,
        )?;
        Ok(CaseResult {
            rerun: second.verdict != Verdict::Skipped,
            ..second
        })
    }
}
