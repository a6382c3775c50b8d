//! Rewrites a text, piece by piece, so that lines with the same tokens have the same bytes.

use crate::judge::check::compare::PIECE_SIZE;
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

    /// Appends the normal form of `piece` to `normal`. Some bytes may be held back until the next newline.
    pub fn push(&mut self, piece: &[u8], normal: &mut Vec<u8>) {
        match &mut self.lowercase {
            Some(lowercase) => self.spacing.push(&lowercase.convert(piece), normal),
            None => self.spacing.push(piece, normal),
        }
    }
}

#[derive(Default)]
struct Spacing {
    /// The current line already has a token.
    has_token: bool,
    /// Whitespace has followed that token, so the line's next token needs a space before it.
    needs_space: bool,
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

    /// Copies 8 bytes at a time, and keeps the bytes that come before the first whitespace.
    fn push_bytes(&mut self, mut piece: &[u8], normal: &mut Vec<u8>) {
        const ONES: u64 = u64::MAX / 0xff;
        let mut end = normal.len();
        normal.resize(end + piece.len() + 9, 0);
        let buffer = &mut normal[..];
        let (mut has_token, mut needs_space) = (self.has_token, self.needs_space);
        while let Some(&byte) = piece.first() {
            let mut length = 1;
            if byte == b'\n' {
                buffer[end] = byte;
                end += 1;
                (has_token, needs_space) = (false, false);
            } else if is_space(byte) {
                needs_space = has_token;
            } else {
                buffer[end] = b' ';
                end += usize::from(needs_space);
                buffer[end] = byte;
                if let Some(bytes) = piece.first_chunk() {
                    buffer[end..end + 8].copy_from_slice(bytes);
                    // The lowest set bit of `low_bytes` marks the first space or control character.
                    let word = u64::from_le_bytes(*bytes);
                    let low_bytes = word.wrapping_sub(ONES * 0x21) & !word & (ONES << 7);
                    length = (low_bytes.trailing_zeros() as usize / 8).max(1);
                }
                end += length;
                (has_token, needs_space) = (true, false);
            }
            piece = &piece[length..];
        }
        (self.has_token, self.needs_space) = (has_token, needs_space);
        normal.truncate(end);
    }
}

/// Whether a text that starts and ends with a token needs no change. The loop has no early
/// exit, so that the compiler can take many bytes at a time.
fn is_normal(text: &[u8]) -> bool {
    let mut needs_change = false;
    for (&byte, &next) in text.iter().zip(&text[1..]) {
        needs_change |= (byte == b'\t')
            | (byte.wrapping_sub(0x0b) < 3)
            | ((byte == b' ') & ((next == b' ') | (next == b'\n')))
            | ((byte == b'\n') & (next == b' '));
    }
    !needs_change
}

#[derive(Default)]
struct Lowercase {
    /// The start of a token that has not ended yet.
    token: Vec<u8>,
    /// The token is very long. As in the other comparisons, only its ASCII letters are then lowered.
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
            self.is_long |= self.token.len() - usize::from(has_ended) >= PIECE_SIZE;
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
