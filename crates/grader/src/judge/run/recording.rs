//! Records a solution's stderr or a dialogue as it arrives, up to a bound.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, Write};

use tempfile::SpooledTempFile;

use crate::model::{DialogueLayout, Size, Speaker};

/// The bound without `--full`. This much stays in memory, so a case that passes needs no file.
const USUAL_BOUND: Size = Size::mib(8);
const FULL_BOUND: Size = Size::mib(256);
/// The end is kept even beyond the bound, because that is where a crash is reported.
const END_BYTES: usize = 32 << 10;

pub struct Recording {
    start: SpooledTempFile,
    /// How many more bytes `start` may take.
    room: u64,
    end: VecDeque<u8>,
    left_out: u64,
    is_empty: bool,
}

impl Recording {
    pub fn new(is_full: bool) -> Self {
        Self {
            start: SpooledTempFile::new(USUAL_BOUND.0 as usize),
            room: if is_full { FULL_BOUND.0 } else { USUAL_BOUND.0 },
            end: VecDeque::new(),
            left_out: 0,
            is_empty: true,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// All that was kept. A line says so where something was left out.
    pub fn reader(&mut self) -> io::Result<impl BufRead> {
        self.start.rewind()?;
        let gap = match self.left_out {
            0 => String::new(),
            bytes => format!("\n[the grader left out {} here]\n", Size(bytes)),
        };
        Ok(BufReader::new(
            (&mut self.start)
                .chain(Cursor::new(gap))
                .chain(&*self.end.make_contiguous()),
        ))
    }

    fn push(&mut self, bytes: &[u8]) {
        self.is_empty &= bytes.is_empty();
        let (fits, mut rest) = bytes.split_at(self.room.min(bytes.len() as u64) as usize);
        self.room -= fits.len() as u64;
        // A full disk only lowers the bound.
        if self.start.write_all(fits).is_err() {
            (self.room, rest) = (0, bytes);
        }
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(END_BYTES);
        self.end.drain(..excess);
        self.left_out += excess as u64;
    }
}

impl Write for Recording {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A whole dialogue, in which each line starts with its speaker's name.
pub struct DialogueRecording {
    pub text: Recording,
    layout: DialogueLayout,
}

impl DialogueRecording {
    pub fn new() -> Self {
        Self {
            text: Recording::new(true),
            layout: DialogueLayout::default(),
        }
    }

    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        let (label, mut text) = (format!("{:>10}: ", speaker.name()), Vec::new());
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            text.extend(self.layout.before(speaker, line, &label).bytes());
            text.extend(line);
        }
        self.text.push(&text);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(mut recording: Recording) -> String {
        io::read_to_string(recording.reader().unwrap()).unwrap()
    }

    #[test]
    fn only_the_middle_of_a_long_stream_is_left_out() {
        let end = "z".repeat(END_BYTES);
        for (middle, kept) in [("", ""), ("mm", "\n[the grader left out 2 B here]\n")] {
            let mut recording = Recording {
                room: 3,
                ..Recording::new(false)
            };
            for part in ["ab", &format!("c{middle}"), &end] {
                recording.push(part.as_bytes());
            }
            assert_eq!(read(recording), format!("abc{kept}{end}"));
        }
    }

    #[test]
    fn each_line_of_a_dialogue_has_one_speaker() {
        let mut dialogue = DialogueRecording::new();
        dialogue.add(Speaker::Solution, b"1\n2");
        dialogue.add(Speaker::Solution, b"3");
        dialogue.add(Speaker::Interactor, b"4\n");
        let expected = "  solution: 1\n  solution: 23\ninteractor: 4\n";
        assert_eq!(read(dialogue.text), expected);
    }
}
