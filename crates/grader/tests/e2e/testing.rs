//! `grader test`: finding cases with no project, commands, and the matrix.

use crate::support::system::Slashed;
use crate::support::{Project, Ran};

/// A folder with a solution, `echo`, that prints its input.
fn folder() -> Project {
    let folder = Project::none();
    folder.script("echo", "exec cat");
    folder
}

#[test]
fn cases_are_found_beside_the_solution_and_in_the_usual_folders() {
    let folder = folder();
    folder.run("test echo").exits(2).complains(&[
        "no cases found; looked in ./, and in test/, tests/, testdata/",
        "--data",
    ]);
    for path in ["1", "test/2", "tests/deep/3", "testdata/4", "elsewhere/5"] {
        folder.pair(path, "x", "x");
    }
    let found = [
        "project/main/1 AC",
        "project/test/2 AC",
        "project/testdata/4 AC",
        "project/tests/deep/3 AC",
    ];
    assert_eq!(folder.report("test echo").exits(0).verdicts(), found);
    assert_eq!(folder.report("-C .. test project/echo").verdicts(), found);
    assert_eq!(
        folder.report("test echo --data elsewhere").verdicts(),
        ["elsewhere/main/5 AC"]
    );
    assert_eq!(
        folder.report("test echo --case 2 --case tests").verdicts(),
        [found[1], found[3]]
    );
    folder
        .run("test echo --case 9")
        .exits(2)
        .complains(&["matches no case"]);
    folder
        .run("test ehco")
        .exits(2)
        .complains(&["cannot read this: no such file"]);
    folder
        .run("test echo --data echo")
        .exits(2)
        .complains(&["neither a folder nor a zip"]);
}

#[test]
fn a_working_folder_may_be_untidy_but_an_input_needs_its_answer() {
    let folder = folder();
    folder
        .pair("1", "x", "scratch")
        .write("1.ans", "x")
        .write("old.out", "")
        .write("notes.txt", "")
        .write("out/A.class", "");
    folder
        .install("/bin/true".as_ref(), "a.out")
        .install("/bin/true".as_ref(), "2");
    let ran = folder
        .report("test echo")
        .exits(0)
        .complains(&["warning: no input file", "old.out"]);
    assert_eq!(
        (
            ran.verdicts().len(),
            ran.json()["warnings"].as_array().unwrap().len()
        ),
        (1, 1),
        "{ran}"
    );
    folder
        .write("3.in", "")
        .run("test echo")
        .exits(2)
        .complains(&["no answer file", "3.in"]);
}

#[test]
fn each_program_of_a_contest_folder_gets_its_own_cases() {
    let folder = Project::none();
    for name in ["a", "b", "c"] {
        folder.write(
            format!("{name}.rs"),
            format!("fn main() {{ print!(\"{name}\") }}"),
        );
    }
    folder
        .pair("a1", "", "a")
        .pair("b1", "", "b")
        .write("d1.in", "");
    assert_eq!(
        folder.report("test a.rs b.rs").exits(0).verdicts(),
        ["a/main/a1 AC", "b/main/b1 AC"]
    );
    folder
        .run("test a.rs")
        .exits(0)
        .complains(&["left out 2 cases"]);
    std::fs::remove_file(folder.path("d1.in")).unwrap();
    folder
        .run("test c.rs")
        .exits(2)
        .complains(&["no cases for c.rs"]);
}

#[test]
fn the_search_says_what_it_took_and_names_what_it_left() {
    let folder = folder();
    folder
        .pair("1", "x", "scratch")
        .write("1.ans", "x")
        .pair("tests/2", "x", "x");
    folder
        .pair("samples/3", "x", "y")
        .pair("other/4", "x", "y")
        .write("other/b.py", "");
    let halves = ["big_input.txt", "5.in.gz", "6.dat", "tests/seven.txt"];
    for name in halves
        .iter()
        .chain(&["notes.txt", "input_reader.py", "tests/unit.rs"])
    {
        folder.write(name, "");
    }
    let ran = folder
        .run("test echo")
        .exits(0)
        .complains(&halves)
        .complains(&["--data samples takes them"]);
    assert_eq!(ran.stderr.matches("warning").count(), 5, "{ran}");
    ran.prints(&[
        "found 2 cases for echo in ./ and tests/",
        "another answer: 1.out",
    ]);
    assert!(
        !folder
            .run("test echo --data tests")
            .stdout
            .contains("found")
    );

    folder
        .script("sub/echo", "exec cat")
        .pair("sub/8", "x", "x");
    folder
        .run("test sub/echo")
        .prints(&["found 1 case for sub/echo in sub/"])
        .complains(&["--data . takes them"]);
}

#[test]
fn the_common_numbered_names_are_paired() {
    let folder = folder();
    for (input, answer) in [
        ("A_input0.txt", "A_output0.txt"),
        ("A.in1", "A.out1"),
        ("input.txt", "expected_output.txt"),
        ("in/2.txt", "out/2.txt"),
    ] {
        folder.write(input, "x").write(answer, "y");
    }
    folder
        .write("output.txt", "x")
        .install("/bin/true".as_ref(), "in/a.out");
    assert_eq!(
        folder.report("test echo").exits(1).verdicts(),
        ["2", "A.1", "A_0", "input"].map(|name| format!("project/main/{name} WA"))
    );
}

#[test]
fn the_samples_of_an_unsolved_problem_are_named_and_skipped() {
    let folder = Project::of_scripts(&[("add.sh", "echo 5"), ("multiply.sh", "echo 6")]);
    folder
        .pair("add_sample", "", "5")
        .pair("divide_sample", "", "1");
    folder
        .run("test add.sh")
        .exits(0)
        .complains(&["left out 1 case named for other programs: divide_sample"]);
    folder
        .run("test multiply.sh")
        .exits(2)
        .complains(&["no cases for multiply.sh"]);
    folder.pair("overflow", "", "0").run("test add.sh").exits(1);
}

#[test]
fn a_file_that_marks_a_package_hides_no_cases_below_it() {
    for mark in ["info.toml", "task.yaml", "problem.xml"] {
        let folder = Project::none();
        folder
            .write(mark, "")
            .script("x/y/echo", "exec cat")
            .pair("x/y/1", "1", "1");
        folder.run("-C x/y test echo").exits(0);
    }
}

#[test]
fn a_class_is_graded_on_the_teachers_cases() {
    let folder = Project::none();
    folder
        .pair("tests/1", "x", "x")
        .script("ana/sol", "echo y")
        .pair("ana/1", "", "y")
        .script("bo/sol", "exec cat");
    assert_eq!(
        folder.report("test ana/sol bo/sol").results(),
        ["ana/sol WA", "bo/sol AC"]
    );
}

#[test]
fn a_problem_of_the_project_brings_its_settings() {
    let project = Project::new();
    project
        .case("p/s/1", "X", "x")
        .case("q/s/1", "X", "x")
        .config("[problems.p]\nignore_case = true");
    project.script("mine", "exec cat").script("p", "exec cat");
    for words in ["mine --problem p", "mine --data testdata/p/s", "p"] {
        assert_eq!(
            project.report(&format!("test {words}")).exits(0).verdicts(),
            ["p/s/1 AC"]
        );
    }
    project.run("-C testdata/p/s test ../../../mine").exits(0);
    project.run("test mine --problem q").exits(1);
    project
        .run("test mine")
        .exits(2)
        .complains(&["--problem: p, q"]);
    project
        .run("test mine --problem z")
        .exits(2)
        .complains(&["no problem `z`"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_command_is_split_with_no_shell_and_reads_only_what_it_names() {
    let folder = Project::none();
    folder
        .pair("1", "", "$HOME; x")
        .write("my sol.sh", "echo \"$1\" x")
        .write("table", "$HOME; x");
    let command = |line: &str, flags: &str| {
        Ran::of(folder.command(&format!("test {flags} --command")).arg(line))
    };
    command("sh 'my sol.sh' '$HOME;'", "").exits(0);
    command("no-such-program", "")
        .exits(2)
        .complains(&["neither a file nor on the PATH"]);
    command("sh a.sh < 1.in", "")
        .exits(2)
        .complains(&["has no shell"]);
    command("sh 'open", "")
        .exits(2)
        .complains(&["never closed"]);

    let root = folder.root.slashed();
    folder
        .write("table.sh", format!("cat {root}/table"))
        .write("peek.sh", format!("cat {root}/1.out"));
    command("sh table.sh", "")
        .exits(1)
        .prints(&["rerun   grader test --command 'sh table.sh' --case main/1"]);
    command("sh table.sh", "--allow-read table").exits(0);
    command("sh table.sh .", "").exits(0);
    command("sh peek.sh . ", "--allow-read .")
        .exits(1)
        .prints(&["Permission denied"]);
    command("cat 1.out", "").exits(1);
    command("sh peek.sh", "--sandbox off").exits(0);
}

#[test]
fn two_hundred_solutions_are_one_matrix() {
    let folder = Project::none();
    folder
        .pair("tests/easy/1", "1", "1")
        .pair("tests/hard/1", "2", "2")
        .script("good", "exec cat")
        .script("bad", "echo 1");
    let mut names = String::new();
    for number in 0..199 {
        let name =
            format!("a-student-with-a-very-long-name-{number}-that-would-never-fit-a-screen");
        std::fs::hard_link(
            folder.path(if number == 7 { "bad" } else { "good" }),
            folder.path(&name),
        )
        .unwrap();
        names += &format!(" {name}");
    }
    let ran = folder
        .write("essay.pdf", "%PDF")
        .run(&format!("test {names} essay.pdf"))
        .exits(1);
    let rows: Vec<Vec<&str>> = ran
        .stdout
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let row = |ending: &str| {
        rows.iter()
            .rfind(|row| row.first().is_some_and(|name| name.ends_with(ending)))
            .unwrap()
    };
    assert_eq!(row("…7…")[1..5], ["WA", "AC", "WA", "1/2"]);
    assert_eq!(row("essay.pdf")[1..5], ["CE", "CE", "CE", "0/2"]);
    assert_eq!(
        row("project")[1..4],
        ["Verdict", "tests/easy", "tests/hard"]
    );
    let mut matrix = ran
        .stdout
        .lines()
        .skip_while(|line| !line.starts_with("project"));
    assert!(matrix.all(|line| line.chars().count() <= 80));
    assert_eq!(ran.stdout.matches("Verdict").count(), 5);
    ran.prints(&["FAILED  198/200 solutions accepted (1 WA, 1 CE)"]);
}

#[test]
fn a_report_never_takes_the_place_of_a_source() {
    let folder = folder();
    folder.pair("1", "", "").write("a.rs", "precious");
    folder
        .run("test --json a.rs echo")
        .exits(2)
        .complains(&["would write over a source"]);
    assert_eq!(std::fs::read(folder.path("a.rs")).unwrap(), b"precious");
}

#[test]
fn named_files_stand_for_stdin_and_stdout() {
    let folder = Project::none();
    folder
        .pair("1", "x\r\n", "x")
        .script("right", "cat task.in > task.out")
        .script("stdin", "cat > task.out")
        .script("stdout", "cat task.in")
        .script(
            "link",
            &format!("ln -s {}/1.out task.out", folder.root.slashed()),
        )
        .script("fifo", "mkfifo task.out")
        .script("flood", "head -c 2000000 /dev/zero > task.out");
    let ran = folder.report("test right stdin stdout link fifo flood --input-file task.in --output-file task.out --output-limit 1");
    assert_eq!(
        ran.results(),
        [
            "right AC",
            "stdin WA",
            "stdout WA",
            "link WA",
            if cfg!(windows) { "fifo RE" } else { "fifo WA" },
            "flood OLE"
        ]
    );
    ran.prints(&[
        "it printed to stdout, but the output must go to task.out",
        "it did not write task.out",
    ]);
    folder
        .run("test right --output-file ../x")
        .exits(2)
        .complains(&["with no folder"]);
}

#[test]
fn a_projects_checker_and_cases_are_never_dropped_unnoticed() {
    let project = Project::echoing();
    project
        .case("p/s/1", "1", "1")
        .script("problems/p/checker", "exit 1")
        .pair("problems/p/sample", "1", "1");
    project
        .run("test problems/p/solution")
        .exits(1)
        .complains(&["--data problems/p takes them"]);
    for words in [
        "test problems/p/solution --data .",
        "-C .. test project/problems/p/solution --data project/testdata/p",
    ] {
        project
            .run(words)
            .exits(2)
            .complains(&["settings would be lost"]);
    }
    project
        .script("mine/echo", "exec cat")
        .pair("mine/1", "1", "1")
        .run("test mine/echo")
        .exits(0)
        .complains(&["--data testdata/p takes them"]);
}

#[test]
fn a_missing_answer_leaves_the_gradebook_empty() {
    let folder = folder();
    folder
        .write("d/A.in1", "1")
        .write("d/A.out1", "1")
        .write("d/A.in2", "2");
    folder
        .run("test echo --data d --csv -")
        .exits(2)
        .prints(&["echo,,,,JE"])
        .complains(&["no answer file", "A.in2"]);
}
