//! Takes a program's streams in bounded memory.

use std::io::{self, Write};

use crate::model::Size;

/// Keeps the start of a stream, and drops the rest.
pub struct PrefixBuffer {
    bytes: Vec<u8>,
    most: usize,
}

impl PrefixBuffer {
    pub fn new(most: usize) -> Self {
        Self {
            bytes: Vec::new(),
            most,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn push(&mut self, bytes: &[u8]) {
        self.bytes
            .extend_from_slice(&bytes[..bytes.len().min(self.most - self.bytes.len())]);
    }
}

impl Write for PrefixBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps both ends of a stream: runtimes name a crash at either.
pub(super) struct Ends {
    pub start: PrefixBuffer,
    pub end: Vec<u8>,
    pub length: u64,
}

impl Ends {
    /// Enough for the longest closing message of testlib, which starts with the verdict.
    const KEPT: usize = 32 << 10;

    pub fn new() -> Self {
        Self {
            start: PrefixBuffer::new(Self::KEPT),
            end: Vec::new(),
            length: 0,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.length += bytes.len() as u64;
        self.start.push(bytes);
        let bytes = &bytes[bytes.len().saturating_sub(Self::KEPT)..];
        self.end
            .drain(..(self.end.len() + bytes.len()).saturating_sub(Self::KEPT));
        self.end.extend_from_slice(bytes);
    }
}

/// Passes a stream on, up to a limit.
pub(super) struct Capped<'a> {
    sink: &'a mut dyn Write,
    room: u64,
    pub overflowed: bool,
}

impl<'a> Capped<'a> {
    pub fn new(sink: &'a mut dyn Write, limit: Size) -> Self {
        Self {
            sink,
            room: limit.0,
            overflowed: false,
        }
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        let fits = bytes.len().min(self.room.try_into().unwrap_or(usize::MAX));
        self.room -= fits as u64;
        self.overflowed |= fits < bytes.len();
        self.sink.write_all(&bytes[..fits])
    }
}
