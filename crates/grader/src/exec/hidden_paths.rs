//! The user's files that no solution may read, even inside a folder that it is granted.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::model::{Case, Grants, Problem, Source};

/// All paths in it are real ones.
#[derive(Default)]
pub struct HiddenPaths {
    /// The project's and the cache's, and those that hold cases.
    folders: BTreeSet<PathBuf>,
    data: BTreeSet<PathBuf>,
    /// Solutions and the judge's tools.
    programs: BTreeSet<PathBuf>,
    /// The folders that the files of rival solutions lie in, as `ana` of `ana/main.cpp`.
    homes: BTreeSet<PathBuf>,
    /// The test data whose very sizes are hidden; none unless the code is untrusted.
    covered: Vec<PathBuf>,
}

impl HiddenPaths {
    /// `data` has the files of further cases, which a filter left out of `problems`.
    pub fn new(
        folders: &[&Path],
        problems: &[Problem],
        data: &[PathBuf],
        archive: Option<&Path>,
    ) -> Self {
        let mut hidden_paths = Self::default();
        let zips = problems
            .iter()
            .filter_map(|problem| problem.package.as_deref())
            .chain(archive);
        hidden_paths
            .data
            .extend(zips.filter(|zip| zip.is_file()).filter_map(real));
        let mut parents: HashMap<&Path, Option<PathBuf>> = HashMap::new();
        let selected = problems
            .iter()
            .flat_map(Problem::cases)
            .flat_map(Case::files);
        let files: HashSet<&Path> = selected.chain(data.iter().map(PathBuf::as_path)).collect();
        for file in files {
            let parent = file.parent().unwrap_or(file);
            let parent = parents.entry(parent).or_insert_with(|| real(parent));
            let plain = parent.as_ref().zip(file.file_name());
            hidden_paths
                .data
                .extend(plain.map(|(parent, name)| parent.join(name)));
            if file.is_symlink() {
                hidden_paths.data.extend(real(file));
                hidden_paths.folders.extend(real(file));
            }
        }
        for problem in problems {
            hidden_paths
                .folders
                .extend(problem.package.as_deref().and_then(real));
            let rivals = problem.solutions.iter().filter(|solution| {
                problem.has_several_solutions() && solution.expectation.is_none()
            });
            let files = rivals
                .filter_map(|solution| real(solution.source.path()?))
                .filter(|path| path.is_file());
            hidden_paths
                .homes
                .extend(files.filter_map(|file| Some(file.parent()?.to_owned())));
            let jury = &problem.jury;
            let solutions = problem
                .solutions
                .iter()
                .chain(&jury.solutions)
                .map(|solution| &solution.source);
            let helpers = problem
                .judging
                .helpers()
                .chain(&jury.generator)
                .chain(&jury.reference)
                .chain(jury.all_validators().map(|validator| &validator.helper));
            let sources = solutions.chain(helpers.map(|helper| &helper.source));
            // A refused link must not take its target away from its owner.
            let sources = sources.filter(|source| !matches!(source, Source::Refused { .. }));
            hidden_paths
                .programs
                .extend(sources.filter_map(|source| real(source.path()?)));
        }
        hidden_paths.folders.extend(parents.into_values().flatten());
        hidden_paths
            .folders
            .extend(folders.iter().filter_map(|folder| real(folder)));
        hidden_paths
    }

    /// Hides even the sizes of the test data. A folder of cases is covered whole, unless it
    /// holds a program or one of `needed`; then each of its cases' files is.
    pub fn cover_data(&mut self, needed: &[PathBuf]) {
        // One that does not exist yet, such as the cache, is in a folder that does.
        let needed = needed
            .iter()
            .filter_map(|path| path.ancestors().find_map(real));
        let needed: Vec<PathBuf> = needed.chain(self.programs.iter().cloned()).collect();
        let open: HashSet<&Path> = needed.iter().flat_map(|path| path.ancestors()).collect();
        let outermost = |file: &PathBuf| match file.parent().filter(|folder| !open.contains(folder))
        {
            Some(folder) => folder.to_owned(),
            None => file.clone(),
        };
        let files = self.data.iter().filter(|file| !file.is_symlink());
        self.covered = Vec::from_iter(files.map(outermost).collect::<BTreeSet<_>>());
        self.covered
            .dedup_by(|inner, outer| inner.starts_with(outer));
    }

    #[cfg(target_os = "linux")]
    pub fn covered(&self) -> &[PathBuf] {
        &self.covered
    }

    /// What is cut out of the system's folders.
    pub fn hidden(&self) -> Vec<PathBuf> {
        // One that is installed, such as /bin/cat, is there for all to use.
        let installed =
            |program: &&PathBuf| program.parent().is_some_and(|bin| bin.ends_with("bin"));
        let programs = self.programs.iter().filter(|program| !installed(program));
        let mut hidden: Vec<PathBuf> = self.folders.iter().chain(programs).cloned().collect();
        hidden.sort();
        // A project at the top of a system folder cannot be hidden whole, so its parts stay listed.
        hidden.dedup_by(|inner, outer| inner.starts_with(&outer) && outer.components().count() > 4);
        hidden
    }

    /// Whether the real path `file` is test data, or part of a program other than `own`.
    pub fn forbids(&self, file: &Path, own: &Path) -> bool {
        let is_rival = |outer: &Path| self.programs.contains(outer) && !own.starts_with(outer);
        self.data.contains(file) || file.ancestors().any(is_rival)
    }

    /// Whether it lies beside a rival solution, in a folder that `own` is not in.
    pub fn is_beside_other_solution(&self, file: &Path, own: &Path) -> bool {
        file.ancestors()
            .any(|outer| self.homes.contains(outer) && !own.starts_with(outer))
    }

    /// The right to read `paths`, less the test data and the programs in them.
    /// Landlock can only allow, so a folder that holds any is granted entry by entry.
    pub fn grant(&self, paths: impl IntoIterator<Item = PathBuf>) -> Grants {
        let mut grants = Grants::default();
        let paths: BTreeSet<PathBuf> = paths.into_iter().filter_map(|path| real(&path)).collect();
        let mut pending = Vec::from_iter(paths);
        while let Some(path) = pending.pop() {
            let holds = |set: &BTreeSet<PathBuf>| {
                let mut after = set.range::<Path, _>((Bound::Excluded(&*path), Bound::Unbounded));
                after.next().is_some_and(|inner| inner.starts_with(&path))
            };
            if holds(&self.data) || holds(&self.programs) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                pending.extend(entries.map(|entry| entry.path()).filter(|entry| {
                    !self.data.contains(entry)
                        && !self.programs.contains(entry)
                        && !entry.is_symlink()
                }));
                grants.list.push(path);
            } else if !self.data.contains(&path) {
                grants.read.push(path);
            }
        }
        grants
    }
}

fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
