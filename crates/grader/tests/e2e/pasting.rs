//! `grader add` with a paste on a terminal, and without a project.

use std::fs::{self, File};
use std::io::Write;
use std::process::Child;

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{LocalModes, tcgetattr};

use crate::support::{Project, Ran, host, sums, system};

/// A grader whose stdin is a terminal. Its stderr goes to a file.
struct Typing<'a> {
    project: &'a Project,
    keyboard: File,
    child: Child,
}

impl<'a> Typing<'a> {
    fn start(project: &'a Project, words: &str) -> Self {
        let keyboard = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&keyboard, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&keyboard).unwrap();
        pty::unlockpt(&keyboard).unwrap();
        let name = pty::ptsname(&keyboard, []).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let mut command = project.command(words);
        command.stdin(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        command.stderr(File::create(project.path("../stderr")).unwrap());
        let child = command.spawn().unwrap();
        Self {
            project,
            keyboard,
            child,
        }
    }

    fn after(mut self, prompt: &str, keys: &str) -> Self {
        host::eventually(prompt, || self.project.read("../stderr").contains(prompt));
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    fn end(self) -> Ran {
        let ran = Ran::after(self.child);
        let modes = tcgetattr(&self.keyboard).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ICANON | LocalModes::ECHO));
        Ran {
            stderr: self.project.read("../stderr"),
            ..ran
        }
    }
}

fn paste(project: &Project, words: &str, input: &str, answer: &str) -> Ran {
    let typing = Typing::start(project, words).after("the input", &format!("{input}\x04"));
    typing.after("the answer", &format!("{answer}\x04")).end()
}

/// The contents of the files that the messages name as kept.
fn kept(ran: &Ran) -> Vec<String> {
    let paths = ran
        .stderr
        .lines()
        .filter_map(|line| line.split_once("is kept in "));
    paths
        .map(|(_, path)| fs::read_to_string(path).unwrap())
        .collect()
}

#[test]
fn a_pasted_case_is_saved_whole() {
    let project = sums::project();
    let numbers = "1000 ".repeat(2000);
    paste(&project, "add p", &format!("2000\r\n{numbers}"), "2000000").exits(0);
    assert_eq!(
        project.read("testdata/p/added/1.in"),
        format!("2000\n{numbers}\n")
    );
    assert_eq!(project.read("testdata/p/added/1.out"), "2000000\n");
    paste(&project, "-C problems/p add", "2\r3 4\r", "").exits(0);
    assert_eq!(project.read("testdata/p/added/2.out"), "7\n");

    fs::remove_file(project.path("problems/p/reference.sh")).unwrap();
    paste(&project, "add p", "1\n5\n", "\n").exits(0);
    assert!(project.path("testdata/p/added/3.in").exists());
    assert!(!project.path("testdata/p/added/3.out").exists());
    assert!(project.is_tidy());
}

#[test]
fn a_paste_that_makes_no_case_is_kept() {
    let project = sums::project();
    let ran = paste(&project, "add p", "2\n3", "3")
        .exits(2)
        .complains(&["bad count"]);
    assert_eq!(kept(&ran), ["2\n3\n", "3\n"]);

    project.write("problems/p/reference.sh", "exit 1");
    let ran = paste(&project, "add p", "1\n3\n", "").exits(2);
    assert_eq!(kept(&ran), ["1\n3\n"]);

    let typing = Typing::start(&project, "add p").after("the input", "1\n4\n\x04");
    let typing = typing
        .after("the answer", "unfinished")
        .after("unfinished", "");
    system::signal(&typing.child, "INT");
    assert_eq!(kept(&typing.end().exits(130)), ["1\n4\n", "unfinished"]);

    let typing = Typing::start(&project, "add p --name late").after("the input", "1\n5\x04");
    project.case("p/added/late", "1\n1\n", "1\n");
    let ran = typing.after("the answer", "5\x04").end().exits(2);
    assert_eq!(kept(&ran), ["1\n5\n", "5\n"]);

    project.write("piped", "1\n6\n");
    let ran = Ran::of(
        project
            .command("add p")
            .stdin(File::open(project.path("piped")).unwrap()),
    );
    assert_eq!(kept(&ran.exits(2)), ["1\n6\n"]);
    assert_eq!(project.report("").verdicts(), ["p/added/late AC"]);
}

#[test]
fn what_can_be_refused_early_is_refused_before_the_prompt() {
    let project = sums::project();
    project
        .case("p/added/old", "1\n1\n", "1\n")
        .write("testdata/p/file", "");
    for words in [
        "add p --name old",
        "add q",
        "add p/file",
        "add p - missing.out",
    ] {
        let ran = Typing::start(&project, words).end().exits(2);
        assert!(!ran.stderr.contains("paste"), "{ran}");
    }
}

#[test]
fn a_loose_source_gets_the_case_and_its_neighbour_does_not() {
    let project = Project::none();
    let echo = "print(input())";
    project.files(&[
        ("a.py", echo),
        ("b.py", echo),
        ("c.py", echo),
        ("try.txt", "9"),
    ]);
    project.pair("tests/b/1", "1\n", "1\n");
    paste(&project, "add a.py", "7", "7")
        .exits(0)
        .prints(&["tests/a-1.in"]);
    paste(&project, "add b", "8", "8")
        .exits(0)
        .prints(&["tests/b/2.in"]);
    project.run("add c.py try.txt --reference a.py").exits(0);
    assert_eq!(project.read("tests/c-try.out"), "9\n");
    for (source, cases) in [("a.py", 1), ("b.py", 2), ("c.py", 1)] {
        let ran = project.report(&format!("test {source}")).exits(0);
        assert_eq!(ran.verdicts().len(), cases, "{source}");
    }
    project
        .run("add try.txt")
        .exits(2)
        .complains(&["not a source"]);
}
