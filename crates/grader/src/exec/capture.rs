//! Takes in a program's stdout and stderr, using a bounded amount of memory.

use std::io::{self, Write};

use super::outcome::{Ending, Measurement, Outcome, StopReason};
use crate::model::Size;

/// How much is kept of each end of stderr. Runtimes report a crash at either end. This is enough
/// for testlib's longest final message, which starts with the verdict.
const STDERR_KEPT: usize = 32 << 10;

/// Keeps the start of a stream, and drops the rest.
pub struct PrefixBuffer {
    bytes: Vec<u8>,
    max: usize,
}

impl PrefixBuffer {
    pub fn new(max: usize) -> Self {
        Self {
            bytes: Vec::new(),
            max,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn push(&mut self, bytes: &[u8]) {
        let fits = bytes.len().min(self.max - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..fits]);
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

/// Passes a program's stdout on, up to the output limit, and keeps both ends of its stderr.
pub(super) struct Capture<'a> {
    /// `None` if stdout goes straight into a pipe.
    sink: Option<&'a mut dyn Write>,
    /// How many more bytes of stdout are allowed.
    room: u64,
    pub overflowed: bool,
    pub stderr_copy: Option<&'a mut dyn Write>,
    stderr_start: PrefixBuffer,
    stderr_end: Vec<u8>,
    stderr_length: u64,
}

impl<'a> Capture<'a> {
    pub fn new(sink: Option<&'a mut dyn Write>, limit: Size) -> Self {
        Self {
            sink,
            room: limit.0,
            overflowed: false,
            stderr_copy: None,
            stderr_start: PrefixBuffer::new(STDERR_KEPT),
            stderr_end: Vec::new(),
            stderr_length: 0,
        }
    }

    pub fn push_stdout(&mut self, bytes: &[u8]) -> io::Result<()> {
        let fits = bytes.len().min(self.room.try_into().unwrap_or(usize::MAX));
        self.room -= fits as u64;
        self.overflowed |= fits < bytes.len();
        let sink = self.sink.as_mut();
        sink.map_or(Ok(()), |sink| sink.write_all(&bytes[..fits]))
    }

    pub fn push_stderr(&mut self, bytes: &[u8]) {
        if let Some(copy) = &mut self.stderr_copy {
            let _ = copy.write_all(bytes);
        }
        self.stderr_length += bytes.len() as u64;
        self.stderr_start.push(bytes);
        let bytes = &bytes[bytes.len().saturating_sub(STDERR_KEPT)..];
        let excess = (self.stderr_end.len() + bytes.len()).saturating_sub(STDERR_KEPT);
        self.stderr_end.drain(..excess);
        self.stderr_end.extend_from_slice(bytes);
    }

    /// A program that went over the output limit counts as stopped, even if it then ended by itself.
    pub fn into_outcome(self, mut measured: Measurement) -> Outcome {
        if self.overflowed {
            measured.ending = Ending::Stopped(StopReason::Output);
        }
        Outcome {
            ending: measured.ending,
            usage: measured.usage,
            waited: measured.waited,
            stderr_start: self.stderr_start.bytes,
            stderr: self.stderr_end,
            stderr_length: self.stderr_length,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exited(capture: Capture) -> Outcome {
        capture.into_outcome(Measurement {
            ending: Ending::Exited(0),
            usage: Default::default(),
            waited: None,
        })
    }

    #[test]
    fn stdout_may_reach_the_limit_but_not_pass_it() {
        let stopped = Ending::Stopped(StopReason::Output);
        for (limit, kept, ending) in [(6, "abcdef", Ending::Exited(0)), (5, "abcde", stopped)] {
            let mut sink = Vec::new();
            let mut capture = Capture::new(Some(&mut sink), Size(limit));
            capture.push_stdout(b"abc").unwrap();
            capture.push_stdout(b"def").unwrap();
            assert_eq!(exited(capture).ending, ending);
            assert_eq!(sink, kept.as_bytes());
        }
    }

    #[test]
    fn both_ends_of_a_long_stderr_are_kept() {
        let text = Vec::from_iter((0..100_000).map(|at| (at % 251) as u8));
        for chunk_size in [1000, 40_000, 100_000] {
            let mut capture = Capture::new(None, Size(0));
            for chunk in text.chunks(chunk_size) {
                capture.push_stderr(chunk);
            }
            let outcome = exited(capture);
            assert_eq!(outcome.stderr_start, text[..STDERR_KEPT]);
            assert_eq!(outcome.stderr, text[text.len() - STDERR_KEPT..]);
            assert_eq!(outcome.stderr_length, 100_000);
        }
    }
}
