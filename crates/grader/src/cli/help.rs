//! The examples in `--help`.

use clap::Command;

const EXIT_CODES: &str = "\
Exit codes: 0 all is as expected, 1 a solution failed or a fault was found, \
2 the run cannot be trusted, 129, 130 or 143 interrupted.";

/// Each belongs to the command that it names.
const EXAMPLES: &[&str] = &[
    "grader run turron/TestD -v",
    "grader run --junit junit.xml --html report.html",
    "grader test a.cpp",
    "grader test submissions/* --problem turron --csv grades.csv",
    "grader verify turron",
    "grader merge shard-*.json --html report.html",
    "grader stress wrong.cpp --generator gen.py --reference brute.py",
    "grader shrink wrong.cpp big.in --reference brute.py",
    "grader gen --check",
    "grader init",
    "grader new maze --language python",
    "grader add turron/mine tie.in",
    "grader listen",
    "grader list turron -v",
    "grader doctor",
    "grader clean",
    "grader completions bash > grader.bash",
    "grader man > grader.1",
];

pub fn with_examples(top: Command) -> Command {
    let help = |examples: &mut dyn Iterator<Item = &&str>| {
        let lines = String::from_iter(examples.map(|line| format!("  {line}\n")));
        format!("Examples:\n{lines}\n{EXIT_CODES}")
    };
    top.after_help(help(
        &mut ["grader", "grader test a.cpp", "grader help test"].iter(),
    ))
    .mut_subcommands(|command| {
        let own = help(
            &mut EXAMPLES
                .iter()
                .filter(|line| line.split(' ').nth(1) == Some(command.get_name())),
        );
        command.after_help(own)
    })
}
