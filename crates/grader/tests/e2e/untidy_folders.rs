//! Students' folders as they really are, with whatever their tools left in them.

use std::fs::File;

use crate::support::{Project, formats, host};

const PY: &str = "print(sum(map(int, input().split())))\n";
const JS: &str = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n";
const C: &str = "#include <stdio.h>\n#include \"add.h\"
int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) == 2) printf(\"%d\", add(a, b)); }";
const ADD_C: &str = "int add(int a, int b) { return a + b; }";

fn project() -> Project {
    let project = Project::new();
    project.case("p/t/1", "2 3\n", "5\n");
    project
}

#[test]
fn what_tools_leave_in_a_python_project_does_no_harm() {
    if !host::has("python3") {
        return;
    }
    let project = project();
    project.files(&[
        ("s/env/sum.py", PY),
        (
            "s/env/env/Lib/site-packages/pip/__main__.py",
            "print('pip')",
        ),
        ("s/env/env/Scripts/activate_this.py", ""),
        ("s/env/env/Scripts/rst2html.py", ""),
        ("s/inside/venv/pyvenv.cfg", ""),
        ("s/inside/venv/bin/tool.py", ""),
        ("s/inside/venv/sum.py", PY),
        ("s/tests/sum.py", PY),
        ("s/tests/sum_test.py", "assert False"),
        ("s/tests/tests/main.py", "import unittest"),
        ("s/tests/html/doxygen.css", ""),
        ("s/tests/html/menu.js", ""),
        ("s/tests/html/search/all_0.js", ""),
        ("s/named/test.py", &format!("import util\n{PY}")),
        ("s/named/util.py", ""),
        ("s/video/sum.py", PY),
        ("s/unsure/test.py", PY),
        ("s/unsure/notes.py", "x = 1"),
        ("s/greeting/main.py", "print('Hello, World!')"),
        ("s/greeting/sum.py", PY),
        ("s/needs/sum.py", &format!("open('table.bin')\n{PY}")),
    ]);
    for name in ["video/demo.mp4", "video/dump.bin", "needs/table.bin"] {
        File::create(project.path("s").join(name))
            .unwrap()
            .set_len(65 << 20)
            .unwrap();
    }
    let expected = [
        "env AC",
        "inside AC",
        "tests AC",
        "named AC",
        "video AC",
        "unsure JE",
        "greeting JE",
        "needs JE",
    ];
    project
        .assert_verdicts(&expected, "")
        .complains(&["video is built without 1 file", "64 MiB in all"]);
}

#[test]
fn only_the_node_packages_that_a_program_uses_count() {
    if !host::has("node") {
        return;
    }
    let project = project();
    project.files(&[
        (
            "s/a/sum.js",
            &format!("{JS}console.log(require('add')(a, b))"),
        ),
        ("s/a/sum.test.js", "const { expect } = require('big')"),
        (
            "s/a/node_modules/add/package.json",
            r#"{"main": "dist/add.js", "dependencies": {"@x/plus": "1"}}"#,
        ),
        (
            "s/a/node_modules/add/dist/add.js",
            "module.exports = require('@x/plus')",
        ),
        (
            "s/a/node_modules/@x/plus/index.js",
            "module.exports = (a, b) => a + b",
        ),
        ("s/b/sum.js", "require('add')"),
        ("s/b/package.json", r#"{"dependencies": {"add": "1"}}"#),
    ]);
    (0..2100).for_each(|number| _ = project.write(format!("s/a/node_modules/big/{number}.js"), ""));
    project
        .assert_verdicts(&["a AC", "b JE"], "")
        .prints(&["npm install"]);
}

#[test]
fn c_projects_build_in_their_usual_layouts() {
    if !host::has("gcc") {
        return;
    }
    let project = project();
    project.files(&[
        ("s/down/hw/src/app.c", C),
        ("s/down/hw/src/impl.c", ADD_C),
        ("s/down/hw/include/add.h", "int add(int, int);"),
        (
            "s/down/hw/add_test.c",
            "#include <check.h>\nint main(void) {}",
        ),
        ("s/down/hw/out/CMakeCache.txt", ""),
        ("s/down/hw/out/_deps/a/main.cpp", ""),
        ("s/down/hw/nbproject/private/indexer.c", "int main(void) {}"),
        ("s/lone/build/main.c", C),
        ("s/lone/build/add.h", ADD_C),
        ("s/rivals/a.c", "int main(void) { return x; }"),
        ("s/rivals/b.c", &C.replace("#include \"add.h\"", ADD_C)),
    ]);
    project.assert_verdicts(&["down AC", "lone AC", "rivals JE"], "");
}

#[test]
fn a_gradle_project_builds_without_its_tests() {
    if !host::has("javac") {
        return;
    }
    let project = project();
    project.files(&[
        ("s/a/app/build.gradle", ""),
        ("s/a/app/build/reports/main.js", ""),
        ("s/a/app/src/main/java/hw/App.java", "package hw; class App { public static void main(String[] a) { System.out.println(Sum.FIVE); } }"),
        ("s/a/app/src/main/java/hw/Sum.java", "package hw; class Sum { static int FIVE = 5; }"),
        ("s/a/app/src/test/java/hw/SumTest.java", "package hw; import org.junit.Test; class SumTest {}"),
        ("s/a/app/src/test/java/hw/All.java", "package hw; class All { SumTest test; }"),
        ("s/b/pom.xml", "<groupId>com.google.guava</groupId>"),
        ("s/b/src/main/java/App.java", "import com.google.common.math.IntMath; class App {}"),
    ]);
    project.assert_verdicts(&["a AC", "b JE"], "");
}

#[test]
fn a_go_module_builds_with_its_own_packages() {
    if !host::has("go") {
        return;
    }
    let project = project();
    let main =
        "package main\nimport (\"fmt\"; \"hw/lib\")\nfunc main() { fmt.Println(lib.Five()) }";
    project.files(&[
        (
            "s/a/hw/go.mod",
            "module hw\n\ngo 1.18.3\n\ntoolchain go1.99.0\n",
        ),
        ("s/a/hw/cmd/sum/sum.go", main),
        ("s/a/hw/cmd/sum/sum_test.go", "package main\nbroken"),
        (
            "s/a/hw/cmd/sum/old_plan9.go",
            "package main\nfunc five() { broken() }",
        ),
        (
            "s/a/hw/lib/lib.go",
            "package lib\nfunc Five() int { return 5 }",
        ),
        (
            "s/b/go.mod",
            "module hw\n\ngo 1.18\n\nrequire example.com/lib v1.0.0\n",
        ),
        ("s/b/main.go", &main.replace("hw/", "example.com/")),
    ]);
    project.assert_verdicts(&["a AC", "b JE"], "");
}

#[test]
fn the_keys_name_the_entry_file_and_what_to_ignore() {
    if !["gcc", "python3"].into_iter().all(host::has) {
        return;
    }
    let project = project();
    project
        .config(
            "[defaults]\nentry = 'app.c'\nignore = ['OLD*']\n[problems.p]\nignore = ['check.*']",
        )
        .files(&[
            (
                "problems/p/checker/check.py",
                "import sys\nsys.exit(open(sys.argv[2]).read().strip() != '5')",
            ),
            ("s/entry/hw/App.c", C),
            ("s/entry/hw/add.h", "int add(int, int);"),
            ("s/entry/hw/add.c", ADD_C),
            ("s/entry/hw/main.c", "int main(void) {}"),
            ("s/entry/hw/v1/app.c", "int main(void) {}"),
            ("s/entry/main.py", ""),
            ("s/lacks/sum.py", PY),
            ("s/lacks/check.py", PY),
            ("s/lacks/old_work/main.py", ""),
            ("s/old.py", PY),
            ("s/two/a/app.c", ""),
            ("s/two/b/app.c", ""),
        ]);
    project.assert_verdicts(&["entry AC", "lacks AC", "old.py AC", "two JE"], "");
    project
        .config("[problems.p]\nmatch = ['ex[12]']\ndriver = 'nowhere'")
        .run("run")
        .exits(2)
        .complains(&["`ex[12]` is not a pattern", "`nowhere` does not exist"]);
}

#[test]
fn a_part_uses_the_student_s_other_files_and_no_other_problem_harms_it() {
    if !["gcc", "javac", "python3"].into_iter().all(host::has) {
        return;
    }
    let project = Project::new();
    for problem in ["p1", "p2", "p3"] {
        project.case(&format!("{problem}/t/1"), "2 3\n", "5\n");
    }
    let java = |class: &str, value: &str| {
        format!(
            "public class {class} {{ public static void main(String[] a) {{ System.out.println({value}); }} }}"
        )
    };
    project.files(&[
        ("s/ana/p1.py", "import util\nprint(util.FIVE)"),
        ("s/ana/util.py", "FIVE = 5"),
        ("s/ana/P2/main.py", "import p1"),
        ("s/ana/p3.py", "("),
        ("s/bo/p1.c", C),
        ("s/bo/add.h", "int add(int, int);"),
        ("s/bo/add.c", ADD_C),
        ("s/bo/draft.c", "int later( {"),
        ("s/bo/P2/src/app.c", &C.replace("add(", "own(")),
        ("s/bo/P2/include/add.h", "#define own(a, b) 5"),
        ("s/bo/p3.c", "int main( {"),
        ("s/cy/src/P1.java", &java("P1", "lib.Util.FIVE /* P3 */")),
        (
            "s/cy/src/lib/Util.java",
            "package lib; public class Util { public static int FIVE = 5; }",
        ),
        ("s/cy/src/p2.java", &java("Main", "5")),
        ("s/cy/src/P3.java", &java("Main", "broken")),
    ]);
    // The unused draft harms no build, but it is a doubt about the problem that failed.
    let ran = project.run("class s --csv - --feedback pages").exits(2);
    let rows = formats::sheet(&ran.stdout);
    for (row, p3) in rows[1..].iter().zip(["0", "", "0"]) {
        assert_eq!(row[2..5], ["1", "1", p3], "{ran}");
    }
    assert!(
        rows[2][8].starts_with("p3: draft.c was not graded"),
        "{ran}"
    );
    assert_eq!(ran.stdout.lines().count(), 4, "{ran}");
    assert!(project.read("pages/bo.html").contains("p1.c, add.c"));
}
