//! The commands that are suggested under a failed case: one runs it again, and one shrinks its input.

use std::path::PathBuf;

use crate::model::text::{relative, shell_word};
use crate::model::{Case, CaseResult, SolutionResult, Source, Suite, Trust, Verdict};

/// Flags of `grader test` that take a value, and that `grader shrink` does not have. It finds the
/// problem and the suite from the input's path.
const TEST_ONLY_FLAGS: [&str; 3] = ["--data", "--problem", "--language"];

const UNTRUSTED: &str = "--untrusted";

/// The parts of the rerun command that are the same for every case.
pub struct Rerun {
    /// The words before those that choose the case. The last one is the subcommand.
    pub before: Vec<String>,
    /// The flags that repeat this run's settings.
    pub after: Vec<String>,
    pub target: RerunTarget,
    /// Paths in the command are relative to this folder.
    pub here: PathBuf,
}

/// How the rerun command says what to run.
pub enum RerunTarget {
    /// `grader run` with the id of the case.
    CaseId,
    /// `grader test` with the solution. The flags that name the test data are already in `after`.
    Solution,
    /// `grader test` with a solution that `verify` ran, and a flag that names its problem.
    JurySolution,
}

impl Rerun {
    pub fn with_trust(mut self, trust: Trust) -> Self {
        if trust == Trust::Untrusted {
            self.after.push(UNTRUSTED.to_owned());
        }
        self
    }

    /// `None` if `grader shrink` cannot work on this failure.
    pub(super) fn shrink_command(
        &self,
        result: &SolutionResult,
        case: &CaseResult,
    ) -> Option<String> {
        let is_shrinkable = matches!(case.verdict, Verdict::WrongAnswer | Verdict::RunTime);
        // `grader shrink` would run the solution as the user's own code.
        let is_untrusted = self.after.iter().any(|flag| flag == UNTRUSTED);
        let is_program = !matches!(result.solution.source, Source::Outputs(_));
        if !is_shrinkable || !is_program || is_untrusted || result.problem.jury.reference.is_none()
        {
            return None;
        }
        let mut words = self.before.clone();
        *words.last_mut()? = "shrink".to_owned();
        for path in [result.solution.source.path()?, &case.case.input] {
            let path = relative(path, &self.here);
            let prefix = if path.starts_with('-') { "./" } else { "" };
            words.push(format!("{prefix}{path}"));
        }
        let mut flags = self.after.iter();
        while let Some(flag) = flags.next() {
            if TEST_ONLY_FLAGS.contains(&flag.as_str()) {
                flags.next();
            } else {
                words.push(flag.clone());
            }
        }
        Some(shell_line(words.into_iter()))
    }

    pub(super) fn command(&self, result: &SolutionResult, suite: &Suite, case: &Case) -> String {
        let (problem, name) = (result.problem, result.solution.name.clone());
        let select_case = ["--case".to_owned(), format!("{}/{}", suite.name, case.name)];
        let (argument, mut flags) = match (&self.target, &result.solution.source) {
            (RerunTarget::CaseId, _) => (Some(problem.case_id(suite, case)), Vec::new()),
            (RerunTarget::Solution, Source::Command(_)) => {
                (None, [["--command".to_owned(), name], select_case].concat())
            }
            (RerunTarget::Solution, _) => (Some(name), select_case.into()),
            (RerunTarget::JurySolution, source) => {
                let select_problem = match &problem.package {
                    Some(package) => ["--data".to_owned(), relative(package, &self.here)],
                    None => ["--problem".to_owned(), problem.id.clone()],
                };
                let path = source.path().map(|path| relative(path, &self.here));
                (path, [select_problem, select_case].concat())
            }
        };
        flags.extend_from_slice(&self.after);
        match argument {
            // After `--`, a name that starts with a dash is not taken for a flag.
            Some(name) if name.starts_with('-') => flags.extend(["--".to_owned(), name]),
            Some(name) => flags.insert(0, name),
            None => {}
        }
        shell_line(self.before.iter().cloned().chain(flags))
    }
}

pub fn shell_line(words: impl Iterator<Item = String>) -> String {
    let line = Vec::from_iter(words.map(|word| shell_word(&word))).join(" ");
    // PowerShell starts a program whose name is in quotes only after this operator.
    if cfg!(windows) && line.starts_with('"') {
        format!("& {line}")
    } else {
        line
    }
}
