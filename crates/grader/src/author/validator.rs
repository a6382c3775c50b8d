//! Runs one validator on the input or the answer of one case.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use crate::exec::{Ending, PrefixBuffer};
use crate::judge::{self, HelperRun, Runners};
use crate::model::{Case, CaseOptions, Language, Program, Reading, Source, Validator};

/// How many bytes of a validator's stdout are kept.
const MAX_STDOUT: usize = 4096;
/// How many characters of its message are shown.
const MAX_MESSAGE: usize = 300;
/// How Python's message starts when a module is not installed.
const IMPORT_ERRORS: [&str; 2] = ["ModuleNotFoundError", "ImportError"];
/// A shell's exit code when a command is not installed.
const COMMAND_NOT_FOUND: Ending = Ending::Exited(127);
/// The exit code of Checktestdata when the fault is in the script, and not in the data.
const SCRIPT_FAILED: Ending = Ending::Exited(2);

/// The file of a case that a validator reads.
#[derive(Clone, Copy)]
pub enum CaseFile {
    Input,
    Answer,
}

/// Returns the validator's reason for rejecting the file, or `None` if the file is valid. An error
/// means that the validator could not decide.
pub fn rejection(
    validator: &Validator,
    program: &Program,
    case: &Case,
    file: CaseFile,
    reading: Reading,
    runners: &mut Runners,
) -> io::Result<Option<String>> {
    let (stdin, reads) = match (file, &case.answer) {
        (CaseFile::Input, _) if validator.takes_path => {
            (open_input(case, reading)?, vec![case.input.clone()])
        }
        (CaseFile::Input, _) => (open_input(case, reading)?, Vec::new()),
        (CaseFile::Answer, Some(answer)) => (File::open(answer)?, vec![case.input.clone()]),
        (CaseFile::Answer, None) => return Ok(None),
    };
    let name = &validator.helper.name;
    let mut arguments = Vec::new();
    if !Validator::is_format_script(Path::new(name)) {
        arguments.extend(reads.iter().map(OsString::from));
    }
    let given = given_arguments(validator, &case.options, file);
    arguments.extend(given.iter().map(OsString::from));
    let mut stdout = PrefixBuffer::new(MAX_STDOUT);
    let run = HelperRun {
        arguments,
        reads,
        stdin: Some(stdin),
        case: Some(case),
    };
    let ended = run.run(program, &mut stdout, runners)?;
    let (ending, stderr) = (ended.outcome.ending, &ended.outcome.stderr);
    let how_it_ended = ended.failure.as_ref();
    let how_it_ended = how_it_ended.map_or("exit code 0", |(_, reason)| reason);
    match ending {
        Ending::Exited(code) if validator.valid.contains(&code) => return Ok(None),
        Ending::Stopped(_) => return Err(io::Error::other(format!("{name}: {how_it_ended}"))),
        _ => {}
    }
    let printed = if stderr.is_empty() {
        stdout.bytes()
    } else {
        stderr
    };
    let source = &validator.helper.source;
    let is_checktestdata =
        matches!(source, Source::Code(code) if code.language == Language::CHECKTESTDATA);
    let message = if is_checktestdata {
        checktestdata_message(printed)
    } else {
        last_message(printed)
    };
    let message = message.unwrap_or_else(|| how_it_ended.to_owned());
    if ending == COMMAND_NOT_FOUND || IMPORT_ERRORS.iter().any(|sign| message.starts_with(sign)) {
        let message = format!("{name} does not start: {message}");
        return Err(io::Error::other(message));
    }
    if is_checktestdata && ending == SCRIPT_FAILED {
        return Err(io::Error::other(format!("{name} failed: {message}")));
    }
    Ok(Some(format!("{message} ({name})")))
}

/// The arguments that `options` have for a validator: under its file name, under that name without
/// the extension, or else for all validators.
pub fn given_arguments<'o>(
    validator: &Validator,
    options: &'o CaseOptions,
    file: CaseFile,
) -> &'o [String] {
    let path = Path::new(&validator.helper.name);
    if validator.is_from_flag || Validator::is_format_script(path) {
        return &[];
    }
    let prefix = match file {
        CaseFile::Input => "",
        CaseFile::Answer => Validator::ANSWER_PREFIX,
    };
    let by_name = &options.validator_arguments;
    [path.file_name(), path.file_stem(), Some("".as_ref())]
        .into_iter()
        .find_map(|name| by_name.get(&format!("{prefix}{}", name?.to_str()?)))
        .map_or(&[], Vec::as_slice)
}

/// The last line that a validator printed, apart from the note that follows a Rust panic.
fn last_message(printed: &[u8]) -> Option<String> {
    let printed = String::from_utf8_lossy(printed);
    let mut lines = printed.lines().map(str::trim);
    let last = lines.rfind(|line| !line.is_empty() && !line.starts_with("note: "))?;
    Some(last.chars().take(MAX_MESSAGE).collect())
}

/// The original Checktestdata quotes the data before its line with `ERROR`. `pyctd` gives its reason first.
fn checktestdata_message(printed: &[u8]) -> Option<String> {
    let printed = String::from_utf8_lossy(printed);
    let error = printed.lines().rfind(|line| line.starts_with("ERROR"));
    last_message(error.or(printed.lines().next())?.as_bytes())
}

/// Opens the input, with LF in place of CRLF if the case's package asks for that.
fn open_input(case: &Case, reading: Reading) -> io::Result<File> {
    let file = judge::open_data(&case.input, reading)?;
    if !case.options.validate_with_lf {
        return Ok(file);
    }
    let (mut lines, mut line) = (BufReader::new(file), Vec::new());
    let mut copy = BufWriter::new(tempfile::tempfile()?);
    while lines.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        copy.write_all(&line)?;
        line.clear();
    }
    let mut copy = copy.into_inner()?;
    copy.rewind()?;
    Ok(copy)
}
