//! Leaves out the libraries' modules that the program cannot reach.
//!
//! This goes by names alone, and errs towards keeping. A module stays if code that stays has its
//! name, or the name of something that it declares. Once a glob may have imported its traits, the
//! names of their methods count too. It also stays if it can take effect without being named, as an
//! `impl` for another module's type does.

use std::collections::BTreeSet;

use super::assemble::libraries_in;
use super::edit;
use super::linkage::NAMES;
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

/// Among the names that code mentions, this stands for a glob that may import a library's trait.
const GLOB: &str = "::*";

type Names<'a> = BTreeSet<&'a str>;

/// A module without its inner modules, or a `pub use`.
#[derive(Default)]
struct Part<'a> {
    tokens: &'a [Token],
    parent: Option<usize>,
    is_module: bool,
    /// The names by which other code reaches it.
    declares: Names<'a>,
    /// The members of its traits.
    methods: Names<'a>,
    mentions: Names<'a>,
    is_pinned: bool,
}

/// `source` without those modules, and their number.
pub fn trim(source: &str) -> (String, usize) {
    let tokens = tokens::parse(source).unwrap_or_default();
    let Some(at) = libraries_in(&tokens) else {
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
                || wanted.contains(GLOB) && !part.methods.is_disjoint(wanted)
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
    let words = words.map(|token| &*token.text);
    words.chain(has_glob(tokens).then_some(GLOB)).collect()
}

fn has_glob(tokens: &[Token]) -> bool {
    let is_glob = |import: &[Token]| {
        let is_harmless = matches!(first(import), ["std" | "core", _] | ["::", "std" | "core"]);
        let all = flatten(import);
        !is_harmless
            && all.iter().any(|token| token.text == "*")
            && !all.iter().any(|token| token.text.starts_with(NAMES))
    };
    let statements = tokens.split(|token| token.text == ";");
    let mut imports = statements.flat_map(|all| all.split(|token| token.text == "use").skip(1));
    imports.any(is_glob) || tokens.iter().any(|token| has_glob(&token.inner))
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
        ..Part::default()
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
                module.methods.extend(methods(&item));
                items.push(item);
            }
        }
    }
    // A `pub use` also brings a trait into scope for the code of its own module.
    let is_code = |item: &Item| !matches!(first(item.body), ["use" | "struct" | "enum" | "type"]);
    let is_reexport = |part: &Part| part.parent == Some(index) && !part.is_module;
    if parts[index..].iter().any(is_reexport) && items.iter().any(is_code) {
        module.mentions.insert(GLOB);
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
        declares,
        mentions: words(item.tokens),
        is_pinned,
        ..Part::default()
    }
}

fn declared<'a>(item: &Item<'a>) -> Names<'a> {
    match first::<3>(item.body) {
        ["impl" | "use", ..] | [_, "_", _] => Names::new(),
        ["macro_rules", "!", name] | ["static", "mut", name] => Names::from([name]),
        ["trait", name, _] => Names::from([name]),
        // What a macro declares is not known. If it is needed after all, the build says so.
        [_, "!" | "::", _] => Names::new(),
        _ if item.qualifiers.is_empty() => Names::new(),
        [_, name, _] => Names::from([name]),
    }
}

fn methods<'a>(item: &Item<'a>) -> Names<'a> {
    match item.body {
        [keyword, .., members] if keyword.text == "trait" => {
            named_after(&["fn", "const", "type"], &members.inner)
        }
        _ => Names::new(),
    }
}

/// The names that follow `keywords` at any depth. In a macro, `struct $a` gives `a`.
fn named_after<'a>(keywords: &[&str], tokens: &'a [Token]) -> Names<'a> {
    let mut all = flatten(tokens);
    all.retain(|token| token.text != "$");
    let pairs = all
        .windows(2)
        .filter(|pair| keywords.contains(&&*pair[0].text));
    pairs.map(|pair| &*pair[1].text).collect()
}

/// Whether the items of a module may change a program that names none of them.
fn acts_unnamed(items: &[Item]) -> bool {
    let bodies = items.iter().map(|item| item.body);
    let types =
        Names::from_iter(bodies.flat_map(|body| named_after(&["struct", "enum", "trait"], body)));
    let is_own = |tokens: &[Token]| !words(tokens).is_disjoint(&types);
    let is_harmless_macro = |name| {
        let is_definition = |item: &&Item| first(item.body) == ["macro_rules", "!", name];
        let mut definitions = items.iter().filter(is_definition);
        definitions.any(|item| is_own(item.body) && !has_foreign_impl(item.body, &is_own))
    };
    let is_linked = |item: &Item| {
        let mut names = item.attributes.iter().flat_map(|it| words(it.content));
        names.any(|name| LINKING.contains(&name))
    };
    items.iter().any(|item| match first::<2>(item.body) {
        _ if is_linked(item) => true,
        ["macro_rules" | "thread_local", "!"] => false,
        [name, "!" | "::"] if name != "use" => !is_own(item.body) && !is_harmless_macro(name),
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
    use super::super::crates::LIBRARIES;
    use super::*;

    #[test]
    fn a_module_stays_if_it_can_matter() {
        for (module, program, stays) in [
            ("pub struct A; impl Clone for A {}", "", false),
            ("pub struct A;", "A", true),
            ("pub struct A;", "m", true),
            ("pub struct A;", "Renamed", true),
            ("pub trait A { fn f(); }", "use lib::*; 1.f()", true),
            ("pub trait A { fn f(); }", "use lib::{B, *}; 1.f()", true),
            ("pub trait A { fn f(); }", "use lib::*; 1.g()", false),
            (
                "pub trait A { fn f(); }",
                "use std::io::*; 1.f() * 2",
                false,
            ),
            (
                "macro_rules! n { ($t:ident) => { enum $t {} impl B for $t {} } } n!(A);",
                "",
                false,
            ),
            (
                "pub struct A; macro_rules! n { ($t:ty) => { impl C for $t { A } } } n!(B);",
                "",
                true,
            ),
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
