//! Checks an input for `gladiators` on stdin. Every suite has the same bounds, so
//! `--group SUITE` changes nothing. Exits with 0 if the input is valid; otherwise
//! names the line and the fault, and exits with 1.
//!
//! The layout is that of the original statement, so that a solution may read line by line:
//! `N K` on one line and the vitalities on the next, with single spaces, no leading zeros,
//! and LF after every line.

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

const E18: u64 = 10u64.pow(18);

fn validate(input: &mut Input) -> Result<(), String> {
    let n = input.number("N", 2..=100_000)?;
    input.separator(" ")?;
    input.number("K", 1..=E18)?;
    input.end_line()?;

    for i in 0..n {
        if i > 0 {
            input.separator(" ")?;
        }
        input.number("a vitality", 0..=E18)?;
    }
    input.end_line()?;
    input.end()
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

    fn end(&self) -> Result<(), String> {
        match self.rest {
            [] => Ok(()),
            _ => Err(self.unexpected("the end of the input")),
        }
    }
}

fn main() -> ExitCode {
    let mut text = Vec::new();
    let read = io::stdin().read_to_end(&mut text);
    let mut input = Input::new(&text);
    let outcome = read
        .map_err(|error| error.to_string())
        .and_then(|_| validate(&mut input));
    if let Err(fault) = outcome {
        eprintln!("line {}: {fault}", input.line);
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
