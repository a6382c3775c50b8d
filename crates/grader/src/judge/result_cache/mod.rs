//! Decides which results are kept, and which jobs need not run again.

mod disk;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use self::disk::{DiskCache, Reuse};
use super::data_snapshot::DataSnapshot;
use super::job::Job;
use crate::model::{CaseResult, Problem, Report, SandboxStatus, StoredResult, Verdict};
use crate::support::cache::Cache;

/// The parts of a command line that decide whether results are kept on disk and reused.
pub struct CacheRequest<'a> {
    /// The folder of the `--watch` that started this run.
    pub watch_folder: Option<&'a Path>,
    /// Whether `--cached` was given.
    pub cached: bool,
    pub is_verify: bool,
}

/// The default cache holds nothing, and keeps nothing.
#[derive(Default)]
pub struct ResultCache {
    /// Accepted runs from the search for a time limit, by package, solution name and case id.
    accepted: HashMap<(Option<PathBuf>, String, String), StoredResult>,
    disk: Option<DiskCache>,
    data_snapshot: DataSnapshot,
}

impl ResultCache {
    /// Readies the cache for judging `problems`. From here on, their test data must not change.
    pub fn open(
        mut self,
        request: CacheRequest,
        problems: &[Problem],
        cache: &Cache,
        sandbox_status: &SandboxStatus,
    ) -> Self {
        let shared_folder = || cache.shared_folder(&blake3::hash(b"results")).ok();
        let is_class = !request.is_verify && problems.iter().any(Problem::has_several_solutions);
        let (folder, reuse) = match request.watch_folder {
            Some(folder) => (Some(folder.to_owned()), Reuse::AllResults),
            None if request.cached => (shared_folder(), Reuse::StableResults),
            // A class's results are kept unasked, so that `--cached` can resume after an interrupt.
            None if is_class => (shared_folder(), Reuse::Nothing),
            None => (None, Reuse::Nothing),
        };
        self.data_snapshot = DataSnapshot::of(problems);
        self.disk = folder.map(|folder| DiskCache::new(folder, sandbox_status, reuse));
        self
    }

    /// Keeps the accepted runs of `report`, which judged the same problems under other time limits.
    pub fn learn(&mut self, report: &Report) {
        for result in &report.results {
            let (package, name) = (&result.problem.package, &result.solution.name);
            for (id, _, case) in result.named_cases() {
                if case.verdict == Verdict::Accepted {
                    let key = (package.clone(), name.clone(), id);
                    self.accepted.insert(key, case.with_case(()));
                }
            }
        }
    }

    /// Under `--watch`, makes the next run start with the cases that failed in `report`.
    pub fn remember_failures(&self, report: &Report) {
        if let Some(disk) = &self.disk {
            disk.remember_failures(report);
        }
    }

    pub(super) fn failed_last_time(&self, job: &Job) -> bool {
        matches!(&self.disk, Some(disk) if disk.failed_last_time(job))
    }

    /// Returns a known result of `job`, or else calls `run`. If the case's files have changed since
    /// the cache was opened, the result is a judge error instead.
    pub(super) fn find_or_run<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let result = match (self.find_accepted(job), &self.disk) {
            // A stored result has no output to show.
            _ if job.is_full => run(),
            (Some(accepted), _) => accepted,
            (None, Some(disk)) => disk.find_or_run(job, run),
            (None, None) => run(),
        };
        match self.data_snapshot.change_in(job.context.case) {
            Some(change) => job.unmeasured(Verdict::Judge, Some(change)),
            None => result,
        }
    }

    /// An accepted run from the search for the time limit, if it also meets the limits of `job`.
    fn find_accepted<'a>(&self, job: &Job<'a>) -> Option<CaseResult<'a>> {
        if self.accepted.is_empty() {
            return None;
        }
        let (package, name) = (job.problem.package.clone(), job.solution.name.clone());
        let record = self.accepted.get(&(package, name, job.case_id()))?;
        let usage = record.usage?;
        let is_in_time = usage.cpu <= Some(job.limits.cpu) && usage.wall <= job.limits.wall;
        is_in_time.then(|| CaseResult {
            near_limit: None,
            rerun: false,
            ..record.with_case(job.context.case)
        })
    }
}
