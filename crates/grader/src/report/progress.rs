//! The progress bar. It is drawn on stderr, and only on a terminal.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::compiler_warnings;
use super::console::{Console, Detail, print_to_stderr};
use crate::model::text::printable;
use crate::model::{CaseResult, ProgressSink, Verdict};

/// Of the cases that failed in the previous run, this many have their new verdict printed at once.
const MAX_RETRIES_SHOWN: usize = 3;

pub struct Progress<'a> {
    console: &'a Console,
    bar: ProgressBar,
    failures: AtomicUsize,
    retries: AtomicUsize,
}

impl<'a> Progress<'a> {
    pub fn new(console: &'a Console) -> Self {
        let bar = match console.detail {
            Detail::Quiet => ProgressBar::hidden(),
            _ => ProgressBar::new(0).with_finish(ProgressFinish::AndClear),
        };
        Self {
            console,
            bar,
            failures: AtomicUsize::new(0),
            retries: AtomicUsize::new(0),
        }
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn start_stage(&self, template: &str, message: String, steps: usize) {
        if !self.bar.is_hidden()
            && let Ok(style) = ProgressStyle::with_template(template)
        {
            self.bar.set_style(style);
            self.bar.set_message(message);
            self.bar.set_length(steps as u64);
            self.bar.reset();
            self.bar.enable_steady_tick(Duration::from_millis(100));
        }
    }
}

impl ProgressSink for Progress<'_> {
    fn busy(&self, verb: &str, what: &str) {
        let template = format!("{{spinner}} {verb} {{elapsed:>3}} {{wide_msg}}");
        self.start_stage(&template, printable(what), 0);
    }

    fn status(&self, message: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_message(printable(message));
        }
    }

    fn compiler_warned(&self, warnings: &[(&Path, &str)]) {
        let text = compiler_warnings::render(warnings, self.console);
        self.bar.suspend(|| print_to_stderr(&text));
    }

    fn retried(&self, id: &str, result: &CaseResult) {
        let message = result.message.as_deref().unwrap_or_default();
        let line = printable(match result.verdict {
            Verdict::Skipped => return,
            Verdict::Accepted => format!("{id} passes now"),
            verdict => format!("{id} still fails: {verdict}, {message}"),
        });
        if self.retries.fetch_add(1, Ordering::Relaxed) < MAX_RETRIES_SHOWN {
            self.bar.suspend(|| print_to_stderr(&(line + "\n")));
        }
    }

    fn running(&self, cases: usize) {
        self.failures.store(0, Ordering::Relaxed);
        let template = "{spinner} Running {wide_bar} {pos}/{len}{msg}";
        self.start_stage(template, String::new(), cases);
    }

    fn case_ended(&self, result: &CaseResult) {
        if result.verdict.is_failure() {
            let failures = self.failures.fetch_add(1, Ordering::Relaxed) + 1;
            self.bar.set_message(format!(", {failures} failed"));
        }
        self.bar.inc(1);
    }
}
