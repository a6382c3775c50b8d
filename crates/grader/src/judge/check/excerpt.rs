//! Finds the line and token of an offset, and cuts out the text around it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crate::model::{Excerpt, ExcerptLine, is_space};

/// How many bytes are kept on either side of the difference, and at the start of the other lines.
const CONTEXT_BYTES: u64 = 400;
const LINES_AFTER: usize = 5;

/// Where an offset lies. Lines count from 1.
#[derive(Clone, Copy)]
pub struct Position {
    pub offset: u64,
    pub line: u64,
    pub line_start: u64,
    previous_line_start: Option<u64>,
}

pub struct Text<R>(BufReader<R>);

impl<R: Read + Seek> Text<R> {
    pub fn new(source: R) -> Self {
        Self(BufReader::with_capacity(64 << 10, source))
    }

    pub fn position(&mut self, offset: u64) -> io::Result<Position> {
        let mut position = Position {
            offset,
            line: 1,
            line_start: 0,
            previous_line_start: None,
        };
        self.scan(0, offset, |at, chunk| {
            position.line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let last_two: Vec<usize> = memchr::memrchr_iter(b'\n', chunk).take(2).collect();
            for newline in last_two.into_iter().rev() {
                position.previous_line_start = Some(position.line_start);
                position.line_start = at + newline as u64 + 1;
            }
        })?;
        Ok(position)
    }

    /// The number, within its line, of the token that starts at `position`.
    pub fn token_number(&mut self, position: Position) -> io::Result<u64> {
        let (mut number, mut in_gap) = (1, true);
        self.scan(position.line_start, position.offset, |_, chunk| {
            for &byte in chunk {
                number += u64::from(in_gap & !is_space(byte));
                in_gap = is_space(byte);
            }
        })?;
        Ok(number)
    }

    pub fn bytes(&mut self, offset: u64, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.seek(SeekFrom::Start(offset))?;
        self.0.by_ref().take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The lines around the byte that is `ahead` bytes after `position`. That byte must be on the same line.
    pub fn excerpt(&mut self, position: Position, ahead: u64) -> io::Result<Excerpt> {
        let mut before = None;
        if let Some(start) = position.previous_line_start {
            self.0.seek(SeekFrom::Start(start))?;
            before = self.line(CONTEXT_BYTES)?;
        }
        let focus = position.offset + ahead;
        let start = focus.saturating_sub(CONTEXT_BYTES).max(position.line_start);
        self.0.seek(SeekFrom::Start(start))?;
        let mut lines = Vec::new();
        if let Some(first) = self.line(focus - start + CONTEXT_BYTES)? {
            lines.push(ExcerptLine {
                cut_left: start > position.line_start,
                ..first
            });
            while lines.len() <= LINES_AFTER
                && let Some(next) = self.line(CONTEXT_BYTES)?
            {
                lines.push(next);
            }
        }
        Ok(Excerpt {
            line: position.line,
            before,
            lines,
            focus: (focus - start) as usize,
        })
    }

    /// Reads on to the end of the line, and keeps the first `max_bytes` bytes.
    fn line(&mut self, max_bytes: u64) -> io::Result<Option<ExcerptLine>> {
        let mut line = ExcerptLine::default();
        let mut start = self.0.by_ref().take(max_bytes);
        start.read_until(b'\n', &mut line.bytes)?;
        line.cut_right = !line.bytes.ends_with(b"\n") && self.0.skip_until(b'\n')? > 0;
        Ok((!line.bytes.is_empty()).then_some(line))
    }

    /// Calls `visit` with each chunk of the bytes from `start` to `end`, and with the offset of the chunk.
    fn scan(&mut self, start: u64, end: u64, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
        let mut at = self.0.seek(SeekFrom::Start(start))?;
        let mut range = self.0.by_ref().take(end - start);
        while let chunk @ [_, ..] = range.fill_buf()? {
            visit(at, chunk);
            let length = chunk.len();
            at += length as u64;
            range.consume(length);
        }
        Ok(())
    }
}
