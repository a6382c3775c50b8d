//! Packages from Polygon: `problem.xml`.

mod schema;
mod solutions;
mod source_type;
mod testsets;

use std::ops::RangeInclusive;

use roxmltree::{Document, Node};

use super::PackageLimits;
use super::package_dir::{LoadError, PackageDir};
use crate::load::FileName;
use crate::load::SmallTextFile;
use crate::model::{
    Checker, Diagnostic, Helper, NamedFiles, Problem, Source, TaskType, Time, Validator,
};

/// So many unknown elements and attributes are listed.
const MAX_UNKNOWN: usize = 20;

struct Reader<'a, 's> {
    dir: &'a mut PackageDir<'s>,
    file: &'a SmallTextFile,
    top: Node<'a, 'a>,
}

pub fn read(dir: &mut PackageDir, problem: &mut Problem) -> Result<PackageLimits, LoadError> {
    ["problem.xml", "files", "solutions", "tests"]
        .iter()
        .try_for_each(|name| dir.guard(name))?;
    let file = SmallTextFile::read(&dir.root.join("problem.xml"))?;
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
        dir,
        file: &file,
        top: document.root_element(),
    };
    reader.programs(problem)?;
    let limits = reader.testsets(problem)?;
    reader.solutions(problem)?;
    reader.report_unknown();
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

    fn number(
        &self,
        node: Node,
        name: &str,
        text: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Diagnostic> {
        let (least, most) = (range.start(), range.end());
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.error(
                node,
                format!("`{name}` must be a number from {least} to {most}"),
            )
        })
    }

    /// The program in an element's `<source>`.
    fn helper(&self, node: Node<'a, 'a>) -> Result<Helper, Diagnostic> {
        let source = first(node, "source")
            .ok_or_else(|| self.error(node, "this lacks <source>".to_owned()))?;
        let path = self.dir.inside(
            source.attribute("path").unwrap_or_default(),
            &self.file.path,
        )?;
        let kind = source.attribute("type");
        let mut helper = self.dir.helper(&path, kind.map(source_type::language))?;
        if let Source::Code(code) = &mut helper.source {
            code.include_dirs.insert(0, self.dir.root.join("files"));
            code.packaging.flags = kind.map(source_type::flags).unwrap_or_default();
        }
        Ok(helper)
    }

    /// Why a resource needs more than to be found by `#include`, if it does.
    fn unsupported_resource(&self, file: Node<'a, 'a>) -> Option<&'static str> {
        let has = |path: &str, name: &str| {
            all(file, path)
                .iter()
                .any(|node| node.attribute("name") == Some(name))
        };
        let is_header = file
            .attribute("type")
            .is_some_and(|kind| kind.starts_with("h."));
        if has("assets/asset", "solution") {
            Some("a Polygon problem whose solutions are built with a grader")
        } else if has("stages/stage", "run") {
            Some("a Polygon resource that programs read as they run")
        } else if first(file, "assets/asset").is_some() && !is_header {
            Some("a Polygon resource that is compiled with the jury's programs")
        } else {
            None
        }
    }

    fn programs(&mut self, problem: &mut Problem) -> Result<(), LoadError> {
        let top = self.top;
        let mut resources = all(top, "files/resources/file").into_iter();
        if let Some(what) = resources.find_map(|file| self.unsupported_resource(file)) {
            return Err(self.dir.unsupported(what));
        }
        let judging = first(top, "judging")
            .ok_or_else(|| self.error(top, "this lacks <judging>".to_owned()))?;
        if judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
        {
            return Err(self
                .dir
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
        own.task = match first(top, "assets/interactor") {
            Some(node) => TaskType::Interactive(Box::new(self.helper(node)?)),
            None => TaskType::Batch(NamedFiles {
                input: named("input-file", "stdin")?,
                output: named("output-file", "stdout")?,
            }),
        };
        match first(top, "assets/checker") {
            Some(node) if node.attribute("type").is_some_and(|kind| kind != "testlib") => {
                return Err(self
                    .dir
                    .unsupported("a Polygon checker whose type is not testlib"));
            }
            Some(node) => own.checker = Checker::External(vec![self.helper(node)?]),
            None if own.interactor().is_none() => {
                return Err(self
                    .error(top, "the package has no checker".to_owned())
                    .into());
            }
            None => {}
        }
        own.helper_time = Time::from_millis(30_000);
        for node in [
            all(top, "assets/validators/validator"),
            all(top, "assets/validator"),
        ]
        .concat()
        {
            problem.jury.validators.push(Validator {
                helper: self.helper(node)?,
                valid: &[0],
            });
        }
        Ok(())
    }

    fn report_unknown(&mut self) {
        let mut unknown = schema::unknown(self.top);
        // Each test may have the same attribute.
        unknown.dedup_by(|next, first| next.1 == first.1);
        let is_for_verify = |node: &Node| {
            node.ancestors().any(|outer| {
                ["solutions", "validators", "validator"].contains(&outer.tag_name().name())
            })
        };
        unknown.sort_by_key(|(node, _)| is_for_verify(node));
        for (node, message) in unknown.into_iter().take(MAX_UNKNOWN) {
            let unchecked = self.error(node, message);
            if is_for_verify(&node) {
                self.dir.unchecked.push(unchecked);
            } else {
                self.dir.unchecked_rules.push(unchecked);
            }
        }
    }
}
