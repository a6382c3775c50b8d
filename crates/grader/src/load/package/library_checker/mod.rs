//! Reads problems from Library Checker, which are described by `info.toml`.

mod cases;
mod hashes;
mod info;
mod programs;
mod solutions;

use std::path::PathBuf;

use self::info::Info;
use self::programs::Programs;
use super::contents::{Contents, PackageLimits, Request, Suites};
use super::package_dir::{LoadError, PackageDir, entries, has_extension};
use crate::load::SmallTextFile;
use crate::model::{
    CaseScore, Checker, CheckerScore, Diagnostic, Group, Judging, Jury, Member, ScoreTree, Size,
    Time, TimeLimit, Timing, Validator,
};

/// `info.toml` has only a time limit.
const MEMORY: Size = Size::mib(1024);
const OUTPUT: Size = Size::mib(256);

pub fn read(package: &mut PackageDir, mut request: Request) -> Result<Contents, LoadError> {
    package.check_tree("")?;
    let file = SmallTextFile::read(&package.root.join("info.toml"))?;
    let info = Info::parse(&file)?;
    info.report_unknown(package, &file);
    let programs = Programs::new(package, info.params_header(&file)?)?;

    let named = |name: &Option<String>, usual| {
        package.resolve(name.as_deref().unwrap_or(usual), &file.path)
    };
    let checker = programs.helper(package, &named(&info.checker, "checker.cpp")?)?;
    let mut jury = Jury::default();
    // Only `verify` needs the verifier, and says so if there is none.
    let verifier = named(&info.verifier, "verifier.cpp")?;
    if verifier.exists() || info.verifier.is_some() {
        let helper = programs.helper(package, &verifier)?;
        jury.validators.push(Validator::new(helper, &[0]));
    }
    let suites = cases::read(package, &info, &file, &programs)?;
    solutions::read(package, &info, &file, &programs, &mut jury)?;
    solutions::add_driver_if_needed(package, &programs, &mut request.solutions);
    Ok(Contents {
        limits: PackageLimits {
            time: TimeLimit::Fixed(info.time_limit(&file)?),
            memory: MEMORY,
            output: OUTPUT,
        },
        title: info.title,
        timing: Timing::default(),
        judging: Judging {
            checker: Checker::External(vec![checker]),
            checker_score: CheckerScore::Forbidden,
            helper_time: Time::from_millis(60_000),
            ..Judging::default()
        },
        jury,
        score_tree: score_tree(&suites),
        suites,
        // On Windows, Git checks the examples out with CRLF, and the programs print it.
        raw: false,
        solutions: request.solutions,
    })
}

/// A problem is only passed or failed.
fn score_tree(suites: &Suites) -> ScoreTree {
    let cases = suites.case_names();
    let cases = cases.map(|(suite, name)| Member::Case(CaseScore::new(suite, name, 0.0)));
    ScoreTree {
        root: Group::new("", cases.collect()),
        scored: false,
        minimize: false,
    }
}

/// Warns of each file in `folder` that has one of `extensions`, and is not among `used`.
fn warn_of_unlisted(package: &mut PackageDir, folder: &str, extensions: &[&str], used: &[PathBuf]) {
    for path in entries(&package.root.join(folder)) {
        if has_extension(&path, extensions) && !used.contains(&path) {
            let warning = Diagnostic::new("not used: info.toml does not list this file");
            let warning = warning.path(path).help("list it, or remove it");
            package.verify_only.warnings.push(warning);
        }
    }
}
