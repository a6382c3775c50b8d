//! Searches for a submission's cases, when the user named none.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::assign_cases;
use super::case_folder::{CaseFolder, Contents};
use crate::build::CargoBinary;
use crate::load::context::LoadContext;
use crate::load::discover::cases::{FolderKind, Rules};
use crate::load::discover::own_outputs::OwnOutputs;
use crate::load::discover::unused;
use crate::load::discover::walk::{self, TEST_FOLDERS};
use crate::load::package::Package;
use crate::load::project::locate::{self, problem_ids};
use crate::load::project::names::ProblemNames;
use crate::load::submission::{Submission, Submissions};
use crate::load::{ProblemResolver, Project, TESTDATA};
use crate::model::{Diagnostic, Judging, Trust, text};

/// The folders of a package that hold its solutions and its cases.
const PACKAGE_PARTS: [&str; 4] = ["submissions", "solutions", "data", "tests"];
/// How many folders are searched upwards for a package: enough for its `submissions/accepted/x/main.cpp`.
const PACKAGE_DEPTH: usize = 4;

/// Where a submission's cases are.
#[derive(Clone, PartialEq)]
pub enum CaseSource {
    /// The part of the project that this filter selects.
    Project(PathBuf),
    Package(Box<Package>),
    Folder(CaseFolder),
}

pub struct Search<'a> {
    context: &'a LoadContext<'a>,
    resolver: &'a ProblemResolver<'a>,
    judging: Judging,
    own_outputs: OwnOutputs,
    /// All the submissions of the run.
    submissions: &'a [Submission],
    /// The submissions that are folders, by their real paths.
    submission_folders: BTreeMap<PathBuf, &'a Submission>,
    /// The folder in which the submissions lie side by side, if there are several and they all do.
    shared_parent: Option<PathBuf>,
    /// The folders that have been read, so that each is read only once.
    contents: BTreeMap<PathBuf, Contents>,
    /// Folders that have cases, but were passed over for others.
    passed_over: BTreeSet<PathBuf>,
    /// The folders whose cases some submission gets.
    used: BTreeSet<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(
        resolver: &'a ProblemResolver,
        submissions: &'a [Submission],
    ) -> Result<Self, Diagnostic> {
        let with_folder = |submission: &'a Submission| Some((submission.folder()?, submission));
        let mut parents = BTreeSet::from_iter(submissions.iter().map(Submission::parent));
        let is_shared = submissions.len() > 1 && parents.len() == 1;
        let judging = resolver.judging()?;
        let mut own_outputs = OwnOutputs::new(judging.named_files().output);
        // A student's program has not run in the teacher's folder.
        if resolver.context.flags.trust == Trust::Own {
            for path in submissions.iter().filter_map(Submission::path) {
                own_outputs.add_quoted(&path, &resolver.context.config.languages);
            }
        }
        Ok(Self {
            context: resolver.context,
            resolver,
            judging,
            own_outputs,
            submissions,
            submission_folders: submissions.iter().rev().filter_map(with_folder).collect(),
            shared_parent: if is_shared {
                parents.pop_first().flatten()
            } else {
                None
            },
            contents: BTreeMap::new(),
            passed_over: BTreeSet::new(),
            used: BTreeSet::new(),
        })
    }

    /// Tries each place where cases may be, from the most certain to the least.
    pub fn source_for(&mut self, submission: &Submission) -> Result<CaseSource, Diagnostic> {
        let (root, path) = (self.context.root, submission.path());
        let folders = self.folders_for(submission);
        if let Some(package) = folders.iter().find_map(|folder| package_around(folder)) {
            return Ok(CaseSource::Package(package.into()));
        }
        if let Some(data) = folders
            .iter()
            .find(|folder| locate::is_problem_data(root, folder))
        {
            return Ok(CaseSource::Project(data.clone()));
        }
        if let (Some(root), Some(path)) = (root, &path)
            && let Some(id) = locate::folder_holding(root, path)
            && root.join(TESTDATA).join(&id).exists()
            && problem_ids(root).contains(&id)
        {
            self.pass_over(&folders);
            return Ok(CaseSource::Project(id.into()));
        }
        let LoadContext {
            here,
            config,
            flags,
            ..
        } = self.context;
        let likely_problem = || {
            ProblemNames::new(root?, here, config).problem_for(path.as_deref(), flags.trust, true)
        };
        for (index, folder) in folders.iter().enumerate() {
            if let Some(package) = Package::at(folder) {
                return Ok(CaseSource::Package(package.into()));
            }
            if self.has_cases(folder) {
                self.pass_over(&folders[index + 1..]);
                if let (Some(root), Some(id)) = (root, likely_problem()) {
                    self.passed_over.insert(root.join(TESTDATA).join(id));
                }
                return self.cases_for(submission, folder);
            }
        }
        let package_above =
            |folder: &PathBuf| folder.ancestors().take(PACKAGE_DEPTH).find_map(Package::at);
        if let Some(package) = folders.iter().find_map(package_above) {
            return Ok(CaseSource::Package(package.into()));
        }
        if let Some(id) = likely_problem() {
            return Ok(CaseSource::Project(id.into()));
        }
        match self.shared_parent.clone() {
            Some(folder) if self.has_cases(&folder) => self.cases_for(submission, &folder),
            _ => Err(self.no_cases_error(&folders)),
        }
    }

    /// The real paths of the folders to look in, best first.
    fn folders_for(&self, submission: &Submission) -> Vec<PathBuf> {
        let here = Some(self.context.here.to_owned());
        let package = || Some(self.cargo_binary(submission)?.package.folder);
        let order = match self.context.flags.trust {
            Trust::Untrusted if self.submission_around(self.context.here).is_some() => vec![],
            // The folder that holds a submitted file may be the student's too.
            Trust::Untrusted => vec![here],
            // Solutions that are compared should get the same cases.
            Trust::Own if self.submissions.len() > 1 => {
                vec![here, package(), submission.parent(), submission.folder()]
            }
            Trust::Own => vec![submission.folder(), submission.parent(), package(), here],
        };
        let mut seen = BTreeSet::new();
        let folders = order.into_iter().flatten();
        folders
            .filter(|folder| seen.insert(folder.clone()))
            .collect()
    }

    /// The binary of a Cargo package that the user's own `submission` stands for, if it is one.
    fn cargo_binary(&self, submission: &Submission) -> Option<CargoBinary> {
        if self.context.flags.trust == Trust::Untrusted {
            return None;
        }
        CargoBinary::find(&submission.path()?).ok()?
    }

    /// The submission whose folder is, or holds, the real path `path`.
    fn submission_around(&self, path: &Path) -> Option<&Submission> {
        let mut folders = path.ancestors();
        folders.find_map(|folder| self.submission_folders.get(folder).copied())
    }

    fn read(&mut self, folder: &Path, kind: FolderKind) -> &Contents {
        let rules = Rules::new(kind, &self.judging).doubting(&self.own_outputs);
        let entry = self.contents.entry(folder.to_owned());
        entry.or_insert_with(|| Contents::read(folder, rules))
    }

    fn has_cases(&mut self, folder: &Path) -> bool {
        // The project's own `testdata/` holds problems, not suites.
        let is_project = Some(folder) == self.context.root && folder.join(TESTDATA).exists();
        !is_project && !self.read(folder, FolderKind::Working).is_empty()
    }

    fn pass_over(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if self.has_cases(folder) {
                self.passed_over.insert(folder.clone());
            }
        }
    }

    /// The cases in the working folder `folder` that are meant for `submission`.
    fn cases_for(
        &mut self,
        submission: &Submission,
        folder: &Path,
    ) -> Result<CaseSource, Diagnostic> {
        let path = submission.path().unwrap_or_default();
        let binary = self.cargo_binary(submission);
        let binaries = binary.iter().flat_map(|binary| binary.package.binaries());
        let binaries = Vec::from_iter(binaries.map(|target| target.stem()));
        let stem = match binary {
            Some(binary) if binary.target.stem() != "main" => binary.target.stem(),
            _ => text::name(path.file_stem().unwrap_or_default()),
        };
        let mut left_out = BTreeSet::new();
        // The name of an untrusted submission must not decide which cases it, or any other, gets.
        if self.context.flags.trust == Trust::Own {
            let ids = self.read(folder, FolderKind::Working).ids();
            let mut stems = [self.source_stems(folder), binaries.clone()].concat();
            if !stem.is_empty() {
                stems.push(stem.clone());
            }
            let is_assigned = assign_cases::assign(&stem, &stems, &ids);
            if !is_assigned.contains(&true) {
                let name = &submission.name;
                let message =
                    format!("no cases for {name}: those here are named for other programs");
                let help = format!(
                    "name its cases {stem}1.in and {stem}1.out, or give --data the folder that holds them"
                );
                return Err(Diagnostic::new(message).path(folder).help(help));
            }
            let others = ids.iter().zip(is_assigned).filter(|(_, is_own)| !is_own);
            left_out.extend(others.map(|(id, _)| format!("/{id}")));
        }
        let problem_id = match stem.split(['_', '-', '.', ' ']).next() {
            Some(first_word) if !left_out.is_empty() => first_word.to_owned(),
            _ => folder.file_name().map_or("cases".to_owned(), text::name),
        };
        self.used.insert(folder.to_owned());
        let mut doubtful = left_out.clone();
        doubtful.retain(|id| !is_in_folder_of_binary(id, &binaries));
        Ok(CaseSource::Folder(CaseFolder {
            doubtful,
            path: folder.to_owned(),
            origin: folder.to_owned(),
            kind: FolderKind::Working,
            problem_id,
            left_out,
        }))
    }

    /// The names, without their extensions, of the source files in `folder`.
    fn source_stems(&self, folder: &Path) -> Vec<String> {
        let files = walk::entries(folder).map(|entry| entry.path());
        let languages = &self.context.config.languages;
        let is_like_submission = |file: &Path| {
            let mut paths = self.submissions.iter().filter_map(Submission::path);
            languages
                .for_file(file)
                .is_some_and(|language| paths.any(|path| language.is_source(&path)))
        };
        let sources =
            files.filter(|file| languages.marks_a_program(file) || is_like_submission(file));
        sources
            .filter_map(|file| file.file_stem().map(text::name))
            .collect()
    }

    fn no_cases_error(&self, folders: &[PathBuf]) -> Diagnostic {
        let LoadContext { here, config, .. } = self.context;
        if folders.is_empty() {
            let help =
                "name the cases with --data or --problem; if the code is your own, add --trusted";
            return Diagnostic::new("no cases found: those inside a submission are not used")
                .help(help);
        }
        let ids = self.context.root.map(problem_ids).unwrap_or_default();
        let mut nearby = folders
            .iter()
            .flat_map(|folder| unused::case_folders_in(folder, &config.languages));
        let help = if !ids.is_empty() {
            let ids = ids.join(", ");
            &format!("choose one of the project's problems with --problem: {ids}")
        } else if let Some(folder) = nearby.next() {
            let folder = text::relative(&folder, here);
            &format!(
                "there are cases under {folder}/; give --data the folder with those for this solution"
            )
        } else if self.context.flags.trust == Trust::Untrusted {
            "name a folder or a zip with --data; cases beside a submission are used only with --trusted"
        } else {
            "put 1.in and 1.out there, or name a folder or a zip with --data"
        };
        let shown = |folder: &PathBuf| text::relative(folder, here) + "/";
        let folders = Vec::from_iter(folders.iter().map(shown)).join(" and ");
        let inner = TEST_FOLDERS.map(|name| format!("{name}/")).join(", ");
        let message = format!("no cases found; looked in {folders}, and in {inner} there");
        Diagnostic::new(message).help(help)
    }

    /// Makes the problem that `submissions` are to solve with the cases of `folder`.
    pub fn load(
        &mut self,
        folder: &CaseFolder,
        submissions: &Submissions,
    ) -> Result<Project, Diagnostic> {
        self.read(&folder.path, folder.kind);
        let contents = &self.contents[&folder.path];
        if folder.kind == FolderKind::Working {
            let inner = unused::case_folders_in(&folder.path, &self.context.config.languages);
            self.passed_over.extend(inner);
            if self.context.flags.trust == Trust::Untrusted {
                self.check_no_case_was_submitted(&folder.path, contents)?;
            }
        }
        locate::check_no_settings_lost(&folder.path)?;
        Ok(folder.load(contents, self.resolver, &self.judging, submissions))
    }

    /// Fails if a student may have supplied some of the cases in the working folder `top`.
    fn check_no_case_was_submitted(
        &self,
        top: &Path,
        contents: &Contents,
    ) -> Result<(), Diagnostic> {
        for folder in BTreeSet::from_iter(contents.files().filter_map(Path::parent)) {
            if let Some(Submission { name, .. }) = self.submission_around(folder) {
                let message = format!("{name} is both a submission and a folder of cases");
                let help = "leave it out of the submissions, or name the cases with --data";
                return Err(Diagnostic::new(message).help(help));
            }
        }
        // A course site puts the student's name before each file that was sent.
        let stems = self.source_stems(top);
        for file in contents.files().filter(|file| file.parent() == Some(top)) {
            if assign_cases::is_named_like_some(&text::file_name(file), &stems) {
                let message = "this case is named like a submission, so a student may have sent it";
                let help = "put your own cases in a folder of their own, and name it with --data";
                return Err(Diagnostic::new(message).path(file).help(help));
            }
        }
        Ok(())
    }

    /// A warning for each folder with cases that the search saw and no submission gets.
    pub fn unused_folder_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.passed_over.difference(&self.used).map(|folder| {
            let shown = text::shell_word(&text::relative(folder, self.context.here));
            let warning = Diagnostic::new("the cases in this folder were not used").path(folder);
            warning.help(format!("--data {shown} takes them"))
        })
    }
}

/// Whether the case `/suite/name` lies in a folder that is named after one of a Cargo package's
/// `binaries`, as `tests/b/` is. The suite `main` is not a folder.
fn is_in_folder_of_binary(id: &str, binaries: &[String]) -> bool {
    let mut folders = id.rsplit('/').skip(1).filter(|name| *name != "main");
    folders.any(|name| binaries.iter().any(|binary| binary == name))
}

/// The package that `folder` is, or whose solutions or cases hold it.
fn package_around(folder: &Path) -> Option<Package> {
    let is_part = |inner: &&Path| PACKAGE_PARTS.iter().any(|part| inner.ends_with(part));
    let parts = folder.ancestors().take(PACKAGE_DEPTH - 1).filter(is_part);
    let roots = [folder].into_iter().chain(parts.filter_map(Path::parent));
    roots.filter_map(Package::at).find(Package::is_supported)
}
