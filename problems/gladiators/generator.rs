//! Prints an input for `gladiators`.
//!
//! With the seed alone, it prints a small random case. Otherwise it prints `N`
//! vitalities of at most `MAX`, to fight for `K` rounds.
//!
//! | Shape | Vitalities |
//! |---|---|
//! | `uniform` | uniform from 0 to `MAX` |
//! | `log` | log-uniform: every bit length is about as likely |
//! | `equal` | all `MAX` |
//! | `lasting` | four who fight for 1.8 million rounds if `MAX` is 10¹⁸, and the rest dead |

use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "generator SEED [uniform|log|equal|lasting N K MAX]
with 2 <= N <= 10^5, 1 <= K <= 10^18 and MAX <= 10^18";
const E18: u64 = 10u64.pow(18);
const LASTING: [u64; 4] = [1, 1_817_119, 1_650_961_638_640, E18];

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

/// The vitality in place `i`.
fn vitality(rng: &mut Rng, shape: &str, i: u64, max: u64) -> Option<u64> {
    match shape {
        "uniform" => Some(rng.between(0, max)),
        "log" => {
            let high = max >> rng.between(0, max.max(1).ilog2().into());
            Some(rng.between(high.div_ceil(2), high))
        }
        "equal" => Some(max),
        "lasting" => Some(LASTING.get(i as usize).map_or(0, |&value| value.min(max))),
        _ => None,
    }
}

fn case(rng: &mut Rng, shape: &str, n: u64, k: u64, max: u64) -> Option<String> {
    if !((2..=100_000).contains(&n) && (1..=E18).contains(&k) && max <= E18) {
        return None;
    }
    let row: Option<Vec<u64>> = (0..n).map(|i| vitality(rng, shape, i, max)).collect();
    Some(line(&[n, k]) + &line(&row?))
}

/// A case with so few rounds that a literal simulation is fast enough.
fn small_case(rng: &mut Rng) -> Option<String> {
    let shape = ["uniform", "log"][rng.between(0, 1) as usize];
    let n = rng.between(2, 7);
    let most_rounds = [3, 10, 50, 1_000][rng.between(0, 3) as usize];
    let k = rng.between(1, most_rounds);
    let max = [10, 1_000, 1_000_000, E18][rng.between(0, 3) as usize];
    case(rng, shape, n, k, max)
}

fn generate(args: &[String]) -> Option<String> {
    let (seed, words) = args.split_first()?;
    let rng = &mut Rng(seed.parse().ok()?);
    match words {
        [] => small_case(rng),
        [shape, n, k, max] => case(
            rng,
            shape,
            n.parse().ok()?,
            k.parse().ok()?,
            max.parse().ok()?,
        ),
        _ => None,
    }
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
