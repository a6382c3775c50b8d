//! Kotlin, C# and Java's platform, with their real toolchains, in the sandbox.

use std::env;

use crate::support::{Project, Ran, host, system};

/// What a program is told to do, with its answer and its verdict. One build serves them all, since
/// Kotlin compiles slowly. Hungry programs take 600 MiB, and slow ones end after 30 seconds.
const KINDS: [(&str, &str, &str); 8] = [
    ("crashing", "7", "RE"),
    ("deep", "7", "AC"),
    ("hungry", "7", "MLE"),
    ("large", "7", "AC"),
    ("macro", "local", "AC"),
    ("temporary", "7", "AC"),
    ("text ñ€", "text ñ€ é 1,234.50", "AC"),
    ("wrong", "8", "WA"),
];

const KOTLIN: &str = r#"package contest
fun crash(): Nothing = throw IllegalStateException("oops")
fun down(n: Int): Int = if (n == 0) 0 else down(n - 1) * 2
val garbage = arrayOfNulls<ByteArray>(1000)
public class Decoy
fun main() {
    val kind = readLine()!!
    val start = System.nanoTime()
    var n = seven()
    when (kind) {
        "crashing" -> crash()
        "deep" -> n += down(300000)
        "hungry" -> n += ByteArray(600 shl 20)[0]
        "large" -> {
            val kept = ByteArray(160 shl 20)
            for (at in 0..100000) garbage[at % 1000] = ByteArray(10000)
            n += kept[n]
        }
        "macro" -> return println(if (System.getProperty("LOCAL") != null) "local" else "")
        "slow" -> while (System.nanoTime() - start < 30e9) {}
        "temporary" -> java.io.File.createTempFile("any", null).writeText("")
        "text ñ€" -> return println("$kind é %,.2f".format(1234.5))
    }
    println(n)
}"#;

const CSHARP: &str = r#"using System; class Program {
    static void Crash(string kind) { if (kind != "") throw new InvalidOperationException("oops"); }
    static int Down(int n) { return n == 0 ? 0 : Down(n - 1) * 2; }
    static byte[][] garbage = new byte[1000][];
    static byte[] Take(int mib) {
        var bytes = new byte[mib << 20];
        for (int at = 0; at < bytes.Length; at += 4096) bytes[at] = 1;
        return bytes;
    }
    static void Main() {
        string kind = Console.ReadLine();
        var start = DateTime.UtcNow;
        System.Numerics.BigInteger n = Seven.Value;
        if (kind == "crashing") Crash(kind);
        if (kind == "deep") n += Down(1000000);
        if (kind == "hungry") n += Take(600)[1];
        if (kind == "large") {
            var kept = Take(160);
            for (int at = 0; at < 100000; at++) garbage[at % 1000] = new byte[10000];
            n += kept[1];
        }
#if LOCAL && ONLINE_JUDGE
        if (kind == "macro") { Console.WriteLine("local"); return; }
#endif
        while (kind == "slow" && (DateTime.UtcNow - start).TotalSeconds < 30) {}
        if (kind == "temporary") System.IO.File.WriteAllText(System.IO.Path.GetTempFileName(), "");
        Console.WriteLine(kind == "text ñ€" ? $"{kind} é {1234.5:N2}" : n.ToString());
    }
}"#;

/// Grades the folder `program`, which holds `files`, as each user. It crashes on line 2 of the first.
fn grades_every_kind(language: &str, files: [(&str, &str); 2], exception: &str) {
    for user in host::users() {
        let folder = Project::none();
        for (kind, answer, _) in KINDS {
            let name = kind.split(' ').next().unwrap();
            folder.pair(&format!("tests/{name}"), kind, answer);
        }
        folder.pair("slow/1", "slow", "7");
        for (name, source) in files {
            folder.write(format!("program/{name}"), source);
        }
        let folder = folder.owned_by(user);
        let test = |words| format!("test program --language {language} -D LOCAL {words}");
        let ran = folder.report(&test("-d tests -t 30")).exits(1);
        assert_eq!(verdicts(&ran), KINDS.map(|(.., verdict)| verdict), "{ran}");
        let message = ran.case(0)["message"].to_string();
        assert!(message.contains(&format!("{exception}: oops")), "{ran}");

        let crashed = folder.run(&test("-d tests -t 30 --case crashing"));
        crashed.prints(&[&format!(" {}:2\n", files[0].0)]);
        assert_eq!(verdicts(&folder.report(&test("-d slow -t 0.3"))), ["TLE"]);
        assert!(folder.is_tidy());
    }
}

fn verdicts(ran: &Ran) -> Vec<String> {
    let last_word = |line: &String| line.rsplit(' ').next().unwrap().to_owned();
    ran.verdicts().iter().map(last_word).collect()
}

fn grades_csharp(language: &str) {
    let seven = "static class Seven { public const int Value = 7; }";
    let files = [("Program.cs", CSHARP), ("Seven.cs", seven)];
    grades_every_kind(language, files, "System.InvalidOperationException");
}

#[test]
fn kotlin() {
    if host::has("kotlinc") {
        let seven = "package contest\nfun seven() = 7";
        let files = [("sum.kt", KOTLIN), ("seven.kt", seven)];
        grades_every_kind("kotlin", files, "java.lang.IllegalStateException");
    }
}

#[test]
fn dotnet() {
    if host::has("dotnet") {
        grades_csharp("csharp");
    }
}

#[test]
fn mono() {
    if host::has("mcs") {
        grades_csharp("mono");
    }
}

#[test]
fn the_templates_solve_the_sample() {
    for (tool, extension) in [("kotlinc", "kt"), ("dotnet", "cs")] {
        if host::has(tool) {
            let project = Project::new();
            project
                .run(&format!("new sum --language {extension}"))
                .exits(0);
            project.case("sum/sample/9", "2 3\n", "5\n");
            project.run("run sum -t 30").exits(0);
        }
    }
}

#[test]
fn a_dotnet_project_is_built_from_its_own_sources() {
    if !host::has("dotnet") {
        return;
    }
    let generated = "[assembly: System.Reflection.AssemblyTitle(\"a\")]";
    let folder = Project::none();
    folder.pair("1", "3 4", "7").files(&[
        (
            "app/Program.cs",
            "Console.WriteLine(Console.ReadLine()!.Split().Sum(int.Parse));",
        ),
        ("app/obj/project.assets.json", "{}"),
        ("app/obj/Debug/AssemblyInfo.cs", generated),
        ("app/obj/Release/AssemblyInfo.cs", generated),
        ("broken.cs", "class A {"),
        ("two/A.cs", "class A { static void Main() {} }"),
        ("two/B.cs", "class B { static void Main() {} }"),
    ]);
    let ran = folder.report("test app broken.cs two -t 30");
    assert_eq!(ran.results(), ["app AC", "broken.cs CE", "two JE"], "{ran}");
}

/// Runs the grader with nothing on its `PATH` but `tools`.
fn run_with(tools: &[&str], project: &Project, words: &str) -> Ran {
    let folder = tempfile::tempdir_in(&project.outside).unwrap();
    for tool in tools {
        system::symlink(host::on_path(tool).unwrap(), folder.path().join(tool)).unwrap();
    }
    let path = env::join_paths([folder.path()]).unwrap();
    Ran::of(project.command(words).env("PATH", path))
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn csharp_falls_back_on_mono_and_says_so() {
    if !host::has("mcs") {
        return;
    }
    let folder = Project::none();
    folder.pair("1", "", "").files(&[
        ("a.cs", "class A { static void Main() {} }"),
        ("new.cs", "record R(int X);"),
    ]);
    let test = |words| run_with(&["sh", "mcs", "mono"], &folder, words);
    test("test a.cs -t 30")
        .exits(0)
        .prints(&["a.cs is built as mono"]);
    test("doctor").prints(&["csharp      built as mono"]);
    test("test new.cs")
        .exits(1)
        .prints(&["this is built as mono", "new.cs(1,"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_missing_toolchain_is_named() {
    let folder = Project::none();
    folder
        .pair("1", "", "")
        .files(&[("a.cs", ""), ("a.kt", "")]);
    run_with(&["sh"], &folder, "test a.cs a.kt")
        .exits(2)
        .complains(&[
            "dotnet is not on the PATH",
            "install the .NET SDK, or Mono",
            "kotlinc is not on the PATH",
        ]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_whole_definition_takes_nothing_from_the_built_in_one() {
    let project = Project::new();
    project.pair("1", "", "7").write("a.cs", "echo 7");
    project.config("[languages.csharp]\nextensions = ['cs']\nrun = 'sh {main}'");
    run_with(&["sh"], &project, "test a.cs").exits(0);
}

#[test]
fn a_stray_source_changes_nothing() {
    let folder = Project::of_scripts(&[
        ("a.sh", "cat"),
        ("b.cs", ""),
        ("handed-in/code/main.sh", "cat"),
        ("handed-in/old/Draft.kt", ""),
    ]);
    folder.pair("b1", "1", "1").pair("sample", "2", "2");
    for solution in ["a.sh", "handed-in"] {
        let ran = folder.report(&format!("test {solution}")).exits(0);
        assert_eq!(verdicts(&ran), ["AC", "AC"], "{ran}");
    }
}

/// A program that needs an English locale and a temporary folder, beside methods that only look
/// like `main`.
fn java_project() -> Project {
    let folder = Project::none();
    folder.pair("1", "ñ€", "ñ€ é $1,234.50").write(
        "Sol.java",
        r#"class Sol { void main(String[] a) {} static int main(int n) { return n; } }
        class Program { public static void main(String[] a) throws Exception {
            java.io.File.createTempFile("any", null);
            java.nio.file.Files.createTempDirectory(null);
            String price = java.text.NumberFormat.getCurrencyInstance().format(1234.5);
            System.out.println(new java.util.Scanner(System.in).next() + " é " + price);
        } }"#,
    );
    folder
}

#[test]
fn java_runs_as_on_a_judge() {
    if host::has("javac") {
        java_project().run("test Sol.java -t 30").exits(0);
    }
}

/// `javac8` is a link to the compiler of JDK 8.
#[test]
fn java_8_runs_as_on_a_judge() {
    if !host::has("javac8") {
        return;
    }
    let compiler = dunce::canonicalize(host::on_path("javac8").unwrap()).unwrap();
    for user in host::users() {
        let folder = java_project().owned_by(user);
        let mut test = folder.command("test Sol.java -t 30");
        Ran::of(test.env("PATH", compiler.parent().unwrap())).exits(0);
    }
}
