//! The gladiators' tournament: `K` times, sort the row, then let each gladiator
//! lose the new vitality of the one before.
//!
//! **Idea.** Three things make 10¹⁸ rounds feasible.
//!
//! - The dead sort to the front and hurt nobody, so only the living are kept.
//! - A round leaves two sorted rows interleaved, so sorting again is one merge.
//! - A crowd thins out quickly, but the last three can fight for a billion rounds
//!   and the last two for far more. Their rounds have a closed form, which
//!   [`skip`] follows for as long as their order holds.
//!
//! **Cost.** O(N log N) for the first sort, then O(alive) for each round that is
//! played; O(N) memory. Vitalities in a crowd about halve with every round. The
//! longest fights known among four or more take 1.8 million rounds, near the cube
//! root of 6·10¹⁸. The skips shrink the last three as Euclid's algorithm would,
//! and each is one binary search.

mod skip;
mod tournament;

use std::io;
use std::process::ExitCode;

use intio::{Reader, Writer};

const MAX_GLADIATORS: u64 = 100_000;
const MAX_ROUNDS: u64 = 10u64.pow(18);
const MAX_VITALITY: u64 = 10u64.pow(18);

fn main() -> ExitCode {
    intio::run(solve)
}

fn solve(input: &mut Reader, output: &mut Writer) -> io::Result<()> {
    let n = input.read("N", 2..=MAX_GLADIATORS)?;
    let rounds = input.read("K", 1..=MAX_ROUNDS)?;
    let row = (0..n)
        .map(|_| input.read("a vitality", 0..=MAX_VITALITY))
        .collect::<io::Result<_>>()?;
    if !input.at_end()? {
        let message = format!("expected the end of the input after {n} vitalities");
        return Err(io::Error::other(message));
    }

    for vitality in tournament::play(row, rounds) {
        output.write(vitality)?;
    }
    output.end_line()
}
