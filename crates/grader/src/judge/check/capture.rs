//! Takes a solution's output as it arrives. While it repeats the answer byte for
//! byte, which a right one mostly does to the end, nothing needs storing.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::exec::interrupt;
use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::model::text;

/// A larger rest goes to a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

/// It is written first, and read after that.
pub struct Capture {
    answer: BufReader<File>,
    /// The output starts with so many bytes of the answer, and goes on with `rest`.
    same: u64,
    rest: SpooledTempFile,
    length: u64,
    /// Where it is read from.
    position: u64,
}

impl Capture {
    pub fn new(context: CaseContext) -> io::Result<Self> {
        let answer = context
            .answer()
            .map_or_else(tempfile::tempfile, test_data::open_raw)?;
        Ok(Self {
            answer: BufReader::with_capacity(64 << 10, answer),
            same: 0,
            rest: SpooledTempFile::new(IN_MEMORY),
            length: 0,
            position: 0,
        })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn is_identical(&self) -> io::Result<bool> {
        Ok(self.same == self.length && self.answer.get_ref().metadata()?.len() == self.length)
    }

    /// The whole output, from its start.
    pub fn output(&mut self) -> &mut Self {
        self.position = 0;
        self
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut taken = 0;
        if self.same == self.length {
            let expected = self.answer.fill_buf()?;
            let length = expected.len().min(bytes.len());
            if expected[..length] == bytes[..length] {
                self.answer.consume(length);
                self.same += length as u64;
                taken = length;
            }
        }
        if taken == 0 {
            taken = self.rest.write(bytes).map_err(unstored)?;
        }
        self.length += taken as u64;
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Capture {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        interrupt::check()?;
        let read = match self.position.checked_sub(self.same) {
            Some(offset) => {
                self.rest.seek(SeekFrom::Start(offset))?;
                self.rest.read(buffer)?
            }
            None => {
                let answer = self.answer.get_mut();
                answer.seek(SeekFrom::Start(self.position))?;
                match answer.take(self.same - self.position).read(buffer)? {
                    0 if !buffer.is_empty() => {
                        return Err(io::Error::other("the answer changed during the run"));
                    }
                    read => read,
                }
            }
        };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for Capture {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn unstored(cause: io::Error) -> io::Error {
    io::Error::other(format!(
        "cannot store the output in the temporary folder: {}",
        text::reason(&cause)
    ))
}
