//! `X.ops`: the options with which the judge runs the case `X`.

use std::path::PathBuf;

use super::has_extension;
use crate::load::SmallTextFile;
use crate::load::package::PackageLimits;
use crate::load::package::package_dir::{PackageDir, file_name};
use crate::model::{Diagnostic, Problem, Size, TimeLimit};

const DEFAULT_MEMORY: Size = Size::mib(512);
const DEFAULT_OUTPUT: Size = Size::mib(64);
/// `--maxtime` binds only the reference solution, since the judge sets it again for each submission.
const HARMLESS: &[&str] = &[
    "--maxtime",
    "--maxcore",
    "--verbose",
    "--stderr",
    "--logfile",
    "--resfile",
];

/// A problem has one memory limit here, the largest of its cases'. A case with less is reported.
pub fn limits(
    dir: &mut PackageDir,
    files: &[PathBuf],
    problem: &Problem,
) -> Result<PackageLimits, Diagnostic> {
    // The judge allows twice the size of the answer.
    let answers = problem
        .cases()
        .filter_map(|case| case.answer.as_ref()?.metadata().ok());
    let mut output = answers
        .map(|answer| Size(2 * answer.len()))
        .fold(DEFAULT_OUTPUT, Size::max);
    let mut memories = Vec::new();
    for path in files.iter().filter(|path| has_extension(path, "ops")) {
        let name = file_name(&path.with_extension(""));
        let is_case = |name: &str| problem.cases().any(|case| case.name == name);
        if !is_case(&name) {
            if name.rsplit_once('.').is_some_and(|(case, _)| is_case(case)) {
                dir.unchecked_rules
                    .push(Diagnostic::new("options for one compiler are not supported").path(path));
            } else {
                dir.warnings
                    .push(Diagnostic::new("not used: no case has this name").path(path));
            }
            continue;
        }
        let mut memory = None;
        for option in SmallTextFile::read(path)?.source.split_whitespace() {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            // After a colon comes the part of the memory that is for the stack.
            let size = || {
                let amount = value.split(':').next().unwrap_or_default();
                amount
                    .parse::<Size>()
                    .map_err(|why| Diagnostic::new(format!("`{key}` {why}")).path(path))
            };
            match key {
                "--maxmem" => memory = Some(size()?),
                "--maxoutput" => output = output.max(size()?),
                _ if HARMLESS.contains(&key) => {}
                _ => dir.unchecked_rules.push(
                    Diagnostic::new(format!("the option `{key}` is not supported")).path(path),
                ),
            }
        }
        memories.extend(memory.map(|memory| (memory, path)));
    }
    let default = (memories.len() < problem.cases().count()).then_some(DEFAULT_MEMORY);
    let memory = memories
        .iter()
        .map(|(own, _)| *own)
        .chain(default)
        .max()
        .unwrap_or(DEFAULT_MEMORY);
    for (own, path) in memories.into_iter().filter(|(own, _)| *own < memory) {
        let unchecked = Diagnostic::new(format!(
            "this case's memory limit of {own} is not applied; all cases get {memory}"
        ));
        dir.unchecked_rules.push(unchecked.path(path));
    }
    Ok(PackageLimits {
        time: TimeLimit::FromSolutions,
        memory,
        output,
    })
}
