//! Warns about each `-D` and `-U` that cannot reach a solution.

use std::collections::BTreeSet;

use crate::model::{Diagnostic, Language, Languages, Macros, Source};

/// One warning for each flag and each kind of solution among `solutions` that ignores it.
pub fn unused_macros<'a>(
    macros: &Macros,
    solutions: impl IntoIterator<Item = &'a Source>,
    languages: &Languages,
) -> Vec<Diagnostic> {
    let kinds = solutions.into_iter().filter_map(|source| match source {
        Source::Code(code) => Some((format!("{} solutions", code.language), Some(&code.language))),
        Source::Crate(_) => Some(("the project's crates".to_owned(), None)),
        Source::Executable(_) | Source::Command(_) => {
            Some(("a program that the grader does not build".to_owned(), None))
        }
        _ => None,
    });
    let mut warnings = Vec::new();
    for (kind, name) in BTreeSet::from_iter(kinds) {
        let language = name.and_then(|name| languages.named(name));
        let mut warn = |flag: String, reason: &str| {
            let message = format!("`{flag}` has no effect on {kind}");
            let help = language.map(|_| reason.to_owned());
            warnings.push(Diagnostic {
                help,
                ..Diagnostic::new(message)
            });
        };
        for define in &macros.defined {
            match language {
                Some(language)
                    if language.define.is_some()
                        && (language.defines_stand_apart || !language.uses("{flags}"))
                        && !language.uses("{defines}") =>
                {
                    warn(
                        format!("-D {define}"),
                        "put {defines} in a command of this language",
                    )
                }
                Some(language) if define.word(language).is_some() => {}
                Some(Language {
                    define: Some(_), ..
                }) => warn(
                    format!("-D {define}"),
                    "the macros of this language take no value",
                ),
                _ => warn(format!("-D {define}"), "this language has no macros"),
            }
        }
        for name in &macros.undefined {
            let is_defined = |language: &Language| {
                let word = name.word(language);
                language
                    .command_words()
                    .any(|own| Some(own) == word.as_ref())
            };
            if !language.is_some_and(is_defined) {
                warn(
                    format!("-U {}", name.0),
                    "the settings of this language do not define it",
                );
            }
        }
    }
    warnings
}
