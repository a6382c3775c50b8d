//! A problem as Competitive Companion sends it, and how it joins the project.

use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::author;
use crate::cli::scaffold;
use crate::load::{CONFIG, ConfigFile, FileName, PROBLEMS};
use crate::model::{Diagnostic, Language, Size, Time, text};
use crate::report::Console;

const MOST_SAMPLES: usize = 1000;
const LONGEST_ID: usize = 40;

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
        console: &Console,
    ) -> Result<String, Diagnostic> {
        let statement = format!(
            "# {}\n\n{}\n",
            text::printable(&self.name),
            text::printable(&self.url)
        );
        let stem = slug(&self.name);
        let mut id = stem.clone();
        for number in 2.. {
            if fs::read(root.join(PROBLEMS).join(&id).join("statement.md"))
                .is_ok_and(|old| old == statement.as_bytes())
            {
                return Ok(format!("{id} is here already, and was left as it is"));
            }
            if !scaffold::is_taken(root, &id) {
                break;
            }
            id = format!("{stem}-{number}");
        }
        if self.tests.len() > MOST_SAMPLES {
            return Err(Diagnostic::new(format!(
                "{id} has more than {MOST_SAMPLES} samples"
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
        let written = scaffold::write_problem(root, &id, language, &statement, &samples)?;
        author::replace(&path, config.as_bytes())?;
        let cases = match self.skip_reason() {
            Some(reason) => format!("skipped: {reason}"),
            None => text::count(samples.len(), "sample"),
        };
        Ok(format!("{id} ({cases}): {}", console.path(&written[0])))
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

        let mut config = ConfigFile::read(path)?.source + &format!("\n[problems.{}]\n", quoted(id));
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
    let slug: String = words.join("-").chars().take(LONGEST_ID).collect();
    Some(slug.trim_end_matches('-'))
        .filter(|slug| !slug.is_empty())
        .unwrap_or("problem")
        .to_owned()
}
