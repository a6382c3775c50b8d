//! The user's files that no solution may read, even inside a folder that it is granted.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use super::folders::entries;
use crate::exec::RealPath;
use crate::model::{Case, Grants, Problem, Source, has_extension_in_any_case};

/// All of the paths are real paths, with links resolved.
#[derive(Default)]
pub struct HiddenPaths {
    /// The folders of the project and of the cache, and the folders that hold cases.
    folders: BTreeSet<PathBuf>,
    /// The files of cases, and the zip files that they or the solutions came in.
    data: BTreeSet<PathBuf>,
    /// Solutions and helper programs.
    programs: BTreeSet<PathBuf>,
    /// The folders that hold the files of competing solutions, such as `ana` for `ana/main.cpp`.
    solution_folders: BTreeSet<PathBuf>,
    /// The test data of which even the sizes are hidden. It is empty unless the code is untrusted.
    covered: Vec<PathBuf>,
}

impl HiddenPaths {
    /// `data` has the files of further cases, which a filter left out of `problems`.
    pub fn new<'a>(
        folders: &[&Path],
        problems: impl IntoIterator<Item = &'a Problem>,
        data: &[PathBuf],
        archive: Option<&Path>,
    ) -> Self {
        let mut hidden = Self::default();
        let problems = Vec::from_iter(problems);
        let packages = || {
            problems
                .iter()
                .filter_map(|problem| problem.package.as_deref())
        };
        let zips = packages().chain(archive).filter(|zip| zip.is_file());
        hidden.data.extend(zips.filter_map(real));
        let cases = problems.iter().flat_map(|problem| problem.cases());
        let filtered_out = data.iter().map(PathBuf::as_path);
        hidden.add_data(cases.flat_map(Case::files).chain(filtered_out).collect());
        for problem in &problems {
            hidden.add_programs(problem);
        }
        let folders = packages().chain(folders.iter().copied());
        hidden.folders.extend(folders.filter_map(real));
        hidden
    }

    /// Hides files and folders as the solutions of the run are hidden from each other.
    pub fn add_private(&mut self, paths: &[PathBuf]) {
        self.programs
            .extend(paths.iter().filter_map(|path| real(path)));
    }

    /// Hides the files of cases, the folders that they are in, and the targets of those that are links.
    fn add_data(&mut self, files: HashSet<&Path>) {
        let mut parents: HashMap<&Path, Option<PathBuf>> = HashMap::new();
        for file in files {
            let parent = file.parent().unwrap_or(file);
            let parent = parents.entry(parent).or_insert_with(|| real(parent));
            if let (Some(parent), Some(name)) = (parent, file.file_name()) {
                self.data.insert(parent.join(name));
            }
            if file.is_symlink() {
                self.data.extend(real(file));
                self.folders.extend(real(file));
            }
        }
        self.folders.extend(parents.into_values().flatten());
    }

    /// Hides the solutions and the helper programs of a problem.
    fn add_programs(&mut self, problem: &Problem) {
        for solution in &problem.solutions {
            if problem.has_several_solutions()
                && solution.expectation.is_none()
                && let Some(file) = solution.source.path().and_then(real)
                && file.is_file()
            {
                self.solution_folders.extend(file.parent().map(Into::into));
            }
        }
        let jury = &problem.jury;
        let solutions = problem.solutions.iter().chain(&jury.solutions);
        let validators = jury.all_validators().map(|validator| &validator.helper);
        let helpers = problem.judging.helpers().chain(validators);
        let helpers = helpers.chain(&jury.generator).chain(&jury.reference);
        let sources = solutions.map(|solution| &solution.source);
        let mut driver_files = BTreeSet::new();
        for source in sources.chain(helpers.map(|helper| &helper.source)) {
            // A refused link must not hide its target from the program that the target belongs to.
            if !matches!(source, Source::Refused { .. }) {
                self.programs.extend(source.path().and_then(real));
            }
            if let Source::Code(code) = source {
                self.programs
                    .extend(code.scope.whole.as_deref().and_then(real));
                driver_files.extend(code.driver.iter().flat_map(|driver| driver.files.values()));
            }
        }
        // A checker may share the driver's headers.
        driver_files.retain(|file| !has_extension_in_any_case(file, &["h", "hh", "hpp", "hxx"]));
        self.programs
            .extend(driver_files.into_iter().filter_map(|file| real(file)));
    }

    /// Hides even the sizes of the test data. A folder of cases is covered as a whole, unless it
    /// holds a program or one of the `needed` paths. Then the files of its cases are covered one by one.
    pub fn cover_data(&mut self, needed: &[PathBuf]) {
        // A path may not exist yet, such as the cache. Its nearest existing folder stands in for it.
        let nearest_real = |path: &PathBuf| path.ancestors().find_map(real);
        let needed = Vec::from_iter(needed.iter().filter_map(nearest_real));
        let needed = needed.iter().chain(&self.programs);
        let visible: HashSet<&Path> = needed.flat_map(|path| path.ancestors()).collect();
        let to_cover = |file: &PathBuf| match file.parent() {
            Some(folder) if !visible.contains(folder) => folder.to_owned(),
            _ => file.clone(),
        };
        let files = self.data.iter().filter(|file| !file.is_symlink());
        let mut covered = Vec::from_iter(files.map(to_cover).collect::<BTreeSet<_>>());
        covered.dedup_by(|inner, outer| inner.starts_with(outer));
        self.covered = covered;
    }

    #[cfg(target_os = "linux")]
    pub fn covered(&self) -> &[PathBuf] {
        &self.covered
    }

    /// The paths to leave out of the system folders that programs may read.
    pub fn hidden(&self) -> Vec<PathBuf> {
        // An installed program, such as /bin/cat, stays available to all.
        let is_installed = |path: &Path| path.parent().is_some_and(|bin| bin.ends_with("bin"));
        let programs = self
            .programs
            .iter()
            .filter(|program| !is_installed(program));
        let mut hidden: Vec<PathBuf> = self.folders.iter().chain(programs).cloned().collect();
        hidden.sort();
        // A project at the top of a system folder cannot be hidden whole, so its parts stay listed.
        hidden.dedup_by(|inner, outer| inner.starts_with(&outer) && outer.components().count() > 4);
        hidden
    }

    /// Whether the real path `file` is test data, or part of a program other than `own`.
    pub fn forbids(&self, file: &Path, own: &Path) -> bool {
        let is_other_program =
            |outer: &Path| self.programs.contains(outer) && !own.starts_with(outer);
        self.data.contains(file) || file.ancestors().any(is_other_program)
    }

    /// Whether `file` is in the folder of a competing solution, and `own` is not in that folder.
    pub fn is_beside_other_solution(&self, file: &Path, own: &Path) -> bool {
        file.ancestors()
            .any(|outer| self.solution_folders.contains(outer) && !own.starts_with(outer))
    }

    /// Grants the right to read `paths`, except for the test data and the programs in them.
    /// Landlock rules can only allow, so a folder that holds either is granted entry by entry.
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
                pending.extend(entries(&path).filter(|entry| {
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
    path.real_path().ok()
}
