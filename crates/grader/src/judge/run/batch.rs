//! Batch tasks: the solution reads the whole input, from stdin or a named file, and writes an output.

use std::fs::File;
use std::io;
use std::path::Path;

use super::recording::Recording;
use super::runners::Runners;
use super::spec::{PassResult, RunSpec};
use crate::exec::{Ending, PrefixBuffer, Run, Stderr, Stdout, StopReason};
use crate::judge::cause::FileUse;
use crate::judge::check::capture::Capture;
use crate::judge::check::result::CheckResult;
use crate::judge::{test_data, verdict};
use crate::model::{NamedFiles, Size, Verdict};

pub fn run(
    spec: RunSpec,
    files: &NamedFiles,
    input: &Path,
    runners: &mut Runners,
) -> io::Result<PassResult> {
    let (case, reading) = (spec.context.case, spec.context.suite.reading());
    let (solution, limit) = (spec.programs.solution, spec.limits.output);
    let mut output = Capture::new(spec.context)?;
    let folder = runners.main.folder()?;
    let (stdin, input_size) = match &files.input {
        Some(name) => {
            let mut input = test_data::open(input, reading)?;
            (
                None,
                io::copy(&mut input, &mut File::create(folder.path().join(name))?)?,
            )
        }
        None => (
            Some(test_data::open_input(input, reading, solution.trust)?),
            0,
        ),
    };
    let mut file_use = FileUse::new(files, stdin.as_ref(), runners.confines_reads);
    let mut stray_stdout = PrefixBuffer::new(1);
    let stdout = match files.output {
        Some(_) => Stdout::Sink(&mut stray_stdout),
        None => Stdout::Sink(&mut output),
    };
    let mut whole_stderr = Recording::new(spec.is_full);
    let mut outcome = runners.main.run(Run {
        arguments: case.options.arguments.iter().map(Into::into).collect(),
        stdin,
        stderr: Stderr::Copied(&mut whole_stderr),
        provided_size: Size(input_size + test_data::copy_files(solution, case, folder.path())?.0),
        excuse_cpu_wait: spec.excuse_cpu_wait,
        ..Run::new(solution, &folder, spec.cutoff, stdout, spec.cancelled)
    })?;

    let mut fault = None;
    if let Some(name) = &files.output {
        match open_plain_file(&folder.path().join(name)) {
            Some((_, size)) if size > limit => outcome.ending = Ending::Stopped(StopReason::Files),
            Some((mut file, _)) => _ = io::copy(&mut file, &mut output)?,
            None => fault = Some(missing_output(name, stray_stdout.bytes())),
        }
    }
    if spec.context.judging.counts_stderr && output.length() + outcome.stderr_length > limit.0 {
        let message =
            format!("printed more than the limit of {limit} to stdout and stderr together");
        fault = Some((Verdict::Output, message));
    }
    let fault = verdict::of_run(&outcome, &spec.limits).or(fault);
    if fault.is_some() || !output.is_identical()? {
        let ignored_stdout = output.length() == 0 && files.output.is_none();
        file_use.look_at(folder.path(), ignored_stdout);
    }
    Ok(PassResult {
        file_use,
        outcome,
        check: fault.map_or_else(CheckResult::accepted, CheckResult::from),
        printed: output.length(),
        output: Some(output),
        dialogue: None,
        whole_dialogue: None,
        whole_stderr,
        held_up: false,
    })
}

fn missing_output(name: &str, stdout: &[u8]) -> (Verdict, String) {
    let message = if stdout.is_empty() {
        format!("it did not write {name}")
    } else {
        format!("it printed to stdout, but the output must go to {name}")
    };
    (Verdict::WrongAnswer, message)
}

/// A link is not opened, because it would be followed with our rights, perhaps to the answer.
pub fn open_plain_file(path: &Path) -> Option<(File, Size)> {
    let metadata = path.symlink_metadata().ok().filter(|file| file.is_file())?;
    Some((File::open(path).ok()?, Size(metadata.len())))
}
