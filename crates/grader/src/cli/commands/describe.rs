//! `grader completions` and `grader man`

use std::collections::HashSet;
use std::io;

use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::context::Context;
use crate::model::{Diagnostic, Status, text};

const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "GRADER_CACHE",
        "Where builds, results and outputs are kept; by default, in the user's cache folder.",
    ),
    ("TMPDIR", "Where solutions run."),
    (
        "NO_COLOR",
        "If set, there is no colour unless --color asks for it.",
    ),
    (
        "GITHUB_ACTIONS",
        "If true, failures become annotations, and the table goes to the step's summary.",
    ),
];
const FILES: &[(&str, &str)] = &[
    (
        "grader.toml",
        "Marks a project, and holds what differs from the defaults.",
    ),
    (
        "testdata/PROBLEM/SUITE/CASE.in",
        "An input, with CASE.out beside it.",
    ),
    (
        "problems/PROBLEM/",
        "The solution, and any generator, validator, reference, checker or interactor.",
    ),
];

pub fn completions(
    context: &Context,
    shell: Shell,
    mut top: Command,
) -> Result<Status, Diagnostic> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut top, "grader", &mut script);
    context.console.print_data(&script).map(|()| Status::Passed)
}

pub fn man(context: &Context, top: Command) -> Result<Status, Diagnostic> {
    let page = page(top).map_err(|cause| Diagnostic::new(text::reason(&cause)))?;
    context.console.print_data(&page).map(|()| Status::Passed)
}

/// One page, with a section for each command. A flag that several share is described once.
fn page(top: Command) -> io::Result<Vec<u8>> {
    let (mut page, whole) = (Vec::new(), Man::new(top.clone()));
    whole.render_title(&mut page)?;
    // A flag must not be hyphenated.
    Roff::new()
        .control("nh", [])
        .control("ad", ["l"])
        .to_writer(&mut page)?;
    whole.render_name_section(&mut page)?;
    Roff::new()
        .control("SH", ["SYNOPSIS"])
        .text([roman("grader [COMMAND] [OPTIONS]")])
        .to_writer(&mut page)?;
    whole.render_options_section(&mut page)?;
    let described = |flag: &Arg| format!("{:?} {:?}", flag.get_long(), flag.get_help());
    let shared: HashSet<String> = top.get_arguments().map(described).collect();
    for command in top.get_subcommands() {
        let mut section = Roff::new();
        section.control(
            "SH",
            [&*format!("GRADER {}", command.get_name().to_uppercase())],
        );
        section.text([roman(
            command.get_about().unwrap_or_default().to_string() + ".",
        )]);
        section.control("PP", []).control("nf", []);
        let help = command.get_after_help().unwrap_or_default().to_string();
        help.lines()
            .filter(|line| line.starts_with(' '))
            .for_each(|line| _ = section.text([roman(line)]));
        section.control("fi", []).to_writer(&mut page)?;

        let own = command.clone().disable_help_flag(true).mut_args(|flag| {
            let is_shared = shared.contains(&described(&flag));
            flag.hide(is_shared).help_heading(None)
        });
        let mut flags = Vec::new();
        Man::new(own).render_options_section(&mut flags)?;
        page.extend(
            String::from_utf8_lossy(&flags)
                .replace(".SH OPTIONS\n", "")
                .bytes(),
        );
        let others = command
            .get_arguments()
            .filter(|flag| !flag.is_hide_set() && shared.contains(&described(flag)));
        let others: Vec<String> = others
            .filter_map(|flag| Some(format!("--{}", flag.get_long()?)))
            .collect();
        if !others.is_empty() {
            let words = format!("Of the options above, it takes {}.", others.join(", "));
            Roff::new()
                .control("PP", [])
                .text([roman(words)])
                .to_writer(&mut page)?;
        }
    }
    let mut end = Roff::new();
    for (heading, entries) in [("ENVIRONMENT", ENVIRONMENT), ("FILES", FILES)] {
        end.control("SH", [heading]);
        for (name, meaning) in entries {
            end.control("TP", [])
                .text([bold(*name)])
                .text([roman(*meaning)]);
        }
    }
    let help = top.get_after_help().unwrap_or_default().to_string();
    let exit_codes = help.lines().last().unwrap_or_default();
    end.control("SH", ["EXIT STATUS"])
        .text([roman(exit_codes)])
        .to_writer(&mut page)?;
    Ok(page)
}
