//! Finds the cases for a solution that came with none named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::assign_cases;
use crate::load::config::{Config, ProblemTable};
use crate::load::discover::cases::{self, Rules};
use crate::load::discover::detect_program::ProgramDetector;
use crate::load::discover::unused;
use crate::load::discover::walk::TEST_FOLDERS;
use crate::load::package::Package;
use crate::load::project::locate::{is_projects, lost_settings, problem_around, problem_for};
use crate::load::project::suites::{Found, Tables};
use crate::load::submission::{Submission, Submissions};
use crate::load::{Project, ScopedDiagnostic, ScopedDiagnostics, Settings, TESTDATA, problem_ids};
use crate::model::{Case, Diagnostic, Diagnostics, Judging, Problem, Suite, Trust, text};

/// The folders of a package that hold its solutions and its cases.
const PACKAGE_PARTS: [&str; 4] = ["submissions", "solutions", "data", "tests"];
/// Far enough up for a package's own `submissions/accepted/x/main.cpp`.
const PACKAGE_DEPTH: usize = 4;

/// Where an entrant's cases are.
#[derive(Clone, PartialEq)]
pub enum Place {
    /// A filter of the project.
    Project(PathBuf),
    Package(Package),
    /// All that is under a folder, with the name that it goes by.
    Data(PathBuf, String),
    /// Some of those of a working folder: the scopes left to other programs, and the name.
    Working(PathBuf, Vec<String>, String),
}

/// What one folder holds. Scopes have the form `/suite/name`.
pub struct Contents {
    found: Found,
    diagnostics: ScopedDiagnostics,
}

impl Contents {
    /// Every case as `suite/name`, the faulty ones too.
    fn ids(&self) -> Vec<String> {
        let cases = self.found.iter().flat_map(|(suite, cases)| {
            cases
                .iter()
                .map(move |case| format!("{suite}/{}", case.name))
        });
        let faulty = self
            .diagnostics
            .errors
            .iter()
            .map(|error| error.scope.trim_start_matches('/').to_owned());
        cases.chain(faulty).collect()
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.found.values().flatten().flat_map(Case::files)
    }
}

pub struct Search<'a> {
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub data: Option<&'a Path>,
    pub flags: Settings,
    /// All the solutions of the run.
    pub submissions: &'a [Submission],
    pub trust: Trust,
    pub config: &'a Config,
    pub judging: Judging,
    pub seen: BTreeMap<PathBuf, Contents>,
    /// Folders with cases that were passed over for others.
    pub passed_over: BTreeSet<PathBuf>,
}

impl Search<'_> {
    fn contents(&mut self, folder: &Path, working: bool) -> &Contents {
        let rules = Rules {
            needs_answers: self.judging.interactor().is_none(),
            ans_wins: true,
            allows_orphans: working || folder == self.here,
            working,
        };
        self.seen.entry(folder.to_owned()).or_insert_with(|| {
            let mut diagnostics = ScopedDiagnostics::default();
            let found = cases::discover("", folder, rules, &mut diagnostics);
            Contents { found, diagnostics }
        })
    }

    pub fn place_of(&mut self, submission: &Submission) -> Result<Place, Diagnostic> {
        let (root, folders) = (self.root, self.folders_for(submission));
        if let Some(package) = folders.iter().find_map(|folder| package_around(folder)) {
            return Ok(Place::Package(package));
        }
        if let Some(folder) = folders.iter().find(|folder| is_projects(root, folder)) {
            return Ok(Place::Project(folder.clone()));
        }
        let anchor = submission.anchor();
        let own_problem = root.and_then(|root| {
            problem_around(root, anchor.as_deref()?)
                .filter(|id| root.join(TESTDATA).join(id).exists())
        });
        if let Some(id) = own_problem {
            self.pass_over(&folders);
            return Ok(Place::Project(id.into()));
        }
        for (index, folder) in folders.iter().enumerate() {
            if let Some(package) = Package::at(folder) {
                return Ok(Place::Package(package));
            }
            if self.has_cases(folder) {
                self.pass_over(&folders[index + 1..]);
                if let Some((root, id)) =
                    root.and_then(|root| Some((root, problem_for(root, anchor.as_deref(), true)?)))
                {
                    self.passed_over.insert(root.join(TESTDATA).join(id));
                }
                return self.share_of(submission, folder);
            }
        }
        let mut above = folders
            .iter()
            .flat_map(|folder| folder.ancestors().take(PACKAGE_DEPTH));
        if let Some(package) = above.find_map(Package::at) {
            return Ok(Place::Package(package));
        }
        if let Some(id) = root.and_then(|root| problem_for(root, anchor.as_deref(), true)) {
            return Ok(Place::Project(id.into()));
        }
        match self.folder_of_all() {
            Some(folder) if self.has_cases(&folder) => self.share_of(submission, &folder),
            _ => Err(self.nowhere(&folders)),
        }
    }

    /// The real paths of the folders to look in, best first.
    fn folders_for(&self, submission: &Submission) -> Vec<PathBuf> {
        let (inside, beside, here) = (
            submission.folder(),
            submission.parent(),
            Some(self.here.to_owned()),
        );
        let order = match self.trust {
            // The folder of a submitted file may be the student's too.
            Trust::Untrusted => [
                here.filter(|here| self.submission_around(here).is_none()),
                None,
                None,
            ],
            // Solutions that are compared should get the same cases.
            Trust::Own if self.submissions.len() > 1 => [here, beside, inside],
            Trust::Own => [inside, beside, here],
        };
        let mut folders: Vec<PathBuf> = order.into_iter().flatten().collect();
        folders.dedup();
        folders
    }

    /// The folder in which several submissions lie side by side, which is none of theirs.
    fn folder_of_all(&self) -> Option<PathBuf> {
        let [first, others @ ..] = self.submissions else {
            return None;
        };
        let folder = first.parent()?;
        let is_shared = !others.is_empty()
            && others
                .iter()
                .all(|other| other.parent().as_ref() == Some(&folder));
        is_shared.then_some(folder)
    }

    fn submission_around(&self, path: &Path) -> Option<&Submission> {
        let mut submissions = self.submissions.iter();
        submissions.find(|submission| {
            submission
                .folder()
                .is_some_and(|folder| path.starts_with(folder))
        })
    }

    /// The error, if a student may have brought some of the cases of the working folder `top`.
    fn cases_of_a_submission(&self, top: &Path, contents: &Contents) -> Option<Diagnostic> {
        let folders: BTreeSet<&Path> = contents.files().filter_map(Path::parent).collect();
        if let Some(submission) = folders
            .into_iter()
            .find_map(|folder| self.submission_around(folder))
        {
            let error = Diagnostic::new(format!(
                "{} is both a submission and a folder of cases",
                submission.name
            ));
            return Some(
                error.help("leave it out of the submissions, or name the cases with --data"),
            );
        }
        // A course site puts the student's name before each file that was sent.
        let sources = self.stems_in(top);
        let mut files = contents.files().filter(|file| file.parent() == Some(top));
        let file = files.find(|file| {
            assign_cases::has_name_of_any(
                &text::name(file.file_name().unwrap_or_default()),
                &sources,
            )
        })?;
        Some(
            Diagnostic::new("this case is named like a submission, so a student may have sent it")
                .path(file)
                .help("put your own cases in a folder of their own, and name it with --data"),
        )
    }

    fn pass_over(&mut self, folders: &[PathBuf]) {
        for folder in folders {
            if self.has_cases(folder) {
                self.passed_over.insert(folder.clone());
            }
        }
    }

    fn has_cases(&mut self, folder: &Path) -> bool {
        // The project's own `testdata/` holds problems, not suites.
        if Some(folder) == self.root && folder.join(TESTDATA).exists() {
            return false;
        }
        let contents = self.contents(folder, true);
        !contents.found.is_empty() || !contents.diagnostics.errors.is_empty()
    }

    /// The cases of the working folder `folder` that are for `submission`.
    fn share_of(&mut self, submission: &Submission, folder: &Path) -> Result<Place, Diagnostic> {
        let own_name = folder.file_name().map_or("cases".to_owned(), text::name);
        // The name of a submission must not decide which cases it, or any other, gets.
        if self.trust == Trust::Untrusted {
            return Ok(Place::Working(folder.to_owned(), Vec::new(), own_name));
        }
        let ids = self.contents(folder, true).ids();
        let stem = submission
            .anchor()
            .as_deref()
            .and_then(Path::file_stem)
            .map(text::name)
            .unwrap_or_default();
        let mut stems = self.stems_in(folder);
        stems.extend((!stem.is_empty()).then(|| stem.clone()));
        let shares = assign_cases::share(
            &stem,
            &stems,
            &Vec::from_iter(ids.iter().map(String::as_str)),
        );
        if !shares.contains(&true) {
            let error = Diagnostic::new(format!(
                "no cases for {}: those here are named for other programs",
                submission.name
            ));
            return Err(error.path(folder).help(format!(
                "name its cases {stem}1.in and {stem}1.out, or give --data the folder that holds them"
            )));
        }
        let others = ids.into_iter().zip(shares).filter(|(_, is_its)| !is_its);
        let others: Vec<String> = others.map(|(id, _)| format!("/{id}")).collect();
        let name = if others.is_empty() {
            own_name
        } else {
            stem.split(['_', '-', '.', ' '])
                .next()
                .unwrap_or_default()
                .to_owned()
        };
        Ok(Place::Working(folder.to_owned(), others, name))
    }

    fn stems_in(&self, folder: &Path) -> Vec<String> {
        let files = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let sources = files.filter(|file| self.config.languages.for_file(file).is_some());
        sources
            .filter_map(|file| Some(text::name(file.file_stem()?)))
            .collect()
    }

    fn nowhere(&self, folders: &[PathBuf]) -> Diagnostic {
        if folders.is_empty() {
            return Diagnostic::new("no cases found: those inside a submission are not used").help(
                "name the cases with --data or --problem; if the code is your own, add --trusted",
            );
        }
        let near = folders
            .iter()
            .flat_map(|folder| unused::folders_in(folder, &self.config.languages))
            .next();
        let places: Vec<String> = folders
            .iter()
            .map(|folder| text::relative(folder, self.here) + "/")
            .collect();
        let inner = TEST_FOLDERS.map(|name| format!("{name}/")).join(", ");
        let help = match self.root.map(problem_ids).filter(|ids| !ids.is_empty()) {
            Some(ids) => format!(
                "choose one of the project's problems with --problem: {}",
                ids.join(", ")
            ),
            None => match near {
Some(near) => format!("there are cases under {}/; give --data the folder with those for this solution", text::relative(&near, self.here)),
None if self.trust == Trust::Untrusted => "name a folder or a zip with --data; cases beside a submission are used only with --trusted".to_owned(),
None => "put 1.in and 1.out there, or name a folder or a zip with --data".to_owned(),
}};
        Diagnostic::new(format!(
            "no cases found; looked in {}, and in {inner} there",
            places.join(" and ")
        ))
        .help(help)
    }

    pub fn problem(
        &mut self,
        place: &Place,
        submissions: &Submissions,
        detector: ProgramDetector,
    ) -> Project {
        let (folder, others, id) = match place {
            Place::Working(folder, others, id) => (folder, &others[..], id),
            Place::Data(folder, id) => (folder, &[][..], id),
            Place::Project(_) | Place::Package(_) => return Project::default(),
        };
        let is_working = matches!(place, Place::Working(..));
        if is_working {
            self.passed_over
                .extend(unused::folders_in(folder, &self.config.languages));
        }
        self.contents(folder, is_working);
        let contents = &self.seen[folder];
        let own_cases = (is_working && self.trust == Trust::Untrusted)
            .then(|| self.cases_of_a_submission(folder, contents));
        if let Some(error) = own_cases.flatten().or_else(|| lost_settings(folder)) {
            return Project::failed(vec![error]);
        }
        let others: BTreeSet<&String> = others.iter().collect();
        let mut found = contents.found.clone();
        for (suite, cases) in &mut found {
            cases.retain(|case| !others.contains(&format!("/{suite}/{}", case.name)));
        }
        found.retain(|_, cases| !cases.is_empty());
        let heard = |diagnostics: &[ScopedDiagnostic]| -> Vec<Diagnostic> {
            diagnostics
                .iter()
                .filter(|finding| !others.contains(&finding.scope))
                .map(|finding| finding.diagnostic.clone())
                .collect()
        };
        let mut project = Project {
            diagnostics: Diagnostics {
                errors: heard(&contents.diagnostics.errors),
                warnings: heard(&contents.diagnostics.warnings),
                ..Diagnostics::default()
            },
            data: contents.files().map(Path::to_owned).collect(),
            ..Project::default()
        };
        let scratch = contents
            .diagnostics
            .scratch
            .iter()
            .filter(|(case, _)| !others.contains(case));
        let scratch: Vec<&str> = scratch.map(|(_, file)| file.as_str()).collect();
        if !scratch.is_empty() {
            project.diagnostics.notes.push(format!(
                "taken for a program's output, since the case has another answer: {}",
                unused::list(scratch.into_iter())
            ));
        }
        if found.is_empty() {
            if project.diagnostics.errors.is_empty() {
                let error = Diagnostic::new("no cases found").path(self.data.unwrap_or(folder));
                project
                    .diagnostics
                    .errors
                    .push(error.help("a case is a pair of files, such as 1.in and 1.out"));
            }
            return project;
        }
        // A case that could not be read may have been of any suite.
        let is_whole = project.diagnostics.errors.is_empty();
        if is_working && self.judging.checkers().is_empty() {
            project.diagnostics.warnings.extend(
                unused::helpers_in(folder, detector, "name it with --checker or --interactor")
                    .filter(|_| self.judging.interactor().is_none()),
            );
        }
        let tables = Tables {
            problem: id,
            table: &ProblemTable::default(),
            file: &self.config.file,
            defaults: self.config.defaults,
            flags: self.flags,
        };
        let mut diagnostics = ScopedDiagnostics::default();
        project
            .problems
            .extend(tables.suites(found, &mut diagnostics, 0).map(|suites| {
                Problem {
                    id: id.clone(),
                    solutions: submissions.solutions(detector),
                    suites: suites
                        .into_iter()
                        .map(|suite| Suite {
                            is_complete: is_whole,
                            ..suite
                        })
                        .collect(),
                    judging: self.judging.clone(),
                    ..Problem::default()
                }
            }));
        project
            .diagnostics
            .errors
            .extend(heard(&diagnostics.errors));
        project
            .diagnostics
            .warnings
            .extend(heard(&diagnostics.warnings));
        project
    }
}

/// The package that `folder` is, or among whose solutions or cases it lies.
fn package_around(folder: &Path) -> Option<Package> {
    let is_part = |inner: &&Path| PACKAGE_PARTS.iter().any(|part| inner.ends_with(part));
    let parts = folder.ancestors().take(PACKAGE_DEPTH - 1).filter(is_part);
    let roots = [folder].into_iter().chain(parts.filter_map(Path::parent));
    roots.filter_map(Package::at).find(Package::is_supported)
}
