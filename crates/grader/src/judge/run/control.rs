//! How one thread stops a program that another thread runs, and learns that the program is waiting.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, SystemTime};

use crate::support::parallel::lock;

/// If a program was last seen waiting longer ago than this, it may have woken since.
const MAX_SIGHTING_AGE: Duration = Duration::from_millis(100);

/// What a monitor shares with the thread that runs a program.
#[derive(Default)]
pub struct Control {
    stop: AtomicBool,
    seen_waiting: Mutex<Option<SystemTime>>,
}

impl Control {
    pub fn stop(&self) {
        self.stop.store(true, SeqCst);
    }

    pub fn must_stop(&self) -> bool {
        self.stop.load(SeqCst)
    }

    pub fn note_waiting(&self, moment: SystemTime) {
        *lock(&self.seen_waiting) = Some(moment);
    }

    pub fn is_waiting_since(&self, traffic: SystemTime) -> bool {
        let is_recent = |seen: SystemTime| seen.elapsed().is_ok_and(|age| age < MAX_SIGHTING_AGE);
        lock(&self.seen_waiting).is_some_and(|seen| seen > traffic && is_recent(seen))
    }
}
