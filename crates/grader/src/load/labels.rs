//! What a solution should get, from its folder's name and the tags in its source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::model::Verdict::{self, *};
use crate::model::label::{CRASHED, FAILED, WRONG};
use crate::model::{Demand, Diagnostic, Label, Problem, Scope, encoding, nearest};

const RESULTS: &str = "@EXPECTED_RESULTS@:";
const SUITES: &str = "@EXPECTED_SUITES@:";
/// Of a source, so much is searched for tags; and of a folder, so many files.
const SEARCHED: u64 = 256 << 10;
const MOST_FILES: usize = 100;

pub const FOLDERS: &[&str] = &[
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "memory_limit_exceeded",
    "output_limit_exceeded",
    "presentation_error",
    "compile_error",
    "rejected",
    "brute_force",
];

pub fn of_folder(name: &str) -> Option<Label> {
    let only = |demand: Demand| Label {
        demands: vec![demand],
        ..Label::default()
    };
    Some(match name {
        "accepted" => Label::accepted(),
        "partially_accepted" => only(Demand::Best(false)),
        "compile_error" => only(Demand::Overall(vec![Compile])),
        "rejected" => Label::failing(FAILED, &[]),
        "brute_force" => Label::failing(&[CRASHED, &[Time]].concat(), &[]),
        _ => Label::failing(verdicts(name).filter(|_| FOLDERS.contains(&name))?, &[]),
    })
}

/// A verdict under any of its names.
fn verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match name.to_ascii_uppercase().replace('-', "_").as_str() {
        "AC" | "ACCEPTED" | "CORRECT" => &[Accepted],
        "WA" | "WRONG_ANSWER" | "NO_OUTPUT" => WRONG,
        "PE" | "PRESENTATION_ERROR" => &[Presentation],
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => &[Time],
        "RE" | "RTE" | "RUN_TIME_ERROR" | "RUN_ERROR" => CRASHED,
        "MLE" | "MEMORY_LIMIT_EXCEEDED" | "MEMORY_LIMIT" => &[Memory],
        "OLE" | "OUTPUT_LIMIT_EXCEEDED" | "OUTPUT_LIMIT" => &[Output],
        "CE" | "COMPILE_ERROR" | "COMPILER_ERROR" => &[Compile],
        _ => return None,
    })
}

/// `usual`, the label of the program's folder, as the tags in the program change it.
pub fn with_tags(
    mut usual: Option<Label>,
    program: &Path,
    problem: &Problem,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Label>, Diagnostic> {
    let text = sources(program);
    let tagged = |tag: &str| {
        let lists = text
            .lines()
            .filter_map(|line| Some(line.split_once(tag)?.1));
        let items = lists.flat_map(|list| {
            list.trim_end()
                .trim_end_matches(['*', '/', '-', '>', '}', ')', '"', ' '])
                .split(',')
        });
        Some(
            items
                .map(str::trim)
                .filter(|item| !item.is_empty())
                .collect::<Vec<_>>(),
        )
        .filter(|items| !items.is_empty())
    };
    let fault = |message: String| Diagnostic::new(message).path(program);
    let named = |name: &str| {
        verdicts(name).ok_or_else(|| {
            fault(format!("`{name}` is no verdict"))
                .help("write AC, WA, TLE, RE, MLE, OLE, PE or CE, or a name such as WRONG_ANSWER")
        })
    };

    let is_garbled = |line: &str| {
        line.contains("@EXPECTED")
            && (!line.contains(RESULTS) && !line.contains(SUITES)
                || line.trim_end().ends_with([',', ':']))
    };
    if text.lines().any(is_garbled) {
        warnings.push(
            fault("a tag is misspelt, or goes on past its line".to_owned()).help(format!(
                "write {RESULTS} or {SUITES} before each line of the list"
            )),
        );
    }
    if let Some(names) = tagged(RESULTS) {
        let listed = names
            .into_iter()
            .map(named)
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        let own = usual.as_ref().map(Label::expected).unwrap_or_default();
        if !own.is_empty()
            && (own == [Accepted] && listed != own
                || !own.iter().any(|verdict| listed.contains(verdict)))
        {
            warnings.push(
                fault("ignored: @EXPECTED_RESULTS@ contradicts the folder".to_owned())
                    .help("move the solution, or change the tag"),
            );
        } else if own != listed {
            let by_cases = Label::failing(
                &listed
                    .iter()
                    .copied()
                    .filter(|verdict| *verdict != Accepted)
                    .collect::<Vec<_>>(),
                &[],
            );
            let slow_on = if listed == [Time] {
                by_cases.slow_on
            } else {
                Vec::new()
            };
            usual = Some(Label {
                demands: vec![Demand::Overall(listed)],
                slow_on,
                fast_on: by_cases.fast_on,
                ..Label::default()
            });
        }
    }
    for item in tagged(SUITES).unwrap_or_default() {
        let (name, verdict) = item.split_once('=').ok_or_else(|| {
            fault(format!("`{item}` is not SUITE=VERDICT"))
                .help(format!("write {SUITES} small=AC, large=TLE"))
        })?;
        let (name, wanted) = (name.trim(), named(verdict.trim())?);
        let suite = problem
            .suites
            .iter()
            .find(|suite| suite.name == name)
            .ok_or_else(|| Diagnostic {
                help: nearest(name, problem.suites.iter().map(|suite| &suite.name))
                    .map(|near| format!("did you mean `{near}`?")),
                ..fault(format!(
                    "@EXPECTED_SUITES@ names `{name}`, which is no suite"
                ))
            })?;
        let scope = Scope(Some((
            name.to_owned(),
            suite
                .cases
                .iter()
                .map(|case| format!("{name}/{}", case.name))
                .collect(),
        )));
        let demands = &mut usual.get_or_insert_default().demands;
        demands.extend((wanted != [Accepted]).then(|| Demand::Some(scope.clone(), wanted.into())));
        demands.push(Demand::Every(scope, [&[Accepted], wanted].concat()));
    }
    Ok(usual)
}

fn sources(program: &Path) -> String {
    let files = WalkDir::new(program)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .take(MOST_FILES);
    let mut text = String::new();
    for file in files.filter(|file| file.path().is_file()) {
        let mut bytes = Vec::new();
        let _ =
            File::open(file.path()).and_then(|file| file.take(SEARCHED).read_to_end(&mut bytes));
        text += &String::from_utf8_lossy(&encoding::clean(&bytes));
    }
    text
}
