//! Checks that `data/` has every case that BAPCtools's `generators/generators.yaml` lists.
//! No generator is run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::group_settings::GROUP_FILES;
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::load::package::yaml::{Document, Field};
use crate::model::{Diagnostic, text};

/// A map with one of these keys is a case that has an input.
const INPUT_KEYS: [&str; 4] = ["generate", "copy", "in", "input"];
const MAX_LISTED: usize = 5;

pub fn check(package: &mut PackageDir) {
    if let Err(error) = report_missing(package) {
        package.diagnostics.unchecked.push(error);
    }
}

fn report_missing(package: &mut PackageDir) -> Result<(), Diagnostic> {
    let file = package.root.join("generators/generators.yaml");
    let data = package.root.join("data");
    let document = Document::read(&file, &[])?;
    let mut search = CaseSearch::default();
    search.check_folder(document.top(), &data)?;
    let missing = search.missing.into_iter();
    let missing = missing.map(|path| text::relative(&path, &data));
    let (judged, others): (Vec<_>, Vec<_>) = missing.partition(|name| {
        name.starts_with("sample") || name.starts_with("secret") || GROUP_FILES.contains(&&**name)
    });
    for (names, diagnostics) in [
        (judged, &mut package.diagnostics),
        (others, &mut package.verify_only),
    ] {
        if names.is_empty() {
            continue;
        }
        let listed = text::list(names, MAX_LISTED);
        let note = Diagnostic::new(format!("data/ lacks what this file lists: {listed}"));
        let help = "generate the data with BAPCtools: `bt generate`";
        diagnostics.unchecked.push(note.path(&file).help(help));
    }
    Ok(())
}

/// Matches the rules of `generators.yaml` with the files in `data/`.
#[derive(Default)]
struct CaseSearch<'a> {
    missing: Vec<PathBuf>,
    /// The names of the cases that were found for each key. An `include` refers to them by that key.
    cases: HashMap<&'a str, Vec<String>>,
}

impl<'a> CaseSearch<'a> {
    /// Returns the names of the cases that were found in the folder and below.
    fn check_folder(&mut self, rule: Field<'a>, path: &Path) -> Result<Vec<String>, Diagnostic> {
        let has_settings = GROUP_FILES.iter().any(|name| path.join(name).exists());
        for name in GROUP_FILES {
            if rule.get(name)?.exists() && !has_settings {
                self.missing.push(path.join(name));
            }
        }
        let mut found = Vec::new();
        // Each entry is removed when a rule claims it, since the rules of a list may share a name.
        let mut unclaimed: Vec<String> = entries(path).iter().map(|path| file_name(path)).collect();
        for key in rule.get("include")?.words()? {
            for name in self.cases.get(key.as_str()).into_iter().flatten() {
                let input = format!("{name}.in");
                if !path.join(&input).exists() {
                    self.missing.push(path.join(name));
                }
                unclaimed.retain(|entry| *entry != input);
                found.push(name.clone());
            }
        }
        let data = rule.get("data")?;
        let is_numbered = !data.is_map();
        for item in data.items() {
            for (key, rule) in item.entries()? {
                let names = self.check_rule(key, rule, is_numbered, path, &mut unclaimed)?;
                self.cases.entry(key).or_insert_with(|| names.clone());
                found.extend(names);
            }
        }
        Ok(found)
    }

    /// Claims the entries of `folder` that one rule generates, and returns the names of their cases.
    fn check_rule(
        &mut self,
        key: &str,
        rule: Field<'a>,
        is_numbered: bool,
        folder: &Path,
        unclaimed: &mut Vec<String>,
    ) -> Result<Vec<String>, Diagnostic> {
        let count = read_count(rule)?;
        let mut claim = |suffix: &str| {
            let is_match = |name| is_named(name, key, is_numbered, count.is_some());
            let mut stems = unclaimed.iter().map(|name| name.strip_suffix(suffix));
            let index = stems.position(|stem| stem.is_some_and(is_match))?;
            Some(unclaimed.remove(index).strip_suffix(suffix)?.to_owned())
        };
        let shown = folder.join(format!("{}{key}", if is_numbered { "*" } else { "" }));
        // A sample that is only shown has no input, so it is read as a folder that lists nothing.
        if rule.is_map()
            && !rule
                .entries()?
                .iter()
                .any(|(key, _)| INPUT_KEYS.contains(key))
        {
            return self.check_folder(rule, &claim("").map_or(shown, |name| folder.join(name)));
        }
        let wanted = count.unwrap_or(1);
        let names: Vec<String> = (0..wanted).map_while(|_| claim(".in")).collect();
        if names.len() < wanted {
            self.missing.push(shown);
        } else if rule.is_map() && rule.get("yaml")?.exists() {
            let settings = names.iter().map(|name| folder.join(format!("{name}.yaml")));
            self.missing.extend(settings.filter(|file| !file.exists()));
        }
        Ok(names)
    }
}

/// How many cases the rule's `count` stands for. It is a number, a list, or a range such as `3..=5`.
fn read_count(rule: Field) -> Result<Option<usize>, Diagnostic> {
    if !rule.is_map() {
        return Ok(None);
    }
    let field = rule.get("count")?;
    let Ok(text) = field.text() else {
        return Ok(Some(field.items().len()));
    };
    let parse = |text: &str| {
        let (low, high) = text.split_once("..=").unwrap_or(("1", text));
        let [low, high] = [low, high].map(|end| end.trim().parse::<i32>().ok().map(i64::from));
        usize::try_from(high? - low? + 1).ok()
    };
    match text.map(parse) {
        Some(None) => Err(field.error("must be a number, a list, or a range such as 1..=3")),
        count => Ok(count.flatten()),
    }
}

/// Whether `name` can be generated from `key`. Versions of BAPCtools number cases differently,
/// so any number is accepted.
fn is_named(name: &str, key: &str, is_numbered: bool, is_counted: bool) -> bool {
    let unnumbered = name.trim_start_matches(|char: char| char.is_ascii_digit());
    let rest = if !is_numbered {
        Some(name)
    } else if unnumbered == name {
        None
    } else {
        unnumbered.strip_prefix(if key.is_empty() { "" } else { "-" })
    };
    let is_count = |end: &str| end.starts_with('-') && end[1..].parse::<i64>().is_ok();
    let end = rest.and_then(|rest| rest.strip_prefix(key));
    end.is_some_and(|end| end.is_empty() || is_counted && is_count(end))
}

#[cfg(test)]
mod tests {
    use super::is_named;

    #[test]
    fn a_generated_name_may_have_a_number_before_it_and_a_count_after_it() {
        for (name, key, is_numbered, is_counted, matches) in [
            ("big", "big", false, false, true),
            ("big-2", "big", false, false, false),
            ("big--2", "big", false, true, true),
            ("bigger", "big", false, true, false),
            ("07-big", "big", true, false, true),
            ("07-big", "big", false, false, false),
            ("big", "big", true, false, false),
            ("07", "", true, false, true),
            ("07-3", "", true, true, true),
            ("07-big", "", true, false, false),
        ] {
            assert_eq!(
                is_named(name, key, is_numbered, is_counted),
                matches,
                "{name} {key}"
            );
        }
    }
}
