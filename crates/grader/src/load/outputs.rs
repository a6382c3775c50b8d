//! Matches the files of an output-only solution with the cases. What is unclear is refused.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{io, mem};

use walkdir::WalkDir;

use super::discover::pairing::naming;
use super::discover::{archive, walk};
use super::submission::Submissions;
use crate::exec::RealPath;
use crate::model::{Case, Outputs, Solution, Source, Suite, Trust, text};
use crate::support::cache::Cache;
use crate::support::least::keep_least;

const MAX_FILES: usize = 100_000;
const MAX_LISTED: usize = 5;

const GIVE_OUTPUTS: &str = "the problem is output-only: give a folder or a zip with a file for each case, named as its answer is";

/// Why a solution is not graded, and the fix.
type Refusal = (String, &'static str);

/// The solutions of the output-only problem `id`. None of them is taken for a program.
pub(super) fn submitted(submissions: &Submissions, id: &str) -> Vec<Solution> {
    submissions.solutions_from(
        id,
        |path| Source::Outputs(Outputs::at(path)),
        |_, name| Source::Refused {
            path: name.to_owned(),
            why: "this is a command, and not a set of outputs".to_owned(),
            fix: GIVE_OUTPUTS,
        },
    )
}

/// Finds each case's file in those of `solutions` that are outputs. `suites` must not be filtered.
pub(super) fn assign(solutions: &mut [Solution], suites: &[Suite], trust: Trust) {
    let mut names = None;
    change_each(solutions, |outputs| {
        let files = list(outputs, trust)?;
        let names = names.get_or_insert_with(|| CaseNames::new(suites));
        names.assign(outputs, files)?;
        refuse_answers(outputs, suites, trust)
    });
}

/// Unpacks those of `solutions` that are zips of outputs.
pub fn unpack(solutions: &mut [Solution], cache: &Cache) {
    change_each(solutions, |outputs| {
        if archive::is_zip(&outputs.folder) {
            outputs.folder = archive::unpack_whole(&outputs.folder, cache).map_err(bad_zip)?;
        }
        Ok(())
    });
}

fn change_each(
    solutions: &mut [Solution],
    mut change: impl FnMut(&mut Outputs) -> Result<(), Refusal>,
) {
    for solution in solutions {
        if let Source::Outputs(outputs) = &mut solution.source
            && let Err((why, fix)) = change(outputs)
        {
            let path = mem::take(&mut outputs.path);
            solution.source = Source::Refused { path, why, fix };
        }
    }
}

fn bad_zip(cause: io::Error) -> Refusal {
    let why = format!("cannot unpack this zip: {}", text::reason(&cause));
    (
        why,
        "if you trust it, unpack it yourself and name the folder",
    )
}

/// The paths of the files within `outputs.folder`, which becomes the folder of a single file.
fn list(outputs: &mut Outputs, trust: Trust) -> Result<Vec<PathBuf>, Refusal> {
    let top = &outputs.path;
    if archive::is_zip(top) {
        let entries = archive::open(top).and_then(|mut zip| archive::entries(&mut zip));
        let files = entries
            .map_err(bad_zip)?
            .into_iter()
            .filter(|entry| !entry.is_folder);
        let is_kept = |file: &PathBuf| {
            !file
                .iter()
                .any(|part| part == "__MACOSX" || text::name(part).starts_with('.'))
        };
        return Ok(files.map(|entry| entry.path).filter(is_kept).collect());
    } else if let (true, Some(name)) = (top.is_file(), top.file_name()) {
        outputs.folder = top.with_file_name("");
        return Ok(vec![name.into()]);
    }
    let unreadable = |cause: io::Error| {
        (
            format!("cannot read these outputs: {}", text::reason(&cause)),
            "check the path, and make them readable",
        )
    };
    let real_top = top.real_path().map_err(unreadable)?;
    let entries = WalkDir::new(top).min_depth(1).sort_by_file_name();
    let entries = entries.follow_links(trust == Trust::Own).into_iter();
    let mut files = Vec::new();
    for (count, entry) in entries
        .filter_entry(|entry| !walk::is_junk(entry.path()))
        .enumerate()
    {
        let entry = entry.map_err(|cause| unreadable(cause.into()))?;
        let (path, name) = (entry.path(), text::relative(entry.path(), top));
        if count == MAX_FILES {
            return Err((
                format!("this folder has more than {MAX_FILES} files"),
                GIVE_OUTPUTS,
            ));
        } else if entry.file_type().is_symlink()
            && !path
                .real_path()
                .is_ok_and(|real| real.starts_with(&real_top))
        {
            let why = format!("{name} is a link that leads out of the submission");
            return Err((why, "put the student's own file in its place"));
        } else if path.is_file() {
            files.extend(path.strip_prefix(top).map(Path::to_owned));
        }
    }
    Ok(files)
}

/// An untrusted folder that holds the test data would be graded by the answers themselves.
fn refuse_answers(outputs: &Outputs, suites: &[Suite], trust: Trust) -> Result<(), Refusal> {
    let is_answer = |suite: &Suite, case: &Case| {
        let output = outputs.file_for(suite, case)?.real_path().ok()?;
        Some(output == case.answer.as_ref()?.real_path().ok()?)
    };
    let has_answer = |suite: &Suite| {
        suite
            .cases
            .iter()
            .any(|case| is_answer(suite, case) == Some(true))
    };
    if trust == Trust::Untrusted && suites.iter().any(has_answer) {
        let why = "this holds the problem's own answers".to_owned();
        return Err((why, "put the submission in a folder of its own"));
    }
    Ok(())
}

/// A case, under one of the names that its output may have.
struct Named<'a> {
    suite: &'a str,
    case: &'a Case,
    name: String,
}

impl<'a> Named<'a> {
    /// A package may put one test in several suites.
    fn test(&self) -> (&'a Path, &'a str) {
        (&self.case.input, &self.case.name)
    }

    fn id(&self) -> String {
        format!("{}/{}", self.suite, self.case.name)
    }

    /// How many of the folders around `file` are named as those around the case are.
    fn shared_folders(&self, file: &Path) -> usize {
        let (id, file) = (self.id(), text::relative(file, Path::new("")));
        let pairs = id.rsplit('/').zip(file.rsplit('/')).skip(1);
        pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
    }
}

struct CaseNames<'a> {
    suites: &'a [Suite],
    /// By the name in lower case, since Windows does not keep to one.
    by_name: HashMap<String, Vec<Named<'a>>>,
}

impl<'a> CaseNames<'a> {
    fn new(suites: &'a [Suite]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for suite in suites {
            for case in &suite.cases {
                for name in Outputs::names(case) {
                    let (key, suite) = (name.to_lowercase(), &*suite.name);
                    by_name
                        .entry(key)
                        .or_default()
                        .push(Named { suite, case, name });
                }
            }
        }
        Self { suites, by_name }
    }

    /// The case that `file` is the output of, if there is one.
    fn find(&self, file: &Path) -> Result<Option<&Named<'a>>, Refusal> {
        let name = text::file_name(file);
        // Notepad adds `.txt` to a name that has another extension.
        let names = [&*name, naming::without_txt(&name)].into_iter();
        let mut found = names
            .filter(|own| own.contains('.') || *own == name)
            .filter_map(|own| self.by_name.get(&own.to_lowercase()));
        let mut fits = Vec::from_iter(found.next().into_iter().flatten());
        keep_least(&mut fits, |fit| {
            (usize::MAX - fit.shared_folders(file), fit.name != name)
        });
        let Some(first) = fits.first() else {
            return Ok(None);
        };
        if let Some(other) = fits.iter().find(|fit| fit.test() != first.test()) {
            let why = format!(
                "{} could be the output for {} or for {}",
                shown(file),
                first.id(),
                other.id()
            );
            return Err((
                why,
                "put each output in a folder that is named after its suite, and name it after its case",
            ));
        }
        Ok(Some(first))
    }

    fn assign(&self, outputs: &mut Outputs, files: Vec<PathBuf>) -> Result<(), Refusal> {
        let (mut by_test, mut unused) = (BTreeMap::new(), Vec::new());
        for file in &files {
            match self.find(file)? {
                None => unused.push(shown(file)),
                Some(fit) => {
                    if let Some(other) = by_test.insert(fit.test(), file) {
                        let why = format!(
                            "both {} and {} could be the output for {}",
                            shown(other),
                            shown(file),
                            fit.id()
                        );
                        return Err((why, "keep only one of them"));
                    }
                }
            }
        }
        let unused_names = text::list(&unused, MAX_LISTED);
        if files.is_empty() {
            return Err(("there is no file here".to_owned(), GIVE_OUTPUTS));
        } else if by_test.is_empty() {
            return Err((
                format!("no file is named after a case: there is only {unused_names}"),
                GIVE_OUTPUTS,
            ));
        }
        for suite in self.suites {
            for case in &suite.cases {
                if let Some(&file) = by_test.get(&(&*case.input, &*case.name)) {
                    outputs
                        .files
                        .insert((suite.name.clone(), case.name.clone()), file.clone());
                } else if !unused.is_empty() {
                    outputs.note = Some(format!(
                        "lacks an output, and has files that fit no case: {unused_names}"
                    ));
                }
            }
        }
        Ok(())
    }
}

fn shown(file: &Path) -> String {
    text::relative(file, Path::new(""))
}
