//! Prints an input for `envelopes`.
//!
//! With the seed alone, it prints a few small random cases, with amounts below 2³¹.
//! Otherwise every four arguments make one case of `N` amounts from 1 to `MAX`, with
//! windows of `K`.
//!
//! | Shape | Amounts |
//! |---|---|
//! | `random` | uniform |
//! | `rising`, `falling` | one step apart, with `MAX` at the high end; never below 1 |
//! | `equal` | all `MAX` |
//! | `valley` | uniform under a ceiling that falls and then rises, so that the maximum keeps changing |
//! | `tiny` | not one case but `N` random ones, each of at most `K` amounts |

use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "generator SEED [random|rising|falling|equal|valley|tiny N K MAX]...
with N <= 500000, 1 <= K <= min(N, 200000) and MAX >= 1";

/// A 64-bit linear congruential generator with a scrambled output. It is spelt
/// out here so that a seed gives the same bytes with every toolchain.
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let mixed = (self.0 ^ (self.0 >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ (mixed >> 29)
    }

    /// A number from `low` to `high`, both included.
    fn between(&mut self, low: u64, high: u64) -> u64 {
        let wide = (u128::from(self.next()) << 64) | u128::from(self.next());
        low + (wide % (u128::from(high - low) + 1)) as u64
    }
}

/// The amount in place `i` of `n`.
fn amount(rng: &mut Rng, shape: &str, i: u64, n: u64, max: u64) -> Option<u64> {
    let amount = match shape {
        "random" => rng.between(1, max),
        "rising" => max.saturating_sub(n - 1 - i),
        "falling" => max.saturating_sub(i),
        "equal" => max,
        "valley" => {
            let ceiling = u128::from(max) * u128::from(n.abs_diff(2 * i)) / u128::from(n);
            rng.between(0, ceiling as u64)
        }
        _ => return None,
    };
    Some(amount.max(1))
}

fn case(rng: &mut Rng, shape: &str, n: u64, k: u64, max: u64) -> Option<String> {
    if !(n <= 500_000 && 1 <= k && k <= n.min(200_000) && max >= 1) {
        return None;
    }
    if shape == "tiny" {
        return (0..n).map(|_| tiny_case(rng, k, max)).collect();
    }
    let amounts: Option<Vec<u64>> = (0..n).map(|i| amount(rng, shape, i, n, max)).collect();
    Some(line(&[n, k]) + &line(&amounts?))
}

fn tiny_case(rng: &mut Rng, longest: u64, max: u64) -> Option<String> {
    let n = rng.between(1, longest);
    let k = rng.between(1, n);
    case(rng, "random", n, k, max)
}

fn generate(args: &[String]) -> Option<String> {
    let (seed, cases) = args.split_first()?;
    let rng = &mut Rng(seed.parse().ok()?);
    let input: Option<String> = if cases.is_empty() {
        let max = [3, 20, 1_000, (1 << 31) - 1][rng.between(0, 3) as usize];
        (0..rng.between(1, 3))
            .map(|_| tiny_case(rng, 12, max))
            .collect()
    } else {
        let described = |words: &[String]| match words {
            [shape, n, k, max] => case(
                rng,
                shape,
                n.parse().ok()?,
                k.parse().ok()?,
                max.parse().ok()?,
            ),
            _ => None,
        };
        cases.chunks(4).map(described).collect()
    };
    Some(input? + "0 0\n")
}

fn line(numbers: &[u64]) -> String {
    let words: Vec<String> = numbers.iter().map(u64::to_string).collect();
    words.join(" ") + "\n"
}

fn main() -> ExitCode {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let Some(input) = generate(&args) else {
        eprintln!("usage: {USAGE}");
        return ExitCode::from(2);
    };
    match io::stdout().write_all(input.as_bytes()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}
