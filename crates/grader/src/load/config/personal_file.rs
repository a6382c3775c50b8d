//! Finds and reads the file of the user's personal settings.

use std::env;
use std::path::{self, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};

use crate::load::SmallTextFile;
use crate::model::Diagnostic;
use crate::support::home;

const VARIABLE: &str = "GRADER_CONFIG";

/// The place of the personal settings. There need not be a file there.
#[derive(Clone, Debug)]
pub struct PersonalFile {
    pub path: PathBuf,
    /// The user named the file, so it must exist.
    is_named: bool,
}

impl PersonalFile {
    /// `$GRADER_CONFIG` if it is set, or else a file in the user's configuration folder. There is
    /// none in CI, where a result must depend on the project alone.
    pub fn locate() -> Option<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        if variable("CI").is_some() {
            return None;
        }
        let path = match variable(VARIABLE) {
            Some(path) if path == "/dev/null" => return None,
            Some(path) => path::absolute(home::expand(path)).ok()?,
            None => choose_base_strategy()
                .ok()?
                .config_dir()
                .join("grader")
                .join("config.toml"),
        };
        let is_named = variable(VARIABLE).is_some();
        Some(Self { path, is_named })
    }

    /// The file, unless the user has none.
    pub(super) fn read(&self) -> Result<Option<SmallTextFile>, Diagnostic> {
        match self.path.symlink_metadata() {
            Ok(_) => SmallTextFile::read(&self.path).map(Some),
            Err(cause) if self.is_named => Err(Diagnostic::unreadable(&self.path, &cause).help(
                format!("{VARIABLE} names this file; create it, or unset the variable"),
            )),
            Err(_) => Ok(None),
        }
    }
}
