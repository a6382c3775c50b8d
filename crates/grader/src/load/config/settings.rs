//! The settings that a flag, a suite, a problem and `[defaults]` can each give.

use std::path::PathBuf;
use std::str::FromStr;

use crate::model::{
    Case, CheckerProtocol, CheckerScore, Comparison, Diagnostic, Encoding, Judging, Limits, Mode,
    NamedFiles, Scoring, Size, Suite, TaskType, Time, Tolerance, Trust,
};

const MAX_POINTS: f64 = 1e9;
const MAX_PASSES: u32 = 1000;

/// What the command line sets, over all that `grader.toml` does.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub settings: Settings,
    pub judging: JudgingSettings,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub trust: Trust,
}

impl Overrides {
    /// Whether they say how to judge, and not only under which limits.
    pub fn changes_rules(&self) -> bool {
        let (
            Settings {
                compare,
                tolerance,
                ignore_case,
                ..
            },
            judging,
        ) = (self.settings, &self.judging);
        compare.is_some()
            || tolerance.is_some()
            || ignore_case.is_some()
            || self.settings.encoding.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
            || judging.protocol.is_some()
            || judging.points.is_some()
            || judging.passes.is_some()
            || judging.input_file.is_some()
            || judging.output_file.is_some()
    }
}

/// One layer of settings; `None` leaves the choice to the layer below.
#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub time_limit: Option<Time>,
    pub wall_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Mode>,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: Option<bool>,
    pub raw: Option<bool>,
    pub encoding: Option<Encoding>,
    pub hidden: Option<bool>,
    /// The time limit is above a wall-clock limit that a lower layer gave.
    pub wall_cuts_time_short: bool,
}

impl Settings {
    pub fn over(self, below: Self) -> Self {
        Self {
            time_limit: self.time_limit.or(below.time_limit),
            wall_limit: self.wall_limit.or(below.wall_limit),
            memory_limit: self.memory_limit.or(below.memory_limit),
            output_limit: self.output_limit.or(below.output_limit),
            compare: self.compare.or(below.compare),
            tolerance: self.tolerance.or(below.tolerance),
            ignore_case: self.ignore_case.or(below.ignore_case),
            raw: self.raw.or(below.raw),
            encoding: self.encoding.or(below.encoding),
            hidden: self.hidden.or(below.hidden),
            wall_cuts_time_short: match (self.time_limit, self.wall_limit, below.wall_limit) {
                (Some(time), None, Some(wall)) => wall < time,
                (None, None, _) => below.wall_cuts_time_short,
                _ => self.wall_cuts_time_short,
            },
        }
    }

    /// A suite with these settings, which is worth no points.
    pub fn suite(&self, name: String, cases: Vec<Case>) -> Suite {
        Suite {
            name,
            points: 0.0,
            scoring: Scoring::default(),
            counts_for_outer: false,
            requires: Vec::new(),
            limits: self.limits(),
            comparison: self.comparison(),
            raw: self.raw.unwrap_or_default(),
            encoding: self.encoding.unwrap_or_default(),
            stops_at_failure: false,
            hidden: self.hidden.unwrap_or_default(),
            cases,
            is_complete: true,
        }
    }

    /// The error, if two of them cannot hold together.
    pub fn conflict(&self) -> Option<Diagnostic> {
        let rules = self.comparison();
        (rules.mode == Mode::Unordered && rules.tolerance.0.is_some()).then(|| {
            Diagnostic::new(r#"compare = "unordered" cannot take a tolerance"#)
                .help(r#"set tolerance = "none", or write a checker"#)
        })
    }

    fn limits(&self) -> Limits {
        let cpu = self.time_limit.unwrap_or(Time::from_millis(2000));
        let usual = Limits::new(
            cpu,
            self.memory_limit.unwrap_or(Size::mib(256)),
            self.output_limit.unwrap_or(Size::mib(64)),
        );
        Limits {
            wall: self.wall_limit.unwrap_or(usual.wall),
            ..usual
        }
    }

    fn comparison(&self) -> Comparison {
        Comparison {
            mode: self.compare.unwrap_or_default(),
            tolerance: self.tolerance.unwrap_or_default(),
            ignore_case: self.ignore_case.unwrap_or_default(),
            kattis: None,
        }
    }
}

/// As `Settings`, for those that hold for a whole problem.
#[derive(Clone, Debug, Default)]
pub struct JudgingSettings {
    pub protocol: Option<CheckerProtocol>,
    pub points: Option<Points>,
    pub passes: Option<Passes>,
    pub time_limit: Option<Time>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    /// These add up, where the others replace.
    pub include_dirs: Vec<PathBuf>,
}

impl JudgingSettings {
    pub fn over(&self, below: &Self) -> Self {
        Self {
            protocol: self.protocol.or(below.protocol),
            points: self.points.or(below.points),
            passes: self.passes.or(below.passes),
            time_limit: self.time_limit.or(below.time_limit),
            input_file: self.input_file.clone().or_else(|| below.input_file.clone()),
            output_file: self
                .output_file
                .clone()
                .or_else(|| below.output_file.clone()),
            include_dirs: [&self.include_dirs[..], &below.include_dirs].concat(),
        }
    }

    /// It has no tools yet.
    pub fn judging(&self) -> Judging {
        let usual = Judging::default();
        Judging {
            protocol: self.protocol.unwrap_or(usual.protocol),
            checker_score: self.points.map_or(usual.checker_score, |Points(full)| {
                CheckerScore::OutOf(full)
            }),
            passes: self.passes.map_or(usual.passes, |Passes(most)| most),
            helper_time: self.time_limit.unwrap_or(usual.helper_time),
            task: TaskType::Batch(NamedFiles {
                input: self.input_file.clone().map(|name| name.0),
                output: self.output_file.clone().map(|name| name.0),
            }),
            ..usual
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Points(pub f64);

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse::<f64>() {
            Ok(points) if (0.0..=MAX_POINTS).contains(&points) => Ok(Self(points.abs())),
            _ => Err(format!("must be a number from 0 to {MAX_POINTS:e}")),
        }
    }
}

/// The most runs of a solution on one case.
#[derive(Clone, Copy, Debug)]
pub struct Passes(pub u32);

impl FromStr for Passes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(most @ 1..=MAX_PASSES) => Ok(Self(most)),
            _ => Err(format!("must be a whole number from 1 to {MAX_PASSES}")),
        }
    }
}

/// The name of a file in a solution's own folder.
#[derive(Clone, Debug)]
pub struct FileName(pub String);

impl FromStr for FileName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match ["", ".", ".."].contains(&text) || text.contains(['/', '\\', ':', '\0']) {
            true => Err(
                r#"must be a file's name with no folder; write one such as "input.txt""#.to_owned(),
            ),
            false => Ok(Self(text.to_owned())),
        }
    }
}
