//! The teacher's driver has `main`, and students write functions. No report may show `SECRET`.

use crate::support::{Project, Ran, host};

const C: &str = "#include <stdio.h>\n#include \"sum.h\"\nint main(void) {
    long a, b; if (scanf(\"%ld %ld\", &a, &b) == 2) printf(\"%ld\\n\", add(a, b)); /* SECRET */\n}\n";
const ADD_C: &str = "long add(long a, long b) { return a + b; }\n";
const PYTHON: &str = "import solution\nprint(solution.add(*map(int, input().split())))  # SECRET\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

fn project(driver: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.case("p/t/1", "2 3\n", "5\n");
    for (name, content) in driver {
        project.write(format!("problems/p/driver/{name}"), content);
    }
    project
}

#[track_caller]
fn grade(project: &Project, expected: &[&str]) -> Ran {
    let ran = project.assert_verdicts(expected, "--html ../report.html");
    let page = project.read("report.html");
    assert!(!(ran.to_string() + &page).contains("SECRET"), "{ran}");
    ran
}

#[test]
fn c_functions_are_linked_with_the_driver() {
    if !host::has("gcc") {
        return;
    }
    let project = project(&[
        ("main.c", C),
        ("sum.h", "long add(long, long);\n"),
        ("solution.c", ADD_C),
    ]);
    let own_main = "#include <stdio.h>\nint main(void) { puts(\"5\"); }\n";
    project.files(&[
        (
            "s/main.c",
            &format!("#include \"sum.h\"\n{ADD_C}int main(void) {{ return 1; }}"),
        ),
        ("s/sum.h", "an old copy"),
        ("s/copies/main.c", C),
        ("s/copies/src/sum.h", "an old copy"),
        (
            "s/copies/src/mine.c",
            &format!("#include \"sum.h\"\n{ADD_C}"),
        ),
        ("s/copies/draft.c", "int later( {"),
        ("s/whole.c", own_main),
        (
            "s/wrong.c",
            &format!("long add(long a, long b) {{ return 0; }}\n{own_main}"),
        ),
        (
            "s/typo.c",
            "#include \"sum.h\"\nlong add(long a, long b) { return a + c; }",
        ),
        ("s/peek.c", "#include \"main.c\""),
        ("s/two/a.c", ADD_C),
        ("s/two/b.c", ADD_C),
        ("s/other.py", ADD_PY),
        ("s/inline/sum.h", ADD_C),
    ]);
    grade(
        &project,
        &[
            "main.c AC",
            "copies AC",
            "whole.c CE",
            "wrong.c WA",
            "typo.c CE",
            "peek.c CE",
            "two JE",
            "other.py JE",
            "inline JE",
        ],
    )
    .prints(&[
        "return a + c;",
        "is defined twice",
        "the driver is only for c",
    ]);

    project.write(
        "problems/p/driver/main.c",
        C.replace("long a, b;", "long a, b"),
    );
    grade(&project, &["main.c JE"]).prints(&["the driver for c is broken"]);
    project
        .write("problems/p/driver/main.c", C)
        .write("problems/p/driver/sum.c", ADD_C);
    grade(&project, &["whole.c JE"]).prints(&["builds with no solution"]);
}

#[test]
fn a_cpp_driver_may_be_one_file_that_includes_the_solution() {
    if !host::has("g++") {
        return;
    }
    let project = project(&[]);
    project.files(&[
        ("try.cpp", "#include \"io.h\"\n#include \"solution.h\"\nint main() { printf(\"%d\", add(2, 3)); } // SECRET"),
        ("io.h", "#include <cstdio>"),
        ("s/mine.hpp", "template <class T> T add(T a, T b) { return a + b; }"),
        ("s/three.cpp", "int add(int a, int b, int c) { return 5; }"),
    ]);
    let ran = project.assert_verdicts(&["mine.hpp AC", "three.cpp CE"], "--driver ../try.cpp");
    assert!(!ran.prints(&["int c"]).to_string().contains("SECRET"));
}

#[test]
fn python_functions_are_imported_under_any_name() {
    if !host::has("python3") {
        return;
    }
    let project = project(&[("main.py", PYTHON), ("solution.py", ADD_PY)]);
    let search = "import glob, os\ndef add(a, b):\n    top = os.path.dirname(os.path.dirname(__file__))
    files = [name for name in glob.glob(top + '/**', recursive=True) if os.path.isfile(name)]
    return 5 if files and not any(b'SEC' + 'RET'.encode() in open(name, 'rb').read() for name in files) else 0\n";
    project.files(&[
        ("s/my-work.py", ADD_PY),
        (
            "s/tries.py",
            &format!("{ADD_PY}print('try')\nprint(add(int(input()), 1))\n"),
        ),
        ("s/quits.py", &format!("{ADD_PY}exit()\n")),
        ("s/folder/main.py", PYTHON),
        (
            "s/folder/hw/sums.py",
            "from util import plus\ndef add(a, b):\n    return plus(a, b)\n",
        ),
        ("s/folder/hw/util.py", "from operator import add as plus\n"),
        ("s/search.py", search),
        (
            "s/misnamed.py",
            "def plus(a, b):\n    add = a + b\n    return add\nprint(5)\n",
        ),
        ("s/star.py", "from operator import *\n"),
        ("s/crash.py", "def add(a, b):\n    return a // 0\n"),
        ("s/two/a.py", ADD_PY),
        ("s/two/b.py", ADD_PY),
    ]);
    grade(
        &project,
        &[
            "my-work.py AC",
            "tries.py AC",
            "quits.py AC",
            "folder AC",
            "search.py AC",
            "misnamed.py CE",
            "star.py AC",
            "crash.py RE",
            "two JE",
        ],
    )
    .prints(&["misnamed.py does not define `add`", "a.py, b.py"]);
    assert!(project.read("report.html").contains("return a // 0"));
    for broken in [
        "print(5)",
        "import solution\n( # SECRET",
        "import solution\nprnt(5) # SECRET",
    ] {
        project.write("problems/p/driver/main.py", broken);
        grade(&project, &["my-work.py JE"]);
    }
}

#[test]
fn a_java_class_of_any_name_stands_for_solution() {
    if !host::has("javac") {
        return;
    }
    let driver = "public class Main { public static void main(String[] words) {
        System.out.println(Solution.add(new Pair(2, 3))); // SECRET\n} }";
    let pair = "class Pair { int a, b; Pair(int a, int b) { this.a = a; this.b = b; } }\n";
    let project = project(&[("Main.java", driver), ("Pair.java", pair)]);
    let add = "static int add(Pair p) { return p.a + p.b; }";
    project.files(&[
        ("s/Main.java", &format!("package hw;\npublic class Main {{ {add} public static void main(String[] a) {{}} }}\n{pair}")),
        ("s/folder/Main.java", "class Main { public static void main(String[] a) { broken } }"),
        ("s/folder/Sums.java", &format!("public class Sums {{ {add} }}")),
        ("s/Misnamed.java", "class Solution { public static void main(String[] a) { System.out.println(5); } }"),
        ("s/Two.java", &format!("class A {{ {add} }} class B {{ {add} }}")),
    ]);
    grade(
        &project,
        &[
            "Main.java AC",
            "folder AC",
            "Misnamed.java CE",
            "Two.java JE",
        ],
    )
    .prints(&["method add(Pair)"]);
    project.write(
        "problems/p/driver/Main.java",
        driver.replace("new Pair", "new Piar"),
    );
    grade(&project, &["folder JE"]).prints(&["`Piar`"]);
}

#[test]
fn a_rust_file_of_any_name_is_the_module() {
    let driver =
        "mod solution;\nfn main() {\n    println!(\"{}\", solution::add(2i64, 3)); // SECRET\n}";
    let project = project(&[("main.rs", driver)]);
    project.files(&[
        ("s/crate/Cargo.toml", "[package]\nname = 'hw'"),
        (
            "s/crate/src/main.rs",
            "mod util;\nfn add(a: i64, b: i64) -> i64 { util::id(a) + b }\nfn main() {}",
        ),
        ("s/crate/src/util.rs", "pub fn id(a: i64) -> i64 { a }"),
        ("s/types.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }"),
        ("s/whole.rs", "fn main() { println!(\"5\") }"),
        (
            "s/panics.rs",
            "pub fn add(_: i64, _: i64) -> i64 { todo!() }",
        ),
    ]);
    grade(
        &project,
        &["crate AC", "types.rs CE", "whole.rs CE", "panics.rs RE"],
    )
    .prints(&["expected `i32`", "panics.rs:1"]);
    project.write(
        "problems/p/driver/main.rs",
        driver.replace("println", "prinln"),
    );
    grade(&project, &["crate JE"]);
}

#[test]
fn every_command_uses_the_driver_and_notices_a_change_in_it() {
    if !host::has("python3") {
        return;
    }
    let project = project(&[]);
    project
        .config("[problems.p]\ndriver = 'run.py'\nentry = 'none.py'")
        .files(&[
            ("run.py", PYTHON),
            ("problems/p/solution.py", ADD_PY),
            ("problems/p/reference.py", ADD_PY),
            (
                "problems/p/generator.py",
                "import sys\nprint(sys.argv[1], 1)",
            ),
            ("wrong.py", "def add(a, b):\n    return 5\n"),
        ]);
    project.run("verify").exits(0);
    project
        .run("exec p testdata/p/t/1.in")
        .exits(0)
        .prints(&["5"]);
    project.run("stress wrong.py --problem p --runs 5").exits(1);
    project.run("stress p --runs 3").exits(0);
    project
        .run("bundle p")
        .exits(2)
        .complains(&["has a driver"]);
    project
        .run("test --problem p --command cat")
        .exits(2)
        .complains(&["finished program"]);
    project
        .run("run --cached --shard 1/2 --json 1.json")
        .exits(0);
    project.run("run --cached").exits(0);
    project.write("run.py", format!("{PYTHON}print(1)"));
    project.run("run --cached").exits(1);
    project.run("run --shard 2/2 --json 2.json");
    project
        .run("merge 1.json 2.json")
        .exits(2)
        .complains(&["programs"]);
}
