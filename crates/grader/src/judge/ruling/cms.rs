//! CMS's protocol: the checker prints a score from 0 to 1, and its message goes to stderr.

use super::{Answer, Ruling, brief};
use crate::model::Marks;

impl Answer<'_> {
    pub(super) fn cms(&self) -> Result<Ruling, String> {
        let printed = String::from_utf8_lossy(self.stdout);
        let score = printed.lines().next().unwrap_or_default().trim();
        if !score
            .parse::<f64>()
            .is_ok_and(|score| (0.0..=1.0).contains(&score))
        {
            return Err(format!(
                "its first line on stdout must be a score from 0 to 1, and is `{}`",
                brief(score)
            ));
        }
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_start);
        let message = match stderr.trim() {
            "translate:success" => "the output is correct",
            "translate:wrong" => "the output is wrong",
            "translate:partial" => "the output is partly correct",
            other => other,
        };
        self.scored(score, Marks::OutOf(1.0), message)
    }
}
