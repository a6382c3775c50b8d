//! Whether it is affordable to validate every input. A slow validator must not take up the search.

use std::time::Duration;

/// Inputs are validated first until this many of them have been judged.
const ALWAYS_VALIDATED: u32 = 20;
/// A validation may take this many times as long as the judging of an input.
const MAX_RATIO: u32 = 2;

#[derive(Default)]
pub(super) struct ValidationCost {
    validation: Mean,
    judging: Mean,
}

impl ValidationCost {
    pub fn is_low(&self) -> bool {
        self.judging.count < ALWAYS_VALIDATED
            || self.validation.get() <= self.judging.get() * MAX_RATIO
    }

    pub fn record_validation(&mut self, time: Duration) {
        self.validation.add(time);
    }

    pub fn record_judging(&mut self, time: Duration) {
        self.judging.add(time);
    }
}

#[derive(Default)]
struct Mean {
    total: Duration,
    count: u32,
}

impl Mean {
    fn add(&mut self, time: Duration) {
        self.total += time;
        self.count = self.count.saturating_add(1);
    }

    fn get(&self) -> Duration {
        self.total / self.count.max(1)
    }
}
