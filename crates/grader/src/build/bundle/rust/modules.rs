//! Puts the files that a crate names in their places: those of `mod a;`, `include!`, `include_str!`
//! and `include_bytes!`.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::Literal;

use super::edit;
use super::rewrite::{File, Level, Rewriter, Scope};
use super::tokens::{self, Item, Token, first, flatten, span};
use crate::build::bundle::source_file::{self, MAX_DEPTH, MAX_WORK};
use crate::model::{Diagnostic, text};

/// Stands at the end of each module until it is known whether the crate needs its `names_module`.
pub const NAMES_IMPORT: &str = "use __bundle_names::*;\n";

impl Rewriter<'_> {
    /// The text of the whole crate.
    pub fn top(&mut self) -> Result<String, Diagnostic> {
        let source = &self.crates[self.index].source;
        let folder = &source.with_file_name("");
        let scope = Scope {
            folder,
            path_base: folder,
            conditions: "",
            depth: 0,
            level: Level::Top,
            in_use: false,
            in_macro_call: false,
            in_macro_rules: false,
            in_exported: None,
            calls_own_macros: false,
        };
        Ok(self.file(source, scope)? + &self.exports_at_top() + NAMES_IMPORT)
    }

    /// Records `path` as one of the crate's files, unless reading it might never end.
    fn admit(&mut self, path: &Path, scope: Scope) -> Result<(), Diagnostic> {
        let metadata = fs::metadata(path).map_err(|cause| Diagnostic::unreadable(path, &cause))?;
        self.work += metadata.len();
        let message = if !metadata.is_file() {
            "this is not a regular file"
        } else if scope.depth > MAX_DEPTH || self.work > MAX_WORK as u64 {
            "this file is too large, or is brought in again and again"
        } else {
            self.facts.files.push(path.to_owned());
            return Ok(());
        };
        let help = "look at the `mod` or the `include!` that names it";
        Err(Diagnostic::new(message).path(path).help(help))
    }

    fn file(&mut self, path: &Path, scope: Scope) -> Result<String, Diagnostic> {
        self.admit(path, scope)?;
        let not_utf8 = |_| {
            Diagnostic::new("this is not UTF-8")
                .path(path)
                .help("save it as UTF-8")
        };
        let mut text = String::from_utf8(source_file::read(path)?).map_err(not_utf8)?;
        if text.starts_with("#!") && !text[2..].trim_start().starts_with('[') {
            text.replace_range(..text.find('\n').unwrap_or_default(), "");
        }
        let mut file = File {
            path: path.to_owned(),
            text: &text,
            edits: Vec::new(),
        };
        let tokens = tokens::parse(&text).map_err(|range| {
            file.error(range, "this is not valid Rust, or is nested too deeply")
                .help("check the brackets, the quotes and the comments")
        })?;
        self.group(&mut file, &tokens, scope)?;
        Ok(edit::apply(&text, file.edits)
            .trim_start_matches('\n')
            .to_owned())
    }

    /// Rewrites `mod a;` or `mod a { … }`.
    pub fn module(&mut self, file: &mut File, item: &Item, scope: Scope) -> Result<(), Diagnostic> {
        let [_, name, end] = item.body else {
            return self.plain(file, item.tokens, scope);
        };
        let (stem, given) = (name.text.trim_start_matches("r#"), given_path(file, item)?);
        let given = given.map(|path| scope.path_base.join(path));
        let level = if scope.level == Level::Inner {
            Level::Inner
        } else {
            Level::Module
        };
        let (scope, exported_before) = (Scope { level, ..scope }, self.facts.exported.len());
        if end.is_group() {
            let folder = &given.unwrap_or(scope.folder.join(stem));
            self.group(
                file,
                &end.inner,
                Scope {
                    folder,
                    path_base: folder,
                    ..scope
                },
            )?;
            if !scope.in_macro() {
                file.edits
                    .push(edit::insertion(end.range.end - 1, NAMES_IMPORT.into()));
            }
        } else {
            let Some((path, folder)) = module_file(file, item, given, stem, scope)? else {
                return self.plain(file, item.tokens, scope);
            };
            let inside = Scope {
                folder: &folder,
                path_base: &path.with_file_name(""),
                depth: scope.depth + 1,
                in_macro_call: false,
                ..scope
            };
            let content = self.file(&path, inside)?;
            file.edits
                .push((end.range.clone(), format!(" {{\n{content}{NAMES_IMPORT}}}")));
        }
        let exports = self.exports_through(&name.text, exported_before);
        file.edits.push(edit::insertion(end.range.end, exports));
        self.head(file, item, "path", scope)
    }

    /// Inlines `item` if it is an `include!` of items, and returns whether it is.
    pub fn include_items(
        &mut self,
        file: &mut File,
        item: &Item,
        scope: Scope,
    ) -> Result<bool, Diagnostic> {
        let Some(("include", call)) =
            include_call(item.body).filter(|_| scope.level != Level::Inner)
        else {
            return Ok(false);
        };
        if !item.attributes.is_empty() {
            let error = file.error(
                span(call),
                "an `include!` with attributes cannot be inlined",
            );
            return Err(error.help("put it in a module of its own, and the attributes on that"));
        }
        let content = self.included_code(&included_path(file, call)?, scope)?;
        file.edits.push((span(item.body), content));
        Ok(true)
    }

    /// Inlines the value that a call at the start of `tokens` includes, and returns the call's length.
    pub fn include_value(
        &mut self,
        file: &mut File,
        tokens: &[Token],
        scope: Scope,
    ) -> Result<Option<usize>, Diagnostic> {
        // In a macro's definition, a path starts from the file that calls the macro.
        let Some((name, call)) = include_call(tokens).filter(|_| !scope.in_macro_rules) else {
            return Ok(None);
        };
        let path = included_path(file, call)?;
        if !path.is_file() && !scope.conditions.is_empty() {
            return Ok(None);
        }
        self.admit(&path, scope)?;
        let unreadable = |cause| Diagnostic::unreadable(&path, &cause);
        let value = match name {
            "include_str" => {
                Literal::string(&fs::read_to_string(&path).map_err(unreadable)?).to_string()
            }
            "include_bytes" => {
                Literal::byte_string(&fs::read(&path).map_err(unreadable)?).to_string()
            }
            _ => format!(
                "({})",
                self.included_code(
                    &path,
                    Scope {
                        level: Level::Inner,
                        ..scope
                    }
                )?
            ),
        };
        file.edits.push((span(call), value));
        Ok(Some(call.len()))
    }

    fn included_code(&mut self, path: &Path, scope: Scope) -> Result<String, Diagnostic> {
        let (folder, depth) = (&path.with_file_name(""), scope.depth + 1);
        self.file(
            path,
            Scope {
                folder,
                path_base: folder,
                depth,
                ..scope
            },
        )
    }
}

/// The value of a module's `#[path]`.
fn given_path(file: &File, item: &Item) -> Result<Option<String>, Diagnostic> {
    let names_path = |attribute: &&tokens::Attribute| {
        flatten(attribute.content)
            .iter()
            .any(|token| token.text == "path")
    };
    let Some(attribute) = item.attributes.iter().find(names_path) else {
        return Ok(None);
    };
    match attribute.content {
        [name, _, value] if name.text == "path" && value.string().is_some() => Ok(value.string()),
        _ => {
            let error = file.error(
                span(attribute.tokens),
                "a bundle cannot tell which file this is",
            );
            Err(error.help(r#"write #[path = "…"], with one `mod` under a #[cfg] for each file"#))
        }
    }
}

/// The file of the module `stem`, and the folder of that file's own modules. A module that is
/// under a condition may have no file.
fn module_file(
    file: &File,
    item: &Item,
    given: Option<PathBuf>,
    stem: &str,
    scope: Scope,
) -> Result<Option<(PathBuf, PathBuf)>, Diagnostic> {
    let own = scope.folder.join(stem);
    let (places, folder) = match given {
        Some(path) => (vec![path.clone()], path.with_file_name("")),
        None => (vec![own.with_extension("rs"), own.join("mod.rs")], own),
    };
    let base = file.path.with_file_name("");
    let list = Vec::from_iter(places.iter().map(|path| text::relative(path, &base)));
    let (message, help) = match Vec::from_iter(places.iter().filter(|path| path.is_file()))[..] {
        [only] => return Ok(Some((only.clone(), folder))),
        [] if scope.in_macro() || !scope.conditions.is_empty() => return Ok(None),
        [] => (
            "this module has no file",
            format!("create {}", list.join(" or ")),
        ),
        _ => (
            "this module has two files",
            format!("remove {}", list.join(" or ")),
        ),
    };
    Err(file.error(span(item.body), message).help(help))
}

/// The macro's name and the call's tokens, if `tokens` start with a call of `include!` or the like.
fn include_call(tokens: &[Token]) -> Option<(&str, &[Token])> {
    let start = match first(tokens) {
        ["::", "std" | "core", "::"] => 3,
        ["std" | "core", "::", _] => 2,
        _ => 0,
    };
    match first(&tokens[start..]) {
        [
            name @ ("include" | "include_str" | "include_bytes"),
            "!",
            "(" | "[" | "{",
        ] => Some((name, &tokens[..start + 3])),
        _ => None,
    }
}

fn included_path(file: &File, call: &[Token]) -> Result<PathBuf, Diagnostic> {
    let name = call[call.len() - 1].inner.first().and_then(Token::string);
    name.map(|name| file.path.with_file_name(name))
        .ok_or_else(|| {
            let error = file.error(span(call), "a bundle cannot tell which file this is");
            error.help("write its path as one string, relative to this file")
        })
}
