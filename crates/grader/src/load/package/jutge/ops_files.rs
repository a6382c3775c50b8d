//! Reads the memory and output limits from the files `X.ops`, which hold the options for the case `X`.

use std::path::{Path, PathBuf};

use crate::load::SmallTextFile;
use crate::load::package::contents::{PackageLimits, Suites};
use crate::load::package::package_dir::{PackageDir, file_stem, has_extension};
use crate::model::{Diagnostic, Size, TimeLimit};

const DEFAULT_MEMORY: Size = Size::mib(512);
const DEFAULT_OUTPUT: Size = Size::mib(64);
/// `--maxtime` limits only the reference solution, since the judge sets it again for each submission.
const HARMLESS_OPTIONS: &[&str] = &[
    "--maxtime",
    "--maxcore",
    "--verbose",
    "--stderr",
    "--logfile",
    "--resfile",
];

/// Every case gets the largest memory limit that any case has. A case that asks for less is reported.
pub fn read_limits(
    package: &mut PackageDir,
    files: &[PathBuf],
    suites: &Suites,
) -> Result<PackageLimits, Diagnostic> {
    // The judge allows twice the size of the answer.
    let mut output = suites
        .cases()
        .filter_map(|case| case.answer.as_ref()?.metadata().ok())
        .map(|answer| Size(2 * answer.len()))
        .fold(DEFAULT_OUTPUT, Size::max);
    let is_case = |name: &str| suites.cases().any(|case| case.name == name);
    let mut case_limits = Vec::new();
    for path in files.iter().filter(|path| has_extension(path, &["ops"])) {
        let name = file_stem(path);
        if is_case(&name) {
            let memory = read_file(package, path, &mut output)?;
            case_limits.extend(memory.map(|memory| (memory, path)));
        } else if name.rsplit_once('.').is_some_and(|(case, _)| is_case(case)) {
            let note = Diagnostic::new("options for one compiler are not supported");
            package.diagnostics.unchecked.push(note.path(path));
        } else {
            let warning = Diagnostic::new("not used: no case has this name");
            package.diagnostics.warnings.push(warning.path(path));
        }
    }
    let largest = case_limits.iter().map(|(limit, _)| *limit).max();
    let mut memory = largest.unwrap_or(DEFAULT_MEMORY);
    if case_limits.len() < suites.cases().count() {
        memory = memory.max(DEFAULT_MEMORY);
    }
    for (limit, path) in case_limits.into_iter().filter(|(limit, _)| *limit < memory) {
        let why =
            format!("this case's memory limit of {limit} is not applied; all cases get {memory}");
        let note = Diagnostic::new(why).path(path);
        package.diagnostics.unchecked.push(note);
    }
    Ok(PackageLimits {
        time: TimeLimit::FromSolutions,
        memory,
        output,
    })
}

/// Returns the memory limit in one `.ops` file, and raises `output` to its output limit.
fn read_file(
    package: &mut PackageDir,
    path: &Path,
    output: &mut Size,
) -> Result<Option<Size>, Diagnostic> {
    let mut memory = None;
    let error = |why: String| Diagnostic::new(why).path(path);
    for option in SmallTextFile::read(path)?.source.split_whitespace() {
        let (key, value) = option.split_once('=').unwrap_or((option, ""));
        // The amount after a colon is the part of the memory that is for the stack.
        let size = value.split(':').next().unwrap_or_default().parse::<Size>();
        let size = size.map_err(|why| error(format!("`{key}` {why}")));
        match key {
            "--maxmem" => memory = Some(size?),
            "--maxoutput" => *output = size?.max(*output),
            _ if HARMLESS_OPTIONS.contains(&key) => {}
            _ => {
                let note = error(format!("the option `{key}` is not supported"));
                package.diagnostics.unchecked.push(note);
            }
        }
    }
    Ok(memory)
}
