//! The settings that a flag, a suite, a problem and `[defaults]` can each give.

use std::time::Duration;

use crate::model::{Comparison, Limits, Mode, Size, Time, Tolerance};

/// One layer of settings; `None` leaves the choice to the layer below.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Time>,
    pub wall_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Mode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub raw: Option<bool>,
    /// The time limit is above a wall-clock limit that a lower layer gave.
    pub wall_cuts_time_short: bool,
}

impl Settings {
    pub(super) fn over(self, below: Self) -> Self {
        Self {
            time_limit: self.time_limit.or(below.time_limit),
            wall_limit: self.wall_limit.or(below.wall_limit),
            memory_limit: self.memory_limit.or(below.memory_limit),
            output_limit: self.output_limit.or(below.output_limit),
            compare: self.compare.or(below.compare),
            tolerance: self.tolerance.or(below.tolerance),
            ignore_case: self.ignore_case.or(below.ignore_case),
            raw: self.raw.or(below.raw),
            wall_cuts_time_short: match (self.time_limit, self.wall_limit, below.wall_limit) {
                (Some(time), None, Some(wall)) => wall < time,
                (None, None, _) => below.wall_cuts_time_short,
                _ => self.wall_cuts_time_short,
            },
        }
    }

    pub(super) fn limits(&self) -> Limits {
        let cpu = self.time_limit.unwrap_or(Time::from_millis(2000));
        let usual_wall = Time(2 * cpu.0 + Duration::from_secs(1));
        Limits {
            cpu,
            wall: self.wall_limit.unwrap_or(usual_wall),
            memory: self.memory_limit.unwrap_or(Size::mib(256)),
            output: self.output_limit.unwrap_or(Size::mib(64)),
        }
    }

    pub(super) fn comparison(&self) -> Comparison {
        Comparison {
            mode: self.compare.unwrap_or_default(),
            tolerance: self.tolerance.unwrap_or_default(),
            ignore_case: self.ignore_case.unwrap_or_default(),
        }
    }
}
