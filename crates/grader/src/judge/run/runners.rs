//! The runners that belong to one worker thread.

use crate::exec::{Launcher, Runner};

/// A runner starts no process until it is first used.
pub struct Runners<'a> {
    /// Runs solutions, validators and generators.
    pub main: Box<dyn Runner + 'a>,
    /// Runs checkers and interactors. They open a case's files by name, so the test data is not hidden from them.
    pub checker: Box<dyn Runner + 'a>,
}

impl<'a> Runners<'a> {
    pub fn new(launcher: &'a Launcher) -> Self {
        Self {
            main: launcher.runner(),
            checker: launcher.runner_with_data(),
        }
    }
}
