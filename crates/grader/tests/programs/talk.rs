//! Plays either side of a dialogue. The input's first line is the solution's
//! part, which the interactor sends it; the second is the interactor's own.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

#[path = "shared/sys.rs"]
mod sys;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut lines = io::stdin().lock().lines().map_while(Result::ok);
    let part = match arguments.first() {
        None => lines.next().unwrap(),
        Some(input) => {
            let input = fs::read_to_string(input).unwrap();
            let (theirs, ours) = input.split_once('\n').unwrap();
            println!("{theirs}");
            ours.to_owned()
        }
    };
    let is_kattis = arguments.last().is_some_and(|last| last.ends_with('/'));
    let end = |accepted: bool| process::exit(i32::from(!accepted) + if is_kattis { 42 } else { 0 });
    let start = Instant::now();
    let in_time = || start.elapsed() < Duration::from_secs(50);
    for step in part.split_whitespace() {
        match step.split_once(':').unwrap_or((step, "")) {
            ("say", word) => println!("{word}"),
            // With no newline, it stays in the buffer.
            ("mumble", word) => print!("{word}"),
            ("hear", _) => _ = lines.next().expect("the input ended"),
            ("expect", word) if lines.next().as_deref() != Some(word) => {
                eprintln!("expected {word}");
                end(false);
            }
            ("expect", _) => {}
            ("drain", _) => _ = lines.by_ref().count(),
            ("close", _) => _ = sys::close(1),
            ("write", word) => fs::write(&arguments[1], word).unwrap(),
            ("flood", _) => {
                let block = "1\n".repeat(1 << 15);
                while in_time() && io::stdout().write_all(block.as_bytes()).is_ok() {}
            }
            ("spin", _) => while in_time() {},
            ("sleep", millis) => thread::sleep(Duration::from_millis(millis.parse().unwrap())),
            ("abort", _) => process::abort(),
            ("accept", _) => end(true),
            ("reject", _) => end(false),
            _ => panic!("unknown step {step}"),
        }
    }
}
