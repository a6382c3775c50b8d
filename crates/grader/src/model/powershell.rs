//! Quotes words for PowerShell, in which the commands that are suggested on Windows must work.

use super::text::printable;

/// Quotes a word so that PowerShell reads it back unchanged, and a terminal does not act on it.
pub fn word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"/\._-+=:".contains(c);
    // PowerShell splits a word such as `-DN=1.5` at its dot.
    let looks_like_parameter =
        word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !looks_like_parameter {
        return word.to_owned();
    }
    // Double quotes work in cmd too.
    let mut quoted = String::from('"');
    for c in word.chars() {
        let text = c.to_string();
        match c {
            '$' | '`' | '"' | '\u{201c}'..='\u{201e}' => quoted.extend(['`', c]),
            '\n' => quoted += "`n",
            _ if printable(&text) != text => quoted += &format!("$([char]{})", u32::from(c)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_are_quoted_only_when_they_need_it() {
        for (word, quoted) in [
            (r"C:\José\a.exe", r"C:\José\a.exe"),
            ("--time-limit=1.5s", "--time-limit=1.5s"),
            ("", r#""""#),
            (r"my files\a.c", r#""my files\a.c""#),
            ("-DN=1.5", r#""-DN=1.5""#),
            ("@a,b", r#""@a,b""#),
            ("$(x)`\"", r#""`$(x)```"""#),
            ("a\n\x1b", r#""a`n$([char]27)""#),
        ] {
            assert_eq!(super::word(word), quoted);
        }
    }
}
