//! Coge el sobre y corre: the maximum of every `k` consecutive amounts.
//!
//! **Idea.** Read the amounts in blocks of `k`. A window is the tail of one block
//! and the head of the next, so its maximum is the larger of two numbers: a suffix
//! maximum of the block before, and the running maximum of this one. Unlike the
//! usual deque, this has no branch that depends on the amounts.
//!
//! **Cost.** O(n) time. Input and output are streamed, so memory is one block of
//! `k` numbers, at most 1.6 MB, however many cases there are.

mod window;

use std::io;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use intio::{Reader, Writer};

use window::Window;

const MAX_ENVELOPES: u64 = 500_000;
const MAX_WIDTH: u64 = 200_000;
const AMOUNTS: RangeInclusive<u64> = 1..=u64::MAX;

fn main() -> ExitCode {
    intio::run(solve)
}

fn solve(input: &mut Reader, output: &mut Writer) -> io::Result<()> {
    while !input.at_end()? {
        let n = input.read("n", 0..=MAX_ENVELOPES)?;
        if n == 0 {
            break;
        }
        let k = input.read("k", 1..=n.min(MAX_WIDTH))?;
        let mut first_block = Vec::with_capacity(k as usize);
        for _ in 0..k {
            first_block.push(input.read("an amount", AMOUNTS)?);
        }
        let mut window = Window::new(first_block);
        output.write(window.maximum())?;
        for _ in k..n {
            window.slide(input.read("an amount", AMOUNTS)?);
            output.write(window.maximum())?;
        }
        output.end_line()?;
    }
    Ok(())
}
