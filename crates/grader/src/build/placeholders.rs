//! Fills in the placeholders, such as `{main}`, in a language's commands.

use std::collections::BTreeMap;
use std::ffi::OsString;

/// The words that replace each placeholder. A placeholder that is not set stays as it is.
#[derive(Default)]
pub struct Placeholders(BTreeMap<&'static str, Vec<OsString>>);

impl Placeholders {
    pub fn set(&mut self, name: &'static str, words: impl IntoIterator<Item: Into<OsString>>) {
        let words = words.into_iter().map(Into::into);
        self.0.insert(name, words.collect());
    }

    /// A word that consists only of a placeholder becomes all the words of its value.
    pub fn fill_command(&self, words: &[String]) -> Vec<OsString> {
        let fill = |word: &String| match self.0.get(word.as_str()) {
            Some(words) => words.clone(),
            None => vec![self.fill_word(word)],
        };
        words.iter().flat_map(fill).collect()
    }

    /// Within a longer word, the words of a value are joined by spaces.
    pub fn fill_word(&self, word: &str) -> OsString {
        let mut filled = OsString::new();
        for piece in word.split_inclusive('}') {
            let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(piece.len()));
            filled.push(before);
            match self.0.get(placeholder) {
                Some(words) => filled.push(words.join(" ".as_ref())),
                None => filled.push(placeholder),
            }
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::Placeholders;

    #[test]
    fn a_placeholder_is_replaced_once_and_only_if_it_is_set() {
        let mut values = Placeholders::default();
        values.set("{sources}", ["a.c", "b c.c"]);
        values.set("{out}", ["{sources}"]);
        values.set("{dialect}", None::<&str>);
        for (word, expected) in [
            ("{sources}", &["a.c", "b c.c"][..]),
            ("--in={sources}", &["--in=a.c b c.c"]),
            ("{out}/program", &["{sources}/program"]),
            ("{dialect}", &[]),
            ("-Xmx{heap_mib}m", &["-Xmx{heap_mib}m"]),
            ("{ {out} }", &["{ {sources} }"]),
        ] {
            assert_eq!(values.fill_command(&[word.to_owned()]), expected);
        }
    }
}
