//! An untrusted submission gains nothing from anything that is not its own.

use std::fs;

use crate::support::system::Slashed;
use crate::support::{Project, Ran, class, formats, host, system};

const ECHO_C: &str =
    "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) >= 0;) putchar(c); }";

/// Each row as `student total verdict`.
fn grades(ran: &Ran) -> Vec<String> {
    let row = |row: &Vec<String>| {
        [&row[0], &row[row.len() - 4], &row[row.len() - 2]]
            .map(String::as_str)
            .join(" ")
    };
    formats::sheet(&ran.stdout)[1..].iter().map(row).collect()
}

fn grade(project: &Project, words: &str) -> Ran {
    project.run(&format!("test {words} --problem p --csv -"))
}

fn link(project: &Project, path: &str, target: &str) {
    fs::create_dir_all(project.path(path).parent().unwrap()).unwrap();
    system::symlink(target, project.path(path)).unwrap();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_file_from_outside_the_submission_is_refused_even_for_one_student() {
    if !["gcc", "python3"].into_iter().all(host::has) {
        return;
    }
    let project = class::project();
    project.files(&[
        ("lib/model.h", ECHO_C),
        ("u/ana.py", "print(input())"),
        ("u/bo.py", "import ana"),
        ("u/cy/main.c", "#include \"../../lib/model.h\""),
        (
            "u/di.c",
            &format!("#include \"{}\"", project.path("lib/model.h").slashed()),
        ),
        (
            "u/ed/main.c",
            "#ifdef LOCAL\n#include \"../../lib/model.h\"\n#endif\n#include \"own.h\"",
        ),
        ("u/ed/own.h", ECHO_C),
        ("u/fe.c", "int main( {"),
    ]);
    for (student, row) in [
        ("bo.py", "bo  JE"),
        ("cy", "cy  JE"),
        ("di.c", "di  JE"),
        ("ed/main.c", "ed  JE"),
    ] {
        let ran = grade(&project, &format!("u/{student}"))
            .exits(2)
            .complains(&["not part of the submission", "--include-dir"]);
        assert_eq!(grades(&ran), [row]);
    }
    assert_eq!(
        grades(&grade(&project, "u/ed u/fe.c")),
        ["ed 100 AC", "fe 0 CE"]
    );
    grade(&project, "u/bo.py --trusted").exits(0);
    grade(&project, "u/cy --include-dir lib").exits(0);
    project.run("test u/bo.py --problem p").exits(0);
    project.run("test u/bo.py --problem p --untrusted").exits(2);
    project
        .run("test s/bo --problem p --feedback pages")
        .prints(&["--untrusted"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_is_followed_only_within_the_submission() {
    let project = class::project();
    link(&project, "u/file.sh", "../problems/p/solution.sh");
    link(&project, "u/folder", "../s/ana");
    link(&project, "u/inner/main.sh", "../../s/ana/main.sh");
    link(&project, "u/way/src", "../../s/ana");
    link(&project, "u/own/main.sh", "v2.sh");
    link(&project, "u/own/venv/bin/sh", "/bin/sh");
    project.write("u/own/v2.sh", "cat");
    let all = "u/file.sh u/folder u/inner u/way/src/main.sh u/own";
    assert_eq!(
        grades(
            &grade(&project, all)
                .exits(2)
                .complains(&["is a link", "holds the link main.sh"])
        ),
        [
            "file  JE",
            "folder  JE",
            "inner  JE",
            "way  JE",
            "own 100 AC"
        ]
    );
    for own in all.split(' ') {
        grade(&project, &format!("{own} --trusted")).exits(0);
    }
    // The teacher's own link to the folder of submissions.
    project.write("../download/zed.sh", "cat");
    link(&project, "latest", "../download");
    grade(&project, "latest/zed.sh").exits(0);
}

#[test]
fn cases_are_never_taken_from_a_submission() {
    let project = class::project();
    project
        .write("u/bo/main.sh", "echo 0")
        .pair("u/bo/tests/1", "0", "0");
    for words in ["test u/bo", "test u/bo/main.sh", "-C u/bo test ."] {
        let ran = project
            .run(&format!("{words} --csv -"))
            .exits(1)
            .complains(&["in the problem p"]);
        assert!(grades(&ran)[0].ends_with(" 0 WA"), "{words}: {ran}");
    }
    project.run("test u/bo --csv - --trusted").exits(0);

    let folder = Project::none();
    folder
        .script("hw/ana", "exec cat")
        .script("hw/overflow", "echo 1");
    folder
        .pair("hw/tests/1", "1", "1")
        .pair("hw/tests/overflow", "2", "2");
    assert_eq!(
        grades(&folder.run("test hw/ana hw/overflow --csv -")),
        ["ana 2 AC", "overflow 1 WA"]
    );
    folder
        .run("test hw/ana --untrusted")
        .exits(2)
        .complains(&["--data"]);
    folder
        .run("-C hw test ana tests --untrusted")
        .exits(2)
        .complains(&["both a submission and a folder of cases"]);
}

#[test]
fn equally_likely_entry_files_are_listed_and_a_choice_is_shown() {
    if !["gcc", "javac"].into_iter().all(host::has) {
        return;
    }
    let project = class::project();
    let java = |name: &str| format!("class {name} {{ public static void main(String[] a) {{}} }}");
    project.files(&[
        ("class/ana/main.sh", "cat"),
        ("class/bo/main.sh", "true"),
        ("two/a.sh", "cat"),
        ("two/b.sh", "cat"),
        ("c/ana/main.c", ECHO_C), ("c/bo/b.c", ECHO_C),
        ("java/A.java", &java("A")),
        ("java/B.java", &java("B")),
        ("ide/Main.java", &java("Main")), ("ide/Sum.java", &java("Sum")),
("maven/src/main/java/App.java", "class App { public static void main(String[] a) throws Exception { System.in.transferTo(System.out); } }"),
("maven/src/test/java/AppTest.java", "import org.junit.Test; class AppTest {}"),
("mixed/main.c", ECHO_C),
        ("mixed/main.sh", "cat"),
        ("mixed/lib.sh", ""),
        ("clear/main.sh", "cat"),
        ("clear/old/main.sh", "true"),
    ]);
    let ran = grade(&project, "class two c java mixed clear ide maven").exits(2);
    assert_eq!(
        grades(&ran),
        [
            "class  JE",
            "two  JE",
            "c  JE",
            "java  JE",
            "mixed  JE",
            "clear 100 AC",
            "ide  JE",
            "maven 100 AC"
        ]
    );
    ran.complains(&[
        "ana/main.sh, bo/main.sh",
        "a.sh, b.sh",
        "ana/main.c, bo/b.c",
        "A, B",
        "mixes c and sh",
        "clear starts at main.sh",
    ]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn neither_stdin_nor_a_guessed_path_tells_of_the_data() {
    if !host::can_mount() {
        return host::skip("this system gives no mounts");
    }
    for user in host::users() {
        let folder = Project::none();
        // One case lies beside the solution, one in a folder of its own, and one is not selected.
        folder
            .pair("1", "", "nothing")
            .pair("tests/2", &"a large input\n".repeat(3000), "nothing")
            .pair("tests/more/3", "", "nothing");
        let sizes = format!(
            "cd {} && find 1.out tests/2.out tests/more/3.out -size +0c",
            folder.root.slashed()
        );
        folder.script("size", &format!("[ -z \"$({sizes})\" ] && echo nothing"));
        folder.script(
            "path",
            "readlink /proc/self/fd/0 | grep -q project || echo nothing",
        );
        folder.script("checker", r#"[ "$(cat "$2")" = "$(cat "$3")" ]"#);
        let folder = folder.owned_by(user);
        let results = |flags: &str| {
            folder
                .report(&format!(
                    "test size path --case 1 --case 2 --sandbox strict {flags}"
                ))
                .results()
        };
        assert_eq!(results(""), ["size RE", "path WA"]);
        assert_eq!(results("--untrusted"), ["size AC", "path AC"]);
        assert_eq!(
            results("--untrusted --checker checker"),
            ["size AC", "path AC"]
        );
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_case_that_a_filter_leaves_out_is_still_test_data() {
    let project = class::project();
    let answer = project.path("testdata/p/large/a.out");
    project.write(
        "peek.sh",
        format!("cat {} > /dev/null && cat", answer.slashed()),
    );
    project
        .run("test peek.sh --problem p --case small --allow-read .")
        .exits(1)
        .prints(&["Permission denied"]);
}

#[test]
fn merge_warns_of_shards_that_ran_as_trusted() {
    let project = class::project();
    project
        .run("test s/ana --problem p --shard 1/2 --json 1.json --untrusted")
        .exits(0);
    project
        .run("test s/ana --problem p --shard 2/2 --json 2.json")
        .exits(0);
    project
        .run("merge 1.json 2.json --csv -")
        .exits(0)
        .complains(&["not its own: 2/2"]);
    assert_eq!(project.run("merge 1.json 2.json").exits(0).stderr, "");
}

#[test]
fn files_that_a_program_does_not_use_cost_it_nothing() {
    if !["gcc", "python3"].into_iter().all(host::has) {
        return;
    }
    let project = class::project();
    project.files(&[
        ("u/notes/main.py", "print(input())"),
        ("u/notes/notes.py", "to do ("),
        ("u/docs/sum.py", "print(input())"),
        ("u/docs/docs/main.js", ""),
        ("u/docs/env/pyvenv.cfg", ""),
        ("u/docs/env/bin/tool.py", ""),
        ("u/twice/main.c", "#include \"all.c\""),
        ("u/twice/all.c", ECHO_C),
        ("u/unit/src/main.c", ECHO_C),
        ("u/unit/tests/test_all.c", "int main(void) {}"),
        ("u/std.py", "# import queue\nimport queue\nprint(input())"),
        ("u/queue.py", ""),
        ("u/broken/main.py", "import part"),
        ("u/broken/part.py", "("),
        ("u/stub/main.py", "print('Hi')"),
        ("u/stub/solution.py", "print(input())"),
        ("u/old/sum.py", "print(input())"),
        ("u/old/v1/main.py", ""),
        ("u/class/ana/main.c", ECHO_C),
        ("u/class/bo/sum.py", ""),
        ("u/packed.tar.gz", "x"),
        (
            "u/parts/src/main.c",
            "#include \"u.h\"\nint main(void) { return echo(); }",
        ),
        ("u/parts/include/u.h", "int echo(void);"),
        (
            "u/parts/src/u.c",
            &ECHO_C
                .replace("main", "echo")
                .replace("; }", "; return 0; }"),
        ),
        ("u/parts/src/u_old.c", "int echo(void) { return 1; }"),
        ("u/library/run.py", "import solution\nprint(input())"),
        ("u/library/solution.py", ""),
        ("u/charm/main.py", "print_hi('PyCharm')"),
        ("u/charm/sum.py", "print(input())"),
        ("u/module/hw/__main__.py", "from .util import f"),
        ("u/module/hw/util.py", "f = 1"),
    ]);
    let all =
        "notes docs twice unit std.py broken stub old class packed.tar.gz parts library charm module".replace(' ', " u/");
    assert_eq!(
        grades(&grade(&project, &format!("u/{all}"))),
        [
            "notes 100 AC",
            "docs 100 AC",
            "twice 100 AC",
            "unit 100 AC",
            "std 100 AC",
            "broken 0 CE",
            "stub  JE",
            "old  JE",
            "class  JE",
            "packed.tar.gz  JE",
            "parts 100 AC",
            "library  JE",
            "charm 100 AC",
            "module  JE",
        ]
    );
}

#[test]
fn a_case_that_came_with_a_submission_grades_nobody() {
    let folder = Project::of_scripts(&[("ana_1_main.sh", "cat"), ("bo_2_main.sh", "echo 3")]);
    folder.pair("tests/1", "1", "1").pair("bo_3_test", "1", "3");
    folder
        .run("test ana_1_main.sh --csv -")
        .exits(2)
        .complains(&["a student may have sent it", "bo_3_test.in"]);
    folder
        .run("test ana_1_main.sh --csv - --data tests")
        .exits(0);
}
