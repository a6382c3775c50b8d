//! The grades of a class, with a row for each student.

use std::collections::HashMap;

use super::{Problem, names};

#[derive(Debug)]
pub struct Gradebook {
    /// The ids of the problems, or the names of the suites if there is one problem.
    pub columns: Vec<String>,
    pub has_several_problems: bool,
    /// 0 if some problem has no highest score.
    pub max: f64,
    pub rows: Vec<StudentRow>,
}

#[derive(Debug, Default)]
pub struct StudentRow {
    pub name: String,
    /// The name, with the id if another student has the same name.
    pub label: String,
    pub id: String,
    /// The position of the student's row in the roster's table.
    pub roster_row: Option<usize>,
    pub standing: Standing,
    /// The points in each column, where they are certain.
    pub cells: Vec<Option<f64>>,
    pub total: Option<f64>,
    pub has_full_marks: bool,
    /// Why a person must look.
    pub reasons: Vec<String>,
    /// What else the teacher should know.
    pub remarks: Vec<String>,
    /// The ids of the problems that the student left out, having sent others.
    pub left_out: Vec<String>,
    /// The positions of the student's results in the report.
    pub results: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    Graded,
    /// The student sent nothing.
    #[default]
    Missing,
    /// A person must look, so there is no grade.
    Review,
}

impl Standing {
    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Review => "review",
        }
    }
}

impl Gradebook {
    /// Gives each row its label.
    pub fn new(problems: &[Problem], max: f64, mut rows: Vec<StudentRow>) -> Self {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for row in &rows {
            *uses.entry(row.name.clone()).or_default() += 1;
        }
        for row in &mut rows {
            row.label = names::with_id(&row.name, if uses[&row.name] > 1 { &row.id } else { "" });
        }
        let columns = match problems {
            [only] => Vec::from_iter(only.suites.iter().map(|suite| suite.name.clone())),
            all => all.iter().map(|problem| problem.id.clone()).collect(),
        };
        Self {
            columns,
            has_several_problems: problems.len() > 1,
            max,
            rows,
        }
    }

    /// A student's points on the problem `id`, if they are certain.
    pub fn points(&self, row: &StudentRow, id: &str) -> Option<f64> {
        if !self.has_several_problems {
            return row.total;
        }
        row.cells[self.columns.iter().position(|column| column == id)?]
    }

    pub fn with(&self, standing: Standing) -> impl Iterator<Item = &StudentRow> {
        self.rows.iter().filter(move |row| row.standing == standing)
    }
}

impl StudentRow {
    /// Takes the grade away, for this reason.
    pub fn review(&mut self, reason: String) {
        (self.standing, self.total, self.has_full_marks) = (Standing::Review, None, false);
        self.reasons.push(reason);
    }

    /// All that there is to say about the row, on one line.
    pub fn note(&self) -> String {
        let left_out = self.left_out.join(", ");
        let left_out = (!left_out.is_empty()).then(|| format!("nothing for {left_out}"));
        let parts = self.reasons.iter().chain(&left_out).chain(&self.remarks);
        Vec::from_iter(parts.map(String::as_str)).join("; ")
    }
}
