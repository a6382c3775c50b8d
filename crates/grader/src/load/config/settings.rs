//! The settings that a flag, a suite, a problem and `[defaults]` can each give.

use std::path::PathBuf;
use std::str::FromStr;

use super::personal_file::PersonalFile;
use crate::model::{
    Case, CheckerProtocol, CheckerScore, Communication, Comparison, Diagnostic, Encoding, Judging,
    Limits, Mode, NamedFiles, Patterns, Scoring, Size, Suite, TaskType, Time, TimeLimit, Tolerance,
    Trust,
};

const MAX_POINTS: f64 = 1e9;
const MAX_PASSES: u32 = 1000;

/// What the command line sets. It overrides everything in `grader.toml`.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub settings: Settings,
    pub judging: JudgingSettings,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub driver: Option<PathBuf>,
    pub trust: Trust,
    /// Where the personal settings are, if the command reads them. They never apply to untrusted code.
    pub personal: Option<PersonalFile>,
}

impl Overrides {
    /// Whether the flags say how to judge, and not only under which limits.
    pub fn changes_rules(&self) -> bool {
        let (settings, judging) = (&self.settings, &self.judging);
        settings.compare.is_some()
            || settings.tolerance.is_some()
            || settings.ignore_case.is_some()
            || settings.encoding.is_some()
            || self.checker.is_some()
            || self.interactor.is_some()
            || self.driver.is_some()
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
}

impl Settings {
    /// Combines `layers`, strongest first. Fails if two of the settings contradict each other.
    pub fn merge(layers: &[Self]) -> Result<Self, Diagnostic> {
        let merged = layers.iter().copied().fold(Self::default(), Self::over);
        let comparison = merged.comparison();
        if comparison.mode == Mode::Unordered && comparison.tolerance.0.is_some() {
            let error = Diagnostic::new(r#"compare = "unordered" cannot take a tolerance"#);
            return Err(error.help(r#"set tolerance = "none", or write a checker"#));
        }
        Ok(merged)
    }

    /// Whether the wall-clock limit is below the time limit, and comes from a weaker layer.
    pub fn inherits_low_wall_limit(layers: &[Self]) -> bool {
        let mut without_wall = layers.iter().take_while(|layer| layer.wall_limit.is_none());
        let time = without_wall.find_map(|layer| layer.time_limit);
        let wall = layers.iter().find_map(|layer| layer.wall_limit);
        wall.zip(time).is_some_and(|(wall, time)| wall < time)
    }

    fn over(self, below: Self) -> Self {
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

    fn limits(&self) -> Limits {
        let mut limits = Limits::new(
            self.time_limit.unwrap_or(TimeLimit::DEFAULT),
            self.memory_limit.unwrap_or(Size::mib(256)),
            self.output_limit.unwrap_or(Size::mib(64)),
        );
        limits.wall = self.wall_limit.unwrap_or(limits.wall);
        limits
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

/// One layer of the settings that hold for a whole problem.
#[derive(Clone, Debug, Default)]
pub struct JudgingSettings {
    pub protocol: Option<CheckerProtocol>,
    pub points: Option<Points>,
    pub passes: Option<Passes>,
    pub time_limit: Option<Time>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub entry: Option<FileName>,
    /// The folders of all layers are used, whereas most settings replace the one below.
    pub include_dirs: Vec<PathBuf>,
    /// The patterns of all layers are used too.
    pub ignore: Patterns,
}

impl JudgingSettings {
    pub fn over(&self, below: &Self) -> Self {
        Self {
            protocol: self.protocol.or(below.protocol),
            points: self.points.or(below.points),
            passes: self.passes.or(below.passes),
            time_limit: self.time_limit.or(below.time_limit),
            input_file: self.input_file.clone().or(below.input_file.clone()),
            output_file: self.output_file.clone().or(below.output_file.clone()),
            include_dirs: [&self.include_dirs[..], &below.include_dirs].concat(),
            entry: self.entry.clone().or(below.entry.clone()),
            ignore: self.ignore.joined(&below.ignore),
        }
    }

    /// The rules for judging, still without a checker or an interactor.
    pub fn judging(&self) -> Judging {
        let default = Judging::default();
        Judging {
            protocol: self.protocol.unwrap_or(default.protocol),
            checker_score: self.points.map_or(default.checker_score, |Points(full)| {
                CheckerScore::OutOf(full)
            }),
            passes: self.passes.map_or(default.passes, |Passes(max)| max),
            helper_time: self.time_limit.unwrap_or(default.helper_time),
            task: TaskType::Batch(NamedFiles {
                input: self.input_file.clone().map(|name| name.0),
                output: self.output_file.clone().map(|name| name.0),
            }),
            ..default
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

/// How many times a solution may run on one case.
#[derive(Clone, Copy, Debug)]
pub struct Passes(pub u32);

impl FromStr for Passes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(passes @ 1..=MAX_PASSES) => Ok(Self(passes)),
            _ => Err(format!("must be a whole number from 1 to {MAX_PASSES}")),
        }
    }
}

/// How many copies of a solution a manager talks to.
#[derive(Clone, Copy, Debug)]
pub struct Copies(pub usize);

impl FromStr for Copies {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(copies @ 1..=Communication::MAX_COPIES) => Ok(Self(copies)),
            _ => Err(format!(
                "must be a whole number from 1 to {}",
                Communication::MAX_COPIES
            )),
        }
    }
}

/// The name of a file in a solution's own folder.
#[derive(Clone, Debug)]
pub struct FileName(pub String);

impl FromStr for FileName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if ["", ".", ".."].contains(&text) || text.contains(['/', '\\', ':', '\0']) {
            let error = r#"must be a file's name with no folder; write one such as "input.txt""#;
            return Err(error.to_owned());
        }
        Ok(Self(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_low_wall_limit_is_noticed_only_if_it_is_inherited() {
        // Each layer is a time limit and a wall-clock limit in seconds, with 0 for none.
        for (layers, expected) in [
            (&[(5, 0), (0, 3)][..], true),
            (&[(0, 0), (5, 0), (0, 0), (1, 3)], true),
            (&[(5, 3)], false),
            (&[(0, 3), (5, 0)], false),
            (&[(2, 0), (5, 0), (0, 3)], false),
            (&[(5, 0), (0, 9), (0, 3)], false),
            (&[(5, 0)], false),
        ] {
            let time = |seconds: u64| (seconds > 0).then(|| Time::from_millis(seconds * 1000));
            let layer = |&(cpu, wall): &(u64, u64)| Settings {
                time_limit: time(cpu),
                wall_limit: time(wall),
                ..Settings::default()
            };
            let settings: Vec<Settings> = layers.iter().map(layer).collect();
            assert_eq!(
                Settings::inherits_low_wall_limit(&settings),
                expected,
                "{layers:?}"
            );
        }
    }

    #[test]
    fn an_unordered_comparison_refuses_a_tolerance_from_any_layer() {
        let tolerance = |text: &str| Settings {
            tolerance: Some(text.parse().unwrap()),
            ..Settings::default()
        };
        let unordered = Settings {
            compare: Some(Mode::Unordered),
            ..Settings::default()
        };
        assert!(Settings::merge(&[unordered, tolerance("1e-6")]).is_err());
        assert!(Settings::merge(&[tolerance("1e-6"), unordered]).is_err());
        assert!(Settings::merge(&[tolerance("none"), unordered, tolerance("1e-6")]).is_ok());
    }
}
