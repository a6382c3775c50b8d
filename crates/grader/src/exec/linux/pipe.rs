//! The reading end of a solution's stdout or stderr.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::buffer::spare_capacity;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

/// With a large pipe, a solution that writes a lot spends less CPU time on writing.
const LARGE_CAPACITY: usize = 1 << 20;

pub struct Pipe {
    /// `None` once every writer is gone.
    reader: Option<OwnedFd>,
    reads: u32,
    /// The pipe holds enough for the reader to pause without blocking the writer.
    pub is_large: bool,
}

impl Pipe {
    /// A pipe, and its writing end.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let mut pipe = Self::closed();
        pipe.reader = Some(reader);
        Ok((pipe, writer))
    }

    pub fn closed() -> Self {
        Self {
            reader: None,
            reads: 0,
            is_large: false,
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.reader.as_ref().map(AsFd::as_fd)
    }

    /// Reads what has arrived, up to the capacity of `buffer`. It never waits.
    pub fn read<'a>(&mut self, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
        let Some(reader) = &self.reader else {
            return Ok(&[]);
        };
        buffer.clear();
        let length = match rustix::io::read(reader, spare_capacity(buffer)) {
            Ok(length) => length,
            Err(Errno::AGAIN) => return Ok(&[]),
            Err(cause) => return Err(cause.into()),
        };
        self.reads = self.reads.saturating_add(1);
        if length == 0 {
            self.reader = None;
        } else if self.reads == 2 {
            // Each user has a quota of pipe space, so only busy pipes are enlarged.
            self.is_large = fcntl_setpipe_size(reader, LARGE_CAPACITY).is_ok();
        }
        Ok(buffer)
    }
}
