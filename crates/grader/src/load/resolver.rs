//! Works out a problem's settings and helper programs from the flags, `grader.toml` and the
//! problem's folder. Every command does this here, unless the problem is a package.

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;
use toml::Spanned;

use super::config::{ProblemTable, SuiteTable};
use super::context::LoadContext;
use super::discover::cases::CasesBySuite;
use super::discover::detect_program::{ProgramDetector, SolutionRules, require_program};
use super::discover::{driver, file_type};
use super::layout::{CRATES, ProblemFolders};
use super::scoped_diagnostics::{ScopedDiagnostics, enclosing_ids};
use super::{JudgingSettings, Settings, task_type};
use crate::model::{
    Checker, CheckerProtocol, Diagnostic, Helper, Judging, Language, Source, Suite, Validator, text,
};
use crate::support::home;

/// Which generator, reference or validator a command wants.
#[derive(Clone, Copy)]
pub enum HelperChoice<'a> {
    /// The command does not run this program. It is neither loaded nor built, so it may be broken.
    Unused,
    /// The one in the problem's folder, if there is one.
    FromProblem,
    /// The one that a flag names.
    Named(&'a Path),
}

impl<'a> HelperChoice<'a> {
    pub fn from_flag(flag: Option<&'a Path>) -> Self {
        flag.map_or(Self::FromProblem, Self::Named)
    }
}

pub struct ProblemResolver<'a> {
    pub context: &'a LoadContext<'a>,
    /// The problem's table in `grader.toml`, or an empty one.
    pub table: ProblemTable,
    /// Programs are named by their paths from this folder.
    base: &'a Path,
    /// `None` for cases that belong to no problem of the project.
    folders: Option<&'a ProblemFolders>,
    crates: Option<PathBuf>,
    judging: JudgingSettings,
    rules: SolutionRules,
}

impl<'a> ProblemResolver<'a> {
    pub fn new(
        context: &'a LoadContext,
        base: &'a Path,
        folders: Option<&'a ProblemFolders>,
    ) -> Self {
        let LoadContext { config, flags, .. } = context;
        let table = folders.and_then(|folders| config.problems.get(&folders.id));
        let table = table.cloned().unwrap_or_default();
        let judging = flags.judging.over(&table.judging).over(&config.judging);
        let usual = folders.map(|folders| folders.programs.join("driver"));
        let named = flags.driver.clone().or(table.driver.clone());
        let driver = named.or(usual.filter(|folder| folder.is_dir()));
        let rules = SolutionRules {
            entry: judging.entry.clone().map(|name| name.0),
            ignore: judging.ignore.clone(),
            takes_outputs: table.output_only,
            driver: driver.map(|path| driver::at(&path, &config.languages)),
        };
        Self {
            context,
            base,
            folders,
            crates: context.root.map(|root| root.join(CRATES)),
            judging,
            rules,
            table,
        }
    }

    /// The detector for solutions.
    pub fn detector(&self) -> ProgramDetector<'_> {
        ProgramDetector {
            rules: Some(&self.rules),
            ..self.helper_detector()
        }
    }

    /// The detector for the programs on the judge's side.
    pub fn helper_detector(&self) -> ProgramDetector<'_> {
        ProgramDetector {
            include_dirs: &self.judging.include_dirs,
            workspace: self.crates.as_deref(),
            ..ProgramDetector::new(&self.context.config.languages)
        }
    }

    /// The layers of a suite's settings, strongest first: the flags, the suite, the suites around
    /// it, the problem, `[defaults]` and the personal settings.
    fn layers(&self, suite: &str) -> Vec<Settings> {
        let tables = enclosing_ids(suite).filter_map(|name| self.table.suites.get(name));
        let mut layers = vec![self.context.flags.settings];
        layers.extend(tables.map(|table| table.settings));
        layers.extend([self.table.settings, self.context.config.defaults]);
        if let Some(personal) = &self.context.config.personal {
            layers.push(personal.layer_under(&layers));
        }
        layers
    }

    pub fn suite_settings(&self, suite: &str) -> Result<Settings, Diagnostic> {
        Settings::merge(&self.layers(suite))
    }

    /// Gives the cases that were found their settings and points. `is_complete` tells by a suite's
    /// id whether all of its cases could be read.
    pub fn suites(
        &self,
        problem: &str,
        found: CasesBySuite,
        is_complete: impl Fn(&str) -> bool,
        diagnostics: &mut ScopedDiagnostics,
    ) -> Result<Vec<Suite>, Diagnostic> {
        let (mut suites, no_table) = (Vec::new(), SuiteTable::default());
        for (name, cases) in found {
            let id = format!("{problem}/{name}");
            let settings = self.suite_settings(&name).map_err(|error| Diagnostic {
                message: format!("{id}: {}", error.message),
                ..error
            })?;
            if Settings::inherits_low_wall_limit(&self.layers(&name)) {
                let message = format!("{id} inherits a `wall_limit` below its `time_limit`");
                let help = "raise `wall_limit` too, or remove it";
                diagnostics.warning(&id, Diagnostic::new(message).help(help));
            }
            let table = self.table.suites.get(&name).unwrap_or(&no_table);
            let requires = table.requires.iter().map(|name| name.get_ref().clone());
            suites.push(Suite {
                points: table.points.unwrap_or(0.0),
                counts_for_outer: table.points.is_none(),
                scoring: table.scoring,
                requires: requires.collect(),
                is_complete: is_complete(&id),
                ..settings.suite(name, cases)
            });
        }
        suites.sort_by(|a, b| compare_str(&a.name, &b.name));
        Ok(suites)
    }

    /// The problem's task type, its helper programs and the rules for calling them.
    pub fn judging(&self) -> Result<Judging, Diagnostic> {
        let (flags, table) = (self.context.flags, &self.table);
        let helper = |role, flag: &Option<PathBuf>, entry: &Option<_>| match (flag, entry) {
            (None, Some(entry)) => self.to_helper(role, self.listed(role, entry)?).map(Some),
            _ => self.helper(role, HelperChoice::from_flag(flag.as_deref())),
        };
        let checker = helper("checker", &flags.checker, &table.checker)?;
        let interactor = helper("interactor", &flags.interactor, &table.interactor)?;
        let has_helper = checker.is_some() || interactor.is_some();
        let mut judging = self.judging.judging();
        judging.checker = Checker::from_helpers(Vec::from_iter(checker));
        if judging.passes > 1 && !(has_helper && judging.protocol == CheckerProtocol::Kattis) {
            let message = "`passes` needs a checker or an interactor of the Kattis style";
            let help = r#"set checker_style = "kattis", and have it write nextpass.in in its feedback folder"#;
            return Err(Diagnostic::new(message).help(help));
        }
        let manager = helper("manager", &None, &table.manager)?;
        let has_driver = self.rules.driver.is_some();
        task_type::choose(&mut judging, table, interactor, manager, has_driver)?;
        Ok(judging)
    }

    /// The validators at the paths `named`, or the problem's own if there are no paths.
    pub fn validators(&self, named: &[PathBuf]) -> Result<Vec<Validator>, Diagnostic> {
        let own = named.is_empty().then_some(HelperChoice::FromProblem);
        let mut validators = Vec::new();
        for choice in named
            .iter()
            .map(|path| HelperChoice::Named(path))
            .chain(own)
        {
            let (helper, valid) = (self.helper("validator", choice)?, &[0, 42]);
            validators.extend(helper.map(|helper| Validator::new(helper, valid)));
        }
        Ok(validators)
    }

    /// The program for `role`, such as "reference". In the problem's folder, `role` is its file stem.
    pub fn helper(&self, role: &str, choice: HelperChoice) -> Result<Option<Helper>, Diagnostic> {
        let detector = self.helper_detector();
        let mut sources = match (choice, self.folders) {
            (HelperChoice::Named(path), _) => vec![detector.identify(path)],
            (HelperChoice::FromProblem, Some(folders)) => detector.named(&folders.programs, role),
            (HelperChoice::FromProblem, None) | (HelperChoice::Unused, _) => Vec::new(),
        };
        for source in &mut sources {
            if let Source::Invalid(path, _) = source
                && role == "validator"
                && Validator::is_checktestdata(path)
                && path.is_file()
            {
                *source = detector.code(path, Language::CHECKTESTDATA);
            }
            // A reference in a language that the driver lacks is a whole program.
            if let (Source::Code(code), Some(driver)) = (source, &self.rules.driver)
                && role == "reference"
                && detector
                    .languages
                    .named(&code.language)
                    .is_some_and(|own| driver.has(own))
            {
                code.driver = Some(driver.clone());
            }
        }
        match &sources[..] {
            [] => Ok(None),
            [only] => Ok(Some(self.to_helper(role, require_program(only.clone())?)?)),
            [first, second, ..] => {
                let (first, second) = (self.name(first), self.name(second));
                let help = format!("remove one, or choose with `{role}` in grader.toml");
                Err(Diagnostic::new(format!("two {role}s: {first} and {second}")).help(help))
            }
        }
    }

    fn to_helper(&self, role: &str, source: Source) -> Result<Helper, Diagnostic> {
        if source.path().is_some_and(file_type::is_dmoj_checker) {
            let message = format!(
                "this {role} only defines check(), as for DMOJ, so running it would accept any output"
            );
            let help =
                "add a main part that reads sys.argv, calls check(), and exits with 1 to reject";
            return Err(Diagnostic::new(message)
                .maybe_path(source.path())
                .help(help));
        }
        let name = self.name(&source);
        Ok(Helper { name, source })
    }

    /// The program that an entry of `grader.toml` names.
    pub fn listed(&self, role: &str, entry: &Spanned<String>) -> Result<Source, Diagnostic> {
        let error = |message: String| self.context.config.file.error(entry.span(), message);
        let path: PathBuf = self
            .base
            .join(home::expand(entry.get_ref()))
            .components()
            .collect();
        if !path.exists() {
            let message = format!("the {role} `{}` does not exist", entry.get_ref());
            return Err(error(message).help("paths are relative to grader.toml"));
        }
        // A crate that is listed is the project's own, wherever in the project it lies.
        let mut detector = if role == "solution" {
            self.detector()
        } else {
            self.helper_detector()
        };
        detector.workspace = Some(self.base);
        require_program(detector.identify(&path)).map_err(|cause| error(cause.message))
    }

    /// The name under which reports show a program.
    pub fn name(&self, source: &Source) -> String {
        let name = source.path().map(|path| text::relative(path, self.base));
        name.unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::load::{Config, Overrides};

    const CONFIG: &str = r#"
        defaults = { time_limit = "1s", memory_limit = "11MiB" }
        problems.p.time_limit = "2s"
        problems.p.suites.outer = { time_limit = "3s", memory_limit = "33MiB" }
        problems.p.suites."outer/inner".time_limit = "4s"
    "#;

    #[test]
    fn the_nearest_layer_that_has_a_setting_wins() {
        let project = tempfile::tempdir().unwrap();
        let here = project.path();
        fs::write(here.join("grader.toml"), CONFIG).unwrap();
        for (problem, suite, flag, time, memory) in [
            (None, "outer", None, "1s", "11MiB"),
            (Some("other"), "outer", None, "1s", "11MiB"),
            (Some("p"), "main", None, "2s", "11MiB"),
            (Some("p"), "outermost", None, "2s", "11MiB"),
            (Some("p"), "outer", None, "3s", "33MiB"),
            (Some("p"), "outer/other", None, "3s", "33MiB"),
            (Some("p"), "outer/inner/deep", None, "4s", "33MiB"),
            (Some("p"), "outer/inner", Some("5s"), "5s", "33MiB"),
        ] {
            let mut flags = Overrides::default();
            flags.settings.time_limit = flag.map(|time: &str| time.parse().unwrap());
            let context = LoadContext {
                root: Some(here),
                here,
                flags: &flags,
                config: Config::read(Some(here)).unwrap(),
            };
            let folders = problem.map(|id: &str| ProblemFolders::new(here, id.as_ref()));
            let resolver = ProblemResolver::new(&context, here, folders.as_ref());
            let settings = resolver.suite_settings(suite).unwrap();
            assert_eq!(
                (settings.time_limit, settings.memory_limit),
                (Some(time.parse().unwrap()), Some(memory.parse().unwrap())),
                "{problem:?} {suite}"
            );
        }
    }
}
