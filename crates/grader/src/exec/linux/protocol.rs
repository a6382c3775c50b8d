//! The messages between a worker and its supervisor. Each is a length followed by JSON, and may
//! have open files attached.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, SystemTime};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::exec::Purpose;
use crate::exec::invocation::Invocation;
use crate::exec::outcome::Measurement;
use crate::model::{Limits, Size};

/// The only argument of a supervisor.
pub const SUPERVISOR_FLAG: &str = "--internal-supervisor";

/// The first message. The reply lists the layers of the sandbox that are missing.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// The folder in which the solutions' folders are made.
    pub scratch: OsString,
    pub purpose: Purpose,
    pub sandbox: Option<SandboxSetup>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SandboxSetup {
    pub namespaces: bool,
    /// The real paths of the project and its data.
    pub hidden: Vec<OsString>,
    /// The user's home folder. It is hidden too, except for a runtime that is installed in it.
    pub home: Option<OsString>,
    /// Files and folders over which an empty file or folder is mounted.
    pub covered: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Has stdin, stdout and stderr attached. The supervisor answers with `Update`s.
    Run(Box<RunRequest>),
    /// As `Run`, with the request of the last run. Cases mostly differ only in their stdin.
    Again,
    /// Ends the run in progress, if there still is one. It has no reply.
    Stop,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RunRequest {
    pub invocation: Invocation,
    pub grants: RawGrants,
    pub limits: Limits,
    pub provided_size: Size,
    pub excuse_cpu_wait: bool,
    pub report_waits: bool,
}

/// `Grants` with each path as an `OsString`, because serde refuses a path that is not UTF-8.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RawGrants {
    pub read: Vec<OsString>,
    pub list: Vec<OsString>,
    pub write: Vec<OsString>,
}

#[derive(Serialize, Deserialize)]
pub enum Update {
    /// Between this moment and now, the program was seen to be blocked on its stdin or stdout.
    Waiting(SystemTime),
    Ended(Reply<Measurement>),
}

pub type Reply<T> = Result<T, String>;

const ATTACHMENT_SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub struct Connection(pub UnixStream);

impl Connection {
    pub fn send(&self, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
        let body = serde_json::to_vec(message)?;
        let frame = [&(body.len() as u32).to_ne_bytes()[..], &body].concat();
        let mut space = [MaybeUninit::uninit(); ATTACHMENT_SPACE];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(files));
        }
        let slices = [IoSlice::new(&frame)];
        let sent = retry_on_intr(|| sendmsg(&self.0, &slices, &mut attached, SendFlags::NOSIGNAL))?;
        (&self.0).write_all(&frame[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut length = [0; 4];
        let mut space = [MaybeUninit::uninit(); ATTACHMENT_SPACE];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let first = retry_on_intr(|| {
            let mut slices = [IoSliceMut::new(&mut length)];
            recvmsg(&self.0, &mut slices, &mut attached, RecvFlags::CMSG_CLOEXEC)
        })?;
        let mut files = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                files.extend(rights);
            }
        }
        (&self.0).read_exact(&mut length[first.bytes..])?;
        let mut body = vec![0; u32::from_ne_bytes(length) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, files))
    }
}

impl AsFd for Connection {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Waits up to `timeout`, and says which of `files` have data or are closed.
pub fn readable<const N: usize>(
    files: [Option<BorrowedFd>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let watched = files.iter().flatten();
    let mut polls = Vec::from_iter(watched.map(|file| PollFd::new(file, PollFlags::IN)));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    match rustix::event::poll(&mut polls, Some(&timeout)) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(cause) => return Err(cause.into()),
    }
    let mut ready = polls.iter().map(|poll| !poll.revents().is_empty());
    Ok(files.map(|file| file.is_some() && ready.next() == Some(true)))
}
