//! What a source in a language with braces defines and mentions, as far as its tokens show.

use std::collections::BTreeSet;
use std::ops::Range;

use super::c_tokens::{self, Token};
use crate::model::Language;

const TYPE_WORDS: &[&str] = &["class", "interface", "enum", "record"];
/// What stands before `main` where it is defined.
const BEFORE_MAIN: &[&str] = &["void", "int", "fun", "func", "fn", "Task"];

/// Tokens take many times the memory of their text, so a longer source is read only this far.
const MAX_READ: usize = 1 << 20;

#[derive(Default)]
pub struct Outline {
    /// What other sources may use: functions in C and C++, and classes elsewhere. A method that is
    /// defined outside its class counts as that class.
    pub defines: BTreeSet<String>,
    pub mentions: BTreeSet<String>,
    pub has_main: bool,
}

/// A class at the top of a source.
pub struct Class {
    pub name: String,
    /// Its bytes, from its modifiers to its closing brace.
    pub range: Range<usize>,
    pub methods: BTreeSet<String>,
}

impl Outline {
    pub fn of(code: &[u8], language: &Language) -> Self {
        let lines = lines(code);
        let words = lines.iter().flatten().filter(|token| is_name(&token.text));
        let mentions = words.map(|token| token.text.clone()).collect();
        let code_lines = lines.into_iter().filter(|line| line[0].text != "#");
        let tokens = Vec::from_iter(code_lines.flatten());
        let declares_main = tokens.windows(3).any(|three| {
            BEFORE_MAIN.contains(&&*three[0].text)
                && (three[1].text == "main" || three[1].text == "Main" && language.takes("cs"))
                && three[2].text == "("
        });
        let defines = if language.headers.is_empty() {
            classes(&tokens)
                .into_iter()
                .map(|class| class.name)
                .collect()
        } else {
            functions(&tokens)
        };
        Self {
            has_main: declares_main || defines.contains("main"),
            defines,
            mentions,
        }
    }
}

/// The tokens of each line of `code`, or none if a comment in it has no end.
pub fn lines(code: &[u8]) -> Vec<Vec<Token>> {
    c_tokens::split(&code[..code.len().min(MAX_READ)]).unwrap_or_default()
}

pub fn tokens(code: &[u8]) -> Vec<Token> {
    lines(code).into_iter().flatten().collect()
}

/// `code` with each range replaced. The ranges must be in order, and must not overlap.
pub fn edited(code: &[u8], edits: impl IntoIterator<Item = (Range<usize>, String)>) -> Vec<u8> {
    let (mut result, mut start) = (Vec::new(), 0);
    for (range, text) in edits {
        result.extend(&code[start..range.start]);
        result.extend(text.bytes());
        // The lines after it keep their numbers.
        result.extend(code[range.clone()].iter().filter(|byte| **byte == b'\n'));
        start = range.end;
    }
    result.extend(&code[start..]);
    result
}

fn is_name(word: &str) -> bool {
    word.starts_with(|char: char| char.is_alphabetic() || char == '_')
}

/// The functions that C or C++ defines, unless they are static.
fn functions(tokens: &[Token]) -> BTreeSet<String> {
    let (mut names, mut depth, mut head) = (BTreeSet::new(), 0usize, Vec::new());
    for token in tokens {
        match (&*token.text, depth) {
            ("{", 0) => {
                let is_scope = head.contains(&"namespace") || matches!(head[..], ["extern", _]);
                depth = usize::from(!is_scope);
                names.extend(function_name(&head).map(str::to_owned));
                head.clear();
            }
            ("{", _) => depth += 1,
            ("}", _) => depth = depth.saturating_sub(1),
            (";", 0) => head.clear(),
            (word, 0) => head.push(word),
            _ => {}
        }
    }
    names
}

fn function_name<'a>(head: &[&'a str]) -> Option<&'a str> {
    let before = &head[..head.iter().position(|word| *word == "(")?];
    match before {
        _ if before.contains(&"static") => None,
        [.., name, ":", ":", _] | [.., name, ":", ":", "~", _] | [.., name] => {
            is_name(name).then_some(*name)
        }
        [] => None,
    }
}

pub fn classes(tokens: &[Token]) -> Vec<Class> {
    let (mut classes, mut open) = (Vec::new(), None::<Class>);
    let (mut depth, mut start) = (0usize, None);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or("", |next| &next.text);
        let first = *start.get_or_insert(token.range.start);
        match (&*token.text, depth, &mut open) {
            ("{", ..) => depth += 1,
            ("}", 1, Some(class)) => {
                class.range.end = token.range.end;
                classes.extend(open.take());
                (depth, start) = (0, None);
            }
            ("}", ..) => depth = depth.saturating_sub(1),
            (";", 0, _) => start = None,
            (word, 0, None) if TYPE_WORDS.contains(&word) && is_name(next) => {
                open = Some(Class {
                    name: next.to_owned(),
                    range: first..tokens[tokens.len() - 1].range.end,
                    methods: BTreeSet::new(),
                });
            }
            (word, 1, Some(class)) if next == "(" && is_name(word) => {
                class.methods.insert(word.to_owned());
            }
            _ => {}
        }
    }
    // A class that is never closed is still the one that its author meant.
    classes.extend(open);
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_definitions_that_others_can_use_count() {
        for (headers, code, defines, has_main) in [
            (
                "h",
                "int f(int); static int g() {} int h() { if (x) {} }",
                "h",
                false,
            ),
            (
                "h",
                "// int main() {}\nchar *s = \"int main() {}\";",
                "",
                false,
            ),
            ("h", "#define int long\nsigned main() {}", "main", true),
            (
                "h",
                "namespace a { int f() {} } A::A() : x(1) {} A::~A() {}",
                "A f",
                false,
            ),
            (
                "h",
                "extern \"C\" { void f() {} } struct S { int m() {} };",
                "f",
                false,
            ),
            (
                "",
                "class A { class B {} void main() {} } enum C {}",
                "A C",
                true,
            ),
        ] {
            let headers = headers.split_whitespace().map(str::to_owned).collect();
            let outline = Outline::of(
                code.as_bytes(),
                &Language {
                    headers,
                    ..Language::default()
                },
            );
            let names = Vec::from_iter(outline.defines).join(" ");
            assert_eq!((&*names, outline.has_main), (defines, has_main), "{code}");
        }
    }
}
