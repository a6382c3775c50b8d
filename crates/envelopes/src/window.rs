//! A sliding maximum in constant amortised time.

/// A window of fixed width on a stream of amounts: the tail of the previous
/// block, then the head of the current one.
pub struct Window {
    /// The entries before `head` are the amounts of the current block. Each entry from
    /// `head` on is the largest amount from that position to the end of the previous
    /// block.
    slots: Vec<u64>,
    head: usize,
    head_maximum: u64,
}

impl Window {
    /// Makes a window over the first amounts. There must be at least one amount.
    pub fn new(first_block: Vec<u64>) -> Self {
        let mut window = Self {
            slots: first_block,
            head: 0,
            head_maximum: 0,
        };
        window.close_block();
        window
    }

    pub fn maximum(&self) -> u64 {
        self.slots[self.head].max(self.head_maximum)
    }

    /// Adds `amount` to the window, and drops the oldest amount.
    pub fn slide(&mut self, amount: u64) {
        self.slots[self.head] = amount;
        self.head += 1;
        self.head_maximum = self.head_maximum.max(amount);
        if self.head == self.slots.len() {
            self.close_block();
        }
    }

    /// Turns a full block of amounts into its suffix maxima.
    fn close_block(&mut self) {
        let mut maximum = 0;
        for slot in self.slots.iter_mut().rev() {
            maximum = maximum.max(*slot);
            *slot = maximum;
        }
        self.head = 0;
        self.head_maximum = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_scanning_every_window() {
        for seed in 0..5_000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let n = rng.usize(1..=60);
            let k = rng.usize(1..=n);
            let largest = rng.choice([1, 3, 100, u64::MAX]).unwrap();
            let mut amounts: Vec<u64> = (0..n).map(|_| rng.u64(1..=largest)).collect();
            match rng.u8(..4) {
                0 => amounts.sort(),
                1 => amounts.sort_by(|a, b| b.cmp(a)),
                _ => {}
            }

            let mut window = Window::new(amounts[..k].to_vec());
            for (start, run) in amounts.windows(k).enumerate() {
                if start > 0 {
                    window.slide(run[k - 1]);
                }
                let scanned = *run.iter().max().unwrap();
                assert_eq!(
                    window.maximum(),
                    scanned,
                    "seed {seed}: k = {k}, {amounts:?}"
                );
            }
        }
    }
}
