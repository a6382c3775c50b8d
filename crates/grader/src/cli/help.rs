//! The parts of the help and the manual page that describe no flag, and the choice of flags
//! that `-h` shows.

use clap::{Arg, Command};

pub const EXIT_CODES: &str = "\
0 means that everything is as expected, 1 that a solution failed or a fault was found, \
and 2 that the run cannot be trusted. 129, 130 and 143 mean that it was interrupted.";

/// Each line is a name, a colon, and what the name means.
pub const ENVIRONMENT: &str = "\
GRADER_CACHE: The folder for builds, results and outputs. By default it is in the user's cache folder.
GRADER_CONFIG: The file of personal settings. By default it is grader/config.toml in the user's configuration folder.
CI: If this is set, personal settings are not read.
TMPDIR: The folder in which solutions run.
NO_COLOR: If this is set, there is no colour unless --color asks for it.
GITHUB_ACTIONS: If this is true, failures become annotations, and the table goes to the step's summary.";

/// Each line is a path, a colon, and what the path holds.
pub const FILES: &str = "\
grader.toml: Marks a project, and holds the settings that differ from the defaults.
testdata/PROBLEM/SUITE/CASE.in: An input. Its answer is CASE.out, in the same folder.
problems/PROBLEM/: The solution, and any generator, validator, reference, checker or interactor.";

const TOP_EXAMPLES: &str = "\
grader
grader test a.cpp
grader run -h";

/// Each line is shown in the help of the command that it runs.
const COMMAND_EXAMPLES: &str = "\
grader run turron/TestD -v
grader run --junit junit.xml --html report.html
grader test a.cpp
grader test submissions/* --problem turron --csv grades.csv
grader class submissions --problem turron --csv grades.csv
grader exec a.cpp tie.in
grader exec mine.py < tie.in
grader bundle a.cpp -o submit.cpp
grader bundle turron
grader verify turron
grader export turron -o turron.zip --legacy
grader merge shard-*.json --html report.html
grader stress wrong.cpp --generator gen.py --reference brute.py
grader shrink wrong.cpp big.in --reference brute.py
grader format testdata/turron
grader gen --check
grader init
grader new maze --language python
grader add turron/mine tie.in
grader listen
grader list turron -v
grader doctor
grader clean
grader completions bash > grader.bash
grader man > grader.1";

/// The shared flags that `-h` shows, for a command that has too many flags to show them all.
const COMMON_FLAGS: &str = "\
fail-fast cached watch jobs sanitize define time-limit memory-limit compare tolerance \
checker json junit html csv";

/// The common flags that are about answers or many cases, which `exec -h` leaves out.
const NOT_FOR_EXEC: [&str; 4] = ["jobs", "compare", "tolerance", "checker"];

/// The common flags that are about trying one's own code, which `class -h` leaves out.
const NOT_FOR_CLASS: [&str; 5] = ["fail-fast", "watch", "sanitize", "define", "junit"];

/// `-h` leaves out the rarer shared flags of a command that has more flags than this.
const MAX_SHORT_HELP_FLAGS: usize = 15;

/// Completes the help of the top command and of each command under it.
pub fn apply(top: Command) -> Command {
    let is_common = |flag: &Arg| {
        COMMON_FLAGS
            .split(' ')
            .any(|name| flag.get_long() == Some(name))
    };
    let rare_flags = top.get_arguments().filter(|flag| !is_common(flag));
    let rare_flags: Vec<_> = rare_flags.map(|flag| flag.get_id().clone()).collect();
    let top = top.mut_subcommands(|mut command| {
        if command.get_arguments().count() > MAX_SHORT_HELP_FLAGS {
            command = hide_from_short_help(command, |flag| rare_flags.contains(flag.get_id()));
        }
        if command.get_name() == "class" {
            command = command.mut_args(|flag| match flag.get_long() {
                Some("feedback") => flag.hide_short_help(false),
                Some(name) if NOT_FOR_CLASS.contains(&name) => flag.hide_short_help(true),
                _ => flag,
            });
        }
        if command.get_name() == "exec" {
            command = hide_from_short_help(command, |flag| {
                NOT_FOR_EXEC.contains(&flag.get_id().as_str())
            });
        }
        let examples = examples(command.get_name());
        add_ending(command, &examples)
    });
    let top = hide_from_short_help(top, |flag| !flag.is_global_set());
    add_ending(top, &Vec::from_iter(TOP_EXAMPLES.lines()))
}

pub fn examples(command: &str) -> Vec<&'static str> {
    let runs_command = |line: &&str| line.split(' ').nth(1) == Some(command);
    COMMAND_EXAMPLES.lines().filter(runs_command).collect()
}

fn hide_from_short_help(command: Command, is_hidden: impl Fn(&Arg) -> bool) -> Command {
    command.mut_args(|flag| {
        let hide = flag.is_hide_short_help_set() || is_hidden(&flag);
        flag.hide_short_help(hide)
    })
}

fn add_ending(command: Command, examples: &[&str]) -> Command {
    let examples = format!("Examples:\n  {}", examples.join("\n  "));
    let more = "Use `--help` for more: every flag in full, and the exit codes.";
    command
        .after_help(format!("{examples}\n\n{more}"))
        .after_long_help(format!("{examples}\n\nExit codes: {EXIT_CODES}"))
}
