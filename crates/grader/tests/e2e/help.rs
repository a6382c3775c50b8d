//! `-h` fits on one screen, and `--help`, the manual page and the completions have every flag.

use std::collections::BTreeSet;

use crate::support::{Project, Ran};

const MAX_SHORT_HELP_LINES: usize = 50;

/// The flags of `run` that `verify` refuses or does not need, and that its help leaves out.
const NOT_FOR_VERIFY: &str =
    "--csv --gradescope --feedback --min-score --show-hidden --shard --untrusted --trusted --full";

/// The commands that `--help` lists, after "" for the grader without a command.
fn commands(folder: &Project) -> Vec<String> {
    let help = folder.run("--help").exits(0).stdout;
    let (_, list) = help.split_once("Commands:\n").unwrap();
    let lines = list.lines().take_while(|line| !line.is_empty());
    let names = lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help");
    let commands: Vec<String> = [""].into_iter().chain(names).map(str::to_owned).collect();
    assert!(commands.len() > 16, "{help}");
    commands
}

/// The long flags that have an entry of their own in `help`.
fn listed_flags(help: &str) -> BTreeSet<String> {
    let entries = help
        .lines()
        .filter(|line| line.starts_with("      --") || line.starts_with("  -"));
    let flags = entries.filter_map(|line| line.split(' ').find(|word| word.starts_with("--")));
    // An optional value follows its flag with no space, as in `--debug[=<NAME>]`.
    let names = flags.filter_map(|flag| flag.split('[').next());
    names.map(str::to_owned).collect()
}

#[test]
fn the_short_help_of_every_command_fits_on_one_screen() {
    let folder = Project::none();
    for command in commands(&folder) {
        for columns in [None, Some("80")] {
            let mut grader = folder.command(&format!("{command} -h"));
            grader.env_remove("COLUMNS");
            grader.envs(columns.map(|columns| ("COLUMNS", columns)));
            let help = Ran::of(&mut grader).exits(0).stdout;
            assert!(help.lines().count() <= MAX_SHORT_HELP_LINES, "{help}");
            assert!(help.lines().last().unwrap().contains("--help"), "{help}");
            if columns.is_some() {
                assert!(help.lines().all(|line| line.len() <= 80), "{help}");
            }
        }
    }
}

#[test]
fn the_long_help_and_the_manual_page_have_every_flag() {
    let folder = Project::none();
    folder.write("grader.bash", folder.run("completions bash").stdout);
    let man = folder.run("man").exits(0).stdout.replace(r"\-", "-");
    for command in commands(&folder) {
        // The completions know all the flags that the parser takes, shown or not.
        let script = format!(
            r#"source grader.bash; COMP_WORDS=(grader {command} --); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _grader grader -- "{command}"; echo "${{COMPREPLY[@]}}""#
        );
        let completed = Ran::of(folder.tool("bash").args(["-c", &script])).stdout;
        let mut flags: BTreeSet<String> = completed.split_whitespace().map(str::to_owned).collect();
        assert!(flags.contains("--color"), "{command}: {completed}");
        for flag in &flags {
            assert!(man.contains(&format!(r"\fB{flag}\fR")), "{flag}");
        }
        if command == "verify" {
            flags.retain(|flag| !NOT_FOR_VERIFY.split(' ').any(|hidden| hidden == flag));
        }
        let help = folder.run(&format!("{command} --help")).exits(0).stdout;
        assert_eq!(listed_flags(&help), flags, "{command}");
    }
    // Flags that `-h` hides keep their descriptions.
    for description in ["When to use colour", "A program that the solution talks to"] {
        assert!(man.contains(description), "{description}");
    }
}
