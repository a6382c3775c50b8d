//! Reads single values from `problem.xml`. Each error points at its element.

use std::ops::RangeInclusive;

use roxmltree::Node;

use super::source_type;
use crate::load::FileName;
use crate::load::SmallTextFile;
use crate::load::package::package_dir::PackageDir;
use crate::model::{Diagnostic, Helper, Source};

pub struct Reader<'a, 'p> {
    pub package: &'a mut PackageDir<'p>,
    pub file: &'a SmallTextFile,
    /// The `<problem>` element.
    pub top: Node<'a, 'a>,
}

/// The elements at `path`, such as `tests/test`, below `node`.
pub fn all<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    path.split('/').fold(vec![node], |nodes, name| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(name)).collect()
    })
}

pub fn first<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Option<Node<'a, 'i>> {
    all(node, path).first().copied()
}

impl Reader<'_, '_> {
    pub fn error(&self, node: Node, message: impl Into<String>) -> Diagnostic {
        self.file.error(node.range(), message)
    }

    fn missing(&self, node: Node, name: &str) -> Diagnostic {
        self.error(node, format!("this element has no <{name}>"))
    }

    /// The child element `name`, which must exist.
    pub fn child<'n, 'i>(
        &self,
        node: Node<'n, 'i>,
        name: &str,
    ) -> Result<Node<'n, 'i>, Diagnostic> {
        first(node, name).ok_or_else(|| self.missing(node, name))
    }

    /// The text of the child element `name`, which must exist.
    pub fn text<'n>(&self, node: Node<'n, '_>, name: &str) -> Result<&'n str, Diagnostic> {
        let text = self.child(node, name)?.text();
        text.map(str::trim).ok_or_else(|| self.missing(node, name))
    }

    /// The number in the child element `name`, rounded down.
    pub fn integer(&self, node: Node, name: &str, min: f64, max: f64) -> Result<u64, Diagnostic> {
        let text = self.text(node, name)?;
        Ok(self.number(self.child(node, name)?, name, text, min..=max)? as u64)
    }

    /// The attribute `points` of a test or a group.
    pub fn points(&self, node: Node) -> Result<Option<f64>, Diagnostic> {
        let parse = |text| self.number(node, "points", text, 0.0..=1e9);
        node.attribute("points").map(parse).transpose()
    }

    fn number(
        &self,
        node: Node,
        name: &str,
        text: &str,
        range: RangeInclusive<f64>,
    ) -> Result<f64, Diagnostic> {
        let (min, max) = (range.start(), range.end());
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(number),
            _ => Err(self.error(
                node,
                format!("`{name}` must be a number from {min} to {max}"),
            )),
        }
    }

    /// The attribute `key`, which must be the name of a file with no folder.
    pub fn file_name(&self, node: Node, key: &str) -> Result<Option<String>, Diagnostic> {
        match node.attribute(key).map(str::parse) {
            None => Ok(None),
            Some(Ok(FileName(name))) => Ok(Some(name)),
            Some(Err(why)) => Err(self.error(node, format!("`{key}` {why}"))),
        }
    }

    /// The program in an element's `<source>`.
    pub fn program(&self, node: Node) -> Result<Helper, Diagnostic> {
        let source = self.child(node, "source")?;
        let named = source.attribute("path").unwrap_or_default();
        let path = self.package.resolve(named, &self.file.path)?;
        let kind = source.attribute("type");
        let language = kind.map(source_type::language);
        let mut program = self.package.helper(&path, language)?;
        if let Source::Code(code) = &mut program.source {
            code.include_dirs.insert(0, self.package.root.join("files"));
            code.packaging.flags = kind.map(source_type::flags).unwrap_or_default();
        }
        Ok(program)
    }
}
