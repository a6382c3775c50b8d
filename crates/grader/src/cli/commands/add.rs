//! `grader add`: saves one case, from files, from a pipe or from a paste.

use std::fs;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::shrink::absolute;
use crate::author::new_case::{self, CaseName};
use crate::author::scaffold::check_name;
use crate::author::{CasePlace, Toolset};
use crate::cli::context::Context;
use crate::cli::flags::WorkFlags;
use crate::cli::paste::{self, END_KEY, Terminal};
use crate::cli::session::with_toolset;
use crate::exec::interrupt;
use crate::load::HelperChoice;
use crate::model::{Diagnostic, Encoding, Status};
use crate::report::Console;

#[derive(Args)]
#[group(id = "add")]
pub struct Flags {
    /// Where the case goes, such as turron, turron/mine or a.cpp [default suite: added]
    ///
    /// For a source that is in no problem of a project, the case goes in tests/ beside it.
    #[arg(value_name = "PROBLEM[/SUITE]", default_value = ".")]
    place: PathBuf,
    /// A file with the input [default: stdin]
    ///
    /// On a terminal, the grader asks for the input and then for the answer. If the problem has a
    /// validator, it must accept the input.
    input: Option<PathBuf>,
    /// A file with the answer, or `-` for stdin [default: the reference's output]
    answer: Option<PathBuf>,
    /// The name of the case
    ///
    /// By default, the case is named after the input file, or gets the lowest free number. An
    /// existing case is never replaced.
    #[arg(long)]
    name: Option<String>,
    /// A correct solution, which makes the answer
    #[arg(long, value_name = "PATH", conflicts_with = "answer")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    work: WorkFlags,
}

/// The input or the answer of the new case.
#[derive(Default)]
struct Part {
    content: Vec<u8>,
    is_from_stdin: bool,
}

/// The case as the user gives it.
struct GivenCase {
    input: Part,
    answer: Option<Part>,
    /// Set if a part is to be typed or pasted.
    terminal: Option<Terminal>,
}

pub fn add(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let place = CasePlace::find(context.root.as_deref().ok(), &context.here, &flags.place)?;
    flags.name.as_deref().map(check_name).transpose()?;
    let mut overrides = context.overrides(&flags.work.settings)?;
    // Here `--encoding` describes the given files. The case is saved for the suite's own setting.
    let encoding = overrides.settings.encoding.take().unwrap_or_default();
    let reference = flags.reference.as_ref().map(|path| absolute(context, path));
    let mut request = context.request(&overrides, place.suite_id.as_deref());
    if let Some(reference) = &reference {
        request.reference = HelperChoice::Named(reference);
    } else if flags.answer.is_some() || place.suite_id.is_none() {
        request.reference = HelperChoice::Unused;
    }
    let input_file = flags.input.as_deref().filter(|path| !is_stdin(path));
    let name = CaseName::choose(flags.name.clone(), input_file, &place.prefix);

    let mut given = GivenCase::read(context, input_file, flags.answer.as_deref())?;
    // Someone who leaves a pasted answer empty does not know it, and may doubt their solution.
    request.solution_may_stand_in = given.terminal.is_none();
    let mut is_saved = false;
    let outcome = with_toolset(context, &flags.work, request, |toolset, progress| {
        new_case::check_can_save(toolset, &place.folder, &name)?;
        if given.terminal.is_some() {
            progress.clear();
        }
        let may_lack_answer = given.terminal.is_some() || place.suite_id.is_none();
        given.ask(context.console, toolset)?;
        let written = given.save(toolset, &place, &name, encoding, may_lack_answer)?;
        is_saved = true;
        progress.clear();
        context
            .console
            .print_written(written)
            .map(|()| Status::Passed)
    });
    if !is_saved {
        interrupt::uninterrupted(|| given.keep(context.console));
    }
    outcome
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl Part {
    fn type_in(&mut self, terminal: &Terminal, console: &Console) -> Result<(), Diagnostic> {
        terminal.read(&mut self.content).map_err(unreadable_stdin)?;
        if let Some(halved) = paste::without_doubled_line_ends(&self.content) {
            let message = "every second line was empty, as when a terminal doubles CRLF, so those lines were left out";
            let warning =
                Diagnostic::new(message).help("if they belong to the case, give it as a file");
            console.print_diagnostics(&[warning], &[]);
            self.content = halved;
        }
        Ok(())
    }
}

impl GivenCase {
    /// Reads the files and the pipe. A terminal is only opened, so that an early paste is not cut.
    fn read(
        context: &Context,
        input: Option<&Path>,
        answer: Option<&Path>,
    ) -> Result<Self, Diagnostic> {
        let read = |path: &Path| -> Result<Part, Diagnostic> {
            if is_stdin(path) {
                return Ok(Part {
                    is_from_stdin: true,
                    ..Part::default()
                });
            }
            let path = context.here.join(path);
            let content = fs::read(&path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
            Ok(Part {
                content,
                ..Part::default()
            })
        };
        let is_terminal = io::stdin().is_terminal();
        let asks_for_both = is_terminal && input.is_none();
        let answer = answer.or(asks_for_both.then_some(Path::new("-")));
        let (mut input, mut answer) = (
            read(input.unwrap_or(Path::new("-")))?,
            answer.map(read).transpose()?,
        );
        let parts = [&mut input].into_iter().chain(&mut answer);
        let mut terminal = None;
        match &mut Vec::from_iter(parts.filter(|part| part.is_from_stdin))[..] {
            [] => {}
            _ if is_terminal => terminal = Some(Terminal::open().map_err(unreadable_stdin)?),
            [part] => {
                if io::stdin()
                    .read_to_end(&mut part.content)
                    .map_err(unreadable_stdin)?
                    == 0
                {
                    let error = Diagnostic::new("nothing came on stdin");
                    return Err(error.help("pipe the text in, or name its file"));
                }
            }
            _ => {
                let error = Diagnostic::new("a pipe cannot hold both the input and the answer");
                return Err(error.help("name a file for one of them"));
            }
        }
        Ok(Self {
            input,
            answer,
            terminal,
        })
    }

    /// Prompts for the parts that come from the terminal, and then gives the terminal back.
    fn ask(&mut self, console: &Console, toolset: &Toolset) -> Result<(), Diagnostic> {
        let Some(terminal) = self.terminal.take() else {
            return Ok(());
        };
        if self.input.is_from_stdin {
            console.print_status(&format!(
                "Type or paste the input, and end it with {END_KEY}."
            ));
            self.input.type_in(&terminal, console)?;
            if self.input.content.is_empty() {
                return Err(Diagnostic::new("the input is empty, so no case was added"));
            }
        }
        if let Some(answer) = self.answer.as_mut().filter(|answer| answer.is_from_stdin) {
            let if_empty = match toolset.problem.jury.reference {
                Some(_) => "to use the reference's output",
                None => "if you do not know it",
            };
            console.print_status(&format!(
                "Type or paste the answer, and end it with {END_KEY}. Leave it empty {if_empty}."
            ));
            answer.type_in(&terminal, console)?;
            if answer.content.trim_ascii().is_empty() {
                self.answer = None;
            }
        }
        Ok(())
    }

    fn save(
        &self,
        toolset: &Toolset,
        place: &CasePlace,
        name: &CaseName,
        encoding: Encoding,
        may_lack_answer: bool,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let answer = self.answer.as_ref().map(|answer| &answer.content[..]);
        if answer.is_none() && !may_lack_answer {
            toolset.reference().map_err(new_case::suggest_answer_file)?;
        }
        let shown_name = place.suite_id.as_deref().unwrap_or("the new case");
        let (input, answer) =
            new_case::prepare(toolset, shown_name, &self.input.content, answer, encoding)?;
        // Ctrl-C also ends the program that pipes the input in, so the input may be cut short.
        interrupt::check().map_err(unreadable_stdin)?;
        new_case::save(toolset, &place.folder, name, &input, answer.as_deref())
    }

    /// Puts what came from stdin in files, and says where they are.
    fn keep(&self, console: &Console) {
        let parts = [
            ("input", ".in", Some(&self.input)),
            ("answer", ".out", self.answer.as_ref()),
        ];
        for (what, extension, part) in parts {
            let Some(part) = part.filter(|part| part.is_from_stdin && !part.content.is_empty())
            else {
                continue;
            };
            let warning = match new_case::keep(&part.content, extension) {
                Ok(path) => Diagnostic::new(format!(
                    "no case was added; the {what} is kept in {}",
                    path.display()
                )),
                Err(cause) => Diagnostic::io(
                    &format!("cannot keep the {what} in a temporary file"),
                    &cause,
                ),
            };
            console.print_diagnostics(&[warning], &[]);
        }
    }
}

fn unreadable_stdin(cause: io::Error) -> Diagnostic {
    Diagnostic::io("cannot read stdin", &cause)
}
