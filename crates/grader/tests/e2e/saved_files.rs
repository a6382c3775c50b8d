//! Files in the forms that editors and shells save give the same result as a clean file.

use crate::support::{Project, Ran, formats, host};

fn ways_to_save(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        clean.into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn inputs_and_answers_are_cleaned() {
    // It opens its input by name, and shows each byte, so that none can hide.
    let project = Project::new();
    project.script(
        "problems/p/solution",
        "od -An -tx1 /dev/stdin | tr -d ' '; echo ñ",
    );
    for (i, input) in ways_to_save("1\né\n").iter().enumerate() {
        for (a, answer) in ways_to_save("310ac3a90a\nñ\n").iter().enumerate() {
            project.case(&format!("p/s/{i}-{a}"), input, answer);
        }
    }
    project
        .run("--compare exact")
        .exits(0)
        .prints(&["36/36 cases accepted"]);
    assert!(project.is_tidy());
}

#[test]
fn a_fault_at_the_far_end_of_a_large_input_is_cleaned_too() {
    let project = Project::new();
    let lines = "1234567\n".repeat(100_000);
    project
        .script("problems/p/solution", "wc -c")
        .case("p/s/1", lines, "800002\n");
    project.append("testdata/p/s/1.in", b"8\r\n");
    project.run("").exits(0);
}

#[test]
fn raw_passes_the_bytes_untouched() {
    let project = Project::new();
    project
        .script("problems/p/solution", "wc -c")
        .case("p/s/1", b"\xef\xbb\xbf1\r\n2", "7\n");
    project.run("").exits(1).prints(&["expected 7, got 4"]);
    project.run("--raw").exits(0);
    project.config("problems.p.raw = true").run("").exits(0);
}

#[test]
fn the_configuration_is_cleaned() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    for config in ways_to_save("[problems.p]\ntitle = \"Turrón\"\ntime_limit = 7\n") {
        project
            .write("grader.toml", config)
            .run("list")
            .exits(0)
            .prints(&["Turrón", "7 s"]);
    }
}

fn unmarked(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn utf16_with_no_mark_opens_with_the_encoding_key() {
    let project = Project::new();
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes];
    project
        .script("problems/p/solution", "read a b; echo $((a + b)) ñ")
        .case(
            "p/le/1",
            unmarked("1 2\r\n", little),
            unmarked("3 ñ\r\n", little),
        )
        .case("p/le/marked", "\u{feff}2 2\n", unmarked("\u{feff}4 ñ", big))
        .case("p/be/1", unmarked("5 2\r\n", big), unmarked("7 ñ\r\n", big));
    project
        .run("run p/le/1 -v")
        .exits(1)
        .prints(&["NUL bytes", "utf-16le", "--encoding"]);
    project.run("run p/le --encoding utf-16le").exits(0);
    project.config("defaults.encoding = 'UTF-16LE'\nproblems.p.suites.be.encoding = 'utf-16be'");
    project.run("").exits(0).prints(&["3/3 cases accepted"]);
    project.run("list").prints(&[r#"encoding = "utf-16be""#]);
    project
        .config("defaults.encoding = 'utf-16'")
        .run("")
        .exits(2)
        .complains(&["`encoding` must be", "utf-16le"]);
}

#[test]
fn cases_written_into_a_utf16_suite_are_read_back() {
    let project = Project::new();
    project
        .config("defaults.encoding = 'utf-16le'")
        .script("problems/p/solution", "read a; echo $((a * 2))")
        .script("problems/p/reference", "read a; echo $((a + a))")
        .script("problems/p/generator", "echo $1")
        .script("wrong", "echo 0")
        .script("problems/p/validator", "grep -qx '[0-9]*'")
        .write("problems/p/cases.txt", "s/made 21")
        .write("testdata/p/s/old.in", unmarked("4\n", u16::to_le_bytes))
        .write("new.in", unmarked("5\n", u16::to_le_bytes));
    project
        .run("add p/s new.in")
        .exits(2)
        .complains(&["NUL bytes", "--encoding utf-16le"]);
    project.write("typed.in", "30\n").write("named.in", "6\n");
    for command in [
        "gen",
        "gen --check",
        "gen --answers",
        "add p/s new.in --encoding utf-16le",
        "add p/s typed.in",
        "add p/s named.in --encoding utf-8",
    ] {
        project.run(command).exits(0);
    }
    project
        .run("stress wrong --problem p --save testdata/p/s")
        .exits(1);
    for (name, answer) in [
        ("made", 42),
        ("old", 8),
        ("new", 10),
        ("typed", 60),
        ("named", 12),
        ("stress-1", 2),
    ] {
        let saved = project.read(format!("testdata/p/s/{name}.out"));
        assert_eq!(saved, format!("\u{feff}{answer}\n"));
    }
    project.run("").exits(0).prints(&["6/6 cases accepted"]);
    project.run("verify").exits(0);
}

#[test]
fn data_that_is_not_in_the_declared_encoding_gets_no_verdict() {
    let project = Project::echoing();
    project.config("defaults.encoding = 'utf-16le'");
    for content in [b"10 20\n".to_vec(), unmarked("10 20\n", u16::to_be_bytes)] {
        project
            .case("p/s/1", &content, &content)
            .run("")
            .exits(2)
            .complains(&["1.in", "not in utf-16le"]);
    }
}

#[test]
fn a_hidden_case_with_nul_bytes_names_the_encoding_key_in_a_warning() {
    let project = Project::new();
    project
        .config("defaults.hidden = true")
        .script("problems/p/solution", "echo 7")
        .case("p/s/1", "", unmarked("7\n", u16::to_le_bytes));
    project
        .run("")
        .exits(1)
        .complains(&["warning", "NUL bytes", "--encoding"]);
}

#[test]
fn the_reference_reads_a_saved_input_as_solutions_do() {
    let project = Project::new();
    project
        .script("problems/p/solution", "wc -c")
        .script("problems/p/reference", "wc -c")
        .write("testdata/p/s/1.in", "1\r\r\n");
    project.run("gen --answers").exits(0);
    assert_eq!(project.read("testdata/p/s/1.out"), "3\n");
    project.run("").exits(0);
}

#[test]
fn a_binary_input_is_not_taken_for_utf16() {
    let project = Project::new();
    project
        .script("problems/p/solution", "wc -c")
        .case("p/s/1", b"A\0B\0C\0\n", "7\n");
    project.run("").exits(0);
}

#[test]
fn a_configuration_in_utf16_with_no_mark_is_refused_by_name() {
    let project = Project::echoing();
    project
        .write("grader.toml", unmarked("[defaults]\n", u16::to_le_bytes))
        .run("")
        .exits(2)
        .complains(&["grader.toml", "UTF-16", "UTF-8"]);
}

#[test]
fn a_source_in_utf16_with_no_mark_is_refused_and_gets_no_grade() {
    if !["gcc", "python3"].into_iter().all(host::has) {
        return;
    }
    let (little, big) = (u16::to_le_bytes, u16::to_be_bytes);
    let folder = Project::none();
    folder
        .pair("tests/1", "", "7")
        .write(
            "little.c",
            unmarked("int main() { puts(\"7\"); }\n", little),
        )
        .write("big.py", unmarked("print(7)\n", big))
        .write("named.py", unmarked("七 = 7\nprint(七)\n", little))
        .write("header/main.c", "#include \"seven.h\"\nint main() {}")
        .write("header/seven.h", unmarked("#define SEVEN 7\n", little))
        // The interpreter would read this module only when the program runs.
        .write("importer.py", "import seven")
        .write("seven.py", unmarked("print(7)\n", little));
    for (solution, file) in [
        ("little.c", "little.c"),
        ("big.py", "big.py"),
        ("named.py", "named.py"),
        ("header", "seven.h"),
        ("importer.py --trusted", "seven.py"),
    ] {
        let ran = folder
            .run(&format!("test {solution} --data tests --csv -"))
            .exits(2)
            .complains(&[&format!("{file} holds NUL bytes"), "UTF-16", "as UTF-8"]);
        assert_eq!(grades(&ran), [" JE"], "{ran}");
    }
}

#[test]
fn nul_bytes_that_do_no_harm_are_no_reason_to_refuse_a_program() {
    if !["gcc", "python3"].into_iter().all(host::has) {
        return;
    }
    let folder = Project::none();
    folder
        .pair("tests/1", "", "7")
        .write(
            "zero.c",
            "/* \0 */\n#include <stdio.h>\nint main() { puts(\"7\0\"); }",
        )
        .write("unused/main.py", "print(7)")
        .write("unused/notes.py", unmarked("# notes\n", u16::to_le_bytes))
        .write("unused/table.bin", b"A\0B\0")
        .write("broken/main.c", "int main( {")
        .write("broken/table.bin", b"A\0B\0");
    let ran = folder.run("test zero.c unused broken --data tests --csv -");
    assert_eq!(grades(&ran), ["1 AC", "1 AC", "0 CE"], "{ran}");
}

/// The score and the verdict of each row in a gradebook.
fn grades(ran: &Ran) -> Vec<String> {
    let sheet = formats::sheet(&ran.stdout);
    let column = |name: &str| sheet[0].iter().position(|title| title == name).unwrap();
    let (score, verdict) = (column("total"), column("verdict"));
    let grade = |row: &Vec<String>| format!("{} {}", row[score], row[verdict]);
    sheet[1..].iter().map(grade).collect()
}
