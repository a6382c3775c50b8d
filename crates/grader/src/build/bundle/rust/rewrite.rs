//! Turns the files of one crate into one text, which means the same as a part of the bundle.
//!
//! This file walks the items and their attributes. `paths.rs` rewrites the tokens inside them,
//! `modules.rs` brings in other files, and `linkage.rs` handles what crosses between crates.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::cfg;
use super::crates::{Crate, LIBRARIES, MAIN};
use super::edit::{self, Edit};
use super::tokens::{Attribute, Item, Token, first, is_item_start, span};
use crate::build::bundle::source_file::error_at;
use crate::model::Diagnostic;

pub struct Rewriter<'a> {
    pub crates: &'a [Crate],
    /// The index of the crate that is being rewritten.
    pub index: usize,
    pub facts: Facts,
    /// The bytes of all the files read so far.
    pub work: u64,
}

/// What the rest of the bundle must know about a crate.
#[derive(Default)]
pub struct Facts {
    pub files: Vec<PathBuf>,
    /// The dependencies that its code names.
    pub named: BTreeSet<String>,
    /// The names that its `extern crate` items give to all its modules, each with an item that
    /// declares it.
    pub aliases: Vec<(String, String)>,
    /// The local crates whose macros it takes with `#[macro_use]`.
    pub macro_sources: Vec<usize>,
    /// Items that work only at the top of the bundle.
    pub top_items: String,
    /// Its `#[macro_export]` macros, each with the `#[cfg]` attributes under which it exists.
    pub exported: Vec<(String, String)>,
    /// The exported macros that depend on which crate calls them, each with the place that does.
    pub caller_dependent: Vec<(String, Diagnostic)>,
    /// The macros that it calls, other than from exported ones.
    pub called: BTreeSet<String>,
}

/// A source file, with the edits that it has got so far.
pub struct File<'a> {
    pub path: PathBuf,
    pub text: &'a str,
    pub edits: Vec<Edit>,
}

/// What surrounds a token.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The folder in which `mod a;` looks for its file.
    pub folder: &'a Path,
    /// The folder in which a `#[path]` starts.
    pub path_base: &'a Path,
    /// The `#[cfg]` attributes around it that are left for the judge's compiler to decide.
    pub conditions: &'a str,
    /// The number of files on the way from the top of the crate.
    pub depth: usize,
    pub level: Level,
    pub in_use: bool,
    pub in_macro_call: bool,
    pub in_macro_rules: bool,
    /// The name of the library's `#[macro_export]` macro that holds it.
    pub in_exported: Option<&'a str>,
    /// Whether that macro has `local_inner_macros`, and so calls the macros of its own crate.
    pub calls_own_macros: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    /// Directly at the top of the crate.
    Top,
    /// Directly in a module that has only modules around it.
    Module,
    Inner,
}

impl Scope<'_> {
    /// In a macro, tokens may be matched or repeated, and need not be what they look like.
    pub fn in_macro(&self) -> bool {
        self.in_macro_call || self.in_macro_rules
    }
}

impl File<'_> {
    pub fn error(&self, range: Range<usize>, message: &str) -> Diagnostic {
        error_at(&self.path, self.text.as_bytes(), range, message)
    }

    pub fn remove(&mut self, tokens: &[Token]) {
        self.edits.push(edit::removal(self.text, tokens));
    }
}

impl Rewriter<'_> {
    pub fn is_library(&self) -> bool {
        self.index != MAIN
    }

    /// The path of the crate `index` in the bundle.
    pub fn path_of(&self, index: usize) -> String {
        format!("crate::{LIBRARIES}::{}", self.crates[index].name)
    }

    /// Rewrites the tokens of a file, or of a group.
    pub fn group(
        &mut self,
        file: &mut File,
        tokens: &[Token],
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let mut at = 0;
        while at < tokens.len() {
            if is_item_start(&tokens[..at])
                && let Some(item) = Item::at(&tokens[at..])
            {
                self.item(file, &item, scope)?;
                at += item.tokens.len();
            } else {
                let is_off = self.switches_off(&tokens[at..]) && !scope.in_macro();
                at += self.token(file, tokens, at, scope)?;
                if is_off && at < tokens.len() {
                    file.remove(&tokens[at..]);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Whether `tokens` start with `#![cfg(test)]`, or with another inner condition that is false.
    fn switches_off(&self, tokens: &[Token]) -> bool {
        let inner = Attribute::at(tokens).filter(Attribute::is_inner);
        inner.is_some_and(|attribute| self.value_of(&attribute) == Some(false))
    }

    /// Whether `attribute` lets its item exist, unless that depends on the judge.
    fn value_of(&self, attribute: &Attribute) -> Option<bool> {
        match attribute.content {
            [name] if name.text == "test" || name.text == "bench" => Some(false),
            [name, condition] if name.text == "cfg" => {
                cfg::value(&condition.inner, &self.crates[self.index].features)
            }
            _ => Some(true),
        }
    }

    /// Rewrites tokens among which no item starts.
    pub fn plain(
        &mut self,
        file: &mut File,
        tokens: &[Token],
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let mut at = 0;
        while at < tokens.len() {
            at += self.token(file, tokens, at, scope)?;
        }
        Ok(())
    }

    fn item(&mut self, file: &mut File, item: &Item, scope: Scope) -> Result<(), Diagnostic> {
        let Some(conditions) = self.conditions(file, item, scope) else {
            file.remove(item.tokens);
            return Ok(());
        };
        let conditions = &conditions;
        let scope = Scope {
            conditions,
            ..scope
        };
        match first(item.body) {
            ["mod", _] if !scope.in_macro_rules => self.module(file, item, scope),
            ["crate", name] if name != "::" && !scope.in_macro_rules => {
                self.extern_crate(file, item, scope)
            }
            ["macro_rules", "!"] => self.macro_rules(file, item, scope),
            ["use", _] => {
                self.head(file, item, "", scope)?;
                self.narrow_to_crate(file, item, scope);
                self.plain(
                    file,
                    item.body,
                    Scope {
                        in_use: true,
                        ..scope
                    },
                )
            }
            _ if self.include_items(file, item, scope)? => Ok(()),
            _ => self.plain(file, item.tokens, scope),
        }
    }

    /// Rewrites the attributes and the qualifiers of `item`, and removes the attribute `unwanted`.
    pub fn head(
        &mut self,
        file: &mut File,
        item: &Item,
        unwanted: &str,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        for attribute in &item.attributes {
            if attribute.name() == unwanted {
                file.remove(attribute.tokens);
            } else {
                self.attribute(file, attribute, scope)?;
            }
        }
        self.plain(file, item.qualifiers, scope)
    }

    /// The conditions under which `item` exists, or `None` if it is a test or is switched off.
    fn conditions(&self, file: &File, item: &Item, scope: Scope) -> Option<String> {
        let (features, mut conditions) = (
            &self.crates[self.index].features,
            scope.conditions.to_owned(),
        );
        for attribute in &item.attributes {
            let value = self.value_of(attribute);
            if value == Some(false) && !scope.in_macro() {
                return None;
            } else if value != Some(true) {
                let (range, mut edits) = (
                    span(attribute.tokens),
                    cfg::settle(attribute.content, features).unwrap_or_default(),
                );
                edits.push((0..range.start, String::new()));
                conditions += &(edit::apply(&file.text[..range.end], edits) + " ");
            }
        }
        Some(conditions)
    }

    pub fn attribute(
        &mut self,
        file: &mut File,
        attribute: &Attribute,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let is_unwanted = match attribute.name() {
            // A macro may ask for the comments of what it is given.
            _ if attribute.is_doc_comment() => !scope.in_macro_call,
            _ if scope.in_macro() => false,
            // A lint would reach into other crates, or object to what the bundle leaves out.
            name => ["doc", "deny", "forbid", "warn"].contains(&name),
        };
        if is_unwanted {
            file.remove(attribute.tokens);
        } else if !attribute.is_doc_comment() {
            self.plain(file, attribute.content, scope)?;
        }
        Ok(())
    }
}
