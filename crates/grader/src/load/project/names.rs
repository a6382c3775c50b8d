//! Tells which problem a word on the command line means: an id, a short name or a path.

use std::path::{Path, PathBuf};

use super::locate::{folder_holding, problem_ids};
use super::short_names::ShortNames;
use super::solutions;
use crate::exec::RealPath;
use crate::load::context::LoadContext;
use crate::load::layout::ProblemFolders;
use crate::load::{Config, Overrides, ProblemResolver, ScopedDiagnostics, TESTDATA, find_root};
use crate::model::{Diagnostic, Trust, suggest_or_list, text};

pub struct ProblemNames<'a> {
    root: &'a Path,
    here: &'a Path,
    config: &'a Config,
    ids: Vec<String>,
}

impl<'a> ProblemNames<'a> {
    pub fn new(root: &'a Path, here: &'a Path, config: &'a Config) -> Self {
        let ids = problem_ids(root);
        Self {
            root,
            here,
            config,
            ids,
        }
    }

    /// The id that `word` stands for. A suite or a case after the problem's name is kept, and is
    /// not checked. Fails if the word fits several problems equally well.
    pub fn resolve(&self, word: &Path) -> Result<Option<String>, Diagnostic> {
        let typed = text::name(word.as_os_str());
        let typed = typed.trim_end_matches('/');
        let (name, rest) = typed.split_at(typed.find('/').unwrap_or(typed.len()));
        if self.ids.iter().any(|id| id == name) {
            return Ok(Some(typed.to_owned()));
        }
        if let Some(path) = self.selecting_path(word) {
            return Ok(self.at(&path));
        }
        match &self.best_fits(name)[..] {
            [] => Ok(None),
            [id] => Ok(Some(format!("{id}{rest}"))),
            several => {
                let ids = text::list(several, usize::MAX);
                let error = Diagnostic::new(format!("`{name}` fits several problems: {ids}"));
                Err(error.help("give the whole id of the one that you mean"))
            }
        }
    }

    /// The path that `word` stands for, if it selects a problem by that path and not by a name.
    pub fn selecting_path(&self, word: &Path) -> Option<PathBuf> {
        let typed = text::name(word.as_os_str());
        let name = typed.trim_end_matches('/');
        // In the folder of problem B, `a` still means problem A, even if a file has that name.
        if !name.contains('/') && !self.best_fits(name).is_empty() {
            return None;
        }
        let mut paths = [self.here, self.root]
            .into_iter()
            .map(|base| base.join(word));
        paths.find(|path| self.at(path).is_some())
    }

    /// Like `resolve`, but it is an error if `word` means no problem.
    fn require(&self, word: &Path) -> Result<String, Diagnostic> {
        self.resolve(word)?.ok_or_else(|| {
            let typed = text::name(word.as_os_str());
            let name = typed
                .split('/')
                .next()
                .filter(|_| !self.here.join(word).exists());
            let name = name.unwrap_or(&typed);
            let error = Diagnostic::new(format!("the project has no problem `{name}`"));
            error.help(suggest_or_list(name, &self.ids, "problems"))
        })
    }

    /// The problem that holds `solution`, or else the one that it is named after.
    /// If `may_guess` is set, a project's only problem is the last resort.
    pub fn problem_for(
        &self,
        solution: Option<&Path>,
        trust: Trust,
        may_guess: bool,
    ) -> Option<String> {
        let by_folder = solution.and_then(|solution| folder_holding(self.root, solution));
        let real = solution.and_then(|solution| solution.real_path().ok());
        let stem = real.as_deref().and_then(Path::file_stem).map(text::name);
        if let Some(id) = by_folder
            .iter()
            .chain(&stem)
            .find(|id| self.ids.contains(id))
        {
            return Some(id.clone());
        }
        // A student's name may start like the id of a problem by chance.
        if trust == Trust::Own
            && let (Some(real), Some(stem)) = (&real, &stem)
        {
            if let Some(id) = self.listing(real) {
                return Some(id);
            }
            if let [id] = self.best_fits(stem)[..] {
                return Some(id.clone());
            }
        }
        match &self.ids[..] {
            [only] if may_guess => Some(only.clone()),
            _ => None,
        }
    }

    fn short_names(&self, id: &str) -> ShortNames {
        let table = self.config.problems.get(id);
        ShortNames::new(id, table.and_then(|table| table.title.as_deref()))
    }

    /// The ids of the problems that the short name `name` fits best.
    fn best_fits(&self, name: &str) -> Vec<&String> {
        let fit = |id: &String| self.short_names(id).fit(name);
        let Some(best) = self.ids.iter().filter_map(fit).min() else {
            return Vec::new();
        };
        self.ids.iter().filter(|id| fit(id) == Some(best)).collect()
    }

    /// The id of the problem that has `path` among its programs, or of the folder of cases `path`.
    fn at(&self, path: &Path) -> Option<String> {
        let real = path.real_path().ok()?;
        if let Ok(testdata) = self.root.join(TESTDATA).real_path()
            && real.starts_with(&testdata)
        {
            return (real.is_dir() && real != testdata).then(|| text::relative(&real, &testdata));
        }
        let by_folder = folder_holding(self.root, path).filter(|id| self.ids.contains(id));
        by_folder.or_else(|| self.listing(&real))
    }

    /// The problem whose `solutions` in `grader.toml` hold the real path `path`, if only one's do.
    fn listing(&self, path: &Path) -> Option<String> {
        let holds = |entry: &str| {
            let solution = self.root.join(entry).real_path();
            solution.is_ok_and(|solution| path.starts_with(solution))
        };
        let mut tables = self.config.problems.iter().filter(|(id, table)| {
            let mut entries = table.solutions.iter().flatten();
            self.ids.contains(id) && entries.any(|entry| holds(entry.get_ref()))
        });
        let (id, _) = tables.next()?;
        tables.next().is_none().then(|| id.clone())
    }
}

/// The id that `word` stands for in the project that `here` is in, with the suite or the case that
/// follows the problem's name.
pub fn find_problem(here: &Path, word: impl AsRef<Path>) -> Result<String, Diagnostic> {
    let root = find_root(here)?;
    let config = Config::read_or_built_in(Some(&root));
    ProblemNames::new(&root, here, &config).require(word.as_ref())
}

/// The label of the problem `id`, if that selects it. Otherwise, its id.
pub fn shortest_name(root: &Path, id: &str) -> String {
    let config = Config::read_or_built_in(Some(root));
    let names = ProblemNames::new(root, root, &config);
    let selects_it = |label: &String| names.require(label.as_ref()).is_ok_and(|found| found == id);
    let label = names.short_names(id).label;
    label.filter(selects_it).unwrap_or_else(|| id.to_owned())
}

/// What the SOLUTION on a command line means.
pub struct NamedSolution {
    /// The absolute path of the program, which may not exist.
    pub path: PathBuf,
    /// The id of the problem, if the word named a problem and not a program.
    pub problem: Option<String>,
}

/// `word` is the path of a program. Or else it names a problem of the project that `here` is in,
/// as `a` does, or `.` in the problem's folder, and stands for that problem's solution.
pub fn find_solution(here: &Path, word: &Path) -> Result<NamedSolution, Diagnostic> {
    let path: PathBuf = here.join(word).components().collect();
    let as_typed = NamedSolution {
        path: path.clone(),
        problem: None,
    };
    let Ok(root) = find_root(here) else {
        return Ok(as_typed);
    };
    let context = LoadContext {
        root: Some(&root),
        here,
        flags: &Overrides::default(),
        config: Config::read_or_built_in(Some(&root)),
    };
    let names = ProblemNames::new(&root, here, &context.config);
    let id = if path.exists() {
        names.at(&path)
    } else {
        names.resolve(word)?
    };
    let Some(id) = id.filter(|id| names.ids.contains(id)) else {
        return Ok(as_typed);
    };
    let folders = ProblemFolders::new(&root, id.as_ref());
    let is_problem_folder = |real: PathBuf| real == folders.programs || real == folders.data;
    if path.exists() && !path.real_path().is_ok_and(is_problem_folder) {
        return Ok(as_typed);
    }
    let resolver = ProblemResolver::new(&context, &root, Some(&folders));
    let mut diagnostics = ScopedDiagnostics::default();
    let found = solutions::at_least_one(&resolver, &folders, &mut diagnostics);
    match (&found[..], diagnostics.errors.pop()) {
        ([only], None) => Ok(NamedSolution {
            path: only.source.path().map_or(path, Path::to_owned),
            problem: Some(id),
        }),
        // A folder with no `solution.*` in it may itself be a program.
        ([], _) if path.exists() => Ok(as_typed),
        (_, Some((_, error))) => Err(error),
        (several, None) => {
            let names = text::list(several.iter().map(|solution| &solution.name), usize::MAX);
            let error = Diagnostic::new(format!("problem `{id}` has several solutions: {names}"));
            Err(error.help("give the path of the one that you mean"))
        }
    }
}
