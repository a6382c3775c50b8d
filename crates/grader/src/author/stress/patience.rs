//! How long to wait for the reference. A brute force may never finish on an input with large
//! values, and such inputs must not take up the search.

use std::time::{Duration, Instant};

/// The reference always gets this long, and this many times its fastest run on top.
const SHORT: Duration = Duration::from_millis(100);
const SLOWDOWN: u32 = 10;
/// The reference may take this long even if the time limit is shorter.
const MIN_LONGEST: Duration = Duration::from_secs(3);

pub(super) struct Patience {
    start: Instant,
    longest: Duration,
    fastest: Option<Duration>,
    /// The time that went on runs which were not short.
    lost: Duration,
}

impl Patience {
    pub fn new(wall_limit: Duration) -> Self {
        Self {
            start: Instant::now(),
            longest: wall_limit.max(MIN_LONGEST),
            fastest: None,
            lost: Duration::ZERO,
        }
    }

    fn short(&self) -> Duration {
        let short = self.fastest.map(|fastest| SHORT + fastest * SLOWDOWN);
        short.map_or(self.longest, |short| short.min(self.longest))
    }

    /// The longest wait, unless long runs have taken a third of the time so far.
    pub fn wait(&self) -> Duration {
        if self.lost * 3 <= self.start.elapsed() {
            return self.longest;
        }
        self.short()
    }

    pub fn record(&mut self, time: Duration, has_answered: bool) {
        self.lost += time.saturating_sub(self.short());
        if has_answered {
            self.fastest = Some(self.fastest.map_or(time, |fastest| fastest.min(time)));
        }
    }
}
