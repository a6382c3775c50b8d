//! The files of the cases, and the arguments that go with them. `groups.rs` and `legacy_groups.rs`
//! decide which folders they lie in.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::files::{self, is_file_in, yaml_line};
use super::input_validators::InputValidators;
use super::layout::{Layout, Test};
use super::output_validator::{Credit, OutputValidator};
use super::{Export, Version, groups, legacy_groups, not_in_legacy};
use crate::model::{Case, CaseOptions, Diagnostic, Reading, ValidationCase, ValidationKind, text};

/// The extensions of the files that change how a sample of a Kattis package is shown.
const SHOWN: [&str; 6] = [
    "interaction",
    "out",
    "in.statement",
    "ans.statement",
    "in.download",
    "ans.download",
];

#[derive(Clone, Default, PartialEq)]
pub struct Arguments {
    pub solution: Vec<String>,
    /// By the validator's name.
    pub input_validators: BTreeMap<String, Vec<String>>,
    pub output_validator: Vec<String>,
}

impl Arguments {
    /// The arguments of the input validators, if they all get the same.
    pub fn shared_input(&self) -> Option<&[String]> {
        let mut lists = self.input_validators.values();
        let first = lists.next().map_or(&[][..], Vec::as_slice);
        lists.all(|list| list == first).then_some(first)
    }

    /// The keys of version 2025-09 that differ from those in `inherited`.
    pub fn yaml(&self, inherited: &Self) -> String {
        let mut yaml = String::new();
        if self.solution != inherited.solution {
            yaml += &yaml_line("args", &self.solution);
        }
        match self.shared_input() {
            Some(list) if Some(list) == inherited.shared_input() => {}
            Some(list) => yaml += &yaml_line("input_validator_args", list),
            None => yaml += &yaml_line("input_validator_args", &self.input_validators),
        }
        if self.output_validator != inherited.output_validator {
            yaml += &yaml_line("output_validator_args", &self.output_validator);
        }
        yaml
    }
}

pub struct Data<'a> {
    pub layout: &'a Layout<'a>,
    pub judge: &'a OutputValidator,
    validators: &'a InputValidators<'a>,
    /// Each test with its path under `data/`, in the order in which a judge runs them. A test may
    /// be in several places.
    pub places: Vec<(usize, String)>,
    /// The folder of each subtask under `data/`.
    pub subtask_folders: Vec<String>,
    /// In the legacy format, the flags that the output validator gets on every case.
    pub shared_flags: Option<String>,
    pub has_output_arguments: bool,
}

impl<'a> Data<'a> {
    pub fn new(
        layout: &'a Layout,
        judge: &'a OutputValidator,
        validators: &'a InputValidators,
    ) -> Self {
        Self {
            layout,
            judge,
            validators,
            places: Vec::new(),
            subtask_folders: Vec::new(),
            shared_flags: None,
            has_output_arguments: false,
        }
    }

    pub fn add(&mut self, export: &mut Export, given: &[ValidationCase]) -> Result<(), Diagnostic> {
        match export.version {
            Version::V2025 => groups::add(export, self)?,
            Version::Legacy => legacy_groups::add(export, self)?,
        }
        // The output of a sample has been copied with it.
        let is_test = |case: &Case| export.problem.cases().any(|it| it.input == case.input);
        let given = Vec::from_iter(given.iter().filter(|it| !is_test(&it.case)));
        let names = files::ordered_names(given.iter().map(|it| &*it.case.name));
        let mut left_out = 0;
        for (ValidationCase { case, kind }, name) in given.into_iter().zip(names) {
            let (folder, output) = match kind {
                ValidationKind::InvalidInput if !export.is_legacy() => ("invalid_input", None),
                ValidationKind::Output(output, is_valid) if !export.is_legacy() => {
                    let folder = if *is_valid {
                        "valid_output"
                    } else {
                        "invalid_output"
                    };
                    (folder, Some(output))
                }
                ValidationKind::InvalidInput
                | ValidationKind::InvalidAnswer
                | ValidationKind::Output(..) => {
                    left_out += 1;
                    continue;
                }
            };
            let path = format!("data/{folder}/{name}");
            self.add_validation_case(export, case, output.map(|it| &**it), &path);
        }
        if left_out > 0 {
            let cases = text::count(left_out, "test");
            export.note(format!(
                "this version has no place for {cases} of its validators"
            ));
        }
        Ok(())
    }

    fn add_validation_case(
        &self,
        export: &mut Export,
        case: &Case,
        output: Option<&Path>,
        path: &str,
    ) {
        let suite = self.layout.tests[0].suite;
        let test = Test {
            suite,
            case,
            full_marks: 0.0,
        };
        let (files, mut arguments) = (&mut export.files, self.arguments(&test, Credit::default()));
        files.copy(format!("{path}.in"), &case.input, Reading::Raw);
        if let Some((answer, output)) = case.answer.as_ref().zip(output) {
            files.copy(format!("{path}.ans"), answer, Reading::Raw);
            files.copy(format!("{path}.out"), output, Reading::Raw);
        } else {
            arguments.output_validator.clear();
        }
        let yaml = arguments.yaml(&Arguments::default());
        if !yaml.is_empty() {
            files.write(format!("{path}.yaml"), yaml);
        }
    }

    pub fn arguments(&self, test: &Test, credit: Credit) -> Arguments {
        let CaseOptions {
            arguments,
            checker_arguments,
            // `InputValidators::arguments`, `Suite::comparison_for` and `add_cases` use these.
            validator_arguments: _,
            comparison: _,
            files: _,
            // `Layout` uses these.
            points: _,
            is_sample: _,
            // The input has been made, and is written with LF.
            generator_call: _,
            known_hashes: _,
            validate_with_lf: _,
        } = &*test.case.options;
        let comparison = test.suite.comparison_for(test.case);
        Arguments {
            solution: arguments.clone(),
            input_validators: self.validators.arguments(&test.case.options),
            output_validator: (self.judge).arguments(
                comparison,
                checker_arguments,
                test.full_marks,
                credit,
            ),
        }
    }

    /// Puts `tests` into `folder`, which lies under `data/`. Returns their paths in the package,
    /// without an extension.
    pub fn add_cases(
        &mut self,
        export: &mut Export,
        folder: &str,
        tests: &[usize],
    ) -> Result<Vec<String>, Diagnostic> {
        let all = &self.layout.tests;
        let names = files::ordered_names(tests.iter().map(|&index| &*all[index].case.name));
        let mut paths = Vec::new();
        for (&index, name) in tests.iter().zip(names) {
            let Test { suite, case, .. } = all[index];
            let (path, files) = (format!("data/{folder}/{name}"), &mut export.files);
            files.copy(format!("{path}.in"), &case.input, suite.reading());
            match &case.answer {
                Some(answer) => files.copy(format!("{path}.ans"), answer, suite.reading()),
                None => files.write(format!("{path}.ans"), ""),
            }
            if let Some(given) = &case.options.files {
                add_working_files(export, given, &format!("{path}.files"))?;
            }
            if folder == "sample" && export.about.is_kattis {
                add_shown_files(export, case, &path);
            }
            self.places.push((index, format!("{folder}/{name}")));
            paths.push(path);
        }
        Ok(paths)
    }
}

fn add_working_files(export: &mut Export, folder: &Path, path: &str) -> Result<(), Diagnostic> {
    if export.is_legacy() {
        return Err(not_in_legacy("a case's `.files`").path(folder));
    }
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(|cause| Diagnostic::unreadable(folder, &cause.into()))?;
        if entry.file_type().is_file() {
            let name = format!("{path}/{}", text::relative(entry.path(), folder));
            export.files.copy(name, entry.path(), Reading::Raw);
        }
    }
    Ok(())
}

fn add_shown_files(export: &mut Export, case: &Case, path: &str) {
    let Some(root) = &export.problem.folder else {
        return;
    };
    let known = if export.is_legacy() {
        &SHOWN[..1]
    } else {
        &SHOWN
    };
    for extension in known {
        let file = root.join(format!("data/sample/{}.{extension}", case.name));
        if is_file_in(&file, root) {
            (export.files).copy(format!("{path}.{extension}"), &file, Reading::Raw);
        }
    }
}

/// Folder names for groups with these names.
pub fn group_names<'n>(names: impl IntoIterator<Item = &'n String>) -> Vec<String> {
    let inner = |name: &'n String| name.strip_prefix("secret/").unwrap_or(name);
    files::ordered_names(names.into_iter().map(inner))
}
