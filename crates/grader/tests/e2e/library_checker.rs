//! Problems from Library Checker.

use std::fs;

use crate::support::{Project, host};

const INFO: &str = r#"timelimit = 2
forum = "harmless"
tests = [{ name = "example.in", number = 1 }, { name = "count.cpp", number = 2 }]
solutions = [
  { name = "two.cpp", expect = "WA" },
  { name = "crash.cpp", allow_re = true },
  { name = "twice.cpp", function = true },
]
[params]
FIRST = 10
"#;
const CHECKER: &str = r#"#include "numbers.h"
int main(int, char **paths) { return get(fopen(paths[2], "r")) != get(fopen(paths[3], "r")); }"#;
const GENERATOR: &str = r#"#include "numbers.h"
#include "../params.h"
static_assert(__cplusplus == 201703 && sizeof(FIRST) == 8, "");
int main(int, char **words) { put(FIRST + atoi(words[1])); }"#;
const NUMBERS: &str = r#"#include <stdio.h>
#include <stdlib.h>
inline int get(FILE *file = stdin) { int n; return fscanf(file, "%d", &n) == 1 ? n : -1; }
inline void put(int n) { printf("%d\n", n); }"#;
const TWICE: &str = "int twice(int n) { return 2 * n; }";

/// The repository `lc` with the problem `double`, whose inputs are 1, 10 and 11.
fn repository() -> Project {
    let project = Project::none();
    project.write("lc/common/numbers.h", NUMBERS);
    let with_numbers = |code: &str| format!("#include \"numbers.h\"\n{code}");
    let hash = |number: i32| {
        let bytes = hmac_sha256::Hash::hash(format!("{number}\n").as_bytes());
        bytes.map(|byte| format!("{byte:02x}")).concat()
    };
    let hashes = [("example_00", 1), ("count_00", 10), ("count_01", 11)].map(|(name, n)| {
        format!(
            r#""{name}.in": "{}", "{name}.out": "{}""#,
            hash(n),
            hash(2 * n)
        )
    });
    for (path, content) in [
        (
            "info.toml",
            format!("\u{feff}{}", INFO.replace('\n', "\r\n")),
        ),
        ("hash.json", format!("{{{}}}", hashes.join(","))),
        ("checker.cpp", CHECKER.into()),
        (
            "verifier.cpp",
            with_numbers("#include \"params.h\"\nint main() { return get() > FIRST + 1; }"),
        ),
        ("gen/example_00.in", "1\r\n".into()),
        ("gen/count.cpp", GENERATOR.into()),
        (
            "sol/correct.cpp",
            with_numbers("int main() { put(2 * get()); }"),
        ),
        ("sol/two.cpp", with_numbers("int main() { put(2); }")),
        ("sol/crash.cpp", "int main() { return 3; }".into()),
        ("sol/twice.cpp", TWICE.into()),
        (
            "grader/grader.cpp",
            with_numbers("int twice(int);\nint main() { put(twice(get())); }"),
        ),
    ] {
        project.write(format!("lc/math/double/{path}"), content);
    }
    project
}

#[test]
fn a_problem_is_generated_verified_and_held_to_its_hashes() {
    if !host::has("g++") {
        return;
    }
    let project = repository();
    let path = |name: &str| format!("lc/math/double/{name}");
    let ran = project.report("verify lc/math").exits(0);
    let expected = [
        "correct.cpp AC",
        "two.cpp WA",
        "crash.cpp RE",
        "twice.cpp AC",
    ];
    assert_eq!(
        ran.results(),
        expected.map(|result| format!("sol/{result}"))
    );
    for made in ["params.h", "in", "out"] {
        assert!(!project.path(path(made)).exists(), "{made}");
    }

    // A header that another tool has left behind is not used.
    project.write(path("params.h"), "#error out of date");
    project.write("a.cpp", TWICE);
    let test = || project.run("test a.cpp --data lc/math/double");
    let ran = test().exits(0).prints(&["3/3"]);
    assert!(ran.to_string().contains("has no `main`"), "{ran}");

    project.write("wrong.cpp", "int main() { return 0; }");
    let stress = "stress wrong.cpp -d lc --format n:5..5 --runs 1";
    let ran = project.run(stress).exits(1);
    ran.complains(&["the reference is sol/correct.cpp"]);

    for (from, to, code, phrase) in [
        ("allow_re", "allow_tle", 1, "got RE on example/example_00"),
        (r#""WA""#, r#""TLE""#, 1, "expected TLE or MLE, got WA"),
        ("forum", "memory", 2, "`memory` is not supported"),
        ("number = 2", "number = 1", 2, "does not make: count_01.in"),
        ("number = 2", "number = 3", 2, "no hash for count_02.in"),
        ("number = 1", "number = 2", 2, "example_01.in"),
        ("number = 2", "number = -1", 2, "info.toml:3"),
        (
            "count.cpp",
            "../../count.cpp",
            2,
            "leads out of the package",
        ),
        (
            "FIRST = 10",
            "FIRST = 9",
            2,
            "differs for the input of count_00",
        ),
    ] {
        project.write(path("info.toml"), INFO.replace(from, to));
        let ran = project.run("verify lc").exits(code);
        assert!(ran.to_string().contains(phrase), "{to}: {ran}");
    }

    project.write(path("info.toml"), INFO);
    project
        .write(path("in/count_01.in"), "11\n")
        .write(path("out/count_01.out"), "23\n");
    test()
        .exits(2)
        .complains(&["hash.json", "differs for the answer of count_01"]);
    project.write(path("out/count_01.out"), "22\n");
    test().exits(0);
    fs::remove_file(project.path(path("hash.json"))).unwrap();
    test().exits(2).complains(&["there is no hash.json"]);
}
