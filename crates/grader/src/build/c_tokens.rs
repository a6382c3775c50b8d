//! Splits C or C++ into lines of tokens as the preprocessor does, so that a directive is told from
//! the same words in a comment or a string.

use std::ops::Range;

use memchr::memmem;

const RAW_PREFIXES: [&str; 5] = ["R", "LR", "uR", "UR", "u8R"];

pub struct Token {
    /// The token without its line continuations.
    pub text: String,
    /// Its bytes in the source.
    pub range: Range<usize>,
}

/// The lines that hold a token. A line goes on after a backslash, and through a comment. If a
/// comment or a raw string has no end, the error is the place where it starts.
pub fn split(source: &[u8]) -> Result<Vec<Vec<Token>>, usize> {
    let (text, offsets) = join_continued_lines(source);
    let (mut lines, mut line, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(&first) = text.get(at) {
        let rest = &text[at..];
        if first == b'\n' && !line.is_empty() {
            lines.push(std::mem::take(&mut line));
        } else if first.is_ascii_whitespace() {
            at += 1;
        } else if rest.starts_with(b"//") {
            at += line_length(rest);
        } else if rest.starts_with(b"/*") {
            at += memmem::find(&rest[2..], b"*/").ok_or(offsets[at])? + 4;
        } else {
            let mut end = at + token_length(rest, expects_header(&line));
            let word = String::from_utf8_lossy(&text[at..end]).into_owned();
            if RAW_PREFIXES.contains(&&*word) && text.get(end) == Some(&b'"') {
                // A backslash continues no line in a raw string, so its end is found in the source.
                let after = raw_string_end(source, offsets[end]).ok_or(offsets[at])?;
                end = offsets.partition_point(|offset| *offset < after);
            }
            line.push(Token {
                text: if word == "%:" { "#".into() } else { word },
                range: offsets[at]..offsets[end - 1] + 1,
            });
            at = end;
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    Ok(lines)
}

/// The source without its line continuations, and the offset in the source of each byte of that.
fn join_continued_lines(source: &[u8]) -> (Vec<u8>, Vec<usize>) {
    let (mut text, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(&byte) = source.get(at) {
        if byte == b'\\' {
            // Compilers allow spaces between the backslash and the end of the line.
            let after = &source[at + 1..];
            let spaces = after
                .iter()
                .take_while(|byte| b" \t".contains(byte))
                .count();
            if after.get(spaces) == Some(&b'\n') {
                at += spaces + 2;
                continue;
            }
        }
        text.push(byte);
        offsets.push(at);
        at += 1;
    }
    (text, offsets)
}

fn line_length(text: &[u8]) -> usize {
    memchr::memchr(b'\n', text).unwrap_or(text.len())
}

/// Whether the next token of `line` may be the name of a header, such as `<a/b.h>`.
fn expects_header(line: &[Token]) -> bool {
    let [.., first, second] = line else {
        return false;
    };
    matches!(
        (&*first.text, &*second.text),
        ("#", "include") | ("__has_include", "(")
    )
}

/// The length of the token at the start of `text`. A quote that is not closed, as in
/// `#error don't`, ends with its line.
fn token_length(text: &[u8], may_be_header: bool) -> usize {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$".contains(&byte) || byte > 127;
    let mut length = 1;
    match text[0] {
        open @ (b'<' | b'"') if may_be_header => {
            let close = if open == b'<' { b'>' } else { b'"' };
            let name = memchr::memchr(close, &text[1..line_length(text)]);
            length = name.map_or(1, |name| name + 2);
        }
        quote @ (b'"' | b'\'') => {
            while let Some(&byte) = text.get(length).filter(|byte| **byte != b'\n') {
                length += if byte == b'\\' { 2 } else { 1 };
                if byte == quote {
                    break;
                }
            }
        }
        b'%' if text.starts_with(b"%:") => length = 2,
        first if is_word(first) => loop {
            match text[length..] {
                [next, ..] if is_word(next) => length += 1,
                // In a number, as in `1'000`, an apostrophe starts no literal.
                [b'\'', next, ..] if first.is_ascii_digit() && is_word(next) => length += 2,
                _ => break,
            }
        },
        _ => {}
    }
    length.min(text.len())
}

/// The offset just after the raw string whose opening quote is at `quote`.
fn raw_string_end(source: &[u8], quote: usize) -> Option<usize> {
    let open = quote + memchr::memchr(b'(', &source[quote..])?;
    let close = [b")", &source[quote + 1..open], b"\""].concat();
    Some(open + memmem::find(&source[open..], &close)? + close.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_real_directives_start_a_line() {
        for (source, expected) in [
            ("  #  include <a//b.h> // c\n", "# include <a//b.h>"),
            ("#inc\\\nlude \\ \n \"a\\b.h\"\n", "# include \"a\\b.h\""),
            ("/* a\n*/ # /* b\n*/ pragma once\n", "# pragma once"),
            ("%:include <a>", "# include <a>"),
            ("/*\n#include <a>\n*/\n", ""),
            ("// a \\\n#include <a>\n", ""),
            ("x /*\n*/ #include <a>\n", ""),
            ("s = \"\\\"\\\n#include <a>\";\n", ""),
            ("s = u8R\"x()\"\n#include <a>\n)x\";\n#else", "# else"),
            ("s = R\"()\\\n\"\n#if\n)\";\n#else", "# else"),
            ("s = \"/*\"; c = '\"';\n#else\n// */", "# else"),
            ("n = 1'000; /*\n#if\n*/\n#else", "# else"),
            ("it's /*\n#else", "# else"),
        ] {
            let mut lines = super::split(source.as_bytes()).unwrap();
            lines.retain(|line| line[0].text == "#");
            let words = Vec::from_iter(lines.iter().flatten().map(|token| &*token.text));
            assert_eq!(words.join(" "), expected, "{source}");
        }
    }
}
