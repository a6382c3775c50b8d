//! Checks an input for `envelopes`: `validator [--group SUITE] < INPUT`.
//! Exits with 0 if it is valid; otherwise names the line and the fault, and exits with 1.
//! Amounts above 2³¹ − 1 are allowed only in the suite `64-bit-amounts`.
//!
//! The layout is that of the original statement, so that a solution may read line by line:
//! `n k` on one line and the amounts on the next, with single spaces, no leading zeros,
//! and LF after every line. The last line is `0 0`.

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

fn validate(input: &mut Input, largest: u64) -> Result<(), String> {
    loop {
        if input.rest.is_empty() {
            return Err(input.unexpected("the end marker `0 0`"));
        }
        let n = input.number("n", 0..=500_000)?;
        if n == 0 {
            return end_marker(input);
        }
        input.separator(" ")?;
        input.number("k", 1..=n.min(200_000))?;
        input.end_line()?;

        for i in 0..n {
            if i > 0 {
                input.separator(" ")?;
            }
            input.number("an amount", 1..=largest)?;
        }
        input.end_line()?;
    }
}

/// Reads the rest of the end marker `0 0`, after its first 0.
fn end_marker(input: &mut Input) -> Result<(), String> {
    input.separator(" ")?;
    input.number("the end marker's k", 0..=0)?;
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
    let suite = std::env::args().skip_while(|arg| arg != "--group").nth(1);
    let largest = match suite.as_deref() {
        Some("64-bit-amounts") => u64::MAX,
        _ => (1 << 31) - 1,
    };

    let mut text = Vec::new();
    let read = io::stdin().read_to_end(&mut text);
    let mut input = Input::new(&text);
    let outcome = read
        .map_err(|error| error.to_string())
        .and_then(|_| validate(&mut input, largest));
    if let Err(fault) = outcome {
        eprintln!("line {}: {fault}", input.line);
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
