//! A case's result apart from its case, as the cache and a shard's report store it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Case, CaseResult, Failure, Usage, Verdict};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    verdict: Verdict,
    share: f64,
    points: Option<f64>,
    pub usage: Option<Usage>,
    message: Option<String>,
    rerun: bool,
    cached: bool,
    near_limit: Option<String>,
    failure: Option<Arc<Failure>>,
}

impl Record {
    pub fn of(result: &CaseResult) -> Self {
        let CaseResult {
            case: _,
            verdict,
            share,
            points,
            usage,
            message,
            rerun,
            cached,
            near_limit,
            failure,
        } = result.clone();
        Self {
            verdict,
            share,
            points,
            usage,
            message,
            rerun,
            cached,
            near_limit,
            failure,
        }
    }

    pub fn result<'a>(&self, case: &'a Case) -> CaseResult<'a> {
        let Self {
            verdict,
            share,
            points,
            usage,
            message,
            rerun,
            cached,
            near_limit,
            failure,
        } = self.clone();
        CaseResult {
            case,
            verdict,
            share,
            points,
            usage,
            message,
            rerun,
            cached,
            near_limit,
            failure,
        }
    }
}
