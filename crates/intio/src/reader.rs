//! Reading numbers, each checked against the range that its statement allows.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::RangeInclusive;

use crate::{BUFFER_SIZE, digits};

/// How many blocks of 64 bytes make a batch: few enough to stay in the cache.
const BATCH_BLOCKS: usize = 64;

/// A stream of whitespace-separated unsigned numbers.
pub struct Reader<'a> {
    source: BufReader<&'a mut dyn Read>,
    /// Numbers parsed ahead of time, of which `taken` have been handed out.
    batch: Vec<u64>,
    taken: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source: BufReader::with_capacity(BUFFER_SIZE, source),
            batch: Vec::new(),
            taken: 0,
        }
    }

    /// Reads the next number.
    ///
    /// # Errors
    ///
    /// If the input has ended or cannot be read, or the next token is not a
    /// number within `range`. The message calls the number `name`.
    #[inline]
    pub fn read(&mut self, name: &str, range: RangeInclusive<u64>) -> io::Result<u64> {
        let (min, max) = range.into_inner();
        match self.batch.get(self.taken) {
            Some(&value) if (min..=max).contains(&value) => {
                self.taken += 1;
                Ok(value)
            }
            _ => self.read_slowly(name, min, max),
        }
    }

    /// Whether nothing but whitespace is left.
    ///
    /// # Errors
    ///
    /// If the input cannot be read.
    pub fn at_end(&mut self) -> io::Result<bool> {
        if self.taken < self.batch.len() {
            return Ok(false);
        }
        while let Some(byte) = self.peek()? {
            if !is_space(byte) {
                return Ok(false);
            }
            self.source.consume(1);
        }
        Ok(true)
    }

    /// Reads one number byte by byte, and then parses the next batch. This handles
    /// everything that can end a batch: its size, the end of the buffer, and errors.
    #[cold]
    fn read_slowly(&mut self, name: &str, min: u64, max: u64) -> io::Result<u64> {
        let refuse = |found: &dyn Display| {
            let message = format!("expected {name} from {min} to {max}, found {found}");
            io::Error::new(ErrorKind::InvalidData, message)
        };
        if let Some(out_of_range) = self.batch.get(self.taken) {
            return Err(refuse(out_of_range));
        }
        if self.at_end()? {
            return Err(refuse(&"the end of the input"));
        }
        let mut value = 0u64;
        while let Some(byte) = self.peek()? {
            self.source.consume(1);
            if is_space(byte) {
                break;
            }
            if !byte.is_ascii_digit() {
                return Err(refuse(&format_args!("'{}'", byte.escape_ascii())));
            }
            value = value
                .checked_mul(10)
                .and_then(|tens| tens.checked_add(u64::from(byte - b'0')))
                .ok_or_else(|| refuse(&"a number past 64 bits"))?;
        }
        if !(min..=max).contains(&value) {
            return Err(refuse(&value));
        }

        self.batch.clear();
        self.taken = 0;
        let parsed = parse_batch(self.source.buffer(), &mut self.batch);
        self.source.consume(parsed);
        Ok(value)
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                filled => return filled.map(|bytes| bytes.first().copied()),
            }
        }
    }
}

/// Adds the numbers that `text` starts with to `batch`, and returns how many
/// bytes they took. It stops short of anything unusual or incomplete.
///
/// Finding all the separators of a block first means that no number has to wait
/// for the one before it, so the processor works on several at once.
fn parse_batch(text: &[u8], batch: &mut Vec<u64>) -> usize {
    let mut start = 0;
    let blocks = text.as_chunks().0.iter().take(BATCH_BLOCKS);
    for (index, block) in blocks.enumerate() {
        let mut stops = digits::non_digits(block);
        while stops != 0 {
            let end = 64 * index + stops.trailing_zeros() as usize;
            stops &= stops - 1;
            if !is_space(text[end]) {
                return start;
            }
            if end > start {
                match digits::parse(&text[start..], end - start) {
                    Some(value) => batch.push(value),
                    None => return start,
                }
            }
            start = end + 1;
        }
    }
    start
}

/// Unlike `u8::is_ascii_whitespace`, this includes the vertical tab, as C does.
#[inline]
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A reader that returns its text in pieces of random size, and sometimes reports
    /// an interruption.
    struct Pipe<'a> {
        text: &'a [u8],
        rng: fastrand::Rng,
    }

    impl Read for Pipe<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            match self.rng.usize(..300) {
                0..10 => Err(ErrorKind::Interrupted.into()),
                size => self.text.read(&mut buffer[..size - 9]),
            }
        }
    }

    fn read_all(source: &mut dyn Read, range: RangeInclusive<u64>) -> io::Result<Vec<u64>> {
        let mut reader = Reader::new(source);
        let mut values = Vec::new();
        while !reader.at_end()? {
            values.push(reader.read("x", range.clone())?);
        }
        Ok(values)
    }

    #[test]
    fn reads_any_layout_however_it_arrives() {
        let spaces = [" ", " ", "\n", "\r\n", "\t", "\x0b", "\x0c", "  \n "];
        for seed in 0..300 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut values = vec![0, u64::MAX];
            values.extend((0..50).map(|_| rng.u64(..) >> rng.u32(..64)));
            rng.shuffle(&mut values);
            let mut text = String::new();
            for value in &values {
                let width = if rng.bool() { 0 } else { rng.usize(..30) };
                text += &format!("{}{value:0width$}", rng.choice(spaces).unwrap());
            }
            let text = text.as_bytes();
            let read = read_all(&mut Pipe { text, rng }, 0..=u64::MAX);
            assert_eq!(read.ok(), Some(values), "seed {seed}");
        }
    }

    #[test]
    fn says_what_it_found_instead() {
        for (token, found) in [
            ("0", "0"),
            ("100", "100"),
            ("-1", "'-'"),
            ("+1", "'+'"),
            ("1.5", "'.'"),
            ("12345678x", "'x'"),
            ("1\0", r"'\x00'"),
            ("ñ", r"'\xc3'"),
            ("18446744073709551615", "18446744073709551615"),
            ("18446744073709551617", "a number past 64 bits"),
            ("99999999999999999999999999", "a number past 64 bits"),
        ] {
            // With padding after the token, the reader tries the fast path first.
            for room in [0, 100] {
                let text = format!("7 {token}{:room$}", "");
                let error = read_all(&mut text.as_bytes(), 1..=99).unwrap_err();
                let message = format!("expected x from 1 to 99, found {found}");
                assert_eq!(error.to_string(), message);
            }
        }
    }

    #[test]
    fn the_end_is_not_a_number() {
        let error = Reader::new(&mut &b" \n"[..]).read("n", 0..=9).unwrap_err();
        let message = "expected n from 0 to 9, found the end of the input";
        assert_eq!(error.to_string(), message);
    }
}
