//! Decides which jobs a shard takes. Every machine works out the same split.
//!
//! Each shard takes one contiguous range of the jobs, so that it builds only a few solutions.

use crate::model::{Case, Problem, Shard, Solution, Suite};

/// One solution, and those of its problem's cases that are to be run.
pub struct Assignment<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub suites: Vec<(&'a Suite, Vec<&'a Case>)>,
}

/// The work of `shard`, or all the work if there is no shard.
pub fn assignments(problems: &[Problem], shard: Option<Shard>) -> Vec<Assignment<'_>> {
    let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
    let jobs = |problem: &Problem| problem.solutions.len() * problem.cases().count();
    let total: usize = problems.iter().map(jobs).sum();
    let own = (total * (index - 1)).div_ceil(count)..(total * index).div_ceil(count);
    let (mut assignments, mut first) = (Vec::new(), 0);
    for problem in problems {
        let cases = problem.cases().count();
        // `merge` cannot run a custom scorer, so one shard must take all the cases of such a solution.
        let slots = match &problem.score_tree {
            Some(tree) if tree.root.is_custom() => vec![0; cases],
            _ => shuffled_slots(cases),
        };
        for solution in &problem.solutions {
            let mut taken = slots.iter().map(|slot| own.contains(&(first + slot)));
            let mut suites = Vec::new();
            for suite in &problem.suites {
                let mut cases: Vec<&Case> = suite.cases.iter().collect();
                cases.retain(|_| taken.next() == Some(true));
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

/// The slot of each case among the jobs of its solution. Steps of the golden ratio spread any range
/// of slots evenly over the cases, so that no shard gets all the large cases.
fn shuffled_slots(cases: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cases).collect();
    order.sort_by_key(|&position| (position as u32).wrapping_mul(0x9e37_79b9));
    let mut slots = vec![0; cases];
    for (slot, position) in order.into_iter().enumerate() {
        slots[position] = slot;
    }
    slots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_of_slots_has_its_share_of_the_last_cases() {
        for cases in [30, 100, 1000] {
            let slots = shuffled_slots(cases);
            for third in 0..3 {
                let large = slots[cases * 7 / 10..]
                    .iter()
                    .filter(|&&slot| slot * 3 / cases == third);
                assert!(large.count().abs_diff(cases / 10) <= 2, "{cases} {third}");
            }
        }
    }
}
