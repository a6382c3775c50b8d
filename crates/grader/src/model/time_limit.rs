//! Where a package's time limit comes from, and how one is derived from the jury's solutions.

use super::Time;

/// A package's time limit. It has no default, so each loader must choose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Fixed(Time),
    /// Found by running the jury's solutions, according to the problem's `Timing`.
    FromSolutions,
}

impl TimeLimit {
    /// The limit when nothing sets one.
    pub const DEFAULT: Time = Time::from_millis(2000);
    /// The limit under which the jury's solutions are measured.
    pub const WHILE_MEASURING: Time = Time::from_millis(60_000);
}

/// How a time limit follows from the jury's solutions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The limit is the slowest accepted run times this, plus `constant`, rounded up to `resolution`.
    pub multiplier: f64,
    pub constant: Time,
    pub resolution: Time,
    /// A solution that is meant to be too slow should need at least this many times the limit.
    pub margin: f64,
    /// The wall-clock limit that the user set. It is kept when the time limit is derived.
    pub wall: Option<Time>,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            multiplier: 2.0,
            constant: Time::default(),
            resolution: Time::from_millis(500),
            margin: 1.5,
            wall: None,
        }
    }
}

impl Timing {
    /// The time limit for a problem whose slowest accepted run took `slowest`.
    pub fn limit_for(&self, slowest: Time) -> Time {
        let exact = slowest.0.mul_f64(self.multiplier) + self.constant.0;
        let steps = exact.div_duration_f64(self.resolution.0).ceil().max(1.0);
        Time(self.resolution.0.mul_f64(steps))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_scaled_and_then_rounded_up() {
        // The multiplier, then the constant, the resolution, the slowest run and the limit, in ms.
        let rows = [
            (2.0, [0, 500, 0, 500]),
            (2.0, [0, 500, 250, 500]),
            (2.0, [0, 500, 251, 1000]),
            (5.0, [0, 1000, 410, 3000]),
            (2.0, [100, 250, 200, 500]),
            (2.0, [101, 250, 200, 750]),
        ];
        for (multiplier, times) in rows {
            let [constant, resolution, slowest, limit] = times.map(Time::from_millis);
            let timing = Timing {
                multiplier,
                constant,
                resolution,
                ..Timing::default()
            };
            assert_eq!(timing.limit_for(slowest), limit, "{multiplier} {times:?}");
        }
    }
}
