//! Finds a problem's solutions, its checker and its interactor.

use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::load::SmallTextFile;
use crate::load::config::ProblemTable;
use crate::load::config::settings::{JudgingSettings, Overrides};
use crate::load::discover::detect_program::{ProgramDetector, sound};
use crate::load::discover::file_type;
use crate::model::{
    Checker, CheckerProtocol, Diagnostic, Helper, Judging, NamedFiles, Solution, Source, TaskType,
    text,
};

/// Where one problem's programs may be.
pub struct Home<'a> {
    /// The project's folder; else the user's.
    pub root: &'a Path,
    /// `problems/<id>`, if the problem is a project's.
    pub own: Option<&'a Path>,
    pub table: &'a ProblemTable,
    pub file: &'a SmallTextFile,
    pub detector: ProgramDetector<'a>,
}

impl Home<'_> {
    /// Those that `grader.toml` lists, else `crates/<id>`, else `problems/<id>/solution.*`.
    pub fn solutions(
        &self,
        folder_name: &Path,
        needs_one: bool,
    ) -> Vec<Result<Solution, Diagnostic>> {
        let id = text::name(folder_name.as_os_str());
        let mut found: Vec<Result<Source, Diagnostic>> = Vec::new();
        for entry in self.table.solutions.iter().flatten() {
            let source = self.listed(entry, "solution");
            found.push(match source.is_ok() && found.contains(&source) {
                true => Err(self
                    .file
                    .error(
                        entry.span(),
                        format!("the solution `{}` is listed twice", entry.get_ref()),
                    )
                    .help("remove one of the two")),
                false => source,
            });
        }
        let in_crates = self.root.join(crate::load::CRATES).join(folder_name);
        match (&self.table.solutions, self.own) {
            (None, _) if in_crates.exists() => {
                found.push(sound(self.detector.identify(&in_crates)))
            }
            (None, Some(own)) => {
                found.extend(self.detector.named(own, "solution").into_iter().map(sound))
            }
            _ => {}
        }
        if found.is_empty() && needs_one {
            found.push(Err(match self.table.solutions {
                Some(_) => self.file.error(self.table.span.clone(), format!("`solutions` of `{id}` is empty")).help("list a solution, or set `skip = true`"),
                None => Diagnostic::new(format!("problem `{id}` has no solution"))
                    .path(self.root.join(crate::load::TESTDATA).join(folder_name))
                    .help(format!("add the crate crates/{id} or a source problems/{id}/solution.cpp (or .py, …), or list `solutions` under [problems.{id}] in grader.toml")),
            }));
        }
        let solution = |source: Source| Solution {
            name: self.name(&source),
            source,
            expectation: None,
        };
        found
            .into_iter()
            .map(|source| source.map(solution))
            .collect()
    }

    pub fn judging(
        &self,
        settings: &JudgingSettings,
        flags: &Overrides,
    ) -> Result<Judging, Diagnostic> {
        let checker = self.helper("checker", &flags.checker, &self.table.checker)?;
        let interactor = self.helper("interactor", &flags.interactor, &self.table.interactor)?;
        let judging = Judging {
            checker: Checker::from_helpers(Vec::from_iter(checker)),
            ..settings.judging()
        };
        let is_kattis = judging.protocol == CheckerProtocol::Kattis
            && (interactor.is_some() || !judging.checkers().is_empty());
        if judging.passes > 1 && !is_kattis {
            return Err(Diagnostic::new("`passes` needs a checker or an interactor of the Kattis style").help(r#"set checker_style = "kattis", and have it write nextpass.in in its feedback folder"#));
        }
        let Some(interactor) = interactor else {
            return Ok(judging);
        };
        let (conflict, fix) = if judging.named_files() != NamedFiles::default() {
            (
                "an `input_file` or an `output_file`",
                "the dialogue goes through stdin and stdout; remove that setting",
            )
        } else if judging.protocol == CheckerProtocol::Cms {
            (
                r#"checker_style = "cms""#,
                r#"that style is for checkers only; use "testlib" or "kattis""#,
            )
        } else if judging.protocol == CheckerProtocol::Kattis && !judging.checkers().is_empty() {
            (
                "a checker, by Kattis's convention",
                "the interactor decides alone; remove the checker",
            )
        } else {
            return Ok(Judging {
                task: TaskType::Interactive(Box::new(interactor)),
                ..judging
            });
        };
        let error =
            Diagnostic::new(format!("an interactive problem cannot have {conflict}")).help(fix);
        Err(Diagnostic {
            path: interactor.source.path().map(Into::into),
            ..error
        })
    }

    /// The one that a flag names, else `grader.toml`, else the one in the problem's folder.
    pub fn helper(
        &self,
        what: &str,
        flag: &Option<PathBuf>,
        listed: &Option<Spanned<String>>,
    ) -> Result<Option<Helper>, Diagnostic> {
        let source = match (flag, listed) {
            (Some(path), _) => sound(self.detector.identify(path))?,
            (None, Some(entry)) => self.listed(entry, what)?,
            (None, None) => match &self
                .own
                .map(|own| self.detector.named(own, what))
                .unwrap_or_default()[..]
            {
                [] => return Ok(None),
                [only] => sound(only.clone())?,
                [first, second, ..] => {
                    let error = Diagnostic::new(format!(
                        "two {what}s: {} and {}",
                        self.name(first),
                        self.name(second)
                    ));
                    return Err(error.help(format!(
                        "remove one, or choose with `{what}` in grader.toml"
                    )));
                }
            },
        };
        if let Some(path) = source
            .path()
            .filter(|path| file_type::is_dmoj_checker(path))
        {
            let error = Diagnostic::new(format!(
                "this {what} only defines check(), as for DMOJ, so running it would accept any output"
            ));
            return Err(error.path(path).help(
                "add a main part that reads sys.argv, calls check(), and exits with 1 to reject",
            ));
        }
        Ok(Some(Helper {
            name: self.name(&source),
            source,
        }))
    }

    /// A crate that `grader.toml` names is the project's own, wherever in the project it lies.
    fn listed(&self, entry: &Spanned<String>, what: &str) -> Result<Source, Diagnostic> {
        let path: PathBuf = self.root.join(entry.get_ref()).components().collect();
        if !path.exists() {
            let error = self.file.error(
                entry.span(),
                format!("the {what} `{}` does not exist", entry.get_ref()),
            );
            return Err(error.help("paths are relative to grader.toml"));
        }
        let detector = ProgramDetector {
            workspace: Some(self.root),
            ..self.detector
        };
        sound(detector.identify(&path))
            .map_err(|error| self.file.error(entry.span(), error.message))
    }

    pub fn name(&self, source: &Source) -> String {
        source
            .path()
            .map(|path| text::relative(path, self.root))
            .unwrap_or_default()
    }
}
