//! Whether a pipe can be read or written without waiting.

pub use system::{can_read, can_write, is_closed, wait_to_read};

#[cfg(unix)]
mod system {
    use std::fs::File;
    use std::io::{PipeReader, PipeWriter};
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::retry_on_intr;

    fn is_ready(pipe: impl AsFd, flags: PollFlags, timeout: Option<&Timespec>) -> bool {
        retry_on_intr(|| poll(&mut [PollFd::new(&pipe, flags)], timeout)) != Ok(0)
    }

    pub fn wait_to_read(pipe: &PipeReader) {
        is_ready(pipe, PollFlags::IN, None);
    }

    pub fn can_read(pipe: &PipeReader) -> bool {
        is_ready(pipe, PollFlags::IN, Some(&Timespec::default()))
    }

    pub fn can_write(pipe: &PipeWriter) -> bool {
        is_ready(pipe, PollFlags::OUT, Some(&Timespec::default()))
    }

    /// Whether every writer has closed the pipe. It may still hold data.
    pub fn is_closed(pipe: &File) -> bool {
        is_ready(pipe, PollFlags::HUP, Some(&Timespec::default()))
    }
}

/// Other systems cannot tell, so no pipe counts as ready.
#[cfg(not(unix))]
mod system {
    use std::fs::File;
    use std::io::{PipeReader, PipeWriter};

    pub fn wait_to_read(_: &PipeReader) {}

    pub fn can_read(_: &PipeReader) -> bool {
        false
    }

    pub fn can_write(_: &PipeWriter) -> bool {
        false
    }

    pub fn is_closed(_: &File) -> bool {
        false
    }
}
