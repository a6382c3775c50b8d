//! Puts what a solution should get into the format's terms: a folder, and rules in `submissions.yaml`.

use std::collections::{BTreeMap, BTreeSet};

use super::data::Data;
use super::files::yaml_line;
use crate::model::{CaseSet, Expectation, Requirement, Verdict};

/// The format's verdicts, as `submissions.yaml` names them.
pub type Verdicts = BTreeSet<&'static str>;

pub const ALL: [&str; 4] = ["AC", "WA", "TLE", "RTE"];
/// The folder for the solutions that fail with each verdict.
const FOLDERS: [(&str, &str); 3] = [
    ("WA", "wrong_answer"),
    ("TLE", "time_limit_exceeded"),
    ("RTE", "run_time_error"),
];
pub const PARTIAL: &str = "partially_accepted";
/// The most cases that one pattern lists.
const MAX_LISTED: usize = 100;

pub fn code(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => Some("AC"),
        Verdict::WrongAnswer | Verdict::Presentation => Some("WA"),
        Verdict::Time => Some("TLE"),
        Verdict::RunTime | Verdict::Memory | Verdict::Output => Some("RTE"),
        Verdict::Compile | Verdict::Judge | Verdict::Skipped => None,
    }
}

pub fn folder_of(code: &str) -> Option<&'static str> {
    let found = FOLDERS.iter().find(|(own, _)| *own == code);
    found.map(|(_, folder)| *folder)
}

/// What must hold on one set of cases.
#[derive(Clone, Default)]
pub struct Rule {
    pub permitted: Option<Verdicts>,
    pub required: Option<Verdicts>,
    pub score: Option<[f64; 2]>,
    message: Option<String>,
    is_unused_for_limit: bool,
}

impl Rule {
    fn permit(&mut self, verdicts: &[Verdict]) {
        let permitted = self.permitted.get_or_insert(ALL.into());
        permitted.retain(|own| codes(verdicts).contains(own));
    }

    /// A rule has one such list, so the shortest is kept.
    fn require(&mut self, verdicts: &[Verdict]) {
        let lists = self.required.take().into_iter().chain([codes(verdicts)]);
        self.required = lists.min_by_key(Verdicts::len);
    }

    pub fn yaml(&self, indent: &str) -> String {
        let lines = [
            (self.permitted.as_ref()).map(|it| yaml_line("permitted", it)),
            (self.required.as_ref()).map(|it| yaml_line("required", it)),
            self.score.map(|range| yaml_line("score", range)),
            (self.message.as_ref()).map(|it| yaml_line("message", it)),
            (self.is_unused_for_limit).then(|| yaml_line("use_for_time_limit", false)),
        ];
        (lines.iter().flatten().map(|line| format!("{indent}{line}"))).collect()
    }
}

fn codes(verdicts: &[Verdict]) -> Verdicts {
    verdicts.iter().copied().filter_map(code).collect()
}

#[derive(Default)]
pub struct Label {
    pub whole: Rule,
    /// By the pattern of their cases.
    pub parts: BTreeMap<String, Rule>,
    pub is_partial: bool,
}

impl Label {
    pub fn of(expectation: &Expectation, data: &Data) -> Self {
        let Expectation {
            title: _,
            requirements,
            // Missing these is only a warning, which the format does not have.
            alternative: _,
            soft_requirements: _,
            fast_on,
            slow_on,
            // A reference is exported only if it keeps to the limits.
            is_reference: _,
        } = expectation;
        let mut label = Self::default();
        for requirement in requirements {
            label.add(requirement, data);
        }
        let bounding = fast_on.iter().chain(slow_on);
        let bounding = Vec::from_iter(bounding.filter_map(|set| pattern(&set.0.as_ref()?.1, data)));
        for (pattern, rule) in &mut label.parts {
            rule.is_unused_for_limit = !bounding.contains(pattern);
        }
        label
    }

    fn add(&mut self, requirement: &Requirement, data: &Data) -> Option<()> {
        let layout = data.layout;
        match requirement {
            Requirement::EveryCase(set, verdicts) => self.rule(set, data)?.permit(verdicts),
            Requirement::AnyCase(set, verdicts) => self.rule(set, data)?.require(verdicts),
            Requirement::Message(set, text) => self.rule(set, data)?.message = Some(text.clone()),
            Requirement::Overall(verdicts) if verdicts == &[Verdict::Accepted] => {
                self.whole.permit(verdicts);
            }
            Requirement::Overall(verdicts) => self.whole.require(verdicts),
            Requirement::PartialScore => self.is_partial = true,
            Requirement::Score(..) if !layout.is_scored => {}
            Requirement::Score(None, low, high) => self.whole.score = Some([*low, *high]),
            Requirement::Score(Some(group), low, high) => {
                let subtasks = layout.subtasks.iter().zip(&data.subtask_folders);
                let mut named = subtasks.filter(|(subtask, _)| subtask.name == *group);
                let (_, folder) = named.next().filter(|_| named.next().is_none())?;
                self.parts.entry(folder.clone()).or_default().score = Some([*low, *high]);
            }
            // Only the legacy format has these, as warnings.
            Requirement::Group(..) | Requirement::BestScore => {}
        }
        Some(())
    }

    fn rule(&mut self, set: &CaseSet, data: &Data) -> Option<&mut Rule> {
        match &set.0 {
            None => Some(&mut self.whole),
            Some((_, ids)) => Some(self.parts.entry(pattern(ids, data)?).or_default()),
        }
    }

    pub fn is_accepted(&self) -> bool {
        self.whole.permitted == Some(["AC"].into())
    }

    /// The one verdict with which the solution must fail, if the label has one.
    pub fn failure(&self) -> Option<&'static str> {
        let required = self.whole.required.as_ref().filter(|it| it.len() == 1)?;
        required.first().copied().filter(|code| *code != "AC")
    }

    /// Whether the solution may fail only with its `failure`, as its folder in the format demands.
    pub fn is_strict(&self) -> bool {
        let both = self.failure().zip(self.whole.permitted.as_ref());
        both.is_some_and(|(failure, permitted)| permitted.is_subset(&["AC", failure].into()))
    }

    /// Whether only the machine's speed decides if the solution is accepted.
    pub fn may_be_just_in_time(&self) -> bool {
        !self.must_fail() && self.whole.permitted == Some(["AC", "TLE"].into())
    }

    fn must_fail(&self) -> bool {
        (self.whole.required.as_ref()).is_some_and(|required| !required.contains("AC"))
    }

    /// Its folder in version 2025-09.
    pub fn folder(&self) -> &'static str {
        match self.failure().and_then(folder_of) {
            _ if self.is_accepted() => "accepted",
            Some(folder) => folder,
            None if self.is_partial => PARTIAL,
            None if self.must_fail() => "rejected",
            None => "mixed",
        }
    }
}

/// A pattern for the cases with these ids: their folder if they fill one, or else a list of them.
fn pattern(ids: &BTreeSet<String>, data: &Data) -> Option<String> {
    let (tests, subtasks) = (&data.layout.tests, &data.layout.subtasks);
    let id = |index: usize| format!("{}/{}", tests[index].suite.name, tests[index].case.name);
    let wanted = Vec::from_iter((0..tests.len()).filter(|&index| ids.contains(&id(index))));
    let mut folders = subtasks.iter().zip(&data.subtask_folders);
    if let Some((_, folder)) = folders.find(|(subtask, _)| subtask.tests == wanted) {
        return Some(folder.clone());
    } else if wanted == data.layout.samples {
        return Some("sample".to_owned());
    }
    let place = |index: &usize| Some(&*data.places.iter().find(|it| it.0 == *index)?.1);
    let paths = Vec::from_iter(wanted.iter().take(MAX_LISTED + 1).filter_map(place));
    // BAPCtools wants the top folder outside the braces.
    let parts = paths.iter().filter_map(|path| path.split_once('/'));
    let (mut tops, names): (Vec<_>, Vec<_>) = parts.unzip();
    tops.dedup();
    let top = if let [only] = tops[..] { only } else { "*" };
    (paths.len() <= MAX_LISTED).then(|| format!("{top}/{{{}}}", names.join(",")))
}
