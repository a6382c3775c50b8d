//! Checks that `data/` has what BAPCtools's `generators/generators.yaml` lists. Runs no generator.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::load::package::yaml::{Document, Field};
use crate::model::{Diagnostic, text};

const FILE: &str = "generators/generators.yaml";
const SETTINGS: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// A map with one of these keys is a case that has an input.
const MAKES_INPUT: [&str; 4] = ["generate", "copy", "in", "input"];
const SHOWN: usize = 5;

pub fn check(dir: &mut PackageDir) {
    if let Err(error) = compare(dir) {
        dir.unchecked_rules.push(error);
    }
}

fn compare(dir: &mut PackageDir) -> Result<(), Diagnostic> {
    let (file, data) = (dir.root.join(FILE), dir.root.join("data"));
    let document = Document::read(&file, &[])?;
    let mut survey = Survey::default();
    survey.folder(document.top(), &data)?;
    let missing = survey
        .missing
        .iter()
        .map(|path| text::relative(path, &data));
    let (judged, others): (Vec<_>, Vec<_>) = missing.partition(|name| {
        name.starts_with("sample")
            || name.starts_with("secret")
            || SETTINGS.contains(&name.as_str())
    });
    for (names, list) in [
        (judged, &mut dir.unchecked_rules),
        (others, &mut dir.unchecked),
    ] {
        let first = names[..names.len().min(SHOWN)].join(", ");
        let listed = match names.len() {
            0 => continue,
            1..=SHOWN => first,
            all => format!("{first} and {} more", all - SHOWN),
        };
        list.push(
            Diagnostic::new(format!("data/ lacks what this file lists: {listed}"))
                .path(&file)
                .help("generate the data with BAPCtools: `bt generate`"),
        );
    }
    Ok(())
}

#[derive(Default)]
struct Survey<'a> {
    missing: Vec<PathBuf>,
    /// The names of the cases that were found for each key, by which `include` refers to them.
    cases: HashMap<&'a str, Vec<String>>,
}

impl<'a> Survey<'a> {
    /// Returns the names of the cases that were found in the folder and below.
    fn folder(&mut self, rule: Field<'a>, path: &Path) -> Result<Vec<String>, Diagnostic> {
        let has_settings = SETTINGS.iter().any(|name| path.join(name).exists());
        for name in SETTINGS {
            if rule.get(name)?.exists() && !has_settings {
                self.missing.push(path.join(name));
            }
        }
        let mut found = Vec::new();
        for key in rule.get("include")?.words()? {
            for name in self.cases.get(key.as_str()).into_iter().flatten() {
                if !path.join(format!("{name}.in")).exists() {
                    self.missing.push(path.join(name));
                }
                found.push(name.clone());
            }
        }
        // Entries are taken out as rules claim them, since the rules of a list may share a name.
        let mut unclaimed: Vec<String> = entries(path).iter().map(|path| file_name(path)).collect();
        unclaimed.retain(|name| {
            !found
                .iter()
                .any(|own| name.strip_suffix(".in") == Some(own))
        });
        let data = rule.get("data")?;
        let is_numbered = !data.is_map();
        for item in data.items() {
            for (key, inner) in item.entries()? {
                let count = if inner.is_map() {
                    count(inner.get("count")?)?
                } else {
                    None
                };
                let mut claim = |ending: &str| {
                    let at = unclaimed.iter().position(|name| {
                        name.strip_suffix(ending)
                            .is_some_and(|name| is_named(name, key, is_numbered, count.is_some()))
                    })?;
                    Some(unclaimed.remove(at).strip_suffix(ending)?.to_owned())
                };
                let shown = path.join(if is_numbered {
                    format!("*{key}")
                } else {
                    key.to_owned()
                });
                let names = if is_case(inner)? {
                    let wanted = count.unwrap_or(1);
                    let names: Vec<String> = (0..wanted).map_while(|_| claim(".in")).collect();
                    if names.len() < wanted {
                        self.missing.push(shown);
                    } else if inner.is_map() && inner.get("yaml")?.exists() {
                        let settings = names.iter().map(|name| path.join(format!("{name}.yaml")));
                        self.missing.extend(settings.filter(|file| !file.exists()));
                    }
                    names
                } else {
                    self.folder(inner, &claim("").map_or(shown, |name| path.join(name)))?
                };
                self.cases.entry(key).or_insert_with(|| names.clone());
                found.extend(names);
            }
        }
        Ok(found)
    }
}

/// A sample that is only shown is read as a folder that lists nothing.
fn is_case(rule: Field) -> Result<bool, Diagnostic> {
    Ok(!rule.is_map()
        || rule
            .entries()?
            .iter()
            .any(|(key, _)| MAKES_INPUT.contains(key)))
}

/// How many cases `count` stands for: it is a number, a list, or a range such as `3..=5`.
fn count(field: Field) -> Result<Option<usize>, Diagnostic> {
    let Ok(text) = field.text() else {
        return Ok(Some(field.items().len()));
    };
    let parse = |text: &str| {
        let (low, high) = text.split_once("..=").unwrap_or(("1", text));
        let [low, high] = [low, high].map(|end| end.trim().parse::<i32>().ok().map(i64::from));
        usize::try_from(high? - low? + 1).ok()
    };
    text.map(|text| {
        parse(text).ok_or_else(|| field.error("must be a number, a list, or a range such as 1..=3"))
    })
    .transpose()
}

/// Versions of BAPCtools number cases differently, so any number will do.
fn is_named(name: &str, key: &str, is_numbered: bool, is_counted: bool) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let rest = if is_numbered {
        let rest = name.trim_start_matches(is_digit);
        let rest = if key.is_empty() {
            Some(rest)
        } else {
            rest.strip_prefix('-')
        };
        rest.filter(|_| name.starts_with(is_digit))
    } else {
        Some(name)
    };
    rest.and_then(|rest| rest.strip_prefix(key))
        .is_some_and(|end| {
            end.is_empty()
                || is_counted
                    && end
                        .strip_prefix('-')
                        .is_some_and(|number| number.parse::<i64>().is_ok())
        })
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
