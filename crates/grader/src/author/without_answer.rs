//! Asks a checker about an output when there is no reference to make an answer.
//!
//! Many checkers need the answer, and nothing says which. So the checker gets an empty answer, and if
//! it does not accept, the output itself as the answer. A rejection counts only if the missing answer
//! cannot be its cause.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::toolset::Toolset;
use crate::judge::{self, CaseContext, Runners, built_helper};
use crate::model::{Case, Diagnostic, Program, RunResult, Source, Verdict, text};
use crate::support::text_file;

/// What the workers have learnt from the runs that had no answer.
#[derive(Default)]
pub struct WithoutAnswer {
    /// How many outputs were made, and on how many of them the checker could not decide.
    outputs: AtomicUsize,
    undecided: AtomicUsize,
    /// The checker accepts one of the problem's answers as an output, so the two have the same form.
    answers_are_outputs: OnceLock<bool>,
}

impl Toolset<'_> {
    /// Says that outputs went unchecked, if any did.
    pub fn no_answer_warning(&self) -> Option<Diagnostic> {
        let outputs = self.without_answer.outputs.load(Relaxed);
        let missing = self.reference().err().filter(|_| outputs > 0)?;
        let mut message = format!(
            "outputs were not compared with anything, since {}",
            missing.message
        );
        if let undecided @ 1.. = self.without_answer.undecided.load(Relaxed) {
            let outputs = text::count(outputs, "output");
            message += &format!(
                "; the checker could not judge {undecided} of {outputs} without an answer"
            );
        }
        Some(Diagnostic { message, ..missing })
    }

    /// Judges `solution` on a case that has no answer. `spare` is a path for a temporary file.
    pub(super) fn judge_without_answer(
        &self,
        context: CaseContext,
        solution: &Source,
        spare: &Path,
        runners: &mut Runners,
    ) -> Result<RunResult, Diagnostic> {
        let mut output = Vec::new();
        let mut result =
            judge::run_unchecked(context, solution, self.programs, runners, &mut output)?;
        if result.verdict == Verdict::Accepted
            && let Some((verdict, message)) = self.rejection(context, &output, spare, runners)?
        {
            output.truncate(RunResult::MAX_OUTPUT);
            (result.verdict, result.output) = (verdict, output);
            result.message = (!message.is_empty()).then_some(message);
        }
        Ok(result)
    }

    /// The checker's rejection of `output`, if it is certain.
    fn rejection(
        &self,
        context: CaseContext,
        output: &[u8],
        spare: &Path,
        runners: &mut Runners,
    ) -> Result<Option<(Verdict, String)>, Diagnostic> {
        let checkers = (context.judging.checkers().iter())
            .map(|checker| built_helper(self.programs, checker, "checker"))
            .collect::<Result<Vec<_>, _>>()?;
        let mut rejection = None;
        let mut is_decided = checkers.is_empty();
        if !is_decided && context.judging.interactor().is_none() {
            (is_decided, rejection) = self
                .ask(context, &checkers, output, spare, runners)
                .map_err(|cause| Diagnostic::io("cannot run the checker", &cause))?;
        }
        let WithoutAnswer {
            outputs, undecided, ..
        } = &self.without_answer;
        outputs.fetch_add(1, Relaxed);
        undecided.fetch_add(usize::from(!is_decided), Relaxed);
        Ok(rejection)
    }

    /// Whether the checker could decide, and its rejection.
    fn ask(
        &self,
        context: CaseContext,
        checkers: &[&Program],
        output: &[u8],
        spare: &Path,
        runners: &mut Runners,
    ) -> io::Result<(bool, Option<(Verdict, String)>)> {
        let with_none = judge::check_given_output(context, checkers, &mut &*output, runners)?;
        if with_none.0 == Verdict::Accepted {
            return Ok((true, None));
        }
        fs::write(spare, text_file::to_save(output, context.suite.reading()))?;
        let case = &Case {
            answer: Some(spare.to_owned()),
            ..context.case.clone()
        };
        let with_own = judge::check_given_output(
            CaseContext { case, ..context },
            checkers,
            &mut &*output,
            runners,
        )?;
        let is_certain = matches!(with_own.0, Verdict::WrongAnswer | Verdict::Presentation)
            && (with_own == with_none || self.answers_are_outputs(context, checkers, runners)?);
        Ok((is_certain, is_certain.then_some(with_own)))
    }

    fn answers_are_outputs(
        &self,
        context: CaseContext,
        checkers: &[&Program],
        runners: &mut Runners,
    ) -> io::Result<bool> {
        let known = &self.without_answer.answers_are_outputs;
        if let Some(known) = known.get() {
            return Ok(*known);
        }
        let answered = self.problem.jury.inputs.iter().filter_map(|input| {
            let answer = input.answer.as_ref().filter(|answer| answer.is_file())?;
            Some((fs::metadata(&input.path).ok()?.len(), &input.path, answer))
        });
        let Some((_, input, answer)) = answered.min() else {
            return Ok(false);
        };
        let case = &Case {
            input: input.clone(),
            answer: Some(answer.clone()),
            ..context.case.clone()
        };
        let (context, output) = (CaseContext { case, ..context }, &mut File::open(answer)?);
        match judge::check_given_output(context, checkers, output, runners)?.0 {
            Verdict::Skipped => Ok(false),
            verdict => Ok(*known.get_or_init(|| verdict == Verdict::Accepted)),
        }
    }
}
