//! Asks a package's own program for the result of a group. Kattis calls this program a grader.

use std::io::{self, Seek, Write};

use crate::exec::PrefixBuffer;
use crate::judge::run::helper::HelperRun;
use crate::judge::run::runners::Runners;
use crate::model::{Program, Verdict, text};

/// The verdicts as the program spells them.
const CODES: [(&str, Verdict); 6] = [
    ("AC", Verdict::Accepted),
    ("WA", Verdict::WrongAnswer),
    ("TLE", Verdict::Time),
    ("RTE", Verdict::RunTime),
    ("MLE", Verdict::Memory),
    ("OLE", Verdict::Output),
];

/// The program reads a line with a verdict and a score for each member, and prints one such line.
pub fn ask(
    program: &Program,
    arguments: &[String],
    members: &[(Verdict, f64)],
    runners: &mut Runners,
) -> Result<(Verdict, f64), String> {
    let mut stdout = PrefixBuffer::new(4096);
    let mut run = || -> io::Result<_> {
        let mut stdin = tempfile::tempfile()?;
        for (verdict, score) in members {
            let code = CODES.iter().find(|(_, known)| known == verdict);
            writeln!(stdin, "{} {score:?}", code.map_or("WA", |(code, _)| code))?;
        }
        stdin.rewind()?;
        let run = HelperRun {
            arguments: arguments.iter().map(Into::into).collect(),
            stdin: Some(stdin),
            ..HelperRun::default()
        };
        run.run(program, &mut stdout, runners)
    };
    match run().map_err(|cause| text::reason(&cause))?.failure {
        Some((Verdict::Skipped, _)) => return Ok((Verdict::Skipped, 0.0)),
        Some((_, reason)) => return Err(format!("the grader failed: {reason}")),
        None => {}
    }
    let printed = String::from_utf8_lossy(stdout.bytes());
    parse(printed.trim()).ok_or_else(|| {
        let start: String = printed.trim().chars().take(80).collect();
        format!("the grader printed `{start}`, not a verdict and a score")
    })
}

fn parse(line: &str) -> Option<(Verdict, f64)> {
    let (code, score) = line.split_once(char::is_whitespace)?;
    let (_, verdict) = CODES.into_iter().find(|(known, _)| *known == code)?;
    let score: f64 = score.trim().parse().ok()?;
    score.is_finite().then_some((verdict, score))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_one_verdict_and_one_finite_score() {
        for (line, expected) in [
            ("AC 12.5", Some((Verdict::Accepted, 12.5))),
            ("WA\t 0", Some((Verdict::WrongAnswer, 0.0))),
            ("RTE -1", Some((Verdict::RunTime, -1.0))),
            ("TLE 1e2", Some((Verdict::Time, 100.0))),
            ("JE 0", None),
            ("ac 1", None),
            ("AC", None),
            ("AC nan", None),
            ("AC inf", None),
            ("AC 1\nAC 2", None),
            ("", None),
        ] {
            assert_eq!(parse(line), expected, "{line:?}");
        }
    }
}
