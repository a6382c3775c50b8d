//! `grader man`: prints the manual page, which has a section for each command.

use std::io;

use clap::{Arg, Command};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::cli::context::Context;
use crate::cli::help;
use crate::model::{Diagnostic, Status};

pub fn man(context: &Context) -> Result<Status, Diagnostic> {
    let page =
        page(context.definition).map_err(|cause| Diagnostic::io("cannot make the page", &cause))?;
    context.console.print_data(&page).map(|()| Status::Passed)
}

fn page(top: &Command) -> io::Result<Vec<u8>> {
    // `Man` leaves out the description of a flag that `-h` hides.
    let man = Man::new(top.clone().mut_args(|flag| flag.hide_short_help(false)));
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    // Turn off hyphenation, which would break a flag in two, and do not justify the text.
    page.extend(b".nh\n.ad l\n");
    man.render_name_section(&mut page)?;
    page.extend(b".SH SYNOPSIS\ngrader [COMMAND] [OPTIONS]\n");
    man.render_options_section(&mut page)?;
    for command in top.get_subcommands() {
        write_command(command, top, &mut page)?;
    }
    let mut end = Roff::new();
    for (heading, entries) in [("ENVIRONMENT", help::ENVIRONMENT), ("FILES", help::FILES)] {
        end.control("SH", [heading]);
        for (name, meaning) in entries.lines().filter_map(|line| line.split_once(": ")) {
            end.control("TP", []);
            end.text([bold(name)]).text([roman(meaning)]);
        }
    }
    end.control("SH", ["EXIT STATUS"]);
    end.text([roman(help::EXIT_CODES)]).to_writer(&mut page)?;
    Ok(page)
}

/// Writes the section of `command`. A flag that it shares with `top` is named, but not described.
fn write_command(command: &Command, top: &Command, page: &mut Vec<u8>) -> io::Result<()> {
    let is_shared = |flag: &Arg| {
        top.get_arguments()
            .any(|other| other.get_long() == flag.get_long() && other.get_help() == flag.get_help())
    };
    let mut section = Roff::new();
    let heading = format!("GRADER {}", command.get_name().to_uppercase());
    section.control("SH", [heading.as_str()]);
    section.text([roman(
        command.get_about().unwrap_or_default().to_string() + ".",
    )]);
    section.control("PP", []).control("nf", []);
    for example in help::examples(command.get_name()) {
        section.text([roman(format!("  {example}"))]);
    }
    section.control("fi", []).to_writer(page)?;

    let own_flags = command.clone().disable_help_flag(true).mut_args(|flag| {
        let hide = is_shared(&flag);
        flag.hide(hide).hide_short_help(false).help_heading(None)
    });
    let mut options = Vec::new();
    Man::new(own_flags).render_options_section(&mut options)?;
    let options = String::from_utf8_lossy(&options).replace(".SH OPTIONS\n", "");
    page.extend(options.bytes());

    let visible = command.get_arguments().filter(|flag| !flag.is_hide_set());
    let shared = visible
        .filter(|flag| is_shared(flag))
        .filter_map(Arg::get_long);
    let shared = Vec::from_iter(shared).join(", --");
    if !shared.is_empty() {
        let text = roman(format!(
            "It also takes these options, described above: --{shared}."
        ));
        Roff::new().control("PP", []).text([text]).to_writer(page)?;
    }
    Ok(())
}
