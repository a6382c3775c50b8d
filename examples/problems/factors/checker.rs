//! A checker that follows testlib's convention: `checker INPUT OUTPUT ANSWER`. It gives
//! its reason on stderr, and exits with 0 to accept and 1 to reject. A panic is a judge
//! error.

use std::process::ExitCode;
use std::{env, fs};

fn main() -> ExitCode {
    let files: Vec<_> = env::args_os().skip(1).collect();
    let input = fs::read_to_string(&files[0]).expect("the input is readable");
    let n: u128 = input.trim().parse().expect("the input is a number");
    let output = fs::read(&files[1]).expect("the output is readable");
    match check(n, &String::from_utf8_lossy(&output)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::from(1)
        }
    }
}

fn check(n: u128, output: &str) -> Result<(), String> {
    let numbers: Vec<_> = output.split_whitespace().map(str::parse::<u64>).collect();
    let [Ok(a @ 2..), Ok(b @ 2..)] = numbers[..] else {
        return Err("expected two integers above 1".to_owned());
    };
    match u128::from(a) * u128::from(b) {
        product if product == n => Ok(()),
        product => Err(format!("{a} × {b} is {product}, not {n}")),
    }
}
