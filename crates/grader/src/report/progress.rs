//! The progress bar. It is drawn on stderr, and only on a terminal.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Console, Detail};
use crate::model::CaseResult;

/// It clears itself when dropped.
pub struct Progress {
    bar: ProgressBar,
    failures: AtomicUsize,
}

impl Progress {
    pub fn building(console: &Console, what: &str) -> Self {
        let progress = Self::new(console, 0, "{spinner} Building {elapsed:>3} {wide_msg}");
        progress
            .bar
            .set_message(crate::model::text::printable(what));
        progress
    }

    pub fn running(console: &Console, cases: usize) -> Self {
        Self::new(
            console,
            cases,
            "{spinner} Running {wide_bar} {pos}/{len}{msg}",
        )
    }

    fn new(console: &Console, length: usize, template: &str) -> Self {
        let bar = match console.detail {
            Detail::Quiet => ProgressBar::hidden(),
            _ => ProgressBar::new(length as u64).with_finish(ProgressFinish::AndClear),
        };
        if !bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            bar.set_style(style);
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self {
            bar,
            failures: AtomicUsize::new(0),
        }
    }

    pub fn case_ended(&self, result: &CaseResult) {
        if result.verdict.is_failure() {
            let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
            self.bar.set_message(format!(", {failures} failed"));
        }
        self.bar.inc(1);
    }
}
