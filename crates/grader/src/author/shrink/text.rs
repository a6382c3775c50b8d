//! An input as tokens and lines, and edits to it that keep its whitespace.

use std::ops::Range;

/// The largest input in bytes. Offsets take 32 bits, which halves the memory for a large input.
pub const MAX_BYTES: usize = u32::MAX as usize;

struct Token {
    start: u32,
    end: u32,
    line: u32,
}

/// Tokens are named by their index. Blank lines do not count as lines.
pub struct Text {
    bytes: Vec<u8>,
    tokens: Vec<Token>,
    /// Each line's first token, and then the number of tokens.
    starts: Vec<u32>,
    /// For each line, the number of consecutive lines, starting with it, that have equally many
    /// tokens.
    equal_lines: Vec<u32>,
}

impl Text {
    pub fn new(bytes: Vec<u8>) -> Self {
        let (mut tokens, mut starts) = (Vec::new(), Vec::new());
        let (mut at, mut at_line_start) = (0, true);
        while let Some(&byte) = bytes.get(at) {
            if byte.is_ascii_whitespace() {
                at_line_start |= byte == b'\n';
                at += 1;
                continue;
            }
            if std::mem::take(&mut at_line_start) {
                starts.push(tokens.len() as u32);
            }
            let start = at as u32;
            while at < bytes.len() && !bytes[at].is_ascii_whitespace() {
                at += 1;
            }
            let (end, line) = (at as u32, starts.len() as u32 - 1);
            tokens.push(Token { start, end, line });
        }
        starts.push(tokens.len() as u32);
        let mut equal_lines = vec![1; starts.len() - 1];
        for (line, starts) in starts.windows(3).enumerate().rev() {
            if starts[1] - starts[0] == starts[2] - starts[1] {
                equal_lines[line] += equal_lines[line + 1];
            }
        }
        Self {
            bytes,
            tokens,
            starts,
            equal_lines,
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn tokens(&self) -> usize {
        self.tokens.len()
    }

    pub fn lines(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn token(&self, at: usize) -> &[u8] {
        &self.bytes[self.tokens[at].start as usize..self.tokens[at].end as usize]
    }

    pub fn line_of(&self, at: usize) -> usize {
        self.tokens[at].line as usize
    }

    /// The tokens of these lines.
    pub fn span(&self, lines: Range<usize>) -> Range<usize> {
        self.starts[lines.start] as usize..self.starts[lines.end] as usize
    }

    pub fn line(&self, line: usize) -> Range<usize> {
        self.span(line..line + 1)
    }

    /// Whether `rows` whole lines of `width` tokens start at the token `at`.
    pub fn has_table(&self, at: usize, rows: usize, width: usize) -> bool {
        let line = self.line_of(at);
        self.line(line) == (at..at + width) && self.equal_lines[line] as usize >= rows
    }

    pub fn integer(&self, at: usize) -> Option<i128> {
        integer(self.token(at))
    }

    /// The value of the token, if it could be a count or an index.
    pub fn size(&self, at: usize) -> Option<usize> {
        Some(u32::try_from(self.integer(at)?).ok()? as usize)
    }

    /// The whitespace before a token, or after the last.
    fn gap(&self, at: usize) -> &[u8] {
        let start = at.checked_sub(1).map_or(0, |at| self.tokens[at].end);
        let next = self.tokens.get(at);
        &self.bytes[start as usize..next.map_or(self.bytes.len(), |next| next.start as usize)]
    }

    /// The whitespace to put between two tokens when all tokens between them are removed.
    fn gap_between(&self, left: usize, right: usize) -> &[u8] {
        let (upper, lower) = (self.line_of(left), self.line_of(right));
        if upper == lower || left + 1 == right {
            return self.gap(left + 1);
        }
        let after = self.gap(self.line(upper).end);
        let before = self.gap(self.line(lower).start);
        if after.len() > before.len() {
            after
        } else {
            before
        }
    }

    pub fn edit(&self) -> Edit<'_> {
        Edit {
            text: self,
            edits: vec![TokenEdit::Kept; self.tokens()],
            written: Vec::new(),
        }
    }
}

/// Parses an integer of up to 20 digits, but only if printing it gives the same text. `007` is a
/// word.
pub fn integer(token: &[u8]) -> Option<i128> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    if token != b"0" && (digits.len() > 20 || *digits.first()? == b'0') {
        return None;
    }
    let value = digits.iter().try_fold(0, |value: i128, digit| {
        digit
            .is_ascii_digit()
            .then(|| value * 10 + i128::from(digit - b'0'))
    })?;
    Some(if digits.len() < token.len() {
        -value
    } else {
        value
    })
}

#[derive(Clone)]
enum TokenEdit {
    Kept,
    Removed,
    /// The token is replaced by this range of `Edit::written`.
    Replaced(Range<u32>),
}

pub struct Edit<'a> {
    text: &'a Text,
    edits: Vec<TokenEdit>,
    written: Vec<u8>,
}

impl Edit<'_> {
    pub fn remove(&mut self, tokens: Range<usize>) {
        self.edits[tokens].fill(TokenEdit::Removed);
    }

    /// Replaces the token `at`, unless it has been removed.
    pub fn replace(&mut self, at: usize, token: &[u8]) {
        if !matches!(self.edits[at], TokenEdit::Removed) {
            let start = self.written.len() as u32;
            self.written.extend(token);
            self.edits[at] = TokenEdit::Replaced(start..self.written.len() as u32);
        }
    }

    pub fn set(&mut self, at: usize, number: impl ToString) {
        self.replace(at, number.to_string().as_bytes());
    }

    pub fn remove_letters(&mut self, at: usize, letters: Range<usize>) {
        let word = self.text.token(at);
        self.replace(at, &[&word[..letters.start], &word[letters.end..]].concat());
    }

    pub fn finish(self) -> Vec<u8> {
        let text = self.text;
        let mut bytes = text.gap(0).to_vec();
        let mut last = None;
        for (at, edit) in self.edits.iter().enumerate() {
            let token = match edit {
                TokenEdit::Kept => text.token(at),
                TokenEdit::Removed => continue,
                TokenEdit::Replaced(new) => &self.written[new.start as usize..new.end as usize],
            };
            if let Some(left) = last.replace(at) {
                bytes.extend(text.gap_between(left, at));
            }
            bytes.extend(token);
        }
        if last.is_some() {
            bytes.extend(text.gap(text.tokens()));
        }
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removal_keeps_the_layout() {
        for (input, tokens, left) in [
            ("3\r\n1 2 3\r\n0\r\n", 2..4, "3\r\n1\r\n0\r\n"),
            ("3\n1 2 3\n", 1..3, "3\n3\n"),
            ("a\nb\n\nc", 1..2, "a\n\nc"),
            ("a b c", 2..3, "a b"),
        ] {
            let text = Text::new(input.into());
            let mut edit = text.edit();
            edit.remove(tokens);
            assert_eq!(edit.finish(), left.as_bytes());
        }
    }

    #[test]
    fn integers_print_back_the_same() {
        assert_eq!(integer(b"18446744073709551615"), Some(u64::MAX.into()));
        assert_eq!(integer(b"-12"), Some(-12));
        for word in ["", "-", "-0", "007", "+1", "1.5"] {
            assert_eq!(integer(word.as_bytes()), None);
        }
    }
}
