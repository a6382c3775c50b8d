//! The files of a new problem.

use std::path::Path;

use crate::build::toolchain::Toolchain;
use crate::load::{self, CRATES, Config, PROBLEMS, TESTDATA};
use crate::model::{Diagnostic, Language};
use crate::support::atomic_write::{DraftFile, new_file};

/// With no `--language`, the first of these that is installed.
const DEFAULT_LANGUAGES: [&str; 3] = ["cpp", "python", "rust"];

/// An error unless `name` can be a folder or a case that the grader finds again.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    let is_plain = !name.starts_with(['.', '-'])
        && !name.contains(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter));
    match is_plain && (1..=100).contains(&name.len()) && !load::is_junk(Path::new(name)) {
        true => Ok(()),
        false => Err(Diagnostic::new(format!("`{name}` cannot be a name"))
            .help("use letters, digits, `-` and `_`")),
    }
}

pub fn is_taken(root: &Path, id: &str) -> bool {
    let has_folder = [TESTDATA, PROBLEMS, CRATES]
        .iter()
        .any(|top| root.join(top).join(id).symlink_metadata().is_ok());
    has_folder
        || load::problem_ids(root)
            .iter()
            .any(|other| other.to_lowercase() == id.to_lowercase())
}

pub fn language(root: &Path, name: Option<&str>) -> Result<Language, Diagnostic> {
    let languages = Config::read(Some(root))
        .map_err(|mut errors| errors.swap_remove(0))?
        .languages;
    let usual = || {
        DEFAULT_LANGUAGES.into_iter().find(|name| {
            languages
                .named(name)
                .is_some_and(|language| Toolchain::find(language).is_ok())
        })
    };
    let name = name.or_else(usual).unwrap_or(DEFAULT_LANGUAGES[0]);
    let offered = || {
        languages
            .0
            .iter()
            .filter(|language| language.template.is_some())
    };
    let by_extension = || {
        offered().find(|language| {
            language
                .extensions
                .iter()
                .any(|extension| extension == name)
        })
    };
    offered()
        .find(|language| language.name == name)
        .or_else(by_extension)
        .cloned()
        .ok_or_else(|| {
            let names: Vec<&str> = offered().map(|language| language.name.as_str()).collect();
            Diagnostic::new(format!("there is no template for `{name}`")).help(format!(
                "choose one of {}, or set `template` under [languages.{name}]",
                names.join(", ")
            ))
        })
}

/// The files of a new problem, the solution first.
pub fn draft_problem(
    root: &Path,
    id: &str,
    language: &Language,
    statement: &str,
    samples: &[(&str, &str)],
) -> Result<Vec<DraftFile>, Diagnostic> {
    let (own, data) = (
        root.join(PROBLEMS).join(id),
        root.join(TESTDATA).join(id).join("sample"),
    );
    let solution = own
        .join("solution")
        .with_extension(language.extensions.first().map_or("", String::as_str));
    let mut files = vec![
        (solution, language.template.as_deref().unwrap_or_default()),
        (own.join("statement.md"), statement),
    ];
    for (number, (input, answer)) in (1..).zip(samples) {
        files.extend([
            (data.join(format!("{number}.in")), *input),
            (data.join(format!("{number}.out")), *answer),
        ]);
    }
    files
        .into_iter()
        .map(|(path, content)| new_file(&path, content.as_bytes()))
        .collect()
}
