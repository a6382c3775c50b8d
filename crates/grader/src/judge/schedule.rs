//! Runs a plan's jobs on several workers. The results never depend on how many.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::{io, ptr, thread};

use super::case::{Attempt, Runners};
use super::plan::Job;
use super::{Keeper, Known, Plan};
use crate::exec::{Launcher, interrupt};
use crate::model::{CaseResult, Report, Verdict, Watcher, text};

pub struct Options<'a> {
    pub jobs: usize,
    pub fail_fast: bool,
    pub keeper: &'a Keeper,
    pub known: &'a Known,
    pub watcher: &'a dyn Watcher,
}

/// Adds the results to `report`.
pub fn run<'a>(plan: Plan<'a>, launcher: &Launcher, options: &Options, report: &mut Report<'a>) {
    let jobs = &plan.jobs;
    let workers = options.jobs.min(jobs.len());
    let failed = |job: &Job| {
        options
            .known
            .store
            .as_ref()
            .is_some_and(|store| store.failed_last_time(job))
    };
    let (retries, others): (Vec<usize>, Vec<usize>) =
        (0..jobs.len()).partition(|&index| failed(&jobs[index]));
    let schedule = Schedule {
        retries: retries.len(),
        order: [retries, others].concat(),
        jobs,
        options,
        crowded: workers > 1,
        // Twins share their evidence, and any of them may be the first failure of its suite.
        explained: jobs
            .iter()
            .enumerate()
            .all(|(index, job)| job.twin == index)
            .then_some(plan.explained),
        next: AtomicUsize::new(0),
        end: AtomicUsize::new(
            plan.first_unbuilt
                .filter(|_| options.fail_fast)
                .unwrap_or(jobs.len()),
        ),
        first_late: jobs.iter().map(|_| AtomicUsize::new(usize::MAX)).collect(),
        machine: RwLock::new(()),
        results: jobs.iter().map(|_| OnceLock::new()).collect(),
    };
    options.watcher.running(jobs.len());
    let mut runners = Runners::new(launcher);
    thread::scope(|scope| {
        for _ in 1..workers {
            // If the system has no thread to spare, fewer workers do the same jobs.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, || schedule.work(&mut Runners::new(launcher)));
        }
        schedule.work(&mut runners);
    });
    let judged = (0..jobs.len())
        .map(|index| schedule.result(index))
        .collect();
    plan.finish(judged, &mut runners, report);
}

struct Schedule<'a, 's> {
    jobs: &'s [Job<'a>],
    /// The jobs as they are started: first so many retries of last time's failures.
    order: Vec<usize>,
    retries: usize,
    options: &'s Options<'s>,
    crowded: bool,
    /// A failure after so many of its suite needs no evidence.
    explained: Option<usize>,
    next: AtomicUsize,
    /// Jobs from this one on are not wanted.
    end: AtomicUsize,
    /// For each streak, its first job that got TLE.
    first_late: Vec<AtomicUsize>,
    /// Shared by ordinary runs, and held alone for a second run.
    machine: RwLock<()>,
    /// Twins share the slot of the first.
    results: Vec<OnceLock<CaseResult<'a>>>,
}

impl<'a> Schedule<'a, '_> {
    fn work(&self, runners: &mut Runners) {
        loop {
            let turn = self.next.fetch_add(1, SeqCst);
            let Some(&index) = self.order.get(turn) else {
                return;
            };
            let is_unwanted =
                |index: usize| index >= self.end.load(SeqCst) || interrupt::received().is_some();
            if is_unwanted(index) {
                continue;
            }
            let job = &self.jobs[index];
            if !self.is_after_tle(index) {
                let first = &self.jobs[job.twin];
                let result = self.results[job.twin].get_or_init(|| {
                    self.options.known.or_else(first, || {
                        let judged = self.judge(job.twin, runners, &|| is_unwanted(job.twin));
                        judged.unwrap_or_else(|cause| {
                            // A signal makes every long reading fail.
                            if interrupt::received().is_some() {
                                return CaseResult::bare(first.task.case, Verdict::Skipped, None);
                            }
                            CaseResult::bare(
                                first.task.case,
                                Verdict::Judge,
                                Some(text::reason(&cause)),
                            )
                        })
                    })
                });
                let result = &job.own_result(result);
                if turn < self.retries && !result.cached && !job.task.suite.hidden {
                    self.options
                        .watcher
                        .retried(&job.problem.case_id(job.task.suite, job.task.case), result);
                }
                if self.options.fail_fast && result.verdict.is_failure() {
                    self.end.fetch_min(index + 1, SeqCst);
                }
                if let (Verdict::Time, Some(streak)) = (result.verdict, job.streak) {
                    self.first_late[streak].fetch_min(index, SeqCst);
                }
            }
            self.options.watcher.case_ended(&self.result(index));
        }
    }

    fn is_after_tle(&self, index: usize) -> bool {
        self.jobs[index]
            .streak
            .is_some_and(|streak| self.first_late[streak].load(SeqCst) < index)
    }

    /// A case after the first failure may have ended before it; it is skipped all the same.
    fn result(&self, index: usize) -> CaseResult<'a> {
        let job = &self.jobs[index];
        let case = job.task.case;
        match self.results[job.twin]
            .get()
            .filter(|_| index < self.end.load(SeqCst))
        {
            _ if self.is_after_tle(index) => CaseResult::bare(
                case,
                Verdict::Skipped,
                Some("an earlier case of its group timed out".to_owned()),
            ),
            Some(result) => job.own_result(result),
            None => CaseResult::bare(case, Verdict::Skipped, None),
        }
    }

    fn needs_evidence(&self, index: usize) -> bool {
        let job = &self.jobs[index];
        let is_of_suite = |&other: &usize| {
            let other = &self.jobs[other];
            ptr::eq(other.task.suite, job.task.suite) && ptr::eq(other.solution, job.solution)
        };
        let failed = |&other: &usize| {
            self.results[other]
                .get()
                .is_some_and(|result| result.verdict.is_failure())
        };
        let mut earlier = (0..index).rev().take_while(is_of_suite).filter(failed);
        self.explained
            .is_none_or(|most| earlier.nth(most - 1).is_none())
    }

    fn judge(
        &self,
        index: usize,
        runners: &mut Runners,
        cancelled: &dyn Fn() -> bool,
    ) -> io::Result<CaseResult<'a>> {
        let job = &self.jobs[index];
        let result = |attempt: Attempt<'a, '_>| {
            let is_explained = attempt.has_failed() && self.needs_evidence(index);
            attempt.result(is_explained.then_some(self.options.keeper))
        };
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = Attempt::run(job, runners, false, cancelled)?;
        if !first.is_doubtful(self.crowded) {
            return Ok(result(first));
        }
        drop((first, shared));

        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        let second = result(Attempt::run(job, runners, true, cancelled)?);
        Ok(CaseResult {
            rerun: second.verdict != Verdict::Skipped,
            ..second
        })
    }
}
