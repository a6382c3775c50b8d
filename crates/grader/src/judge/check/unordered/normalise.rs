//! Rewrites a text, piece by piece, so that lines with the same tokens have the same bytes.

use crate::judge::check::compare::PIECE;
use crate::model::is_space;

/// Leaves one space between the tokens of a line, and none around them. Every newline stays.
pub struct Normaliser {
    spacing: Spacing,
    lowercase: Option<Lowercase>,
}

impl Normaliser {
    pub fn new(ignore_case: bool) -> Self {
        Self {
            spacing: Spacing::default(),
            lowercase: ignore_case.then(Lowercase::default),
        }
    }

    /// Some bytes may be held back until the next newline.
    pub fn push(&mut self, piece: &[u8], normal: &mut Vec<u8>) {
        match &mut self.lowercase {
            Some(lowercase) => self.spacing.push(&lowercase.convert(piece), normal),
            None => self.spacing.push(piece, normal),
        }
    }
}

#[derive(Default)]
struct Spacing {
    /// The line has had a token.
    has_token: bool,
    /// Whitespace has come since, so the line's next token needs a space before it.
    owes_space: bool,
}

impl Spacing {
    fn push(&mut self, piece: &[u8], normal: &mut Vec<u8>) {
        let first = piece.iter().position(|&byte| !is_space(byte));
        let last = piece.iter().rposition(|&byte| !is_space(byte));
        match first.zip(last) {
            Some((first, last)) if is_normal(&piece[first..=last]) => {
                self.push_bytes(&piece[..=first], normal);
                normal.extend_from_slice(&piece[first + 1..last + 1]);
                self.push_bytes(&piece[last + 1..], normal);
            }
            _ => self.push_bytes(piece, normal),
        }
    }

    /// Copies 8 bytes at a time, and keeps those before the first whitespace among them.
    fn push_bytes(&mut self, mut piece: &[u8], normal: &mut Vec<u8>) {
        const ONES: u64 = u64::MAX / 0xff;
        let mut end = normal.len();
        normal.resize(end + piece.len() + 9, 0);
        let room = &mut normal[..];
        let (mut has_token, mut owes_space) = (self.has_token, self.owes_space);
        while let Some(&byte) = piece.first() {
            let mut length = 1;
            if byte == b'\n' {
                room[end] = byte;
                end += 1;
                (has_token, owes_space) = (false, false);
            } else if is_space(byte) {
                owes_space = has_token;
            } else {
                room[end] = b' ';
                end += usize::from(owes_space);
                room[end] = byte;
                if let Some(bytes) = piece.first_chunk() {
                    room[end..end + 8].copy_from_slice(bytes);
                    // Its lowest bit that is set marks the first space or control character.
                    let word = u64::from_le_bytes(*bytes);
                    let low_bytes = word.wrapping_sub(ONES * 0x21) & !word & (ONES << 7);
                    length = (low_bytes.trailing_zeros() as usize / 8).max(1);
                }
                end += length;
                (has_token, owes_space) = (true, false);
            }
            piece = &piece[length..];
        }
        (self.has_token, self.owes_space) = (has_token, owes_space);
        normal.truncate(end);
    }
}

/// Whether a text that starts and ends with a token needs no change. The loop has no early
/// exit, so that the compiler can take many bytes at a time.
fn is_normal(text: &[u8]) -> bool {
    let mut is_odd = false;
    for (&byte, &next) in text.iter().zip(&text[1..]) {
        is_odd |= (byte == b'\t')
            | (byte.wrapping_sub(0x0b) < 3)
            | ((byte == b' ') & ((next == b' ') | (next == b'\n')))
            | ((byte == b'\n') & (next == b' '));
    }
    !is_odd
}

#[derive(Default)]
struct Lowercase {
    /// The start of a token that has not ended yet.
    token: Vec<u8>,
    /// As in the other comparisons, only the ASCII letters of a very long token have a case.
    is_long: bool,
}

impl Lowercase {
    fn convert(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut lower = Vec::with_capacity(piece.len());
        let first = piece.iter().position(|&byte| is_space(byte));
        let last = piece.iter().rposition(|&byte| is_space(byte));
        match first.zip(last) {
            Some((first, last)) if piece[first..last].is_ascii() => {
                self.push_tokens(&piece[..=first], &mut lower);
                lower.extend(piece[first + 1..last + 1].to_ascii_lowercase());
                self.push_tokens(&piece[last + 1..], &mut lower);
            }
            _ => self.push_tokens(piece, &mut lower),
        }
        lower
    }

    fn push_tokens(&mut self, piece: &[u8], lower: &mut Vec<u8>) {
        for part in piece.split_inclusive(|&byte| is_space(byte)) {
            let has_ended = part.last().is_some_and(|&byte| is_space(byte));
            self.token.extend_from_slice(part);
            self.is_long |= self.token.len() - usize::from(has_ended) >= PIECE;
            if !has_ended && !self.is_long {
                return;
            }
            match str::from_utf8(&self.token) {
                Ok(token) if !self.is_long => lower.extend(token.to_lowercase().bytes()),
                _ => lower.extend(self.token.iter().map(u8::to_ascii_lowercase)),
            }
            self.token.clear();
            self.is_long &= !has_ended;
        }
    }
}
