//! Turrón del duro: halve the largest piece, the leftmost on a tie, until `k`
//! bars have become `n` pieces.
//!
//! **Idea.** Halves are smaller than their piece, so the cuts come in order of
//! falling size. The whole process is then summed up by a [`Plan`]: the size at
//! which it stops, and how many pieces of that size it cuts. Finding the plan
//! takes only a count of the pieces of each size. With the plan, one pass from
//! left to right cuts each bar and prints its pieces.
//!
//! **Cost.** O(n + m log m) time and O(n) memory for each case. Sizes up to `n` are
//! counted in a table; m is the number of larger ones met, O(min(n, T/n)).

mod plan;
mod tally;

use std::io;
use std::process::ExitCode;

use intio::{Reader, Writer};

use plan::Plan;

const MAX_PIECES: u64 = 100_000;
const MAX_TOTAL: u64 = 1_000_000_000;

fn main() -> ExitCode {
    intio::run(solve)
}

fn solve(input: &mut Reader, output: &mut Writer) -> io::Result<()> {
    let mut bars = Vec::new();
    while !input.at_end()? {
        let n = input.read("n", 1..=MAX_PIECES)?;
        let k = input.read("k", 1..=n)?;
        bars.resize(k as usize, 0);
        for bar in &mut bars {
            *bar = input.read("a size", 1..=MAX_TOTAL)? as u32;
        }
        let total: u64 = bars.iter().copied().map(u64::from).sum();
        if !(n..=MAX_TOTAL).contains(&total) {
            let message = format!("expected a total size from {n} to {MAX_TOTAL}, found {total}");
            return Err(io::Error::other(message));
        }

        Plan::new(&bars, (n - k) as u32).cut(&bars, |piece| output.write(piece.into()))?;
        output.end_line()?;
    }
    Ok(())
}
