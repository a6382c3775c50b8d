//! Packages from Polygon: `problem.xml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use roxmltree::{Document, Node};

use super::site::{Refusal, Site};
use super::{PackageLimits, add_case};
use crate::load::config::ConfigFile;
use crate::load::{FileName, labels};
use crate::model::label::WRONG;
use crate::model::{
    Case, Demand, Diagnostic, Extras, Grading, Group, Label, Marks, Member, Problem, Recipe,
    ScoreRule, Size, Solution, Source, Time, TimeLimit, Tool, Validator, Verdict, Worth,
};

const MOST_TESTS: usize = 100_000;
const UNGROUPED: &str = "tests";

/// How a source's `type` starts, and our language for it.
const LANGUAGES: &[(&str, &str)] = &[
    ("cpp.", "cpp"),
    ("c.", "c"),
    ("python.3", "python"),
    ("python.pypy3", "pypy"),
    ("python.", "python2"),
    ("java", "java"),
    ("rust", "rust"),
    ("go", "go"),
    ("js", "javascript"),
];

struct Reader<'a, 's> {
    site: &'a mut Site<'s>,
    file: &'a ConfigFile,
    top: Node<'a, 'a>,
}

pub fn read(site: &mut Site, problem: &mut Problem) -> Result<PackageLimits, Refusal> {
    ["problem.xml", "files", "solutions", "tests"]
        .iter()
        .try_for_each(|name| site.guard(name))?;
    let file = ConfigFile::read(&site.root.join("problem.xml"))?;
    let document = Document::parse(&file.source).map_err(|cause| {
        let message = match cause {
            roxmltree::Error::DtdDetected => {
                "a DTD is refused, since its entities can grow without bound; remove it".to_owned()
            }
            cause => format!("invalid XML: {cause}"),
        };
        Diagnostic::new(message).path(&file.path)
    })?;
    let mut reader = Reader {
        site,
        file: &file,
        top: document.root_element(),
    };
    reader.programs(problem)?;
    let limits = reader.tests(problem)?;
    reader.solutions(problem)?;
    Ok(limits)
}

/// The elements at `path` below `node`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(name))
            .collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).first().copied()
}

impl<'a> Reader<'a, '_> {
    fn error(&self, node: Node, message: String) -> Diagnostic {
        self.file.error(node.range(), message)
    }

    fn text(&self, node: Node<'a, 'a>, name: &str) -> Result<&'a str, Diagnostic> {
        let text = first(node, name).and_then(|child| child.text());
        text.map(str::trim)
            .ok_or_else(|| self.error(node, format!("this lacks <{name}>")))
    }

    fn number(&self, node: Node, name: &str, text: &str, most: f64) -> Result<f64, Diagnostic> {
        text.parse()
            .ok()
            .filter(|number| (0.0..=most).contains(number))
            .ok_or_else(|| self.error(node, format!("`{name}` must be a number from 0 to {most}")))
    }

    fn points(&self, node: Node) -> Result<Option<f64>, Diagnostic> {
        node.attribute("points")
            .map(|text| self.number(node, "points", text, 1e9))
            .transpose()
    }

    /// The program in an element's `<source>`.
    fn tool(&self, node: Node<'a, 'a>) -> Result<Tool, Diagnostic> {
        let source = first(node, "source")
            .ok_or_else(|| self.error(node, "this lacks <source>".to_owned()))?;
        let path = self.site.inside(
            source.attribute("path").unwrap_or_default(),
            &self.file.path,
        )?;
        let language = source.attribute("type").map(|kind| {
            let known = LANGUAGES.iter().find(|(start, _)| kind.starts_with(start));
            known.map_or(kind.split('.').next().unwrap_or(kind), |(_, ours)| ours)
        });
        let mut tool = self.site.tool(&path, language)?;
        if let Source::Code(code) = &mut tool.source {
            code.include_dirs.insert(0, self.site.root.join("files"));
        }
        Ok(tool)
    }

    fn programs(&mut self, problem: &mut Problem) -> Result<(), Refusal> {
        let top = self.top;
        let is_for_solutions = |file: &Node<'a, 'a>| {
            all(*file, "assets/asset")
                .iter()
                .any(|asset| asset.attribute("name") == Some("solution"))
        };
        if all(top, "files/resources/file")
            .iter()
            .any(is_for_solutions)
        {
            return Err(self
                .site
                .unsupported("a Polygon problem whose solutions are built with a grader"));
        }
        let judging = first(top, "judging")
            .ok_or_else(|| self.error(top, "this lacks <judging>".to_owned()))?;
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self
                .site
                .unsupported("a Polygon problem that runs solutions twice"));
        }
        let named = |key: &str, stream: &str| {
            let name = judging
                .attribute(key)
                .filter(|name| !name.is_empty() && *name != stream);
            name.map(|name| {
                name.parse()
                    .map(|FileName(name)| name)
                    .map_err(|why| self.error(judging, format!("`{key}` {why}")))
            })
            .transpose()
        };
        let names = all(top, "names/name");
        let name = names
            .iter()
            .find(|name| name.attribute("language") == Some("english"))
            .or(names.first());
        problem.title = name
            .and_then(|name| name.attribute("value"))
            .map(str::to_owned);

        let own = &mut problem.judging;
        own.interactor = first(top, "assets/interactor")
            .map(|node| self.tool(node))
            .transpose()?;
        if own.interactor.is_none() {
            (own.input_file, own.output_file) = (
                named("input-file", "stdin")?,
                named("output-file", "stdout")?,
            );
        }
        match first(top, "assets/checker") {
            Some(node) => own.checkers.push(self.tool(node)?),
            None if own.interactor.is_none() => {
                return Err(self
                    .error(top, "the package has no checker".to_owned())
                    .into());
            }
            None => {}
        }
        own.tool_time = Time::from_millis(30_000);
        for node in [
            all(top, "assets/validators/validator"),
            all(top, "assets/validator"),
        ]
        .concat()
        {
            problem.jury.validators.push(Validator {
                tool: self.tool(node)?,
                valid: &[0],
            });
        }
        Ok(())
    }

    fn tests(&mut self, problem: &mut Problem) -> Result<PackageLimits, Refusal> {
        let (sets, others): (Vec<_>, Vec<_>) = all(self.top, "judging/testset")
            .into_iter()
            .partition(|set| set.attribute("name") == Some("tests"));
        let set = *sets.first().ok_or_else(|| {
            self.error(self.top, r#"there is no <testset name="tests">"#.to_owned())
        })?;
        for other in others
            .into_iter()
            .filter(|other| first(*other, "tests/test").is_some())
        {
            self.site
                .unchecked
                .push(self.error(other, "only the testset `tests` is run".to_owned()));
        }
        let amount = |name: &str, most: f64| {
            Ok::<_, Diagnostic>(self.number(set, name, self.text(set, name)?, most)? as u64)
        };
        let cpu = Time::from_millis(amount("time-limit", 86_400_000.0)?.max(1));
        let limits = PackageLimits {
            time: TimeLimit::Fixed(cpu),
            memory: Size(amount("memory-limit", 1e12)?),
            output: Size::mib(256),
        };
        let (count, listed) = (
            amount("test-count", MOST_TESTS as f64)? as usize,
            all(set, "tests/test"),
        );

        let mut groups: Vec<Group> = Vec::new();
        for number in 1..=count.max(listed.len()) {
            let test = listed.get(number - 1).copied().unwrap_or(set);
            let group = test.attribute("group").filter(|name| !name.is_empty());
            let case = self.case(set, test, number, group)?;
            let suite = group.unwrap_or(UNGROUPED);
            let worth = Member::Case(Worth {
                capped: false,
                ..Worth::new(suite, &case.name, self.points(test)?.unwrap_or(0.0))
            });
            match groups.iter_mut().rfind(|group| group.name == suite) {
                Some(group) => group.members.push(worth),
                None => groups.push(Group::plain(suite, vec![worth])),
            }
            add_case(problem, suite, case);
        }
        let grading = self.grading(set, groups)?;
        let as_percent = first(self.top, "judging").is_some_and(|node| {
            node.attribute("treat-points-from-checker-as-percent") == Some("true")
        });
        problem.judging.marks = match (as_percent, grading.scored) {
            (true, _) => Marks::OutOf(100.0),
            (false, true) => Marks::OutOfCase,
            (false, false) => Marks::OutOf(1.0),
        };
        problem.grading = Some(grading);
        Ok(limits)
    }

    fn case(
        &self,
        set: Node<'a, 'a>,
        test: Node<'a, 'a>,
        number: usize,
        group: Option<&str>,
    ) -> Result<Case, Diagnostic> {
        let path = |key: &str| {
            let pattern = self.text(set, key)?;
            let filled = pattern.split_once('%').and_then(|(before, rest)| {
                let (width, after) = rest.split_once('d')?;
                let width: usize = format!("0{width}")
                    .parse()
                    .ok()
                    .filter(|width| *width < 20)?;
                Some(format!("{before}{number:0width$}{after}"))
            });
            self.site.inside(
                &filled.ok_or_else(|| {
                    self.error(set, format!("<{key}> must hold %d, as tests/%02d does"))
                })?,
                &self.file.path,
            )
        };
        let (named, answer) = (path("input-path-pattern")?, path("answer-path-pattern")?);
        let input = self.site.data(&named)?;
        let told = ["--testset", "tests"]
            .into_iter()
            .chain(group.into_iter().flat_map(|group| ["--group", group]));
        let extras = Extras {
            validator_arguments: BTreeMap::from([(
                String::new(),
                told.map(str::to_owned).collect(),
            )]),
            recipe: input
                .is_none()
                .then(|| self.recipe(test, &named))
                .transpose()?,
            ..Extras::default()
        };
        let name = super::site::file_name(&named);
        Ok(Case {
            name,
            input: input.unwrap_or(named),
            answer: self.site.data(&answer)?,
            extras: Arc::new(extras),
        })
    }

    fn recipe(&self, test: Node<'a, 'a>, input: &Path) -> Result<Recipe, Diagnostic> {
        let missing = |why: &str| {
            Diagnostic::new(format!("this test is missing, and {why}"))
                .path(input)
                .help("export a full package")
        };
        let words = shlex::split(test.attribute("cmd").unwrap_or_default()).unwrap_or_default();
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
        Ok(Recipe {
            generator: self
                .tool(generator.ok_or_else(|| missing(&format!("so is its generator, {name}")))?)?
                .source,
            arguments: arguments.into(),
            file: file.transpose()?,
        })
    }

    fn grading(&self, set: Node<'a, 'a>, mut groups: Vec<Group>) -> Result<Grading, Diagnostic> {
        let described = all(set, "groups/group");
        for group in &mut groups {
            let node = described
                .iter()
                .find(|node| node.attribute("name") == Some(&group.name));
            let mut most: f64 = group.cases().iter().map(|case| case.accepted).sum();
            if let Some(&node) = node {
                if node.attribute("points-policy") == Some("complete-group") {
                    most = self
                        .points(node)?
                        .filter(|points| *points > 0.0)
                        .unwrap_or(most);
                    group.score = ScoreRule::AllOrNothing(most);
                }
                group.requires = all(node, "dependencies/dependency")
                    .iter()
                    .filter_map(|other| other.attribute("group"))
                    .map(str::to_owned)
                    .collect();
            }
            group.range = (0.0, most);
        }
        // Each must come after those that it requires.
        let mut root = Group {
            range: (0.0, groups.iter().map(|group| group.range.1).sum()),
            ..Group::plain("", Vec::new())
        };
        let mut placed = std::collections::BTreeSet::new();
        while !groups.is_empty() {
            let ready = groups
                .iter()
                .position(|group| group.requires.iter().all(|name| placed.contains(name)));
            let group = groups.remove(ready.ok_or_else(|| self.error(set, format!("the dependencies of group `{}` form a circle, or name a group with no tests", groups[0].name)))?);
            placed.insert(group.name.clone());
            root.members.push(Member::Group(group));
        }
        Ok(Grading {
            scored: root.range.1 > 0.0,
            root,
            minimize: false,
        })
    }

    fn solutions(&mut self, problem: &mut Problem) -> Result<(), Refusal> {
        for node in all(self.top, "assets/solutions/solution") {
            let tag = node.attribute("tag").unwrap_or_default();
            let may = |verdicts: &[Verdict]| Label {
                demands: vec![Demand::Every(Default::default(), verdicts.into())],
                ..Label::default()
            };
            let label = match tag {
                "do-not-run" => continue,
                "main" => Some(Label::accepted()),
                "wrong-answer" => Some(Label::failing(WRONG, &[])),
                "time-limit-exceeded-or-accepted" => Some(may(&[Verdict::Accepted, Verdict::Time])),
                "time-limit-exceeded-or-memory-limit-exceeded" => {
                    Some(Label::failing(&[Verdict::Time, Verdict::Memory], &[]))
                }
                _ => labels::of_folder(&tag.replace('-', "_")),
            };
            let Some(label) = label else {
                self.site
                    .unchecked
                    .push(self.error(node, format!("the tag `{tag}` is not supported")));
                continue;
            };
            let Tool { name, source } = self.tool(node)?;
            if tag == "main" {
                problem.jury.author = Some(source.clone());
            }
            let title = name.trim_start_matches("solutions/").to_owned();
            problem.jury.solutions.push(Solution {
                name,
                source,
                label: Some(Label { title, ..label }),
            });
        }
        Ok(())
    }
}
