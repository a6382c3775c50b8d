//! Makes the commands that repeat one case, or one seed of `stress`, with this run's settings.
//!
//! The flags come from clap's own matches, so a new flag is repeated unless it is listed here.

use std::env;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

use super::context::Context;
use super::flags::ReportFlags;
use crate::model::text;
use crate::report::{Rerun, RerunTarget, shell_line};

/// The flags that choose what is graded. The rerun command chooses one case instead.
const SELECTING: [&str; 4] = ["case", "command", "shard", "fail-fast"];
/// The flags that manage a whole run, and do not change the verdict of a case.
const MANAGING: [&str; 6] = [
    "jobs",
    "cached",
    "watch",
    "allow-unchecked",
    "deny-warnings",
    "format",
];
/// `Rerun::with_trust` states the trust, which may also follow from the reports asked for.
const TRUST: [&str; 2] = ["trusted", "untrusted"];

/// The command that grades one case again.
pub fn command(context: &Context, target: RerunTarget) -> Rerun {
    let name = match target {
        RerunTarget::CaseId => "run",
        RerunTarget::Solution | RerunTarget::JurySolution => "test",
    };
    let reports = ReportFlags::augment_args(Command::default());
    let mut omitted = [&SELECTING[..], &MANAGING, &TRUST].concat();
    omitted.extend(reports.get_arguments().filter_map(Arg::get_long));
    Rerun {
        here: context.here.clone(),
        before: command_start(context, name),
        target,
        after: GivenArguments::parse(context.definition, context.matches, &omitted).flags,
    }
}

/// This `stress` command, for one seed alone.
pub fn replay(context: &Context, seed: u64) -> String {
    let omitted = ["seed", "runs", "save"];
    let GivenArguments {
        mut flags,
        operands,
    } = GivenArguments::parse(context.definition, context.matches, &omitted);
    flags.extend(["--seed", &seed.to_string(), "--runs", "1"].map(str::to_owned));
    // After `--`, a name that starts with a dash is still a name.
    let rest = if operands.iter().any(|word| word.starts_with('-')) {
        [flags, vec!["--".to_owned()], operands].concat()
    } else {
        [operands, flags].concat()
    };
    shell_line(command_start(context, "stress").into_iter().chain(rest))
}

/// The grader as the user started it, then `-C` if it is needed, then the command `name`.
fn command_start(context: &Context, name: &str) -> Vec<String> {
    let program = env::args_os().next();
    let mut words = vec![program.map_or("grader".to_owned(), |name| text::name(&name))];
    // `cargo run` puts the name of this package in the environment.
    if env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME")) {
        words = Vec::from(["cargo", "run", "-p", "grader", "--"].map(str::to_owned));
    }
    if context.here != context.console.here {
        let folder = text::relative(&context.here, &context.console.here);
        words.extend(["-C".to_owned(), folder]);
    }
    words.push(name.to_owned());
    words
}

/// The arguments that the user gave, with each value as it was typed.
#[derive(Default)]
struct GivenArguments {
    flags: Vec<String>,
    operands: Vec<String>,
}

impl GivenArguments {
    /// Leaves out the global flags, and the flags whose long names are in `omitted`.
    fn parse(top: &Command, matches: &ArgMatches, omitted: &[&str]) -> Self {
        let (name, matches) = matches.subcommand().unwrap_or(("", matches));
        let mut given = Self::default();
        for argument in top.find_subcommand(name).unwrap_or(top).get_arguments() {
            let id = argument.get_id().as_str();
            if argument.is_global_set()
                || matches.value_source(id) != Some(ValueSource::CommandLine)
            {
                continue;
            }
            for value in matches.get_raw(id).into_iter().flatten().map(text::name) {
                match argument.get_long() {
                    None => given.operands.push(value),
                    Some(name) if omitted.contains(&name) => {}
                    Some(name) if !argument.get_action().takes_values() => {
                        given.flags.push(format!("--{name}"))
                    }
                    // As a word of its own, this value would be taken for a flag.
                    Some(name) if value.starts_with('-') => {
                        given.flags.push(format!("--{name}={value}"))
                    }
                    Some(name) => given.flags.extend([format!("--{name}"), value]),
                }
            }
        }
        given
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::args::definition;

    #[test]
    fn the_given_arguments_are_repeated_as_typed() {
        for (line, flags, operands) in [
            ("grader", "", ""),
            ("grader -v -C a --raw -j2", "--raw", ""),
            ("grader run a b --time-limit=1.5", "--time-limit 1.5", "a b"),
            ("grader run --passes 1 --passes 2", "--passes 2", ""),
            ("grader run --checker=-c", "--checker=-c", ""),
            ("grader test --sandbox off -- -a", "--sandbox off", "-a"),
            (
                "grader run --allow-read a --allow-read b",
                "--allow-read a --allow-read b",
                "",
            ),
        ] {
            let matches = definition().try_get_matches_from(line.split(' ')).unwrap();
            let given = GivenArguments::parse(&definition(), &matches, &["jobs"]);
            assert_eq!(given.flags.join(" "), flags, "{line}");
            assert_eq!(given.operands.join(" "), operands, "{line}");
        }
    }
}
