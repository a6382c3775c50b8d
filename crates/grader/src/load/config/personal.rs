//! The user's personal settings: where their file is, and what a run must say about them.

use std::env;
use std::path::{self, Path, PathBuf};

use etcetera::{BaseStrategy, choose_base_strategy};

use super::settings::Settings;
use crate::load::SmallTextFile;
use crate::model::{Diagnostic, Problem};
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

/// What was read from the personal settings.
#[derive(Clone, Debug, Default)]
pub struct Personal {
    pub path: PathBuf,
    pub(in crate::load) defaults: Settings,
    pub(in crate::load) include_dirs: Vec<PathBuf>,
    /// The keys of `[defaults]` that say how to judge.
    pub(super) rule_keys: Vec<String>,
    /// The languages whose limits the file changes.
    pub(super) languages_with_own_limits: Vec<String>,
}

impl Personal {
    pub(super) fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            ..Self::default()
        }
    }

    /// The layer to put under the layers `above`. If one of those chooses a comparison, the personal
    /// settings do not loosen it.
    pub(in crate::load) fn layer_under(&self, above: &[Settings]) -> Settings {
        let mut layer = self.defaults;
        if above.iter().any(|layer| layer.compare.is_some()) {
            (layer.tolerance, layer.ignore_case) = (None, None);
        }
        layer
    }

    /// The limits and rules in the file that may apply to `problems`. A package has its own
    /// defaults.
    pub fn rules_for(&self, problems: &[Problem]) -> Vec<String> {
        let mut rules = Vec::new();
        let takes_defaults = problems.iter().any(|problem| problem.package.is_none());
        if takes_defaults && !self.rule_keys.is_empty() {
            rules.push(format!("defaults for {}", self.rule_keys.join(", ")));
        }
        if !self.languages_with_own_limits.is_empty() {
            rules.push(format!(
                "limits for {}",
                self.languages_with_own_limits.join(", ")
            ));
        }
        rules
    }
}
