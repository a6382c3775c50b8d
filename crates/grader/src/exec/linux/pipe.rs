//! The reading end of a solution's stdout or stderr.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::buffer::spare_capacity;
use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

/// A large pipe costs a solution that writes much the least CPU time.
const LARGE: usize = 1 << 20;

pub struct Pipe {
    /// `None` once every writer is gone.
    reader: Option<OwnedFd>,
    reads: u32,
    enlarged: bool,
}

impl Pipe {
    /// A pipe, and its writing end.
    pub fn new() -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let pipe = Self {
            reader: Some(reader),
            ..Self::closed()
        };
        Ok((pipe, writer))
    }

    pub fn closed() -> Self {
        Self {
            reader: None,
            reads: 0,
            enlarged: false,
        }
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.reader.as_ref().map(AsFd::as_fd)
    }

    /// Whether it holds enough for the reader to pause without holding up the writer.
    pub fn is_large(&self) -> bool {
        self.enlarged
    }

    /// What has arrived, up to the capacity of `buffer`. Never waits.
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
            // Users have a quota of pipe space, so only busy pipes get it.
            self.enlarged = fcntl_setpipe_size(reader, LARGE).is_ok();
        }
        Ok(buffer)
    }
}
