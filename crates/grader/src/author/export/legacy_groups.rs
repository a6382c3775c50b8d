//! The folders of `data/` in the legacy format, each with its `testdata.yaml`.
//!
//! A judge gives no points to a group or a solution that it rejects. So whatever adds up points is
//! accepted as soon as one of its members is.

use super::data::{Arguments, Data, group_names};
use super::files::yaml_line;
use super::layout::{Rule, Subtask};
use super::output_validator::Credit;
use super::{Export, not_in_legacy};
use crate::model::Diagnostic;

const LOWEST: &str = "on_reject: break\ngrader_flags: first_error min\n";
const SUM: &str = "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted sum\n";
const MEAN: &str = "on_reject: continue\ngrader_flags: first_error accept_if_any_accepted avg\n";

struct Folder {
    /// Under `data/`.
    path: String,
    /// The keys that only a problem with points has.
    scoring: String,
    tests: Vec<usize>,
    /// What all of `tests` get.
    arguments: Arguments,
}

impl Folder {
    fn outer(path: &str, rule: &str, points: f64) -> Self {
        Self {
            path: path.to_owned(),
            scoring: format!("{rule}range: 0 {points}\n"),
            tests: Vec::new(),
            arguments: Arguments::default(),
        }
    }
}

pub fn add(export: &mut Export, data: &mut Data) -> Result<(), Diagnostic> {
    let folders = folders(data);
    let mut flags = Vec::new();
    for folder in &folders {
        flags.push(joined(&folder.arguments.output_validator)?);
    }
    let with_cases = (folders.iter().zip(&flags)).filter(|(folder, _)| !folder.tests.is_empty());
    let used = Vec::from_iter(with_cases.map(|(_, flags)| flags));
    let are_shared = used.iter().all(|flags| *flags == used[0]);
    data.shared_flags = Some(used[0].clone()).filter(|it| are_shared && !it.is_empty());

    for (folder, flags) in folders.iter().zip(&flags) {
        let (arguments, mut yaml) = (&folder.arguments, String::new());
        if !arguments.solution.is_empty() {
            return Err(not_in_legacy("`args`"));
        }
        if data.layout.is_scored {
            yaml += &folder.scoring;
        }
        let differing = || not_in_legacy("`input_validator_args` that differ between validators");
        let for_inputs = joined(arguments.shared_input().ok_or_else(differing)?)?;
        if !for_inputs.is_empty() {
            yaml += &yaml_line("input_validator_flags", for_inputs);
        }
        if !are_shared && !flags.is_empty() {
            yaml += &yaml_line("output_validator_flags", flags);
        }
        if !yaml.is_empty() {
            let path = format!("data/{}/testdata.yaml", folder.path);
            export.files.write(path.replace("//", "/"), yaml);
        }
        data.add_cases(export, &folder.path, &folder.tests)?;
    }
    Ok(())
}

fn joined(words: &[String]) -> Result<String, Diagnostic> {
    let is_split = |word: &&String| word.is_empty() || word.contains(char::is_whitespace);
    match words.iter().find(is_split) {
        Some(word) => Err(not_in_legacy(&format!("the validator's argument `{word}`"))),
        None => Ok(words.join(" ")),
    }
}

/// Every folder, in the order in which a judge enters them.
fn folders(data: &mut Data) -> Vec<Folder> {
    let layout = data.layout;
    let points = layout.points().unwrap_or_default();
    let root = "on_reject: continue\ngrader_flags: first_error ignore_sample\n";
    let mut folders = vec![Folder::outer("", root, points)];
    let samples = Subtask::without_points("sample", layout.samples.clone());
    folders.extend(of_cases(data, "sample", &samples));
    data.subtask_folders = vec!["secret".to_owned()];
    if layout.subtasks.len() > 1 {
        folders.push(Folder::outer("secret", SUM, points));
        let names = group_names(layout.subtasks.iter().map(|subtask| &subtask.name));
        data.subtask_folders = Vec::from_iter(names.iter().map(|name| format!("secret/{name}")));
    }
    for (subtask, path) in layout.subtasks.iter().zip(&data.subtask_folders) {
        if subtask.requires.is_empty() {
            folders.extend(of_cases(data, path, subtask));
            continue;
        }
        // The subtask scores the lower of its own points and of all or nothing for the required cases.
        let required = Subtask {
            points: subtask.points,
            ..Subtask::without_points("required", subtask.requires.iter().copied().collect())
        };
        folders.push(Folder::outer(path, LOWEST, subtask.points));
        folders.extend(of_cases(data, &format!("{path}/1-required"), &required));
        folders.extend(of_cases(data, &format!("{path}/2-own"), subtask));
    }
    folders
}

/// A folder with the cases of `subtask`. Only a folder can have arguments, so if the cases need
/// different ones, they lie in folders inside it.
fn of_cases(data: &Data, path: &str, subtask: &Subtask) -> Vec<Folder> {
    let Subtask { points, rule, .. } = *subtask;
    let runs = |worth: f64| {
        let credit = Credit {
            is_partial: rule != Rule::PassFail,
            worth: Some(worth),
        };
        let arguments = |&index: &usize| data.arguments(&data.layout.tests[index], credit);
        let runs = subtask.tests.chunk_by(|a, b| arguments(a) == arguments(b));
        Vec::from_iter(runs.map(|tests| (tests, arguments(&tests[0]))))
    };
    let count = runs(points).len();
    let (flags, worth) = match rule {
        Rule::PassFail | Rule::Min => (LOWEST, points),
        // A mean needs no fraction of the points, which a judge would round.
        Rule::Sum if count == 1 => (MEAN, points),
        Rule::Sum => (SUM, points / subtask.tests.len() as f64),
    };
    let mut folders = Vec::from_iter((count > 1).then(|| Folder::outer(path, flags, points)));
    let width = count.to_string().len();
    for ((tests, arguments), number) in runs(worth).into_iter().zip(1..) {
        let inner = format!("{path}/{number:0width$}");
        folders.push(Folder {
            path: if count > 1 { inner } else { path.to_owned() },
            scoring: format!("{flags}accept_score: {worth}\nrange: 0 {points}\n"),
            tests: tests.to_vec(),
            arguments,
        });
    }
    folders
}
