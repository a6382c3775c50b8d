//! The teacher's project. Problem `pK` is to print, after each number, the largest so far plus K.
//! In `p3`, a driver reads and prints, and students write a function.

use std::fs;
use std::path::Path;

use crate::Result;

pub const CASES: u64 = 10;
pub const FULL_POINTS: f64 = 30.0;
/// What full points are worth on the course's site.
pub const FULL_GRADE: f64 = 10.0;

const LIMITS: &str =
    "[defaults]\ntime_limit = '1s'\nmemory_limit = '64MiB'\noutput_limit = '4MiB'\n";
const DRIVER: [(&str, &str); 3] = [
    ("larger.h", "int larger(int a, int b);\n"),
    (
        "main.c",
        r#"#include <stdio.h>
#include "larger.h"
int main(void) {
    int n, best = 0;
    if (scanf("%d", &n) != 1) return 1;
    while (scanf("%d", &n) == 1) printf("%d ", (best = larger(best, n)) + 3);
}
"#,
    ),
    (
        "main.py",
        "from itertools import accumulate\nfrom solution import larger\ninput()\n\
         print(*(best + 3 for best in accumulate(map(int, input().split()), larger)))\n",
    ),
];

pub fn write(folder: &Path) -> Result<()> {
    let mut config = LIMITS.to_owned();
    for problem in 1..=3 {
        config += &format!("[problems.p{problem}.suites.all]\npoints = 10\n");
        let data = folder.join(format!("testdata/p{problem}/all"));
        fs::create_dir_all(&data)?;
        for case in 0..CASES {
            // The sizes grow from 2 to 10,001.
            let count = 1 + 10_000f64.powf(case as f64 / (CASES - 1) as f64) as u64;
            let numbers = (1..=count).map(|at| (at + case) * 7919 % 1000 + at * 10);
            let maxima = numbers.clone().scan(0, |best, number| {
                *best = number.max(*best);
                Some(*best + problem)
            });
            fs::write(
                data.join(format!("{case}.in")),
                format!("{count}\n{}", line(numbers)),
            )?;
            fs::write(data.join(format!("{case}.out")), line(maxima))?;
        }
    }
    let driver = folder.join("problems/p3/driver");
    fs::create_dir_all(&driver)?;
    for (name, content) in DRIVER {
        fs::write(driver.join(name), content)?;
    }
    Ok(fs::write(folder.join("grader.toml"), config)?)
}

fn line(numbers: impl Iterator<Item = u64>) -> String {
    String::from_iter(numbers.map(|number| format!("{number} "))) + "\n"
}
