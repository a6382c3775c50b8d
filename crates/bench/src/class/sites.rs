//! Packs a class, and lists it, as Moodle and Canvas do.

use super::assignment::FULL_GRADE;
use super::students::{Files, Outcome, Student, zipped};
use crate::Result;

/// The column of the grades, in both rosters.
pub const GRADE_COLUMN: usize = 4;
/// What each student who sent something has in the roster before the run.
pub const OLD_GRADE: &str = "1.25";

#[derive(Clone, Copy, Debug)]
pub enum Site {
    Moodle,
    Canvas,
}

impl Site {
    pub fn download(self, students: &[Student]) -> Result<Vec<u8>> {
        let mut entries = Files::new();
        for (index, student) in students.iter().enumerate() {
            let ((first, last), id) = (name(index), 1000 + index);
            let prefix = match self {
                Self::Moodle => format!("{first} {last}_{id}_assignsubmission"),
                Self::Canvas if index % 7 == 0 => {
                    format!("{}_LATE_{id}", (last + first).to_lowercase())
                }
                Self::Canvas => format!("{}_{id}", (last + first).to_lowercase()),
            };
            for (file, content) in &student.uploads {
                let entry = match self {
                    Self::Moodle => format!("{prefix}_file/{file}"),
                    // Every third student has handed in twice.
                    Self::Canvas => {
                        let mark = if (index + index / 30) % 3 == 0 {
                            "-1."
                        } else {
                            "."
                        };
                        format!(
                            "{prefix}_{}_{}",
                            90_000 + entries.len(),
                            file.replacen('.', mark, 1)
                        )
                    }
                };
                entries.push((entry, content.clone()));
            }
            let text = match self {
                Self::Moodle if student.outcome != Outcome::Missing => {
                    "_onlinetext/onlinetext.html"
                }
                Self::Canvas
                    if student.uploads.is_empty() && student.outcome == Outcome::Review =>
                {
                    "_text.html"
                }
                _ => continue,
            };
            entries.push((prefix + text, b"<p>Here it is</p>".into()));
        }
        zipped(&entries)
    }

    pub fn roster(self, students: &[Student]) -> String {
        let mut roster = match self {
            Self::Moodle => "\u{feff}Identifier,Full name,Email address,Status,Grade,Maximum grade,Last modified (grade),Feedback comments\n".to_owned(),
            Self::Canvas => format!("Student,ID,SIS Login ID,Section,Lab (7)\n    Points Possible,,,,{FULL_GRADE:.2}\n"),
        };
        for (index, student) in students.iter().enumerate() {
            let ((first, last), id) = (name(index), 1000 + index);
            let grade = if student.outcome == Outcome::Missing {
                ""
            } else {
                OLD_GRADE
            };
            roster += &match self {
                Self::Moodle => format!(
                    "Participant {id},{first} {last},s{id}@example.org,Submitted,{grade},{FULL_GRADE:.2},-,\n"
                ),
                Self::Canvas => format!("\"{last}, {first}\",{id},s{id},A,{grade}\n"),
            };
        }
        roster
    }
}

/// The names have accents, and in a large class some students have the same one.
fn name(index: usize) -> (&'static str, String) {
    let first = ["Ana", "Bo", "Zoë", "Łukasz", "Di", "José", "Ümit"];
    let letter = |number: usize| char::from(b'a' + (number % 5) as u8);
    let last = format!("Pér{}{}z", letter(index / 7), letter(index / 35));
    (first[index % first.len()], last)
}
