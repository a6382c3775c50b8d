//! Prints an input for `turron`.
//!
//! With the seed alone, it prints a few small random cases. Otherwise every four
//! arguments make one case: `K` bars of total size `T`, to become `N` pieces.
//!
//! | Shape | Bars |
//! |---|---|
//! | `random` | `T` split at random points |
//! | `equal` | as equal as `T` allows |
//! | `halves` | one size and its halves, quarters and eighths, so that bars tie with cut pieces; the last bar takes the rest |
//! | `giant` | all of size 1 but one |

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "generator SEED [random|equal|halves|giant N K T]...
with 1 <= K <= N <= 10^5 and N <= T <= 10^9";
const SHAPES: [&str; 4] = ["random", "equal", "halves", "giant"];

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

fn bars(rng: &mut Rng, shape: &str, k: u64, total: u64) -> Option<Vec<u64>> {
    let mut bars = Vec::new();
    match shape {
        "random" => {
            // Each step adds one new point, however few positions are still free.
            let mut ends = BTreeSet::from([total]);
            for highest in total - k + 1..total {
                if !ends.insert(rng.between(1, highest)) {
                    ends.insert(highest);
                }
            }
            let mut start = 0;
            for end in ends {
                bars.push(end - start);
                start = end;
            }
        }
        "equal" => bars.extend((0..k).map(|i| (total + i) / k)),
        "halves" => {
            bars.extend((1..k).map(|_| ((total / k) >> rng.between(0, 3)).max(1)));
            bars.push(total - bars.iter().sum::<u64>());
        }
        "giant" => {
            bars.resize(k as usize, 1);
            bars[rng.between(0, k - 1) as usize] += total - k;
        }
        _ => return None,
    }
    Some(bars)
}

fn case(rng: &mut Rng, shape: &str, n: u64, k: u64, total: u64) -> Option<String> {
    if !(1 <= k && k <= n && n <= 100_000 && n <= total && total <= 1_000_000_000) {
        return None;
    }
    Some(line(&[n, k]) + &line(&bars(rng, shape, k, total)?))
}

fn small_case(rng: &mut Rng) -> Option<String> {
    let shape = SHAPES[rng.between(0, 3) as usize];
    let n = rng.between(1, 10);
    let k = rng.between(1, n);
    let most = rng.between(n, 100);
    let total = rng.between(n, most);
    case(rng, shape, n, k, total)
}

fn generate(args: &[String]) -> Option<String> {
    let (seed, cases) = args.split_first()?;
    let rng = &mut Rng(seed.parse().ok()?);
    if cases.is_empty() {
        return (0..rng.between(1, 3)).map(|_| small_case(rng)).collect();
    }
    let described = |words: &[String]| match words {
        [shape, n, k, t] => case(
            rng,
            shape,
            n.parse().ok()?,
            k.parse().ok()?,
            t.parse().ok()?,
        ),
        _ => None,
    };
    cases.chunks(4).map(described).collect()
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
