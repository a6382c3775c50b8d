//! One run of the reference, which shows how many tokens of a text it reads.

use std::io;
use std::time::{Duration, Instant};

use crate::author::toolset::Toolset;
use crate::build::Role;
use crate::exec::{Ending, packet_pipe};
use crate::judge::{HelperRun, Runners};
use crate::model::{Program, TaskType};

/// A text up to this size is fed byte by byte, which also suits a reader that has no buffer.
const MAX_FED_IN_BYTES: usize = 4096;
/// The smallest buffer that a standard library reads into.
const MAX_PACKET: usize = 1024;

pub struct Reading {
    /// How many tokens it started to read.
    pub tokens: usize,
    /// It is known to have read past the end of the last of them, and so not letter by letter.
    pub finished_token: bool,
    pub ending: Ending,
    pub took: Duration,
}

impl Reading {
    pub fn ended_well(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}

pub struct Reference<'a> {
    program: &'a Program,
    runners: Runners<'a>,
}

impl<'a> Reference<'a> {
    /// `None` unless the problem has a reference that was built, and that gets its input on stdin.
    pub fn of(toolset: &Toolset<'a>) -> Option<Self> {
        let problem = toolset.problem;
        if !matches!(&problem.judging.task, TaskType::Batch(files) if files.input.is_none()) {
            return None;
        }
        let source = &problem.jury.reference.as_ref()?.source;
        Some(Self {
            program: toolset.programs.get(Role::Solution, source).as_ref().ok()?,
            runners: Runners::new(toolset.session.launcher),
        })
    }

    /// Runs the reference on `text` and then `padding`, until `deadline`. A run that used up the padding
    /// shows nothing, since it might have read more.
    pub fn measure(&mut self, text: &str, padding: &str, deadline: Instant) -> Option<Reading> {
        let packet_size = if text.len() <= MAX_FED_IN_BYTES {
            1
        } else {
            MAX_PACKET
        };
        let fed = [text.as_bytes(), padding.as_bytes()].concat();
        let words = fed.chunk_by(|a, b| !a.is_ascii_whitespace() || b.is_ascii_whitespace());
        let packets = words.flat_map(|word| word.chunks(packet_size));
        let start = Instant::now();
        self.runners.deadline = Some(deadline);
        let run = |stdin| {
            let run = HelperRun {
                stdin: Some(stdin),
                ..HelperRun::default()
            };
            run.run(self.program, &mut io::sink(), &mut self.runners)
        };
        let (ended, taken) = packet_pipe::feed(packets, run).ok()?;
        if taken == fed.len() {
            return None;
        }
        let tokens = fed[..taken].split(u8::is_ascii_whitespace);
        Some(Reading {
            tokens: tokens.filter(|token| !token.is_empty()).count(),
            finished_token: packet_size == 1
                && fed[..taken].last().is_some_and(u8::is_ascii_whitespace),
            ending: ended.ok()?.outcome.ending,
            took: start.elapsed(),
        })
    }
}
