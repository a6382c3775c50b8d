//! Who the students of a run are, and what the pages call them.

use crate::model::{
    Diagnostic, Report, Solution, SolutionResult, Standing, StudentRow, Trust, text,
};
use crate::report::export::grades::{Grade, short_names};

pub struct Student<'r> {
    /// The name that the gradebook gives the student.
    pub name: &'r str,
    /// At most one for each problem, in the order of the problems.
    pub results: Vec<&'r SolutionResult<'r>>,
    pub grade: Option<Grade>,
    /// Set by `grader class`.
    pub row: Option<&'r StudentRow>,
}

/// Whether the solutions are students' work. They are not if they are the user's own, or if they
/// are one project's solutions to different problems.
pub fn is_class(report: &Report) -> bool {
    report.class.is_some()
        || report.trust == Trust::Untrusted
            && (report.has_several_solutions() || report.by_solution().len() == 1)
}

pub fn of<'r>(report: &'r Report) -> Vec<Student<'r>> {
    if let Some(book) = &report.gradebook {
        let student = |row: &'r StudentRow| Student {
            name: &row.label,
            results: row
                .results
                .iter()
                .map(|&index| &report.results[index])
                .collect(),
            grade: row
                .total
                .filter(|_| row.standing == Standing::Graded)
                .map(|score| Grade {
                    score,
                    max: book.max,
                }),
            row: Some(row),
        };
        return book.rows.iter().map(student).collect();
    }
    let groups = report.by_solution();
    let paths = Vec::from_iter(groups.iter().map(|results| &*results[0].solution.name));
    let student = |(results, name): (Vec<_>, _)| Student {
        name,
        grade: Grade::total(report, &results),
        results,
        row: None,
    };
    Vec::from_iter(groups.into_iter().zip(short_names(&paths)).map(student))
}

/// The diagnostic, with the student's name in place of the path if it is about a submission.
pub fn named_diagnostic(diagnostic: &Diagnostic, students: &[Student]) -> Diagnostic {
    let is_about = |solution: &Solution| {
        let mut paths = diagnostic.path.iter();
        paths.any(|path| solution.source.path() == Some(path) || path.ends_with(&solution.name))
    };
    let submissions = students.iter().flat_map(|student| {
        let results = student.results.iter();
        results.map(move |result| (student, result.solution))
    });
    // One submission's path may end with the whole of another's.
    let about = submissions.filter(|(_, solution)| is_about(solution));
    match about.max_by_key(|(_, solution)| solution.name.len()) {
        Some((student, solution)) => Diagnostic {
            message: student.named_in(&diagnostic.message, solution),
            ..diagnostic.clone().path(student.name)
        },
        None => diagnostic.clone(),
    }
}

impl Student<'_> {
    pub fn is(&self, standing: Standing) -> bool {
        self.row.is_some_and(|row| row.standing == standing)
    }

    /// One of the grader's messages, with the student's name in place of the submission's path.
    pub fn named_in(&self, message: &str, solution: &Solution) -> String {
        if solution.name.contains('/') {
            message.replace(&solution.name, self.name)
        } else {
            message.to_owned()
        }
    }
}

/// What a solution printed, without the folders above the submission. An executable runs where it
/// is, so an interpreter gives its full path in errors.
pub fn without_folders(printed: &str, solution: &Solution) -> String {
    match solution.source.path().filter(|path| path.is_absolute()) {
        Some(path) => printed.replace(&text::name(path.as_os_str()), &text::file_name(path)),
        None => printed.to_owned(),
    }
}
