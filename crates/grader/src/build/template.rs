//! Fills in the placeholders of a language's commands. Pure.

use std::collections::BTreeMap;
use std::ffi::OsString;

#[derive(Default)]
pub struct Values(BTreeMap<&'static str, Vec<OsString>>);

impl Values {
    pub fn with<W: Into<OsString>>(
        mut self,
        placeholder: &'static str,
        words: impl IntoIterator<Item = W>,
    ) -> Self {
        self.0
            .insert(placeholder, words.into_iter().map(Into::into).collect());
        self
    }

    /// A word that is only a placeholder becomes all of its words. One with no value here stays.
    pub fn command(&self, words: &[String]) -> Vec<OsString> {
        let filled = |word: &String| match self.0.get(word.as_str()) {
            Some(words) => words.clone(),
            None => vec![self.word(word)],
        };
        words.iter().flat_map(filled).collect()
    }

    pub fn word(&self, word: &str) -> OsString {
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
