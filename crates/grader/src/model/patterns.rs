//! The glob patterns of the keys `match` and `ignore`.

use std::path::Path;

use super::{Glob, text};

/// Patterns that match in any letter case, and at any depth.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Patterns(Vec<Glob>);

impl Patterns {
    /// The error says what is wrong with `pattern`.
    pub fn add(&mut self, pattern: &str) -> Result<(), &'static str> {
        let pattern = pattern.to_lowercase().replace('\\', "/");
        // As in .gitignore, these say "at any depth" and "with all that it holds", which go without saying.
        let pattern = pattern.trim_start_matches("./").trim_start_matches("**/");
        let pattern = pattern.trim_end_matches("/**").trim_matches('/');
        if pattern.is_empty() {
            return Err("it is empty");
        } else if pattern.contains(['?', '[']) || pattern.contains("**") {
            return Err("?, [ and ** are not supported");
        }
        self.0
            .push(Glob::new(pattern).ok_or("its braces give too many choices")?);
        Ok(())
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    /// Whether a pattern matches the last name of `relative`, or its last few names.
    pub fn matches(&self, relative: &Path) -> bool {
        let path = text::relative(relative, Path::new("")).to_lowercase();
        self.0.iter().any(|pattern| pattern.matches_end(&path))
    }

    /// Whether a pattern matches `relative`, or a folder that holds it.
    pub fn covers(&self, relative: &Path) -> bool {
        let mut paths = relative.ancestors();
        paths.any(|path| path.file_name().is_some() && self.matches(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_in_any_case_and_at_any_depth() {
        for (pattern, path, matches, covers) in [
            ("ex1*", "EX1_ana.py", true, true),
            ("ex1*", "hw/Ex1/main.c", false, true),
            ("ex1*", "index1.py", false, false),
            ("práctica_{1,2}.*", "src/PRÁCTICA_1.c", true, true),
            ("old/", "hw/old/a.c", false, true),
            ("old/*.c", "hw/old/a.c", true, true),
            ("old/*.c", "old/v1/a.c", false, false),
            ("**/old/**", "old/v1/a.c", false, true),
        ] {
            let mut patterns = Patterns::default();
            patterns.add(pattern).unwrap();
            let path = Path::new(path);
            let found = (patterns.matches(path), patterns.covers(path));
            assert_eq!(found, (matches, covers), "{pattern} {path:?}");
        }
        for pattern in ["", "/", "a[", "a**", "a?"] {
            assert!(Patterns::default().add(pattern).is_err(), "{pattern}");
        }
    }
}
