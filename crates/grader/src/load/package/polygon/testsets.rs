//! The tests of a Polygon package, with their limits, groups and points.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use super::{Reader, all, first};
use crate::load::FileName;
use crate::load::discover::walk;
use crate::load::package::package_dir::file_name;
use crate::load::package::{PackageLimits, add_case};
use crate::model::{
    Case, CaseOptions, CaseScore, CheckerScore, Diagnostic, GeneratorCall, Group, Member, Problem,
    ScoreRule, ScoreTree, Size, Time, TimeLimit,
};

const MAX_TESTS: usize = 100_000;
/// The testset that every package has. Its tests that are in no group form a suite of this name.
pub const MAIN: &str = "tests";

impl<'a> Reader<'a, '_> {
    pub(super) fn testsets(&mut self, problem: &mut Problem) -> Result<PackageLimits, Diagnostic> {
        let sets = all(self.top, "judging/testset");
        let main = sets.iter().find(|set| set.attribute("name") == Some(MAIN));
        let main = *main.ok_or_else(|| {
            self.error(self.top, format!(r#"there is no <testset name="{MAIN}">"#))
        })?;
        let (time, memory) = self.limits(main)?;
        let mut named = BTreeSet::new();
        let mut groups = self.tests(main, problem, &mut named)?;
        self.apply_policies(main, &mut groups)?;

        for set in sets.into_iter().filter(|set| *set != main) {
            if self.count(set)? == 0 {
                continue;
            }
            let name = set.attribute("name").unwrap_or_default();
            let mut points = set.descendants().map(|node| self.points(node));
            let why = if points.any(|points| !matches!(points, Ok(None | Some(0.0)))) {
                "has points of its own"
            } else if self.limits(set)? != (time, memory) {
                "has limits of its own"
            } else if name.is_empty()
                || name == MAIN
                || groups.iter().any(|group| group.name == name)
            {
                "has no name of its own"
            } else {
                groups.extend(self.tests(set, problem, &mut named)?);
                continue;
            };
            let unchecked = self.error(set, format!("this testset is not run, since it {why}"));
            self.dir.unchecked_rules.push(unchecked);
        }
        self.warn_of_unlisted(&named);
        // The usual export has Windows line ends, which a judge on Linux converts.
        for suite in &mut problem.suites {
            suite.raw = false;
        }

        let score_tree = self.score_tree(main, groups)?;
        let as_percent = first(self.top, "judging").is_some_and(|node| {
            node.attribute("treat-points-from-checker-as-percent") == Some("true")
        });
        problem.judging.checker_score = if as_percent {
            CheckerScore::OutOf(100.0)
        } else {
            CheckerScore::OutOfCase
        };
        problem.score_tree = Some(score_tree);
        Ok(PackageLimits {
            time: TimeLimit::Fixed(time),
            memory,
            output: Size::mib(256),
        })
    }

    fn amount(
        &self,
        set: Node<'a, 'a>,
        name: &str,
        least: f64,
        most: f64,
    ) -> Result<u64, Diagnostic> {
        let text = self.text(set, name)?;
        Ok(self.number(first(set, name).unwrap_or(set), name, text, least..=most)? as u64)
    }

    fn limits(&self, set: Node<'a, 'a>) -> Result<(Time, Size), Diagnostic> {
        Ok((
            Time::from_millis(self.amount(set, "time-limit", 1.0, 86_400_000.0)?),
            Size(self.amount(set, "memory-limit", 1.0, 1e12)?),
        ))
    }

    fn count(&self, set: Node<'a, 'a>) -> Result<usize, Diagnostic> {
        let stated = self.amount(set, "test-count", 0.0, MAX_TESTS as f64)? as usize;
        Ok(stated.max(all(set, "tests/test").len()))
    }

    fn points(&self, node: Node) -> Result<Option<f64>, Diagnostic> {
        node.attribute("points")
            .map(|text| self.number(node, "points", text, 0.0..=1e9))
            .transpose()
    }

    /// Adds a testset's cases to `problem`, and their files to `named`. Each group of the main
    /// testset is a suite; any other testset is one suite.
    fn tests(
        &self,
        set: Node<'a, 'a>,
        problem: &mut Problem,
        named: &mut BTreeSet<PathBuf>,
    ) -> Result<Vec<Group>, Diagnostic> {
        let set_name = set.attribute("name").unwrap_or_default();
        let listed = all(set, "tests/test");
        let mut groups: Vec<Group> = Vec::new();
        for number in 1..=self.count(set)? {
            let test = listed.get(number - 1).copied().unwrap_or(set);
            let group = test.attribute("group").filter(|name| !name.is_empty());
            let files = [
                self.path(set, "input-path-pattern", number)?,
                self.path(set, "answer-path-pattern", number)?,
            ];
            let case = self.case(test, &files, set_name, group)?;
            named.extend(files);
            let suite = group.filter(|_| set_name == MAIN).unwrap_or(set_name);
            let worth = Member::Case(CaseScore {
                capped: false,
                ..CaseScore::new(suite, &case.name, case.options.points)
            });
            match groups.iter_mut().rfind(|group| group.name == suite) {
                Some(group) => group.members.push(worth),
                None => groups.push(Group::new(suite, vec![worth])),
            }
            add_case(problem, suite, case);
        }
        Ok(groups)
    }

    /// Names the files that lie among the tests, and belong to none.
    fn warn_of_unlisted(&mut self, named: &BTreeSet<PathBuf>) {
        let folders: BTreeSet<&Path> = named.iter().filter_map(|file| file.parent()).collect();
        for folder in folders {
            let files = walk::children(folder)
                .into_iter()
                .filter(|file| file.is_file() && !named.contains(file));
            let names: Vec<String> = files
                .map(|file| file_name(&file))
                .filter(|name| name.contains(|char: char| char.is_ascii_digit()))
                .collect();
            if !names.is_empty() {
                let warning = Diagnostic::new(format!(
                    "not used, since problem.xml lists no such test: {}",
                    names.join(", ")
                ));
                self.dir.warnings.push(
                    warning
                        .path(folder)
                        .help("list each test there, or remove its files"),
                );
            }
        }
    }

    fn path(&self, set: Node<'a, 'a>, key: &str, number: usize) -> Result<PathBuf, Diagnostic> {
        let filled = self
            .text(set, key)?
            .split_once('%')
            .and_then(|(before, rest)| {
                let (width, after) = rest.split_once('d')?;
                let width: usize = format!("0{width}")
                    .parse()
                    .ok()
                    .filter(|width| *width < 20)?;
                Some(format!("{before}{number:0width$}{after}"))
            });
        let filled = filled
            .ok_or_else(|| self.error(set, format!("<{key}> must hold %d, as tests/%02d does")))?;
        self.dir.inside(&filled, &self.file.path)
    }

    fn case(
        &self,
        test: Node<'a, 'a>,
        [input, answer]: &[PathBuf; 2],
        set_name: &str,
        group: Option<&str>,
    ) -> Result<Case, Diagnostic> {
        let found = self.dir.data(input)?;
        let arguments = ["--testset", set_name]
            .into_iter()
            .chain(group.into_iter().flat_map(|group| ["--group", group]));
        let options = CaseOptions {
            validator_arguments: BTreeMap::from([(
                String::new(),
                arguments.map(str::to_owned).collect(),
            )]),
            validate_with_lf: true,
            points: self.points(test)?.unwrap_or(0.0),
            generator_call: found
                .is_none()
                .then(|| self.recipe(test, input))
                .transpose()?,
            ..CaseOptions::default()
        };
        Ok(Case {
            name: file_name(input),
            input: found.unwrap_or_else(|| input.clone()),
            answer: self.dir.data(answer)?,
            options: Arc::new(options),
        })
    }

    fn recipe(&self, test: Node<'a, 'a>, input: &Path) -> Result<GeneratorCall, Diagnostic> {
        let missing = |why: &str| {
            Diagnostic::new(format!("this test is missing, and {why}"))
                .path(input)
                .help("export a full package")
        };
        let words = command_words(test.attribute("cmd").unwrap_or_default());
        let (name, arguments) = words
            .split_first()
            .ok_or_else(|| missing("has no command that makes it"))?;
        let is_named = |node: &Node<'a, 'a>| {
            let path = first(*node, "source")
                .and_then(|source| source.attribute("path"))
                .unwrap_or_default();
            Path::new(path)
                .file_stem()
                .is_some_and(|stem| stem == name.as_str())
        };
        let generator = all(self.top, "files/executables/executable")
            .into_iter()
            .find(is_named);
        let file = test.attribute("from-file").map(|name| {
            name.parse()
                .map(|FileName(name)| name)
                .map_err(|why| self.error(test, format!("`from-file` {why}")))
        });
        Ok(GeneratorCall {
            generator: self
                .helper(generator.ok_or_else(|| missing(&format!("so is its generator, {name}")))?)?
                .source,
            arguments: arguments.into(),
            file: file.transpose()?,
        })
    }

    /// Gives each group its rule for points, and its dependencies.
    fn apply_policies(&self, set: Node<'a, 'a>, groups: &mut [Group]) -> Result<(), Diagnostic> {
        for group in groups.iter_mut() {
            group.range = (0.0, group.cases().iter().map(|case| case.accepted).sum());
        }
        for node in all(set, "groups/group") {
            let (name, points) = (
                node.attribute("name").unwrap_or_default(),
                self.points(node)?.filter(|points| *points > 0.0),
            );
            let Some(group) = groups.iter_mut().find(|group| group.name == name) else {
                if points.is_some() {
                    return Err(
                        self.error(node, format!("the group `{name}` has points, but no tests"))
                    );
                }
                continue;
            };
            match node.attribute("points-policy") {
                None | Some("each-test") => {}
                Some("complete-group") => {
                    group.range.1 = points.unwrap_or(group.range.1);
                    group.score = ScoreRule::AllOrNothing(group.range.1);
                }
                Some(_) => {
                    return Err(self.error(
                        node,
                        "`points-policy` must be each-test or complete-group".to_owned(),
                    ));
                }
            }
            let dependencies = all(node, "dependencies/dependency").into_iter();
            group.requires = dependencies
                .map(|other| other.attribute("group").unwrap_or_default().to_owned())
                .collect();
        }
        Ok(())
    }

    fn score_tree(
        &self,
        set: Node<'a, 'a>,
        mut groups: Vec<Group>,
    ) -> Result<ScoreTree, Diagnostic> {
        let most = groups
            .iter()
            .map(|group| group.range.1)
            .filter(|most| most.is_finite())
            .sum();
        let mut root = Group {
            range: (0.0, most),
            ..Group::new("", Vec::new())
        };
        // Each must come after those that it requires.
        let mut placed = BTreeSet::new();
        while let Some(waiting) = groups.first() {
            let ready = groups
                .iter()
                .position(|group| group.requires.iter().all(|name| placed.contains(name)));
            let Some(ready) = ready else {
                let name = &waiting.name;
                return Err(self.error(set, format!("the dependencies of group `{name}` form a circle, or name a group with no tests")));
            };
            let group = groups.remove(ready);
            placed.insert(group.name.clone());
            root.members.push(Member::Group(group));
        }
        Ok(ScoreTree {
            scored: most > 0.0,
            root,
            minimize: false,
        })
    }
}

/// Polygon starts generators with no shell: only spaces and double quotes have a meaning.
fn command_words(command: &str) -> Vec<String> {
    let mut in_quotes = false;
    let is_gap = |char: char| {
        in_quotes ^= char == '"';
        char.is_ascii_whitespace() && !in_quotes
    };
    let words = command.split(is_gap).filter(|word| !word.is_empty());
    words.map(|word| word.replace('"', "")).collect()
}
