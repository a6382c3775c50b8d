//! What each format's reader is given and must return, and how that becomes a `Problem`.

use std::collections::BTreeSet;

use super::detect::Package;
use crate::load::{Overrides, Settings};
use crate::model::{
    Case, Diagnostic, Group, Judging, Jury, Member, Problem, ScoreTree, Size, Solution, Suite,
    TimeLimit, Timing,
};

/// What the user asked for, as far as a reader needs to know.
pub struct Request {
    /// The user's solutions. There are none when the package itself is being verified.
    pub solutions: Vec<Solution>,
    /// The user chose the language of those solutions.
    pub has_language: bool,
    /// The user set a time limit, which replaces the package's.
    pub has_time_limit: bool,
}

/// All that a package says about its problem. There is no default, so a reader cannot leave a part out.
pub struct Contents {
    pub title: Option<String>,
    pub limits: PackageLimits,
    pub timing: Timing,
    pub judging: Judging,
    pub jury: Jury,
    pub suites: Suites,
    /// Inputs and answers are used byte for byte.
    pub raw: bool,
    pub score_tree: ScoreTree,
    /// The solutions of the request, with the package's rules applied to them.
    pub solutions: Vec<Solution>,
}

#[derive(Clone, Copy)]
pub struct PackageLimits {
    pub time: TimeLimit,
    pub memory: Size,
    pub output: Size,
}

/// The name and the cases of each suite, in the order in which they run.
#[derive(Default)]
pub struct Suites(pub Vec<(String, Vec<Case>)>);

impl Suites {
    pub fn add(&mut self, suite: &str, case: Case) {
        match self.0.iter_mut().rfind(|(name, _)| name == suite) {
            Some((_, cases)) => cases.push(case),
            None => self.0.push((suite.to_owned(), vec![case])),
        }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.0.iter().flat_map(|(_, cases)| cases)
    }

    /// Each case as the pair of its suite's name and its own.
    pub fn case_names(&self) -> impl Iterator<Item = (&str, &str)> {
        let suites = self.0.iter();
        suites.flat_map(|(suite, cases)| cases.iter().map(|case| (&**suite, &*case.name)))
    }
}

impl Contents {
    /// Makes the problem. The limits in `flags` replace those of the package.
    pub fn into_problem(
        mut self,
        package: &Package,
        flags: &Overrides,
    ) -> Result<Problem, Diagnostic> {
        if self.suites.cases().next().is_none() {
            return Err(Diagnostic::new("the package has no cases")
                .path(&package.origin)
                .help("if its data is generated, generate it first"));
        }
        if flags.changes_rules() {
            let why = "a package has its own rules for comparing and checking";
            let help = "flags can change only its limits; to use other rules, give --data its folder of cases";
            return Err(Diagnostic::new(why).path(&package.origin).help(help));
        }
        let given = flags.settings;
        let time_limit = given.time_limit.map_or(self.limits.time, TimeLimit::Fixed);
        let settings = Settings {
            time_limit: Some(match time_limit {
                TimeLimit::Fixed(limit) => limit,
                TimeLimit::FromSolutions => TimeLimit::WHILE_MEASURING,
            }),
            wall_limit: given.wall_limit,
            memory_limit: given.memory_limit.or(Some(self.limits.memory)),
            output_limit: given.output_limit.or(Some(self.limits.output)),
            raw: Some(self.raw),
            ..Settings::default()
        };
        self.timing.wall = given.wall_limit;
        self.judging.helper_time = flags.judging.time_limit.unwrap_or(self.judging.helper_time);
        Ok(Problem {
            id: package.id.clone(),
            title: self.title,
            solutions: self.solutions,
            suites: make_suites(self.suites, &settings, &self.score_tree),
            judging: self.judging,
            score_tree: Some(self.score_tree),
            jury: self.jury,
            time_limit: Some(time_limit),
            timing: self.timing,
            is_filtered: false,
            unfiltered: None,
            package: Some(package.origin.clone()),
            folder: Some(package.root.clone()),
        })
    }
}

/// A suite gets its points from its group, and stops at the first failure if that group does.
fn make_suites(suites: Suites, settings: &Settings, score_tree: &ScoreTree) -> Vec<Suite> {
    let groups = score_tree.root.by_suite();
    let mut stopping = BTreeSet::new();
    find_stopping_groups(&score_tree.root, &mut stopping);
    let make_suite = |(name, cases): (String, Vec<Case>)| {
        let max_score = groups.get(&*name).map_or(0.0, |group| group.range.1);
        let has_points = score_tree.scored && max_score.is_finite();
        Suite {
            points: if has_points { max_score } else { 0.0 },
            comparison: cases[0].options.comparison.unwrap_or_default(),
            stops_at_failure: stopping.contains(&*name),
            ..settings.suite(name, cases)
        }
    };
    suites.0.into_iter().map(make_suite).collect()
}

fn find_stopping_groups<'a>(group: &'a Group, names: &mut BTreeSet<&'a str>) {
    if group.stops_at_failure {
        names.insert(&group.name);
    }
    for member in &group.members {
        if let Member::Group(inner) = member {
            find_stopping_groups(inner, names);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use super::*;
    use crate::load::package::detect::Format;
    use crate::model::{CaseScore, Time};

    fn load(time: TimeLimit, settings: Settings) -> Problem {
        let mut suites = Suites::default();
        suites.add("secret", Case::new("1".to_owned(), PathBuf::new(), None));
        let case = Member::Case(CaseScore::new("secret", "1", 40.0));
        let secret = Group {
            range: (0.0, 40.0),
            stops_at_failure: true,
            ..Group::new("secret", vec![case])
        };
        let contents = Contents {
            title: None,
            limits: PackageLimits {
                time,
                memory: Size::mib(100),
                output: Size::mib(3),
            },
            timing: Timing::default(),
            judging: Judging::default(),
            jury: Jury::default(),
            suites,
            raw: true,
            score_tree: ScoreTree {
                root: secret,
                scored: true,
                minimize: false,
            },
            solutions: Vec::new(),
        };
        let flags = Overrides {
            settings,
            ..Overrides::default()
        };
        let package = Package::new("p".to_owned(), Path::new("p"), Format::Kattis);
        contents.into_problem(&package, &flags).unwrap()
    }

    #[test]
    fn flags_replace_only_the_limits_that_they_name() {
        let fixed = TimeLimit::Fixed(Time::from_millis(3000));
        for (time, time_flag, memory_flag, expected) in [
            (fixed, None, None, (3000, 100)),
            (fixed, None, Some(64), (3000, 64)),
            (fixed, Some(500), None, (500, 100)),
            (TimeLimit::FromSolutions, None, None, (60_000, 100)),
            (TimeLimit::FromSolutions, Some(500), None, (500, 100)),
        ] {
            let settings = Settings {
                time_limit: time_flag.map(Time::from_millis),
                memory_limit: memory_flag.map(Size::mib),
                ..Settings::default()
            };
            let problem = load(time, settings);
            let suite = &problem.suites[0];
            assert_eq!(suite.limits.cpu, Time::from_millis(expected.0));
            assert_eq!(suite.limits.memory, Size::mib(expected.1));
            assert_eq!(suite.limits.output, Size::mib(3));
            assert_eq!(
                (suite.points, suite.stops_at_failure, suite.raw),
                (40.0, true, true)
            );
            let is_measured = problem.time_limit == Some(TimeLimit::FromSolutions);
            assert_eq!(is_measured, expected.0 == 60_000);
        }
    }
}
