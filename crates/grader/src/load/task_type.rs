//! Chooses the task type of a project's problem, and refuses the settings that cannot go with it.

use super::config::ProblemTable;
use crate::model::{
    CheckerProtocol, Communication, Diagnostic, Helper, Judging, NamedFiles, TaskType,
};

/// `judging` starts as that of a batch task.
pub fn choose(
    judging: &mut Judging,
    table: &ProblemTable,
    interactor: Option<Helper>,
    manager: Option<Helper>,
    has_driver: bool,
) -> Result<(), Diagnostic> {
    let mut others = vec![
        (interactor.is_some(), "an interactor"),
        (
            judging.named_files() != NamedFiles::default(),
            "an `input_file` or an `output_file`",
        ),
        (judging.passes > 1, "`passes`"),
    ];
    if let Some(manager) = manager {
        // A style in `[defaults]` is meant for the checkers of other problems.
        let has_style = table
            .judging
            .protocol
            .is_some_and(|style| style != CheckerProtocol::Cms);
        others.extend([
            (!judging.checkers().is_empty(), "a checker"),
            (has_style, "a `checker_style` other than that of CMS"),
            (table.output_only, "`output_only`"),
        ]);
        refuse("a problem with a manager", &others)
            .map_err(|error| error.maybe_path(manager.source.path()))?;
        judging.protocol = CheckerProtocol::Cms;
        judging.task = TaskType::Communication(Box::new(Communication {
            manager,
            copies: table.copies.map_or(1, |copies| copies.0),
            uses_fifos: table.fifos.unwrap_or_default(),
        }));
    } else if table.copies.is_some() || table.fifos.is_some() {
        let help =
            "put one in the problem's folder, such as manager.cpp, or name it with `manager`";
        return Err(Diagnostic::new("`copies` and `fifos` need a manager").help(help));
    } else if table.output_only {
        others.push((has_driver, "a driver"));
        refuse("an output-only problem", &others)?;
        judging.task = TaskType::OutputOnly;
    } else if let Some(interactor) = interactor {
        check_interactive(judging).map_err(|error| error.maybe_path(interactor.source.path()))?;
        judging.task = TaskType::Interactive(Box::new(interactor));
    }
    Ok(())
}

/// Fails at the first of `settings` that the problem has.
fn refuse(problem: &str, settings: &[(bool, &str)]) -> Result<(), Diagnostic> {
    match settings.iter().find(|(is_set, _)| *is_set) {
        Some((_, setting)) => Err(Diagnostic::new(format!("{problem} cannot have {setting}"))
            .help("remove one of the two")),
        None => Ok(()),
    }
}

/// Fails if `judging` has a setting that cannot go with an interactor.
fn check_interactive(judging: &Judging) -> Result<(), Diagnostic> {
    let conflict = |setting: &str, fix: &str| {
        Err(Diagnostic::new(format!("an interactive problem cannot have {setting}")).help(fix))
    };
    if judging.named_files() != NamedFiles::default() {
        let fix = "the dialogue goes through stdin and stdout; remove that setting";
        conflict("an `input_file` or an `output_file`", fix)
    } else if judging.protocol == CheckerProtocol::Cms {
        let fix = r#"that style is for checkers only; use "testlib" or "kattis""#;
        conflict(r#"checker_style = "cms""#, fix)
    } else if judging.protocol == CheckerProtocol::Kattis && !judging.checkers().is_empty() {
        let fix = "the interactor decides alone; remove the checker";
        conflict("a checker, by Kattis's convention", fix)
    } else {
        Ok(())
    }
}
