//! Turns bytes, paths, lists and errors into text that is safe to show.

use std::ffi::OsStr;
use std::fmt::Write;
use std::io;
use std::path::Path;

/// One line of visible text: control and invisible characters, and bytes that
/// are not UTF-8, become escapes such as `\n`, `\x1b` and `\u{feff}`.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    escape(bytes.as_ref(), is_invisible)
}

/// Quotes a word so that a shell reads it back unchanged, and a terminal does not act on it.
pub fn shell_word(word: &str) -> String {
    if cfg!(windows) {
        super::powershell::word(word)
    } else {
        posix_word(word)
    }
}

fn posix_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-+=:,@".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    if printable(word) == word
        && let Ok(quoted) = shlex::try_quote(word)
    {
        return quoted.into_owned();
    }
    let escaped = word.bytes().map(|byte| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if !b"'\\!".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    });
    format!("$'{}'", escaped.collect::<String>())
}

/// A file's name as an id. Only bytes that are not UTF-8 are escaped, so that
/// different names stay different.
pub fn name(name: &OsStr) -> String {
    escape(name.as_encoded_bytes(), |_| false)
}

/// The last part of `path`, escaped as by `name`. It is empty if the path has no such part.
pub fn file_name(path: &Path) -> String {
    name(path.file_name().unwrap_or_default())
}

/// The first `max` names, and how many were left out: `a, b and 3 more`.
pub fn list(names: impl IntoIterator<Item: AsRef<str>>, max: usize) -> String {
    let names = Vec::from_iter(names);
    let shown = Vec::from_iter(names.iter().take(max).map(AsRef::as_ref)).join(", ");
    match names.len().saturating_sub(max) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// A path relative to `base`, with `/` between its parts. A path outside `base` is given in full.
pub fn relative(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.iter().map(name).collect::<Vec<_>>().join("/"),
        Err(_) => name(path.as_os_str()),
    }
}

/// At most `max` bytes of `text`, followed by `…` if anything was cut off.
pub fn clipped(text: &str, max: usize) -> String {
    let kept = &text[..text.floor_char_boundary(max)];
    format!("{kept}{}", if kept.len() < text.len() { "…" } else { "" })
}

/// `1 case`, `2 cases`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// What went wrong, without the `(os error 2)` that Rust appends.
pub fn reason(error: &io::Error) -> String {
    let text = error.to_string();
    let words = text.split(" (os error").next().unwrap_or_default();
    // Windows ends its messages with a full stop, and some have a place for the file's name.
    let words = match error.raw_os_error() {
        Some(_) if error.kind() == io::ErrorKind::NotFound => "no such file or directory",
        Some(_) => &words.trim_end_matches('.').replace("%1", "the file"),
        None => words,
    };
    let mut chars = words.chars();
    let first = chars.next().map(|first| first.to_ascii_lowercase());
    first.into_iter().chain(chars).collect()
}

/// An I/O error that reads "`action`: reason", such as "cannot make a folder: permission denied".
pub fn io_error(action: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("{action}: {}", reason(cause)))
}

/// The line of a compiler's log that most likely says what is wrong.
pub fn first_error(log: &str) -> &str {
    let lines = || log.lines().map(str::trim);
    let error = lines().find(|line| line.to_lowercase().contains("error"));
    error.or(lines().next()).unwrap_or_default()
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || c.is_whitespace() && c != ' '
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn escape(bytes: &[u8], must_escape: fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if !must_escape(c) => text.push(c),
                '\n' | '\r' | '\t' | '\u{80}'.. => text.extend(c.escape_default()),
                _ => _ = write!(text, "\\x{:02x}", u32::from(c)),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_says_how_many_are_left_out() {
        assert_eq!(list(["a", "b"], 2), "a, b");
        assert_eq!(list(["a", "b", "c", "d", "e"], 2), "a, b and 3 more");
    }

    #[test]
    fn nothing_printable_can_steer_a_terminal() {
        assert_eq!(printable(b"\x1b[2J\xff\r\n"), r"\x1b[2J\xff\r\n");
        assert_eq!(printable("\u{9b}\u{202e}\u{a0}"), r"\u{9b}\u{202e}\u{a0}");
        assert_eq!(printable("turrón 巧"), "turrón 巧");
    }

    #[test]
    fn words_are_quoted_only_when_they_need_it() {
        for (word, quoted) in [
            ("p/sample/1", "p/sample/1"),
            ("José.sh", "José.sh"),
            ("", "''"),
            ("a b", "'a b'"),
            ("$(x)", "'$(x)'"),
            ("a/\x1b.c", r"$'a/\x1b.c'"),
            ("n:1..9\n'a' \\!", r"$'n:1..9\n\x27a\x27 \x5c\x21'"),
        ] {
            assert_eq!(posix_word(word), quoted);
        }
    }
}
