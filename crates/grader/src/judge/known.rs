//! Accepted runs that need not be made again.

use std::collections::HashMap;
use std::path::PathBuf;

use super::plan::Job;
use crate::model::{CaseResult, Report, Usage, Verdict};

/// By the package, the solution's name and the case's id.
#[derive(Default)]
pub struct Known(HashMap<(Option<PathBuf>, String, String), Accepted>);

struct Accepted {
    usage: Usage,
    share: f64,
    points: Option<f64>,
    message: Option<String>,
}

impl Known {
    /// `report` is of the same problems, under other time limits.
    pub fn learn(&mut self, report: &Report) {
        for result in &report.results {
            for (id, _, case) in result.named_cases() {
                if let (Verdict::Accepted, Some(usage)) = (case.verdict, case.usage) {
                    let run = Accepted {
                        usage,
                        share: case.share,
                        points: case.points,
                        message: case.message.clone(),
                    };
                    self.0.insert(
                        (
                            result.problem.package.clone(),
                            result.solution.name.clone(),
                            id,
                        ),
                        run,
                    );
                }
            }
        }
    }

    pub(super) fn result<'a>(&self, job: &Job<'a>) -> Option<CaseResult<'a>> {
        let Job {
            problem,
            solution,
            task,
            limits,
            ..
        } = job;
        let run = (!self.0.is_empty()).then(|| {
            self.0.get(&(
                problem.package.clone(),
                solution.name.clone(),
                problem.case_id(task.suite, task.case),
            ))
        })??;
        (run.usage.cpu <= Some(limits.cpu) && run.usage.wall <= limits.wall).then(|| CaseResult {
            usage: Some(run.usage),
            share: run.share,
            points: run.points,
            ..CaseResult::bare(task.case, Verdict::Accepted, run.message.clone())
        })
    }
}
