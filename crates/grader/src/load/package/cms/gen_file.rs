//! Reads `gen/GEN`, which lists the tests and divides them into subtasks.

use std::ops::Range;

use crate::load::SmallTextFile;
use crate::load::package::package_dir::{PackageDir, is_present};
use crate::model::Diagnostic;

pub struct GenFile {
    pub file: SmallTextFile,
    pub tests: Vec<Test>,
    pub subtasks: Vec<Subtask>,
}

pub struct Test {
    pub origin: Origin,
    /// The number of its subtask, from 1. It is 1 if there are no subtasks.
    pub subtask: usize,
    pub line: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub enum Origin {
    Generated(Vec<String>),
    Copied(String),
}

pub struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: Range<usize>,
    /// The subtasks whose tests are also this one's. `*` stands for all those before it.
    pub includes: Vec<String>,
    pub line: Range<usize>,
}

/// The name of the subtask with this number, counted from 1, unless it is given another.
pub fn subtask_name(number: usize) -> String {
    format!("subtask{number}")
}

impl GenFile {
    pub fn read(package: &PackageDir) -> Result<Option<Self>, Diagnostic> {
        let path = package.root.join("gen/GEN");
        if !is_present(&path) {
            return Ok(None);
        }
        Self::parse(SmallTextFile::read(&path)?).map(Some)
    }

    fn parse(file: SmallTextFile) -> Result<Self, Diagnostic> {
        let (source, mut start) = (file.source.clone(), 0);
        let (tests, subtasks) = (Vec::new(), Vec::new());
        let mut parsed = Self {
            file,
            tests,
            subtasks,
        };
        for text in source.split_inclusive('\n') {
            let line = start..start + text.trim_end().len();
            start += text.len();
            parsed
                .add(text, line.clone())
                .map_err(|why| parsed.file.error(line, why))?;
        }
        Ok(parsed)
    }

    fn add(&mut self, text: &str, line: Range<usize>) -> Result<(), &'static str> {
        let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned));
        let (arguments, comment) = text.split_once('#').unwrap_or((text, ""));
        let (command, value) = comment.trim().split_once(':').unwrap_or_default();
        let value = value.split(" #").next().unwrap_or_default().trim();
        let origin = match (command, arguments.trim().is_empty()) {
            ("ST" | "COPY", false) => return Err("a line cannot have both a test and a command"),
            (_, false) => Origin::Generated(words(arguments)),
            ("COPY", true) => Origin::Copied(value.to_owned()),
            ("ST", true) => return self.open_subtask(value, line),
            ("STNAME" | "STDEP", true) => {
                let (last, earlier) = self
                    .subtasks
                    .split_last_mut()
                    .ok_or("this must follow a line with `#ST:`")?;
                if command == "STDEP" {
                    last.includes.extend(words(value));
                } else if value.is_empty()
                    || value.contains(['/', '\\'])
                    || earlier.iter().any(|other| other.name == value)
                {
                    return Err("a subtask needs a name of its own, with no slash in it");
                } else {
                    last.name = value.to_owned();
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        let subtask = self.subtasks.len().max(1);
        self.tests.push(Test {
            origin,
            subtask,
            line,
        });
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.tests.end += 1;
        }
        Ok(())
    }

    fn open_subtask(&mut self, points: &str, line: Range<usize>) -> Result<(), &'static str> {
        if self.subtasks.is_empty() && !self.tests.is_empty() {
            return Err("the tests before this line are in no subtask; put `#ST: 0` before them");
        }
        let points: u32 = points
            .parse()
            .map_err(|_| "a subtask's points must be a whole number, as in `#ST: 20`")?;
        self.subtasks.push(Subtask {
            name: subtask_name(self.subtasks.len() + 1),
            points: points.into(),
            tests: self.tests.len()..self.tests.len(),
            includes: Vec::new(),
            line,
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Result<GenFile, Diagnostic> {
        GenFile::parse(SmallTextFile {
            source: source.to_owned(),
            ..SmallTextFile::default()
        })
    }

    #[test]
    fn comments_are_not_tests_but_copies_are() {
        let parsed = parse("# note: 1\n\n# ST: 30\n#COPY: a/b.txt\n 5  x # big\n#ST:70\n#STNAME: big\n#STDEP: *\n7").unwrap();
        let tests = Vec::from_iter(parsed.tests.iter().map(|test| (&test.origin, test.subtask)));
        let generated =
            |words: &[&str]| Origin::Generated(words.iter().map(|&word| word.into()).collect());
        let copied = Origin::Copied("a/b.txt".into());
        assert_eq!(
            tests,
            [
                (&copied, 1),
                (&generated(&["5", "x"]), 1),
                (&generated(&["7"]), 2)
            ]
        );
        let subtasks = parsed.subtasks.iter();
        let subtasks = subtasks.map(|own| {
            (
                &*own.name,
                own.points,
                own.tests.clone(),
                own.includes.len(),
            )
        });
        assert_eq!(
            Vec::from_iter(subtasks),
            [("subtask1", 30.0, 0..2, 0), ("big", 70.0, 2..3, 1)]
        );
    }

    #[test]
    fn a_mistake_is_reported_at_its_line() {
        for (source, line) in [
            ("1\n#ST: 100\n2", 2),
            ("#ST: 100\n1 #COPY: a", 2),
            ("#ST: 12.5", 1),
            ("#STNAME: a", 1),
            ("#ST: 1\n#STNAME: a\n#ST: 2\n#STNAME: a", 4),
        ] {
            let place = parse(source).err().and_then(|error| error.place);
            assert_eq!(place.map(|place| place.line), Some(line), "{source}");
        }
    }
}
