//! Finds the reference solutions of a Jutge problem, and applies its rules to the user's solutions.

use std::path::PathBuf;

use super::compilers::{self, Language};
use crate::load::package::package_dir::{LoadError, PackageDir, file_stem, has_extension};
use crate::load::package::yaml::Field;
use crate::model::{Diagnostic, Expectation, Jury, Solution, Source};

/// The extensions of files named `solution` that are built from a solution, or are written about one.
const NOT_SOURCES: &[&str] = &[
    "exe", "o", "hi", "class", "pyc", "out", "txt", "md", "tex", "pdf", "html", "png",
];

/// `given` are the user's solutions.
pub fn read(
    package: &mut PackageDir,
    handler: Field,
    files: &[PathBuf],
    given: &mut [Solution],
) -> Result<Jury, LoadError> {
    let allowed = compilers::read(package, handler.get("compilers")?)?;
    let for_main = compilers::read(package, handler.get("solution")?)?;
    let main_extension = for_main
        .first()
        .or(allowed.first())
        .and_then(|name| Language::of_compiler(name))
        .map_or("cc", |language| language.extension);
    let references = find_references(package, files, main_extension);
    for solution in given.iter_mut() {
        compilers::apply(&mut solution.source, &allowed);
    }

    let libraries = handler.get("pylibs")?;
    let tested: &[Solution] = if given.is_empty() { &references } else { given };
    let mut languages = tested
        .iter()
        .filter_map(|solution| Language::of_source(&solution.source));
    if !libraries.items().is_empty() && languages.any(|language| language.extension == "py") {
        let why = "is not supported: a solution gets the libraries that are installed here";
        package.diagnostics.unchecked.push(libraries.error(why));
    }
    Ok(Jury {
        answer_writer: references.first().map(|main| main.source.clone()),
        solutions: references,
        needs_no_validator: true,
        ..Jury::default()
    })
}

/// The programs named `solution.*`, with the main one first.
fn find_references(package: &mut PackageDir, files: &[PathBuf], main: &str) -> Vec<Solution> {
    let mut paths = Vec::from_iter(files.iter().filter(|path| file_stem(path) == "solution"));
    paths.sort_by_key(|path| {
        let is_unknown = !package.detector.languages.marks_a_program(path);
        (is_unknown, !has_extension(path, &[main]))
    });
    let mut references = Vec::new();
    for path in paths {
        let mut source = package.program(path, None);
        if matches!(source, Source::Code(_)) {
            compilers::apply(&mut source, &[]);
            let mut expectation = Expectation::accepted();
            expectation.title = package.name_of(path);
            references.push(Solution {
                name: package.name_of(path),
                source,
                expectation: Some(expectation),
            });
        } else if path.extension().is_some() && !has_extension(path, NOT_SOURCES) {
            let note = Diagnostic::new("this solution is in a language that is not known");
            package.verify_only.unchecked.push(note.path(path));
        }
    }
    references
}
