//! One test case. It holds the paths of its files, never their contents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Comparison, Source};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// Only a case of an interactive problem may have no answer.
    pub answer: Option<PathBuf>,
    #[serde(rename = "extras")]
    pub options: Arc<CaseOptions>,
}

/// What a package may set for a case, besides its two files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseOptions {
    /// The command-line arguments of the solution.
    #[serde(skip)]
    pub arguments: Vec<String>,
    /// A folder whose files are copied into the solution's working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
    #[serde(skip)]
    pub checker_arguments: Vec<String>,
    /// The key is the validator's name. The empty name stands for all validators.
    #[serde(skip)]
    pub validator_arguments: BTreeMap<String, Vec<String>>,
    /// Validators get the input with LF in place of each CRLF, and otherwise unchanged.
    #[serde(skip)]
    pub validate_with_lf: bool,
    /// The case's full points under `CheckerScore::OutOfCase`, or 0 if the package states none.
    /// Under `CheckerScore::UpToCase`, the highest cost that is accepted.
    #[serde(skip)]
    pub points: f64,
    /// The package marks the case as one that the statement shows.
    #[serde(skip)]
    pub is_sample: bool,
    /// Replaces the suite's comparison.
    pub comparison: Option<Comparison>,
    /// How to make the input. It is set only while the input does not exist.
    #[serde(skip)]
    pub generator_call: Option<GeneratorCall>,
    #[serde(skip)]
    pub known_hashes: Option<KnownHashes>,
}

/// The SHA-256 that a package gives for each file of a case, in hexadecimal.
#[derive(Clone, Debug, PartialEq)]
pub struct KnownHashes {
    /// The file that lists them.
    pub list: PathBuf,
    pub input: Option<String>,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GeneratorCall {
    pub generator: Source,
    pub arguments: Vec<String>,
    /// The file to which the generator writes the input, if it does not use stdout.
    pub file: Option<String>,
}

impl CaseOptions {
    /// The options of a project's case, whose validators get `--group SUITE`.
    pub fn in_suite(suite: &str) -> Arc<Self> {
        let arguments = vec!["--group".to_owned(), suite.to_owned()];
        Arc::new(Self {
            validator_arguments: [(String::new(), arguments)].into(),
            ..Self::default()
        })
    }
}

impl Case {
    pub fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self {
            name,
            input,
            answer,
            options: Arc::default(),
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.input.as_path()).chain(self.answer.as_deref())
    }
}
