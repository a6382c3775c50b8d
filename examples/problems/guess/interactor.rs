//! An interactor by testlib's convention: `interactor INPUT RESULT ANSWER`. It talks
//! on stdin and stdout, explains on stderr, and exits with 0 to accept and 1 to reject.

use std::cmp::Ordering;
use std::process::ExitCode;
use std::{env, fs, io};

const GUESSES: usize = 10;

fn main() -> ExitCode {
    let input = env::args_os().nth(1).expect("the input is named");
    let input = fs::read_to_string(input).expect("the input is readable");
    match play(input.trim().parse().expect("the input is a number")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::from(1)
        }
    }
}

fn play(secret: u32) -> Result<(), &'static str> {
    let mut lines = io::stdin().lines();
    for _ in 0..GUESSES {
        let line = lines
            .next()
            .ok_or("it stopped guessing")?
            .unwrap_or_default();
        let guess: u32 = line
            .trim()
            .parse()
            .map_err(|_| "a guess must be a number")?;
        match secret.cmp(&guess) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                return Ok(());
            }
        }
    }
    Err("ten guesses were not enough")
}
