//! Reads text files however people saved them. The result is the clean form: UTF-8 with no
//! byte-order mark, and with LF at the end of every line.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::model::{Encoding, Reading};

const CHUNK: usize = 64 << 10;

/// Decodes `source` by its byte-order mark, or as `encoding` if it has none.
fn decode(source: impl Read, encoding: Encoding) -> impl Read {
    let utf16 = match encoding {
        Encoding::Utf8 => None,
        Encoding::Utf16Le => Some(encoding_rs::UTF_16LE),
        Encoding::Utf16Be => Some(encoding_rs::UTF_16BE),
    };
    DecodeReaderBytesBuilder::new()
        .encoding(utf16)
        .utf8_passthru(utf16.is_none())
        .bom_override(true)
        .strip_bom(true)
        .build(source)
}

/// Writes the clean form of `source` to `sink`, in bounded memory.
pub fn copy_clean(source: impl Read, encoding: Encoding, sink: &mut impl Write) -> io::Result<()> {
    let mut text = decode(source, encoding);
    let (mut chunk, mut clean, mut lone_cr) = (Vec::new(), Vec::new(), None);
    loop {
        let is_last = text.by_ref().take(CHUNK as u64).read_to_end(&mut chunk)? < CHUNK;
        // The last byte waits for the next chunk, since it may be the first half of a CRLF.
        let mut end = chunk.len().saturating_sub(1);
        let lone_cr = *lone_cr.get_or_insert_with(|| {
            let lines_end_in_cr = !chunk.contains(&b'\n') && chunk[..end].contains(&b'\r');
            if lines_end_in_cr { b'\n' } else { b'\r' }
        });
        if is_last {
            if chunk.last().is_some_and(|last| *last != b'\n') {
                chunk.push(b'\n');
            }
            end = chunk.len();
        }
        let mut start = 0;
        for cr in memchr::memchr_iter(b'\r', &chunk[..end]) {
            clean.extend_from_slice(&chunk[start..cr]);
            if chunk[cr + 1] != b'\n' {
                clean.push(lone_cr);
            }
            start = cr + 1;
        }
        clean.extend_from_slice(&chunk[start..end]);
        sink.write_all(&clean)?;
        if is_last {
            return Ok(());
        }
        clean.clear();
        chunk.drain(..end);
    }
}

/// The clean form of a whole file that is in UTF-8 or has a byte-order mark.
pub fn clean(file: &[u8]) -> Vec<u8> {
    read_as(file, Reading::Text(Encoding::Utf8))
}

/// The content of a file of test data, as a solution gets it.
pub fn read_as(file: &[u8], reading: Reading) -> Vec<u8> {
    let Reading::Text(encoding) = reading else {
        return file.to_vec();
    };
    let mut clean = Vec::with_capacity(file.len() + 1);
    copy_clean(file, encoding, &mut clean).expect("reading and writing memory cannot fail");
    clean
}

/// Fails if `file` is declared to be UTF-16, and cannot be. Test data always has some ASCII, if only
/// a line end, whereas UTF-8 or the other byte order decodes to text that has none.
pub fn check_encoding(file: impl Read, reading: Reading) -> io::Result<()> {
    let Reading::Text(encoding @ (Encoding::Utf16Le | Encoding::Utf16Be)) = reading else {
        return Ok(());
    };
    let mut start = Vec::new();
    file.take(CHUNK as u64).read_to_end(&mut start)?;
    if start.is_empty() || has_mark(&start) {
        return Ok(());
    }
    let mut text = Vec::new();
    decode(&start[..], encoding).read_to_end(&mut text)?;
    if text.iter().any(u8::is_ascii) {
        return Ok(());
    }
    let name = encoding.name();
    Err(io::Error::other(format!(
        "it is not in {name}, as `encoding` says; correct that setting, or save the file with a byte-order mark"
    )))
}

/// The bytes to save, so that `content` is read back correctly. In a suite of UTF-16 data, UTF-8
/// text needs a byte-order mark for that.
pub fn to_save(content: &[u8], reading: Reading) -> Cow<'_, [u8]> {
    match reading {
        Reading::Text(Encoding::Utf16Le | Encoding::Utf16Be) if !has_mark(content) => {
            ["\u{feff}".as_bytes(), content].concat().into()
        }
        _ => content.into(),
    }
}

fn has_mark(start: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(start).is_some()
}

/// Whether a file is in the clean form already, so that it needs no copy.
pub fn is_clean(mut file: impl BufRead, encoding: Encoding) -> io::Result<bool> {
    if encoding != Encoding::Utf8 || has_mark(file.fill_buf()?) {
        return Ok(false);
    }
    let mut ends_in_newline = true;
    while let chunk @ [.., last] = file.fill_buf()? {
        if memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        ends_in_newline = *last == b'\n';
        let length = chunk.len();
        file.consume(length);
    }
    Ok(ends_in_newline)
}

/// The first bytes of a file, as they are.
pub fn read_start(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(max_bytes.min(8 << 10) as usize);
    File::open(path)?.take(max_bytes).read_to_end(&mut start)?;
    Ok(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Encoding::{Utf8, Utf16Be, Utf16Le};

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_to_save_a_text_gives_the_same_bytes() {
        let mut rng = fastrand::Rng::with_seed(1);
        // The long texts put a random character on the border between two chunks.
        for padding in (0..30).chain(CHUNK - 25..CHUNK - 5) {
            let mut text = format!("12\n{}", "a".repeat(padding));
            text.extend((0..20).filter_map(|_| rng.choice(['1', ' ', '\n', '\n', 'ñ', '𝄞'])));
            text.push_str("z\n");
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            let mut files = vec![
                (text.clone().into_bytes(), Utf8),
                (text.trim_end().into(), Utf8),
                (text.replace('\n', "\r").into_bytes(), Utf8),
                (windows.clone().into_bytes(), Utf8),
                (utf16(&windows, u16::to_le_bytes), Utf16Le),
                (utf16(&windows, u16::to_be_bytes), Utf16Be),
            ];
            for setting in [Utf8, Utf16Le, Utf16Be] {
                files.push((marked.clone().into_bytes(), setting));
                files.push((utf16(&marked, u16::to_le_bytes), setting));
                files.push((utf16(&marked, u16::to_be_bytes), setting));
                files.push((
                    to_save(text.as_bytes(), Reading::Text(setting)).into(),
                    setting,
                ));
            }
            for (number, (file, setting)) in files.into_iter().enumerate() {
                let read = read_as(&file, Reading::Text(setting));
                assert!(read == text.as_bytes(), "file {number}, padding {padding}");
                assert_eq!(is_clean(&file[..], setting).unwrap(), read == file);
            }
        }
    }

    #[test]
    fn a_file_that_cannot_be_in_the_declared_encoding_is_refused() {
        for (file, encoding, is_accepted) in [
            (&b"1\0\n\0"[..], Utf16Le, true),
            (b"\x001\0\n", Utf16Be, true),
            (b"", Utf16Le, true),
            (b"\xef\xbb\xbf\xc3\xb1", Utf16Le, true),
            (b"1\0\n\0", Utf16Be, false),
            (b"10 20\n", Utf16Le, false),
            (b"7", Utf16Be, false),
            (b"\xff\0", Utf8, true),
        ] {
            let checked = check_encoding(file, Reading::Text(encoding));
            assert_eq!(checked.is_ok(), is_accepted, "{file:?}");
        }
    }

    #[test]
    fn nothing_is_guessed_and_other_bytes_are_left_alone() {
        for (file, wanted) in [
            (&b""[..], &b""[..]),
            (b"\xef\xbb\xbf", b""),
            (b"\xff\xfe", b""),
            (b"\xfe\xff", b""),
            (b"1", b"1\n"),
            (b"1\r", b"1\n"),
            (b"a\rb\n\xff\n\n", b"a\rb\n\xff\n\n"),
            (b"a\r\r\n", b"a\r\n"),
            (b"\xef\xbb\xbf\xff\n", b"\xff\n"),
            (b"A\0B\0\n", b"A\0B\0\n"),
            (b"\0A\0B\n", b"\0A\0B\n"),
            (b"\xff\xfeA\0B", "A\u{fffd}\n".as_bytes()),
        ] {
            assert_eq!(clean(file), wanted, "{file:?}");
        }
    }
}
