//! Keeps what crosses from one crate to another working once the crates are modules.
//!
//! Each module of a crate imports the names of the crate's dependencies with a glob. A local name
//! then hides a dependency's, just as it did before.
//!
//! `#[macro_export]` would put a library's macro at the top of the bundle, among the program's own
//! names. So the macro `a` gets a module `__a` that holds only its name, and each module on the
//! way passes that on to the top of the library.

use std::collections::{BTreeMap, BTreeSet};

use super::crates::{Crate, Dependency, LIBRARIES, MAIN, identifier};
use super::edit;
use super::rewrite::{Facts, File, Level, Rewriter, Scope};
use super::tokens::{Item, first, span};
use crate::model::Diagnostic;

/// How the name of each `names_module` starts.
pub const NAMES: &str = "__names_";

/// The macros of the standard library that other libraries replace.
const REPLACED_MACROS: [&str; 8] = [
    "dbg",
    "eprint",
    "eprintln",
    "print",
    "println",
    "assert",
    "assert_eq",
    "debug_assert",
];

impl Rewriter<'_> {
    /// The path of the module that has the names of this crate's dependencies.
    pub fn names_module(&self) -> String {
        format!("crate::{LIBRARIES}::{}", names_module(self.index))
    }

    /// Turns `pub use` into `pub(crate) use`, which may also pass on a macro that is not exported.
    pub fn narrow_to_crate(&self, file: &mut File, item: &Item, scope: Scope) {
        if first(item.qualifiers) == ["pub", ""] && self.crates.len() > 1 && !scope.in_macro() {
            file.edits.push(edit::insertion(
                item.qualifiers[0].range.end,
                "(crate)".into(),
            ));
        }
    }

    /// Rewrites `extern crate a;` or `extern crate a as b;`.
    pub fn extern_crate(
        &mut self,
        file: &mut File,
        item: &Item,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let ([_, name, "as", alias] | [_, name @ alias, ..]) = first::<4>(item.body);
        let (conditions, has_macros) = (scope.conditions, item.attribute("macro_use").is_some());
        self.note_use(name);
        let local = match self.crates[self.index].dependencies.get(name) {
            Some(Dependency::Local(index)) => Some(*index),
            _ => (name == "self" && self.is_library()).then_some(self.index),
        };
        let declaration = match (local, item.qualifiers) {
            (Some(index), [visibility @ .., keyword]) => {
                let import = format!("use {} as {alias};", self.path_of(index));
                let limit = if visibility.len() == 1 {
                    "(crate) "
                } else {
                    ""
                };
                file.edits.push((
                    keyword.range.start..span(item.body).end,
                    format!("{limit}{import}"),
                ));
                self.facts.macro_sources.extend(has_macros.then_some(index));
                import
            }
            _ if !self.is_library() => return self.plain(file, item.tokens, scope),
            _ => {
                if has_macros {
                    self.facts.top_items +=
                        &format!("{conditions}#[macro_use]\nextern crate {name} as _;\n");
                }
                format!("extern crate {name} as {alias};")
            }
        };
        if scope.level == Level::Top && alias != "_" && (local.is_none() || alias != name) {
            self.facts.aliases.push((
                alias.to_owned(),
                format!("{conditions}pub(crate) {declaration}"),
            ));
        }
        self.head(file, item, "macro_use", scope)
    }

    pub fn macro_rules(
        &mut self,
        file: &mut File,
        item: &Item,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        let mut inside = Scope {
            in_macro_rules: true,
            level: Level::Inner,
            ..scope
        };
        let (name, mut unwanted) = (first::<3>(item.body)[2], "");
        if self.is_library()
            && let Some(export) = item.attribute("macro_export")
        {
            inside.in_exported = Some(name);
            inside.calls_own_macros = export.content.len() > 1;
            // Anywhere else, the macro stays exported, to the top of the bundle.
            if scope.level != Level::Inner {
                let (conditions, holder) = (scope.conditions, holder(name));
                let module =
                    format!("\n{conditions}pub(crate) mod {holder} {{ pub(crate) use {name}; }}");
                file.edits
                    .push(edit::insertion(span(item.body).end, module));
                self.facts
                    .exported
                    .push((name.to_owned(), conditions.to_owned()));
                unwanted = "macro_export";
            }
        }
        self.head(file, item, unwanted, scope)?;
        self.plain(file, &item.body[2..], inside)
    }

    /// The items that pass on the exported macros of `module`, which are those from `start` on.
    pub fn exports_through(&self, module: &str, start: usize) -> String {
        let pass_on = |(name, conditions): &(String, String)| {
            format!(
                "\n{conditions}pub(crate) use self::{module}::{};",
                holder(name)
            )
        };
        self.facts.exported[start..].iter().map(pass_on).collect()
    }

    pub fn exports_at_top(&self) -> String {
        let import = |(name, conditions): &(String, String)| {
            format!(
                "{conditions}pub(crate) use self::{}::{name};\n",
                holder(name)
            )
        };
        self.facts.exported.iter().map(import).collect()
    }
}

fn holder(macro_name: &str) -> String {
    format!("__{}", macro_name.trim_start_matches("r#"))
}

/// The `use` item by which each module of the crate `index` gets the items of its `names_module`.
/// A glob cannot replace a macro of the standard library, so those are imported by name.
pub fn names_import(bundled: &BTreeMap<usize, Facts>, index: usize) -> String {
    let sources = bundled[&index].macro_sources.iter();
    let macros = sources
        .flat_map(|library| &bundled[library].exported)
        .map(|(name, _)| &**name);
    let mut names = BTreeSet::from_iter(macros.filter(|name| REPLACED_MACROS.contains(name)));
    names.insert("*");
    let (module, names) = (names_module(index), Vec::from_iter(names).join(", "));
    let allow = if index == MAIN {
        "#[allow(unused_imports)]\n"
    } else {
        ""
    };
    format!("{allow}use crate::{LIBRARIES}::{module}::{{{names}}};\n")
}

pub fn names_module(index: usize) -> String {
    format!("{NAMES}{index}")
}

/// The items of the `names_module` of the crate `index`. `bundled` has the crates of the bundle.
pub fn names(crates: &[Crate], bundled: &BTreeMap<usize, Facts>, index: usize) -> String {
    let (own, mut items) = (&bundled[&index], Vec::new());
    for (name, dependency) in &crates[index].dependencies {
        match dependency {
            _ if own.aliases.iter().any(|(alias, _)| alias == name) => {}
            Dependency::Local(library) if bundled.contains_key(library) => {
                items.push(format!(
                    "pub(crate) use super::{} as {name};",
                    crates[*library].name
                ));
            }
            Dependency::Fetched {
                package,
                is_renamed: true,
                ..
            } if own.named.contains(name) => {
                items.push(format!(
                    "pub(crate) use ::{} as {name};",
                    identifier(package)
                ));
            }
            _ => {}
        }
    }
    items.extend(own.aliases.iter().map(|(_, item)| item.clone()));
    for library in &own.macro_sources {
        for (name, conditions) in &bundled[library].exported {
            let (library, holder) = (&crates[*library].name, holder(name));
            items.push(format!(
                "{conditions}pub(crate) use super::{library}::{holder}::{name};"
            ));
        }
    }
    items.iter().map(|item| format!("    {item}\n")).collect()
}
