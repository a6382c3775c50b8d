//! Makes a flag for each report format, such as `--junit PATH`, so that a new format needs no change here.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Args, Command, Error, FromArgMatches, value_parser};

use crate::report::export::{FORMATS, Format};

/// Each format that the user asked for, with its path.
pub struct ReportFiles(pub Vec<(Format, PathBuf)>);

fn name(format: &Format) -> &'static str {
    format.flag.trim_start_matches('-')
}

impl Args for ReportFiles {
    fn augment_args(command: Command) -> Command {
        command.args(FORMATS.iter().map(|format| {
            let flag = Arg::new(name(format)).long(name(format)).help(format.help);
            flag.value_name("PATH").value_parser(value_parser!(PathBuf))
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ReportFiles {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |format: &Format| Some((*format, matches.get_one(name(format)).cloned()?));
        Ok(Self(FORMATS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|files| *self = files)
    }
}
