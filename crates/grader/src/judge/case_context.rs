//! A case, with the rules of its suite and its problem.

use std::path::Path;

use crate::model::{Case, Comparison, Judging, Problem, Suite};

#[derive(Clone, Copy)]
pub struct CaseContext<'a> {
    pub judging: &'a Judging,
    pub suite: &'a Suite,
    pub case: &'a Case,
}

impl<'a> CaseContext<'a> {
    pub fn new(problem: &'a Problem, suite: &'a Suite, case: &'a Case) -> Self {
        Self {
            judging: &problem.judging,
            suite,
            case,
        }
    }

    pub fn comparison(&self) -> &'a Comparison {
        self.suite.comparison_for(self.case)
    }

    pub fn answer(&self) -> Option<&'a Path> {
        self.case.answer.as_deref()
    }
}
