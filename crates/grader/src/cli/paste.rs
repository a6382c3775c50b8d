//! Reads text that a person types or pastes into the terminal.
//!
//! A terminal's own line editing cuts long lines (at 4095 bytes on Linux), doubles the line ends of
//! CRLF, and needs Ctrl-D twice after an unfinished line. So on Unix the grader edits lines itself.

pub use self::system::{END_KEY, Terminal};

/// `text` with half of its line ends, if all of those between its lines come in pairs. Some
/// terminals, such as tmux, paste CRLF as two line ends.
pub fn without_doubled_line_ends(text: &[u8]) -> Option<Vec<u8>> {
    let lines = Vec::from_iter(text.trim_ascii_end().split(|&byte| byte == b'\n'));
    let is_doubled = lines.len() > 1 && lines.iter().skip(1).step_by(2).all(|line| line.is_empty());
    let kept = lines.iter().step_by(2).flat_map(|line| [line, &b"\n"[..]]);
    is_doubled.then(|| kept.flatten().copied().collect())
}

#[cfg(unix)]
mod system {
    use std::io::{self, BufRead, Write};

    use rustix::stdio::stdin;
    use rustix::termios::{
        self, InputModes, LocalModes, OptionalActions, SpecialCodeIndex, Termios,
    };

    use crate::exec::interrupt;

    pub const END_KEY: &str = "Ctrl-D";
    const CTRL_D: u8 = 0x04;
    const CTRL_U: u8 = 0x15;
    const ESCAPE: u8 = 0x1b;
    const BACKSPACE: [u8; 2] = [0x08, 0x7f];

    /// The terminal on stdin. Its settings are restored when this is dropped.
    pub struct Terminal {
        original: Termios,
    }

    impl Terminal {
        pub fn open() -> io::Result<Self> {
            // Unless signals are caught, Ctrl-C would end the grader before it restores the terminal.
            interrupt::catch()?;
            let original = termios::tcgetattr(stdin())?;
            let mut unbuffered = original.clone();
            unbuffered.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
            unbuffered.input_modes -= InputModes::ICRNL;
            // A read returns after a tenth of a second, so that a signal is noticed.
            unbuffered.special_codes[SpecialCodeIndex::VMIN] = 0;
            unbuffered.special_codes[SpecialCodeIndex::VTIME] = 1;
            // Ctrl-Z would let the shell put back its own settings.
            unbuffered.special_codes[SpecialCodeIndex::VSUSP] = libc::_POSIX_VDISABLE;
            termios::tcsetattr(stdin(), OptionalActions::Now, &unbuffered)?;
            Ok(Self { original })
        }

        /// Reads up to the next `END_KEY`. After an error or a signal, `text` has what was read.
        pub fn read(&self, text: &mut Vec<u8>) -> io::Result<()> {
            let (mut keys, mut editor) = (io::stdin().lock(), Editor::default());
            loop {
                let typed = keys.fill_buf()?;
                if typed.is_empty() {
                    interrupt::check().inspect_err(|_| _ = io::stderr().write_all(b"\n"))?;
                    // This fails if the terminal has been closed.
                    termios::tcgetattr(stdin())?;
                }
                // A Ctrl-D that was typed before the terminal was opened arrives as a NUL.
                let end = memchr::memchr2(CTRL_D, 0, typed);
                let mut echo = Vec::new();
                for &key in &typed[..end.unwrap_or(typed.len())] {
                    editor.press(key, text, &mut echo);
                }
                let used = end.map_or(typed.len(), |end| end + 1);
                keys.consume(used);
                if end.is_some() && text.last().is_some_and(|last| *last != b'\n') {
                    text.push(b'\n');
                    echo.push(b'\n');
                }
                let _ = io::stderr().write_all(&echo);
                if end.is_some() {
                    return Ok(());
                }
            }
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            let _ = termios::tcsetattr(stdin(), OptionalActions::Now, &self.original);
        }
    }

    /// What the previous key means for the next one.
    #[derive(Clone, Copy, Default)]
    enum Editor {
        #[default]
        Plain,
        AfterCarriageReturn,
        AfterEscape,
        /// Inside the code of a key such as an arrow, which is no part of the text.
        InKeyCode,
    }

    impl Editor {
        /// Applies `key` to `text`, and adds to `echo` what the terminal should show for it.
        fn press(&mut self, key: u8, text: &mut Vec<u8>, echo: &mut Vec<u8>) {
            match (std::mem::take(self), key) {
                (Self::AfterEscape, b'[' | b'O') | (Self::InKeyCode, b' '..=b'?') => {
                    *self = Self::InKeyCode
                }
                (Self::InKeyCode, b'@'..=b'~') | (Self::AfterCarriageReturn, b'\n') => {}
                (_, ESCAPE) => *self = Self::AfterEscape,
                (_, b'\r') => {
                    self.press(b'\n', text, echo);
                    *self = Self::AfterCarriageReturn;
                }
                (_, CTRL_U) => while erase(text, echo) {},
                _ if BACKSPACE.contains(&key) => _ = erase(text, echo),
                _ if key.is_ascii_control() && !key.is_ascii_whitespace() => {}
                _ => {
                    text.push(key);
                    echo.push(key);
                }
            }
        }
    }

    /// Erases the last character of the line. Returns false if the line is empty.
    fn erase(text: &mut Vec<u8>, echo: &mut Vec<u8>) -> bool {
        let starts_character = |byte: &u8| byte & 0xc0 != 0x80;
        let Some(start) = text
            .iter()
            .rposition(starts_character)
            .filter(|&at| text[at] != b'\n')
        else {
            return false;
        };
        text.truncate(start);
        echo.extend(b"\x08 \x08");
        true
    }

    #[cfg(test)]
    mod tests {
        #[test]
        fn keys_edit_the_current_line() {
            for (keys, wanted) in [
                ("1\t2\r3\r\n\r\n4\n\n", "1\t2\n3\n\n4\n\n"),
                ("añ\x7fb\x08c", "ac"),
                ("1\r\x7f22\x153", "1\n3"),
                ("1\x1b[D\x1bOA\x1b[1;5C2\x01", "12"),
                ("\x1b[200~[1]\x1b[201~", "[1]"),
            ] {
                let (mut editor, mut text) = (super::Editor::default(), Vec::new());
                for key in keys.bytes() {
                    editor.press(key, &mut text, &mut Vec::new());
                }
                assert_eq!(text, wanted.as_bytes(), "{keys:?}");
            }
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io::{self, Read};

    pub const END_KEY: &str = "Ctrl-Z and Enter";

    pub struct Terminal;

    impl Terminal {
        pub fn open() -> io::Result<Self> {
            Ok(Self)
        }

        pub fn read(&self, text: &mut Vec<u8>) -> io::Result<()> {
            io::stdin().read_to_end(text)?;
            crate::exec::interrupt::check()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn line_ends_are_halved_only_if_all_are_doubled() {
        for (text, halved) in [
            ("1\n\n2 3\n", Some("1\n2 3\n")),
            ("1\n\n\n\n2\n\n3\n\n", Some("1\n\n2\n3\n")),
            ("1\n\n2\n3\n", None),
            ("1\n\n\n2\n", None),
            ("1\n\n", None),
        ] {
            let found = super::without_doubled_line_ends(text.as_bytes());
            assert_eq!(found.as_deref(), halved.map(str::as_bytes), "{text:?}");
        }
    }
}
