//! What is kept of a dialogue: its last lines, and all of it if that is asked for.

use std::collections::VecDeque;
use std::sync::mpsc::Sender;
use std::time::SystemTime;

use super::recording::DialogueRecording;
use crate::model::{DialogueLine, Speaker};

const MAX_LINES: usize = 10;
const MAX_LINE_BYTES: usize = 200;

pub struct Transcript {
    pub lines: VecDeque<DialogueLine>,
    /// The last line has had no newline yet.
    is_mid_line: bool,
    /// What the solution prints after this point does not explain the verdict, and is not kept.
    pub interactor_has_ended: bool,
    /// When bytes last moved, in either direction.
    pub last_traffic: SystemTime,
    /// How many bytes the solution has printed.
    pub printed: u64,
    /// If this is set, all that is said is recorded in it.
    pub whole: Option<DialogueRecording>,
    spectator: Option<Sender<(Speaker, Vec<u8>)>>,
}

impl Transcript {
    /// All that is said is also sent to `spectator`.
    pub fn new(spectator: Option<Sender<(Speaker, Vec<u8>)>>) -> Self {
        Self {
            lines: VecDeque::new(),
            is_mid_line: false,
            interactor_has_ended: false,
            last_traffic: SystemTime::now(),
            printed: 0,
            whole: None,
            spectator,
        }
    }

    /// Like `add`, but each line starts with `label`.
    pub fn add_labelled(&mut self, speaker: Speaker, bytes: &[u8], label: Option<&str>) {
        let Some(label) = label else {
            return self.add(speaker, bytes);
        };
        let last = self.lines.back();
        let is_same = |last: &DialogueLine| {
            last.speaker == speaker && last.text.starts_with(label.as_bytes())
        };
        let (mut continues, mut text) = (self.is_mid_line && last.is_some_and(is_same), Vec::new());
        self.is_mid_line = continues;
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !std::mem::take(&mut continues) {
                text.extend(label.bytes());
            }
            text.extend(line);
        }
        self.add(speaker, &text);
    }

    pub fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        self.last_traffic = SystemTime::now();
        if speaker == Speaker::Solution {
            self.printed += bytes.len() as u64;
        }
        if let Some(spectator) = &self.spectator {
            let _ = spectator.send((speaker, bytes.to_vec()));
        }
        if let Some(whole) = &mut self.whole {
            whole.add(speaker, bytes);
        }
        if self.interactor_has_ended {
            return;
        }
        let first_kept = memchr::memrchr_iter(b'\n', bytes).nth(MAX_LINES);
        for line in bytes[first_kept.unwrap_or(0)..].split_inclusive(|&byte| byte == b'\n') {
            let mut text = Vec::new();
            if self.is_mid_line
                && matches!(self.lines.back(), Some(last) if last.speaker == speaker)
            {
                text = self.lines.pop_back().map_or(text, |last| last.text);
            }
            text.extend(line.iter().take(MAX_LINE_BYTES - text.len()));
            self.is_mid_line = !line.ends_with(b"\n");
            self.lines.push_back(DialogueLine { speaker, text });
            if self.lines.len() > MAX_LINES {
                self.lines.pop_front();
            }
        }
    }
}
