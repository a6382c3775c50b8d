//! Output-only tasks: the solution is a file for each case, so nothing runs.

use std::io;

use super::batch;
use super::recording::Recording;
use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use crate::exec::{Ending, Outcome};
use crate::judge::case_context::CaseContext;
use crate::judge::cause::FileUse;
use crate::judge::check::capture::Capture;
use crate::judge::check::result::CheckResult;
use crate::judge::test_data;
use crate::model::{Encoding, NamedFiles, Outputs, Reading, Usage, Verdict};

pub fn run(spec: RunSpec, runners: &mut Runners) -> io::Result<PassResult> {
    let CaseContext { suite, case, .. } = spec.context;
    let Some(outputs) = &spec.programs.solution.outputs else {
        return batch::run(spec, &NamedFiles::default(), &case.input, runners);
    };
    let (mut output, limit) = (Capture::new(spec.context)?, spec.limits.output);
    // A suite's encoding is that of the setter's files, and says nothing about these.
    let reading = if suite.raw {
        Reading::Raw
    } else {
        Reading::Text(Encoding::Utf8)
    };
    let check = match outputs.file_for(suite, case) {
        None => {
            let message = format!(
                "there is no output for this case; name it {}",
                Outputs::usual_name(case)
            );
            CheckResult::new(Verdict::WrongAnswer, message)
        }
        Some(file) if file.metadata().is_ok_and(|file| file.len() > limit.0) => {
            let message = format!("the output is larger than the limit of {limit}");
            CheckResult::new(Verdict::Output, message)
        }
        Some(file) => {
            io::copy(&mut test_data::open(&file, reading)?, &mut output)?;
            CheckResult::accepted()
        }
    };
    Ok(PassResult {
        outcome: Outcome {
            ending: Ending::Exited(0),
            usage: Usage::default(),
            waited: None,
            stderr_start: Vec::new(),
            stderr: Vec::new(),
            stderr_length: 0,
        },
        check,
        printed: output.length(),
        output: Some(output),
        dialogue: None,
        whole_dialogue: None,
        whole_stderr: Recording::new(false),
        file_use: FileUse::default(),
        held_up: false,
    })
}
