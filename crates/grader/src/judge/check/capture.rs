//! Takes a solution's output as it arrives. As long as the output repeats the answer byte for byte,
//! nothing needs to be stored. Most right outputs do so to their end.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::exec::interrupt;
use crate::judge::case_context::CaseContext;
use crate::judge::test_data;
use crate::model::text;

/// If `rest` grows beyond this many bytes, it moves to a temporary file that has no name.
const MAX_IN_MEMORY: usize = 1 << 20;

/// All writing must be done before any reading.
pub struct Capture {
    answer: BufReader<File>,
    /// The output is this many bytes from the start of the answer, followed by `rest`.
    matched: u64,
    rest: SpooledTempFile,
    length: u64,
    /// The offset of the next read.
    position: u64,
}

impl Capture {
    pub fn new(context: CaseContext) -> io::Result<Self> {
        let answer = context
            .answer()
            .map_or_else(tempfile::tempfile, test_data::open_raw)?;
        Ok(Self {
            answer: BufReader::with_capacity(64 << 10, answer),
            matched: 0,
            rest: SpooledTempFile::new(MAX_IN_MEMORY),
            length: 0,
            position: 0,
        })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn is_identical(&self) -> io::Result<bool> {
        Ok(self.matched == self.length && self.answer.get_ref().metadata()?.len() == self.length)
    }

    /// Rewinds, so that the whole output can be read.
    pub fn rewound(&mut self) -> &mut Self {
        self.position = 0;
        self
    }
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut taken = 0;
        if self.matched == self.length {
            let expected = self.answer.fill_buf()?;
            let length = expected.len().min(bytes.len());
            if expected[..length] == bytes[..length] {
                self.answer.consume(length);
                self.matched += length as u64;
                taken = length;
            }
        }
        if taken == 0 {
            taken = self.rest.write(bytes).map_err(storage_error)?;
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
        let read = match self.position.checked_sub(self.matched) {
            Some(offset) => {
                self.rest.seek(SeekFrom::Start(offset))?;
                self.rest.read(buffer)?
            }
            None => {
                let answer = self.answer.get_mut();
                answer.seek(SeekFrom::Start(self.position))?;
                match answer.take(self.matched - self.position).read(buffer)? {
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

fn storage_error(cause: io::Error) -> io::Error {
    let message = "cannot store the output in the temporary folder";
    io::Error::other(format!("{message}: {}", text::reason(&cause)))
}
