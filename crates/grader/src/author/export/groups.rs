//! The folders of `data/` in version 2025-09, each with its `test_group.yaml`.

use std::collections::BTreeSet;

use super::Export;
use super::data::{Arguments, Data, group_names};
use super::files::yaml_line;
use super::layout::{Rule, Subtask};
use super::output_validator::Credit;
use crate::model::Diagnostic;

struct Group {
    subtask: Subtask,
    /// The positions of the groups that it requires.
    requires: Vec<usize>,
    /// It holds copies of the cases that another group requires.
    is_copy: bool,
}

pub fn add(export: &mut Export, data: &mut Data) -> Result<(), Diagnostic> {
    let layout = data.layout;
    if let Some(Subtask { name, points, .. }) =
        layout.subtasks.iter().find(|it| it.points.fract() != 0.0)
    {
        let message = format!("version 2025-09 has only whole `points`, and `{name}` has {points}");
        return Err(Diagnostic::new(message).help("change the points, or use --legacy"));
    }
    let samples = Subtask::without_points("sample", layout.samples.clone());
    add_folder(export, data, "sample", &samples, String::new())?;

    let groups = with_requirements(&layout.subtasks);
    let mut folders = vec!["secret".to_owned()];
    if groups.len() > 1 {
        let names = group_names(groups.iter().map(|group| &group.subtask.name));
        folders = Vec::from_iter(names.iter().map(|name| format!("secret/{name}")));
        if let Some(points) = layout.points() {
            let yaml = scoring(points, Rule::Sum);
            export.files.write("data/secret/test_group.yaml", yaml);
        }
    }
    for (group, folder) in groups.iter().zip(&folders) {
        // A folder is a group only if it has this file, and DOMjudge refuses an empty one.
        let mut yaml = if layout.is_scored {
            scoring(group.subtask.points, group.subtask.rule)
        } else {
            "full_feedback: false\n".to_owned()
        };
        if !group.requires.is_empty() {
            let required = group.requires.iter().map(|&index| &folders[index]);
            yaml += &yaml_line("require_pass", Vec::from_iter(required));
        }
        add_folder(export, data, folder, &group.subtask, yaml)?;
        if !group.is_copy {
            data.subtask_folders.push(folder.clone());
        }
    }
    Ok(())
}

fn scoring(points: f64, rule: Rule) -> String {
    let rule = match rule {
        Rule::PassFail => "pass-fail",
        Rule::Min => "min",
        Rule::Sum => "sum",
    };
    format!("max_score: {points}\nscore_aggregation: {rule}\n")
}

/// A group can require only earlier groups that are passed or failed as a whole. The required cases
/// that are in no such group are copied into a new one, which has no points.
fn with_requirements(subtasks: &[Subtask]) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for subtask in subtasks {
        let (mut missing, mut requires): (BTreeSet<usize>, _) =
            (subtask.requires.clone(), Vec::new());
        for (
            index,
            Group {
                subtask: earlier, ..
            },
        ) in groups.iter().enumerate()
        {
            let mut needed = earlier.tests.iter().chain(&earlier.requires);
            if earlier.rule == Rule::PassFail
                && needed.all(|test| subtask.requires.contains(test))
                && earlier.tests.iter().any(|test| missing.contains(test))
            {
                earlier
                    .tests
                    .iter()
                    .for_each(|test| _ = missing.remove(test));
                requires.push(index);
            }
        }
        if !missing.is_empty() {
            requires.push(groups.len());
            let name = format!("{}-required", subtask.name);
            groups.push(Group {
                subtask: Subtask::without_points(&name, missing.into_iter().collect()),
                requires: Vec::new(),
                is_copy: true,
            });
        }
        groups.push(Group {
            subtask: subtask.clone(),
            requires,
            is_copy: false,
        });
    }
    groups
}

/// The folder gets the arguments of its first case, and each case that differs gets its own.
fn add_folder(
    export: &mut Export,
    data: &mut Data,
    folder: &str,
    subtask: &Subtask,
    mut yaml: String,
) -> Result<(), Diagnostic> {
    let credit = Credit {
        is_partial: subtask.rule != Rule::PassFail,
        worth: None,
    };
    let paths = data.add_cases(export, folder, &subtask.tests)?;
    let mut shared = None;
    for (&index, path) in subtask.tests.iter().zip(paths) {
        let arguments = data.arguments(&data.layout.tests[index], credit);
        data.has_output_arguments |= !arguments.output_validator.is_empty();
        let shared = shared.get_or_insert_with(|| arguments.clone());
        if arguments != *shared {
            (export.files).write(format!("{path}.yaml"), arguments.yaml(shared));
        }
    }
    yaml += &shared.unwrap_or_default().yaml(&Arguments::default());
    if !yaml.is_empty() {
        (export.files).write(format!("data/{folder}/test_group.yaml"), yaml);
    }
    Ok(())
}
