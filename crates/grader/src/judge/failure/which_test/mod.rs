//! Tells which of the tests in one input a solution got wrong, when that is certain.
//!
//! While the output is at hand, `answer` finds the part of it that is wrong. After the run, `input`
//! decides whether the input divides into tests that match those parts.

mod answer;
mod input;

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::input::{Example, Tests};
use super::evidence::MAX_SHORT_INPUT;
use crate::exec::interrupt;
use crate::format::{self, Format};
use crate::judge::case_context::CaseContext;
use crate::judge::run::spec::PassResult;
use crate::judge::test_data;
use crate::model::{FailedTest, Input, Problem, Report, Size, StatedFormat, Suite, WrongPart};

/// No larger input, answer or output is looked at.
const MAX_FILE: u64 = 8 << 20;
/// How many inputs of one run are divided, and their total size.
const MAX_INPUTS: usize = 30;
const MAX_ALL_INPUTS: u64 = 16 << 20;
/// No further input is started after this time.
const LAST_START: Duration = Duration::from_secs(2);
/// Inference bounds its own steps, so only a very busy machine reaches this.
const MAX_TIME: Duration = Duration::from_secs(20);
/// A format is inferred only from inputs of up to this size.
const MAX_EXAMPLE: u64 = 64 << 10;
const MAX_EXAMPLES: usize = 8;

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

/// Adds the test to the failures of `report`. The first failure of every solution comes before the
/// second of any, as in the terminal.
pub fn name_failed_tests(
    report: &mut Report,
    shows_hidden: bool,
    stated_format: &dyn Fn(&Problem) -> Option<StatedFormat>,
) {
    let mut failures = Vec::new();
    for result in &mut report.results {
        let (problem, mut rank) = (result.problem, 0);
        for suite in &mut result.suites {
            let is_shown = shows_hidden || !suite.suite.hidden;
            for case in suite.cases.iter_mut().filter(|_| is_shown) {
                let Some(failure) = &mut case.failure else {
                    continue;
                };
                if let Some(part) = failure.wrong_part {
                    failures.push((rank, (problem, suite.suite, case.case), part, failure));
                }
                rank += 1;
            }
        }
    }
    failures.sort_by_key(|(rank, ..)| *rank);
    let start = Instant::now();
    let (mut divided, mut room) = (HashMap::new(), MAX_ALL_INPUTS);
    for (_, (problem, suite, case), part, failure) in failures {
        let key = std::ptr::from_ref(case);
        if !divided.contains_key(&key)
            && divided.len() < MAX_INPUTS
            && interrupt::received().is_none()
            && start.elapsed() < LAST_START
            && let Some(size) = size(&case.input).filter(|&size| size <= room.min(MAX_FILE))
        {
            room -= size;
            let stated =
                stated_format(problem).and_then(|stated| Format::parse(&stated.notation).ok());
            let input = read(suite, &case.input).and_then(|input| String::from_utf8(input).ok());
            divided.insert(
                key,
                input.and_then(|input| {
                    let examples = examples(problem, &input);
                    let work =
                        move || divide(stated, &input, part, &examples).map(|tests| (input, tests));
                    interrupt::unless_stopped(|| start.elapsed() > MAX_TIME, work).ok()?
                }),
            );
        }
        if let Some(Some((input, tests))) = divided.get(&key) {
            Arc::make_mut(failure).test = Some(failed_test(input, tests, part));
        }
    }
}

fn divide(
    stated: Option<Format>,
    input: &str,
    part: WrongPart,
    examples: &[Example],
) -> Option<Tests> {
    let is_stated = stated.is_some();
    let formats = stated.map_or_else(|| infer(input, examples), |format| vec![format]);
    input::tests(&formats, is_stated, input, part, examples)
}

fn infer(input: &str, examples: &[Example]) -> Vec<Format> {
    let own = (input.len() as u64 <= MAX_EXAMPLE).then_some(input);
    let others = examples.iter().map(|example| &*example.input);
    let inputs: Vec<&str> = own.into_iter().chain(others).collect();
    if inputs.is_empty() {
        return Vec::new();
    }
    format::infer(&inputs, &[])
}

/// Small cases whose inputs differ from each other and from `input`. They are spread over all the
/// sizes, since the smallest cases tend to be alike.
fn examples(problem: &Problem, input: &str) -> Vec<Example> {
    let cases = problem
        .unfiltered
        .as_deref()
        .unwrap_or(problem)
        .suite_cases();
    let mut small = Vec::from_iter(cases.filter_map(|(suite, case)| {
        let size = size(&case.input).filter(|&size| size <= MAX_EXAMPLE)?;
        Some((size, suite, case))
    }));
    small.sort_by_key(|(size, ..)| *size);
    let mut examples: Vec<Example> = Vec::new();
    let step = small.len().div_ceil(MAX_EXAMPLES).max(1);
    for (_, suite, case) in small.into_iter().step_by(step) {
        if let Some(Ok(other)) = read(suite, &case.input).map(String::from_utf8)
            && other != input
            && examples.iter().all(|example| example.input != other)
            && let Some(answer) = case.answer.as_ref().and_then(|path| read(suite, path))
        {
            examples.push(Example {
                input: other,
                answer,
            });
        }
    }
    examples
}

fn failed_test(input: &str, tests: &Tests, part: WrongPart) -> FailedTest {
    let index = part.index / (part.count / tests.len());
    let range = tests[index].clone();
    let lines = input
        .split_inclusive('\n')
        .skip(range.start)
        .take(range.len());
    let text: String = lines.collect();
    let size = Size(text.len() as u64);
    let is_whole = size.0 <= MAX_SHORT_INPUT;
    FailedTest {
        number: index + 1,
        count: tests.len(),
        first_line: range.start + 1,
        last_line: range.end,
        input: Input {
            size,
            start: if is_whole { text.into() } else { Vec::new() },
            is_whole,
        },
    }
}

fn size(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|file| file.len())
}

fn read(suite: &Suite, path: &Path) -> Option<Vec<u8>> {
    size(path).filter(|&size| size <= MAX_FILE)?;
    let (mut file, mut content) = (test_data::open(path, suite.reading()).ok()?, Vec::new());
    file.read_to_end(&mut content).ok().map(|_| content)
}
