//! The points of a project's suites: `points`, `scoring` and `requires` in `grader.toml`.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{ScoreRule, Scoring, SuiteResult, Verdict};

/// Sets the scores of one solution's suites.
pub fn award<'a>(suites: &mut [SuiteResult<'a>]) {
    let members = members(suites);
    let is_passed =
        |suite: &&SuiteResult| suite.is_complete() && suite.verdict == Verdict::Accepted;
    let passed: BTreeMap<&str, &[String]> = suites
        .iter()
        .zip(&members)
        .filter(|(_, members)| members.iter().all(is_passed))
        .map(|(result, _)| (&*result.suite.name, &*result.suite.requires))
        .collect();
    let mut scores = Vec::new();
    for (result, members) in suites.iter().zip(&members) {
        let earned = earned(result, members);
        let unmet = |member: &&SuiteResult<'a>| first_unmet(&member.suite.requires, &passed);
        scores.push(match members.iter().find_map(unmet) {
            Some(unmet) if earned > 0.0 => (0.0, Some(unmet)),
            _ => (earned, None),
        });
    }
    for (result, score) in suites.iter_mut().zip(scores) {
        (result.score, result.unmet) = score;
    }
}

/// For each suite, the suites whose cases decide its points. These are the suite itself, and the
/// suites inside it that have no points of their own and are not inside a nearer suite with points.
fn members<'r, 'a>(suites: &'r [SuiteResult<'a>]) -> Vec<Vec<&'r SuiteResult<'a>>> {
    let names = suites.iter().map(|result| &*result.suite.name);
    let index_of: BTreeMap<&str, usize> = names.zip(0..).collect();
    let mut members = vec![Vec::new(); suites.len()];
    for result in suites {
        let name = &*result.suite.name;
        let outer_names = name.rmatch_indices('/').map(|(end, _)| &name[..end]);
        let names = [name].into_iter().chain(outer_names);
        for &index in names.filter_map(|name| index_of.get(name)) {
            members[index].push(result);
            if !suites[index].suite.counts_for_outer {
                break;
            }
        }
    }
    members
}

fn earned(result: &SuiteResult, members: &[&SuiteResult]) -> f64 {
    let points = result.suite.points;
    if points == 0.0 || result.cases.is_empty() || !members.iter().all(|suite| suite.is_complete())
    {
        return 0.0;
    }
    let cases = members.iter().flat_map(|suite| &suite.cases);
    let shares: Vec<_> = cases.map(|case| (case.verdict, case.share)).collect();
    match result.suite.scoring {
        Scoring::All => points * ScoreRule::Min.combine(&shares).min(1.0),
        // Dividing last keeps a whole number of points exact.
        Scoring::Sum => points * ScoreRule::Sum.combine(&shares) / shares.len() as f64,
    }
}

/// The first suite that is required, directly or not, and did not pass. `passed` maps each suite
/// that passed to the suites that it requires.
fn first_unmet<'a>(
    requires: &'a [String],
    passed: &BTreeMap<&str, &'a [String]>,
) -> Option<&'a str> {
    let mut seen = BTreeSet::new();
    let mut pending: Vec<&String> = requires.iter().rev().collect();
    while let Some(name) = pending.pop() {
        match passed.get(name.as_str()) {
            None => return Some(name),
            Some(further) if seen.insert(name) => pending.extend(further.iter().rev()),
            Some(_) => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::{LIMITS, suite};
    use crate::model::Scoring::{All, Sum};
    use crate::model::{CaseResult, Suite};

    /// A suite's name, its own points, its scoring, the suites that it requires, and each case's share.
    type Row<'a> = (&'a str, Option<f64>, Scoring, &'a [&'a str], &'a [f64]);

    fn new_suite(&(name, points, scoring, requires, shares): &Row) -> Suite {
        Suite {
            points: points.unwrap_or(0.0),
            counts_for_outer: points.is_none(),
            scoring,
            requires: requires.iter().map(|name| name.to_string()).collect(),
            ..suite(name, shares.len())
        }
    }

    fn new_result<'a>(suite: &'a Suite, shares: &[f64]) -> SuiteResult<'a> {
        let verdict = |share: &f64| {
            if *share < 1.0 {
                Verdict::WrongAnswer
            } else {
                Verdict::Accepted
            }
        };
        let cases = suite
            .cases
            .iter()
            .zip(shares)
            .map(|(case, share)| CaseResult {
                share: *share,
                ..CaseResult::unmeasured(case, verdict(share), None)
            });
        SuiteResult {
            suite,
            limits: LIMITS,
            verdict: Verdict::combine(shares.iter().map(verdict)),
            score: 0.0,
            unmet: None,
            cases: cases.collect(),
        }
    }

    fn scores(rows: &[Row]) -> Vec<f64> {
        let suites: Vec<Suite> = rows.iter().map(new_suite).collect();
        let results = suites
            .iter()
            .zip(rows)
            .map(|(suite, row)| new_result(suite, row.4));
        let mut results: Vec<_> = results.collect();
        award(&mut results);
        results.iter().map(|result| result.score).collect()
    }

    #[test]
    fn a_suite_earns_its_lowest_or_its_mean_share() {
        for (scoring, shares, expected) in [
            (All, &[1.0, 1.0][..], 60.0),
            (All, &[1.0, 0.0], 0.0),
            (All, &[0.5, 1.0, 0.25], 15.0),
            (All, &[], 0.0),
            (Sum, &[1.0, 0.0, 1.0], 40.0),
            (Sum, &[0.5, 1.0], 45.0),
            (Sum, &[], 0.0),
        ] {
            assert_eq!(
                scores(&[("s", Some(60.0), scoring, &[], shares)]),
                [expected]
            );
        }
    }

    #[test]
    fn a_suite_with_a_case_left_out_earns_nothing() {
        let suite = new_suite(&("s", Some(10.0), Sum, &[], &[1.0, 1.0]));
        let mut results = [new_result(&suite, &[1.0])];
        award(&mut results);
        assert_eq!(results[0].score, 0.0);
    }

    #[test]
    fn required_suites_must_pass_and_so_must_those_that_they_require() {
        for (share, expected) in [(1.0, [10.0, 20.0, 30.0]), (0.5, [5.0, 0.0, 0.0])] {
            let got = scores(&[
                ("a", Some(10.0), All, &[], &[share]),
                ("b", Some(20.0), All, &["a"], &[1.0]),
                ("c", Some(30.0), All, &["b"], &[1.0]),
            ]);
            assert_eq!(got, expected);
        }
    }

    #[test]
    fn a_nested_suite_counts_for_the_outer_one_unless_it_has_points() {
        for (inner, expected) in [
            (("a/x", None, All, &[][..], &[0.0][..]), [0.0, 0.0, 0.0]),
            (("a/x", None, All, &["failed"], &[1.0]), [0.0, 0.0, 0.0]),
            (("a/x", None, All, &[], &[1.0]), [10.0, 0.0, 0.0]),
            (("a/x", Some(0.0), All, &[], &[0.0]), [10.0, 0.0, 0.0]),
            (("a/x", Some(4.0), All, &[], &[0.5]), [10.0, 2.0, 0.0]),
            (("ab", None, All, &[], &[0.0]), [10.0, 0.0, 0.0]),
        ] {
            let outer: Row = ("a", Some(10.0), All, &[], &[1.0]);
            let got = scores(&[outer, inner, ("failed", None, All, &[], &[0.0])]);
            assert_eq!(got, expected, "{inner:?}");
        }
    }
}
