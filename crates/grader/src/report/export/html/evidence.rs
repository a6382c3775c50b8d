//! The explanations of a page, each kept once and all within a fixed size.

use std::collections::HashMap;
use std::ptr;

use serde::Serialize;

use crate::model::text::{clipped, printable};
use crate::model::{CaseResult, DialogueLine, Failure, Speaker, Suite};
use crate::report::diff::{self, Aligned, Line};
use crate::report::explanation::lines;

const ROOM_FOR_CASES: usize = 4 << 20;
const ROOM_FOR_LOGS: usize = 1 << 20;
const MAX_LOG: usize = 3000;
const DIFF_COLUMNS: usize = 90;

#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Details {
    all: Vec<Detail>,
    /// By the hash of each.
    #[serde(skip)]
    positions: HashMap<blake3::Hash, usize>,
    /// By the address of a result.
    #[serde(skip)]
    of_cases: HashMap<usize, usize>,
    /// By cases, and by logs.
    #[serde(skip)]
    used: [usize; 2],
}

#[derive(Default, Serialize)]
struct Detail {
    message: Option<String>,
    /// Rows of the answer's side and the output's.
    diff: Vec<[Option<Side>; 2]>,
    /// Each with its heading.
    blocks: Vec<(String, String)>,
}

/// A line's number, and its runs of text, marked or not.
type Side = (u64, Vec<(String, bool)>);

impl Details {
    pub fn of(&self, case: &CaseResult) -> Option<usize> {
        self.of_cases.get(&ptr::from_ref(case).addr()).copied()
    }

    pub fn add_case(&mut self, case: &CaseResult, suite: &Suite, with_judge: bool) {
        let message = case.near_limit.as_ref().or(case.message.as_ref());
        let mut detail = Detail {
            message: message.map(|words| clipped(&printable(words), 500)),
            ..Detail::default()
        };
        if let Some(failure) = &case.failure {
            let aligned = failure
                .diff
                .as_ref()
                .map(|found| diff::align(found, suite.comparison_for(case.case)));
            detail.diff = aligned.map(rows).unwrap_or_default();
            detail.blocks = blocks(failure, with_judge);
        }
        let position = self.add(detail, 0, ROOM_FOR_CASES);
        self.of_cases
            .extend(position.map(|position| (ptr::from_ref(case).addr(), position)));
    }

    pub fn add_log(&mut self, log: &str) -> Option<usize> {
        let log = Some(clipped(&block(log.as_bytes()), MAX_LOG)).filter(|log| !log.is_empty())?;
        self.add(
            Detail {
                blocks: vec![(String::new(), log)],
                ..Detail::default()
            },
            1,
            ROOM_FOR_LOGS,
        )
    }

    fn add(&mut self, detail: Detail, account: usize, room: usize) -> Option<usize> {
        let json = serde_json::to_vec(&detail).ok()?;
        let key = blake3::hash(&json);
        // In the page, each of these three takes six bytes.
        let size = json.len() + 5 * memchr::memchr3_iter(b'<', b'>', b'&', &json).count();
        if !self.positions.contains_key(&key) && self.used[account] + size <= room {
            self.used[account] += size;
            self.positions.insert(key, self.all.len());
            self.all.push(detail);
        }
        self.positions.get(&key).copied()
    }
}

pub fn block(bytes: &[u8]) -> String {
    lines(bytes).join("\n")
}

fn rows(
    Aligned {
        before,
        expected,
        got,
        after,
    }: Aligned,
) -> Vec<[Option<Side>; 2]> {
    let side = |(number, line): &(u64, Line)| (*number, line.runs(DIFF_COLUMNS));
    let both = |line: &(u64, Line)| [Some(side(line)), Some(side(line))];
    let changed = (0..expected.len().max(got.len()))
        .map(|at| [expected.get(at).map(side), got.get(at).map(side)]);
    let mut rows: Vec<_> = before.iter().map(both).chain(changed).collect();
    // A line that agrees has a number of its own on each side.
    rows.extend(after.map(|(number, line)| {
        let in_answer = expected
            .last()
            .map_or(number - got.len() as u64, |(last, _)| last + 1);
        [in_answer, number].map(|number| Some((number, line.runs(DIFF_COLUMNS))))
    }));
    rows
}

fn blocks(failure: &Failure, with_judge: bool) -> Vec<(String, String)> {
    let said = |remark: &DialogueLine| {
        let who = if remark.speaker == Speaker::Solution {
            "solution"
        } else {
            "interactor"
        };
        format!("{who:>10} │ {}\n", block(&remark.text))
    };
    let mut blocks = Vec::new();
    blocks.extend(failure.source_line.iter().map(|line| {
        (
            printable(format!("At {}:{}", line.file, line.number)),
            block(&line.text),
        )
    }));
    blocks.extend(failure.dialogue.iter().map(|remarks| {
        (
            "The end of the dialogue".to_owned(),
            remarks.iter().map(said).collect(),
        )
    }));
    blocks.push(("The end of stderr".to_owned(), block(&failure.stderr)));
    blocks.extend(with_judge.then(|| {
        (
            "The judge's stderr".to_owned(),
            block(&failure.helper_stderr),
        )
    }));
    blocks.retain(|(_, text)| !text.is_empty());
    blocks
}
