//! Learning an input's counts from how the reference reads it.

use crate::support::{Project, host};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's packet pipes")]
fn the_reference_shows_which_of_two_equal_numbers_counts_the_rows() {
    if !host::has("gcc") || !host::has("python3") {
        return;
    }
    const C: &str = r#"#include <stdio.h>
int main(void) {
    int size, rows, x;
    scanf("%d %d", &FIRST, &SECOND);
    while (size--) scanf("%d", &x);
    while (rows--) scanf("%d %d", &x, &x);
}"#;
    const PYTHON: &str = "FIRST, SECOND = map(int, input().split())
values = input().split()
for _ in range(rows):
    a, b = input().split()
";
    let project = Project::new();
    project.write("1.in", "3 3\n15 61 27\n90 20\n30 40\n50 16\n");
    let counter = |reference: &str| {
        let command = format!("format 1.in --reference {reference}");
        let ran = project.run(&command).exits(0);
        let rows = ran.stdout.rsplit_once(")*").unwrap().1;
        let name = format!("{}:", rows.split_whitespace().next().unwrap());
        let mut words = ran.stdout.split_whitespace();
        words.position(|word| word.starts_with(&name)).unwrap()
    };
    for (file, source) in [("reference.c", C), ("reference.py", PYTHON)] {
        for (first, second, position) in [("rows", "size", 0), ("size", "rows", 1)] {
            project.write(
                file,
                source.replace("FIRST", first).replace("SECOND", second),
            );
            assert_eq!(counter(file), position, "{file} reads {first} {second}");
        }
    }

    // A reference that reads everything shows nothing, and changes nothing.
    project.write("all.py", "import sys\nsys.stdin.read()\n");
    let with_reference = project.run("format 1.in --reference all.py").exits(0);
    assert_eq!(with_reference.stdout, project.run("format 1.in").stdout);
}
