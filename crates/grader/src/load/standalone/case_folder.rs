//! Makes a problem out of a plain folder of cases, one that is neither a package nor a project's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::load::discover::cases::{self, CasesBySuite, FolderKind, Rules};
use crate::load::discover::unused;
use crate::load::submission::Submissions;
use crate::load::{ProblemResolver, Project, ScopedDiagnostics, unanswered};
use crate::model::{Case, Diagnostic, Judging, Problem, text};

/// At most this many names are listed in one message.
const MAX_LISTED: usize = 20;

#[derive(Clone, PartialEq)]
pub struct CaseFolder {
    pub path: PathBuf,
    /// The folder or the zip, as the user knows it.
    pub origin: PathBuf,
    pub kind: FolderKind,
    pub problem_id: String,
    /// The cases that are meant for other programs, each as `/suite/name`.
    pub left_out: BTreeSet<String>,
    /// Those of them for which that is a guess.
    pub doubtful: BTreeSet<String>,
}

/// All the cases in one folder. The scopes of its diagnostics have the form `/suite/name`.
pub struct Contents {
    found: CasesBySuite,
    diagnostics: ScopedDiagnostics,
}

impl Contents {
    pub fn read(folder: &Path, rules: Rules) -> Self {
        let mut diagnostics = ScopedDiagnostics::default();
        let found = cases::discover("", folder, rules, &mut diagnostics);
        Self { found, diagnostics }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.diagnostics.errors.is_empty()
    }

    /// Every case as `suite/name`, including the faulty ones.
    pub fn ids(&self) -> Vec<String> {
        let mut ids = Vec::new();
        for (suite, cases) in &self.found {
            ids.extend(cases.iter().map(|case| format!("{suite}/{}", case.name)));
        }
        for (scope, _) in &self.diagnostics.errors {
            ids.push(scope.trim_start_matches('/').to_owned());
        }
        ids
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.found.values().flatten().flat_map(Case::files)
    }

    fn ignored_outputs_note(&self, is_kept: impl Fn(&str) -> bool) -> Option<String> {
        let outputs = self.diagnostics.ignored_outputs.iter();
        let outputs = outputs.filter(|(scope, _)| is_kept(scope));
        let outputs = text::list(outputs.map(|(_, file)| file), MAX_LISTED);
        let note = "ignored as a program's output, since the case has another answer";
        (!outputs.is_empty()).then(|| format!("{note}: {outputs}"))
    }
}

impl CaseFolder {
    /// The folder that `--data origin` names, or that it was unpacked to.
    pub fn named(path: PathBuf, problem_id: String, origin: &Path, here: &Path) -> Self {
        Self {
            kind: if path == here {
                FolderKind::NamedCurrent
            } else {
                FolderKind::Named
            },
            path,
            origin: origin.to_owned(),
            problem_id,
            left_out: BTreeSet::new(),
            doubtful: BTreeSet::new(),
        }
    }

    pub fn load(
        &self,
        contents: &Contents,
        resolver: &ProblemResolver,
        judging: &Judging,
        submissions: &Submissions,
    ) -> Project {
        let (found, inputs) = (
            self.kept(&contents.found),
            self.kept(&contents.diagnostics.unanswered),
        );
        let is_kept = |scope: &str| !self.left_out.contains(scope);
        let solutions = || submissions.solutions(&self.problem_id, resolver.detector());
        let unanswered =
            unanswered::problem(&self.problem_id, inputs, resolver, judging, solutions);
        let mut project = Project {
            unanswered: Vec::from_iter(unanswered),
            diagnostics: contents.diagnostics.select(is_kept),
            data: contents.files().map(Path::to_owned).collect(),
            ..Project::default()
        };
        let diagnostics = &mut project.diagnostics;
        diagnostics
            .notes
            .extend(contents.ignored_outputs_note(is_kept));
        // A case that could not be read may have belonged to any suite.
        let is_complete = diagnostics.errors.is_empty();
        if found.is_empty() {
            if is_complete {
                let error = Diagnostic::new("no cases found").path(&self.origin);
                let help = "a case is a pair of files, such as 1.in and 1.out";
                diagnostics.errors.push(error.help(help));
            }
            return project;
        }
        if self.kind == FolderKind::Working && judging.helpers().next().is_none() {
            for path in unused::helpers_in(&self.path, resolver.helper_detector()) {
                let fix = "name it with --checker or --interactor";
                diagnostics
                    .warnings
                    .push(unused::helper_warning(&path, fix));
            }
        }
        let mut about_suites = ScopedDiagnostics::default();
        match resolver.suites(&self.problem_id, found, |_| is_complete, &mut about_suites) {
            Ok(suites) => project.problems.push(Problem {
                id: self.problem_id.clone(),
                solutions: solutions(),
                suites,
                judging: judging.clone(),
                ..Problem::default()
            }),
            Err(error) => diagnostics.errors.push(error),
        }
        diagnostics.extend(about_suites.select(|_| true));
        project
    }

    /// `cases` without those that are left out, and without empty suites.
    fn kept(&self, cases: &CasesBySuite) -> CasesBySuite {
        let mut kept = cases.clone();
        kept.retain(|suite, cases| {
            cases.retain(|case| !self.left_out.contains(&format!("/{suite}/{}", case.name)));
            !cases.is_empty()
        });
        kept
    }
}

/// A warning for each folder that has cases which no solution of this run gets, and which one may
/// have been meant to get.
pub fn left_out_warnings<'a>(folders: impl Iterator<Item = &'a CaseFolder>) -> Vec<Diagnostic> {
    let mut unused: BTreeMap<&Path, BTreeSet<String>> = BTreeMap::new();
    for CaseFolder { path, doubtful, .. } in folders {
        let cases = unused.entry(path).or_insert_with(|| doubtful.clone());
        cases.retain(|id| doubtful.contains(id));
    }
    unused.retain(|_, cases| !cases.is_empty());
    let warning = |(folder, cases): (&Path, BTreeSet<String>)| {
        let count = text::count(cases.len(), "case");
        let names = cases
            .iter()
            .map(|id| id.strip_prefix("/main/").unwrap_or(&id[1..]));
        let names = text::list(names, MAX_LISTED);
        let message = format!("left out {count} named for other programs: {names}");
        let help = "if any is meant for this solution, rename it, or give --data its folder";
        Diagnostic::new(message).path(folder).help(help)
    };
    unused.into_iter().map(warning).collect()
}
