//! A small class of students. The task is to print the input. The suite `small` is worth 40 points,
//! and `large` is worth 60, shared among its cases.

use super::{Project, formats};

pub const CONFIG: &str = "[languages.sh]\nextensions = ['sh']\nrun = 'sh {main}'
[problems.p.suites.small]\npoints = 40\n[problems.p.suites.large]\npoints = 60\nscoring = 'sum'\n";
pub const ALL: &str = "test s/ana s/bo/main.sh s/José.sh s/zoe.txt --problem p";

/// ana is right, bo is wrong on one large case, José crashes on all but the sample, and zoe sent no program.
pub fn project() -> Project {
    let project = Project::new();
    project.config(CONFIG).files(&[
        ("s/ana/main.sh", "cat"),
        ("s/bo/main.sh", "sed s/777/778/"),
        (
            "s/José.sh",
            "read a; [ \"$a\" = 0 ] && echo 0 && exit; echo \"cannot do $a\" >&2; exit 3",
        ),
        ("s/zoe.txt", "my dog ate it"),
        ("problems/p/solution.sh", "cat"),
    ]);
    for (id, text) in [
        ("sample/0", "0"),
        ("small/1", "1"),
        ("small/2", "22"),
        ("large/a", "5 555"),
        ("large/b", "7 777 7"),
        ("large/c", "9 9999 99"),
    ] {
        project.case(&format!("p/{id}"), format!("{text}\n"), format!("{text}\n"));
    }
    project
}

pub const RIGHT: &str = "cat";
pub const WRONG: &str = "echo no";

/// A project with these problems. Each is to print the input, and is worth 10 points.
pub fn assignment(problems: &[&str]) -> Project {
    let project = Project::new();
    let mut config = CONFIG.split("[problems").next().unwrap().to_owned();
    for id in problems {
        config += &format!("[problems.'{id}'.suites.t]\npoints = 10\n");
        project.case(&format!("{id}/t/1"), "1\n", "1\n");
    }
    project.config(&config);
    project
}

/// The rows of the gradebook, with `|` between their cells.
pub fn rows(project: &Project, words: &str, code: i32) -> Vec<String> {
    let csv = project.run(&format!("{words} --csv -")).exits(code).stdout;
    formats::sheet(&csv)
        .iter()
        .map(|row| row.join("|"))
        .collect()
}
