//! Runs the grader from a shell, with pipes or on a pseudo-terminal.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use super::host::{self, Bystander};
use super::{Project, Ran};

/// Runs `line` in a shell, in which `grader` is the binary under test.
pub fn shell(project: &Project, line: &str) -> Ran {
    let script = format!(r#"grader() {{ "$0" "$@"; }}; {line}"#);
    Ran::of(
        project
            .tool("bash")
            .args(["-c", &script])
            .arg(project.grader()),
    )
}

/// An interactive shell on a pseudo-terminal. Its prompt shows the last exit code, as in `[0]`.
pub struct Terminal<'a> {
    project: &'a Project,
    script: Bystander,
    read: usize,
}

impl<'a> Terminal<'a> {
    pub fn open(project: &'a Project) -> Self {
        let mut script = project.tool("script");
        let shell = "PS1='[$?] ' exec sh -i";
        if cfg!(target_os = "macos") {
            script.args(["-qF", "/dev/null", "sh", "-c", shell]);
        } else {
            script.args(["-qec", shell, "/dev/null"]);
        }
        script
            .envs([("SHELL", "/bin/sh"), ("NO_COLOR", "1"), ("TERM", "dumb")])
            .env("G", project.grader())
            .stdin(Stdio::piped())
            .stdout(File::create(project.outside.join("screen")).unwrap());
        let mut terminal = Self {
            project,
            script: Bystander(script.spawn().unwrap()),
            read: 0,
        };
        terminal.until("[0] ");
        terminal
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        let mut keyboard = self.script.0.stdin.as_ref().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits for `phrase`, and returns what was shown between the last call and the phrase.
    pub fn until(&mut self, phrase: &str) -> String {
        let screen = self.project.outside.join("screen");
        let unread =
            || String::from_utf8_lossy(&fs::read(&screen).unwrap()[self.read..]).into_owned();
        host::eventually(&format!("it shows {phrase:?}"), || {
            unread().contains(phrase)
        });
        let text = unread().split(phrase).next().unwrap().to_owned();
        self.read += text.len() + phrase.len();
        text
    }
}
