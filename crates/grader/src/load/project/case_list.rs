//! The cases of a problem that `grader gen` is to write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::suites::Found;
use crate::load::SmallTextFile;
use crate::load::discover::cases::{self, Rules};
use crate::load::discover::{pairing, walk};
use crate::load::{PROBLEMS, ScopedDiagnostics, TESTDATA};
use crate::model::{Diagnostic, text};

pub const LIST: &str = "cases.txt";

pub struct CaseSpec {
    pub suite: String,
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The generator's; none for an input that is there already.
    pub arguments: Option<Vec<String>>,
}

/// The lines of the problem's list: `SUITE/NAME ARGUMENT…`. `None` if it has no list.
pub fn read(root: &Path, id: &str) -> Result<Option<Vec<CaseSpec>>, Diagnostic> {
    let path = root.join(PROBLEMS).join(id).join(LIST);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let file = SmallTextFile::read(&path)?;
    let (mut wanted, mut seen, mut start) = (Vec::new(), BTreeSet::new(), 0);
    for line in file.source.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        let error = |why: &str| {
            file.error(span.clone(), why).help("a line is SUITE/NAME and the generator's arguments, such as: large/random 1 100000")
        };
        let words = shlex::split(line).ok_or_else(|| error("a quote is never closed"))?;
        let Some((case, arguments)) = words.split_first() else {
            continue;
        };
        if case.contains(['\\', ':'])
            || case.split('/').any(|part| {
                part.is_empty() || walk::is_junk(Path::new(part)) || part.starts_with('.')
            })
        {
            return Err(error("this is no name for a case"));
        }
        let (folder, name) = pairing::split(case);
        let suite = pairing::suite_of(folder).to_owned();
        if !seen.insert((suite.to_lowercase(), name.to_lowercase())) {
            return Err(error("this case is listed twice"));
        }
        let file = |ending: &str| {
            root.join(TESTDATA)
                .join(id)
                .join(format!("{case}.{ending}"))
        };
        let answer = Some(file("ans"))
            .filter(|answer| answer.exists())
            .unwrap_or_else(|| file("out"));
        wanted.push(CaseSpec {
            suite,
            name: name.to_owned(),
            input: file("in"),
            answer,
            arguments: Some(arguments.into()),
        });
    }
    Ok(Some(wanted))
}

/// Adds an error for each listed case that is not among those `found`, so that no run passes on
/// fewer cases than the project lists.
pub fn report_missing(
    root: &Path,
    id: &str,
    found: &mut Found,
    diagnostics: &mut ScopedDiagnostics,
) {
    let wanted = match read(root, id) {
        Ok(wanted) => wanted.unwrap_or_default(),
        Err(error) => return diagnostics.error(id, error),
    };
    // An input that exists and is not among the cases has been reported already.
    let absent = wanted
        .into_iter()
        .filter(|case| case.input.symlink_metadata().is_err());
    for CaseSpec { suite, name, .. } in absent {
        // A suite with no case at all must be known too, or a grade would leave it out.
        let cases = found.entry(suite.clone()).or_default();
        if !cases.iter().any(|case| case.name == name) {
            let error = Diagnostic::new(format!("the listed case {suite}/{name} does not exist"))
                .path(root.join(PROBLEMS).join(id).join(LIST))
                .help("write it with `grader gen`, or remove its line");
            diagnostics.error(&format!("{id}/{suite}/{name}"), error);
        }
    }
}

/// The problem's inputs that have no answer.
pub fn inputs_without_answers(root: &Path, id: &str) -> Result<Vec<CaseSpec>, Diagnostic> {
    let (folder, mut diagnostics) = (root.join(TESTDATA).join(id), ScopedDiagnostics::default());
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let found = cases::discover(id, &folder, Rules::default(), &mut diagnostics);
    if let Some(first) = diagnostics.errors.into_iter().next() {
        return Err(first.diagnostic);
    }
    let cases = found
        .iter()
        .flat_map(|(suite, cases)| cases.iter().map(move |case| (suite, case)));
    let wanted = cases
        .filter(|(_, case)| case.answer.is_none())
        .map(|(suite, case)| {
            let answer = answer_for(&text::relative(&case.input, &folder)).ok_or_else(|| {
                Diagnostic::new("cannot tell what to call this input's answer")
                    .path(&case.input)
                    .help("name it NAME.in")
            })?;
            Ok(CaseSpec {
                suite: suite.clone(),
                name: case.name.clone(),
                input: case.input.clone(),
                answer: folder.join(answer),
                arguments: None,
            })
        });
    wanted.collect()
}

/// A name that pairs with `input`, in its own style.
fn answer_for(input: &str) -> Option<String> {
    let swap = |word: &str| {
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let swapped = [
            ("in", "out"),
            ("inp", "cor"),
            ("input", "output"),
            ("inputs", "outputs"),
            ("i", "O"),
        ];
        let (_, other) = swapped
            .into_iter()
            .find(|(own, _)| stem.eq_ignore_ascii_case(own))?;
        Some(format!("{other}{}", &word[stem.len()..]))
    };
    let mut words = Vec::new();
    for piece in input.split_inclusive(['/', '.', '_', '-']) {
        words.push(piece.split_at(piece.trim_end_matches(['/', '.', '_', '-']).len()));
    }
    let markers: Vec<usize> = (0..words.len())
        .filter(|&at| swap(words[at].0).is_some())
        .collect();
    // The marker in the file's name alone; or that in a folder's too.
    let spelt = |from: usize| {
        let changed = |at: usize| {
            markers[from..]
                .contains(&at)
                .then(|| swap(words[at].0))
                .flatten()
        };
        (0..words.len())
            .map(|at| changed(at).unwrap_or(words[at].0.to_owned()) + words[at].1)
            .collect::<String>()
    };
    let in_folder = input
        .split('/')
        .rev()
        .skip(1)
        .any(|folder| pairing::naming::word_role(folder).is_some());
    let mut starts: Vec<usize> = (0..markers.len()).rev().collect();
    if in_folder {
        starts.reverse();
    }
    let mut candidates = starts.into_iter().map(spelt).chain([format!("{input}.a")]);
    candidates.find(|answer| matches!(&pairing::pair(&[input, answer]).groups[..], [only] if only.inputs == [0] && only.answers == [1]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_answer_is_named_in_the_style_of_its_input() {
        for (input, answer) in [
            ("s/1.in", "s/1.out"),
            ("all-in-one.in", "all-in-one.out"),
            ("a.inp", "a.cor"),
            ("1.in.txt", "1.out.txt"),
            ("task.in.1a", "task.out.1a"),
            ("I.1", "O.1"),
            ("07", "07.a"),
            ("input/input00.txt", "output/output00.txt"),
            ("in/x.txt", "out/x.txt"),
        ] {
            assert_eq!(super::answer_for(input).as_deref(), Some(answer));
        }
    }
}
