//! Leaves out the libraries' modules that the program cannot reach.
//!
//! This goes by names alone, and errs towards keeping. A module stays if code that stays has its
//! name, or the name of something that it declares, or of a method of its traits. It also stays if
//! it can take effect without being named, as an `impl` for another module's type does.

use std::collections::BTreeSet;

use super::crates::LIBRARIES;
use super::edit;
use super::tokens::{self, Item, Token, first, flatten, is_item_start};

/// Attributes by which an item takes effect although nothing names it.
const LINKING: [&str; 6] = [
    "global_allocator",
    "no_mangle",
    "export_name",
    "link_section",
    "used",
    "macro_export",
];

type Names<'a> = BTreeSet<&'a str>;

/// A module without its inner modules, or a `pub use`.
#[derive(Default)]
struct Part<'a> {
    tokens: &'a [Token],
    parent: Option<usize>,
    is_module: bool,
    /// The names by which other code reaches it.
    declares: Names<'a>,
    mentions: Names<'a>,
    is_pinned: bool,
}

/// `source` without those modules, and their number.
pub fn trim(source: &str) -> (String, usize) {
    let tokens = tokens::parse(source).unwrap_or_default();
    let Some(at) = (0..tokens.len()).find(|at| first(&tokens[*at..]) == ["mod", LIBRARIES, "{"])
    else {
        return (source.to_owned(), 0);
    };
    let mut parts = Vec::new();
    add_module(&tokens[at..at + 3], None, &mut parts);
    let mut wanted = words(&tokens[..at]);
    wanted.extend(words(&tokens[at + 3..]));
    let is_kept = reach(&parts, &mut wanted);
    let dropped = || {
        (0..parts.len())
            .filter(|index| !is_kept[*index])
            .map(|index| &parts[index])
    };
    let modules = || dropped().filter(|part| part.is_module);
    let gone = Names::from_iter(modules().flat_map(|part| part.declares.iter().copied()));
    // An unused `pub use` may bring a trait into scope, so it goes only if its target does.
    let is_removed = |part: &&Part| {
        part.parent.is_some_and(|parent| is_kept[parent])
            && (part.is_module || !part.mentions.is_disjoint(&gone))
    };
    let edits = dropped()
        .filter(is_removed)
        .map(|part| edit::removal(source, part.tokens));
    (edit::apply(source, edits.collect()), modules().count())
}

/// Tells for each part whether it is needed.
fn reach<'a>(parts: &[Part<'a>], wanted: &mut Names<'a>) -> Vec<bool> {
    let mut is_kept = vec![false; parts.len()];
    loop {
        let mut has_grown = false;
        for (index, part) in parts.iter().enumerate() {
            let is_wanted = !part.declares.is_disjoint(wanted)
                || part.is_pinned
                    && (part.is_module || part.parent.is_some_and(|parent| is_kept[parent]));
            let mut next = is_wanted.then_some(index);
            while let Some(index) = next.filter(|index| !is_kept[*index]) {
                (is_kept[index], has_grown) = (true, true);
                wanted.extend(&parts[index].mentions);
                next = parts[index].parent;
            }
        }
        if !has_grown {
            return is_kept;
        }
    }
}

fn words(tokens: &[Token]) -> Names<'_> {
    let words = flatten(tokens).into_iter().filter(|token| token.is_word());
    words.map(|token| &*token.text).collect()
}

/// `tokens` are those of an item that ends in `mod name { … }`.
fn add_module<'a>(tokens: &'a [Token], parent: Option<usize>, parts: &mut Vec<Part<'a>>) {
    let [.., name, content] = tokens else { return };
    let (index, mut rest, mut items) = (parts.len(), &content.inner[..], Vec::new());
    parts.push(Part::default());
    let names = Names::from([&*name.text]);
    let mut module = Part {
        tokens,
        parent,
        is_module: true,
        declares: names.clone(),
        mentions: names,
        is_pinned: false,
    };
    while !rest.is_empty() {
        let Some(item) = Item::at(rest) else {
            module.mentions.extend(words(&rest[..1]));
            rest = &rest[1..];
            continue;
        };
        rest = &rest[item.tokens.len()..];
        match first(item.body) {
            ["mod", _, "{"] => add_module(item.tokens, Some(index), parts),
            ["use", ..] if !item.qualifiers.is_empty() => parts.push(reexport(&item, index)),
            _ => {
                module.mentions.extend(words(item.tokens));
                module.declares.extend(declared(&item));
                items.push(item);
            }
        }
    }
    module.is_pinned = acts_unnamed(&items);
    parts[index] = module;
}

fn reexport<'a>(item: &Item<'a>, parent: usize) -> Part<'a> {
    fn leaves(tree: &[Token]) -> Vec<&str> {
        let ends = tree
            .split(|token| token.text == "," || token.text == ";")
            .filter_map(<[Token]>::last);
        let names = ends.flat_map(|end| {
            if end.is_group() {
                leaves(&end.inner)
            } else {
                vec![&*end.text]
            }
        });
        names.collect()
    }
    let mut declares = Names::from_iter(leaves(item.body));
    // These forms may bring in more than their names say, so they stay with their module.
    let is_pinned = declares.remove("self")
        | declares.remove("_")
        | (declares.contains("*") && item.body.iter().any(Token::is_group));
    Part {
        tokens: item.tokens,
        parent: Some(parent),
        is_module: false,
        declares,
        mentions: words(item.tokens),
        is_pinned,
    }
}

fn declared<'a>(item: &Item<'a>) -> Names<'a> {
    match first::<3>(item.body) {
        ["impl" | "use", ..] | [_, "_", _] => Names::new(),
        ["macro_rules", "!", name] | ["static", "mut", name] => Names::from([name]),
        ["trait", name, _] => {
            let members = item.body[item.body.len() - 1].inner.windows(2);
            let members = members.filter(|pair| ["fn", "const", "type"].contains(&&*pair[0].text));
            members.map(|pair| &*pair[1].text).chain([name]).collect()
        }
        // What a macro declares is not known. If it is needed after all, the build says so.
        [_, "!" | "::", _] => Names::new(),
        _ if item.qualifiers.is_empty() => Names::new(),
        [_, name, _] => Names::from([name]),
    }
}

/// Whether the items of a module may change a program that names none of them.
fn acts_unnamed(items: &[Item]) -> bool {
    let is_type = |item: &&Item| matches!(first::<1>(item.body), ["struct" | "enum" | "trait"]);
    let types = Names::from_iter(
        items
            .iter()
            .filter(is_type)
            .map(|item| first::<2>(item.body)[1]),
    );
    let is_own = |tokens: &[Token]| !words(tokens).is_disjoint(&types);
    let is_own_macro = |name| {
        let mut all = items.iter();
        all.any(|item| first(item.body) == ["macro_rules", "!", name] && is_own(item.body))
    };
    items.iter().any(|item| match first::<2>(item.body) {
        _ if LINKING.iter().any(|name| {
            item.attributes
                .iter()
                .any(|it| words(it.content).contains(name))
        }) =>
        {
            true
        }
        ["macro_rules" | "thread_local", "!"] => false,
        [name, "!" | "::"] if name != "use" => !is_own(item.body) && !is_own_macro(name),
        _ => has_foreign_impl(item.body, &is_own),
    })
}

fn has_foreign_impl(tokens: &[Token], is_own: &dyn Fn(&[Token]) -> bool) -> bool {
    tokens.iter().enumerate().any(|(at, token)| {
        let is_impl = token.text == "impl"
            && (is_item_start(&tokens[..at]) || tokens[at - 1].text == "unsafe");
        let header = || {
            tokens[at..]
                .split(|token| token.text == "{")
                .next()
                .unwrap_or_default()
        };
        is_impl && !is_own(header()) || has_foreign_impl(&token.inner, is_own)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_stays_if_it_can_matter() {
        for (module, program, stays) in [
            ("pub struct A; impl Clone for A {}", "", false),
            ("pub struct A;", "A", true),
            ("pub struct A;", "m", true),
            ("pub struct A;", "Renamed", true),
            ("pub trait A { fn twice(); }", "1.twice()", true),
            (
                "pub struct A; impl A { pub fn new() {} }",
                "Vec::new()",
                false,
            ),
            ("pub struct A; impl Drop for super::B {}", "", true),
            (
                "pub struct A; const _: () = { impl super::B {} };",
                "",
                true,
            ),
            ("pub struct A; implement!(B);", "", true),
            ("pub struct A; implement!(A);", "", false),
            (
                "#[global_allocator] static G: A = A; pub struct A;",
                "",
                true,
            ),
        ] {
            let library =
                format!("pub mod m {{ {module} }} pub use m::A as Renamed; pub struct B;");
            let source = format!(
                "mod {LIBRARIES} {{ pub mod lib {{ {library} }} }} fn main() {{ lib::B; {program} }}"
            );
            let (trimmed, dropped) = trim(&source);
            assert_eq!(dropped == 0, stays, "{source}");
            assert_eq!(trimmed.contains("mod m "), stays, "{trimmed}");
            assert_eq!(trimmed.contains("use m::"), stays, "{trimmed}");
        }
    }
}
