//! The grader's own standard streams, and pipes, as plain files with no buffer.

use std::fs::File;
use std::io;
#[cfg(unix)]
use std::os::fd::{AsFd as Stream, OwnedFd as OwnedStream};
#[cfg(windows)]
use std::os::windows::io::{AsHandle as Stream, OwnedHandle as OwnedStream};

pub struct OwnStreams {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
}

impl OwnStreams {
    pub fn open() -> io::Result<Self> {
        Ok(Self {
            stdin: duplicate(io::stdin())?,
            stdout: duplicate(io::stdout())?,
            stderr: duplicate(io::stderr())?,
        })
    }

    /// Whether stdout and stderr are one terminal, pipe or file.
    #[cfg(unix)]
    pub fn has_one_output(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        let identity = |file: &File| file.metadata().ok().map(|file| (file.dev(), file.ino()));
        identity(&self.stdout) == identity(&self.stderr)
    }

    #[cfg(windows)]
    pub fn has_one_output(&self) -> bool {
        use std::io::IsTerminal;
        self.stdout.is_terminal() && self.stderr.is_terminal()
    }
}

fn duplicate(stream: impl Stream) -> io::Result<File> {
    #[cfg(unix)]
    let borrowed = stream.as_fd();
    #[cfg(windows)]
    let borrowed = stream.as_handle();
    Ok(borrowed.try_clone_to_owned()?.into())
}

/// The user's terminal, whatever stdin is.
pub fn keyboard() -> io::Result<File> {
    let path = if cfg!(windows) { "CONIN$" } else { "/dev/tty" };
    File::options().read(true).write(true).open(path)
}

/// The reading end and the writing end of a new pipe.
pub(super) fn pipe() -> io::Result<(File, File)> {
    let (from, to) = io::pipe()?;
    Ok((OwnedStream::from(from).into(), OwnedStream::from(to).into()))
}
