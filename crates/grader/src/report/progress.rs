//! The progress bar. It is drawn on stderr, and only on a terminal.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{Console, Detail};
use crate::model::{CaseResult, Watcher, text};

pub struct Progress {
    bar: ProgressBar,
    failures: AtomicUsize,
}

impl Progress {
    pub fn new(console: &Console) -> Self {
        let bar = match console.detail {
            Detail::Quiet => ProgressBar::hidden(),
            _ => ProgressBar::new(0).with_finish(ProgressFinish::AndClear),
        };
        Self {
            bar,
            failures: AtomicUsize::new(0),
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn begin(&self, template: &str, message: String, length: usize) {
        if !self.bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            self.bar.set_style(style);
            self.bar.set_message(message);
            self.bar.set_length(length as u64);
            self.bar.reset();
            self.bar.enable_steady_tick(Duration::from_millis(100));
        }
    }
}

impl Watcher for Progress {
    fn busy(&self, verb: &str, what: &str) {
        self.begin(
            &format!("{{spinner}} {verb} {{elapsed:>3}} {{wide_msg}}"),
            text::printable(what),
            0,
        );
    }

    fn running(&self, cases: usize) {
        self.failures.store(0, Ordering::Relaxed);
        self.begin(
            "{spinner} Running {wide_bar} {pos}/{len}{msg}",
            String::new(),
            cases,
        );
    }

    fn case_ended(&self, result: &CaseResult) {
        if result.verdict.is_failure() {
            let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
            self.bar.set_message(format!(", {failures} failed"));
        }
        self.bar.inc(1);
    }
}
