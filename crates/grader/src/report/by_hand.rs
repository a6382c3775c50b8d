//! What `grader exec` shows: the program's output, the dialogue, and the line that says how it ended.

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use colored::Colorize;

use super::console::{Console, Detail, print_to_stderr};
use super::counterexample;
use super::escape::escape_ci_commands;
use super::failure::{advice_field, source_line_field};
use super::layout::{self, COMPILER_WIDTH, printable_lines, quote};
use crate::build::BuildError;
use crate::judge::ResultByHand;
use crate::model::text::{self, printable};
use crate::model::{Diagnostic, DialogueLayout, Speaker, Status, Verdict};

/// Passes one of a program's streams on to one of the grader's.
#[derive(Clone)]
pub struct Passage<'a> {
    pub to: &'a File,
    /// Control characters are shown as escapes. Some would make a terminal reply as if keys were pressed.
    pub escapes: bool,
    /// Is set while the last line has no newline.
    pub is_mid_line: &'a AtomicBool,
}

impl Write for Passage<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = if self.escapes {
            self.to.write_all(with_escapes(bytes).as_bytes())
        } else {
            self.to.write_all(bytes)
        };
        // The kind is kept, as it tells a closed pipe from a failure.
        written.map_err(|cause| {
            io::Error::new(
                cause.kind(),
                text::io_error("cannot write the output", &cause),
            )
        })?;
        if let Some(&last) = bytes.last() {
            self.is_mid_line.store(last != b'\n', Ordering::Relaxed);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `bytes` as printable text that keeps its newlines and tabs.
fn with_escapes(bytes: &[u8]) -> String {
    let is_kept = |byte: &u8| matches!(byte, b'\n' | b'\t');
    let piece = |piece: &[u8]| match piece.split_last() {
        Some((last, start)) if is_kept(last) => printable(start) + &char::from(*last).to_string(),
        _ => printable(piece),
    };
    bytes.split_inclusive(is_kept).map(piece).collect()
}

/// Lays out a dialogue as it arrives, with the speaker before each line.
#[derive(Default)]
pub struct LiveDialogue(DialogueLayout);

impl LiveDialogue {
    /// The text to print for the next thing that was said.
    pub fn render(&mut self, speaker: Speaker, bytes: &[u8]) -> String {
        let name = format!("{:>10}", speaker.name());
        let name = match speaker {
            Speaker::Solution => name.cyan(),
            Speaker::Interactor | Speaker::Manager => name.dimmed(),
        };
        let (label, mut text) = (format!("{name} {} ", "│".dimmed()), String::new());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            text += &self.0.before(speaker, line, &label);
            text += &with_escapes(line);
        }
        escape_ci_commands(&text)
    }
}

impl Console {
    /// Shows why `solution` was not built, and returns how the command ends. Stdout belongs to the
    /// program or to the bundle, so this goes to stderr.
    pub fn print_build_error(
        &self,
        solution: &str,
        error: BuildError,
    ) -> Result<Status, Diagnostic> {
        match error {
            BuildError::Compile(log) => {
                print_to_stderr(&self.for_stderr(|| counterexample::compile_error(solution, &log)));
                Ok(Status::Failed)
            }
            BuildError::JudgeFailure { error, log } => {
                let lines = printable_lines(log.unwrap_or_default().as_bytes());
                print_to_stderr(&self.for_stderr(|| quote(&lines, COMPILER_WIDTH)));
                Err(error)
            }
            BuildError::Interrupted => Err(Diagnostic::new("interrupted")),
        }
    }

    /// Says how a run ended. `problem` is the id of the problem whose settings applied, or empty.
    pub fn print_ending(&self, result: &ResultByHand, problem: &str, is_mid_line: bool) {
        if self.detail == Detail::Quiet && !result.verdict.is_some_and(Verdict::is_failure) {
            return;
        }
        let usage = result.usage;
        let mut facts = vec![match usage.cpu {
            Some(cpu) => cpu.to_string(),
            None => format!("wall {}", usage.wall),
        }];
        facts.extend(usage.memory.map(|memory| memory.to_string()));
        if !problem.is_empty() {
            facts.push(format!("problem {}", printable(problem)));
        }
        print_to_stderr(&self.for_stderr(|| {
            let ending = match result.verdict {
                None => "Finished".green().bold().to_string(),
                Some(Verdict::Skipped) => "Interrupted".bold().to_string(),
                Some(verdict) => {
                    let message = result.message.as_deref().unwrap_or(verdict.full_name());
                    format!("{} {}", layout::verdict(verdict), printable(message))
                }
            };
            // A terminal shows Ctrl-C as `^C`, with no newline.
            let is_interrupted = result.verdict == Some(Verdict::Skipped);
            let start = if is_mid_line || is_interrupted {
                "\n"
            } else {
                ""
            };
            let facts = format!("({})", facts.join(", ")).dimmed();
            let helper_stderr = quote(&printable_lines(&result.helper_stderr), self.width);
            let advice = result
                .cause
                .as_ref()
                .map(|cause| advice_field(&cause.advised_after(None), self.width));
            let advice = advice.unwrap_or_default();
            let line = result.source_line.as_ref();
            let line = String::from_iter(line.map(|line| source_line_field(line, self.width)));
            format!("{start}{ending} {facts}\n{line}{advice}{helper_stderr}")
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Speaker::{Interactor, Solution};

    #[test]
    fn each_line_of_a_dialogue_is_marked_once_however_it_is_split() {
        colored::control::set_override(false);
        let mut dialogue = LiveDialogue::default();
        let said: [(Speaker, &[u8]); 4] = [
            (Interactor, b"1\n2\t3\n"),
            (Solution, b"? "),
            (Solution, b"5"),
            (Interactor, b"\x1b[2J\n"),
        ];
        let shown = said.map(|(speaker, bytes)| dialogue.render(speaker, bytes));
        let expected =
            "interactor │ 1\ninteractor │ 2\t3\n  solution │ ? 5\ninteractor │ \\x1b[2J\n";
        assert_eq!(shown.concat(), expected);
    }
}
