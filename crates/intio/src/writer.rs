//! Writing lines of numbers.

use std::io::{self, Write};
use std::mem;

use crate::BUFFER_SIZE;
use crate::digits::Formatter;

/// Lines of numbers, separated by one space and with none at the end.
pub struct Writer<'a> {
    sink: &'a mut dyn Write,
    // Every number is followed by a space, which stays in the buffer until the
    // next call so that `end_line` can take it back.
    buffer: Box<[u8; BUFFER_SIZE]>,
    length: usize,
    formatter: Formatter,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(sink: &'a mut dyn Write) -> Self {
        let buffer = Box::new([0; BUFFER_SIZE]);
        Self {
            sink,
            buffer,
            length: 0,
            formatter: Formatter::default(),
        }
    }

    /// Adds `value` to the current line.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    #[inline(always)]
    pub fn write(&mut self, value: u64) -> io::Result<()> {
        self.make_room()?;
        let room = &mut self.buffer[self.length..][..Formatter::ROOM];
        let length = self.formatter.put(value, room);
        room[length] = b' ';
        self.length += length + 1;
        Ok(())
    }

    /// Ends the current line.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn end_line(&mut self) -> io::Result<()> {
        if self.buffer[..self.length].ends_with(b" ") {
            self.length -= 1;
        }
        self.make_room()?;
        self.buffer[self.length] = b'\n';
        self.length += 1;
        Ok(())
    }

    /// Flushes unless one more number and its space are sure to fit.
    #[inline]
    fn make_room(&mut self) -> io::Result<()> {
        if self.length > BUFFER_SIZE - Formatter::ROOM {
            self.flush()?;
        }
        Ok(())
    }

    #[cold]
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let length = mem::take(&mut self.length);
        self.sink.write_all(&self.buffer[..length])?;
        self.sink.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_writes(lines: &[Vec<u64>], context: &str) {
        let mut written = Vec::new();
        let mut expected = String::new();
        let mut writer = Writer::new(&mut written);
        for line in lines {
            for &value in line {
                writer.write(value).unwrap();
            }
            writer.end_line().unwrap();
            let words: Vec<_> = line.iter().map(u64::to_string).collect();
            expected += &(words.join(" ") + "\n");
        }
        writer.flush().unwrap();
        assert!(written == expected.as_bytes(), "{context}");
    }

    #[test]
    fn writes_numbers_of_every_length() {
        for power in (0..20).map(|exponent| 10u64.pow(exponent)) {
            let line = vec![power - 1, power, power, power + 1, u64::MAX];
            assert_writes(&[line], &format!("around {power}"));
        }
    }

    #[test]
    fn lines_survive_the_end_of_the_buffer() {
        for seed in 0..20 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut lines = vec![Vec::new(); 10_000];
            for line in &mut lines {
                line.resize_with(rng.usize(..4), || rng.u64(..) >> rng.u32(..64));
            }
            assert_writes(&lines, &format!("seed {seed}"));
        }
    }

    #[test]
    fn a_full_sink_is_an_error() {
        let mut sink = &mut [0; 10][..];
        let mut writer = Writer::new(&mut sink);
        let written = (0..100_000).try_for_each(|value| writer.write(value));
        assert_eq!(written.unwrap_err().kind(), io::ErrorKind::WriteZero);
    }
}
