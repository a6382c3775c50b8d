//! How the personal settings rank, and what a run must say about them.

use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::model::Problem;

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
