//! Reads the tasks of CMS, in the format that it calls Italian, with what task-maker adds to that.

mod cases;
mod contest;
mod gen_file;
mod programs;
mod solutions;
mod subtasks;
mod task_yaml;

pub use self::contest::check_contest;
use self::gen_file::GenFile;
use self::programs::SolutionRules;
use self::subtasks::Scheme;
use self::task_yaml::Settings;
pub use self::task_yaml::settings_beside;
use super::contents::{Contents, Request};
use super::package_dir::{LoadError, PackageDir};
use crate::model::{Jury, Timing};

pub fn read(package: &mut PackageDir, request: Request) -> Result<Contents, LoadError> {
    for name in [
        "task.yaml",
        "task.yaml.orig",
        "gen",
        "sol",
        "check",
        "cor",
        "input",
        "output",
    ] {
        package.check_tree(name)?;
    }
    let (document, is_for_task_maker) = task_yaml::open(package)?;
    let settings = Settings::read(package, document.top(), is_for_task_maker)?;
    let mut judging = programs::judging(package, &settings)?;
    let gen_file = GenFile::read(package)?;
    let scheme = Scheme::read(package, &settings, gen_file.as_ref(), &mut judging)?;
    let rules = SolutionRules::new(package, &settings, &judging);
    let answer_writer = solutions::official(package, &rules);
    let tests = cases::Tests {
        gen_file: gen_file.as_ref(),
        has_answers: judging.interactor().is_none(),
        can_write_answers: answer_writer.is_some(),
    };
    let suites = tests.suites(package, &scheme)?;
    let jury = Jury {
        validators: Vec::from_iter(programs::validator(package)),
        solutions: solutions::read(package, &rules, &scheme, &suites, &judging),
        answer_writer,
        driver: rules.driver().cloned(),
        ..Jury::default()
    };
    let mut solutions = request.solutions;
    for solution in &mut solutions {
        rules.apply(package, &mut solution.source, &solution.name);
    }
    Ok(Contents {
        title: settings.title,
        limits: settings.limits,
        timing: Timing::default(),
        // Outputs that a person saved may have a byte-order mark.
        raw: !judging.is_output_only(),
        judging,
        jury,
        suites,
        score_tree: scheme.score_tree(),
        solutions,
    })
}
