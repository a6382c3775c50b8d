//! Joins a program's crate and the libraries that it uses into one source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use toml::Table;

use super::crates::{Crate, Dependency, LIBRARIES, MAIN};
use super::edit::{self, Edit};
use super::linkage;
use super::modules::NAMES_IMPORT;
use super::rewrite::{Facts, Rewriter};
use super::tokens::{self, Attribute, Token, first, span};
use crate::build::cargo::package::strings;
use crate::model::Diagnostic;

pub struct Assembled {
    pub text: String,
    pub files: Vec<PathBuf>,
    /// The editions of the crates that are in it.
    pub editions: BTreeSet<String>,
    /// The packages from a registry or from Git that it uses.
    pub fetched: BTreeMap<String, Fetched>,
}

pub struct Fetched {
    /// The names that the code has for it.
    pub names: Vec<String>,
    /// Its entry for a manifest.
    pub entry: Table,
}

pub fn assemble(crates: &[Crate]) -> Result<Assembled, Diagnostic> {
    let (mut texts, mut bundled, mut pending) = (BTreeMap::new(), BTreeMap::new(), vec![MAIN]);
    let mut fetched = BTreeMap::new();
    while let Some(index) = pending.pop() {
        if bundled.contains_key(&index) {
            continue;
        }
        crates[index].obstacle.clone().map_or(Ok(()), Err)?;
        let mut rewriter = Rewriter {
            crates,
            index,
            facts: Facts::default(),
            work: 0,
        };
        texts.insert(index, rewriter.top()?);
        for name in &rewriter.facts.named {
            match &crates[index].dependencies[name] {
                Dependency::Local(library) => pending.push(*library),
                Dependency::Fetched { package, entry, .. } => {
                    add_fetched(&mut fetched, package, name, entry)
                }
            }
        }
        bundled.insert(index, rewriter.facts);
    }
    check_callers(&bundled)?;
    let editions = bundled.keys().flat_map(|index| &crates[*index].edition);
    Ok(Assembled {
        text: join(crates, &bundled, texts),
        editions: editions.cloned().collect(),
        files: bundled
            .into_values()
            .flat_map(|facts| facts.files)
            .collect(),
        fetched,
    })
}

/// A package that several crates use gets the features of them all.
fn add_fetched(fetched: &mut BTreeMap<String, Fetched>, package: &str, name: &str, entry: &Table) {
    let known = fetched.entry(package.to_owned()).or_insert(Fetched {
        names: Vec::new(),
        entry: entry.clone(),
    });
    let features = strings(known.entry.get("features")).chain(strings(entry.get("features")));
    let features = Vec::from_iter(BTreeSet::from_iter(features));
    known.entry.insert("features".into(), features.into());
    known.names.push(name.to_owned());
}

/// An exported macro is rewritten for calls from the program's own crate. That would be wrong for
/// a library's call, if the macro depends on its caller.
fn check_callers(bundled: &BTreeMap<usize, Facts>) -> Result<(), Diagnostic> {
    let libraries = || bundled.values().skip(1);
    for (name, error) in libraries().flat_map(|facts| &facts.caller_dependent) {
        if libraries().any(|facts| facts.called.contains(name)) {
            return Err(error.clone());
        }
    }
    Ok(())
}

fn join(
    crates: &[Crate],
    bundled: &BTreeMap<usize, Facts>,
    texts: BTreeMap<usize, String>,
) -> String {
    let (mut main, mut top_items, mut libraries) = (String::new(), String::new(), String::new());
    for (index, text) in texts {
        let (names, module) = (
            linkage::names(crates, bundled, index),
            linkage::names_module(index),
        );
        let mut import = String::new();
        if !names.is_empty() {
            libraries += &format!("pub mod {module} {{\n{names}}}\n");
            import = linkage::names_import(bundled, index);
        }
        let text = text.replace(NAMES_IMPORT, &import);
        if index == MAIN {
            main = text;
        } else {
            libraries += &format!("pub mod {} {{\n{text}}}\n", crates[index].name);
            top_items += &bundled[&index].top_items;
        }
    }
    if !libraries.is_empty() {
        // The libraries come first, so that the program's macros do not replace those that they call.
        let module =
            format!("\n{top_items}#[allow(warnings)]\nmod {LIBRARIES} {{\n{libraries}}}\n\n");
        main.insert_str(end_of_inner_attributes(&main), &module);
    }
    main
}

fn end_of_inner_attributes(source: &str) -> usize {
    let tokens = tokens::parse(source).unwrap_or_default();
    let attributes = tokens
        .chunks(3)
        .map_while(Attribute::at)
        .take_while(Attribute::is_inner);
    attributes.last().map_or(0, |last| span(last.tokens).end)
}

/// Where the three tokens of the libraries' module start among those of a bundle.
pub fn libraries_in(tokens: &[Token]) -> Option<usize> {
    (0..tokens.len()).find(|at| first(&tokens[*at..]) == ["mod", LIBRARIES, "{"])
}

/// `source` without the indentation, the blank lines and most comments of its libraries.
pub fn compact(source: &str) -> String {
    fn add_gaps(source: &str, group: &Token, edits: &mut Vec<Edit>) {
        let ends = group.inner.iter().map(|token| token.range.end);
        let starts = group.inner.iter().map(|token| token.range.start);
        let ends = [group.range.start + 1].into_iter().chain(ends);
        for (end, start) in ends.zip(starts.chain([group.range.end - 1])) {
            if source.get(end..start).is_some_and(|gap| gap.contains('\n')) {
                edits.push((end..start, "\n".into()));
            }
        }
        // The brackets that stand for a doc comment are not in the source.
        let is_written = |token: &&Token| source[token.range.start..].starts_with(&token.text);
        for inner in group
            .inner
            .iter()
            .filter(|it| it.is_group())
            .filter(is_written)
        {
            add_gaps(source, inner, edits);
        }
    }
    let (tokens, mut edits) = (tokens::parse(source).unwrap_or_default(), Vec::new());
    if let Some(at) = libraries_in(&tokens) {
        add_gaps(source, &tokens[at + 2], &mut edits);
    }
    edit::apply(source, edits)
}

#[cfg(test)]
mod tests {
    #[test]
    fn compacting_changes_only_what_is_between_a_librarys_tokens() {
        for (library, expected) in [
            ("\n  a; // b\n\n  c(\n  d\n  )\n", "\na;\nc(\nd\n)\n"),
            ("\"a\n  // b\" r#\"\n  \"#", "\"a\n  // b\" r#\"\n  \"#"),
            (
                "m!(\n  /// é\n  /** b\n */\n  a)",
                "m!(\n/// é\n/** b\n */\na)",
            ),
        ] {
            let bundle = |library| format!("mod __libs {{{library}}}\n\n  // own\n");
            assert_eq!(super::compact(&bundle(library)), bundle(expected));
        }
    }
}
