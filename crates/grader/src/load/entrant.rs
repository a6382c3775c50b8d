//! The solutions that `grader test` is given.

use std::path::{Path, PathBuf};

use super::source::Finder;
use crate::model::{Command, Language, Solution, Source};

#[derive(Clone, Debug, PartialEq)]
pub struct Entrant {
    /// As the user wrote it.
    pub name: String,
    pub given: Given,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    Path(PathBuf),
    Command(Command),
}

impl Entrant {
    /// The file or folder that stands for it. For a command, that is the last file among its words.
    pub(super) fn anchor(&self) -> Option<PathBuf> {
        match &self.given {
            Given::Path(path) => Some(path.clone()),
            Given::Command(command) => {
                let own = command
                    .words
                    .iter()
                    .filter(|word| Path::new(word).is_relative());
                own.map(|word| command.base.join(word))
                    .rfind(|path| path.is_file())
            }
        }
    }
}

/// Some of them, that are to solve one problem.
pub struct Entrants<'a> {
    pub all: Vec<&'a Entrant>,
    pub language: Option<&'a Language>,
}

impl Entrants<'_> {
    pub fn solutions(&self, finder: Finder) -> Vec<Solution> {
        let finder = Finder {
            forced: self.language,
            ..finder
        };
        let solution = |entrant: &&Entrant| Solution {
            name: entrant.name.clone(),
            label: None,
            source: match &entrant.given {
                Given::Path(path) => finder.identify(path),
                Given::Command(command) => Source::Command(command.clone()),
            },
        };
        self.all.iter().map(solution).collect()
    }
}
