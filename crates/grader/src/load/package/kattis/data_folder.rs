//! Reads the folders under `data/`: the cases, and the files that test the validators.

use std::path::Path;
use std::sync::Arc;

use super::arguments::OptionsReader;
use super::group_settings::{GROUP_FILES, Settings};
use super::unused_files;
use crate::load::package::contents::Suites;
use crate::load::package::package_dir::{PackageDir, entries, file_name, file_stem};
use crate::model::{Case, CaseOptions, Diagnostic, Jury, ValidationCase, ValidationKind};

/// The folders of `data/` whose cases test the validators. `bad` is from old versions of BAPCtools.
const VALIDATION_FOLDERS: &[&str] = &[
    "invalid_input",
    "invalid_answer",
    "invalid_output",
    "valid_output",
    "bad",
];

pub struct Folder {
    /// The path from `data/`, which is empty for `data/` itself.
    pub name: String,
    pub settings: Settings,
    /// The folder has its own file of settings.
    pub is_group: bool,
    /// In lexicographic order.
    pub items: Vec<Item>,
}

pub enum Item {
    Case(String),
    Folder(Folder),
}

impl Folder {
    pub fn subfolders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(inner) => Some(inner),
            Item::Case(_) => None,
        })
    }
}

struct DataReader<'a, 'p> {
    package: &'a mut PackageDir<'p>,
    options: &'a OptionsReader<'a>,
    suites: Suites,
    jury: Jury,
}

/// Returns the tree of folders, a suite for each folder with cases, and a jury that has only its data.
pub fn read(
    package: &mut PackageDir,
    options: &OptionsReader,
) -> Result<(Folder, Suites, Jury), Diagnostic> {
    let data = package.root.join("data");
    let mut reader = DataReader {
        package,
        options,
        suites: Suites::default(),
        jury: Jury::default(),
    };
    reader.jury.answers_may_be_notes = options.metadata.answers_are_outputs != Some(true);
    let tree = reader.read_folder(&data, String::new(), &Settings::default())?;
    if !tree.subfolders().any(|folder| folder.name == "secret") {
        let error = Diagnostic::new("the package has no secret cases");
        let help =
            "if they are generated, generate them; for the samples alone, give --data that folder";
        return Err(error.path(data.join("secret")).help(help));
    }
    Ok((tree, reader.suites, reader.jury))
}

impl DataReader<'_, '_> {
    fn read_folder(
        &mut self,
        path: &Path,
        name: String,
        outer: &Settings,
    ) -> Result<Folder, Diagnostic> {
        let settings = outer.of_folder(path, self.options.metadata)?;
        unused_files::check_skipped_names(self.package, path);
        let mut paths = entries(path);
        paths.sort_by_key(|path| file_name(path).trim_end_matches(".in").to_owned());
        let shared = Arc::new(self.options.read(&settings)?);
        let (mut items, mut is_group) = (Vec::new(), false);
        for path in paths {
            let entry = file_name(&path);
            if name.is_empty() && path.is_dir() && entry != "sample" && entry != "secret" {
                // Drafts of the format have these names in the plural.
                let singular = entry.strip_suffix('s').unwrap_or(&entry);
                if VALIDATION_FOLDERS.contains(&singular) {
                    self.read_validation_cases(&path, &settings, singular)?;
                } else {
                    unused_files::check_data_folder(self.package, &path);
                }
            } else if path.is_dir() && !entry.ends_with(".files") {
                let inner = format!("{name}/{entry}").trim_start_matches('/').to_owned();
                let inner = self.read_folder(&path, inner, &settings)?;
                if !inner.items.is_empty() {
                    items.push(Item::Folder(inner));
                } else if inner.is_group && inner.name.starts_with("secret/") {
                    let note = Diagnostic::new("this group has settings, but no cases").path(path);
                    let note = note.help("add or generate its cases, or remove it");
                    self.package.diagnostics.unchecked.push(note);
                }
            } else if GROUP_FILES.contains(&entry.as_str()) {
                is_group = true;
            } else if entry.ends_with(".in") {
                if name.is_empty() {
                    let error = Diagnostic::new("this case belongs to no group").path(path);
                    return Err(error.help("move it into data/sample/ or data/secret/"));
                }
                let case = self.read_case(&path, &settings, &shared)?;
                self.check_answer(&path, &case)?;
                items.push(Item::Case(case.name.clone()));
                self.suites.add(&name, case);
            } else if entry.ends_with(".ans") && !has_input(&path) {
                let error = Diagnostic::new("no input file").path(path);
                return Err(error.help("add its input, or remove this answer"));
            } else {
                unused_files::check_group_entry(self.package, &path);
            }
        }
        Ok(Folder {
            name,
            settings,
            is_group,
            items,
        })
    }

    /// `shared` are the options of the folder's cases that have no settings or files of their own.
    fn read_case(
        &self,
        input: &Path,
        settings: &Settings,
        shared: &Arc<CaseOptions>,
    ) -> Result<Case, Diagnostic> {
        let files = Some(input.with_extension("files")).filter(|files| files.is_dir());
        let options = if files.is_some() || input.with_extension("yaml").exists() {
            let settings = settings.of_case(input, self.options.metadata)?;
            let options = self.options.read(&settings)?;
            Arc::new(CaseOptions { files, ..options })
        } else {
            Arc::clone(shared)
        };
        Ok(Case {
            name: file_stem(input),
            input: self.package.data_file(input)?.unwrap_or_default(),
            answer: self.package.data_file(&input.with_extension("ans"))?,
            options,
        })
    }

    /// Checks that a judged case has an answer, and records what its `.out` file means for `verify`.
    fn check_answer(&mut self, input: &Path, case: &Case) -> Result<(), Diagnostic> {
        let metadata = self.options.metadata;
        if case.answer.is_none() && !metadata.interactive {
            let help = format!("add {}.ans, or remove this input", case.name);
            return Err(Diagnostic::new("no answer file").path(input).help(help));
        }
        let output = self.package.data_file(&input.with_extension("out"))?;
        // An answer that the statement does not show may be a note to the checker.
        if output.is_some()
            || input.with_extension("ans.statement").exists()
            || metadata.answers_are_outputs == Some(false)
        {
            self.jury.unshown_answers.extend(case.answer.clone());
        }
        let Some(output) = output else { return Ok(()) };
        if metadata.legacy {
            let why = "ignored: in this version of the format, the answer is the .ans file";
            let warning = Diagnostic::new(why).path(output);
            self.package.diagnostics.warnings.push(warning);
        } else if !metadata.interactive && metadata.passes == 1 {
            let (case, kind) = (case.clone(), ValidationKind::Output(output, true));
            self.jury
                .validation_cases
                .push(ValidationCase { case, kind });
        }
        Ok(())
    }

    /// Reads the cases in `folder`. `top` names the validation folder that is `folder` or holds it.
    fn read_validation_cases(
        &mut self,
        folder: &Path,
        outer: &Settings,
        top: &str,
    ) -> Result<(), Diagnostic> {
        let settings = outer.of_folder(folder, self.options.metadata)?;
        let shared = Arc::new(self.options.read(&settings)?);
        unused_files::check_skipped_names(self.package, folder);
        for path in entries(folder) {
            let entry = file_name(&path);
            if path.is_dir() && !entry.ends_with(".files") {
                self.read_validation_cases(&path, &settings, top)?;
            } else if entry.ends_with(".in") {
                let case = self.read_case(&path, &settings, &shared)?;
                let kind = match top {
                    "valid_output" => ValidationKind::Output(path.with_extension("out"), true),
                    "invalid_output" => ValidationKind::Output(path.with_extension("out"), false),
                    "invalid_answer" => ValidationKind::InvalidAnswer,
                    "bad" if case.answer.is_some() => ValidationKind::InvalidAnswer,
                    _ => ValidationKind::InvalidInput,
                };
                self.jury
                    .validation_cases
                    .push(ValidationCase { case, kind });
            } else if !GROUP_FILES.contains(&entry.as_str()) {
                unused_files::check_group_entry(self.package, &path);
            }
        }
        Ok(())
    }
}

/// An input that only the statement shows counts too.
fn has_input(answer: &Path) -> bool {
    let exists = |extension| answer.with_extension(extension).exists();
    exists("in") || exists("interaction") || exists("in.statement")
}
