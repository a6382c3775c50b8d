//! Each setting of a Kattis package, changed alone, changes the result.

mod judging;
mod jury;
mod unused;

use crate::support::{Project, system};

type Files<'a> = &'a [(&'a str, &'a str)];

const NEW: &str = "problem_format_version: 2025-09\n";
const VERIFY: &str = "verify c/k";
const TEST: &str = "test mine.sh --data c/k";
const RIGHT: &str = "submissions/accepted/right.sh";

/// The package `c/k`, whose answers are its inputs. `files` are added to its own.
fn package(files: Files) -> Project {
    let project = Project::of_scripts(&[
        ("mine.sh", "cat"),
        ("c/k/problem.yaml", ""),
        ("c/k/.timelimit", "5"),
        ("c/k/submissions/accepted/right.sh", "cat"),
    ]);
    for (name, text) in [
        ("sample/1", "9\n"),
        ("secret/a/1", "1\n"),
        ("secret/a/2", "2\n"),
    ] {
        for ending in ["in", "ans"] {
            project.write(format!("c/k/data/{name}.{ending}"), text);
        }
    }
    add(&project, files);
    project
}

fn add(project: &Project, files: Files) {
    for (path, content) in files {
        match content.strip_prefix("-> ") {
            Some(target) => {
                let link = project.path(format!("c/k/{path}"));
                std::fs::create_dir_all(link.parent().unwrap()).unwrap();
                system::symlink(target, link).unwrap();
            }
            None => _ = project.write(format!("c/k/{path}"), content),
        }
    }
}

/// `command` passes on the package with `base`. With each change alone, it gives that exit code and says that.
#[track_caller]
fn changes(command: &str, base: Files, rows: &[(&str, &str, i32, &str)]) {
    package(base).run(command).exits(0);
    for &(path, content, code, words) in rows {
        if cfg!(windows) && content.starts_with("-> ") {
            continue;
        }
        let project = package(base);
        add(&project, &[(path, content)]);
        let ran = project.run(command);
        let said = format!("{}{}", ran.stdout, ran.stderr);
        assert!(said.contains(words), "{path}: {content}\n{said}");
        ran.exits(code);
    }
}
