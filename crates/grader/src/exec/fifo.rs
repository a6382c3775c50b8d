//! A named pipe that a program may open at either end, without ever waiting for the other end.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// It takes Linux to open a pipe again without going by its name, which a program could change.
pub const IS_AVAILABLE: bool = cfg!(target_os = "linux");

pub struct Fifo {
    path: PathBuf,
    /// Always open, so that a writer neither waits nor dies of SIGPIPE.
    reader: File,
    /// While this is open, a reader gets no end of input.
    writer: Option<File>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

impl Fifo {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        let reader = system::create(&path)?;
        let writer = Some(system::reopen(&reader, Access::Write, false)?);
        Ok(Self {
            path,
            reader,
            writer,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An end that blocks as usual, to be a program's stdin or stdout.
    pub fn open(&self, access: Access) -> io::Result<File> {
        system::reopen(&self.reader, access, true)
    }

    /// Does not wait. `None` means that nothing has arrived, and 0 that every writer has closed it.
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<Option<usize>> {
        unless_blocked((&self.reader).read(buffer))
    }

    /// Writes as much as fits, and does not wait.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let writer = match &mut self.writer {
            Some(writer) => writer,
            closed => closed.insert(system::reopen(&self.reader, Access::Write, false)?),
        };
        Ok(unless_blocked(writer.write(bytes))?.unwrap_or(0))
    }

    pub fn is_held_open(&self) -> bool {
        self.writer.is_some()
    }

    /// Closes our writing end. A program that opens the pipe for reading after this waits until
    /// this is called again.
    pub fn release(&mut self) {
        if self.writer.take().is_none() {
            let _ = system::reopen(&self.reader, Access::Write, false);
        }
    }
}

/// Waits until one of the pipes allows its access. Returns whether each does.
pub fn wait<'a>(
    pipes: impl Iterator<Item = (&'a Fifo, Access)>,
    timeout: Duration,
) -> io::Result<Vec<bool>> {
    let ends = pipes.map(|(pipe, access)| match (access, &pipe.writer) {
        (Access::Write, Some(writer)) => (writer, access),
        _ => (&pipe.reader, access),
    });
    system::wait(ends, timeout)
}

fn unless_blocked(result: io::Result<usize>) -> io::Result<Option<usize>> {
    match result {
        Err(cause) if matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::os::fd::AsRawFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{CWD, Mode, OFlags, mkfifoat, open};

    use super::{Access, Duration, File, Path, io};

    pub fn create(path: &Path) -> io::Result<File> {
        mkfifoat(CWD, path, Mode::RUSR | Mode::WUSR)?;
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(open(path, flags, Mode::empty())?.into())
    }

    pub fn reopen(pipe: &File, access: Access, blocks: bool) -> io::Result<File> {
        let mut flags = match access {
            Access::Read => OFlags::RDONLY,
            Access::Write => OFlags::WRONLY,
        };
        flags.set(OFlags::NONBLOCK, !blocks);
        let path = format!("/proc/self/fd/{}", pipe.as_raw_fd());
        Ok(open(path, flags | OFlags::CLOEXEC, Mode::empty())?.into())
    }

    pub fn wait<'a>(
        ends: impl Iterator<Item = (&'a File, Access)>,
        timeout: Duration,
    ) -> io::Result<Vec<bool>> {
        let mut polls = Vec::from_iter(ends.map(|(end, access)| match access {
            Access::Read => PollFd::new(end, PollFlags::IN),
            Access::Write => PollFd::new(end, PollFlags::OUT),
        }));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut polls, Some(&timeout)))?;
        Ok(polls.iter().map(|end| !end.revents().is_empty()).collect())
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Access, Duration, File, Path, io};

    fn unavailable() -> io::Error {
        io::Error::other("a problem with a manager can be judged only on Linux")
    }

    pub fn create(_: &Path) -> io::Result<File> {
        Err(unavailable())
    }

    pub fn reopen(_: &File, _: Access, _: bool) -> io::Result<File> {
        Err(unavailable())
    }

    pub fn wait<'a>(
        _: impl Iterator<Item = (&'a File, Access)>,
        _: Duration,
    ) -> io::Result<Vec<bool>> {
        Err(unavailable())
    }
}
