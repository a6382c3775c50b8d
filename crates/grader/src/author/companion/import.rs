//! A problem as Competitive Companion sends it, and how it is added to the project.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::author::{NewSolution, scaffold};
use crate::load::{self, CONFIG, FileName, PROBLEMS, SmallTextFile};
use crate::model::{Diagnostic, Size, Time, text};
use crate::support::{atomic_write, text_file};

/// A file in the problem's folder that says where the problem came from. Unlike the statement, the
/// user has no reason to edit it.
const ORIGIN: &str = ".origin";
const MAX_SAMPLES: usize = 1000;
const MAX_ID_CHARS: usize = 40;
const MAX_TITLE_CHARS: usize = 200;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SentProblem {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In MiB.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    tests: Vec<Sample>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
    #[serde(default)]
    pub batch: Batch,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

/// The problems that were sent together.
#[derive(Default, Deserialize)]
pub struct Batch {
    pub size: u64,
}

/// What became of a problem that was sent. Each variant starts with the problem's id in the
/// project.
pub enum Import {
    AlreadyPresent(String),
    /// It was added, with a solution at this path and this many samples.
    Added(String, PathBuf, usize),
    /// It was added with a solution at this path, but with `skip = true` for this reason.
    Skipped(String, PathBuf, SkipReason),
}

#[derive(Clone, Copy)]
pub enum SkipReason {
    Interactive,
    NoSamples,
}

impl SkipReason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Interactive => "it needs an interactor",
            Self::NoSamples => "it has no samples",
        }
    }
}

impl SentProblem {
    /// Adds the problem to the project at `root`, with `solution` to start from.
    pub fn save(&self, root: &Path, solution: &NewSolution) -> Result<Import, Diagnostic> {
        let (stem, heading) = (slug(&self.name), self.heading());
        let mut ids = load::problem_ids(root).into_iter();
        if let Some(id) = ids.find(|id| self.is_saved_as(root, id)) {
            return Ok(Import::AlreadyPresent(id));
        }
        let id = scaffold::first_free_name(&stem, |id| scaffold::is_id_taken(root, id));
        if self.tests.len() > MAX_SAMPLES {
            let message = format!("{id} has more than {MAX_SAMPLES} samples");
            return Err(Diagnostic::new(message));
        }
        let config_path = root.join(CONFIG);
        let config = self.extend_config(&config_path, &id)?;
        // The samples of an interactive problem are dialogues, which cannot be used as cases.
        let (tests, statement) = if self.interactive {
            (&[][..], heading.clone() + &self.dialogues())
        } else {
            (&self.tests[..], heading.clone())
        };
        let samples = Vec::from_iter(tests.iter().map(|test| (&*test.input, &*test.output)));
        let mut drafts = scaffold::draft_problem(root, &id, solution, &statement, &samples)?;
        let origin = root.join(PROBLEMS).join(&id).join(ORIGIN);
        drafts.push(atomic_write::new_file(&origin, heading.as_bytes())?);
        drafts.push(atomic_write::replacement(&config_path, config.as_bytes())?);
        let solution = atomic_write::commit_all(drafts)?.swap_remove(0);
        scaffold::add_to_cargo_package(root, &id, &solution)?;
        Ok(match self.skip_reason() {
            Some(reason) => Import::Skipped(id, solution, reason),
            None => Import::Added(id, solution, samples.len()),
        })
    }

    /// The problem's name and URL as Markdown. Together they tell it from other problems.
    fn heading(&self) -> String {
        let [name, url] = [&self.name, &self.url].map(text::printable);
        format!("# {name}\n\n{url}\n")
    }

    /// The samples of an interactive problem as Markdown. Blank lines stay, since they show whose turn it is.
    fn dialogues(&self) -> String {
        let block =
            |side: &str| String::from_iter(side.lines().map(|line| format!("    {line}\n")));
        let dialogue = |(number, sample): (usize, &Sample)| {
            let (input, output) = (block(&sample.input), block(&sample.output));
            format!("\n## Sample {number}\n\nThe judge:\n\n{input}\nThe solution:\n\n{output}")
        };
        (1..).zip(&self.tests).map(dialogue).collect()
    }

    /// Whether the project's problem `id` is this problem.
    fn is_saved_as(&self, root: &Path, id: &str) -> bool {
        let read = |name: &str| {
            let bytes = fs::read(root.join(PROBLEMS).join(id).join(name)).ok()?;
            Some(String::from_utf8_lossy(&text_file::clean(&bytes)).into_owned())
        };
        if let Some(origin) = read(ORIGIN) {
            return origin == self.heading();
        }
        // A problem without that file can still be recognised by its statement.
        let is_separator = |c: char| c.is_whitespace() || "()<>".contains(c);
        let has_url = |text: &str| text.split(is_separator).any(|word| word == self.url);
        id.starts_with(&slug(&self.name))
            && read("statement.md").is_some_and(|statement| {
                statement == self.heading() || !self.url.is_empty() && has_url(&statement)
            })
    }

    fn skip_reason(&self) -> Option<SkipReason> {
        if self.interactive {
            return Some(SkipReason::Interactive);
        }
        self.tests.is_empty().then_some(SkipReason::NoSamples)
    }

    /// The config keys for this problem. A value that the config would reject is left out.
    fn settings(&self) -> [(&str, Option<String>); 5] {
        let title = self.name.chars().take(MAX_TITLE_CHARS).collect();
        let time = self.time_limit.map(|ms| format!("{}ms", ms.round()));
        let memory = self.memory_limit.map(|mib| format!("{mib}MiB"));
        let is_file_name = |name: &String| name.parse::<FileName>().is_ok();
        let file = |stream: &Stream| stream.file_name.clone().filter(is_file_name);
        [
            ("title", Some(title)),
            (
                "time_limit",
                time.filter(|time| time.parse::<Time>().is_ok()),
            ),
            (
                "memory_limit",
                memory.filter(|size| size.parse::<Size>().is_ok()),
            ),
            ("input_file", file(&self.input)),
            ("output_file", file(&self.output)),
        ]
    }

    /// The text of the config file at `path`, with a table for this problem at its end.
    fn extend_config(&self, path: &Path, id: &str) -> Result<String, Diagnostic> {
        // A JSON string without control characters is also a TOML string.
        let quote = |value: &str| serde_json::Value::from(text::printable(value)).to_string();
        let mut config =
            SmallTextFile::read(path)?.source + &format!("\n[problems.{}]\n", quote(id));
        for (key, value) in self.settings() {
            config.extend(value.map(|value| format!("{key} = {}\n", quote(&value))));
        }
        if let Some(reason) = self.skip_reason() {
            config += &format!("skip = true  # {}\n", reason.words());
        }
        if let Err(cause) = toml::de::DeTable::parse(&config) {
            let message = format!(
                "cannot add [problems.{id}] to this file: {}",
                cause.message()
            );
            let help = "if the file has a table of that name already, remove the table";
            return Err(Diagnostic::new(message).path(path).help(help));
        }
        Ok(config)
    }
}

/// An id made of the letters and digits of `name`, with dashes between the words. Such an id is
/// never a path, and never the name of a hidden file.
fn slug(name: &str) -> String {
    let joined = load::words(&name.to_lowercase()).join("-");
    match String::from_iter(joined.chars().take(MAX_ID_CHARS)).trim_end_matches('-') {
        "" => "problem".to_owned(),
        slug => slug.to_owned(),
    }
}
