//! The error for a word that is not a command, with a guess at what the user meant.

use std::ffi::OsString;
use std::path::Path;

use crate::cli::context::Context;
use crate::load::{self, TESTDATA};
use crate::model::{Diagnostic, nearest, text};

pub fn error(context: &Context, words: &[OsString]) -> Diagnostic {
    let word = Path::new(words.first().map(OsString::as_os_str).unwrap_or_default());
    let name = text::name(word.as_os_str());
    let commands = context.definition.get_subcommands();
    let commands: Vec<&str> = commands.map(clap::Command::get_name).collect();
    let help = if context.names_problem(word) || word.iter().any(|part| part == TESTDATA) {
        format!("to grade it, use `grader run {name}`")
    } else if context.here.join(word).is_file() {
        format!("to grade it, use `grader test {name}`")
    } else if load::find_problem(&context.here, word).is_ok() {
        format!("to grade that problem, use `grader run {name}`")
    } else if let Some(command) = nearest(&name, &commands) {
        format!("did you mean `grader {command}`?")
    } else {
        let commands = commands.join(", ");
        format!("the commands are {commands}; a filter goes after `run`")
    };
    Diagnostic::new(format!("unknown command `{name}`")).help(help)
}
