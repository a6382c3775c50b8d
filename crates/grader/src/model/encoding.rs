//! Text files as people save them, turned into the clean form: UTF-8 with no
//! byte-order mark, and LF at the end of every line.

use std::io::{self, BufRead};

const BOM: &[u8] = b"\xef\xbb\xbf";

/// Cleans a file piece by piece.
pub struct Cleaner {
    /// How two bytes make a unit, if the file is UTF-16.
    utf16: Option<fn([u8; 2]) -> u16>,
    /// Lines end in CR alone.
    cr_only: bool,
    /// Bytes of the byte-order mark that are still to be dropped.
    skip: usize,
    /// The start of a UTF-16 character whose end is in the next piece.
    undecoded: Vec<u8>,
    /// The last piece ended in CR, which the next one may turn into a CRLF.
    pending_cr: bool,
    line_open: bool,
}

impl Cleaner {
    /// `head` is the start of the file, which tells its encoding. It is not consumed.
    pub fn new(head: &[u8]) -> Self {
        let little = u16::from_le_bytes as fn([u8; 2]) -> u16;
        let big = u16::from_be_bytes as fn([u8; 2]) -> u16;
        let (utf16, skip) = match head {
            [0xff, 0xfe, ..] => (Some(little), 2),
            [0xfe, 0xff, ..] => (Some(big), 2),
            [b'\t'..=b'~', 0, b'\t'..=b'~', 0, ..] => (Some(little), 0),
            [0, b'\t'..=b'~', 0, b'\t'..=b'~', ..] => (Some(big), 0),
            _ if head.starts_with(BOM) => (None, BOM.len()),
            _ => (None, 0),
        };
        let before_last = &head[..head.len().saturating_sub(2)];
        Self {
            utf16,
            cr_only: memchr::memchr(b'\n', head).is_none()
                && memchr::memchr(b'\r', before_last).is_some(),
            skip,
            undecoded: Vec::new(),
            pending_cr: false,
            line_open: false,
        }
    }

    /// Whether the file is in another encoding, or starts with a byte-order mark.
    pub fn recodes(&self) -> bool {
        self.utf16.is_some() || self.skip > 0
    }

    pub fn push(&mut self, piece: &[u8], clean: &mut Vec<u8>) {
        let skipped = self.skip.min(piece.len());
        self.skip -= skipped;
        let piece = &piece[skipped..];
        match self.utf16 {
            None => self.push_lines(piece, clean),
            Some(unit) => {
                self.undecoded.extend_from_slice(piece);
                let text = self.decode(unit);
                self.push_lines(text.as_bytes(), clean);
            }
        }
    }

    pub fn finish(mut self, clean: &mut Vec<u8>) {
        if !self.undecoded.is_empty() {
            self.push_lines("\u{fffd}".as_bytes(), clean);
        }
        if self.line_open || self.pending_cr {
            clean.push(b'\n');
        }
    }

    /// Takes the whole characters out of `undecoded`.
    fn decode(&mut self, unit: fn([u8; 2]) -> u16) -> String {
        let pairs = self.undecoded.as_chunks::<2>().0;
        let mut units: Vec<u16> = pairs.iter().map(|pair| unit(*pair)).collect();
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.undecoded.drain(..units.len() * 2);
        String::from_utf16_lossy(&units)
    }

    fn push_lines(&mut self, mut text: &[u8], clean: &mut Vec<u8>) {
        let start = clean.len();
        while let Some(&first) = text.first() {
            if self.pending_cr && first != b'\n' {
                clean.push(if self.cr_only { b'\n' } else { b'\r' });
            }
            let cr = memchr::memchr(b'\r', text);
            clean.extend_from_slice(&text[..cr.unwrap_or(text.len())]);
            self.pending_cr = cr.is_some();
            text = cr.map_or(&[], |at| &text[at + 1..]);
        }
        if let Some(&last) = clean[start..].last() {
            self.line_open = last != b'\n';
        }
    }
}

/// Hands the clean form of `source` to `take`, piece by piece.
pub fn clean_stream(
    mut source: impl BufRead,
    mut take: impl FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<()> {
    let mut cleaner = Cleaner::new(source.fill_buf()?);
    let mut clean = Vec::new();
    while let piece @ [_, ..] = source.fill_buf()? {
        cleaner.push(piece, &mut clean);
        take(&clean)?;
        clean.clear();
        let length = piece.len();
        source.consume(length);
    }
    cleaner.finish(&mut clean);
    take(&clean)
}

/// The clean form of a whole file.
pub fn clean(file: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(file.len() + 1);
    let mut cleaner = Cleaner::new(file);
    cleaner.push(file, &mut clean);
    cleaner.finish(&mut clean);
    clean
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_to_save_a_text_gives_the_same_bytes_in_any_pieces() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut text = "12\nab".to_owned();
            text.extend(
                (0..rng.usize(..20)).filter_map(|_| rng.choice(['1', ' ', '\n', 'ñ', '𝄞'])),
            );
            text.push_str("z\n");
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            for saved in [
                text.clone().into_bytes(),
                text.trim_end().into(),
                text.replace('\n', "\r").into_bytes(),
                windows.clone().into_bytes(),
                marked.clone().into_bytes(),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
                utf16(&windows, u16::to_le_bytes),
            ] {
                let (mut cleaner, mut got) = (Cleaner::new(&saved), Vec::new());
                for piece in saved.chunks(rng.usize(1..9)) {
                    cleaner.push(piece, &mut got);
                }
                cleaner.finish(&mut got);
                assert_eq!(got, text.as_bytes(), "{saved:?}");
            }
        }
    }

    #[test]
    fn other_bytes_are_left_alone() {
        assert_eq!(clean(b""), b"");
        assert_eq!(clean(BOM), b"");
        assert_eq!(clean(b"a\rb\n\xff\n\n"), b"a\rb\n\xff\n\n");
    }
}
