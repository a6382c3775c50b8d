//! Works out how many tests a task has, which subtasks they form, and how those are scored.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::cases::input_path;
use super::gen_file::{GenFile, subtask_name};
use super::task_yaml::{Settings, count};
use crate::load::package::package_dir::{LoadError, PackageDir, is_present};
use crate::load::package::yaml::Field;
use crate::model::{
    CaseScore, CheckerScore, Diagnostic, Group, Judging, Member, ScoreRule, ScoreTree, Verdict,
};

const MAX_TESTS: usize = 100_000;
const MAX_SUBTASKS: usize = 1000;
const MAX_POINTS: f64 = 1e9;

#[derive(Clone, Copy, PartialEq)]
enum ScoreType {
    Sum,
    GroupMin,
    GroupMul,
    GroupThreshold,
}

const SCORE_TYPES: &[(&str, ScoreType)] = &[
    ("Sum", ScoreType::Sum),
    ("GroupMin", ScoreType::GroupMin),
    ("GroupMul", ScoreType::GroupMul),
    ("GroupThreshold", ScoreType::GroupThreshold),
];

pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// The numbers of its tests. A test may be in several subtasks.
    pub tests: BTreeSet<usize>,
    /// Under `GroupThreshold`, the highest outcome that is accepted.
    pub threshold: f64,
    /// One failed test takes all its points.
    pub is_one_group: bool,
}

pub struct Scheme {
    pub test_count: usize,
    pub subtasks: Vec<Subtask>,
    score_type: ScoreType,
    decimals: u8,
    rounds_subtasks: bool,
}

/// The name by which CMS knows a test.
pub fn test_name(number: usize) -> String {
    format!("{number:03}")
}

impl Scheme {
    pub fn read(
        package: &mut PackageDir,
        settings: &Settings,
        gen_file: Option<&GenFile>,
        judging: &mut Judging,
    ) -> Result<Self, LoadError> {
        let top = settings.top;
        let (score_type, parameters) = (top.get("score_type")?, top.get("score_type_parameters")?);
        let stated_count = count(top.get("n_input")?, 0, MAX_TESTS)?;
        let modes = [
            ("max", false),
            ("max_tokened_last", false),
            ("max_subtask", true),
        ];
        let mut scheme = Self {
            test_count: stated_count.unwrap_or_default(),
            subtasks: Vec::new(),
            score_type: ScoreType::GroupMin,
            decimals: count(top.get("score_precision")?, 0, 15)?.unwrap_or(0) as u8,
            rounds_subtasks: top
                .get("score_mode")?
                .choice(&modes)?
                .unwrap_or(settings.is_for_task_maker),
        };
        if score_type.exists() && parameters.exists() && stated_count.is_some() {
            let Ok(Some(score_type)) = score_type.choice(SCORE_TYPES) else {
                return Err(package.unsupported("a CMS task with a score type of its own"));
            };
            scheme.score_type = score_type;
            scheme.read_parameters(parameters, gen_file)?;
        } else {
            if score_type.or(parameters).exists() {
                let why = "is not used: CMS needs all of `score_type`, `score_type_parameters` and `n_input`";
                package
                    .diagnostics
                    .unchecked
                    .push(score_type.or(parameters).error(why));
            }
            scheme.read_from_files(package, settings, gen_file, stated_count)?;
        }
        if scheme.score_type == ScoreType::GroupThreshold {
            let has_low_threshold = scheme.subtasks.iter().any(|own| own.threshold < 1.0);
            if judging.helpers().next().is_none() && has_low_threshold {
                return Err(parameters
                    .error("has a threshold below 1, which only a checker can meet")
                    .into());
            }
            judging.checker_score = CheckerScore::UpToCase;
        }
        scheme.add_unscored();
        let mut names = BTreeSet::new();
        if let Some(twice) = scheme.subtasks.iter().find(|own| !names.insert(&own.name)) {
            let error = Diagnostic::new(format!("two subtasks are called `{}`", twice.name));
            return Err(error
                .path(package.root.join("gen/GEN"))
                .help("give one another `#STNAME:`")
                .into());
        }
        Ok(scheme)
    }

    fn sum(&mut self, points: f64) {
        self.score_type = ScoreType::Sum;
        self.subtasks = vec![Subtask {
            is_one_group: false,
            ..Subtask::new("tests".to_owned(), points, 0..self.test_count)
        }];
    }

    /// The tests that are in no subtask are judged too, as in CMS.
    fn add_unscored(&mut self) {
        let scored = BTreeSet::from_iter(self.subtasks.iter().flat_map(|own| &own.tests));
        let others = (0..self.test_count).filter(|number| !scored.contains(number));
        let mut unscored = Subtask::new("unscored".to_owned(), 0.0, others);
        if self.score_type == ScoreType::GroupThreshold {
            unscored.threshold = f64::MAX;
        }
        self.subtasks.push(unscored);
        self.subtasks.retain(|subtask| !subtask.tests.is_empty());
    }

    fn read_from_files(
        &mut self,
        package: &mut PackageDir,
        settings: &Settings,
        gen_file: Option<&GenFile>,
        stated_count: Option<usize>,
    ) -> Result<(), LoadError> {
        let has_input = |number: &usize| is_present(&input_path(package, *number));
        self.test_count = match (gen_file, stated_count) {
            (Some(listed), Some(count)) if listed.tests.len() != count => {
                let why = format!("is {count}, but gen/GEN lists {} tests", listed.tests.len());
                return Err(settings.top.get("n_input")?.error(&why).into());
            }
            (Some(listed), _) => listed.tests.len(),
            (None, _) if is_present(&package.root.join("gen/cases.gen")) => {
                return Err(package.unsupported("a task with gen/cases.gen and no gen/GEN"));
            }
            (None, Some(count)) => count,
            (None, None) => (0..MAX_TESTS).take_while(has_input).count(),
        };
        let Some(listed) = gen_file.filter(|listed| !listed.subtasks.is_empty()) else {
            self.sum(
                settings
                    .top
                    .get("total_value")?
                    .number(0.0, MAX_POINTS)?
                    .unwrap_or(100.0),
            );
            return Ok(());
        };
        if listed.subtasks.len() > MAX_SUBTASKS {
            return Err(
                package.unsupported(&format!("a task with more than {MAX_SUBTASKS} subtasks"))
            );
        }
        for (index, own) in listed.subtasks.iter().enumerate() {
            let subtask = Subtask::new(own.name.clone(), own.points, with_included(listed, index)?);
            if subtask.tests.is_empty() && own.points > 0.0 {
                return Err(listed
                    .file
                    .error(own.line.clone(), "this subtask has points, but no tests")
                    .into());
            }
            self.subtasks.push(subtask);
        }
        let mut warn = |why: &str| {
            package
                .diagnostics
                .warnings
                .push(Diagnostic::new(why).path(&listed.file.path))
        };
        let total: f64 = self.subtasks.iter().map(|own| own.points).sum();
        if total != 100.0 {
            warn(&format!(
                "the subtasks have {total} points, and CMS imports only a total of 100"
            ));
        }
        if !settings.is_for_task_maker && listed.subtasks.iter().any(|own| !own.includes.is_empty())
        {
            warn(
                "`#STDEP:` counts here, but CMS ignores it unless task.yaml has `score_type_parameters`",
            );
        }
        Ok(())
    }

    fn read_parameters(
        &mut self,
        parameters: Field,
        gen_file: Option<&GenFile>,
    ) -> Result<(), Diagnostic> {
        if self.score_type == ScoreType::Sum {
            self.sum(
                parameters.number(0.0, MAX_POINTS)?.unwrap_or_default() * self.test_count as f64,
            );
            return Ok(());
        }
        let items = parameters.items();
        if items.len() > MAX_SUBTASKS {
            return Err(parameters.error(&format!("has more than {MAX_SUBTASKS} subtasks")));
        }
        let named = gen_file
            .map(|listed| &listed.subtasks)
            .filter(|named| named.len() == items.len());
        // CMS takes the tests in the order of their names, where 1000 comes before 101.
        let mut tests =
            Vec::from_iter((0..self.test_count).map(|number| (test_name(number), number)));
        tests.sort();
        // A regular expression may be all digits too.
        let is_count =
            |item: &Field| part(*item, 1, "testcases").is_ok_and(Field::is_plain_integer);
        let (has_counts, mut uncounted) = (items.iter().all(is_count), tests.iter());
        for (index, item) in items.into_iter().enumerate() {
            let (points, chosen) = (part(item, 0, "max_score")?, part(item, 1, "testcases")?);
            let points = points.number(0.0, MAX_POINTS)?.unwrap_or_default();
            let numbers = if has_counts {
                let wanted = count(chosen, 0, uncounted.len())?.unwrap_or_default();
                uncounted
                    .by_ref()
                    .take(wanted)
                    .map(|(_, number)| *number)
                    .collect()
            } else {
                choose_tests(chosen, &tests)?
            };
            if numbers.is_empty() && points > 0.0 {
                return Err(chosen.error("gives a subtask points, but no tests"));
            }
            let name = named.map_or_else(
                || subtask_name(index + 1),
                |named| named[index].name.clone(),
            );
            let mut subtask = Subtask::new(name, points, numbers);
            if self.score_type == ScoreType::GroupThreshold {
                subtask.threshold = part(item, 2, "threshold")?
                    .number(0.0, f64::INFINITY)?
                    .unwrap_or_default();
            }
            self.subtasks.push(subtask);
        }
        Ok(())
    }

    pub fn score_tree(&self) -> ScoreTree {
        let groups = Vec::from_iter(self.subtasks.iter().map(|subtask| self.group(subtask)));
        let root = self.rounded("", groups);
        ScoreTree {
            scored: root.range.1 > 0.0,
            root,
            minimize: false,
        }
    }

    fn group(&self, subtask: &Subtask) -> Group {
        let (name, points) = (&subtask.name, subtask.points);
        let (score, of_case) = match self.score_type {
            ScoreType::Sum => (ScoreRule::Sum, points / subtask.tests.len() as f64),
            ScoreType::GroupMin => (ScoreRule::Min, points),
            ScoreType::GroupMul => (ScoreRule::Product(points), 1.0),
            ScoreType::GroupThreshold => (ScoreRule::AllOrNothing(points), points),
        };
        let case =
            |number: &usize| Member::Case(CaseScore::new(name, &test_name(*number), of_case));
        let group = Group {
            score,
            range: (0.0, points),
            ..Group::new(name, subtask.tests.iter().map(case).collect())
        };
        if !self.rounds_subtasks {
            return group;
        }
        let exact = Group {
            name: format!("{name}/exact"),
            ..group
        };
        self.rounded(name, vec![exact])
    }

    fn rounded(&self, name: &str, groups: Vec<Group>) -> Group {
        let score = ScoreRule::RoundedSum(self.decimals);
        let best = Vec::from_iter(
            groups
                .iter()
                .map(|group| (Verdict::Accepted, group.range.1)),
        );
        Group {
            score,
            range: (0.0, score.combine(&best)),
            ..Group::new(name, groups.into_iter().map(Member::Group).collect())
        }
    }
}

impl Subtask {
    fn new(name: String, points: f64, tests: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name,
            points,
            tests: tests.into_iter().collect(),
            threshold: 0.0,
            is_one_group: true,
        }
    }
}

/// A subtask's parameters are a list or a map.
fn part<'a>(item: Field<'a>, index: usize, key: &'a str) -> Result<Field<'a>, Diagnostic> {
    let found = if item.is_map() {
        Some(item.get(key)?)
    } else {
        item.items().get(index).copied()
    };
    let why = "must have the points and the tests of each subtask, as in [[40, 3], [60, 5]], and then any threshold";
    found
        .filter(|field| field.exists())
        .ok_or_else(|| item.error(why))
}

/// The tests that a list names, or whose names start with a match of a regular expression.
fn choose_tests(chosen: Field, tests: &[(String, usize)]) -> Result<Vec<usize>, Diagnostic> {
    if chosen.is_plain_integer() {
        return Err(chosen.error("must count the tests of every subtask, or of none"));
    }
    let Ok(Some(pattern)) = chosen.text() else {
        let number = |name: String| match tests.binary_search_by(|(own, _)| own.cmp(&name)) {
            Ok(index) => Ok(tests[index].1),
            Err(_) => Err(chosen.error(&format!("names the test `{name}`, which the task lacks"))),
        };
        return chosen.words()?.into_iter().map(number).collect();
    };
    let regex = Regex::new(&format!("^(?:{pattern})"));
    let regex = regex.map_err(|cause| {
        chosen.error(&format!(
            "has a regular expression that cannot be read: {cause}"
        ))
    })?;
    let matching = tests.iter().filter(|(name, _)| regex.is_match(name));
    Ok(matching.map(|(_, number)| *number).collect())
}

/// The tests of the subtask at `index`, with those of the subtasks that it includes at any depth.
fn with_included(listed: &GenFile, index: usize) -> Result<Vec<usize>, Diagnostic> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![index]);
    while let Some(index) = pending.pop() {
        if !reached.insert(index) {
            continue;
        }
        let own = &listed.subtasks[index];
        for name in &own.includes {
            match listed.subtasks.iter().position(|other| other.name == *name) {
                Some(other) => pending.push(other),
                None if name == "*" => {
                    pending.extend((0..index).filter(|other| !reached.contains(other)))
                }
                None => {
                    let why =
                        format!("this subtask depends on `{name}`, and no subtask has that name");
                    return Err(listed.file.error(own.line.clone(), why));
                }
            }
        }
    }
    Ok(reached
        .into_iter()
        .flat_map(|index| listed.subtasks[index].tests.clone())
        .collect())
}
