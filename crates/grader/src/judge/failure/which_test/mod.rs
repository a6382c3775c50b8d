//! Tells which of the tests in one input a solution got wrong, when that is certain.
//!
//! While the output is at hand, `answer` finds the part of it that is wrong. After the run, `input`
//! divides the input into rows that match those parts. Unless the answer numbers its tests,
//! `experiment` then runs the solution on some of the rows, to see whether they are tests.

mod answer;
mod experiment;
mod files;
mod input;
mod rerun;

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::answer::Parts;
use self::experiment::Experiment;
use self::files::{MAX_FILE, examples, read, size};
use self::input::Division;
use crate::build::Programs;
use crate::exec::interrupt;
use crate::format::Format;
use crate::judge::case_context::CaseContext;
use crate::judge::run::runners::Runners;
use crate::judge::run::spec::PassResult;
use crate::judge::session::Session;
use crate::model::{Failure, Problem, Report, Source, StatedFormat, WrongPart};

/// How many inputs of one run are divided, and their total size.
const MAX_INPUTS: usize = 30;
const MAX_ALL_INPUTS: u64 = 16 << 20;
/// For how many failures of one run a solution is run again.
const MAX_EXPERIMENTS: usize = 30;
/// A solution that took longer is not run again, since the report would have to wait for it.
const MAX_SOLUTION_TIME: Duration = Duration::from_secs(1);
/// No further input or experiment is started after this time.
const LAST_START: Duration = Duration::from_secs(2);
/// Inference and solutions are stopped after this time.
const MAX_TIME: Duration = Duration::from_secs(20);

/// The part of the output that has the first difference. Only the built-in comparisons give one.
pub fn wrong_part(context: CaseContext, pass: &mut PassResult) -> Option<WrongPart> {
    let (diff, capture) = (pass.check.diff.as_ref()?, pass.output.as_mut()?);
    if capture.length() > MAX_FILE {
        return None;
    }
    let (answer, mut output) = (read(context.suite, context.answer()?)?, Vec::new());
    capture.rewound().read_to_end(&mut output).ok()?;
    answer::wrong_part(&answer, &output, context.comparison(), diff)
}

/// A failure whose output has a wrong part.
struct Candidate<'r> {
    problem: &'r Problem,
    solution: &'r Source,
    context: CaseContext<'r>,
    part: WrongPart,
    is_quick: bool,
    failure: &'r mut Arc<Failure>,
}

impl Session<'_> {
    /// Adds the test to the failures of `report`, and changes nothing else in it.
    pub fn name_failed_tests(
        &self,
        report: &mut Report,
        programs: &Programs,
        shows_hidden: bool,
        stated_format: &dyn Fn(&Problem) -> Option<StatedFormat>,
    ) {
        let start = Instant::now();
        let may_start = || interrupt::received().is_none() && start.elapsed() < LAST_START;
        let mut runners = Runners::new(self.launcher);
        runners.deadline = Some(start + MAX_TIME);
        let (mut divided, mut room, mut experiments) = (HashMap::new(), MAX_ALL_INPUTS, 0);
        for candidate in candidates(report, shows_hidden) {
            let (case, part) = (candidate.context.case, candidate.part);
            // The clock is read before the input is divided, so that this work is never wasted.
            let is_in_time = may_start();
            let may_run = is_in_time && candidate.is_quick && experiments < MAX_EXPERIMENTS;
            if !part.is_marked && !may_run {
                continue;
            }
            let key = std::ptr::from_ref(case);
            if !divided.contains_key(&key)
                && divided.len() < MAX_INPUTS
                && is_in_time
                && let Some(size) = size(&case.input).filter(|&size| size <= room.min(MAX_FILE))
            {
                room -= size;
                let stated = stated_format(candidate.problem);
                divided.insert(key, candidate.divide(stated, start + MAX_TIME));
            }
            let Some(Some(division)) = divided.get(&key) else {
                continue;
            };
            let row = part.index / division.parts_each;
            experiments += usize::from(!part.is_marked);
            if part.is_marked || candidate.is_confirmed(row, division, programs, &mut runners) {
                Arc::make_mut(candidate.failure).test = Some(division.failed_test(row));
            }
        }
    }
}

/// The first failure of every solution comes before the second of any, as in the terminal.
fn candidates<'r>(report: &'r mut Report, shows_hidden: bool) -> Vec<Candidate<'r>> {
    let mut ranked = Vec::new();
    for result in &mut report.results {
        let (problem, solution, mut rank) = (result.problem, &result.solution.source, 0);
        for suite in &mut result.suites {
            let is_shown = shows_hidden || !suite.suite.hidden;
            for case in suite.cases.iter_mut().filter(|_| is_shown) {
                let Some(failure) = &mut case.failure else {
                    continue;
                };
                if let (Some(part), Some(usage)) = (failure.wrong_part, case.usage) {
                    let candidate = Candidate {
                        problem,
                        solution,
                        context: CaseContext::new(problem, suite.suite, case.case),
                        part,
                        is_quick: usage.cpu.unwrap_or(usage.wall).0 <= MAX_SOLUTION_TIME,
                        failure,
                    };
                    ranked.push((rank, candidate));
                }
                rank += 1;
            }
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    Vec::from_iter(ranked.into_iter().map(|(_, candidate)| candidate))
}

impl Candidate<'_> {
    fn divide(&self, stated: Option<StatedFormat>, deadline: Instant) -> Option<Division> {
        let stated = stated.and_then(|stated| Format::parse(&stated.notation).ok());
        let input = String::from_utf8(read(self.context.suite, &self.context.case.input)?).ok()?;
        let (examples, part) = (examples(self.problem, &input), self.part);
        let work = move || Division::of(input, stated, part, &examples);
        interrupt::unless_stopped(|| Instant::now() > deadline, work).ok()?
    }

    fn is_confirmed(
        &self,
        row: usize,
        division: &Division,
        programs: &Programs,
        runners: &mut Runners,
    ) -> bool {
        let context = self.context;
        let mut run =
            |input: &str| rerun::output_for(input, context, self.solution, programs, runners);
        // A reused result has no saved output, so the whole input must be run again.
        let output = self.saved_output().or_else(|| run(division.input()));
        let output = output.filter(|output| answer::hash(output) == self.part.output_hash);
        let answer = context.answer().and_then(|path| read(context.suite, path));
        let (Some(output), Some(answer)) = (output, answer) else {
            return false;
        };
        let mut experiment = Experiment {
            division,
            output: Parts::of(&output).texts(),
            answer: Parts::of(&answer).texts(),
            rules: context.comparison(),
            run: &mut run,
        };
        // The answer's file may have changed since the case was judged.
        experiment.answer.len() == self.part.count && experiment.confirms(row)
    }

    fn saved_output(&self) -> Option<Vec<u8>> {
        let path = self.failure.output.as_ref()?.as_ref().ok()?;
        size(path).filter(|&size| size <= MAX_FILE)?;
        fs::read(path).ok()
    }
}
