//! What a solution should get, from its folder's name and the tags in its source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::model::Verdict::{self, *};
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{
    Case, CaseSet, Diagnostic, Expectation, Member, Problem, Requirement, ScoreTree, nearest,
};
use crate::support::text_file;

const RESULTS: &str = "@EXPECTED_RESULTS@:";
const SUITES: &str = "@EXPECTED_SUITES@:";
/// DOMjudge's: a number, or else verdicts as for `RESULTS`.
const SCORE: &str = "@EXPECTED_SCORE@:";
/// That of the olympiads' `testdata_helpers`: a verdict for each group in `secret`.
const GRADES: &str = "@EXPECTED_GRADES@";
/// Of a source, so much is searched for tags; and of a folder, so many files.
const SEARCHED: u64 = 256 << 10;
const MAX_FILES: usize = 100;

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

pub fn of_folder(name: &str) -> Option<Expectation> {
    let only = |requirement: Requirement| Expectation {
        requirements: vec![requirement],
        ..Expectation::default()
    };
    Some(match name {
        "accepted" => Expectation::accepted(),
        "partially_accepted" => only(Requirement::PartialScore),
        "compile_error" => only(Requirement::Overall(vec![Compile])),
        "rejected" => Expectation::from_verdicts(FAILED, &[]),
        "brute_force" => Expectation::from_verdicts(&[CRASHED, &[Time]].concat(), &[]),
        _ => Expectation::from_verdicts(verdicts(name).filter(|_| FOLDERS.contains(&name))?, &[]),
    })
}

/// The label of a folder that has any of a verdict's names.
pub fn of_verdict(name: &str) -> Option<Expectation> {
    verdicts(name).map(|verdicts| overall(verdicts.into()))
}

/// The solution as a whole has one of the `listed` verdicts.
fn overall(listed: Vec<Verdict>) -> Expectation {
    let failures: Vec<Verdict> = listed
        .iter()
        .copied()
        .filter(|verdict| *verdict != Accepted)
        .collect();
    let by_cases = Expectation::from_verdicts(&failures, &[]);
    Expectation {
        slow_on: if listed == [Time] {
            by_cases.slow_on
        } else {
            Vec::new()
        },
        fast_on: by_cases.fast_on,
        requirements: vec![Requirement::Overall(listed)],
        ..Expectation::default()
    }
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
    usual: Option<Expectation>,
    program: &Path,
    problem: &Problem,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Expectation>, Diagnostic> {
    let tags = Tags::read(program, warnings);
    let suites = problem.suites.iter();
    let suites: Vec<_> = suites.map(|suite| (&*suite.name, &*suite.cases)).collect();
    let expectation = tags.with_results(usual, warnings)?;
    tags.with_details(expectation, &suites, problem.score_tree.as_ref(), warnings)
}

/// The lines of a program that have a tag.
pub struct Tags<'a> {
    program: &'a Path,
    lines: Vec<String>,
}

impl<'a> Tags<'a> {
    pub fn read(program: &'a Path, warnings: &mut Vec<Diagnostic>) -> Self {
        let text = source_text(program);
        let lines = text.lines().filter(|line| line.contains("@EXPECTED"));
        let tags = Self {
            program,
            lines: lines.map(str::to_owned).collect(),
        };
        let is_garbled = |line: &String| {
            ![RESULTS, SUITES, SCORE, GRADES]
                .iter()
                .any(|tag| line.contains(tag))
                || line.trim_end().ends_with([',', ':'])
        };
        if tags.lines.iter().any(is_garbled) {
            let help = format!("write {RESULTS}, {SCORE} or {SUITES} before each line of the list");
            warnings.push(
                tags.fault("a tag is misspelt, or goes on past its line")
                    .help(help),
            );
        }
        tags
    }

    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).path(self.program)
    }

    /// What stands between the commas after `tag`.
    fn items(&self, tag: &str) -> impl Iterator<Item = &str> {
        let lists = self
            .lines
            .iter()
            .filter_map(move |line| Some(line.split_once(tag)?.1));
        let items = lists.flat_map(|list| {
            list.trim_end()
                .trim_end_matches(['*', '/', '-', '>', '}', ')', '"', ' '])
                .split(',')
        });
        items.map(str::trim).filter(|item| !item.is_empty())
    }

    fn verdicts(&self, name: &str) -> Result<&'static [Verdict], Diagnostic> {
        verdicts(name).ok_or_else(|| {
            self.fault(format!("`{name}` is no verdict"))
                .help("write AC, WA, TLE, RE, MLE, OLE, PE or CE, or a name such as WRONG_ANSWER")
        })
    }

    /// The overall verdicts that the tags list take the place of `usual`, unless they contradict it.
    pub fn with_results(
        &self,
        usual: Option<Expectation>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let names = self
            .items(RESULTS)
            .chain(self.items(SCORE).filter(|item| score(item).is_none()));
        let listed = names
            .map(|name| self.verdicts(name))
            .collect::<Result<Vec<_>, _>>()?
            .concat();
        let own = usual
            .as_ref()
            .map(Expectation::expected)
            .unwrap_or_default();
        if listed.is_empty() || listed == own {
            return Ok(usual);
        }
        if own == [Accepted]
            || !own.is_empty() && !own.iter().any(|verdict| listed.contains(verdict))
        {
            let warning = self.fault("ignored: @EXPECTED_RESULTS@ contradicts the folder");
            warnings.push(warning.help("move the solution, or change the tag"));
            return Ok(usual);
        }
        Ok(Some(overall(listed)))
    }

    /// Adds what the tags say of the score, the suites and the groups.
    pub fn with_details(
        &self,
        mut expectation: Option<Expectation>,
        suites: &[(&str, &[Case])],
        score_tree: Option<&ScoreTree>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Expectation>, Diagnostic> {
        for points in self.items(SCORE).filter_map(score) {
            expectation
                .get_or_insert_default()
                .requirements
                .push(Requirement::Score(None, points, points));
        }
        for item in self.items(SUITES) {
            expectation
                .get_or_insert_default()
                .requirements
                .extend(self.of_suite(item, suites)?);
        }
        if let (Some(expectation), Some(group_scores)) =
            (&mut expectation, self.items(GRADES).next())
        {
            let (groups, group_scores) = (
                secret_groups(score_tree),
                group_scores.split_whitespace().map_while(verdicts),
            );
            if group_scores.clone().count() == groups.len() {
                let hints = groups.into_iter().zip(group_scores);
                expectation.soft_requirements.extend(
                    hints.map(|(name, grade)| Requirement::Group(name.to_owned(), grade.into())),
                );
            } else {
                warnings.push(self.fault(format!(
                    "ignored: {GRADES} must have one verdict for each of the {} groups",
                    groups.len()
                )));
            }
        }
        Ok(expectation)
    }

    /// `item` is `SUITE=VERDICT`.
    fn of_suite(
        &self,
        item: &str,
        suites: &[(&str, &[Case])],
    ) -> Result<Vec<Requirement>, Diagnostic> {
        let (name, verdict) = item.split_once('=').ok_or_else(|| {
            self.fault(format!("`{item}` is not SUITE=VERDICT"))
                .help(format!("write {SUITES} small=AC, large=TLE"))
        })?;
        let (name, wanted) = (name.trim(), self.verdicts(verdict.trim())?);
        let (_, cases) = suites
            .iter()
            .find(|(suite, _)| *suite == name)
            .ok_or_else(|| Diagnostic {
                help: nearest(name, suites.iter().map(|(suite, _)| suite))
                    .map(|near| format!("did you mean `{near}`?")),
                ..self.fault(format!(
                    "@EXPECTED_SUITES@ names `{name}`, which is no suite"
                ))
            })?;
        let cases = cases.iter().map(|case| format!("{name}/{}", case.name));
        let scope = CaseSet(Some((name.to_owned(), cases.collect())));
        let some =
            (wanted != [Accepted]).then(|| Requirement::AnyCase(scope.clone(), wanted.into()));
        let every = Requirement::EveryCase(scope, [&[Accepted], wanted].concat());
        Ok(some.into_iter().chain([every]).collect())
    }
}

fn score(item: &str) -> Option<f64> {
    item.parse().ok().filter(|points: &f64| points.is_finite())
}

/// In the order of the numbers in their names.
fn secret_groups(score_tree: Option<&ScoreTree>) -> Vec<&str> {
    let top = score_tree
        .into_iter()
        .flat_map(|score_tree| &score_tree.root.members);
    let inner = top.flat_map(|member| match member {
        Member::Group(group) if group.name == "secret" => &group.members[..],
        _ => &[],
    });
    let mut names: Vec<&str> = inner
        .filter_map(|member| match member {
            Member::Group(group) => Some(group.name.as_str()),
            Member::Case(_) => None,
        })
        .collect();
    alphanumeric_sort::sort_str_slice(&mut names);
    names
}

/// The text of a program's files.
pub fn source_text(program: &Path) -> String {
    let files = WalkDir::new(program)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .take(MAX_FILES);
    let mut text = String::new();
    for file in files.filter(|file| file.path().is_file()) {
        let mut bytes = Vec::new();
        let _ =
            File::open(file.path()).and_then(|file| file.take(SEARCHED).read_to_end(&mut bytes));
        text += &String::from_utf8_lossy(&text_file::clean(&bytes));
    }
    text
}
