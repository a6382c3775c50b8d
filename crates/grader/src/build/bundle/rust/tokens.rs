//! Rust source as a tree of tokens that know their bytes, and the little grammar that a bundle needs.

use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// Brackets may be nested this deeply, which keeps the walks over a tree within the stack.
const MAX_NESTING: usize = 200;

pub struct Token {
    /// The token as written. For a group it is the opening bracket.
    pub text: String,
    pub range: Range<usize>,
    /// The tokens between the brackets of a group.
    pub inner: Vec<Token>,
}

/// A doc comment becomes an attribute whose tokens all have the comment's bytes. The error is the
/// place of the fault.
pub fn parse(source: &str) -> Result<Vec<Token>, Range<usize>> {
    match source.parse() {
        Ok(stream) => convert(stream, 0),
        Err(error) => Err(error.span().byte_range()),
    }
}

fn convert(stream: TokenStream, depth: usize) -> Result<Vec<Token>, Range<usize>> {
    let (mut tokens, mut is_joined) = (Vec::<Token>::new(), false);
    for tree in stream {
        let range = tree.span().byte_range();
        let (text, inner) = match &tree {
            TokenTree::Group(_) if depth == MAX_NESTING => return Err(range.start..range.start + 1),
            TokenTree::Group(group) => {
                let bracket = match group.delimiter() {
                    Delimiter::Brace => "{",
                    Delimiter::Bracket => "[",
                    Delimiter::Parenthesis | Delimiter::None => "(",
                };
                (bracket.to_owned(), convert(group.stream(), depth + 1)?)
            }
            other => (other.to_string(), Vec::new()),
        };
        match tokens.last_mut() {
            Some(last)
                if is_joined && matches!((&*last.text, &*text), (":", ":") | ("-" | "=", ">")) =>
            {
                last.text += &text;
                last.range.end = range.end;
            }
            _ => tokens.push(Token { text, range, inner }),
        }
        is_joined = matches!(&tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    }
    Ok(tokens)
}

impl Token {
    pub fn is_word(&self) -> bool {
        let starts_word = |first: char| first.is_alphabetic() || first == '_';
        self.text.starts_with(starts_word) && !self.text.contains(['"', '\''])
    }

    pub fn is_group(&self) -> bool {
        matches!(&*self.text, "(" | "[" | "{")
    }

    /// The value of a string literal, unless it has a rare escape.
    pub fn string(&self) -> Option<String> {
        match self.text.strip_prefix('r') {
            Some(raw) => {
                let quoted = raw.trim_matches('#');
                Some(quoted.strip_prefix('"')?.strip_suffix('"')?.to_owned())
            }
            None => serde_json::from_str(&self.text).ok(),
        }
    }
}

/// The texts of the first `N` tokens. They are empty where there is no token.
pub fn first<const N: usize>(tokens: &[Token]) -> [&str; N] {
    std::array::from_fn(|index| tokens.get(index).map_or("", |token| &*token.text))
}

/// The bytes from the first token to the last.
pub fn span(tokens: &[Token]) -> Range<usize> {
    tokens[0].range.start..tokens[tokens.len() - 1].range.end
}

/// The tokens, and those inside them at any depth.
pub fn flatten(tokens: &[Token]) -> Vec<&Token> {
    let mut all = Vec::new();
    for token in tokens {
        all.push(token);
        all.extend(flatten(&token.inner));
    }
    all
}

/// Whether an item may start after `before`, the tokens that precede it in its group.
pub fn is_item_start(before: &[Token]) -> bool {
    match before {
        [] => true,
        [.., mark, last] if last.text == "[" => mark.text == "#" || mark.text == "!",
        [.., last] => last.text == ";" || last.text == "{",
    }
}

/// An outer attribute, or an inner one.
pub struct Attribute<'a> {
    pub tokens: &'a [Token],
    /// The tokens between its brackets.
    pub content: &'a [Token],
}

impl<'a> Attribute<'a> {
    /// The attribute at the start of `tokens`.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let length = match first(tokens) {
            ["#", "[", _] => 2,
            ["#", "!", "["] => 3,
            _ => return None,
        };
        Some(Self {
            tokens: &tokens[..length],
            content: &tokens[length - 1].inner,
        })
    }

    pub fn name(&self) -> &'a str {
        first::<1>(self.content)[0]
    }

    pub fn is_inner(&self) -> bool {
        self.tokens.len() == 3
    }

    pub fn is_doc_comment(&self) -> bool {
        self.tokens[0].range.len() > 1
    }
}

pub struct Item<'a> {
    /// All its tokens, with those of its outer attributes.
    pub tokens: &'a [Token],
    pub attributes: Vec<Attribute<'a>>,
    /// What stands between the attributes and the keyword, such as `pub unsafe`.
    pub qualifiers: &'a [Token],
    /// The tokens from the keyword on. A call of a macro has its path in place of a keyword.
    pub body: &'a [Token],
}

impl<'a> Item<'a> {
    /// The item at the start of `tokens`, if it is one.
    pub fn at(tokens: &'a [Token]) -> Option<Self> {
        let (mut attributes, mut start) = (Vec::new(), 0);
        while let Some(outer) = Attribute::at(&tokens[start..]).filter(|it| !it.is_inner()) {
            attributes.push(outer);
            start += 2;
        }
        let mut keyword = start;
        loop {
            keyword += match first(&tokens[keyword..]) {
                ["pub", "("] => 2,
                ["extern", abi] if abi.starts_with('"') => 2,
                ["pub" | "unsafe" | "async" | "extern", _] => 1,
                ["const", "fn" | "unsafe" | "async" | "extern"] => 1,
                _ => break,
            };
        }
        let end = keyword + body_length(&tokens[keyword..])?;
        Some(Self {
            tokens: &tokens[..end],
            attributes,
            qualifiers: &tokens[start..keyword],
            body: &tokens[keyword..end],
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|it| it.name() == name)
    }
}

fn body_length(body: &[Token]) -> Option<usize> {
    let may_end_in_block = match first(body) {
        ["const" | "static", "{" | "|" | "move"] | ["crate", "::"] => return call_length(body),
        ["use" | "const" | "static" | "type" | "crate", _] => false,
        ["mod" | "fn" | "impl" | "trait" | "struct" | "enum", _] | ["macro_rules", "!"] => true,
        _ => return call_length(body),
    };
    let is_last = |&index: &usize| match first(&body[index..]) {
        // A block among generic arguments, as in `impl A<{ N }> {}`, does not end the item.
        ["{", next] => may_end_in_block && next != ">" && next != ",",
        [text, _] => text == ";",
    };
    Some((0..body.len()).find(is_last)? + 1)
}

/// The length of the call of a macro at the start of `body`, if the call is a whole item.
fn call_length(body: &[Token]) -> Option<usize> {
    let mut name = usize::from(body.first()?.text == "::");
    while let [_, "::"] = first(&body[name..]) {
        name += 2;
    }
    match first(&body[name..]) {
        [_, "!", "(" | "[", ";"] => Some(name + 4),
        [_, "!", "{", next] if next != "." && next != "?" => Some(name + 3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_ends_where_the_compiler_ends_it() {
        for (item, rest) in [
            ("#[a] pub(crate) const fn f() -> [u8; 2] {}", " fn g() {}"),
            ("impl A<{ 1 }, { 2 }> for B {}", " struct C;"),
            ("const A: B = B { c: 1 }.d();", " e"),
            ("use a::{b, c};", " d"),
            ("struct A(u8);", " b"),
            ("extern crate a as b;", " c"),
            ("macro_rules! a (() => {});", " b"),
            ("crate::a::b! { c }", " d;"),
            ("", "#[a] const { 1 } b();"),
            ("", "#[a] unsafe { b() } c();"),
            ("", "#[a] b!().c(); d();"),
            ("", "#[a] pub field: u8,"),
        ] {
            let source = format!("{item}{rest}");
            let tokens = parse(&source).unwrap();
            let found = Item::at(&tokens).map_or("", |item| &source[span(item.tokens)]);
            assert_eq!(found, item, "{source}");
        }
    }
}
