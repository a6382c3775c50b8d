//! The progress bar. It is drawn on stderr, and only on a terminal.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console::defused;
use super::{Console, Detail};
use crate::model::{CaseResult, ProgressSink, Verdict, text};

const MAX_RETRIES_SHOWN: usize = 3;

pub struct Progress {
    bar: ProgressBar,
    failures: AtomicUsize,
    retries: AtomicUsize,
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
            retries: AtomicUsize::new(0),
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

impl ProgressSink for Progress {
    fn busy(&self, verb: &str, what: &str) {
        self.begin(
            &format!("{{spinner}} {verb} {{elapsed:>3}} {{wide_msg}}"),
            text::printable(what),
            0,
        );
    }

    fn status(&self, words: &str) {
        if !self.bar.is_hidden() {
            self.bar.set_message(text::printable(words));
        }
    }

    fn retried(&self, id: &str, result: &CaseResult) {
        let news = match result.verdict {
            Verdict::Skipped => return,
            Verdict::Accepted => "passes now".to_owned(),
            verdict => format!(
                "still fails: {verdict}, {}",
                result.message.as_deref().unwrap_or_default()
            ),
        };
        if self.retries.fetch_add(1, Ordering::Relaxed) < MAX_RETRIES_SHOWN {
            self.bar.suspend(|| {
                _ = writeln!(
                    io::stderr(),
                    "{}",
                    defused(&text::printable(format!("{id} {news}")))
                )
            });
        }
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
