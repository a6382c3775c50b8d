//! How the portable runner runs a program on Windows. It measures only the wall-clock time.

use std::io;
use std::process::{Child, Stdio};
use std::time::Instant;

use super::outcome::Measurement;
use super::portable::Launch;
use super::{StopReason, trusted};
use crate::model::{Time, Usage};

pub struct Running {
    pub child: Child,
    launch: Launch,
    start: Instant,
}

impl Running {
    /// Our copies of the program's pipes are closed on return.
    pub fn start(launch: Launch, streams: [Stdio; 3]) -> io::Result<Self> {
        let (invocation, start) = (&launch.invocation, Instant::now());
        let child = invocation.command(streams).spawn();
        let child = child.map_err(|cause| invocation.start_error(&cause))?;
        Ok(Self {
            child,
            launch,
            start,
        })
    }

    /// Waits until the program has ended. It is stopped once `is_cancelled` returns true.
    pub fn finish(mut self, is_cancelled: impl Fn() -> bool) -> io::Result<Measurement> {
        let stop = || is_cancelled().then_some(StopReason::Cancelled);
        let ending = trusted::wait(&mut self.child, self.launch.limits.wall.0, stop)?;
        let usage = Usage {
            wall: Time(self.start.elapsed()),
            ..Usage::default()
        };
        Ok(Measurement {
            ending,
            usage,
            waited: None,
        })
    }
}
