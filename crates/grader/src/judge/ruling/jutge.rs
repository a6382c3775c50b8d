//! Jutge.org's protocol: the checker prints the verdict.

use super::{Answer, Ruling, brief};
use crate::model::Verdict;

impl Answer<'_> {
    pub(super) fn jutge(&self) -> Result<Ruling, String> {
        let said = String::from_utf8_lossy(&self.outcome.stderr_start);
        let verdict = match String::from_utf8_lossy(self.stdout).trim() {
            "AC" => Verdict::Accepted,
            "WA" | "IC" => Verdict::WrongAnswer,
            "PE" => Verdict::Presentation,
            other => {
                return Err(format!(
                    "it printed `{}`, not AC, WA, PE or IC",
                    brief(other)
                ));
            }
        };
        Ok(Ruling::new(verdict, self.quoted(&said)))
    }
}
