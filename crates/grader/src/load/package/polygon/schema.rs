//! Lists each element and attribute of `problem.xml` that is read, or is known not to affect verdicts.

use roxmltree::Node;

use self::Rule::{Ignored, Many, One};

enum Rule {
    /// At most one such element, with these attributes.
    One(&'static [&'static str]),
    /// Any number of such elements, with these attributes.
    Many(&'static [&'static str]),
    /// Nothing inside the element affects a verdict.
    Ignored,
}

/// The name of each element's parent, its own name, and its rule.
const ELEMENTS: &[(&str, &str, Rule)] = &[
    ("problem", "names", Ignored),
    ("problem", "statements", Ignored),
    ("problem", "tutorials", Ignored),
    ("problem", "documents", Ignored),
    ("problem", "materials", Ignored),
    ("problem", "stresses", Ignored),
    ("problem", "tags", Ignored),
    ("problem", "properties", One(&[])),
    ("properties", "property", Many(&["name", "value"])),
    (
        "problem",
        "judging",
        One(&[
            "input-file",
            "output-file",
            "run-count",
            "treat-points-from-checker-as-percent",
            "cpu-name",
            "cpu-speed",
        ]),
    ),
    ("judging", "testset", Many(&["name"])),
    ("testset", "time-limit", One(&[])),
    ("testset", "memory-limit", One(&[])),
    ("testset", "test-count", One(&[])),
    ("testset", "input-path-pattern", One(&[])),
    ("testset", "answer-path-pattern", One(&[])),
    ("testset", "tests", One(&[])),
    (
        "tests",
        "test",
        Many(&[
            "method",
            "cmd",
            "from-file",
            "group",
            "points",
            "sample",
            "description",
        ]),
    ),
    ("testset", "groups", One(&[])),
    (
        "groups",
        "group",
        Many(&["name", "points", "points-policy", "feedback-policy"]),
    ),
    ("group", "dependencies", One(&[])),
    ("dependencies", "dependency", Many(&["group"])),
    ("problem", "files", One(&[])),
    ("files", "attachments", Ignored),
    ("files", "resources", One(&[])),
    (
        "resources",
        "file",
        Many(&["path", "type", "for-types", "main"]),
    ),
    ("file", "stages", One(&[])),
    ("stages", "stage", Many(&["name"])),
    ("file", "assets", One(&[])),
    ("assets", "asset", Many(&["name"])),
    ("files", "executables", One(&[])),
    ("executables", "executable", Many(&[])),
    ("executable", "source", One(SOURCE)),
    ("executable", "binary", Ignored),
    ("problem", "assets", One(&[])),
    ("assets", "checker", One(&["name", "type"])),
    ("checker", "source", One(SOURCE)),
    ("checker", "binary", Ignored),
    ("checker", "copy", Ignored),
    ("checker", "testset", Ignored),
    ("assets", "interactor", One(&[])),
    ("interactor", "source", One(SOURCE)),
    ("interactor", "binary", Ignored),
    ("interactor", "copy", Ignored),
    // This matters only with a `run-count` above 1, which is refused.
    ("interactor", "runs", Ignored),
    ("assets", "validator", Many(&[])),
    ("assets", "validators", One(&[])),
    ("validators", "validator", Many(&[])),
    ("validator", "source", One(SOURCE)),
    ("validator", "binary", Ignored),
    ("validator", "testset", Ignored),
    ("assets", "solutions", One(&[])),
    ("solutions", "solution", Many(&["tag", "note"])),
    ("solution", "source", One(SOURCE)),
    ("solution", "binary", Ignored),
    ("solution", "extra-tags", One(&[])),
    (
        "extra-tags",
        "extra-tag",
        Many(&["tag", "group", "testset"]),
    ),
];
const SOURCE: &[&str] = &["path", "type"];
/// Makes Polygon tidy the whitespace of tests, which happens before they are exported.
const HARMLESS_PROPERTY: &str = "tests-wellformed";

/// Each element below `parent` that is unknown or has an unknown attribute, with a message about it.
pub fn find_unknown<'a>(parent: Node<'a, 'a>) -> Vec<(Node<'a, 'a>, String)> {
    let (mut found, mut seen) = (Vec::new(), Vec::new());
    for node in parent.children().filter(Node::is_element) {
        let name = node.tag_name().name();
        let mut report = |message| found.push((node, message));
        let row = ELEMENTS
            .iter()
            .find(|(outer, inner, _)| parent.has_tag_name(*outer) && *inner == name);
        let known = match row.map(|(_, _, rule)| rule) {
            Some(Ignored) => continue,
            None => {
                report(format!("the element <{name}> is not supported here"));
                continue;
            }
            Some(One(_)) if seen.contains(&name) => {
                report(format!("a second <{name}> is not supported"));
                continue;
            }
            Some(One(attributes)) => {
                seen.push(name);
                attributes
            }
            Some(Many(attributes)) => attributes,
        };
        let keys = node.attributes().map(|attribute| attribute.name());
        for key in keys.filter(|key| !known.contains(key)) {
            report(format!(
                "the attribute `{key}` of <{name}> is not supported"
            ));
        }
        let property = node.attribute("name").unwrap_or_default();
        if name == "property" && property != HARMLESS_PROPERTY {
            report(format!("the property `{property}` is not supported"));
        }
        found.extend(find_unknown(node));
    }
    found
}
