//! Loads a problem for its tools and rules alone; it need have no cases.

use std::path::{Path, PathBuf};

use super::project::locate::problem_for;
use super::project::programs::Home;
use crate::load::config::{Config, ProblemTable};
use crate::load::discover::detect_program::{ProgramDetector, sound};
use crate::load::discover::pairing;
use crate::load::{
    CRATES, Overrides, PROBLEMS, Project, Settings, TESTDATA, is_within, require_problem,
};
use crate::model::{Checker, Diagnostic, Jury, Problem, Solution, Validator, text};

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

#[derive(Clone, Copy)]
pub struct ToolsetRequest<'a> {
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub flags: &'a Overrides,
    /// `problem`, or `problem/suite`.
    pub problem: Option<&'a str>,
    /// With no `problem`, these two may tell it.
    pub solution: Option<&'a Path>,
    pub input: Option<&'a Path>,
    pub generator: HelperChoice<'a>,
    pub reference: HelperChoice<'a>,
    pub validator: HelperChoice<'a>,
    /// The folder in which a new case is saved. If that is one of the problem's suites, its settings apply.
    pub saves_in: Option<&'a Path>,
    /// More suites whose settings are needed, by name.
    pub other_suites: &'a [&'a str],
}

impl ToolsetRequest<'_> {
    /// Its one problem has empty suites: the one that was chosen, and then `other_suites`.
    pub fn load(&self) -> Project {
        let config = match Config::read(self.root) {
            Ok(config) => config,
            Err(errors) => return Project::failed(errors),
        };
        match self.problem(&config) {
            Ok(problem) => Project {
                problems: vec![problem],
                languages: config.languages,
                ..Project::default()
            },
            Err(error) => Project::failed(vec![error]),
        }
    }

    /// `problem` or `problem/suite`, if it is one of the project's.
    fn place(&self) -> Result<Option<String>, Diagnostic> {
        let by_input = self.input.and_then(|input| self.place_of(input.parent()?));
        let place = match self.problem {
            Some(named) => {
                require_problem(self.here, named)?;
                Some(named.trim_end_matches('/').to_owned())
            }
            // Tools that are all named need nothing of a problem that is only guessed.
            None => by_input.clone().or_else(|| {
                problem_for(
                    self.root?,
                    self.solution,
                    !matches!(self.reference, HelperChoice::Named(_)),
                )
            }),
        };
        let by_folder = by_input.or_else(|| self.place_of(self.saves_in?));
        Ok(place.map(|place| {
            by_folder
                .filter(|suite| is_within(suite, &place))
                .unwrap_or(place)
        }))
    }

    /// The same of a folder under `testdata/`, which need not exist yet.
    fn place_of(&self, folder: &Path) -> Option<String> {
        let real = |path: &Path| {
            let existing = path.ancestors().find(|part| part.exists())?;
            let rest = path.strip_prefix(existing).ok()?;
            Some(existing.canonicalize().ok()?.join(rest))
        };
        let (folder, top) = (real(folder)?, real(&self.root?.join(TESTDATA))?);
        (folder.starts_with(&top) && folder != top).then(|| text::relative(&folder, &top))
    }

    fn problem(&self, config: &Config) -> Result<Problem, Diagnostic> {
        let place = self.place()?;
        let (id, suite) = place.as_deref().map_or(("", ""), |place| {
            place.split_once('/').unwrap_or((place, ""))
        });
        let unlisted = ProblemTable::default();
        let table = config.problems.get(id).unwrap_or(&unlisted);
        let settings = self
            .flags
            .judging
            .over(&table.judging)
            .over(&config.judging);
        let crates = self.root.map(|root| root.join(CRATES));
        let own = self
            .root
            .filter(|_| place.is_some())
            .map(|root| root.join(PROBLEMS).join(id));
        let detector = ProgramDetector {
            languages: &config.languages,
            include_dirs: &settings.include_dirs,
            workspace: crates.as_deref(),
            forced: None,
        };
        let home = Home {
            root: self.root.unwrap_or(self.here),
            own: own.as_deref(),
            table,
            file: &config.file,
            detector,
        };

        let helper = |what: &str, choice: HelperChoice| match choice {
            HelperChoice::Unused => Ok(None),
            HelperChoice::FromProblem => home.helper(what, &None, &None),
            HelperChoice::Named(path) => home.helper(what, &Some(PathBuf::from(path)), &None),
        };
        let jury = Jury {
            generator: helper("generator", self.generator)?,
            reference: helper("reference", self.reference)?,
            validators: Vec::from_iter(helper("validator", self.validator)?.map(|helper| {
                Validator {
                    helper,
                    valid: &[0, 42],
                }
            })),
            ..Jury::default()
        };
        let solution = self.solution.map(|path| {
            sound(detector.identify(path)).map(|source| Solution {
                name: text::relative(path, self.here),
                source,
                expectation: None,
            })
        });
        let empty_suite = |name: &str| {
            let tables = Path::new(name)
                .ancestors()
                .filter_map(|name| table.suites.get(name.to_str()?));
            let rules = tables
                .map(|suite| suite.settings)
                .chain([table.settings, config.defaults])
                .fold(self.flags.settings, Settings::over);
            rules.conflict().map_or(Ok(()), Err)?;
            Ok(rules.suite(name.to_owned(), Vec::new()))
        };
        let names = [pairing::suite_of(suite)].into_iter();
        let suites = names.chain(self.other_suites.iter().copied());
        let suites = suites.map(empty_suite).collect::<Result<_, Diagnostic>>()?;
        let mut judging = home.judging(&settings, self.flags)?;
        // With no solution there is nothing to check. Beside an interactor, though, a checker
        // tells that the cases need answers.
        if solution.is_none() && judging.interactor().is_none() {
            judging.checker = Checker::Compare;
        }
        Ok(Problem {
            id: id.to_owned(),
            solutions: Vec::from_iter(solution.transpose()?),
            suites,
            judging,
            jury,
            ..Problem::default()
        })
    }
}
