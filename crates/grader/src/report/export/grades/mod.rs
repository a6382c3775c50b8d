//! Students' grades and names, as the CSV, Gradescope and feedback reports give them.

mod class_rows;
mod grade;
mod student_names;

pub use self::class_rows::gradebook;
pub use self::grade::{Grade, grades_anyone, is_fully_judged};
pub use self::student_names::{file_names, short_names};
