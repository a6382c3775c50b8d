//! Which jobs a shard takes. Pure, so every machine finds the same split.
//!
//! Each shard takes a stretch of the list of jobs, so that it builds few solutions.

use crate::model::{Case, Problem, Shard, Solution, Suite};

/// One solution, and those of its problem's cases that are to be run.
pub struct Assignment<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub suites: Vec<(&'a Suite, Vec<&'a Case>)>,
}

/// With no `shard`, all.
pub fn assignments(problems: &[Problem], shard: Option<Shard>) -> Vec<Assignment<'_>> {
    let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
    let jobs = |problem: &Problem| problem.solutions.len() * problem.cases().count();
    let total: usize = problems.iter().map(jobs).sum();
    let own = (total * (index - 1)).div_ceil(count)..(total * index).div_ceil(count);
    let (mut assignments, mut first) = (Vec::new(), 0);
    for problem in problems {
        let cases = problem.cases().count();
        // A grader of the problem's own is a program, which `merge` could not run.
        let is_indivisible = problem
            .score_tree
            .as_ref()
            .is_some_and(|score_tree| score_tree.root.is_custom());
        let turns = if is_indivisible {
            vec![0; cases]
        } else {
            turns(cases)
        };
        for solution in &problem.solutions {
            let mut taken = turns.iter().map(|turn| own.contains(&(first + turn)));
            let mut suites = Vec::new();
            for suite in &problem.suites {
                let cases: Vec<&Case> = suite
                    .cases
                    .iter()
                    .filter(|_| taken.next() == Some(true))
                    .collect();
                if shard.is_none() || !cases.is_empty() {
                    suites.push((suite, cases));
                }
            }
            if shard.is_none() || !suites.is_empty() {
                assignments.push(Assignment {
                    problem,
                    solution,
                    suites,
                });
            }
            first += cases;
        }
    }
    assignments
}

/// Each case's place in its solution's stretch. Steps of the golden ratio spread
/// any part of that evenly over the cases, so no shard gets all the large ones.
fn turns(cases: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cases).collect();
    order.sort_by_key(|&position| (position as u32).wrapping_mul(0x9e37_79b9));
    let mut turns = vec![0; cases];
    for (turn, position) in order.into_iter().enumerate() {
        turns[position] = turn;
    }
    turns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_stretch_has_its_share_of_the_last_cases() {
        for cases in [30, 100, 1000] {
            let turns = turns(cases);
            for third in 0..3 {
                let large = turns[cases * 7 / 10..]
                    .iter()
                    .filter(|&&turn| turn * 3 / cases == third);
                assert!(large.count().abs_diff(cases / 10) <= 2, "{cases} {third}");
            }
        }
    }
}
