//! What every loader starts from: where the user is, `grader.toml` and the flags.

use std::path::Path;

use super::{Config, Overrides, Project};
use crate::model::Diagnostic;

pub struct LoadContext<'a> {
    /// The project's folder, if the user is in a project.
    pub root: Option<&'a Path>,
    /// The folder where the paths on the command line start.
    pub here: &'a Path,
    pub flags: &'a Overrides,
    pub config: Config,
}

impl<'a> LoadContext<'a> {
    /// Reads `grader.toml` and calls `loader`. Any error ends up in the project's diagnostics.
    pub fn load(
        root: Option<&'a Path>,
        here: &'a Path,
        flags: &'a Overrides,
        loader: impl FnOnce(&Self) -> Result<Project, Diagnostic>,
    ) -> Project {
        let context = match Config::read(root) {
            Ok(config) => Self {
                root,
                here,
                flags,
                config,
            },
            Err(errors) => return Project::failed(errors),
        };
        let mut project = loader(&context).unwrap_or_else(|error| Project::failed(vec![error]));
        project.languages = context.config.languages;
        project.trust = flags.trust;
        project
    }

    pub fn root_or_here(&self) -> &'a Path {
        self.root.unwrap_or(self.here)
    }
}
