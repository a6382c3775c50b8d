//! Loads what `grader class` grades: every student's answer to every problem of an assignment.

mod answers;
mod download;
mod entry_names;
mod problems;
mod roster;

use std::path::{Path, PathBuf};

use self::answers::{Answers, Found, Wanted};
use self::download::Download;
use self::problems::Assignment;
pub use self::roster::RosterRequest;
use super::context::LoadContext;
use super::standalone::find_language;
use super::submission::{Rules, Submission, SubmissionKind, Submissions, Work};
use super::{Overrides, ProblemResolver, Project, TESTDATA};
use crate::exec::RealPath;
use crate::model::{
    Answer, Class, Diagnostic, Enrolment, Roster, Sender, Site, names, suggest_or_list, text,
};
use crate::support::cache::Cache;

/// What `grader class` asks for.
pub struct ClassRequest<'a> {
    /// The download, or the folder of submissions.
    pub path: &'a Path,
    pub roster: Option<RosterRequest<'a>>,
    /// The names that `--problem` gives. If there are none, all the problems are graded.
    pub problems: &'a [String],
    /// The names that `--student` gives. If there are none, everyone is graded.
    pub students: &'a [String],
    pub data: Option<&'a Path>,
    pub language: Option<&'a str>,
    /// The reports of this run, which are no submissions wherever they are.
    pub reports: &'a [PathBuf],
    pub flags: &'a Overrides,
    pub root: Option<&'a Path>,
    pub here: &'a Path,
    pub cache: &'a Cache,
}

impl ClassRequest<'_> {
    pub fn load(&self) -> Project {
        let load_all = |context: &LoadContext| self.load_all(context);
        let mut project = LoadContext::load(self.root, self.here, self.flags, load_all);
        project.archive = self.data.filter(|data| data.is_file()).map(Path::to_owned);
        let roster = self.roster.map(|roster| roster.path);
        project.private = roster
            .into_iter()
            .chain([self.path])
            .map(Path::to_owned)
            .collect();
        project
    }

    fn load_all(&self, context: &LoadContext) -> Result<Project, Diagnostic> {
        self.check_no_cases_inside()?;
        let languages = &context.config.languages;
        let language = self.language.map(|name| find_language(languages, name));
        let language = language.transpose()?;
        let assignment = Assignment::find(self, context)?;
        let ids = Vec::from_iter(assignment.problems.iter().map(|(id, _)| id.clone()));
        let roster = self
            .roster
            .map(|roster| roster.read(&assignment.graded_ids()));
        let roster = roster.transpose()?;
        let roster_file = self.roster.map(|roster| roster.path.to_owned());
        let others = Vec::from_iter(self.reports.iter().cloned().chain(roster_file));
        let mut download = Download::open(self.path, &ids, &others)?;
        self.keep_chosen(&mut download, roster.as_ref())?;

        let folders = assignment.folders(context);
        let resolver = |folders| ProblemResolver::new(context, context.root_or_here(), folders);
        let resolvers = Vec::from_iter(folders.iter().map(Option::as_ref).map(resolver));
        let mut wanted = Vec::new();
        for ((id, is_graded), resolver) in assignment.problems.iter().zip(&resolvers) {
            let mut detector = resolver.detector();
            (detector.forced, detector.workspace) = (language, None);
            wanted.push(Wanted {
                id: id.clone(),
                patterns: resolver.table.matcher.clone().unwrap_or_default(),
                detector,
                is_graded: *is_graded,
                is_output_only: detector.takes_outputs()
                    || assignment.is_output_only_package(id, self, context),
            });
        }
        let mut submissions = Vec::new();
        for index in 0..download.parcels.len() {
            submissions.extend(self.open_parcel(&mut download, index, &wanted));
        }
        let submissions = Submissions {
            all: submissions.iter().collect(),
            language,
            trust: self.flags.trust,
            cache: self.cache,
        };
        let mut project = assignment.load(self, context, &submissions)?;
        project.diagnostics.notes.extend(download.notes);
        project.class = Some(Class {
            senders: download.parcels.into_iter().map(|it| it.sender).collect(),
            roster,
            is_whole: self.students.is_empty(),
        });
        Ok(project)
    }

    /// Otherwise the folders of the project would be graded as students.
    fn check_no_cases_inside(&self) -> Result<(), Diagnostic> {
        let real = self.path.real_path();
        let real = real.map_err(|cause| Diagnostic::unreadable(self.path, &cause))?;
        let cases = self
            .data
            .map(Path::to_owned)
            .or(self.root.map(|root| root.join(TESTDATA)));
        if cases
            .and_then(|it| it.real_path().ok())
            .is_some_and(|it| it.starts_with(real))
        {
            let error = Diagnostic::new("this folder holds the test data too").path(self.path);
            return Err(error.help("put the submissions in a folder of their own"));
        }
        Ok(())
    }

    /// Leaves out the students that `--student` does not name, by either of their names or their id.
    fn keep_chosen(
        &self,
        download: &mut Download,
        roster: Option<&Roster>,
    ) -> Result<(), Diagnostic> {
        if self.students.is_empty() {
            return Ok(());
        }
        let enrolment = roster.map(Enrolment::new);
        let known_as = |sender: &Sender| {
            let people = enrolment.iter().flat_map(|it| it.people(&it.owner(sender)));
            let listed = people.flat_map(|person| [person.name.clone(), person.id.clone()]);
            Vec::from_iter(
                [&sender.label, sender.id()]
                    .map(str::to_owned)
                    .into_iter()
                    .chain(listed),
            )
        };
        let is_called = |sender: &Sender, word: &String| {
            known_as(sender).iter().any(|name| names::holds(name, word))
        };
        let senders = || download.parcels.iter().map(|parcel| &parcel.sender);
        if let Some(word) = self
            .students
            .iter()
            .find(|word| !senders().any(|it| is_called(it, word)))
        {
            let labels = Vec::from_iter(senders().map(|sender| &sender.label));
            let error = Diagnostic::new(format!("there is no submission from `{word}`"));
            return Err(error
                .path(self.path)
                .help(suggest_or_list(word, &labels, "students")));
        }
        download.parcels.retain(|parcel| {
            self.students
                .iter()
                .any(|word| is_called(&parcel.sender, word))
        });
        Ok(())
    }

    /// Notes in the parcel's sender what they sent for each problem, and returns their programs.
    fn open_parcel(
        &self,
        download: &mut Download,
        index: usize,
        wanted: &[Wanted],
    ) -> Vec<Submission> {
        let graded = || {
            wanted
                .iter()
                .enumerate()
                .filter(|(_, problem)| problem.is_graded)
        };
        let Some((_, first)) = graded().next() else {
            return Vec::new();
        };
        let rules = Rules {
            detector: first.detector,
            ignores: &|file| graded().all(|(_, problem)| problem.detector.ignores(file)),
            is_problem: &|stem| {
                wanted
                    .iter()
                    .any(|it| names::key(&it.id) == names::key(stem))
            },
            is_from_canvas: matches!(download.parcels[index].sender.id, Some((Site::Canvas, _))),
        };
        let parcel_has_text = download.parcels[index].has_typed_text;
        let work = match Work::new(&rules, self.cache, |copier| download.copy(index, copier)) {
            Ok(work) if parcel_has_text && work.files.is_empty() && work.unopened.is_empty() => {
                Err("there is no file, only text or a link typed into the site".to_owned())
            }
            Ok(work) => Ok(work),
            Err(cause) => Err(format!(
                "cannot open the submission: {}",
                text::reason(&cause)
            )),
        };
        let answers = work.as_ref().map(|work| Answers::new(work, &rules, wanted));
        let (sender, mut programs) = (&mut download.parcels[index].sender, Vec::new());
        for (position, problem) in graded() {
            let answer = match answers.as_ref().map(|answers| answers.find(position)) {
                Ok(Found::Program { source, doubt }) => {
                    let kind = SubmissionKind::Answer(problem.id.clone(), source);
                    programs.push(Submission {
                        name: sender.label.clone(),
                        kind,
                    });
                    Answer::Program { doubt }
                }
                Ok(Found::Unclear(why)) => Answer::Unclear(why),
                Ok(Found::Nothing) => continue,
                Err(why) => Answer::Unclear((*why).clone()),
            };
            sender.answers.insert(problem.id.clone(), answer);
        }
        if parcel_has_text && sender.answers.len() < graded().count() {
            sender
                .remarks
                .push("also typed text into the site".to_owned());
        }
        programs
    }
}
