//! Takes a solution's output as it arrives. While it repeats the answer byte for
//! byte, which a right one mostly does to the end, nothing needs storing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::model::text;

/// A larger output goes to a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

pub struct Capture {
    answer: BufReader<File>,
    length: u64,
    /// All of the output, once it has left the answer.
    stored: Option<SpooledTempFile>,
}

impl Capture {
    pub fn new(answer: File) -> Self {
        Self {
            answer: BufReader::with_capacity(64 << 10, answer),
            length: 0,
            stored: None,
        }
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn is_identical(&mut self) -> io::Result<bool> {
        Ok(self.stored.is_none() && self.answer.fill_buf()?.is_empty())
    }

    /// The whole output, from its start.
    pub fn output(&mut self) -> io::Result<&mut SpooledTempFile> {
        let stored = self.store()?;
        stored.rewind()?;
        Ok(stored)
    }

    fn store(&mut self) -> io::Result<&mut SpooledTempFile> {
        let stored = match self.stored.take() {
            Some(stored) => stored,
            None => {
                let mut stored = SpooledTempFile::new(IN_MEMORY);
                self.answer.rewind()?;
                io::copy(&mut self.answer.by_ref().take(self.length), &mut stored)
                    .map_err(unstored)?;
                stored
            }
        };
        Ok(self.stored.insert(stored))
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut taken = 0;
        if self.stored.is_none() {
            let expected = self.answer.fill_buf()?;
            let length = expected.len().min(bytes.len());
            if expected[..length] == bytes[..length] {
                self.answer.consume(length);
                taken = length;
            }
        }
        if taken == 0 {
            taken = self.store()?.write(bytes).map_err(unstored)?;
        }
        self.length += taken as u64;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn unstored(cause: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot store the output in the temporary folder: {}",
        text::reason(&cause)
    ))
}
