//! The runners that belong to one worker thread.

use std::time::Instant;

use crate::exec::{Launcher, Runner, interrupt};
use crate::model::{Layer, RunnerKind};

/// A runner starts no process until it is first used.
pub struct Runners<'a> {
    /// Runs solutions, validators and generators.
    pub main: Box<dyn Runner + 'a>,
    /// Runs checkers and interactors. They open a case's files by name, so the test data is not hidden from them.
    pub checker: Box<dyn Runner + 'a>,
    /// Run the copies of a solution after the first, each in a sandbox of its own.
    pub further: Vec<Box<dyn Runner + 'a>>,
    launcher: &'a Launcher,
    /// Whether the sandbox limits the files that a program may read.
    pub confines_reads: bool,
    /// Whether the runners can tell that a program is waiting for input.
    pub sees_waiting: bool,
    /// Helper programs and single runs are stopped at this moment. The cases of a plan are not.
    pub deadline: Option<Instant>,
}

impl<'a> Runners<'a> {
    pub fn new(launcher: &'a Launcher) -> Self {
        Self {
            main: launcher.runner(),
            checker: launcher.runner_with_data(),
            further: Vec::new(),
            launcher,
            confines_reads: launcher.sandbox_status().has(Layer::Landlock),
            sees_waiting: launcher.sandbox_status().runner == RunnerKind::Native,
            deadline: None,
        }
    }

    /// Makes sure that `main` and `further` are enough for this many copies of a solution.
    pub fn prepare_for(&mut self, copies: usize) {
        while self.further.len() + 1 < copies {
            self.further.push(self.launcher.runner());
        }
    }

    /// A test of whether the deadline has passed, or the user has interrupted.
    pub fn cancellation(&self) -> impl Fn() -> bool + use<> {
        let deadline = self.deadline;
        move || interrupt::received().is_some() || deadline.is_some_and(|end| Instant::now() >= end)
    }
}
