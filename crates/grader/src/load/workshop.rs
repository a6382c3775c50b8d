//! Loads a problem for its tools and rules alone; it need have no cases.

use std::path::{Path, PathBuf};

use super::config::{Config, ProblemTable};
use super::programs::Home;
use super::search::problem_for;
use super::source::{Finder, sound};
use super::{CRATES, Overrides, PROBLEMS, Project, Settings, TESTDATA, known_problem, pairing};
use crate::model::{Diagnostic, Jury, Problem, Solution, Validator, text};

#[derive(Clone, Copy)]
pub struct Workshop<'a> {
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub flags: &'a Overrides,
    /// `problem`, or `problem/suite`.
    pub problem: Option<&'a str>,
    /// With no `problem`, these two may tell it.
    pub solution: Option<&'a Path>,
    pub input: Option<&'a Path>,
    /// In place of the problem's own generator, reference and validator.
    pub tools: [Option<&'a Path>; 3],
}

impl Workshop<'_> {
    /// Its one problem has one suite, which is empty.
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
        if let Some(named) = self.problem {
            return known_problem(self.here, named)
                .map(|()| Some(named.trim_end_matches('/').to_owned()));
        }
        let Some(root) = self.root else {
            return Ok(None);
        };
        let real = |path: &Path| path.canonicalize().ok();
        let inner = self
            .input
            .and_then(|input| real(input.parent()?))
            .zip(real(&root.join(TESTDATA)));
        let by_input = inner
            .filter(|(folder, top)| folder.starts_with(top) && folder != top)
            .map(|(folder, top)| text::relative(&folder, &top));
        // Tools that are all named need nothing of a problem that is only guessed.
        Ok(by_input.or_else(|| problem_for(root, self.solution, self.tools[1].is_none())))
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
        let finder = Finder {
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
            finder,
        };

        let [generator, reference, validator] = self.tools.map(|path| path.map(PathBuf::from));
        let jury = Jury {
            generator: home.tool("generator", &generator, &None)?,
            reference: home.tool("reference", &reference, &None)?,
            validators: Vec::from_iter(home.tool("validator", &validator, &None)?.map(|tool| {
                Validator {
                    tool,
                    valid: &[0, 42],
                }
            })),
            ..Jury::default()
        };
        let solution = self.solution.map(|path| {
            sound(finder.identify(path)).map(|source| Solution {
                name: text::relative(path, self.here),
                source,
                label: None,
            })
        });
        let suites = Path::new(suite)
            .ancestors()
            .filter_map(|name| table.suites.get(name.to_str()?));
        let rules = suites
            .map(|suite| suite.settings)
            .chain([table.settings, config.defaults])
            .fold(self.flags.settings, Settings::over);
        rules.conflict().map_or(Ok(()), Err)?;
        Ok(Problem {
            id: id.to_owned(),
            solutions: Vec::from_iter(solution.transpose()?),
            suites: vec![rules.suite(pairing::suite_of(suite).to_owned(), Vec::new())],
            judging: home.judging(&settings, self.flags)?,
            jury,
            ..Problem::default()
        })
    }
}
