//! The usual slips of beginners are named in their feedback, and change no verdict.

use crate::support::{Project, host};

#[test]
fn the_errors_of_node_without_its_input_are_explained() {
    let project = Project::of_scripts(&[
        (
            "s/windows.sh",
            r"printf '%s' 'ENOENT: open C:\dev\stdin' >&2; exit 1",
        ),
        ("s/tty.sh", "echo \"ENXIO: open '/dev/tty'\" >&2; exit 1"),
    ]);
    project.case("p/t/1", "5\n", "5\n");
    project
        .assert_verdicts(&["windows.sh RE", "tty.sh RE"], "")
        .prints(&["Windows has no /dev/stdin", "reads from a terminal"]);
}

#[test]
#[cfg_attr(windows, ignore = "has conio.h and pause")]
fn each_slip_is_named_on_the_student_s_page_unless_the_suite_is_hidden() {
    if !["gcc", "g++", "python3"].into_iter().all(host::has) {
        return;
    }
    let project = Project::new();
    project.case("p/t/1", "5\n", "5\n").files(&[
        ("s/prompt.py", "print(input('Número: '))"),
        ("s/final.py", "print(input())\ninput()"),
        ("s/conio.c", "#include <conio.h>\nint main(void) {}"),
        ("s/getch.c", "int main(void) { getch(); }"),
        ("s/void.cpp", "void main() {}"),
        (
            "s/code.c",
            "#include <stdio.h>\nvoid main() { printf(\"5\\n\"); }",
        ),
        (
            "s/pause.c",
            "#include <stdlib.h>\nint main(void) { return system(\"pause\") != 0; }",
        ),
    ]);
    let slips = [
        ("prompt.py WA", "no prompt or label"),
        ("final.py RE", "reads after the input has ended"),
        ("conio.c CE", "conio.h exists only on Windows"),
        ("getch.c CE", "getch() is not standard"),
        ("void.cpp CE", "`void main` is not standard"),
        ("code.c RE", "`void main` ends with any exit code"),
        ("pause.c RE", "nobody is there to press a key"),
    ];
    let ran = project.assert_verdicts(&slips.map(|(result, _)| result), "--feedback ../pages");
    assert!(!ran.stdout.contains("include_dirs"), "{ran}");
    for (result, hint) in slips {
        let name = result.split('.').next().unwrap();
        assert!(
            project.read(format!("pages/{name}.html")).contains(hint),
            "{result}\n{ran}"
        );
    }
    project.config("[defaults]\nhidden = true");
    let ran = project.assert_verdicts(&[slips[0].0, slips[1].0], "--feedback ../pages");
    let all =
        ran.to_string() + &project.read("pages/prompt.html") + &project.read("pages/final.html");
    assert!(
        !all.contains(slips[0].1) && !all.contains(slips[1].1),
        "{ran}"
    );
}
