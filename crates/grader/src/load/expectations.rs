//! Reads what a solution should get from the name of its folder and the tags in its source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use walkdir::WalkDir;

use crate::model::Verdict::{self, *};
use crate::model::expectation::{CRASHED, FAILED, WRONG};
use crate::model::{Case, CaseSet, Diagnostic, Expectation, Member, Requirement, ScoreTree, Suite};
use crate::support::text_file;

const RESULTS: &str = "@EXPECTED_RESULTS@:";
const SUITES: &str = "@EXPECTED_SUITES@:";
/// DOMjudge's tag. It lists a score or a range of scores, or else verdicts as `RESULTS` does.
const SCORE: &str = "@EXPECTED_SCORE@:";
/// The tag of the olympiads' `testdata_helpers`. It lists a verdict for each group in `secret`.
const GRADES: &str = "@EXPECTED_GRADES@";
/// How many bytes of each file are searched for tags.
const MAX_BYTES: u64 = 256 << 10;
/// How many of a folder's entries are searched for tags.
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

/// The expectation for a folder with one of the names in `FOLDERS`.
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
        _ if FOLDERS.contains(&name) => Expectation::from_verdicts(verdicts(name)?, &[]),
        _ => return None,
    })
}

/// The expectation for a folder that is named after a verdict, in any of its spellings.
pub fn of_verdict(name: &str) -> Option<Expectation> {
    verdicts(name).map(|verdicts| overall(verdicts.into()))
}

/// Expects the solution as a whole to get one of the `listed` verdicts.
fn overall(listed: Vec<Verdict>) -> Expectation {
    let mut failures = listed.clone();
    failures.retain(|verdict| *verdict != Accepted);
    let mut expectation = Expectation::from_verdicts(&failures, &[]);
    if listed != [Time] {
        expectation.slow_on.clear();
    }
    expectation.requirements = vec![Requirement::Overall(listed)];
    expectation
}

/// The verdicts that `name` stands for, in any of its spellings.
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

/// The expectation for a project's program in the folder `folder`, as changed by its tags.
pub fn of_program(
    program: &Path,
    folder: &str,
    suites: &[Suite],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Option<Expectation>, Diagnostic> {
    let tags = Tags::read(program, warnings);
    let suites = Vec::from_iter(suites.iter().map(|suite| (&*suite.name, &*suite.cases)));
    let expectation = tags.with_results(of_folder(folder), warnings)?;
    tags.with_details(expectation, &suites, None, warnings)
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
        let lines: Vec<String> = lines.map(str::to_owned).collect();
        let is_malformed = |line: &String| {
            let tags = [RESULTS, SUITES, SCORE, GRADES];
            !tags.iter().any(|tag| line.contains(tag)) || line.trim_end().ends_with([',', ':'])
        };
        if lines.iter().any(is_malformed) {
            let warning = Diagnostic::new("a tag is misspelt, or goes on past its line");
            let help = format!("write {RESULTS}, {SCORE} or {SUITES} before each line of the list");
            warnings.push(warning.path(program).help(help));
        }
        Self { program, lines }
    }

    fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).path(self.program)
    }

    /// The comma-separated items after `tag`, without whatever closes the comment.
    fn items(&self, tag: &str) -> impl Iterator<Item = &str> {
        const COMMENT_ENDS: [char; 8] = ['*', '/', '-', '>', '}', ')', '"', ' '];
        self.lines
            .iter()
            .filter_map(move |line| Some(line.split_once(tag)?.1))
            .flat_map(|list| list.trim_end().trim_end_matches(COMMENT_ENDS).split(','))
            .map(str::trim)
            .filter(|item| !item.is_empty())
    }

    fn verdicts(&self, name: &str) -> Result<&'static [Verdict], Diagnostic> {
        verdicts(name).ok_or_else(|| {
            self.diagnostic(format!("`{name}` is not a verdict"))
                .help("write AC, WA, TLE, RE, MLE, OLE, PE or CE, or a name such as WRONG_ANSWER")
        })
    }

    /// Replaces the folder's expectation by the overall verdicts that the tags list, unless the
    /// two contradict each other.
    pub fn with_results(
        &self,
        by_folder: Option<Expectation>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let not_scores = self.items(SCORE).filter(|item| !is_score(item));
        let mut listed = Vec::new();
        for name in self.items(RESULTS).chain(not_scores) {
            listed.extend(self.verdicts(name)?);
        }
        let allowed = by_folder.as_ref().map_or(Vec::new(), Expectation::expected);
        if listed.is_empty() || listed == allowed {
            return Ok(by_folder);
        }
        let overlaps = allowed.is_empty() || allowed.iter().any(|verdict| listed.contains(verdict));
        if allowed == [Accepted] || !overlaps {
            let warning = self.diagnostic("ignored: @EXPECTED_RESULTS@ contradicts the folder");
            warnings.push(warning.help("move the solution, or change the tag"));
            return Ok(by_folder);
        }
        Ok(Some(overall(listed)))
    }

    /// Adds what the tags say about the score, the suites and the groups.
    pub fn with_details(
        &self,
        mut expectation: Option<Expectation>,
        suites: &[(&str, &[Case])],
        score_tree: Option<&ScoreTree>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Expectation>, Diagnostic> {
        let mut added = Vec::new();
        for item in self.items(SCORE).filter(|item| is_score(item)) {
            let (low, high) = parse_score(item).ok_or_else(|| {
                self.diagnostic(format!("`{item}` is not a score"))
                    .help("write a number such as 40, or a range such as 30..50")
            })?;
            added.push(Requirement::Score(None, low, high));
        }
        for item in self.items(SUITES) {
            added.extend(self.suite_requirements(item, suites)?);
        }
        if !added.is_empty() {
            expectation
                .get_or_insert_default()
                .requirements
                .extend(added);
        }
        if let (Some(expectation), Some(grades)) = (&mut expectation, self.items(GRADES).next()) {
            let groups = secret_groups(score_tree);
            let grades: Vec<_> = grades.split_whitespace().map_while(verdicts).collect();
            if grades.len() == groups.len() {
                for (group, grade) in groups.into_iter().zip(grades) {
                    let requirement = Requirement::Group(group.to_owned(), grade.into());
                    expectation.soft_requirements.push(requirement);
                }
            } else {
                let count = groups.len();
                let rule = format!("must have one verdict for each of the {count} groups");
                warnings.push(self.diagnostic(format!("ignored: {GRADES} {rule}")));
            }
        }
        Ok(expectation)
    }

    /// Reads an item of the form `SUITE=VERDICT`.
    fn suite_requirements(
        &self,
        item: &str,
        suites: &[(&str, &[Case])],
    ) -> Result<Vec<Requirement>, Diagnostic> {
        let Some((name, verdict)) = item.split_once('=') else {
            let error = self.diagnostic(format!("`{item}` is not SUITE=VERDICT"));
            return Err(error.help(format!("write {SUITES} small=AC, large=TLE")));
        };
        let (name, wanted) = (name.trim(), self.verdicts(verdict.trim())?);
        let Some((_, cases)) = suites.iter().find(|(suite, _)| *suite == name) else {
            let message = format!("@EXPECTED_SUITES@ names `{name}`, which is not a suite");
            let known = suites.iter().map(|(suite, _)| suite);
            return Err(self.diagnostic(message).suggest(name, known));
        };
        let cases = cases.iter().map(|case| format!("{name}/{}", case.name));
        let cases = CaseSet(Some((name.to_owned(), cases.collect())));
        let every = Requirement::EveryCase(cases.clone(), [&[Accepted], wanted].concat());
        if wanted == [Accepted] {
            return Ok(vec![every]);
        }
        Ok(vec![Requirement::AnyCase(cases, wanted.into()), every])
    }
}

/// Whether an item is meant as a score, and not as a verdict.
fn is_score(item: &str) -> bool {
    !item.starts_with(char::is_alphabetic)
}

/// The lowest and the highest score that `40` or `30..50` allows.
fn parse_score(item: &str) -> Option<(f64, f64)> {
    let number = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|points: &f64| points.is_finite())
    };
    let (low, high) = item.split_once("..").unwrap_or((item, item));
    number(low)
        .zip(number(high))
        .filter(|(low, high)| low <= high)
}

/// The names of the groups directly inside `secret`, in the order of the numbers in them.
fn secret_groups(score_tree: Option<&ScoreTree>) -> Vec<&str> {
    let top = score_tree.iter().flat_map(|tree| &tree.root.members);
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

/// The start of each of a program's files, joined together. A file that cannot be read adds nothing.
pub fn source_text(program: &Path) -> String {
    let entries = WalkDir::new(program)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let mut text = String::new();
    for file in entries.take(MAX_FILES).filter(|file| file.path().is_file()) {
        let mut bytes = Vec::new();
        let _ =
            File::open(file.path()).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes));
        text += &String::from_utf8_lossy(&text_file::clean(&bytes));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Settings;

    /// The expectation for a program with this source, and the number of warnings.
    fn read(folder: &str, source: &str) -> (Result<Option<Expectation>, Diagnostic>, usize) {
        let program = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&program, source).unwrap();
        let suites = [Settings::default().suite("small".to_owned(), Vec::new())];
        let mut warnings = Vec::new();
        let expectation = of_program(program.path(), folder, &suites, &mut warnings);
        (expectation, warnings.len())
    }

    #[test]
    fn every_listed_folder_has_an_expectation_and_no_other_does() {
        for folder in FOLDERS {
            assert!(of_folder(folder).is_some(), "{folder}");
        }
        for folder in ["", "wa", "Accepted", "timelimit", "other"] {
            assert!(of_folder(folder).is_none(), "{folder}");
        }
    }

    #[test]
    fn a_tag_replaces_the_verdicts_of_the_folder_unless_it_contradicts_them() {
        for (folder, source, expected, warning_count) in [
            ("accepted", "", &[Accepted][..], 0),
            ("wrong_answer", "", WRONG, 0),
            ("compile_error", "", &[Compile], 0),
            ("", "// @EXPECTED_RESULTS@: TIMELIMIT", &[Time], 0),
            (
                "",
                "/* @EXPECTED_SCORE@: correct, tle */",
                &[Accepted, Time],
                0,
            ),
            (
                "time_limit_exceeded",
                "# @EXPECTED_RESULTS@: TLE, MLE",
                &[Time, Memory],
                0,
            ),
            (
                "time_limit_exceeded",
                "# @EXPECTED_RESULTS@: MLE",
                &[Time],
                1,
            ),
            ("accepted", "# @EXPECTED_RESULTS@: AC, TLE", &[Accepted], 1),
            ("accepted", "# @EXPECTED_RESULT@: TLE", &[Accepted], 1),
        ] {
            let (expectation, warnings) = read(folder, source);
            let verdicts = expectation.unwrap().unwrap().expected();
            assert_eq!(
                (&*verdicts, warnings),
                (expected, warning_count),
                "{folder} {source}"
            );
        }
    }

    #[test]
    fn a_tag_adds_requirements_or_is_an_error() {
        for (source, expected) in [
            ("no tag", Ok(0)),
            ("@EXPECTED_SCORE@: 30", Ok(1)),
            ("@EXPECTED_SCORE@: 33.3 .. 33.4", Ok(1)),
            ("@EXPECTED_SCORE@: 50..30", Err("`50..30` is not a score")),
            (
                "@EXPECTED_SCORE@: 40 points",
                Err("`40 points` is not a score"),
            ),
            ("@EXPECTED_SUITES@: small=AC", Ok(1)),
            ("@EXPECTED_SUITES@: small = TLE", Ok(2)),
            (
                "@EXPECTED_SUITES@: small",
                Err("`small` is not SUITE=VERDICT"),
            ),
            (
                "@EXPECTED_SUITES@: big=AC",
                Err("@EXPECTED_SUITES@ names `big`, which is not a suite"),
            ),
            ("@EXPECTED_RESULTS@: SLOW", Err("`SLOW` is not a verdict")),
        ] {
            let count = read("", source)
                .0
                .map(|found| found.unwrap_or_default().requirements.len());
            assert_eq!(
                count.map_err(|error| error.message),
                expected.map_err(str::to_owned)
            );
        }
    }
}
