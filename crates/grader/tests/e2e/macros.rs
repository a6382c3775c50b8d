//! `-D`, `-U` and the short flags.

use crate::support::{Project, Ran, host};

const C: &str = r#"#include <stdio.h>
#ifndef N
#define N 0
#endif
int main(void) {
#ifndef ONLINE_JUDGE
    puts("at home");
#endif
    printf("%d\n", N);
}"#;

fn folder(name: &str, source: &str) -> Project {
    let folder = Project::none();
    folder.write(name, source).pair("tests/1", "\n", "5\n");
    folder
}

#[test]
fn a_macro_is_part_of_the_build_and_of_a_reused_result() {
    let folder = folder("a.c", C);
    folder.run("test a.c --cached -D N=5").exits(0);
    folder.run("test a.c --cached").exits(1);
    folder
        .run("test a.c --cached -DN=6")
        .exits(1)
        .prints(&["--define N=6"]);
    folder
        .run("test a.c --cached -DN=5")
        .exits(0)
        .prints(&["1 reused"]);
    folder
        .run("test a.c --cached -DN=5 -U ONLINE_JUDGE")
        .exits(1)
        .prints(&["at home", "--undefine ONLINE_JUDGE"]);
}

#[test]
fn a_checker_does_not_get_the_macro() {
    let folder = folder("a.c", C);
    folder.write(
        "judge/check.c",
        "#ifdef N\n#error\n#endif\nint main(void) { return 0; }",
    );
    folder
        .run("test a.c -D N=5 --checker judge/check.c")
        .exits(0);
}

#[test]
fn rust_gets_a_cfg() {
    let source =
        r#"fn main() { println!("{}", 2 * cfg!(local) as u8 + 3 * cfg!(mode = "a b") as u8) }"#;
    let folder = folder("a.rs", source);
    let mut command = folder.command("test a.rs -D local");
    Ran::of(command.args(["-D", "mode=a b"])).exits(0);
}

#[test]
fn java_gets_a_property() {
    if !host::has("javac") {
        return;
    }
    let source = r#"class A { public static void main(String[] a) {
        System.out.println(Boolean.getBoolean("ONLINE_JUDGE") ? "0" : System.getProperty("n")); } }"#;
    let folder = folder("A.java", source);
    folder
        .run("test A.java -t 10 --cached -D n=5 -U ONLINE_JUDGE")
        .exits(0);
    folder.run("test A.java -t 10 --cached -D n=5").exits(1);
}

#[test]
fn a_macro_that_cannot_reach_a_solution_gets_a_warning() {
    let project = Project::of_scripts(&[("a.sh", "echo 5"), ("a.c", C)]);
    project.pair("tests/1", "\n", "5\n");
    project
        .run("test a.sh -D LOCAL")
        .exits(0)
        .complains(&["`-D LOCAL` has no effect on sh solutions"]);
    project
        .run("test a.c -D N=5 -U TYPO")
        .exits(0)
        .complains(&["`-U TYPO` has no effect on c solutions"]);
    project.config("[languages.c]\ncompile = 'gcc -o {out}/a {sources}'");
    project
        .run("test a.c -D N=5")
        .exits(1)
        .complains(&["has no effect", "{defines}"]);
    project
        .run("test a.c -D 5=N")
        .exits(2)
        .complains(&["a macro's name"]);
}

#[test]
fn a_macro_for_the_java_runtime_never_goes_to_the_compiler() {
    if !host::has("javac") {
        return;
    }
    let project = Project::none();
    let main = "class Main { public static void main(String[] a) { System.out.print(5); } }";
    project
        .config("[languages.java]\nrun = 'java -Xmx64m -cp {out} {class}'")
        .write("Main.java", main)
        .pair("tests/1", "", "5");
    project
        .run("test Main.java -D LOCAL")
        .exits(0)
        .complains(&["has no effect", "{defines}"]);
}

#[test]
fn shards_must_agree_on_their_macros() {
    let folder = folder("a.c", C);
    folder.pair("tests/2", "\n", "5\n");
    folder
        .run("test a.c --shard 1/2 --json 1.json -D N=5")
        .exits(0);
    folder
        .run("test a.c --shard 2/2 --json 2.json -D N=5")
        .exits(0);
    folder.run("merge 1.json 2.json").exits(0);
    folder
        .run("test a.c --shard 2/2 --json 2.json -D N=5 -D LOCAL")
        .exits(0);
    folder
        .run("merge 1.json 2.json")
        .exits(2)
        .complains(&["settings"]);
}

#[test]
fn the_common_flags_have_short_names() {
    let folder = Project::none();
    folder.pair("cases/1", "0.501\n", "0.5\n");
    folder.run("test -c cat -d cases").exits(1);
    folder
        .run("test -c cat -d cases -e 0.01 -t 7 -m 99")
        .exits(0)
        .prints(&["/ 7 s", "/ 99 MiB"]);
}

#[test]
fn a_placeholder_in_a_value_stays_as_it_is() {
    let source = "#include <stdio.h>\n#define TEXT(x) #x\n#define OF(x) TEXT(x)\nint main(void) { puts(OF(N)); }";
    folder("a.c", source)
        .run("exec a.c tests/1.in -D N={out}{heap_mib}")
        .prints(&["{out}{heap_mib}"]);
}
