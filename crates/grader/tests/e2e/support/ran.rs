//! The output of a finished run of the grader, and assertions on it.

use std::fmt;
use std::path::MAIN_SEPARATOR;
use std::process::{Child, Command};

use serde_json::Value;

/// A finished run of the grader.
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        Self::after(command.spawn().unwrap())
    }

    /// Waits for the grader. All of its output must be UTF-8, whatever the solutions print.
    pub fn after(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            code: output.status.code(),
            stdout: as_on_linux(String::from_utf8(output.stdout).unwrap()),
            stderr: as_on_linux(String::from_utf8(output.stderr).unwrap()),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self}");
        self
    }

    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Self {
        assert!(
            phrases.iter().all(|phrase| has(&self.stdout, phrase)),
            "wanted {phrases:?}\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn complains(self, phrases: &[&str]) -> Self {
        assert!(
            phrases.iter().all(|phrase| has(&self.stderr, phrase)),
            "wanted {phrases:?}\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}\n{self}"))
    }

    /// The case at `index` in the first result.
    #[track_caller]
    pub fn case(&self, index: usize) -> Value {
        self.json()["results"][0]["cases"][index].clone()
    }

    /// Every result as `solution VERDICT`.
    #[track_caller]
    pub fn results(&self) -> Vec<String> {
        let json = self.json();
        let results = json["results"].as_array().unwrap().iter();
        results
            .map(|result| {
                [&result["solution"], &result["verdict"]]
                    .map(|part| part.as_str().unwrap())
                    .join(" ")
            })
            .collect()
    }

    /// Every result as `file VERDICT score`, with a `!` if it missed its label.
    #[track_caller]
    pub fn scores(&self) -> Vec<String> {
        let json = self.json();
        let line = |result: &Value| {
            let file = result["solution"]
                .as_str()
                .unwrap()
                .rsplit('/')
                .next()
                .unwrap();
            let missed = if result["as_expected"] == false {
                " !"
            } else {
                ""
            };
            format!(
                "{file} {} {}{missed}",
                result["verdict"].as_str().unwrap(),
                result["score"]
            )
        };
        json["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    /// Every case as `problem/suite/name VERDICT`.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut verdicts = Vec::new();
        for result in self.json()["results"].as_array().unwrap() {
            for case in result["cases"].as_array().unwrap() {
                let id = [&result["problem"], &case["suite"], &case["name"]]
                    .map(text)
                    .join("/");
                verdicts.push(format!("{id} {}", text(&case["verdict"])));
            }
        }
        verdicts
    }
}

/// A slash in `phrase` also matches the separator of this system's paths.
fn has(text: &str, phrase: &str) -> bool {
    text.contains(phrase) || text.replace(MAIN_SEPARATOR, "/").contains(phrase)
}

/// Drops the line in which other systems say that they have no sandbox, and names the grader as
/// Unix lets the tests name it. `portable.rs` checks that line.
fn as_on_linux(text: String) -> String {
    if cfg!(target_os = "linux") {
        return text;
    }
    let is_kept = |line: &&str| {
        !line.starts_with("note: this system has no sandbox")
            && !line.starts_with("warning: the portable runner has no sandbox")
    };
    let text: String = text.split_inclusive('\n').filter(is_kept).collect();
    text.replace(env!("CARGO_BIN_EXE_grader"), "grader")
}

impl fmt::Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "exit {:?}\n--- stdout\n{}--- stderr\n{}",
            self.code, self.stdout, self.stderr
        )
    }
}
