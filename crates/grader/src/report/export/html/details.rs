//! The messages, diffs and logs that a page shows in its dialog. Equal ones are stored once, and
//! their total size is limited.

use std::collections::HashMap;
use std::ptr;

use serde::Serialize;

use super::students::without_folders;
use crate::model::text::{clipped, printable};
use crate::model::{CaseResult, DialogueLine, Failure, Solution, Suite};
use crate::report::diff::{self, Aligned, NumberedLine};
use crate::report::layout::printable_lines;

const MAX_LOG_BYTES: usize = 3000;
const DIFF_COLUMNS: usize = 90;

/// Cases and logs each have their own room in a page, so that neither crowds out the other.
#[derive(Clone, Copy)]
enum Budget {
    Cases,
    Logs,
}

#[derive(Default)]
pub struct DetailStore {
    pub all: Vec<Detail>,
    /// The index in `all` of each detail, by the hash of its JSON.
    by_hash: HashMap<blake3::Hash, usize>,
    /// The index in `all` of each case's detail, by the address of the case's result.
    by_case: HashMap<usize, usize>,
    case_bytes: usize,
    log_bytes: usize,
}

#[derive(Default, Serialize)]
pub struct Detail {
    message: Option<String>,
    /// Each row has a line of the answer and a line of the output.
    diff: Vec<[Option<DiffLine>; 2]>,
    blocks: Vec<Block>,
}

/// A heading, its text, and whether the text is read from its end.
type Block = (String, String, bool);

/// A line's number, and its spans of text, each with whether it is marked as different.
type DiffLine = (u64, Vec<(String, bool)>);

impl DetailStore {
    pub fn index_of(&self, case: &CaseResult) -> Option<usize> {
        self.by_case.get(&ptr::from_ref(case).addr()).copied()
    }

    /// `submission` is the solution, if it is a student's.
    pub fn add_case(
        &mut self,
        case: &CaseResult,
        suite: &Suite,
        submission: Option<&Solution>,
        is_for_owner: bool,
    ) {
        let message = if is_for_owner {
            case.advised_message()
        } else {
            case.message.clone()
        };
        let message = case.near_limit.clone().or(message);
        let shown = |text: String| match submission {
            Some(solution) => without_folders(&text, solution),
            None => text,
        };
        let mut detail = Detail {
            message: message.map(|message| clipped(&printable(shown(message)), 500)),
            ..Detail::default()
        };
        if let Some(failure) = &case.failure {
            if let Some(difference) = &failure.diff {
                detail.diff = diff_rows(&diff::align(difference, suite.comparison_for(case.case)));
            }
            let blocks = blocks(failure, is_for_owner).into_iter();
            let blocks =
                blocks.map(|(heading, text, is_end)| (shown(heading), shown(text), is_end));
            detail.blocks = blocks.collect();
        }
        if let Some(index) = self.add(detail, Budget::Cases) {
            self.by_case.insert(ptr::from_ref(case).addr(), index);
        }
    }

    pub fn add_log(&mut self, log: &str) -> Option<usize> {
        let log = clipped(&printable_text(log.as_bytes()), MAX_LOG_BYTES);
        if log.is_empty() {
            return None;
        }
        let mut detail = Detail::default();
        detail.blocks.push((String::new(), log, false));
        self.add(detail, Budget::Logs)
    }

    /// Returns the detail's index, or `None` if the page has no room left for it.
    fn add(&mut self, detail: Detail, budget: Budget) -> Option<usize> {
        let (used, max) = match budget {
            Budget::Cases => (&mut self.case_bytes, 4 << 20),
            Budget::Logs => (&mut self.log_bytes, 1 << 20),
        };
        let json = serde_json::to_vec(&detail).ok()?;
        let hash = blake3::hash(&json);
        // In the page, each of these three characters becomes an escape of six bytes.
        let size = json.len() + 5 * memchr::memchr3_iter(b'<', b'>', b'&', &json).count();
        if !self.by_hash.contains_key(&hash) && *used + size <= max {
            *used += size;
            self.by_hash.insert(hash, self.all.len());
            self.all.push(detail);
        }
        self.by_hash.get(&hash).copied()
    }
}

pub fn printable_text(bytes: &[u8]) -> String {
    printable_lines(bytes).join("\n")
}

fn diff_rows(aligned: &Aligned) -> Vec<[Option<DiffLine>; 2]> {
    let (expected, got) = (&aligned.expected, &aligned.got);
    let cell = |(number, line): &NumberedLine| (*number, line.spans(DIFF_COLUMNS));
    let mut rows = Vec::new();
    if let Some(line) = &aligned.before {
        rows.push([Some(cell(line)), Some(cell(line))]);
    }
    for index in 0..expected.len().max(got.len()) {
        rows.push([expected.get(index).map(cell), got.get(index).map(cell)]);
    }
    // The line after the difference is the same on both sides, but its number may not be.
    if let Some((in_output, line)) = &aligned.after {
        let in_answer = match expected.last() {
            Some((last, _)) => last + 1,
            None => in_output - got.len() as u64,
        };
        rows.push([in_answer, *in_output].map(|number| Some((number, line.spans(DIFF_COLUMNS)))));
    }
    rows
}

fn blocks(failure: &Failure, with_helper_stderr: bool) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut push = |heading: &str, text, is_end| blocks.push((printable(heading), text, is_end));
    if let Some(test) = &failure.test {
        let text = if test.input.is_whole {
            printable_text(&test.input.start)
        } else {
            format!("({})", test.input.size)
        };
        push(&format!("In {}", test.place()), text, false);
    }
    if let Some(line) = &failure.source_line {
        let heading = format!("At {}:{}", line.file, line.number);
        push(&heading, printable_text(&line.text), false);
    }
    if let Some(lines) = &failure.dialogue {
        let row = |line: &DialogueLine| {
            let speaker = line.speaker.name();
            format!("{speaker:>10} │ {}\n", printable_text(&line.text))
        };
        push(
            "The end of the dialogue",
            lines.iter().map(row).collect(),
            true,
        );
    }
    push("The end of stderr", printable_text(&failure.stderr), true);
    if with_helper_stderr {
        push(
            "The judge's stderr",
            printable_text(&failure.helper_stderr),
            true,
        );
    }
    blocks.retain(|(_, text, _)| !text.is_empty());
    blocks
}
