//! The cases under `data/`.

use std::path::Path;
use std::sync::Arc;

use super::arguments::Recipients;
use super::settings::{GROUP_FILES, Settings};
use super::strays;
use crate::load::package::add_case;
use crate::load::package::package_dir::{PackageDir, entries, file_name};
use crate::model::{Case, CaseOptions, Diagnostic, Problem, ValidationCase, ValidationKind};

/// What the cases of a folder that tests the validators are.
#[derive(Clone, Copy)]
enum Meant {
    InvalidInput,
    InvalidAnswer,
    InvalidOutput,
    ValidOutput,
    /// The `bad/` of old BAPCtools: an invalid answer if there is one, else an invalid input.
    Invalid,
}

const PROBE_FOLDERS: &[(&str, Meant)] = &[
    ("invalid_input", Meant::InvalidInput),
    ("invalid_answer", Meant::InvalidAnswer),
    ("invalid_output", Meant::InvalidOutput),
    ("valid_output", Meant::ValidOutput),
    ("bad", Meant::Invalid),
];

pub struct Folder {
    /// From `data/`; empty for that itself.
    pub name: String,
    pub settings: Settings,
    /// It has a file of settings of its own.
    pub is_group: bool,
    /// In lexicographic order.
    pub items: Vec<Item>,
}

pub enum Item {
    Case(String),
    Folder(Folder),
}

struct Reader<'a, 's> {
    dir: &'a mut PackageDir<'s>,
    recipients: &'a Recipients<'a>,
    problem: &'a mut Problem,
}

/// Adds the suites and the probes to `problem`.
pub fn read(
    dir: &mut PackageDir,
    recipients: &Recipients,
    problem: &mut Problem,
) -> Result<Folder, Diagnostic> {
    let data = dir.root.join("data");
    let mut reader = Reader {
        dir,
        recipients,
        problem,
    };
    reader.folder(&data, String::new(), &Settings::default())
}

impl Reader<'_, '_> {
    fn folder(
        &mut self,
        path: &Path,
        name: String,
        outer: &Settings,
    ) -> Result<Folder, Diagnostic> {
        let settings = outer.of_folder(path, self.recipients.metadata)?;
        strays::switched_off(self.dir, path);
        let mut paths = entries(path);
        paths.sort_by_key(|path| file_name(path).trim_end_matches(".in").to_owned());
        let shared = Arc::new(self.recipients.options(&settings)?);
        let (mut items, mut is_group) = (Vec::new(), false);
        for path in paths {
            let own = file_name(&path);
            if name.is_empty() && path.is_dir() && own != "sample" && own != "secret" {
                self.other_folder(&path, &settings)?;
            } else if path.is_dir() && !own.ends_with(".files") {
                let inner = format!("{name}/{own}").trim_start_matches('/').to_owned();
                let inner = self.folder(&path, inner, &settings)?;
                if !inner.items.is_empty() {
                    items.push(Item::Folder(inner));
                } else if inner.is_group && inner.name.starts_with("secret/") {
                    let note = Diagnostic::new("this group has settings, but no cases").path(path);
                    self.dir
                        .unchecked_rules
                        .push(note.help("add or generate its cases, or remove it"));
                }
            } else if GROUP_FILES.contains(&own.as_str()) {
                is_group = true;
            } else if own.ends_with(".in") {
                items.push(Item::Case(self.add(&path, &name, &settings, &shared)?));
            } else if own.ends_with(".ans")
                && !["in", "interaction", "in.statement"]
                    .iter()
                    .any(|ending| path.with_extension(ending).exists())
            {
                return Err(Diagnostic::new("no input file")
                    .path(path)
                    .help("add its input, or remove this answer"));
            } else {
                strays::in_group(self.dir, &path);
            }
        }
        Ok(Folder {
            name,
            settings,
            is_group,
            items,
        })
    }

    /// Adds a case to the suite, and returns its name.
    fn add(
        &mut self,
        input: &Path,
        suite: &str,
        settings: &Settings,
        shared: &Arc<CaseOptions>,
    ) -> Result<String, Diagnostic> {
        if suite.is_empty() {
            return Err(Diagnostic::new("this case belongs to no group")
                .path(input)
                .help("move it into data/sample/ or data/secret/"));
        }
        let metadata = self.recipients.metadata;
        let case = self.case(input, settings, shared)?;
        if case.answer.is_none() && !metadata.interactive {
            return Err(Diagnostic::new("no answer file")
                .path(input)
                .help(format!("add {}.ans, or remove this input", case.name)));
        }
        let output = self.dir.data(&input.with_extension("out"))?;
        let jury = &mut self.problem.jury;
        // An answer that the statement does not show may be a note to the checker.
        if output.is_some()
            || input.with_extension("ans.statement").exists()
            || metadata.answers_are_outputs == Some(false)
        {
            jury.unshown_answers.extend(case.answer.clone());
        }
        match output {
            Some(path) if metadata.legacy => {
                let warning = Diagnostic::new(
                    "ignored: in this version of the format, the answer is the .ans file",
                );
                self.dir.warnings.push(warning.path(path));
            }
            Some(path) if !metadata.interactive && metadata.passes == 1 => {
                jury.validation_cases.push(ValidationCase {
                    case: case.clone(),
                    kind: ValidationKind::Output(path, true),
                })
            }
            _ => {}
        }
        let name = case.name.clone();
        add_case(self.problem, suite, case);
        Ok(name)
    }

    fn case(
        &mut self,
        input: &Path,
        settings: &Settings,
        shared: &Arc<CaseOptions>,
    ) -> Result<Case, Diagnostic> {
        let files = Some(input.with_extension("files")).filter(|files| files.is_dir());
        let options = if files.is_some() || input.with_extension("yaml").exists() {
            let settings = settings.of_case(input, self.recipients.metadata)?;
            Arc::new(CaseOptions {
                files,
                ..self.recipients.options(&settings)?
            })
        } else {
            Arc::clone(shared)
        };
        Ok(Case {
            name: file_name(&input.with_extension("")),
            input: self.dir.data(input)?.unwrap_or_default(),
            answer: self.dir.data(&input.with_extension("ans"))?,
            options,
        })
    }

    /// Drafts of the format have the names of the `PROBE_FOLDERS` in the plural.
    fn other_folder(&mut self, path: &Path, outer: &Settings) -> Result<(), Diagnostic> {
        let own = file_name(path);
        let singular = own.strip_suffix('s').unwrap_or(&own);
        match PROBE_FOLDERS.iter().find(|(name, _)| *name == singular) {
            Some((_, meant)) => self.probes(path, outer, *meant)?,
            None => strays::data_folder(self.dir, path),
        }
        Ok(())
    }

    fn probes(&mut self, folder: &Path, outer: &Settings, meant: Meant) -> Result<(), Diagnostic> {
        let settings = outer.of_folder(folder, self.recipients.metadata)?;
        let shared = Arc::new(self.recipients.options(&settings)?);
        strays::switched_off(self.dir, folder);
        for path in entries(folder) {
            let own = file_name(&path);
            if path.is_dir() && !own.ends_with(".files") {
                self.probes(&path, &settings, meant)?;
            } else if own.ends_with(".in") {
                let (case, output) = (
                    self.case(&path, &settings, &shared)?,
                    path.with_extension("out"),
                );
                let kind = match meant {
                    Meant::Invalid if case.answer.is_some() => ValidationKind::InvalidAnswer,
                    Meant::Invalid | Meant::InvalidInput => ValidationKind::InvalidInput,
                    Meant::InvalidAnswer => ValidationKind::InvalidAnswer,
                    Meant::InvalidOutput => ValidationKind::Output(output, false),
                    Meant::ValidOutput => ValidationKind::Output(output, true),
                };
                self.problem
                    .jury
                    .validation_cases
                    .push(ValidationCase { case, kind });
            } else if !GROUP_FILES.contains(&own.as_str()) {
                strays::in_group(self.dir, &path);
            }
        }
        Ok(())
    }
}
