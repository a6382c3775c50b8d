//! Rewrites the tokens whose meaning depends on their crate: paths, visibilities and features.

use super::cfg;
use super::crates::{Dependency, MAIN};
use super::edit;
use super::rewrite::{File, Level, Rewriter, Scope};
use super::tokens::{Attribute, Token, first, span};
use crate::model::Diagnostic;

/// The keywords that a path such as `::a::b` may follow.
const BEFORE_PATHS: [&str; 14] = [
    "as", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "mut", "return",
    "use", "while",
];

impl Rewriter<'_> {
    /// Rewrites the token at `at`, and returns how many tokens that has dealt with.
    pub fn token(
        &mut self,
        file: &mut File,
        tokens: &[Token],
        at: usize,
        scope: Scope,
    ) -> Result<usize, Diagnostic> {
        let (token, rest) = (&tokens[at], &tokens[at..]);
        if let Some(attribute) = Attribute::at(rest) {
            self.attribute(file, &attribute, scope)?;
            return Ok(attribute.tokens.len());
        }
        if let Some(length) = self.include_value(file, rest, scope)? {
            return Ok(length);
        }
        let previous = tokens[..at].last();
        let before = previous.map_or("", |token| &token.text);
        let inner = Scope {
            level: Level::Inner,
            ..scope
        };
        match first(rest) {
            ["pub", "(", _] if first(&rest[1].inner) == ["crate", ""] => {
                if self.is_library() && scope.in_exported.is_none() {
                    let limit = format!("in {}", self.path_of(self.index));
                    file.edits.push((rest[1].inner[0].range.clone(), limit));
                }
                return Ok(2);
            }
            ["crate", ..] if self.is_library() && before != "extern" => {
                if before == "$" || scope.in_exported.is_none() {
                    file.edits
                        .push((token.range.clone(), self.path_of(self.index)));
                } else {
                    self.note_caller_dependent(file, token, scope);
                }
            }
            ["cfg" | "cfg_attr", "(", _] if before.is_empty() => {
                self.settle_features(file, &rest[1], scope)?
            }
            ["cfg", "!", "(" | "[" | "{"] => self.settle_features(file, &rest[2], scope)?,
            ["option_env", "!", "("] if first::<1>(&rest[2].inner)[0].starts_with("\"CARGO") => {
                let error = file.error(span(&rest[..3]), "only Cargo sets this variable");
                return Err(error.help("write its value in its place"));
            }
            [_, "!", "(" | "[" | "{"] if is_name(token) => {
                self.macro_call(file, &rest[..3], before, inner)?;
                return Ok(3);
            }
            ["::", name, _]
                if before != ">" && !previous.is_some_and(is_name) && self.note_use(name) =>
            {
                file.edits
                    .push(edit::insertion(token.range.start, self.names_module()));
            }
            [name, next, _] if before != "::" && (next == "::" || scope.in_use) => {
                _ = self.note_use(name)
            }
            _ => {}
        }
        self.group(file, &token.inner, inner)?;
        Ok(1)
    }

    /// `call` is the macro's name, the `!` and the arguments. `before` is the token before them.
    fn macro_call(
        &mut self,
        file: &mut File,
        call: &[Token],
        before: &str,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        if scope.in_exported.is_none() {
            self.facts.called.insert(call[0].text.clone());
        } else if scope.calls_own_macros && before != "::" && before != "$" {
            let path = format!("${}::", self.path_of(self.index));
            file.edits.push(edit::insertion(call[0].range.start, path));
        }
        self.group(
            file,
            &call[2].inner,
            Scope {
                in_macro_call: true,
                ..scope
            },
        )
    }

    /// Notes that the code may use `name` as a crate. Returns whether the bundle has that crate under
    /// another path.
    pub fn note_use(&mut self, name: &str) -> bool {
        let dependency = self.crates[self.index].dependencies.get(name);
        if dependency.is_some() {
            self.facts.named.insert(name.to_owned());
        }
        dependency.is_some_and(Dependency::is_moved)
            || self.facts.aliases.iter().any(|(alias, _)| alias == name)
    }

    fn settle_features(
        &mut self,
        file: &mut File,
        condition: &Token,
        scope: Scope,
    ) -> Result<(), Diagnostic> {
        // An exported macro tests the features of the crate that calls it.
        let owner = if scope.in_exported.is_some() {
            MAIN
        } else {
            self.index
        };
        let edits =
            cfg::settle(&condition.inner, &self.crates[owner].features).map_err(|token| {
                let error = file.error(
                    token.range.clone(),
                    "a bundle cannot tell which feature this is",
                );
                error.help("write the feature's name here")
            })?;
        if !edits.is_empty() && self.crates[owner].features != self.crates[self.index].features {
            self.note_caller_dependent(file, condition, scope);
        }
        file.edits.extend(edits);
        Ok(())
    }

    fn note_caller_dependent(&mut self, file: &File, token: &Token, scope: Scope) {
        let name = scope.in_exported.unwrap_or_default();
        let message =
            format!("this depends on the crate that calls `{name}!`, and a library calls it");
        let error = file.error(token.range.clone(), &message);
        let help = "write `$crate` for `crate`, and test features outside the macro";
        self.facts
            .caller_dependent
            .push((name.to_owned(), error.help(help)));
    }
}

fn is_name(token: &Token) -> bool {
    token.is_word() && !BEFORE_PATHS.contains(&&*token.text)
}
