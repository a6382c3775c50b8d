//! What every loader starts from: where the user is, `grader.toml` and the flags.

use std::path::Path;

use super::{Config, Overrides, Project};
use crate::model::{Diagnostic, Trust};

pub struct LoadContext<'a> {
    /// The project's folder, if the user is in a project.
    pub root: Option<&'a Path>,
    /// The folder where the paths on the command line start.
    pub here: &'a Path,
    pub flags: &'a Overrides,
    pub config: Config,
}

impl<'a> LoadContext<'a> {
    /// Reads the settings and calls `loader`. Any error ends up in the project's diagnostics.
    pub fn load(
        root: Option<&'a Path>,
        here: &'a Path,
        flags: &'a Overrides,
        loader: impl FnOnce(&Self) -> Result<Project, Diagnostic>,
    ) -> Project {
        let personal = match flags.trust {
            Trust::Own => flags.personal.as_ref(),
            Trust::Untrusted => None,
        };
        let context = match Config::with_personal(root, personal) {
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
        project.personal = context.config.personal;
        project.trust = flags.trust;
        project
    }

    /// What applies to a package: the flags, and of all the defaults only the user's own libraries.
    pub fn package_overrides(&self) -> Overrides {
        let mut overrides = self.flags.clone();
        if let Some(personal) = &self.config.personal {
            overrides
                .judging
                .include_dirs
                .extend_from_slice(&personal.include_dirs);
        }
        overrides
    }

    pub fn root_or_here(&self) -> &'a Path {
        self.root.unwrap_or(self.here)
    }
}
