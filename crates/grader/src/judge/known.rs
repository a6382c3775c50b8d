//! Runs that need not be made again.

use std::collections::HashMap;
use std::path::PathBuf;

use super::plan::Job;
use super::{Snapshot, Store};

use crate::model::{CaseResult, Record, Report, Verdict};

#[derive(Default)]
pub struct Known {
    /// Accepted runs under other time limits, by the package, the solution's name and the case's id.
    accepted: HashMap<(Option<PathBuf>, String, String), Record>,
    pub store: Option<Store>,
    pub snapshot: Snapshot,
}

impl Known {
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
                self.accepted.insert(key, case.of(()));
            }
        }
    }

    /// The result of `job`: one that is known, or else that of `run`. No result stands if the case has changed.
    pub(super) fn or_else<'a>(
        &self,
        job: &Job<'a>,
        run: impl FnOnce() -> CaseResult<'a>,
    ) -> CaseResult<'a> {
        let result = self.find_or_run(job, run);
        match self.snapshot.change_in(job.task.case) {
            Some(change) => CaseResult::bare(job.task.case, Verdict::Judge, Some(change)),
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
            task,
            limits,
            ..
        } = job;
        let key = || {
            (
                problem.package.clone(),
                solution.name.clone(),
                problem.case_id(task.suite, task.case),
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
                ..record.of(task.case)
            },
            (None, Some(store)) => store.or_else(job, run),
            (None, None) => run(),
        }
    }
}
