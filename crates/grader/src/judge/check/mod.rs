//! Decides whether an output is right. `check_output` has the `match` that picks the kind of checker.

pub mod capture;
mod case_points;
mod compare;
mod excerpt;
mod explain;
pub mod external;
mod jutge_matcher;
mod near_miss;
mod prompt;
pub mod protocol;
pub mod result;
mod unordered;

use std::fs::File;
use std::io::{self, Read, Seek};

use self::capture::Capture;
use self::compare::{Kind, compare};
use self::explain::explain;
use self::external::{CheckerFolder, Checkers};
use self::jutge_matcher::Match;
use self::result::CheckResult;
use super::case_context::CaseContext;
use super::test_data;
use crate::exec::interrupt::Interruptible;
use crate::model::{Checker, Comparison, KattisTolerance, Matcher, Mode, Verdict};

/// An interactive task has no `output`, since the interactor writes for the checker itself. If such a
/// task has no checker either, there is nothing to check, and the result is `None`.
pub fn check_output<'a>(
    context: CaseContext<'a>,
    checkers: Checkers,
    output: Option<&mut Capture>,
    folder: &mut Option<CheckerFolder<'a>>,
) -> io::Result<Option<CheckResult>> {
    let result = match (&context.judging.checker, output) {
        (Checker::External(_), output) => {
            let folder = CheckerFolder::get_or_create(folder, context, checkers.runner)?;
            if let Some(output) = output {
                folder.put_output(output.rewound())?;
            }
            folder.check(checkers)?
        }
        (_, None) => return Ok(None),
        (_, Some(output)) if context.answer().is_some() && output.is_identical()? => {
            CheckResult::accepted()
        }
        (Checker::Jutge(matcher), Some(output)) => by_matcher(matcher, context, output.rewound())?,
        (Checker::Compare, Some(output)) => by_comparison(context, output.rewound())?,
    };
    Ok(Some(result))
}

fn open_answer(context: CaseContext) -> io::Result<Interruptible<File>> {
    let no_answer = || io::Error::other("the case has no answer");
    let answer = context.answer().ok_or_else(no_answer)?;
    test_data::open(answer, context.suite.reading()).map(Interruptible)
}

fn by_comparison(context: CaseContext, output: &mut Capture) -> io::Result<CheckResult> {
    let (mut answer, rules) = (open_answer(context)?, context.comparison());
    let failure = if rules.mode == Mode::Unordered {
        let message = unordered::compare(&mut answer, output, rules.ignore_case)?;
        message.map(|message| CheckResult::new(Verdict::WrongAnswer, message))
    } else {
        first_difference(&mut answer, output, rules)?
    };
    Ok(failure.unwrap_or_else(CheckResult::accepted))
}

fn by_matcher(
    matcher: &Matcher,
    context: CaseContext,
    output: &mut Capture,
) -> io::Result<CheckResult> {
    let mut answer = open_answer(context)?;
    let verdict = match jutge_matcher::compare(&matcher.shape, &mut answer, output)? {
        Match::Exact => Verdict::Accepted,
        Match::LooseText => matcher.loose_verdict,
        Match::WrongText => Verdict::WrongAnswer,
        Match::Loose => {
            let message = "correct except for whitespace or letter case".to_owned();
            return Ok(CheckResult::new(matcher.loose_verdict, message));
        }
        Match::Wrong(message) => return Ok(CheckResult::new(Verdict::WrongAnswer, message)),
    };
    if verdict == Verdict::Accepted {
        return Ok(CheckResult::accepted());
    }
    // The matcher has given the verdict, and the streaming comparison finds the place to show.
    answer.rewind()?;
    let rules = Comparison {
        mode: Mode::Exact,
        ignore_case: verdict == Verdict::WrongAnswer,
        kattis: Some(KattisTolerance::default()),
        ..*context.comparison()
    };
    let found = first_difference(&mut answer, output.rewound(), &rules)?;
    let result = found.unwrap_or_else(|| CheckResult::new(verdict, None));
    Ok(CheckResult { verdict, ..result })
}

fn first_difference(
    answer: &mut (impl Read + Seek),
    output: &mut Capture,
    rules: &Comparison,
) -> io::Result<Option<CheckResult>> {
    let Some(difference) = compare(&mut *answer, &mut *output, rules)? else {
        return Ok(None);
    };
    let verdict = match (rules.mode, difference.kind, rules.kattis) {
        (Mode::Exact, Kind::Layout { alone: true }, None) => Verdict::Presentation,
        _ => Verdict::WrongAnswer,
    };
    let (message, diff) = explain(answer, output, difference, rules)?;
    Ok(Some(CheckResult {
        diff: Some(diff),
        // The verdict stands even if the search for its cause fails.
        cause: near_miss::find(answer, output, difference, rules).unwrap_or(None),
        ..CheckResult::new(verdict, message)
    }))
}
