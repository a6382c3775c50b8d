//! The notation in which people write a format, such as `n:1..10 k:1..n / a:1..100*n`.
//!
//! `terms` and `syntax` parse the text. `build`, `names`, `values` and `rules` turn the result into
//! a `Format`, and refuse what could not be read or checked. `print` goes the other way.

mod build;
mod fault;
mod names;
#[cfg(any(test, fuzzing))]
pub mod oracle;
mod print;
mod print_terms;
mod rules;
mod shorthand;
mod syntax;
mod terms;
#[cfg(test)]
mod tests;
mod values;

use super::structure::Format;
use crate::model::{Diagnostic, Jury};

impl Format {
    /// The longest notation that is read, in bytes.
    pub const MAX_NOTATION: usize = 64 << 10;

    /// Reads the notation, which `Display` writes. An error has a place, but no path.
    pub fn parse(source: &str) -> Result<Self, Diagnostic> {
        if source.len() > Self::MAX_NOTATION {
            let limit = Self::MAX_NOTATION >> 10;
            let error = Diagnostic::new(format!("the format is longer than {limit} KiB"));
            return Err(error.help("describe repeated lines once, as in `(x:1..9 y:1..9)*n`"));
        }
        let format = syntax::parse(source).and_then(|elements| build::format(&elements));
        format.map_err(|fault| fault.in_source(source))
    }

    /// The format that the user wrote for a problem, if there is one.
    pub fn stated(jury: &Jury) -> Result<Option<Self>, Diagnostic> {
        let stated = jury.format.as_ref();
        stated
            .map(|stated| Self::parse(&stated.notation))
            .transpose()
    }
}
