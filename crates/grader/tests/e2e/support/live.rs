//! A grader that goes on running while a test reads what it prints.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Child;

use super::{Project, host, system};

pub struct Live {
    child: Child,
    log: PathBuf,
    read: usize,
}

impl Live {
    pub fn start(project: &Project, words: &str) -> Self {
        let log = project.outside.join("live.log");
        let file = File::create(&log).unwrap();
        let mut command = project.command(words);
        command.stdout(file.try_clone().unwrap()).stderr(file);
        Self {
            child: command.spawn().unwrap(),
            log,
            read: 0,
        }
    }

    /// Waits for `phrase`, and returns what was printed between the last call and the phrase.
    pub fn until(&mut self, phrase: &str) -> String {
        let unread = || fs::read_to_string(&self.log).unwrap()[self.read..].to_owned();
        host::eventually(&format!("it prints {phrase:?}"), || {
            unread().contains(phrase)
        });
        let text = unread().split(phrase).next().unwrap().to_owned();
        self.read += text.len() + phrase.len();
        text
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        host::eventually("it exits", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }

    pub fn interrupt(&mut self) -> Option<i32> {
        system::signal(&self.child, "INT");
        self.exit_code()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
