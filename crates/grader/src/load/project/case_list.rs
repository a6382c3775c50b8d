//! Lists the cases that `grader gen` is to write: those in `cases.txt`, or inputs with no answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::load::discover::cases::{self, CasesBySuite, Rules};
use crate::load::discover::pairing::{self, naming};
use crate::load::discover::walk;
use crate::load::{PROBLEMS, ScopedDiagnostics, SmallTextFile, TESTDATA};
use crate::model::{Diagnostic, text};

pub const LIST: &str = "cases.txt";
/// Starts a line that names the generator of the cases below it. No case has a colon in its name.
pub const GENERATOR: &str = "generator:";

const SEPARATORS: [char; 4] = ['/', '.', '_', '-'];

pub struct CaseSpec {
    pub suite: String,
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The generator's arguments. `None` if the input exists and only the answer is to be written.
    pub arguments: Option<Vec<String>>,
    /// The generator that the list names, in place of the problem's `generator.*`.
    pub generator: Option<PathBuf>,
}

/// Reads the problem's `cases.txt`, if it has one. A line is `SUITE/NAME ARGUMENT…`, or
/// `generator: PATH`.
pub fn read(root: &Path, id: &str) -> Result<Option<Vec<CaseSpec>>, Diagnostic> {
    let path = root.join(PROBLEMS).join(id).join(LIST);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let (file, data) = (SmallTextFile::read(&path)?, root.join(TESTDATA).join(id));
    let help = "a line is SUITE/NAME and the generator's arguments, such as: large/random 1 100000";
    let (mut specs, mut seen, mut start) = (Vec::new(), BTreeSet::new(), 0);
    let mut generator = None;
    for line in file.source.split_inclusive('\n') {
        let span = start..start + line.trim_end().len();
        start += line.len();
        let error = |message: &str| file.error(span.clone(), message).help(help);
        let words = shlex::split(line).ok_or_else(|| error("a quote is never closed"))?;
        let Some((case, arguments)) = words.split_first() else {
            continue;
        };
        if let Some(joined) = case.strip_prefix(GENERATOR) {
            let named = match (joined, arguments) {
                ("", [named]) => named,
                (named, []) if !named.is_empty() => named,
                _ => {
                    let help = format!(
                        "write one path, as in `{GENERATOR} trees.py`; the arguments go with each case"
                    );
                    return Err(error("this line must name one generator").help(help));
                }
            };
            generator = Some(path.with_file_name("").join(named).components().collect());
            continue;
        }
        let is_invalid =
            |part: &str| part.is_empty() || part.starts_with('.') || walk::is_junk(Path::new(part));
        if case.contains(['\\', ':']) || case.split('/').any(is_invalid) {
            return Err(error("this is not a valid name for a case"));
        }
        let (folder, name) = pairing::split(case);
        let suite = pairing::suite_of(folder).to_owned();
        if !seen.insert((suite.to_lowercase(), name.to_lowercase())) {
            return Err(error("this case is listed twice"));
        }
        let [input, ans, out] =
            ["in", "ans", "out"].map(|extension| data.join(format!("{case}.{extension}")));
        specs.push(CaseSpec {
            suite,
            name: name.to_owned(),
            input,
            answer: if ans.exists() { ans } else { out },
            arguments: Some(arguments.into()),
            generator: generator.clone(),
        });
    }
    Ok(Some(specs))
}

/// Adds an error for each listed case that was not found, so that no run passes on fewer cases
/// than the project lists.
pub fn report_missing(
    root: &Path,
    id: &str,
    found: &mut CasesBySuite,
    diagnostics: &mut ScopedDiagnostics,
) {
    let mut specs = match read(root, id) {
        Ok(specs) => specs.unwrap_or_default(),
        Err(error) => return diagnostics.error(id, error),
    };
    // An input that exists but is not among the cases has been reported already.
    specs.retain(|spec| spec.input.symlink_metadata().is_err());
    for CaseSpec { suite, name, .. } in specs {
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

pub fn inputs_without_answers(root: &Path, id: &str) -> Result<Vec<CaseSpec>, Diagnostic> {
    let folder = root.join(TESTDATA).join(id);
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let (mut specs, mut diagnostics) = (Vec::new(), ScopedDiagnostics::default());
    let found = cases::discover(id, &folder, Rules::default(), &mut diagnostics);
    if let Some((_, error)) = diagnostics.errors.into_iter().next() {
        return Err(error);
    }
    for (suite, cases) in found {
        for case in cases.into_iter().filter(|case| case.answer.is_none()) {
            let Some(answer) = answer_for(&text::relative(&case.input, &folder)) else {
                let error = Diagnostic::new("cannot tell what to call this input's answer");
                return Err(error.path(case.input).help("name it NAME.in"));
            };
            specs.push(CaseSpec {
                suite: suite.clone(),
                name: case.name,
                input: case.input,
                answer: folder.join(answer),
                arguments: None,
                generator: None,
            });
        }
    }
    Ok(specs)
}

/// The path of an answer that pairs with `input` and is named in the same style.
fn answer_for(input: &str) -> Option<String> {
    let words: Vec<&str> = input.split_inclusive(SEPARATORS).collect();
    // Each candidate changes the input markers from one of them onwards. The one that changes
    // only the last marker is tried first, unless a folder's name marks the input too.
    let is_marker = |index: &usize| answer_word(words[*index]).is_some();
    let mut starts: Vec<usize> = (0..words.len()).filter(is_marker).collect();
    let mut folders = pairing::split(input).0.split('/');
    if !folders.any(|folder| naming::word_role(folder).is_some()) {
        starts.reverse();
    }
    let candidate = |start: usize| {
        let change = |word: &&str| answer_word(word).unwrap_or(word.to_string());
        words[..start].concat() + &String::from_iter(words[start..].iter().map(change))
    };
    let mut candidates = starts
        .into_iter()
        .map(candidate)
        .chain([format!("{input}.a")]);
    candidates.find(|answer| {
        let groups = pairing::pair(&[input, answer]).groups;
        matches!(&groups[..], [only] if only.inputs == [0] && only.answers == [1])
    })
}

/// Turns a word that marks an input into the one that marks its answer: `input07.` into `output07.`.
fn answer_word(word: &str) -> Option<String> {
    let marker = word.trim_end_matches(SEPARATORS);
    let marker = marker.trim_end_matches(|char: char| char.is_ascii_digit());
    let answer = match marker.to_ascii_lowercase().as_str() {
        "in" => "out",
        "inp" => "cor",
        "input" => "output",
        "inputs" => "outputs",
        "i" => "O",
        _ => return None,
    };
    Some(format!("{answer}{}", &word[marker.len()..]))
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
