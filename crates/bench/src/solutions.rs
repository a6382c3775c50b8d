//! Compares the solution crates with the usual C++ solutions, on the largest inputs.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use crate::side_by_side::{self, Medians};
use crate::{Result, compile, process};

const RUNS: usize = 41;

struct Problem {
    id: &'static str,
    /// The largest share of the C++ solution's time that the crate may take.
    target: f64,
    inputs: &'static [Input],
}

struct Input {
    name: &'static str,
    /// The generator's arguments for one case, and how many such cases to make.
    case: &'static str,
    count: usize,
}

const PROBLEMS: [Problem; 3] = [
    Problem {
        id: "turron",
        target: 0.15,
        inputs: &[
            Input {
                name: "k = 1",
                case: "random 100000 1 1000000000",
                count: 5,
            },
            Input {
                name: "k = 25,000",
                case: "random 100000 25000 1000000000",
                count: 5,
            },
            Input {
                name: "k = 50,000",
                case: "random 100000 50000 1000000000",
                count: 5,
            },
            Input {
                name: "k = 75,000",
                case: "random 100000 75000 1000000000",
                count: 5,
            },
            Input {
                name: "k = n",
                case: "random 100000 100000 1000000000",
                count: 5,
            },
        ],
    },
    Problem {
        id: "gladiators",
        target: 0.5,
        inputs: &[Input {
            name: "uniform",
            case: "uniform 100000 1000000000000000000 1000000000000000000",
            count: 1,
        }],
    },
    Problem {
        id: "envelopes",
        target: 0.25,
        inputs: &[
            Input {
                name: "up to 10^9",
                case: "random 500000 200000 1000000000",
                count: 1,
            },
            Input {
                name: "up to 2^64 - 1",
                case: "random 500000 200000 18446744073709551615",
                count: 1,
            },
            Input {
                name: "falling",
                case: "falling 500000 200000 500000",
                count: 1,
            },
        ],
    },
];

/// Prints a row for each input, and returns whether all of them met their target.
pub fn run() -> Result<bool> {
    println!("Whole-process wall time, median of {RUNS} alternating runs\n");
    println!("problem     input                Rust        C++  ratio  target");
    let mut all_met = true;
    for Problem { id, target, inputs } in PROBLEMS {
        let folder = tempfile::tempdir()?;
        let folder = folder.path();
        let ours = compile::workspace_crate(id)?;
        let usual = compile::cpp_file(
            &format!("problems/{id}/solutions/accepted/usual.cpp"),
            folder,
        )?;
        let generator = compile::rust_file(&format!("problems/{id}/generator.rs"), folder)?;

        for input in inputs {
            let file = folder.join("input");
            generate(&generator, input, &file)?;
            let medians = compare(&ours, &usual, &file)?;
            let met = medians.ratio() <= target;
            all_met &= met;
            println!(
                "{id:<11} {:<14} {:>10.1?} {:>10.1?} {:>6.3} {target:>7.2}  {}",
                input.name,
                medians.ours,
                medians.baseline,
                medians.ratio(),
                if met { "met" } else { "MISSED" },
            );
        }
    }
    Ok(all_met)
}

fn generate(generator: &Path, input: &Input, file: &Path) -> Result<()> {
    const SEED: &str = "1";
    let mut command = Command::new(generator);
    command.arg(SEED).stdout(File::create(file)?);
    for _ in 0..input.count {
        command.args(input.case.split(' '));
    }
    process::run(&mut command)?;
    Ok(())
}

/// Checks that the two programs agree on `input`, which also warms the caches,
/// and then times them.
fn compare(ours: &Path, usual: &Path, input: &Path) -> Result<Medians> {
    let output = input.with_extension("out");
    let time = |program: &Path| -> Result<Duration> {
        let mut command = Command::new(program);
        command
            .stdin(File::open(input)?)
            .stdout(File::create(&output)?);
        process::run(&mut command)
    };
    let answer = |program: &Path| -> Result<Vec<u8>> {
        time(program)?;
        Ok(fs::read(&output)?)
    };
    if answer(ours)? != answer(usual)? {
        return Err(format!("{} and the C++ solution disagree", ours.display()).into());
    }
    side_by_side::measure(RUNS, || time(ours), || time(usual))
}
