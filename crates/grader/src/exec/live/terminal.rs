//! The terminals that a program gets: the user's to read, and one of its own to write to.

pub use system::{lend, open, path};

#[cfg(unix)]
mod system {
    use std::ffi::OsString;
    use std::fs::File;
    use std::io;
    use std::os::unix::ffi::OsStringExt;
    use std::path::PathBuf;

    use rustix::fs::{self, Mode, OFlags};
    use rustix::io::{FdFlags, fcntl_setfd};
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{self, OptionalActions, OutputModes};

    use crate::exec::interrupt;

    const FLAGS: OFlags = OFlags::NOCTTY.union(OFlags::CLOEXEC);

    /// The device's path, if `file` is a terminal.
    pub fn path(file: &File) -> Option<PathBuf> {
        let name = termios::ttyname(file, Vec::new()).ok()?;
        Some(OsString::from_vec(name.into_bytes()).into())
    }

    /// Opens the user's terminal again, for a program that may only read it.
    ///
    /// The program has a session of its own, so it cannot put input into the terminal. But job
    /// control does not stop it either, so it must not run while the shell reads the terminal.
    pub fn lend(terminal: &File) -> io::Result<File> {
        // In the background, this call suspends the grader until it is in the foreground.
        termios::tcdrain(terminal)?;
        interrupt::end_on_ctrl_z()?;
        let reopen = |path: PathBuf| fs::open(path, FLAGS | OFlags::RDONLY, Mode::empty());
        // After `su`, the device belongs to another user, and only its second name can be opened.
        let by_path = path(terminal).and_then(|path| reopen(path).ok());
        Ok(by_path
            .map_or_else(|| reopen("/dev/tty".into()), Ok)?
            .into())
    }

    /// The reading end and the writing end of a new pseudo-terminal, which changes no byte.
    pub fn open() -> io::Result<(File, File)> {
        let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&reader, FdFlags::CLOEXEC)?;
        pty::grantpt(&reader)?;
        pty::unlockpt(&reader)?;
        let name = pty::ptsname(&reader, Vec::new())?;
        let writer = fs::open(name, FLAGS | OFlags::WRONLY, Mode::empty())?;
        let mut settings = termios::tcgetattr(&writer)?;
        settings.output_modes.remove(OutputModes::OPOST);
        termios::tcsetattr(&writer, OptionalActions::Now, &settings)?;
        Ok((reader.into(), writer.into()))
    }
}

/// Other systems have neither job control nor pseudo-terminals of this kind.
#[cfg(not(unix))]
mod system {
    use std::fs::File;
    use std::io;
    use std::path::PathBuf;

    pub fn path(_: &File) -> Option<PathBuf> {
        None
    }

    pub fn lend(terminal: &File) -> io::Result<File> {
        terminal.try_clone()
    }

    pub fn open() -> io::Result<(File, File)> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
