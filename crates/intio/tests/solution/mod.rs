//! Drives a binary built on `intio::run`. The solution crates include this file
//! by path in their tests, which keeps it out of the library's API.

use std::io::{self, Write};
use std::process::{Command, Output, Stdio};
use std::thread;

/// The path of a solution's executable.
pub struct Solution(pub &'static str);

impl Solution {
    /// Asserts that `input` gives `answer`: as it is, flattened onto one line
    /// with no newline at the end, with CRLF, and with a number on each line.
    /// The files in `testdata/` have only the first layout.
    #[track_caller]
    pub fn assert_answers(&self, input: &str, answer: &str) {
        let flattened = input.trim_end().replace('\n', " ");
        let (crlf, column) = (input.replace('\n', "\r\n"), input.replace(' ', "\n"));
        for input in [input, &flattened, &crlf, &column] {
            let output = self.run(input, Stdio::piped());
            let stdout = String::from_utf8_lossy(&output.stdout);
            assert_eq!(String::from_utf8_lossy(&output.stderr), "");
            assert!(output.status.success(), "{}", output.status);
            assert!(
                stdout == answer,
                "{input:.200}\ngave {stdout:.200}\n not {answer:.200}"
            );
        }
    }

    /// Asserts that `input` is refused in one line that contains `complaint`.
    #[track_caller]
    pub fn assert_refuses(&self, input: &str, complaint: &str) {
        let line = error_line(self.run(input, Stdio::piped()));
        assert!(line.contains(complaint), "{input:?} gave {line:?}");
    }

    /// Asserts that a valid `input` ends in a plain error when nobody reads the answer.
    #[track_caller]
    pub fn assert_reports_closed_stdout(&self, input: &str) {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        // A child that another test is starting may hold the reader for a moment.
        while (&writer).write_all(b"\n").is_ok() {
            thread::yield_now();
        }
        let line = error_line(self.run(input, writer.into()));
        assert!(line.contains("os error"), "{line:?}");
    }

    fn run(&self, input: &str, stdout: Stdio) -> Output {
        let mut child = Command::new(self.0)
            .stdin(Stdio::piped())
            .stdout(stdout)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // The write may fail, because a solution stops reading at the first error
            // in its input.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        })
    }
}

#[track_caller]
fn error_line(output: Output) -> String {
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    assert_eq!(stderr.lines().count(), 1, "{stderr}");
    stderr
}
