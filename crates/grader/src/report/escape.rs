//! Escapes text so that a terminal or a CI runner cannot take it for a command.

/// GitHub Actions runs a line of a log as a command if the line starts with `::` or contains `##[`.
pub fn escape_ci_commands(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let is_command = line.trim_start().starts_with("::");
        escaped += &line.replacen("::", r"\x3a:", usize::from(is_command));
    }
    escaped.replace("##[", r"##\x5b")
}

/// Returns the same JSON value and a final newline, with a `\u` escape for each character that
/// could act on a terminal or a CI log, and for those in `also`. These characters can only occur
/// inside JSON strings, where the escape is valid.
pub fn escape_json(json: &str, also: &[char]) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        let ends_command = c == '[' && escaped.ends_with("##");
        if ends_command || ('\u{7f}'..='\u{9f}').contains(&c) || also.contains(&c) {
            escaped += &format!(r"\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_left_as_a_ci_command() {
        for (text, escaped) in [
            ("::error::x", r"\x3a:error::x"),
            ("a\n  ::stop\n", "a\n  \\x3a:stop\n"),
            ("a ##[error]", r"a ##\x5berror]"),
            ("std::vector", "std::vector"),
        ] {
            assert_eq!(escape_ci_commands(text), escaped);
        }
    }

    #[test]
    fn escaped_json_has_the_same_value() {
        let json = "[\"##[a\u{9b}<\"]";
        let escaped = escape_json(json, &['<']);
        assert_eq!(escaped, "[\"##\\u005ba\\u009b\\u003c\"]\n");
        let parse = |json| serde_json::from_str::<serde_json::Value>(json).unwrap();
        assert_eq!(parse(&escaped), parse(json));
    }
}
