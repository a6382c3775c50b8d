//! Checks an input for `turron`: `validator [--group SUITE] < INPUT`.
//! Exits with 0 if it is valid; otherwise names the line and the fault, and exits with 1.
//!
//! The layout is that of the original statement, so that a solution may read line by line:
//! `n k` on one line and the sizes on the next, with single spaces, no leading zeros,
//! and LF after every line.

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// The upper bounds of one suite.
struct Bounds {
    cases: u64,
    pieces: u64,
    total: u64,
}

impl Bounds {
    /// A suite that is not listed here gets the loosest value of each bound.
    fn of(suite: Option<&str>) -> Self {
        let (cases, pieces, total) = match suite {
            Some("TestA") => (10, 10, 100),
            Some("TestB") => (10, 1_000, 10_000),
            Some("TestC") => (10, 10_000, 1_000_000),
            Some("TestD") => (5, 100_000, 1_000_000_000),
            _ => (10, 100_000, 1_000_000_000),
        };
        Self {
            cases,
            pieces,
            total,
        }
    }
}

fn validate(input: &mut Input, bounds: &Bounds) -> Result<(), String> {
    for _ in 0..bounds.cases {
        case(input, bounds)?;
        if input.rest.is_empty() {
            return Ok(());
        }
    }
    Err(input.unexpected(&format!(
        "the end of the input after {} cases",
        bounds.cases
    )))
}

fn case(input: &mut Input, bounds: &Bounds) -> Result<(), String> {
    let n = input.number("n", 1..=bounds.pieces)?;
    input.separator(" ")?;
    let k = input.number("k", 1..=n)?;
    input.end_line()?;

    let mut total = 0;
    for i in 0..k {
        if i > 0 {
            input.separator(" ")?;
        }
        total += input.number("a size", 1..=bounds.total)?;
    }
    if !(n..=bounds.total).contains(&total) {
        return Err(format!("T is {total}, not from {n} to {}", bounds.total));
    }
    input.end_line()
}

/// What is left of the input, and where it starts.
struct Input<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Input<'a> {
    fn new(text: &'a [u8]) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    fn unexpected(&self, wanted: &str) -> String {
        match self.rest.first() {
            Some(byte) => format!("expected {wanted}, found '{}'", byte.escape_ascii()),
            None => format!("expected {wanted}, found the end of the input"),
        }
    }

    fn number(&mut self, name: &str, bounds: RangeInclusive<u64>) -> Result<u64, String> {
        let length = self.rest.iter().take_while(|b| b.is_ascii_digit()).count();
        let (digits, rest) = self.rest.split_at(length);
        match digits {
            [] => return Err(self.unexpected(name)),
            [b'0', _, ..] => return Err(format!("{name} has a leading zero")),
            _ => self.rest = rest,
        }
        let (low, high) = bounds.into_inner();
        match String::from_utf8_lossy(digits).parse() {
            Ok(value) if (low..=high).contains(&value) => Ok(value),
            Ok(value) => Err(format!("{name} is {value}, not from {low} to {high}")),
            Err(_) => Err(format!("{name} is above {high}")),
        }
    }

    fn separator(&mut self, text: &str) -> Result<(), String> {
        let Some(rest) = self.rest.strip_prefix(text.as_bytes()) else {
            return Err(self.unexpected(&format!("'{}'", text.escape_default())));
        };
        self.rest = rest;
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        self.separator("\n")?;
        self.line += 1;
        Ok(())
    }
}

fn main() -> ExitCode {
    let suite = std::env::args().skip_while(|arg| arg != "--group").nth(1);
    let bounds = Bounds::of(suite.as_deref());

    let mut text = Vec::new();
    let read = io::stdin().read_to_end(&mut text);
    let mut input = Input::new(&text);
    let outcome = read
        .map_err(|error| error.to_string())
        .and_then(|_| validate(&mut input, &bounds));
    if let Err(fault) = outcome {
        eprintln!("line {}: {fault}", input.line);
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
