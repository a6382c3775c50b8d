//! A small class of students. The task is to print the input. The suite `small` is worth 40 points,
//! and `large` is worth 60, shared among its cases.

use super::Project;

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
