//! A job: one solution on one case, as a plan lists it.

use std::sync::Arc;

use super::case_context::CaseContext;
use super::failure::saved_outputs::{Owner, SavedOutputs};
use super::failure::{evidence, source_line, which_test};
use super::run::case::CaseRun;
use super::run::programs::BuiltPrograms;
use super::run::spec::{PassResult, RunSpec};
use super::score::case::apply_case_score;
use super::{score, verdict};
use crate::exec::CUTOFF_FACTOR;
use crate::model::{CaseResult, CaseScore, Failure, Limits, Problem, Solution, Time, Verdict};

pub struct Job<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub programs: BuiltPrograms<'a>,
    pub context: CaseContext<'a>,
    /// What the case is worth in the package's score tree.
    pub case_score: Option<&'a CaseScore>,
    /// The suite's limits, with the allowance for the solution's language.
    pub limits: Limits,
    /// The solution may run for this many times its limit, so that `verify` can see how slow it is.
    pub cutoff_factor: Option<f64>,
    /// The index of the first job that is the same run under another case's name. Most jobs have their own index.
    pub duplicate_of: usize,
    /// The index of the suite's first job. Set when a TLE skips the rest of the suite.
    pub skip_group: Option<usize>,
    /// Under `--full`, all that the solution prints is saved, even if it passes.
    pub is_full: bool,
}

impl<'a> Job<'a> {
    pub fn case_id(&self) -> String {
        self.problem.case_id(self.context.suite, self.context.case)
    }

    pub fn spec<'s>(&'s self, cancelled: &'s dyn Fn() -> bool) -> RunSpec<'s> {
        // A runner lets every program go a quarter past its limit anyway.
        let factor = (self.cutoff_factor.unwrap_or(1.0) / CUTOFF_FACTOR).max(1.0);
        let longer = |time: Time| Time(time.0.mul_f64(factor));
        RunSpec {
            context: self.context,
            programs: &self.programs,
            limits: self.limits,
            cutoff: Limits {
                cpu: longer(self.limits.cpu),
                wall: longer(self.limits.wall),
                ..self.limits
            },
            excuse_cpu_wait: false,
            spectator: None,
            is_full: self.is_full,
            cancelled,
            checks_output: true,
        }
    }

    /// The result to report for `run`. A failure keeps its evidence only if it `is_explained`.
    pub fn result(
        &self,
        run: CaseRun,
        saved_outputs: &SavedOutputs,
        is_explained: bool,
    ) -> CaseResult<'a> {
        let (mut pass, usage) = (run.last_pass, run.usage);
        let check = &mut pass.check;
        if check.verdict == Verdict::Skipped {
            return self.unmeasured(Verdict::Skipped, None);
        }
        let mut result = CaseResult {
            share: check.share,
            points: check.points,
            // Outputs that were handed in have used nothing.
            usage: self.programs.solution.outputs.is_none().then_some(usage),
            found_messages: run.found_messages,
            has_unread_result: run.has_unread_result,
            rerun: run.is_second_run,
            ..self.unmeasured(check.verdict, check.message.take())
        };
        if run.has_unread_result {
            result.message = Some(score::UNREAD_RESULT.to_owned());
        }
        if check.verdict == Verdict::Accepted {
            pass.outcome.usage = usage;
            result.near_limit = verdict::near_limit(&pass.outcome, pass.printed, &self.limits);
        } else if let Some(cause) = &check.cause {
            result.add_cause(cause);
        }
        if is_explained {
            self.add_evidence(&mut result, pass, saved_outputs);
        } else if self.is_full {
            result.streams = Some(Arc::new(saved_outputs.save_all(self.owner(), &mut pass)));
        }
        result
    }

    /// Saves all that the solution printed, and adds to `result` what explains a failure.
    pub fn add_evidence(
        &self,
        result: &mut CaseResult,
        mut pass: PassResult,
        saved_outputs: &SavedOutputs,
    ) {
        let streams = saved_outputs.save_all(self.owner(), &mut pass);
        let stderr = pass.outcome.stderr_text();
        result.failure = Some(Arc::new(Failure {
            wrong_part: which_test::wrong_part(self.context, &mut pass),
            test: None,
            diff: pass.check.diff,
            input: evidence::short_input(self.context).ok(),
            stderr: evidence::stderr_tail(&pass.outcome.stderr),
            source_line: source_line::find(self.programs.solution, result.verdict, &stderr),
            helper_stderr: evidence::stderr_tail(&pass.check.helper_stderr),
            output: streams.output.clone(),
            dialogue: pass.dialogue,
        }));
        result.streams = Some(Arc::new(streams));
    }

    fn owner(&self) -> Owner<'_> {
        Owner {
            source: &self.solution.source,
            program: self.programs.solution,
            context: self.context,
        }
    }

    /// A result that did not come from a finished run.
    pub fn unmeasured(&self, verdict: Verdict, message: Option<String>) -> CaseResult<'a> {
        CaseResult::unmeasured(self.context.case, verdict, message)
    }

    /// This job's result, given the `shared` result of the job at `duplicate_of`.
    pub fn own_result(&self, shared: &CaseResult<'a>) -> CaseResult<'a> {
        let result = shared.with_case(self.context.case);
        let checker_score = self.context.judging.checker_score;
        match self.case_score {
            Some(case_score) => apply_case_score(result, case_score, checker_score),
            None => result,
        }
    }
}
