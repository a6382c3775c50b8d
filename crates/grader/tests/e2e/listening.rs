//! `grader listen`, over real HTTP.

use std::fs;
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::companion::{EXTENSION, post, status};
use crate::support::{Live, Project, system};

fn start(project: &Project, flags: &str) -> (Live, String) {
    let mut grader = Live::start(project, &format!("listen --port 0 --language rust {flags}"));
    grader.until("Listening on ");
    let address = grader.until(". ");
    assert!(address.starts_with("127.0.0.1:"));
    (grader, address)
}

fn problem(name: &str) -> Value {
    json!({
        "name": name, "url": "about:blank", "interactive": false, "memoryLimit": 512, "timeLimit": 3500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "5 5\n", "output": "10\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 2},
    })
}

#[test]
fn a_contest_arrives_with_its_samples_and_limits() {
    let project = Project::new();
    let (mut grader, address) = start(&project, "--once");
    let _silent = TcpStream::connect(&address).unwrap();
    assert_eq!(post(&address, EXTENSION, &problem("A. Two \"Sums\"")), 200);
    assert_eq!(post(&address, EXTENSION, &problem("B. Más")), 200);
    assert_eq!(grader.exit_code(), Some(0));
    project
        .run("run a-two-sums")
        .exits(0)
        .prints(&["2/2", "3.5 s", "512 MiB"]);
    project
        .run("list")
        .exits(0)
        .prints(&["A. Two \"Sums\"", "b-más"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn a_name_leads_nowhere_and_overwrites_nothing() {
    let project = Project::new();
    project.write("problems/mine/solution.rs", "my work");
    let (mut grader, address) = start(&project, "");
    for name in ["../../up", "/", "Mine", "x\"]\n[defaults]\u{1b}", "Mine"] {
        assert_eq!(post(&address, EXTENSION, &problem(name)), 200);
    }
    assert!(!grader.until("here already").contains('\u{1b}'));
    let folders = fs::read_dir(project.path("problems")).unwrap();
    let mut ids: Vec<_> = folders.map(|entry| entry.unwrap().file_name()).collect();
    ids.sort();
    assert_eq!(ids, ["mine", "mine-2", "problem", "up", "x-defaults"]);
    assert_eq!(project.read("problems/mine/solution.rs"), "my work");
    project.run("list x-defaults").exits(0);
    assert_eq!(grader.interrupt(), Some(130));
}

#[test]
fn pages_and_faulty_requests_are_refused() {
    let project = Project::new();
    let (_grader, address) = start(&project, "");
    for (from, to, expected) in [
        ("chrome-extension://abc", "https://page.invalid", 403),
        ("chrome-extension://abc", "null", 403),
        ("localhost", "rebound.invalid", 403),
        ("application/json", "text/plain", 415),
    ] {
        assert_eq!(
            post(&address, &EXTENSION.replace(from, to), &problem("a")),
            expected
        );
    }
    assert_eq!(post(&address, EXTENSION, &json!({"name": 1})), 400);
    assert_eq!(
        status(
            &address,
            &format!("OPTIONS / HTTP/1.1\r\n{EXTENSION}\r\n\r\n")
        ),
        405
    );
    assert_eq!(
        status(
            &address,
            &format!("POST / HTTP/1.1\r\n{EXTENSION}\r\nContent-Length: 99999999999\r\n\r\n")
        ),
        413
    );
    assert_eq!(status(&address, "\u{1}\r\n\r\n"), 400);
    assert!(!project.path("problems").exists());
    assert_eq!(post(&address, EXTENSION, &problem("a")), 200);
}

#[test]
fn a_problem_is_known_again_after_its_statement_was_edited() {
    let project = Project::new();
    let (mut grader, address) = start(&project, "");
    let send = |problem: &Value| assert_eq!(post(&address, EXTENSION, problem), 200);
    send(&problem("Sum"));
    project.write("problems/sum/statement.md", "My notes.");
    send(&problem("Sum"));
    grader.until("sum is here already");

    // With no record of its origin, the address in the statement tells.
    fs::remove_file(project.path("problems/sum/.origin")).unwrap();
    project.write("problems/sum/statement.md", "My [notes](about:blank).");
    send(&problem("Sum"));
    grader.until("sum is here already");
    assert!(!project.path("problems/sum-2").exists());

    let mut namesake = problem("Sum");
    namesake["url"] = "about:other".into();
    send(&namesake);
    grader.until("sum-2 (2 samples)");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_problem_that_cannot_be_saved_whole_leaves_nothing() {
    let project = Project::new();
    // The solution and the statement can be written, but the samples cannot.
    system::symlink("nowhere", project.path("testdata")).unwrap();
    let (_grader, address) = start(&project, "");
    assert_eq!(post(&address, EXTENSION, &problem("Sum")), 500);
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 2);
    assert_eq!(project.read("grader.toml"), "");
}

#[test]
fn an_interactive_problem_keeps_its_dialogue_and_says_what_is_missing() {
    let project = Project::new();
    let (mut grader, address) = start(&project, "");
    let mut guess = problem("C. Guess");
    guess["interactive"] = true.into();
    guess["tests"] = json!([{"input": "100\n\n=\n", "output": "\n? 50\n"}]);
    assert_eq!(post(&address, EXTENSION, &guess), 200);
    for step in [
        "grader exec c",
        "interactor.py",
        "grader add c",
        "`skip = true`",
    ] {
        grader.until(step);
    }
    let statement = project.read("problems/c-guess/statement.md");
    assert!(statement.contains("    100\n") && statement.contains("    ? 50\n"));
    assert!(!project.path("testdata/c-guess").exists());
    let ran = project.run("run c").exits(2);
    assert!(!ran.stderr.contains("no case"), "{ran}");
    ran.complains(&["`c-guess` is skipped"]);
}
