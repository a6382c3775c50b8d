//! Each built-in language, with its real toolchain, in the sandbox.

use crate::support::system::Slashed;
use crate::support::{Project, Ran, host};

const KINDS: [(&str, &str); 7] = [
    ("right", "AC"),
    ("wrong", "WA"),
    ("slow", "TLE"),
    ("hungry", "MLE"),
    // Recurses 100,000 deep or more.
    ("deep", "AC"),
    // Keeps 100 MiB or more alive.
    ("large", "AC"),
    ("crashing", "RE"),
];

/// `source` prints its input plus one, after doing what `KIND` says. Hungry
/// programs take 600 MiB, and slow ones end after 30 seconds.
fn grades_every_kind(tool: &str, extension: &str, source: &str) {
    if !host::has(tool) {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "41\n", "42\n");
    let (mut names, mut wanted) = (String::new(), Vec::new());
    for (kind, verdict) in KINDS.into_iter().chain([("broken", "CE")]) {
        let ending = if kind == "broken" { "\n)(\n" } else { "" };
        folder.write(
            format!("{kind}.{extension}"),
            source.replace("KIND", kind) + ending,
        );
        names += &format!(" {kind}.{extension}");
        wanted.push(format!("{kind}.{extension} {verdict}"));
    }
    let ran = folder
        .report(&format!("test {names} --time-limit 3"))
        .exits(1);
    assert_eq!(ran.results(), wanted, "{ran}");
    assert!(folder.is_tidy());
}

const C: &str = r#"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#define IS(kind) (!strcmp("KIND", kind))
static int down(int n) { volatile int here = n; return n ? down(n - 1) + here - n : 0; }
static void take(size_t mib) {
    volatile char *bytes = (volatile char *)malloc(mib << 20);
    for (size_t at = 0; at < mib << 20; at += 4096) bytes[at] = 1;
}
int main(void) {
    int n;
    if (scanf("%d", &n) != 1 || IS("crashing")) abort();
    if (IS("slow")) while (clock() < 30 * CLOCKS_PER_SEC) {}
    if (IS("hungry")) take(600);
    if (IS("large")) take(160);
    if (IS("deep")) n += down(300000);
    printf("%d\n", n + 1 + IS("wrong"));
}"#;

#[test]
fn c() {
    grades_every_kind("gcc", "c", C);
}

#[test]
fn cpp() {
    let checks = "#include <vector>\nstatic_assert(__cplusplus > 201703L && __OPTIMIZE__);";
    grades_every_kind("g++", "cpp", &format!("{checks}{C}"));
}

#[test]
fn rust() {
    let source = r#"
use std::hint::black_box;
fn down(n: u32) -> u32 { if n == 0 { 0 } else { black_box(down(black_box(n - 1))) } }
fn main() {
    let mut n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    let start = std::time::Instant::now();
    match "KIND" {
        "wrong" => n += 1,
        "slow" => while start.elapsed().as_secs() < 30 {},
        "hungry" => _ = black_box(vec![1u8; 600 << 20]),
        "large" => _ = black_box(vec![1u8; 160 << 20]),
        "deep" => n += down(300_000),
        "crashing" => panic!(),
        _ => assert!(!cfg!(debug_assertions)),
    }
    println!("{}", n + 1);
}"#;
    grades_every_kind("rustc", "rs", source);
}

const PYTHON: &str = r#"
import sys, time
sys.setrecursionlimit(10**6)
def down(n):
    return n and down(n - 1)
kind, n = "KIND", int(input())
while kind == "slow" and time.process_time() < 30:
    pass
kept = [b"x" * (1 << 20) + bytes(at) for at in range({"hungry": 600, "large": 150}.get(kind, 0))]
if kind == "deep":
    n += down(300000)
assert kind != "crashing"
print(n + 1 + (kind == "wrong"))
"#;

#[test]
fn python() {
    grades_every_kind("python3", "py", PYTHON);
}

#[test]
fn pypy() {
    let source = format!(
        "#!/usr/bin/env pypy3\nimport __pypy__{}",
        PYTHON.replace("150", "100").replace("300000", "100000")
    );
    grades_every_kind("pypy3", "py", &source);
}

#[test]
fn java() {
    let source = r#"
package contest;
/* public class Decoy */
public class Solver {
    static int down(int n) { return n == 0 ? 0 : down(n - 1) * 2; }
    static byte[][] garbage = new byte[1000][];
    public static void main(String[] arguments) {
        int n = new java.util.Scanner(System.in).nextInt();
        long start = System.nanoTime();
        switch ("KIND") {
            case "wrong": n++; break;
            case "slow": while (System.nanoTime() - start < 30e9) {} break;
            case "hungry": n += (new byte[600 << 20])[0]; break;
            case "large":
                byte[] kept = new byte[160 << 20];
                for (int at = 0; at < 100000; at++) garbage[at % 1000] = new byte[10000];
                n += kept[n];
                break;
            case "deep": n += down(300000); break;
            case "crashing": throw new IllegalStateException();
        }
        System.out.println(n + 1);
    }
}"#;
    grades_every_kind("javac", "java", source);
}

#[test]
fn javascript() {
    let source = r#"
const kind = "KIND", start = Date.now();
let n = Number(require("fs").readFileSync("/dev/stdin", "utf8"));
const down = (n) => n && down(n - 1) * 2;
while (kind == "slow" && Date.now() - start < 30000);
const kept = Array.from({ length: { hungry: 600, large: 160 }[kind] || 0 }, () => new Array(1 << 17).fill(0.5));
if (kind == "deep") n += down(300000);
if (kind == "crashing") null.field;
console.log(n + 1 + (kind == "wrong"));"#;
    // Windows has no such file, and the stack of node.exe is fixed.
    let for_windows = source
        .replace("\"/dev/stdin\"", "0")
        .replace("300000", "50000");
    grades_every_kind(
        "node",
        "js",
        if cfg!(windows) { &for_windows } else { source },
    );
}

#[test]
fn a_syntax_error_in_an_es_module_is_a_compile_error() {
    if !host::has("node") {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "", "7").files(&[
        (
            "right.mjs",
            "import seven from './lib/seven.cjs'; console.log(await seven)",
        ),
        ("lib/seven.cjs", "module.exports = 7"),
        // It would be CE if the check ran it.
        ("throws.mjs", "import 'fs'; throw new SyntaxError('late')"),
        ("plain.js", "import fs from 'fs';\nconsole.log(7;"),
        ("marked.mjs", "console.log(7;"),
        ("imports.mjs", "import './lib/middle.mjs'"),
        ("lib/middle.mjs", "import './broken.mjs'"),
        ("lib/broken.mjs", "export const seven = ;"),
        // Node takes a file for CommonJS if its error comes before its first `export`.
        ("early/main.mjs", "import './helper.js'"),
        ("early/helper.js", "const seven = ;\nexport { seven }"),
        ("unused/main.mjs", "console.log(7)"),
        ("unused/draft.mjs", "export const seven = ;"),
    ]);
    for (solution, verdict, shown) in [
        ("right.mjs", "AC", ""),
        ("throws.mjs", "RE", "late"),
        ("plain.js", "CE", "plain.js:"),
        ("marked.mjs", "CE", "marked.mjs:1"),
        ("imports.mjs", "CE", "lib/broken.mjs:1"),
        ("early", "CE", "helper.js:1"),
        ("unused", "AC", ""),
    ] {
        let ran = folder.report(&format!("test {solution}")).prints(&[shown]);
        assert_eq!(ran.results(), [format!("{solution} {verdict}")], "{ran}");
    }
}

#[test]
fn a_command_whose_script_is_missing_is_not_graded() {
    let project = Project::of_scripts(&[("echo.sh", "cat")]);
    project.pair("1", "7", "7");
    let test = |command| Ran::of(project.command("test --json - --command").arg(command));
    test("sh -e echo.sh new.sh").exits(0);
    let ran = test("sh -e nope.sh")
        .exits(2)
        .complains(&["`nope.sh` does not exist"]);
    assert_eq!(ran.json()["results"][0]["verdict"], "JE");
}

#[test]
fn go() {
    let source = r#"
package main
import ("fmt"; "time")
var garbage []byte
func down(n int) int { if n == 0 { return 0 }; return down(n-1) * 2 }
func main() {
    kind, start, n := "KIND", time.Now(), 0
    fmt.Scan(&n)
    for kind == "slow" && time.Since(start) < 30*time.Second {}
    kept := make([]byte, map[string]int{"hungry": 600, "large": 160}[kind]<<20)
    for at := 0; at < len(kept); at += 4096 { kept[at] = 1; garbage = make([]byte, 10000) }
    if kind == "deep" { n += down(300000) }
    if kind == "wrong" { n++ }
    if kind == "crashing" { kept[n] = 1 }
    fmt.Println(n + 1)
}"#;
    grades_every_kind("go", "go", source);
}

#[test]
fn a_folder_of_sources_is_one_program() {
    if !["g++", "python3", "javac", "node"]
        .into_iter()
        .all(host::has)
    {
        return;
    }
    let folder = Project::none();
    folder
        .pair("1", "", "7\n")
        .write("cpp/main.cpp", "#include <cstdio>\n#include \"seven.h\"\nint main() { printf(\"%d\", seven()); }")
        .write("cpp/seven.h", "int seven();")
        .write("cpp/parts/seven.cpp", "int seven() { return 7; }")
        .write("cpp/generate.py", "(")
        .write("python/main.py", "from parts import seven\nprint(seven.VALUE)")
        .write("python/parts/seven.py", "VALUE = 7")
        .write("java/a.java", "class Start { public static void main(String[] a) { System.out.println(Seven.VALUE); } }")
        .write("java/b.java", "public class Seven { static int VALUE = 7; }")
        .write("js/index.js", "console.log(require('./seven'))")
        .write("js/seven.js", "module.exports = 7")
        .write("rust/main.rs", "mod seven;\nfn main() { println!(\"{}\", seven::VALUE) }")
        .write("rust/seven.rs", "pub const VALUE: u8 = 7;")
        .write("headless/a.py", "")
        .write("headless/b.py", "");
    let ran = folder.report("test cpp python java js rust headless");
    let failed: Vec<String> = ran
        .results()
        .into_iter()
        .filter(|result| !result.ends_with(" AC"))
        .collect();
    assert_eq!(failed, ["headless JE"], "{ran}");
    // One file brings along what it imports.
    folder
        .run("test python/main.py rust/main.rs js/index.js")
        .exits(0);
}

#[test]
fn the_usual_idioms_work() {
    if !["g++", "python3", "javac"].into_iter().all(host::has) {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "", "7").write("latin.java", b"// a\xf1o\npublic class Main { public static void main(String[] a) { Fast.print(); } }").files(&[
        ("Fast.java", "class Fast { static void print() { System.out.println(7); } }"),
        ("Main.java", "public class Main { broken"),
        ("thread.java", "class T { public static void main(String[] a) { new Thread(() -> { long[] all = new long[100_000_000]; }).start(); } }"),
        ("judge.cpp", "#include <cstdio>\n#include <lib/seven>\nint main() {\n#ifdef ONLINE_JUDGE\nprintf(\"%d\", SEVEN);\n#endif\n}"),
        ("lib/seven", "#define SEVEN 7"),
        ("old.rs", "fn main() { let gen = 7; print!(\"{gen}\") }"),
        ("wrapped.py", "from lib import (\n  seven,\n)\nprint(seven.VALUE)"),
        ("lib/seven.py", "VALUE = 7"),
    ]);
    let ran = folder.report("test latin.java thread.java judge.cpp old.rs wrapped.py");
    assert_eq!(
        ran.results(),
        [
            "latin.java AC",
            "thread.java MLE",
            "judge.cpp AC",
            "old.rs AC",
            "wrapped.py AC"
        ],
        "{ran}"
    );
}

#[test]
fn a_source_saved_on_windows_compiles() {
    let folder = Project::none();
    let source = "\u{feff}fn main() {\r\n    println!(\"ñ\");\r\n}";
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.pair("1", "", "ñ").write("-sol.RS", utf16);
    folder.run("test -- -sol.RS").exits(0);
}

#[test]
fn a_missing_or_broken_toolchain_is_no_compile_error() {
    let project = Project::new();
    project
        .pair("1", "", "")
        .write("a.rs", "fn main() {}")
        .write("a.java", "class A {}");
    let mut command = project.command("test a.java --json -");
    let ran = Ran::of(command.env("PATH", "/nowhere")).exits(2);
    assert_eq!(
        ran.complains(&["javac is not on the PATH", "install a JDK"])
            .results(),
        ["a.java JE"]
    );

    project.config("[languages.rust]\nflags = '--no-such-flag'");
    let ran = project
        .report("test a.rs")
        .exits(2)
        .complains(&["cannot build even an empty program"]);
    assert_eq!(ran.results(), ["a.rs JE"]);
}

#[test]
fn a_language_is_added_and_given_more_room_by_configuration_alone() {
    let project = Project::new();
    project.pair("1", "5\n", "5 hello\n").write("a.shell", "read n; echo $n $GREETING").config(
        "[languages.shell]\nextensions = ['shell']\ncompile = 'sh -n {main}'\nrun = 'sh {main}'\n\
         env.GREETING = 'hello'\ntime_multiplier = 2.5\nextra_memory = '16MiB'",
    );
    let ran = project
        .report("test a.shell --time-limit 2 --memory-limit 1")
        .exits(0);
    let limits = &ran.json()["results"][0]["suites"][0]["limits"];
    assert_eq!(
        (&limits["cpu_ms"], &limits["memory_kib"]),
        (&5000.into(), &(17 << 10).into())
    );
    project.write("b.shell", "if then");
    assert_eq!(project.report("test b.shell").results(), ["b.shell CE"]);

    project.config("[languages.pyhton]\nflags = '-O'\n[languages.c]\nrun = '{binray}'\nflag = 1");
    project.run("test a.shell").exits(2).complains(&[
        "did you mean `python`?",
        "unknown placeholder `{binray}`",
        "did you mean `flags`?",
    ]);
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_toolchain_behind_a_shim_in_a_folder_of_its_own_works() {
    let project = Project::new();
    let prefix = project.outside.join("versions/1");
    project
        .write("../versions/1/lib/greeting", "hello\n")
        .script(
            "../versions/1/bin/lang",
            &format!("cat {}/lib/greeting", prefix.slashed()),
        )
        .script(
            "../shims/lang",
            &format!(
                "test \"$1\" = --where && echo {}/bin/lang",
                prefix.slashed()
            ),
        )
        .config(
            "[languages.lang]\nextensions = ['lang']\nrun = 'lang {main}'\nlocate = 'lang --where'",
        )
        .write("a.lang", "")
        .pair("1", "", "hello");
    let path = project.search_path("shims");
    Ran::of(project.command("test a.lang").env("PATH", path)).exits(0);
}

#[test]
#[cfg_attr(windows, ignore = "needs the sanitizers")]
fn sanitizers_show_the_offending_line() {
    if !host::has("g++") {
        return;
    }
    let folder = Project::none();
    folder
        .pair("1", "", "")
        .write(
            "heap.cpp",
            "int main(int n, char **) {\n  volatile int *a = new int[3];\n  a[n + 2] = 1;\n}",
        )
        .write(
            "signed.c",
            "int main(int n, char **v) {\n  volatile int sum = 2147483647 + n;\n}",
        )
        .write(
            "wraps.rs",
            "fn main() {\n  std::hint::black_box(std::hint::black_box(255u8) + 1);\n}",
        );
    let solutions = "test heap.cpp signed.c wraps.rs";
    folder.run(solutions).exits(0);
    folder
        .run(&format!("{solutions} --sanitize"))
        .exits(1)
        .prints(&[
            "at      heap.cpp:3\n    │ a[n + 2] = 1;",
            "signed integer overflow",
            "at      signed.c:2\n",
            "attempt to add with overflow",
            "at      wraps.rs:2\n",
        ]);
}

#[test]
fn a_java_source_in_windows_1252_prints_its_text() {
    if !host::has("javac") {
        return;
    }
    // An encoding detector takes the source with only `¿` for Windows-1250.
    for (bytes, text) in [
        (&b"\xbf"[..], "¿"),
        (b"\xf1\xe9\xfc\xdf\x80\x93\x94", "ñéüß€“”"),
    ] {
        let start = b"\nclass A { public static void main(String[] a) { System.out.println(\"";
        let source = [b"// ", bytes, start, bytes, b"\"); } }"].concat();
        let folder = Project::none();
        folder.pair("1", "", text).write("a.java", source);
        folder.run("test a.java --time-limit 30").exits(0);
    }
}

#[test]
fn a_java_class_that_only_calls_main_does_not_start_the_program() {
    if !host::has("javac") {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "", "7").write(
        "Caller.java",
        "class Caller { void call() { App.main(null); } }\n\
         class App { public static void main(String[] a) { System.out.println(7); } }",
    );
    folder.run("test Caller.java --time-limit 30").exits(0);
}
