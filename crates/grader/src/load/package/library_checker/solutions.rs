//! Reads the solutions in `sol/` with what each should get, and finds those that need the driver.

use std::path::Path;

use super::info::{Info, SolutionEntry};
use super::programs::Programs;
use crate::load::package::package_dir::PackageDir;
use crate::load::{SmallTextFile, expectations};
use crate::model::expectation::{CRASHED, WRONG};
use crate::model::{Diagnostic, Driver, Expectation, Helper, Jury, Solution, Source, Verdict};

/// The solution that writes the answers. It need not be listed.
const CORRECT: &str = "correct.cpp";
/// The format's own tool limits no memory, so a slow solution may reach our limit before its time is up.
const TOO_SLOW: &[Verdict] = &[Verdict::Time, Verdict::Memory];

pub fn read(
    package: &mut PackageDir,
    info: &Info,
    file: &SmallTextFile,
    programs: &Programs,
    jury: &mut Jury,
) -> Result<(), Diagnostic> {
    let solution = |Helper { name, source }, title: &str, expectation| Solution {
        name,
        source,
        expectation: Some(Expectation {
            title: title.to_owned(),
            ..expectation
        }),
    };
    let mut used = vec![package.root.join("sol").join(CORRECT)];
    let correct = programs.helper(package, &used[0])?;
    jury.answer_writer = Some(correct.source.clone());
    if info
        .solutions
        .iter()
        .all(|entry| entry.name.get_ref() != CORRECT)
    {
        jury.solutions
            .push(solution(correct, CORRECT, Expectation::accepted()));
    }
    for entry in &info.solutions {
        let title = entry.name.get_ref();
        let path = package.resolve(&format!("sol/{title}"), &file.path)?;
        // A fault in one of these solutions does not stop the grading of the user's.
        match (
            program(package, entry, &path, programs),
            expectation(entry, file),
        ) {
            (Err(error), _) => package.verify_only.errors.push(error),
            (_, Err(unsupported)) => package.verify_only.unchecked.push(unsupported),
            (Ok(helper), Ok(expectation)) => {
                jury.solutions.push(solution(helper, title, expectation))
            }
        }
        used.push(path);
    }
    super::warn_of_unlisted(package, "sol", &["cpp", "py"], &used);
    Ok(())
}

fn program(
    package: &PackageDir,
    entry: &SolutionEntry,
    path: &Path,
    programs: &Programs,
) -> Result<Helper, Diagnostic> {
    let mut helper = programs.helper(package, path)?;
    if entry.function {
        let driver = programs.driver(package).ok_or_else(|| {
            let error = Diagnostic::new("this is a function, and nothing calls it").path(path);
            error.help("add grader/grader.cpp, or remove `function` from info.toml")
        })?;
        programs.add_driver(&mut helper.source, driver);
    }
    Ok(helper)
}

/// Some case must get the verdict of `expect`. The others may get that, `AC`, or an allowed verdict.
fn expectation(entry: &SolutionEntry, file: &SmallTextFile) -> Result<Expectation, Diagnostic> {
    let unsupported = |span, what: String| {
        let error = file.error(span, format!("{what} is not supported"));
        error.help(r#"set `expect` to "WA", "RE" or "TLE""#)
    };
    let required = match entry
        .expect
        .as_ref()
        .map(|own| (own.get_ref().as_str(), own.span()))
    {
        None if entry.wrong => {
            return Err(unsupported(entry.name.span(), "`wrong = true`".to_owned()));
        }
        None | Some(("", _)) => &[][..],
        Some(("AC", _)) => &[Verdict::Accepted],
        Some(("WA", _)) => WRONG,
        Some(("RE", _)) => CRASHED,
        Some(("TLE", _)) => TOO_SLOW,
        Some((other, span)) => return Err(unsupported(span, format!("the verdict `{other}`"))),
    };
    let allowed = [
        (entry.allow_wa, WRONG),
        (entry.allow_re, CRASHED),
        (entry.allow_tle, TOO_SLOW),
    ];
    let allowed = allowed.into_iter().filter(|(is_allowed, _)| *is_allowed);
    let tolerated = Vec::from_iter(allowed.flat_map(|(_, verdicts)| verdicts).copied());
    Ok(Expectation::from_verdicts(required, &tolerated))
}

/// Builds each of the user's solutions that is only a function with the problem's driver.
pub fn add_driver_if_needed(
    package: &mut PackageDir,
    programs: &Programs,
    solutions: &mut [Solution],
) {
    let Some(driver) = programs.driver(package) else {
        return;
    };
    for Solution { name, source, .. } in solutions {
        if let Source::Code(code) = source
            && code.language == "cpp"
            && is_function(&expectations::source_text(&code.path), &driver)
        {
            programs.add_driver(source, driver.clone());
            let note = format!("{name} has no `main`, so it is built with grader/grader.cpp");
            package.diagnostics.notes.push(note);
        }
    }
}

/// Whether `code` has no `main`, and includes no header of its own that could have one.
fn is_function(code: &str, driver: &Driver) -> bool {
    let mut words = code.split(|c: char| !c.is_alphanumeric() && c != '_');
    let includes = code.lines().filter(|line| line.contains("include"));
    let mut headers = includes.filter_map(|line| line.split('"').nth(1));
    words.all(|word| word != "main")
        && headers.all(|name| driver.files.contains_key(Path::new(name)))
}
