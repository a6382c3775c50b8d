//! Runs that need not be made again.

pub mod disk;

use std::collections::HashMap;
use std::path::PathBuf;

use super::job::Job;
use super::{DiskCache, Snapshot};
use crate::model::{CaseResult, Report, StoredResult, Verdict};

#[derive(Default)]
pub struct ResultCache {
    /// Accepted runs under other time limits, by the package, the solution's name and the case's id.
    accepted: HashMap<(Option<PathBuf>, String, String), StoredResult>,
    pub store: Option<DiskCache>,
    pub snapshot: Snapshot,
}

impl ResultCache {
    pub fn failed_last_time(&self, job: &Job) -> bool {
        self.store
            .as_ref()
            .is_some_and(|store| store.failed_last_time(job))
    }

    /// `report` is of the same problems, under other time limits.
    pub fn learn(&mut self, report: &Report) {
        for result in &report.results {
            for (id, _, case) in result
                .named_cases()
                .filter(|(_, _, case)| case.verdict == Verdict::Accepted)
            {
                let key = (
                    result.problem.package.clone(),
                    result.solution.name.clone(),
                    id,
                );
                self.accepted.insert(key, case.with_case(()));
            }
        }
    }

    /// The result of `job`: one that is known, or else that of `run`. No result stands if the case has changed.
    pub fn or_else<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let result = self.find_or_run(job, run);
        match self.snapshot.change_in(job.context.case) {
            Some(change) => CaseResult::unmeasured(job.context.case, Verdict::Judge, Some(change)),
            None => result,
        }
    }

    fn find_or_run<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let Job {
            problem,
            solution,
            context,
            limits,
            ..
        } = job;
        let key = || {
            (
                problem.package.clone(),
                solution.name.clone(),
                problem.case_id(context.suite, context.case),
            )
        };
        let earlier = (!self.accepted.is_empty())
            .then(|| self.accepted.get(&key()))
            .flatten();
        match (
            earlier.filter(|run| {
                run.usage
                    .is_some_and(|used| used.cpu <= Some(limits.cpu) && used.wall <= limits.wall)
            }),
            &self.store,
        ) {
            (Some(record), _) => CaseResult {
                near_limit: None,
                rerun: false,
                ..record.with_case(context.case)
            },
            (None, Some(store)) => store.or_else(job, run),
            (None, None) => run(),
        }
    }
}
