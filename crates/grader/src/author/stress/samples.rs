//! Tries the solution and the reference on the samples, before any input is made.

use std::fs;
use std::path::Path;

use super::Stress;
use super::attempt::{Attempt, Setback, Skip};
use super::budget::{Budget, has_passed};
use super::with_format::Trier;
use crate::author::toolset::{Toolset, Workspace, read_given};
use crate::exec::interrupt;
use crate::model::{Counterexample, Diagnostic, KnownInput, Reading, Verdict, text};

/// If no input is named as a sample, this many of the smallest stand in, if they are small.
const MAX_UNNAMED_SAMPLES: usize = 5;
const MAX_UNNAMED_BYTES: u64 = 1 << 16;

impl Stress {
    /// The smallest sample on which the solution fails, if there is one. Each sample that cannot be
    /// tried adds a warning. It is an error if the reference is wrong on a sample.
    pub fn failing_sample<'a>(
        &self,
        toolset: &Toolset<'a>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<(&'a Path, Counterexample)>, Diagnostic> {
        let budget = Budget::from_now(self.budget);
        let (trier, cutoff) = (Trier::new(toolset, budget)?, budget.cutoff());
        toolset.with_workspace(|workspace| {
            for sample in samples(&toolset.problem.jury.inputs) {
                let path = sample.path.as_path();
                if has_passed(cutoff) {
                    let warning = Diagnostic::new("the time ran out").help("raise --time-budget");
                    warnings.push(not_tried(path, warning));
                    continue;
                }
                let attempt = try_sample(sample, &trier, workspace, warnings);
                interrupt::check().map_err(|cause| Diagnostic::new(text::reason(&cause)))?;
                match attempt {
                    Ok(run) if run.result.verdict.is_failure() => return Ok(Some((path, run))),
                    Ok(_) => {}
                    Err(Setback::Error(error)) => return Err(error),
                    Err(Setback::Skipped(Skip::NotJudged, error)) => return Err(error.path(path)),
                    Err(Setback::Skipped(_, reason)) => warnings.push(not_tried(path, reason)),
                }
            }
            Ok(None)
        })
    }
}

/// The samples among `inputs`, smallest first.
fn samples(inputs: &[KnownInput]) -> Vec<&KnownInput> {
    let mut sized = Vec::from_iter(inputs.iter().filter_map(|input| {
        let file = fs::metadata(&input.path).ok()?;
        file.is_file().then_some((file.len(), input))
    }));
    sized.sort_by_key(|(size, _)| *size);
    if sized.iter().any(|(_, input)| input.is_sample) {
        sized.retain(|(_, input)| input.is_sample);
    } else {
        sized.retain(|(size, _)| *size <= MAX_UNNAMED_BYTES);
        sized.truncate(MAX_UNNAMED_SAMPLES);
    }
    sized.into_iter().map(|(_, input)| input).collect()
}

fn not_tried(path: &Path, reason: Diagnostic) -> Diagnostic {
    let message = format!("a sample was not tried: {}", reason.message);
    Diagnostic { message, ..reason }.path(path)
}

/// A sample that has no answer file is judged against the reference.
fn try_sample(
    sample: &KnownInput,
    trier: &Trier,
    workspace: &mut Workspace,
    warnings: &mut Vec<Diagnostic>,
) -> Attempt {
    let (path, name) = (&sample.path, &text::file_name(&sample.path));
    let input = read(path, sample.reading)?;
    workspace.use_options(&sample.options);
    workspace.set_input(name, &input)?;
    trier.validate(name, workspace)?;
    let Some(answer) = sample.answer.as_ref().filter(|answer| answer.is_file()) else {
        return trier.judge(name, input, workspace);
    };
    let answer = read(answer, sample.reading)?;
    match check_reference(name, &answer, trier, workspace) {
        Ok(()) => {}
        Err(Setback::Skipped(_, warning)) => warnings.push(warning.path(path)),
        Err(Setback::Error(error)) if error.path.is_some() => return Err(error.into()),
        Err(Setback::Error(error)) => return Err(error.path(path).into()),
    }
    let judged = workspace.judge_against(input, Some(answer));
    judged.map_err(|error| Setback::Skipped(Skip::NotJudged, error))
}

/// A wrong reference would put the blame on a right solution, so it is an error. One that gives no
/// output may still be right on smaller inputs.
fn check_reference(
    name: &str,
    answer: &[u8],
    trier: &Trier,
    workspace: &mut Workspace,
) -> Result<(), Setback> {
    let judge = |workspace: &mut Workspace| workspace.judge_reference(answer);
    let result = trier.run_reference(name, workspace, judge)?;
    let Some(result) = result else {
        return Ok(());
    };
    let message = result.message.unwrap_or_default();
    match result.verdict {
        Verdict::Accepted => Ok(()),
        Verdict::WrongAnswer | Verdict::Presentation => {
            let error = format!("the reference is wrong on the sample `{name}`: {message}");
            let help = "mend the reference; a problem with several right answers needs --checker";
            Err(Diagnostic::new(error).help(help).into())
        }
        Verdict::Judge | Verdict::Skipped => {
            Err(Diagnostic::new(format!("on `{name}`, {message}")).into())
        }
        verdict => {
            let warning = format!("the reference failed on `{name}`: {verdict}, {message}");
            Err(Setback::Skipped(
                Skip::ReferenceFailed,
                Diagnostic::new(warning),
            ))
        }
    }
}

fn read(path: &Path, reading: Reading) -> Result<Vec<u8>, Setback> {
    let read = fs::read(path)
        .map_err(|cause| Diagnostic::unreadable(path, &cause))
        .and_then(|file| read_given(&text::file_name(path), &file, reading));
    read.map_err(|error| Setback::Skipped(Skip::Invalid, error))
}
