//! The solution of an output-only problem, and the names that its files may have.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Case, Diagnostic, Suite, text};

const EXTENSIONS: [&str; 5] = ["out", "ans", "output", "sol", "txt"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Outputs {
    /// The folder, the zip or the single file that was given.
    pub path: PathBuf,
    /// The folder to which `files` are relative. A zip has one only once it is unpacked.
    pub folder: PathBuf,
    /// By the names of the suite and the case.
    pub files: BTreeMap<(String, String), PathBuf>,
    /// Names the files that fit no case, if a case has no file.
    pub note: Option<String>,
}

impl Outputs {
    /// Its files have not been matched with the cases yet.
    pub fn at(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            folder: path.to_owned(),
            files: BTreeMap::new(),
            note: None,
        }
    }

    pub fn file_for(&self, suite: &Suite, case: &Case) -> Option<PathBuf> {
        let file = self.files.get(&(suite.name.clone(), case.name.clone()))?;
        Some(self.folder.join(file))
    }

    /// The error for a command that needs a program.
    pub fn cannot_run(&self) -> Diagnostic {
        let error = Diagnostic::new("these are outputs, and not a program that can be run");
        error.path(&self.path).help("grade them with `grader test`")
    }

    /// The name to suggest for the output of `case`.
    pub fn usual_name(case: &Case) -> String {
        format!("{}.out", last_part(&case.name))
    }

    /// Every name that the output of `case` may have.
    pub fn names(case: &Case) -> Vec<String> {
        let (name, input) = (last_part(&case.name), text::file_name(&case.input));
        let input_stem = text::name(case.input.file_stem().unwrap_or_default());
        let mut stems = vec![name.to_owned(), input_stem];
        let mut inputs = vec![input];
        // CMS has one way to number the files that contestants see, and another for the task's own.
        if let Ok(number) = name.parse::<u32>() {
            for number in [format!("_{name}"), number.to_string()] {
                stems.extend([format!("output{number}"), format!("input{number}")]);
                inputs.push(format!("input{number}.txt"));
            }
        }
        let with_extensions =
            |stem: &String| EXTENSIONS.map(|extension| format!("{stem}.{extension}"));
        let mut names = Vec::from_iter(stems.iter().flat_map(with_extensions));
        names.retain(|name| !inputs.contains(name));
        names.extend(case.answer.as_deref().map(text::file_name));
        names.sort();
        names.dedup();
        names
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
