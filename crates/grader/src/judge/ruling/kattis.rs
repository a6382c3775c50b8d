//! Kattis's protocol: exit code 42 or 43, with messages and scores in feedback files.

use super::{Answer, Ruling};
use crate::model::{Judging, Marks, Verdict};

impl Answer<'_> {
    pub(super) fn kattis(&self, code: i32, judging: &Judging) -> Result<Ruling, String> {
        let notes = ["judgemessage.txt", "teammessage.txt"].map(self.feedback);
        let stderr = String::from_utf8_lossy(&self.outcome.stderr_start).into_owned();
        let said = notes
            .into_iter()
            .flatten()
            .chain([stderr])
            .find(|said| !said.trim().is_empty());
        let said = said.unwrap_or_default();
        match (
            code,
            ["score.txt", "score_multiplier.txt"].map(self.feedback),
        ) {
            (42, [None, None])
                if judging.marks == (Marks::Score { required: true })
                    && (self.feedback)("nextpass.in").is_none() =>
            {
                Err("it wrote no score.txt".to_owned())
            }
            (42, [None, None]) => Ok(Ruling::new(Verdict::Accepted, self.quoted(&said))),
            (42, [Some(points), None]) => self.scored(&points, judging.marks, &said),
            (42, [None, Some(share)]) if judging.marks == Marks::Nothing => {
                self.scored(&share, judging.marks, &said)
            }
            (42, [None, Some(share)]) => {
                self.scored(&share, Marks::OutOf(1.0), &said)
                    .map(|ruling| match judging.marks {
                        Marks::OutOf(_) => ruling,
                        _ => Ruling {
                            share: ruling.share,
                            ..Ruling::new(Verdict::Accepted, self.quoted(&said))
                        },
                    })
            }
            (43, [Some(_), _] | [_, Some(_)]) if matches!(judging.marks, Marks::Score { .. }) => {
                Err("it rejected the output, yet gave it a score".to_owned())
            }
            (42, _) => Err("it wrote both score.txt and score_multiplier.txt".to_owned()),
            (43, _) => Ok(Ruling::new(Verdict::WrongAnswer, self.quoted(&said))),
            (0, _) => Err("exit code 0; by Kattis's convention it must be 42 or 43".to_owned()),
            _ => Err(self.failure()),
        }
    }
}
