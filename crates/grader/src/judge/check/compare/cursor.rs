//! Reads a stream as tokens and the gaps between them, in constant memory.

use std::io::{self, ErrorKind, Read};

use crate::model::is_space;

const BUFFER_SIZE: usize = 64 << 10;

pub struct Cursor<R> {
    source: R,
    buffer: Box<[u8]>,
    /// The unread bytes are `buffer[start..end]`.
    start: usize,
    end: usize,
    /// The offset of `buffer[0]` in the stream.
    base: u64,
}

impl<R: Read> Cursor<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: vec![0; BUFFER_SIZE].into(),
            start: 0,
            end: 0,
            base: 0,
        }
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// Returns some unread bytes. The slice is empty only at the end of the stream.
    #[inline(always)]
    pub fn unread(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.base = self.offset();
        (self.start, self.end) = (0, 0);
        self.end = loop {
            match self.source.read(&mut self.buffer) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                read => break read?,
            }
        };
        Ok(())
    }

    #[inline(always)]
    pub fn advance(&mut self, bytes: usize) {
        self.start += bytes;
    }

    #[inline(always)]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.unread()?.first().copied())
    }

    /// Moves to the next token, and returns whether the gap held a newline.
    #[inline]
    pub fn skip_gap(&mut self) -> io::Result<bool> {
        let mut newline = false;
        while let Some(byte) = self.peek()?.filter(|&byte| is_space(byte)) {
            newline |= byte == b'\n';
            self.advance(1);
        }
        Ok(newline)
    }

    /// Takes the next byte of the gap, or with `lines_only` its next LF. With `folds_crlf`, CRLF counts as one
    /// LF. Returns the offset and the byte, which is `None` if the gap has ended at that offset.
    #[inline]
    pub fn next_in_gap(
        &mut self,
        lines_only: bool,
        folds_crlf: bool,
    ) -> io::Result<(u64, Option<u8>)> {
        loop {
            let offset = self.offset();
            let Some(byte) = self.peek()?.filter(|&byte| is_space(byte)) else {
                return Ok((offset, None));
            };
            self.advance(1);
            let folded = folds_crlf && byte == b'\r' && self.peek()? == Some(b'\n');
            if !folded && (byte == b'\n' || !lines_only) {
                return Ok((offset, Some(byte)));
            }
        }
    }

    /// Replaces `piece` with the next `max_bytes` bytes of the token, or with fewer if the token ends first.
    #[inline]
    pub fn next_in_token(&mut self, piece: &mut Vec<u8>, max_bytes: usize) -> io::Result<()> {
        piece.clear();
        loop {
            let unread = self.unread()?;
            let window = &unread[..unread.len().min(max_bytes - piece.len())];
            let gap = window.iter().position(|&byte| is_space(byte));
            let taken = gap.unwrap_or(window.len());
            piece.extend_from_slice(&window[..taken]);
            self.advance(taken);
            if gap.is_some() || taken == 0 {
                return Ok(());
            }
        }
    }
}
