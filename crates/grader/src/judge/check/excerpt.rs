//! Finds the line and token of an offset, and cuts out the text around it.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use crate::model::{Excerpt, ExcerptLine, is_space};

/// Bytes kept on either side of the focus, and of the start of other lines.
const REACH: u64 = 400;
const LINES_AFTER: usize = 5;

/// Where an offset lies. Lines and tokens count from 1.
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
        self.scan(0, offset, |at, piece| {
            position.line += memchr::memchr_iter(b'\n', piece).count() as u64;
            let last_two: Vec<usize> = memchr::memrchr_iter(b'\n', piece).take(2).collect();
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
        self.scan(position.line_start, position.offset, |_, piece| {
            for &byte in piece {
                number += u64::from(in_gap & !is_space(byte));
                in_gap = is_space(byte);
            }
        })?;
        Ok(number)
    }

    pub fn bytes(&mut self, offset: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.scan(offset, offset + most, |_, piece| {
            bytes.extend_from_slice(piece)
        })?;
        Ok(bytes)
    }

    /// The lines around the byte that lies `ahead` of `position`, on the same line.
    pub fn excerpt(&mut self, position: Position, ahead: u64) -> io::Result<Excerpt> {
        let mut before = None;
        if let Some(start) = position.previous_line_start {
            self.0.seek(SeekFrom::Start(start))?;
            before = self.line(REACH)?;
        }
        let focus = position.offset + ahead;
        let start = focus.saturating_sub(REACH).max(position.line_start);
        self.0.seek(SeekFrom::Start(start))?;
        let mut lines = Vec::new();
        if let Some(first) = self.line(focus - start + REACH)? {
            lines.push(ExcerptLine {
                cut_left: start > position.line_start,
                ..first
            });
            while lines.len() <= LINES_AFTER
                && let Some(next) = self.line(REACH)?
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

    /// Reads on to the end of the line, and keeps the first `most` bytes.
    fn line(&mut self, most: u64) -> io::Result<Option<ExcerptLine>> {
        let mut clip = ExcerptLine::default();
        self.0
            .by_ref()
            .take(most)
            .read_until(b'\n', &mut clip.bytes)?;
        clip.cut_right = !clip.bytes.ends_with(b"\n") && self.0.skip_until(b'\n')? > 0;
        Ok((!clip.bytes.is_empty()).then_some(clip))
    }

    /// Shows `visit` the bytes from `start` to `end`, piece by piece, each with its offset.
    fn scan(&mut self, start: u64, end: u64, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
        let mut at = self.0.seek(SeekFrom::Start(start))?;
        let mut range = self.0.by_ref().take(end - start);
        while let piece @ [_, ..] = range.fill_buf()? {
            visit(at, piece);
            let length = piece.len();
            at += length as u64;
            range.consume(length);
        }
        Ok(())
    }
}
