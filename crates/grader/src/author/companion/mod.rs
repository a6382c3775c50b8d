//! A problem as Competitive Companion sends it, and how it joins the project.

pub mod http;

use std::fs;
use std::path::Path;

use serde::Deserialize;

use super::scaffold;
use crate::load::{self, CONFIG, FileName, PROBLEMS, SmallTextFile};
use crate::model::{Diagnostic, Language, Size, Time, text};
use crate::support::{atomic_write, text_file};

/// In the problem's folder. It says where the problem came from, whatever becomes of the statement.
const ORIGIN: &str = ".origin";
const MAX_SAMPLES: usize = 1000;
const MAX_ID: usize = 40;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In MB and in milliseconds.
    memory_limit: Option<f64>,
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

#[derive(Default, Deserialize)]
pub struct Batch {
    pub size: u64,
}

impl Problem {
    /// Says what it did.
    pub fn save(
        &self,
        root: &Path,
        language: &Language,
        show_path: impl Fn(&Path) -> String,
    ) -> Result<String, Diagnostic> {
        if let Some(id) = self.saved_as(root) {
            return Ok(format!("{id} is here already, and was left as it is"));
        }
        let stem = slug(&self.name);
        let mut id = stem.clone();
        for number in 2.. {
            if !scaffold::is_taken(root, &id) {
                break;
            }
            id = format!("{stem}-{number}");
        }
        if self.tests.len() > MAX_SAMPLES {
            return Err(Diagnostic::new(format!(
                "{id} has more than {MAX_SAMPLES} samples"
            )));
        }

        let path = root.join(CONFIG);
        let config = self.extended(&path, &id)?;
        // Those of an interactive problem are dialogues, not cases.
        let samples: Vec<_> = self
            .tests
            .iter()
            .filter(|_| !self.interactive)
            .map(|sample| (&*sample.input, &*sample.output))
            .collect();
        let mut drafts = scaffold::draft_problem(root, &id, language, &self.heading(), &samples)?;
        let origin = root.join(PROBLEMS).join(&id).join(ORIGIN);
        drafts.push(atomic_write::new_file(&origin, self.heading().as_bytes())?);
        drafts.push(atomic_write::replacement(&path, config.as_bytes())?);
        let written = atomic_write::commit_all(drafts)?;
        let cases = match self.skip_reason() {
            Some(reason) => format!("skipped: {reason}"),
            None => text::count(samples.len(), "sample"),
        };
        Ok(format!("{id} ({cases}): {}", show_path(&written[0])))
    }

    /// Its name and its address, which together tell it from other problems.
    fn heading(&self) -> String {
        let [name, url] = [&self.name, &self.url].map(text::printable);
        format!("# {name}\n\n{url}\n")
    }

    /// Its id, if the project has it already.
    fn saved_as(&self, root: &Path) -> Option<String> {
        let (heading, stem) = (self.heading(), slug(&self.name));
        let has_address = |statement: &str| {
            let is_gap = |letter: char| letter.is_whitespace() || "()<>".contains(letter);
            !self.url.is_empty() && statement.split(is_gap).any(|word| word == self.url)
        };
        load::problem_ids(root).into_iter().find(|id| {
            let read = |name: &str| {
                let bytes = fs::read(root.join(PROBLEMS).join(id).join(name)).ok()?;
                Some(String::from_utf8_lossy(&text_file::clean(&bytes)).into_owned())
            };
            match read(ORIGIN) {
                Some(origin) => origin == heading,
                // A problem may have only its statement to go by.
                None => {
                    id.starts_with(&stem)
                        && read("statement.md")
                            .is_some_and(|old| old == heading || has_address(&old))
                }
            }
        })
    }

    fn skip_reason(&self) -> Option<&str> {
        let reasons = [
            (self.interactive, "it needs an interactor"),
            (self.tests.is_empty(), "it has no samples"),
        ];
        reasons
            .into_iter()
            .find(|(holds, _)| *holds)
            .map(|(_, reason)| reason)
    }

    /// The text of `grader.toml`, with this problem's table at its end.
    fn extended(&self, path: &Path, id: &str) -> Result<String, Diagnostic> {
        // A JSON string is a TOML one, once it has no control characters.
        let quoted = |words: &str| serde_json::Value::from(text::printable(words)).to_string();
        let time = self
            .time_limit
            .map(|millis| format!("{}ms", millis.round()))
            .filter(|time| time.parse::<Time>().is_ok());
        let memory = self
            .memory_limit
            .map(|mib| format!("{mib}MiB"))
            .filter(|size| size.parse::<Size>().is_ok());
        let file = |stream: &Stream| {
            stream
                .file_name
                .clone()
                .filter(|name| name.parse::<FileName>().is_ok())
        };
        let title: String = self.name.chars().take(200).collect();
        let keys = [
            ("title", Some(title)),
            ("time_limit", time),
            ("memory_limit", memory),
            ("input_file", file(&self.input)),
            ("output_file", file(&self.output)),
        ];

        let mut config =
            SmallTextFile::read(path)?.source + &format!("\n[problems.{}]\n", quoted(id));
        config.extend(
            keys.into_iter()
                .filter_map(|(key, value)| Some(format!("{key} = {}\n", quoted(&value?)))),
        );
        config.extend(
            self.skip_reason()
                .map(|reason| format!("skip = true  # {reason}\n")),
        );
        match toml::de::DeTable::parse(&config) {
            Ok(_) => Ok(config),
            Err(cause) => Err(Diagnostic::new(format!(
                "cannot add [problems.{id}] to this file: {}",
                cause.message()
            ))
            .path(path)
            .help("if it has such a table already, remove that")),
        }
    }
}

/// Letters and digits, with a dash for all else: never a path, and never hidden.
fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words.join("-").chars().take(MAX_ID).collect();
    Some(slug.trim_end_matches('-'))
        .filter(|slug| !slug.is_empty())
        .unwrap_or("problem")
        .to_owned()
}
