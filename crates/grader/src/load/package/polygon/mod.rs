//! Reads packages from Polygon, which are described by `problem.xml`.

mod groups;
mod reader;
mod schema;
mod solutions;
mod source_type;
mod testsets;

use roxmltree::{Document, Node};

use self::reader::{Reader, all, first};
use super::contents::{Contents, Request};
use super::package_dir::{LoadError, PackageDir};
use crate::load::SmallTextFile;
use crate::model::{
    Checker, CheckerScore, Diagnostic, Judging, Jury, NamedFiles, TaskType, Time, Timing, Validator,
};

/// At most this many unknown elements and attributes are reported.
const MAX_UNKNOWN: usize = 20;

pub fn read(package: &mut PackageDir, request: Request) -> Result<Contents, LoadError> {
    for name in ["problem.xml", "files", "solutions", "tests"] {
        package.check_tree(name)?;
    }
    let file = SmallTextFile::read(&package.root.join("problem.xml"))?;
    let document = Document::parse(&file.source).map_err(|cause| {
        let message = match cause {
            roxmltree::Error::DtdDetected => {
                "a DTD is refused, since its entities can grow without bound; remove it".to_owned()
            }
            cause => format!("invalid XML: {cause}"),
        };
        Diagnostic::new(message).path(&file.path)
    })?;
    let (file, top) = (&file, document.root_element());
    let mut resources = all(top, "files/resources/file").into_iter();
    if let Some(what) = resources.find_map(describe_unsupported_resource) {
        return Err(package.unsupported(what));
    }
    let mut reader = Reader { package, file, top };
    let judging = read_judging(&reader)?;
    let mut jury = Jury::default();
    for path in ["assets/validators/validator", "assets/validator"] {
        for node in all(top, path) {
            let (helper, valid) = (reader.program(node)?, &[0]);
            jury.validators.push(Validator::new(helper, valid));
        }
    }
    let (limits, suites, score_tree) = testsets::read(&mut reader)?;
    solutions::read(&mut reader, &suites, &mut jury)?;
    report_unknown(&mut reader);
    Ok(Contents {
        title: read_title(top),
        limits,
        timing: Timing::default(),
        judging,
        jury,
        suites,
        // The usual export has Windows line ends, which a judge on Linux converts.
        raw: false,
        score_tree,
        solutions: request.solutions,
    })
}

/// The English name, or else the first.
fn read_title(top: Node) -> Option<String> {
    let names = all(top, "names/name");
    let is_english = |name: &&Node| name.attribute("language") == Some("english");
    let name = names.iter().find(is_english).or(names.first())?;
    name.attribute("value").map(str::to_owned)
}

/// The only supported resources are those that a program finds with `#include`.
fn describe_unsupported_resource(file: Node) -> Option<&'static str> {
    let has = |path: &str, name: &str| {
        let mut nodes = all(file, path).into_iter();
        nodes.any(|node| node.attribute("name") == Some(name))
    };
    let is_header = file.attribute("type").unwrap_or_default().starts_with("h.");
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

fn read_judging(reader: &Reader) -> Result<Judging, LoadError> {
    let (top, package) = (reader.top, &*reader.package);
    let judging = reader.child(top, "judging")?;
    if judging.attribute("run-count").unwrap_or("1") != "1" {
        return Err(package.unsupported("a Polygon problem that runs solutions twice"));
    }
    let named_file = |key: &str, stream: &str| match judging.attribute(key) {
        Some(name) if name.is_empty() || name == stream => Ok(None),
        _ => reader.file_name(judging, key),
    };
    let task = match first(top, "assets/interactor") {
        Some(node) => TaskType::Interactive(Box::new(reader.program(node)?)),
        None => TaskType::Batch(NamedFiles {
            input: named_file("input-file", "stdin")?,
            output: named_file("output-file", "stdout")?,
        }),
    };
    let checker = match first(top, "assets/checker") {
        Some(node) if node.attribute("type").is_some_and(|kind| kind != "testlib") => {
            return Err(package.unsupported("a Polygon checker whose type is not testlib"));
        }
        Some(node) => Checker::External(vec![reader.program(node)?]),
        None if matches!(task, TaskType::Interactive(_)) => Checker::Compare,
        None => return Err(reader.error(top, "the package has no checker").into()),
    };
    let checker_score = match judging.attribute("treat-points-from-checker-as-percent") {
        Some("true") => CheckerScore::OutOf(100.0),
        _ => CheckerScore::OutOfCase,
    };
    Ok(Judging {
        task,
        checker,
        checker_score,
        helper_time: Time::from_millis(30_000),
        ..Judging::default()
    })
}

fn report_unknown(reader: &mut Reader) {
    let mut unknown = schema::find_unknown(reader.top);
    // Every test may have the same unknown attribute.
    unknown.dedup_by(|next, previous| next.1 == previous.1);
    let is_for_verify = |node: &Node| {
        let mut names = node.ancestors().map(|outer| outer.tag_name().name());
        names.any(|name| ["solutions", "validators", "validator"].contains(&name))
    };
    unknown.sort_by_key(|(node, _)| is_for_verify(node));
    for (node, message) in unknown.into_iter().take(MAX_UNKNOWN) {
        let note = reader.error(node, message);
        if is_for_verify(&node) {
            reader.package.verify_only.unchecked.push(note);
        } else {
            reader.package.diagnostics.unchecked.push(note);
        }
    }
}
