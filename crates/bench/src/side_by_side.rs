//! Timing two programs in alternation, so that a busy spell on the machine slows
//! both alike.

use std::cmp::Ordering;
use std::time::Duration;

use crate::Result;

/// The median time of each side.
pub struct Medians {
    pub ours: Duration,
    pub baseline: Duration,
}

impl Medians {
    /// Our time as a fraction of the baseline's.
    pub fn ratio(&self) -> f64 {
        self.ours.div_duration_f64(self.baseline)
    }
}

/// Calls the two sides in turn, `runs` times each and at least once. Each side returns
/// its own time, so that it can leave out its setup.
pub fn measure(
    runs: usize,
    mut ours: impl FnMut() -> Result<Duration>,
    mut baseline: impl FnMut() -> Result<Duration>,
) -> Result<Medians> {
    let medians = alternate(runs, &mut [Box::new(&mut ours), Box::new(&mut baseline)])?;
    Ok(Medians {
        ours: medians[0],
        baseline: medians[1],
    })
}

pub type Side<'a> = Box<dyn FnMut() -> Result<Duration> + 'a>;

/// Times any number of sides in turn, in the same way.
pub fn alternate(runs: usize, sides: &mut [Side]) -> Result<Vec<Duration>> {
    let mut times = vec![Vec::new(); sides.len()];
    for _ in 0..runs.max(1) {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.push(side()?);
        }
    }
    Ok(times.into_iter().map(median).collect())
}

pub fn median<T: Copy + PartialOrd>(mut values: Vec<T>) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    values[values.len() / 2]
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    #[test]
    fn the_sides_alternate_and_an_outlier_does_not_count() {
        let seconds = RefCell::new([900, 8, 1, 7, 2, 9].into_iter());
        let next = || Ok(Duration::from_secs(seconds.borrow_mut().next().unwrap()));
        assert_eq!(measure(3, next, next).unwrap().ratio(), 2.0 / 8.0);
    }

    #[test]
    fn a_failed_run_is_not_a_time() {
        let failed = measure(3, || Ok(Duration::ZERO), || Err("crashed".into()));
        assert_eq!(failed.err().unwrap().to_string(), "crashed");
    }
}
